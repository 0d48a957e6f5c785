use serde_json::json;

use super::{LARGE, SMALL, Team, WINNER, code, fresh, naming};
use crate::support::{App, Via, assert_says, each};

#[tokio::test]
async fn the_samples_two_acts_run_over_mcp() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let first = team.state().await;
    assert_eq!(
        (&first["recommended"], &first["planned_hours"]),
        (&team.id(WINNER).await, &json!(32))
    );
    assert_eq!(each(&first["ranking"], "title"), [WINNER, SMALL, LARGE]);
    assert_eq!(first["ranking"][2]["value"], json!({ "amount": 900_000, "currency": "GBP" }));
    assert_eq!(each(&first["ranking"][2]["gates"], "result"), ["fail", "fail", "pass"]);
    assert_eq!(first["ranking"][2]["gates"][0]["evidence"]["value"], "£1.4m");
    assert_eq!(each(&first["listed_apart"], "title"), ["Harbour data exchange"]);
    assert_eq!(code(team.shortlist(LARGE, json!({ "force": true })).await), "not_eligible");
    assert_eq!(
        code(team.shortlist(WINNER, json!({ "hours": 33, "force": true })).await),
        "over_capacity"
    );

    let proposal = team.shortlist(WINNER, json!({})).await.unwrap();
    let request = naming(&proposal);
    let refusal = team.assistant.refusal("issue_pursuit_permit", request.clone()).await;
    assert_eq!(
        (&refusal["code"], &refusal["approval_url"]),
        (&json!("approval_required"), &proposal["approval_url"])
    );
    assert_eq!(team.hours().await, [32, 0, 0]);
    let path = refusal["approval_url"].as_str().unwrap().strip_prefix(&app.url).unwrap();
    team.owner.fill(path, "#checkpoint > form", &[("reviewer", "Ada")]).await;
    assert_eq!(team.hours().await, [0, 32, 0]);
    let issued = team.assistant.ok("issue_pursuit_permit", request.clone()).await;
    assert_eq!((&issued["granted"], team.hours().await), (&json!(true), [0, 0, 32]));

    team.owner.ok("revise_sample_evidence", json!({})).await;
    let permit = &issued["permit"];
    let retest = team
        .assistant
        .ok("retest_pursuit_permit", json!({ "receipt_id": permit["receipt_id"] }))
        .await;
    assert_eq!(
        (&retest["recommended"], &retest["would_displace"]),
        (&team.id(LARGE).await, permit)
    );
    let met = retest["conditions"].as_array().unwrap().iter().filter(|each| each["met"] == true);
    assert_eq!(met.map(|each| &each["title"]).collect::<Vec<_>>(), [LARGE, LARGE]);
    let conflict = team.shortlist(LARGE, json!({ "force": true })).await.unwrap_err();
    assert_eq!(
        (&conflict["code"], &conflict["permit_id"]),
        (&json!("active_permit_conflict"), &permit["id"])
    );

    for (again, replayed) in [(request, true), (naming(&proposal), false)] {
        let old = team.assistant.ok("issue_pursuit_permit", again).await;
        assert_eq!(
            json!([old["permit"], old["granted"], old["historical"], old["replayed"]]),
            json!([permit, false, true, replayed])
        );
    }
    assert_eq!(team.hours().await, [0, 0, 32]);
    assert_eq!(
        each(&team.ledger().await["entries"], "deed"),
        [
            "refused",
            "retested",
            "edited",
            "issued",
            "approved",
            "refused",
            "shortlisted",
            "refused",
            "refused",
            "imported"
        ]
    );
}

