//! One request and all that follows it. Each party keeps a copy, and applies its own offers to it
//! as it sends them.

use serde::{Deserialize, Serialize};

use crate::{FollowUp, Message, Name, Offer, Refusal, Report, Runs, Terms, Timestamp};

const MOST_COUNTERS: u8 = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thread {
    id: Name,
    asker: Name,
    helper: Name,
    state: State,
    standing: Standing,
    counters: u8,
    accepted_by: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Open,
    HalfAccepted,
    /// Both accepts are applied. A party may commit only once its own is also acknowledged.
    Agreed,
    Declined,
    Expired,
    Cancelled,
}

/// The latest request or counter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub id: Name,
    pub author: Name,
    pub terms: Terms,
    pub expires: Timestamp,
}

impl Thread {
    /// For an offer whose thread is not known.
    pub fn open(offer: &Offer) -> Result<Self, Refusal> {
        check_parties_differ(offer)?;
        let Message::Request(terms) = &offer.message else { return Err(Refusal::NoThread) };
        Ok(Self {
            id: offer.thread.clone(),
            asker: offer.from.clone(),
            helper: offer.to.clone(),
            state: State::Open,
            standing: Standing::of(offer, terms),
            counters: 0,
            accepted_by: Vec::new(),
        })
    }

    /// A refused offer changes nothing.
    pub fn apply(&mut self, offer: &Offer, now: Timestamp) -> Result<(), Refusal> {
        check_parties_differ(offer)?;
        refuse_if(offer.thread != self.id, Refusal::WrongThread)?;
        let is_party = |name: &Name| *name == self.asker || *name == self.helper;
        refuse_if(!is_party(&offer.from) || !is_party(&offer.to), Refusal::NotAParty)?;

        match (self.state, &offer.message) {
            // Two cancels can cross, and then each finds its wish already granted.
            (State::Agreed | State::Cancelled, Message::Cancel(agreed)) => {
                refuse_if(*agreed != self.standing.id, Refusal::StaleRef)?;
                self.state = State::Cancelled;
            }
            (State::Agreed, Message::FollowUp(agreed, follow_up)) => {
                refuse_if(*agreed != self.standing.id, Refusal::StaleRef)?;
                self.check_follow_up(&offer.from, follow_up)?;
            }
            (State::Agreed | State::Declined | State::Cancelled, _) => {
                return Err(Refusal::ThreadClosed);
            }
            (state, _) if state == State::Expired || self.standing.expires <= now => {
                return Err(Refusal::Expired);
            }
            (_, Message::Request(_)) => return Err(Refusal::DuplicateRequest),
            (_, Message::Counter(terms)) => {
                self.check_counter(&offer.from)?;
                refuse_if(!self.standing.terms.ask.includes(&terms.ask), Refusal::AskChanged)?;
                self.standing = Standing::of(offer, terms);
                self.counters += 1;
            }
            (state, Message::Accept(accepted)) => {
                refuse_if(*accepted != self.standing.id, Refusal::StaleRef)?;
                refuse_if(self.is_accepted_by(&offer.from), Refusal::DuplicateAccept)?;
                self.accepted_by.push(offer.from.clone());
                self.state = if state == State::Open { State::HalfAccepted } else { State::Agreed };
            }
            (_, Message::Decline) => self.state = State::Declined,
            (_, Message::Cancel(_) | Message::FollowUp(..)) => return Err(Refusal::StaleRef),
        }
        Ok(())
    }

    fn check_follow_up(&self, from: &Name, follow_up: &FollowUp) -> Result<(), Refusal> {
        let Terms { ask, give } = &self.standing.terms;
        let (own, taken) = if *from == self.asker {
            (Some(ask), give.as_ref())
        } else {
            (give.as_ref(), Some(ask))
        };
        let is_in = |runs: Option<&Runs>, start| runs.is_some_and(|runs| runs.has_start(start));
        let is_unknown = |start: &Timestamp| !is_in(own, *start) && !is_in(taken, *start);
        match follow_up {
            FollowUp::Handover { .. } => refuse_if(own.is_none(), Refusal::WrongParty),
            FollowUp::Drop(starts) => refuse_if(starts.iter().any(is_unknown), Refusal::UnknownRun),
            FollowUp::Report { run: start, report, .. } => {
                refuse_if(is_unknown(start), Refusal::UnknownRun)?;
                let is_progress = matches!(report, Report::Progress(_));
                refuse_if(is_progress && !is_in(taken, *start), Refusal::WrongParty)
            }
        }
    }

    /// For a copy that is kept only as a record. Nobody is a party to it any more, so it takes no offer.
    pub fn forget_parties(&mut self) {
        let parties = [&mut self.asker, &mut self.helper, &mut self.standing.author];
        parties
            .into_iter()
            .chain(&mut self.accepted_by)
            .for_each(|name| *name = Name::from_bits(0));
    }

    /// Why that party could not counter now, if there is a reason.
    pub fn check_counter(&self, party: &Name) -> Result<(), Refusal> {
        refuse_if(self.state == State::HalfAccepted, Refusal::AlreadyAccepted)?;
        refuse_if(*party == self.standing.author, Refusal::OwnOffer)?;
        refuse_if(self.counters >= MOST_COUNTERS, Refusal::RoundCap)
    }

    /// Ends it if its standing offer has run out. One with both accepts never does.
    pub fn lapse(&mut self, now: Timestamp) {
        if self.is_live() && self.standing.expires <= now {
            self.state = State::Expired;
        }
    }

    /// For when the other party has given one of our offers a [final](Refusal::is_final) refusal,
    /// so that the two copies can never again be the same.
    pub fn abandon(&mut self, refusal: Refusal) {
        if self.is_live() || self.state == State::Agreed {
            self.state = if refusal == Refusal::Expired { State::Expired } else { State::Declined };
        }
    }

    pub fn id(&self) -> &Name {
        &self.id
    }

    pub fn state(&self) -> State {
        self.state
    }

    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    pub fn is_live(&self) -> bool {
        matches!(self.state, State::Open | State::HalfAccepted)
    }

    pub fn is_accepted_by(&self, party: &Name) -> bool {
        self.accepted_by.contains(party)
    }
}

impl Standing {
    fn of(offer: &Offer, terms: &Terms) -> Self {
        Self {
            id: offer.id.clone(),
            author: offer.from.clone(),
            terms: terms.clone(),
            expires: offer.expires,
        }
    }
}

fn check_parties_differ(offer: &Offer) -> Result<(), Refusal> {
    refuse_if(offer.from == offer.to, Refusal::SelfOffer)
}

fn refuse_if(is_wrong: bool, refusal: Refusal) -> Result<(), Refusal> {
    if is_wrong { Err(refusal) } else { Ok(()) }
}
