//! Asking one person who has no workspace, by a link. It is a negotiation like any other, so the
//! one calendar that keeps two families from being booked for a run keeps a guest from it too.

use between_protocol::{Handover, Name, Report, Runs, Terms};
use carryover_kernel::{Refusal, Result, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Negotiation, Party, Said, Status, World, in_sentence};

const TIME_TO_ANSWER: TimeDelta = TimeDelta::days(7);

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub name: String,
    pub asked_at: Timestamp,
    pub answer: Option<bool>,
}

impl Guest {
    /// A yes waits to be confirmed until the run begins.
    pub(super) fn lapses_at(&self, ask: &Runs) -> Timestamp {
        let start = ask.first().when;
        if self.answer == Some(true) { start } else { start.min(self.asked_at + TIME_TO_ANSWER) }
    }
}

impl Negotiation {
    /// Also when they are given a new link. The old one may have been in the wrong hands, so an
    /// answer that has not been confirmed goes with it.
    pub fn ask_guest(&mut self, name: String, world: &mut World) {
        let answer = self.guest_answer().filter(|_| self.status == Status::Agreed);
        let (whom, runs) = (in_sentence(&name), world.diary.words_for(&self.ask));
        world.tell(match self.guest {
            None => format!("Made a link that asks {whom} to take {runs}."),
            Some(_) => format!("Made a new link for {whom}. The old one no longer works."),
        });
        self.guest = Some(Guest { name, asked_at: world.now, answer });
    }

    pub fn guest_answer(&self) -> Option<bool> {
        self.guest.as_ref()?.answer
    }

    /// They may change their mind until the yes is confirmed, and back out after.
    pub fn guest_answers(&mut self, is_yes: bool, world: &mut World) -> Result<()> {
        self.advance(world);
        if self.status == Status::Agreed {
            return if is_yes {
                Ok(())
            } else {
                self.guest_drops(&self.starts_ahead(world.now), world)
            };
        }
        if self.status.is_over() && is_yes {
            return Err(Refusal::conflict("proposal_expired", "This is no longer needed."));
        }
        let is_open = !self.status.is_over();
        if let Some(guest) = self.guest.as_mut().filter(|it| is_open && it.answer != Some(is_yes)) {
            guest.answer = Some(is_yes);
            world.tell(format!("{} said {}.", guest.name, if is_yes { "yes" } else { "no" }));
        }
        Ok(())
    }

    /// For when their link is revoked, after which they could not see a run through.
    pub fn dismiss_guest(&mut self, world: &mut World) -> Result<()> {
        world.tell("Revoked the link.");
        let is_past_undoing =
            self.status == Status::Agreed && self.starts_ahead(world.now).is_empty();
        if is_past_undoing { Ok(()) } else { self.cancel(false, world) }
    }

    pub fn guest_drops(&mut self, starts: &[Timestamp], world: &mut World) -> Result<()> {
        if self.check_droppable(starts, world.now)? {
            self.note_drop(starts, Party::Them, world);
        }
        Ok(())
    }

    /// `id` is the same when a form is sent twice.
    pub fn guest_reports(
        &mut self,
        id: Name,
        run: Timestamp,
        report: Report,
        world: &mut World,
    ) -> Result<()> {
        if self.check_report(&id, run, &report, Party::Them, world)? {
            self.note(Said::new(id, run, Party::Them, world.now, report), world);
        }
        Ok(())
    }

    /// What their link shows, for as long as a family's server would keep it.
    pub fn card_for_guest(&self, now: Timestamp) -> Option<&Handover> {
        let deal = self.binding().filter(|deal| deal.is_agreed)?;
        let until = self.card_wanted_until(deal.own_runs()?)?;
        self.our_card().filter(|_| now < until)
    }

    /// Whether their yes cannot be confirmed just now, since a family has been approved for the run.
    pub fn guest_is_in_reserve(&self) -> bool {
        self.status == Status::Negotiating && self.guest_answer() == Some(true)
    }

    /// A family's hold may yet fall through, so only its agreement ends the request.
    pub(super) fn advance_with_guest(&mut self, world: &mut World) {
        let id = self.id;
        let rival = |event: &_, slot: &_, world: &World| {
            let entry = world.diary.entry_for(event, slot)?;
            Some(world.diary.rival_for(entry, id).map(|booking| booking.is_agreed))
        };
        let is_wanted = |event: &_, slot: &_, world: &World| {
            rival(event, slot, world).is_some_and(|it| it != Some(true))
        };
        if !self.keep_to(is_wanted, world) {
            return;
        }
        let Some((guest, event)) = self.guest.as_ref().zip(self.event.as_ref()) else { return };
        if guest.lapses_at(&self.ask) <= world.now {
            return self.end(Status::Expired, "The link ran out.", world);
        }
        let is_held = self.ask.slots().any(|slot| rival(event, &slot, world) != Some(None));
        self.status = match guest.answer {
            Some(true) if !is_held => Status::ProposalReady,
            Some(false) => Status::NoHelpFound,
            _ => Status::Negotiating,
        };
        let terms = Terms { ask: self.ask.clone(), give: None };
        if self.status != Status::ProposalReady {
            self.proposal = None;
        } else if self.proposal.as_ref().is_none_or(|shown| shown.terms != terms) {
            let why = format!(
                "Whoever has the link for {} said yes. Once you approve, that link shows them the details.",
                in_sentence(&guest.name)
            );
            self.proposal = Some(self.draft(terms, why, world));
        }
    }
}
