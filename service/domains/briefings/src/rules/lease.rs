//! Who may work on a briefing just now. Anyone may take over at any time; the lease only makes
//! sure that whoever was replaced cannot write any more.

use carryover_kernel::{Digest, Id, Text, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

const LASTS: TimeDelta = TimeDelta::seconds(90);

pub type LeaseId = Id<Lease>;
pub type RunnerName = Text<60>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lease {
    pub id: LeaseId,
    pub runner: String,
    token_hash: Digest,
    pub expires_at: Timestamp,
}

impl Lease {
    pub fn new(id: LeaseId, runner: RunnerName, token: &str, now: Timestamp) -> Self {
        Self { id, runner: runner.into(), token_hash: Digest::of(token), expires_at: now + LASTS }
    }

    pub fn is_opened_by(&self, token: &str) -> bool {
        self.token_hash == Digest::of(token)
    }

    pub fn is_live(&self, now: Timestamp) -> bool {
        now < self.expires_at
    }

    pub(super) fn renew(&mut self, now: Timestamp) {
        self.expires_at = now + LASTS;
    }
}
