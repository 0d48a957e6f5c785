//! How a request has ended, or why it is held up.

use carryover_kernel::notices::Notice;
use itertools::Itertools;

use super::{OUTCOME, Situation, TakenUp};
use crate::rules::negotiation::Closure;
use crate::rules::proposal::Patience;
use crate::rules::{Negotiation, Side, Status, in_sentence, wording};

impl Situation<'_> {
    pub(super) fn outcome(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let notice = match (negotiation.status, negotiation.closure, negotiation.side) {
            (Status::Agreed, ..) => self.agreement(negotiation, taken_up),
            (_, Some(Closure::TheyBackedOut | Closure::WeBackedOut), _) => {
                self.cancellation(negotiation, taken_up)
            }
            (Status::Cancelled, None, _) if negotiation.was_agreed() => {
                self.cancellation(negotiation, taken_up)
            }
            (Status::AwaitingOtherFamily | Status::Negotiating, ..) => self.hold_up(negotiation),
            (.., Side::Asking) => self.unmet_request(negotiation, taken_up),
            (.., Side::Helping) => self.dropped_offer(negotiation),
        }?;
        let is_ours =
            matches!(negotiation.closure, Some(Closure::WeBackedOut | Closure::WeWithdrew));
        Some(Notice { is_deliberate: is_ours || notice.is_deliberate, ..notice })
    }

    fn agreement(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let deal = negotiation.deal()?;
        let family = in_sentence(&deal.family);
        let theirs = deal.own_runs().map(|runs| format!("{family} will take {}", self.words(runs)));
        let ours = deal
            .we_take
            .iter()
            .map(|runs| format!("you will take {} for {family}", self.words(runs)));
        let left_out = deal.they_take.clone().and_then(|(runs, event)| {
            let rest = self.uncovered(&(negotiation.left_out_of(&runs)?, event), taken_up)?;
            Some(format!(" It leaves out {}.", wording::days(&rest, &self.diary.zone)))
        });
        let halves = theirs.into_iter().chain(ours).join(", and ");
        let text = format!("It is agreed: {halves}.{}", left_out.unwrap_or_default());
        let notice = self.about(&OUTCOME, &deal)?.saying("Agreed", "Cover is agreed", text);
        // Whoever confirms a guest's yes has made the agreement then and there.
        Some(Notice { is_deliberate: negotiation.guest.is_some(), ..self.mild(notice) })
    }

    fn cancellation(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let deal = negotiation.deal()?.not_over_by(self.now);
        let family = in_sentence(&deal.family);
        let what = match negotiation.closure {
            Some(Closure::TheyBackedOut) => format!("{} backed out", deal.family),
            Some(_) => format!("Your household backed out of its agreement with {family}"),
            None => format!("The agreement with {family} was cancelled"),
        };
        let (line, text) = self.loss(&what, &deal, taken_up, |runs| self.words(runs))?;
        Some(self.about(&OUTCOME, &deal)?.saying("Cancelled", line, text))
    }

    fn hold_up(&self, negotiation: &Negotiation) -> Option<Notice> {
        let (whom, runs) = (in_sentence(negotiation.partner()?), self.words(&negotiation.ask));
        let notice = self.about_runs(
            &OUTCOME,
            negotiation.id,
            &negotiation.event.as_ref()?.title,
            &negotiation.ask,
        );
        if negotiation.guest_is_in_reserve() {
            let text = format!(
                "There is a yes from {whom} for {runs}, but you have approved a family for it. \
                 Withdraw that request to take this yes."
            );
            return Some(self.mild(notice.saying("In reserve", "A guest has said yes", text)));
        }
        let text = format!(
            "No answer has come from {whom} about {runs}. Phone them, or ask someone else by a link."
        );
        let notice = notice.saying("No answer yet", "A family has not answered your request", text);
        (negotiation.patience() == Some(Patience::Spent)).then_some(notice)
    }

    fn unmet_request(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let own = negotiation.own_runs()?;
        let (ask, event) = (self.uncovered(&own, taken_up)?, &own.1);
        // A family that gave up on some dates, and then asked for others among them, has changed its mind.
        let was_given_up = negotiation.closure.is_some() || negotiation.status == Status::Declined;
        if was_given_up && own.0.starts().any(|start| taken_up.contains(&(event.id, start))) {
            return None;
        }
        let taking_place = ask.keeping(|slot| self.occurrence(event, slot).is_some());
        let notice = self.about_runs(&OUTCOME, negotiation.id, &event.title, &ask);
        let why = match (negotiation.status, negotiation.closure, &negotiation.guest) {
            (Status::NoHelpFound, _, Some(guest)) => format!("{} said no", guest.name),
            (Status::NoHelpFound, ..) => "No family can help so far".into(),
            (Status::Expired, ..) => "Time ran out".into(),
            (Status::Declined, ..) => "Your household turned the proposal down".into(),
            (Status::Cancelled, Some(_), _) => "Your household withdrew the request".into(),
            (Status::Cancelled, None, _) => {
                let text = format!(
                    "{} request for {} was withdrawn. Ask again if you still need cover.",
                    if taking_place.is_some() { "The" } else { "The event changed, so the" },
                    self.words(&ask)
                );
                return Some(notice.saying("Withdrawn", "A request for cover was withdrawn", text));
            }
            _ => return None,
        };
        let text = format!("{why}, so nobody is taking {}.", self.words(&taking_place?));
        let notice = notice.saying("Not covered", "A request for cover has found nobody", text);
        Some(Notice { is_deliberate: negotiation.status == Status::Declined, cause: why, ..notice })
    }

    /// Only if the family was asked, and did not say no.
    fn dropped_offer(&self, negotiation: &Negotiation) -> Option<Notice> {
        let (deal, answer) = (negotiation.deal()?, negotiation.proposal.as_ref()?.answer);
        let how = match (negotiation.status, negotiation.closure) {
            _ if answer == Some(false) || !negotiation.status.is_over() => return None,
            (_, Some(_)) => "was turned down after all",
            (Status::Expired, _) => "ran out",
            (Status::Declined, _) => "no longer fits your calendar",
            _ => "was withdrawn",
        };
        let swap =
            deal.own_runs().map(|runs| format!(" There is no swap for {}.", self.words(runs)));
        let text = format!(
            "The request from {} {how}, so you are not taking {}.{}",
            in_sentence(&deal.family),
            self.words(deal.we_take.as_ref()?),
            swap.unwrap_or_default()
        );
        let notice = self.about(&OUTCOME, &deal)?.saying(
            "Not needed",
            "A request for your help has ended",
            text,
        );
        Some(if answer.is_none() { self.mild(notice) } else { notice })
    }
}
