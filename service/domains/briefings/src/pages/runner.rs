//! The built-in runner.
//!
//! It has no state of its own. Each drawing of a page offers the one operation that comes next, and
//! the browser's lease token is derived afresh, so a reload loses nothing.

use carryover_kernel::Call;
use carryover_view::{Form, Visit};

use crate::results::next_tool;
use crate::rules::{Briefing, Lease};

const FIRST_RUNNER: &str = "Checker A";

pub struct Runner<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    /// The live lease, whoever holds it. This browser's own does not run out.
    pub working: Option<&'a Lease>,
    /// This browser's leases, newest first, with their tokens.
    own: Vec<(&'a Lease, String)>,
    pub next_tool: &'static str,
}

impl<'a> Runner<'a> {
    pub fn of(briefing: &'a Briefing, call: &Call, visit: &'a Visit) -> Self {
        let leases = briefing.work.lease.iter().chain(&briefing.work.former_leases);
        let own: Vec<_> = leases
            .map(|lease| (lease, call.secret_for(lease.id)))
            .filter(|(lease, token)| lease.is_opened_by(token))
            .collect();
        let current = briefing.work.lease.as_ref();
        let has_turn = own.iter().any(|(lease, _)| Some(*lease) == current);
        Self {
            visit,
            briefing,
            own,
            working: current.filter(|lease| has_turn || lease.is_live(call.now)),
            next_tool: next_tool(briefing, has_turn).unwrap_or_default(),
        }
    }

    pub fn token(&self) -> Option<&str> {
        self.own
            .iter()
            .find(|(lease, _)| Some(*lease) == self.working)
            .map(|(_, token)| token.as_str())
    }

    /// The runner's next request and its button, while there is work that a runner can do.
    pub fn step(&self) -> Option<(Form<'_>, String)> {
        let form = |operation| self.briefing.strict(self.visit.forms.form("step", operation));
        Some(match (self.next_tool, self.token(), self.briefing.unchecked().next()) {
            _ if self.briefing.work.is_written => return None,
            ("" | "confirm_briefing" | "save_source", ..) => return None,
            (_, None, _) => {
                let name = self.own.first().map_or(FIRST_RUNNER, |(lease, _)| &lease.runner);
                (form("take_over").with("runner", name), "take over".into())
            }
            (tool, Some(token), next) => (
                form(tool).with("lease_token", token),
                next.map_or("write the draft".into(), |id| format!("check {id}")),
            ),
        })
    }

    /// A runner of this browser's that no longer has the turn, and a real request from it.
    pub fn safety_check(&self) -> Option<(&str, Form<'_>)> {
        let (lease, token) =
            self.own.iter().find(|(lease, _)| Some(*lease) != self.briefing.work.lease.as_ref())?;
        let form = self.briefing.strict(self.visit.forms.form("safety", "check_next_source"));
        Some((&lease.runner, form.with("lease_token", token)))
    }

    pub fn another_name(&self) -> &'static str {
        let is_b =
            self.briefing.work.lease.as_ref().is_some_and(|lease| lease.runner == "Checker B");
        if is_b { FIRST_RUNNER } else { "Checker B" }
    }
}
