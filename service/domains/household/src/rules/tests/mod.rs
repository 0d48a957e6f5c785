//! Whole households in memory, doing with the rules what the store, the courier and the receiver do.

mod engine;
mod following;
mod simulation;

use std::collections::HashSet;
use std::sync::Arc;

use between_protocol::{Handover, Name, Offer, Refusal, VERSIONS};
use carryover_icalendar::Occurrence;
use carryover_kernel::{Id, Result, Timestamp, Zone};
use chrono::TimeDelta;
use uuid::Uuid;

use super::world::Choice;
use super::*;

/// A Thursday, at midnight.
const START: Timestamp = Timestamp::UNIX_EPOCH;

fn hour(hours: i64) -> Timestamp {
    START + TimeDelta::hours(hours)
}

fn entry(title: &str, at_hour: i64, minutes: i64) -> Entry {
    let (start, end) = (hour(at_hour), hour(at_hour) + TimeDelta::minutes(minutes));
    let occurrence = Occurrence {
        key: String::new(),
        title: title.into(),
        start,
        end,
        day: None,
        is_busy: true,
    };
    Entry {
        event_id: Id::generate(),
        occurrence,
        adult: None,
        task_label: None,
        tradeable: false,
        can_take_extra: false,
        handover: None,
    }
}

fn tradeable(title: &str, at_hour: i64, minutes: i64) -> Entry {
    Entry { tradeable: true, ..entry(title, at_hour, minutes) }
}

/// That many weeks of one event.
fn weekly(first: &Entry, weeks: i64) -> Vec<Entry> {
    let week = |week| {
        let mut entry = first.clone();
        entry.occurrence.start += TimeDelta::weeks(week);
        entry.occurrence.end += TimeDelta::weeks(week);
        entry
    };
    (0..weeks).map(week).collect()
}

fn card(children: &str) -> Handover {
    Handover { children: children.to_owned().try_into().ok(), ..Handover::default() }
}

#[derive(Clone)]
struct House {
    id: Name,
    now: Timestamp,
    peers: Vec<Peer>,
    adults: Vec<String>,
    entries: Vec<Entry>,
    negotiations: Vec<Negotiation>,
    seen: HashSet<Name>,
    postings: Vec<Posting>,
    /// With a chooser, which takes the last option, all that it was shown.
    choices: Option<Vec<Choice>>,
}

/// Each trusts all the others.
fn street(names: &[&str]) -> Vec<House> {
    let id = |index: usize| Name::from_bits(index as u128);
    let peer = |(index, name): (usize, &&str)| Peer {
        id: Id::generate(),
        name: (*name).into(),
        wire_id: id(index),
        public_key: String::new(),
        url: None,
        versions: VERSIONS.into(),
        balance: 0,
        is_removed: false,
    };
    let house = |index| House {
        id: id(index),
        now: START,
        peers: names.iter().enumerate().filter(|(other, _)| *other != index).map(peer).collect(),
        adults: Vec::new(),
        entries: Vec::new(),
        negotiations: Vec::new(),
        seen: HashSet::new(),
        postings: Vec::new(),
        choices: None,
    };
    (0..names.len()).map(house).collect()
}

impl House {
    /// Shows the rules only the stretches that they asked for, as the store does.
    fn world(&self, windows: &[Window]) -> World {
        let is_shown = |entry: &&Entry| {
            windows.iter().any(|it| {
                entry.occurrence.start < it.to
                    && it.from < entry.occurrence.end
                    && it.scope.includes(entry.event_id, entry.tradeable)
            })
        };
        let diary = Diary {
            zone: Zone::named(None),
            activities: Activities::default(),
            unavailable: Vec::new(),
            adults: self.adults.clone(),
            entries: self.entries.iter().filter(is_shown).cloned().collect(),
            bookings: self.bookings(),
        };
        World {
            now: self.now,
            me: self.id.clone(),
            peers: self.peers.clone(),
            diary,
            pace: TimeDelta::zero(),
            pick: if self.choices.is_some() { Pick::ByChooser } else { Pick::ByTheRules },
            new_id: Uuid::new_v4,
            told: Vec::new(),
            postings: Vec::new(),
        }
    }

    fn bookings(&self) -> Vec<Booking> {
        self.negotiations.iter().flat_map(Negotiation::bookings).collect()
    }

    fn save(&mut self, mut negotiation: Negotiation, mut world: World) {
        negotiation.advance(&mut world);
        if let Pick::Wanted(choice) = world.pick.clone() {
            world.pick = Pick::Made(choice.clone(), choice.options.len() - 1);
            self.choices.as_mut().unwrap().push(choice);
            negotiation.advance(&mut world);
        }
        for posting in world.postings {
            self.peers.iter_mut().find(|peer| peer.id == posting.peer).unwrap().balance +=
                i64::from(posting.change);
            self.postings.push(posting);
        }
        match self.negotiations.iter_mut().find(|each| each.id == negotiation.id) {
            Some(stored) => *stored = negotiation,
            None => self.negotiations.push(negotiation),
        }
    }

