//! Finding the facts in a note. It is deterministic, and no line with words on it is dropped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::kernel::input::without_markers;
use crate::kernel::text::{excerpt, lines, listed, match_key};

/// What stands before a colon and is longer than this is a sentence, not a label.
const LONGEST_LABEL: usize = 60;
const LINES_NAMED: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub facts: Vec<Fact>,
    pub problems: Vec<Problem>,
    /// The lines that are not facts, with their numbers.
    pub other_lines: Vec<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub label: String,
    pub value: String,
    pub line: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub label: String,
    pub problem: Fault,
    pub lines: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Missing,
    Empty,
    Repeated,
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (label, lines) = (&self.label, listed(self.lines.iter().map(usize::to_string)));
        match self.problem {
            Fault::Missing => write!(f, "“{label}” is missing"),
            Fault::Empty => write!(f, "“{label}” is empty on line {lines}"),
            Fault::Repeated => write!(f, "“{label}” is given more than once, on lines {lines}"),
        }
    }
}

/// A line that reads as a label and a value.
struct Pair {
    fact: Fact,
    key: String,
    /// A heading, a table's header or a tab-separated row. It may be only a title, so it counts
    /// just for a required label that no ordinary line gives.
    doubtful: bool,
}

pub fn extract(text: &str, required_labels: &[String]) -> Findings {
    let lines: Vec<&str> = lines(text).map(str::trim).collect();
    let mut pairs = pairs(&lines);
    let mut problems = Vec::new();
    for label in required_labels {
        let key = match_key(label);
        let is_given_plainly = pairs.iter().any(|pair| pair.key == key && !pair.doubtful);
        let mut given: Vec<&mut Pair> = pairs
            .iter_mut()
            .filter(|pair| pair.key == key && pair.doubtful != is_given_plainly)
            .collect();
        for pair in &mut given {
            pair.fact.label.clone_from(label);
            pair.doubtful = false;
        }
        let problem = match given.as_slice() {
            [] => Fault::Missing,
            [only] if only.fact.value.is_empty() => Fault::Empty,
            [_] => continue,
            _ => Fault::Repeated,
        };
        let lines = given.iter().map(|pair| pair.fact.line).take(LINES_NAMED).collect();
        problems.push(Problem { label: label.clone(), problem, lines });
    }

    let certain = pairs.into_iter().filter(|pair| !pair.doubtful && !pair.fact.value.is_empty());
    let facts: Vec<Fact> = certain.map(|pair| pair.fact).collect();
    let is_fact = |number: &usize| facts.binary_search_by_key(number, |fact| fact.line).is_ok();
    let other_lines =
        (1..).zip(lines).filter(|(number, line)| !is_decoration(line) && !is_fact(number));
    Findings {
        other_lines: other_lines.map(|(number, line)| (number, line.to_owned())).collect(),
        facts,
        problems,
    }
}

fn pairs(lines: &[&str]) -> Vec<Pair> {
    let mut in_table = false;
    let mut pairs = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let heads_a_table = lines
            .get(index + 1)
            .is_some_and(|next| next.contains('|') && next.contains('-') && is_decoration(next));
        in_table = line.contains('|') && (in_table || heads_a_table || line.starts_with('|'));
        let heading = line.trim_start_matches('#');
        let (found, doubtful) = if in_table {
            (two_cells(line), heads_a_table)
        } else if heading.len() < line.len() && heading.starts_with(' ') {
            (at_first_colon(heading.trim_end_matches('#')), true)
        } else {
            let line = without_markers(line.trim_start_matches(['>', ' ']));
            let tabbed =
                || line.split_once('\t').map(|(label, value)| (label.to_owned(), value.to_owned()));
            at_first_colon(line).map_or_else(|| (tabbed(), true), |found| (Some(found), false))
        };
        let Some((label, value)) = found else { continue };
        let label = excerpt(
            label.trim_matches(|c: char| c.is_whitespace() || "*_:".contains(c)),
            usize::MAX,
        );
        if label.contains(char::is_alphabetic) && label.chars().count() <= LONGEST_LABEL {
            let key = match_key(&label);
            pairs.push(Pair {
                fact: Fact { label, value: value.trim().to_owned(), line: index + 1 },
                key,
                doubtful,
            });
        }
    }
    pairs
}

fn at_first_colon(line: &str) -> Option<(String, String)> {
    let (label, value) = line.trim().split_once([':', '：'])?;
    let is_time = label.ends_with(|c: char| c.is_ascii_digit())
        && value.starts_with(|c: char| c.is_ascii_digit());
    let is_address = value.starts_with("//") || label.to_ascii_lowercase().ends_with("mailto");
    if is_time || is_address {
        return None;
    }
    // Emphasis that opens before the colon closes just after it, or at the end of the line.
    let opening = label.strip_suffix(label.trim_start_matches(['*', '_'])).unwrap_or_default();
    let is_closed = label.trim_end().ends_with(opening);
    let unwrapped =
        value.strip_prefix(opening).or_else(|| value.strip_suffix(opening)).filter(|_| !is_closed);
    Some((label.to_owned(), unwrapped.unwrap_or(value).to_owned()))
}

