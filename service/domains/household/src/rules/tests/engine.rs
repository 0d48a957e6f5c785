use between_protocol::{Message, Slot};

use super::*;

pub const SOCCER_HOUR: i64 = 64;

/// The first household needs its soccer run taken.
pub fn asking(names: &[&str]) -> Vec<House> {
    let mut street = street(names);
    street[0].entries.push(entry("Maya's soccer", SOCCER_HOUR, 90));
    street
}

pub fn ask(street: &mut [House]) {
    street[0].ask(0).unwrap();
    settle(street);
}

pub fn proposed(house: &House) -> (String, Option<Timestamp>) {
    let negotiation = house.negotiations.last().unwrap();
    assert_eq!(negotiation.status, Status::ProposalReady);
    (
        negotiation.deal().unwrap().family,
        negotiation.proposal.as_ref().unwrap().terms.give.as_ref().map(|give| give.first().when),
    )
}

pub fn approve(street: &mut [House], who: usize) {
    let last = street[who].negotiations.len() - 1;
    street[who].respond(last, true, false).unwrap();
}

/// Both have said yes, and the helper's accept is yet to go.
fn confirming() -> Vec<House> {
    let mut street = asking(&["A", "H"]);
    ask(&mut street);
    approve(&mut street, 0);
    settle(&mut street);
    approve(&mut street, 1);
    street
}

#[test]
fn offers_rank_by_kind_then_minutes_then_balance() {
    // Each family's balance with us, and the minutes of the swap that it wants.
    for (offers, winner, why) in [
        ([(0, Some(30)), (0, None)], "C", "B would want a swap"),
        (
            [(-2, None), (0, Some(120))],
            "C",
            "B could do it as a favour, but you already owe them 2 favours",
        ),
        ([(0, Some(60)), (0, Some(45))], "C", "B would want a longer swap, of 60 minutes"),
        ([(1, None), (3, None)], "C", "You are owed 3 favours by C"),
        ([(-1, None), (-4, None)], "B", "the favours point here"),
    ] {
        let mut street = asking(&["A", "B", "C"]);
        for (index, (balance, swap)) in offers.into_iter().enumerate() {
            street[0].peers[index].balance = balance;
            street[index + 1].entries.extend(swap.map(|minutes| tradeable("Piano", 100, minutes)));
        }
        ask(&mut street);
        assert_eq!(proposed(&street[0]).0, winner);
        let given = &street[0].negotiations[0].proposal.as_ref().unwrap().why;
        assert!(given.contains(why), "{given}");
    }
}

#[test]
fn a_household_is_free_when_one_of_its_adults_is() {
    let busy = |adult: Option<&str>| Entry {
        adult: adult.map(Into::into),
        ..entry("Work", SOCCER_HOUR, 30)
    };
    let room_on = |title| Entry { can_take_extra: true, ..entry(title, SOCCER_HOUR, 30) };
    let mut marked_free = busy(None);
    marked_free.occurrence.is_busy = false;
    for (entries, is_free) in [
        (vec![busy(Some("Ana"))], true),
        (vec![busy(Some("Ana")), busy(Some("BEN"))], false),
        (vec![busy(None)], false),
        (vec![busy(Some("Ana and Ben"))], false),
        (vec![marked_free], true),
        (vec![entry("Before", SOCCER_HOUR - 1, 60)], true),
        (vec![room_on("Leo's soccer")], true),
        (vec![room_on("Leo's piano")], false),
    ] {
        let mut street = asking(&["A", "H"]);
        (street[1].entries, street[1].adults) = (entries.clone(), vec!["Ana".into(), "Ben".into()]);
        ask(&mut street);
        assert_eq!(
            street[0].status(),
            if is_free { Status::ProposalReady } else { Status::NoHelpFound },
            "{entries:?}"
        );
    }
}

#[test]
fn a_helper_swaps_within_14_days_unless_it_owes() {
    for (balance, swap_hour, expected) in
        [(0, 14 * 24 - 1, Some(hour(14 * 24 - 1))), (0, 14 * 24 + 1, None), (-1, 100, None)]
    {
        let mut street = asking(&["A", "H"]);
        street[1].peers[0].balance = balance;
        street[1].entries.push(tradeable("Piano", swap_hour, 60));
        ask(&mut street);
        assert_eq!(proposed(&street[0]).1, expected);
    }
}

#[test]
fn a_swap_is_never_at_the_hour_asked_for_or_too_soon_to_approve() {
    let mut street = asking(&["A", "H"]);
    let same_hour = Entry { can_take_extra: true, ..tradeable("Leo's soccer", SOCCER_HOUR, 60) };
    street[1].entries = vec![
        tradeable("Piano", 1, 60),
        tradeable("Piano", 2, 60),
        same_hour,
        tradeable("Piano", 100, 60),
    ];
    ask(&mut street);
    assert_eq!(proposed(&street[0]).1, Some(hour(2)));

    // The family is asked again once that swap has begun.
    pass(&mut street, TimeDelta::hours(2));
    settle(&mut street);
    assert_eq!(proposed(&street[0]).1, Some(hour(100)));
}

