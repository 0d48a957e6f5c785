use std::collections::BTreeSet;

use chrono::{NaiveDate, TimeDelta};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::notices::rule::{Belief, Move, World, holds_in};
use crate::notices::text;
use crate::pursuits::{Team, fresh};
use crate::support::{App, Client, merged};

#[tokio::test]
async fn no_permitted_bid_or_evidence_changes_its_footing_without_a_notice() {
    holds_in::<Desk>().await;
}

/// Priya works on one tender at a time.
struct Desk {
    team: Team,
    /// As she last entered it.
    tender: Value,
    id: Value,
}

fn in_days(app: &App, days: i64) -> NaiveDate {
    app.kernel.clock.now().date_naive() + TimeDelta::days(days)
}

impl Desk {
    async fn record(&self, value: &str, expires_on: Option<NaiveDate>) {
        let fact = json!({ "name": "Turnover", "value": value, "source": "Accounts", "expires_on": expires_on });
        self.team.edit("save_evidence", fact).await;
    }

    async fn edit(&mut self, change: Value) {
        self.tender = merged(self.tender.clone(), change);
        let input = merged(self.tender.clone(), json!({ "opportunity_id": self.id }));
        self.team.edit("edit_opportunity", input).await;
    }

    async fn approve_a_new_one(&mut self, rng: &mut Rng, app: &App) {
        self.record("£900k", None).await;
        let deadline = (rng.u8(..3) > 0).then(|| in_days(app, 1));
        let title = format!("Wall {}", rng.u32(..));
        self.tender = json!({ "title": title, "value": "£9000", "deadline": deadline });
        let assessed = json!({ "gates": ["Turnover at least £500k"], "effort_hours": 5 });
        self.id = self.team.add(merged(self.tender.clone(), assessed)).await["id"].take();
        self.team.approved(&title).await;
    }
}

impl World for Desk {
    const MOVES: usize = 60;
    const NEWS: &[&str] = &[
        "A piece of your evidence is about to expire",
        "A tender that you are bidding for is closed or cancelled",
        "A tender that you are bidding for no longer passes its gates",
        "An approval of a bid no longer stands",
        "The deadline of a bid has moved",
        "The deadline of a bid has passed",
        "The permit for a bid has ended",
    ];

    async fn around(person: &Client, _: &App) -> Self {
        let team =
            Team { owner: person.joined_by("Priya").await, assistant: person.assistant().await };
        team.edit("save_slot", json!({ "name": "Spring", "hours": 500 })).await;
        Self { team, tender: Value::Null, id: Value::Null }
    }

    async fn beliefs(&self, app: &App) -> BTreeSet<Belief> {
        let desk = self.team.owner.ok("read_evidence", json!({})).await;
        let mut beliefs = BTreeSet::new();
        let last_day = desk["profile"]["facts"][0]["expires_on"].as_str();
        if last_day.is_none_or(|day| day.parse::<NaiveDate>().unwrap() >= in_days(app, 30)) {
            beliefs.insert(("lasting evidence".into(), "/pursuits/evidence".into()));
        }
        if desk["proposal"]["approval"] == "approved" {
            beliefs.insert(("allowed to bid".into(), String::new()));
        }
        if let Some(permit) = desk["permits"].get(0) {
            let tender = self.team.find(&text(&permit["title"])).await;
            let eligible = (tender["eligible"] == true).then(|| "eligible".into());
            let held = ["permitted".into(), format!("due {}", tender["deadline"])]
                .into_iter()
                .chain(eligible);
            beliefs.extend(held.map(|belief| (belief, text(&permit["id"]))));
            beliefs.insert(("allowed to bid".into(), String::new()));
        }
        beliefs
    }

    async fn stir(&mut self, rng: &mut Rng, app: &App) -> Move {
        let state = self.team.state().await;
        let (permit, proposal) =
            (json!({ "permit_id": state["permits"][0]["id"] }), &state["proposal"]);
        let (is_permitted, is_approved) =
            (state["permits"] != json!([]), proposal["approval"] == "approved");
        let deed = match rng.u8(..15) {
            _ if !is_permitted && !is_approved => {
                self.approve_a_new_one(rng, app).await;
                "approve"
            }
            4.. if is_approved => {
                self.team.issue(proposal).await.unwrap();
                "issue"
            }
            0 => {
                self.record("£100k", None).await;
                "weaker evidence"
            }
            1 | 4 => {
                self.record("£900k", Some(in_days(app, 0))).await;
                "evidence for today"
            }
            2 | 5..=7 => return Move::Hours(20),
            3 => {
                self.edit(json!({ "status": "closed" })).await;
                "close"
            }
            8..=10 => {
                self.edit(json!({ "deadline": in_days(app, rng.i64(1..3)) })).await;
                "move the deadline"
            }
            11 => {
                self.record("£900k", None).await;
                "lasting evidence"
            }
            12 => {
                self.team.owner.ok("complete_permit", fresh(permit)).await;
                "complete"
            }
            _ => {
                self.team
                    .owner
                    .ok("revoke_permit", fresh(merged(permit, json!({ "reason": "No time" }))))
                    .await;
                "revoke"
            }
        };
        Move::Made(deed)
    }
}
