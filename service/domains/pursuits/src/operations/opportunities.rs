//! Typing tenders in, correcting them and deleting them.

use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Call, Id, Refusal, Reply, Result, Revision, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assessing::{GateLine, gates_from};
use super::{With, with};
use crate::change::Change;
use crate::results::{OpportunityView, State};
use crate::rules::{
    Cpv, Eligibility, LONGEST_DESCRIPTION, LONGEST_DETAIL, LONGEST_TITLE, MOST_HOURS, Opportunity,
    OpportunityId, Region, Status, Tender, Tier, changes, check_room,
};
use crate::store::opportunities;
use crate::{sample, spelling};

#[derive(Deserialize, JsonSchema)]
struct Particulars {
    title: Text<LONGEST_TITLE>,
    buyer: Option<Text<LONGEST_TITLE>>,
    /// An import recognises the tender by it.
    reference: Option<Text<LONGEST_TITLE>>,
    description: Option<Text<LONGEST_DESCRIPTION>>,
    /// Such as "£750,000" or "EUR 1.2m". Leave it out if it is unknown.
    value: Option<Text<60>>,
    /// A date, with or without a time. Without an offset, it is in the workspace's zone.
    deadline: Option<Text<60>>,
    status: Option<Status>,
    source: Option<Text<LONGEST_DETAIL>>,
    /// Of eight digits each. Left out, they stay as they are.
    cpv_codes: Option<Vec<Text<LONGEST_DETAIL>>>,
    /// Likewise.
    regions: Option<Vec<Text<LONGEST_TITLE>>>,
}

