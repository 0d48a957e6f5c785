//! Whether the figures in a statement are in its quotations.

use std::collections::HashSet;

use super::figures::{self, Figure, Force, Sense};

/// The figures that some quotations hold.
#[derive(Default)]
pub struct Grounds(HashSet<String>);

/// A figure that needs grounds.
pub struct Claim(Sense);

impl Grounds {
    /// `quoted` is part of `context`. A figure that its edge cuts through is neither's.
    pub fn of(quoted: &str, context: &str, heading: &str) -> Self {
        let keys = |text| {
            figures::of(text).into_iter().flat_map(|it| it.sense.grants()).collect::<HashSet<_>>()
        };
        let mut grounds = &keys(quoted) & &keys(context);
        grounds.extend(figures::names(heading).flat_map(|it| it.sense.grants()));
        Self(grounds)
    }

    /// The figures of `text` that are not among them, as it writes them.
    pub fn lacking(&self, text: &str) -> Vec<String> {
        let is_needed = |figure: &Figure| match figure.force {
            Force::Claim => true,
            Force::Name(kind) => self.0.contains(kind),
            Force::Doubtful => false,
        };
        let all = figures::of(text).into_iter();
        all.filter(|it| is_needed(it) && !self.hold(&it.sense)).map(|it| it.written).collect()
    }

    /// Takes from `claims` those that it holds, and says whether there were any.
    pub fn settle(&self, claims: &mut Vec<Claim>) -> bool {
        claims.extract_if(.., |Claim(sense)| self.hold(sense)).count() > 0
    }

    fn hold(&self, sense: &Sense) -> bool {
        sense.readings.iter().chain([&sense.key]).any(|key| self.0.contains(key))
    }
}

impl FromIterator<Self> for Grounds {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        Self(all.into_iter().flat_map(|grounds| grounds.0).collect())
    }
}

pub fn claims(text: &str) -> Vec<Claim> {
    let all = figures::of(text).into_iter();
    all.filter(|figure| figure.force == Force::Claim).map(|figure| Claim(figure.sense)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lacking(statement: &str, quote: &str) -> Vec<String> {
        Grounds::of(quote, quote, "").lacking(statement)
    }

    #[test]
    fn another_spelling_of_a_figure_is_the_same_figure() {
        for (statement, quote) in [
            ("Come at 8:15 am.", "Please come at 8.15, by the door"),
            ("Open from 8:30", "08:30 unlock"),
            ("Ends at 15:00, or at 3pm", "3 p.m."),
            ("Set up from 8:00 on 1 May", "1. Mai: Aufbau ab 8 Uhr"),
            ("January 4th, 2027, the 4th", "2027-01-04"),
            ("on the 4th of Jan", "4 January"),
            ("4.1.2027", "04/01/2027"),
            ("£1850.00, or 1,850", "£1,850"),
            ("£1,500,000, or £1.5 million", "£1.5m"),
            ("Call 07700900123", "(07700) 900-123"),
            ("2 helpers and twenty-five chairs; no one else", "two helpers, 25 chairs"),
            ("See forms.example.org/a_b?d=1.", "at https://www.Forms.example.org/a_b?d=1, or"),
            ("Mail Ana@example.org.", "<ana@example.org>"),
            ("9am to 11am, and 11am to 1pm", "9-11am, 11–1pm"),
            ("at 7.30", "7.30pm"),
            ("at 3:30 pm, or 12 noon", "signs in 3.30, or by noon"),
            ("16 January and 20 March", "16/1, 3/20/2027"),
            ("4 May and the fifth of May", "4-5 May"),
            ("on the twenty-first of June", "June 21"),
            ("07700 900123 or 0161 496 0000", "07700 900123 (24 hours), 0161 496 0000 - 2 keys"),
            ("£1.50, or 2.50 euros", "Tea 1.50 a cup, cake €2.50"),
            ("200 cups and 12 urns", "two hundred cups, a dozen urns"),
            ("Lunch is at 12:00", "Lunch at noon"),
            ("On Saturday, bring Sun cream, e.g. for Jan", "Bring cream"),
            ("Stall 1 may open on Saturday", "Sat: stall １"),
        ] {
            assert_eq!(lacking(statement, quote), [""; 0], "{statement}");
        }
    }

    #[test]
    fn a_figure_that_is_not_there_is_named_as_it_was_written() {
        for (statement, quote, figure) in [
            ("Come at 8:50", "8.15", "8:50"),
            ("Come at 8.15pm", "8.15", "8.15pm"),
            ("Come at 9:30", "8:30 and 9:15", "9:30"),
            ("Come at 3:30 pm", "03:30 or 3.30am", "3:30 pm"),
            ("on 4 January", "4/1/2027", "4 January"),
            ("Come at 7am", "7pm", "7am"),
            ("until midnight", "until noon", "midnight"),
            ("two hundred cups", "two cups", "two hundred"),
            ("the fourth of May", "5 May", "fourth of May"),
            ("in May", "in June", "May"),
            ("Call 020 7946", "020 7946 0000", "020 7946"),
            ("10 helpers", "10:00", "10"),
            ("15 chairs", "150 chairs", "15"),
            ("three helpers", "two helpers", "three"),
            ("on 2 May", "1 May, for 2 hours", "2 May"),
            ("on 4 Jul", "4 Jun", "4 Jul"),
            ("£5 of cover", "£5m", "£5"),
            ("Code 471", "Code 0471", "471"),
            ("Call 07700 900132", "07700 900123, room 132", "07700 900132"),
            (
                "https://a.example/x?day=sun",
                "https://a.example/x?day=sat",
                "https://a.example/x?day=sun",
            ),
            ("See evil.example", "See the form", "evil.example"),
            ("Mail bo@example.org", "ana@example.org", "bo@example.org"),
            ("Hugo has Sunday", "Saturday: Hugo", "Sunday"),
            ("It is in April", "The first Saturday in March", "April"),
            ("Room 1\u{200b}2", "Rooms 1 and 2", "12"),
        ] {
            assert_eq!(lacking(statement, quote), [figure], "{statement}");
        }
    }
}
