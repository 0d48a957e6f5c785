//! Standing cover, cards, guests and silence.

use between_protocol::{Message, Report, Stage};

use super::engine::{SOCCER_HOUR, approve, ask, asking, proposed};
use super::*;

fn week(week: i64) -> Timestamp {
    hour(SOCCER_HOUR) + TimeDelta::weeks(week)
}

/// The first household has four weeks of soccer, with a card.
fn with_a_term(names: &[&str]) -> Vec<House> {
    let mut street = asking(names);
    street[0].entries = weekly(&street[0].entries[0], 4);
    let event = street[0].entries[0].event_id;
    street[0].set_card(event, Some(card("Maya")));
    street
}

fn ask_for_the_term(street: &mut [House]) {
    street[0].ask_for(0, 4, None).unwrap();
    settle(street);
}

fn both_approve(street: &mut [House]) {
    for who in [0, 1] {
        approve(street, who);
        settle(street);
    }
}

fn agreed_term() -> Vec<House> {
    let mut street = with_a_term(&["A", "H"]);
    ask_for_the_term(&mut street);
    both_approve(&mut street);
    street
}

fn balances(street: &[House]) -> [i64; 2] {
    [street[0].peers[0].balance, street[1].peers[0].balance]
}

#[test]
fn clashing_weeks_of_either_half_are_known_to_both_before_they_approve() {
    let mut street = with_a_term(&["A", "H"]);
    street[0].entries.push(entry("Dentist", 100 + 2 * 168, 30));
    street[1].entries = weekly(&tradeable("Piano", 100, 60), 6);
    street[1].entries.push(entry("Away", SOCCER_HOUR + 168, 30));
    ask_for_the_term(&mut street);
    for who in [0, 1] {
        let negotiation = &street[who].negotiations[0];
        let terms = &negotiation.proposal.as_ref().unwrap().terms;
        let left_out = |half| negotiation.left_out_of(half).unwrap().starts().collect::<Vec<_>>();
        assert_eq!(left_out(&terms.ask), [week(1)]);
        assert_eq!(left_out(terms.give.as_ref().unwrap()), [hour(100 + 2 * 168)]);
        approve(&mut street, who);
        settle(&mut street);
    }
    assert_eq!((balances(&street), street[0].postings.len()), ([-1, 1], 5));
}

#[test]
fn the_family_that_can_take_most_weeks_wins_and_an_old_server_is_not_asked() {
    let mut street = with_a_term(&["A", "B", "C", "D"]);
    street[0].peers[0].balance = 5;
    street[1].entries.push(entry("Away", SOCCER_HOUR, 30));
    street[0].peers[2].versions = vec![1, 2];
    ask_for_the_term(&mut street);
    assert_eq!((proposed(&street[0]).0, street[3].negotiations.len()), ("C".into(), 0));
}

#[test]
fn a_week_that_differs_from_the_rest_is_named_as_left_out() {
    let mut street = with_a_term(&["A", "H"]);
    street[0].entries[2].occurrence.end += TimeDelta::hours(1);
    ask_for_the_term(&mut street);
    let negotiation = &street[0].negotiations[0];
    let left_out =
        negotiation.left_out_of(&negotiation.proposal.as_ref().unwrap().terms.ask).unwrap();
    assert_eq!(left_out.starts().collect::<Vec<_>>(), [week(2)]);
}

#[test]
fn a_request_narrows_when_one_of_its_weeks_is_covered_another_way() {
    let mut street = with_a_term(&["A", "H"]);
    ask_for_the_term(&mut street);
    let shown = street[0].negotiations[0].proposal.clone().unwrap();
    street[0].ask_for(2, 1, Some("Gran")).unwrap();
    street[0].guest_answers(1, true).unwrap();
    approve(&mut street, 0);
    settle(&mut street);

    let now = street[0].negotiations[0].proposal.clone().unwrap();
    assert_ne!(now.id, shown.id);
    assert_eq!(now.terms.ask.starts().collect::<Vec<_>>(), [week(0), week(1), week(3)]);
}

#[test]
fn drops_that_cross_count_once_and_backing_out_midway_keeps_the_favours_done() {
    let mut street = agreed_term();
    street.iter_mut().for_each(|house| house.drop_run(0, week(1)).unwrap());
    settle(&mut street);
    assert_eq!(balances(&street), [-3, 3]);

    pass(&mut street, TimeDelta::days(4));
    assert_eq!(street[0].drop_run(0, week(0)).unwrap_err().code, "too_late");
    street[0].cancel(0).unwrap();
    settle(&mut street);
    assert_eq!((balances(&street), street[1].status()), ([-1, 1], Status::Agreed));
    assert_eq!(street[1].negotiations[0].cover.their_card, None);
}

