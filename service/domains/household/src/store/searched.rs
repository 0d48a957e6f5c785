//! What a search of the workspace looks through.

use carryover_kernel::search::Corpus;

/// Not another family's card or messages, which are shown only with the cover that they are for.
pub const SEARCHED: &[Corpus] = &[
    Corpus::of(
        "SELECT id::text, series ->> 'title' AS title, '/household/events/' || id AS path, sample,
                concat_ws(', ', series ->> 'title', adult, handover ->> 'children', handover ->> 'place',
                          handover ->> 'bring_to', handover ->> 'notes') AS text
         FROM household_events WHERE workspace_id = $1",
    ),
    Corpus::of(
        "SELECT p.id::text, p.name AS title, '/household/families' AS path, h.sample, p.name AS text
         FROM household_peers p JOIN households h ON h.workspace_id = p.workspace_id
         WHERE p.workspace_id = $1 AND NOT p.removed",
    ),
];
