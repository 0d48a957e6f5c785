//! Reads a briefing's sources into a [`Survey`], one at a time.

use carryover_kernel::{Result, Tx};

use super::{compositions, sources};
use crate::rules::{Briefing, Composition, Survey};

pub async fn of(tx: &mut Tx, briefing: &Briefing) -> Result<Survey> {
    let composition = compositions::of(tx, briefing).await?;
    with(tx, briefing, composition).await
}

/// With that composition in place of the stored one.
pub async fn with(
    tx: &mut Tx,
    briefing: &Briefing,
    composition: Option<Composition>,
) -> Result<Survey> {
    let mut survey = Survey::new(briefing, composition);
    for item in &briefing.work.items {
        if !survey.needs(item) {
            continue;
        }
        let source = sources::get(tx, &item.source_id, None).await?;
        let earlier = match item.changed_from.filter(|_| survey.composition.is_some()) {
            Some(version) => Some(sources::get(tx, &item.source_id, Some(version)).await?),
            None => None,
        };
        survey.add(item, &source, earlier.as_ref());
    }
    Ok(survey)
}

/// For a result. A briefing of whole notes has nothing to tell until every source is checked.
pub async fn if_telling(tx: &mut Tx, briefing: &Briefing) -> Result<Survey> {
    let is_telling = briefing.work.is_written || briefing.unchecked().next().is_none();
    if briefing.is_open() && is_telling { of(tx, briefing).await } else { Ok(Survey::default()) }
}
