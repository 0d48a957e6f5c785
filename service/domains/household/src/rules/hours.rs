//! Hours of the week in which a household is never available, as a parent writes them.

use std::str::FromStr;

use between_protocol::Slot;
use carryover_kernel::Zone;
use chrono::{Datelike, Days, NaiveTime, Weekday};

/// "Mon-Fri 09:00-15:00", "Sat, Sun", or "22:00-07:00" for every night. They are stored as written.
#[derive(Clone, Debug, PartialEq)]
pub struct Hours {
    /// On which they begin.
    days: Vec<Weekday>,
    from: NaiveTime,
    /// On the next day, unless it is later than `from`.
    until: NaiveTime,
}

impl Hours {
    pub fn overlap(&self, slot: &Slot, zone: &Zone) -> bool {
        let day_before = zone.wall(slot.when).date() - Days::new(1);
        day_before.iter_days().take(4).filter(|day| self.days.contains(&day.weekday())).any(|day| {
            let last_day = day + Days::new((self.until <= self.from).into());
            slot.overlaps(
                zone.instant(day.and_time(self.from)),
                zone.instant(last_day.and_time(self.until)),
            )
        })
    }
}

impl FromStr for Hours {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.replace(['–', '—'], "-").replace(" to ", "-");
        let (days, times) =
            text.split_at(text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len()));
        let read = || {
            let (from, until) = match times.split_once('-') {
                Some((from, until)) => (time(from)?, time(until)?),
                None if times.is_empty() => (NaiveTime::MIN, NaiveTime::MIN),
                None => return None,
            };
            Some(Self { days: weekdays(days)?, from, until })
        };
        read().ok_or("must be days, 24-hour times or both, such as Mon-Fri 09:00-15:00")
    }
}

fn time(text: &str) -> Option<NaiveTime> {
    NaiveTime::parse_from_str(&text.trim().replace("24:00", "00:00"), "%H:%M").ok()
}

fn weekdays(text: &str) -> Option<Vec<Weekday>> {
    let mut days = Vec::new();
    for span in if text.trim().is_empty() { "mon-sun" } else { text }.split(',') {
        let (first, last) = span.split_once('-').unwrap_or((span, span));
        let (first, last): (Weekday, Weekday) =
            (first.trim().parse().ok()?, last.trim().parse().ok()?);
        days.extend(std::iter::successors(Some(first), |day| (*day != last).then(|| day.succ())));
    }
    Some(days)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_follow_the_wall_clock_and_may_run_past_midnight() {
        let zone = Zone::named(Some("Europe/London"));
        // 2 July 2027 is a Friday, and London is an hour ahead.
        for (hours, start, expected) in [
            ("Mon-Fri 09:00-15:00", "02T07:00", false),
            ("Mon-Fri 09:00-15:00", "02T07:01", true),
            ("monday to friday 9:00 – 15:00", "02T13:59", true),
            ("Mon-Fri 09:00-15:00", "02T14:00", false),
            ("Mon-Fri 09:00-15:00", "03T10:00", false),
            ("Fri 22:00-07:00", "03T05:00", true),
            ("Fri 22:00-07:00", "02T05:00", false),
            ("Wed, Sat-Mon", "02T22:30", true),
            ("18:00-24:00", "03T23:00", false),
        ] {
            let slot = Slot {
                task: Default::default(),
                when: format!("2027-07-{start}:00Z").parse().unwrap(),
                mins: 60,
            };
            assert_eq!(
                hours.parse::<Hours>().unwrap().overlap(&slot, &zone),
                expected,
                "{hours} at {start}"
            );
        }
        for unclear in ["9-5", "weekdays", "Mon 09:00", "Mon 9:00am-5:00pm", "25:00-26:00"] {
            assert!(unclear.parse::<Hours>().is_err(), "{unclear}");
        }
    }
}
