//! What a column can hold, and the names that people and publishers give such a column.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::spelling::{Sign, multiplier};

/// A longer cell is a sentence, not a column's name.
const LONGEST_NAME: usize = 80;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Title,
    Buyer,
    Value,
    #[serde(rename = "value_low")]
    LeastValue,
    Currency,
    Deadline,
    Time,
    Reference,
    Status,
    NoticeType,
    #[serde(rename = "effort_hours")]
    Effort,
    #[serde(rename = "win_chance")]
    Chance,
    Source,
    Description,
}

/// Each field's names without their spaces and marks, the surest first.
///
/// "ID" is none of them: it tends to count the rows, so two files would overwrite each other.
const NAMES: [(Field, &str); 14] = [
    (
        Field::Reference,
        "ocid reference ref referencenumber referenceno refno tenderreference tenderref tenderid \
         noticeid noticeidentifier opportunityid referenz référence \
         referencenumbernumeroreference",
    ),
    (
        Field::Title,
        "tendertitle title opportunitytitle noticetitle contracttitle projecttitle \
         titletitreeng opportunityname tendername contractname projectname bidname \
         opportunity name tender \
         project contract titel titre intitulé título",
    ),
    (
        Field::Buyer,
        "buyer buyername contractingauthority authority client clientname customer organisation \
         organisationname organization organizationname procuringentity \
         tenderprocuringentityname auftraggeber acheteur \
         contractingentitynamenomentitcontractanteeng",
    ),
    (
        Field::Description,
        "tenderdescription description summary details scope beschreibung \
         tenderdescriptiondescriptionappeloffreseng",
    ),
    (
        Field::Value,
        "tendervalueamount value valueamount contractvalue tendervalue estimatedvalue estvalue \
         estimatedcontractvalue totalvalue totalcontractvalue amount budget wert auftragswert \
         valeur montant valor valuehigh maxvalue maximumvalue valuemax valueto",
    ),
    (Field::LeastValue, "valuelow minvalue minimumvalue valuemin valuefrom"),
    (Field::Currency, "tendervaluecurrency currency valuecurrency currencycode ccy währung devise"),
    (
        Field::Deadline,
        "tendertenderperiodenddate tenderperiodenddate deadline submissiondeadline \
         tenderdeadline biddeadline responsedeadline deadlinedate closingdate closedate closes \
         closing duedate due submissiondate returndate frist abgabefrist datelimite échéance \
         tenderclosingdate tenderclosingdateappeloffresdatecloture",
    ),
    (Field::Time, "deadlinetime closingtime duetime timedue time uhrzeit heure"),
    (Field::Status, "tenderstatus status statut tenderstatusappeloffresstatuteng"),
    (Field::NoticeType, "noticetype"),
    (
        Field::Effort,
        "efforthours effort efforthrs bidhours bideffort estimatedhours \
         estimatedeffort hours hrs aufwand",
    ),
    (
        Field::Chance,
        "winchance winprobability probabilityofwin chanceofwinning pwin winprob chance \
         probability likelihood win",
    ),
    (Field::Source, "source sourceurl noticeurl url link noticelink quelle noticeurlurlaviseng"),
];

/// Names that may head the titles, but may as well head people, lots or kinds of contract.
const VAGUE_TITLES: [&str; 5] = ["opportunity", "name", "tender", "project", "contract"];
/// Too vague to be taken for the titles, but enough to put one of those in doubt.
const RIVAL_TITLES: [&str; 7] = ["bid", "job", "work", "works", "scheme", "subject", "service"];

/// A column's name, taken apart.
pub struct Name {
    key: String,
    /// What stood beside the name, word by word: "£" and "m" for "Value (£m)".
    pub notes: Vec<String>,
}

impl Name {
    pub fn read(text: &str) -> Self {
        let text = if text.len() > LONGEST_NAME { String::new() } else { text.to_lowercase() };
        let (name, aside) = text.split_once(['(', '[']).unwrap_or((&text, ""));
        let (mut notes, name): (Vec<_>, Vec<_>) =
            words(name).into_iter().partition(|it| is_note(it));
        notes.extend(words(aside));
        // Flattened OCDS names a column by its path in the package.
        let key = name.concat();
        let key = key.trim_start_matches("releases0").trim_start_matches("compiledrelease");
        Self { key: key.to_owned(), notes }
    }

    /// Also says where it stands among that field's names, the surest first.
    pub fn field(&self) -> Option<(Field, usize)> {
        let (field, doubt) = NAMES.iter().find_map(|(field, names)| {
            Some((*field, names.split(' ').position(|known| known == self.key)?))
        })?;
        let is_not_hours = |note: &String| note.contains("day") || note.starts_with("week");
        let misleads = field == Field::Effort && self.notes.iter().any(is_not_hours);
        (!misleads).then_some((field, doubt))
    }

    pub fn is_vague_title(&self) -> bool {
        VAGUE_TITLES.contains(&&*self.key)
    }

    pub fn may_be_title(&self) -> bool {
        self.is_vague_title() || RIVAL_TITLES.contains(&&*self.key)
    }

    /// A time, but it does not say of what.
    pub fn is_bare_time(&self) -> bool {
        ["time", "uhrzeit", "heure"].contains(&&*self.key)
    }

    /// 3 for "Value (£k)" or "Value £'000".
    pub fn power(&self) -> Option<i32> {
        self.notes.iter().find_map(|note| power(note))
    }
}

/// Runs of letters and digits, and each sign that is a word in itself.
fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        match piece.strip_prefix(word).unwrap_or_default() {
            "$" if Sign::read(piece).is_some() => words.push(piece),
            sign @ ("£" | "€" | "$" | "¥" | "₹" | "%") => words.extend([word, sign]),
            _ => words.push(word),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).flat_map(unglued).map(String::from).collect()
}

/// "keur" and "gbpm" are each a currency and a multiplier.
fn unglued(word: &str) -> Vec<&str> {
    let are_both = |sign: &str, scale: &str| Sign::read(sign).is_some() && power(scale).is_some();
    let splits = [1, 3].into_iter().filter_map(|at| word.split_at_checked(at));
    let mut pairs = splits.filter(|(one, other)| are_both(one, other) || are_both(other, one));
    pairs.next().map_or(vec![word], |(one, other)| vec![one, other])
}

fn is_note(word: &str) -> bool {
    const ASIDES: [&str; 10] =
        ["%", "in", "utc", "ex", "exc", "excl", "excluding", "inc", "incl", "vat"];
    ASIDES.contains(&word) || power(word).is_some() || Sign::read(word).is_some()
}

fn power(word: &str) -> Option<i32> {
    multiplier(word).or(matches!(word, "000" | "000s" | "1000" | "1000s").then_some(3))
}
