//! The hand-over card as it is typed in, and as it is shown.

use between_protocol::{Handover, Words};
use carryover_kernel::text::{lines, one_line};
use carryover_kernel::{Refusal, Result, Text};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Fewer are a house number or an extension.
const LEAST_DIGITS: usize = 5;

/// What whoever takes the run needs to know. Nobody sees it until both have said yes.
#[derive(Deserialize, JsonSchema)]
pub struct CardInput {
    /// Whom to collect, such as "Maya (7)".
    children: Option<Text<80>>,
    /// Where to collect them.
    place: Option<Text<140>>,
    bring_to: Option<Text<140>>,
    phone: Option<Text<60>>,
    /// Allergies, a collection password, a car seat.
    notes: Option<Text<400>>,
}

impl CardInput {
    /// `None` if it says nothing.
    pub fn into_card(self) -> Result<Option<Handover>> {
        let card = Handover {
            children: self.children.map(|text| words("handover.children", &text)).transpose()?,
            place: self.place.map(|text| words("handover.place", &text)).transpose()?,
            bring_to: self.bring_to.map(|text| words("handover.bring_to", &text)).transpose()?,
            phone: self.phone.map(|text| words("handover.phone", &text)).transpose()?,
            notes: self.notes.map(|text| words("handover.notes", &text)).transpose()?,
        };
        Ok((card != Handover::default()).then_some(card))
    }
}

/// With its lines kept, in the one form that the wire takes.
pub fn words<const MAX: usize>(field: &str, text: &Text<MAX>) -> Result<Words<MAX>> {
    lines(text)
        .map(one_line)
        .join("\n")
        .try_into()
        .map_err(|problem| Refusal::invalid(field, problem))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct CardView {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bring_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
}

impl CardView {
    pub fn of(Handover { children, place, bring_to, phone, notes }: &Handover) -> Self {
        Self {
            children: children.as_ref().map(Words::to_string),
            place: place.as_ref().map(Words::to_string),
            bring_to: bring_to.as_ref().map(Words::to_string),
            phone: phone.as_ref().map(Words::to_string),
            notes: notes.as_ref().map(Words::to_string),
        }
    }

    /// Each label with what it says, in the order that a helper needs them.
    pub fn rows(&self) -> Vec<(&'static str, &str)> {
        let Self { children, place, bring_to, phone, notes } = self;
        let all = [
            ("Collect", children),
            ("From", place),
            ("Bring to", bring_to),
            ("Phone", phone),
            ("Notes", notes),
        ];
        all.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?))).collect()
    }

    /// To be sent by a messenger.
    pub fn as_text(&self, heading: &str) -> String {
        let rows = self.rows().into_iter().map(|(label, text)| format!("{label}: {text}"));
        [heading.to_owned()].into_iter().chain(rows).join("\n")
    }

    /// Each number in the phone's line: as it is written, and as it is dialled.
    pub fn numbers(&self) -> Vec<(&str, String)> {
        let is_in_a_number = |c: char| c.is_ascii_digit() || "+()-.– ".contains(c);
        let pieces = self.phone.iter().flat_map(|phone| phone.split(move |c| !is_in_a_number(c)));
        let written = pieces.map(|piece| {
            let from_its_start = piece.trim_start_matches([' ', ')', '-', '–', '.']);
            from_its_start.trim_end_matches(|c: char| !c.is_ascii_digit())
        });
        written.filter_map(|number| Some((number, dialled(number)?))).collect()
    }
}

/// `None` unless it can only be one number. The 0 in "+44 (0)20" is not dialled.
fn dialled(number: &str) -> Option<String> {
    const MOST_DIGITS: usize = 15;
    let is_international = number.trim_start_matches('(').starts_with('+');
    let number = if is_international { number.replace("(0)", "") } else { number.into() };
    let digits: String = number.chars().filter(char::is_ascii_digit).collect();
    let plus = if is_international { "+" } else { "" };
    (LEAST_DIGITS..=MOST_DIGITS).contains(&digits.len()).then(|| format!("{plus}{digits}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_in_a_phone_line_can_be_dialled_and_none_is_guessed() {
        for (phone, expected) in [
            ("07700 900123", &["07700900123"][..]),
            (
                "Priya (mum) 07700 900123 / Raj: +44 (0)20 7946-0958 ext 12",
                &["07700900123", "+442079460958"],
            ),
            ("(415) 555-0132 (work)", &["4155550132"]),
            ("07700 900123 07700 900456", &[]),
            ("ask at the office", &[]),
        ] {
            let card = CardView { phone: Some(phone.into()), ..CardView::default() };
            assert_eq!(
                card.numbers().into_iter().map(|(_, dialled)| dialled).collect_vec(),
                expected,
                "{phone}"
            );
        }
    }
}
