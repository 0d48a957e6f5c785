//! Holding a file against the opportunities that are stored, a batch at a time.

use std::collections::HashMap;

use carryover_kernel::{Id, Refusal, Result};

use crate::change::Change;
use crate::import::{
    Answers, Contents, Context, LARGEST_FILE, Layout, Plan, Question, Reading, Report, Trouble,
};
use crate::money::Currency;
use crate::rules::{check_room, too_many};
use crate::sample;
use crate::store::{layouts, opportunities};

const ROWS_AT_ONCE: usize = 500;

pub struct File {
    pub name: String,
    pub contents: Contents,
    pub answers: Answers,
    /// Its answers then hold all that was remembered, so that nothing later can change its reading.
    pub was_previewed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Dry,
    /// Unless it comes to an [`Outcome`], the transaction must be rolled back.
    Saving,
}

pub struct Outcome {
    pub report: Report,
    pub layout: Option<Layout>,
    /// The commonest among those that are written.
    pub currency: Option<Currency>,
}

/// What must be answered before the file can be read.
type Questions = Vec<Question>;

pub async fn go_through(
    change: &mut Change<'_>,
    file: &File,
    pass: Pass,
) -> Result<Result<Outcome, Questions>> {
    let Reading { notices, skipped, notes, layout } = match read(change, file).await? {
        Ok(reading) => reading,
        Err(questions) => return Ok(Err(questions)),
    };
    let (zone, now, tx) = (change.call.zone(), change.call.now, &mut change.call.tx);
    let (stored, mut plan) = (opportunities::count(tx).await?, Plan::new(skipped, notes));
    let mut notices = notices.into_iter().peekable();
    while notices.peek().is_some() {
        let batch: Vec<_> = notices.by_ref().take(ROWS_AT_ONCE).collect();
        let keys = batch.iter().map(|notice| notice.key.clone()).collect();
        let mut known = opportunities::by_key(tx, keys).await?;
        let writes = batch.into_iter().filter_map(|notice| {
            let old = known.remove(&notice.key);
            plan.take(notice, old, (&zone, now), Id::generate)
        });
        let writes = writes.collect();
        if pass == Pass::Saving {
            opportunities::save_imported(tx, writes, &change.desk.fit).await?;
        }
    }
    let (currency, report) = (plan.commonest_currency(), plan.into_report());
    check_room(stored + report.added)?;
    match &layout {
        // References alone can update tenders, but new ones need titles.
        Some(layout) if report.added > 0 && layout.may_hide_titles() => {
            return Ok(Err(vec![layout.question("No column is plainly the new tenders' titles.")]));
        }
        Some(layout) if !layout.chosen.is_empty() => layouts::remember(tx, layout, change.call.now),
        _ => {}
    }
    Ok(Ok(Outcome { report, layout, currency }))
}

pub fn check_size(file: &File) -> Result<()> {
    let fits = file.contents.bytes().len() <= LARGEST_FILE;
    if fits { Ok(()) } else { Err(Refusal::too_large("file", LARGEST_FILE)) }
}

async fn read(change: &mut Change<'_>, file: &File) -> Result<Result<Reading, Questions>> {
    sample::check_absent(&change.desk)?;
    check_size(file)?;
    let (zone, tx) = (change.call.zone(), &mut change.call.tx);
    let context = Context {
        file_name: file.name.clone(),
        zone,
        usual_currency: change.desk.currency,
        answers: file.answers.clone(),
        remembered: if file.was_previewed { HashMap::new() } else { layouts::all(tx).await? },
    };
    match file.contents.read(&context) {
        Ok(reading) => Ok(Ok(reading)),
        Err(Trouble::Unclear(questions)) => Ok(Err(questions)),
        Err(Trouble::Misanswered(field, problem)) => Err(Refusal::invalid(field, problem)),
        Err(Trouble::TooMany) => Err(too_many()),
        Err(Trouble::Unreadable(why)) => {
            Err(Refusal::unreadable(format!("{why} Nothing was imported."))
                .with("field", "content"))
        }
    }
}
