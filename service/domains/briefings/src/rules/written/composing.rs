//! What an assistant proposes, and the checks that it must pass.

use std::collections::{HashMap, HashSet};

use carryover_kernel::text::{excerpt, listed, one_line, quoted};
use carryover_kernel::{Kind, Refusal, Result};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::composition::{MOST_STATEMENTS, footings, too_long, too_many_statements};
use super::grounds::Grounds;
use super::{
    Composition, Finder, Heading, Miss, Quotation, Quote, Statement, StatementId, Wording,
};
use crate::rules::{Reading, SourceId, handout};

const MOST_QUOTES: usize = 10;
/// Besides the first, so that one more try can put them all right.
const FAULTS_NAMED: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Proposal {
    sections: Vec<ProposedSection>,
    /// Ids of statements to drop.
    #[serde(default)]
    remove: Vec<StatementId>,
    /// Whether statements not sent stay. Default: true when updating a few, else false.
    keep_others: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct ProposedSection {
    heading: Heading,
    statements: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
struct Proposed {
    /// Plain text. Leave it out to take the quoted block whole, with all its table or list.
    text: Option<Wording>,
    quotes: Vec<Quote>,
    /// The id of the statement that this rewrites.
    replaces: Option<StatementId>,
}

/// What has become of each quote, by whether it is to be taken whole.
#[derive(Default)]
pub struct Quotations {
    found: HashMap<(Quote, bool), Result<Quotation, Miss>>,
    blocks_quoted: usize,
}

impl Proposal {
    fn statements(&self) -> impl Iterator<Item = &Proposed> {
        self.sections.iter().flat_map(|section| &section.statements)
    }

    pub fn count(&self) -> usize {
        self.statements().count()
    }

    pub fn check_size(&self) -> Result<()> {
        if self.count().max(self.sections.len()) > MOST_STATEMENTS {
            return Err(too_many_statements());
        }
        if self.statements().any(|statement| statement.quotes.len() > MOST_QUOTES) {
            let message = format!("A statement has at most {MOST_QUOTES} quotations.");
            return Err(Refusal::limit_reached(MOST_QUOTES, message));
        }
        Ok(())
    }

    pub fn quotes_from(&self, source: &SourceId) -> bool {
        self.statements().flat_map(|it| &it.quotes).any(|quote| quote.source_id == *source)
    }
}

impl Quotations {
    /// `text` is what `reading` was read from.
    pub fn look_in(&mut self, reading: &Reading, text: &str, proposal: &Proposal) -> Result<()> {
        let finder = Finder::new(reading, text);
        for statement in proposal.statements() {
            let is_whole = statement.text.is_none();
            for quote in &statement.quotes {
                let key = (quote.clone(), is_whole);
                if quote.source_id != reading.section.source_id {
                    continue;
                }
                let find = if is_whole { Finder::whole } else { Finder::quotation };
                let found = self.found.entry(key).or_insert_with(|| find(&finder, &quote.quote));
                self.blocks_quoted += found.as_ref().map_or(0, |it| it.marks.len());
                if self.blocks_quoted > MOST_QUOTES * handout::MOST_PIECES {
                    return Err(too_long());
                }
            }
        }
        Ok(())
    }

    fn of(&self, quote: &Quote, is_whole: bool) -> Result<Quotation, Miss> {
        self.found.get(&(quote.clone(), is_whole)).cloned().unwrap_or(Err(Miss::OtherSource))
    }
}

impl Composition {
    /// It must have been followed into the sources as they are. The owner's statements stay, even
    /// when all else is written afresh. `have_notes_changed` since it was written or confirmed, a
    /// few statements are an update, and not all that is to be left of it.
    pub fn composed(
        mut self,
        proposal: &Proposal,
        quotations: &Quotations,
        have_notes_changed: bool,
    ) -> Result<Self> {
        let replaced = proposal.statements().filter_map(|statement| statement.replaces);
        let given_up: Vec<_> = replaced.chain(proposal.remove.iter().copied()).collect();
        if let Some(id) = given_up.iter().duplicates().next() {
            return Err(Refusal::invalid("sections", format!("replace or remove {id} twice")));
        }
        given_up.iter().try_for_each(|id| self.check_open_to_assistants(*id))?;
        let keeps_others = proposal.keep_others.unwrap_or_else(|| {
            let has_changes = have_notes_changed || self.stale().next().is_some();
            !given_up.is_empty()
                || proposal.count() == 0
                || has_changes && !self.is_rewritten_by(quotations)
        });

        let (mut sent, mut faults) = (Vec::new(), Vec::new());
        for (outer, ProposedSection { heading, statements }) in proposal.sections.iter().enumerate()
        {
            for (inner, proposed) in statements.iter().enumerate() {
                let is_free = |it: &Statement| !sent.contains(&it.id) && !given_up.contains(&it.id);
                if let Some(id) = self.owners_version_of(proposed, is_free) {
                    sent.push(id);
                    continue;
                }
                let at = Whereabouts { outer, inner, heading, proposed };
                match at.checked(quotations) {
                    Err(fault) => faults.push(fault),
                    // Each row of a table brings all of it, which need only be there once.
                    Ok(statement)
                        if proposed.replaces.is_none() && self.has_taken(&statement, &sent) => {}
                    Ok(statement) => {
                        let twin = || self.twin_of(heading, &statement, is_free);
                        let overtaken = || self.overtaken_by(heading, &statement, is_free);
                        let earlier = proposed.replaces.or_else(twin).or_else(overtaken);
                        let id = earlier.unwrap_or_else(|| self.new_id());
                        sent.push(id);
                        self.put(heading, Statement { id, ..statement });
                    }
                }
            }
        }
        let is_kept = |it: &Statement| keeps_others || it.is_owners() || sent.contains(&it.id);
        self.retain(|it| is_kept(it) && !proposal.remove.contains(&it.id));
        if faults.is_empty() {
            faults.extend(self.unsupported_headings(proposal));
        }
        refuse_for(faults)?;
        if !keeps_others {
            self.sort_as(&sent);
        }
        if self.topics.is_empty() {
            return Err(Refusal::invalid("sections", "must leave at least one statement"));
        }
        self.check_size().map(|()| self)
    }

    fn check_open_to_assistants(&self, id: StatementId) -> Result<()> {
        let (_, statement) = self.find(id)?;
        if statement.is_owners() && !statement.is_stale() {
            let message = format!("The owner wrote statement {id}, and only they can change it.");
            return Err(Refusal::conflict("owners_words", message)
                .advising("Leave it, or ask the person to edit it on the review page."));
        }
        Ok(())
    }

    /// Sending back the owner's words, or those that they replaced, changes nothing.
    fn owners_version_of(
        &self,
        proposed: &Proposed,
        is_free: impl Fn(&Statement) -> bool,
    ) -> Option<StatementId> {
        let text = proposed.text.as_deref().filter(|_| proposed.replaces.is_none()).map(one_line);
        let is_it = |it: &Statement| it.text == text || it.reworded_from == text;
        let mut owners = self.statements().map(|(_, it)| it).filter(|it| it.is_owners());
        owners.find(|it| is_it(it) && is_free(it) && !it.is_stale()).map(|it| it.id)
    }

    /// A statement that is sent again is not added again.
    fn twin_of(
        &self,
        heading: &str,
        new: &Statement,
        is_free: impl Fn(&Statement) -> bool,
    ) -> Option<StatementId> {
        let topic = self.topics.iter().find(|topic| topic.is_headed(heading))?;
        let is_twin = |it: &&Statement| !it.is_owners() && is_free(it) && it.words() == new.words();
        topic.statements.iter().find(is_twin).map(|it| it.id)
    }

    fn has_taken(&self, new: &Statement, sent: &[StatementId]) -> bool {
        let mut whole =
            self.statements().filter(|(_, it)| it.text.is_none() && sent.contains(&it.id));
        new.text.is_none() && whole.any(|(_, it)| it.footings().eq(new.footings()))
    }

    /// The one stale statement under that heading whose changed block the new one quotes.
    fn overtaken_by(
        &self,
        heading: &str,
        new: &Statement,
        is_free: impl Fn(&Statement) -> bool,
    ) -> Option<StatementId> {
        let quoted: HashSet<_> = new.footings().collect();
        let is_overtaken = |old: &&Statement| {
            let mut now = old.quotations.iter().filter_map(Quotation::successor).flat_map(footings);
            is_free(old) && now.any(|footing| quoted.contains(&footing))
        };
        let topic = self.topics.iter().find(|topic| topic.is_headed(heading))?;
        topic.statements.iter().filter(is_overtaken).exactly_one().ok().map(|it| it.id)
    }

    /// Whether what was found covers the blocks of most of the assistant's current statements.
    fn is_rewritten_by(&self, found: &Quotations) -> bool {
        let quoted: HashSet<_> = found.found.values().flatten().flat_map(footings).collect();
        let current =
            self.statements().map(|(_, it)| it).filter(|it| !it.is_owners() && !it.is_stale());
        let (covered, others): (Vec<_>, Vec<_>) =
            current.partition(|it| it.footings().all(|footing| quoted.contains(&footing)));
        others.is_empty() || covered.len() > others.len()
    }

    fn unsupported_headings(&self, proposal: &Proposal) -> impl Iterator<Item = Refusal> {
        self.unsupported().map(|topic| {
            let refusal =
                unsupported(&format!("The heading {}", quoted(&topic.heading)), topic.lacking());
            match proposal.sections.iter().position(|it| topic.is_headed(&it.heading)) {
                Some(index) => refusal.with("statement", format!("sections[{index}].heading")),
                None => refusal
                    .advising("Send its statements under another heading, each with replaces."),
            }
        })
    }

    /// What is not in `order` goes last.
    fn sort_as(&mut self, order: &[StatementId]) {
        let place = |it: &Statement| order.iter().position(|id| *id == it.id).unwrap_or(usize::MAX);
        self.topics.iter_mut().for_each(|topic| topic.statements.sort_by_cached_key(place));
        self.topics.sort_by_cached_key(|topic| topic.statements.first().map(place));
    }
}

/// A proposed statement, and where it stands in its proposal.
struct Whereabouts<'a> {
    outer: usize,
    inner: usize,
    heading: &'a str,
    proposed: &'a Proposed,
}

impl Whereabouts<'_> {
    /// The statement, which lacks only its id.
    fn checked(&self, found: &Quotations) -> Result<Statement> {
        let Self { outer, inner, heading, proposed } = self;
        let text = proposed.text.as_deref().map(one_line);
        let opening = text.as_ref().map(|text| format!(" ({})", quoted(&excerpt(text, 60))));
        let named = format!(
            "Statement {} under {}{}",
            inner + 1,
            quoted(heading),
            opening.unwrap_or_default()
        );
        let placed = |refusal: Refusal| {
            refusal
                .with("statement", format!("sections[{outer}].statements[{inner}]"))
                .with("text", &text)
        };

        let find = |quote| found.of(quote, text.is_none()).map_err(|it| it.refusal(&named, quote));
        let quotations: Vec<_> = proposed.quotes.iter().map(find).try_collect().map_err(placed)?;
        // Two rows of one table take that table once.
        let quotations = quotations
            .into_iter()
            .unique_by(|it| (it.source_id.clone(), it.marks.clone(), it.text.clone()));
        let quotations: Vec<_> = quotations.collect();
        if quotations.is_empty() {
            let message = format!("{named} has no quotation. Each statement needs one.");
            return Err(placed(Refusal::new(Kind::Invalid, "unsupported_statement", message)));
        }
        if let Some(text) = &text {
            let grounds: Grounds = quotations.iter().map(Quotation::grounds).collect();
            let lacking = grounds.lacking(text);
            if !lacking.is_empty() {
                return Err(placed(unsupported(&named, lacking)));
            }
        }
        Ok(Statement { id: 0, text, quotations, reworded_from: None })
    }
}

