use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Team, code, fresh, release};
use crate::support::{App, Via, assert_says, each, merged};

const PASSAGE: &str = "turnover of at least £1m";

/// With the unassessed tenders Site, Salt, Care and Roof, and a verdict on each.
async fn proposed(app: &App) -> (Team, Vec<Value>, Value) {
    let team = Team::new(app).await;
    team.edit("save_evidence", json!({ "name": "Turnover", "value": "£2m", "source": "Accounts" }))
        .await;
    let mut verdicts = Vec::new();
    for title in ["Site", "Salt", "Care", "Roof"] {
        let tender = json!({ "title": title, "value": "£9k", "description": "Bidders need a Turnover of\nat least £1m." });
        verdicts.push(json!({ "opportunity_id": team.add(tender).await["id"], "verdict": "no_bid", "reason": "Not our work" }));
    }
    let gates = json!([{ "gate": "Turnover at least £1m", "passage": PASSAGE }, "Staff at most 9"]);
    verdicts[0] = merged(
        verdicts[0].clone(),
        json!({ "verdict": "assess", "gates": gates, "effort_hours": 20, "win_chance": 40 }),
    );
    let triage = propose(&team, &verdicts).await.unwrap();
    (team, verdicts, triage)
}

async fn propose(team: &Team, verdicts: &[Value]) -> Result<Value, Value> {
    Ok(team.assistant.call("propose_triage", json!({ "verdicts": verdicts })).await?["triage"]
        .take())
}

fn naming(triage: &Value) -> Value {
    json!({ "triage_id": triage["id"], "digest": triage["digest"] })
}

fn path(triage: &Value) -> String {
    format!("/pursuits/triage/{}", triage["id"].as_str().unwrap())
}

async fn standings(team: &Team) -> Vec<Value> {
    let all = ["Site", "Salt", "Care", "Roof"]
        .map(async |title| team.find(title).await["eligibility"].take());
    join_all(all).await
}

#[tokio::test]
async fn a_triage_changes_nothing_until_the_owner_approves_it_once_and_can_be_undone() {
    let app = App::start().await;
    let (team, verdicts, triage) = proposed(&app).await;
    assert_eq!(propose(&team, &verdicts).await.unwrap(), triage);
    assert_says(&team.inbox().await, "Triage of 4 tenders");
    assert_eq!(
        team.assistant.via(Via::Api).refused("approve_triage", naming(&triage)).await,
        "owner_only"
    );
    let wrong = merged(naming(&triage), json!({ "digest": "0".repeat(64) }));
    assert_eq!(team.owner.refused("approve_triage", wrong).await, "triage_changed");
    assert_eq!(standings(&team).await, ["unassessed"; 4]);

    let care = &verdicts[2]["opportunity_id"];
    team.edit(
        "edit_opportunity",
        json!({ "opportunity_id": care, "title": "Care", "value": "£10k" }),
    )
    .await;
    assert_eq!(team.owner.get(&path(&triage)).await.text_of("#outdated li"), "Care");
    let results = join_all((0..8).map(|_| team.owner.ok("approve_triage", naming(&triage)))).await;
    assert!(results.iter().all(|result| result["triage"]["left_out"] == json!([care])));
    let ledger = team.ledger().await;
    assert_eq!(each(&ledger["entries"], "deed")[..2], ["triaged", "edited"]);
    assert_says(
        ledger["entries"][0]["description"].as_str().unwrap(),
        "2 no-bids and 1 assessment; 1 verdict was left out",
    );
    assert_eq!(standings(&team).await, ["gates_not_passed", "no_bid", "unassessed", "no_bid"]);
    let site = team.read("Site").await;
    assert_eq!(
        json!([site["gates"][0]["passage"], site["effort_hours"], site["win_chance"]]),
        json!([PASSAGE, 20, 40])
    );

    team.edit(
        "record_no_bid",
        json!({ "opportunity_id": verdicts[3]["opportunity_id"], "reason": "Too high" }),
    )
    .await;
    let undone = team.owner.fill(&path(&triage), "#undo_triage", &[]).await;
    assert_says(&undone.text_of("#toast"), "of 2 tenders, but not of 1");
    assert_eq!(standings(&team).await, ["unassessed", "unassessed", "unassessed", "no_bid"]);
    assert_eq!(team.owner.refused("approve_triage", naming(&triage)).await, "triage_changed");
}

