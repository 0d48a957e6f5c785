//! One tender, whole. Nearly all fit one result, and the rest go on in the next.

use carryover_kernel::paging::{Budget, Cursor, Paging, summarised};
use carryover_kernel::{Call, Reply, Result, Revision, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::results::{CheckView, OpportunityView, UNTRUSTED, brief};
use crate::rules::{
    Amendment, CREDIT, Check, Cpv, Dates, Details, Judge, Lot, Opportunity, OpportunityId, SetAside,
};
use crate::store::{desk, opportunities};

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    opportunity_id: OpportunityId,
    cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
pub struct Read {
    untrusted: &'static str,
    opportunity: Whole,
    revision: Revision,
    /// Of a tender that came from a feed.
    #[serde(skip_serializing_if = "Option::is_none")]
    licence: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct Whole {
    #[serde(flatten)]
    view: OpportunityView,
    /// Its page here.
    url: String,
    /// Only the first result has these.
    #[serde(flatten)]
    facts: Option<Facts>,
    #[serde(flatten)]
    texts: Texts,
}

#[derive(Serialize, JsonSchema)]
struct Facts {
    /// The notice's own page.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    cpv: Vec<Cpv>,
    regions: Vec<String>,
    dates: Dates,
    #[serde(skip_serializing_if = "Option::is_none")]
    added_at: Option<Timestamp>,
    gates: Vec<CheckView>,
    /// For its no-bid or its assessment.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Texts {
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    details: Details,
    lots: Vec<Lot>,
    /// The latest ten, newest first.
    amendments: Vec<Amendment>,
}

/// How much has been given: bytes of the description, and then items of the three lists.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Given(usize, usize);

#[derive(Serialize)]
enum Item<'a> {
    Detail((&'a String, &'a String)),
    Lot(&'a Lot),
    Amendment(&'a Amendment),
}

pub async fn get(call: &mut Call, Which { opportunity_id, cursor }: Which) -> Result<Reply<Read>> {
    let opportunity = opportunities::get(&mut call.tx, opportunity_id).await?;
    let desk = desk::load(&mut call.tx).await?;
    let judge = Judge::new(&desk, call.zone(), call.now);
    let given: Option<Given> = Paging { limit: None, cursor }.position()?;

    let view = OpportunityView::of(&opportunity, &judge);
    let facts = given.is_none().then(|| Facts::of(&opportunity, &judge));
    let (texts, rest) =
        Texts::of(&opportunity, given.unwrap_or_default(), Budget::beside(&(&view, &facts)));
    let next_cursor = rest.as_ref().map(Cursor::at);
    let why = judge.why(&opportunity, &judge.place(&opportunity));
    let summary = summarised(
        format!("{}: {why}", desk.named(&opportunity.tender.title)),
        next_cursor.as_ref(),
    );
    let read = Read {
        untrusted: UNTRUSTED,
        licence: opportunity.feed.map(|_| CREDIT),
        opportunity: Whole { view, url: call.link(&opportunity.path()), facts, texts },
        revision: desk.revision,
        next_cursor,
    };
    Ok(Reply::new(summary, read))
}

impl Facts {
    fn of(opportunity: &Opportunity, judge: &Judge) -> Self {
        let (tender, scope) = (&opportunity.tender, &opportunity.tender.scope);
        let gate = |check: Check| {
            let passage = opportunity.passage_for(&check.gate).map(|passage| brief(passage, 500));
            let is_gone = opportunity.has_lost_passage_for(&check.gate).then_some(true);
            let mut view = CheckView::from(check);
            (view.passage, view.passage_is_gone) = (passage, is_gone);
            view
        };
        let label = |cpv: &Cpv| Cpv {
            label: cpv.label.as_deref().map(|label| brief(label, 100)),
            ..cpv.clone()
        };
        let reason = match (&opportunity.set_aside, &opportunity.rationale) {
            (Some(SetAside::NoBid { reason }), _) => Some(reason),
            (_, rationale) => rationale.as_ref().map(|rationale| &rationale.reason),
        };
        Self {
            link: tender.link().map(String::from),
            source: tender.source.clone(),
            cpv: scope.cpv.iter().map(label).collect(),
            regions: scope.regions.iter().map(|region| brief(region, 60)).collect(),
            dates: scope.dates.clone(),
            added_at: opportunity.added_at,
            gates: judge.checks(opportunity).into_iter().map(gate).collect(),
            reason: reason.cloned(),
        }
    }
}

impl Texts {
    /// Also says how much has been given, unless that is all.
    fn of(
        opportunity: &Opportunity,
        Given(bytes, mut items): Given,
        mut room: Budget,
    ) -> (Self, Option<Given>) {
        let tender = &opportunity.tender;
        let description = tender.description.as_deref().and_then(|text| text.get(bytes..));
        let (start, rest) = room.fit_text(description.unwrap_or_default());
        let bytes = bytes.saturating_add(start.len());
        let mut texts =
            Self { description: (!start.is_empty()).then(|| start.into()), ..Self::default() };

        let lots = tender.scope.lots.iter().map(Item::Lot);
        let amendments = opportunity.amendments.iter().rev().map(Item::Amendment);
        let all = tender.details.iter().map(Item::Detail).chain(lots).chain(amendments);
        for item in all.skip(items) {
            if !rest.is_empty() || !room.affords(&item) {
                return (texts, Some(Given(bytes, items)));
            }
            items += 1;
            match item {
                Item::Detail((name, text)) => {
                    drop(texts.details.insert(name.clone(), text.clone()))
                }
                Item::Lot(lot) => texts.lots.push(lot.clone()),
                Item::Amendment(amendment) => texts.amendments.push(amendment.clone()),
            }
        }
        (texts, (!rest.is_empty()).then_some(Given(bytes, items)))
    }
}
