//! Caps the work and memory that one file can ask for. The unit is one day tried against a rule.

use super::Reason;

/// The cost of keeping one listed date, or copying one entry of a zone definition.
pub const ENTRY: usize = 100;

const FOR_EACH_EVENT: usize = 500;
const FOR_THE_FILE: usize = 20_000_000;

/// Each event has an allowance of its own, so that costly events cannot starve ordinary ones.
pub struct Budget {
    own: usize,
    shared: usize,
}

impl Budget {
    pub fn new() -> Self {
        Self { own: 0, shared: FOR_THE_FILE }
    }

    pub fn begin_event(&mut self) {
        self.own = FOR_EACH_EVENT;
    }

    pub fn spend(&mut self, cost: usize) -> Result<(), Reason> {
        let left = self.shared.checked_sub(cost.saturating_sub(self.own));
        self.shared = left.ok_or("Working out its dates would take too long.")?;
        self.own = self.own.saturating_sub(cost);
        Ok(())
    }
}
