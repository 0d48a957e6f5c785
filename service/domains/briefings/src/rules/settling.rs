//! Flagging a conflict, and the owner's answer to one. A conflict never blocks a confirmation.

use carryover_kernel::text::{one_line, quoted};
use carryover_kernel::{Refusal, Result, Timestamp};

use super::{Briefing, Conflict, Flag};

/// The oldest gives way to a new one.
const FLAGS_KEPT: usize = 20;
const MOST_SETTLED: usize = 500;

impl Briefing {
    /// Its quotations have been found. The draft stands, but a review that lacks the flag does not.
    pub fn flag(&mut self, flag: Flag, now: Timestamp) -> Result<()> {
        self.refuse_if_completed()?;
        let flags = &mut self.work.flags;
        flags.retain(|old| old.quotes != flag.quotes);
        flags.insert(0, Flag { about: one_line(&flag.about), ..flag });
        flags.truncate(FLAGS_KEPT);
        self.advance(now);
        Ok(())
    }

    pub fn keep_both(&mut self, conflict: &Conflict, now: Timestamp) -> Result<String> {
        self.check_room_to_settle(1)?;
        self.work.kept_both.push(conflict.id.clone());
        self.advance(now);
        Ok(format!("Kept every version of {}", quoted(&conflict.about)))
    }

    /// The other sides are hidden from this briefing, whose checks of their sources no longer stand.
    pub fn pick(&mut self, conflict: &Conflict, side: usize, now: Timestamp) -> Result<String> {
        let losers = conflict.losers_to(side);
        let winner = conflict.sides.get(side).filter(|_| !losers.is_empty()).ok_or_else(|| {
            Refusal::invalid(
                "keep",
                "must be a side that is in a block of its own; else edit the note",
            )
        })?;
        self.check_room_to_settle(losers.len())?;
        for place in losers {
            for item in self.work.items.iter_mut().filter(|it| it.source_id == place.source_id) {
                item.overruled.insert(place.mark.clone());
                item.check = None;
            }
        }
        self.reopen(now);
        Ok(format!("Chose {} for {}", quoted(&winner.text), quoted(&conflict.about)))
    }

    pub fn reopen_conflicts(&mut self, now: Timestamp) {
        for item in self.work.items.iter_mut().filter(|item| !item.overruled.is_empty()) {
            item.overruled.clear();
            item.check = None;
        }
        self.work.kept_both.clear();
        self.reopen(now);
    }

    /// Conflicts that were kept, and blocks that were overruled.
    pub fn settled(&self) -> usize {
        let overruled = self.work.items.iter().map(|item| item.overruled.len());
        self.work.kept_both.len() + overruled.sum::<usize>()
    }

    fn check_room_to_settle(&self, more: usize) -> Result<()> {
        if self.settled() + more > MOST_SETTLED {
            let message = format!(
                "A briefing remembers {MOST_SETTLED} choices between conflicting blocks. Correct the notes instead."
            );
            return Err(Refusal::limit_reached(MOST_SETTLED, message));
        }
        self.refuse_if_completed()
    }
}
