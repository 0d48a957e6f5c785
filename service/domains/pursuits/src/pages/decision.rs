//! The decision at a glance, and Pursuits' part of the home page.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};

use super::gauge::Gauge;
use super::records::Held;
use super::{Entry, Frame, console};
use crate::rules::{ApprovalState, Eligibility, Link, Permit, Tier};
use crate::sample;
use crate::store::triages::{self, Awaiting};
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
    outside: usize,
    awaiting: Vec<Awaiting>,
    permits: Vec<Held>,
    ledger: Vec<Link>,
    suggestions: String,
}

pub async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let survey = Survey::of(call).await?;
    let frame = Frame::with(survey.desk.clone(), call, visit).await?;
    let (Survey { desk, judge, ranking }, tx) = (&survey, &mut call.tx);
    let entry = |placed| Entry::new(placed, judge);
    let highlights = survey.highlights(tx).await?;
    let contenders = [Tier::Ranked, Tier::Blocked].into_iter().flat_map(|tier| ranking.tier(tier));
    let ranked = opportunities::at(tx, contenders.take(RANKED_SHOWN).collect()).await?;
    let apart = [Tier::Apart, Tier::Outside].into_iter().flat_map(|tier| ranking.tier(tier));
    let apart = opportunities::at(tx, apart.take(APART_SHOWN).collect()).await?;
    let mut permits = Vec::new();
    for permit in &desk.permits {
        permits.push(Held::of(tx, permit.clone()).await?);
    }
    let home = Home {
        frame,
        recommended: highlights.recommended.map(entry),
        larger_loser: highlights.larger_loser.map(entry),
        in_the_way: survey.in_the_way(None).cloned(),
        gauge: Gauge::of(&survey),
        ranked: ranked.into_iter().map(entry).collect(),
        apart: apart.into_iter().map(entry).collect(),
        total: ranking.all().len(),
        unassessed: ranking.tier(Tier::Unassessed).len(),
        outside: ranking.tier(Tier::Outside).len(),
        awaiting: triages::awaiting(tx).await?,
        permits,
        ledger: custody::newest(tx, None, LEDGER_SHOWN).await?,
        suggestions: console::suggestions(&survey),
    };
    Screen::new("Pursuits", &home)
}

impl Home<'_> {
    /// Each with its page, and whether it is done.
    fn first_steps(&self) -> [(&'static str, &'static str, bool); 5] {
        let desk = &self.frame.desk;
        [
            (
                "Say what your firm does, and follow a feed",
                "/pursuits/profile",
                !desk.fit.is_empty(),
            ),
            ("Import your tenders, or type one in", "/pursuits/import", self.total > 0),
            ("Record your evidence", "/pursuits/evidence", !desk.profile.facts.is_empty()),
            ("Add a slot of hours", "/pursuits/slots", !desk.slots.is_empty()),
            ("Triage the tenders", "/pursuits/triage", self.has_assessed()),
        ]
    }

    fn has_assessed(&self) -> bool {
        self.unassessed + self.outside < self.total
    }

    fn is_set_up(&self) -> bool {
        self.has_assessed() && !self.frame.desk.slots.is_empty()
    }

    /// Whether it could be proposed beside what is, and permitted too.
    fn has_room_for(&self, entry: &Entry) -> bool {
        let (desk, now) = (&self.frame.desk, self.frame.judge.now);
        let proposed: u32 = desk.open_proposals(now).map(|open| open.terms.hours).sum();
        let free: u32 = desk.slots.iter().map(|slot| desk.free_hours(slot)).sum();
        let is_spoken_for =
            self.frame.permit_of(entry).is_some() || self.frame.proposal_of(entry).is_some();
        let is_recommended = self
            .recommended
            .as_ref()
            .is_some_and(|best| best.opportunity.id == entry.opportunity.id);
        entry.place.rank.is_some()
            && !(is_spoken_for || is_recommended)
            && proposed > 0
            && entry.place.effort_hours <= desk.most_room().min(free.saturating_sub(proposed))
    }
}
