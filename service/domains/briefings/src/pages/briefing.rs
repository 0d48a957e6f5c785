//! A briefing's own page, and the one that edits it.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, history_page, parts, qr_code};

use super::runner::Runner;
use crate::link;
use crate::results::SourceCard;
use crate::rules::{Briefing, Item, SourceId, Status};
use crate::store::{briefings, sources};

#[derive(Template)]
#[template(path = "briefing.html")]
struct WorkPage<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    sources: Vec<(&'a Item, SourceCard)>,
    runner: Runner<'a>,
    history: Vec<Entry>,
    /// Its link, and that as a QR code.
    link: Option<(String, String)>,
}

pub async fn work(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const ENTRIES_SHOWN: i64 = 8;
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let url = link::url(call, briefing.id).await?;
    let page = WorkPage {
        link: url.map(|url| qr_code(&url).map(|code| (url, code))).transpose()?,
        visit,
        briefing,
        runner: Runner::of(briefing, call, visit),
        sources: split(briefing, sources::all(&mut call.tx).await?).0,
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
    fn headline(&self) -> String {
        match (self.briefing.status, self.runner.next_tool, self.briefing.unchecked().count()) {
            (Status::Revoked, ..) => "Permission was withdrawn".into(),
            (Status::Completed, ..) => "Ready to hand out".into(),
            (_, "confirm_briefing", _) => "Review the draft".into(),
            (_, "save_source", _) => {
                format!("Put {} right", counted(self.briefing.problems().count(), "problem"))
            }
            _ if self.briefing.work.is_written => "Bring it up to date".into(),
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
#[template(path = "edit.html")]
struct EditPage<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    used: Vec<(&'a Item, SourceCard)>,
    unused: Vec<SourceCard>,
}

impl EditPage<'_> {
    /// The order in which that source and the one before it have changed places.
    fn raising(&self, index: &usize) -> String {
        let mut ids: Vec<_> = self.used.iter().take(index + 1).map(|(_, it)| &*it.id.0).collect();
        if let [.., above, this] = &mut ids[..] {
            std::mem::swap(above, this);
        }
        ids.join(" ")
    }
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
