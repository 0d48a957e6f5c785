use std::collections::HashSet;

use carryover_kernel::Audience;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{SMALL, Team, WINNER, code, fresh, naming};
use crate::support::{App, CATALOGUE, Via, assert_says, each, merged};

const DAY: i64 = 24 * 60 * 60;

/// Each operation with an input that changes one thing, and one that puts it back.
async fn changes(team: &Team) -> Vec<(&'static str, Value, Value)> {
    let (bridge, culvert) = (team.id("Bridge").await, team.id("Culvert").await);
    let slot =
        json!({ "slot_id": team.state().await["slots"][0]["id"], "name": "Week", "hours": 40 });
    let details =
        json!({ "opportunity_id": bridge, "title": "Bridge", "value": "£2m", "status": "open" });
    let assessment =
        json!({ "opportunity_id": bridge, "gates": ["Staff at least 5"], "effort_hours": 30 });
    let fact = json!({ "name": "Staff", "value": "9", "source": "Payroll" });
    let each_of = |operation, usual: Value, changes: Value| {
        let changes = changes.as_object().unwrap().clone().into_iter();
        changes.map(move |(field, value)| {
            (operation, merged(usual.clone(), json!({ field: value })), usual.clone())
        })
    };
    [
        each_of("edit_opportunity", details, json!({
            "title": "Bridge 2", "buyer": "Town", "value": "£2,000,001", "deadline": "1 Jan 2099",
            "status": "planned", "reference": "B-1", "source": "Letter", "description": "Steel",
        })),
        each_of("edit_opportunity", json!({ "opportunity_id": culvert, "title": "Culvert", "value": "£1m" }), json!({ "value": "£3m" })),
        each_of("assess_opportunity", assessment, json!({ "gates": ["Staff at least 6"], "effort_hours": 31, "win_chance": 99 })),
        each_of("save_evidence", fact, json!({ "value": "10", "source": "Memory", "expires_on": "2099-01-01" })),
        each_of("set_bidder", json!({ "name": "Us", "currency": "GBP" }), json!({ "name": "Them", "currency": "EUR" })),
        each_of("save_slot", slot, json!({ "name": "Month", "hours": 41 })),
    ]
    .into_iter()
    .flatten()
    .collect()
}

async fn real_team(app: &App) -> Team {
    let team = Team::new(app).await;
    team.add(json!({ "title": "Bridge", "value": "£2m", "gates": ["Staff at least 5"], "effort_hours": 30 })).await;
    team.add(json!({ "title": "Culvert", "value": "£1m", "gates": [], "effort_hours": 10 })).await;
    team.edit("set_bidder", json!({ "name": "Us" })).await;
    team.edit("save_evidence", json!({ "name": "Staff", "value": "9", "source": "Payroll" })).await;
    team.edit("save_slot", json!({ "name": "Week", "hours": 40 })).await;
    team
}

async fn assert_void(team: &Team, proposal: &Value, after: &Value) {
    assert_eq!(code(team.issue(proposal).await), "proposal_changed", "{after}");
    assert_eq!(code(team.approve(proposal).await), "proposal_changed", "{after}");
    assert_eq!(team.hours().await[1..], [0, 0], "{after}");
}

