//! A guest's link, as the way into the one negotiation that it is for.

use carryover_kernel::guest::Proof;
use carryover_kernel::{Key, Refusal, Result, Timestamp, Tx, WorkspaceId};

use super::rules::{Negotiation, Status};
use super::store::negotiations;

pub const PATH: &str = "/household/guest/{key}";
pub const CALENDAR_PATH: &str = "/household/guest/{key}/cover.ics";

pub struct Link(pub Key);

impl Link {
    pub fn read(key: &str) -> Result<Self> {
        Key::parse(key).map(Self).ok_or_else(gone)
    }

    pub fn path(&self) -> String {
        PATH.replace("{key}", &self.0.reveal())
    }
}

impl Proof for Link {
    type Verified = Negotiation;

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, now: Timestamp) -> Result<Negotiation> {
        let is_open =
            |it: &Negotiation| it.status != Status::Expired && now < it.details_kept_until();
        negotiations::of_link(tx, &self.0).await?.filter(is_open).ok_or_else(gone)
    }
}

fn gone() -> Refusal {
    Refusal::missing(
        "This link does not work: it has run out, has been taken back, or is incomplete. Ask whoever sent it.",
    )
}
