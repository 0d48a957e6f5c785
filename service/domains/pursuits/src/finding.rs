//! Filtering and sorting the opportunities, alike for the tool and the pages.

use carryover_kernel::{Refusal, Result, Text, Timestamp, Tx, Zone};
use schemars::JsonSchema;
use serde::Deserialize;

use super::money::{Amount, Currency};
use super::rules::{Candidate, Cpv, Eligibility, Judge, Order, Place, Region, Scope, Status, Tier};
use super::spelling;
use super::store::opportunities;

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Filter {
    /// Words that must all appear.
    pub query: Option<Text<200>>,
    /// The start of a CPV code.
    pub cpv: Option<Text<60>>,
    /// Such as London or UKI.
    pub region: Option<Text<60>>,
    pub state: Option<State>,
    /// Added on or after this date or instant.
    pub new_since: Option<Text<60>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Unassessed,
    Eligible,
    GatesNotPassed,
    OutsideProfile,
    NoBid,
    BidMade,
    DeadlinePassed,
    Open,
    Planned,
    Closed,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    Best,
    Deadline,
    Value,
    Newest,
}

/// Where a place stands in a sorted list. It serves as a cursor.
pub type Position = (i64, Order);

#[derive(Default, Deserialize, JsonSchema)]
pub struct Ranges {
    #[schemars(range(min = 0, max = 999_999_999_999_999_i64))]
    min_value: Option<i64>,
    #[schemars(range(min = 0, max = 999_999_999_999_999_i64))]
    max_value: Option<i64>,
    /// Of the value range. Nothing is converted.
    currency: Option<Text<60>>,
    /// A date or an instant, included.
    deadline_after: Option<Text<60>>,
    deadline_before: Option<Text<60>>,
}

impl Filter {
    /// The places of those that match, best first and with no regard to the others.
    pub async fn apply(
        &self,
        tx: &mut Tx,
        judge: &Judge,
        is_wanted: impl Fn(&Candidate) -> bool,
    ) -> Result<Vec<Place>> {
        let since = instant("new_since", self.new_since.as_deref(), spelling::start, &judge.zone)?;
        let wrong = || Refusal::invalid("cpv", "must be 2 to 8 digits, such as 72 or 72413000");
        let prefix =
            self.cpv.as_deref().map(|text| Cpv::prefix_of(text).ok_or_else(wrong)).transpose()?;
        let region = self.region.as_deref().map(Region::new);

        let mut candidates =
            opportunities::candidates(tx, self.query.as_deref().unwrap_or_default()).await?;
        candidates.retain(|each| {
            is_wanted(each) && each.added_at >= since && self.admits_status(each.status)
        });
        if prefix.is_some() || region.is_some() {
            let is_in_scope = |scope: &Scope| {
                let covers = |wanted: &Region| {
                    scope.regions.iter().any(|own| Region::new(own).overlaps(wanted))
                };
                prefix.is_none_or(|prefix| scope.cpv.iter().any(|cpv| cpv.code.starts_with(prefix)))
                    && region.as_ref().is_none_or(covers)
            };
            let ids = opportunities::whose_scope(tx, is_in_scope).await?;
            candidates.retain(|candidate| ids.contains(&candidate.id));
        }
        let mut places = judge.rank(&candidates).into_places();
        places.retain(|place| self.state.is_none_or(|state| state.admits(place)));
        Ok(places)
    }

    fn admits_status(&self, status: Status) -> bool {
        match self.state {
            Some(State::Open) => status == Status::Open,
            Some(State::Planned) => status == Status::Planned,
            _ => true,
        }
    }
}

impl State {
    /// One that is outside the profile is in no other state, until it is declined or over.
    fn admits(self, place: &Place) -> bool {
        let tier = place.order.tier;
        match self {
            Self::Unassessed => tier == Tier::Unassessed,
            Self::Eligible => matches!(tier, Tier::Ranked | Tier::Apart),
            Self::GatesNotPassed => tier == Tier::Blocked,
            Self::OutsideProfile => tier == Tier::Outside,
            Self::NoBid => tier == Tier::Declined,
            Self::BidMade => place.eligibility == Eligibility::BidMade,
            Self::DeadlinePassed => place.eligibility == Eligibility::DeadlinePassed,
            Self::Closed => place.eligibility == Eligibility::Closed,
            Self::Open | Self::Planned => place.eligibility != Eligibility::DeadlinePassed,
        }
    }
}

impl Sort {
    /// The soonest, largest or newest first. What is unknown comes last, and so does a deadline that is over.
    pub fn position(self, place: &Place) -> Position {
        let key = match self {
            Self::Best => Some(0),
            Self::Deadline => Some(place.order.deadline).filter(|_| place.order.tier != Tier::Over),
            Self::Value => place.value.map(|value| -value.thousandths()),
            Self::Newest => place.added_at.map(|at| -at.timestamp_micros()),
        };
        (key.unwrap_or(i64::MAX), place.order)
    }

    /// Those that follow `last`, in this order.
    pub fn after(self, last: Option<Position>, mut places: Vec<Place>) -> Vec<Place> {
        places.retain(|place| Some(self.position(place)) > last);
        places.sort_unstable_by_key(|place| self.position(place));
        places
    }
}

impl Ranges {
    /// A range leaves out whatever cannot be compared with it.
    pub fn test(
        &self,
        usual: Option<Currency>,
        zone: &Zone,
    ) -> Result<impl Fn(&Candidate) -> bool + use<>> {
        let after =
            instant("deadline_after", self.deadline_after.as_deref(), spelling::start, zone)?;
        let before =
            instant("deadline_before", self.deadline_before.as_deref(), spelling::deadline, zone)?;
        let [least, most] =
            [self.min_value, self.max_value].map(|bound| bound.and_then(Amount::whole));
        if least.zip(most).is_some_and(|(least, most)| least > most) {
            return Err(Refusal::invalid("max_value", "must not be less than min_value"));
        }
        if after.zip(before).is_some_and(|(after, before)| after > before) {
            return Err(Refusal::invalid("deadline_before", "must not come before deadline_after"));
        }
        let currency = Currency::from_input(self.currency.as_deref())?
            .or(usual.filter(|_| least.or(most).is_some()));
        Ok(move |candidate: &Candidate| {
            let value = candidate.value.filter(|value| Some(value.currency) == currency);
            (currency.is_none() || value.is_some())
                && is_within(value.map(|value| value.amount), least, most)
                && is_within(candidate.deadline, after, before)
        })
    }
}

fn instant(
    field: &str,
    text: Option<&str>,
    read: fn(&str, &Zone) -> Result<Timestamp, String>,
    zone: &Zone,
) -> Result<Option<Timestamp>> {
    text.map(|text| read(text, zone)).transpose().map_err(|why| Refusal::invalid(field, why))
}

fn is_within<T: Ord + Copy>(value: Option<T>, least: Option<T>, most: Option<T>) -> bool {
    least.is_none_or(|least| value.is_some_and(|value| value >= least))
        && most.is_none_or(|most| value.is_some_and(|value| value <= most))
}
