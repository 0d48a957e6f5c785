//! What an assistant writes: its checks, and rewriting only what has changed.

use serde_json::{Value, json};

use super::{Job, add_source, edit_source, says, takes, under};
use crate::support::{App, Client, assert_says, each, merged};

const DAY: &str = "\
Saturday
Gate: Hugo
Sunday
Gate: Wren

Each stall needs **two helpers**, and there are
150 chairs. <!-- ask about the 9 stools -->

- 08:30 unlock
- 09:15 signs

| Time | Door |
|---|---|
| 10:00 | Zoë |
| 11:00 | Al |

Float: £120 (private)";

pub async fn fair(owner: &Client) -> Job {
    add_source(owner, "Day", DAY, &[]).await;
    add_source(owner, "Mail", "Please come at 8.15, by the car park.", &[]).await;
    Job::start(&owner.assistant().await, json!({ "title": "Fair" })).await
}

pub fn plan() -> Value {
    let statements = [
        says("Arrive at 8:15.", "mail", "come at 8.15"),
        says("Hugo has Saturday.", "day", "Gate: Hugo"),
        says("Two to a stall.", "day", "needs two helpers"),
        takes("day", "Zoë"),
    ];
    under("Plan", statements)
}

fn stale(briefing: &Value) -> Vec<u64> {
    briefing["stale"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["id"].as_u64().unwrap())
        .collect()
}

#[tokio::test]
async fn a_written_draft_cites_each_statement_and_is_confirmed_by_its_digest() {
    let app = App::start().await;
    let job = fair(&app.owner().await).await;
    let early = merged(job.take_over("Ada").await, plan());
    assert_eq!(job.refused("compose_briefing", early.clone()).await["code"], "incomplete");

    let mut with_two_rows = plan();
    with_two_rows["sections"][0]["statements"].as_array_mut().unwrap().push(takes("day", "11:00"));
    let draft = job.compose(with_two_rows).await["draft"].take();
    assert_eq!(job.refused("compose_briefing", early).await["code"], "old_runner");
    let (body, _) = draft["text"].as_str().unwrap().split_once("## Sources").unwrap();
    assert_eq!(
        body,
        "# Fair\n\n## Plan\n\nArrive at 8:15. [mail v1]\n\nHugo has Saturday. [day v1]\n\nTwo to a stall. [day v1]\n\n\
         | Time | Door |\n|---|---|\n| 10:00 | Zoë |\n| 11:00 | Al |\n\n[day v1]\n\n"
    );
    job.confirm().await;
    assert_eq!(json!(carryover_kernel::Digest::of(job.download().await.text)), draft["digest"]);
}

#[tokio::test]
async fn a_quotation_is_found_as_read_or_as_typed_and_a_refusal_names_its_statement() {
    let app = App::start().await;
    let job = fair(&app.owner().await).await;
    let lease = job.check_all().await;
    let second =
        |statement| merged(lease.clone(), under("Plan", [takes("mail", "Please"), statement]));
    for quote in [
        "needs **two helpers**, and there are 150",
        "there  are\r\n150 chairs",
        "unlock - 09:15 signs",
        "|Time|Door| |---|---| |10:00|Zoe\u{308}|",
    ] {
        job.write("compose_briefing", second(says("Fine.", "day", quote))).await;
    }
    let before = job.read().await["draft"].take();

    for (statement, code, why) in [
        (says("No.", "day", "each stall"), "quote_not_found", "not in the current version"),
        (says("No.", "day", "Float"), "quote_not_found", "hidden block"),
        (says("No.", "day", "the 9 stools"), "quote_not_found", "hidden block"),
        (says("No.", "day", "chairs. <!-- ask"), "quote_not_found", "not in the current version"),
        (says("No.", "day", "Al | Float"), "quote_not_found", "not in the current version"),
        (says("No.", "mail", "Gate: Hugo"), "quote_not_found", "version of mail"),
        (says("No.", "other", "Gate"), "quote_not_found", "no source of this briefing"),
        (says("At 8:50.", "mail", "come at 8.15"), "unsupported_statement", "“8:50”"),
        (says("At 8:15.", "mail", "by the car park"), "unsupported_statement", "“8:15”"),
        (says("50 chairs.", "day", "50 chairs"), "unsupported_statement", "“50”"),
        (says("Hugo has Sunday.", "day", "Gate: Hugo"), "unsupported_statement", "“Sunday”"),
        (json!({ "text": "Trust me.", "quotes": [] }), "unsupported_statement", "no quotation"),
    ] {
        let refusal = job.refused("compose_briefing", second(statement)).await;
        assert_eq!([&refusal["code"], &refusal["statement"]], [code, "sections[0].statements[1]"]);
        assert_says(refusal["message"].as_str().unwrap(), "Statement 2 under “Plan”");
        assert_says(refusal["message"].as_str().unwrap(), why);
    }
    let heading = merged(lease, under("From 7:00", [takes("mail", "Please")]));
    assert_eq!(job.refused("compose_briefing", heading).await["statement"], "sections[0].heading");
    assert_eq!(job.read().await["draft"], before);
}