impl Miss {
    /// `named` is whatever has the quote.
    pub fn refusal(self, named: &str, Quote { source_id, quote }: &Quote) -> Refusal {
        let (why, advice) = match self {
            Self::Absent => (
                format!("is not in the current version of {source_id}"),
                "Copy it exactly from read_workshop with source_id.",
            ),
            Self::Hidden => (
                format!("is in a hidden block of {source_id}"),
                "Leave it out: hidden blocks must not reach the readers.",
            ),
            Self::Ambiguous => (
                format!("fits too many places in {source_id}"),
                "Quote more of the one that is meant.",
            ),
            Self::OtherSource => (
                format!("names {source_id}, which is no source of this briefing"),
                "edit_briefing adds a source.",
            ),
        };
        let message = format!("{named} quotes {}, which {why}.", quoted(quote));
        let refusal = Refusal::new(Kind::Invalid, "quote_not_found", message).advising(advice);
        refusal.with("source_id", source_id).with("quote", quote)
    }
}

fn unsupported(named: &str, lacking: Vec<String>) -> Refusal {
    let lacking: Vec<_> = lacking.into_iter().unique().take(FAULTS_NAMED).collect();
    let figures = listed(lacking.iter().map(|figure| quoted(figure)));
    let message = format!("{named} has {figures}, which its quotations do not.");
    Refusal::new(Kind::Invalid, "unsupported_statement", message)
        .advising("Quote the words that give it, write it as the source does, or leave it out.")
        .with("unsupported", lacking)
}

fn refuse_for(faults: Vec<Refusal>) -> Result<()> {
    let mut faults = faults.into_iter();
    let Some(first) = faults.next() else { return Ok(()) };
    let others: Vec<_> = faults.take(FAULTS_NAMED).map(|fault| fault.message.clone()).collect();
    Err(if others.is_empty() { first } else { first.with("also_wrong", others) })
}
