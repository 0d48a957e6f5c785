//! When something that a person relies on stops being true, and not by their own hand, they are told.
//!
//! A domain raises a notice in the transaction of that change. It then waits in the inbox until the
//! domain finds its cause mended, it runs out, or someone dismisses it.

use std::collections::HashMap;

use uuid::Uuid;

use crate::{Call, Id, Result, Sql, Timestamp, Tx};

pub type NoticeId = Id<Notice>;

/// One thing that can happen to a record. A record has at most one notice of each kind.
#[derive(Debug, PartialEq, Eq)]
pub struct NoticeKind {
    pub domain: &'static str,
    /// Stored in the rows, so it never changes.
    pub name: &'static str,
}

/// What a domain has to tell.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub kind: &'static NoticeKind,
    pub subject: Uuid,
    /// The same for as long as it is the same news, which is told only once.
    pub cause: String,
    /// A word or two.
    pub state: &'static str,
    /// What goes into email and to a webhook. It is a literal, so it can hold nothing private.
    pub line: &'static str,
    pub title: String,
    /// What has happened, and what that leaves to do. The most important comes first.
    pub text: String,
    pub path: String,
    pub sample: bool,
    /// Nothing has gone wrong, so it comes after the rest.
    pub is_mild: bool,
    /// Whoever caused it meant just this, so only the others have it in their inbox.
    pub is_deliberate: bool,
    /// Things are as they first were, which is news only to those who were told otherwise.
    pub is_correction: bool,
    /// The time of the run or the deadline that it is about.
    pub concerns: Option<Timestamp>,
    /// For what time alone will bring about.
    pub shows_from: Option<Timestamp>,
    pub expires_at: Option<Timestamp>,
}

impl NoticeKind {
    /// A notice that lacks only its words.
    pub fn about<T>(
        &'static self,
        subject: Id<T>,
        title: &str,
        sample: bool,
        path: String,
    ) -> Notice {
        Notice {
            kind: self,
            subject: subject.uuid(),
            cause: String::new(),
            state: "",
            line: "",
            title: title.into(),
            text: String::new(),
            path,
            sample,
            is_mild: false,
            is_deliberate: false,
            is_correction: false,
            concerns: None,
            shows_from: None,
            expires_at: None,
        }
    }

    /// For whoever else relied on a record that the caller has just deleted. Its id is not kept.
    pub fn raise_deletion(&'static self, call: &mut Call, title: &str) {
        let notice = self.about(NoticeId::generate(), title, false, format!("/{}", self.domain));
        let text = format!("{} deleted it.", call.caller.name);
        let notice = notice.saying("Deleted", "Some work that you share was deleted", text);
        Notice { is_deliberate: true, ..notice }.raise(&mut call.tx, call.now);
    }

    pub fn mend<T>(&self, tx: &mut Tx, subject: Id<T>) {
        let delete =
            "DELETE FROM notices WHERE workspace_id = $1 AND subject_id = $2 AND kind = $3";
        tx.stage(Sql::new(delete).bind(subject.uuid()).bind(self.name));
    }
}

impl Notice {
    #[must_use]
    pub fn saying(self, state: &'static str, line: &'static str, text: impl Into<String>) -> Self {
        Self { state, line, text: text.into(), cause: state.into(), ..self }
    }

    /// Does nothing if the same news has been raised already, even if it was dismissed.
    pub fn raise(self, tx: &mut Tx, now: Timestamp) {
        let shows_from = self.shows_from.filter(|from| *from > now);
        // What time brings about is nobody's doing.
        let raised_by = tx.person.clone().filter(|_| shows_from.is_none());
        let upsert = Sql::new(
            "INSERT INTO notices AS old (workspace_id, subject_id, kind, id, domain, cause, state, line, title, text,
                 path, sample, is_mild, is_deliberate, raised_by, concerns, shows_from, expires_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
             ON CONFLICT (workspace_id, subject_id, kind) DO UPDATE
             SET id = $4, cause = $6, state = $7, line = $8, title = $9, text = $10, path = $11, is_mild = $13,
                 is_deliberate = $14, raised_by = $15, concerns = $16, shows_from = $17, expires_at = $18,
                 dismissed_at = NULL
             WHERE old.cause <> $6",
        );
        let upsert = upsert.bind(self.subject).bind(self.kind.name).bind(NoticeId::generate());
        let upsert =
            upsert.bind(self.kind.domain).bind(self.cause).bind(self.state).bind(self.line);
        let upsert = upsert.bind(self.title).bind(self.text).bind(self.path).bind(self.sample);
        let upsert = upsert.bind(self.is_mild).bind(self.is_deliberate).bind(raised_by);
        tx.stage(upsert.bind(self.concerns).bind(shows_from.unwrap_or(now)).bind(self.expires_at));
    }

