//! What one release says of the fields that an opportunity has.

use std::collections::BTreeSet;

use carryover_kernel::text::listed;
use carryover_kernel::{Timestamp, Zone};
use serde::{Deserialize, Serialize, Serializer};
use sha2::{Digest, Sha256};

use super::super::clean;
use super::deadline::{self, Deadlines};
use super::json::{Party, Published, Tender};
use super::lenient::{Field, Scalar};
use super::particulars::Particulars;
use super::value::Valuation;
use crate::rules::Status;
use crate::spelling;

#[derive(Debug)]
pub struct Release {
    pub(in super::super) date: Timestamp,
    /// Orders releases of one date: by stage, and then by content, which is the same in any file.
    pub(super) tie_break: u64,
    pub(super) claims: Claims,
    /// With a tie-break of their own, since stored stamps were hashed without them.
    pub(super) particulars: Box<(Particulars, u64)>,
    pub(super) is_corrected_in_words: bool,
    malformed: Vec<&'static str>,
}

/// `None` where the release is silent.
#[derive(Debug, Serialize)]
pub(super) struct Claims {
    pub title: Option<Claim<String>>,
    pub buyer: Option<Claim<Option<String>>>,
    #[serde(serialize_with = "as_first_hashed")]
    pub description: Option<Claim<Option<String>>>,
    pub value: Valuation,
    #[serde(flatten)]
    pub deadlines: Deadlines,
    pub status: Option<Claim<Status>>,
    pub source: Option<Claim<Option<String>>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Claim<T>(pub Weight, pub T);

/// A heavier claim beats a lighter one of any date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Weight {
    /// Worked out from what may be only a part of the tender.
    Partial,
    /// Worked out from other fields.
    Derived,
    /// Worked out from that many lots. An amendment may list only those that it changes.
    Lots(usize),
    Stated,
}

/// The order in which a process passes through them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Planning,
    Tender,
    Amendment,
    Ended,
}

impl Release {
    /// The error is the reason for skipping it.
    pub(super) fn read(published: &Published, zone: &Zone) -> Result<Self, String> {
        let date = date(published)?;
        let silent = Tender::default();
        let tender = published.tender.given().unwrap_or(&silent);
        let stage = stage(published);
        let status = status(tender, stage);
        let is_closed = matches!(status, Some(Claim(_, Status::Closed)));
        let claims = Claims {
            title: title(published, tender),
            buyer: buyer(published, tender),
            description: description(tender),
            value: Valuation::of(tender, is_closed),
            deadlines: Deadlines::of(tender, zone),
            status,
            source: source(published, tender),
        };
        let stage = if is_closed { Stage::Ended } else { stage.unwrap_or(Stage::Amendment) };
        let is_corrected_in_words = deadline::has_other_corrections(tender);
        let particulars = Particulars::of(published, tender, is_closed, zone);
        let [tie_break, own_tie_break] =
            [tie_break(stage, &claims), tie_break(stage, &particulars)];
        let (particulars, malformed) =
            (Box::new((particulars, own_tie_break)), published.malformed());
        Ok(Self { date, tie_break, claims, particulars, is_corrected_in_words, malformed })
    }

    pub(in super::super) fn note(&self) -> Option<&String> {
        self.particulars.0.note.as_ref()
    }
}

/// Stored stamps were hashed when a description was cut as short as a detail.
fn as_first_hashed<S: Serializer>(
    claim: &Option<Claim<Option<String>>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let cut = |Claim(weight, text): &Claim<Option<String>>| {
        Claim(*weight, text.as_deref().and_then(clean::detail))
    };
    claim.as_ref().map(cut).serialize(serializer)
}

/// The workspace's zone plays no part, so that changing it cannot reorder releases.
fn date(published: &Published) -> Result<Timestamp, String> {
    let text = published.date.text().ok_or("It has no date.")?;
    text.parse()
        .or_else(|_| spelling::deadline(text, &Zone::named(None)))
        .map_err(|problem| format!("Its date {} {problem}.", clean::cited(text)))
}

fn stage(published: &Published) -> Option<Stage> {
    let lots = || published.tender.given().into_iter().flat_map(|tender| tender.lots.iter());
    let spares_a_lot = lots().any(|lot| is_dropped(&lot.status))
        && lots().any(|lot| lot.status.text() == Some("active"));
    let tagged = published.tag.iter().filter_map(|tag| match &**tag {
        "tenderCancellation" if spares_a_lot => Some(Stage::Amendment),
        "planning" | "planningUpdate" => Some(Stage::Planning),
        "tender" => Some(Stage::Tender),
        "tenderAmendment" | "tenderUpdate" => Some(Stage::Amendment),
        tag => ["tenderCancellation", "award", "contract", "implementation"]
            .iter()
            .any(|ending| tag.starts_with(ending))
            .then_some(Stage::Ended),
    });
    // A compiled release has lost the tags, but still lists what came of the tender.
    let mut outcomes = published.awards.iter().chain(published.contracts.iter());
    let is_decided = outcomes.any(|outcome| !is_dropped(&outcome.status));
    tagged.max().or(is_decided.then_some(Stage::Ended))
}

