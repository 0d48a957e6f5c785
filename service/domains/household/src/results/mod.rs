//! A negotiation as the family sees it, in a result, on a card or on a page.

mod runs;
mod sentence;

use between_protocol::Runs;
use carryover_kernel::paging::Budget;
use carryover_kernel::text::sample_label;
use carryover_kernel::{Result, Timestamp, Tx, Zone, history};
use chrono::NaiveDateTime;
use itertools::Itertools;
pub use runs::{CoverView, MessageView, RunState};
use schemars::JsonSchema;
pub use sentence::deal_in_words;
use serde::Serialize;

use super::handover::CardView;
use super::rules::{Deal, Negotiation, NegotiationId, ProposalId, Side, Status, wording};

const FEED_LINES: i64 = 20;

#[derive(Serialize, JsonSchema)]
pub struct NegotiationView {
    pub negotiation_id: NegotiationId,
    pub status: Status,
    /// Whether we asked, or were asked.
    pub side: Side,
    /// The run that is asked for.
    pub ask: RunView,
    /// In the order that they were asked.
    pub families: Vec<String>,
    /// The one who is asked is no family, but has a link.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(with = "Option<bool>")]
    pub guest: bool,
    /// While one waits for this family's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<ProposalView>,
    /// What this family has approved. It is settled only once the status is agreed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<TermsView>,
    /// The latest, oldest first.
    pub feed: Vec<FeedLine>,
    pub sample: bool,
    /// Its page.
    pub url: String,
    #[serde(skip)]
    pub sentence: String,
    #[serde(skip)]
    pub must_contact_family: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct ProposalView {
    pub proposal_id: ProposalId,
    #[serde(flatten)]
    pub terms: TermsView,
    pub why: String,
    pub expires: Timestamp,
    /// How many other families try_next could turn to.
    pub alternatives: usize,
    /// Then `why` begins with that question.
    #[serde(skip)]
    pub asks_for_room: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct TermsView {
    pub family: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub they_take: Option<RunView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub you_take: Option<RunView>,
}

#[derive(Serialize, JsonSchema)]
pub struct RunView {
    pub task: String,
    pub start: Timestamp,
    /// Its start in the household's time zone.
    pub when: String,
    pub minutes: u16,
    /// Of our own event. The other family never sees it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// Every start of standing cover, in the household's time zone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<Vec<String>>")]
    pub dates: Vec<NaiveDateTime>,
    /// Those that clash or differ, and are no part of it. Tell the person.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Option<Vec<String>>")]
    pub left_out: Vec<NaiveDateTime>,
    /// Our card, which they get once it is agreed. A yes covers it, so read it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handover: Option<CardView>,
    #[serde(skip)]
    pub span: String,
}

#[derive(Serialize, JsonSchema)]
pub struct FeedLine {
    pub at: Timestamp,
    pub text: String,
}

impl RunView {
    pub fn of(runs: &Runs, title: Option<&String>, zone: &Zone) -> Self {
        let first = runs.first();
        Self {
            task: first.task.to_string(),
            start: first.when,
            when: wording::when(first, zone),
            minutes: first.mins,
            title: title.cloned(),
            dates: if runs.is_standing() { dates(runs, zone) } else { Vec::new() },
            left_out: Vec::new(),
            handover: None,
            span: wording::span(first, zone),
        }
    }
}

impl TermsView {
    fn of(deal: Deal, negotiation: &Negotiation, zone: &Zone) -> Self {
        let half = |runs: &Runs, title| {
            let left_out = negotiation.never_agreed(runs).map(|rest| dates(&rest, zone));
            RunView { left_out: left_out.unwrap_or_default(), ..RunView::of(runs, title, zone) }
        };
        let handover = negotiation.our_card().map(CardView::of);
        Self {
            they_take: deal
                .they_take
                .as_ref()
                .map(|(runs, event)| RunView { handover, ..half(runs, Some(&event.title)) }),
            you_take: deal.we_take.as_ref().map(|runs| half(runs, None)),
            family: deal.family,
        }
    }
}

impl ProposalView {
    fn of(negotiation: &Negotiation, zone: &Zone) -> Option<Self> {
        let proposal = negotiation
            .proposal
            .as_ref()
            .filter(|_| negotiation.status == Status::ProposalReady)?;
        let deal = negotiation.deal()?;
        let room = deal.we_take.as_ref().filter(|_| deal.shares_run).map(|runs| {
            format!(
                "You have a {} of your own then. Do you have room for one more? ",
                runs.first().task
            )
        });
        Some(Self {
            proposal_id: proposal.id,
            asks_for_room: proposal.shares_run,
            why: format!("{}{}", room.unwrap_or_default(), proposal.why),
            terms: TermsView::of(deal, negotiation, zone),
            expires: negotiation.lapses_at()?,
            alternatives: negotiation.alternatives().count(),
        })
    }
}

impl NegotiationView {
    /// Without its feed.
    pub fn of(negotiation: &Negotiation, zone: &Zone, sample: bool, url: String) -> Self {
        let approved = negotiation.binding();
        let own_title = negotiation
            .event
            .as_ref()
            .filter(|_| negotiation.side == Side::Asking)
            .map(|event| &event.title);
        Self {
            negotiation_id: negotiation.id,
            status: negotiation.status,
            side: negotiation.side,
            ask: RunView::of(&negotiation.ask, own_title, zone),
            families: families(negotiation),
            guest: negotiation.guest.is_some(),
            proposal: ProposalView::of(negotiation, zone),
            terms: approved.map(|deal| TermsView::of(deal, negotiation, zone)),
            feed: Vec::new(),
            sample,
            url,
            sentence: format!("{}{}.", sentence::of(negotiation, zone), sample_label(sample)),
            must_contact_family: negotiation.must_contact_family,
        }
    }

    /// `unsaved` is what the present call is about to add.
    pub async fn with_feed(mut self, tx: &mut Tx, unsaved: Vec<FeedLine>) -> Result<Self> {
        let saved = history::latest(tx, self.negotiation_id, FEED_LINES).await?;
        let saved =
            saved.into_iter().map(|entry| FeedLine { at: entry.at, text: entry.description });
        let mut feed: Vec<_> = unsaved.into_iter().rev().chain(saved).collect();
        let mut budget = Budget::of_a_write();
        budget.spend(&(&self, &self.sentence));
        budget.fit(&mut feed, usize::MAX);
        feed.reverse();
        self.feed = feed;
        Ok(self)
    }
}

pub fn path_of(id: NegotiationId) -> String {
    format!("/household/requests/{id}")
}

fn dates(runs: &Runs, zone: &Zone) -> Vec<NaiveDateTime> {
    runs.starts().map(|start| zone.wall(start)).collect()
}

fn families(negotiation: &Negotiation) -> Vec<String> {
    let once_each = negotiation.exchanges.iter().unique_by(|exchange| exchange.peer);
    let guest = negotiation.guest.iter().map(|guest| guest.name.clone());
    once_each.map(|exchange| exchange.family.clone()).chain(guest).collect()
}
