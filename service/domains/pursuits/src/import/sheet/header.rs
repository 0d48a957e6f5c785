//! Which column holds what: as the owner chose, or else as its name suggests.

use std::collections::{BTreeMap, HashMap};

use carryover_kernel::Digest;
use carryover_kernel::text::{excerpt, match_key};

use super::super::clean;
use super::field::{Field, Name};
use super::layout::{Columns, NO_COLUMN};
use super::records::Record;
use crate::money::Currency;
use crate::spelling::{DateOrder, Offset, Sign};

/// Of a name as it is kept with each tender's details.
const LONGEST_NAME: usize = 80;
const CONTRACTS_FINDER: [&str; 3] = ["Notice Identifier", "Notice Type", "Organisation Name"];
/// What Carryover's own export works out, and so does not take back.
pub const VERDICTS: [&str; 3] = ["Rank", "Eligibility", "Why"];

pub struct Header {
    /// Every cell of its row, as written.
    pub cells: Vec<String>,
    /// The same, but with none blank and no two alike.
    pub names: Vec<String>,
    meanings: Vec<Name>,
    positions: BTreeMap<Field, usize>,
    /// What the owner chose, now or for an earlier file with this header.
    pub chosen: Columns,
}

impl Header {
    pub fn read(record: &Record) -> Self {
        let mut cells: Vec<_> =
            record.cells.iter().map(|cell| clean::line(cell).unwrap_or_default()).collect();
        cells.resize(record.width, String::new());
        let meanings: Vec<_> = cells.iter().map(|cell| Name::read(cell)).collect();
        let (names, positions) = (distinct(&cells), recognised(&meanings));
        Self { cells, names, meanings, positions, chosen: Columns::new() }
    }

    /// The same for any file with these names in this order. It is stored.
    pub fn digest(&self) -> Digest {
        let keys: Vec<_> = self.cells.iter().map(|cell| match_key(cell)).collect();
        Digest::of(keys.join("\n").trim_end())
    }

    /// A choice that names no column here is passed over; see [`unmatched`](Self::unmatched).
    pub fn choose(&mut self, chosen: Columns) {
        for (field, name) in &chosen {
            match self.position_of(name) {
                Some(position) => {
                    self.positions
                        .retain(|other, at| *at != position || chosen.contains_key(other));
                    self.positions.insert(*field, position);
                }
                None => drop(self.positions.remove(field)),
            }
        }
        self.chosen = chosen;
    }

    pub fn unmatched(&self) -> Option<&str> {
        let names = self.chosen.values().map(String::as_str);
        names.filter(|name| *name != NO_COLUMN).find(|name| self.position_of(name).is_none())
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        let key = match_key(&excerpt(name, LONGEST_NAME));
        self.names.iter().position(|each| match_key(each) == key)
    }

    /// Whether it names the opportunities, and plainly enough to be a header at all.
    pub fn is_recognised(&self) -> bool {
        let is_plain = |title: &Name| title.field().is_some_and(|(_, doubt)| doubt <= 1);
        match self.meaning(Field::Title) {
            Some(title) => {
                self.positions.len() > 1
                    || is_plain(title)
                    || self.chosen.contains_key(&Field::Title)
            }
            None => self.positions.len() > 1 && self.has(Field::Reference),
        }
    }

    /// A list of contacts has a "Title" too, but none of these.
    pub fn is_surely_of_tenders(&self) -> bool {
        let telling = [Field::Value, Field::Deadline, Field::Reference];
        self.is_recognised() && telling.into_iter().any(|field| self.has(field))
    }

    /// Two columns that could each hold one field, unless the owner has chosen between them.
    pub fn rivals(&self) -> Option<(&str, &str)> {
        let mut open = self.fields().filter(|(field, _)| !self.chosen.contains_key(field));
        open.find_map(|(field, position)| {
            let is_vague = field == Field::Title && self.meaning(field)?.is_vague_title();
            let cell = self.cells.get(position)?;
            let (_, rival) =
                self.others().filter(|(at, _)| *at != position).find(|(other, _)| {
                    self.cells.get(*other).is_some_and(|it| it.eq_ignore_ascii_case(cell))
                        || is_vague && self.meanings.get(*other).is_some_and(Name::may_be_title)
                })?;
            Some((self.name(field), rival))
        })
    }

