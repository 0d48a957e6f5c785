//! Connections, each lent for one transaction.
//!
//! sqlx's own pool spends a round trip on every return, and lends a connection to any thread,
//! though only the runtime that opened it hears its socket. This one does neither.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, SqlSafeStr};
use tokio::runtime::{self, Handle};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};

use super::health_check::HealthCheck;
use super::lease::Lease;
use super::sql::Statement;
use crate::{Mode, unpoisoned};

/// For a free connection and the start of its transaction, together.
pub const LONGEST_WAIT: Duration = Duration::from_secs(4);
/// A firewall may have forgotten an idle connection, and then it never answers.
const LONGEST_ROUND_TRIP: Duration = Duration::from_secs(2);
/// Then its memory in Postgres is given back, and a changed address takes effect.
const LONGEST_LIFE: Duration = Duration::from_secs(30 * 60);
/// How long a finished read waits to be ended by the next transaction's first round trip.
const LONGEST_LINGER: Duration = Duration::from_millis(20);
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
    idle: Mutex<Vec<Pooled>>,
    pub(super) health: HealthCheck,
}

pub(super) struct Pooled {
    pub(super) connection: PgConnection,
    runtime: runtime::Id,
    opened: Instant,
    /// Since when it has been inside a read that is over.
    lingering: Option<Instant>,
}

impl Pool {
    pub fn new(direct: &PgConnectOptions, pooler: Option<PgConnectOptions>, size: usize) -> Self {
        Self {
            is_through_pooler: pooler.is_some(),
            options: pooler.unwrap_or_else(|| direct.clone()),
            size,
            vacancies: Arc::new(Semaphore::new(size)),
            idle: Mutex::default(),
            health: HealthCheck::of(direct.clone()),
        }
    }

    pub fn in_use(&self) -> usize {
        self.size - self.vacancies.available_permits()
    }

    /// `opening` starts with `BEGIN`.
    pub async fn begin(self: &Arc<Self>, mut opening: String, mode: Mode) -> sqlx::Result<Lease> {
        if self.is_through_pooler {
            opening.extend(LIMITS.iter().flat_map(|limit| ["; SET LOCAL ", limit]));
        }
        let lease = async {
            let vacancy = Arc::clone(&self.vacancies).acquire_owned().await;
            let vacancy = vacancy.map_err(|_| sqlx::Error::PoolClosed)?;
            Ok(Lease::new(Arc::clone(self), (self.connection_in(opening).await?, vacancy), mode))
        };
        timeout(LONGEST_WAIT, lease).await.unwrap_or(Err(sqlx::Error::PoolTimedOut))
    }

    pub(super) fn fitted(&self, statement: Statement) -> Statement {
        if self.is_through_pooler { statement.persistent(false) } else { statement }
    }

    pub(super) fn put_back(&self, mut pooled: Pooled) {
        pooled.connection.shrink_buffers();
        unpoisoned(&self.idle).push(pooled);
    }

    /// A write holds locks, and a transaction holds one of PgBouncer's connections. Neither may linger.
    pub(super) fn roll_back(
        self: &Arc<Self>,
        pooled: Pooled,
        vacancy: OwnedSemaphorePermit,
        mode: Mode,
    ) {
        let Ok(runtime) = Handle::try_current() else { return };
        if mode == Mode::Write || self.is_through_pooler {
            runtime.spawn(Arc::clone(self).end(pooled, vacancy));
        } else {
            let since = Instant::now();
            self.put_back(Pooled { lingering: Some(since), ..pooled });
            runtime.spawn(Arc::clone(self).end_if_still_idle(since));
        }
    }

    async fn end_if_still_idle(self: Arc<Self>, since: Instant) {
        sleep(LONGEST_LINGER).await;
        let found = {
            let mut idle = unpoisoned(&self.idle);
            idle.iter().position(|pooled| pooled.lingering == Some(since)).and_then(|index| {
                // With no vacancy, someone is about to take it.
                let vacancy = Arc::clone(&self.vacancies).try_acquire_owned().ok()?;
                Some((idle.remove(index), vacancy))
            })
        };
        if let Some((pooled, vacancy)) = found {
            Box::pin(self.end(Pooled { lingering: None, ..pooled }, vacancy)).await;
        }
    }

    async fn end(self: Arc<Self>, mut pooled: Pooled, _vacancy: OwnedSemaphorePermit) {
        if let Ok(Ok(())) = timeout(LONGEST_ROUND_TRIP, pooled.send("ROLLBACK")).await {
            self.put_back(pooled);
        }
    }

    async fn connection_in(&self, opening: String) -> sqlx::Result<Pooled> {
        if let Some(mut pooled) = self.take_idle() {
            let ending = if pooled.lingering.take().is_some() { "ROLLBACK; " } else { "" };
            let begun = pooled.send(AssertSqlSafe([ending, &opening].concat()));
            if let Ok(Ok(())) = timeout(LONGEST_ROUND_TRIP, begun).await {
                return Ok(pooled);
            }
            // Whatever ended that one has most likely ended them all.
            unpoisoned(&self.idle).clear();
        }
        // Boxed, since it is large and rare, and every call's future would carry it.
        let mut pooled = Box::pin(self.connect()).await?;
        pooled.send(AssertSqlSafe(opening)).await.map(|()| pooled)
    }

    /// This runtime's own, or else none while there is room to open one.
    fn take_idle(&self) -> Option<Pooled> {
        let (mut idle, here) = (unpoisoned(&self.idle), Handle::current().id());
        let is_full = idle.len() > self.vacancies.available_permits();
        let index =
            idle.iter().rposition(|pooled| pooled.runtime == here).or(is_full.then_some(0))?;
        Some(idle.remove(index)).filter(|pooled| pooled.opened.elapsed() < LONGEST_LIFE)
    }

    async fn connect(&self) -> sqlx::Result<Pooled> {
        // However it fails, even by a password that has changed, the caller may try again later.
        let connection = self.options.connect().await.map_err(std::io::Error::other)?;
        let mut pooled = Pooled {
            connection,
            runtime: Handle::current().id(),
            opened: Instant::now(),
            lingering: None,
        };
        if !self.is_through_pooler {
            pooled.send(AssertSqlSafe(format!("SET {}", LIMITS.join("; SET ")))).await?;
        }
        Ok(pooled)
    }
}

impl Pooled {
    pub(super) async fn send(&mut self, statements: impl SqlSafeStr) -> sqlx::Result<()> {
        sqlx::raw_sql(statements).execute(&mut self.connection).await.map(drop)
    }
}
