//! The list of opportunities, one of them, and the form that describes one.

use std::collections::HashSet;

use askama::Template;
use carryover_kernel::paging::Cursor;
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result, Timestamp};
use carryover_view::{Form, Screen, Visit, parts};

use super::{Entry, Frame};
use crate::rules::{Eligibility, OpportunityId, Tender, Tier};
use crate::spelling;
use crate::store::opportunities;
use crate::survey::Survey;

#[derive(Template)]
#[template(path = "opportunities.html")]
struct List<'a> {
    frame: Frame<'a>,
    query: String,
    entries: Vec<Entry>,
    matching: usize,
    unassessed: usize,
    over: usize,
    more: Option<Cursor>,
}

pub async fn list(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let Survey { desk, judge, ranking } = Survey::of(call).await?;
    let query: String =
        visit.parameter("query").chars().filter(|c| !c.is_control()).take(200).collect();
    // Ranks stay those of the whole list.
    let found: Option<HashSet<_>> = match query.as_str() {
        "" => None,
        words => Some(
            opportunities::candidates(&mut call.tx, words)
                .await?
                .iter()
                .map(|each| each.id)
                .collect(),
        ),
    };
    let matches = |id| found.as_ref().is_none_or(|found| found.contains(&id));
    let paging = visit.paging();
    let places = ranking.after(paging.position()?).iter().filter(|place| matches(place.id));
    let (places, more) =
        paging.by_count(places.take(paging.limit() + 1).collect(), |place| place.order);
    let placed = opportunities::at(&mut call.tx, places).await?;
    let list = List {
        frame: Frame { visit, desk, now: judge.now },
        entries: placed.into_iter().map(|placed| Entry::new(placed, &judge)).collect(),
        matching: found.as_ref().map_or(ranking.all().len(), HashSet::len),
        unassessed: ranking.tier(Tier::Unassessed).iter().filter(|place| matches(place.id)).count(),
        over: ranking.tier(Tier::Over).len(),
        query,
        more,
    };
    Screen::new("Opportunities", &list)
}

impl List<'_> {
    fn sets(&self) -> Vec<(String, String)> {
        self.frame.desk.gate_sets.iter().map(|set| (set.name.clone(), set.name.clone())).collect()
    }
}

#[derive(Template)]
#[template(path = "opportunity.html")]
struct One<'a> {
    frame: Frame<'a>,
    entry: Entry,
}

pub async fn one(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let Survey { desk, judge, ranking } = Survey::of(call).await?;
    let placed = opportunities::placed(&mut call.tx, visit.id("opportunity")?, &ranking).await?;
    let entry = Entry::new(placed, &judge);
    let title = entry.opportunity.tender.title.clone();
    Screen::new(title, &One { frame: Frame { visit, desk, now: judge.now }, entry })
}

impl One<'_> {
    fn form(&self, operation: &'static str) -> Form<'_> {
        self.frame.revising(operation).with("opportunity_id", self.entry.opportunity.id)
    }

    fn strict(&self, operation: &'static str) -> Form<'_> {
        self.frame.strict(operation).with("opportunity_id", self.entry.opportunity.id)
    }

    fn slots(&self) -> Vec<(String, String)> {
        let slots = self.frame.desk.slots.iter();
        let slots = slots.map(|slot| {
            (slot.id.to_string(), format!("{} ({} h)", excerpt(&slot.name, 40), slot.hours))
        });
        [(String::new(), "The smallest that fits".into())].into_iter().chain(slots).collect()
    }

    /// A detail that is a time with its offset is shown as the page's other times are.
    fn instant_in(&self, detail: &str) -> Option<Timestamp> {
        detail.parse().ok()
    }

    /// Only a web address is made a link: a source is anybody's text.
    fn address(&self) -> Option<url::Url> {
        let address = url::Url::parse(self.entry.opportunity.tender.source.as_ref()?).ok();
        address.filter(|address| matches!(address.scheme(), "http" | "https"))
    }
}

#[derive(Template)]
#[template(path = "details.html")]
struct Details<'a> {
    frame: Frame<'a>,
    id: Option<OpportunityId>,
    tender: Tender,
    deadline: Option<String>,
}

pub async fn new(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    Screen::new(
        "Add a tender",
        &Details { frame, id: None, tender: Tender::default(), deadline: None },
    )
}

pub async fn edit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let found = opportunities::get(&mut call.tx, visit.id("opportunity")?).await?;
    let deadline = found.tender.deadline.map(|at| spelling::written(at, &call.zone()));
    let (frame, title) = (Frame::of(call, visit).await?, format!("Edit {}", found.tender.title));
    Screen::new(title, &Details { frame, id: Some(found.id), tender: found.tender, deadline })
}

impl Details<'_> {
    fn form(&self) -> Form<'_> {
        let form = match self.id {
            Some(id) => self.frame.revising("edit_opportunity").with("opportunity_id", id),
            None => self.frame.form("add_opportunity"),
        };
        form.leading_to("/pursuits/opportunities/{/opportunity/id}")
    }

    fn statuses(&self) -> Vec<(String, String)> {
        ["Open", "Planned", "Closed"].map(|status| (status.to_lowercase(), status.into())).into()
    }

    fn status(&self) -> String {
        format!("{:?}", self.tender.status).to_lowercase()
    }
}
