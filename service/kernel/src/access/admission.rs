//! The first statement of every call. It checks the credential, looks for a receipt and runs the
//! operation's opening query, all in one round trip.

use std::sync::Arc;

use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};

use crate::receipts::{Receipt, RequestId};
use crate::{
    Call, Caller, Carrier, Interface, Kernel, Mode, Presented, Reach, Refusal, Result, Role, Sql,
    Timestamp, Tx, Workspace,
};

pub(crate) struct Admitted {
    pub call: Call,
    pub receipt: Option<Receipt>,
    /// The row that the opening query found, if it found one.
    pub opened: Option<PgRow>,
}

pub(crate) async fn admit(
    kernel: &Arc<Kernel>,
    presented: &Presented,
    mode: Mode,
    request_id: Option<&RequestId>,
    opening: Option<Sql>,
) -> Result<Admitted> {
    let key = &presented.key;
    let mut tx = Tx::open_in_turn(kernel, key.workspace(), mode).await?;
    let now = kernel.clock.now();
    let row = tx.rows(statement(credential(presented, now), request_id, opening)).await?.pop();
    let role = row.as_ref().map(|row| row.try_get("caller_role")).transpose()?;
    kernel.rate_limiter.learn(key, role, now);
    let (row, role) = row.zip(role).ok_or_else(Refusal::unknown_credential)?;

    let (name, person): (String, String) =
        (row.try_get("caller_name")?, row.try_get("caller_person")?);
    tx.person = (presented.role(role) == Role::Owner).then(|| person.clone());
    let caller = Caller {
        credential: row.try_get("caller_id")?,
        name: if role == Role::Owner { Caller::name_for(&person, &name) } else { name },
        person,
        role: presented.role(role),
        reach: Reach {
            domains: row.try_get("caller_domains")?,
            read_only: row.try_get("caller_read_only")?,
        },
        interface: presented.interface,
        is_browser: role == Role::Owner,
    };
    let workspace = Workspace::from_row(&row)?;
    let mut call = Call::new(
        kernel,
        presented,
        tx,
        mode,
        caller,
        workspace,
        row.try_get("caller_last_used_at")?,
    );
    call.request_id = request_id.cloned();
    let receipt = Receipt::from_joined(&row)?;
    let found: Option<bool> = row.try_get("opening_found")?;
    Ok(Admitted { call, receipt, opened: found.and(Some(row)) })
}

fn credential(presented: &Presented, now: Timestamp) -> Sql {
    let hash = presented.key.hash();
    match presented.carrier {
        // A limited token does not pass as a cookie, so whatever only cookies open sees everything.
        Carrier::Cookie | Carrier::Token => Sql::new(
            "SELECT * FROM credentials
             WHERE workspace_id = $1 AND key_hash = $2 AND (expires_at IS NULL OR expires_at > $3)
               AND (domains IS NULL OR $4)",
        )
        .bind(hash)
        .bind(now)
        .bind(presented.carrier == Carrier::Token),
        // A token for one domain's MCP address is no credential at any other.
        Carrier::Grant => Sql::new(
            "SELECT c.* FROM access_tokens t
             JOIN credentials c ON c.workspace_id = t.workspace_id AND c.id = t.credential_id
             WHERE t.workspace_id = $1 AND t.key_hash = $2 AND t.expires_at > $3
               AND (t.audience IS NULL OR t.audience = $4 OR NOT $5)",
        )
        .bind(hash)
        .bind(now)
        .bind(presented.addressed)
        .bind(presented.interface == Interface::Mcp),
    }
}

/// The kernel's columns carry prefixes, so they cannot collide with the opening query's.
/// That query is the inner side of an outer join: with no credential it never runs, and locks nothing.
fn statement(credential: Sql, request_id: Option<&RequestId>, opening: Option<Sql>) -> Sql {
    let columns = Sql::new(
        "SELECT c.id AS caller_id, c.name AS caller_name, c.role AS caller_role, c.person AS caller_person,
                c.domains AS caller_domains, c.read_only AS caller_read_only,
                c.last_used_at AS caller_last_used_at,
                w.workspace_id, w.name AS workspace_name, w.time_zone AS workspace_time_zone,
                w.owned AS workspace_owned, w.written AS workspace_written,
                w.relay_approvals AS workspace_relay_approvals,
                w.passphrase_required AS workspace_passphrase_required,
                w.passphrase_hash AS workspace_passphrase, w.watched AS workspace_watched,
                w.stored_bytes AS workspace_stored_bytes, w.domains AS workspace_domains,
                receipt.*, opening.*
         FROM (",
    );
    let receipt = match request_id {
        Some(id) => Sql::new(
            "SELECT fingerprint AS receipt_fingerprint, result AS receipt_result FROM receipts
             WHERE workspace_id = $1 AND request_id = $2",
        )
        .bind(id.clone()),
        None => Sql::new("SELECT NULL::bytea AS receipt_fingerprint"),
    };
    columns
        .then(credential)
        .then(Sql::new(") AS c JOIN workspaces w ON w.workspace_id = c.workspace_id LEFT JOIN ("))
        .then(receipt)
        .then(Sql::new(") AS receipt ON true LEFT JOIN (SELECT true AS opening_found, * FROM ("))
        .then(opening.unwrap_or_else(|| Sql::new("SELECT WHERE false")))
        .then(Sql::new(") AS found) AS opening ON true"))
}
