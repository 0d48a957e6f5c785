//! Finding the facts in a note. It is deterministic, and no line with words on it is dropped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reading::{Pair, Strength, is_decoration, pairs};
use crate::kernel::text::{lines, listed, match_key};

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

impl Findings {
    pub fn is_fact(&self, line: &usize) -> bool {
        self.facts.binary_search_by_key(line, |fact| fact.line).is_ok()
    }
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

pub fn extract(text: &str, required_labels: &[String]) -> Findings {
    let lines: Vec<&str> = lines(text).map(str::trim).collect();
    let mut pairs = pairs(&lines);
    let problems = required_labels.iter().filter_map(|label| require(label, &mut pairs)).collect();

    let certain = pairs
        .into_iter()
        .filter(|pair| pair.strength == Strength::Fact && !pair.fact.value.is_empty());
    let facts = certain.map(|pair| pair.fact).collect();
    let mut findings = Findings { facts, problems, other_lines: Vec::new() };
    let others =
        (1..).zip(lines).filter(|(number, line)| !is_decoration(line) && !findings.is_fact(number));
    findings.other_lines = others.map(|(number, line)| (number, line.to_owned())).collect();
    findings
}

/// Makes facts of the pairs that give `label`, and says what is wrong unless there is just one.
fn require(label: &str, pairs: &mut [Pair]) -> Option<Problem> {
    let key = match_key(label);
    let mut given: Vec<&mut Pair> = pairs.iter_mut().filter(|pair| pair.key == key).collect();
    if given.iter().any(|pair| pair.strength != Strength::Title) {
        given.retain(|pair| pair.strength != Strength::Title);
    }
    for pair in &mut given {
        (pair.fact.label, pair.strength) = (label.to_owned(), Strength::Fact);
    }
    let problem = match given.as_slice() {
        [] => Fault::Missing,
        [only] if only.fact.value.is_empty() => Fault::Empty,
        [_] => return None,
        _ => Fault::Repeated,
    };
    let lines = given.iter().map(|pair| pair.fact.line).take(LINES_NAMED).collect();
    Some(Problem { label: label.to_owned(), problem, lines })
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
            "- Venue: Mill Hall\n  • Setup\u{a0}lead: Ana,\u{a0}from  08:30",
            "1. Venue: Mill Hall\n2) [x] Setup lead： Ana, from 08:30",
            "**Venue:** Mill Hall\n* **Setup lead**: Ana, from 08:30",
            "**Venue: Mill Hall**\n> __Setup lead:__ Ana, from 08:30",
            "# Venue: the details\n\nVenue: Mill Hall\n---\n## Setup lead: Ana, from 08:30",
            "| Field | Value |\n|---|:--|\n| Venue | Mill Hall |\n| **Setup lead:** | Ana, from 08:30 |",
            "Venue | Mill Hall\n--- | ---\nSetup lead | Ana, from 08:30",
            "-Venue: Mill Hall\no\tSetup lead: Ana, from 08:30",
            "| Venue | Mill Hall |\nSetup lead\t: Ana, from 08:30",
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
    fn nothing_that_may_have_meaning_is_cut_from_a_fact() {
        assert_eq!(
            facts(
                "- 12. März: Aufbau\n3. Stock: Küche\nStep 2: Alarm: 1234\nVenue\tHall (tel: 01)\n| a | b |\nCall: Al | 0123"
            ),
            [
                "12. März=Aufbau",
                "3. Stock=Küche",
                "Step 2=Alarm: 1234",
                "Venue=Hall (tel: 01)",
                "a=b",
                "Call=Al | 0123"
            ]
        );
        assert_eq!(facts("Thanks all :)\nwww.a.example:8080/map\n~~Venue: Old Hall~~"), [""; 0]);
        assert_eq!(read("Venue: a\nVenue\tb\nSetup lead: c").problems[0].lines, [1, 2]);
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
