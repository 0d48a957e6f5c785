//! Which statements an assistant's proposal replaces, adds to and leaves alone.

use std::collections::HashSet;

use carryover_kernel::text::{one_line, quoted};
use carryover_kernel::{Refusal, Result};
use itertools::Itertools;

use super::composition::footings;
use super::proposal::{Proposed, ProposedSection, Whereabouts, refuse_for, unsupported};
use super::{Composition, Proposal, Quotation, Quotations, Statement, StatementId};

impl Composition {
    /// It must have been followed into the sources as they are. The owner's statements stay, even
    /// when all else is written afresh. Once the notes have changed, a few statements are taken for
    /// an update, and not for all that is to be left.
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
        let quoted: HashSet<_> = found.all().flat_map(footings).collect();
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
