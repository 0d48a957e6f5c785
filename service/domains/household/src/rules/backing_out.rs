//! Taking a yes back: for the whole agreement, for some of its runs, or because the household is
//! going. Call [`advance`](Negotiation::advance) after each.

use between_protocol::{FollowUp, Message, Offer, Runs, State, Version};
use carryover_kernel::text::listed;
use carryover_kernel::{Refusal, Result, Timestamp};

use super::cover::Dropped;
use super::exchange::{OFFERS_LAST, undoes};
use super::negotiation::Closure;
use super::{Exchange, Negotiation, Party, PeerId, Status, World, in_sentence, wording};

/// What a household that is being deleted has to say in one thread, or to a guest.
pub struct Parting {
    pub peer: Option<PeerId>,
    /// In order. They have been told if any is acknowledged.
    pub offers: Vec<Offer>,
    /// Whoever would otherwise go on counting on a run.
    pub relying: Option<String>,
}

impl Negotiation {
    /// `family_told` undoes our side alone, with someone whom no message of ours can reach.
    pub fn cancel(&mut self, family_told: bool, world: &mut World) -> Result<()> {
        // The person is then speaking of the dropped runs, and never of those that stand.
        let is_about_drops = self.status == Status::Agreed
            && !self.cover.dropped.is_empty()
            && self.chosen().is_none_or(|exchange| world.can_reach(exchange, Version::Cover));
        match self.status {
            _ if family_told && self.only_awaits_telling(world.now) => self.mark_told(world),
            _ if family_told && is_about_drops && !self.starts_ahead(world.now).is_empty() => {
                let message =
                    "Nobody is waiting to be told of a dropped run, so nothing was changed.";
                return Err(Refusal::conflict("clarification_needed", message)
                    .advising("To cancel all the runs that are to come, leave family_told out."));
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
            Status::Agreed if self.is_standing() && self.has_begun(world.now) => {
                return self.drop_runs(&self.starts_ahead(world.now), family_told, world);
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

    /// Takes those runs out of the agreement, and leaves the rest.
    pub fn drop_runs(
        &mut self,
        starts: &[Timestamp],
        family_told: bool,
        world: &mut World,
    ) -> Result<()> {
        if !self.check_droppable(starts, world.now)? {
            if family_told && self.must_contact_family {
                self.mark_told(world);
            }
            return Ok(());
        }
        if self.bookings().iter().all(|booking| starts.contains(&booking.slot.when)) {
            return self.back_out(family_told, world);
        }
        if let Some(exchange) = self.exchange_to_tell(Version::Cover, family_told, world)? {
            exchange.follow_up(FollowUp::Drop(starts.into()), world.now + OFFERS_LAST, world);
        }
        self.note_drop(starts, Party::Us, world);
        Ok(())
    }

    /// Says whether any of them has yet to be dropped.
    pub(super) fn check_droppable(&self, starts: &[Timestamp], now: Timestamp) -> Result<bool> {
        let cover = &self.cover;
        let is_repeat =
            !cover.dropped.is_empty() && starts.iter().all(|at| cover.drop_of(*at).is_some());
        if is_repeat || self.status.is_over() {
            return Ok(false);
        }
        self.check_agreed()?;
        let has_begun =
            starts.is_empty() || starts.iter().any(|start| cover.has_begun(*start, now));
        if has_begun { Err(too_late()) } else { Ok(true) }
    }

    /// Whether `family_told` would only close the reminder to contact them, and undo nothing.
    pub fn only_awaits_telling(&self, now: Timestamp) -> bool {
        self.must_contact_family
            && (self.status.is_over() || self.has_begun(now) || !self.cover.dropped.is_empty())
    }

    fn mark_told(&mut self, world: &mut World) {
        self.must_contact_family = false;
        world.tell("Told them in person.");
    }

    /// Whether any run has. From then on a cancel would wipe out a favour that was really done.
    pub fn has_begun(&self, now: Timestamp) -> bool {
        match self.bookings()[..] {
            [] => self.ask.first().when <= now,
            ref bookings => bookings.iter().any(|it| self.cover.has_begun(it.slot.when, now)),
        }
    }

    /// Whether all the runs that were still to come have been dropped.
    pub fn was_ended_early(&self) -> bool {
        let Some(last) = self.bookings().pop().map(|booking| booking.slot.when) else {
            return false;
        };
        self.cover.dropped.iter().any(|it| it.run > last && self.cover.has_begun(last, it.at))
    }

    /// Earlier releases noted no closure, so this is all that tells their cancellations apart.
    pub fn was_agreed(&self) -> bool {
        self.chosen().is_some_and(|exchange| exchange.thread.state() == State::Cancelled)
    }

    pub fn is_standing(&self) -> bool {
        self.proposal.as_ref().map_or(self.ask.is_standing(), |it| it.terms.is_standing())
    }

    pub fn starts_ahead(&self, now: Timestamp) -> Vec<Timestamp> {
        self.bookings()
            .iter()
            .map(|booking| booking.slot.when)
            .filter(|start| !self.cover.has_begun(*start, now))
            .collect()
    }

    /// Ends all that is still open or to come. No answer will be heard, so nothing waits for one.
    pub fn leave(mut self, world: &mut World) -> Vec<Parting> {
        let ahead = self.starts_ahead(world.now);
        let is_relied_on = !ahead.is_empty() || self.chosen().is_some_and(Exchange::is_cancelling);
        let relying = self.partner().filter(|_| is_relied_on).map(str::to_owned);
        let is_committed = self.status == Status::Agreed;
        if is_committed {
            // If it cannot be done, nothing is queued, and they count as not told.
            _ = self.drop_runs(&ahead, false, world);
        }
        let chosen = self.chosen().map(|exchange| exchange.id);
        let parting = |exchange: &Exchange| {
            let queued = exchange.outbox.iter().map(|queued| queued.dated(world.now));
            let mut offers: Vec<_> =
                queued.filter(|it| it.message == Message::Decline || undoes(&it.message)).collect();
            let thread = &exchange.thread;
            if thread.is_live() || (thread.state() == State::Agreed && !self.is_settled()) {
                offers.push(exchange.last_word(Message::Decline, world));
            }
            // Their yes may be on its way, and then they refuse a decline.
            let may_be_confirming =
                !is_committed && thread.is_accepted_by(&world.me) && !offers.is_empty();
            if may_be_confirming
                && thread.state() != State::Cancelled
                && world.can_reach(exchange, Version::Cancelling)
            {
                offers
                    .push(exchange.last_word(Message::Cancel(thread.standing().id.clone()), world));
            }
            let relying = relying.clone().filter(|_| chosen == Some(exchange.id));
            Parting { peer: Some(exchange.peer), offers, relying }
        };
        match self.guest {
            Some(_) => vec![Parting { peer: None, offers: Vec::new(), relying }],
            None => self.exchanges.iter().map(parting).collect(),
        }
    }

    fn back_out(&mut self, family_told: bool, world: &mut World) -> Result<()> {
        if self.has_begun(world.now) {
            return Err(too_late());
        }
        self.must_contact_family = false;
        if let Some(exchange) = self.exchange_to_tell(Version::Cancelling, family_told, world)? {
            exchange.cancel(world);
        }
        let family = in_sentence(self.partner().unwrap_or_default());
        world.tell(format!("Backed out of the agreement with {family}."));
        self.undo(Closure::WeBackedOut, world);
        Ok(())
    }

    /// `None` if it falls to the person to tell them.
    fn exchange_to_tell(
        &mut self,
        version: Version,
        family_told: bool,
        world: &World,
    ) -> Result<Option<&mut Exchange>> {
        match self.chosen() {
            Some(exchange) if world.can_reach(exchange, version) => Ok(self.chosen_mut()),
            _ if family_told => Ok(None),
            Some(exchange) => {
                let message = format!(
                    "There is no way to tell the server used by {}, so the agreement still stands. Contact them yourself.",
                    in_sentence(&exchange.family)
                );
                Err(Refusal::conflict("contact_family", message)
                    .advising("Once the person has told them, call again with family_told true."))
            }
            // A guest's link shows it, but nothing makes them look.
            None => {
                self.must_contact_family = true;
                Ok(None)
            }
        }
    }

    /// Two drops of one run may cross, and it counts once.
    pub(super) fn note_drop(&mut self, starts: &[Timestamp], by: Party, world: &mut World) {
        let mut dropped = self.bookings();
        dropped.retain(|booking| starts.contains(&booking.slot.when));
        if dropped.is_empty() {
            return;
        }
        self.post(&dropped, -1, world);
        let days = listed(dropped.iter().map(|it| wording::day(it.slot.when, &world.diary.zone)));
        world.tell(match by {
            Party::Us => format!("Dropped {days}."),
            Party::Them => format!("{} dropped {days}.", self.partner().unwrap_or_default()),
        });
        let at = world.now;
        self.cover.dropped.extend(dropped.iter().map(|it| Dropped { run: it.slot.when, by, at }));
        let has_run_ahead = |runs: &Runs| runs.last().end() > at;
        if !self.binding().is_some_and(|deal| deal.own_runs().is_some_and(has_run_ahead)) {
            self.chosen_mut().into_iter().for_each(Exchange::hold_back_cards);
        }
    }

    pub(super) fn end_if_all_dropped(&mut self, world: &mut World) {
        let last = self.cover.dropped.last().filter(|_| self.status == Status::Agreed);
        match last.filter(|_| self.bookings().is_empty()).map(|last| last.by) {
            Some(Party::Us) => self.undo(Closure::WeBackedOut, world),
            Some(Party::Them) => self.undo(Closure::TheyBackedOut, world),
            None => {}
        }
    }

    pub(super) fn undo(&mut self, closure: Closure, world: &mut World) {
        self.closure = Some(closure);
        self.post(&self.bookings(), -1, world);
        self.chosen_mut().into_iter().for_each(Exchange::hold_back_cards);
        let favours = if self.guest.is_some() { "" } else { ", and so are its favours" };
        self.end(Status::Cancelled, &format!("The agreement is cancelled{favours}."), world);
    }
}

fn too_late() -> Refusal {
    Refusal::conflict(
        "too_late",
        "A run in that agreement has already begun, so it cannot be cancelled. Contact the family yourself.",
    )
}
