//! What a database error means to a caller, and to the connection that it came on.

use std::borrow::Cow;

use sqlx::postgres::PgDatabaseError;

use crate::Refusal;

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        let details = error.as_database_error().and_then(|error| error.try_downcast_ref());
        if details.is_some_and(is_lost_race) {
            tracing::debug!(%error, "another transaction won a race");
            let message = "Another change got there first. It is safe to try again.";
            return Self::conflict("conflict", message);
        }
        if details.is_some_and(is_callers_value) {
            return Self::unreadable("A value in the request is out of range.");
        }
        if sql_state(&error) == "55P03" {
            tracing::info!("a lock was held for too long by another transaction");
            return Self::unavailable();
        }
        // Those three are resources, objects in use and timeouts.
        if is_lost(&error) || matches!(class(&sql_state(&error)), "53" | "55" | "57") {
            tracing::warn!(%error, "the database is unavailable");
            return Self::unavailable();
        }
        Self::internal(error)
    }
}

/// Every other key is written under a lock, so breaking it is a fault of ours.
fn is_lost_race(error: &PgDatabaseError) -> bool {
    let breaks = |key| match error.constraint() {
        Some(name) => name.ends_with(key),
        // Citus names it only in the message, and with a shard's number after it.
        None => error.message().contains(key),
    };
    match error.code() {
        // The same request, twice at once.
        "23505" => breaks("receipts_pkey"),
        // The inviting browser was revoked, or the workspace deleted, since the caller was let in.
        "23503" => breaks("_workspace_id_invited_by_fkey") || breaks("_workspace_id_fkey"),
        // Deadlocks.
        state => class(state) == "40",
    }
}

/// A value that Postgres cannot even take in, and that no statement of ours holds. Operations'
/// input is checked for these, but a cursor or a page's address can still carry one.
fn is_callers_value(error: &PgDatabaseError) -> bool {
    match error.code() {
        // A NUL, in text or in JSON.
        "22021" | "22P05" => true,
        // A date, unless our own arithmetic made it.
        "22008" => error.routine().is_some_and(|routine| routine.ends_with("_recv")),
        _ => false,
    }
}

pub fn leaves_connection_usable(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some() && !is_lost(error)
}

fn is_lost(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls};

    let state = sql_state(error);
    matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed)
        || class(&state) == "08"
        // A shutdown, a primary that has become a standby, and a transaction left idle too long.
        || state.starts_with("57P")
        || matches!(&*state, "25006" | "25P03")
}

fn sql_state(error: &sqlx::Error) -> Cow<'_, str> {
    error.as_database_error().and_then(|error| error.code()).unwrap_or_default()
}

fn class(state: &str) -> &str {
    state.get(..2).unwrap_or_default()
}
