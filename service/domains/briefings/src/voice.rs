//! What can be said to Briefings. A draft is too long to hear, so it is confirmed on its page.

use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::text::{folded, listed, quoted};
use carryover_kernel::{Call, Result};
use carryover_view::phrase::{after_any, plain};
use carryover_view::{Meaning, ToolCall};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::rules::BriefingId;
use super::store::{briefings, sources};

pub const PHRASES: &[&str] = &["prepare the briefing"];

const OPENINGS: [&str; 6] = [
    "prepare the briefing",
    "prepare my briefing",
    "prepare a briefing",
    "finish the briefing",
    "finish my briefing",
    "confirm the briefing",
];

#[derive(Serialize, JsonSchema)]
pub struct FollowUp {
    /// True if each next_tool of the briefing should follow, up to its draft.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    runs_briefing: bool,
}

fn running(first: ToolCall) -> Meaning {
    Meaning::follow_up(FollowUp { runs_briefing: true }, Some(first))
}

pub async fn understand(call: &mut Call, line: &str) -> Result<Option<Meaning>> {
    let line = plain(line);
    let Some(rest) = after_any(&line, &OPENINGS) else { return Ok(None) };
    let wanted = after_any(rest, &["for the", "for", "called", "about"]).unwrap_or(rest);
    let drafted = briefings::drafted(&mut call.tx, ALL_ROWS)
        .await?
        .into_iter()
        .map(|each| (each.id, each.title, true));
    let undrafted = briefings::undrafted(&mut call.tx, ALL_ROWS)
        .await?
        .into_iter()
        .map(|each| (each.id, each.title, false));
    let is_confirming = line.starts_with("confirm");
    let mut open: Vec<_> = undrafted.filter(|_| !is_confirming).chain(drafted).collect();
    open.retain(|(_, title, _)| {
        wanted.split(' ').all(|word| folded(title).contains(&folded(word)))
    });
    if open.iter().any(|(.., has_draft)| !has_draft) {
        open.retain(|(.., has_draft)| !has_draft);
    }

    Ok(Some(match open.as_slice() {
        [(id, title, true)] => Meaning::Say(
            format!(
                "The draft of {} is ready. Will you read it and confirm it on its page?",
                quoted(title)
            ),
            Some(format!("/briefings/{id}/review")),
        ),
        [(id, ..)] => running(reading(*id)),
        [] if is_confirming || !wanted.is_empty() => {
            Meaning::asking("I found no such briefing that is open. Which do you mean?")
        }
        [] if sources::all(&mut call.tx).await?.is_empty() => Meaning::Say(
            "There are no notes to make a briefing from. Will you add a source first?".into(),
            Some("/briefings/new-source".into()),
        ),
        [] => running(ToolCall::write("start_briefing", json!({}))),
        several => Meaning::asking(format!(
            "{} are open. Which do you mean? Say “prepare the briefing for”, and words from its title.",
            listed(several.iter().map(|(_, title, _)| quoted(title)))
        )),
    }))
}

/// Its result names the next tool.
pub(super) fn reading(id: BriefingId) -> ToolCall {
    ToolCall::read("read_workshop", json!({ "briefing_id": id }))
}
