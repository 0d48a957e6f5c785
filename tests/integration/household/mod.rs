mod calendars;
mod cover;
mod events;
mod guests;
mod handover;
mod hosts;
mod pairing;
mod sample;
mod standing;

use std::sync::LazyLock;

use chrono::{Days, NaiveDate, Utc};
use serde_json::{Value, json};

use crate::support::{App, Client, each, merged};

/// That many days from today.
pub fn day(days: u64) -> String {
    static TODAY: LazyLock<NaiveDate> = LazyLock::new(|| Utc::now().date_naive());
    (*TODAY + Days::new(days)).to_string()
}

/// Moves the clock to that time of day, in UTC.
pub async fn move_to(app: &App, days: u64, time: &str) {
    app.kernel.clock.move_to(format!("{}T{time}:00Z", day(days)).parse().unwrap());
    app.catch_up().await;
}

/// What to ask `find_help` in the sample.
pub async fn sample_soccer(client: &Client) -> Value {
    let week = client.ok("list_calendar", json!({ "from": day(0), "to": day(10) })).await;
    json!({ "activity": "soccer", "date": week["events"][0]["start"].as_str().unwrap()[..10] })
}

/// A household, as its owner.
#[derive(Clone)]
pub struct Family(pub Client);

impl Family {
    pub async fn named(owner: Client, name: &str) -> Self {
        owner.ok("set_household", json!({ "name": name, "time_zone": "UTC" })).await;
        Self(owner)
    }

    /// The Ahmads, who have soccer in three days, and the Parks, whom they trust.
    pub async fn pair(app: &App) -> (Self, Self) {
        let ahmads = Self::named(app.owner().await, "The Ahmads").await;
        let parks = ahmads.befriend(app, "The Parks").await;
        ahmads.add("Maya's soccer", 3, "16:00", json!({})).await;
        (ahmads, parks)
    }

    pub async fn befriend(&self, app: &App, name: &str) -> Self {
        let other = Self::named(app.owner().await, name).await;
        other.accept(self).await;
        other
    }

    pub async fn accept(&self, inviter: &Self) {
        let invite = inviter.0.ok("invite_household", json!({})).await["invite"].take();
        self.0.ok("accept_invite", json!({ "invite": invite })).await;
    }

    /// By its card, at the address given.
    async fn trust(&self, other: &Self, name: &str, url: &str) {
        let card = other.0.ok("get_peer_card", json!({})).await;
        let fields = json!({ "name": name, "id": card["id"], "public_key": card["public_key"], "url": url, "versions": card["versions"] });
        self.0.ok("add_peer", fields).await;
    }

    pub async fn add(&self, title: &str, days: u64, time: &str, more: Value) -> Value {
        let event =
            json!({ "title": title, "start": format!("{}T{time}", day(days)), "minutes": 60 });
        self.0.ok("add_calendar_event", merged(event, more)).await["event_id"].take()
    }

    pub async fn ask(&self) -> Value {
        self.0.ok("find_help", json!({ "activity": "soccer", "date": day(3) })).await
    }

    /// Gives soccer a card.
    pub async fn set_card(&self, card: Value) -> Value {
        let event_id = self.soccer().await;
        self.0.ok("set_handover", json!({ "event_id": event_id, "handover": card })).await
    }

    pub async fn soccer(&self) -> Value {
        let that_day = self.0.ok("list_calendar", json!({ "from": day(3), "to": day(4) })).await;
        that_day["events"][0]["event_id"].clone()
    }

    /// The next step of each thing in the inbox.
    pub async fn news(&self) -> String {
        each(&self.0.ok("where_was_i", json!({})).await["needs_you"], "next_step").join("\n")
    }

    /// The page of the request that most needs them.
    pub async fn page(&self) -> String {
        format!("/household/requests/{}", self.status().await["negotiation_id"].as_str().unwrap())
    }

    pub async fn status(&self) -> Value {
        self.0.ok("negotiation_status", json!({})).await
    }

    pub async fn approval(&self) -> Value {
        json!({ "proposal_id": self.status().await["proposal"]["proposal_id"], "approve": true })
    }

    pub async fn approve(&self) -> Value {
        self.0.ok("respond_to_proposal", self.approval().await).await
    }

    pub async fn cancel(&self) -> Value {
        self.0
            .ok("cancel_cover", json!({ "negotiation_id": self.status().await["negotiation_id"] }))
            .await
    }

    /// The first balance, and each ledger line's change, oldest first.
    pub async fn ledger(&self) -> (i64, Vec<i64>) {
        let ledger = self.0.ok("ledger", json!({})).await;
        let changes = ledger["entries"]
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .map(|line| line["change"].as_i64().unwrap());
        (ledger["balances"][0]["balance"].as_i64().unwrap(), changes.collect())
    }

    /// The next ten days' titles, each with whoever covers it.
    pub async fn calendar(&self) -> Vec<String> {
        let events =
            self.0.ok("list_calendar", json!({ "from": day(0), "to": day(10) })).await["events"]
                .take();
        let line = |event: &Value| {
            let cover = event["covered_by"].as_str().map(|family| format!(" < {family}"));
            format!("{}{}", event["title"].as_str().unwrap(), cover.unwrap_or_default())
        };
        events.as_array().unwrap().iter().map(line).collect()
    }
}

/// Takes the Ahmads' soccer from asking to agreed.
pub async fn agree(app: &App, asker: &Family, helper: &Family) {
    asker.ask().await;
    for family in [asker, helper] {
        app.catch_up().await;
        family.approve().await;
    }
    app.catch_up().await;
}
