//! Three households ask families and guests, approve, drop weeks, write and cancel at random,
//! over a network that drops, delays, repeats and
//! reorders offers and acknowledgements alike, while their servers are killed and their clocks differ.

use std::cell::RefCell;

use between_protocol::{FollowUp, Message, Report};
use carryover_kernel::testing::seeded;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::*;

/// In every title, label and name, and never to be seen by anyone else.
const MARKER: &str = "zq";
/// In every card and message, and to be seen only by a family that both have said yes with.
const DETAIL: &str = "zx";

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
    /// Each event is its household, its hour, the words of its title, whether it may be swapped,
    /// and for how many weeks it goes on.
    fn new(events: Vec<(usize, i64, String, bool, i64)>, has_chooser: bool) -> Self {
        let mut street = street(&["The zqAhmads", "zq Parks", "Lees of zq Street"]);
        for (house, slot, title, tradeable, weeks) in events {
            let (title, adult) =
                (format!("{title} {MARKER}Maya at {MARKER}Park"), Some(format!("{MARKER}Ana")));
            let task_label = (slot % 3 == 0).then(|| format!("{MARKER} run"));
            // Half an hour too long for their grid, so that neighbours overlap.
            let handover = Some(Arc::new(card(&format!("{DETAIL}Maya"))));
            let first =
                Entry { tradeable, adult, task_label, handover, ..entry(&title, 200 + slot, 90) };
            street[house].entries.extend(weekly(&first, weeks));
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
        let guests: Vec<_> = own.negotiations.iter().positions(|it| it.guest.is_some()).collect();
        let bookings = own.bookings();
        match kind {
            0..2 => drop(among(own.entries.len()).map(|entry| own.ask(entry))),
            2..4 => drop(among(own.entries.len()).map(|entry| own.ask_for(entry, 4, None))),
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
            32..50 => {
                let outgoing = own.outgoing();
                outgoing.iter().for_each(|offer| self.check_details_follow_both_yeses(offer));
                self.in_flight.extend(outgoing);
            }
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
            96 => drop(
                among(own.entries.len())
                    .map(|entry| own.ask_for(entry, 1 + which.index(2), Some("Gran"))),
            ),
            97..101 => {
                drop(among(guests.len()).map(|index| own.guest_answers(guests[index], *kind < 100)))
            }
            101..106 => {
                let Some(booking) = among(bookings.len()).map(|index| &bookings[index]) else {
                    return;
                };
                let index =
                    own.negotiations.iter().position(|it| it.id == booking.negotiation_id).unwrap();
                let (run, words) = (booking.slot.when, format!("{DETAIL}{}", which.index(99)));
                match (kind, &booking.event) {
                    (101, Some(event)) => own.set_card(event.id, Some(card(&words))),
                    (102, _) => {
                        let note = Report::Note(words.try_into().unwrap());
                        _ = own.step(index, None, |it, world| it.report(run, note, world));
                    }
                    _ => _ = own.drop_run(index, run),
                }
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

    fn check_details_follow_both_yeses(&self, offer: &Offer) {
        let has_said_yes = |house: &House| {
            let exchanges = house.negotiations.iter().flat_map(|it| &it.exchanges);
            exchanges
                .filter(|it| *it.thread.id() == offer.thread)
                .any(|it| it.thread.is_accepted_by(&house.id))
        };
        if String::from_utf8(offer.to_body()).unwrap().contains(DETAIL) {
            let mut parties =
                self.street.iter().filter(|it| [&offer.from, &offer.to].contains(&&it.id));
            assert!(parties.all(has_said_yes), "{offer:?}");
        }
    }

    fn check_nobody_is_double_booked(&self) {
        for house in &self.street {
            let (bindings, diary) = (house.bookings(), house.world(&[]).diary);
            let promised: Vec<_> = bindings.iter().filter(|it| it.is_ours_to_take()).collect();
            for (index, Booking { slot, shares_run, .. }) in promised.iter().enumerate() {
                assert!(
                    !promised[..index].iter().any(|it| slot.overlaps(it.slot.when, it.slot.end()))
                );
                let mut own = house
                    .entries
                    .iter()
                    .filter(|it| slot.overlaps(it.occurrence.start, it.occurrence.end));
                assert!(own.all(|it| *shares_run && diary.slot_of(it).unwrap().task == slot.task));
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

    fn check_card_is_current(&self, house: &House, negotiation: &Negotiation) {
        let held = negotiation.cover.their_card.as_ref();
        let Some(exchange) = negotiation.chosen().filter(|_| negotiation.status == Status::Agreed)
        else {
            return assert_eq!(held, None);
        };
        let other = self.street.iter().find(|other| other.id == exchange.them).unwrap();
        let theirs = &other.negotiations[other.find(exchange.thread.id()).unwrap().0];
        if negotiation.bookings().iter().any(|it| it.is_ours_to_take() && it.slot.when > house.now)
        {
            assert_eq!(held, theirs.our_card());
        }
    }

    fn check_both_committed_once_or_neither(&self) {
        let agreed_with = |house: &House, other: &House| {
            let agreed = house
                .negotiations
                .iter()
                .filter(|negotiation| negotiation.status == Status::Agreed);
            let with_them = agreed.filter(|it| it.chosen().is_some_and(|it| it.them == other.id));
            let runs = |it: &Negotiation| it.bookings().iter().map(|it| it.slot.when).collect_vec();
            with_them
                .map(|it| (it.chosen().unwrap(), runs(it)))
                .map(|(it, runs)| serde_json::json!([it.thread.id(), it.terms(), runs]).to_string())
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
                let bookings = house
                    .bookings()
                    .into_iter()
                    .filter(|it| it.is_agreed && it.family == peer.name);
                let favours = bookings.map(|it| if it.is_ours_to_take() { 1 } else { -1 });
                assert_eq!(peer.balance, favours.sum::<i64>());
            }
            for negotiation in &house.negotiations {
                self.check_card_is_current(house, negotiation);
            }
        }
    }
}

#[test]
fn whatever_the_network_does_both_commit_once_or_neither_and_nothing_private_leaves() {
    let events = proptest::collection::vec(
        (0..3_usize, 0..24_i64, "(soccer |piano |school )?[a-y ]{0,8}", any::<bool>(), 1..5_i64),
        3..9,
    );
    let step = (0..110_u8, 0..3_usize, any::<Index>()).prop_map(|(kind, house, which)| Step {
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
            let guests = town
                .street
                .iter()
                .flat_map(|house| &house.negotiations)
                .filter(|it| it.guest.is_some());
            let states = guests.map(|it| {
                if it.guest_is_in_reserve() {
                    "GuestInReserve".into()
                } else {
                    format!("Guest{:?}", it.status)
                }
            });
            reached.borrow_mut().extend(states);
            let drops = town
                .acknowledgements
                .iter()
                .filter(|(it, _)| matches!(it.message, Message::FollowUp(_, FollowUp::Drop(_))));
            reached.borrow_mut().extend(drops.map(|(_, delivery)| format!("Drop{delivery:?}")));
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
        let choices = choices.map(|choice| serde_json::json!(choice).to_string()).collect_vec();
        assert!(!choices.concat().contains(DETAIL));
        for told in choices.into_iter().chain(town.overheard) {
            assert!(!told.to_lowercase().contains(MARKER), "{told}");
            reached.borrow_mut().extend(
                ["we_are", "cancel", "repeats", "handover", "drop", "note"]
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
        Refused(Expired) Refused(ClockSkew) Refused(ThreadClosed) we_are cancel repeats handover drop note \
        GuestAgreed GuestInReserve DropRefused(ThreadClosed)";
    let missed: Vec<_> =
        wanted.split(' ').filter(|each| !reached.borrow().contains(*each)).collect();
    assert_eq!(missed, [""; 0], "the simulation never got there");
}
