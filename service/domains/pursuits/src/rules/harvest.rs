//! What is still to be fetched from one feed, and when. A stretch of time is given up only once its
//! last page has been stored, so no failure or crash leaves a gap.

use std::collections::VecDeque;

use carryover_kernel::Timestamp;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

pub const PAGE_SIZE: usize = 100;
pub const BETWEEN_LOOKS: TimeDelta = TimeDelta::minutes(15);
/// Both how long releases are kept, and the longest pause that is made up for.
pub const REACH: TimeDelta = TimeDelta::days(30);
/// Find a Tender allows about twelve requests in two minutes.
pub const BETWEEN_REQUESTS: TimeDelta = TimeDelta::seconds(11);

const FIRST_REACH: TimeDelta = TimeDelta::days(7);
/// Find a Tender loses releases from windows of over six hours.
const WIDEST: TimeDelta = TimeDelta::hours(4);
const NARROWEST: TimeDelta = TimeDelta::seconds(10);
/// A release may be listed a while after its own time.
const OVERLAP: TimeDelta = TimeDelta::minutes(30);
/// More than this in one window means that its links go round in a circle.
const MOST_PAGES: u8 = 20;
const MOST_WINDOWS: usize = 500;
const TRIES_BEFORE_MOVING_ON: u8 = 3;

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Harvest {
    planned_until: Option<Timestamp>,
    /// The newest first, since those are the most use to someone who has just begun to follow.
    windows: VecDeque<Window>,
    /// In a row.
    failures: u8,
    pub failing: Option<Failing>,
    /// When it last had nothing left to fetch.
    pub caught_up_at: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub from: Timestamp,
    pub to: Timestamp,
    /// The address of its next page, once the first is stored.
    pub next: Option<String>,
    pages: u8,
    /// Since when it has been put at the back, with no narrower window to try.
    stuck_since: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failing {
    pub since: Timestamp,
    /// A clause about the feed.
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fetched {
    Page {
        releases: usize,
        next: Option<String>,
    },
    /// The publisher asks for a pause.
    Throttled(TimeDelta),
    /// One release may be at fault.
    Unreadable,
    Failed(String),
}

impl Harvest {
    /// The window to ask for now.
    pub fn plan(&mut self, now: Timestamp) -> Option<&Window> {
        if self.planned_until.is_none_or(|until| until + BETWEEN_LOOKS <= now) {
            let mut from = self.planned_until.map_or(now - FIRST_REACH, |until| until - OVERLAP);
            // Or a long outage would leave a window for every look.
            let is_unbegun =
                |newest: &mut Window| Some(newest.to) == self.planned_until && newest.pages == 0;
            if let Some(newest) = self.windows.pop_front_if(is_unbegun) {
                from = from.min(newest.from);
            }
            from = from.max(now - REACH);
            while from < now {
                let to = now.min(from + WIDEST);
                self.windows.push_front(Window::new(from, to));
                from = to;
            }
            self.planned_until = Some(now);
        }
        self.windows.retain(|window| window.to > now - REACH);
        self.windows.front()
    }

    /// Takes in what came of the window that [`plan`](Self::plan) gave, and says when to go on.
    pub fn note(&mut self, fetched: Fetched, now: Timestamp) -> Timestamp {
        let Some(window) = self.windows.pop_front() else { return self.next_look(now) };
        let (cause, pause) = match fetched {
            Fetched::Page { releases, next } => match self.after(&window, releases, next) {
                Some(rest) => {
                    rest.into_iter().for_each(|window| self.windows.push_front(window));
                    (self.failures, self.failing) = (0, None);
                    return self.next_look(now);
                }
                None => {
                    ("gives no way to its next page".into(), self.try_again(window, false, now))
                }
            },
            Fetched::Throttled(pause) => {
                self.windows.push_front(window);
                ("asks us to wait".into(), pause.clamp(BETWEEN_REQUESTS, TimeDelta::days(1)))
            }
            Fetched::Unreadable => {
                ("sends what cannot be read".into(), self.try_again(window, true, now))
            }
            Fetched::Failed(cause) => (cause, self.try_again(window, false, now)),
        };
        self.failing = Some(Failing {
            since: self.failing.as_ref().map_or(now, |failing| failing.since),
            cause,
        });
        now + pause
    }

    pub fn is_caught_up(&self) -> bool {
        self.caught_up_at.is_some() && self.windows.len() <= 1
    }

    /// A stretch that has kept failing since then, though the others may be coming in.
    pub fn gap(&self, since: Timestamp) -> Option<&Window> {
        self.windows.iter().find(|window| window.stuck_since.is_some_and(|stuck| stuck <= since))
    }

    /// What is left of a window after one page, or `None` if there is no way to ask for that.
    fn after(&self, window: &Window, releases: usize, next: Option<String>) -> Option<Vec<Window>> {
        let goes_on = next.is_some() && next != window.next && releases > 0;
        if goes_on && window.pages < MOST_PAGES {
            Some(vec![Window { next, pages: window.pages + 1, ..*window }])
        } else if goes_on || releases >= PAGE_SIZE {
            // The link to the next page has been wrongly absent at times. Narrower windows need none.
            self.halves(window).map(Vec::from)
        } else {
            Some(Vec::new())
        }
    }

    /// Gives the pause. One window that keeps failing must not hold up the others.
    fn try_again(&mut self, window: Window, may_narrow: bool, now: Timestamp) -> TimeDelta {
        self.failures = self.failures.checked_add(1).unwrap_or(TRIES_BEFORE_MOVING_ON + 1);
        if self.failures.is_multiple_of(TRIES_BEFORE_MOVING_ON) {
            // From its start, since the link to its next page may have run out.
            match self.halves(&window).filter(|_| may_narrow) {
                Some(halves) => self.windows.extend(halves.into_iter().rev()),
                None => self.windows.push_back(Window {
                    next: None,
                    pages: 0,
                    stuck_since: window.stuck_since.or(Some(now)),
                    ..window
                }),
            }
        } else {
            self.windows.push_front(window);
        }
        BETWEEN_LOOKS.min(BETWEEN_REQUESTS * (1 << self.failures.min(7)))
    }

    fn halves(&self, &Window { from, to, .. }: &Window) -> Option<[Window; 2]> {
        let middle = from + (to - from) / 2;
        (to - from > NARROWEST && self.windows.len() < MOST_WINDOWS)
            .then(|| [Window::new(from, middle), Window::new(middle, to)])
    }

    pub fn next_look(&mut self, now: Timestamp) -> Timestamp {
        let soonest = now + BETWEEN_REQUESTS;
        if !self.windows.is_empty() {
            return soonest;
        }
        self.caught_up_at = Some(now);
        self.planned_until.map_or(soonest, |until| soonest.max(until + BETWEEN_LOOKS))
    }
}

impl Window {
    pub fn new(from: Timestamp, to: Timestamp) -> Self {
        Self { from, to, next: None, pages: 0, stuck_since: None }
    }
}
