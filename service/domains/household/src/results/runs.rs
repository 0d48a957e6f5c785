//! An agreement's runs, with the other family's card and messages. Only reads return these: a write's
//! result is kept in its receipt, where they could not be wiped.

use between_protocol::Stage;
use carryover_kernel::paging::Budget;
use carryover_kernel::{Timestamp, Zone};
use schemars::JsonSchema;
use serde::Serialize;

use crate::handover::CardView;
use crate::rules::{Booking, Deal, Negotiation, Party, Said, Status, is_on_the_day, wording};

const RUNS_LISTED: usize = 12;

#[derive(Default, Serialize, JsonSchema)]
pub struct CoverView {
    /// The other family's card, for the runs that you take. Only once it is agreed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<CardView>,
    /// Our card, when it cannot get to them: the person should send this text themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send_by_hand: Option<String>,
    /// Once it is agreed: the latest that is over, and the next few.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<Vec<RunState>>")]
    pub runs: Vec<RunState>,
    /// The latest, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<Vec<MessageView>>")]
    pub messages: Vec<MessageView>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct RunState {
    pub start: Timestamp,
    pub when: String,
    /// Whether you take it, and not they.
    pub yours: bool,
    pub dropped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collected_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped_off_at: Option<Timestamp>,
    #[serde(skip)]
    pub is_today: bool,
    #[serde(skip)]
    pub is_ahead: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct MessageView {
    pub at: Timestamp,
    /// "You", or the other family.
    pub from: String,
    /// The day of the run that it is about.
    pub about: String,
    pub text: String,
    /// Why they may not have read one of yours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<&'static str>,
    #[serde(skip)]
    pub is_yours: bool,
}

impl CoverView {
    /// With every run and message.
    pub fn of(negotiation: &Negotiation, zone: &Zone, now: Timestamp) -> Self {
        let by_hand = negotiation.our_card().filter(|_| negotiation.card_goes_by_hand(now));
        let as_text = |card| {
            let runs = wording::runs(negotiation.binding()?.not_over_by(now).own_runs()?, zone);
            Some(CardView::of(card).as_text(&format!("For {runs}")))
        };
        Self {
            handover: negotiation.their_card().map(CardView::of),
            send_by_hand: by_hand.and_then(as_text),
            ..Self::seen_by(
                Party::Us,
                negotiation.partner().unwrap_or_default(),
                negotiation,
                zone,
                now,
            )
        }
    }

    /// As the guest of the household with that name sees it.
    pub fn for_guest(
        negotiation: &Negotiation,
        household: &str,
        zone: &Zone,
        now: Timestamp,
    ) -> Self {
        let handover = negotiation.card_for_guest(now).map(CardView::of);
        Self { handover, ..Self::seen_by(Party::Them, household, negotiation, zone, now) }
    }

    /// Down to what a tool's result has room for.
    #[must_use]
    pub fn cut(mut self, beside: &impl Serialize) -> Self {
        let behind = self.runs.iter().filter(|run| !run.is_ahead).count();
        self.runs =
            self.runs.into_iter().skip(behind.saturating_sub(1)).take(RUNS_LISTED).collect();
        let mut newest_first: Vec<_> = self.messages.drain(..).rev().collect();
        Budget::beside(&(beside, &self)).fit(&mut newest_first, usize::MAX);
        Self { messages: newest_first.into_iter().rev().collect(), ..self }
    }

    fn seen_by(
        reader: Party,
        other: &str,
        negotiation: &Negotiation,
        zone: &Zone,
        now: Timestamp,
    ) -> Self {
        let cover = &negotiation.cover;
        let run = |booking: &Booking| {
            let start = booking.slot.when;
            RunState {
                start,
                when: wording::span(&booking.slot, zone),
                yours: booking.is_ours_to_take() == (reader == Party::Us),
                dropped: cover.drop_of(start).is_some(),
                collected_at: cover.reached(start, Stage::Collected),
                dropped_off_at: cover.reached(start, Stage::DroppedOff),
                is_today: is_on_the_day(&booking.slot, now, zone),
                is_ahead: !cover.has_begun(start, now),
            }
        };
        let is_stuck = |said: &Said| {
            negotiation.chosen().is_some_and(|it| it.obstacle.is_some() && it.is_sending(&said.id))
        };
        let message = |said: &Said| {
            Some(MessageView {
                at: said.at,
                from: if said.by == reader { "You" } else { other }.into(),
                about: wording::day(said.run, zone),
                text: said.text()?.into(),
                warning: said
                    .is_lost
                    .then_some("It did not get through.")
                    .or(is_stuck(said).then_some("It has not got through yet.")),
                is_yours: said.by == reader,
            })
        };
        let agreed = negotiation.deal().filter(|_| negotiation.status == Status::Agreed);
        Self {
            runs: agreed.iter().flat_map(Deal::bookings).map(|booking| run(&booking)).collect(),
            messages: cover.said.iter().filter_map(message).collect(),
            ..Self::default()
        }
    }
}
