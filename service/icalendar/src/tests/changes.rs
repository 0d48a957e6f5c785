use super::*;

const WEEKLY: &str = "SUMMARY:Swim|DTSTART;TZID=Europe/Paris:20260105T170000|DURATION:PT1H|\
                      RRULE:FREQ=WEEKLY;COUNT=3";
const SECOND: &str = "RECURRENCE-ID;TZID=Europe/Paris:20260112T170000";

fn changed(lines: &str) -> String {
    event(&format!("{SECOND}|{lines}")) + &event(WEEKLY)
}

#[test]
fn a_date_is_skipped_however_it_is_written() {
    for date in [
        ";TZID=Europe/Paris:20260112T170000",
        ";TZID=America/New_York:20260112T110000",
        ":20260112T160000Z,20300101T000000Z",
        ":20260112T170000",
        ";VALUE=DATE:20260112",
    ] {
        let found = in_2026(&event(&format!("{WEEKLY}|EXDATE{date}")));
        assert_eq!(starts(&found), "01-05 16:00, 01-19 16:00", "{date}");
    }
}

#[test]
fn added_dates_appear_once_with_their_own_length() {
    let added = "RDATE:20260112T160000Z,20260102T080000Z|RDATE;VALUE=PERIOD:20260301T100000Z/PT3H";
    let found = in_2026(&event(&format!("{WEEKLY}|{added}")));
    assert_eq!(starts(&found), "01-02 08:00, 01-05 16:00, 01-12 16:00, 01-19 16:00, 03-01 10:00");
    assert_eq!((found[0].end, found[4].end), (at("2026-01-02 09:00"), at("2026-03-01 13:00")));
}

#[test]
fn a_moved_occurrence_keeps_its_key_and_leaves_its_old_range() {
    let series =
        series(&changed("SEQUENCE:4|DTSTART:20260601T080000Z|SUMMARY:Gala|TRANSP:TRANSPARENT"));
    assert_eq!(within(&series, "UTC", "2026-01-12", "2026-01-13"), []);
    let moved = Occurrence {
        key: "20260112T170000".into(),
        title: "Gala".into(),
        start: at("2026-06-01 08:00"),
        end: at("2026-06-01 09:00"),
        day: None,
        is_busy: false,
    };
    assert_eq!(in_2026(&event(WEEKLY))[1].key, moved.key);
    assert_eq!(within(&series, "Asia/Tokyo", "2026-06-01", "2026-06-02"), [moved]);
}

#[test]
fn the_newest_version_stands() {
    let older = event(&format!("{SECOND}|SEQUENCE:1|DTSTART:20260113T080000Z"));
    let found = in_2026(&(changed("SEQUENCE:2|DTSTART:20260114T080000Z") + &older));
    assert_eq!(starts(&found), "01-05 16:00, 01-14 08:00, 01-19 16:00");
    assert_eq!(found[1].title, "Swim");
    assert_eq!(
        starts(&in_2026(&(event("SEQUENCE:1|DTSTART:20260301") + &event(WEEKLY)))),
        "03-01 00:00"
    );
}

#[test]
fn what_is_cancelled_is_gone() {
    assert_eq!(starts(&in_2026(&changed("STATUS:CANCELLED"))), "01-05 16:00, 01-19 16:00");
    for lines in [WEEKLY, SECOND] {
        let file = calendar(&event(&format!("{lines}|STATUS:CANCELLED")));
        assert_eq!(read(&file), Ok(Reading::default()));
    }
}

#[test]
fn changes_without_their_series_stand_alone() {
    let body = event(&format!("{SECOND}|DTSTART:20260113T080000Z"))
        + &event("RECURRENCE-ID:20260119T160000Z|DTSTART:20260120T080000Z");
    let found = in_2026(&body);
    assert_eq!(starts(&found), "01-13 08:00, 01-20 08:00");
    assert_eq!([&found[0].key, &found[1].key], ["20260112T170000", "20260119T170000"]);
    assert_eq!(series(&body).start(&Zone::named(None)), Start::Fixed(at("2026-01-13 08:00")));
}

