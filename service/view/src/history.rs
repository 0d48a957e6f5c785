//! The page that lists all that has happened to one record.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::Cursor;
use carryover_kernel::{Call, Id, Result};

use super::{Screen, Visit, parts};

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    visit: &'a Visit,
    title: &'a str,
    sample: bool,
    path: &'a str,
    history: Vec<Entry>,
    older: Option<Cursor>,
}

/// `path` leads back to the record.
pub async fn history_page<T>(
    call: &mut Call,
    visit: &Visit,
    id: Id<T>,
    title: &str,
    sample: bool,
    path: &str,
) -> Result<Screen> {
    let paging = visit.paging();
    let rows = history::of(&mut call.tx, id, paging.position()?.unwrap_or_default(), paging.rows())
        .await?;
    let (history, older) = paging.page(&(), rows, Entry::position);
    Screen::new(
        format!("History of {title}"),
        &HistoryPage { visit, title, sample, path, history, older },
    )
}