#[test]
fn telling_a_family_of_a_drop_that_an_export_left_unsent_keeps_the_other_weeks() {
    let mut street = agreed_term();
    let house = &mut street[0];
    house.drop_run(0, week(1)).unwrap();
    house.negotiations[0] = house.negotiations[0].clone().into_record().unwrap();
    house.step(0, None, |it, world| it.cancel(true, world)).unwrap();
    assert_eq!((house.bookings().len(), house.negotiations[0].must_contact_family), (3, false));
}

#[test]
fn a_card_comes_only_after_both_yeses_and_goes_a_week_after_the_last_run() {
    let mut street = with_a_term(&["A", "H"]);
    ask_for_the_term(&mut street);
    approve(&mut street, 0);
    settle(&mut street);
    approve(&mut street, 1);
    assert_eq!(
        (street[0].outgoing(), &street[1].negotiations[0].cover.their_card),
        (vec![], &None)
    );
    settle(&mut street);

    let held = |street: &[House]| street[1].negotiations[0].their_card().cloned();
    let wipe = week(4) + TimeDelta::minutes(90);
    assert_eq!(street[1].negotiations[0].forgets_at(), Some(wipe));
    for (now, expected) in [(wipe - TimeDelta::seconds(1), Some(card("Maya"))), (wipe, None)] {
        street[1].now = now;
        street[1].reconsider();
        assert_eq!(held(&street), expected);
    }
}

#[test]
fn a_yes_does_not_cover_a_card_that_has_changed_since_it_was_shown() {
    let mut street = with_a_term(&["A", "H"]);
    ask_for_the_term(&mut street);
    let (shown, event) =
        (street[0].negotiations[0].proposal.clone().unwrap(), street[0].entries[0].event_id);
    street[0].set_card(event, Some(card("Maya and Zain")));
    let stale = street[0].step(0, None, |it, world| it.respond(shown.id, true, false, world));
    assert_eq!(stale.unwrap_err().code, "proposal_changed");
    both_approve(&mut street);
    assert_eq!(street[1].negotiations[0].their_card(), Some(&card("Maya and Zain")));
}

#[test]
fn a_card_that_has_not_gone_when_the_cover_is_cancelled_never_does() {
    let mut street = agreed_term();
    let event = street[0].entries[0].event_id;
    street[0].set_card(event, Some(card("Zain")));
    street[0].cancel(0).unwrap();
    assert!(matches!(street[0].outgoing()[..], [Offer { message: Message::Cancel(_), .. }]));
    settle(&mut street);
    assert_eq!(street[1].negotiations[0].cover.their_card, None);
}

#[test]
fn only_the_helper_says_collected_and_only_on_the_day_and_once() {
    let mut street = agreed_term();
    let collect = |house: &mut House| {
        house.step(0, None, |it, world| {
            it.report(week(0), Report::Progress(Stage::Collected), world)
        })
    };
    assert_eq!(collect(&mut street[1]).unwrap_err().code, "too_early");
    pass(&mut street, TimeDelta::hours(SOCCER_HOUR));
    assert_eq!(collect(&mut street[0]).unwrap_err().code, "not_your_run");
    (0..2).for_each(|_| collect(&mut street[1]).unwrap());
    settle(&mut street);
    assert_eq!(street[0].negotiations[0].cover.said.len(), 1);
}

#[test]
fn a_child_collected_early_cannot_be_dropped_and_late_word_keeps_its_time() {
    let mut street = agreed_term();
    pass(&mut street, TimeDelta::hours(SOCCER_HOUR - 1));
    let collected = Report::Progress(Stage::Collected);
    street[1].step(0, None, |it, world| it.report(week(0), collected, world)).unwrap();
    assert_eq!(street[1].drop_run(0, week(0)).unwrap_err().code, "too_late");
    pass(&mut street, TimeDelta::hours(3));
    settle(&mut street);
    assert_eq!(street[0].negotiations[0].cover.said[0].at, hour(SOCCER_HOUR - 1));
}

#[test]
fn a_cancel_that_waits_past_the_first_run_still_ends_the_rest() {
    let mut street = with_a_term(&["A", "H"]);
    ask_for_the_term(&mut street);
    approve(&mut street, 0);
    settle(&mut street);
    approve(&mut street, 1);
    let accept = street[1].outgoing().remove(0);
    street[0].receive(&accept);
    street[1].cancel(0).unwrap();
    pass(&mut street, TimeDelta::days(4));
    settle(&mut street);
    assert_eq!(balances(&street), [-1, 1]);
}

