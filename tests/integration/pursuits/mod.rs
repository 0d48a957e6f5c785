//! Pursuits, through MCP, the JSON API and its pages.

mod approvals;
mod feeds;
mod finding;
mod imports;
mod journeys;
mod permits;
pub mod publisher;
mod reads;
mod records;
mod triage;

use serde_json::{Value, json};

use crate::support::{App, Client, Via, each, merged, new_id};

pub const LARGE: &str = "Patient records migration";
pub const WINNER: &str = "Library services platform";
pub const SMALL: &str = "Parking permits portal";

/// An owner, and an assistant with a token to the same workspace.
#[derive(Clone)]
pub struct Team {
    pub owner: Client,
    pub assistant: Client,
}

impl Team {
    pub async fn new(app: &App) -> Self {
        let owner = app.owner().await;
        Self { assistant: owner.assistant().await, owner }
    }

    pub async fn with_sample(app: &App) -> Self {
        let team = Self::new(app).await;
        team.owner.ok("load_sample", json!({ "domain": "pursuits" })).await;
        team
    }

    /// The owner's own browser stands in for the assistant.
    pub fn of(owner: &Client) -> Self {
        Self { owner: owner.clone(), assistant: owner.via(Via::Mcp) }
    }

    pub async fn state(&self) -> Value {
        self.assistant.ok("compare_opportunities", json!({})).await
    }

    /// Proposed, approved and committed.
    pub async fn hours(&self) -> [u64; 3] {
        let capacity = self.state().await["capacity"].take();
        ["proposed", "approved", "committed"].map(|kind| capacity[kind].as_u64().unwrap())
    }

    pub async fn find(&self, title: &str) -> Value {
        let mut found = self.assistant.ok("search_opportunities", json!({ "query": title })).await;
        assert_eq!(found["total"], 1, "{title}");
        found["opportunities"][0].take()
    }

    pub async fn id(&self, title: &str) -> Value {
        self.find(title).await["id"].take()
    }

    pub async fn revising(&self, input: Value) -> Value {
        merged(
            json!({ "expected_revision": self.state().await["revision"], "request_id": new_id() }),
            input,
        )
    }

    pub async fn edit(&self, operation: &str, input: Value) -> Value {
        self.owner.ok(operation, self.revising(input).await).await
    }

    pub async fn add(&self, tender: Value) -> Value {
        self.owner.ok("add_opportunity", fresh(tender)).await["opportunity"].take()
    }

    pub async fn shortlist(&self, title: &str, more: Value) -> Result<Value, Value> {
        let input = merged(json!({ "opportunity_id": self.id(title).await }), more);
        Ok(self.assistant.call("shortlist_pursuit", self.revising(input).await).await?["proposal"]
            .take())
    }

    pub async fn approve(&self, proposal: &Value) -> Result<Value, Value> {
        self.owner
            .call("approve_pursuit", merged(naming(proposal), json!({ "reviewer": "Ada" })))
            .await
    }

    pub async fn approved(&self, title: &str) -> Value {
        let proposal = self.shortlist(title, json!({})).await.unwrap();
        self.approve(&proposal).await.unwrap();
        proposal
    }

    pub async fn issue(&self, proposal: &Value) -> Result<Value, Value> {
        self.assistant.call("issue_pursuit_permit", naming(proposal)).await
    }

    pub async fn pursue(&self, title: &str) -> Value {
        self.issue(&self.approved(title).await).await.unwrap()["permit"].take()
    }

    pub async fn titles(&self, filter: Value) -> Vec<String> {
        let found = self
            .assistant
            .ok("search_opportunities", merged(json!({ "limit": 200 }), filter))
            .await;
        each(&found["opportunities"], "title").into_iter().map(String::from).collect()
    }

    pub async fn read(&self, title: &str) -> Value {
        self.assistant
            .ok("get_opportunity", json!({ "opportunity_id": self.id(title).await }))
            .await["opportunity"]
            .take()
    }

    pub async fn publish(&self, releases: &[Value]) -> Value {
        let content = json!({ "releases": releases }).to_string();
        self.owner
            .ok("import_opportunities", json!({ "name": "notices.json", "content": content }))
            .await
    }

    /// The texts of what waits for the owner.
    pub async fn inbox(&self) -> String {
        self.owner.get("/").await.text_of("#needs-you")
    }

    pub async fn ledger(&self) -> Value {
        self.owner.ok("read_custody", json!({})).await
    }
}

pub fn fresh(input: Value) -> Value {
    merged(input, json!({ "request_id": new_id() }))
}

pub fn naming(proposal: &Value) -> Value {
    fresh(json!({ "proposal_id": proposal["id"], "digest": proposal["digest"] }))
}

#[track_caller]
pub fn code(outcome: Result<Value, Value>) -> String {
    outcome.unwrap_err()["code"].as_str().unwrap().into()
}

/// A tender notice in OCDS. `tender` is laid over what every one has.
pub fn release(name: &str, date: &str, tender: Value) -> Value {
    let usual = json!({
        "title": name, "status": "active", "value": { "amount": 90_000, "currency": "GBP" },
        "tenderPeriod": { "endDate": "2099-03-01T12:00:00Z" }, "classification": { "scheme": "CPV", "id": "72413000" },
    });
    json!({ "ocid": format!("ocds-demo-{name}"), "date": date, "tag": ["tender"], "tender": merged(usual, tender) })
}
