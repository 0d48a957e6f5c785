//! Workshop's command line as it is spoken: with no colons, and about the project last touched.

use carryover_kernel::paging::Before;
use carryover_kernel::{Call, Result};
use carryover_view::phrase::after_any;
use carryover_view::{Command, Meaning, ToolCall};
use serde_json::json;

use super::{grammar, store};

pub const PHRASES: &[&str] = &[
    "where did I leave off?",
    "done",
    "undo",
    "stash six brass screws in the blue tray",
    "where are the brass screws?",
    "note that the stem bolts take 5 Nm",
    "pause because the phone rang, next label the tray",
    "resume",
];

const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];

pub async fn understand(call: &mut Call, line: &str) -> Result<Option<Meaning>> {
    let Some(Command { operation, mut arguments }) = parse(line) else { return Ok(None) };
    if matches!(operation, "get_resume_briefing" | "find_parts") {
        return Ok(Some(Meaning::Call(ToolCall::read(operation, arguments.into()))));
    }
    // Even a finished one, so that a second "done" is refused and does not land on another project.
    let Some(project) = store::list(&mut call.tx, false, Before::default(), 1).await?.pop() else {
        let question = "There is no project yet. Will you start one on the Workshop page?";
        return Ok(Some(Meaning::Say(question.into(), Some("/workshop".into()))));
    };
    arguments.insert("project_id".into(), json!(project.id));
    arguments.insert("expected_revision".into(), json!(project.revision));
    Ok(Some(Meaning::Call(ToolCall::write(operation, arguments.into()))))
}

fn parse(line: &str) -> Option<Command> {
    grammar::parse(&as_typed(line).unwrap_or_else(|| line.into())).ok()
}

fn as_typed(line: &str) -> Option<String> {
    let words_after = |openings| {
        after_any(line, openings).filter(|rest| !rest.is_empty() && !rest.starts_with(':'))
    };
    if let Some(text) = words_after(&["note that", "note"]) {
        return Some(format!("note: {text}"));
    }
    if let Some(action) = words_after(&["pause, next", "pause next"]) {
        return Some(format!("pause: next: {action}"));
    }
    if let Some(rest) = words_after(&["pause because"]) {
        // Only after a comma or "and", since a reason may well hold "next door".
        let parts =
            [", next ", ". Next ", " and next "].iter().find_map(|mark| rest.split_once(mark));
        return Some(parts.map_or(format!("pause: {rest}"), |(why, next)| {
            format!("pause: {why} | next: {next}")
        }));
    }
    let opening =
        ["stash also", "stash"].into_iter().find(|each| after_any(line, &[each]).is_some())?;
    let (first, rest) = after_any(line, &[opening])?.split_once(' ')?;
    let number = NUMBERS.iter().position(|word| word.eq_ignore_ascii_case(first))? + 1;
    Some(format!("{opening} {number} {rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str) -> String {
        let Command { operation, arguments } = parse(line).unwrap();
        let values =
            arguments.values().filter_map(|value| value.as_str()).filter(|value| !value.is_empty());
        [operation].into_iter().chain(values).collect::<Vec<_>>().join("/")
    }

    #[test]
    fn speech_needs_no_colons_or_digits_and_typing_still_works() {
        assert_eq!(read("Stash also two nuts in the tin"), "stash_part/nuts/the tin/2/true");
        assert_eq!(read("Note that it is 5 Nm"), "add_note/it is 5 Nm");
        assert_eq!(
            read("pause because next door rang, next sand it"),
            "pause_project/next door rang/sand it"
        );
        assert_eq!(read("pause next sand it"), "pause_project/sand it");
        assert_eq!(read("note : that"), "add_note/that");
        assert_eq!(
            grammar::EXAMPLES.map(parse),
            grammar::EXAMPLES.map(|line| grammar::parse(line).ok())
        );
        assert_eq!(["note", "pause the music"].map(parse), [None, None]);
    }
}
