//! "I can't take Maya to soccer on Thursday at 4pm", taken apart.

use carryover_view::phrase::after_any;
use chrono::{Datelike, Days, NaiveDate, Weekday};

const CANNOT: [&str; 6] = ["i can't", "i cannot", "i can not", "i cant", "we can't", "we cannot"];
const VERBS: [&str; 6] = ["take", "drive", "bring", "do", "make", "cover"];
const FOR_A_DAY: usize = 5;

#[derive(Debug, PartialEq)]
pub struct Plea<'a> {
    /// Empty if none is named.
    pub child: &'a str,
    pub activity: &'a str,
    pub day: Day,
    pub time: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Day {
    On(NaiveDate),
    /// Today's own weekday was named.
    TodayOrInAWeek(NaiveDate),
    /// This day or a week later: people disagree on "next Thursday" before that week's has come.
    Either(NaiveDate),
    Unsaid,
}

impl<'a> Plea<'a> {
    /// `line` is [plain](carryover_view::phrase::plain).
    pub fn read(line: &'a str, today: NaiveDate) -> Option<Self> {
        let rest = after_any(after_any(line, &CANNOT)?, &VERBS)?;
        let (rest, time) = without_time(rest);
        let spaces = rest.rmatch_indices(' ').take(FOR_A_DAY).map(|(at, _)| rest.split_at(at));
        // The longest ending that is a day, so that "next" is not taken for part of the activity.
        let dated = spaces.filter_map(|(what, when)| Some((what, day(when.trim(), today)?))).last();
        let (what, day) = dated.unwrap_or((rest, Day::Unsaid));
        let (what, time) = if time.is_some() { (what, time) } else { without_time(what) };
        let (child, activity) = what.split_once(" to ").unwrap_or(("", what));
        (!activity.is_empty()).then_some(Self { child, activity, day, time })
    }
}

/// Speech gives "4 p.m.", and the tool judges whatever follows "at" and begins with a digit.
fn without_time(text: &str) -> (&str, Option<String>) {
    let is_time = |(_, time): &(&str, &str)| {
        time.starts_with(|c: char| c.is_ascii_digit())
            && time.chars().all(|c| c.is_ascii_digit() || " :.apm".contains(c))
    };
    let tidy = |time: &str| time.replace(".m", "m").trim_end_matches('.').replace('.', ":");
    text.rsplit_once(" at ")
        .filter(is_time)
        .map_or((text, None), |(rest, time)| (rest, Some(tidy(time))))
}

fn day(words: &str, today: NaiveDate) -> Option<Day> {
    let words = after_any(words, &["on"]).unwrap_or(words);
    let coming = |name: &str| {
        let weekday: Weekday = name.parse().ok()?;
        Some(today + Days::new(weekday.days_since(today.weekday()).into()))
    };
    if let Some(name) = after_any(words, &["next"]) {
        return Some(match coming(name)? {
            date if date == today => Day::On(today + Days::new(7)),
            date if date.iso_week() == today.iso_week() => Day::Either(date),
            date => Day::On(date),
        });
    }
    match (words, coming(after_any(words, &["this"]).unwrap_or(words))) {
        ("today" | "tonight", _) => Some(Day::On(today)),
        ("tomorrow", _) => today.succ_opt().map(Day::On),
        (_, Some(date)) => {
            Some(if date == today { Day::TodayOrInAWeek(date) } else { Day::On(date) })
        }
        _ => date(words, today).map(Day::On),
    }
}

/// "2027-01-07", or the next "7 January", "January 7th" or "the 7th of January".
fn date(words: &str, today: NaiveDate) -> Option<NaiveDate> {
    fn without_suffix(word: &str) -> &str {
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            word.trim_end_matches(char::is_alphabetic)
        } else {
            word
        }
    }
    let kept: Vec<_> = words
        .split(' ')
        .filter(|word| !matches!(*word, "the" | "of"))
        .map(without_suffix)
        .collect();
    let in_year = |year: i32| {
        let text = format!("{} {year}", kept.join(" "));
        ["%d %B %Y", "%B %d %Y"].iter().find_map(|form| NaiveDate::parse_from_str(&text, form).ok())
    };
    let exact = NaiveDate::parse_from_str(words, "%Y-%m-%d")
        .ok()
        .filter(|date| (1970..2200).contains(&date.year()));
    exact.or_else(|| {
        [0, 1].iter().filter_map(|ahead| in_year(today.year() + ahead)).find(|date| *date >= today)
    })
}

#[cfg(test)]
mod tests {
    use carryover_view::phrase::plain;

    use super::*;

    /// Said on Tuesday 29 December 2026.
    fn read(line: &str) -> String {
        let line = plain(line);
        let Plea { child, activity, day, time } =
            Plea::read(&line, "2026-12-29".parse().unwrap()).unwrap();
        format!("{child}/{activity}/{day:?}/{}", time.unwrap_or_default())
    }

    #[test]
    fn a_day_is_relative_to_today_and_an_unclear_one_is_not_guessed() {
        for (line, expected) in [
            ("I can’t take Maya to soccer on Thursday.", "maya/soccer/On(2026-12-31)/"),
            (
                "We cannot do the school run tomorrow at 8.30 a.m.",
                "/the school run/On(2026-12-30)/8:30 am",
            ),
            (
                "I can't take Zain to swimming at 4pm this Monday",
                "zain/swimming/On(2027-01-04)/4pm",
            ),
            ("I can't do piano on Tuesday", "/piano/TodayOrInAWeek(2026-12-29)/"),
            ("I can't do piano next Tuesday", "/piano/On(2027-01-05)/"),
            ("I can't do piano next Monday", "/piano/On(2027-01-04)/"),
            ("I can't do piano next Thursday", "/piano/Either(2026-12-31)/"),
            ("I can't do piano on the 7th of January", "/piano/On(2027-01-07)/"),
            ("I can't do piano December 30th", "/piano/On(2026-12-30)/"),
            ("I can't do chess at the club on 2027-02-01", "/chess at the club/On(2027-02-01)/"),
            ("I can't take Maya to soccer", "maya/soccer/Unsaid/"),
        ] {
            assert_eq!(read(line), expected, "{line}");
        }
        for line in ["i can take maya to soccer on thursday", "i can't", "i can't take"] {
            assert_eq!(Plea::read(line, NaiveDate::MIN), None, "{line}");
        }
    }
}
