//! Blocks that disagree: two values for one label, or quotations that an assistant has flagged.

use std::collections::{BTreeSet, HashMap, HashSet};

use carryover_kernel::text::{excerpt, match_key};
use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Fact, Mark, Quotation, Quote, Reading, SourceId, Version};

/// Of each source.
const FACTS_COMPARED: usize = 2_000;
/// Others come up as these are settled.
const MOST_OPEN: usize = 50;
const MOST_SIDES: usize = 10;
const LONGEST_SIDE: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// The same for as long as the same blocks disagree.
    pub id: Mark,
    pub about: String,
    pub is_flagged: bool,
    pub sides: Vec<Side>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    pub text: String,
    /// Where that is said. There is at least one.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub source_id: SourceId,
    pub version: Version,
    pub line: usize,
    pub heading: String,
    pub mark: Mark,
}

/// It stands for as long as each of its quotations is in its source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flag {
    pub about: String,
    pub quotes: Vec<Quote>,
}

/// The facts of a briefing's sources, by label.
#[derive(Default)]
pub struct Facts(IndexMap<String, Vec<Claim>>);

struct Claim {
    label: String,
    value: String,
    value_key: Mark,
    /// Its heading, if its source gives the label under others too.
    scope: Option<String>,
    heading_key: String,
    place: Place,
}

impl Facts {
    pub fn add(&mut self, reading: &Reading, facts: &[Fact]) {
        let mut own: IndexMap<_, Vec<_>> = IndexMap::new();
        for fact in facts.iter().take(FACTS_COMPARED) {
            let Some(shown) = reading.on_line(fact.line) else { continue };
            let heading = reading.heading_of(shown.index);
            let nearest = heading.rsplit(" › ").next().unwrap_or_default();
            let claim = Claim {
                label: fact.label.clone(),
                value: excerpt(&fact.value, LONGEST_SIDE),
                value_key: Mark::of([&*match_key(fact.value.trim_end_matches('.'))]),
                scope: None,
                heading_key: match_key(nearest.trim_end_matches(':')),
                place: Place {
                    source_id: reading.section.source_id.clone(),
                    version: reading.section.version,
                    line: fact.line,
                    heading,
                    mark: shown.mark.clone(),
                },
            };
            own.entry(match_key(&fact.label)).or_default().push(claim);
        }
        for (label, mut claims) in own {
            if !claims.iter().map(|claim| &claim.place.heading).all_equal() {
                claims.iter_mut().for_each(|it| it.scope = Some(it.place.heading.clone()));
            }
            self.0.entry(label).or_default().extend(claims);
        }
    }

    fn conflicts(&self) -> impl Iterator<Item = Conflict> {
        self.0.values().flat_map(|claims| rivals(claims)).filter_map(|claims| {
            let mut sides: IndexMap<_, Side> = IndexMap::new();
            for claim in &claims {
                let side = || Side { text: claim.value.clone(), places: Vec::new() };
                sides.entry(&claim.value_key).or_insert_with(side).places.push(claim.place.clone());
            }
            Conflict::new(&claims.first()?.label, false, sides.into_values())
        })
    }
}

/// The groups among one label's claims that ought to agree. Saturday's gate is no rival of Sunday's,
/// but another source's gate with no day is a rival of both, unless it is one of the two.
fn rivals(claims: &[Claim]) -> impl Iterator<Item = Vec<&Claim>> {
    let mut scopes: IndexMap<_, Vec<&Claim>> = IndexMap::new();
    // Two sources seldom have the same outline, so across them only the nearest heading counts.
    let mut first_with: HashMap<&str, &Claim> = HashMap::new();
    let (scoped, unscoped): (Vec<_>, Vec<_>) = claims.iter().partition(|it| it.scope.is_some());
    let values: HashSet<_> = scoped.iter().map(|claim| &claim.value_key).collect();
    for claim in scoped {
        let first = *first_with.entry(&claim.heading_key).or_insert(claim);
        let like = if first.place.source_id == claim.place.source_id { claim } else { first };
        scopes.entry((&like.place.source_id, &like.scope)).or_default().push(claim);
    }
    let mut free = Vec::new();
    for claim in unscoped {
        match first_with.get(&*claim.heading_key) {
            Some(like) => {
                scopes.entry((&like.place.source_id, &like.scope)).or_default().push(claim);
            }
            None if values.contains(&claim.value_key) => {}
            None => free.push(claim),
        }
    }
    let groups = scopes.into_values().pad_using(1, |_| Vec::new());
    groups.map(move |group| [&group[..], &free].concat())
}

impl Flag {
    /// `None` unless `find` has every one of its quotations.
    fn conflict<'a>(&self, find: &impl Fn(&Quote) -> Option<&'a Quotation>) -> Option<Conflict> {
        let sides: Option<Vec<_>> = self.quotes.iter().map(|it| find(it).map(Side::of)).collect();
        Conflict::new(&self.about, true, sides?)
    }
}

impl Side {
    /// With the rest of its block, which goes too if it loses.
    fn of(quotation: &Quotation) -> Self {
        let Quotation { source_id, version, line, heading, marks, .. } = quotation;
        let place = |mark: &Mark| Place {
            source_id: source_id.clone(),
            version: *version,
            line: *line,
            heading: heading.clone(),
            mark: mark.clone(),
        };
        Self {
            text: excerpt(&quotation.in_context(), 2 * LONGEST_SIDE),
            places: marks.iter().map(place).collect(),
        }
    }

    /// One for each line, and no more than a few.
    pub fn named_places(&self) -> impl Iterator<Item = &Place> {
        self.places.iter().unique_by(|place| (&place.source_id, place.line)).take(3)
    }
}

impl Conflict {
    fn new(about: &str, is_flagged: bool, sides: impl IntoIterator<Item = Side>) -> Option<Self> {
        let sides: Vec<_> = sides.into_iter().take(MOST_SIDES).collect();
        let places = sides.iter().flat_map(|side| &side.places);
        let blocks: BTreeSet<_> = places.map(|it| [&it.source_id.0, it.mark.as_str()]).collect();
        let id = Mark::of(blocks.into_iter().flatten());
        (sides.len() > 1).then(|| Self { id, about: about.into(), is_flagged, sides })
    }

    /// Those that nobody has settled, flagged ones first.
    pub fn open<'a>(
        facts: &Facts,
        flags: &[Flag],
        find: impl Fn(&Quote) -> Option<&'a Quotation>,
        kept: &[Mark],
    ) -> Vec<Self> {
        let all = flags.iter().filter_map(|flag| flag.conflict(&find)).chain(facts.conflicts());
        all.filter(|it| !kept.contains(&it.id))
            .unique_by(|it| it.id.clone())
            .take(MOST_OPEN)
            .collect()
    }

    /// The blocks that must go for that side to stand alone. None if it shares them all.
    pub fn losers_to(&self, winner: usize) -> Vec<&Place> {
        let Some(winner) = self.sides.get(winner) else { return Vec::new() };
        let kept: HashSet<_> = winner.places.iter().map(|it| (&it.source_id, &it.mark)).collect();
        let places = self.sides.iter().flat_map(|side| &side.places);
        places.filter(|it| !kept.contains(&(&it.source_id, &it.mark))).collect()
    }
}