pub(super) fn is_dropped(status: &Field<Scalar>) -> bool {
    matches!(status.text(), Some("cancelled" | "unsuccessful" | "withdrawn"))
}

/// An award closes whatever the status says: Contracts Finder has awards that are "planned".
fn status(tender: &Tender, stage: Option<Stage>) -> Option<Claim<Status>> {
    let stated = tender.status.text().map(str::to_lowercase);
    Some(match (stated.as_deref(), stage) {
        (_, Some(Stage::Ended))
        | (Some("complete" | "cancelled" | "unsuccessful" | "withdrawn"), _) => {
            Claim(Weight::Stated, Status::Closed)
        }
        (Some("planning" | "planned"), _) => Claim(Weight::Stated, Status::Planned),
        (Some("active"), _) | (_, Some(Stage::Tender)) => Claim(Weight::Stated, Status::Open),
        (_, Some(Stage::Amendment)) => Claim(Weight::Derived, Status::Open),
        (_, Some(Stage::Planning)) => Claim(Weight::Derived, Status::Planned),
        (_, None) => return None,
    })
}

/// An opportunity needs a title, so a null does not remove it.
fn title(published: &Published, tender: &Tender) -> Option<Claim<String>> {
    let claim = |weight, title: Option<&str>| Some(Claim(weight, clean::line(title?)?));
    claim(Weight::Stated, tender.title.text())
        .or_else(|| claim(Weight::Derived, published.title.text()))
}

fn buyer(published: &Published, tender: &Tender) -> Option<Claim<Option<String>>> {
    let name = |party: &Party| clean::line(party.name.given()?);
    let parties = || published.parties.iter();
    let referred = |party: &Party| {
        let id = party.id.text();
        let mut same = parties().filter(|other| id.is_some() && other.id.text() == id);
        name(party).or_else(|| same.find_map(name))
    };
    let with_role = |role: &str| {
        parties().filter(|party| party.roles.iter().any(|it| &**it == role)).find_map(name)
    };
    let buyer = published.buyer.given().and_then(referred).or_else(|| with_role("buyer"));
    if buyer.is_some() || published.buyer.removes(|buyer| &buyer.name) {
        return Some(Claim(Weight::Stated, buyer));
    }
    let agent = tender.procuring_entity.given().and_then(referred);
    agent.or_else(|| with_role("procuringEntity")).map(|name| Claim(Weight::Derived, Some(name)))
}

fn description(tender: &Tender) -> Option<Claim<Option<String>>> {
    let description = match &tender.description {
        Field::Absent | Field::Malformed => return None,
        Field::Null => None,
        Field::Given(text) => Some(clean::paragraphs(text)?),
    };
    Some(Claim(Weight::Stated, description))
}

/// The web address of the last notice among its documents.
fn source(published: &Published, tender: &Tender) -> Option<Claim<Option<String>>> {
    let planning =
        published.planning.given().into_iter().flat_map(|planning| planning.documents.iter());
    let address = planning
        .chain(tender.documents.iter())
        .filter(|it| it.document_type.as_deref().is_some_and(|kind| kind.ends_with("Notice")))
        .filter_map(|notice| notice.url.as_deref())
        .rfind(|url| url.starts_with("https://") || url.starts_with("http://"))?;
    Some(Claim(Weight::Stated, clean::line(address)))
}

/// Below 2⁵³, so that it survives any reader of JSON.
fn tie_break(stage: Stage, claims: &impl Serialize) -> u64 {
    let digest = Sha256::digest(serde_json::to_vec(claims).unwrap_or_default());
    digest.iter().take(5).fold(stage as u64, |sum, byte| sum << 8 | u64::from(*byte))
}

/// Those on the value and the deadline come from the releases that have the last word on them.
pub(super) fn remarks(releases: &[Release], zone: &Zone) -> Vec<String> {
    let value = releases.iter().filter(|release| release.claims.value.is_mentioned());
    let value = value.max_by_key(|it| (it.claims.value.weight(), it.date, it.tie_break));
    let value = value.and_then(|release| release.claims.value.remark.clone());
    let dated = releases.iter().filter(|release| release.claims.deadlines.are_mentioned());
    let deadlines = dated.max_by_key(|it| (it.date, it.tie_break));
    let deadlines = deadlines.and_then(|release| release.claims.deadlines.remark(zone));
    let malformed: BTreeSet<_> = releases.iter().flat_map(|release| &release.malformed).collect();
    let malformed = (!malformed.is_empty()).then(|| {
        let fields = listed(malformed.into_iter().map(|name| (*name).to_owned()));
        format!("Left out, since it is not laid out as OCDS says: {fields}.")
    });
    [value, deadlines, malformed].into_iter().flatten().collect()
}