    /// It is the same news, so nobody is told again.
    fn reword(self, tx: &mut Tx, id: Uuid) {
        let update = "UPDATE notices SET line = $3, title = $4, text = $5 WHERE workspace_id = $1 AND id = $2";
        tx.stage(Sql::new(update).bind(id).bind(self.line).bind(self.title).bind(self.text));
    }
}

#[derive(sqlx::FromRow)]
struct Stored {
    subject_id: Uuid,
    kind: String,
    id: Uuid,
    cause: String,
    title: String,
    text: String,
    shows_from: Timestamp,
}

/// Makes these the workspace's only notices of those kinds. For a domain whose rules say, of any
/// state, all that should stand.
pub async fn reconcile(
    tx: &mut Tx,
    kinds: &[&'static NoticeKind],
    standing: Vec<Notice>,
    now: Timestamp,
) -> Result<()> {
    let query = "SELECT subject_id, kind, id, cause, title, text, shows_from FROM notices WHERE workspace_id = $1 AND kind = ANY ($2)";
    let names: Vec<_> = kinds.iter().map(|kind| kind.name).collect();
    let rows: Vec<Stored> = tx.all(Sql::new(query).bind(names)).await?;
    let mut stored: HashMap<_, _> =
        rows.into_iter().map(|row| ((row.subject_id, row.kind.clone()), row)).collect();
    let ahead = |at: Option<Timestamp>| at.filter(|at| *at > now);
    for notice in standing {
        match stored.remove(&(notice.subject, notice.kind.name.into())) {
            None if notice.is_correction => continue,
            Some(old) if ahead(Some(old.shows_from)) != ahead(notice.shows_from) => {
                notice.kind.mend::<()>(tx, Id::from_uuid(notice.subject));
                tx.flush().await?;
                notice.raise(tx, now);
            }
            Some(old) if old.cause == notice.cause => {
                if old.title == notice.title && old.text == notice.text {
                    continue;
                }
                notice.reword(tx, old.id);
            }
            _ => notice.raise(tx, now),
        }
        tx.flush().await?;
    }
    if stored.is_empty() {
        return Ok(());
    }
    let mended = stored.into_values().map(|row| row.id).collect();
    let delete = Sql::new("DELETE FROM notices WHERE workspace_id = $1 AND id = ANY ($2)");
    tx.execute(delete.bind_many(mended)).await
}

/// Deletes a record's notices along with the record.
pub fn forget<T>(tx: &mut Tx, subject: Id<T>) {
    let delete = Sql::new("DELETE FROM notices WHERE workspace_id = $1 AND subject_id = $2");
    tx.stage(delete.bind(subject.uuid()));
}

pub fn forget_sample(tx: &mut Tx, domain: &'static str) {
    let delete = Sql::new("DELETE FROM notices WHERE workspace_id = $1 AND domain = $2 AND sample");
    tx.stage(delete.bind(domain));
}

/// A notice as it is stored.
#[derive(sqlx::FromRow)]
pub struct Raised {
    pub id: NoticeId,
    pub subject_id: Id<()>,
    pub domain: String,
    pub state: String,
    pub line: String,
    pub title: String,
    pub text: String,
    pub path: String,
    pub sample: bool,
    pub is_mild: bool,
    /// The person, unless it was an assistant, another workspace or time.
    pub raised_by: Option<String>,
    pub concerns: Option<Timestamp>,
    pub shows_from: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub dismissed_at: Option<Timestamp>,
}

/// Those that wait for anyone. `$2` is the time.
macro_rules! from_waiting {
    () => {
        " FROM notices WHERE workspace_id = $1 AND dismissed_at IS NULL AND shows_from <= $2
          AND coalesce(expires_at > $2, true)"
    };
}

pub const COUNT: &str = concat!("SELECT count(*)", from_waiting!());

/// `$3` is the person, or null for anyone.
macro_rules! of_waiting {
    ($what:literal, $rest:literal) => {
        Sql::new(concat!(
            "SELECT ",
            $what,
            from_waiting!(),
            " AND NOT coalesce(is_deliberate AND raised_by = $3, false)",
            $rest
        ))
    };
}

/// How many wait for that person in each domain that has any, and when the first of them runs out.
pub async fn count(
    tx: &mut Tx,
    person: &str,
    now: Timestamp,
) -> Result<Vec<(String, i64, Option<Timestamp>)>> {
    let query = of_waiting!("domain, count(*), min(expires_at)", " GROUP BY domain");
    tx.all(query.bind(now).bind(person.to_owned())).await
}

/// The most pressing first. With no person, those that wait for anyone.
pub async fn waiting(
    tx: &mut Tx,
    (domain, person): (&'static str, Option<&str>),
    now: Timestamp,
    rows: i64,
) -> Result<Vec<Raised>> {
    let query =
        of_waiting!("*", " AND domain = $4 ORDER BY is_mild, expires_at, shows_from DESC LIMIT $5");
    tx.all(query.bind(now).bind(person.map(str::to_owned)).bind(domain).bind(rows)).await
}

/// The bad news whose link leads to that page.
pub async fn on_page(call: &mut Call, path: &str) -> Result<Vec<Raised>> {
    let query = of_waiting!("*", " AND path = $4 AND NOT is_mild ORDER BY shows_from DESC LIMIT 5");
    call.tx.all(query.bind(call.now).bind(call.caller.person.clone()).bind(path.to_owned())).await
}

/// When time alone will next bring one up.
pub async fn next_to_show(tx: &mut Tx, now: Timestamp) -> Result<Option<Timestamp>> {
    let query = "SELECT shows_from FROM notices WHERE workspace_id = $1 AND shows_from > $2 ORDER BY 1 LIMIT 1";
    tx.value(Sql::new(query).bind(now)).await
}

pub async fn lock(tx: &mut Tx, id: NoticeId) -> Result<Option<Raised>> {
    let query = "SELECT * FROM notices WHERE workspace_id = $1 AND id = $2 FOR UPDATE";
    tx.optional(Sql::new(query).bind(id)).await
}

pub fn dismiss(tx: &mut Tx, id: NoticeId, now: Timestamp) {
    let update = "UPDATE notices SET dismissed_at = $3 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(id).bind(now));
}

/// Call this before another person arrives, to whom nothing that one did while alone is news.
pub fn dismiss_what_was_done_alone(tx: &mut Tx, now: Timestamp) {
    let update = "UPDATE notices n SET dismissed_at = $2
                  WHERE workspace_id = $1 AND dismissed_at IS NULL AND is_deliberate AND raised_by IS NOT NULL AND NOT EXISTS
                      (SELECT FROM credentials c WHERE c.workspace_id = $1 AND c.role = 'owner' AND c.person <> n.raised_by)";
    tx.stage(Sql::new(update).bind(now));
}

pub fn dismiss_mild(tx: &mut Tx, now: Timestamp) {
    tx.stage(
        Sql::new("UPDATE notices SET dismissed_at = $2 WHERE workspace_id = $1 AND is_mild")
            .bind(now),
    );
}

/// Whether news of a change would reach that person when no page is open.
pub async fn can_reach(tx: &mut Tx, person: &str) -> Result<bool> {
    let count =
        "SELECT count(*) FROM channels WHERE workspace_id = $1 AND person = $2 AND is_confirmed
                 AND 'changes' = ANY (topics) AND failure IS NULL";
    Ok(tx.count(Sql::new(count).bind(person.to_owned())).await? > 0)
}
