//! The owner's own work on a written draft, through its page.

use serde_json::json;

use super::written::{fair, plan};
use super::{Job, add_source, edit_source, says, takes, under};
use crate::support::{App, assert_says, merged, new_id};

#[tokio::test]
async fn the_review_shows_each_statement_beside_its_block_and_lists_what_is_unused() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await;
    job.compose(plan()).await;
    let page = owner.get(&job.path("/review")).await;
    assert_says(&page.text_of("#checked-for"), "does not judge meaning");
    assert_eq!(page.text_of("#statement-1 .said"), "Arrive at 8:15.");
    assert_eq!(page.text_of("#statement-1 .quotation mark"), "come at 8.15");
    assert_says(&page.text_of("#statement-1 .quotation"), "by the car park.");
    assert_eq!(page.text_of("#unused .words"), "Sunday Gate: Wren 08:30 unlock 09:15 signs");

    let page = owner.fill(&job.path("/review"), "#add-from-day", &[("line", "9")]).await;
    assert_eq!(page.text_of("#statement-5 .said"), "08:30 unlock");
    assert_eq!(page.text_of("#unused .words"), "Sunday Gate: Wren 09:15 signs");
    let hidden =
        job.by(&owner).refused("add_block", json!({ "source_id": "day", "line": 17 })).await;
    assert_eq!(hidden["field"], "line");
}

#[tokio::test]
async fn the_owner_rewords_reorders_and_removes_and_their_words_outlast_a_rewrite() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await;
    job.compose(plan()).await;
    job.confirm().await;
    let path = job.path("/review");
    assert_says(
        &owner.fill(&path, "#edit-1", &[]).await.text_of("#notice"),
        "Nothing needed changing",
    );

    owner.fill(&path, "#edit-1", &[("text", "Be there by 8 sharp.")]).await;
    assert_eq!(job.download().await.status, 409);
    owner.fill(&path, "#own-words", &[("text", "Thank you!"), ("heading", "Last")]).await;
    owner.fill(&path, "#move-2", &[("direction", "up")]).await;
    owner.fill(&path, "#move-4", &[("direction", "down")]).await;
    owner.fill(&path, "#edit-3", &[("_operation", "remove_statement")]).await;
    let page = owner.fill(&path, "#section-4", &[("heading", "First"), ("direction", "up")]).await;
    assert_eq!(page.text_of(".topic h3"), "First Plan");
    assert_eq!(page.text_of(".said .tag"), "Your words Your words");
    assert_eq!(
        job.statements().await,
        ["(whole)", "Thank you!", "Hugo has Saturday.", "Be there by 8 sharp."]
    );
    owner.fill(&path, "#confirm", &[]).await;
    assert_says(&job.download().await.text, "Be there by 8 sharp. [the organiser's own words]");

    job.write("edit_briefing", json!({ "title": "Fête" })).await;
    job.compose(plan()).await;
    assert_eq!(
        job.statements().await,
        ["Be there by 8 sharp.", "Hugo has Saturday.", "Two to a stall.", "(whole)", "Thank you!"]
    );
    let dropping = merged(job.take_over("Ada").await, json!({ "sections": [], "remove": [1] }));
    assert_eq!(job.refused("compose_briefing", dropping).await["code"], "owners_words");
}

