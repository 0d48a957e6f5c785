//! The owner's own changes to a written draft.

use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::briefings::{Locked, Saved, reply, save};
use super::drafting::{check_all, redraft, take_back_confirmation, write_composed};
use crate::rules::{
    Briefing, Composition, Direction, Heading, SourceId, StatementId, Survey, Wording,
};
use crate::store::{compositions, sources, survey};

/// `change` says what it did.
async fn edit(
    call: &mut Call,
    mut briefing: Briefing,
    change: impl FnOnce(&mut Composition) -> Result<String>,
) -> Result<Reply<Saved>> {
    let Survey { composition, sources, .. } = survey::of(&mut call.tx, &briefing).await?;
    let before = composition.ok_or_else(|| {
        let message = "This draft is the notes as they are, so it has no statements to edit.";
        Refusal::conflict("not_written", message).advising("Call redraft_briefing with written.")
    })?;
    let mut composition = before.clone();
    let happened = change(&mut composition)?;
    if composition == before {
        return reply(call, &briefing, "Nothing needed changing", ()).await;
    }
    take_back_confirmation(call, &briefing, "its wording");
    briefing.reopen(call.now);
    check_all(&mut call.tx, &mut briefing).await?;
    write_composed(&mut call.tx, &mut briefing, composition, &sources);
    save(call, &briefing, &happened, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct SaveStatement {
    /// Its id. Leave it out to add one.
    statement: Option<StatementId>,
    /// The section to put it in, which is made if need be.
    heading: Option<Heading>,
    text: Option<Wording>,
}

pub async fn save_statement(
    call: &mut Call,
    (input, found): Locked<SaveStatement>,
) -> Result<Reply<Saved>> {
    let briefing = input.admitted(found, None, call)?;
    let SaveStatement { statement, heading, text } = input.change;
    let (heading, text) = (heading.as_deref(), text.as_deref());
    edit(call, briefing, |composition| match (statement, heading, text) {
        (Some(id), ..) => composition.save(id, heading, text).map(|()| "Edited a statement".into()),
        (None, Some(heading), Some(text)) => {
            composition.add_words(heading, text).map(|()| format!("Added {}", quoted(text)))
        }
        (None, None, _) => Err(Refusal::invalid("heading", "is required")),
        (None, _, None) => Err(Refusal::invalid("text", "is required")),
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
pub struct RemoveStatement {
    statement: StatementId,
}

pub async fn remove_statement(
    call: &mut Call,
    (input, found): Locked<RemoveStatement>,
) -> Result<Reply<Saved>> {
    let (briefing, id) = (input.admitted(found, None, call)?, input.change.statement);
    edit(call, briefing, |it| Ok(format!("Removed {}", quoted(&it.remove(id)?)))).await
}

#[derive(Deserialize, JsonSchema)]
pub struct MoveStatement {
    statement: StatementId,
    direction: Direction,
}

pub async fn move_statement(
    call: &mut Call,
    (input, found): Locked<MoveStatement>,
) -> Result<Reply<Saved>> {
    let briefing = input.admitted(found, None, call)?;
    let MoveStatement { statement, direction } = input.change;
    let change = |it: &mut Composition| it.move_statement(statement, direction);
    edit(call, briefing, |it| change(it).map(|()| "Moved a statement".into())).await
}

#[derive(Deserialize, JsonSchema)]
pub struct EditSection {
    /// Its heading now.
    section: Heading,
    heading: Option<Heading>,
    direction: Option<Direction>,
}

pub async fn edit_section(
    call: &mut Call,
    (input, found): Locked<EditSection>,
) -> Result<Reply<Saved>> {
    let briefing = input.admitted(found, None, call)?;
    let EditSection { section, heading, direction } = input.change;
    edit(call, briefing, |composition| {
        direction.map_or(Ok(()), |direction| composition.move_section(&section, direction))?;
        heading.map_or(Ok(()), |heading| composition.rename_section(&section, &heading))?;
        Ok(format!("Changed the section {}", quoted(&section)))
    })
    .await
}

#[derive(Deserialize, JsonSchema)]
pub struct AddBlock {
    source_id: SourceId,
    #[schemars(range(min = 1, max = 1_000_000))]
    line: usize,
}

pub async fn add_block(call: &mut Call, (input, found): Locked<AddBlock>) -> Result<Reply<Saved>> {
    let briefing = input.admitted(found, None, call)?;
    let AddBlock { source_id, line } = input.change;
    let reading =
        briefing.require(&source_id)?.reading(&sources::get(&mut call.tx, &source_id, None).await?);
    let block = reading
        .on_line(line)
        .ok_or_else(|| Refusal::invalid("line", "must be of a block that goes out"))?;
    let happened = format!("Added {}", quoted(&block.passage.text()));
    edit(call, briefing, |composition| composition.add_block(&reading, block).map(|()| happened))
        .await
}

#[derive(Deserialize, JsonSchema)]
pub struct Redraft {
    /// True for statements, false for the notes as they are. Default: as before.
    written: Option<bool>,
}

pub async fn redraft_briefing(
    call: &mut Call,
    (input, found): Locked<Redraft>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    let is_written = input.change.written.unwrap_or(briefing.work.is_written);
    if is_written == briefing.work.is_written && briefing.work.draft.is_some() {
        return reply(call, &briefing, "Nothing needed changing", ()).await;
    }
    let composition = match compositions::latest(&mut call.tx, briefing.id).await? {
        _ if !is_written => None,
        Some(earlier) if !earlier.topics.is_empty() => Some(earlier),
        emptied => Some(from_the_notes(call, &briefing, emptied.unwrap_or_default()).await?),
    };
    take_back_confirmation(call, &briefing, "its wording");
    briefing.reopen(call.now);
    redraft(&mut call.tx, &mut briefing, composition).await?;
    let happened =
        if is_written { "Drafted it from statements" } else { "Drafted it from the whole notes" };
    save(call, &briefing, happened, ()).await
}

async fn from_the_notes(
    call: &mut Call,
    briefing: &Briefing,
    mut composition: Composition,
) -> Result<Composition> {
    for item in &briefing.work.items {
        let source = sources::get(&mut call.tx, &item.source_id, None).await?;
        composition.add_source(&item.reading(&source))?;
    }
    Ok(composition)
}
