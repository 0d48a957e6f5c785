//! A briefing's own page, with the built-in runner.
//!
//! That runner has no state of its own. Each drawing of the page offers the one operation that
//! comes next, and the browser's lease token is derived afresh, so a reload loses nothing.

use askama::Template;

use crate::domains::briefings::rules::{Briefing, Item, Lease, SourceId, Status};
use crate::domains::briefings::store::{briefings, sources};
use crate::domains::briefings::views::{SourceCard, next_tool};
use crate::kernel::history::{self, Entry};
use crate::kernel::text::counted;
use crate::kernel::{Call, Result};
use crate::view::{Form, Screen, Visit, history_page};

const FIRST_RUNNER: &str = "Runner A";

#[derive(Template)]
#[template(path = "briefings/briefing.html")]
struct WorkPage<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    sources: Vec<(&'a Item, SourceCard)>,
    /// The live lease, whoever holds it.
    working: Option<&'a Lease>,
    /// This browser's leases, newest first, with their tokens.
    own: Vec<(&'a Lease, String)>,
    next_tool: &'static str,
    history: Vec<Entry>,
}

pub async fn work(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const ENTRIES_SHOWN: i64 = 8;
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let leases = briefing.work.lease.iter().chain(&briefing.work.former_leases);
    let own = leases
        .map(|lease| (lease, call.secret_for(lease.id)))
        .filter(|(lease, token)| lease.is_opened_by(token));
    let page = WorkPage {
        visit,
        briefing,
        own: own.collect(),
        sources: split(briefing, sources::all(&mut call.tx).await?).0,
        working: briefing.work.lease.as_ref().filter(|lease| lease.is_live(call.now)),
        next_tool: next_tool(briefing, call.now).unwrap_or_default(),
        history: history::latest(&mut call.tx, briefing.id, ENTRIES_SHOWN).await?,
    };
    Screen::new(&briefing.title, &page)
}

/// The briefing's sources in its order, and the others that it could use.
fn split(
    briefing: &Briefing,
    mut all: Vec<SourceCard>,
) -> (Vec<(&Item, SourceCard)>, Vec<SourceCard>) {
    let mut take =
        |id: &SourceId| Some(all.remove(all.iter().position(|source| source.id == *id)?));
    let used = briefing
        .work
        .items
        .iter()
        .filter_map(|item| Some((item, take(&item.source_id)?)))
        .collect();
    all.retain(|source| source.sample == briefing.sample);
    (used, all)
}

impl WorkPage<'_> {
    fn token(&self) -> Option<&str> {
        self.own
            .iter()
            .find(|(lease, _)| Some(*lease) == self.working)
            .map(|(_, token)| token.as_str())
    }

    /// The runner's next request and its button, while there is work that a runner can do.
    fn step(&self) -> Option<(Form<'_>, String)> {
        let form = |operation| self.briefing.revising(self.visit.forms.form("step", operation));
        Some(match (self.next_tool, self.token(), self.briefing.unchecked().next()) {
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
    fn safety_check(&self) -> Option<(&str, Form<'_>)> {
        let (lease, token) =
            self.own.iter().find(|(lease, _)| Some(*lease) != self.briefing.work.lease.as_ref())?;
        let form = self.briefing.revising(self.visit.forms.form("safety", "check_next_source"));
        Some((&lease.runner, form.with("lease_token", token)))
    }

    fn another_name(&self) -> &'static str {
        let is_b =
            self.briefing.work.lease.as_ref().is_some_and(|lease| lease.runner == "Runner B");
        if is_b { FIRST_RUNNER } else { "Runner B" }
    }

    fn headline(&self) -> String {
        match (self.briefing.status, self.next_tool, self.briefing.unchecked().count()) {
            (Status::Revoked, ..) => "Permission was withdrawn".into(),
            (Status::Completed, ..) => "Ready to hand out".into(),
            (_, "confirm_briefing", _) => "Review the draft".into(),
            (_, "save_source", _) => {
                format!("Put {} right", counted(self.briefing.problems().count(), "problem"))
            }
            (.., 0) => "Write the draft".into(),
            (.., unchecked) => format!("Check {}", counted(unchecked, "source")),
        }
    }
}

impl Item {
    fn state(&self) -> &'static str {
        match (&self.check, self.outdated) {
            (Some(_), _) => "Checked",
            (None, true) => "Outdated",
            (None, false) => "Unchecked",
        }
    }
}

#[derive(Template)]
#[template(path = "briefings/edit.html")]
struct EditPage<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    used: Vec<(&'a Item, SourceCard)>,
    unused: Vec<SourceCard>,
}

pub async fn edit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let (used, unused) = split(briefing, sources::all(&mut call.tx).await?);
    Screen::new(format!("Edit {}", briefing.title), &EditPage { visit, briefing, used, unused })
}

pub async fn whole_history(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let Briefing { id, title, sample, .. } =
        briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    history_page(call, visit, id, &title, sample, &format!("/briefings/{id}")).await
}
