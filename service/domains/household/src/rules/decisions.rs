//! What the family itself decides: yes, no, and backing out. Call
//! [`advance`](Negotiation::advance) after each.

use carryover_kernel::{Refusal, Result, Timestamp};

use super::negotiation::Closure;
use super::{Exchange, Negotiation, Peer, ProposalId, Side, Status, World, in_sentence};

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

        let exchange = self.chosen_mut().ok_or_else(proposal_changed)?;
        let family = in_sentence(&exchange.family);
        match approve {
            true if exchange.accept(world) => {
                self.status = Status::AwaitingOtherFamily;
                world.tell(format!("Approved the proposal with {family}."));
            }
            true => return Err(proposal_changed()),
            false => {
                exchange.decline(world);
                let sentence = format!("Turned down the proposal with {family}.");
                if try_next && self.side == Side::Asking {
                    world.tell(sentence);
                } else {
                    self.end(Status::Declined, &sentence, world);
                }
            }
        }
        self.proposal.iter_mut().for_each(|proposal| proposal.answer = Some(approve));
        Ok(true)
    }

    /// `family_told` undoes our side alone, with a family whose server cannot be told.
    pub fn cancel(&mut self, family_told: bool, world: &mut World) -> Result<()> {
        let is_settled = self.status.is_over() || self.has_begun(world.now);
        match self.status {
            _ if family_told && self.must_contact_family && is_settled => {
                self.must_contact_family = false;
                world.tell("Told the other family in person.");
            }
            Status::Confirming if family_told && self.wants_cancel => {
                (self.wants_cancel, self.closure) = (false, Some(Closure::WeWithdrew));
                self.chosen_mut().into_iter().for_each(Exchange::give_up);
                self.end(
                    Status::Cancelled,
                    "Told the other family, and stopped waiting for their server.",
                    world,
                );
            }
            Status::Agreed => return self.back_out(family_told, world),
            // They may have committed already. Only their answer to our accept can say.
            Status::Confirming if !self.wants_cancel => {
                self.wants_cancel = true;
                world.tell("It will be cancelled as soon as the other family's server answers.");
            }
            status if status.is_over() || status == Status::Confirming => {}
            _ => {
                self.closure = Some(Closure::WeWithdrew);
                self.end(Status::Cancelled, "Withdrew from it.", world);
            }
        }
        Ok(())
    }

    /// Whether either run has. From then on a cancel would wipe out a favour that was really done.
    pub fn has_begun(&self, now: Timestamp) -> bool {
        self.ask.when <= now
            || self.binding().is_some_and(|deal| deal.slots().any(|slot| slot.when <= now))
    }

    pub(super) fn back_out(&mut self, family_told: bool, world: &mut World) -> Result<()> {
        if self.has_begun(world.now) {
            return Err(Refusal::conflict(
                "too_late",
                "A run in that agreement has already begun, so it cannot be cancelled. Contact the family yourself.",
            ));
        }
        let Some(exchange) = self.chosen_mut() else { return Ok(()) };
        let family = in_sentence(&exchange.family);
        // After an import they may be trusted again, but this thread stayed behind.
        let is_party = |peer: &&Peer| peer.wire_id == exchange.them;
        if world.peer(exchange.peer).filter(is_party).is_some_and(Peer::takes_cancels) {
            exchange.cancel(world);
        } else if !family_told {
            let message = format!(
                "There is no way to tell the server used by {family}, so the agreement still stands. Contact them yourself."
            );
            return Err(Refusal::conflict("contact_family", message)
                .advising("Once the person has told them, call again with family_told true."));
        }
        world.tell(format!("Backed out of the agreement with {family}."));
        self.must_contact_family = false;
        self.undo(Closure::WeBackedOut, world);
        Ok(())
    }
}

fn proposal_changed() -> Refusal {
    let message = "That proposal no longer stands: the offer or your calendar has changed. Nothing was approved or refused.";
    Refusal::conflict("proposal_changed", message).advising(
        "negotiation_status gives the current one. Ask the person again before you answer it.",
    )
}
