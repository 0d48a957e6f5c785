//! What does not go out. It is hidden and listed, never dropped, and someone can always overrule.

mod cautions;
mod choices;
mod edits;
mod email;
#[cfg(test)]
mod tests;
mod wording;

use carryover_kernel::document::{Block, Kind};
pub use choices::Choices;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Passage;

/// Why a block is hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Hidden {
    FrontMatter,
    Comment,
    Markup,
    EmailHeader,
    QuotedReply,
    Private,
    Chosen,
    Edited,
    Unlabelled,
    Overruled,
}

/// Why a block that goes out deserves a second look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    Secret,
    MayBePrivate,
}

pub fn judge(blocks: Vec<Block>, choices: &Choices) -> Vec<Passage> {
    let texts: Vec<_> = blocks.iter().map(Block::text).collect();
    let by_rule = email::hidden(&blocks, &texts).into_iter().zip(wording::private(&blocks, &texts));
    let cautions = cautions::of(&blocks, &texts);
    let passage = |(block, (of_email, is_private)): (Block, (_, bool))| {
        let by_kind = match block.kind {
            Kind::FrontMatter => Some(Hidden::FrontMatter),
            Kind::Comment => Some(Hidden::Comment),
            Kind::Markup => Some(Hidden::Markup),
            _ => None,
        };
        Passage::new(block, by_kind.or(of_email).or(is_private.then_some(Hidden::Private)))
    };
    let mut passages: Vec<_> = blocks.into_iter().zip(by_rule).map(passage).collect();
    choices.apply(&mut passages);
    for (passage, caution) in passages.iter_mut().zip(cautions).filter(|(it, _)| it.is_shown()) {
        passage.caution = caution;
    }
    passages
}

impl Hidden {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::FrontMatter => "Settings at the top of the file",
            Self::Comment => "A comment",
            Self::Markup => "Markup, not words",
            Self::EmailHeader => "An email's header",
            Self::QuotedReply => "Quoted from an earlier email",
            Self::Private => "Marked as not for sharing",
            Self::Chosen => "Hidden by choice",
            Self::Edited => "It was hidden and has been edited, so look at it again",
            Self::Unlabelled => "Left out when this draft was written, since it has no label",
            Self::Overruled => "You chose another version of this",
        }
    }
}

impl Caution {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Secret => "Looks like a code or a password",
            Self::MayBePrivate => "May not be meant for everyone",
        }
    }
}
