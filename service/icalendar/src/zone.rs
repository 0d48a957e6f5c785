//! The names that calendar files give to zones.

use std::sync::LazyLock;

use carryover_time::Zone;
use lazy_regex::regex_captures;
use strum::IntoEnumIterator;
use windows_timezones::WindowsTimezone;

/// The IANA name for an IANA or Windows one.
pub fn iana_name(name: &str) -> Option<String> {
    let from_windows = || Zone::find(name.parse::<WindowsTimezone>().ok()?.tzdb_id());
    Zone::find(name).or_else(from_windows).map(|zone| zone.name().to_owned())
}

/// The IANA name for one as Outlook shows it, such as "(UTC+01:00) Amsterdam, Berlin, Rome".
/// Its versions and languages list other places, so one in common is enough.
pub fn from_display_name(name: &str) -> Option<String> {
    let given = DisplayName::of(name);
    let likeness = |(known, _): &&(DisplayName, _)| {
        let shared = known.places.iter().filter(|place| given.places.contains(place)).count();
        let agrees = given.offset.is_none_or(|offset| known.offset == Some(offset));
        if agrees { shared } else { 0 }
    };
    let (_, zone) = KNOWN.iter().filter(|known| likeness(known) > 0).max_by_key(likeness)?;
    iana_name(zone.tzdb_id())
}

static KNOWN: LazyLock<Vec<(DisplayName, WindowsTimezone)>> = LazyLock::new(|| {
    WindowsTimezone::iter().map(|zone| (DisplayName::of(zone.description()), zone)).collect()
});

struct DisplayName {
    /// In winter, as hours times 100 and minutes.
    offset: Option<i32>,
    places: Vec<String>,
}

impl DisplayName {
    fn of(name: &str) -> Self {
        let parts = regex_captures!(r"^\((?:UTC|GMT) ?(?:([-+]\d\d?)[:.]?(\d\d))?\)(.*)", name);
        let (offset, places) = parts.map_or((None, name), |(_, hours, minutes, places)| {
            (Some(format!("{hours}{minutes}").parse().unwrap_or(0)), places)
        });
        let squeezed = |place: &str| place.to_lowercase().split_whitespace().collect();
        let places = places.replace(" and ", " & ");
        Self { offset, places: places.split([',', ';', '/', ':']).map(squeezed).collect() }
    }
}
