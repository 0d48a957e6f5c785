//! The four fictional households.

use serde_json::{Value, json};

use super::{Family, sample_soccer};
use crate::support::{App, assert_says};

async fn loaded(app: &App) -> Family {
    let owner = app.owner().await;
    for _ in 0..2 {
        owner.ok("load_sample", json!({ "domain": "household" })).await;
    }
    Family(owner)
}

async fn proposal(app: &App, ahmads: &Family) -> Value {
    ahmads.0.ok("find_help", sample_soccer(&ahmads.0).await).await;
    app.catch_up().await;
    ahmads.status().await
}

#[tokio::test]
async fn the_parks_win_on_the_ledger_and_another_ledger_has_another_winner() {
    let app = App::start().await;
    let ahmads = loaded(&app).await;
    // As when the owner's zone is learnt only after the sample has loaded.
    ahmads.0.ok("update_workspace", json!({ "time_zone": "Asia/Karachi" })).await;
    let status = proposal(&app, &ahmads).await;
    assert_eq!(status["families"], json!(["The Lees", "The Parks", "The Chens"]));
    for line in [
        "The Lees cannot take it.",
        "The Chens: their calendar is free, as a plain favour.",
        "The Parks: their calendar is free, as a swap for the music run on Tue",
    ] {
        assert_says(&status["feed"].to_string(), line);
    }
    assert_eq!(
        status["proposal"]["why"],
        "A swap leaves the favours as they are. The Chens could do it as a favour, but you already owe them 2 favours."
    );
    assert!(status["summary"].as_str().unwrap().ends_with("(sample)."));

    ahmads.cancel().await;
    let chens = ahmads.0.ok("ledger", json!({})).await["balances"][2]["peer_id"].take();
    ahmads.0.ok("set_opening_balance", json!({ "peer_id": chens, "balance": 0 })).await;
    assert_eq!(proposal(&app, &ahmads).await["proposal"]["family"], "The Chens");
}

#[tokio::test]
async fn only_its_owner_answers_as_its_families() {
    let app = App::start().await;
    let (ahmads, other, (real, _)) =
        (loaded(&app).await, loaded(&app).await, Family::pair(&app).await);
    proposal(&app, &ahmads).await;
    ahmads.approve().await;
    app.catch_up().await;
    let page = ahmads.0.get("/household/sample").await;
    let response = json!({ "family": "The Parks", "proposal": page.field("#yes-4", "proposal"), "approve": true });
    for stranger in [&other, &real] {
        assert_eq!(
            stranger.0.refusal("respond_in_sample", response.clone()).await["code"],
            "not_found"
        );
    }
    assert_eq!(real.0.get("/household/sample").await.status, 404);

    ahmads.0.ok("respond_in_sample", response).await;
    app.catch_up().await;
    assert_eq!(ahmads.status().await["status"], "agreed");
}

#[tokio::test]
async fn it_never_mixes_with_real_households_and_goes_without_trace() {
    let app = App::start().await;
    let (ahmads, (real, _)) = (loaded(&app).await, Family::pair(&app).await);
    assert_eq!(
        real.0.refusal("load_sample", json!({ "domain": "household" })).await["code"],
        "domain_not_empty"
    );
    let invite = real.0.ok("invite_household", json!({})).await["invite"].take();
    for (operation, input) in [
        ("accept_invite", json!({ "invite": invite })),
        ("invite_household", json!({})),
        ("get_peer_card", json!({})),
        ("set_household", json!({ "name": "Us" })),
        ("import_calendar", json!({ "name": "Ours", "ics": "BEGIN:VCALENDAR\nEND:VCALENDAR" })),
    ] {
        assert_eq!(
            ahmads.0.refusal(operation, input).await["code"],
            "sample_loaded",
            "{operation}"
        );
    }

    proposal(&app, &ahmads).await;
    ahmads.approve().await;
    ahmads.add("My own", 1, "09:00", json!({})).await;
    ahmads.0.ok("remove_sample", json!({ "domain": "household" })).await;
    app.catch_up().await;
    assert_eq!(ahmads.calendar().await, ["My own"]);
    assert_eq!(app.database.texts("SELECT name FROM workspaces").await.len(), 3);
    assert_eq!(app.database.dump("$table IN ('jobs', 'approvals', 'household_wire')").await, "");
}
