//! What has happened to the runs of an agreement.

use between_protocol::{FollowUp, Message, Report, Runs, Stage};
use carryover_kernel::Digest;
use carryover_kernel::notices::Notice;
use chrono::TimeDelta;
use itertools::Itertools;

use super::{CARD, CLASH, DROPPED, MILD_NEWS_STAYS, MOVED, Situation, TakenUp, UNSENT, WORD};
use crate::rules::{Booking, Deal, Negotiation, Party, Said, in_sentence, wording};

/// Most hiccups are over by then.
const STUCK_AFTER: TimeDelta = TimeDelta::minutes(10);
const REPORTS_QUOTED: usize = 3;

impl Situation<'_> {
    pub(super) fn of_runs(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Vec<Notice> {
        let mut notices: Vec<_> =
            self.word(negotiation).into_iter().chain(self.unsent(negotiation)).collect();
        if let Some(deal) = negotiation.binding().filter(|deal| deal.is_agreed) {
            let deal = deal.not_over_by(self.now);
            notices.extend(self.moved(&deal).into_iter().chain(self.clash(&deal)));
            notices.extend(
                self.dropped(negotiation, taken_up)
                    .into_iter()
                    .chain(self.card(negotiation, &deal)),
            );
        }
        notices
    }

    /// A family must hear first that its own child has nobody, and only then what it is let off.
    pub(super) fn loss(
        &self,
        what: &str,
        lost: &Deal,
        taken_up: &TakenUp,
        words: impl Fn(&Runs) -> String,
    ) -> Option<(&'static str, String)> {
        let let_off = lost.we_take.as_ref().map(&words);
        let Some(uncovered) = lost.they_take.as_ref().and_then(|own| self.uncovered(own, taken_up))
        else {
            let text = format!("{what}, so you are no longer taking {}.", let_off?);
            return Some(("A run that you were to take is cancelled", text));
        };
        let also = let_off.map(|runs| format!(" You are no longer taking {runs} either."));
        let text = format!(
            "{what}, so nobody is taking {}.{}",
            words(&uncovered),
            also.unwrap_or_default()
        );
        Some(("Cover for one of your runs is cancelled, and nobody is taking it", text))
    }

    fn dropped(&self, negotiation: &Negotiation, taken_up: &TakenUp) -> Option<Notice> {
        let (cover, latest) = (&negotiation.cover, negotiation.cover.dropped.last()?);
        let mut lost = negotiation
            .deal()?
            .not_over_by(self.now)
            .keeping(|it| cover.drop_of(it.when).is_some());
        // A week without the event needs nobody.
        lost.they_take = lost.they_take.and_then(|(runs, event)| {
            Some((runs.keeping(|slot| self.occurrence(&event, slot).is_some())?, event))
        });
        let bookings = lost.bookings();
        let who = if latest.by == Party::Us { "Your household" } else { &lost.family };
        let what = format!("{who} dropped part of your agreement");
        let (line, text) =
            self.loss(&what, &lost, taken_up, |runs| wording::on_days(runs, &self.diary.zone))?;
        let notice = self.about(&DROPPED, &lost)?.saying("Dropped", line, text);
        // One that we dropped ourselves must not hide one of theirs.
        let is_ours =
            |it: &Booking| cover.drop_of(it.slot.when).is_some_and(|it| it.by == Party::Us);
        let cause = cover.dropped.len().to_string();
        Some(Notice { is_deliberate: bookings.iter().all(is_ours), cause, ..notice })
    }

    fn moved(&self, deal: &Deal) -> Option<Notice> {
        deal.bookings().iter().find_map(|booking| {
            let (state, what) = match self.occurrence(booking.event.as_ref()?, &booking.slot) {
                None => ("Moved or gone", "has moved or gone"),
                Some(entry) if booking.falls_short_of(entry) => ("Runs longer", "now lasts longer"),
                Some(_) => return None,
            };
            let text = format!(
                "This event {what}, but the cover by {} is still for {}. Tell them, or {}.",
                in_sentence(&deal.family),
                wording::run(&booking.slot, &self.diary.zone),
                if deal.own_runs()?.is_standing() { "drop that run" } else { "back out" }
            );
            let notice = self.about_booking(&MOVED, booking);
            Some(of_this_run(
                notice.saying(state, "An event that has cover has changed", text),
                booking,
            ))
        })
    }

    fn clash(&self, deal: &Deal) -> Option<Notice> {
        let clashes = |booking: &Booking| {
            booking.is_ours_to_take()
                && !self.diary.availability(&booking.slot, deal.negotiation_id).suits(booking)
        };
        let booking = deal.bookings().into_iter().find(clashes)?;
        let text = format!(
            "You have promised {} to {}, and your calendar is no longer free then.",
            wording::run(&booking.slot, &self.diary.zone),
            in_sentence(&deal.family)
        );
        let notice = self.about_booking(&CLASH, &booking);
        Some(of_this_run(
            notice.saying("Clash", "A run that you have promised now clashes", text),
            &booking,
        ))
    }

    /// It never quotes the card, which is wiped.
    fn card(&self, negotiation: &Negotiation, deal: &Deal) -> Option<Notice> {
        let changed_at = negotiation.cover.their_card_changed_at?;
        let is_affected = |it: &Booking| it.is_ours_to_take() && it.slot.end() > changed_at;
        let next = negotiation.bookings().into_iter().find(is_affected)?;
        let text = format!(
            "{} changed the details for {}. Read them before you go.",
            deal.family,
            wording::run(&next.slot, &self.diary.zone)
        );
        let notice = self.about_booking(&CARD, &next);
        let notice = notice.saying(
            "Details changed",
            "The details of a run that you take have changed",
            text,
        );
        Some(Notice { cause: changed_at.to_rfc3339(), ..notice })
    }

    /// What they have said since we last did.
    fn word(&self, negotiation: &Negotiation) -> Option<Notice> {
        let said = &negotiation.cover.said;
        let is_unanswered = |it: &&Said| it.by == Party::Them && self.now < it.at + MILD_NEWS_STAYS;
        let unanswered =
            said.iter().rev().take_while(is_unanswered).take(REPORTS_QUOTED).collect_vec();
        let (latest, deal) = (unanswered.first()?, negotiation.deal()?);
        let quoted = |said: &&Said| match &said.report {
            Report::Note(text) => format!("“{text}”"),
            Report::Progress(Stage::Collected) => format!("Collected at {}.", self.time_of(said)),
            Report::Progress(Stage::DroppedOff) => {
                format!("Dropped off at {}.", self.time_of(said))
            }
        };
        let (state, line) = match latest.report {
            Report::Note(_) => ("Message", "There is a message about a run"),
            Report::Progress(Stage::Collected) => {
                ("Collected", "Your helper has marked a run as collected")
            }
            Report::Progress(Stage::DroppedOff) => {
                ("Dropped off", "Your helper has marked a run as dropped off")
            }
        };
        let earlier = unanswered
            .iter()
            .skip(1)
            .map(|said| format!(" Before that: {}", quoted(said)))
            .join("");
        let text = format!("{}: {}{earlier}", deal.family, quoted(latest));
        let booking = deal.bookings().into_iter().find(|it| it.slot.when == latest.run)?;
        let notice = self.about_booking(&WORD, &booking).saying(state, line, text);
        let expires_at = Some(latest.at + MILD_NEWS_STAYS);
        Some(Notice { is_mild: true, expires_at, cause: latest.id.to_string(), ..notice })
    }

    /// What we believe that they know, and they do not.
    fn unsent(&self, negotiation: &Negotiation) -> Option<Notice> {
        let (exchange, deal) = (negotiation.chosen()?, negotiation.deal()?);
        let family = in_sentence(&deal.family);
        let notice = self.about(&UNSENT, &deal)?;
        let Some(first) = exchange.outbox.front().filter(|_| exchange.obstacle.is_some()) else {
            let text = format!(
                "The hand-over card cannot go to {family} from here. Copy it, and send it yourself."
            );
            let notice =
                notice.saying("Send the details", "A hand-over card must be sent by hand", text);
            let cause = Digest::of(serde_json::json!(negotiation.our_card()).to_string());
            let is_stuck = negotiation.card_goes_by_hand(self.now) && !exchange.is_sending_card();
            return is_stuck.then(|| Notice { cause: cause.to_string(), ..notice });
        };
        let what = match &first.offer.message {
            Message::Cancel(_) | Message::FollowUp(_, FollowUp::Drop(_)) => "cancellation",
            Message::FollowUp(_, FollowUp::Handover { .. }) => "hand-over card",
            Message::FollowUp(_, FollowUp::Report { .. }) => "message",
            _ => return None,
        };
        let text = format!(
            "Your {what} has not got through to {family} yet. Tell them yourself if it cannot wait."
        );
        let notice = notice.saying(
            "Not delivered",
            "Something that you sent a family has not got through",
            text,
        );
        let shows_from = Some(first.offer.sent_at + STUCK_AFTER);
        Some(Notice { shows_from, cause: first.offer.id.to_string(), ..notice })
    }

    fn time_of(&self, said: &Said) -> String {
        self.diary.zone.wall(said.at).format("%H:%M").to_string()
    }
}

/// The same trouble with another week is news again.
fn of_this_run(notice: Notice, booking: &Booking) -> Notice {
    Notice { cause: format!("{} {}", notice.cause, booking.slot.when.timestamp()), ..notice }
}
