//! What can be said to Goals. The console is no model, so it only looks.

use carryover_kernel::paging::Before;
use carryover_kernel::{Call, Result};
use carryover_view::phrase::plain;
use carryover_view::{Meaning, ToolCall};
use serde_json::json;

use super::guidance::{START, STATE};
use super::store;

pub const PHRASES: &[&str] = &["how is the goal going?", "show the goal"];

pub async fn understand(call: &mut Call, line: &str) -> Result<Option<Meaning>> {
    let wants_its_view =
        match plain(line).replace(" my ", " the ").replace("how's", "how is").as_str() {
            "how is the goal going" | "how is the goal" => false,
            "show the goal" | "show me the goal" => true,
            _ => return Ok(None),
        };
    Ok(Some(match store::list(&mut call.tx, Before::default(), 1).await?.pop() {
        None => Meaning::Say(
            "There is no goal yet. Would you like to see how to start one?".into(),
            Some("/goals".into()),
        ),
        // Starting it again changes nothing, and is the call that its view belongs to.
        Some(goal) if wants_its_view => Meaning::Call(ToolCall::read(
            START,
            json!({ "invocation_key": goal.invocation_key, "goal": goal.text }),
        )),
        Some(goal) => {
            Meaning::Call(ToolCall::read(STATE, json!({ "goal_id": goal.id, "limit": 1 })))
        }
    }))
}
