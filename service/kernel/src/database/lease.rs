//! One transaction's hold on a connection.

use std::io::ErrorKind;
use std::sync::Arc;
use std::task::Poll;
use std::time::{Duration, Instant};

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use sqlx::postgres::PgRow;
use sqlx::{Connection, SqlSafeStr};
use tokio::sync::OwnedSemaphorePermit;

use super::health_check::HealthCheck;
use super::pool::{LONGEST_WAIT, Pool, Pooled};
use crate::Mode;
use crate::database::sql::Statement;

const LONGEST_STATEMENT: Duration = Duration::from_secs(30);
const LONGEST_STRETCH: Duration = Duration::from_millis(1);
const LONGEST_BULK_STATEMENT: Duration = Duration::from_secs(30 * 60);

/// A connection inside a transaction. Dropping it rolls that back, and nobody waits for it.
pub struct Lease {
    pool: Arc<Pool>,
    held: Option<(Pooled, OwnedSemaphorePermit)>,
    mode: Mode,
    state: State,
    patience: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Sound,
    /// Postgres refused a statement, and would now take `COMMIT` for `ROLLBACK`.
    Aborted,
    /// An answer is owed or the connection failed, so it must not be lent again.
    Unknown,
}

impl Lease {
    pub(super) fn new(pool: Arc<Pool>, held: (Pooled, OwnedSemaphorePermit), mode: Mode) -> Self {
        Self { pool, held: Some(held), mode, state: State::Sound, patience: LONGEST_STATEMENT }
    }

    pub async fn rows(&mut self, statement: Statement) -> sqlx::Result<Vec<PgRow>> {
        let statement = self.pool.fitted(statement);
        let Self { pool, held: Some((pooled, _)), state, patience, .. } = self else {
            return Err(sqlx::Error::PoolClosed);
        };
        let rows =
            answer(&pool.health, statement.fetch_all(&mut pooled.connection), state, *patience)
                .await;
        // Or the connection would keep room for the largest file that ever went through it.
        pooled.connection.shrink_buffers();
        rows
    }

    /// Hands the rows over as they come, and lets the thread's other requests in between.
    pub async fn for_each(
        &mut self,
        statement: Statement,
        mut take: impl FnMut(PgRow) -> sqlx::Result<()> + Send,
    ) -> sqlx::Result<()> {
        let statement = self.pool.fitted(statement);
        let Self { pool, held: Some((pooled, _)), state, patience, .. } = self else {
            return Err(sqlx::Error::PoolClosed);
        };
        let all = async {
            let (mut rows, mut since) = (statement.fetch(&mut pooled.connection), None);
            while let Some(row) = rows.try_next().await? {
                take(row)?;
                if since.get_or_insert_with(Instant::now).elapsed() > LONGEST_STRETCH {
                    tokio::task::yield_now().await;
                    since = None;
                }
            }
            Ok(())
        };
        answer(&pool.health, all, state, *patience).await
    }

    /// Whoever reads these sets their own time limit. If they stop early the connection is closed,
    /// so that its next borrower need not wait for the rest.
    pub fn stream(
        &mut self,
        statement: Statement,
    ) -> sqlx::Result<BoxStream<'_, sqlx::Result<PgRow>>> {
        let (pooled, _) = self.held.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        let rows = self.pool.fitted(statement).fetch(&mut pooled.connection);
        let (before, state) = (std::mem::replace(&mut self.state, State::Unknown), &mut self.state);
        let end = stream::poll_fn(move |_| {
            *state = before;
            Poll::Ready(None)
        });
        Ok(rows.chain(end).boxed())
    }

    pub async fn allow_bulk(&mut self) -> sqlx::Result<()> {
        self.patience = LONGEST_BULK_STATEMENT;
        let longer = "SET LOCAL statement_timeout = '30min'; \
                      SET LOCAL idle_in_transaction_session_timeout = '30min'";
        self.send(longer).await
    }

    pub async fn commit(mut self) -> sqlx::Result<()> {
        self.send("COMMIT").await?;
        if let Some((pooled, _vacancy)) = self.held.take() {
            self.pool.put_back(pooled);
        }
        Ok(())
    }

    /// For text that is not worth preparing.
    pub async fn send(&mut self, statements: impl SqlSafeStr) -> sqlx::Result<()> {
        let Self { pool, held: Some((pooled, _)), state, patience, .. } = self else {
            return Err(sqlx::Error::PoolClosed);
        };
        answer(&pool.health, pooled.send(statements), state, *patience).await
    }
}

/// Tells a slow statement from a database that has gone quiet, by asking after the database.
async fn answer<T>(
    health: &HealthCheck,
    answer: impl Future<Output = sqlx::Result<T>>,
    state: &mut State,
    patience: Duration,
) -> sqlx::Result<T> {
    if *state != State::Sound {
        return Err(sqlx::Error::InvalidArgument("the transaction has already failed".into()));
    }
    *state = State::Unknown;
    // Postgres's own timeout comes first, unless this one connection is dead.
    let silence =
        async { tokio::time::timeout(patience + LONGEST_WAIT, health.until_down()).await };
    let answer = tokio::select! {
        biased;
        answer = answer => answer,
        _ = silence => Err(sqlx::Error::Io(ErrorKind::TimedOut.into())),
    };
    *state = match &answer {
        Ok(_) => State::Sound,
        Err(error) if super::errors::leaves_connection_usable(error) => State::Aborted,
        Err(_) => State::Unknown,
    };
    answer
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Closing a connection rolls back too.
        if let Some((pooled, vacancy)) = self.held.take().filter(|_| self.state != State::Unknown) {
            self.pool.roll_back(pooled, vacancy, self.mode);
        }
    }
}
