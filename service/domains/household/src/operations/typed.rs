//! Dates and times as callers write them. Nothing ambiguous is guessed.

use carryover_icalendar::Start;
use carryover_kernel::{Refusal, Result, Text, Zone};
use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime};

pub type Typed = Text<40>;

pub fn date(field: &str, text: &str) -> Result<NaiveDate> {
    let date = NaiveDate::parse_from_str(text, "%Y-%m-%d").ok().filter(is_plausible);
    date.ok_or_else(|| {
        Refusal::invalid(field, "must be a date from 1970 to 2199, written like 2027-01-07")
    })
}

pub fn time(text: &str) -> Result<NaiveTime> {
    let text = text.replace(' ', "").to_lowercase();
    let text =
        if text.contains(':') { text } else { text.replace("am", ":00am").replace("pm", ":00pm") };
    let time = ["%H:%M", "%H:%M:%S", "%I:%M%p"]
        .iter()
        .find_map(|form| NaiveTime::parse_from_str(&text, form).ok());
    time.ok_or_else(|| Refusal::invalid("time", "must be a time of day, such as 16:00 or 4pm"))
}

/// A repeating event follows the household's wall clock, however its first start was given.
pub fn start(text: &str, repeats: bool, zone: &Zone) -> Result<Start> {
    let text = text.replacen(' ', "T", 1);
    let with_offset = ["%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%dT%H:%M%#z"]
        .iter()
        .find_map(|form| DateTime::parse_from_str(&text, form).ok());
    let wall = ["%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%dT%H:%M"]
        .iter()
        .find_map(|form| NaiveDateTime::parse_from_str(&text, form).ok());
    match (with_offset.filter(is_plausible), wall.filter(is_plausible), date("start", &text)) {
        (Some(at), ..) if repeats => Ok(Start::Floating(zone.wall(at.to_utc()))),
        (Some(at), ..) => Ok(Start::Fixed(at.to_utc())),
        (_, Some(wall), _) => Ok(Start::Floating(wall)),
        (.., Ok(day)) => Ok(Start::Day(day)),
        _ => Err(Refusal::invalid(
            "start",
            "must be a date and time from 1970 to 2199, written like 2027-01-07T16:00, or a date alone",
        )),
    }
}

fn is_plausible(date: &impl Datelike) -> bool {
    (1970..2200).contains(&date.year())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_is_a_day_a_wall_time_or_an_instant() {
        let read = |text, repeats| start(text, repeats, &Zone::named(Some("Europe/London"))).ok();
        let four = Start::Floating("2027-07-01T16:00:00".parse().unwrap());
        assert_eq!(
            [read("2027-07-01 16:00", false), read("2027-07-01T17:00+02:00", true)],
            [Some(four); 2]
        );
        assert_eq!(
            read("2027-07-01T15:00:00.000Z", false),
            Some(Start::Fixed("2027-07-01T15:00:00Z".parse().unwrap()))
        );
        assert_eq!(read("2027-07-01", false), Some(Start::Day("2027-07-01".parse().unwrap())));
        assert_eq!(
            ["01/07/2027", "27-07-01", "2027-02-30T10:00", "Thursday"]
                .map(|text| read(text, false)),
            [None; 4]
        );
    }

    #[test]
    fn an_hour_alone_needs_am_or_pm() {
        let four = NaiveTime::from_hms_opt(16, 0, 0);
        assert_eq!(
            ["16:00", "4pm", "4:00 PM", "4"].map(|text| time(text).ok()),
            [four, four, four, None]
        );
    }
}
