//! How a negotiation stands, fit to be read aloud.

use between_protocol::{Runs, Slot};
use carryover_kernel::Zone;
use carryover_kernel::text::{counted, listed};
use itertools::Itertools;

use super::families;
use crate::rules::{Exchange, Negotiation, Obstacle, Side, Status, in_sentence, wording};

/// Who takes what, and when.
pub fn deal_in_words(negotiation: &Negotiation, zone: &Zone) -> String {
    let Some(deal) = negotiation.binding().or(negotiation.deal()) else { return String::new() };
    let (family, verb) = (in_sentence(&deal.family), if deal.is_agreed { "will" } else { "would" });
    let half = |runs: &Runs| {
        // A dropped week is worth a word only where "from … to" would seem to include it.
        let is_in_between = |slot: &Slot| {
            negotiation.cover.drop_of(slot.when).is_none()
                || (runs.first().when..runs.last().when).contains(&slot.when)
        };
        let except = negotiation
            .left_out_of(runs)
            .and_then(|rest| rest.keeping(is_in_between))
            .map(|rest| format!(" (not {})", wording::days(&rest, zone)));
        format!("{}{}", wording::runs(runs, zone), except.unwrap_or_default())
    };
    let theirs = deal.own_runs().map(|runs| format!("{family} {verb} take {}", half(runs)));
    let for_whom = if theirs.is_none() { format!(" for {family}") } else { String::new() };
    let ours =
        deal.we_take.as_ref().map(|runs| format!("you {verb} take {}{for_whom}", half(runs)));
    theirs.into_iter().chain(ours).join(", and ")
}

pub fn of(negotiation: &Negotiation, zone: &Zone) -> String {
    let terms = negotiation.proposal.as_ref().map(|proposal| &proposal.terms.ask);
    let run = wording::runs(terms.unwrap_or(&negotiation.ask), zone);
    let asked = listed(families(negotiation).iter().map(|family| in_sentence(family)));
    let family = negotiation.partner().map(in_sentence).unwrap_or_default();
    let deal = deal_in_words(negotiation, zone);
    let (dropped, is_guest) = (&negotiation.cover.dropped, negotiation.guest.is_some());
    match (negotiation.status, negotiation.side) {
        (Status::Agreed, _) if negotiation.must_contact_family && !dropped.is_empty() => {
            let days = listed(dropped.iter().rev().map(|dropped| wording::day(dropped.run, zone)));
            format!(
                "Please contact {family} yourself: they may not know that you have dropped {days}"
            )
        }
        _ if negotiation.must_contact_family => {
            format!("Please contact {family} yourself: they have not been told that {run} is off")
        }
        _ if negotiation.guest_is_in_reserve() => {
            format!(
                "There is a yes from {asked}, in reserve while you wait for a family to take {run}"
            )
        }
        (Status::Negotiating, Side::Asking) if is_guest => {
            format!("Waiting for {asked} to open the link and answer about {run}")
        }
        (Status::Negotiating, Side::Asking) => format!("Asking {asked} to take {run}"),
        (Status::Negotiating, Side::Helping) => {
            format!("There is a request from {asked} for {run}, and nothing to decide yet")
        }
        (Status::ProposalReady, _) => format!("A proposal is waiting for your answer: {deal}"),
        (Status::AwaitingOtherFamily, _) => {
            format!("You have approved, and are waiting for {family} to say yes to {run}")
        }
        (Status::Confirming, _) if negotiation.wants_cancel => {
            format!("It will be cancelled once {family} can be reached")
        }
        (Status::Confirming, _) => {
            format!("Both have approved {run}, and it is not settled until {family} can be reached")
        }
        (Status::Agreed, _) if negotiation.was_ended_early() => {
            format!(
                "The rest of the agreement with {family} is cancelled, after {}",
                counted(negotiation.bookings().len(), "run")
            )
        }
        (Status::Agreed, _) if dropped.is_empty() => format!("Agreed: {deal}"),
        (Status::Agreed, _) => {
            format!("Agreed: {deal}; {} since dropped", counted(dropped.len(), "run"))
        }
        (Status::Declined, Side::Asking) => {
            format!("You turned the proposal down, so {run} is not covered")
        }
        (Status::Declined, Side::Helping) => {
            format!("The request from {asked} for {run} was declined")
        }
        (Status::NoHelpFound, _) => format!("Nobody is taking {run}: {}", why_nobody(negotiation)),
        (Status::Expired, _) => format!("Time ran out with nothing agreed for {run}"),
        (Status::Cancelled, _) if negotiation.exchanges.iter().any(Exchange::is_cancelling) => {
            format!("Cancelled {run}, but {family} may not know yet")
        }
        (Status::Cancelled, Side::Asking)
            if negotiation.closure.is_none() && !negotiation.was_agreed() =>
        {
            format!(
                "The request for {run} was withdrawn, since the event has changed or has other cover"
            )
        }
        (Status::Cancelled, Side::Asking) => format!("Cancelled, so {run} is not covered"),
        (Status::Cancelled, Side::Helping) => {
            format!("Cancelled, so you are not taking {run} for {asked}")
        }
    }
}

fn why_nobody(negotiation: &Negotiation) -> String {
    if let Some(guest) = &negotiation.guest {
        return format!("{} said no", in_sentence(&guest.name));
    }
    let latest =
        negotiation.exchanges.iter().rev().unique_by(|exchange| exchange.peer).collect_vec();
    let by_reason = latest.into_iter().rev().into_group_map_by(|exchange| reason(exchange));
    let reasons =
        by_reason.into_iter().sorted_by_key(|(reason, _)| *reason).map(|(reason, exchanges)| {
            reason.replace("{}", &listed(exchanges.iter().map(|each| in_sentence(&each.family))))
        });
    match reasons.collect_vec() {
        none if none.is_empty() && negotiation.ask.is_standing() => {
            "there is no trusted family that can be asked for standing cover".into()
        }
        none if none.is_empty() => "there is no trusted family to ask yet".into(),
        reasons => reasons.join("; "),
    }
}

/// With `{}` for the families' names.
fn reason(exchange: &Exchange) -> &'static str {
    match exchange.obstacle {
        _ if exchange.was_proposed => "nothing was agreed with {}",
        Some(Obstacle::NoAnswer) => "{} could not be reached",
        Some(Obstacle::NotTrusted) => {
            "your household is not known to {}, who may not have added your card"
        }
        None if exchange.was_declined() => "{} cannot take it",
        None => "no answer has come from {}",
    }
}
