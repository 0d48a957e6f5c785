//! What an assistant proposes, and the checks that it must pass.

use std::collections::HashMap;

use carryover_kernel::text::{excerpt, listed, one_line, quoted};
use carryover_kernel::{Kind, Refusal, Result};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::composition::{MOST_STATEMENTS, too_long, too_many_statements};
use super::grounds::Grounds;
use super::{Finder, Heading, Miss, Quotation, Quote, Statement, StatementId, Wording};
use crate::rules::{Reading, SourceId, handout};

const MOST_QUOTES: usize = 10;
/// Besides the first, so that one more try can put them all right.
const FAULTS_NAMED: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Proposal {
    pub(super) sections: Vec<ProposedSection>,
    /// Ids of statements to drop.
    #[serde(default)]
    pub(super) remove: Vec<StatementId>,
    /// Whether statements not sent stay. Default: true when updating a few, else false.
    pub(super) keep_others: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProposedSection {
    pub(super) heading: Heading,
    pub(super) statements: Vec<Proposed>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Proposed {
    /// Plain text. Leave it out to take the quoted block whole, with all its table or list.
    pub(super) text: Option<Wording>,
    quotes: Vec<Quote>,
    /// The id of the statement that this rewrites.
    pub(super) replaces: Option<StatementId>,
}

/// What has become of each quote, by whether it is to be taken whole.
#[derive(Default)]
pub struct Quotations {
    found: HashMap<(Quote, bool), Result<Quotation, Miss>>,
    blocks_quoted: usize,
}

impl Proposal {
    pub(super) fn statements(&self) -> impl Iterator<Item = &Proposed> {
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

    pub(super) fn all(&self) -> impl Iterator<Item = &Quotation> {
        self.found.values().flatten()
    }

    fn of(&self, quote: &Quote, is_whole: bool) -> Result<Quotation, Miss> {
        self.found.get(&(quote.clone(), is_whole)).cloned().unwrap_or(Err(Miss::OtherSource))
    }
}

/// A proposed statement, and where it stands in its proposal.
pub(super) struct Whereabouts<'a> {
    pub outer: usize,
    pub inner: usize,
    pub heading: &'a str,
    pub proposed: &'a Proposed,
}

impl Whereabouts<'_> {
    /// The statement, which lacks only its id.
    pub fn checked(&self, found: &Quotations) -> Result<Statement> {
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

pub(super) fn unsupported(named: &str, lacking: Vec<String>) -> Refusal {
    let lacking: Vec<_> = lacking.into_iter().unique().take(FAULTS_NAMED).collect();
    let figures = listed(lacking.iter().map(|figure| quoted(figure)));
    let message = format!("{named} has {figures}, which its quotations do not.");
    Refusal::new(Kind::Invalid, "unsupported_statement", message)
        .advising("Quote the words that give it, write it as the source does, or leave it out.")
        .with("unsupported", lacking)
}

pub(super) fn refuse_for(faults: Vec<Refusal>) -> Result<()> {
    let mut faults = faults.into_iter();
    let Some(first) = faults.next() else { return Ok(()) };
    let others: Vec<_> = faults.take(FAULTS_NAMED).map(|fault| fault.message.clone()).collect();
    Err(if others.is_empty() { first } else { first.with("also_wrong", others) })
}