#[test]
fn room_for_another_child_on_an_unlabelled_event_frees_nobody() {
    let mut street = street(&["A", "H"]);
    street[0].entries.push(entry("Dentist", 50, 60));
    street[1].entries.push(Entry { can_take_extra: true, ..entry("Chess", 50, 60) });
    ask(&mut street);
    assert_eq!(street[0].status(), Status::NoHelpFound);
}

#[test]
fn removing_a_family_takes_back_a_yes_that_it_has_not_answered() {
    let mut street = confirming();
    street[0].peers[0].is_removed = true;
    settle(&mut street);
    assert_eq!([street[0].status(), street[1].status()], [Status::NoHelpFound, Status::Cancelled]);
}

#[test]
fn half_of_a_swap_cannot_be_had_for_nothing() {
    let mut street = asking(&["A", "H"]);
    street[1].entries.push(tradeable("Piano", 100, 60));
    ask(&mut street);
    for who in [0, 1] {
        approve(&mut street, who);
        settle(&mut street);
    }
    pass(&mut street, TimeDelta::hours(SOCCER_HOUR));
    assert_eq!(street[0].cancel(0).unwrap_err().code, "too_late");
}

#[test]
fn a_clash_gets_one_more_option_within_three_counters() {
    for (swaps, clashes, expected) in [
        (&[100, 120][..], &[100][..], Some(Some(hour(120)))),
        (&[100], &[100], Some(None)),
        (&[100, 120, 140], &[100, 120], None),
    ] {
        let mut street = asking(&["A", "H"]);
        street[0].entries.extend(clashes.iter().map(|at| entry("Dentist", *at, 30)));
        street[1].entries.extend(swaps.iter().map(|at| tradeable("Piano", *at, 60)));
        ask(&mut street);
        assert_eq!(
            (street[0].status() != Status::NoHelpFound).then(|| proposed(&street[0]).1),
            expected
        );
    }
}

#[test]
fn answers_are_collected_for_four_seconds_and_a_late_one_revives_the_request() {
    let mut street = asking(&["A", "H"]);
    street[0].ask(0).unwrap();
    for (millis, status) in [(3_999, Status::Negotiating), (1, Status::NoHelpFound)] {
        pass(&mut street, TimeDelta::milliseconds(millis));
        street[0].reconsider();
        assert_eq!(street[0].status(), status);
    }
    settle(&mut street);
    assert_eq!(proposed(&street[0]).0, "H");
}

#[test]
fn when_the_helper_refuses_or_its_offer_lapses_the_next_best_is_proposed() {
    for lapses in [false, true] {
        let mut street = asking(&["A", "B", "C"]);
        street[0].peers[0].balance = 1;
        ask(&mut street);
        let first = street[0].negotiations[0].proposal.clone().unwrap().id;
        approve(&mut street, 0);
        settle(&mut street);
        assert_eq!(
            [street[1].status(), street[2].status()],
            [Status::ProposalReady, Status::Negotiating]
        );

        if lapses {
            pass(&mut street, TimeDelta::hours(24))
        } else {
            drop(street[1].respond(0, false, false))
        }
        settle(&mut street);
        assert_eq!(
            (proposed(&street[0]).0, street[2].negotiations.len()),
            ("C".into(), 1 + usize::from(lapses))
        );
        let outdated = street[0]
            .step(0, None, |negotiation, world| negotiation.respond(first, true, false, world));
        assert_eq!(outdated.unwrap_err().code, "proposal_changed");

        pass(&mut street, TimeDelta::hours(24));
        settle(&mut street);
        assert_eq!(street[0].respond(0, true, false).unwrap_err().code, "proposal_expired");
    }
}

#[test]
fn approval_checks_the_calendar_as_it_then_is() {
    let mut street = asking(&["A", "H"]);
    street[1].entries.push(tradeable("Piano", 100, 60));
    ask(&mut street);
    let mut moved = street.clone();
    moved[0].entries[0] = Entry {
        event_id: street[0].entries[0].event_id,
        ..entry("Maya's soccer", SOCCER_HOUR + 1, 90)
    };
    let mut retitled = street.clone();
    retitled[0].entries[0].occurrence.title = "Leo's soccer".into();
    let mut clashing = street.clone();
    clashing[0].entries.push(entry("Dentist", 100, 10));
    for mut street in [moved, retitled, clashing] {
        assert_eq!(street[0].respond(0, true, false).unwrap_err().code, "proposal_changed");
    }

    approve(&mut street, 0);
    settle(&mut street);
    street[1].entries.push(entry("Dentist", SOCCER_HOUR, 10));
    assert_eq!(street[1].respond(0, true, false).unwrap_err().code, "proposal_changed");
}

