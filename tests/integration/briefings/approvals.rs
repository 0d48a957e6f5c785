use carryover_kernel::Digest;
use serde_json::json;

use super::{Job, add_source, edit_source};
use crate::support::{App, Via, assert_says, each};

#[tokio::test]
async fn only_a_confirmed_draft_downloads_and_its_sha_256_is_the_digest() {
    let app = App::start().await;
    let job = Job::with_two_sources(&app.owner().await.assistant().await).await;
    let confirm = job.draft().await;
    assert_eq!(job.download().await.problem(), (409, "not_confirmed".into()));
    assert_eq!(
        job.refused("confirm_briefing", json!({ "digest": Digest::of("other") })).await["code"],
        "draft_changed"
    );

    let confirmed = job.write("confirm_briefing", confirm.clone()).await;
    assert_eq!(confirmed["briefing"]["status"], "completed");
    let file = job.download().await;
    assert_eq!(
        (json!(Digest::of(&file.text)), json!(file.text)),
        (confirm["digest"].clone(), confirmed["briefing"]["draft"]["text"].clone())
    );
    assert_says(
        job.read().await["history"][0]["description"].as_str().unwrap(),
        "Relayed the person's yes",
    );
    assert_eq!(job.refused("confirm_briefing", confirm).await["code"], "task_completed");
}

#[tokio::test]
async fn an_edit_takes_back_the_confirmation_and_neither_a_replay_nor_undoing_it_brings_that_back()
{
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let old = job.draft().await;
    let confirmation = job.input(old.clone()).await;
    owner.ok("confirm_briefing", confirmation.clone()).await;

    edit_source(&owner, "venue", "Entrance: East door").await;
    let replay = owner.ok("confirm_briefing", confirmation).await;
    assert_eq!(
        (&replay["briefing"]["status"], &replay["original_result"]["briefing"]["status"]),
        (&json!("active"), &json!("completed"))
    );
    let now = job.read().await;
    assert_eq!(
        (each(&now["checks"], "source_id"), &now["unchecked"]),
        (vec!["people"], &json!(["venue"]))
    );
    assert_eq!((now.get("draft"), now.get("runner")), (None, None));
    assert_eq!(each(&now["history"], "action")[..2], ["save_source", "confirm_briefing"]);

    edit_source(&owner, "venue", "Entrance: West door").await;
    let new = job.draft().await;
    assert_eq!(job.refused("confirm_briefing", old).await["code"], "draft_changed");
    assert_eq!(job.download().await.status, 409);
    job.write("confirm_briefing", new).await;
    assert_says(&job.download().await.text, "- **Entrance:** West door [venue v3]");
}

#[tokio::test]
async fn changing_a_briefings_sources_needs_a_new_yes_even_for_the_same_draft() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let confirm = job.draft().await;
    job.write("confirm_briefing", confirm.clone()).await;
    add_source(&owner, "Rota", "Desk: Bo", &[]).await;

    assert_eq!(
        job.write("edit_briefing", json!({ "add_sources": "rota" })).await["briefing"]["unchecked"],
        json!(["rota"])
    );
    job.write("edit_briefing", json!({ "remove_sources": ["rota"] })).await;
    assert_eq!(job.draft().await, confirm);
    assert_eq!(job.download().await.status, 409);
    job.write("confirm_briefing", confirm).await;
    assert_eq!(job.download().await.status, 200);
}

#[tokio::test]
async fn with_relaying_off_only_the_owners_page_confirms() {
    let app = App::start().await;
    let owner = app.owner().await;
    let assistant = owner.assistant().await;
    let job = Job::with_two_sources(&assistant).await;
    let confirm = job.draft().await;
    owner.fill("/settings", "#approvals", &[("relay", "false")]).await;

    for caller in [assistant.clone(), assistant.via(Via::Api), owner.via(Via::Mcp)] {
        let refusal = job.by(&caller).refused("confirm_briefing", confirm.clone()).await;
        assert_eq!(refusal["code"], "approval_required");
        assert_eq!(refusal["approval_url"], app.url.clone() + &owner.within(&job.path("/review")));
    }
    assert_eq!(assistant.fill(&job.path("/review"), "#confirm", &[]).await.status, 401);
    assert_eq!(job.download().await.status, 409);

    let page = owner.fill(&job.path("/review"), "#confirm", &[]).await;
    assert_says(&page.text_of("#reviewed"), "You confirmed it in Browser");
    assert_eq!(job.download().await.status, 200);
}

#[tokio::test]
async fn a_review_page_cannot_confirm_a_draft_that_changed_after_it_was_drawn() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    job.draft().await;
    let (path, seen) = (job.path("/review"), owner.get(&job.path("/review")).await);
    edit_source(&owner, "venue", "Entrance: East door").await;
    job.draft().await;

    let newest = job.read().await["revision"].to_string();
    for typed in [&[][..], &[("expected_revision", newest.as_str())]] {
        let refused = owner.submit(&path, &seen, "#confirm", typed).await;
        assert_eq!(refused.status, 409);
        assert_says(&refused.text_of("#draft"), "East door");
    }
    assert_eq!(job.read().await["status"], "active");
}
