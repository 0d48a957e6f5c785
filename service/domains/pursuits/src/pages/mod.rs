//! Pursuits' pages. Their forms name the operations; nothing here writes.

mod console;
mod decision;
mod gauge;
mod import;
mod opportunities;
mod records;
mod set_up;

use std::fmt::Display;

use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Digest, Result, Timestamp};
use carryover_view::{Form, Page, Visit};

use super::export;
use super::rules::{
    ApprovalState, Check, Desk, Gate, Judge, Opportunity, Outcome, Permit, PermitStatus, Place,
    Proposal,
};
use super::store::desk;

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/pursuits", decision::home).weighing(Heavy),
        Page::at("/pursuits/opportunities", opportunities::list).weighing(Heavy),
        Page::at("/pursuits/opportunities.csv", export::sheet).weighing(Bulk),
        Page::at("/pursuits/opportunities/{id}", opportunities::one).weighing(Heavy),
        Page::at("/pursuits/opportunities/{id}/edit", opportunities::edit),
        Page::at("/pursuits/new-opportunity", opportunities::new),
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
    now: Timestamp,
}

impl<'a> Frame<'a> {
    async fn of(call: &mut Call, visit: &'a Visit) -> Result<Self> {
        Ok(Self { visit, desk: desk::load(&mut call.tx).await?, now: call.now })
    }

    fn tabs(&self) -> [(&'static str, &'static str); 7] {
        [
            ("/pursuits", "Decision"),
            ("/pursuits/opportunities", "Opportunities"),
            ("/pursuits/import", "Import"),
            ("/pursuits/evidence", "Evidence"),
            ("/pursuits/slots", "Slots and gates"),
            ("/pursuits/permits", "Permits"),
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
        self.desk.approval_state(proposal, self.now)
    }

    fn open_proposal(&self) -> Option<&Proposal> {
        self.desk.open_proposal(self.now)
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
            PermitStatus::Completed => "Completed",
            PermitStatus::Revoked => "Revoked",
            PermitStatus::Superseded => "Superseded",
        }
    }
}
