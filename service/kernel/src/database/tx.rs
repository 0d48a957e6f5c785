//! The tenant transaction: the only way that a domain reaches the database.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use sqlx::postgres::PgRow;
use sqlx::{Decode, FromRow, Postgres, Row, Type};
use tokio::sync::Notify;
use tokio::time::timeout;
use uuid::Uuid;

use crate::database::sql::Statement;
use crate::database::{LONGEST_WAIT, Lease};
use crate::limits::queue::Turn;
use crate::{Database, Id, Kernel, Result, Sql, Timestamp, WorkspaceId, Zone};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Sees one snapshot from start to finish, and cannot write.
    Read,
    /// Sees each commit as it happens, and relies on row locks.
    Write,
}

/// A transaction in which Postgres shows and accepts one workspace's rows only.
/// Dropping it rolls it back.
///
/// Only the kernel opens one on a workspace that exists: for a [`Call`](crate::Call), a
/// [guest](crate::guest) or a [job](crate::jobs::JobContext).
pub struct Tx {
    lease: Lease,
    workspace: WorkspaceId,
    staged: Vec<Sql>,
    /// Of all the values sent so far, which is about the most that it can have stored.
    pub(crate) bytes_sent: usize,
    /// It has scheduled a job that should not wait for the worker's next look.
    pub(crate) has_work_for_now: bool,
    /// The owner whose own doing its changes are.
    pub(crate) person: Option<String>,
    work_added: Arc<Notify>,
    turn: Option<Turn>,
}

impl Tx {
    /// For a workspace that does not exist yet, so that it opens nobody's rows. The first write
    /// must insert it.
    pub async fn in_new_workspace(kernel: &Kernel) -> Result<Self> {
        Self::open(&kernel.database, Id::from_uuid(Uuid::new_v4()), Mode::Write).await
    }

    /// Waits until the workspace has few enough requests under way.
    pub(crate) async fn open_in_turn(
        kernel: &Kernel,
        workspace: WorkspaceId,
        mode: Mode,
    ) -> Result<Self> {
        let begun = async {
            let turn = kernel.rate_limiter.turn(workspace).await;
            Self::open(&kernel.database, workspace, mode).await.map(|tx| tx.in_turn(turn))
        };
        timeout(LONGEST_WAIT, begun).await.map_err(|_| sqlx::Error::PoolTimedOut)?
    }

    /// Takes one round trip. Both settings end with the transaction, so none reaches the
    /// connection's next user.
    pub(crate) async fn open(
        database: &Database,
        workspace: WorkspaceId,
        mode: Mode,
    ) -> Result<Self> {
        let characteristics = match mode {
            Mode::Read => "REPEATABLE READ READ ONLY",
            Mode::Write => "READ COMMITTED",
        };
        // `SET` takes no placeholders. A UUID is written in hexadecimal digits and hyphens.
        let opening = format!(
            "BEGIN ISOLATION LEVEL {characteristics}; SET LOCAL ROLE carryover_app; \
             SET LOCAL carryover.workspace = '{workspace}'"
        );
        Ok(Self {
            lease: database.begin(opening, mode).await?,
            workspace,
            staged: Vec::new(),
            bytes_sent: 0,
            has_work_for_now: false,
            person: None,
            work_added: Arc::clone(&database.work_added),
            turn: None,
        })
    }

    /// Keeps its place in a queue until it ends.
    pub(crate) fn in_turn(mut self, turn: Option<Turn>) -> Self {
        self.turn = turn;
        self
    }

    /// One that sees the directory, and no workspace's rows.
    pub async fn outside(database: &Database, mode: Mode) -> Result<Self> {
        Self::open(database, WorkspaceId::FIRST, mode).await
    }

    pub fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    /// Holds a write back until the next read or the commit, when all that wait go out as one
    /// statement. Two writes that wait together must not change the same row, and a row
    /// must be staged before any that refers to it.
    pub fn stage(&mut self, write: Sql) {
        self.staged.push(write);
    }

    /// Runs a statement at once, after those that are staged.
    pub async fn execute(&mut self, statement: Sql) -> Result<()> {
        self.rows(statement).await.map(drop)
    }

    pub async fn all<T: for<'r> FromRow<'r, PgRow>>(&mut self, query: Sql) -> Result<Vec<T>> {
        self.rows(query).await?.iter().map(|row| Ok(T::from_row(row)?)).collect()
    }