#[tokio::test]
async fn only_a_statement_whose_block_changed_goes_stale() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await;
    job.compose(plan()).await;
    for (text, expected) in [
        (
            format!("Thanks for helping, all.\r\n\r\n{}", DAY.replace("are\n150", "are 150")),
            &[][..],
        ),
        (DAY.replace("Wren", "Ivo").replace("signs", "flags").replace("120", "90"), &[]),
        (DAY.replace("150", "160"), &[3]),
        (DAY.replace("Hugo", "?").replace("Wren", "Hugo").replace('?', "Wren"), &[2]),
        (DAY.replace("| Al |", "| Al |\n| 12:00 | Bo |"), &[4]),
        (DAY.replace("Door", "Urn"), &[4]),
        (DAY.into(), &[]),
    ] {
        edit_source(&owner, "day", &text).await;
        let briefing = job.read().await;
        assert_eq!(
            (stale(&briefing).as_slice(), &briefing["draft"]),
            (expected, &Value::Null),
            "{text}"
        );
    }
    job.write("edit_briefing", json!({ "remove_sources": ["mail"] })).await;
    assert_eq!(stale(&job.read().await), [1]);
}

#[tokio::test]
async fn the_next_runner_is_handed_what_is_stale_and_new_and_rewrites_just_that() {
    let app = App::start().await;
    let owner = app.owner().await;
    let first = fair(&owner).await;
    first.compose(plan()).await;
    first.confirm().await;
    edit_source(&owner, "mail", "Please come at 8.45, by the car park.\n\nBring a mug.").await;
    assert_eq!(first.download().await.status, 409);

    let next = first.by(&owner.assistant().await);
    let handed = next.write("take_over", json!({ "runner": "Bo" })).await["briefing"].take();
    let quote = json!({ "source_id": "mail", "quote": "come at 8.15", "changed": true, "now": "Please come at 8.45, by the car park." });
    assert_eq!(
        handed["stale"],
        json!([{ "id": 1, "heading": "Plan", "text": "Arrive at 8:15.", "by_owner": false, "quotes": [quote] }])
    );
    assert_eq!(
        each(&handed["new_blocks"], "text"),
        ["Please come at 8.45, by the car park.", "Bring a mug."]
    );

    // What it adds is kept, though there is no draft while a statement is stale.
    let mug = merged(under("Kit", [takes("mail", "mug")]), json!({ "keep_others": true }));
    let partial = next.compose(mug.clone()).await;
    assert_eq!(
        (stale(&partial), &partial["draft"], &partial["next_tool"]),
        (vec![1], &Value::Null, &json!("compose_briefing"))
    );
    next.compose(mug).await;

    let rewrite = merged(says("Arrive at 8:45.", "mail", "at 8.45"), json!({ "replaces": 1 }));
    let done = next.compose(under("Plan", [rewrite])).await;
    assert_eq!(
        (&done["next_tool"], &done["new_blocks"]),
        (&json!("confirm_briefing"), &Value::Null)
    );
    assert_eq!(
        next.statements().await,
        ["Arrive at 8:45.", "Hugo has Saturday.", "Two to a stall.", "(whole)", "(whole)"]
    );
    assert_eq!(
        owner.get(&next.path("/review")).await.text_of("#differences p"),
        "Was Arrive at 8:15. Now Arrive at 8:45. Now Kit Now Bring a mug."
    );
}

