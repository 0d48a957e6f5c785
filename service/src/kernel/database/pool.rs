//! Connections, each lent for one transaction.
//!
//! sqlx's own pool spends a round trip on every return, and lends a connection to any thread,
//! though only the thread that opened it hears its socket. This one does neither.

use std::io::ErrorKind;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use futures_util::stream::BoxStream;
use sqlx::postgres::{PgConnectOptions, PgRow};
use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection, SqlSafeStr, SqlStr};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::pulse::Pulse;
use crate::kernel::sql::Statement;
use crate::kernel::unpoisoned;

/// For a free connection and the start of its transaction, together.
pub const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// A firewall may have forgotten an idle connection, and then it never answers.
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(2);
/// Then its memory in Postgres is given back, and a changed address takes effect.
const LONGEST_LIFE: Duration = Duration::from_secs(30 * 60);
const LONGEST_STATEMENT: Duration = Duration::from_secs(30);
const LONGEST_BULK_STATEMENT: Duration = Duration::from_secs(30 * 60);
/// A replica that freezes or is cut off loses its locks within the last of these.
const LIMITS: [&str; 4] = [
    "jit = off",
    "lock_timeout = '5s'",
    "statement_timeout = '30s'",
    "idle_in_transaction_session_timeout = '30s'",
];

pub struct Pool {
    options: PgConnectOptions,
    /// Through PgBouncer, nothing may outlast a transaction: no setting and no named statement.
    is_through_pooler: bool,
    size: usize,
    vacancies: Arc<Semaphore>,
    /// The last used last.
    idle: Mutex<Vec<Line>>,
    pulse: Pulse,
}

struct Line {
    connection: PgConnection,
    thread: ThreadId,
    opened: Instant,
}

impl Pool {
    pub fn new(direct: &PgConnectOptions, pooler: Option<PgConnectOptions>, size: usize) -> Self {
        Self {
            is_through_pooler: pooler.is_some(),
            options: pooler.unwrap_or_else(|| direct.clone()),
            size,
            vacancies: Arc::new(Semaphore::new(size)),
            idle: Mutex::default(),
            pulse: Pulse::of(direct.clone()),
        }
    }

    pub fn in_use(&self) -> usize {
        self.size - self.vacancies.available_permits()
    }

    /// `opening` starts with `BEGIN`.
    pub async fn begin(self: &Arc<Self>, mut opening: String) -> sqlx::Result<Lease> {
        if self.is_through_pooler {
            opening.extend(LIMITS.iter().flat_map(|limit| ["; SET LOCAL ", limit]));
        }
        let lease = async {
            let vacancy = Arc::clone(&self.vacancies).acquire_owned().await;
            let vacancy = vacancy.map_err(|_| sqlx::Error::PoolClosed)?;
            let line = self.line_in(AssertSqlSafe(opening).into_sql_str()).await?;
            let (pool, held) = (Arc::clone(self), Some((line, vacancy)));
            Ok(Lease { pool, held, state: State::Sound, patience: LONGEST_STATEMENT })
        };
        timeout(LONGEST_WAIT, lease).await.unwrap_or(Err(sqlx::Error::PoolTimedOut))
    }

    async fn line_in(&self, opening: SqlStr) -> sqlx::Result<Line> {
        if let Some(mut line) = self.take_idle() {
            if let Ok(Ok(())) = timeout(LONGEST_ROUND_TRIP, line.send(opening.clone())).await {
                return Ok(line);
            }
            // Whatever ended that one has most likely ended them all.
            unpoisoned(&self.idle).clear();
        }
        // Boxed, since it is large and rare, and every call's future would carry it.
        let mut line = Box::pin(self.connect()).await?;
        line.send(opening).await.map(|()| line)
    }

    /// This thread's own, or else none while there is room to open one.
    fn take_idle(&self) -> Option<Line> {
        let (mut idle, here) = (unpoisoned(&self.idle), thread::current().id());
        let is_full = idle.len() > self.vacancies.available_permits();
        let index = idle.iter().rposition(|line| line.thread == here).or(is_full.then_some(0))?;
        Some(idle.remove(index)).filter(|line| line.opened.elapsed() < LONGEST_LIFE)
    }

