//! An agreement's runs, card and messages. A guest's page draws them as a family's does.

use carryover_kernel::{Timestamp, Zone};
use carryover_view::{Form, Forms};
use chrono::TimeDelta;

use crate::results::{CoverView, MessageView, RunState};
use crate::rules::{Negotiation, NegotiationId, Status, in_sentence};

pub struct Panel<'a> {
    pub forms: &'a Forms,
    pub id: NegotiationId,
    /// The other family, or the guest.
    pub partner: String,
    pub cover: CoverView,
    pub current: Option<RunState>,
    /// Whether progress, messages and dropped runs would get to them.
    pub is_connected: bool,
    pub may_write: bool,
    zone: Zone,
    now: Timestamp,
}

impl<'a> Panel<'a> {
    pub fn new(
        forms: &'a Forms,
        negotiation: &Negotiation,
        partner: &str,
        cover: CoverView,
        zone: &Zone,
        now: Timestamp,
    ) -> Self {
        let start = negotiation.current_run(now, zone).map(|booking| booking.slot.when);
        Self {
            forms,
            id: negotiation.id,
            partner: partner.into(),
            current: cover.runs.iter().find(|run| Some(run.start) == start).cloned(),
            cover,
            is_connected: true,
            may_write: negotiation.status == Status::Agreed
                && now < negotiation.details_kept_until(),
            zone: zone.clone(),
            now,
        }
    }

    /// `name` tells it from the panel's other forms.
    pub fn form(&self, name: &str, operation: &'static str) -> Form<'a> {
        self.forms.form(format!("{name}-{}", self.id), operation).with("negotiation_id", self.id)
    }

    pub fn about(&self, run: &RunState, name: &str, operation: &'static str) -> Form<'a> {
        self.form(&format!("{name}-{}", run.start.timestamp()), operation)
            .with("date", written(run))
    }

    pub fn whom(&self) -> String {
        in_sentence(&self.partner)
    }

    pub fn time(&self, at: &Timestamp) -> String {
        self.zone.wall(*at).format("%H:%M").to_string()
    }

    pub fn day_and_time(&self, at: &Timestamp) -> String {
        self.zone.wall(*at).format("%a %-d %b, %H:%M").to_string()
    }

    /// Whether the card stands with the current run, and not by itself.
    pub fn shows_card(&self) -> bool {
        self.current.as_ref().is_some_and(|run| run.yours)
    }

    /// What they last wrote, while it is fresh and unanswered.
    pub fn latest_word(&self) -> Option<&MessageView> {
        self.cover
            .messages
            .last()
            .filter(|last| !last.is_yours && self.now < last.at + TimeDelta::days(1))
    }

    /// The runs that a message could be about.
    pub fn subjects(&self) -> Vec<(String, String)> {
        let kept = self.cover.runs.iter().filter(|run| !run.dropped);
        kept.map(|run| (written(run), run.when.clone())).collect()
    }

    pub fn likely_subject(&self) -> String {
        self.current.as_ref().map(written).unwrap_or_default()
    }
}

fn written(run: &RunState) -> String {
    run.start.to_rfc3339()
}
