//! What a database error means to a caller, and to the connection that it came on.

use std::borrow::Cow;

use crate::Refusal;

impl From<sqlx::Error> for Refusal {
    fn from(error: sqlx::Error) -> Self {
        let state = sql_state(&error);
        match (&*state, class(&state)) {
            // Unique and foreign-key violations and deadlocks: another transaction won a race.
            ("23505" | "23503", _) | (_, "40") => Self::conflict(
                "conflict",
                "Another change got there first. It is safe to try again.",
            ),
            (_, "22") => Self::unreadable("A value in the request is out of range."),
            // Those three are resources, locks and timeouts.
            (_, class) if is_lost(&error) || matches!(class, "53" | "55" | "57") => {
                tracing::warn!(%error, "the database is unavailable");
                Self::unavailable()
            }
            _ => Self::internal(error),
        }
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
