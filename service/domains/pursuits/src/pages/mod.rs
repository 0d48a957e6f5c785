//! Pursuits' pages. Their forms name the operations; nothing here writes.

mod chart;
mod console;
mod decision;
mod filter;
mod gauge;
mod import;
mod opportunities;
mod records;
mod set_up;
mod triage;

use std::fmt::Display;

use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::text::{capitalised, counted};
use carryover_kernel::{Call, Digest, Result};
use carryover_view::{Form, Page, Visit};

use super::export;
use super::notices;
use super::rules::notices::{Bid, Warning};
use super::rules::{
    ApprovalState, BidOutcome, CREDIT, Check, Desk, Difference, Fact, Gate, Judge, Opportunity,
    Outcome, Permit, PermitStatus, Place, Proposal, Tier,
};
use super::store::desk;

pub fn all(has_feeds: bool) -> Vec<Page> {
    vec![
        Page::at("/pursuits", decision::home).weighing(Heavy),
        Page::at("/pursuits/triage", triage::by_hand).weighing(Heavy),
        Page::at("/pursuits/triage/{id}", triage::proposed).weighing(Heavy),
        Page::at("/pursuits/opportunities", opportunities::list).weighing(Heavy),
        Page::at("/pursuits/opportunities.csv", export::sheet).weighing(Bulk),
        Page::at("/pursuits/opportunities/{id}", opportunities::one).weighing(Heavy),
        Page::at("/pursuits/opportunities/{id}/edit", opportunities::edit),
        Page::at("/pursuits/new-opportunity", opportunities::new),
        Page::at("/pursuits/profile", async move |call: &mut Call, visit: &Visit| {
            set_up::profile(call, visit, has_feeds).await
        }),
        Page::at("/pursuits/evidence", set_up::evidence),
        Page::at("/pursuits/slots", set_up::slots_and_sets),
        Page::at("/pursuits/import", import::import),
        Page::at("/pursuits/proposals/{id}", records::proposal),
        Page::at("/pursuits/permits", records::permits),
        Page::at("/pursuits/permits/{id}", records::permit).weighing(Heavy),
        Page::at("/pursuits/permits/{id}/receipt.json", export::receipt),
        Page::at("/pursuits/ledger", records::ledger).weighing(Heavy),
    ]
}

/// What every one of the pages knows.
struct Frame<'a> {
    visit: &'a Visit,
    desk: Desk,
    judge: Judge,
    bids: Vec<Bid>,
}

impl<'a> Frame<'a> {
    async fn of(call: &mut Call, visit: &'a Visit) -> Result<Self> {
        let desk = desk::load(&mut call.tx).await?;
        Self::with(desk, call, visit).await
    }

    async fn with(desk: Desk, call: &mut Call, visit: &'a Visit) -> Result<Self> {
        let judge = Judge::new(&desk, call.zone(), call.now);
        let bids = notices::bids(&mut call.tx, &desk).await?;
        Ok(Self { visit, desk, judge, bids })
    }

    fn tabs(&self) -> [(&'static str, &'static str); 9] {
        [
            ("/pursuits", "Decision"),
            ("/pursuits/triage", "Triage"),
            ("/pursuits/opportunities", "Opportunities"),
            ("/pursuits/permits", "Permits"),
            ("/pursuits/profile", "Profile and feeds"),
            ("/pursuits/evidence", "Evidence"),
            ("/pursuits/slots", "Slots and gates"),
            ("/pursuits/import", "Import"),
            ("/pursuits/ledger", "Audit trail"),
        ]
    }

