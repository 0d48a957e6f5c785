mod brief;
mod deadlines;
mod hooks;
mod model;
mod pages;
mod runner;
mod view;

pub use runner::Runner;
use serde_json::{Value, json};

use crate::support::{App, Client, merged, new_id};

pub const RECOVERY_SECONDS: i64 = 300;

fn tool(verb: &str) -> String {
    match verb {
        "note" | "plan" | "resume" => format!("{verb}_goal"),
        "controller_attach" => format!("ui_goal_phase_{verb}_v059"),
        _ => format!("ui_goal_phase_{verb}_v055"),
    }
}

fn advice(result: &Value) -> &str {
    result["next"]["advice"].as_str().unwrap()
}

/// One turn of a model: it knows the goal as its own last result gave it.
#[derive(Clone)]
pub struct Model {
    pub client: Client,
    pub goal: Value,
}

impl Model {
    pub async fn start(client: &Client) -> Self {
        let input = json!({ "invocation_key": new_id(), "goal": "Sort the shed" });
        Self { client: client.clone(), goal: client.ok(&tool("start"), input).await["goal"].take() }
    }

    /// With one phase open, in a new workspace, which is returned as its owner.
    pub async fn at_work(app: &App) -> (Self, Client) {
        let owner = app.owner().await;
        let mut model = Self::start(&owner.assistant().await).await;
        model.write("commit", json!({ "title": "Shelves" })).await;
        (model, owner)
    }

    fn path(&self) -> String {
        format!("/goals/{}", self.goal["id"].as_str().unwrap())
    }

    /// `more`, with the goal's id.
    pub fn about(&self, more: Value) -> Value {
        merged(json!({ "goal_id": self.goal["id"] }), more)
    }

    /// `more`, with the ids that the verb takes.
    fn input(&self, verb: &str, more: Value) -> Value {
        let (id, turn) = (&self.goal["id"], &self.goal["turn"]);
        let ids = match verb {
            "consume" => json!({ "goal_id": id, "wake_id": self.goal["wake"]["id"] }),
            "resume" => json!({ "goal_id": id }),
            "commit" | "finish" | "stop" | "note" | "plan" => {
                json!({ "goal_id": id, "turn": turn })
            }
            _ => {
                let phase = self.goal["phases"].as_array().unwrap().last().unwrap();
                json!({ "goal_id": id, "turn": turn, "phase_id": phase["id"] })
            }
        };
        merged(ids, more)
    }

    pub async fn write(&mut self, verb: &str, more: Value) -> Value {
        let result = self.client.ok(&tool(verb), self.input(verb, more)).await;
        self.goal = result["goal"].clone();
        result
    }

    /// On the goal as it is now. It may be refused.
    pub async fn attempt(&mut self, verb: &str, more: Value) {
        self.goal = self.state().await;
        drop(self.client.call(&tool(verb), self.input(verb, more)).await);
    }

    pub async fn hand_over(&mut self) -> Value {
        self.write("yield", json!({ "summary": "Half are up" })).await
    }

    async fn refusal(&self, verb: &str, more: Value) -> Value {
        self.client.refusal(&tool(verb), self.input(verb, more)).await
    }

    /// The goal as it is now.
    pub async fn state(&self) -> Value {
        self.client.ok(&tool("state"), json!({ "goal_id": self.goal["id"] })).await["goal"].take()
    }

    /// Another turn, which has read the goal and consumed its wake.
    pub async fn successor(&self) -> Self {
        let mut next = Self { client: self.client.clone(), goal: self.state().await };
        assert_eq!(next.write("consume", json!({})).await["already_consumed"], false);
        next
    }

    /// Another turn, which has taken the goal over, and what it was told.
    async fn newcomer(&self, more: Value) -> (Self, Value) {
        let mut next = self.clone();
        let told = next.write("resume", more).await;
        (next, told)
    }

    pub async fn view(&self) -> View {
        let id = new_id();
        let input = json!({ "invocation_key": self.goal["invocation_key"], "controller_id": id });
        let generation =
            self.client.ok(&tool("controller_attach"), input).await["generation"].take();
        let holder =
            json!({ "goal_id": self.goal["id"], "controller_id": id, "generation": generation });
        View { client: self.client.clone(), holder }
    }
}

#[derive(Clone)]
pub struct View {
    client: Client,
    holder: Value,
}

impl View {
    async fn call(&self, verb: &str, more: Value) -> Result<Value, Value> {
        self.client.call(&tool(&format!("resume_{verb}")), merged(self.holder.clone(), more)).await
    }

    /// The argument that names the wake that it then holds.
    pub async fn acquire(&self) -> Value {
        json!({ "wake_id": self.call("acquire", json!({})).await.unwrap()["goal"]["wake"]["id"] })
    }
}
