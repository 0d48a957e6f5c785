//! The zone that a time is given in, by its name or by its distance from UTC.

use carryover_kernel::{Timestamp, Zone};
use chrono::{NaiveDateTime, TimeDelta};
use lazy_regex::regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offset {
    /// Ahead of UTC.
    Minutes(i32),
    /// A name such as "Eastern Time" follows daylight saving.
    Zone(&'static str),
}

/// "IST" is not among them, since it is as much Ireland's and Israel's as India's.
const NAMES: [(&str, Offset); 22] = [
    ("utc gmt wet", Offset::Minutes(0)),
    ("bst cet mez west", Offset::Minutes(60)),
    ("cest mesz eet sast", Offset::Minutes(120)),
    ("eest", Offset::Minutes(180)),
    ("awst sgt hkt", Offset::Minutes(480)),
    ("jst kst", Offset::Minutes(540)),
    ("acst", Offset::Minutes(570)),
    ("aest", Offset::Minutes(600)),
    ("aedt", Offset::Minutes(660)),
    ("nzst", Offset::Minutes(720)),
    ("nzdt", Offset::Minutes(780)),
    ("adt", Offset::Minutes(-180)),
    ("ast edt", Offset::Minutes(-240)),
    ("est cdt", Offset::Minutes(-300)),
    ("cst mdt", Offset::Minutes(-360)),
    ("mst pdt", Offset::Minutes(-420)),
    ("pst", Offset::Minutes(-480)),
    ("uk london", Offset::Zone("Europe/London")),
    ("et eastern", Offset::Zone("America/New_York")),
    ("ct", Offset::Zone("America/Chicago")),
    ("mt", Offset::Zone("America/Denver")),
    ("pt pacific", Offset::Zone("America/Los_Angeles")),
];

impl Offset {
    /// Takes "BST", "UK time" or "UTC+1" out of a text in lower case, wherever it stands.
    /// An offset that follows a time with no name is left for the clock to read.
    pub fn take(text: &str) -> (String, Option<Self>) {
        let named = regex!(
            r"([a-z]+)(?:(?: standard| daylight)? time\b)?(?: ?([-+−]) ?(\d\d?)(?::?(\d\d))?\b)?"
        );
        let found = named.captures_iter(text).find_map(|parts| {
            let part = |index| parts.get(index).map_or("", |it| it.as_str());
            let (_, offset) =
                NAMES.iter().find(|(names, _)| names.split(' ').any(|it| it == part(1)))?;
            let (whole, name_end) = (parts.get(0)?.range(), parts.get(1)?.end());
            Some(match (*offset, part(2)) {
                (_, "") => (whole, *offset),
                (Self::Minutes(0), sign) => (whole, Self::signed(sign, part(3), part(4))?),
                (offset, _) => (whole.start..name_end, offset),
            })
        });
        let mut rest = text.to_owned();
        let offset = found.map(|(range, offset)| {
            rest.replace_range(range, " ");
            offset
        });
        (rest, offset)
    }

    pub fn signed(sign: &str, hours: &str, minutes: &str) -> Option<Self> {
        let hours = hours.parse().ok().filter(|hours: &i32| *hours <= 14)?;
        let minutes =
            if minutes.is_empty() { 0 } else { minutes.parse().ok().filter(|it| *it < 60)? };
        Some(Self::Minutes((hours * 60 + minutes) * if sign == "+" { 1 } else { -1 }))
    }

    pub fn instant(self, wall: NaiveDateTime) -> Timestamp {
        match self {
            Self::Minutes(minutes) => (wall - TimeDelta::minutes(minutes.into())).and_utc(),
            Self::Zone(name) => Zone::named(Some(name)).instant(wall),
        }
    }
}