#[tokio::test]
async fn a_change_to_anything_under_the_digest_voids_the_approval_even_once_it_is_undone() {
    let app = App::start().await;
    let team = real_team(&app).await;
    let mut digests = HashSet::new();
    for (operation, change, undo) in changes(&team).await {
        let proposal = team.approved("Bridge").await;
        assert!(digests.insert(proposal["digest"].clone()));
        team.edit(operation, undo.clone()).await;
        assert_eq!(team.hours().await, [0, 30, 0], "saving {undo} changes nothing");

        let changed = team.edit(operation, change.clone()).await;
        assert_says(
            changed["summary"].as_str().unwrap(),
            "The approval of “Bridge” no longer stands.",
        );
        assert_eq!(changed["proposal"]["approval"], "void");
        assert_says(
            changed["summary"].as_str().unwrap(),
            changed["proposal"]["void_reason"].as_str().unwrap(),
        );
        assert_void(&team, &proposal, &change).await;
        team.edit(operation, undo.clone()).await;
        assert_void(&team, &proposal, &undo).await;
    }
    assert_eq!(digests.len(), 19);

    let other_slot = team.edit("save_slot", json!({ "name": "Other", "hours": 50 })).await["slots"]
        [1]["id"]
        .take();
    for (title, allocation) in [
        ("Culvert", json!({})),
        ("Bridge", json!({ "hours": 29 })),
        ("Bridge", json!({ "slot_id": other_slot })),
    ] {
        let proposal = team.approved("Bridge").await;
        team.shortlist(title, allocation.clone()).await.unwrap();
        team.shortlist("Bridge", json!({})).await.unwrap();
        assert_void(&team, &proposal, &allocation).await;
    }
    let proposal = team.approved("Bridge").await;
    team.owner
        .ok(
            "import_opportunities",
            json!({ "name": "a.csv", "content": "Title,Value\nBridge,£3m" }),
        )
        .await;
    assert_void(&team, &proposal, &json!("an import")).await;
    assert_eq!(
        app.database.texts("SELECT digest FROM approvals WHERE voided_at IS NULL").await,
        [""; 0]
    );
}

#[tokio::test]
async fn no_such_change_alters_an_issued_permit_or_its_receipt() {
    let app = App::start().await;
    let team = real_team(&app).await;
    let permit = team.pursue("Bridge").await;
    let path = format!("/pursuits/permits/{}/receipt.json", permit["id"].as_str().unwrap());
    let receipt = team.owner.get(&path).await.text;
    for (operation, change, _) in changes(&team).await {
        let mut now = team.edit(operation, change).await["permits"][0].take();
        // That one follows the tender.
        now.as_object_mut().unwrap().remove("deadline");
        assert_eq!(now, permit);
    }
    assert_eq!(team.owner.get(&path).await.text, receipt);
}

#[tokio::test]
async fn approving_raises_no_revision_and_the_same_shortlist_keeps_the_yes_for_seven_days() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let proposal = team.shortlist(WINNER, json!({})).await.unwrap();
    let before = team.state().await;
    assert_eq!(
        code(team.approve(&merged(proposal.clone(), json!({ "digest": "0".repeat(64) }))).await),
        "proposal_changed"
    );
    let after = team.approve(&proposal).await.unwrap();
    assert_eq!(
        (&after["revision"], &after["evidence_revision"]),
        (&before["revision"], &before["evidence_revision"])
    );
    assert_eq!(team.shortlist(WINNER, json!({})).await.unwrap(), after["proposal"]);

    app.pass(7 * DAY).await;
    let refusal = team.issue(&proposal).await.unwrap_err();
    assert_eq!(
        (&refusal["code"], &refusal["approval"]),
        (&json!("approval_required"), &json!("expired"))
    );
    team.approve(&proposal).await.unwrap();
    assert_eq!(team.issue(&proposal).await.unwrap()["granted"], true);
}

#[tokio::test]
async fn a_rejection_takes_a_yes_back_and_tells_the_assistant_why() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let proposal = team.approved(WINNER).await;
    team.owner
        .ok(
            "reject_pursuit",
            fresh(json!({ "proposal_id": proposal["id"], "reason": "Too far away" })),
        )
        .await;
    assert_says(
        team.issue(&proposal).await.unwrap_err()["message"].as_str().unwrap(),
        "Too far away",
    );
    assert_eq!(team.shortlist(WINNER, json!({})).await.unwrap()["approval"], "awaiting");
}