#[tokio::test]
async fn with_no_assistant_the_owner_brings_stale_statements_up_to_date() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let path = job.path("/review");
    job.draft().await;
    owner.fill(&path, "#rework", &[]).await;
    owner.fill(&path, "#edit-1", &[("text", "Use the west door.")]).await;

    edit_source(&owner, "venue", "Entrance: East door").await;
    edit_source(&owner, "people", "Lead: Bo").await;
    assert_eq!(
        owner.get(&path).await.text_of(".now p:first-child"),
        "Entrance: East door Lead: Bo"
    );
    owner.fill(&path, "#edit-1", &[("text", "Use the east door.")]).await;
    owner.fill(&path, "#edit-2", &[]).await;
    owner.fill(&path, "#confirm", &[]).await;
    assert_says(&job.download().await.text, "**Lead:** Bo [people v2]");

    // Their words now rest on the new block.
    edit_source(&owner, "people", "Lead: Bo\n\nTea is free.").await;
    assert_says(&owner.fill(&path, "#redraft", &[]).await.text_of("#new-blocks"), "Tea is free.");
    edit_source(&owner, "venue", "Entrance: North door").await;
    assert_eq!(owner.get(&path).await.attributes("[data-stale]", "id"), ["statement-1"]);

    assert_says(&owner.fill(&path, "#whole-notes", &[]).await.text_of("#draft"), "North door");
    assert_says(&owner.fill(&path, "#rework", &[]).await.text_of("#draft"), "Use the east door.");
}

#[tokio::test]
async fn markup_in_a_statement_stays_text_everywhere() {
    const MARKUP: &str = r#""'></textarea><img src=x id=planted>[a](b)"#;
    let app = App::start().await;
    let owner = app.owner().await;
    let job = fair(&owner).await.by(&owner);
    job.compose(under(MARKUP, [says(MARKUP, "mail", "Please")])).await;
    job.confirm().await;
    let search = format!("{}?name=%22%3E%3Cimg+id=planted%3E", job.share().await);
    for path in [job.path("/review"), job.path("/print"), search] {
        let page = owner.get(&path).await;
        assert_eq!((page.status, page.attributes("#planted", "id").len()), (200, 0), "{path}");
        assert_says(&page.text_of("main"), MARKUP);
    }
    assert!(!job.download().await.text.replace("\\<", "").contains('<'));
}

#[tokio::test]
async fn notes_turned_into_statements_go_out_once_and_follow_their_title() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Fair on 4 May", "Come early.\n\nBring a coat.", &[]).await;
    let job = Job::start(&owner, json!({})).await;
    let link = job.share().await;
    let shown = async || app.stranger().get(&link).await.text_of("#briefing");
    job.draft().await;
    for written in [true, false, true] {
        job.write("redraft_briefing", json!({ "written": written })).await;
        job.confirm().await;
        assert_eq!(shown().await, "Fair on 4 May Come early. Bring a coat.");
    }
    let renaming = json!({ "source_id": "fair-on-4-may", "expected_version": 1, "title": "Fair on 11 May", "request_id": new_id() });
    owner.ok("save_source", renaming).await;
    assert_eq!(shown().await, "Being updated Come early. Bring a coat.");
    job.compose(json!({ "sections": [] })).await;
    job.confirm().await;
    assert_eq!(shown().await, "Fair on 11 May Come early. Bring a coat.");
}

#[tokio::test]
async fn a_block_that_is_taken_is_neither_cut_nor_put_under_another() {
    let app = App::start().await;
    let owner = app.owner().await;
    let long = "word ".repeat(300) + "END";
    add_source(
        &owner,
        "Day",
        &format!("- Sunday\n  - Wren\n\nLeave these:\n\n- dogs\n\nAnd last.\n\n- {long}"),
        &[],
    )
    .await;
    let job = Job::start(&owner, json!({})).await;
    job.compose(under("Plan", [takes("day", "dogs"), takes("day", "Wren")])).await;
    job.write("add_block", json!({ "source_id": "day", "line": 10 })).await;
    job.confirm().await;
    assert_says(
        &owner.get(&job.path("/text")).await.text,
        &format!("\n- dogs\n- Wren\n- {long}\n"),
    );

    // What it has become is too long to take, and is not held in memory.
    edit_source(
        &owner,
        "day",
        &format!("- Sunday\n  - Wren\n\nLeave these:\n\n- dogs\n{}", "- a\n".repeat(2_100)),
    )
    .await;
    assert_eq!(
        job.read().await["stale"][0]["quotes"][0],
        json!({ "source_id": "day", "quote": "dogs", "changed": true })
    );
}