#[test]
fn a_lost_acknowledgement_leaves_the_helper_confirming_through_any_outage() {
    let mut street = confirming();
    let accept = street[1].outgoing().remove(0);
    assert_eq!(street[0].receive(&accept), Delivery::Acknowledged);
    pass(&mut street, TimeDelta::hours(48));
    street[1].hear(&accept, &Delivery::Unknown(String::new()));
    street[1].hear(&accept, &Delivery::Refused(Refusal::ClockSkew));
    assert_eq!([street[0].status(), street[1].status()], [Status::Agreed, Status::Confirming]);

    let retry = street[1].outgoing().remove(0);
    assert_eq!(retry, Offer { sent_at: hour(48), ..accept });
    settle(&mut street);
    assert_eq!([street[0].peers[0].balance, street[1].peers[0].balance], [-1, 1]);
}

#[test]
fn a_cancel_waits_for_confirming_to_resolve_either_way() {
    for (outage, favours) in [(0, 2), (25, 0)] {
        let mut street = confirming();
        street[1].cancel(0).unwrap();
        assert_eq!(street[1].status(), Status::Confirming);
        assert!(matches!(street[1].outgoing()[..], [Offer { message: Message::Accept(_), .. }]));
        pass(&mut street, TimeDelta::hours(outage));
        settle(&mut street);
        for house in &street {
            assert_eq!(
                (house.status().is_over(), house.postings.len(), house.peers[0].balance),
                (true, favours, 0)
            );
        }
    }
}

#[test]
fn a_cancel_that_runs_out_on_its_way_is_sent_again() {
    let mut street = confirming();
    settle(&mut street);
    street[0].cancel(0).unwrap();
    let delayed = street[0].outgoing().remove(0);
    pass(&mut street, TimeDelta::hours(25));
    let refusal = street[1].receive(&delayed);
    street[0].hear(&delayed, &refusal);
    settle(&mut street);
    assert_eq!(
        (refusal, street[1].status()),
        (Delivery::Refused(Refusal::Expired), Status::Cancelled)
    );
}

#[test]
fn an_agreement_cannot_be_cancelled_once_begun_or_over_version_1() {
    let mut street = confirming();
    settle(&mut street);
    street[0].peers[0].versions = vec![1];
    assert_eq!(street[0].cancel(0).unwrap_err().code, "contact_family");
    street[0].step(0, None, |negotiation, world| negotiation.cancel(true, world)).unwrap();
    assert_eq!(
        (street[0].status(), street[0].peers[0].balance, street[0].outgoing()),
        (Status::Cancelled, 0, vec![])
    );

    pass(&mut street, TimeDelta::hours(SOCCER_HOUR));
    assert_eq!(street[1].cancel(0).unwrap_err().code, "too_late");
}

#[test]
fn a_family_that_was_told_in_person_no_longer_holds_a_slot_or_a_warning() {
    let told = |house: &mut House| house.step(0, None, |each, world| each.cancel(true, world));
    let mut street = confirming();
    // The first cancel waits for their server, whatever it says.
    told(&mut street[1]).unwrap();
    assert_eq!(street[1].status(), Status::Confirming);
    told(&mut street[1]).unwrap();
    assert_eq!(
        (street[1].status(), street[1].peers[0].balance, street[1].outgoing()),
        (Status::Cancelled, 0, vec![])
    );

    let mut street = confirming();
    settle(&mut street);
    street[0].cancel(0).unwrap();
    let cancel = street[0].outgoing().remove(0);
    street[0].hear(&cancel, &Delivery::Refused(Refusal::ThreadClosed));
    assert!(street[0].negotiations[0].must_contact_family);
    told(&mut street[0]).unwrap();
    assert!(!street[0].negotiations[0].must_contact_family);
}

#[test]
fn an_offer_never_outlasts_a_day_or_its_slots_whatever_the_other_side_says() {
    let mut street = asking(&["A", "H"]);
    street[1].entries.push(tradeable("Piano", 5, 60));
    street[0].ask(0).unwrap();
    let request = street[0].outgoing().remove(0);
    street[1].receive(&request);
    let counter = street[1].outgoing().remove(0);
    assert_eq!([request.expires, counter.expires], [hour(24), hour(5)]);

    let Message::Counter(mut terms) = counter.message.clone() else { panic!() };
    terms.give = terms.give.map(|give| Slot { when: hour(200), ..give.first().clone() }.into());
    street[0].receive(&Offer {
        expires: hour(10_000),
        message: Message::Counter(terms),
        ..counter
    });
    pass(&mut street, TimeDelta::hours(24));
    street[0].reconsider();
    assert_eq!(street[0].status(), Status::Expired);
}

#[test]
fn the_stored_form_of_a_negotiation_keeps_opening() {
    let stored: serde_json::Value = serde_json::from_str(include_str!("negotiation.json")).unwrap();
    let negotiation: Negotiation = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(serde_json::json!(negotiation), stored);
}
