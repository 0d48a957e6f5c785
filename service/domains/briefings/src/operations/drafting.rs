//! Writing a draft of either kind, for a runner or for the owner.

use carryover_kernel::{Call, Result, Tx, approvals};

use crate::notices;
use crate::rules::{Briefing, Composition, Status, Survey};
use crate::store::{briefings, compositions, drafts, sources, survey};

/// Of each note whole, as its check found it.
pub async fn write_whole(tx: &mut Tx, briefing: &mut Briefing) -> Result<()> {
    let ids: Vec<_> = briefing.checks().map(|(id, _)| id.clone()).collect();
    let mut parts = Vec::new();
    for id in ids {
        let Some(mut section) = briefings::section(tx, briefing.id, &id).await? else { continue };
        if briefing.must_read_again(&section) {
            let source = sources::get(tx, &id, Some(section.version)).await?;
            section = briefing.note_check(&source)?;
            briefings::save_section(tx, briefing.id, section.clone());
        }
        parts.push(section.rendered());
    }
    let draft = briefing.prepare(parts)?;
    drafts::save(tx, briefing, draft).await
}

/// Stores the statements, and their draft unless one is stale or a source has a problem. They must
/// have been followed by the survey that lists those `sources`.
pub fn write_composed(
    tx: &mut Tx,
    briefing: &mut Briefing,
    composition: Composition,
    sources: &str,
) {
    if let Some(draft) = briefing.compose(&composition, sources) {
        drafts::save_composed(tx, briefing, draft);
    }
    compositions::save(tx, briefing.id, composition);
}

/// For the owner's own change, which needs no runner.
pub async fn check_all(tx: &mut Tx, briefing: &mut Briefing) -> Result<()> {
    for id in briefing.unchecked().cloned().collect::<Vec<_>>() {
        let section = briefing.note_check(&sources::get(tx, &id, None).await?)?;
        briefings::save_section(tx, briefing.id, section);
    }
    Ok(())
}

/// Checks what is unchecked, and writes the draft if nothing stands in its way. With no
/// `composition`, it is of the whole notes.
pub async fn redraft(
    tx: &mut Tx,
    briefing: &mut Briefing,
    composition: Option<Composition>,
) -> Result<()> {
    check_all(tx, briefing).await?;
    if composition.is_some() {
        let Survey { composition, sources, .. } = survey::with(tx, briefing, composition).await?;
        write_composed(tx, briefing, composition.unwrap_or_default(), &sources);
    } else if briefing.problems().next().is_none() {
        write_whole(tx, briefing).await?;
    } else {
        briefing.work.is_written = false;
    }
    Ok(())
}

/// Comes before any change to what a confirmation covers. `what` is being changed.
pub fn take_back_confirmation(call: &mut Call, briefing: &Briefing, what: &str) {
    if briefing.status == Status::Completed {
        approvals::void(&mut call.tx, briefing.id, call.now);
        notices::of_outdating(call, briefing, what);
    }
}