    async fn connect(&self) -> sqlx::Result<Line> {
        // However it fails, even by a password that has changed, the caller may try again later.
        let connection = self.options.connect().await.map_err(std::io::Error::other)?;
        let mut line = Line { connection, thread: thread::current().id(), opened: Instant::now() };
        if !self.is_through_pooler {
            line.send(AssertSqlSafe(format!("SET {}", LIMITS.join("; SET "))).into_sql_str())
                .await?;
        }
        Ok(line)
    }
}

impl Line {
    async fn send(&mut self, statements: SqlStr) -> sqlx::Result<()> {
        sqlx::raw_sql(statements).execute(&mut self.connection).await.map(drop)
    }
}

/// A connection inside a transaction. Dropping it rolls that back, and nobody waits for it.
pub struct Lease {
    pool: Arc<Pool>,
    held: Option<(Line, OwnedSemaphorePermit)>,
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
    pub async fn rows(&mut self, statement: Statement) -> sqlx::Result<Vec<PgRow>> {
        let statement = statement.persistent(!self.pool.is_through_pooler);
        let Self { pool, held: Some((line, _)), state, patience } = self else {
            return Err(sqlx::Error::PoolClosed);
        };
        pool.answer(statement.fetch_all(&mut line.connection), state, *patience).await
    }

    /// Whoever reads these sets their own time limit.
    pub fn stream(
        &mut self,
        statement: Statement,
    ) -> sqlx::Result<BoxStream<'_, sqlx::Result<PgRow>>> {
        let (line, _) = self.held.as_mut().ok_or(sqlx::Error::PoolClosed)?;
        Ok(statement.persistent(!self.pool.is_through_pooler).fetch(&mut line.connection))
    }

    pub async fn allow_bulk(&mut self) -> sqlx::Result<()> {
        self.patience = LONGEST_BULK_STATEMENT;
        let longer = "SET LOCAL statement_timeout = '30min'; \
                      SET LOCAL idle_in_transaction_session_timeout = '30min'";
        self.send(longer).await
    }

    pub async fn commit(mut self) -> sqlx::Result<()> {
        self.send("COMMIT").await?;
        if let Some((line, _vacancy)) = self.held.take() {
            unpoisoned(&self.pool.idle).push(line);
        }
        Ok(())
    }

    /// For text that is not worth preparing.
    pub async fn send(&mut self, statements: impl SqlSafeStr) -> sqlx::Result<()> {
        let Self { pool, held: Some((line, _)), state, patience } = self else {
            return Err(sqlx::Error::PoolClosed);
        };
        pool.answer(line.send(statements.into_sql_str()), state, *patience).await
    }
}

impl Pool {
    /// Tells a slow statement from a database that has gone quiet, by asking after the database.
    async fn answer<T>(
        &self,
        answer: impl Future<Output = sqlx::Result<T>>,
        state: &mut State,
        patience: Duration,
    ) -> sqlx::Result<T> {
        const BEFORE_ASKING: Duration = Duration::from_millis(1500);
        if *state != State::Sound {
            return Err(sqlx::Error::InvalidArgument("the transaction has already failed".into()));
        }
        *state = State::Unknown;
        let silence = pin!(async {
            // Postgres's own timeout comes first, unless this one connection is dead.
            let deadline = Instant::now() + patience + LONGEST_WAIT;
            loop {
                tokio::time::sleep(BEFORE_ASKING).await;
                if Instant::now() > deadline || !Box::pin(self.pulse.beats()).await {
                    return sqlx::Error::Io(ErrorKind::TimedOut.into());
                }
            }
        });
        let answer = tokio::select! {
            biased;
            answer = answer => answer,
            error = silence => Err(error),
        };
        *state = match &answer {
            Ok(_) => State::Sound,
            Err(error) if super::errors::leaves_connection_usable(error) => State::Aborted,
            Err(_) => State::Unknown,
        };
        answer
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Closing a connection rolls back too.
        let Some((mut line, vacancy)) = self.held.take().filter(|_| self.state != State::Unknown)
        else {
            return;
        };
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        let pool = Arc::clone(&self.pool);
        runtime.spawn(async move {
            let rollback = line.send(SqlStr::from_static("ROLLBACK"));
            if let Ok(Ok(())) = timeout(LONGEST_ROUND_TRIP, rollback).await {
                unpoisoned(&pool.idle).push(line);
            }
            drop(vacancy);
        });
    }
}