fn two_cells(row: &str) -> Option<(String, String)> {
    // NUL cannot be in a source, so it can stand in for an escaped bar.
    let row = row.replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    let (label, value) = row.strip_suffix('|').unwrap_or(row).split_once('|')?;
    (!value.contains('|')).then(|| (label.replace('\0', "|"), value.replace('\0', "|")))
}

/// Blank, a rule, an underline, or the line under a table's header.
fn is_decoration(line: &str) -> bool {
    line.chars().all(|c| c.is_whitespace() || "-=_*|:".contains(c))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn read(text: &str) -> Findings {
        extract(text, &["Venue".into(), "Setup lead".into()])
    }

    fn facts(text: &str) -> Vec<String> {
        read(text).facts.iter().map(|fact| format!("{}={}", fact.label, fact.value)).collect()
    }

    #[test]
    fn notes_as_people_save_them_give_the_same_facts_as_clean_ones() {
        for text in [
            "Venue: Mill Hall\nSetup lead: Ana, from 08:30",
            "\u{feff}Venue: Mill Hall\r\n\r\nSetup lead: Ana, from 08:30\r\n",
            "VENUE :Mill Hall\rsetup   LEAD:\tAna, from 08:30",
            "- Venue: Mill Hall\n  • Setup\u{a0}lead: Ana, from 08:30",
            "1. Venue: Mill Hall\n2) [x] Setup lead： Ana, from 08:30",
            "**Venue:** Mill Hall\n* **Setup lead**: Ana, from 08:30",
            "**Venue: Mill Hall**\n> __Setup lead:__ Ana, from 08:30",
            "# Venue: the details\n\nVenue: Mill Hall\n---\n## Setup lead: Ana, from 08:30",
            "| Field | Value |\n|---|:--|\n| Venue | Mill Hall |\n| **Setup lead:** | Ana, from 08:30 |",
            "Venue | Mill Hall\n--- | ---\nSetup lead | Ana, from 08:30",
            "Venue\tMill Hall\nSetup lead\tAna, from 08:30",
        ] {
            assert_eq!(facts(text), ["Venue=Mill Hall", "Setup lead=Ana, from 08:30"], "{text:?}");
            assert_eq!(read(text).problems, [], "{text:?}");
        }
    }

    #[test]
    fn a_value_keeps_its_own_colons_and_markup() {
        assert_eq!(
            facts(
                "Map: https://a.example/x_y\n**Note**: **mind** the <step>\nRoom 2: 30 chairs\n| Sign | in \\| out |"
            ),
            [
                "Map=https://a.example/x_y",
                "Note=**mind** the <step>",
                "Room 2=30 chairs",
                "Sign=in | out"
            ]
        );
    }

    #[test]
    fn times_addresses_and_sentences_are_other_lines() {
        let sentence = format!("{} this: x", "a very long way to introduce".repeat(3));
        let others = [
            "09:30 doors open",
            "- Doors open 09:30",
            "https://a.example",
            "See <mailto:a@a.example>",
            "Contacts:",
            "| a | b | c |",
            "",
            &sentence,
        ];
        let findings = extract(&others.join("\n"), &[]);
        assert_eq!(findings.facts, []);
        assert_eq!(
            findings.other_lines.iter().map(|(number, _)| *number).collect::<Vec<_>>(),
            [1, 2, 3, 4, 5, 6, 8]
        );
    }

    #[test]
    fn a_required_label_that_is_missing_empty_or_repeated_is_named_with_its_lines() {
        let problems =
            |text| read(text).problems.iter().map(Problem::to_string).collect::<Vec<_>>();
        assert_eq!(
            problems("\r\n**Venue:**\r\n"),
            ["“Venue” is empty on line 2", "“Setup lead” is missing"]
        );
        assert_eq!(
            problems("Venue: a\nSetup lead: b\n\n- venue: c\nNote: d\nNote: e"),
            ["“Venue” is given more than once, on lines 1 and 4"]
        );
    }

    proptest! {
        #![proptest_config(seeded(1000))]

        #[test]
        fn every_line_with_words_is_a_fact_or_listed(text in "(Venue|é|9|:|\\||\\*|_|#|-| |\t|\n|\r\n|\\\\){0,30}") {
            let findings = read(&text);
            for (number, line) in (1..).zip(lines(&text)) {
                let as_fact = findings.facts.iter().filter(|fact| fact.line == number).count();
                let as_other = findings.other_lines.iter().filter(|(other, _)| *other == number).count();
                prop_assert!(as_fact + as_other == 1 || !line.contains(char::is_alphanumeric), "{line:?}");
            }
        }
    }
}
