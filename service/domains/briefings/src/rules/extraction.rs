//! Finding the `Label: value` facts among a note's blocks, and what is wrong with required ones.

use std::collections::HashSet;

use carryover_kernel::document::{Block, Kind, Row, labelled};
use carryover_kernel::text::{listed, match_key, one_line};
use lazy_regex::regex_is_match;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Passage;

const LINES_NAMED: usize = 10;
/// A longer label is the start of a sentence, and a draft leaves it as one.
const MOST_WORDS_SET_OUT: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    pub facts: Vec<Fact>,
    pub problems: Vec<Problem>,
    /// The blocks that go out and are not facts, with their lines.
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
            Fault::Missing if !self.lines.is_empty() => {
                write!(f, "“{label}” is given only in what is hidden, on line {lines}")
            }
            Fault::Missing => write!(f, "“{label}” is missing"),
            Fault::Empty => write!(f, "“{label}” is empty on line {lines}"),
            Fault::Repeated => write!(f, "“{label}” is given more than once, on lines {lines}"),
        }
    }
}

struct Pair {
    fact: Fact,
    key: String,
    strength: Strength,
    /// Of its block.
    index: usize,
    is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    Required,
    Fact,
    /// Cells with a tab between, or a line of code. A fact only if the label is required.
    Possible,
    /// A heading or a table's header. A fact only if the label is required and nothing else gives it.
    Title,
}

/// Gives each passage that is to be set out as a fact its label.
pub fn extract(passages: &mut [Passage], required_labels: &[String]) -> Findings {
    let mut pairs = pairs(passages);
    let problems = required_labels.iter().filter_map(|label| require(label, &mut pairs)).collect();
    pairs.retain(|pair| {
        matches!(pair.strength, Strength::Required | Strength::Fact)
            && !pair.is_hidden
            && !pair.fact.value.is_empty()
    });
    for Pair { fact, strength, index, .. } in &pairs {
        let Some(Passage { block, label, .. }) = passages.get_mut(*index) else { continue };
        let is_short = fact.label.split(' ').count() <= MOST_WORDS_SET_OUT;
        let is_set_out = match block.kind {
            Kind::Paragraph => *strength == Strength::Required || is_short,
            Kind::Item { .. } => {
                *strength == Strength::Required && !fact.label.starts_with(char::is_numeric)
            }
            _ => false,
        };
        *label = is_set_out.then(|| fact.label.clone());
    }
    let facts: HashSet<_> = pairs.iter().map(|pair| pair.index).collect();
    let others =
        passages.iter().enumerate().filter(|(index, it)| it.is_shown() && !facts.contains(index));
    Findings {
        facts: pairs.into_iter().map(|pair| pair.fact).collect(),
        problems,
        other_lines: others.map(|(_, passage)| (passage.block.line, passage.text())).collect(),
    }
}

fn pairs(passages: &[Passage]) -> Vec<Pair> {
    let numbers: HashSet<_> = passages.iter().filter_map(|it| value_of(&it.block)).collect();
    let mut pairs = Vec::new();
    for (index, passage) in passages.iter().enumerate() {
        let block = &passage.block;
        let mut add = |halves: Option<(&str, &str)>, strength, line| {
            let Some((label, value)) = halves else { return };
            let label = one_line(label.trim_end_matches(':').trim_start_matches('-'));
            if label.contains(char::is_alphabetic) && !label.starts_with("~~") {
                let (key, is_hidden) = (match_key(&label), !passage.is_shown());
                let fact = Fact { label, value: one_line(value), line };
                pairs.push(Pair { fact, key, strength, index, is_hidden });
            }
        };
        let text = if is_numbered_by_date(block, &numbers) { passage.text() } else { block.text() };
        match (&block.kind, block.cells.as_slice()) {
            (Kind::Paragraph | Kind::Item { .. }, _) => {
                add(labelled(&text), Strength::Fact, block.line)
            }
            (Kind::Heading(_), _) => add(labelled(&text), Strength::Title, block.line),
            (Kind::Row(row), [label, values @ ..]) if values.len() == 1 || *row == Row::Tabbed => {
                let strength = match row {
                    Row::Header => Strength::Title,
                    Row::Body => Strength::Fact,
                    Row::Tabbed => Strength::Possible,
                };
                let value = values.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
                add(Some((&label.to_string(), &value)), strength, block.line);
            }
            (Kind::Code | Kind::FrontMatter, _) => {
                let lines = text.lines().zip(block.line + 1..);
                lines.for_each(|(text, line)| add(labelled(text), Strength::Possible, line));
            }
            _ => {}
        }
    }
    pairs
}

fn value_of(block: &Block) -> Option<u16> {
    block.number()?.trim_matches(|c: char| !c.is_alphanumeric()).parse().ok()
}

/// A number is part of the label before a month, or when it is in no run, as in "3. Stock".
fn is_numbered_by_date(block: &Block, numbers: &HashSet<u16>) -> bool {
    value_of(block).is_some_and(|number| {
        number > 1 && !numbers.contains(&(number - 1))
            || regex_is_match!(
                r"(?i)^(januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember|january|february|march|may|june|july|october|december)\b",
                &block.text()
            )
    })
}

/// Makes facts of the pairs that give `label`, and says what is wrong unless there is just one.
fn require(label: &str, pairs: &mut [Pair]) -> Option<Problem> {
    let key = match_key(label);
    let (hidden, mut given): (Vec<_>, Vec<_>) =
        pairs.iter_mut().filter(|pair| pair.key == key).partition(|pair| pair.is_hidden);
    if given.iter().any(|pair| pair.strength != Strength::Title) {
        given.retain(|pair| pair.strength != Strength::Title);
    }
    for pair in &mut given {
        (pair.fact.label, pair.strength) = (label.to_owned(), Strength::Required);
    }
    let (problem, places) = match given.as_slice() {
        [] => (Fault::Missing, hidden),
        [only] if only.fact.value.is_empty() => (Fault::Empty, given),
        [_] => return None,
        _ => (Fault::Repeated, given),
    };
    let lines = places.iter().map(|pair| pair.fact.line).take(LINES_NAMED).collect();
    Some(Problem { label: label.to_owned(), problem, lines })
}

#[cfg(test)]
mod tests {
    use super::super::{Content, Note};
    use super::*;

    fn extract(text: &str, labels: &[String]) -> Findings {
        Note::read(&Content {
            text: text.into(),
            required_labels: labels.into(),
            ..Content::default()
        })
        .findings
    }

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
    fn a_value_keeps_its_own_colons() {
        assert_eq!(
            facts(
                "Map: https://a.example/x_y\n**Note**: **mind** the <step>\nRoom 2: 30 chairs\n| Sign | in \\| out |"
            ),
            [
                "Map=https://a.example/x_y",
                "Note=mind the <step>",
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
        assert_eq!(facts("1. Mai: Aufbau\n2. Mai: Markt"), ["1. Mai=Aufbau", "2. Mai=Markt"]);
        assert_eq!(
            facts("Venue: the hall, but only\nafter nine"),
            ["Venue=the hall, but only after nine"]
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
        let findings = extract(&others.join("\n\n"), &[]);
        assert_eq!(findings.facts, []);
        assert_eq!(
            findings.other_lines.iter().map(|(number, _)| *number).collect::<Vec<_>>(),
            [1, 3, 5, 7, 9, 11, 15]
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
        assert_eq!(
            problems("---\nvenue: a\n---\nVenue: b\nSetup lead: c (private)"),
            ["“Setup lead” is given only in what is hidden, on line 5"]
        );
    }
}
