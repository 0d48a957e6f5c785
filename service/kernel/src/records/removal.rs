//! The end of a workspace.

use crate::{Kernel, Mode, Result, Sql, Tx, directory};

/// Deletes the transaction's workspace, to which every other row cascades, and commits.
///
/// No transaction spans workspaces, so its annexes go first: a failure then leaves a sample that
/// can be removed, never rows that nothing leads to.
pub async fn remove(kernel: &Kernel, tx: Tx) -> Result<()> {
    let query = "SELECT workspace_id FROM workspaces WHERE annex_of = $1";
    for annex in kernel.database.list_workspaces(query, tx.workspace()).await? {
        delete(kernel, Tx::open(&kernel.database, annex, Mode::Write).await?).await?;
    }
    delete(kernel, tx).await
}

async fn delete(kernel: &Kernel, mut tx: Tx) -> Result<()> {
    let workspace = tx.workspace();
    tx.allow_bulk().await?;
    tx.execute(Sql::new("DELETE FROM workspaces WHERE workspace_id = $1")).await?;
    directory::keep_only(&mut tx, []).await?;
    tx.commit().await.map(|()| kernel.changes.announce(workspace))
}
