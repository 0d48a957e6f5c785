//! What was decided: proposals, permits with their receipts, and the custody ledger.

use askama::Template;
use carryover_kernel::paging::Cursor;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Call, Result, Tx};
use carryover_view::{Screen, Visit, parts};

use super::Frame;
use super::chart::Chart;
use crate::audit::Audit;
use crate::rules::notices::Bid;
use crate::rules::{
    Amendment, ApprovalState, BidOutcome, Link, Permit, PermitId, PermitStatus, Proposal, Receipt,
    Retested, verify,
};
use crate::store::{custody, opportunities, permits, proposals};
use crate::survey::Survey;

const SUCCESSORS_OFFERED: usize = 50;
const CONDITIONS_UNFOLDED: usize = 5;

/// A permit, and its receipt or what is wrong with that.
pub struct Held {
    pub permit: Permit,
    pub receipt: Result<Receipt, String>,
}

impl Held {
    pub async fn of(tx: &mut Tx, permit: Permit) -> Result<Self> {
        Ok(Self { receipt: verify(&permits::receipt(tx, permit.id).await?, None), permit })
    }
}

#[derive(Template)]
#[template(path = "proposal.html")]
struct ProposalPage<'a> {
    frame: Frame<'a>,
    proposal: Proposal,
    permit: Option<Permit>,
}

pub async fn proposal(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let id = visit.id("proposal")?;
    let page = ProposalPage {
        proposal: proposals::get(&mut call.tx, id).await?,
        permit: permits::issued_for(&mut call.tx, id).await?,
        frame: Frame::of(call, visit).await?,
    };
    Screen::new(format!("Proposal: {}", page.proposal.terms.tender.title), &page)
}

#[derive(Template)]
#[template(path = "permit.html")]
struct PermitPage<'a> {
    frame: Frame<'a>,
    held: Held,
    conditions: Vec<Retested>,
    recommendation: String,
    successors: Vec<(String, String)>,
}

pub async fn permit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let permit = permits::get(&mut call.tx, visit.id("permit")?).await?;
    let survey = Survey::of(call).await?;
    let frame = Frame::with(survey.desk.clone(), call, visit).await?;
    let (desk, tx) = (&survey.desk, &mut call.tx);
    let terms = proposals::get(tx, permit.proposal_id).await?.terms;
    let is_free = |id| desk.permit_for(id).is_none_or(|own| own.id == permit.id);
    let free = survey.ranking.eligible().filter(|place| is_free(place.id)).take(SUCCESSORS_OFFERED);
    let successors = opportunities::at(tx, free.collect()).await?.into_iter();
    let page = PermitPage {
        frame,
        conditions: survey.retest(tx, &terms).await?,
        recommendation: survey
            .recommendation(&survey.highlights(tx).await?, survey.in_the_way(Some(&permit))),
        successors: successors
            .map(|(each, _)| (each.id.to_string(), excerpt(&each.tender.title, 80)))
            .collect(),
        held: Held::of(tx, permit).await?,
    };
    Screen::new(format!("Permit: {}", page.held.permit.title), &page)
}

impl PermitPage<'_> {
    fn slots(&self) -> Vec<(String, String)> {
        let slots =
            self.frame.desk.slots.iter().map(|slot| (slot.id.to_string(), excerpt(&slot.name, 40)));
        [(String::new(), "The same, or any with room".into())].into_iter().chain(slots).collect()
    }

    fn amendments(&self) -> &[Amendment] {
        self.frame.bid_of(&self.held.permit).map_or(&[], Bid::amendments)
    }

    /// A long list in which nothing is met would only push the permit's actions down.
    fn shows_conditions(&self) -> bool {
        self.conditions.len() <= CONDITIONS_UNFOLDED || self.conditions.iter().any(|each| each.met)
    }

    fn outcome(&self) -> &'static str {
        self.held.permit.outcome.unwrap_or(BidOutcome::Submitted).word()
    }
}

#[derive(Template)]
#[template(path = "permits.html")]
struct Permits<'a> {
    frame: Frame<'a>,
    chart: Chart,
    permits: Vec<Permit>,
    older: Option<Cursor>,
}

pub async fn permits(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, paging) = (Frame::of(call, visit).await?, visit.paging());
    let before = paging.position()?;
    let rows =
        permits::ended(&mut call.tx, before.unwrap_or(PermitId::LAST), paging.rows()).await?;
    let (ended, older) = paging.by_count(rows, |permit| permit.id);
    let active = frame.desk.permits.iter().filter(|_| before.is_none()).cloned();
    let chart = Chart::of(&mut call.tx).await?;
    Screen::new("Permits", &Permits { chart, permits: active.chain(ended).collect(), frame, older })
}

#[derive(Template)]
#[template(path = "ledger.html")]
struct Ledger<'a> {
    frame: Frame<'a>,
    audit: Audit,
    links: Vec<Link>,
    older: Option<Cursor>,
}

pub async fn ledger(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (frame, paging) = (Frame::of(call, visit).await?, visit.paging());
    let audit = Audit::of(&mut call.tx, &frame.desk.custody).await?;
    let rows = custody::newest(&mut call.tx, paging.position()?, paging.rows()).await?;
    let (links, older) = paging.by_count(rows, |link| link.number);
    Screen::new("Audit trail", &Ledger { frame, audit, links, older })
}
