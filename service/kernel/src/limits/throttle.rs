//! Limits on how often something may be tried, kept in the database so that replicas share them.

use chrono::TimeDelta;

use crate::directory::Label;
use crate::{Kernel, Mode, Refusal, Result, Sql, Timestamp, Tx};

pub struct Throttle {
    /// How many tries may come at once after a rest.
    pub burst: i32,
    /// How long each further one must wait.
    pub pause: TimeDelta,
    /// What there were too many of.
    pub tries: &'static str,
}

impl Throttle {
    /// Commits the try before it is made, so that many at once cannot all slip through.
    /// Hold no transaction meanwhile, since this takes a connection of its own.
    pub async fn spend(&self, kernel: &Kernel, label: Label) -> Result<()> {
        let mut tx = Tx::outside(&kernel.database, Mode::Write).await?;
        self.spend_in(&mut tx, label, kernel.clock.now()).await?;
        tx.commit().await
    }

    /// For something that happens only if this transaction commits.
    pub async fn spend_in(&self, tx: &mut Tx, label: Label, now: Timestamp) -> Result<()> {
        let lock = "INSERT INTO directory.tries AS t (label, rested_at) VALUES ($2, $3)
                    ON CONFLICT (label) DO UPDATE SET rested_at = t.rested_at RETURNING rested_at";
        let rested_at = tx.value(Sql::new(lock).bind(label).bind(now)).await?.unwrap_or(now);
        let rested_at = self
            .after_a_try(rested_at, now)
            .map_err(|wait| Refusal::rate_limited(self.tries, wait))?;
        let update = Sql::new("UPDATE directory.tries SET rested_at = $3 WHERE label = $2");
        tx.execute(update.bind(label).bind(rested_at)).await
    }

    pub async fn forgive(kernel: &Kernel, label: Label) -> Result<()> {
        let mut tx = Tx::outside(&kernel.database, Mode::Write).await?;
        tx.stage(Sql::new("DELETE FROM directory.tries WHERE label = $2").bind(label));
        tx.commit().await
    }

    /// The error is how long to wait.
    pub(crate) fn after_a_try(
        &self,
        rested_at: Timestamp,
        now: Timestamp,
    ) -> Result<Timestamp, TimeDelta> {
        let rested_at = rested_at.max(now) + self.pause;
        let excess = rested_at - now - self.pause * self.burst;
        if excess > TimeDelta::zero() { Err(excess) } else { Ok(rested_at) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_one_try_for_each_pause_and_rest_is_not_hoarded() {
        let throttle = Throttle { burst: 3, pause: TimeDelta::seconds(10), tries: "" };
        let mut rested_at = Timestamp::UNIX_EPOCH;
        let waits = [0, 0, 0, 4, 10, 10, 999, 999, 999, 999].map(|second| {
            let now = Timestamp::UNIX_EPOCH + TimeDelta::seconds(second);
            let tried = throttle.after_a_try(rested_at, now).map(|later| rested_at = later);
            tried.err().map_or(0, |wait| wait.num_seconds())
        });
        assert_eq!(waits, [0, 0, 0, 6, 0, 10, 0, 0, 0, 10]);
    }
}
