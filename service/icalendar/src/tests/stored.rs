use chrono::{NaiveDate, NaiveDateTime};
use serde_json::json;

use super::zones::HOME_MADE;
use super::*;

#[test]
fn the_stored_form_does_not_change() {
    let body =
        event(
            "SUMMARY:Swim|DTSTART;TZID=Romance Standard Time:20260105T170000|DURATION:PT1H|\
         RRULE:FREQ=MONTHLY;BYDAY=MO;BYMONTHDAY=5;BYMONTH=1;BYSETPOS=1;WKST=SU;UNTIL=20400101|\
         EXDATE:20320105|TRANSP:TRANSPARENT",
        ) + &event("RECURRENCE-ID:20260105|SUMMARY:Gala|DTSTART:20260106|TRANSP:TRANSPARENT");
    let stored = json!({
        "title": "Swim",
        "span": {"start": 1767632400, "clock": {"zone": "Europe/Paris"}, "seconds": 3600},
        "free": true,
        "rule": {
            "every": [1, "month"], "weekdays": [[0, 0]], "month_days": [5], "months": [1],
            "places": [1], "week_start": 6,
        },
        "last": 2209050000_i64,
        "skipped": [1956934800],
        "singles": [{
            "of": 1767632400, "title": "Gala", "free": true,
            "span": {"start": 1767657600, "clock": "day", "wall_seconds": 86400},
        }],
    });
    assert_eq!(json!(series(&body)), stored);
}

#[test]
fn only_the_needed_part_of_a_definition_is_stored() {
    let event = event("DTSTART;TZID=\"Home, made\":20260105T170000|RRULE:FREQ=DAILY");
    let rule =
        |nth, month| json!({"every": [1, "month"], "weekdays": [[nth, 6]], "months": [month]});
    let clock = json!({"defined": {"offset": -18000, "yearly": [
        {"start": 1173578400, "from": -18000, "to": -14400, "rule": rule(2, 3)},
        {"start": 1194141600, "from": -14400, "to": -18000, "rule": rule(1, 11)},
    ]}});
    assert_eq!(json!(series(&format!("{HOME_MADE}{event}")))["span"]["clock"], clock);
}

#[test]
fn a_typed_event_is_what_was_typed() {
    let start = Start::Floating(at("2026-03-23 16:00").naive_utc());
    let weekly = Series::typed("Swim\0\n".into(), start, 45, true);
    assert_eq!((weekly.title(), weekly.minutes(), weekly.repeats()), ("Swim", 45, true));
    assert_eq!((weekly.start(&Zone::named(None)), weekly.bounds().1), (start, None));
    assert_eq!(json!(weekly)["span"]["clock"], "floating");
    let found = within(&weekly, "Europe/Paris", "2026-03-01", "2026-04-01");
    assert_eq!(starts(&found), "03-23 15:00, 03-30 14:00");
    let trip = Series::typed("Trip".into(), Start::Day(at("2026-01-05").date_naive()), 1441, false);
    assert_eq!((trip.minutes(), trip.repeats()), (2880, false));
    let call = Series::typed("Call".into(), Start::Fixed(at("2026-01-05")), 5, false);
    assert_eq!(json!(call)["span"]["clock"], "utc");
}

#[test]
fn the_ends_of_time_stay_in_bounds() {
    let zone = Zone::named(Some("Pacific/Kiritimati"));
    for start in [
        Start::Day(NaiveDate::MIN),
        Start::Floating(NaiveDateTime::MAX),
        Start::Fixed(Timestamp::MAX_UTC),
    ] {
        let series = Series::typed(String::new(), start, u32::MAX, false);
        let (first, last) = series.bounds();
        assert!(at("0001-01-01") <= first && last.unwrap().timestamp() < 253_402_300_800);
        assert_eq!(series.occurrences(&zone, Timestamp::MIN_UTC, Timestamp::MAX_UTC).count(), 1);
    }
    assert_eq!(zone.wall(Timestamp::MAX_UTC), NaiveDateTime::MAX);
}
