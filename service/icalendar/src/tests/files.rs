use super::*;

const SWIM: &str = "SUMMARY:Swim\\, then | tea|DTSTART;TZID=Europe/Paris:2026|\t0105T170000|\
                    BEGIN:VALARM|SUMMARY:Alarm|DURATION:PT5M|END:VALARM|RRULE:FREQ=WEEKLY";

fn refusal(file: &str) -> String {
    match read(file) {
        Err(Unreadable::Invalid(ending)) => ending,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = calendar(&event(SWIM));
    assert_eq!(
        (series(&event(SWIM)).title(), series(&event(SWIM)).minutes()),
        ("Swim, then tea", 0)
    );
    for saved in [
        format!("\u{feff}{clean}"),
        format!("\n \n{}", clean.trim_end()),
        format!("{clean}\u{feff}{clean}{}", calendar("")),
        clean.replace("\r\n", "\n"),
        clean.replace("\r\n", "\r"),
        clean.replace("\r\n", "\r\n\r\n"),
        clean.replace("\r\n", "  \r\n"),
        clean.to_lowercase().replace("swim\\", "Swim\\"),
    ] {
        assert_eq!(read(&saved), read(&clean), "{saved:?}");
    }
}

#[test]
fn what_is_not_a_whole_calendar_is_refused() {
    assert_eq!(refusal(" \n"), "is empty");
    assert!(refusal("<html>BEGIN:VCALENDAR").starts_with("is not a calendar"));
    assert!(refusal("Subject,Start Date\nSwim,1/5/2026").starts_with("is not a calendar"));
    assert_eq!(
        refusal("BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a"),
        "is cut off: it ends at line 3, inside an event"
    );
    let whole = calendar(&event(SWIM));
    for length in "BEGIN:VCALENDAR".len()..whole.trim_end().len() {
        assert!(refusal(whole.get(..length).unwrap()).starts_with("is cut off"), "{length}");
    }
}

#[test]
fn a_rule_by_the_minute_or_nothing_readable_refuses_the_file() {
    let pills = event("SUMMARY:Pills|DTSTART:20260105T090000|RRULE:FREQ=MINUTELY");
    assert_eq!(
        refusal(&calendar(&(pills + &event(SWIM)))),
        "has an event that repeats by the second or minute: “Pills”, at line 7"
    );
    assert_eq!(
        refusal(&calendar(&event("SUMMARY:Swim"))),
        "has no event that can be read. The first is “Swim”, at line 3. It has no start"
    );
}

#[test]
fn the_limits_are_exact() {
    let events = |count| read(&calendar(&event("DTSTART:20260105").repeat(count)));
    assert!(events(MOST_EVENTS).is_ok());
    assert_eq!(events(MOST_EVENTS + 1), Err(Unreadable::TooManyEvents));
    assert_eq!(read(&"x".repeat(MOST_BYTES + 1)), Err(Unreadable::TooLarge));
    assert!(refusal(&"x".repeat(MOST_BYTES)).starts_with("is not a calendar"));
}

#[test]
fn every_event_gets_a_short_uid_of_its_own() {
    let uids = |stamp: &str| -> Vec<String> {
        let long = format!("UID:{}|", "x".repeat(201));
        let body: String = (1..)
            .zip(["", "", "UID:same|", "UID:same|", "UID:a\0b|", &long])
            .map(|(day, uid)| {
                format!("BEGIN:VEVENT|{uid}DTSTAMP:{stamp}|DTSTART:2026010{day}|END:VEVENT|")
            })
            .collect();
        read(&calendar(&body)).unwrap().events.into_iter().map(|(uid, _)| uid).collect()
    };
    let first = uids("20260101T000000Z");
    assert_eq!(first, uids("20260202T000000Z"));
    assert_eq!(first.iter().collect::<std::collections::HashSet<_>>().len(), 6);
    assert!(first.iter().all(|uid| uid.len() <= 200 && !uid.contains('\0')));
}

#[test]
fn a_title_is_one_short_line() {
    let title = |text: &str| series(&event(&format!("DTSTART:20260105|SUMMARY:{text}"))).title;
    assert_eq!(title("Tea:\\n\0 \"bring\" cups\\; C:\\\\new"), "Tea: \"bring\" cups; C:\\new");
    assert_eq!(title(""), "Busy");
    assert_eq!(title(&"é".repeat(300)), "é".repeat(200));
}

#[test]
fn a_feed_keeps_text_as_text_and_reads_back() {
    let title = format!("{}; a,b\\n\r\nEND:VEVENT\0", "🙂".repeat(40));
    let (start, end) = (at("2026-01-05 16:00"), at("2026-01-05 17:00"));
    let cover = Published {
        uid: "a@b".into(),
        title,
        start,
        end,
        changed_at: start,
        is_busy: false,
        url: "https://example.org/a,b".into(),
        alarms: vec![at("2026-01-04 19:00")],
    };
    let feed = write("Cover\nBEGIN:VEVENT", &[cover]);
    assert!(feed.split("\r\n").all(|line| line.len() <= 75 && !line.contains(char::is_control)));
    assert!(feed.contains("\r\nTRIGGER:-PT1260M\r\n"));
    let events = read(&feed).unwrap().events;
    let found = within(&events[0].1, "UTC", "2026-01-01", "2027-01-01");
    assert_eq!(
        (events.len(), found[0].start, found[0].end, found[0].is_busy),
        (1, start, end, false)
    );
    assert_eq!(found[0].title, format!("{}; a,b\\n END:VEVENT", "🙂".repeat(40)));
    assert_eq!(read(&write("Cover", &[])), Ok(Reading::default()));
}
