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
    /// Assessments that take back something that the team had decided.
    overturning: Vec<Row>,
    assessments: Vec<Row>,
    no_bids: Vec<Row>,
    /// Whose tenders have changed.
    outdated: Vec<Verdict>,
}

/// A verdict, and its tender as that verdict would leave it.
struct Row {
    entry: Entry,
    decision: Decision,
    overturned: Option<String>,
}

pub async fn proposed(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let triage = triages::get(&mut call.tx, visit.id("triage")?).await?;
    let frame = Frame::of(call, visit).await?;
    let mut today = opportunities::some(&mut call.tx, triage.opportunity_ids()).await?;
    let (mut rows, mut outdated) = (Vec::new(), Vec::new());
    for verdict in &triage.verdicts {
        let is_it = |each: &mut Opportunity| {
            each.id == verdict.opportunity_id && verdict.holds_for(each, &frame.desk)
        };
        match today.extract_if(.., is_it).next() {
            Some(opportunity) => rows.push(Row::new(opportunity, verdict.decision.clone(), &frame)),
            None => outdated.push(verdict.clone()),
        }
    }
    rows.sort_by_key(|row| row.entry.place.order);
    let (no_bids, rest): (_, Vec<_>) = rows.into_iter().partition(Row::is_no_bid);
    let (overturning, assessments) = rest.into_iter().partition(|row| row.overturned.is_some());
    let title = format!("Triage of {}", counted(triage.verdicts.len(), "tender"));
    Screen::new(title, &Proposed { frame, triage, overturning, assessments, no_bids, outdated })
}

impl Row {
    fn new(opportunity: Opportunity, decision: Decision, Frame { judge, .. }: &Frame) -> Self {
        let old = opportunity.assessment();
        let overturned = decision.overturns(&old);
        let opportunity = match decision {
            Decision::NoBid { .. } => opportunity,
            Decision::Assess { .. } => opportunity.assessed(decision.applied_to(old)),
        };
        let place = judge.place(&opportunity);
        Self { entry: Entry::new((opportunity, place), judge), decision, overturned }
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
