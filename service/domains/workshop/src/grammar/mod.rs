//! What can be typed or said about a project: a finite grammar, with no model and no guessing.
//! Speech comes with no punctuation, so none is needed.

mod counting;
mod stashing;
#[cfg(test)]
mod tests;

use carryover_kernel::{Kind, Refusal, Result};
use carryover_view::Command;
use carryover_view::phrase::{after_any, after_prefix, plain, without_final_punctuation};
use lazy_regex::regex;
use serde_json::Value;

pub const EXAMPLES: &[&str] = &[
    "where did I leave off?",
    "done",
    "undo",
    "stash six brass screws in the blue tray",
    "stash also 2 brass screws @ jam jar",
    "where are the brass screws?",
    "put back the stem cap",
    "note that the stem bolts take 5 Nm",
    "pause because the phone rang, next label the tray",
    "resume",
    "put it back together",
];

/// The code for a line that could mean two things. Its message asks which.
pub const UNCLEAR: &str = "clarification_needed";

pub fn parse(line: &str) -> Result<Command> {
    let line = &*regex!(r"(?i)^\s*((ok|okay|right|and|now|please),?\s+)+").replace(line, "");
    let phrase = without_final_punctuation(line);
    // Notes are kept in the person's exact words, punctuation and all.
    let understood = whole_phrase(phrase).or_else(|| note(line)).or_else(|| pause(line));
    let understood = understood.or_else(|| find(phrase)).map(Ok).or_else(|| stashing::read(phrase));
    understood.unwrap_or_else(|| {
        let message = "That is not a command that this box knows, so nothing changed. \
                       The ones it takes are listed under it.";
        Err(Refusal::new(Kind::Invalid, "not_understood", message))
    })
}

fn whole_phrase(phrase: &str) -> Option<Command> {
    let operation = match plain(phrase).as_str() {
        "where did i leave off" | "where was i" | "repeat" | "say that again" | "read the step" => {
            "get_resume_briefing"
        }
        "done" | "i'm done" | "all done" | "next" | "next step" | "step done" | "that's done"
        | "that is done" => "complete_step",
        "undo" | "undo that" | "go back" | "previous step" => "undo_completion",
        "resume" | "carry on" | "i'm back" => "resume_project",
        "put it back together" | "start reassembly" | "reassemble" => "start_reassembly",
        "pause" => return Some(command("pause_project", [("reason", "No reason given")])),
        _ => return None,
    };
    Some(command(operation, []))
}

fn note(line: &str) -> Option<Command> {
    let spoken =
        || after_any(line, &["note that", "note,", "note", "make a note that", "make a note"]);
    let text = after_label(line, "note").or_else(|| spoken().filter(|text| !text.is_empty()))?;
    Some(command("add_note", [("text", text)]))
}

fn pause(line: &str) -> Option<Command> {
    let (reason, next) = match after_label(line, "pause") {
        Some(typed) => at_bar(typed),
        None => {
            let rest = after_any(line, &["pause,", "pause"])?;
            match after_any(rest, &["because", "for"]) {
                Some(reason) => at_next(reason),
                None => ("", after_any(rest, &["next:", "next"])?),
            }
        }
    };
    Some(command("pause_project", [("reason", reason), ("next_action", next)]))
}

/// "the phone rang | next: label the tray"
fn at_bar(text: &str) -> (&str, &str) {
    regex!(r"(?i)(^|\|)\s*next\s*:")
        .find(text)
        .map_or((text, ""), |mark| around(text, mark.range()))
}

/// "the phone rang next label the tray", though not at "next door" or "the next size".
fn at_next(text: &str) -> (&str, &str) {
    let is_part_of_the_reason = |(before, after): &(&str, &str)| {
        regex!(r"(?i)\b(the|my|our|until|till)$").is_match(before)
            || regex!(r"(?i)^(door|to|week|month|year)\b").is_match(after)
    };
    let marks = regex!(r"(?i)[,.]?\s+(and\s+)?next(\s+(step|action))?(\s+is(\s+to)?)?[,:]?\s+")
        .find_iter(text);
    let mut splits = marks.map(|mark| around(text, mark.range()));
    splits.find(|split| !is_part_of_the_reason(split)).unwrap_or((text, ""))
}

fn find(phrase: &str) -> Option<Command> {
    let openings =
        ["where are", "where is", "where's", "where’s", "where did i put", "where did i stash"];
    let query = without_article(after_any(phrase, &openings)?);
    (!query.is_empty()).then(|| command("find_parts", [("query", query)]))
}

fn command<const N: usize>(operation: &'static str, arguments: [(&str, &str); N]) -> Command {
    let arguments =
        arguments.into_iter().map(|(name, value)| (name.to_owned(), Value::from(value.trim())));
    Command { operation, arguments: arguments.collect() }
}

fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    after_prefix(text, label)?.trim_start().strip_prefix(':')
}

fn without_article(text: &str) -> &str {
    after_any(text, &["the", "my", "some"]).filter(|rest| !rest.is_empty()).unwrap_or(text.trim())
}

fn around(text: &str, mark: std::ops::Range<usize>) -> (&str, &str) {
    (text.get(..mark.start).unwrap_or_default(), text.get(mark.end..).unwrap_or_default())
}
