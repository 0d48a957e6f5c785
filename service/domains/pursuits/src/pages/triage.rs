//! The triage page: an assistant's verdicts to approve, or the unassessed tenders to go through by hand.

use askama::Template;
use carryover_kernel::paging::{Cursor, Paging};
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result};
use carryover_view::{Field, Form, Screen, Visit, parts};

use super::filter::{Filtering, Listing};
use super::{Entry, Frame};
use crate::rules::{
    Assessment, Decision, MOST_VERDICTS, Opportunity, OpportunityId, Tier, Triage, TriageStatus,
    Verdict,
};
use crate::store::opportunities;
use crate::store::triages::{self, Awaiting};

const STATES: &[(&str, &str)] = &[
    ("unassessed", "Unassessed"),
    ("outside_profile", "Outside your profile"),
    ("gates_not_passed", "Gates not passed"),
];

#[derive(Template)]
#[template(path = "triage.html")]
struct ByHand<'a> {
    frame: Frame<'a>,
    filtering: Filtering<'a>,
    awaiting: Vec<Awaiting>,
    entries: Vec<Entry>,
    matching: usize,
    outside: usize,
    more: Option<Cursor>,
}

pub async fn by_hand(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, mut filtering) = (Frame::of(call, visit).await?, Filtering::new(visit, STATES));
    let (tx, judge) = (&mut call.tx, &frame.judge);
    let paging = Paging { limit: MOST_VERDICTS.try_into().ok(), ..visit.paging() };
    let Listing { matching, shown, more } = filtering.list(tx, judge, paging).await?;
    let placed = opportunities::at(tx, shown.iter().collect()).await?;
    let outside = judge.rank(&opportunities::outsiders(tx).await?).tier(Tier::Outside).len();
    let page = ByHand {
        entries: placed.into_iter().map(|placed| Entry::new(placed, judge)).collect(),
        awaiting: triages::awaiting(tx).await?,
        matching: matching.len(),
        frame,
        filtering,
        outside,
        more,
    };
    Screen::new("Triage", &page)
}

#[derive(Template)]
#[template(path = "verdicts.html")]
struct Proposed<'a> {
    frame: Frame<'a>,
    triage: Triage,
    assessments: Vec<Row>,
    no_bids: Vec<Row>,
    /// Whose tenders have changed.
    outdated: Vec<Verdict>,
}

/// A verdict, and its tender as that verdict would leave it.
struct Row {
    entry: Entry,
    decision: Decision,
}

pub async fn proposed(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let triage = triages::get(&mut call.tx, visit.id("triage")?).await?;
    let frame = Frame::of(call, visit).await?;
    let mut today = opportunities::some(&mut call.tx, triage.opportunity_ids()).await?;
    let (mut assessments, mut no_bids, mut outdated) = (Vec::new(), Vec::new(), Vec::new());
    for verdict in &triage.verdicts {
        let is_it = |each: &mut Opportunity| {
            each.id == verdict.opportunity_id && verdict.holds_for(each, &frame.desk)
        };
        let decision = verdict.decision.clone();
        match (today.extract_if(.., is_it).next(), &decision) {
            (None, _) => outdated.push(verdict.clone()),
            (Some(opportunity), Decision::NoBid { .. }) => {
                no_bids.push(Row::new(opportunity, decision, &frame))
            }
            (Some(opportunity), Decision::Assess { .. }) => {
                let assessment = decision.applied_to(opportunity.assessment());
                assessments.push(Row::new(opportunity.assessed(assessment), decision, &frame));
            }
        }
    }
    assessments.sort_by_key(|row| row.entry.place.order);
    no_bids.sort_by_key(|row| row.entry.place.order);
    let title = format!("Triage of {}", counted(triage.verdicts.len(), "tender"));
    Screen::new(title, &Proposed { frame, triage, assessments, no_bids, outdated })
}

impl Row {
    fn new(opportunity: Opportunity, decision: Decision, Frame { judge, .. }: &Frame) -> Self {
        let place = judge.place(&opportunity);
        Self { entry: Entry::new((opportunity, place), judge), decision }
    }

    fn is_no_bid(&self) -> bool {
        matches!(self.decision, Decision::NoBid { .. })
    }

    fn kind(&self) -> &'static str {
        if self.is_no_bid() { "no_bid" } else { "assess" }
    }

    fn assessment(&self) -> Assessment {
        self.entry.opportunity.assessment()
    }
}

impl Proposed<'_> {
    fn left_out(&self) -> impl Iterator<Item = &Verdict> {
        let is_left_out =
            |id| self.triage.outcome.as_ref().is_some_and(|tally| tally.left_out.contains(id));
        self.triage.verdicts.iter().filter(move |verdict| is_left_out(&verdict.opportunity_id))
    }

    fn kinds(&self) -> Vec<(String, String)> {
        vec![("assess".into(), "Assess".into()), ("no_bid".into(), "No-bid".into())]
    }
}

/// The fields of one tender's row in a form's list.
pub struct RowFields<'f, 'a> {
    form: &'f Form<'a>,
    prefix: String,
}

impl<'f, 'a> RowFields<'f, 'a> {
    fn new(form: &'f Form<'a>, list: &str, id: &OpportunityId) -> Self {
        Self { form, prefix: format!("{list}[{id}]") }
    }

    fn field(&self, name: &str, label: &str) -> Field<'a> {
        self.form.field(format!("{}.{name}", self.prefix), label)
    }

    fn has_problem(&self) -> bool {
        self.form.has_problem_in(&self.prefix)
    }
}

fn or_blank(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
