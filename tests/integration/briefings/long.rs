//! Drafts that are too long for one page, or for one row.

use carryover_kernel::Digest;
use serde_json::json;

use super::{Job, add_source, edit_source};
use crate::support::{Answer, App, Client, assert_says};

fn list(word: &str, lines: usize) -> String {
    (0..lines).map(|line| format!("- {word}{line}\n")).collect()
}

/// Each page with its path, from `first` on.
async fn follow(owner: &Client, first: String, link: &str) -> Vec<(String, Answer)> {
    let (mut pages, mut next) = (Vec::new(), Some(first));
    while let Some(path) = next {
        let page = owner.get(&path).await;
        next = page.attributes(link, "href").pop();
        pages.push((path, page));
    }
    pages
}

#[tokio::test]
async fn a_long_draft_is_read_page_by_page_and_confirmed_only_on_the_last() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Rota", &list("é", 2_500), &[]).await;
    add_source(&owner, "Venue", "Entrance: West door", &[]).await;
    let job = Job::start(&owner, json!({})).await;
    job.draft().await;

    let pages = follow(&owner, job.path("/review"), "#read-on").await;
    let [(_, first), (path, last)] = &pages[..] else { panic!("{} pages", pages.len()) };
    assert_eq!([first, last].map(|page| page.attributes("form#confirm", "id").len()), [0, 1]);
    let words = [first, last].map(|page| page.text_of("#draft .words")).join(" ");
    let lines = words.split(' ').filter(|word| word.starts_with('é'));
    assert!(lines.eq(list("é", 2_500).lines().map(|line| &line[2..])));
    let cited = last.attributes("#draft .cite", "href").remove(0);
    assert_eq!(owner.get(&cited).await.text_of("#line-2001"), "- é2000");

    // The first page that was read is no longer part of the draft.
    edit_source(&owner, "rota", &list("e", 2_500)).await;
    job.draft().await;
    let restarted = owner.get(path).await;
    assert_says(&restarted.text_of("#restarted"), "not the draft that you began to read");
    assert!(restarted.attributes("form#confirm", "id").is_empty());
    assert_eq!(owner.submit(path, last, "#confirm", &[]).await.status, 409);

    let (path, last) = follow(&owner, job.path("/review"), "#read-on").await.pop().unwrap();
    owner.submit(&path, &last, "#confirm", &[]).await;
    assert_says(&job.download().await.text, "- e2499 [rota v2]");

    edit_source(&owner, "rota", &list("f", 2_500)).await;
    job.draft().await;
    let changes = follow(&owner, job.path("/review"), "#differences a").await;
    let counts = ["del", "ins"].map(|tag| {
        changes
            .iter()
            .map(|(_, page)| page.text.matches(&format!("<{tag}>")).count())
            .sum::<usize>()
    });
    assert_eq!((changes.len(), counts), (4, [2_500; 2]));
}

#[tokio::test]
async fn a_draft_beyond_one_row_is_the_same_text_everywhere_and_moves_whole() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "A", &"- é\n".repeat(19_000), &[]).await;
    for title in ["B", "C"] {
        add_source(&owner, title, &format!("Lead of {title}: Zoë"), &[]).await;
    }
    let job = Job::start(&owner, json!({})).await;
    let confirmation = job.draft().await;
    job.write("confirm_briefing", confirmation.clone()).await;
    assert_eq!(
        app.database.texts("SELECT source_id FROM briefing_draft_parts ORDER BY place").await,
        ["b", "c"]
    );

    let text = job.download().await.text;
    assert_eq!(json!(Digest::of(&text)), confirmation["digest"]);
    let pages = owner.pages("read_workshop", json!({ "briefing_id": job.id })).await;
    let read = pages.iter().map(|page| page["briefing"]["draft"]["text"].as_str().unwrap());
    assert!(read.collect::<String>() == text);

    let mover = app.owner().await;
    assert_eq!(mover.post("/import", owner.get("/export").await.text).await.status, 200);
    assert!(job.by(&mover).download().await.text == text);
    assert_says(&mover.get(&job.path("/print/1-0")).await.text_of("#draft"), "Lead of C: Zoë");
}
