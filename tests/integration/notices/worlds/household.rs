use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::furnished::rows_of;
use crate::household::{Family, day};
use crate::notices::rule::{Belief, Move, World, holds_in};
use crate::notices::text;
use crate::support::{App, Client, merged};

#[tokio::test]
async fn no_cover_promise_or_request_ends_without_a_notice() {
    holds_in::<Street>().await;
}

/// The person's household, in Priya's hands, and the family that it trusts.
struct Street([Family; 2]);

async fn events(family: &Family) -> Vec<Value> {
    let week = family.0.ok("list_calendar", json!({ "from": day(10), "to": day(14) })).await;
    week["events"].as_array().unwrap().clone()
}

/// Those that have not come to nothing, the oldest first.
async fn negotiations(family: &Family, app: &App) -> Vec<Value> {
    let live = format!(
        "SELECT id::text FROM household_negotiations WHERE {}
         AND status NOT IN ('declined', 'expired', 'cancelled') ORDER BY id",
        rows_of(&family.0)
    );
    let mut all = Vec::new();
    for id in app.database.texts(live).await {
        all.push(family.0.ok("negotiation_status", json!({ "negotiation_id": id })).await);
    }
    all
}

fn hour(rng: &mut Rng) -> String {
    format!("{}T{}:00", day(rng.u64(11..14)), rng.choice([10, 13, 16]).unwrap())
}

impl World for Street {
    const MOVES: usize = 90;
    const FIRST_SEEDS: &[u64] = &[7, 3, 2];
    const NEWS: &[&str] = &[
        "A family has not answered your request",
        "A request for cover has found nobody",
        "A request for cover was withdrawn",
        "A request for your help has ended",
        "A run that you have promised now clashes",
        "A run that you were to take is cancelled",
        "An event that has cover has changed",
        "Cover for one of your runs is cancelled, and nobody is taking it",
        "Cover is agreed",
    ];

    async fn around(person: &Client, app: &App) -> Self {
        let ahmads = Family::named(person.joined_by("Priya").await, "The Ahmads").await;
        let parks = ahmads.befriend(app, "The Parks").await;
        for (family, days, time) in [
            (&ahmads, 11, "10:00"),
            (&ahmads, 12, "13:00"),
            (&parks, 11, "16:00"),
            (&parks, 13, "10:00"),
        ] {
            family.add("Soccer", days, time, json!({ "tradeable": days > 11 })).await;
        }
        Self([ahmads, parks])
    }

    async fn beliefs(&self, app: &App) -> BTreeSet<Belief> {
        let mut beliefs = BTreeSet::new();
        for event in events(&self.0[0]).await.iter().filter(|event| event.get("warning").is_none())
        {
            let held =
                ["covered_by", "covering_for"].into_iter().filter(|how| event.get(how).is_some());
            beliefs.extend(held.map(|how| (how.into(), text(&event["negotiation_id"]))));
        }
        for each in negotiations(&self.0[0], app).await {
            let is_pending = match text(&each["status"]).as_str() {
                "awaiting_other_family" | "confirming" => true,
                "negotiating" | "proposal_ready" => each["side"] == "asking",
                _ => false,
            };
            beliefs.extend(
                is_pending.then(|| ("being arranged".into(), text(&each["negotiation_id"]))),
            );
        }
        beliefs
    }

    /// The product may refuse any of these.
    async fn stir(&mut self, rng: &mut Rng, app: &App) -> Move {
        for family in &self.0 {
            let all = negotiations(family, app).await;
            let asked = all.iter().find(|each| each["status"] == "proposal_ready");
            if let Some(asked) = asked.filter(|_| rng.u8(..4) > 0) {
                let approve = rng.u8(..6) > 0;
                let answer =
                    json!({ "proposal_id": asked["proposal"]["proposal_id"], "approve": approve });
                drop(family.0.call("respond_to_proposal", answer).await);
                return Move::Made(if approve { "yes" } else { "no" });
            }
        }
        let family = &self.0[usize::from(rng.u8(..5) > 2)];
        let (events, all) = (events(family).await, negotiations(family, app).await);
        let own: Vec<_> = events.iter().filter(|event| event.get("event_id").is_some()).collect();
        let promised = events.iter().find(|event| event.get("covering_for").is_some());
        let run = |start: &str, minutes| json!({ "title": "Soccer", "start": start[..16], "minutes": minutes });
        let which = |event: &Value| json!({ "event_id": event["event_id"] });
        let (operation, input) = match (rng.u8(..14), rng.choice(own), rng.choice(&all), promised) {
            (0, ..) => return Move::Hours(13),
            (1..=3, _, Some(any), _) => {
                ("cancel_cover", json!({ "negotiation_id": any["negotiation_id"] }))
            }
            (4 | 8 | 9, .., Some(promised)) => {
                ("add_calendar_event", run(&text(&promised["start"]), 60))
            }
            (5, Some(event), ..) => {
                ("replace_calendar_event", merged(which(event), run(&hour(rng), 60)))
            }
            (6, Some(event), ..) => {
                ("replace_calendar_event", merged(which(event), run(&text(&event["start"]), 120)))
            }
            (7, Some(event), ..) => ("remove_calendar_event", which(event)),
            (9.., Some(event), ..) => {
                let ask = json!({ "activity": "soccer", "date": text(&event["start"])[..10] });
                ("find_help", merged(which(event), ask))
            }
            _ => ("add_calendar_event", run(&hour(rng), 60)),
        };
        drop(family.0.call(operation, input).await);
        Move::Made(operation)
    }
}
