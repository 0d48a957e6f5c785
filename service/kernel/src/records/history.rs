//! Who changed what, when, and through which interface. Entries are added and never edited.

use schemars::JsonSchema;
use serde::Serialize;
use uuid::Uuid;

use crate::paging::Before;
use crate::records::author::{Actor, Author, Channel};
use crate::text::lines;
use crate::{Id, Result, Sql, Timestamp, Tx, notices};

/// The action of an entry that notes a refusal.
pub(crate) const REFUSED: &str = "refused";
const BEFORE_QUOTATION: &str = "\n\n";

/// A change, as the code that made it describes it. The kernel adds who, when and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    subject: Option<Uuid>,
    description: String,
    stand_in: Option<&'static str>,
}

impl Event {
    /// A change to the workspace as a whole.
    pub fn new(description: impl Into<String>) -> Self {
        Self { subject: None, description: description.into(), stand_in: None }
    }

    /// Files the change under one record too.
    #[must_use]
    pub fn about<T>(self, subject: Id<T>) -> Self {
        Self { subject: Some(subject.uuid()), ..self }
    }

    /// Credits a sample's script, which acts with the credential of the browser that shows it.
    #[must_use]
    pub fn acted_by(self, stand_in: Option<&'static str>) -> Self {
        Self { stand_in, ..self }
    }

    /// Keeps someone's words whole, under the description.
    #[must_use]
    pub fn quoting(self, text: &str) -> Self {
        let text = lines(text).collect::<Vec<_>>().join("\n");
        Self { description: format!("{}{BEFORE_QUOTATION}{text}", self.description), ..self }
    }
}

#[derive(Clone, Debug, Serialize, JsonSchema, sqlx::FromRow)]
pub struct Entry {
    #[serde(skip)]
    id: Id<Entry>,
    #[serde(skip)]
    pub subject_id: Option<Uuid>,
    pub at: Timestamp,
    /// The operation's name, or "refused".
    pub action: String,
    pub description: String,
    #[sqlx(flatten)]
    pub actor: Actor,
    pub interface: Channel,
}

impl Entry {
    /// The interface, in words that follow the actor's name.
    pub fn how(&self) -> &'static str {
        match self.interface {
            Channel::Web => "on the page",
            Channel::Api => "through the API",
            Channel::Mcp => "through MCP",
            Channel::Job => "automatically",
            Channel::Between => "from outside this workspace",
        }
    }

    /// What happened, and the text that the event [quotes](Event::quoting), if any.
    pub fn parts(&self) -> (&str, Option<&str>) {
        // What happened may itself hold someone's words, with a blank line in them.
        let is_whole = |(what, _): &(&str, &str)| what.rfind('“') <= what.rfind('”');
        let parts = self.description.split_once(BEFORE_QUOTATION).filter(is_whole);
        parts.map_or((&self.description, None), |(what, quotation)| (what, Some(quotation)))
    }

    pub fn position(&self) -> Before {
        Before(self.at, self.id.uuid())
    }
}

/// Joins the write that it describes. Operations go through [`Call::record`](crate::Call::record).
pub(crate) fn insert(action: &'static str, event: Event, author: Author, now: Timestamp) -> Sql {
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
    .bind(author.credential)
    .bind(author.actor.role)
    .bind(event.stand_in.map_or(author.actor.name, Into::into))
    .bind(author.channel)
}

macro_rules! newest_entries_where {
    ($filter:literal) => {
        concat!(
            "SELECT id, subject_id, at, action, description, actor_role, actor_name, interface FROM history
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

/// Those of a record's entries whose descriptions begin in one of these ways.
pub async fn beginning_with<T>(
    tx: &mut Tx,
    subject: Id<T>,
    beginnings: &'static [&'static str],
    Before(at, id): Before,
    rows: i64,
) -> Result<Vec<Entry>> {
    let query = Sql::new(newest_entries_where!("subject_id = $5 AND description ^@ ANY ($6)"));
    tx.all(query.bind(at).bind(id).bind(rows).bind(subject.uuid()).bind(beginnings)).await
}

pub async fn latest<T>(tx: &mut Tx, subject: Id<T>, rows: i64) -> Result<Vec<Entry>> {
    of(tx, subject, Before::default(), rows).await
}

/// Whether the event's record has had so many refusals in a row that one more would be noise.
pub(crate) async fn has_enough_refusals(tx: &mut Tx, event: &Event) -> Result<bool> {
    const IN_A_ROW: u8 = 5;
    let subject = Id::<()>::from_uuid(event.subject.unwrap_or_default());
    let newest = latest(tx, subject, IN_A_ROW.into()).await?;
    Ok(newest.iter().filter(|entry| entry.action == REFUSED).count() == usize::from(IN_A_ROW))
}

/// Deletes a record's entries and notices along with the record, since they quote it.
pub fn forget<T>(tx: &mut Tx, subject: Id<T>) {
    notices::forget(tx, subject);
    tx.stage(
        Sql::new("DELETE FROM history WHERE workspace_id = $1 AND subject_id = $2")
            .bind(subject.uuid()),
    );
}

/// A mark that moves whenever the workspace changes.
pub(crate) fn version() -> Sql {
    Sql::new("SELECT id FROM history WHERE workspace_id = $1 ORDER BY at DESC, id DESC LIMIT 1")
}
