//! What has changed in a briefing's sources: since it was last confirmed, or else since it began.

use askama::Template;
use carryover_kernel::{Call, Result, Tx};
use carryover_view::{Screen, Visit, parts};

use super::differences::Difference;
use crate::rules::{Briefing, Section, SourceId, Version};
use crate::store::drafts::{self, Outline};
use crate::store::{briefings, sources};

/// Of one source's changed lines.
pub const SHOWN_IN_A_REVIEW: usize = 200;
const SHOWN_ON_A_PAGE: usize = 2_000;

pub struct Comparison<'a> {
    briefing: &'a Briefing,
    /// The draft last confirmed, unless that confirmation stands.
    earlier: Option<Outline>,
    draft: Option<Outline>,
}

impl<'a> Comparison<'a> {
    pub async fn of(tx: &mut Tx, briefing: &'a Briefing) -> Result<Self> {
        let confirmed = briefing.work.last_confirmed.as_ref().filter(|_| briefing.is_open());
        Ok(Self {
            briefing,
            earlier: drafts::outline(tx, briefing.id, confirmed).await?,
            draft: drafts::outline(tx, briefing.id, briefing.work.draft.as_ref()).await?,
        })
    }

    pub fn earlier_title(&self) -> Option<String> {
        self.earlier.as_ref().map(|it| it.title.clone()).filter(|it| *it != self.briefing.title)
    }

    pub fn dropped(&self) -> impl Iterator<Item = &SourceId> {
        let earlier = self.earlier.iter().flat_map(|earlier| &earlier.sources);
        earlier.filter(|id| self.briefing.item(id).is_none())
    }

    pub async fn differences(
        &self,
        tx: &mut Tx,
        sources: impl Iterator<Item = &SourceId>,
        most: usize,
    ) -> Result<Vec<Difference>> {
        let mut all = Vec::new();
        for source in sources {
            all.extend(self.difference(tx, source, 0, most).await?);
        }
        Ok(all)
    }

    async fn difference(
        &self,
        tx: &mut Tx,
        source: &SourceId,
        first: usize,
        most: usize,
    ) -> Result<Option<Difference>> {
        let of_whole_notes = |outline: &&Outline| !outline.sources.is_empty();
        let changed_from = self.briefing.item(source).and_then(|item| item.changed_from);
        let was = match (self.earlier.as_ref().filter(of_whole_notes), changed_from) {
            (Some(earlier), _) => earlier.section(tx, source).await?,
            (None, Some(_)) => self.read(tx, source, changed_from).await?,
            (None, None) => return Ok(None),
        };
        let is = match self.draft.as_ref().filter(of_whole_notes) {
            Some(draft) => draft.section(tx, source).await?,
            None => self.read(tx, source, None).await?,
        };
        Ok(Difference::between(was.as_ref(), is.as_ref(), first, most))
    }

    async fn read(
        &self,
        tx: &mut Tx,
        id: &SourceId,
        version: Option<Version>,
    ) -> Result<Option<Section>> {
        let Some(item) = self.briefing.item(id) else { return Ok(None) };
        Ok(Some(item.section(&sources::get(tx, id, version).await?)))
    }
}

#[derive(Template)]
#[template(path = "changes.html")]
struct Changes<'a> {
    briefing: &'a Briefing,
    difference: Option<Difference>,
}

/// More of one source's changes than the review has room for.
pub async fn page(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let tx = &mut call.tx;
    let briefing = &briefings::get(tx, visit.id("briefing")?).await?;
    let source = SourceId(visit.parameter("source").into());
    let first = visit.parameter("first").parse().unwrap_or_default();
    let comparison = Comparison::of(tx, briefing).await?;
    let difference = comparison.difference(tx, &source, first, SHOWN_ON_A_PAGE).await?;
    Screen::new(format!("Changes in {}", briefing.title), &Changes { briefing, difference })
}
