//! One thread with one family: our copy of it, what we have yet to deliver, and when it is safe to commit.

use std::collections::VecDeque;

use between_protocol::{FollowUp, Message, Name, Offer, Refusal, State, Terms, Thread};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Peer, PeerId, World, in_sentence};

pub type ExchangeId = Id<Exchange>;

pub(super) const OFFERS_LAST: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    pub id: ExchangeId,
    pub peer: PeerId,
    pub family: String,
    pub them: Name,
    pub thread: Thread,
    /// When the standing offer was made or heard.
    pub standing_since: Timestamp,
    /// In order. Only the first is ever on its way.
    pub outbox: VecDeque<Queued>,
    pub accept_acknowledged: bool,
    pub ending: Option<Ending>,
    pub was_proposed: bool,
    /// Why our last attempt did not get through, if it did not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queued {
    /// Its `sent_at` is when it was queued.
    pub offer: Offer,
    pub due_at: Timestamp,
    pub failures: u32,
}

/// How a thread came to nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    WeDeclined,
    TheyDeclined,
    Lapsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    NoAnswer,
    /// They have not added our card, have removed us, or are gone.
    NotTrusted,
}

/// What came of one attempt to deliver an offer.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Acknowledged,
    Refused(Refusal),
    /// It may or may not have arrived.
    Unknown(String),
}

impl Queued {
    pub(super) fn dated(&self, now: Timestamp) -> Offer {
        let offer = self.offer.clone();
        let expires = if undoes(&offer.message) { now + OFFERS_LAST } else { offer.expires };
        Offer { sent_at: now, expires, ..offer }
    }
}

impl Exchange {
    pub(super) fn opened_by(request: &Offer, peer: &Peer, world: &World) -> Result<Self, Refusal> {
        Ok(Self {
            id: Id::from_uuid((world.new_id)()),
            peer: peer.id,
            family: peer.name.clone(),
            them: peer.wire_id.clone(),
            thread: Thread::open(request)?,
            standing_since: world.now,
            outbox: VecDeque::new(),
            accept_acknowledged: false,
            ending: None,
            was_proposed: false,
            obstacle: None,
        })
    }

    pub(super) fn request(terms: Terms, peer: &Peer, world: &World) -> Option<Self> {
        let expires = expiry(&terms, world.now);
        let request =
            offer(world.new_name(), &peer.wire_id, expires, Message::Request(terms), world);
        let mut exchange = Self::opened_by(&request, peer, world).ok()?;
        exchange.queue(request);
        Some(exchange)
    }

    pub fn terms(&self) -> &Terms {
        &self.thread.standing().terms
    }

    /// Whether a cancel or a drop of ours has yet to reach them.
    pub fn is_cancelling(&self) -> bool {
        self.outbox.iter().any(|queued| undoes(&queued.offer.message))
    }

    pub fn was_declined(&self) -> bool {
        matches!(self.ending, Some(Ending::WeDeclined | Ending::TheyDeclined))
    }

    pub fn is_sending_card(&self) -> bool {
        self.outbox.iter().any(|queued| is_card(&queued.offer.message))
    }

    pub fn is_sending(&self, offer: &Name) -> bool {
        self.outbox.iter().any(|queued| queued.offer.id == *offer)
    }

    /// Whether the standing offer has their word behind it.
    pub(super) fn is_theirs(&self) -> bool {
        self.thread.standing().author == self.them || self.thread.is_accepted_by(&self.them)
    }

    /// The one test for committing. Holding their accept is not enough, since ours may yet be refused.
    pub(super) fn is_confirmed(&self) -> bool {
        self.thread.state() == State::Agreed && self.accept_acknowledged
    }

    /// Sooner than its offer says, if the other side has been too generous.
    pub fn lapses_at(&self) -> Timestamp {
        self.thread.standing().expires.min(expiry(self.terms(), self.standing_since))
    }

    pub(super) fn counter(&mut self, terms: Terms, world: &World) -> bool {
        let is_sent = self.send(expiry(&terms, world.now), Message::Counter(terms), world);
        if is_sent {
            self.standing_since = world.now;
        }
        is_sent
    }

    pub(super) fn accept(&mut self, world: &World) -> bool {
        self.send(self.lapses_at(), Message::Accept(self.thread.standing().id.clone()), world)
    }

    /// Does nothing to a thread that has ended, or that has both accepts.
    pub(super) fn decline(&mut self, world: &World) {
        if self.send(
            self.thread.standing().expires.min(world.now + OFFERS_LAST),
            Message::Decline,
            world,
        ) {
            self.ending = Some(Ending::WeDeclined);
        }
    }

    pub(super) fn cancel(&mut self, world: &World) {
        self.send(
            world.now + OFFERS_LAST,
            Message::Cancel(self.thread.standing().id.clone()),
            world,
        );
    }

    /// Returns the offer's id. One that undoes nothing is given up at `expires`.
    pub(super) fn follow_up(
        &mut self,
        follow_up: FollowUp,
        expires: Timestamp,
        world: &World,
    ) -> Option<Name> {
        let message = Message::FollowUp(self.thread.standing().id.clone(), follow_up);
        self.send(expires, message, world).then(|| Some(self.outbox.back()?.offer.id.clone()))?
    }

    pub(super) fn hold_back_cards(&mut self) {
        self.outbox.retain(|queued| !is_card(&queued.offer.message));
    }