#[test]
fn an_all_day_series_takes_dates_written_as_some_zones_midnight() {
    let body = event(
        "DTSTART;VALUE=DATE:20260105|RRULE:FREQ=DAILY;UNTIL=20260107T230000Z|EXDATE:20260105T230000Z",
    ) + &event(
        "RECURRENCE-ID;TZID=Romance Standard Time:20260107T000000|DTSTART:20260110",
    );
    assert_eq!(starts(&in_2026(&body)), "01-05 00:00, 01-08 00:00, 01-10 00:00");
    let until_night = event("DTSTART:20260105|RRULE:FREQ=DAILY;UNTIL=20260106T235959Z");
    assert_eq!(starts(&in_2026(&until_night)), "01-05 00:00, 01-06 00:00");
}

#[test]
fn an_edit_that_a_newer_series_has_deleted_or_outlived_is_gone() {
    let third = "RECURRENCE-ID:20260119T160000Z|DTSTART:20260120T080000Z";
    let with = |sequence, series: &str| {
        let edit = event(&format!("{third}|SEQUENCE:{sequence}"));
        starts(&in_2026(&(event(&format!("{series}|SEQUENCE:2")) + &edit)))
    };
    let deleted = format!("{WEEKLY}|EXDATE:20260119T160000Z");
    assert_eq!(with(1, &deleted), "01-05 16:00, 01-12 16:00");
    assert_eq!(with(1, &WEEKLY.replace("COUNT=3", "COUNT=2")), "01-05 16:00, 01-12 16:00");
    assert_eq!(with(1, &WEEKLY.replace("T17", "T18")), "01-05 17:00, 01-12 17:00, 01-19 17:00");
    for (sequence, series) in [(1, WEEKLY), (2, &deleted)] {
        assert_eq!(with(sequence, series), "01-05 16:00, 01-12 16:00, 01-20 08:00");
    }
}

#[test]
fn an_edit_that_cannot_be_read_costs_only_its_own_dates() {
    for (edit, left, why) in [
        (
            format!("{SECOND}|DTSTART:20260114T160000Z|DTEND:20260112T170000Z"),
            "01-05 16:00, 01-19 16:00",
            "Its change to 12 January 2026 is left out. It ends before it starts.",
        ),
        ("RECURRENCE-ID:soon".into(), "01-05 16:00, 01-12 16:00, 01-19 16:00", "(SOON)"),
        (
            "RECURRENCE-ID;RANGE=THISANDFUTURE:20260112T160000Z|DTSTART:20260113T080000Z".into(),
            "01-05 16:00, 01-12 16:00, 01-19 16:00",
            "this and following",
        ),
    ] {
        let Reading { events, unread } = read(&calendar(&(event(WEEKLY) + &event(&edit)))).unwrap();
        assert_eq!(starts(&within(&events[0].1, "UTC", "2026-01-01", "2027-01-01")), left);
        assert_eq!((unread.len(), &*unread[0].title, unread[0].line), (1, "Swim", 10));
        assert!(unread[0].reason.contains(why), "{}", unread[0].reason);
    }
}

#[test]
fn an_event_is_recognised_by_its_title_and_times_before_its_uid() {
    let file = |events: &[(&str, &str, &str)]| {
        let one = |(uid, title, day): &(&str, &str, &str)| {
            format!("BEGIN:VEVENT|UID:{uid}|SUMMARY:{title}|DTSTART:202601{day}|END:VEVENT|")
        };
        read(&calendar(&events.iter().map(one).collect::<String>())).unwrap()
    };
    let known = file(&[("1", "Swim", "05"), ("2", "Piano", "06"), ("3", "Judo", "07")]).events;
    let paired = |events: &[_]| {
        let Pairing { pairs, stays } = Pairing::of(&known, &file(events));
        (pairs, stays)
    };
    let renumbered = [("1", "Piano", "06"), ("2", "Chess", "09"), ("3", "Judo", "08")];
    assert_eq!(paired(&renumbered), (vec![Some(1), None, Some(2)], vec![false, true, true]));
    let afresh = [("a", "Swim", "05"), ("b", "Piano", "07"), ("c", "Judo", "99")];
    assert_eq!(paired(&afresh), (vec![Some(0), None], vec![true, false, true]));
}

#[test]
fn outlooks_free_and_all_day_marks_are_read() {
    let found = in_2026(&event(
        "DTSTART;TZID=Tokyo Standard Time:20260105T000000|DTEND;TZID=Tokyo Standard Time:20260107T000000|\
         X-MICROSOFT-CDO-ALLDAYEVENT:TRUE|X-MICROSOFT-CDO-BUSYSTATUS:FREE",
    ));
    assert_eq!((found[0].day, found[0].end), ("2026-01-05".parse().ok(), at("2026-01-07")));
    assert!(!found[0].is_busy);
}
