//! What can be said to Household.

pub mod sentence;

use carryover_kernel::{Call, Result};
use carryover_view::phrase::plain;
use carryover_view::{Meaning, ToolCall};
use chrono::{Days, NaiveDate};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use self::sentence::{Day, Plea};
use super::rules::{Entry, Window, describes};
use super::store::{events, home};

pub const PHRASES: &[&str] = &[
    "I can't take Maya to soccer on Thursday",
    "any requests?",
    "who owes us?",
    "yes",
    "no",
    "try the next family",
];

#[derive(Serialize, JsonSchema)]
pub struct FollowUp {
    /// For the proposal just read out, which only the console knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<Answer>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    approve: bool,
    try_next: bool,
}

impl Answer {
    fn read(line: &str) -> Option<Self> {
        let (approve, try_next) = match line.replace(',', "").as_str() {
            "yes" | "yes please" => (true, false),
            "no" | "no thanks" | "no thank you" => (false, false),
            "try the next family" => (false, true),
            _ => return None,
        };
        Some(Self { approve, try_next })
    }
}

pub async fn understand(call: &mut Call, line: &str) -> Result<Option<Meaning>> {
    let line = plain(line);
    if let answer @ Some(_) = Answer::read(&line) {
        return Ok(Some(Meaning::follow_up(FollowUp { answer }, None)));
    }
    let tool = match line.as_str() {
        "who owes us" | "who owes me" | "who do we owe" | "who do i owe" | "show the ledger" => {
            "ledger"
        }
        "any requests" | "any proposals" | "any news" | "read the proposal" => "negotiation_status",
        _ => match Plea::read(&line, call.zone().wall(call.now).date()) {
            Some(plea) => return ask_for_help(call, plea).await.map(Some),
            None => return Ok(None),
        },
    };
    Ok(Some(Meaning::Call(ToolCall::read(tool, json!({})))))
}

async fn ask_for_help(
    call: &mut Call,
    Plea { child, activity, day, time }: Plea<'_>,
) -> Result<Meaning> {
    let in_full = format!("{child} {activity}");
    let date = match day {
        Day::Unsaid => {
            return Ok(Meaning::asking(
                "Which day is that? Say it all again, ending with a day such as “on Thursday”.",
            ));
        }
        Day::Either(sooner) => {
            let [sooner, later] = [sooner, sooner + Days::new(7)].map(|day| day.format("%-d %B"));
            return Ok(Meaning::asking(format!(
                "Do you mean {sooner} or {later}? Say it again with the date."
            )));
        }
        Day::On(date) => date,
        Day::TodayOrInAWeek(today) => {
            let is_ahead = |entry: &Entry| describes(activity, &[&entry.occurrence.title]);
            if still_to_come(call, today).await?.iter().any(is_ahead) {
                today
            } else {
                today + Days::new(7)
            }
        }
    };
    // An event need not name the child. One that names another child is not the one meant.
    let titles: Vec<_> =
        still_to_come(call, date).await?.into_iter().map(|entry| entry.occurrence.title).collect();
    let names_nobody =
        |title: &String| describes(activity, &[title]) && !title.contains(['\'', '’']);
    let leaves_child_out = !titles.iter().any(|title| describes(&in_full, &[title]))
        && titles.iter().any(names_nobody);
    let activity = if leaves_child_out { activity } else { in_full.trim() };
    Ok(Meaning::Call(ToolCall::write(
        "find_help",
        json!({ "activity": activity, "date": date, "time": time }),
    )))
}

async fn still_to_come(call: &mut Call, day: NaiveDate) -> Result<Vec<Entry>> {
    let (zone, household) = (call.zone(), home::find(&mut call.tx).await?);
    let window = Window::new(zone.midnight(day), zone.midnight(day + Days::new(1)));
    let mut entries = events::diary(&mut call.tx, household.as_ref(), &[window]).await?.entries;
    entries.retain(|entry| entry.occurrence.start >= window.from.max(call.now));
    Ok(entries)
}
