//! The one source of the time.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};

pub type Instant = DateTime<Utc>;

/// The system's time plus an offset that demos and tests can move. Clones move together.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    offset_millis: Arc<AtomicI64>,
}

impl Clock {
    pub fn starting_at(start: Instant) -> Self {
        let clock = Self::default();
        clock.advance(start - Utc::now());
        clock
    }

    /// Cut to microseconds, so that an instant reads back from Postgres as it was written.
    pub fn now(&self) -> Instant {
        let offset = TimeDelta::milliseconds(self.offset_millis.load(Ordering::Relaxed));
        (Utc::now() + offset).trunc_subsecs(6)
    }

    pub fn advance(&self, by: TimeDelta) {
        self.offset_millis.fetch_add(by.num_milliseconds(), Ordering::Relaxed);
    }
}
