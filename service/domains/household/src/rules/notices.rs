//! What a family must be told of its requests and agreements. It follows from how things stand, so no
//! way of getting there can be forgotten, and a notice goes as soon as its cause does.

use std::collections::{HashMap, HashSet};

use between_protocol::{Slot, State};
use carryover_kernel::Timestamp;
use carryover_kernel::notices::{Notice, NoticeKind};
use chrono::TimeDelta;
use itertools::Itertools;

use super::negotiation::Closure;
use super::{
    Binding, Diary, Entry, EventId, Negotiation, NegotiationId, OwnEvent, Side, Status, Window,
    in_sentence,
};
use crate::results::path_of;

static OUTCOME: NoticeKind = NoticeKind { domain: "household", name: "cover_outcome" };
static MOVED: NoticeKind = NoticeKind { domain: "household", name: "cover_moved" };
static CLASH: NoticeKind = NoticeKind { domain: "household", name: "cover_clash" };
pub static KINDS: [&NoticeKind; 3] = [&OUTCOME, &MOVED, &CLASH];

/// For news that asks nothing of anyone.
const MILD_NEWS_STAYS: TimeDelta = TimeDelta::days(1);

pub struct Situation<'a> {
    /// Those whose runs are not over, the last changed first.
    pub negotiations: &'a [Negotiation],
    /// With all the events during the [`promised`] runs, and those of the [`own_runs`].
    pub diary: &'a Diary,
    pub sample: bool,
    pub now: Timestamp,
}

/// Occurrences that have cover, or have been asked about again, so that an earlier failure is no news.
type TakenUp = HashSet<(EventId, Timestamp)>;

/// The runs that the family has promised to take. Only for those does all of its calendar matter.
pub fn promised(negotiations: &[Negotiation]) -> Vec<Window> {
    agreements(negotiations).filter_map(|deal| deal.we_take.as_ref().map(Window::of)).collect()
}

/// When each of the family's own events was to have cover.
pub fn own_runs(negotiations: &[Negotiation]) -> HashMap<EventId, Vec<Window>> {
    let runs = negotiations.iter().filter_map(Negotiation::own_run);
    runs.map(|(slot, event)| (event.id, Window::of(&slot))).unique().into_group_map()
}

fn agreements(negotiations: &[Negotiation]) -> impl Iterator<Item = Binding> {
    negotiations.iter().filter_map(Negotiation::binding).filter(|deal| deal.is_agreed)
}

