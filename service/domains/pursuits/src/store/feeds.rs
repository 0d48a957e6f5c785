//! What has been fetched of each feed. It belongs to the installation, and to no workspace.

use carryover_kernel::{Digest, Named, Refusal, Result, Sql, Timestamp, Tx};
use sqlx::types::Json;

use crate::rules::Feed;
use crate::rules::harvest::{Harvest, REACH};

/// Of one tender. Some frameworks have thousands.
const LATEST_RELEASES: i64 = 50;

#[derive(sqlx::FromRow)]
pub struct Source {
    feed: Named<Feed>,
    pub harvest: Json<Harvest>,
    pub due_at: Timestamp,
    pub claims: i64,
    number: i64,
}

pub async fn source(tx: &mut Tx, feed: Feed) -> Result<Option<Source>> {
    tx.optional(Sql::new("SELECT * FROM feeds.sources WHERE feed = $2").bind(Named(feed))).await
}

/// Makes it if there is none.
pub async fn lock(tx: &mut Tx, feed: Feed, now: Timestamp) -> Result<Source> {
    let upsert = Sql::new(
        "INSERT INTO feeds.sources AS old (feed, harvest, due_at, claims, number) VALUES ($2, $3, $4, 0, 0)
         ON CONFLICT (feed) DO UPDATE SET claims = old.claims RETURNING *",
    );
    let source =
        tx.optional(upsert.bind(Named(feed)).bind(Json(Harvest::default())).bind(now)).await?;
    source.ok_or_else(|| Refusal::internal("an upsert returned no row"))
}

pub fn save(tx: &mut Tx, source: Source) {
    let update = Sql::new(
        "UPDATE feeds.sources SET harvest = $3, due_at = $4, claims = $5, number = $6 WHERE feed = $2",
    );
    tx.stage(
        update
            .bind(source.feed)
            .bind(source.harvest)
            .bind(source.due_at)
            .bind(source.claims)
            .bind(source.number),
    );
}

/// Adds those that are new, and forgets the old. Hold the source's lock, and save it afterwards.
pub async fn add(
    tx: &mut Tx,
    source: &mut Source,
    releases: Vec<(String, String)>,
    now: Timestamp,
) -> Result<()> {
    let insert = Sql::new(
        "INSERT INTO feeds.releases (feed, number, digest, key, release, fetched_at)
         SELECT $2, $3 + place, digest, key, release, $4
         FROM unnest($5::text[], $6::text[], $7::text[]) WITH ORDINALITY AS new (digest, key, release, place)
         ON CONFLICT (feed, digest) DO NOTHING",
    );
    let insert = insert.bind(Named(source.feed.0)).bind(source.number).bind(now);
    source.number += i64::try_from(releases.len()).unwrap_or_default();
    let digests: Vec<_> = releases.iter().map(|(_, json)| Digest::of(json).to_string()).collect();
    let (keys, texts): (Vec<_>, Vec<_>) = releases.into_iter().unzip();
    tx.execute(insert.bind(digests).bind(keys).bind(texts)).await?;
    tx.execute(Sql::new("DELETE FROM feeds.releases WHERE fetched_at < $2").bind(now - REACH)).await
}

/// The number of each release after that one, and its tender's key.
pub async fn keys_after(
    tx: &mut Tx,
    feed: Feed,
    number: i64,
    rows: i64,
) -> Result<Vec<(i64, String)>> {
    let query = "SELECT number, key FROM feeds.releases WHERE feed = $2 AND number > $3 ORDER BY number LIMIT $4";
    tx.all(Sql::new(query).bind(Named(feed)).bind(number).bind(rows)).await
}

/// All that is kept about those tenders, since a later release may have come before the first.
pub async fn for_each_release(
    tx: &mut Tx,
    feed: Feed,
    keys: Vec<String>,
    mut take: impl FnMut(&str) + Send,
) -> Result<()> {
    let query = Sql::new(
        "SELECT release FROM unnest($3::text[]) AS wanted, LATERAL
             (SELECT release FROM feeds.releases WHERE feed = $2 AND key = wanted ORDER BY number DESC LIMIT $4) AS latest",
    );
    let query = query.bind(Named(feed)).bind(keys).bind(LATEST_RELEASES);
    tx.for_each(query, |(release,): (String,)| take(&release)).await
}
