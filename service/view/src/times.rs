//! Instants as people read them, in the workspace's time zone.

use carryover_kernel::text::counted;
use carryover_kernel::{Call, Timestamp, Zone};

pub struct Times {
    zone: Zone,
    now: Timestamp,
}

impl Times {
    pub fn of(call: &Call) -> Self {
        Self::new(call.workspace.time_zone.as_deref(), call.now)
    }

    pub fn new(zone: Option<&str>, now: Timestamp) -> Self {
        Self { zone: Zone::named(zone), now }
    }

    pub fn zone(&self) -> &str {
        self.zone.name()
    }

    /// "Thu 24 Dec 2026, 16:05".
    pub fn full(&self, at: &Timestamp) -> String {
        self.zone.wall(*at).format("%a %-d %b %Y, %H:%M").to_string()
    }

    /// "3 days ago".
    pub fn ago(&self, at: &Timestamp) -> String {
        const HOUR: usize = 60;
        const DAY: usize = 24 * HOUR;
        let (count, unit) = match usize::try_from((self.now - *at).num_minutes()).unwrap_or(0) {
            0 => return "just now".into(),
            minutes if minutes < HOUR => (minutes, "minute"),
            minutes if minutes < 2 * DAY => (minutes / HOUR, "hour"),
            minutes if minutes < 60 * DAY => (minutes / DAY, "day"),
            minutes => (minutes / (30 * DAY), "month"),
        };
        format!("{} ago", counted(count, unit))
    }
}

#[cfg(test)]
mod tests {
    use chrono::TimeDelta;

    use super::*;

    #[test]
    fn times_follow_the_zone_through_daylight_saving() {
        let summer: Timestamp = "2026-07-01T23:30:00Z".parse().unwrap();
        let london = Times::new(Some("Europe/London"), summer);
        assert_eq!(london.full(&summer), "Thu 2 Jul 2026, 00:30");
        assert_eq!(london.full(&"2026-12-24T23:30:00Z".parse().unwrap()), "Thu 24 Dec 2026, 23:30");
        assert_eq!(london.ago(&(summer - TimeDelta::hours(73))), "3 days ago");
        assert_eq!(london.ago(&(summer + TimeDelta::hours(1))), "just now");
    }
}