    /// One that our copy of the thread does not judge, and that is not queued.
    pub(super) fn last_word(&self, message: Message, world: &World) -> Offer {
        offer(self.thread.id().clone(), &self.them, world.now + OFFERS_LAST, message, world)
    }

    /// Ends our copy of the thread, and sends nothing more.
    pub(super) fn give_up(&mut self) {
        self.thread.abandon(Refusal::ThreadClosed);
        self.outbox.clear();
        self.ending = Some(Ending::WeDeclined);
    }

    pub(super) fn lapse_if_due(&mut self, world: &World) {
        if self.thread.is_live() && self.lapses_at() <= world.now {
            self.thread.lapse(world.now);
            self.decline(world);
            self.ending = Some(Ending::Lapsed);
        }
    }

    pub(super) fn receive(&mut self, offer: &Offer, now: Timestamp) -> Result<(), Refusal> {
        self.thread.apply(offer, now)?;
        match offer.message {
            Message::Counter(_) => self.standing_since = now,
            Message::Decline => self.ending = Some(Ending::TheyDeclined),
            _ => {}
        }
        // They can be reached again, so there is no more cause to hold back.
        if let Some(first) = self.outbox.front_mut().filter(|first| first.failures > 0) {
            first.due_at = now;
        }
        Ok(())
    }

    /// The first offer in the outbox, as it should be signed now.
    pub fn next_to_send(&self, now: Timestamp) -> Option<Offer> {
        self.outbox.front().map(|first| first.dated(now))
    }

    /// Returns the offer once that settles it, for better or worse. Word of any but the first is stale.
    pub(super) fn delivered(
        &mut self,
        offer_id: &Name,
        delivery: &Delivery,
        world: &mut World,
    ) -> Option<Offer> {
        let first = self.outbox.front_mut().filter(|first| first.offer.id == *offer_id)?;
        let Offer { message, sent_at, expires, .. } = &first.offer;
        let is_accept = matches!(message, Message::Accept(_));
        let is_confirming =
            self.thread.state() == State::Agreed && !matches!(message, Message::FollowUp(..));
        self.obstacle = None;
        match *delivery {
            Delivery::Acknowledged => self.accept_acknowledged |= is_accept,
            // Only that copy of a cancel had run out, and the next is dated afresh.
            Delivery::Refused(refusal)
                if refusal.is_final() && !(undoes(message) && refusal == Refusal::Expired) =>
            {
                if self.thread.is_live() || is_confirming {
                    self.thread.abandon(refusal);
                    let has_lapsed = refusal == Refusal::Expired;
                    self.ending =
                        Some(if has_lapsed { Ending::Lapsed } else { Ending::TheyDeclined });
                    self.outbox.truncate(1);
                }
            }
            _ => {
                self.obstacle = Some(match delivery {
                    Delivery::Refused(Refusal::UnknownSender | Refusal::BadSignature) => {
                        Obstacle::NotTrusted
                    }
                    _ => Obstacle::NoAnswer,
                });
                if world.now < *expires || is_confirming || undoes(message) {
                    if first.failures == 0 && *message != Message::Decline {
                        let family = in_sentence(&self.family);
                        world.tell(format!(
                            "Could not get through to {family}, and will keep trying."
                        ));
                    }
                    first.due_at = world.now + back_off(world.now - *sent_at);
                    first.failures = first.failures.saturating_add(1);
                    return None;
                }
            }
        }
        self.outbox.pop_front().map(|settled| settled.offer)
    }

    /// Our own copy of the thread judges it first, so nothing goes out that the rules would refuse.
    fn send(&mut self, expires: Timestamp, message: Message, world: &World) -> bool {
        let offer = offer(self.thread.id().clone(), &self.them, expires, message, world);
        let is_legal = self.thread.apply(&offer, world.now).is_ok();
        if is_legal {
            self.queue(offer);
        }
        is_legal
    }

    fn queue(&mut self, offer: Offer) {
        self.outbox.push_back(Queued { due_at: offer.sent_at, offer, failures: 0 });
    }
}

/// These must get through however late, or the two ledgers would differ for good.
pub(super) fn undoes(message: &Message) -> bool {
    matches!(message, Message::Cancel(_) | Message::FollowUp(_, FollowUp::Drop(_)))
}

fn is_card(message: &Message) -> bool {
    matches!(message, Message::FollowUp(_, FollowUp::Handover { .. }))
}

fn offer(thread: Name, to: &Name, expires: Timestamp, message: Message, world: &World) -> Offer {
    Offer {
        id: world.new_name(),
        thread,
        from: world.me.clone(),
        to: to.clone(),
        sent_at: world.now,
        expires,
        message,
    }
}

/// A swap that has begun already is a clash to be answered, and does not end the thread.
fn expiry(terms: &Terms, from: Timestamp) -> Timestamp {
    let swap = terms.give.as_ref().map(|give| give.first().when).filter(|start| *start > from);
    swap.into_iter().fold(terms.ask.first().when.min(from + OFFERS_LAST), Timestamp::min)
}

/// By how long it has been trying, so that an outage is over soon after the network is back.
fn back_off(trying_for: TimeDelta) -> TimeDelta {
    (trying_for / 8).clamp(TimeDelta::seconds(1), TimeDelta::hours(1))
}
