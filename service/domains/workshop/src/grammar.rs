//! The command line on a project's page: a finite grammar, with no model and no guessing.

use carryover_kernel::{Kind, Refusal, Result};
use carryover_view::Command;
use carryover_view::phrase::{after_prefix, after_word, plain, without_final_punctuation};
use serde_json::Value;

pub const EXAMPLES: [&str; 9] = [
    "where did I leave off?",
    "done",
    "undo",
    "resume",
    "stash 6 brass screws @ blue tray",
    "stash also 2 brass screws in jam jar",
    "note: stem bolts to 5 Nm",
    "pause: the phone rang | next: label the left tray",
    "where are the brass screws?",
];

/// After one of these, a number is a size and not a count: "10 mm socket".
const UNITS: [&str; 11] = ["mm", "cm", "m", "in", "inch", "ft", "ml", "kg", "amp", "speed", "grit"];
/// After one of these, "in" or "on" is likely part of the name: "snap on clips".
const FITTINGS: [&str; 8] = ["snap", "clip", "screw", "bolt", "push", "press", "plug", "built"];

pub fn parse(line: &str) -> Result<Command> {
    let phrase = without_final_punctuation(line);
    let understood = whole_phrase(phrase)
        .or_else(|| after_word(phrase, "stash").and_then(stash))
        .or_else(|| after_word(phrase, "where").and_then(find))
        // Notes are kept in the person's exact words, punctuation and all.
        .or_else(|| after_label(line, "note").map(|text| command("add_note", [("text", text)])))
        .or_else(|| pause(line));
    understood.ok_or_else(|| {
        let message = "That is not a command that this box knows, so nothing changed. \
                       The ones it takes are listed under it.";
        Refusal::new(Kind::Invalid, "not_understood", message)
    })
}

fn whole_phrase(phrase: &str) -> Option<Command> {
    let words = plain(phrase);
    let operation = match words.as_str() {
        "where did i leave off" | "where was i" => "get_resume_briefing",
        "done" => "complete_step",
        "undo" => "undo_completion",
        "resume" => "resume_project",
        _ => return None,
    };
    Some(command(operation, []))
}

fn stash(rest: &str) -> Option<Command> {
    let also = after_word(rest, "also");
    let rest = also.unwrap_or(rest);
    let (part, location) = rest.split_once('@').or_else(|| split_at_preposition(rest))?;
    let (quantity, name) = split_quantity(part.trim());
    let keep = if also.is_some() { "true" } else { "false" };
    let arguments = [
        ("name", name),
        ("location", location),
        ("quantity", quantity),
        ("keep_other_places", keep),
    ];
    Some(command("stash_part", arguments))
}

/// Splits at the first "in" or "on" that follows a name: "3 in nails in the tin".
fn split_at_preposition(text: &str) -> Option<(&str, &str)> {
    let mut splits = text.match_indices(char::is_whitespace).filter_map(|(at, _)| {
        let (part, rest) = text.split_at(at);
        let location = after_word(rest, "in").or_else(|| after_word(rest, "on"))?;
        part.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace())
            .then_some((part, location))
    });
    let is_fitting = |part: &str| {
        let last_word = part.split_whitespace().next_back().unwrap_or_default();
        FITTINGS.iter().any(|fitting| fitting.eq_ignore_ascii_case(last_word))
    };
    splits.clone().find(|(part, _)| !is_fitting(part)).or_else(|| splits.next())
}

fn split_quantity(part: &str) -> (&str, &str) {
    let counted = part.split_once(char::is_whitespace).and_then(|(first, name)| {
        let number = first.strip_suffix(['x', 'X', '×']).unwrap_or(first);
        let is_count = !number.is_empty() && number.chars().all(|c| c.is_ascii_digit());
        let is_size = number == first && UNITS.iter().any(|unit| after_word(name, unit).is_some());
        (is_count && !is_size).then_some((number, name))
    });
    counted.unwrap_or(("1", part))
}

fn find(rest: &str) -> Option<Command> {
    let thing = after_word(rest, "are").or_else(|| after_word(rest, "is"))?;
    let query = after_word(thing, "the").or_else(|| after_word(thing, "my")).unwrap_or(thing);
    Some(command("find_parts", [("query", query)]))
}

