//! Why an offer was not applied. A code is all that a refusal ever says.

use serde::{Deserialize, Serialize};

/// In the order of the checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    NoBody,
    TooLarge,
    Unsigned,
    UnknownSender,
    BadSignature,
    BadOffer,
    SenderMismatch,
    Expired,
    ClockSkew,
    SelfOffer,
    NoThread,
    WrongThread,
    NotAParty,
    ThreadClosed,
    DuplicateRequest,
    AlreadyAccepted,
    OwnOffer,
    RoundCap,
    AskChanged,
    StaleRef,
    DuplicateAccept,
    UnknownRun,
    WrongParty,
}

impl Refusal {
    pub fn status(self) -> u16 {
        if self == Self::TooLarge { 413 } else { 400 }
    }

    /// Whether it proves that the offer was never applied, and never will be. The others come before
    /// the check for a duplicate, or may pass, so after them an earlier copy may still count.
    pub fn is_final(self) -> bool {
        !matches!(
            self,
            Self::NoBody
                | Self::TooLarge
                | Self::Unsigned
                | Self::UnknownSender
                | Self::BadSignature
                | Self::BadOffer
                | Self::SenderMismatch
                | Self::ClockSkew
        )
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl std::error::Error for Refusal {}
