use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::json;

use super::{PASSPHRASE, credentials, invite, recovery};
use crate::support::{App, assert_says, each, merged, new_id, wait_until};

#[tokio::test]
async fn a_wrong_name_and_a_wrong_passphrase_look_alike_and_are_throttled_alike_on_all_replicas() {
    let app = App::start().await;
    let (owner, replica) = (app.owner().await, app.replica().await);
    owner.project(&["a"]).await;
    owner.ok("set_recovery", recovery()).await;

    let mut seen = Vec::new();
    for name in ["Ada's bench", "Nobody's bench"] {
        let guess = async |server: &App| {
            let input = json!({ "name": name, "passphrase": "otter lantern gravel pear" });
            server.stranger().post("/api/v1/recover", input.to_string()).await
        };
        let mut answers = join_all([&app, &replica].repeat(7).into_iter().map(guess)).await;
        answers.sort_by_key(|answer| answer.status);
        let expected =
            [vec![(401, "recovery_failed".to_owned()); 10], vec![(429, "rate_limited".into()); 4]];
        assert_eq!(
            answers.iter().map(|answer| answer.problem()).collect::<Vec<_>>(),
            expected.concat()
        );
        assert!((1..=301).contains(&answers[13].header("retry-after").parse::<u32>().unwrap()));
        seen.push(answers.remove(0).text);
    }
    assert_eq!(seen[0], seen[1]);

    let browser = app.stranger();
    assert_eq!(browser.refused("recover", recovery()).await, "rate_limited");
    app.kernel.clock.advance(TimeDelta::minutes(5));
    browser.ok("recover", json!({ "name": " ADA'S  bench", "passphrase": PASSPHRASE })).await;
    assert_eq!(browser.titles().await, ["Bike"]);
    browser.ok("recover", recovery()).await;
    assert_eq!(
        each(&credentials(&browser).await, "role"),
        ["owner"; 2],
        "an owner stays the one it is"
    );
}

#[tokio::test]
async fn changing_the_name_or_the_passphrase_needs_the_old_one_and_retires_it() {
    let app = App::start().await;
    let (owner, other) = (app.owner().await, app.owner().await);
    owner.ok("set_recovery", recovery()).await;
    assert_eq!(other.refused("set_recovery", recovery()).await, "name_taken");

    let new = json!({ "name": "Ada", "passphrase": "新しい合言葉はとても長いです" });
    assert_eq!(owner.refused("set_recovery", new.clone()).await, "passphrase_required");
    let with = |old: &str| {
        merged(new.clone(), json!({ "current_passphrase": old, "request_id": "change-it" }))
    };
    assert_eq!(owner.refused("set_recovery", with("a guess")).await, "wrong_passphrase");
    owner.ok("set_recovery", with(PASSPHRASE)).await;
    assert_eq!(owner.ok("set_recovery", with(PASSPHRASE)).await["replayed"], true);

    assert_eq!(app.stranger().refused("recover", recovery()).await, "recovery_failed");
    app.stranger().ok("recover", new).await;
    other.ok("set_recovery", recovery()).await;
}

#[tokio::test]
async fn of_two_first_passphrases_set_at_once_only_one_is_taken() {
    let app = App::start().await;
    let owner = app.owner().await;
    let set = |name| owner.call("set_recovery", json!({ "name": name, "passphrase": new_id() }));
    let outcomes = join_all(["one", "two"].map(set)).await;
    assert_eq!(outcomes.iter().filter(|outcome| outcome.is_ok()).count(), 1);
}

#[tokio::test]
async fn a_weak_or_mistyped_passphrase_is_refused_and_never_drawn_again() {
    let app = App::start().await;
    let owner = app.owner().await;
    for (first, again, trouble) in [
        ("eleven char", "eleven char", "at least 12 characters"),
        ("abababababab", "abababababab", "too few characters"),
        ("my-own-bench-1", "my-own-bench-1", "must differ from the name"),
        (PASSPHRASE, "otter lantern gravel plun", "Repeated passphrase does not match"),
    ] {
        let typed =
            [("name", "My-Own-Bench-1"), ("passphrase", first), ("_repeated_passphrase", again)];
        let page = owner.fill("/settings/access", "#set-recovery", &typed).await;
        assert_says(&page.text_of("#troubles"), trouble);
        assert_eq!(page.field("#set-recovery", "name"), "My-Own-Bench-1");
        assert!(!page.text.contains(first) && !page.text.contains(again));
    }
    let page = app
        .stranger()
        .fill("/recover", "#recover", &[("name", "Ada"), ("passphrase", PASSPHRASE)])
        .await;
    assert_eq!((page.status, page.field("#recover", "name")), (401, "Ada".into()));
    assert!(!page.text.contains(PASSPHRASE));
}

#[tokio::test]
async fn a_workspace_that_is_full_of_tokens_still_lets_its_owner_back_in() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("set_recovery", recovery()).await;
    wait_until!(owner.call("create_token", json!({ "name": "Filler" })).await.is_err());
    let browser = app.stranger();
    browser.ok("recover", recovery()).await;
    assert_eq!(credentials(&browser).await.as_array().unwrap().len(), 100);
}

#[tokio::test]
async fn the_reminder_comes_with_real_work_and_goes_with_a_second_way_in() {
    let app = App::start().await;
    for has_device in [true, false] {
        let owner = app.owner().await;
        let is_reminded = async || !owner.get("/").await.text_of("#reminder").is_empty();
        for domain in carryover::domains::DOMAINS {
            owner.ok("load_sample", json!({ "domain": domain.name })).await;
        }
        assert!(!is_reminded().await);
        owner.assistant().await.project(&["a"]).await;
        assert!(is_reminded().await);
        match has_device {
            true => app.stranger().ok("join_device", invite(&owner).await).await,
            false => owner.ok("set_recovery", recovery()).await,
        };
        assert!(!is_reminded().await);
    }
}