fn pause(line: &str) -> Option<Command> {
    let rest = after_label(line, "pause")?;
    let at_bar = || {
        rest.match_indices('|').find_map(|(at, _)| {
            let (reason, after) = rest.split_at(at);
            Some((reason, after_label(after.strip_prefix('|')?, "next")?))
        })
    };
    let (reason, next) =
        after_label(rest, "next").map(|next| ("", next)).or_else(at_bar).unwrap_or((rest, ""));
    Some(command("pause_project", [("reason", reason), ("next_action", next)]))
}

fn command<const N: usize>(operation: &'static str, arguments: [(&str, &str); N]) -> Command {
    let arguments =
        arguments.into_iter().map(|(name, value)| (name.to_owned(), Value::from(value.trim())));
    Command { operation, arguments: arguments.collect() }
}

fn after_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    after_prefix(text, label)?.trim_start().strip_prefix(':')
}

#[cfg(test)]
mod tests {
    use carryover_kernel::testing::seeded;
    use proptest::prelude::*;

    use super::*;

    /// The operation and its non-empty arguments, joined with `/`.
    fn read(line: &str) -> String {
        let Command { operation, arguments } = parse(line).unwrap();
        let values = arguments.values().filter_map(Value::as_str).filter(|value| !value.is_empty());
        [operation].into_iter().chain(values).collect::<Vec<_>>().join("/")
    }

    #[test]
    fn the_examples_shown_on_the_page_mean_what_they_say() {
        assert_eq!(
            EXAMPLES.map(read),
            [
                "get_resume_briefing",
                "complete_step",
                "undo_completion",
                "resume_project",
                "stash_part/brass screws/blue tray/6/false",
                "stash_part/brass screws/jam jar/2/true",
                "add_note/stem bolts to 5 Nm",
                "pause_project/the phone rang/label the left tray",
                "find_parts/brass screws",
            ]
        );
    }

    #[test]
    fn case_spacing_and_final_punctuation_are_forgiven() {
        assert_eq!(read("  Where  did I LEAVE off ?!"), "get_resume_briefing");
        assert_eq!(read("DONE."), "complete_step");
        assert_eq!(read("Stash  Stem cap@Blue tray."), "stash_part/Stem cap/Blue tray/1/false");
        assert_eq!(read("PAUSE : tea|NEXT :sand it"), "pause_project/tea/sand it");
    }

    #[test]
    fn notes_keep_their_exact_words() {
        assert_eq!(read("note: is it 5 Nm?"), "add_note/is it 5 Nm?");
        assert_eq!(read("pause: a | b | next: c | d!"), "pause_project/a | b/c | d!");
        assert_eq!(parse("pause: next: sand it").unwrap().arguments["next_action"], "sand it");
    }

    #[test]
    fn a_size_is_not_a_count() {
        assert_eq!(
            read("stash 10 mm socket on the shelf"),
            "stash_part/10 mm socket/the shelf/1/false"
        );
        assert_eq!(read("stash 2 10 mm bolts @ tin"), "stash_part/10 mm bolts/tin/2/false");
        assert_eq!(
            read("stash 3 in nails in tin on shelf"),
            "stash_part/3 in nails/tin on shelf/1/false"
        );
        assert_eq!(read("stash 4x clip on lids @ tin"), "stash_part/clip on lids/tin/4/false");
    }

    #[test]
    fn a_name_may_look_like_a_unit_or_hold_a_preposition() {
        assert_eq!(read("stash 4 L brackets @ tin"), "stash_part/L brackets/tin/4/false");
        assert_eq!(
            read("stash 2 snap on clips in red tin"),
            "stash_part/snap on clips/red tin/2/false"
        );
        assert_eq!(read("stash brass screw in tin"), "stash_part/brass screw/tin/1/false");
    }

    #[test]
    fn anything_else_is_not_understood() {
        for line in [
            "",
            "not done",
            "done with this",
            "undone",
            "stash screws",
            "notes: x",
            "delete it",
            "pause",
        ] {
            assert_eq!(parse(line).unwrap_err().code, "not_understood", "{line}");
        }
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn arguments_are_always_pieces_of_the_line(
            line in "(stash |pause:|note:|where is )(also | in |@|\\||next:|é|İ|🔩|\u{a0}|7|x| ){0,8}"
        ) {
            for (name, value) in parse(&line).map(|command| command.arguments).unwrap_or_default() {
                let is_implied = matches!(name.as_str(), "quantity" | "keep_other_places");
                prop_assert!(is_implied || line.contains(value.as_str().unwrap()));
            }
        }
    }
}
