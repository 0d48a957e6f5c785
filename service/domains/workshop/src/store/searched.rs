//! What a search of the workspace looks through.

use carryover_kernel::search::Corpus;

macro_rules! in_a_project {
    ($text:literal, $beside:literal) => {
        Corpus::of(concat!(
            "SELECT p.id::text, p.title, '/workshop/' || p.id AS path, p.sample, ",
            $text,
            " AS text FROM workshop_projects p ",
            $beside,
            " WHERE p.workspace_id = $1"
        ))
    };
}

pub const SEARCHED: &[Corpus] = &[
    in_a_project!(
        "concat_ws('. ', p.title, p.checkpoint ->> 'reason', p.checkpoint ->> 'next_action', p.about)",
        ""
    ),
    in_a_project!(
        "concat_ws(': ', step ->> 'text', step ->> 'detail')",
        "JOIN jsonb_array_elements(p.steps) AS step ON step -> 'reverses' IS NULL"
    ),
    in_a_project!(
        "concat(nullif(part.quantity, 1) || ' ', part.name, ' in ', part.location)",
        "JOIN workshop_parts part ON part.workspace_id = p.workspace_id AND part.project_id = p.id"
    ),
    in_a_project!(
        "note.text",
        "JOIN workshop_notes note ON note.workspace_id = p.workspace_id AND note.project_id = p.id"
    ),
    in_a_project!(
        "photo.caption",
        "JOIN workshop_photos photo ON photo.workspace_id = p.workspace_id AND photo.project_id = p.id"
    ),
];
