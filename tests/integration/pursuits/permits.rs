//! Shared slots, several proposals at once, and a permit to its end.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Team, code, fresh};
use crate::support::{App, assert_says, merged};

async fn sharing(app: &App, hours: u32) -> Team {
    let team = Team::new(app).await;
    team.edit("save_slot", json!({ "name": "March", "hours": hours, "shared": true })).await;
    for (title, value) in [("Site", "£90k"), ("Portal", "£60k"), ("Audit", "£30k")] {
        team.add(json!({ "title": title, "value": value, "deadline": "2 Mar 2099 12:00", "gates": [], "effort_hours": 20 })).await;
    }
    team
}

#[tokio::test]
async fn a_shared_slot_takes_racing_permits_until_its_hours_are_used() {
    let app = App::start().await;
    let (team, mut proposals) = (sharing(&app, 50).await, Vec::new());
    for title in ["Site", "Portal", "Audit"] {
        proposals.push(team.shortlist(title, json!({ "keep_others": true })).await.unwrap());
    }
    for proposal in &proposals {
        assert_eq!(team.approve(proposal).await.unwrap()["proposal"]["id"], proposal["id"]);
    }
    assert_eq!(team.hours().await, [0, 60, 0]);

    let results = join_all(proposals.iter().map(|proposal| team.issue(proposal))).await;
    let refusals: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    assert_eq!(
        json!([refusals.len(), refusals[0]["code"], refusals[0]["available"]]),
        json!([1, "over_capacity", 10])
    );
    let state = team.state().await;
    for change in [json!({ "hours": 39 }), json!({ "shared": false })] {
        let slot = merged(
            json!({ "slot_id": state["slots"][0]["id"], "name": "March", "hours": 50 }),
            change,
        );
        assert_eq!(
            code(team.owner.call("save_slot", team.revising(slot).await).await),
            "active_permit_conflict"
        );
    }
    team.owner
        .ok("complete_permit", fresh(json!({ "permit_id": state["permits"][0]["id"] })))
        .await;
    assert_eq!(team.issue(&state["proposal"]).await.unwrap()["granted"], true);

    let path =
        format!("/pursuits/permits/{}/receipt.json", state["permits"][1]["id"].as_str().unwrap());
    let receipt = team.owner.get(&path).await;
    assert_eq!(receipt.json()["terms"]["slot"]["shared"], true);
    assert_eq!(team.ledger().await["intact"], true);
}

#[tokio::test]
async fn a_permit_has_a_person_and_a_deadline_and_ends_in_the_track_record() {
    let app = App::start().await;
    let (team, mut permits) = (sharing(&app, 60).await, Vec::<Value>::new());
    for title in ["Site", "Portal", "Audit"] {
        assert_eq!(team.state().await["recommended"], team.id(title).await);
        permits.push(team.pursue(title).await);
    }
    let path =
        |index: usize| format!("/pursuits/permits/{}", permits[index]["id"].as_str().unwrap());
    team.owner.fill(&path(0), "#assign_permit", &[("person", "Bo")]).await;
    let home = team.owner.get("/").await.text_of("main");
    assert_says(&home, "Bo is to write the bid in 20 hours, by Mon 2 Mar at 12:00");
    assert_says(&home, "Ada is to write");

    let early = fresh(json!({ "permit_id": permits[0]["id"], "outcome": "won" }));
    assert_eq!(team.owner.refused("record_bid_outcome", early).await, "permit_not_completed");
    for (index, outcome, spent) in [(0, "submitted", "31"), (1, "lost", "12"), (2, "withdrawn", "")]
    {
        team.owner
            .fill(&path(index), "#complete_permit", &[("outcome", outcome), ("hours_spent", spent)])
            .await;
    }
    let page = team
        .owner
        .fill("/pursuits/permits", "[id^=record_bid_outcome]", &[("outcome", "won")])
        .await;
    assert_says(&page.text_of("#chart"), "50% 1 won, 1 lost, 0 awaiting a result, 1 withdrawn");
    assert_says(&page.text_of("#chart"), "40 estimated and 43 spent");
    assert_eq!(page.text_of("#permits .tag"), "Withdrawn Lost Won");
}

#[tokio::test]
async fn a_permit_whose_tender_is_cancelled_is_said_first_on_every_page() {
    let app = App::start().await;
    let team = sharing(&app, 20).await;
    let permit = team.pursue("Site").await;
    team.edit(
        "save_evidence",
        json!({ "name": "Cover", "value": "£5m", "source": "Broker", "expires_on": "2020-01-01" }),
    )
    .await;
    team.edit(
        "edit_opportunity",
        json!({ "opportunity_id": permit["opportunity_id"], "title": "Site", "status": "closed" }),
    )
    .await;

    let own = format!("/permits/{}", permit["id"].as_str().unwrap());
    for path in
        ["", "/triage", "/opportunities", "/permits", &own, "/evidence", "/slots", "/ledger"]
    {
        let page = team.owner.get(&format!("/pursuits{path}")).await;
        assert_says(&page.text_of("#pursuits-head + .warning"), "Site: This tender is closed");
    }
    assert_says(&team.owner.get("/").await.text_of("#in-progress"), "This tender is closed");
    assert_eq!(team.owner.get("/pursuits/evidence").await.text_of("#facts .tag"), "Expired");
    assert_eq!(team.assistant.ok("read_evidence", json!({})).await["expired"], json!(["Cover"]));
}
