//! One thread with one family: our copy of it, what we have yet to deliver, and when it is safe to commit.

use std::collections::VecDeque;

use between_protocol::{Message, Name, Offer, Refusal, State, Terms, Thread};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Peer, PeerId, World, in_sentence};

pub type ExchangeId = Id<Exchange>;

const OFFERS_LAST: TimeDelta = TimeDelta::hours(24);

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

/// What came of one attempt to deliver an offer.
#[derive(Clone, Debug, PartialEq)]
pub enum Delivery {
    Acknowledged,
    Refused(Refusal),
    /// It may or may not have arrived.
    Unknown(String),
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

    /// Whether a cancel of ours has yet to reach them.
    pub fn is_cancelling(&self) -> bool {
        self.outbox.iter().any(|queued| matches!(queued.offer.message, Message::Cancel(_)))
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
        let offer = self.outbox.front()?.offer.clone();
        // A cancel must get through however late, or the two ledgers would differ for good.
        let expires = if matches!(offer.message, Message::Cancel(_)) {
            now + OFFERS_LAST
        } else {
            offer.expires
        };
        Some(Offer { sent_at: now, expires, ..offer })
    }

    /// Returns the message if it was refused for good. Word of any offer but the first is stale.
    pub(super) fn delivered(
        &mut self,
        offer_id: &Name,
        delivery: &Delivery,
        world: &mut World,
    ) -> Option<Message> {
        let is_confirming = self.thread.state() == State::Agreed;
        let first = self.outbox.front_mut().filter(|first| first.offer.id == *offer_id)?;
        let is_cancel = matches!(first.offer.message, Message::Cancel(_));
        match *delivery {
            Delivery::Acknowledged => {
                self.accept_acknowledged |= matches!(first.offer.message, Message::Accept(_));
            }
            // Only that copy of a cancel had run out, and the next is dated afresh.
            Delivery::Refused(refusal)
                if refusal.is_final() && !(is_cancel && refusal == Refusal::Expired) =>
            {
                let refused = self.outbox.pop_front()?.offer.message;
                if self.thread.is_live() || is_confirming {
                    self.thread.abandon(refusal);
                    self.ending = Some(if refusal == Refusal::Expired {
                        Ending::Lapsed
                    } else {
                        Ending::TheyDeclined
                    });
                    self.outbox.clear();
                }
                return Some(refused);
            }
            _ if first.offer.expires <= world.now && !is_confirming && !is_cancel => {}
            _ => {
                first.failures = first.failures.saturating_add(1);
                first.due_at = world.now + back_off(world.now - first.offer.sent_at);
                if first.failures == 1 && first.offer.message != Message::Decline {
                    world.tell(format!(
                        "Could not get through to {}, and will keep trying.",
                        in_sentence(&self.family)
                    ));
                }
                return None;
            }
        }
        self.outbox.pop_front();
        None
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
    let swap = terms.give.as_ref().map(|give| give.when).filter(|start| *start > from);
    swap.into_iter().fold(terms.ask.when.min(from + OFFERS_LAST), Timestamp::min)
}

/// By how long it has been trying, so that an outage is over soon after the network is back.
fn back_off(trying_for: TimeDelta) -> TimeDelta {
    (trying_for / 8).clamp(TimeDelta::seconds(1), TimeDelta::hours(1))
}
