//! A person's yes, bound to the digest of exactly what they were shown.
//!
//! A domain calls [`give`] and [`Approval::spend`] while it holds the lock on the record being
//! approved, and [`void`] in the same transaction as any change to what the digest covers.

use chrono::TimeDelta;

use crate::records::author::{Actor, ActorRole};
use crate::{
    Call, CredentialId, Digest, Id, Interface, Passphrase, Refusal, Result, Sql, Timestamp, Tx,
};

const UNUSED_LAPSES_AFTER: TimeDelta = TimeDelta::days(7);

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Approval {
    id: Id<Approval>,
    subject_id: uuid::Uuid,
    pub digest: Digest,
    pub given_at: Timestamp,
    actor_id: CredentialId,
    #[sqlx(flatten)]
    pub actor: Actor,
    interface: Interface,
    /// Whether the passphrase came with it, so that more than a cookie stands behind it.
    pub with_passphrase: bool,
    used_at: Option<Timestamp>,
    voided_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Given for this very content, and not used yet.
    Live,
    Used,
    /// It lay unused too long. Nobody said no.
    Expired,
    /// It was for other content, or the content has changed since, even if it then changed back.
    Void,
}

/// Takes the caller's yes to `digest`. An assistant may pass on the person's spoken yes unless the
/// owner has turned that off; it is then told to send the person to `review_path`.
/// A yes that only the owner may ever give belongs in an owner-only operation.
/// Either kind must [take the passphrase](crate::Declaration::taking_passphrase).
pub fn give<T>(call: &Call, subject: Id<T>, digest: Digest, review_path: &str) -> Result<Approval> {
    if !call.caller.is_owner() && !call.workspace.relay_approvals {
        let message = "In this workspace only the owner can approve, on the review page.";
        return Err(Refusal::conflict("approval_required", message)
            .advising("Give the person approval_url; do not retry.")
            .with("approval_url", call.link(review_path)));
    }
    if call.workspace.passphrase_required && !call.gave_passphrase() {
        return Err(Passphrase::required("passphrase", "approve"));
    }
    Ok(Approval {
        id: Id::generate(),
        subject_id: subject.uuid(),
        digest,
        given_at: call.now,
        actor_id: call.caller.credential,
        actor: call.author().actor,
        interface: call.caller.interface,
        with_passphrase: call.gave_passphrase(),
        used_at: None,
        voided_at: None,
    })
}

/// For a yes that takes effect as it is given.
pub fn give_and_spend<T>(
    call: &mut Call,
    subject: Id<T>,
    digest: Digest,
    review_path: &str,
) -> Result<Approval> {
    let approval =
        Approval { used_at: Some(call.now), ..give(call, subject, digest, review_path)? };
    approval.save(&mut call.tx);
    Ok(approval)
}

impl Approval {
    pub fn was_relayed(&self) -> bool {
        self.actor.role == ActorRole::Assistant
    }

    pub fn standing(&self, digest: &Digest, now: Timestamp) -> Standing {
        match self.used_at {
            _ if self.voided_at.is_some() || self.digest != *digest => Standing::Void,
            Some(_) => Standing::Used,
            None if now >= self.lapses_at() => Standing::Expired,
            None => Standing::Live,
        }
    }

    pub fn lapses_at(&self) -> Timestamp {
        self.given_at + UNUSED_LAPSES_AFTER
    }

    /// Uses the yes up, or says why it cannot be used.
    pub fn spend(&mut self, digest: &Digest, now: Timestamp) -> Result<(), Standing> {
        match self.standing(digest, now) {
            Standing::Live => self.used_at = Some(now),
            other => return Err(other),
        }
        Ok(())
    }

