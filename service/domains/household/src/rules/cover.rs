//! What follows an agreement: the hand-over cards, and word of each run. None of it goes into the
//! history, so wiping it here wipes it.

use between_protocol::{FollowUp, Handover, Name, Report, Runs, Slot, Stage, Version};
use carryover_kernel::{Refusal, Result, Timestamp, Zone};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::exchange::OFFERS_LAST;
use super::{Booking, Negotiation, Status, World, in_sentence, wording};

/// After the last run.
pub(super) const DETAILS_KEPT_FOR: TimeDelta = TimeDelta::days(7);
const MOST_NOTES_A_RUN: usize = 30;
const MOST_NOTES_KEPT: usize = 100;

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cover {
    /// Whether they hold our card as it now is.
    pub card_has_arrived: bool,
    pub their_card: Option<Handover>,
    pub their_card_changed_at: Option<Timestamp>,
    /// In the order that they were dropped.
    pub dropped: Vec<Dropped>,
    /// The oldest first.
    pub said: Vec<Said>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    Us,
    Them,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    pub run: Timestamp,
    pub by: Party,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said {
    pub id: Name,
    pub run: Timestamp,
    pub by: Party,
    pub at: Timestamp,
    pub report: Report,
    /// It never got through.
    pub is_lost: bool,
}

impl Said {
    pub(super) fn new(id: Name, run: Timestamp, by: Party, at: Timestamp, report: Report) -> Self {
        Self { id, run, by, at, report, is_lost: false }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.report {
            Report::Note(text) => Some(text.as_str()),
            Report::Progress(_) => None,
        }
    }
}

impl Cover {
    pub(super) fn is_blank(&self) -> bool {
        *self == Self::default()
    }

    pub fn drop_of(&self, run: Timestamp) -> Option<&Dropped> {
        self.dropped.iter().find(|dropped| dropped.run == run)
    }

    pub fn reached(&self, run: Timestamp, stage: Stage) -> Option<Timestamp> {
        let is_it = |said: &&Said| said.run == run && said.report == Report::Progress(stage);
        self.said.iter().find(is_it).map(|said| said.at)
    }

    /// By the clock, or because its helper has said so.
    pub fn has_begun(&self, run: Timestamp, now: Timestamp) -> bool {
        run <= now || self.said.iter().any(|said| said.run == run && said.text().is_none())
    }

    pub(super) fn mark_lost(&mut self, id: &Name) {
        let ours = self.said.iter_mut().filter(|said| said.by == Party::Us && said.id == *id);
        ours.for_each(|said| said.is_lost = true);
    }

    pub(super) fn forget_theirs(&mut self) {
        self.their_card = None;
        self.said.retain(|said| said.by == Party::Us || said.text().is_none());
    }

    fn notes(&self) -> impl Iterator<Item = &Said> {
        self.said.iter().filter(|said| said.text().is_some())
    }

    fn has(&self, id: &Name, run: Timestamp, report: &Report) -> bool {
        match report {
            Report::Progress(stage) => self.reached(run, *stage).is_some(),
            Report::Note(_) => self.notes().any(|said| said.id == *id && said.report == *report),
        }
    }

    fn add(&mut self, said: Said) {
        self.said.push(said);
        if self.notes().count() > MOST_NOTES_KEPT {
            self.said.extract_if(.., |said| said.text().is_some()).next();
        }
    }
}

impl Negotiation {
    /// For when the card of our event is edited. Says whether it had been approved, and so goes to them.
    pub fn revise_card(&mut self, card: Option<Handover>, world: &mut World) -> bool {
        let is_wanted = self.last_own_run_ends().is_some_and(|end| end > world.now);
        let Some(proposal) = self.proposal.as_mut().filter(|it| is_wanted && it.handover != card)
        else {
            return false;
        };
        proposal.handover = card;
        world.tell("Changed the hand-over card.");
        if self.status == Status::Agreed {
            self.send_card(true, world);
        }
        true
    }

    /// The card of our event, while they are to take it.
    pub fn our_card(&self) -> Option<&Handover> {
        self.proposal.as_ref()?.handover.as_ref().filter(|_| !self.status.is_over())
    }

    /// Never before we have committed, though it may arrive sooner.
    pub fn their_card(&self) -> Option<&Handover> {
        self.cover.their_card.as_ref().filter(|_| self.status == Status::Agreed)
    }

    /// Whether our card is agreed but will not reach them unless the person sends it.
    pub fn card_goes_by_hand(&self, now: Timestamp) -> bool {
        self.status == Status::Agreed
            && self.our_card().is_some()
            && !self.cover.card_has_arrived
            && self.last_own_run_ends().is_some_and(|end| end > now)
            && self.chosen().is_some_and(|it| !it.is_sending_card() || it.obstacle.is_some())
    }

    /// The run that people would be asking about: today's, or else the next, or else the last.
    pub fn current_run(&self, now: Timestamp, zone: &Zone) -> Option<Booking> {
        let bookings = self.bookings();
        let is_done = |it: &Booking| self.cover.reached(it.slot.when, Stage::DroppedOff).is_some();
        let today: Vec<_> =
            bookings.iter().filter(|it| is_on_the_day(&it.slot, now, zone)).collect();
        let unfinished = today.iter().filter(|it| !is_done(it));
        let nearest = unfinished.min_by_key(|it| (it.slot.when - now).max(now - it.slot.end()));
        let next = || bookings.iter().find(|it| it.slot.when > now);
        nearest.or(today.last()).copied().or_else(next).or(bookings.last()).cloned()
    }

    /// Tells them how a run stands, or writes to them about it.
    pub fn report(&mut self, run: Timestamp, report: Report, world: &mut World) -> Result<()> {
        let mut id = world.new_name();
        if !self.check_report(&id, run, &report, Party::Us, world)? {
            return Ok(());
        }
        if let Some(exchange) = self.chosen_mut() {
            let follow_up = FollowUp::Report { run, at: world.now, report: report.clone() };
            let expires = world.now + OFFERS_LAST;
            let sent = world
                .can_reach(exchange, Version::Cover)
                .then(|| exchange.follow_up(follow_up, expires, world));
            id = sent.flatten().ok_or_else(|| {
                let family = in_sentence(&exchange.family);
                let message =
                    format!("The server used by {family} cannot take that. Contact them yourself.");
                Refusal::conflict("contact_family", message)
            })?;
        }
        self.note(Said::new(id, run, Party::Us, world.now, report), world);
        Ok(())
    }

    /// When something that we hold of theirs must next be wiped.
    pub fn forgets_at(&self) -> Option<Timestamp> {
        let card = self.cover.their_card.as_ref().map(|_| self.card_kept_until());
        let notes = self.cover.notes().next().map(|_| self.details_kept_until());
        card.into_iter().chain(notes).min()
    }

    pub(super) fn send_card(&mut self, changed: bool, world: &mut World) {
        let (card, expires) = (self.our_card().cloned(), self.last_own_run_ends());
        self.cover.card_has_arrived = false;
        let exchange = self.chosen_mut().filter(|it| world.can_reach(it, Version::Cover));
        if let Some((exchange, expires)) =
            exchange.zip(expires).filter(|_| changed || card.is_some())
        {
            exchange.follow_up(FollowUp::Handover { card, changed }, expires, world);
        }
    }

    /// Their thread has judged it already.
    pub(super) fn hear(&mut self, id: Name, follow_up: FollowUp, world: &mut World) {
        match follow_up {
            FollowUp::Handover { card, changed } => {
                let is_edit = changed || self.cover.their_card.is_some();
                self.cover.their_card = card.filter(|card| *card != Handover::default());
                self.cover.their_card_changed_at = is_edit.then_some(world.now);
                let what = if is_edit { "changed their" } else { "sent their" };
                world
                    .tell(format!("{} {what} hand-over card.", self.partner().unwrap_or_default()));
            }
            FollowUp::Drop(starts) => self.note_drop(&starts, Party::Them, world),
            FollowUp::Report { run, report, .. } if self.cover.has(&id, run, &report) => {}
            FollowUp::Report { run, at, report } => {
                self.note(Said::new(id, run, Party::Them, at.min(world.now), report), world);
            }
        }
    }

    /// Says whether it would be news.
    pub(super) fn check_report(
        &self,
        id: &Name,
        run: Timestamp,
        report: &Report,
        by: Party,
        world: &World,
    ) -> Result<bool> {
        self.check_agreed()?;
        let booking = self.bookings().into_iter().find(|it| it.slot.when == run);
        let booking = booking
            .ok_or_else(|| Refusal::conflict("run_dropped", "That run has been dropped."))?;
        let (slot, now) = (&booking.slot, world.now);
        let written = self.cover.notes().filter(|said| (said.run, said.by) == (run, by));
        match report {
            _ if self.cover.has(id, run, report) => Ok(false),
            Report::Progress(_) if booking.is_ours_to_take() != (by == Party::Us) => {
                Err(Refusal::conflict(
                    "not_your_run",
                    "Only whoever takes the run can say that it is collected or dropped off.",
                ))
            }
            Report::Progress(_)
                if now < slot.when && !is_on_the_day(slot, now, &world.diary.zone) =>
            {
                Err(Refusal::conflict("too_early", "That run is not today."))
            }
            _ if now >= self.details_kept_until() => {
                Err(Refusal::conflict("too_late", "The last run was over a week ago."))
            }
            Report::Note(_) if written.count() >= MOST_NOTES_A_RUN => Err(Refusal::limit_reached(
                MOST_NOTES_A_RUN,
                "You can send 30 messages about one run. Please phone instead.",
            )),
            _ => Ok(true),
        }
    }

    pub(super) fn note(&mut self, said: Said, world: &mut World) {
        let who = if said.by == Party::Us { "You" } else { self.partner().unwrap_or_default() };
        let what = match said.report {
            Report::Progress(Stage::Collected) => "marked “Collected” for",
            Report::Progress(Stage::DroppedOff) => "marked “Dropped off” for",
            Report::Note(_) => "sent a message about",
        };
        world.tell(format!("{who} {what} {}.", wording::day(said.run, &world.diary.zone)));
        self.cover.add(said);
    }

    pub(super) fn forget_what_is_due(&mut self, now: Timestamp) {
        if self.cover.their_card.is_some() && self.card_kept_until() <= now {
            self.cover.their_card = None;
        }
        if self.details_kept_until() <= now {
            self.cover.said.retain(|said| said.text().is_none());
        }
    }

    pub(super) fn check_agreed(&self) -> Result<()> {
        if self.status == Status::Agreed {
            return Ok(());
        }
        Err(Refusal::conflict("not_agreed", "That cover is not agreed, so it has no runs.")
            .advising("negotiation_status says how it stands."))
    }

    /// Messages outlast a cancellation, since the last may say why.
    pub fn details_kept_until(&self) -> Timestamp {
        let last = match (self.bookings().last(), self.deal()) {
            (Some(last), _) => last.slot.end(),
            (None, Some(deal)) => {
                deal.bookings().last().map_or(Timestamp::MIN_UTC, |it| it.slot.end())
            }
            (None, None) => self.ask.last().end(),
        };
        last + DETAILS_KEPT_FOR
    }

    fn card_kept_until(&self) -> Timestamp {
        self.binding()
            .and_then(|deal| self.card_wanted_until(&deal.we_take?))
            .unwrap_or(Timestamp::MIN_UTC)
    }

    /// For whoever takes those runs. Dropping all that were still to come is a cancellation too.
    pub(super) fn card_wanted_until(&self, kept: &Runs) -> Option<Timestamp> {
        let end = kept.last().end();
        let terms = &self.proposal.as_ref()?.terms;
        let half = terms.give.as_ref().filter(|give| give.includes(kept)).unwrap_or(&terms.ask);
        let is_ending = |it: &&Dropped| half.has_start(it.run) && it.run > end && it.at >= end;
        Some(self.cover.dropped.iter().find(is_ending).map_or(end + DETAILS_KEPT_FOR, |it| it.at))
    }

    fn last_own_run_ends(&self) -> Option<Timestamp> {
        Some(self.binding()?.own_runs()?.last().end())
    }
}

/// From that morning until well after it should have ended.
pub fn is_on_the_day(slot: &Slot, now: Timestamp, zone: &Zone) -> bool {
    let from = zone.midnight(zone.wall(slot.when).date()).min(slot.when - TimeDelta::hours(3));
    (from..slot.end() + TimeDelta::hours(6)).contains(&now)
}