    /// Each field that it has, with the position of its column.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = (Field, usize)> {
        self.positions.iter().map(|(field, position)| (*field, *position))
    }

    pub fn has(&self, field: Field) -> bool {
        self.positions.contains_key(&field)
    }

    pub fn name(&self, field: Field) -> &str {
        self.positions.get(&field).and_then(|at| self.names.get(*at)).map_or("", String::as_str)
    }

    /// The columns that are kept as details, since no field holds all that they say.
    pub fn others(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_export = self.names.windows(VERDICTS.len()).any(|names| names == VERDICTS);
        let is_held = |position| {
            let mut held = self.fields().filter(move |(_, at)| *at == position);
            held.any(|(field, _)| !matches!(field, Field::LeastValue | Field::NoticeType))
        };
        let names = self.names.iter().map(String::as_str).enumerate();
        names.filter(move |(at, name)| !(is_held(*at) || is_export && VERDICTS.contains(name)))
    }

    /// How many cells a whole row has. Contracts Finder leaves out an empty closing time.
    pub fn least_width(&self) -> usize {
        let named = self.cells.iter().rposition(|name| !name.is_empty()).map_or(0, |at| at + 1);
        let ends_in_time = self.positions.get(&Field::Time).is_some_and(|at| at + 1 == named);
        named - usize::from(self.is_contracts_finders() && ends_in_time)
    }

    pub fn value_sign(&self) -> Option<Sign> {
        // "Value (all lots)" is not in Albanian lek.
        let notes = self.notes(Field::Value).filter(|note| !["all", "top"].contains(note));
        let mut signs = notes.filter_map(Sign::read);
        match signs.next() {
            Some(first) => signs.try_fold(first, Sign::and),
            None => self.is_contracts_finders().then_some(Sign::Of(Currency::GBP)),
        }
    }

    pub fn value_power(&self) -> i32 {
        self.meaning(Field::Value).and_then(Name::power).unwrap_or(0)
    }

    pub fn date_order(&self) -> Option<DateOrder> {
        self.is_contracts_finders().then_some(DateOrder::DayFirst)
    }

    /// As in "Deadline (UTC)".
    pub fn offset(&self) -> Option<Offset> {
        let (_, deadline) = Offset::take(&self.name(Field::Deadline).to_lowercase());
        deadline.or_else(|| Offset::take(&self.name(Field::Time).to_lowercase()).1)
    }

    pub fn zone_column(&self) -> Option<&str> {
        let mut names = self.others().map(|(_, name)| name);
        names.find(|name| ["timezone", "tz"].contains(&&*match_key(name)))
    }

    pub fn is_in_percent(&self) -> bool {
        self.notes(Field::Chance).any(|note| note == "%")
    }

    pub fn is_contracts_finders(&self) -> bool {
        CONTRACTS_FINDER.iter().all(|name| self.cells.iter().any(|cell| cell == name))
    }

    fn notes(&self, field: Field) -> impl Iterator<Item = &str> {
        self.meaning(field).into_iter().flat_map(|name| &name.notes).map(String::as_str)
    }

    fn meaning(&self, field: Field) -> Option<&Name> {
        self.meanings.get(*self.positions.get(&field)?)
    }
}

/// For each field, the column with the surest name.
fn recognised(names: &[Name]) -> BTreeMap<Field, usize> {
    let follows_deadline = |position: usize| {
        let before = position.checked_sub(1).and_then(|before| names.get(before)?.field());
        matches!(before, Some((Field::Deadline, _)))
    };
    let mut found: Vec<_> = (names.iter().enumerate())
        .filter(|(position, name)| !name.is_bare_time() || follows_deadline(*position))
        .filter_map(|(position, name)| Some((name.field()?, position)))
        .collect();
    found.sort_unstable();
    found.dedup_by_key(|((field, _), _)| *field);
    let mut positions: BTreeMap<_, _> =
        found.into_iter().map(|((field, _), at)| (field, at)).collect();
    if !positions.contains_key(&Field::Value) {
        let least = positions.remove(&Field::LeastValue);
        positions.extend(least.map(|position| (Field::Value, position)));
    }
    positions
}

fn distinct(cells: &[String]) -> Vec<String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let name = |(cell, number): (&String, usize)| {
        let name = match excerpt(cell, LONGEST_NAME) {
            name if name.is_empty() => format!("Column {number}"),
            name => name,
        };
        match counts.entry(match_key(&name)).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} ({count})"),
        }
    };
    cells.iter().zip(1..).map(name).collect()
}