    /// Stores a new approval, or that one was used. A record has at most one that is not void.
    pub fn save(&self, tx: &mut Tx) {
        let upsert = Sql::new(
            "INSERT INTO approvals (workspace_id, subject_id, id, digest, given_at, actor_id,
                                    actor_role, actor_name, interface, used_at, with_passphrase)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
             ON CONFLICT (workspace_id, subject_id, id) DO UPDATE SET used_at = $10",
        );
        let upsert = upsert
            .bind(self.subject_id)
            .bind(self.id)
            .bind(self.digest.clone())
            .bind(self.given_at);
        let upsert = upsert.bind(self.actor_id).bind(self.actor.role).bind(self.actor.name.clone());
        tx.stage(upsert.bind(self.interface).bind(self.used_at).bind(self.with_passphrase));
    }
}

/// The record's approval, unless it has been voided.
pub async fn of<T>(tx: &mut Tx, subject: Id<T>) -> Result<Option<Approval>> {
    let query =
        "SELECT id, subject_id, digest, given_at, actor_id, actor_role, actor_name, interface,
                        with_passphrase, used_at, voided_at
                 FROM approvals WHERE workspace_id = $1 AND subject_id = $2 AND voided_at IS NULL";
    tx.optional(Sql::new(query).bind(subject.uuid())).await
}

pub fn void<T>(tx: &mut Tx, subject: Id<T>, now: Timestamp) {
    let update = "UPDATE approvals SET voided_at = $3
                  WHERE workspace_id = $1 AND subject_id = $2 AND voided_at IS NULL";
    tx.stage(Sql::new(update).bind(subject.uuid()).bind(now));
}

/// For when the workspace begins to ask for the passphrase.
pub fn void_unused_without_passphrase(tx: &mut Tx, now: Timestamp) {
    let update = "UPDATE approvals SET voided_at = $2
                  WHERE workspace_id = $1 AND voided_at IS NULL AND used_at IS NULL AND NOT with_passphrase";
    tx.stage(Sql::new(update).bind(now));
}

/// Deletes a record's approvals along with the record.
pub fn forget<T>(tx: &mut Tx, subject: Id<T>) {
    tx.stage(
        Sql::new("DELETE FROM approvals WHERE workspace_id = $1 AND subject_id = $2")
            .bind(subject.uuid()),
    );
}

#[cfg(any(test, feature = "testing"))]
impl Approval {
    pub fn by_an_owner(digest: Digest, given_at: Timestamp) -> Self {
        Self {
            id: Id::generate(),
            subject_id: uuid::Uuid::nil(),
            digest,
            given_at,
            actor_id: Id::generate(),
            actor: Actor { role: ActorRole::Owner, name: "Browser".into() },
            interface: Interface::Web,
            with_passphrase: false,
            used_at: None,
            voided_at: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GIVEN: Timestamp = Timestamp::UNIX_EPOCH;

    fn approval_of(content: &str) -> Approval {
        Approval::by_an_owner(Digest::of(content), GIVEN)
    }

    #[test]
    fn a_yes_is_used_once_and_only_for_what_was_shown() {
        let mut approval = approval_of("shown");
        assert_eq!(approval.spend(&Digest::of("shown "), GIVEN), Err(Standing::Void));
        assert_eq!(approval.spend(&Digest::of("shown"), GIVEN), Ok(()));
        assert_eq!(approval.spend(&Digest::of("shown"), GIVEN), Err(Standing::Used));
    }

    #[test]
    fn an_unused_yes_lapses_after_seven_days_and_a_used_one_never() {
        let (mut approval, digest, week) =
            (approval_of("shown"), Digest::of("shown"), TimeDelta::days(7));
        assert_eq!(approval.spend(&digest, GIVEN + week), Err(Standing::Expired));
        assert_eq!(approval.spend(&digest, GIVEN + week - TimeDelta::seconds(1)), Ok(()));
        assert_eq!(approval.standing(&digest, GIVEN + week * 100), Standing::Used);
    }

    #[test]
    fn a_voided_yes_stays_void_when_the_content_changes_back() {
        let approval = Approval { voided_at: Some(GIVEN), ..approval_of("shown") };
        assert_eq!(approval.standing(&Digest::of("shown"), GIVEN), Standing::Void);
    }
}