    /// A refusal rolls everything back.
    fn step<T, E>(
        &mut self,
        index: usize,
        arriving: Option<&Offer>,
        act: impl FnOnce(&mut Negotiation, &mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut negotiation = self.negotiations[index].clone();
        let mut world = self.world(&negotiation.windows(arriving, self.now));
        act(&mut negotiation, &mut world).inspect(|_| self.save(negotiation, world))
    }

    fn ask(&mut self, entry: usize) -> Result<()> {
        self.ask_for(entry, 1, None)
    }

    /// For up to so many occurrences from that one, of the guest or else of all the families.
    fn ask_for(&mut self, entry: usize, most: usize, guest: Option<&str>) -> Result<()> {
        let of_it =
            self.entries[entry..].iter().filter(|it| it.event_id == self.entries[entry].event_id);
        let entries: Vec<_> = of_it.take(most).cloned().collect();
        let windows: Vec<_> =
            entries.iter().map(|it| Window::starting(it.event_id, it.occurrence.start)).collect();
        let mut world = self.world(&windows);
        let mut negotiation = Negotiation::wanting(&entries, &mut world)?;
        match guest {
            Some(name) => negotiation.ask_guest(name.into(), &mut world),
            None => negotiation
                .invite(&self.peers.iter().map(|peer| peer.id).collect::<Vec<_>>(), &mut world),
        }
        self.save(negotiation, world);
        Ok(())
    }

    fn set_card(&mut self, event: EventId, card: Option<Handover>) {
        let of_it = self.entries.iter_mut().filter(|entry| entry.event_id == event);
        of_it.for_each(|entry| entry.handover = card.clone().map(Arc::new));
        for index in 0..self.negotiations.len() {
            if self.negotiations[index].event.as_ref().is_some_and(|own| own.id == event) {
                self.step(index, None, |it, world| {
                    Ok::<_, ()>(it.revise_card(card.clone(), world))
                })
                .unwrap();
            }
        }
    }

    fn drop_run(&mut self, index: usize, start: Timestamp) -> Result<()> {
        self.step(index, None, |negotiation, world| negotiation.drop_runs(&[start], false, world))
    }

    fn guest_answers(&mut self, index: usize, is_yes: bool) -> Result<()> {
        self.step(index, None, |negotiation, world| negotiation.guest_answers(is_yes, world))
    }

    fn respond(&mut self, index: usize, approve: bool, try_next: bool) -> Result<bool> {
        let id =
            self.negotiations[index].proposal.as_ref().map_or(Id::FIRST, |proposal| proposal.id);
        self.step(index, None, |negotiation, world| {
            negotiation.respond(id, approve, try_next, world)
        })
    }

    fn cancel(&mut self, index: usize) -> Result<()> {
        self.step(index, None, |negotiation, world| negotiation.cancel(false, world))
    }

    fn reconsider(&mut self) {
        for index in 0..self.negotiations.len() {
            self.step(index, None, |_, _| Ok::<_, ()>(())).unwrap();
        }
    }

    fn outgoing(&self) -> Vec<Offer> {
        let exchanges = self.negotiations.iter().flat_map(|negotiation| &negotiation.exchanges);
        exchanges.filter_map(|exchange| exchange.next_to_send(self.now)).collect()
    }

    fn find(&self, thread: &Name) -> Option<(usize, ExchangeId)> {
        self.negotiations.iter().enumerate().find_map(|(index, negotiation)| {
            Some((
                index,
                negotiation.exchanges.iter().find(|exchange| exchange.thread.id() == thread)?.id,
            ))
        })
    }

    fn receive(&mut self, offer: &Offer) -> Delivery {
        if !self.seen.contains(&offer.id)
            && let Err(refusal) = self.apply(offer)
        {
            return Delivery::Refused(refusal);
        }
        self.seen.insert(offer.id.clone());
        Delivery::Acknowledged
    }

    fn apply(&mut self, offer: &Offer) -> Result<(), Refusal> {
        offer.check_time(self.now)?;
        if let Some((index, _)) = self.find(&offer.thread) {
            return self
                .step(index, Some(offer), |negotiation, world| negotiation.receive(offer, world));
        }
        let peer = self.peers.iter().find(|peer| peer.wire_id == offer.from).unwrap();
        let mut world = self.world(&Negotiation::windows_of_request(offer, self.now));
        Negotiation::asked_by(peer, offer, 0, &mut world)
            .map(|negotiation| self.save(negotiation, world))
    }

    fn hear(&mut self, offer: &Offer, delivery: &Delivery) {
        let Some((index, exchange)) = self.find(&offer.thread) else { return };
        let hear = |negotiation: &mut Negotiation, world: &mut World| {
            negotiation.delivered(exchange, &offer.id, delivery, world);
            Ok::<_, ()>(())
        };
        self.step(index, None, hear).unwrap();
    }

    fn status(&self) -> Status {
        self.negotiations.last().unwrap().status
    }
}

fn house_of<'a>(street: &'a mut [House], id: &Name) -> &'a mut House {
    street.iter_mut().find(|house| house.id == *id).unwrap()
}

/// Carries offers over a perfect network until there are none.
fn settle(street: &mut [House]) {
    for _ in 0..100 {
        street.iter_mut().for_each(House::reconsider);
        let offers: Vec<_> = street.iter().flat_map(House::outgoing).collect();
        if offers.is_empty() {
            return;
        }
        for offer in offers {
            let delivery = house_of(street, &offer.to).receive(&offer);
            house_of(street, &offer.from).hear(&offer, &delivery);
        }
    }
    panic!("the households never fell silent");
}

fn pass(street: &mut [House], time: TimeDelta) {
    street.iter_mut().for_each(|house| house.now += time);
}