impl Particulars {
    fn onto(self, old: &Tender, change: &Change) -> Result<Tender> {
        let zone = change.call.zone();
        let value = self.value.map(|text| spelling::money(&text, change.desk.currency));
        // A page cannot spell every instant, such as one in the hour that autumn repeats.
        let is_untouched =
            |text: &str| old.deadline.is_some_and(|at| spelling::written(at, &zone) == text);
        let deadline = match self.deadline.as_deref() {
            Some(text) if is_untouched(text) => Ok(old.deadline),
            text => text.map(|text| spelling::deadline(text, &zone)).transpose(),
        };
        let mut scope = old.scope.clone();
        if let Some(texts) = &self.cpv_codes {
            if texts.iter().any(|text| Cpv::codes_in(text).is_empty()) {
                return Err(Refusal::invalid(
                    "cpv_codes",
                    "must have eight digits each, as 72413000 has",
                ));
            }
            scope.set_codes(Cpv::codes_in(&super::joined(texts)));
        }
        // A page sends them back as it showed them, and a publisher's own may hold a comma.
        if let Some(texts) =
            self.regions.filter(|texts| !texts.iter().map(|text| &**text).eq(&scope.regions))
        {
            scope.regions = Region::all_in(&super::joined(&texts));
        }
        Ok(Tender {
            scope,
            reference: self.reference.map(String::from),
            title: self.title.into(),
            buyer: self.buyer.map(String::from),
            description: self.description.map(String::from),
            value: value.transpose().map_err(|why| Refusal::invalid("value", why))?,
            deadline: deadline.map_err(|why| Refusal::invalid("deadline", why))?,
            status: self.status.unwrap_or(old.status),
            source: self.source.map(String::from),
            ..old.clone()
        })
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Add {
    #[serde(flatten)]
    particulars: Particulars,
    /// With these and the effort, it is assessed at once.
    gates: Option<Vec<GateLine>>,
    #[schemars(range(min = 1, max = MOST_HOURS))]
    effort_hours: Option<u32>,
    #[schemars(range(min = 0, max = 100))]
    win_chance: Option<u8>,
}

#[derive(Serialize, JsonSchema)]
pub struct Saved {
    opportunity: OpportunityView,
}

pub async fn add(call: &mut Call, input: Add) -> Result<Reply<With<Saved>>> {
    let mut change = Change::begin(call).await?;
    sample::check_absent(&change.desk)?;
    check_room(opportunities::count(&mut change.call.tx).await? + 1)?;
    let Add { particulars, gates, effort_hours, win_chance } = input;
    let tender =
        particulars.onto(&Tender { effort_hours, win_chance, ..Tender::default() }, &change)?;
    let gates = gates.as_deref().map(gates_from).transpose()?.map(Into::into);
    let opportunity =
        Opportunity { gates, ..Opportunity::new(Id::generate(), tender, change.call.now) };
    let summary = format!("Added {}.", quoted(&opportunity.tender.title));
    check_distinct(&mut change, &opportunity).await?;
    save(change, None, &opportunity, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    opportunity_id: OpportunityId,
    expected_revision: Revision,
}

impl Which {
    pub(super) async fn open(self, call: &mut Call) -> Result<(Change<'_>, Opportunity)> {
        let change = Change::begin(call).await?;
        let opportunity = opportunities::get(&mut change.call.tx, self.opportunity_id).await?;
        change.desk.expect(self.expected_revision).map(|()| (change, opportunity))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    #[serde(flatten)]
    which: Which,
    #[serde(flatten)]
    particulars: Particulars,
}

pub async fn edit(
    call: &mut Call,
    Edit { which, particulars }: Edit,
) -> Result<Reply<With<Saved>>> {
    let (mut change, old) = which.open(call).await?;
    let new = Opportunity { tender: particulars.onto(&old.tender, &change)?, ..old.clone() };
    check_distinct(&mut change, &new).await?;
    let fields = listed(changes(&old.tender, &new.tender).into_iter().map(str::to_owned));
    let summary = format!("Changed the {fields} of {}.", change.desk.named(&new.tender.title));
    save(change, Some(&old), &new, summary).await
}

pub(super) async fn save(
    mut change: Change<'_>,
    old: Option<&Opportunity>,
    new: &Opportunity,
    summary: String,
) -> Result<Reply<With<Saved>>> {
    opportunities::save(&mut change.call.tx, new, &change.desk.fit);
    change.desk.currency = change.desk.currency.or(new.tender.value.map(|value| value.currency));
    let opportunity = OpportunityView::of(new, &change.judge());
    Ok(with(Saved { opportunity }, change.edited(old != Some(new), summary).await?))
}

async fn check_distinct(change: &mut Change<'_>, opportunity: &Opportunity) -> Result<()> {
    let Some(twin) = opportunities::twin_of(&mut change.call.tx, opportunity).await? else {
        return Ok(());
    };
    let refusal = match opportunity.tender.reference {
        Some(_) => Refusal::invalid(
            "reference",
            format!("already belongs to {}", quoted(&twin.tender.title)),
        ),
        None => Refusal::invalid(
            "title",
            "is already another's of the same buyer; give this one a reference",
        ),
    };
    Err(refusal.with("opportunity_id", twin.id))
}

pub async fn delete(call: &mut Call, which: Which) -> Result<Reply<State>> {
    let (mut change, opportunity) = which.open(call).await?;
    change.desk.check_not_pursued(opportunity.id)?;
    change.desk.following.note_dropped(&opportunity.tender);
    opportunities::delete(&mut change.call.tx, vec![opportunity.id]);
    let summary = format!("Deleted {}.", change.desk.named(&opportunity.tender.title));
    change.edited(true, summary).await
}

#[derive(Deserialize, JsonSchema)]
pub struct AsSeen {
    expected_revision: Revision,
}

pub async fn clear_past(call: &mut Call, input: AsSeen) -> Result<Reply<State>> {
    let mut change = Change::at(call, input.expected_revision).await?;
    let ranking = change.judge().rank(&opportunities::candidates(&mut change.call.tx, "").await?);
    let past = ranking.tier(Tier::Over).iter().map(|place| place.id);
    let ids: Vec<_> = past.filter(|id| change.desk.permit_for(*id).is_none()).collect();
    // A feed would take one of these for new until its deadline.
    let bids =
        ranking.tier(Tier::Over).iter().filter(|place| place.eligibility == Eligibility::BidMade);
    for bid in
        opportunities::some(&mut change.call.tx, bids.map(|place| place.id).collect()).await?
    {
        change.desk.following.note_dropped(&bid.tender);
    }
    let count = ids.len();
    opportunities::delete(&mut change.call.tx, ids);
    change.edited(count > 0, format!("Cleared out the opportunities that are over: {count}.")).await
}
