//! The one way into a workspace for a caller who has no credential of it: whoever holds a link, a
//! code or a signed message. They show a [`Proof`], and nothing is locked until it has held.

use std::sync::Arc;

use crate::{Author, Kernel, Mode, Refusal, Result, Timestamp, Tx, UnitOfWork, WorkspaceId};

/// What a guest shows, and how the workspace's own rows are asked whether it is good.
pub trait Proof<Rejection = Refusal>: Sync {
    /// What the check finds out.
    type Verified: Send;

    /// The workspace that it claims to be for.
    fn workspace(&self) -> WorkspaceId;

    /// Only reads, and may be called twice.
    fn verify(
        &self,
        tx: &mut Tx,
        now: Timestamp,
    ) -> impl Future<Output = Result<Self::Verified, Rejection>> + Send;
}

/// Lets a guest read. The transaction can neither write nor lock.
pub async fn read<P: Proof<Rejection>, Rejection: From<Refusal>>(
    kernel: &Kernel,
    proof: &P,
) -> Result<(Tx, P::Verified), Rejection> {
    let mut tx = Tx::open_in_turn(kernel, proof.workspace(), Mode::Read).await?;
    let verified = proof.verify(&mut tx, kernel.clock.now()).await?;
    Ok((tx, verified))
}

/// Lets a guest write, under the workspace's lock. The history files what they do under `action`.
pub async fn write<P: Proof<Rejection>, Rejection: From<Refusal>>(
    kernel: &Arc<Kernel>,
    proof: &P,
    action: &'static str,
    author: Author,
) -> Result<(UnitOfWork, P::Verified), Rejection> {
    read(kernel, proof).await?;
    let mut tx = Tx::open_in_turn(kernel, proof.workspace(), Mode::Write).await?;
    tx.lock_workspace().await?;
    // It may have been used or revoked during the wait.
    let verified = proof.verify(&mut tx, kernel.clock.now()).await?;
    Ok((UnitOfWork::new(kernel, tx, action, author), verified))
}
