//! Imported and subscribed calendars.

use carryover_icalendar::{Pairing, Reading, Series};
use carryover_kernel::{Id, Result, Sql, Timestamp, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::events;
use crate::rules::EventId;

pub type CalendarId = Id<Calendar>;

#[derive(Clone, Debug, PartialEq, sqlx::FromRow)]
pub struct Calendar {
    pub id: CalendarId,
    pub name: String,
    pub adult: Option<String>,
    /// Of a subscription. The rest of its address is a secret.
    pub host: Option<String>,
    /// When the copy that is held was read.
    pub read_at: Option<Timestamp>,
    /// Why the last refresh failed, if it did.
    pub failure: Option<String>,
    /// The first few.
    #[sqlx(json)]
    pub unread: Vec<UnreadEvent>,
    pub unread_total: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct UnreadEvent {
    pub title: String,
    pub line: usize,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Counts {
    /// That the calendar now has. A repeating one counts once.
    pub events: usize,
    /// New, or different from before.
    pub changed: usize,
    pub removed: usize,
}

pub async fn all(tx: &mut Tx) -> Result<Vec<Calendar>> {
    tx.all(Sql::new(
        "SELECT id, name, adult, host, read_at, failure, unread, unread_total FROM household_calendars
         WHERE workspace_id = $1 ORDER BY id",
    ))
    .await
}

pub fn save(tx: &mut Tx, calendar: &Calendar) {
    let Calendar { id, name, adult, host, read_at, failure, unread, unread_total } =
        calendar.clone();
    let upsert = Sql::new(
        "INSERT INTO household_calendars (workspace_id, id, name, adult, host, read_at, failure, unread, unread_total)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (workspace_id, id) DO UPDATE
         SET name = $3, adult = $4, host = $5, read_at = $6, failure = $7, unread = $8, unread_total = $9",
    );
    let upsert = upsert.bind(id).bind(name).bind(adult).bind(host).bind(read_at).bind(failure);
    tx.stage(upsert.bind(Json(unread)).bind(unread_total));
}

pub fn delete(tx: &mut Tx, id: CalendarId) {
    tx.stage(
        Sql::new("DELETE FROM household_calendars WHERE workspace_id = $1 AND id = $2").bind(id),
    );
}

pub async fn sizes(tx: &mut Tx) -> Result<Vec<(Option<CalendarId>, i64)>> {
    tx.all(Sql::new(
        "SELECT calendar_id, count(*) FROM household_events WHERE workspace_id = $1 GROUP BY 1",
    ))
    .await
}

/// An event keeps its row, and so its marks and its cover. One that can no longer be read keeps its last good form.
pub async fn replace_events(tx: &mut Tx, calendar: &Calendar, reading: Reading) -> Result<Counts> {
    let query = "SELECT id, uid, series FROM household_events
                 WHERE workspace_id = $1 AND calendar_id = $2 ORDER BY id";
    let rows: Vec<(EventId, String, Json<Series>)> =
        tx.all(Sql::new(query).bind(calendar.id)).await?;
    let (ids, known): (Vec<_>, Vec<_>) =
        rows.into_iter().map(|(id, uid, Json(series))| (id, (uid, series))).unzip();
    let Pairing { pairs, stays } = Pairing::of(&known, &reading);

    let gone: Vec<_> =
        ids.iter().zip(stays).filter(|(_, stays)| !stays).map(|(id, _)| *id).collect();
    let removed = gone.len();
    let delete = "DELETE FROM household_events WHERE workspace_id = $1 AND id = ANY ($2)";
    tx.execute(Sql::new(delete).bind_many(gone)).await?;

    let renamed = pairs.into_iter().zip(&reading.events).filter_map(|(pair, (uid, _))| {
        let (id, (old_uid, _)) = ids.get(pair?).zip(known.get(pair?))?;
        (old_uid != uid).then(|| (*id, uid.clone()))
    });
    rename(tx, renamed.unzip()).await?;

    let (uids, series): (Vec<_>, Vec<_>) = reading.events.into_iter().unzip();
    let upsert = Sql::new(
        "WITH saved AS (
             INSERT INTO household_events AS e (workspace_id, calendar_id, adult, id, uid, series, starts_at, ends_at)
             SELECT $1, $2, $3, * FROM unnest($4::uuid[], $5::text[], $6::jsonb[], $7::timestamptz[], $8::timestamptz[])
             ON CONFLICT (workspace_id, calendar_id, uid) DO UPDATE
             SET series = excluded.series, starts_at = excluded.starts_at, ends_at = excluded.ends_at,
                 adult = excluded.adult
             WHERE (e.series, e.adult) IS DISTINCT FROM (excluded.series, excluded.adult) RETURNING 1)
         SELECT count(*) FROM saved",
    );
    let (events, ids): (_, Vec<_>) =
        (uids.len(), uids.iter().map(|_| EventId::generate()).collect());
    let (starts, ends): (Vec<_>, Vec<_>) = series.iter().map(events::bounds).unzip();
    let upsert = upsert.bind(calendar.id).bind(calendar.adult.clone()).bind(ids).bind(uids);
    let changed = tx
        .count(
            upsert.bind(series.into_iter().map(Json).collect::<Vec<_>>()).bind(starts).bind(ends),
        )
        .await?;
    events::check_room_for(events::count(tx).await?)?;
    Ok(Counts { events, changed, removed })
}

/// In two steps, since two events may swap their uids and no two rows may share one.
async fn rename(tx: &mut Tx, (ids, uids): (Vec<EventId>, Vec<String>)) -> Result<()> {
    if ids.is_empty() {
        return Ok(());
    }
    let clear = "UPDATE household_events SET uid = NULL WHERE workspace_id = $1 AND id = ANY ($2)";
    tx.execute(Sql::new(clear).bind_many(ids.clone())).await?;
    let set = "UPDATE household_events e SET uid = new.uid
               FROM unnest($2::uuid[], $3::text[]) AS new (id, uid)
               WHERE e.workspace_id = $1 AND e.id = new.id";
    tx.execute(Sql::new(set).bind_many(ids).bind(uids)).await.map(drop)
}
