//! What the bidder can show.

use carryover_kernel::text::match_key;
use carryover_kernel::{Digest, Refusal, Result};
use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::canonical;

const MOST_FACTS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fact {
    pub name: String,
    pub value: String,
    /// The last day on which it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_on: Option<NaiveDate>,
    /// Where it came from.
    pub source: String,
}

impl Profile {
    pub fn fact(&self, name: &str) -> Option<&Fact> {
        self.facts.get(self.position(name)?)
    }

    /// Replaces the fact of that name, if there is one.
    pub fn put(&mut self, fact: Fact) -> Result<()> {
        let is_full = self.facts.len() >= MOST_FACTS;
        match self.position(&fact.name).and_then(|at| self.facts.get_mut(at)) {
            Some(known) => *known = fact,
            None if is_full => {
                let message = format!("The evidence holds at most {MOST_FACTS} facts.");
                return Err(Refusal::limit_reached(MOST_FACTS, message));
            }
            None => self.facts.push(fact),
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Result<Fact> {
        let at = self.position(name).ok_or_else(|| Refusal::not_found("fact"))?;
        Ok(self.facts.remove(at))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(canonical(self))
    }

    fn position(&self, name: &str) -> Option<usize> {
        let key = match_key(name);
        self.facts.iter().position(|fact| match_key(&fact.name) == key)
    }
}
