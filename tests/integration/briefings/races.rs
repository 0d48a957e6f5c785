//! Things happening at once, and things happening in any order.

use std::collections::HashSet;

use carryover_kernel::Digest;
use chrono::TimeDelta;
use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Job, add_source, edit_input, edit_source};
use crate::support::{App, Client, assert_says, merged, new_id};

#[tokio::test]
async fn of_many_takeovers_at_one_revision_one_wins() {
    let app = App::start().await;
    let (owner, replica) = (app.owner().await, app.replica().await);
    let job = Job::with_two_sources(&owner).await;
    let (input, callers) = (job.input(json!({})).await, [owner.clone(), owner.at(&replica.url)]);
    let attempt = |n: usize| {
        callers[n % 2].call(
            "take_over",
            merged(input.clone(), json!({ "runner": format!("r{n}"), "request_id": new_id() })),
        )
    };

    let (won, lost): (Vec<_>, Vec<_>) =
        join_all((0..30).map(attempt)).await.into_iter().partition(Result::is_ok);

    let [Ok(winner)] = &won[..] else { panic!("{} takeovers won", won.len()) };
    assert!(lost.iter().all(|lost| lost.as_ref().unwrap_err()["code"] == "stale_revision"));
    let checked =
        job.write("check_next_source", json!({ "lease_token": winner["lease_token"] })).await;
    assert_eq!(checked["briefing"]["runner"], winner["briefing"]["runner"]);
}

/// Makes both calls wait for the briefing's lock, in this order, and then lets them go.
async fn queued(
    app: &App,
    client: &Client,
    calls: [(&str, Value); 2],
) -> [Result<Value, Value>; 2] {
    let mut blocker = app.database.locking("briefings", "true").await;
    let [(first, first_input), (second, second_input)] = calls;
    // One replica would keep a workspace's heavy calls apart by itself.
    let other = app.replica().await;
    let behind = async {
        app.database.until_waiting(1).await;
        client.at(&other.url).call(second, second_input).await
    };
    let release = async {
        app.database.until_waiting(2).await;
        sqlx::raw_sql("COMMIT").execute(&mut blocker).await.unwrap();
    };
    let (first, second, ()) = tokio::join!(client.call(first, first_input), behind, release);
    [first, second]
}

#[tokio::test]
async fn an_edit_that_races_a_confirmation_or_a_check_leaves_nothing_outdated_standing() {
    let app = App::start().await;
    for (operation, edit_goes_first) in [
        ("confirm_briefing", true),
        ("confirm_briefing", false),
        ("check_next_source", true),
        ("check_next_source", false),
    ] {
        let owner = app.owner().await;
        let job = Job::with_two_sources(&owner).await;
        let change = if operation == "confirm_briefing" {
            job.draft().await
        } else {
            job.take_over("Ada").await
        };
        let mut calls = [
            (operation, job.input(change).await),
            ("save_source", edit_input(&owner, "venue", "Entrance: East door").await),
        ];
        calls.rotate_left(edit_goes_first.into());

        let [first, second] = queued(&app, &owner, calls).await;

        assert_eq!(
            (first.is_ok(), second.is_ok()),
            (true, !edit_goes_first),
            "{operation}: {second:?}"
        );
        let now = job.read().await;
        assert_eq!(
            (&now["status"], &now["unchecked"][0], now.get("draft")),
            (&json!("active"), &json!("venue"), None)
        );
        assert_eq!(job.download().await.status, 409);
        job.write("confirm_briefing", job.draft().await).await;
        assert_says(&job.download().await.text, "East door [venue v2]");
    }
}

