//! A negotiation as the family sees it, in a result, on a card or on a page.

use std::collections::HashSet;

use between_protocol::Slot;
use carryover_kernel::paging::Budget;
use carryover_kernel::text::{listed, sample_label};
use carryover_kernel::{Result, Timestamp, Tx, Zone, history};
use schemars::JsonSchema;
use serde::Serialize;

use super::rules::{Negotiation, NegotiationId, ProposalId, Side, Status, in_sentence, words_for};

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
}

#[derive(Serialize, JsonSchema)]
pub struct FeedLine {
    pub at: Timestamp,
    pub text: String,
}

impl RunView {
    fn of(slot: &Slot, title: Option<&String>, zone: &Zone) -> Self {
        let when = zone.wall(slot.when).format("%a %-d %b, %H:%M").to_string();
        Self {
            task: slot.task.to_string(),
            start: slot.when,
            when,
            minutes: slot.mins,
            title: title.cloned(),
        }
    }
}

impl NegotiationView {
    /// Without its feed.
    pub fn of(negotiation: &Negotiation, zone: &Zone, sample: bool, url: String) -> Self {
        let terms = || {
            negotiation.deal().map(|deal| TermsView {
                family: deal.family,
                they_take: deal
                    .they_take
                    .map(|(slot, event)| RunView::of(&slot, Some(&event.title), zone)),
                you_take: deal.we_take.map(|slot| RunView::of(&slot, None, zone)),
            })
        };
        let waiting =
            negotiation.proposal.as_ref().filter(|_| negotiation.status == Status::ProposalReady);
        let proposal =
            waiting.zip(negotiation.chosen()).zip(terms()).map(|((proposal, exchange), terms)| {
                ProposalView {
                    proposal_id: proposal.id,
                    terms,
                    why: proposal.why.clone(),
                    expires: exchange.lapses_at(),
                }
            });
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
            proposal,
            terms: negotiation.binding().and_then(|_| terms()),
            feed: Vec::new(),
            sample,
            url,
            sentence: format!("{}{}.", sentence(negotiation, zone), sample_label(sample)),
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

fn families(negotiation: &Negotiation) -> Vec<String> {
    let mut asked = HashSet::new();
    let once_each = negotiation.exchanges.iter().filter(|exchange| asked.insert(exchange.peer));
    once_each.map(|exchange| exchange.family.clone()).collect()
}

/// Who takes what, and when.
pub fn deal_in_words(negotiation: &Negotiation, zone: &Zone) -> String {
    let Some(deal) = negotiation.deal() else { return String::new() };
    let family = in_sentence(&deal.family);
    let theirs =
        deal.they_take.map(|(slot, _)| format!("{family} take {}", words_for(&slot, zone)));
    let ours = deal.we_take.map(|slot| {
        let for_whom = if theirs.is_none() { format!(" for {family}") } else { String::new() };
        format!("you take {}{for_whom}", words_for(&slot, zone))
    });
    theirs.into_iter().chain(ours).collect::<Vec<_>>().join(", and ")
}

/// How it stands, fit to be read aloud.
fn sentence(negotiation: &Negotiation, zone: &Zone) -> String {
    let run = words_for(&negotiation.ask, zone);
    let asked = listed(families(negotiation).iter().map(|family| in_sentence(family)));
    let family = negotiation.deal().map(|deal| in_sentence(&deal.family)).unwrap_or_default();
    let deal = deal_in_words(negotiation, zone);
    match (negotiation.status, negotiation.side) {
        _ if negotiation.must_contact_family => {
            format!("Please contact {family} yourself: they have not been told that {run} is off")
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
        (Status::Agreed, _) => format!("Agreed: {deal}"),
        (Status::Declined, Side::Asking) => {
            format!("You turned the proposal down, so {run} is not covered")
        }
        (Status::Declined, Side::Helping) => {
            format!("The request from {asked} for {run} was declined")
        }
        (Status::NoHelpFound, _) if asked.is_empty() => {
            format!("There is no trusted family to ask yet, so {run} is not covered")
        }
        (Status::NoHelpFound, _) if negotiation.exchanges.iter().any(|each| each.was_proposed) => {
            format!("No offer is left, so {run} is not covered")
        }
        (Status::NoHelpFound, _) => format!("No family has offered to take {run}"),
        (Status::Expired, _) => format!("Time ran out with nothing agreed for {run}"),
        (Status::Cancelled, _) if negotiation.exchanges.iter().any(|each| each.is_cancelling()) => {
            format!("Cancelled {run}, but {family} may not know yet")
        }
        (Status::Cancelled, Side::Asking) => format!("Cancelled, so {run} is not covered"),
        (Status::Cancelled, Side::Helping) => {
            format!("Cancelled, so you are not taking {run} for {asked}")
        }
    }
}
