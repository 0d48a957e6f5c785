//! The parts of OCDS that an opportunity needs, in the shapes that publishers really give them.

use carryover_kernel::text::excerpt;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::super::clean;
use super::lenient::{Field, List, Scalar, Several};

/// Whatever may hold releases.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope<'a> {
    #[serde(default)]
    pub ocid: Field<Scalar>,
    #[serde(borrow)]
    pub releases: Option<List<&'a RawValue>>,
    pub compiled_release: Option<&'a RawValue>,
    pub records: Option<List<&'a RawValue>>,
    pub results: Option<List<&'a RawValue>>,
}

/// A record's pointer to a release that is published elsewhere.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Link {
    pub date: Field<Scalar>,
    url: Option<IgnoredAny>,
    ocid: Option<IgnoredAny>,
}

impl Link {
    pub fn read(json: &RawValue) -> Option<Self> {
        let link: Self = serde_json::from_str(json.get()).ok()?;
        (link.url.is_some() && link.ocid.is_none()).then_some(link)
    }
}

/// A release, as its publisher wrote it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Published {
    pub ocid: Field<Scalar>,
    pub id: Field<Scalar>,
    pub date: Field<Scalar>,
    pub tag: Several<Scalar>,
    pub title: Field<Scalar>,
    pub buyer: Field<Party>,
    pub parties: Several<Party>,
    pub planning: Field<Planning>,
    pub tender: Field<Tender>,
    pub awards: Several<Outcome>,
    pub contracts: Several<Outcome>,
}

impl Published {
    /// The error is the reason for skipping it.
    pub fn read(json: &RawValue) -> Result<Self, String> {
        if !json.get().starts_with('{') {
            return Err("It is not a JSON object.".into());
        }
        let published: Self = serde_json::from_str(json.get()).map_err(|error| {
            let message = error.to_string();
            // The line and column count from the release's start, so they would mislead.
            let (fault, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
            format!("It is not laid out as OCDS says: {}.", excerpt(fault, 120))
        })?;
        let essential = [
            ("ocid", published.ocid.is_malformed()),
            ("date", published.date.is_malformed()),
            ("tender", published.tender.is_malformed()),
        ];
        if let Some((name, _)) = essential.iter().find(|(_, is_malformed)| *is_malformed) {
            return Err(format!("Its field {name} is not laid out as OCDS says."));
        }
        if published.ocid.given().is_none() && Link::read(json).is_some() {
            return Err("It is only a link, and its record has no compiled release.".into());
        }
        Ok(published)
    }

    pub fn ocid(&self, of_record: Option<&str>) -> Result<String, String> {
        let ocid = self.ocid.text().or(of_record).and_then(clean::line);
        ocid.filter(|ocid| !clean::is_unknown(ocid)).ok_or_else(|| "It has no ocid.".into())
    }

    /// The fields that an opportunity is made from, and that are in the wrong shape.
    pub fn malformed(&self) -> Vec<&'static str> {
        let buyer = self.buyer.is_malformed()
            || self.buyer.given().is_some_and(|it| it.name.is_malformed());
        let mut fields = vec![("tag", self.tag.is_malformed()), ("buyer", buyer)];
        if let Some(tender) = self.tender.given() {
            let is_bad_lot = |lot: &Lot| {
                is_bad_value(&lot.value)
                    || is_bad_period(&lot.tender_period)
                    || lot.expression_of_interest_deadline.is_malformed()
            };
            fields.extend([
                ("tender.title", tender.title.is_malformed()),
                ("tender.description", tender.description.is_malformed()),
                ("tender.status", tender.status.is_malformed()),
                ("tender.value", is_bad_value(&tender.value)),
                ("tender.lots", tender.lots.is_malformed() || tender.lots.iter().any(is_bad_lot)),
                ("tender.tenderPeriod", is_bad_period(&tender.tender_period)),
                (
                    "tender.expressionOfInterestDeadline",
                    tender.expression_of_interest_deadline.is_malformed(),
                ),
            ]);
        }
        fields.into_iter().filter_map(|(name, is_malformed)| is_malformed.then_some(name)).collect()
    }
}

fn is_bad_value(value: &Field<Value>) -> bool {
    let has_bad_part = |it: &Value| it.amount.is_malformed() || it.currency.is_malformed();
    value.is_malformed() || value.given().is_some_and(has_bad_part)
}

fn is_bad_period(period: &Field<Period>) -> bool {
    period.is_malformed() || period.given().is_some_and(|period| period.end_date.is_malformed())
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Party {
    pub id: Field<Scalar>,
    pub name: Field<Scalar>,
    pub roles: Several<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Planning {
    pub documents: Several<Document>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tender {
    pub title: Field<Scalar>,
    pub description: Field<Scalar>,
    pub status: Field<Scalar>,
    pub value: Field<Value>,
    pub lots: Several<Lot>,
    pub tender_period: Field<Period>,
    pub expression_of_interest_deadline: Field<Scalar>,
    pub procuring_entity: Field<Party>,
    pub amendments: Several<Amendment>,
    pub documents: Several<Document>,
    pub classification: Field<Classification>,
    pub additional_classifications: Several<Classification>,
    pub delivery_addresses: Several<Address>,
    pub items: Several<Item>,
    pub date_published: Field<Scalar>,
    pub enquiry_period: Field<Period>,
    pub award_period: Field<Period>,
    pub contract_period: Field<Period>,
    pub procurement_method_details: Field<Scalar>,
    pub submission_method_details: Field<Scalar>,
    pub eligibility_criteria: Field<Scalar>,
    pub selection_criteria: Field<Criteria>,
    pub suitability: Field<Suitability>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Item {
    pub classification: Field<Classification>,
    pub additional_classifications: Several<Classification>,
    pub delivery_address: Field<Address>,
    pub delivery_addresses: Several<Address>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Classification {
    pub scheme: Field<Scalar>,
    pub id: Field<Scalar>,
    pub description: Field<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Address {
    pub region: Field<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Criteria {
    pub description: Field<Scalar>,
    pub criteria: Several<Criterion>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Criterion {
    pub description: Field<Scalar>,
    pub minimum: Field<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Suitability {
    pub sme: Field<bool>,
    pub vcse: Field<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Value {
    pub amount: Field<Scalar>,
    pub amount_gross: Field<Scalar>,
    pub currency: Field<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Lot {
    pub id: Field<Scalar>,
    pub title: Field<Scalar>,
    pub description: Field<Scalar>,
    pub contract_period: Field<Period>,
    pub selection_criteria: Field<Criteria>,
    pub suitability: Field<Suitability>,
    pub status: Field<Scalar>,
    pub value: Field<Value>,
    pub tender_period: Field<Period>,
    pub expression_of_interest_deadline: Field<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Period {
    pub start_date: Field<Scalar>,
    pub end_date: Field<Scalar>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub document_type: Option<Scalar>,
    pub url: Option<Scalar>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Amendment {
    pub description: Field<Scalar>,
    pub rationale: Field<Scalar>,
    pub unstructured_changes: Several<Correction>,
}

/// A corrigendum names the section of the notice that it corrects, and leaves the fields alone.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Correction {
    pub r#where: Option<Section>,
    pub old_value: Option<Dated>,
    pub new_value: Option<Dated>,
}

#[derive(Deserialize)]
pub struct Section {
    pub section: Option<Scalar>,
}

#[derive(Deserialize)]
pub struct Dated {
    pub date: Option<Scalar>,
    #[serde(default)]
    pub text: Field<Scalar>,
}

/// An award or a contract. Its value is what the winner bid, so it is never read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub status: Field<Scalar>,
}