impl Situation<'_> {
    pub fn notices(&self) -> Vec<Notice> {
        let (mut notices, mut taken_up) = (Vec::new(), TakenUp::new());
        for deal in agreements(self.negotiations) {
            notices.extend(self.moved(&deal).into_iter().chain(self.clash(&deal)));
            taken_up.extend(deal.they_take.map(|(slot, event)| (event.id, slot.when)));
        }
        for negotiation in self.negotiations {
            notices.extend(self.outcome(negotiation, &taken_up));
            let asked_for = negotiation.event.as_ref().filter(|_| negotiation.side == Side::Asking);
            taken_up.extend(asked_for.map(|event| (event.id, negotiation.ask.when)));
        }
        notices
    }

    fn outcome(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let thread = negotiation.chosen().map(|exchange| exchange.thread.state());
        let notice = match (negotiation.status, negotiation.closure, negotiation.side) {
            (Status::Agreed, ..) => self.agreement(&negotiation.deal()?),
            (_, Some(Closure::TheyBackedOut | Closure::WeBackedOut), _) => {
                self.cancellation(negotiation, taken_up)
            }
            // Earlier releases did not note who had ended it.
            (Status::Cancelled, None, _) if thread == Some(State::Cancelled) => {
                self.cancellation(negotiation, taken_up)
            }
            (.., Side::Asking) => self.unmet_request(negotiation, taken_up),
            (.., Side::Helping) => self.dropped_offer(negotiation),
        }?;
        let is_ours =
            matches!(negotiation.closure, Some(Closure::WeBackedOut | Closure::WeWithdrew));
        Some(Notice { is_deliberate: is_ours || notice.is_deliberate, ..notice })
    }

    fn agreement(&self, deal: &Binding) -> Option<Notice> {
        let family = in_sentence(&deal.family);
        let theirs =
            deal.they_take.iter().map(|(slot, _)| format!("{family} will take {}", self.run(slot)));
        let ours = deal
            .we_take
            .iter()
            .map(|slot| format!("you will take {} for {family}", self.run(slot)));
        let text =
            format!("It is agreed: {}.", theirs.chain(ours).collect::<Vec<_>>().join(", and "));
        Some(self.mild(self.about(&OUTCOME, deal)?.saying("Agreed", "Cover is agreed", text)))
    }

    /// A family must hear first that its own child has nobody, and only then what it is let off.
    fn cancellation(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let deal = negotiation.deal()?;
        let family = in_sentence(&deal.family);
        let what = match negotiation.closure {
            Some(Closure::TheyBackedOut) => format!("{} backed out", deal.family),
            Some(_) => format!("Your household backed out of its agreement with {family}"),
            None => format!("The agreement with {family} was cancelled"),
        };
        let let_off = deal.we_take.as_ref().map(|slot| self.run(slot));
        let uncovered = deal.they_take.as_ref();
        let uncovered =
            uncovered.filter(|(slot, event)| !taken_up.contains(&(event.id, slot.when)));
        let (line, text) = match (uncovered, let_off) {
            (Some((slot, _)), let_off) => {
                let also = let_off.map(|run| format!(" You are no longer taking {run} either."));
                let text = format!(
                    "{what}, so nobody is taking {}.{}",
                    self.run(slot),
                    also.unwrap_or_default()
                );
                ("Cover for one of your runs is cancelled, and nobody is taking it", text)
            }
            (None, let_off) => (
                "A run that you were to take is cancelled",
                format!("{what}, so you are no longer taking {}.", let_off?),
            ),
        };
        Some(self.about(&OUTCOME, &deal)?.saying("Cancelled", line, text))
    }

    fn unmet_request(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let ask = &negotiation.ask;
        let event =
            negotiation.event.as_ref().filter(|event| !taken_up.contains(&(event.id, ask.when)))?;
        let takes_place = self.occurrence(event, ask).is_some();
        let notice = self.about_run(&OUTCOME, negotiation.id, &event.title, ask);
        let why = match (negotiation.status, negotiation.closure) {
            (Status::NoHelpFound, _) => "No family can help so far",
            (Status::Expired, _) => "Time ran out",
            (Status::Declined, _) => "Your household turned the proposal down",
            (Status::Cancelled, Some(_)) => "Your household withdrew the request",
            (Status::Cancelled, None) => {
                let text = format!(
                    "{} request for {} was withdrawn. Ask again if you still need cover.",
                    if takes_place { "The" } else { "The event changed, so the" },
                    self.run(ask)
                );
                return Some(notice.saying("Withdrawn", "A request for cover was withdrawn", text));
            }
            _ => return None,
        };
        let text = format!("{why}, so nobody is taking {}.", self.run(ask));
        let notice = notice.saying("Not covered", "A request for cover has found nobody", text);
        let is_deliberate = negotiation.status == Status::Declined;
        takes_place.then_some(Notice { is_deliberate, cause: why.into(), ..notice })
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
        let swap = deal
            .they_take
            .as_ref()
            .map(|(slot, _)| format!(" There is no swap for {}.", self.run(slot)));
        let text = format!(
            "The request from {} {how}, so you are not taking {}.{}",
            in_sentence(&deal.family),
            self.run(&negotiation.ask),
            swap.unwrap_or_default()
        );
        let notice = self.about(&OUTCOME, &deal)?.saying(
            "Not needed",
            "A request for your help has ended",
            text,
        );
        Some(if answer.is_none() { self.mild(notice) } else { notice })
    }

    fn moved(&self, deal: &Binding) -> Option<Notice> {
        let (slot, event) = deal.they_take.as_ref().filter(|(slot, _)| slot.end() > self.now)?;
        let (state, what) = match self.occurrence(event, slot) {
            None => ("Moved or gone", "has moved or gone"),
            Some(entry) if deal.falls_short_of(entry) => ("Runs longer", "now lasts longer"),
            Some(_) => return None,
        };
        let text = format!(
            "This event {what}, but the cover by {} is still for {}. Tell them, or back out.",
            in_sentence(&deal.family),
            self.run(slot)
        );
        let notice = self.about_run(&MOVED, deal.negotiation_id, &event.title, slot);
        Some(notice.saying(state, "An event that has cover has changed", text))
    }

    fn clash(&self, deal: &Binding) -> Option<Notice> {
        let slot = deal.we_take.as_ref().filter(|slot| slot.end() > self.now)?;
        let text = format!(
            "You have promised {} to {}, and your calendar is no longer free then.",
            self.run(slot),
            in_sentence(&deal.family)
        );
        let notice =
            self.about_run(&CLASH, deal.negotiation_id, &deal.title_of_our_run(slot), slot);
        let notice = notice.saying("Clash", "A run that you have promised now clashes", text);
        (!self.diary.is_free(slot, deal.negotiation_id)).then_some(notice)
    }

    fn occurrence(&self, event: &OwnEvent, slot: &Slot) -> Option<&Entry> {
        let is_it =
            |entry: &&Entry| entry.event_id == event.id && entry.occurrence.start == slot.when;
        self.diary.entries.iter().find(is_it)
    }

    /// About the family's own run, if the deal has one.
    fn about(&self, kind: &'static NoticeKind, deal: &Binding) -> Option<Notice> {
        let theirs = deal.they_take.as_ref().map(|(slot, event)| (event.title.clone(), slot));
        let ours = deal.we_take.as_ref().map(|slot| (deal.title_of_our_run(slot), slot));
        let (title, slot) = theirs.or(ours)?;
        let expires_at = deal.slots().map(Slot::end).max();
        Some(Notice { expires_at, ..self.about_run(kind, deal.negotiation_id, &title, slot) })
    }

    fn about_run(
        &self,
        kind: &'static NoticeKind,
        id: NegotiationId,
        title: &str,
        slot: &Slot,
    ) -> Notice {
        let notice = kind.about(id, title, self.sample, path_of(id));
        Notice { concerns: Some(slot.when), expires_at: Some(slot.end()), ..notice }
    }

    fn mild(&self, notice: Notice) -> Notice {
        let expires_at = notice.expires_at.into_iter().chain([self.now + MILD_NEWS_STAYS]).min();
        Notice { is_mild: true, expires_at, ..notice }
    }

    fn run(&self, slot: &Slot) -> String {
        self.diary.words_for(slot)
    }
}
