//! The list of opportunities, one of them, and the form that describes one.

use askama::Template;
use carryover_kernel::paging::Cursor;
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result, Timestamp};
use carryover_view::{Form, Screen, Visit, parts};

use super::filter::{Filtering, Listing};
use super::{Entry, Frame};
use crate::rules::{Eligibility, OpportunityId, Tender, Tier};
use crate::spelling;
use crate::store::opportunities;
use crate::survey::Survey;

const STATES: &[(&str, &str)] = &[
    ("", "All"),
    ("eligible", "Eligible"),
    ("unassessed", "Unassessed"),
    ("gates_not_passed", "Gates not passed"),
    ("outside_profile", "Outside your profile"),
    ("no_bid", "No-bids"),
    ("bid_made", "Bids made"),
    ("open", "Open"),
    ("planned", "Planned"),
    ("deadline_passed", "Deadline passed"),
    ("closed", "Closed"),
];

#[derive(Template)]
#[template(path = "opportunities.html")]
struct List<'a> {
    frame: Frame<'a>,
    filtering: Filtering<'a>,
    entries: Vec<Entry>,
    matching: usize,
    unassessed: usize,
    over: usize,
    more: Option<Cursor>,
}

pub async fn list(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let Survey { desk, judge, ranking } = Survey::of(call).await?;
    let mut filtering = Filtering::new(visit, STATES);
    let Listing { matching, shown, more } =
        filtering.list(&mut call.tx, &judge, visit.paging()).await?;
    // Ranks stay those of the whole list.
    let placed = opportunities::at(
        &mut call.tx,
        shown.iter().filter_map(|each| ranking.place(each.id)).collect(),
    )
    .await?;
    let list = List {
        frame: Frame::with(desk, call, visit).await?,
        filtering,
        entries: placed.into_iter().map(|placed| Entry::new(placed, &judge)).collect(),
        matching: matching.len(),
        unassessed: matching.iter().filter(|place| place.order.tier == Tier::Unassessed).count(),
        over: ranking.tier(Tier::Over).len(),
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
    Screen::new(title, &One { frame: Frame::with(desk, call, visit).await?, entry })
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
            (
                slot.id.to_string(),
                format!(
                    "{} ({} h free)",
                    excerpt(&slot.name, 40),
                    self.frame.desk.free_hours(slot)
                ),
            )
        });
        [(String::new(), "The smallest that fits".into())].into_iter().chain(slots).collect()
    }

    /// A detail that is a time with its offset is shown as the page's other times are.
    fn instant_in(&self, detail: &str) -> Option<Timestamp> {
        detail.parse().ok()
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

    fn codes(&self) -> String {
        self.tender.scope.cpv.iter().map(|cpv| cpv.code.as_str()).collect::<Vec<_>>().join("\n")
    }

    fn status(&self) -> String {
        format!("{:?}", self.tender.status).to_lowercase()
    }
}
