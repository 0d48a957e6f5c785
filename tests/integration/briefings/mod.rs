//! Briefings against real Postgres.

mod approvals;
mod conflicts;
mod editing;
mod hiding;
mod link;
mod link_holds;
mod long;
mod pages;
mod races;
mod runners;
mod sources;
mod written;

use serde_json::{Value, json};

use crate::support::{Answer, Client, merged, new_id};

pub async fn add_source(client: &Client, title: &str, text: &str, labels: &[&str]) -> Value {
    let input =
        json!({ "title": title, "text": text, "required_labels": labels, "request_id": new_id() });
    client.ok("save_source", input).await["source"].take()
}

async fn edit_input(client: &Client, id: &str, text: &str) -> Value {
    let version =
        client.ok("read_workshop", json!({ "source_id": id })).await["source"]["version"].take();
    json!({ "source_id": id, "expected_version": version, "text": text, "request_id": new_id() })
}

pub async fn edit_source(client: &Client, id: &str, text: &str) -> Value {
    client.ok("save_source", edit_input(client, id, text).await).await
}

/// A statement with one quotation.
pub fn says(text: &str, source: &str, quote: &str) -> Value {
    json!({ "text": text, "quotes": [{ "source_id": source, "quote": quote }] })
}

pub fn takes(source: &str, quote: &str) -> Value {
    json!({ "quotes": [{ "source_id": source, "quote": quote }] })
}

pub fn under(heading: &str, statements: impl IntoIterator<Item = Value>) -> Value {
    json!({ "sections": [{ "heading": heading, "statements": Value::from_iter(statements) }] })
}

/// One briefing. Each write is sent at its newest revision, unless the change names another.
#[derive(Clone)]
pub struct Job {
    client: Client,
    id: String,
}

impl Job {
    pub async fn start(client: &Client, input: Value) -> Self {
        let started =
            client.ok("start_briefing", merged(json!({ "request_id": new_id() }), input)).await;
        Self::known_as(client, &started["briefing"]["id"])
    }

    pub fn known_as(client: &Client, id: &Value) -> Self {
        Self { client: client.clone(), id: id.as_str().unwrap().into() }
    }

    /// On the sources `venue` and `people`.
    pub async fn with_two_sources(client: &Client) -> Self {
        add_source(client, "Venue", "Entrance: West door", &["Entrance"]).await;
        add_source(client, "People", "Lead: Ana", &["Lead"]).await;
        Self::start(client, json!({ "title": "Fair" })).await
    }

    pub fn by(&self, client: &Client) -> Self {
        Self { client: client.clone(), id: self.id.clone() }
    }

    pub fn path(&self, rest: &str) -> String {
        format!("/briefings/{}{rest}", self.id)
    }

    pub async fn read(&self) -> Value {
        self.client.ok("read_workshop", json!({ "briefing_id": self.id })).await["briefing"].take()
    }

    pub async fn input(&self, change: Value) -> Value {
        let revision = self.read().await["revision"].take();
        merged(
            json!({ "briefing_id": self.id, "expected_revision": revision, "request_id": new_id() }),
            change,
        )
    }

    pub async fn write(&self, operation: &str, change: Value) -> Value {
        self.client.ok(operation, self.input(change).await).await
    }

    async fn refused(&self, operation: &str, change: Value) -> Value {
        self.client.refusal(operation, self.input(change).await).await
    }

    /// The input for that runner's work.
    pub async fn take_over(&self, runner: &str) -> Value {
        json!({ "lease_token": self.write("take_over", json!({ "runner": runner })).await["lease_token"] })
    }

    async fn check_all(&self) -> Value {
        let lease = self.take_over("Ada").await;
        while self.read().await["unchecked"] != json!([]) {
            self.write("check_next_source", lease.clone()).await;
        }
        lease
    }

    /// The input that confirms the draft.
    pub async fn draft(&self) -> Value {
        let prepared = self.write("prepare_briefing", self.check_all().await).await;
        json!({ "digest": prepared["briefing"]["draft"]["digest"] })
    }

    /// Takes over, checks and composes, and returns the briefing.
    pub async fn compose(&self, proposal: Value) -> Value {
        self.write("compose_briefing", merged(self.check_all().await, proposal)).await["briefing"]
            .take()
    }

    pub async fn confirm(&self) {
        let digest = self.read().await["draft"]["digest"].take();
        self.write("confirm_briefing", json!({ "digest": digest })).await;
    }

    /// The path of its link.
    pub async fn share(&self) -> String {
        let shared = self.client.ok("share_briefing", json!({ "briefing_id": self.id })).await;
        shared["url"].as_str().unwrap().trim_start_matches(&self.client.url).into()
    }

    pub async fn unshare(&self) {
        self.client.ok("unshare_briefing", json!({ "briefing_id": self.id })).await;
    }

    /// Its statements' texts, with "(whole)" for one that takes its blocks.
    async fn statements(&self) -> Vec<String> {
        let text = |it: &Value| it["text"].as_str().unwrap_or("(whole)").to_owned();
        self.read().await["statements"].as_array().unwrap().iter().map(text).collect()
    }

    pub async fn download(&self) -> Answer {
        self.client.send(self.client.request(reqwest::Method::GET, &self.path("/download"))).await
    }
}
