use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::json;

use super::{PASSPHRASE, credentials, invite, recovery};
use crate::support::{App, assert_says, each, merged, new_id};

#[tokio::test]
async fn opening_a_link_changes_nothing_and_confirming_it_keeps_the_browsers_own_workspace() {
    let app = App::start().await;
    let (laptop, replica) = (app.owner().await, app.replica().await);
    laptop.project(&["a"]).await;
    let url = laptop.ok("invite_device", json!({})).await["url"].take();
    let path = url.as_str().unwrap().strip_prefix(&app.url).unwrap();
    let (phone, before) = (replica.owner().await, app.database.dump("true").await);

    let scanned = replica.stranger().get(path).await;
    assert_eq!((scanned.status, scanned.header("set-cookie")), (200, ""));
    assert_eq!(app.database.dump("true").await, before);
    laptop.fill(path, "#join", &[]).await;
    assert_eq!(
        credentials(&laptop).await.as_array().unwrap().len(),
        1,
        "trying one's own link does not use it up"
    );

    phone.fill(path, "#join", &[("name", "Phone")]).await;
    assert_eq!(phone.titles().await, ["Bike"]);
    assert_eq!(phone.get("/workspaces").await.attributes("[name=open]", "value").len(), 2);
    assert_eq!(each(&credentials(&phone).await, "name"), ["Browser", "Phone"]);
    assert_says(&replica.stranger().get(path).await.text_of("#troubles"), "has been used");
}

#[tokio::test]
async fn a_code_lets_one_browser_in_within_ten_minutes_while_its_maker_is_an_owner() {
    let app = App::start().await;
    let laptop = app.owner().await;
    let code = invite(&laptop).await;
    let rivals: Vec<_> = (0..10).map(|_| app.stranger()).collect();
    let joined = join_all(rivals.iter().map(|rival| rival.call("join_device", code.clone()))).await;
    assert_eq!(joined.iter().filter(|outcome| outcome.is_ok()).count(), 1);
    let phone = &rivals[joined.iter().position(Result::is_ok).unwrap()];

    let (early, late) = (invite(&laptop).await, invite(&laptop).await);
    app.kernel.clock.advance(TimeDelta::seconds(590));
    app.stranger().ok("join_device", early).await;
    app.kernel.clock.advance(TimeDelta::seconds(10));
    assert_eq!(app.stranger().refused("join_device", late).await, "not_found");

    let phones = invite(phone).await;
    laptop
        .ok("revoke_credential", json!({ "credential_id": credentials(&laptop).await[1]["id"] }))
        .await;
    assert_eq!(app.stranger().refused("join_device", phones).await, "not_found");
    assert_eq!(phone.get("/").await.status, 401);
}

#[tokio::test]
async fn a_browser_whose_answer_was_lost_gets_in_again_as_the_same_device() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("set_recovery", recovery()).await;
    for (entrance, input) in [("join_device", invite(&owner).await), ("recover", recovery())] {
        let input = merged(input, json!({ "request_id": new_id() }));
        let (lost, retry) = (app.stranger(), app.stranger());
        assert_eq!(lost.ok(entrance, input.clone()).await["replayed"], false);
        assert_eq!(retry.ok(entrance, input).await["replayed"], true);
        assert_eq!([lost.get("/").await.status, retry.get("/").await.status], [401, 200]);
    }
    assert_eq!(each(&credentials(&owner).await, "role"), ["owner"; 3]);
}

#[tokio::test]
async fn the_last_browser_goes_only_with_the_passphrase() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("set_recovery", recovery()).await;
    let own =
        json!({ "credential_id": owner.ok("list_credentials", json!({})).await["current_id"] });
    assert_eq!(owner.refused("revoke_credential", own.clone()).await, "last_way_in");
    let signed_out = owner.fill("/connect", "#sign-out form", &[("passphrase", PASSPHRASE)]).await;
    assert_says(&signed_out.text_of("#notice"), "signed out");
    assert_eq!(*owner.cookies.lock().unwrap(), []);
    owner.ok("recover", recovery()).await;
}
