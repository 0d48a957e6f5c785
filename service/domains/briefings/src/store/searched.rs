//! What a search of the workspace looks through.

use carryover_kernel::search::Corpus;

/// A source whole, with its hidden blocks: whoever may search may also read it.
pub const SEARCHED: &[Corpus] = &[
    Corpus::of(
        "SELECT s.id, v.title, '/briefings/sources/' || s.id AS path, s.sample, v.title || E'\\n' || v.text AS text
         FROM briefing_sources s JOIN briefing_source_versions v
           ON v.workspace_id = s.workspace_id AND v.source_id = s.id AND v.version = s.version
         WHERE s.workspace_id = $1",
    ),
    Corpus::of(
        "SELECT id::text, title, '/briefings/' || id AS path, sample, title AS text
         FROM briefings WHERE workspace_id = $1",
    ),
    Corpus::of(
        "SELECT b.id::text, b.title, '/briefings/' || b.id AS path, b.sample, statement ->> 'text' AS text
         FROM briefings b JOIN briefing_compositions c ON c.workspace_id = b.workspace_id AND c.briefing_id = b.id,
              jsonb_path_query(c.composition, 'lax $.topics[*].statements[*]') AS statement
         WHERE b.workspace_id = $1",
    ),
];
