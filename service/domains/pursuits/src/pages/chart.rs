//! How the bids have gone: the share that was won, and their hours against the estimates.

use carryover_kernel::{Result, Tx};

use crate::rules::{Permit, TrackRecord};
use crate::store::permits;

const BIDS_SHOWN: i64 = 8;

pub struct Chart {
    pub record: TrackRecord,
    /// The latest whose hours were recorded.
    pub timed: Vec<Permit>,
}

impl Chart {
    pub async fn of(tx: &mut Tx) -> Result<Self> {
        Ok(Self {
            record: permits::track_record(tx).await?,
            timed: permits::timed(tx, BIDS_SHOWN).await?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.timed.is_empty() && self.record.win_rate().is_none()
    }

    /// In percent of the longest bar.
    pub fn width(&self, hours: &u32) -> f64 {
        let longest =
            self.timed.iter().map(|bid| bid.hours.max(bid.hours_spent.unwrap_or_default())).max();
        f64::from(*hours) * 100.0 / f64::from(longest.unwrap_or(1))
    }
}
