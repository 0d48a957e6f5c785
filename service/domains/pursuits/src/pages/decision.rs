//! The decision at a glance, and Pursuits' part of the home page.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};

use super::gauge::Gauge;
use super::records::Held;
use super::{Entry, Frame, console};
use crate::rules::{ApprovalState, Eligibility, Link, Permit, Tier};
use crate::sample;
use crate::store::{custody, opportunities};
use crate::survey::Survey;

const RANKED_SHOWN: usize = 6;
const APART_SHOWN: usize = 3;
const LEDGER_SHOWN: i64 = 6;

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    frame: Frame<'a>,
    recommended: Option<Entry>,
    larger_loser: Option<Entry>,
    in_the_way: Option<Permit>,
    gauge: Gauge,
    ranked: Vec<Entry>,
    apart: Vec<Entry>,
    total: usize,
    unassessed: usize,
    permits: Vec<Held>,
    ledger: Vec<Link>,
    suggestions: String,
}

pub async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let survey = Survey::of(call).await?;
    let (Survey { desk, judge, ranking }, tx) = (&survey, &mut call.tx);
    let entry = |placed| Entry::new(placed, judge);
    let verdict = survey.verdict(tx).await?;
    let contenders = [Tier::Ranked, Tier::Blocked].into_iter().flat_map(|tier| ranking.tier(tier));
    let ranked = opportunities::at(tx, contenders.take(RANKED_SHOWN).collect()).await?;
    let apart =
        opportunities::at(tx, ranking.tier(Tier::Apart).iter().take(APART_SHOWN).collect()).await?;
    let mut permits = Vec::new();
    for permit in &desk.permits {
        permits.push(Held::of(tx, permit.clone()).await?);
    }
    let home = Home {
        frame: Frame { visit, desk: desk.clone(), now: judge.now },
        recommended: verdict.recommended.map(entry),
        larger_loser: verdict.larger_loser.map(entry),
        in_the_way: survey.in_the_way(None).cloned(),
        gauge: Gauge::of(&survey),
        ranked: ranked.into_iter().map(entry).collect(),
        apart: apart.into_iter().map(entry).collect(),
        total: ranking.all().len(),
        unassessed: ranking.tier(Tier::Unassessed).len(),
        permits,
        ledger: custody::newest(tx, None, LEDGER_SHOWN).await?,
        suggestions: console::suggestions(&survey),
    };
    Screen::new("Pursuits", &home)
}

impl Home<'_> {
    /// Each with its page, and whether it is done.
    fn first_steps(&self) -> [(&'static str, &'static str, bool); 4] {
        let desk = &self.frame.desk;
        [
            ("Import your tenders, or type one in", "/pursuits/import", self.total > 0),
            ("Record your evidence", "/pursuits/evidence", !desk.profile.facts.is_empty()),
            ("Add a slot of hours", "/pursuits/slots", !desk.slots.is_empty()),
            (
                "Set each tender's gates and effort",
                "/pursuits/opportunities",
                self.unassessed < self.total,
            ),
        ]
    }

    fn is_set_up(&self) -> bool {
        self.unassessed < self.total && !self.frame.desk.slots.is_empty()
    }

    fn is_proposed(&self, entry: &Entry) -> bool {
        self.frame
            .open_proposal()
            .is_some_and(|open| open.terms.opportunity_id == entry.opportunity.id)
    }
}
