//! All that the engine is told, and all that it asks for besides messages.

use between_protocol::{Name, Runs, Version};
use carryover_kernel::{Id, Timestamp};
use chrono::TimeDelta;
use serde::Serialize;
use uuid::Uuid;

use super::{Diary, Exchange, Side};

pub type PeerId = Id<Peer>;

pub struct World {
    pub now: Timestamp,
    pub me: Name,
    /// Those that were removed too, since their threads must still be seen to an end.
    pub peers: Vec<Peer>,
    pub diary: Diary,
    /// How long to wait before answering a request, for demos.
    pub pace: TimeDelta,
    pub pick: Pick,
    /// Random, since the ids go on the wire.
    pub new_id: fn() -> Uuid,
    /// Sentences for the negotiation's feed.
    pub told: Vec<String>,
    pub postings: Vec<Posting>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Peer {
    pub id: PeerId,
    pub name: String,
    pub wire_id: Name,
    pub public_key: String,
    /// `None` for a household on this host.
    pub url: Option<String>,
    pub versions: Vec<i32>,
    /// Favours. Positive means that they owe us.
    pub balance: i64,
    pub is_removed: bool,
}

/// A line for the ledger.
#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    pub peer: PeerId,
    pub change: i32,
    pub note: String,
}

/// Legal moves, the rules' own favourite first. It is all that a chooser ever sees.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Choice {
    pub we_are: Side,
    pub ask: Runs,
    pub options: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Move {
    pub option: usize,
    pub give: Option<Runs>,
    pub balance: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    ByTheRules,
    /// There is a chooser, and the engine stops where it needs one.
    ByChooser,
    /// It has stopped there.
    Wanted(Choice),
    Made(Choice, usize),
}

impl Peer {
    pub fn speaks(&self, version: Version) -> bool {
        self.versions.contains(&(version as i32))
    }

    /// Whether their server can be sent that in the exchange. After an import they may be trusted
    /// again, but its thread stayed behind.
    pub fn can_hear(&self, exchange: &Exchange, version: Version) -> bool {
        self.wire_id == exchange.them && self.speaks(version)
    }
}

impl World {
    pub fn peer(&self, id: PeerId) -> Option<&Peer> {
        self.peers.iter().find(|peer| peer.id == id)
    }

    pub(super) fn can_reach(&self, exchange: &Exchange, version: Version) -> bool {
        self.peer(exchange.peer).is_some_and(|peer| peer.can_hear(exchange, version))
    }

    pub(super) fn balance(&self, id: PeerId) -> i64 {
        self.peer(id).map_or(0, |peer| peer.balance)
    }

    pub(super) fn new_name(&self) -> Name {
        Name::from_bits((self.new_id)().as_u128())
    }

    pub(super) fn tell(&mut self, sentence: impl Into<String>) {
        self.told.push(sentence.into());
    }

    /// `None` while the chooser has yet to be asked. A pick counts only for the very list that it saw.
    pub(super) fn choose(
        &mut self,
        we_are: Side,
        ask: &Runs,
        options: impl Iterator<Item = (Option<Runs>, i64)>,
    ) -> Option<usize> {
        let options =
            options.enumerate().map(|(option, (give, balance))| Move { option, give, balance });
        let choice = Choice { we_are, ask: ask.clone(), options: options.collect() };
        match &self.pick {
            Pick::ByChooser | Pick::Wanted(_) if choice.options.len() > 1 => {
                self.pick = Pick::Wanted(choice);
                None
            }
            Pick::Made(seen, picked) if *seen == choice && *picked < choice.options.len() => {
                Some(*picked)
            }
            _ => Some(0),
        }
    }
}
