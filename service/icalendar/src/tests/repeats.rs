use super::*;

fn days(start: &str, rule: &str, from: &str, to: &str) -> String {
    let series = series(&event(&format!("DTSTART:{start}T090000|RRULE:{rule}")));
    let found = within(&series, "UTC", from, to);
    found.iter().map(|one| one.start.format("%y%m%d").to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_kind_of_rule_falls_on_its_days() {
    for (start, rule, expected) in [
        ("20260105", "DAILY;INTERVAL=10;COUNT=3", "260105 260115 260125"),
        ("20260109", "DAILY;BYDAY=MO,FR;COUNT=4", "260109 260112 260116 260119"),
        ("20260105", "WEEKLY;UNTIL=20260119T090000", "260105 260112 260119"),
        ("20260105", "WEEKLY;UNTIL=20260119T085959", "260105 260112"),
        ("20260105", "WEEKLY;UNTIL=20260112;BYHOUR=9", "260105 260112"),
        ("20260106", "WEEKLY;INTERVAL=2;BYDAY=TU,SU;COUNT=3", "260106 260111 260120"),
        ("20260106", "WEEKLY;INTERVAL=2;BYDAY=TU,SU;COUNT=3;WKST=SU", "260106 260118 260120"),
        ("20260105", "WEEKLY;BYDAY=WE;COUNT=3", "260105 260107 260114"),
        ("20260131", "MONTHLY;COUNT=3", "260131 260331 260531"),
        ("20260131", "MONTHLY;BYMONTHDAY=-1;COUNT=3", "260131 260228 260331"),
        ("20260113", "MONTHLY;BYDAY=2TU,-1FR;COUNT=4", "260113 260130 260210 260227"),
        ("20260130", "MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=3", "260130 260227 260331"),
        ("20260213", "MONTHLY;BYDAY=FR;BYMONTHDAY=13;COUNT=3", "260213 260313 261113"),
        ("20280229", "YEARLY;COUNT=2", "280229 320229"),
        ("20261126", "YEARLY;BYMONTH=11;BYDAY=4TH;COUNT=2", "261126 271125"),
        ("20260309", "YEARLY;BYDAY=10MO;COUNT=2", "260309 270308"),
        ("20260105", "YEARLY;BYMONTH=2;BYMONTHDAY=30", "260105"),
        ("20260105", "DAILY;INTERVAL=7;BYDAY=TU;COUNT=9", "260105"),
        ("20260105", "YEARLY;INTERVAL=4294967295;COUNT=9", "260105"),
    ] {
        let found = days(start, &format!("FREQ={rule}"), "2026-01-01", "2040-01-01");
        assert_eq!(found, expected, "{rule}");
    }
}

#[test]
fn a_far_range_and_a_huge_count_need_no_walk() {
    let far = |rule| days("20000101", rule, "4737-11-26", "4737-11-30");
    assert_eq!(far("FREQ=DAILY;COUNT=1000000"), "371126 371127");
    assert_eq!(far("FREQ=DAILY;COUNT=99999999999"), "371126 371127 371128 371129");
}

#[test]
fn what_cannot_be_followed_is_listed() {
    for (lines, expected) in [
        ("RRULE:FREQ=HOURLY", "(FREQ=HOURLY)"),
        ("RRULE:FREQ=YEARLY;BYWEEKNO=2", "(BYWEEKNO=2)"),
        ("RRULE:FREQ=DAILY;BYHOUR=9,15", "(BYHOUR=9,15)"),
        ("RRULE:FREQ=DAILY;INTERVAL=0", "(INTERVAL=0)"),
        ("RRULE:FREQ=WEEKLY;BYDAY=2MO", "BYDAY=2MO)"),
        ("RRULE:COUNT=2", "(COUNT=2)"),
        ("RRULE:FREQ=DAILY|RRULE:FREQ=WEEKLY", "more than one repeat rule"),
        ("RRULE:FREQ=DAILY|DURATION:P300D", "lasts too long"),
        ("RRULE:FREQ=DAILY|EXDATE:20260230T090000", "(20260230T090000)"),
        ("DTEND:20260105T080000", "ends before it starts"),
        ("DURATION:an hour", "length cannot be read"),
    ] {
        let reason = reason(&event(&format!("DTSTART:20260105T090000|{lines}")));
        assert!(reason.contains(expected), "{reason}");
    }
}

#[test]
fn costly_rules_do_not_starve_an_ordinary_event() {
    let never = "DTSTART:20260105|RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30;COUNT=2";
    let costly: String =
        (0..20).map(|n| format!("BEGIN:VEVENT|UID:{n}|{never}|END:VEVENT|")).collect();
    let ordinary = event("DTSTART:20260105|RRULE:FREQ=WEEKLY;COUNT=5000");
    let reading = read(&calendar(&(costly + &ordinary))).unwrap();
    assert_eq!(reading.unread.last().unwrap().reason, "Working out its dates would take too long.");
    assert_eq!(reading.events.last().unwrap().0, "swim");
}

#[test]
fn a_range_holds_what_overlaps_it_and_what_starts_in_it() {
    let count = |lines, from, to| within(&series(&event(lines)), "UTC", from, to).len();
    let camp = "DTSTART:20260105T090000Z|DURATION:P3D|RRULE:FREQ=WEEKLY";
    assert_eq!(count(camp, "2026-01-15 08:59", "2026-01-16"), 1);
    assert_eq!(count(camp, "2026-01-15 09:00", "2026-01-19 09:00"), 0);
    assert_eq!(count("DTSTART:20260105T090000Z", "2026-01-05 09:00", "2026-01-06"), 1);
    assert_eq!(count("DTSTART:20260105T090000Z", "2026-01-05", "2026-01-05 09:00"), 0);
}
