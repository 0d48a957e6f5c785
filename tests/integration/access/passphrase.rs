//! With `passphrase_required`, an agent that drives the owner's browser can approve nothing.

use serde_json::{Value, json};

use super::{PASSPHRASE, invite, recovery};
use crate::briefings::Job;
use crate::household::Family;
use crate::pursuits::{Team, WINNER, naming};
use crate::support::{App, Client, Via, assert_says, merged};

async fn require_passphrase(owner: &Client) {
    let rule = json!({ "relay": true, "passphrase_required": true });
    assert_eq!(owner.refused("set_approval_policy", rule.clone()).await, "recovery_needed");
    owner.ok("set_recovery", recovery()).await;
    assert_eq!(owner.ok("set_approval_policy", rule).await["relay"], false);
}

fn with(passphrase: &str, input: &Value) -> Value {
    merged(input.clone(), json!({ "passphrase": passphrase }))
}

#[tokio::test]
async fn making_the_rule_takes_the_passphrase_on_the_page_and_voids_a_yes_given_without_it() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let proposal = team.approved(WINNER).await;
    team.owner.ok("set_recovery", recovery()).await;
    let refused = team.owner.fill("/settings", "#make-rule", &[]).await;
    assert_says(&refused.text_of("#troubles"), "needed to make that rule");
    team.owner.fill("/settings", "#make-rule", &[("passphrase", PASSPHRASE)]).await;
    assert_eq!(team.issue(&proposal).await.unwrap_err()["code"], "approval_required");
}

#[tokio::test]
async fn the_cookie_alone_approves_nothing_in_any_domain() {
    let app = App::start().await;
    let (ahmads, _parks) = Family::pair(&app).await;
    let owner = &ahmads.0;
    require_passphrase(owner).await;
    let job = Job::with_two_sources(owner).await;
    ahmads.ask().await;
    app.catch_up().await;
    owner.ok("load_sample", json!({ "domain": "pursuits" })).await;
    let (team, assistant) = (Team::of(owner), owner.assistant().await);
    let proposal = team.shortlist(WINNER, json!({})).await.unwrap();

    let pursuit = merged(naming(&proposal), json!({ "reviewer": "Ada" }));
    for (operation, input, path) in [
        ("confirm_briefing", job.input(job.draft().await).await, job.path("/review")),
        ("respond_to_proposal", ahmads.approval().await, "/household".into()),
        ("approve_pursuit", pursuit, "/pursuits".into()),
    ] {
        let approvals = async || app.database.texts("SELECT id::text FROM approvals").await.len();
        let before = approvals().await;
        assert_eq!(owner.refused(operation, input.clone()).await, "passphrase_required");
        assert_eq!(owner.refused(operation, with("a guess", &input)).await, "wrong_passphrase");
        if operation != "approve_pursuit" {
            for relay in [&assistant, &owner.via(Via::Mcp)] {
                assert_eq!(relay.refused(operation, input.clone()).await, "approval_required");
                assert_eq!(
                    relay.refusal(operation, with(PASSPHRASE, &input)).await["field"],
                    "passphrase"
                );
            }
        }

        let form = format!("form:has([value={operation}]):has([type=password])");
        let name = [("reviewer", "Ada")].into_iter().filter(|_| operation == "approve_pursuit");
        let typed =
            |passphrase| name.clone().chain([("passphrase", passphrase)]).collect::<Vec<_>>();
        assert_says(
            &owner.fill(&path, &form, &typed("")).await.text_of("#troubles"),
            "Passphrase is needed to approve",
        );
        assert_eq!(approvals().await, before, "{operation}");
        assert_eq!(owner.fill(&path, &form, &typed(PASSPHRASE)).await.status, 200);
        assert_eq!(approvals().await, before + 1, "{operation}");
    }

    let url = team.issue(&proposal).await.unwrap()["receipt_url"].take();
    let receipt = owner.get(url.as_str().unwrap().strip_prefix(&app.url).unwrap()).await;
    assert_says(
        &carryover_pursuits::verify_receipt(&receipt.text, None).unwrap(),
        "“Ada” (passphrase given)",
    );
    assert!(!assistant.rpc("/mcp", "tools/list", json!({})).await.text.contains("passphrase"));
}

#[tokio::test]
async fn the_cookie_alone_cannot_lift_the_rule_or_get_around_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    require_passphrase(&owner).await;
    let accomplice = app.stranger();
    accomplice.ok("join_device", invite(&owner).await).await;
    let export = owner.get("/export").await.text;

    for agent in [&owner, &accomplice] {
        for (operation, input) in [
            ("set_approval_policy", json!({ "passphrase_required": false })),
            ("set_approval_policy", json!({ "relay": true })),
            ("set_recovery", json!({ "name": "Ada's bench", "passphrase": "one the agent chose" })),
            ("delete_workspace", json!({ "confirm": "My workspace" })),
        ] {
            assert_eq!(agent.refused(operation, input).await, "passphrase_required", "{operation}");
        }
        assert_eq!(
            agent.post("/import", export.clone()).await.problem(),
            (403, "passphrase_required".into())
        );
        assert_eq!(
            agent.ok("set_approval_policy", json!({ "relay": false })).await["passphrase_required"],
            true
        );
    }

    let lift = json!({ "passphrase_required": false });
    for _ in 0..10 {
        assert_eq!(
            owner.refused("set_approval_policy", with("a guess", &lift)).await,
            "wrong_passphrase"
        );
    }
    assert_eq!(owner.refused("set_approval_policy", with(PASSPHRASE, &lift)).await, "rate_limited");
    app.stranger().ok("recover", recovery()).await;
    app.pass(300).await;
    let lifted = owner.ok("set_approval_policy", with(PASSPHRASE, &lift)).await;
    assert_eq!((&lifted["relay"], &lifted["passphrase_required"]), (&json!(false), &json!(false)));
}

#[tokio::test]
async fn a_wish_that_was_admitted_before_the_rule_was_made_cannot_lift_it() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("set_recovery", recovery()).await;
    let mut rival = app.database.connect().await;
    let make_rule =
        "BEGIN; UPDATE workspaces SET passphrase_required = true, relay_approvals = false";
    sqlx::raw_sql(make_rule).execute(&mut rival).await.unwrap();
    let (code, ()) =
        tokio::join!(owner.refused("set_approval_policy", json!({ "relay": true })), async {
            app.database.until_waiting(1).await;
            sqlx::raw_sql("COMMIT").execute(&mut rival).await.unwrap();
        });
    assert_eq!(code, "passphrase_required");
}