#[tokio::test]
async fn an_approval_form_that_was_overtaken_approves_nothing_and_is_not_filled_in_for_its_successor()
 {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    team.shortlist(WINNER, json!({})).await.unwrap();
    let seen = team.owner.get("/pursuits").await;
    team.shortlist(SMALL, json!({})).await.unwrap();
    let page =
        team.owner.submit("/pursuits", &seen, "#checkpoint > form", &[("reviewer", "Ada")]).await;
    assert_says(&page.text_of("#troubles"), "replaced by another, of 20 hours for “Parking");
    assert_eq!(
        [page.field("#checkpoint > form", "reviewer"), page.text_of("#stranded pre")],
        ["", "Ada"]
    );
    assert_eq!(team.hours().await, [20, 0, 0]);
}

#[tokio::test]
async fn an_assistant_can_write_nothing_but_a_triage_a_shortlist_and_an_issue() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let proposal = team.shortlist(WINNER, json!({})).await.unwrap();
    let catalogue = &CATALOGUE;
    let ours = catalogue
        .operations
        .iter()
        .filter(|each| each.domain.is_some_and(|domain| domain.name == "pursuits"));
    let open = ours
        .map(|each| &each.operation)
        .filter(|each| each.is_write() && each.about.audience != Audience::Owner);
    assert_eq!(
        open.map(|each| each.about.name).collect::<Vec<_>>(),
        ["propose_triage", "shortlist_pursuit", "issue_pursuit_permit"]
    );

    // The generated test in `access` tries every route of every other one. This one has real input.
    let yes = merged(naming(&proposal), json!({ "reviewer": "Ada" }));
    for _ in 0..3 {
        assert_eq!(
            team.assistant.via(Via::Api).refusal("approve_pursuit", yes.clone()).await["code"],
            "owner_only"
        );
    }
    let as_tool = team
        .owner
        .rpc("/mcp", "tools/call", json!({ "name": "approve_pursuit", "arguments": yes }))
        .await;
    assert_says(&as_tool.text, "There is no tool");
    assert_eq!(team.hours().await, [32, 0, 0]);
    let newest = team.ledger().await["entries"][0].take();
    assert_eq!(
        json!([newest["deed"], newest["role"], newest["times"]]),
        json!(["refused", "assistant", 3])
    );
}

#[tokio::test]
async fn of_fifty_issues_at_once_on_two_replicas_one_makes_a_permit() {
    let app = App::start().await;
    let (replica, team) = (app.replica().await, Team::with_sample(&app).await);
    let proposal = team.approved(WINNER).await;
    let callers = [team.assistant.clone(), team.assistant.at(&replica.url)];
    let results =
        join_all((0..50).map(|n| callers[n % 2].ok("issue_pursuit_permit", naming(&proposal))))
            .await;

    assert_eq!(results.iter().filter(|result| result["granted"] == true).count(), 1);
    assert!(results.iter().all(|result| result["permit"] == results[0]["permit"]));
    assert_eq!(app.database.texts("SELECT status FROM pursuit_permits").await, ["active"]);
    assert_eq!(team.hours().await, [0, 0, 32]);
    assert_eq!(
        each(&team.ledger().await["entries"], "deed"),
        ["issued", "approved", "shortlisted", "imported"]
    );
}

#[tokio::test]
async fn an_issue_that_races_a_change_of_evidence_is_wholly_before_or_after_it() {
    let app = App::start().await;
    for _ in 0..8 {
        let team = Team::with_sample(&app).await;
        let proposal = team.approved(WINNER).await;
        let (issued, _) =
            tokio::join!(team.issue(&proposal), team.owner.ok("revise_sample_evidence", json!({})));
        let ledger = team.ledger().await;
        let expected =
            if issued.is_ok() { (32, ["edited", "issued"]) } else { (0, ["refused", "edited"]) };
        assert_eq!(
            (team.hours().await[2], &each(&ledger["entries"], "deed")[..2]),
            (expected.0, &expected.1[..])
        );
        assert_eq!(ledger["intact"], true);
    }
}
