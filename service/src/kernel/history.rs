//! Who changed what, when, and through which interface. Entries are added and never edited.

use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use super::paging::Before;
use super::{Caller, Id, Instant, Interface, Result, Role, Sql, Tx};

/// The action of an entry that notes a refusal.
pub(super) const REFUSED: &str = "refused";

/// A change, as the code that made it describes it. The kernel adds who, when and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    subject: Option<Uuid>,
    description: String,
}

impl Event {
    /// A change to the workspace as a whole.
    pub fn new(description: impl Into<String>) -> Self {
        Self { subject: None, description: description.into() }
    }

    /// Files the change under one record too.
    #[must_use]
    pub fn about<T>(self, subject: Id<T>) -> Self {
        Self { subject: Some(subject.uuid()), ..self }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Entry {
    #[serde(skip)]
    id: Id<Entry>,
    pub at: Instant,
    /// The operation's name, or "refused".
    pub action: String,
    pub description: String,
    #[sqlx(flatten)]
    pub actor: Actor,
    pub interface: Interface,
}

#[derive(Clone, Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Actor {
    #[sqlx(rename = "actor_role")]
    pub role: Role,
    /// The device or assistant.
    #[sqlx(rename = "actor_name")]
    pub name: String,
}

impl Entry {
    /// The interface, in words that follow the actor's name.
    pub fn how(&self) -> &'static str {
        match self.interface {
            Interface::Web => "on the page",
            Interface::Api => "through the API",
            Interface::Mcp => "through MCP",
        }
    }

    pub fn position(&self) -> Before {
        Before(self.at, self.id.uuid())
    }
}

/// Joins the write that it describes. Operations go through [`Call::record`](super::Call::record).
pub fn insert(action: &'static str, event: Event, caller: &Caller, now: Instant) -> Sql {
    Sql::new(
        "INSERT INTO history (workspace_id, at, id, subject_id, action, description,
                              actor_id, actor_role, actor_name, interface)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
    )
    .bind(now)
    .bind(Id::<Entry>::generate())
    .bind(event.subject)
    .bind(action)
    .bind(event.description)
    .bind(caller.credential)
    .bind(caller.role)
    .bind(caller.name.clone())
    .bind(caller.interface)
}

macro_rules! newest_entries_where {
    ($filter:literal) => {
        concat!(
            "SELECT id, at, action, description, actor_role, actor_name, interface FROM history
             WHERE workspace_id = $1 AND (at, id) < ($2, $3) AND ",
            $filter,
            " ORDER BY at DESC, id DESC LIMIT $4"
        )
    };
}

pub async fn of_workspace(tx: &mut Tx, Before(at, id): Before, rows: i64) -> Result<Vec<Entry>> {
    tx.all(Sql::new(newest_entries_where!("true")).bind(at).bind(id).bind(rows)).await
}

pub async fn of<T>(
    tx: &mut Tx,
    subject: Id<T>,
    Before(at, id): Before,
    rows: i64,
) -> Result<Vec<Entry>> {
    let query = Sql::new(newest_entries_where!("subject_id = $5"));
    tx.all(query.bind(at).bind(id).bind(rows).bind(subject.uuid())).await
}

/// Whether the event's record has had so many refusals in a row that one more would be noise.
pub(super) async fn has_enough_refusals(tx: &mut Tx, event: &Event) -> Result<bool> {
    const IN_A_ROW: u8 = 5;
    let subject = Id::<()>::from_uuid(event.subject.unwrap_or_default());
    let newest = of(tx, subject, Before::default(), IN_A_ROW.into()).await?;
    Ok(newest.iter().filter(|entry| entry.action == REFUSED).count() == usize::from(IN_A_ROW))
}

/// Deletes a record's entries along with the record, since they quote it.
pub fn forget<T>(tx: &mut Tx, subject: Id<T>) {
    tx.stage(
        Sql::new("DELETE FROM history WHERE workspace_id = $1 AND subject_id = $2")
            .bind(subject.uuid()),
    );
}

/// A mark that moves whenever the workspace changes.
pub async fn version(tx: &mut Tx) -> Result<Uuid> {
    let newest = "SELECT id FROM history WHERE workspace_id = $1 ORDER BY at DESC, id DESC LIMIT 1";
    Ok(tx.value(Sql::new(newest)).await?.unwrap_or_default())
}