#[tokio::test]
async fn the_longest_written_draft_is_read_in_pages_and_moves_whole() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await;
    let many =
        |count| under("Plan", (0..count).map(|n| says(&"é".repeat(n % 200 + 1), "mail", "Please")));
    let refusal = job.refused("compose_briefing", merged(job.check_all().await, many(501))).await;
    assert_eq!(refusal["code"], "limit_reached");
    job.compose(many(500)).await;
    job.confirm().await;

    let pages = owner.pages("read_workshop", json!({ "briefing_id": job.id })).await;
    let statements = pages.iter().flat_map(|it| it["briefing"]["statements"].as_array()).flatten();
    assert!(statements.map(|it| it["id"].as_u64().unwrap()).eq(1..=500));
    let text: String =
        pages.iter().map(|it| it["briefing"]["draft"]["text"].as_str().unwrap()).collect();
    assert!(text == job.download().await.text);

    let link = job.by(&owner).share().await;
    let (mover, export) = (app.owner().await, owner.get("/export").await.text);
    assert!(!export.contains(link.rsplit('_').next().unwrap()));
    assert_eq!(mover.post("/import", export).await.status, 200);
    assert_eq!(job.by(&mover).statements().await, job.statements().await);
    assert_ne!(job.by(&mover).share().await, link);
}

#[tokio::test]
async fn after_a_change_sending_only_what_changed_does_the_same_as_sending_it_all() {
    let app = App::start().await;
    let later = says("Arrive at 8:45.", "mail", "8.45");
    let mut all = plan();
    all["sections"][0]["statements"][0] = later.clone();
    for proposal in [under("Plan", [later]), all] {
        let owner = app.owner().await;
        let job = fair(&owner).await;
        job.compose(plan()).await;
        edit_source(&owner, "mail", "Please come at 8.45, by the car park.").await;
        job.compose(proposal).await;
        job.confirm().await;
        edit_source(&owner, "mail", "Please come at 8.45, by the car park.\n\nBring a mug.").await;
        assert!(job.compose(json!({ "sections": [] })).await["draft"].is_object());
        job.compose(under("Kit", [says("Bring a mug.", "mail", "mug")])).await;
        assert_eq!(
            job.statements().await,
            ["Arrive at 8:45.", "Hugo has Saturday.", "Two to a stall.", "(whole)", "Bring a mug."]
        );
        let afresh = merged(under("Kit", [takes("mail", "mug")]), json!({ "keep_others": false }));
        let result = job.write("compose_briefing", merged(job.take_over("Bo").await, afresh)).await;
        assert_says(result["summary"].as_str().unwrap(), "Wrote 1 statement and dropped 4");
    }
}

#[tokio::test]
async fn a_heading_does_not_outlive_the_quotation_that_gave_its_figure() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await.by(&owner);
    job.compose(under("From 8.15", [takes("mail", "Please"), takes("day", "Zoë")])).await;
    job.confirm().await;
    let link = job.share().await;
    edit_source(&owner, "mail", "Come when you like.").await;
    assert!(!app.stranger().get(&link).await.text.contains("8.15<"));

    let dropping = merged(job.check_all().await, json!({ "sections": [], "remove": [1] }));
    assert_eq!(job.refused("compose_briefing", dropping).await["unsupported"], json!(["8.15"]));
    let page =
        owner.fill(&job.path("/review"), "#edit-1", &[("_operation", "remove_statement")]).await;
    assert_eq!(page.text_of("#stale a, #confirm"), "“From 8.15”");
    owner.fill(&job.path("/review"), "#section-2", &[("heading", "Rota")]).await;
    job.confirm().await;
}
