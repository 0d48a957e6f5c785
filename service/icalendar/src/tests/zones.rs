use super::*;

/// New York's rules since 1987, under a name that nobody knows.
pub const HOME_MADE: &str = "BEGIN:VTIMEZONE|TZID:Home\\, made|\
    BEGIN:DAYLIGHT|DTSTART:19870405T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|\
    RRULE:FREQ=YEARLY;BYMONTH=4;BYDAY=1SU;UNTIL=20060402T070000Z|END:DAYLIGHT|\
    BEGIN:STANDARD|DTSTART:19871025T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|\
    RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=SU;BYSETPOS=-1;UNTIL=20061029T060000Z|END:STANDARD|\
    BEGIN:DAYLIGHT|DTSTART:20070311T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|\
    RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=2SU|END:DAYLIGHT|\
    BEGIN:STANDARD|DTSTART:20071104T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|\
    RRULE:FREQ=YEARLY;BYMONTH=11;BYDAY=1SU|END:STANDARD|END:VTIMEZONE|";

#[test]
fn a_skipped_or_repeated_time_takes_the_earlier_offset() {
    let zone = Zone::named(Some("America/New_York"));
    assert_eq!(zone.instant(at("2026-03-08 02:30").naive_utc()), at("2026-03-08 07:30"));
    assert_eq!(zone.instant(at("2026-11-01 01:30").naive_utc()), at("2026-11-01 05:30"));
    assert_eq!(zone.wall(at("2026-11-01 06:30")), at("2026-11-01 01:30").naive_utc());
    assert_eq!(
        Zone::named(Some("Nowhere")).midnight(at("2026-01-05").date_naive()),
        at("2026-01-05")
    );
}

#[test]
fn a_series_keeps_its_wall_time_under_any_name_for_its_zone() {
    let home = "X-WR-TIMEZONE:America/New_York|";
    for (before, start) in [
        ("", ";TZID=America/New_York:20260302T160000"),
        ("", ";TZID=\"Eastern Standard Time\":20260302T160000"),
        ("", ";TZID=/example.org/1/America/New_York:20260302T160000"),
        (HOME_MADE, ";TZID=\"Home, made\":20260302T160000"),
        (home, ":20260302T160000"),
        (home, ":20260302T210000Z"),
    ] {
        let body =
            format!("{before}{}", event(&format!("DTSTART{start}|RRULE:FREQ=WEEKLY;COUNT=2")));
        assert_eq!(starts(&in_2026(&body)), "03-02 21:00, 03-09 20:00", "{start}");
    }
}

#[test]
fn a_files_own_definition_agrees_with_the_database() {
    for time in ["013000", "020000", "023000", "030000"] {
        let daily = |zone| {
            let event = event(&format!("DTSTART;TZID={zone}:20040701T{time}|RRULE:FREQ=DAILY"));
            within(&series(&format!("{HOME_MADE}{event}")), "UTC", "2004-01-01", "2010-01-01")
        };
        assert_eq!(daily("\"Home, made\""), daily("America/New_York"));
    }
}

#[test]
fn a_known_name_wins_over_its_definition_and_an_unknown_one_is_listed() {
    let wrong = HOME_MADE.replace("Home\\, made", "Asia/Tokyo");
    let found = in_2026(&(wrong + &event("DTSTART;TZID=Asia/Tokyo:20260105T100000")));
    assert_eq!(starts(&found), "01-05 01:00");
    assert_eq!(
        reason(&event("DTSTART;TZID=Atlantis:20260105T100000")),
        "Its time zone, “Atlantis”, is not a known one, and the file does not define it."
    );
}

#[test]
fn an_occurrence_in_the_skipped_hour_can_be_skipped_in_utc() {
    let lines = "DTSTART;TZID=America/New_York:20260307T023000|RRULE:FREQ=DAILY;COUNT=3|\
                 EXDATE:20260308T073000Z";
    assert_eq!(starts(&in_2026(&event(lines))), "03-07 07:30, 03-09 06:30");
}

#[test]
fn days_and_floating_times_follow_the_household() {
    for (lines, key, start, end) in [
        ("DTSTART:20260328|DTEND:20260330", "20260328", "2026-03-27 23:00", "2026-03-29 22:00"),
        ("DTSTART;VALUE=DATE:20260329", "20260329", "2026-03-28 23:00", "2026-03-29 22:00"),
        (
            "DTSTART:20260328T200000|DTEND:20260329T080000",
            "20260328T200000",
            "2026-03-28 19:00",
            "2026-03-29 06:00",
        ),
        (
            "DTSTART:20260328T200000|DURATION:P1DT1H",
            "20260328T200000",
            "2026-03-28 19:00",
            "2026-03-29 19:00",
        ),
    ] {
        let found = within(&series(&event(lines)), "Europe/Paris", "2026-03-01", "2026-04-01");
        assert_eq!((&*found[0].key, found[0].start, found[0].end), (key, at(start), at(end)));
    }
}

#[test]
fn a_zone_is_known_by_the_name_that_outlook_shows_for_it() {
    let lines = |name: &str| {
        format!("DTSTART;TZID=\"{name}\":20260302T110000|RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3")
    };
    let eastern = "03-02 16:00, 03-16 15:00, 03-30 15:00";
    let central_european = "03-02 10:00, 03-16 10:00, 03-30 09:00";
    for (name, expected) in [
        ("(UTC-05:00) Eastern Time (US & Canada)", eastern),
        ("Eastern Time (US and Canada)", eastern),
        ("tzone://Microsoft/Utc", "03-02 11:00, 03-16 11:00, 03-30 11:00"),
        ("(GMT+01.00) Sarajevo/Warsaw/Zagreb", central_european),
        ("(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Stockholm, Wien", central_european),
        ("(GMT) Greenwich Mean Time : Dublin, London", "03-02 11:00, 03-16 11:00, 03-30 10:00"),
    ] {
        assert_eq!(starts(&in_2026(&event(&lines(name)))), expected, "{name}");
    }
    assert!(reason(&event(&lines("(UTC+05:00) Amsterdam"))).contains("not a known one"));
}
