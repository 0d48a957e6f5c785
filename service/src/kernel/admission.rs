//! The first statement of every call. It checks the credential, looks for a receipt and runs the
//! operation's opening query, all in one round trip.

use std::sync::Arc;

use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};

use super::receipts::{Receipt, RequestId};
use super::{Call, Caller, Kernel, Mode, Presented, Refusal, Result, Sql, Tx, Workspace};

pub(super) struct Admitted {
    pub call: Call,
    pub receipt: Option<Receipt>,
    /// The row that the opening query found, if it found one.
    pub opened: Option<PgRow>,
}

pub(super) async fn admit(
    kernel: &Arc<Kernel>,
    presented: &Presented,
    mode: Mode,
    request_id: Option<&RequestId>,
    opening: Option<Sql>,
) -> Result<Admitted> {
    let mut tx = Tx::open(&kernel.database, presented.key.workspace(), mode).await?;
    let statement = statement(presented, request_id, opening);
    let row = tx.rows(statement).await?.pop().ok_or_else(Refusal::unknown_credential)?;

    let caller = Caller {
        credential: row.try_get("caller_id")?,
        name: row.try_get("caller_name")?,
        role: presented.role(row.try_get("caller_role")?),
        interface: presented.interface,
    };
    let workspace = Workspace::from_row(&row)?;
    let call = Call::new(
        kernel,
        presented,
        tx,
        mode,
        caller,
        workspace,
        row.try_get("caller_last_used_at")?,
    );
    let receipt = Receipt::from_joined(&row)?;
    let found: Option<bool> = row.try_get("opening_found")?;
    Ok(Admitted { call, receipt, opened: found.and(Some(row)) })
}

/// The kernel's columns carry prefixes, so they cannot collide with the opening query's.
/// That query is the inner side of an outer join: with no credential it never runs, and locks nothing.
fn statement(presented: &Presented, request_id: Option<&RequestId>, opening: Option<Sql>) -> Sql {
    Sql::new(
        "SELECT c.id AS caller_id, c.name AS caller_name, c.role AS caller_role,
                c.last_used_at AS caller_last_used_at,
                w.workspace_id, w.name AS workspace_name, w.time_zone AS workspace_time_zone,
                w.owned AS workspace_owned, w.written AS workspace_written,
                w.relay_approvals AS workspace_relay_approvals,
                r.fingerprint AS receipt_fingerprint, r.result AS receipt_result,
                opening.*
         FROM (SELECT * FROM credentials WHERE workspace_id = $1 AND key_hash = $2) AS c
         JOIN workspaces w ON w.workspace_id = c.workspace_id
         LEFT JOIN receipts r ON r.workspace_id = c.workspace_id AND r.request_id = $3
         LEFT JOIN (SELECT true AS opening_found, * FROM (",
    )
    .bind(presented.key.hash())
    .bind(request_id.cloned())
    .then(opening.unwrap_or_else(|| Sql::new("SELECT WHERE false")))
    .then(Sql::new(") AS found) AS opening ON true"))
}
