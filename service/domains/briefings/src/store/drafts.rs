//! Drafts, which are read a section or a stretch of text at a time.
//!
//! A draft's row holds its first sections and their text, which for most drafts is all. Each further
//! section has a row among the parts, so that no value grows too large to handle.

use carryover_kernel::{Digest, Refusal, Result, Sql, Tx};
use sqlx::types::Json;

use crate::rules::{Briefing, BriefingId, Composed, Draft, Rendered, Section, SourceId};

const MOST_BYTES_IN_ROW: usize = 2 * 1024 * 1024;
/// Roughly, as JSON, and apart from its words.
const BYTES_OF_A_PASSAGE: usize = 100;

/// What is known of a stored draft without reading it.
pub struct Outline {
    briefing: BriefingId,
    pub digest: Digest,
    pub title: String,
    /// Of its sections, in order. A written draft has none.
    pub sources: Vec<SourceId>,
}

/// A stretch of a draft's text.
#[derive(Default)]
pub struct Stretch {
    pub text: String,
    /// Where the next one begins, in bytes, unless this is the last.
    pub next: Option<usize>,
}

/// Copies the sections from the briefing's checks.
pub async fn save(
    tx: &mut Tx,
    briefing: &Briefing,
    Draft { title, digest, mut parts }: Draft,
) -> Result<()> {
    let of_draft = |sql| Sql::new(sql).bind(briefing.id).bind(digest.clone());
    drop_unused(tx, briefing, &digest);

    let further = parts.split_off(fitting_in_row(&parts));
    let (ids, text): (Vec<_>, String) =
        parts.into_iter().map(|it| (it.source_id.0, it.text)).unzip();
    let places = i32::try_from(ids.len()).unwrap_or(i32::MAX)..;
    let insert = of_draft(
        "INSERT INTO briefing_drafts (workspace_id, briefing_id, digest, title, text, sections)
         SELECT workspace_id, briefing_id, $3, $4, $5, jsonb_agg(section ORDER BY array_position($6, source_id))
         FROM briefing_uses WHERE workspace_id = $1 AND briefing_id = $2 AND source_id = ANY ($6)
         GROUP BY workspace_id, briefing_id ON CONFLICT DO NOTHING RETURNING true",
    );
    if tx.value::<bool>(insert.bind(title).bind(text).bind(ids)).await?.is_none() {
        // The very same draft is stored already.
        return Ok(());
    }
    for (place, Rendered { source_id, text, .. }) in places.zip(further) {
        let insert = of_draft(
            "INSERT INTO briefing_draft_parts (workspace_id, briefing_id, digest, place, source_id, section, text)
             SELECT workspace_id, briefing_id, $3, $4, source_id, section, $5
             FROM briefing_uses WHERE workspace_id = $1 AND briefing_id = $2 AND source_id = $6
             RETURNING true",
        );
        tx.execute(insert.bind(place).bind(text).bind(source_id.0)).await?;
    }
    Ok(())
}

/// It has no sections: its statements are the briefing's composition.
pub fn save_composed(tx: &mut Tx, briefing: &Briefing, Composed { title, digest, text }: Composed) {
    drop_unused(tx, briefing, &digest);
    let insert = Sql::new(
        "INSERT INTO briefing_drafts (workspace_id, briefing_id, digest, title, text, sections)
         VALUES ($1, $2, $3, $4, $5, '[]') ON CONFLICT DO NOTHING",
    );
    tx.stage(insert.bind(briefing.id).bind(digest).bind(title).bind(text));
}

fn drop_unused(tx: &mut Tx, briefing: &Briefing, newest: &Digest) {
    let delete = Sql::new(
        "DELETE FROM briefing_drafts
         WHERE workspace_id = $1 AND briefing_id = $2 AND digest <> $3 AND digest IS DISTINCT FROM $4",
    );
    tx.stage(
        delete.bind(briefing.id).bind(newest.clone()).bind(briefing.work.last_confirmed.clone()),
    );
}

/// At least the first.
fn fitting_in_row(parts: &[Rendered]) -> usize {
    let mut bytes = 0;
    let has_room = |part: &&Rendered| {
        let has_room = bytes < MOST_BYTES_IN_ROW;
        bytes += part.text.len() + part.passages * BYTES_OF_A_PASSAGE;
        has_room
    };
    parts.iter().take_while(has_room).count()
}

pub async fn outline(
    tx: &mut Tx,
    briefing: BriefingId,
    digest: Option<&Digest>,
) -> Result<Option<Outline>> {
    let Some(digest) = digest.cloned() else { return Ok(None) };
    let query = Sql::new(
        "SELECT title, jsonb_path_query_array(sections, $4::text::jsonpath) || to_jsonb(ARRAY(
             SELECT source_id FROM briefing_draft_parts
             WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3 ORDER BY place))
         FROM briefing_drafts WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3",
    );
    let row = tx.optional(query.bind(briefing).bind(digest.clone()).bind("$[*].source_id")).await?;
    Ok(row.map(|(title, Json(sources))| Outline { briefing, digest, title, sources }))
}

impl Outline {
    /// For one of its own sources.
    pub async fn require(&self, tx: &mut Tx, source: &SourceId) -> Result<Section> {
        self.section(tx, source).await?.ok_or_else(|| Refusal::internal("a draft lacks a section"))
    }

    pub async fn section(&self, tx: &mut Tx, source: &SourceId) -> Result<Option<Section>> {
        let place = self.sources.iter().position(|each| each == source);
        let Some(place) = place.and_then(|place| i32::try_from(place).ok()) else {
            return Ok(None);
        };
        let query = Sql::new(
            "SELECT coalesce((SELECT section FROM briefing_draft_parts
                              WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3 AND place = $4),
                             sections -> $4)
             FROM briefing_drafts WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3",
        );
        let found =
            tx.value(query.bind(self.briefing).bind(self.digest.clone()).bind(place)).await?;
        Ok(found.map(|Json(section)| section))
    }
}

/// Up to `bytes` of the current draft, or nothing if it has none. `None` if no character begins at `start`.
pub async fn text(
    tx: &mut Tx,
    briefing: &Briefing,
    start: usize,
    bytes: usize,
) -> Result<Option<Stretch>> {
    let Some(digest) = briefing.work.draft.clone() else { return Ok(Some(Stretch::default())) };
    // One byte more tells whether the text goes on.
    let (Ok(from), Ok(length)) = (i32::try_from(start), i32::try_from(bytes + 1)) else {
        return Ok(None);
    };
    let query = Sql::new(
        "SELECT substring(convert_to(text, 'UTF8') FROM greatest($4 - start, 0)::integer + 1 FOR $5)
         FROM (SELECT text, sum(octet_length(text)) OVER (ORDER BY place) - octet_length(text) AS start
               FROM (SELECT -1 AS place, text FROM briefing_drafts
                     WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3
                     UNION ALL
                     SELECT place, text FROM briefing_draft_parts
                     WHERE workspace_id = $1 AND briefing_id = $2 AND digest = $3) AS pieces) AS placed
         WHERE start - $5 < $4 AND start + octet_length(text) > $4 ORDER BY start",
    );
    let pieces = tx.values::<Vec<u8>>(query.bind(briefing.id).bind(digest).bind(from).bind(length));
    let mut read = pieces.await?.concat();
    let goes_on = read.len() > bytes;
    read.truncate(bytes);
    let text = read.utf8_chunks().next().map(|chunk| chunk.valid()).filter(|it| !it.is_empty());
    Ok(text.map(|text| Stretch { text: text.into(), next: goes_on.then_some(start + text.len()) }))
}
