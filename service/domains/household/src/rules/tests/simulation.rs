//! Three households ask, approve and cancel at random, over a network that drops, delays, repeats and
//! reorders offers and acknowledgements alike, while their servers are killed and their clocks differ.

use std::cell::RefCell;

use between_protocol::Message;
use carryover_kernel::testing::seeded;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::*;

/// In every title, label and name, and never to be seen by anyone else.
const MARKER: &str = "zq";

#[derive(Clone, Debug)]
struct Step {
    kind: u8,
    house: usize,
    which: Index,
}

struct Town {
    street: Vec<House>,
    in_flight: Vec<Offer>,
    acknowledgements: Vec<(Offer, Delivery)>,
    /// All that left any household.
    overheard: Vec<String>,
}

impl Town {
    /// Each event is its household, its hour, the words of its title, and whether it may be swapped.
    fn new(events: Vec<(usize, i64, String, bool)>, has_chooser: bool) -> Self {
        let mut street = street(&["The zqAhmads", "zq Parks", "Lees of zq Street"]);
        for (house, slot, title, tradeable) in events {
            let (title, adult) =
                (format!("{title} {MARKER}Maya at {MARKER}Park"), Some(format!("{MARKER}Ana")));
            let task_label = (slot % 3 == 0).then(|| format!("{MARKER} run"));
            // Half an hour too long for their grid, so that neighbours overlap.
            street[house].entries.push(Entry {
                tradeable,
                adult,
                task_label,
                ..entry(&title, 200 + slot, 90)
            });
        }
        for (index, house) in street.iter_mut().enumerate() {
            house.now += TimeDelta::minutes(2 * index as i64);
            house.entries.sort_by_key(|entry| entry.occurrence.start);
            house.choices = has_chooser.then(Vec::new);
        }
        Self { street, in_flight: Vec::new(), acknowledgements: Vec::new(), overheard: Vec::new() }
    }

    fn take(&mut self, Step { kind, house, which }: &Step) {
        let among = |length: usize| (length > 0).then(|| which.index(length));
        let own = &mut self.street[*house];
        let with = |status| {
            (0..own.negotiations.len())
                .filter(|index| own.negotiations[*index].status == status)
                .collect::<Vec<_>>()
        };
        let (waiting, agreed) = (
            with(Status::ProposalReady),
            [with(Status::Agreed), with(Status::Confirming)].concat(),
        );
        match kind {
            0..4 => drop(among(own.entries.len()).map(|entry| own.ask(entry))),
            4..24 => {
                drop(among(waiting.len()).map(|index| own.respond(waiting[index], true, false)))
            }
            24 => drop(
                among(waiting.len())
                    .map(|index| own.respond(waiting[index], false, which.index(2) == 0)),
            ),
            25 => drop(among(own.negotiations.len()).map(|index| own.cancel(index))),
            26 | 27 => drop(among(agreed.len()).map(|index| own.cancel(agreed[index]))),
            28..32 => own.reconsider(),
            32..50 => self.in_flight.extend(own.outgoing()),
            // A kill. What it had committed stays, and it never hears of what it had sent.
            50 | 51 => self.acknowledgements.retain(|(offer, _)| offer.from != own.id),
            52 => {
                pass(&mut self.street, TimeDelta::minutes([1, 6, 23 * 60, 25 * 60][which.index(4)]))
            }
            53..56 => drop(among(self.in_flight.len()).map(|index| self.in_flight.remove(index))),
            56..80 => {
                let Some(index) = among(self.in_flight.len()) else { return };
                let offer = if *kind < 60 {
                    self.in_flight[index].clone()
                } else {
                    self.in_flight.remove(index)
                };
                self.deliver(offer);
            }
            80..96 => {
                let Some((offer, delivery)) = among(self.acknowledgements.len())
                    .map(|index| self.acknowledgements.remove(index))
                else {
                    return;
                };
                let heard = if *kind < 83 { Delivery::Unknown("lost".into()) } else { delivery };
                house_of(&mut self.street, &offer.from).hear(&offer, &heard);
            }
            // A good spell, without which few negotiations would get as far as a yes.
            _ => settle(&mut self.street),
        }
    }

    fn deliver(&mut self, offer: Offer) {
        let body = offer.to_body();
        let delivery = house_of(&mut self.street, &offer.to).receive(&Offer::parse(&body).unwrap());
        self.overheard.extend([String::from_utf8(body).unwrap(), format!("{delivery:?}")]);
        self.acknowledgements.push((offer, delivery));
    }