    fn form(&self, operation: &'static str) -> Form<'a> {
        self.visit.forms.form(operation, operation)
    }

    /// A form that is refused if anything has changed since the page was drawn.
    fn strict(&self, operation: &'static str) -> Form<'a> {
        self.form(operation).with("expected_revision", self.desk.revision)
    }

    /// A form that a change to anything else does not get in the way of.
    fn revising(&self, operation: &'static str) -> Form<'a> {
        self.form(operation).at_revision("expected_revision", self.desk.revision)
    }

    /// For one that replaces any record of the same name, which must then be one that was shown.
    fn adding(&self, operation: &'static str, names: Vec<&str>) -> Form<'a> {
        self.revising(operation).about(names.join("\n"))
    }

    fn fact_names(&self) -> Vec<&str> {
        self.desk.profile.facts.iter().map(|fact| fact.name.as_str()).collect()
    }

    fn set_names(&self) -> Vec<&str> {
        self.desk.gate_sets.iter().map(|set| set.name.as_str()).collect()
    }

    /// What was typed into it never comes back in the form for another record.
    fn form_for(&self, operation: &'static str, which: impl Display) -> Form<'a> {
        self.visit.forms.form(format!("{operation}-{which}"), operation)
    }

    fn revising_each(&self, operation: &'static str, which: impl Display) -> Form<'a> {
        self.form_for(operation, which).at_revision("expected_revision", self.desk.revision)
    }

    /// For an element's id, which stays the same when others come and go.
    fn id_for(&self, name: &str) -> Digest {
        Digest::of(name)
    }

    fn standing_of_name(&self, is_verified: &bool) -> &'static str {
        super::rules::standing_of_name(*is_verified)
    }

    fn state_of(&self, proposal: &Proposal) -> ApprovalState {
        self.desk.approval_state(proposal, self.judge.now)
    }

    /// Only one proposal at a time is not beside others, so an element keeps its id as others come and go.
    fn anchor(&self, name: &str, proposal: &Proposal) -> String {
        let is_beside = proposal.footing.as_ref().is_some_and(|footing| footing.is_beside_others);
        if is_beside { format!("{name}-{}", proposal.id()) } else { name.into() }
    }

    fn proposal_of(&self, entry: &Entry) -> Option<&Proposal> {
        self.desk.proposal_for(entry.opportunity.id, self.judge.now)
    }

    /// On the pages, one proposal never displaces another.
    fn shortlisting(&self, form: Form<'a>, entry: &Entry) -> Form<'a> {
        let form = form
            .with("expected_revision", self.desk.revision)
            .with("opportunity_id", entry.opportunity.id);
        form.with("keep_others", true).leading_to("/pursuits/proposals/{/proposal/id}")
    }

    /// `None` for a permit that has ended.
    fn bid_of(&self, permit: &Permit) -> Option<&Bid> {
        self.bids.iter().find(|bid| bid.permit.id == permit.id)
    }

    /// Every page begins with these.
    fn warnings(&self) -> impl Iterator<Item = (&Permit, Warning)> {
        self.bids.iter().filter_map(|bid| Some((&bid.permit, bid.warning(&self.judge)?)))
    }

    fn warning_of(&self, permit: &Permit) -> Option<Warning> {
        self.bid_of(permit)?.warning(&self.judge)
    }

    fn has_expired(&self, fact: &Fact) -> bool {
        self.judge.has_expired(fact)
    }

    fn credit(&self) -> &'static str {
        CREDIT
    }

    fn outcomes(&self) -> Vec<(String, String)> {
        BidOutcome::ALL.map(|outcome| (outcome.word().into(), outcome.label().into())).into()
    }

    fn permit_of(&self, entry: &Entry) -> Option<&Permit> {
        self.desk.permit_for(entry.opportunity.id)
    }

    fn wants_a_yes(&self, proposal: &Proposal) -> bool {
        matches!(self.state_of(proposal), ApprovalState::Awaiting | ApprovalState::Expired)
    }

    fn lines(&self, gates: &[Gate]) -> String {
        gates.iter().map(Gate::to_string).collect::<Vec<_>>().join("\n")
    }

    fn hours(&self, count: &u32) -> String {
        counted(*count, "hour")
    }
}

/// An opportunity as a list shows it.
struct Entry {
    opportunity: Opportunity,
    place: Place,
    why: String,
    checks: Vec<Check>,
}

impl Entry {
    fn new((opportunity, place): (Opportunity, Place), judge: &Judge) -> Self {
        let (why, checks) = (judge.why(&opportunity, &place), judge.checks(&opportunity));
        Self { opportunity, place, why, checks }
    }

    /// `None` for one that is simply eligible.
    fn tag(&self) -> Option<&'static str> {
        match self.place.order.tier {
            Tier::Ranked | Tier::Apart => None,
            Tier::Outside => Some("Outside profile"),
            _ => Some(self.place.eligibility.label()),
        }
    }

    fn says_why(&self) -> bool {
        self.place.order.tier != Tier::Unassessed
    }
}

impl Check {
    fn label(&self) -> &'static str {
        match self.result {
            Outcome::Pass => "Passes",
            Outcome::Fail => "Fails",
            Outcome::Unknown => "Unknown",
        }
    }
}

impl Permit {
    fn label(&self) -> &'static str {
        match self.status {
            PermitStatus::Active => "Active",
            PermitStatus::Completed => self.outcome.map_or("Completed", BidOutcome::label),
            PermitStatus::Revoked => "Revoked",
            PermitStatus::Superseded => "Superseded",
        }
    }
}

impl BidOutcome {
    fn label(self) -> &'static str {
        match self {
            Self::Submitted => "Submitted",
            Self::Won => "Won",
            Self::Lost => "Lost",
            Self::Withdrawn => "Withdrawn",
        }
    }
}

impl Difference {
    fn label(&self) -> String {
        capitalised(&self.field)
    }
}
