//! A publisher that misbehaves in every known way, and a fetcher that may die at any request.

use std::collections::BTreeSet;

use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::harvest::{BETWEEN_REQUESTS, Fetched, Harvest, PAGE_SIZE, Window};
use super::*;

const START: Timestamp = Timestamp::from_timestamp_secs(1_800_000_000).unwrap();

#[derive(Clone, Copy, Debug)]
enum Fate {
    Answer,
    DropNext,
    Throttle,
    Garble,
    Fail,
    Crash,
    /// The server is off for so many hours.
    Sleep(i64),
}

struct Run {
    harvest: Harvest,
    now: Timestamp,
    /// When each release is published.
    releases: Vec<Timestamp>,
    /// Any page that holds this release cannot be read.
    poison: Option<usize>,
    stored: BTreeSet<usize>,
}

impl Run {
    fn new(releases: Vec<Timestamp>, poison: Option<usize>) -> Self {
        Self { harvest: Harvest::default(), now: START, releases, poison, stored: BTreeSet::new() }
    }

    fn request(&mut self, fate: Fate) {
        let Some(Window { from, to, next, .. }) = self.harvest.plan(self.now).cloned() else {
            return self.now = self.harvest.next_look(self.now);
        };
        assert!(to - from < TimeDelta::hours(6) && to <= self.now);
        let offset = next.map_or(0, |next| next.parse().unwrap());
        let within: Vec<_> = (0..self.releases.len())
            .filter(|at| (from..=to).contains(&self.releases[*at]))
            .collect();
        let page: Vec<_> = within.iter().copied().skip(offset).take(PAGE_SIZE).collect();
        let next = (offset + PAGE_SIZE < within.len()).then(|| (offset + PAGE_SIZE).to_string());
        let fetched = match fate {
            Fate::Crash => return self.now += TimeDelta::minutes(2),
            Fate::Sleep(hours) => return self.now += TimeDelta::hours(hours),
            Fate::Throttle => Fetched::Throttled(TimeDelta::minutes(5)),
            Fate::Fail => Fetched::Failed("is away".into()),
            Fate::Garble => Fetched::Unreadable,
            _ if self.poison.is_some_and(|poison| page.contains(&poison)) => Fetched::Unreadable,
            Fate::Answer => Fetched::Page { releases: page.len(), next },
            Fate::DropNext => Fetched::Page { releases: page.len(), next: None },
        };
        self.stored.extend(page.iter().filter(|_| matches!(fetched, Fetched::Page { .. })));
        let least = if let Fetched::Throttled(pause) = fetched { pause } else { BETWEEN_REQUESTS };
        let due = self.harvest.note(fetched, self.now);
        assert!(due - self.now >= least);
        self.now = due;
        self.harvest = serde_json::from_value(serde_json::json!(self.harvest)).unwrap();
    }

    fn missing(&self) -> Vec<usize> {
        (0..self.releases.len()).filter(|at| !self.stored.contains(at)).collect()
    }
}

/// So many, at so many seconds apart, from so many hours after the start.
fn burst((count, apart, hour): (i32, i64, i64)) -> impl Iterator<Item = Timestamp> {
    (0..count).map(move |n| START + TimeDelta::hours(hour) + TimeDelta::seconds(apart) * n)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_release_is_missed_and_no_request_comes_early(
        bursts in prop::collection::vec((1..260, 1..60_i64, -160..10_i64), 1..4),
        fates in prop::collection::vec(prop_oneof![
            4 => Just(Fate::Answer), 4 => Just(Fate::DropNext), 1 => Just(Fate::Throttle), 2 => Just(Fate::Garble),
            2 => Just(Fate::Fail), 1 => Just(Fate::Crash), 1 => (1..9_i64).prop_map(Fate::Sleep),
        ], 0..150),
    ) {
        let mut run = Run::new(bursts.into_iter().flat_map(burst).collect(), None);
        fates.into_iter().for_each(|fate| run.request(fate));
        while !(run.harvest.caught_up_at == Some(run.now - harvest::BETWEEN_LOOKS) && run.now > START + TimeDelta::hours(16)) {
            run.request(Fate::DropNext);
        }
        prop_assert_eq!(run.missing(), [0; 0]);
    }
}

#[test]
fn one_release_that_spoils_its_page_holds_up_no_other() {
    let mut run =
        Run::new([(50, 60, -30), (50, 60, 5)].into_iter().flat_map(burst).collect(), Some(7));
    (0..400).for_each(|_| run.request(Fate::Answer));
    assert_eq!(run.missing(), [7]);
    let gap = run.harvest.gap(run.now).unwrap();
    assert!((gap.from..=gap.to).contains(&run.releases[7]));
}

#[test]
fn a_moment_with_more_than_a_page_and_no_link_is_not_given_up() {
    let mut run = Run::new(burst((101, 0, -30)).collect(), None);
    (0..200).for_each(|_| run.request(Fate::DropNext));
    assert!(run.missing() == [100] && run.harvest.gap(run.now).is_some());
    (0..50).for_each(|_| run.request(Fate::Answer));
    assert!(run.missing().is_empty() && run.harvest.gap(run.now).is_none());
}

#[test]
fn news_is_told_once_it_is_whole_and_then_once_a_morning() {
    let (mut following, zone) = (Following::default(), Zone::named(Some("Europe/London")));
    let mut told = |at: &str, is_caught_up| {
        following.untold.added += 1;
        following.take_news(is_caught_up, &zone, at.parse().unwrap()).map(|news| news.added)
    };
    let times = [
        ("07-01T10:00", false),
        ("07-01T10:15", true),
        ("07-01T18:00", true),
        ("07-02T06:59", true),
        ("07-02T07:00", false),
    ];
    let all = times.map(|(at, is_caught_up)| told(&format!("2027-{at}:00Z"), is_caught_up));
    assert_eq!(all, [None, Some(2), None, None, Some(3)]);
}
