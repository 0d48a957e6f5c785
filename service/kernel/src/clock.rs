//! The one source of the time. Replicas agree on it, because each follows their database's.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use chrono::{SubsecRound, TimeDelta, Utc};

use crate::{Database, Result, Timestamp};

const BETWEEN_READINGS: Duration = Duration::from_secs(60);
/// A smaller error is left alone, since each correction can put two changes out of order.
const CLOSE_ENOUGH: TimeDelta = TimeDelta::milliseconds(50);

/// Clones move together.
#[derive(Clone, Debug, Default)]
pub struct Clock(Arc<Offsets>);

#[derive(Debug, Default)]
struct Offsets {
    /// From this machine's time to the database's.
    correction_millis: AtomicI64,
    /// From there to wherever a demo or a test has put it.
    moved_millis: AtomicI64,
}

impl Clock {
    /// Cut to microseconds, so that an instant reads back from Postgres as it was written.
    pub fn now(&self) -> Timestamp {
        (self.unmoved() + millis(&self.0.moved_millis)).trunc_subsecs(6)
    }

    pub fn advance(&self, by: TimeDelta) {
        self.0.moved_millis.fetch_add(by.num_milliseconds(), Ordering::Relaxed);
    }

    pub fn move_to(&self, instant: Timestamp) {
        self.advance(instant - self.now());
    }

    pub async fn follow(&self, database: &Database) -> Result<()> {
        let (reading, round_trip) = database.time().await?;
        self.correct(reading, TimeDelta::from_std(round_trip).unwrap_or(TimeDelta::MAX));
        Ok(())
    }

    /// Allows for drift until it is dropped.
    pub async fn keep_following(&self, database: &Database) {
        loop {
            tokio::time::sleep(BETWEEN_READINGS).await;
            // A failure is already logged, and the last correction holds meanwhile.
            let _ = self.follow(database).await;
        }
    }

    /// `reading` was taken at some point of a round trip that has just ended.
    pub fn correct(&self, reading: Timestamp, round_trip: TimeDelta) {
        let error = reading - self.unmoved() + round_trip / 2;
        if error.abs() > CLOSE_ENOUGH + round_trip / 2 {
            self.0.correction_millis.fetch_add(error.num_milliseconds(), Ordering::Relaxed);
        }
    }

    fn unmoved(&self) -> Timestamp {
        Utc::now() + millis(&self.0.correction_millis)
    }
}

fn millis(offset: &AtomicI64) -> TimeDelta {
    TimeDelta::milliseconds(offset.load(Ordering::Relaxed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_error_that_the_round_trip_cannot_explain_is_corrected() {
        let minutes_ahead =
            |clock: &Clock| (clock.now() - Utc::now() + TimeDelta::seconds(30)).num_minutes();
        let clock = Clock::default();
        clock.advance(TimeDelta::minutes(100));
        clock.correct(Utc::now() - TimeDelta::minutes(5), TimeDelta::minutes(6));
        assert_eq!(minutes_ahead(&clock), 100);
        clock.correct(Utc::now() + TimeDelta::minutes(5), TimeDelta::minutes(2));
        assert_eq!(minutes_ahead(&clock), 106);
    }
}
