//! After any change, by a person or a feed: voiding the proposals that it has overtaken.

use carryover_kernel::{Result, Timestamp, Tx, approvals};

use super::notices;
use super::rules::{Desk, Judge, Proposal};
use super::store::{opportunities, proposals};

/// The proposals that were open before the change.
#[derive(Default)]
pub struct Exposed(Vec<Proposal>);

impl Exposed {
    pub fn of(desk: &Desk, now: Timestamp) -> Self {
        Self(desk.open_proposals(now).cloned().collect())
    }

    /// Gives sentences on those that no longer stand, each after a space. `by` made the change.
    pub async fn settle(
        self,
        tx: &mut Tx,
        desk: &mut Desk,
        judge: &Judge,
        by: &str,
    ) -> Result<String> {
        let (now, mut said) = (judge.now, String::new());
        if self.0.is_empty() {
            return Ok(said);
        }
        tx.flush().await?;
        let contenders = match desk.least_threat(now) {
            Some(least) => opportunities::contenders(tx, least).await?,
            None => Vec::new(),
        };
        let ranking = judge.rank(&contenders);
        let today = opportunities::some(tx, desk.watched(&ranking, now)).await?;
        desk.void_overtaken(&today, &ranking, judge);

        for before in self.0 {
            let after = desk.proposal(before.id()).unwrap_or(&before);
            let was_issued = desk.permits.iter().any(|permit| permit.proposal_id == before.id());
            if was_issued || desk.is_open(after, now) {
                continue;
            }
            let reason = desk.void_reason(after, now).filter(|_| after.rejection.is_none());
            proposals::save(tx, &Proposal { void_reason: reason.clone(), ..after.clone() });
            let title = desk.named(&before.terms.tender.title);
            if before.has_live_approval(now) {
                approvals::void(tx, before.id(), now);
                notices::of_voiding(tx, &before, (by, reason.as_deref()), desk.sample, now);
                said.push_str(&format!(" The approval of {title} no longer stands."));
            } else if reason.is_some() {
                said.push_str(&format!(" The proposal for {title} is void."));
            }
            said.extend(reason.map(|reason| format!(" {reason}")));
        }
        Ok(said)
    }
}
