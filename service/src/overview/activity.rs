//! The history of all the domains as one feed, each entry with the record that it is about.

use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Cursor, Paging};
use carryover_kernel::{Result, Sql, Tx};
use uuid::Uuid;

use crate::domains::{DOMAINS, Domain};

pub struct Feed {
    pub entries: Vec<Entry>,
    pub older: Option<Cursor>,
    subjects: Vec<(&'static Domain, Subject)>,
}

#[derive(sqlx::FromRow)]
pub struct Subject {
    id: Uuid,
    pub title: String,
    pub path: String,
    pub sample: bool,
}

impl Feed {
    pub async fn read(tx: &mut Tx, paging: &Paging) -> Result<Self> {
        let rows = history::of_workspace(tx, paging.position()?.unwrap_or_default(), paging.rows())
            .await?;
        let (entries, older) = paging.by_count(rows, Entry::position);
        let ids: Vec<Uuid> = entries.iter().filter_map(|entry| entry.subject_id).collect();
        let mut subjects = Vec::new();
        for domain in DOMAINS.iter().filter(|_| !ids.is_empty()) {
            let found: Vec<Subject> =
                tx.all(Sql::new(domain.overview.subjects).bind(ids.clone())).await?;
            subjects.extend(found.into_iter().map(|subject| (domain, subject)));
        }
        Ok(Self { entries, older, subjects })
    }

    /// `None` for a change to the workspace as a whole.
    pub fn subject_of(&self, entry: &Entry) -> Option<&(&'static Domain, Subject)> {
        self.subjects.iter().find(|(_, subject)| Some(subject.id) == entry.subject_id)
    }
}
