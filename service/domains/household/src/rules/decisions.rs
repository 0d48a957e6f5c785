//! The family's yes or no. Call [`advance`](Negotiation::advance) after it.

use carryover_kernel::{Refusal, Result};

use super::{Negotiation, ProposalId, Side, Status, World, in_sentence};

impl Negotiation {
    /// Says whether it was news. With `try_next`, an asker's no is to this family alone.
    pub fn respond(
        &mut self,
        id: ProposalId,
        approve: bool,
        try_next: bool,
        world: &mut World,
    ) -> Result<bool> {
        // So that the calendar is checked as it is at this moment.
        self.advance(world);
        let proposal = self.proposal.as_ref().filter(|proposal| proposal.id == id);
        match (proposal.map(|proposal| proposal.answer), self.status) {
            (Some(Some(false)), _) if !approve => return Ok(false),
            (Some(Some(true)), status) if approve && !status.is_over() => return Ok(false),
            (Some(Some(true)), status) if !status.is_over() => {
                return Err(Refusal::conflict(
                    "already_answered",
                    "That proposal has already been approved.",
                )
                .advising("To take that back, use cancel_cover."));
            }
            (Some(None), Status::ProposalReady) => {}
            (_, Status::Expired) => {
                return Err(Refusal::conflict(
                    "proposal_expired",
                    "That proposal has run out, so nothing was approved or refused.",
                ));
            }
            _ => return Err(proposal_changed()),
        }

        let family = in_sentence(self.partner().unwrap_or_default());
        let is_asking = self.side == Side::Asking;
        let patience = is_asking.then(|| self.patience_from(world.now));
        match (approve, self.chosen_mut()) {
            (true, Some(exchange)) => {
                if !exchange.accept(world) {
                    return Err(proposal_changed());
                }
                self.status = Status::AwaitingOtherFamily;
                world.tell(format!("Approved the proposal with {family}."));
            }
            // A guest has said yes already.
            (true, None) => self.commit(world),
            (false, Some(exchange)) if try_next && is_asking => {
                exchange.decline(world);
                world.tell(format!("Turned down the proposal with {family}."));
            }
            (false, _) => {
                self.end(
                    Status::Declined,
                    &format!("Turned down the proposal with {family}."),
                    world,
                );
            }
        }
        if let Some(proposal) = &mut self.proposal {
            (proposal.answer, proposal.patience) = (Some(approve), patience);
        }
        Ok(true)
    }
}

fn proposal_changed() -> Refusal {
    let message = "That proposal no longer stands: the offer, your calendar or the hand-over card has changed. Nothing was approved or refused.";
    Refusal::conflict("proposal_changed", message).advising(
        "negotiation_status gives the current one. Ask the person again before you answer it.",
    )
}