#[tokio::test]
async fn the_page_applies_what_the_owner_left_ticked_as_they_corrected_it() {
    let app = App::start().await;
    let (team, verdicts, triage) = proposed(&app).await;
    let id = |index: usize| verdicts[index]["opportunity_id"].as_str().unwrap();
    let field = |index, name| format!("corrections[{}].{name}", id(index));
    let (gates, verdict, effort) =
        (field(0, "gates"), field(1, "verdict"), field(1, "effort_hours"));
    let mut typed = vec![(&*gates, "Turnover at least £1m"), (&verdict, "assess")];
    typed.extend([0, 1, 2].map(|index| ("ticked", id(index))));

    let refused = team.owner.fill(&path(&triage), "#approve_triage", &typed).await;
    assert_eq!(
        refused.text_of(&format!("#correcting-{}[open] .error", id(1))),
        "Effort in hours is needed for an assessment."
    );
    typed.push((&effort, "5"));
    let saved = team.owner.fill(&path(&triage), "#approve_triage", &typed).await;
    assert_says(
        &saved.text_of("#toast"),
        "1 no-bid and 2 assessments, with 2 corrected and 1 unticked",
    );
    assert_eq!(standings(&team).await, ["eligible", "eligible", "no_bid", "unassessed"]);
    assert_eq!(each(&team.read("Site").await["gates"], "passage"), [PASSAGE]);
}

#[tokio::test]
async fn a_wrong_verdict_is_named_and_a_fuller_triage_replaces_the_last() {
    let app = App::start().await;
    let (team, verdicts, first) = proposed(&app).await;
    for (change, expected) in [
        (
            json!({ "gates": [{ "gate": "Turnover at least £1m", "passage": "turnover of £5m" }] }),
            ["quote_not_found", "verdicts[1]"],
        ),
        (json!({ "gates": ["Be good"] }), ["invalid_input", "verdicts[1].gates[0]"]),
        (json!({ "effort_hours": null }), ["invalid_input", "verdicts[1].effort_hours"]),
        (
            json!({ "opportunity_id": verdicts[1]["opportunity_id"] }),
            ["invalid_input", "verdicts[1].opportunity_id"],
        ),
        (json!({ "opportunity_id": first["id"] }), ["not_found", "verdicts[1]"]),
    ] {
        let refusal = propose(&team, &[verdicts[1].clone(), merged(verdicts[0].clone(), change)])
            .await
            .unwrap_err();
        assert_eq!([&refusal["code"], &refusal["field"]], expected);
    }
    assert_eq!(code(propose(&team, &vec![verdicts[1].clone(); 201]).await), "limit_reached");

    let part = propose(&team, &verdicts[..1]).await.unwrap();
    assert_says(&team.inbox().await, "Triage of 4 tenders");
    let reversed: Vec<_> = verdicts.into_iter().rev().collect();
    let whole = propose(&team, &reversed).await.unwrap();
    team.owner.ok("reject_triage", json!({ "triage_id": whole["id"] })).await;
    for triage in [first, part, whole] {
        assert_eq!(team.owner.refused("approve_triage", naming(&triage)).await, "triage_changed");
    }
}

#[tokio::test]
async fn the_owner_triages_by_hand_and_a_set_for_the_unassessed_spares_the_assessed() {
    let app = App::start().await;
    let (team, verdicts, _) = proposed(&app).await;
    let id = |index: usize| verdicts[index]["opportunity_id"].as_str().unwrap();
    let effort = format!("assessments[{}].effort_hours", id(0));
    let typed = [("no_bids", id(1)), ("no_bids", id(2)), ("reason", "Not us"), (&effort, "7")];
    let saved = team.owner.fill("/pursuits/triage?query=bidders", "#record_triage", &typed).await;
    assert_says(&saved.text_of("#toast"), "Recorded 2 no-bids (“Not us”) and 1 assessment.");
    assert_eq!(
        [saved.text_of(".triage .priced a"), saved.field("#search", "query")],
        ["Roof", "bidders"]
    );

    team.edit(
        "save_gate_set",
        json!({ "name": "Big", "gates": ["Turnover at least £9m"], "effort_hours": 9 }),
    )
    .await;
    let applied = team
        .edit(
            "apply_gate_set",
            json!({ "name": "Big", "all_unassessed": true, "opportunity_ids": [id(0)] }),
        )
        .await;
    assert_eq!(standings(&team).await, ["eligible", "no_bid", "no_bid", "gates_not_passed"]);
    team.owner.ok("undo_triage", fresh(json!({ "triage_id": applied["triage_id"] }))).await;
    assert_eq!(standings(&team).await, ["eligible", "no_bid", "no_bid", "unassessed"]);
}