#[tokio::test]
async fn a_team_goes_from_nothing_to_supersession_revocation_and_completion() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    let sheet = "Title,Value,Deadline,Win chance\nBridge,£2m,31 Jan 2099,50%\nCulvert,£900k,31 Jan 2099,50%\n";
    team.owner
        .ok("import_opportunities", json!({ "name": "pipeline.csv", "content": sheet }))
        .await;
    assert_eq!(team.find("Bridge").await["eligibility"], "unassessed");
    assert_says(team.state().await["summary"].as_str().unwrap(), "gates and effort of 2 tenders");
    assert_eq!(code(team.shortlist("Bridge", json!({})).await), "not_eligible");

    team.edit("save_evidence", json!({ "name": "Turnover", "value": "£1m", "source": "Accounts" }))
        .await;
    team.edit(
        "save_gate_set",
        json!({ "name": "Usual", "gates": "Turnover at least £500k", "effort_hours": 20 }),
    )
    .await;
    let applied =
        team.edit("apply_gate_set", json!({ "name": "usual", "all_unassessed": true })).await;
    assert_eq!(applied["summary"], "Applied the set “Usual” to 2 tenders.");
    let bridge = team.id("Bridge").await;
    team.edit(
        "assess_opportunity",
        json!({ "opportunity_id": bridge, "gates": ["turnover at least £3m"], "effort_hours": 30 }),
    )
    .await;
    assert_eq!(code(team.shortlist("Culvert", json!({})).await), "over_capacity");
    assert_says(team.state().await["summary"].as_str().unwrap(), "but no slot has its 20 hours");
    let slot = team.edit("save_slot", json!({ "name": "January", "hours": 30 })).await["slots"][0]
        ["id"]
        .take();
    let old = team.pursue("Culvert").await;
    for (operation, input) in [
        ("delete_slot", json!({ "slot_id": slot })),
        ("save_slot", json!({ "slot_id": slot, "name": "January", "hours": 19 })),
        ("delete_opportunity", json!({ "opportunity_id": old["opportunity_id"] })),
        ("record_no_bid", json!({ "opportunity_id": old["opportunity_id"], "reason": "No" })),
    ] {
        assert_eq!(
            code(team.owner.call(operation, team.revising(input).await).await),
            "active_permit_conflict"
        );
    }

    team.edit(
        "save_evidence",
        json!({ "name": "Turnover", "value": "£3m", "source": "New accounts" }),
    )
    .await;
    let swap = team
        .edit("supersede_permit", json!({ "permit_id": old["id"], "opportunity_id": bridge }))
        .await;
    assert_eq!((&swap["would_displace"], &swap["proposal"]["supersedes"]), (&old, &old["id"]));
    assert_eq!(code(team.issue(&swap["proposal"]).await), "approval_required");
    team.approve(&swap["proposal"]).await.unwrap();
    assert_eq!(team.hours().await, [0, 30, 20]);
    let new = team.issue(&swap["proposal"]).await.unwrap();
    assert_eq!((&new["permits"], team.hours().await), (&json!([new["permit"]]), [0, 0, 30]));
    assert_eq!(
        code(team.owner.call("complete_permit", fresh(json!({ "permit_id": old["id"] }))).await),
        "permit_ended"
    );

    team.owner
        .ok(
            "revoke_permit",
            fresh(json!({ "permit_id": new["permit"]["id"], "reason": "Lead is ill" })),
        )
        .await;
    let late = team.issue(&swap["proposal"]).await.unwrap();
    assert_eq!((&late["permit"]["status"], team.hours().await), (&json!("revoked"), [0, 0, 0]));

    let last = team.pursue("Bridge").await;
    team.owner.ok("complete_permit", fresh(json!({ "permit_id": last["id"] }))).await;
    assert_eq!(team.state().await["recommended"], old["opportunity_id"]);
    team.edit("clear_past_opportunities", json!({})).await;
    assert_eq!(each(&team.state().await["ranking"], "title"), ["Culvert"]);
    assert_eq!(
        team.owner.get("/pursuits/permits").await.text_of("#permits .tag"),
        "Completed Revoked Superseded"
    );
    assert_eq!(
        team.owner.get(&format!("/pursuits/permits/{}", last["id"].as_str().unwrap())).await.status,
        200
    );
    assert_eq!(team.ledger().await["intact"], true);
}

#[tokio::test]
async fn the_sample_and_real_work_never_share_a_desk() {
    let app = App::start().await;
    let (team, sample) = (Team::with_sample(&app).await, json!({ "domain": "pursuits" }));
    team.pursue(WINNER).await;
    let before = team.state().await;
    team.owner.ok("load_sample", sample.clone()).await;
    assert_eq!(team.state().await, before);
    let file = json!({ "name": "a.csv", "content": "Title\nBridge" });
    assert_eq!(code(team.owner.call("import_opportunities", file).await), "sample_loaded");
    assert_eq!(
        code(team.owner.call("add_opportunity", fresh(json!({ "title": "Bridge" }))).await),
        "sample_loaded"
    );

    team.owner.ok("remove_sample", sample.clone()).await;
    let left = app.database.dump("$table <> 'receipts'").await;
    assert!(!left.contains(WINNER) && !left.contains("Larkfield"), "{left}");
    assert_eq!(
        app.database.texts("SELECT 'x' FROM approvals UNION SELECT 'x' FROM sealed").await,
        [""; 0]
    );
    assert!(team.state().await["revision"].as_i64() > before["revision"].as_i64());
    assert_eq!(code(team.owner.call("revise_sample_evidence", json!({})).await), "no_sample");

    team.add(json!({ "title": "Bridge" })).await;
    assert_eq!(code(team.owner.call("load_sample", sample.clone()).await), "domain_not_empty");
    assert_eq!(team.owner.ok("remove_sample", sample).await["removed"], false);
    assert_eq!(team.state().await["total"], 1);
}

#[tokio::test]
async fn an_assistant_in_a_workspace_that_nobody_owns_is_told_how_to_get_an_approval() {
    let app = App::start().await;
    let assistant = app.stranger().via(Via::Mcp);
    assistant.rpc("/mcp", "ping", json!({})).await;
    assistant.ok("load_sample", json!({ "domain": "pursuits" })).await;
    let team = Team::of(&assistant);
    let refusal = team.issue(&team.shortlist(WINNER, json!({})).await.unwrap()).await.unwrap_err();
    assert_says(refusal["message"].as_str().unwrap(), "open_workbench");
}