/// What the test knows without asking the server.
#[derive(Default)]
struct Ledger {
    versions: [u32; 3],
    checked: HashSet<(String, u64)>,
    leases: Vec<Value>,
    /// Whether the newest lease should work.
    has_turn: bool,
    drafts: Vec<Value>,
    is_confirmed: bool,
    done: Vec<(&'static str, Value)>,
}

/// Mostly the newest, and sometimes any.
fn pick(rng: &mut fastrand::Rng, items: &[Value]) -> Option<(Value, bool)> {
    let last = items.len().checked_sub(1)?;
    let index = if rng.u8(..5) == 0 { rng.usize(..=last) } else { last };
    Some((items[index].clone(), index == last))
}

#[tokio::test]
async fn through_random_edits_takeovers_lapses_retries_and_confirmations_the_promises_hold() {
    const IDS: [&str; 3] = ["a", "b", "c"];
    let app = App::start().await;
    let seed = std::env::var("PROPTEST_RNG_SEED").map_or(2026, |seed| seed.parse().unwrap());
    let (mut rng, owner) = (fastrand::Rng::with_seed(seed), app.owner().await);
    for id in IDS {
        add_source(&owner, id, "Count: 1", &["Count"]).await;
    }
    let job = Job::start(&owner.assistant().await, json!({})).await;
    let mut ledger = Ledger { versions: [1; 3], ..Ledger::default() };
    let (mut downloads, mut turned_away) = (0, 0);

    for step in 0..600 {
        let now = job.read().await;
        let mut send = async |operation, change| {
            let input = job.input(change).await;
            job.client
                .call(operation, input.clone())
                .await
                .inspect(|_| ledger.done.push((operation, input)))
        };
        match rng.u8(..100) {
            0..15 => {
                if let Ok(granted) =
                    send("take_over", json!({ "runner": format!("r{step}") })).await
                {
                    ledger.leases.push(json!({ "lease_token": granted["lease_token"] }));
                    ledger.has_turn = true;
                }
            }
            15..60 => {
                let Some((lease, is_newest)) = pick(&mut rng, &ledger.leases) else { continue };
                let operation = if now["unchecked"] == json!([]) {
                    "prepare_briefing"
                } else {
                    "check_next_source"
                };
                let outcome = send(operation, lease).await;
                assert_eq!(
                    outcome.is_ok(),
                    is_newest && ledger.has_turn,
                    "step {step}: only the current runner writes"
                );
                let Ok(result) = outcome else {
                    turned_away += 1;
                    continue;
                };
                if let Some(id) = result["checked"].as_str() {
                    let version = ledger.versions[IDS.iter().position(|each| *each == id).unwrap()];
                    assert!(
                        ledger.checked.insert((id.into(), version.into())),
                        "step {step}: {id} was checked twice"
                    );
                }
                ledger.drafts.extend(
                    result["briefing"]
                        .get("draft")
                        .map(|draft| json!({ "digest": draft["digest"] })),
                );
            }
            60..75 => {
                let Some((draft, _)) = pick(&mut rng, &ledger.drafts) else { continue };
                if send("confirm_briefing", draft).await.is_ok() {
                    (ledger.is_confirmed, ledger.has_turn) = (true, false);
                }
            }
            75..84 => {
                let source = rng.usize(..3);
                ledger.versions[source] += 1;
                edit_source(&owner, IDS[source], &format!("Count: {}", ledger.versions[source]))
                    .await;
                (ledger.is_confirmed, ledger.has_turn) = (false, false);
            }
            84..88 => {
                app.kernel.clock.advance(TimeDelta::seconds(90));
                ledger.has_turn = false;
            }
            _ => {
                let Some((operation, input)) = rng.choice(&ledger.done) else { continue };
                assert_eq!(job.client.ok(operation, input.clone()).await["replayed"], true);
                assert_eq!(job.read().await, now, "step {step}: a retry changes nothing");
            }
        }

        let file = job.download().await;
        assert_eq!(file.status == 200, ledger.is_confirmed, "step {step}");
        if ledger.is_confirmed {
            downloads += 1;
            assert_eq!(json!(Digest::of(&file.text)), job.read().await["draft"]["digest"]);
            for (id, version) in IDS.iter().zip(ledger.versions) {
                assert_says(&file.text, &format!("**Count:** {version} [{id} v{version}]"));
            }
        }
    }
    assert!(downloads > 0 && turned_away > 0, "this seed never reached what the test is about");
}