#[test]
fn what_a_family_sent_before_its_agreement_fell_through_is_not_held_against_the_next() {
    let mut street = with_a_term(&["A", "B", "C"]);
    ask_for_the_term(&mut street);
    approve(&mut street, 0);
    let accept = street[0].outgoing().remove(0);
    street[1].receive(&accept);
    approve(&mut street, 1);
    let theirs = street[1].outgoing().remove(0);
    street[0].receive(&theirs);
    street[1].hear(&theirs, &Delivery::Acknowledged);
    street[1].drop_run(0, week(1)).unwrap();
    let drop = street[1].outgoing().remove(0);
    street[0].receive(&drop);
    street[0].hear(&accept, &Delivery::Refused(Refusal::ThreadClosed));

    for who in [0, 2] {
        approve(&mut street, who);
        settle(&mut street);
    }
    assert_eq!([street[0].peers[1].balance, street[2].peers[0].balance], [-4, 4]);
}

#[test]
fn a_silent_helper_is_passed_over_after_two_hours_or_a_quarter_of_the_time_left() {
    for (hours_before, minutes) in [(SOCCER_HOUR, 120), (2, 30)] {
        let mut street = asking(&["A", "B", "C"]);
        pass(&mut street, TimeDelta::hours(SOCCER_HOUR - hours_before));
        ask(&mut street);
        approve(&mut street, 0);
        for (minutes, status) in
            [(minutes - 1, Status::AwaitingOtherFamily), (1, Status::ProposalReady)]
        {
            pass(&mut street, TimeDelta::minutes(minutes));
            settle(&mut street);
            assert_eq!(street[0].status(), status);
        }
        assert_eq!((proposed(&street[0]).0, street[1].status()), ("C".into(), Status::Cancelled));
    }
}

#[test]
fn the_only_helper_may_still_say_yes_late() {
    let mut street = asking(&["A", "H"]);
    ask(&mut street);
    approve(&mut street, 0);
    settle(&mut street);
    pass(&mut street, TimeDelta::hours(9));
    settle(&mut street);
    approve(&mut street, 1);
    settle(&mut street);
    assert_eq!(street[0].status(), Status::Agreed);
}

#[test]
fn a_family_on_the_same_run_is_asked_for_room_unless_its_driver_is_elsewhere_too() {
    let by_ana = |title| Entry { adult: Some("Ana".into()), ..entry(title, SOCCER_HOUR, 30) };
    for (entries, is_asked) in [
        (vec![entry("Leo's soccer", SOCCER_HOUR, 30)], true),
        (vec![by_ana("Leo's soccer")], true),
        (vec![by_ana("Leo's soccer"), by_ana("Work")], false),
    ] {
        let mut street = asking(&["A", "H"]);
        (street[1].entries, street[1].adults) = (entries, vec!["Ana".into()]);
        ask(&mut street);
        _ = street[0].respond(0, true, false);
        settle(&mut street);
        let proposal = street[1].negotiations[0].proposal.as_ref();
        assert_eq!(proposal.map(|it| it.shares_run), is_asked.then_some(true));
    }
}

#[test]
fn a_guests_yes_waits_in_reserve_while_a_family_holds_the_run() {
    for family_agrees in [true, false] {
        let mut street = asking(&["A", "H"]);
        ask(&mut street);
        street[0].ask_for(0, 1, Some("Gran")).unwrap();
        street[0].guest_answers(1, true).unwrap();
        let shown = street[0].negotiations[1].proposal.clone().unwrap().id;
        street[0].respond(0, true, false).unwrap();
        let both = street[0].step(1, None, |it, world| it.respond(shown, true, false, world));
        assert_eq!(both.unwrap_err().code, "proposal_changed");

        settle(&mut street);
        street[1].respond(0, family_agrees, false).unwrap();
        settle(&mut street);
        assert_eq!(
            street[0].status(),
            if family_agrees { Status::Cancelled } else { Status::ProposalReady }
        );
    }
}

#[test]
fn a_household_that_leaves_frees_a_helper_whose_yes_is_still_on_its_way() {
    let mut street = asking(&["A", "H"]);
    ask(&mut street);
    approve(&mut street, 0);
    settle(&mut street);
    approve(&mut street, 1);
    let partings = street[0].negotiations[0].clone().leave(&mut street[0].world(&[]));
    for offer in partings.iter().flat_map(|parting| &parting.offers) {
        street[1].receive(offer);
    }
    assert_eq!((street[1].status(), street[1].peers[0].balance), (Status::Cancelled, 0));
}
