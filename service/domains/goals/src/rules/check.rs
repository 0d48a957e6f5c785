//! Under a runner that checks, evidence is only a claim. A command on the runner's machine then
//! lets it count, or sends the work back.

use carryover_kernel::{Digest, Refusal, Result, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Change, Goal, Holder, Reason, WakeId};

/// Claiming again and again counts as progress, so it needs an end of its own.
const MOST_FAILURES: u8 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub command: String,
    pub passed: bool,
    /// The end of what it printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The credential that reported it.
    pub by: String,
    pub at: Timestamp,
}

impl Goal {
    /// Names exactly the claim that a check is about to judge.
    pub fn claim_digest(&self) -> Option<Digest> {
        let evidence = self.work.claim.as_ref()?;
        Some(Digest::of(format!("{}\0{}\0{evidence}", self.turn.0, self.work.phases_begun)))
    }

    pub fn failed_check(&self) -> Option<&Check> {
        self.work.check.as_ref().filter(|check| !check.passed)
    }

    pub(super) fn claim(&mut self, what: &str, evidence: &str, now: Timestamp) -> Change {
        if self.work.claim.as_deref() == Some(evidence) {
            return Change::unrecorded("That claim already waits for its check");
        }
        let cancelled = self.heard_from(now);
        self.work.idle_recoveries = 0;
        self.work.claim = Some(evidence.into());
        let said = format!("Claimed that {what} is done, which counts once the check has passed");
        Change::recorded(said).quoting(evidence).after(cancelled)
    }

    pub fn record_check(
        &mut self,
        holder: &Holder,
        claim: &Digest,
        check: Check,
        wake_id: WakeId,
        now: Timestamp,
    ) -> Result<Change> {
        self.check_in_charge(holder)?;
        self.check_open()?;
        let is_awaited = self.is_checked() && self.claim_digest().as_ref() == Some(claim);
        let Some(evidence) = self.work.claim.take_if(|_| is_awaited) else {
            let message = "That claim no longer waits for a check, so the result was not saved.";
            return Err(Refusal::conflict("claim_changed", message));
        };
        let (passed, printed) = (
            check.passed,
            format!("$ {}\n{}", check.command, check.output.as_deref().unwrap_or_default()),
        );
        self.work.check = Some(check);
        self.work.wake.take_if(|wake| wake.reason != Reason::Requested);
        let failures = self.count_check(passed);
        if passed {
            let ended = match self.work.open_phase.clone() {
                Some(open) => self.end_phase(open, &evidence, wake_id, now),
                None => self.end_goal(&evidence),
            };
            return Ok(ended.after(Some(Change::recorded("The check passed").quoting(&printed))));
        }
        let failed =
            Change::recorded("The check failed, which sent the work back").quoting(&printed);
        if failures >= MOST_FAILURES {
            return Ok(self.stall("Three claims in a row failed their check").after(Some(failed)));
        }
        if self.work.wake.is_none() {
            self.raise_wake(wake_id, Reason::CheckFailed, now);
        }
        Ok(failed)
    }

    /// Gives the failures in a row.
    fn count_check(&mut self, passed: bool) -> u8 {
        let Some(runner) = self.runner_mut() else { return 0 };
        runner.failures = if passed { 0 } else { runner.failures.saturating_add(1) };
        runner.failures
    }
}
