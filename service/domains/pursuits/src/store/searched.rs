//! What a search of the workspace looks through.

use carryover_kernel::search::Corpus;

/// The newest first, since only so many are ranked.
pub const SEARCHED: &[Corpus] = &[Corpus {
    rows: "SELECT id::text, title, '/pursuits/opportunities/' || id AS path,
                  coalesce((SELECT sample FROM pursuit_desks WHERE workspace_id = $1), false) AS sample,
                  concat_ws('. ', title, buyer, reference, description) AS text
           FROM pursuit_opportunities WHERE workspace_id = $1 ORDER BY pursuit_opportunities.id DESC",
    is_from_strangers: true,
}];
