//! Nobody goes on relying on something that has stopped being true.

mod people;
mod reminders;
mod rule;
mod worlds;

use serde_json::{Value, json};

use crate::support::{App, Client};

const HOUR: i64 = 3600;

/// At eight tomorrow morning, so that what a test sees does not depend on when it runs.
async fn morning() -> App {
    let app = App::start().await;
    app.kernel.clock.move_to(format!("{}T08:00:00Z", crate::household::day(1)).parse().unwrap());
    app
}

async fn list(client: &Client, name: &str) -> Vec<Value> {
    client.ok("where_was_i", json!({})).await[name].as_array().unwrap().clone()
}

async fn notices(client: &Client) -> Vec<Value> {
    let needs = list(client, "needs_you").await.into_iter();
    needs.filter(|item| item.get("notice_id").is_some()).collect()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}")).to_owned()
}
