//! What the firm does. A tender is outside that only by something that the tender itself says.

use carryover_kernel::text::{excerpt, folded, words};
use carryover_kernel::{Refusal, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cpv, Region, Tender};
use crate::money::Money;

const MOST_ITEMS: usize = 50;
/// In bytes, since a tool's result must hold them all.
const LONGEST_ITEM: usize = 60;

/// Stored opportunities say whether they are outside it, so a new rule here takes a migration.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fit {
    pub words: Vec<String>,
    pub cpv_prefixes: Vec<String>,
    pub regions: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_value: Option<Money>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_value: Option<Money>,
}

impl Fit {
    /// Tidies what the owner typed, or names what is wrong with it.
    pub fn checked(mut self) -> Result<Self> {
        let lists = [
            ("words", &self.words),
            ("cpv_prefixes", &self.cpv_prefixes),
            ("regions", &self.regions),
        ];
        if let Some((field, _)) = lists.iter().find(|(_, list)| list.len() > MOST_ITEMS) {
            return Err(Refusal::invalid(field, format!("must have at most {MOST_ITEMS} items")));
        }
        let is_long = |item: &String| item.len() > LONGEST_ITEM;
        if let Some((field, _)) = lists.iter().find(|(_, list)| list.iter().any(is_long)) {
            return Err(Refusal::invalid(
                field,
                format!(
                    "must have commas between items of up to {LONGEST_ITEM} bytes, or about as many letters"
                ),
            ));
        }
        if let Some(wrong) = self.words.iter().find(|phrase| words(phrase).next().is_none()) {
            return Err(Refusal::invalid("words", format!("has “{wrong}”, which holds no word")));
        }
        for text in &mut self.cpv_prefixes {
            let problem = || format!("has “{}”, which is not 2 to 8 digits", excerpt(text, 40));
            let prefix =
                Cpv::prefix_of(text).ok_or_else(|| Refusal::invalid("cpv_prefixes", problem()))?;
            *text = prefix.to_owned();
        }
        match self.min_value.zip(self.max_value) {
            Some((least, most))
                if least.currency != most.currency || least.amount > most.amount =>
            {
                Err(Refusal::invalid(
                    "max_value",
                    "must be in the least value's currency, and no less than it",
                ))
            }
            _ => Ok(self),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Why the tender is outside it, as a clause.
    pub fn misfit(&self, tender: &Tender) -> Option<String> {
        let reasons = [self.by_subject(tender), self.by_value(tender), self.by_region(tender)];
        Some(reasons.into_iter().flatten().collect::<Vec<_>>().join("; "))
            .filter(|all| !all.is_empty())
    }

    fn by_subject(&self, tender: &Tender) -> Option<String> {
        let scope = &tender.scope;
        let first_code = scope.cpv.first().filter(|_| !self.cpv_prefixes.is_empty());
        // Buyers often give only a broad code, which may well cover the firm's narrower one.
        let nests = |cpv: &Cpv| {
            let own = Cpv::prefix_of(&cpv.code).unwrap_or(&cpv.code);
            self.cpv_prefixes
                .iter()
                .any(|prefix| cpv.code.starts_with(prefix) || prefix.starts_with(own))
        };
        if scope.cpv.iter().any(nests) || (first_code.is_none() && self.words.is_empty()) {
            return None;
        }
        // Most descriptions mention a website or a portal, so one does not overrule the codes.
        let description = tender.description.as_ref().filter(|_| first_code.is_none());
        let lots = scope.lots.iter().filter_map(|lot| lot.title.as_ref());
        let labels = scope.cpv.iter().filter_map(|cpv| cpv.label.as_ref());
        let mut texts = [&tender.title].into_iter().chain(lots).chain(labels).chain(description);
        let phrases: Vec<_> = self.words.iter().map(|phrase| folded(phrase)).collect();
        if texts.any(|text| mentions_any(&folded(text), &phrases)) {
            return None;
        }
        Some(match first_code {
            Some(cpv) => format!("it is filed under CPV {}", excerpt(&cpv.to_string(), 80)),
            None => "it has none of your words".into(),
        })
    }

    fn by_value(&self, tender: &Tender) -> Option<String> {
        // Publishers put 0 or 1 where they do not want to say.
        let value = tender.value.filter(|value| value.amount.thousandths() > 1000)?;
        let comparable =
            |bound: Option<Money>| bound.filter(|bound| bound.currency == value.currency);
        match (comparable(self.min_value), comparable(self.max_value)) {
            (Some(least), _) if value.amount < least.amount => {
                Some(format!("its value is below {least}"))
            }
            (_, Some(most)) if value.amount > most.amount => {
                Some(format!("its value is above {most}"))
            }
            _ => None,
        }
    }

    fn by_region(&self, tender: &Tender) -> Option<String> {
        let [ours, theirs] = [&self.regions, &tender.scope.regions]
            .map(|names| names.iter().map(|name| Region::new(name)).collect::<Vec<_>>());
        // A town that is known only by its name may lie in any of the firm's regions.
        let may_be_ours = |region: &Region| {
            ours.iter().any(|own| own.overlaps(region) || (own.is_known() && !region.is_known()))
        };
        let places = tender.scope.regions_in_words()?;
        (!ours.is_empty() && !theirs.iter().any(may_be_ours))
            .then(|| format!("it is in {}", excerpt(&places, 80)))
    }
}

/// A phrase must be there as whole words. Its last may be a plural, or with a star, any longer word.
fn mentions_any(text: &str, phrases: &[String]) -> bool {
    let text = format!(" {} ", words(text).collect::<Vec<_>>().join(" "));
    phrases.iter().any(|phrase| {
        let wanted = words(phrase).collect::<Vec<_>>().join(" ");
        let endings: &[&str] = if phrase.ends_with('*') { &[""] } else { &[" ", "s "] };
        endings.iter().any(|ending| text.contains(&format!(" {wanted}{ending}")))
    })
}