    fn check_nobody_is_double_booked(&self) {
        for house in &self.street {
            let bindings = house.bindings();
            let promised: Vec<_> =
                bindings.iter().filter_map(|binding| binding.we_take.as_ref()).collect();
            for (index, slot) in promised.iter().enumerate() {
                assert!(
                    !promised[..index].iter().any(|other| slot.overlaps(other.when, other.end()))
                );
                assert!(
                    !house
                        .entries
                        .iter()
                        .any(|own| slot.overlaps(own.occurrence.start, own.occurrence.end))
                );
            }
            for entry in &house.entries {
                assert!(bindings.iter().filter(|binding| binding.covers(entry)).count() <= 1);
            }
        }
    }

    fn heal(&mut self) {
        settle(&mut self.street);
        // What was delayed still turns up, after everything else.
        std::mem::take(&mut self.in_flight).into_iter().for_each(|offer| self.deliver(offer));
        for (offer, delivery) in std::mem::take(&mut self.acknowledgements) {
            house_of(&mut self.street, &offer.from).hear(&offer, &delivery);
        }
        settle(&mut self.street);
    }

    fn check_both_committed_once_or_neither(&self) {
        let agreed_with = |house: &House, other: &House| {
            let agreed = house
                .negotiations
                .iter()
                .filter(|negotiation| negotiation.status == Status::Agreed);
            let chosen =
                agreed.filter_map(Negotiation::chosen).filter(|exchange| exchange.them == other.id);
            chosen
                .map(|exchange| {
                    serde_json::json!([exchange.thread.id(), exchange.terms()]).to_string()
                })
                .collect::<HashSet<_>>()
        };
        for house in &self.street {
            assert!(
                house
                    .negotiations
                    .iter()
                    .all(|negotiation| negotiation.status != Status::Confirming)
            );
            for peer in &house.peers {
                let other = self.street.iter().find(|other| other.id == peer.wire_id).unwrap();
                assert_eq!(agreed_with(house, other), agreed_with(other, house));
                let bindings = house
                    .bindings()
                    .into_iter()
                    .filter(|binding| binding.is_agreed && binding.family == peer.name);
                let favours = bindings.map(|binding| {
                    i64::from(binding.we_take.is_some()) - i64::from(binding.they_take.is_some())
                });
                assert_eq!(peer.balance, favours.sum::<i64>());
            }
        }
    }
}

#[test]
fn whatever_the_network_does_both_commit_once_or_neither_and_nothing_private_leaves() {
    let events = proptest::collection::vec(
        (0..3_usize, 0..24_i64, "(soccer |piano |school )?[a-y ]{0,8}", any::<bool>()),
        3..9,
    );
    let step = (0..100_u8, 0..3_usize, any::<Index>()).prop_map(|(kind, house, which)| Step {
        kind,
        house,
        which,
    });
    let reached = RefCell::new(HashSet::new());
    let run = |(events, has_chooser, steps): (_, bool, Vec<Step>)| {
        let mut town = Town::new(events, has_chooser);
        for step in &steps {
            town.take(step);
            town.check_nobody_is_double_booked();
            let statuses = town
                .street
                .iter()
                .flat_map(|house| &house.negotiations)
                .map(|each| (each.side, each.status));
            reached
                .borrow_mut()
                .extend(statuses.map(|(side, status)| format!("{side:?}{status:?}")));
            let accepts = town
                .acknowledgements
                .iter()
                .filter(|(offer, _)| matches!(offer.message, Message::Accept(_)));
            reached.borrow_mut().extend(accepts.map(|(_, delivery)| format!("{delivery:?}")));
        }
        town.heal();
        town.check_nobody_is_double_booked();
        town.check_both_committed_once_or_neither();

        let choices = town.street.iter().flat_map(|house| house.choices.iter().flatten());
        for told in
            choices.map(|choice| serde_json::json!(choice).to_string()).chain(town.overheard)
        {
            assert!(!told.to_lowercase().contains(MARKER), "{told}");
            reached.borrow_mut().extend(
                ["we_are", "cancel"]
                    .into_iter()
                    .filter(|word| told.contains(word))
                    .map(String::from),
            );
        }
        Ok(())
    };
    TestRunner::new(seeded(250))
        .run(&(events, any::<bool>(), proptest::collection::vec(step, 50..300)), run)
        .unwrap();

    let wanted = "AskingConfirming HelpingConfirming AskingAgreed HelpingAgreed AskingExpired AskingNoHelpFound \
        Refused(Expired) Refused(ClockSkew) Refused(ThreadClosed) we_are cancel";
    let missed: Vec<_> =
        wanted.split(' ').filter(|each| !reached.borrow().contains(*each)).collect();
    assert_eq!(missed, [""; 0], "the simulation never got there");
}
