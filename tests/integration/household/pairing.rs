//! Invitations, cards and removal.

use futures_util::future::join_all;
use serde_json::json;

use super::{Family, agree};
use crate::support::{App, Fate, Relay, assert_says, merged, new_id};

#[tokio::test]
async fn an_invitation_pairs_one_household_within_7_days_and_is_stored_nowhere() {
    let app = App::start().await;
    let host = Family::named(app.owner().await, "The Ahmads").await;
    let invite = async || json!({ "invite": host.0.ok("invite_household", json!({ "request_id": new_id() })).await["invite"] });
    let (link, unused) = (invite().await, invite().await);
    assert_eq!(host.0.refusal("accept_invite", link.clone()).await["code"], "own_invite");
    assert_eq!(
        app.owner().await.refusal("accept_invite", link.clone()).await["code"],
        "household_needed"
    );

    let guests =
        join_all((0..3).map(async |_| Family::named(app.owner().await, "Guests").await)).await;
    let retryable = merged(link.clone(), json!({ "request_id": new_id() }));
    let outcomes =
        join_all(guests.iter().map(|guest| guest.0.call("accept_invite", retryable.clone()))).await;
    let (paired, refused): (Vec<_>, Vec<_>) =
        guests.iter().zip(&outcomes).partition(|(_, outcome)| outcome.is_ok());
    assert_eq!(paired.len(), 1);
    paired[0].0.0.ok("accept_invite", link.clone()).await;
    assert_eq!(host.0.ok("ledger", json!({})).await["balances"].as_array().unwrap().len(), 1);
    assert!(
        !app.database
            .dump("true")
            .await
            .contains(link["invite"].as_str().unwrap().rsplit('_').next().unwrap())
    );

    app.pass(7 * 86_400).await;
    assert_says(
        refused[0].0.0.refusal("accept_invite", unused).await["message"].as_str().unwrap(),
        "Ask for a new one",
    );
}

#[tokio::test]
async fn two_households_may_accept_each_others_invitations_at_once() {
    let app = App::start().await;
    let (one, other) = (
        Family::named(app.owner().await, "One").await,
        Family::named(app.owner().await, "Other").await,
    );
    for _ in 0..5 {
        tokio::join!(one.accept(&other), other.accept(&one));
    }
    assert_eq!(one.0.ok("ledger", json!({})).await["balances"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_bad_card_is_refused_by_its_field() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let (own, theirs) = (
        ahmads.0.ok("get_peer_card", json!({})).await,
        parks.0.ok("get_peer_card", json!({})).await,
    );
    assert_eq!((&own["url"], &own["versions"]), (&json!(app.url), &json!([1, 2, 3])));
    let card = json!({ "name": "N", "id": "n", "public_key": theirs["public_key"], "url": "https://n.example" });
    for (field, wrong) in [
        ("id", own["id"].clone()),
        ("id", json!("a b")),
        ("public_key", json!("AAAA")),
        ("url", json!("ftp://n.example")),
        ("versions", json!([7])),
    ] {
        assert_eq!(
            ahmads.0.refusal("add_peer", merged(card.clone(), json!({ field: wrong }))).await["field"],
            field
        );
    }
}

#[tokio::test]
async fn a_removed_family_is_a_stranger_but_what_was_agreed_stands() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    agree(&app, &ahmads, &parks).await;
    let peer =
        json!({ "peer_id": parks.0.ok("ledger", json!({})).await["balances"][0]["peer_id"] });
    parks.0.ok("remove_peer", peer).await;
    assert_eq!(parks.calendar().await, ["Soccer run for the Ahmads"]);

    ahmads.cancel().await;
    ahmads.ask().await;
    app.pass(5).await;
    assert_eq!(
        (parks.calendar().await.len(), &ahmads.status().await["status"]),
        (0, &json!("no_help_found"))
    );
    assert_says(&ahmads.0.get("/household/wire").await.text_of("#wire"), "unknown_sender");

    ahmads.accept(&parks).await;
    app.catch_up().await;
    assert_eq!(
        (&ahmads.status().await["status"], parks.ledger().await),
        (&json!("proposal_ready"), (0, vec![1, -1]))
    );
}

#[tokio::test]
async fn a_family_is_renamed_everywhere_and_an_opening_balance_is_offered_to_it() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    agree(&app, &ahmads, &parks).await;
    let peer_id = ahmads.0.ok("ledger", json!({})).await["balances"][0]["peer_id"].take();
    ahmads.0.ok("rename_peer", json!({ "peer_id": peer_id, "name": "Sun-hee" })).await;
    assert_eq!(ahmads.calendar().await, ["Maya's soccer < Sun-hee"]);

    ahmads.0.ok("set_opening_balance", json!({ "peer_id": peer_id, "balance": 3 })).await;
    assert_eq!(parks.ledger().await.0, 1);
    assert_says(
        &parks.news().await,
        "By the count of the Ahmads, you owed them 3 favours from before.",
    );
    let page = parks.0.fill("/household/ledger", "form[id^=take]", &[]).await;
    assert_eq!([ahmads.ledger().await.0, parks.ledger().await.0], [2, -2]);
    assert!(!(page.text + &ahmads.news().await + &parks.news().await).contains("By the count"));
}

#[tokio::test]
async fn the_reason_that_nobody_can_help_is_the_real_one() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    parks.add("Work", 3, "16:00", json!({})).await;
    let down = Relay::before("");
    down.always(Fate::Answer(503, String::new()));
    for (name, url) in [("The Lees", &app.url), ("The Chens", &down.url)] {
        ahmads.trust(&Family::named(app.owner().await, name).await, name, url).await;
    }
    ahmads.ask().await;
    app.catch_up().await;
    app.pass(5).await;
    let status = ahmads.status().await;
    for reason in [
        "the Parks cannot take it",
        "the Chens could not be reached",
        "the Lees, who may not have added your card",
    ] {
        assert_says(status["summary"].as_str().unwrap(), reason);
    }
}