async fn care_contract(app: &App) -> (Team, Value) {
    let team = Team::new(app).await;
    team.edit(
        "save_evidence",
        json!({ "name": "Turnover", "value": "£310k", "source": "Accounts" }),
    )
    .await;
    team.edit("save_slot", json!({ "name": "July", "hours": 8 })).await;
    team.publish(&[release(
        "Care",
        "2026-01-01T09:00:00Z",
        json!({ "eligibilityCriteria": "A turnover of £200,000" }),
    )])
    .await;
    let id = team.id("Care").await;
    (team, id)
}

/// Gives the page of a triage that assesses it with those gates.
async fn proposing(team: &Team, id: &Value, gates: Value) -> String {
    let verdict = json!({ "opportunity_id": id, "verdict": "assess", "reason": "Near", "gates": gates, "effort_hours": 8 });
    let proposed =
        team.assistant.ok("propose_triage", fresh(json!({ "verdicts": [verdict] }))).await;
    format!("/pursuits/triage/{}", proposed["triage"]["id"].as_str().unwrap())
}

#[tokio::test]
async fn an_amended_condition_voids_the_approval_and_marks_the_gate_that_quoted_it() {
    let app = App::start().await;
    let (team, id) = care_contract(&app).await;
    let gates =
        json!([{ "gate": "Turnover: must be at least £200k", "passage": "turnover of £200,000" }]);
    let approved =
        team.owner.fill(&proposing(&team, &id, gates).await, "#approve_triage", &[]).await;
    assert_says(&approved.text_of("#toast"), "0 no-bids and 1 assessment.");
    let proposal = team.approved("Care").await;

    team.publish(&[release(
        "Care",
        "2026-01-02T09:00:00Z",
        json!({ "eligibilityCriteria": "A turnover of £5m" }),
    )])
    .await;
    assert_eq!(team.state().await["proposal"]["void_reason"], "Its tender was amended.");
    assert_eq!(code(team.issue(&proposal).await), "proposal_changed");
    assert_eq!(team.read("Care").await["gates"][0]["passage_is_gone"], true);
    let page = team.owner.get(&format!("/pursuits/opportunities/{}", id.as_str().unwrap())).await;
    assert_says(&page.text, "The tender no longer says that");
}

#[tokio::test]
async fn no_triage_takes_back_a_gate_or_a_no_bid_unasked() {
    let app = App::start().await;
    let (team, id) = care_contract(&app).await;
    let assessed =
        json!({ "opportunity_id": id, "gates": ["Turnover at least £5m"], "effort_hours": 100 });
    team.edit("assess_opportunity", assessed).await;
    team.owner
        .ok(
            "record_triage",
            fresh(json!({ "assessments": [{ "opportunity_id": id, "win_chance": 2 }] })),
        )
        .await;
    assert_eq!(team.find("Care").await["eligibility"], "gates_not_passed");

    team.edit("record_no_bid", json!({ "opportunity_id": id, "reason": "A conflict" })).await;
    let path = proposing(&team, &id, json!([])).await;
    let row = team.owner.get(&path).await.text_of(".triage > li");
    assert_says(&row, "takes back the no-bid (“A conflict”) and the gate “Turnover at least £5m”");
    assert_says(&row, "2%");
    assert_says(
        &team.owner.fill(&path, "#approve_triage", &[]).await.text_of("#toast"),
        "1 unticked",
    );
    assert_eq!(team.find("Care").await["eligibility"], "no_bid");
}

#[tokio::test]
async fn whoever_is_writing_a_bid_is_told_of_each_amendment_since_its_approval() {
    let app = App::start().await;
    let (team, id) = care_contract(&app).await;
    let amend = async |day: u8, tender| {
        team.publish(&[release("Care", &format!("2026-01-0{day}T09:00:00Z"), tender)]).await
    };
    amend(2, json!({ "description": "Known before" })).await;
    team.edit(
        "assess_opportunity",
        json!({ "opportunity_id": id, "gates": [], "effort_hours": 8 }),
    )
    .await;
    let permit = team.pursue("Care").await;
    assert!(!team.inbox().await.contains("amended"));

    amend(3, json!({ "description": "Known before", "eligibilityCriteria": "A turnover of £5m" }))
        .await;
    assert_says(
        &team.inbox().await,
        "amended since the bid was approved: Conditions of participation.",
    );
    let page =
        team.owner.get(&format!("/pursuits/permits/{}", permit["id"].as_str().unwrap())).await;
    let changes = page.text_of("#amendments");
    assert!(changes.contains("£5m") && !changes.contains("Known before"), "{changes}");

    amend(4, json!({ "status": "cancelled", "amendments": [{ "rationale": "No funding." }] }))
        .await;
    let inbox = team.inbox().await;
    assert!(
        inbox.contains("The buyer says: “No funding.”") && !inbox.contains("amended since"),
        "{inbox}"
    );
}
