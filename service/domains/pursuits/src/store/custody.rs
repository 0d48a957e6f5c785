//! The custody ledger's entries.

use carryover_kernel::{Result, Sql, Tx};
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Row};

use crate::rules::{EntryBody, Link};

impl FromRow<'_, PgRow> for Link {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let line = EntryBody {
            deed: row.try_get("deed")?,
            description: row.try_get("description")?,
            digest: row.try_get("digest")?,
            role: row.try_get("role")?,
            actor: row.try_get("actor")?,
            at: row.try_get("at")?,
            times: row.try_get("times")?,
            last_at: row.try_get("last_at")?,
        };
        let (previous, hash) = (row.try_get("previous")?, row.try_get("hash")?);
        Ok(Self { number: row.try_get("number")?, line, previous, hash })
    }
}

pub async fn newest(tx: &mut Tx, before: Option<i64>, rows: i64) -> Result<Vec<Link>> {
    let query = "SELECT * FROM pursuit_custody WHERE workspace_id = $1 AND number < $2
                 ORDER BY number DESC LIMIT $3";
    tx.all(Sql::new(query).bind(before.unwrap_or(i64::MAX)).bind(rows)).await
}

pub async fn oldest(tx: &mut Tx, after: Option<i64>, rows: i64) -> Result<Vec<Link>> {
    let query = "SELECT * FROM pursuit_custody WHERE workspace_id = $1 AND number > $2
                 ORDER BY number LIMIT $3";
    tx.all(Sql::new(query).bind(after.unwrap_or(i64::MIN)).bind(rows)).await
}

/// Adds an entry, or folds a repeat into the last.
pub fn put(tx: &mut Tx, Link { number, line, previous, hash }: Link) {
    let upsert = Sql::new(
        "INSERT INTO pursuit_custody (workspace_id, number, deed, description, digest, role, actor,
                                      at, times, last_at, previous, hash)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
         ON CONFLICT (workspace_id, number) DO UPDATE SET times = $9, last_at = $10, hash = $12",
    );
    let upsert = upsert.bind(number).bind(line.deed).bind(line.description).bind(line.digest);
    let upsert = upsert.bind(line.role).bind(line.actor).bind(line.at).bind(line.times);
    tx.stage(upsert.bind(line.last_at).bind(previous).bind(hash));
}
