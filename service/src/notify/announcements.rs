//! All that is worth a message just now. It is read afresh before each is sent, so nothing goes out
//! that has ceased to matter.

use carryover_kernel::paging::ALL_ROWS;
use carryover_kernel::text::sample_label;
use carryover_kernel::{Result, Timestamp, Tx, notices};
use carryover_view::{Item, Upcoming};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store;
use crate::domains::DOMAINS;
use crate::overview::census::{Census, List};
use crate::overview::{self, inbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Questions,
    Changes,
    Reminders,
}

impl Topic {
    pub const ALL: [Self; 3] = [Self::Questions, Self::Changes, Self::Reminders];

    pub fn name(self) -> &'static str {
        match self {
            Self::Questions => "questions",
            Self::Changes => "changes",
            Self::Reminders => "reminders",
        }
    }
}

pub struct Announcement {
    /// The same for as long as it is the same news.
    pub key: String,
    pub topic: Topic,
    /// A sentence that holds nothing private.
    pub line: String,
    pub concerns: Option<Timestamp>,
    /// The person whose doing it is.
    pub by: Option<String>,
    /// Its words are for push alone, which is encrypted.
    pub item: Item,
}

pub struct Due {
    pub announcements: Vec<Announcement>,
    /// When time alone will add one.
    pub next_at: Option<Timestamp>,
}

impl Announcement {
    pub fn new(key: String, topic: Topic, line: &str, item: Item) -> Self {
        let line = format!("{line}{}.", sample_label(item.sample));
        Self { key, topic, line, concerns: None, by: None, item }
    }
}

pub async fn due(tx: &mut Tx, now: Timestamp) -> Result<Due> {
    let domains: Vec<_> = DOMAINS.iter().collect();
    let census = Census::take(&[List::Inbox, List::ComingUp], &domains, tx, now).await?;
    let questions = inbox::questions(&census, tx, now, ALL_ROWS).await?.first;
    let authors =
        store::authors(tx, questions.iter().filter_map(|(_, it)| it.caused_at).collect()).await?;
    let mut announcements = Vec::new();
    for (_, question) in questions {
        let by = question.caused_at.and_then(|at| authors.get(&at).cloned());
        let announcement =
            Announcement::new(question.key, Topic::Questions, question.line, question.item);
        announcements.push(Announcement { by, ..announcement });
    }
    for domain in domains.iter().filter(|_| census.has_notices) {
        for notice in notices::waiting(tx, (domain.name, None), now, ALL_ROWS).await? {
            let (key, line) = (notice.id.to_string(), notice.line.clone());
            let (by, concerns) = (notice.raised_by.clone(), notice.concerns);
            let announcement =
                Announcement::new(key, Topic::Changes, &line, inbox::item_of(notice));
            announcements.push(Announcement { by, concerns, ..announcement });
        }
    }
    let upcoming = overview::coming_up(&census, tx, now).await?;
    let reminders = upcoming.iter().flat_map(|(_, each)| &each.reminders).filter(|at| **at > now);
    let next_at = reminders.copied().chain(notices::next_to_show(tx, now).await?).min();
    announcements.extend(upcoming.into_iter().filter_map(|(_, each)| reminder(each, now)));
    Ok(Due { announcements, next_at })
}

/// The latest that has fallen due. An earlier one that was missed is not made up for.
fn reminder(
    Upcoming { key, at, reminders, line, item }: Upcoming,
    now: Timestamp,
) -> Option<Announcement> {
    let due_at = reminders.into_iter().rfind(|due_at| *due_at <= now)?;
    let (key, item) =
        (format!("{key} {}", due_at.timestamp()), Item { expires_at: Some(at), ..item });
    let announcement = Announcement::new(key, Topic::Reminders, &format!("Reminder: {line}"), item);
    Some(Announcement { concerns: Some(at), ..announcement })
}