    /// For more rows than memory should hold at once.
    pub async fn for_each<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        query: Sql,
        mut take: impl FnMut(T) + Send,
    ) -> Result<()> {
        self.flush().await?;
        let statement = self.bound(query)?;
        Ok(self.lease.for_each(statement, |row| T::from_row(&row).map(&mut take)).await?)
    }

    pub async fn optional<T: for<'r> FromRow<'r, PgRow>>(
        &mut self,
        query: Sql,
    ) -> Result<Option<T>> {
        Ok(self.all(query).await?.pop())
    }

    /// The first column of the query's row, if it has one.
    pub async fn value<T>(&mut self, query: Sql) -> Result<Option<T>>
    where
        T: for<'r> Decode<'r, Postgres> + Type<Postgres>,
    {
        Ok(self.values(query).await?.pop())
    }

    /// The first column of each of its rows.
    pub async fn values<T>(&mut self, query: Sql) -> Result<Vec<T>>
    where
        T: for<'r> Decode<'r, Postgres> + Type<Postgres>,
    {
        self.rows(query).await?.iter().map(|row| Ok(row.try_get(0)?)).collect()
    }

    /// The result of a `SELECT count(*)`.
    pub async fn count(&mut self, query: Sql) -> Result<usize> {
        let count: Option<i64> = self.value(query).await?;
        Ok(count.and_then(|count| count.try_into().ok()).unwrap_or_default())
    }

    /// The results of several `SELECT count(*)`, in one round trip. `$2` in them is `now`.
    pub async fn counts(&mut self, queries: &[&'static str], now: Timestamp) -> Result<Vec<usize>> {
        let each: Vec<_> = queries.iter().map(|query| format!("({query})")).collect();
        let all = Sql::composed(format!("SELECT ARRAY[{}]::bigint[]", each.join(", "))).bind(now);
        let counts: Vec<i64> = self.value(all).await?.unwrap_or_default();
        Ok(counts.into_iter().map(|count| count.try_into().unwrap_or_default()).collect())
    }

    /// Queues behind any other transaction that has called this, for rules about the workspace as
    /// a whole, such as how many projects it has. Changes to single records carry on meanwhile.
    pub async fn lock_workspace(&mut self) -> Result<()> {
        let lock = Sql::new("SELECT FROM workspaces WHERE workspace_id = $1 FOR NO KEY UPDATE");
        self.execute(lock).await
    }

    /// The workspace's time zone, for work that has no call to ask.
    pub async fn zone(&mut self) -> Result<Zone> {
        let query = Sql::new("SELECT time_zone FROM workspaces WHERE workspace_id = $1");
        Ok(Zone::named(self.value::<Option<String>>(query).await?.flatten().as_deref()))
    }

    /// Lifts the time limits, for work on a whole workspace.
    pub async fn allow_bulk(&mut self) -> Result<()> {
        Ok(self.lease.allow_bulk().await?)
    }

    pub async fn commit(mut self) -> Result<()> {
        self.flush().await?;
        self.lease.commit().await?;
        if self.has_work_for_now {
            self.work_added.notify_one();
        }
        Ok(())
    }

    pub(crate) async fn rows(&mut self, query: Sql) -> Result<Vec<PgRow>> {
        Ok(self.attempt(query).await??)
    }

    /// Like [`for_each`](Self::for_each), for a reader who has to wait between rows.
    pub(crate) fn stream(&mut self, query: Sql) -> Result<BoxStream<'_, sqlx::Result<PgRow>>> {
        let statement = self.bound(query)?;
        Ok(self.lease.stream(statement)?)
    }

    /// For a statement that Postgres may well refuse, and whose caller can say why.
    pub(crate) async fn attempt(&mut self, statement: Sql) -> Result<sqlx::Result<Vec<PgRow>>> {
        self.flush().await?;
        let statement = self.bound(statement)?;
        Ok(self.lease.rows(statement).await)
    }

    /// Sends the staged writes now, so that the next can build on them.
    pub async fn flush(&mut self) -> Result<()> {
        // In bounded batches, so that touching many records makes no giant statement.
        const WRITES_PER_STATEMENT: usize = 24;
        let mut staged = std::mem::take(&mut self.staged).into_iter().peekable();
        while staged.peek().is_some() {
            let writes = Sql::together(staged.by_ref().take(WRITES_PER_STATEMENT).collect());
            let statement = self.bound(writes)?;
            self.lease.rows(statement).await?;
        }
        Ok(())
    }

    fn bound(&mut self, sql: Sql) -> Result<Statement> {
        let (statement, bytes) = sql.into_statement(self.workspace)?;
        self.bytes_sent += bytes;
        Ok(statement)
    }
}
