//! Postgres: its schema, and the few ways to it that are not a workspace's transaction.

mod errors;
mod health_check;
mod lease;
mod migrations;
pub mod named;
mod pool;
pub mod sql;
pub mod tx;
pub mod unit_of_work;

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
pub(crate) use lease::Lease;
pub(crate) use pool::LONGEST_WAIT;
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions, PgRow, PgSslMode};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, Encode, FromRow, PgConnection, Postgres, Row, Type,
};
use tokio::sync::Notify;

use self::pool::Pool;
use self::sql::Statement;
use crate::{Mode, Result, Timestamp, WorkspaceId};

const OLDEST_POSTGRES: u32 = 15;
/// A call that also enters another workspace, as deleting one with a sample does, holds two.
const FEWEST_CONNECTIONS: usize = 2;

/// The pool is private: the ways through are [`Tx`](crate::Tx) and [`Database::list_workspaces`].
#[derive(Clone)]
pub struct Database {
    pool: Arc<Pool>,
    direct: Arc<PgConnectOptions>,
    pub(crate) work_added: Arc<Notify>,
}

impl Database {
    /// Connects, brings the schema up to date, and checks that tenants will be kept apart.
    /// Transactions go through `pooler`, if there is one. Migrating and listening cannot.
    pub async fn open(
        direct: PgConnectOptions,
        pooler: Option<PgConnectOptions>,
        connections: usize,
    ) -> anyhow::Result<Self> {
        // PgBouncer refuses `extra_float_digits`, and no column here is a float.
        let tuned = |options: PgConnectOptions, cached| {
            options
                .statement_cache_capacity(cached)
                .extra_float_digits(None)
                .disable_statement_logging()
        };
        let (direct, mut connection) =
            connect(tuned(direct, 256)).await.context("cannot connect to Postgres")?;
        prepare(&mut connection).await?;
        connection.close().await?;

        let connections = connections.max(FEWEST_CONNECTIONS);
        let pool = Pool::new(&direct, pooler.map(|pooler| tuned(pooler, 0)), connections);
        Ok(Self { pool: Arc::new(pool), direct: Arc::new(direct), work_added: Arc::default() })
    }

    pub async fn ping(&self) -> Result<()> {
        self.begin_outside().await.map(drop)
    }

    pub fn connections_in_use(&self) -> usize {
        self.pool.in_use()
    }

    pub(crate) async fn until_down(&self) {
        self.pool.health.until_down().await;
    }

    /// Waits until this replica has committed a job that is due at once.
    pub(crate) async fn work_added(&self) {
        self.work_added.notified().await;
    }

    /// The database's own time, and how long it took to ask.
    pub(crate) async fn time(&self) -> Result<(Timestamp, Duration)> {
        let mut lease = self.begin_outside().await?;
        let asked = std::time::Instant::now();
        let row = lease.rows(sqlx::query("SELECT clock_timestamp()")).await?.pop();
        Ok((row.ok_or(sqlx::Error::RowNotFound)?.try_get(0)?, asked.elapsed()))
    }

    /// Finds workspaces, under a role that can read only ids, kinds and dates. `$1` is `value`.
    /// Any work is then done inside each workspace's own transaction.
    pub(crate) async fn list_workspaces<T>(
        &self,
        query: &'static str,
        value: T,
    ) -> Result<Vec<WorkspaceId>>
    where
        T: Encode<'static, Postgres> + Type<Postgres>,
    {
        let rows: Vec<(WorkspaceId,)> = self.list(sqlx::query(query).bind(value)).await?;
        Ok(rows.into_iter().map(|(workspace,)| workspace).collect())
    }

    /// Under that same role.
    pub(crate) async fn list<T: for<'r> FromRow<'r, PgRow>>(
        &self,
        query: Statement,
    ) -> Result<Vec<T>> {
        let rows = self.begin_outside().await?.rows(query).await?;
        rows.iter().map(|row| Ok(T::from_row(row)?)).collect()
    }

    pub(crate) async fn begin(&self, opening: String, mode: Mode) -> Result<Lease> {
        Ok(self.pool.begin(opening, mode).await?)
    }

    pub(crate) async fn notify(&self, statement: String) -> Result<()> {
        let mut lease = self.begin_outside().await?;
        lease.send(AssertSqlSafe(statement)).await?;
        Ok(lease.commit().await?)
    }

    /// Listens on a connection of its own, which requests therefore never wait for.
    pub(crate) async fn listen(&self, channel: &str) -> sqlx::Result<PgListener> {
        let own = PgPoolOptions::new()
            .max_connections(1)
            .acquire_timeout(LONGEST_WAIT)
            .connect_lazy_with((*self.direct).clone());
        let mut listener = PgListener::connect_with(&own).await?;
        listener.listen(channel).await?;
        Ok(listener)
    }

    async fn begin_outside(&self) -> Result<Lease> {
        self.begin("BEGIN READ ONLY; SET LOCAL ROLE carryover_worker".into(), Mode::Read).await
    }
}

/// Also gives the options that worked. `sslmode=prefer` goes on without TLS after a failed handshake,
/// as it does in libpq and not in sqlx. Citus needs that: rustls cannot read the certificate it makes.
async fn connect(options: PgConnectOptions) -> sqlx::Result<(PgConnectOptions, PgConnection)> {
    match options.connect().await {
        Err(sqlx::Error::Io(error))
            if error.kind() == ErrorKind::InvalidData
                && matches!(options.get_ssl_mode(), PgSslMode::Prefer) =>
        {
            tracing::warn!(%error, "going on without TLS to Postgres; sslmode=require forbids that");
            let plain = options.ssl_mode(PgSslMode::Disable);
            plain.connect().await.map(|connection| (plain, connection))
        }
        connected => connected.map(|connection| (options, connection)),
    }
}

async fn prepare(connection: &mut PgConnection) -> anyhow::Result<()> {
    let version = connection.server_version_num().unwrap_or_default() / 10_000;
    ensure!(
        version >= OLDEST_POSTGRES,
        "Postgres {OLDEST_POSTGRES} or later is needed, not {version}"
    );

    let encoding: String =
        sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut *connection).await?;
    ensure!(encoding == "UTF8", "the database must use the UTF8 encoding, not {encoding}");

    migrations::run(connection).await.context(
        "cannot migrate the database (its user must own it, and either have CREATEROLE or be a \
         member of the roles carryover_app and carryover_worker)",
    )?;

    let mut tx = connection.begin_with("BEGIN; SET LOCAL ROLE carryover_app").await?;
    let confined: bool =
        sqlx::query_scalar("SELECT row_security_active('workspaces')").fetch_one(&mut *tx).await?;
    ensure!(
        confined,
        "the role carryover_app is not bound by row-level security, so workspaces would not be \
         private; run: ALTER ROLE carryover_app NOSUPERUSER NOBYPASSRLS"
    );
    Ok(tx.rollback().await?)
}
