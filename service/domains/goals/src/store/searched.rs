//! What a search of the workspace looks through.

use carryover_kernel::search::Corpus;

macro_rules! in_a_goal {
    ($text:literal, $beside:literal) => {
        Corpus::of(concat!(
            "SELECT g.id::text, left(g.text, 200) AS title, '/goals/' || g.id AS path, g.sample, ",
            $text,
            " AS text FROM goals g ",
            $beside,
            " WHERE g.workspace_id = $1"
        ))
    };
}

pub const SEARCHED: &[Corpus] = &[
    in_a_goal!("g.text", ""),
    in_a_goal!(
        "coalesce(entry ->> 'text', entry ->> 'title')",
        ", jsonb_array_elements(coalesce(g.brief -> 'notes', '[]') || coalesce(g.brief -> 'instructions', '[]')
                                || coalesce(g.brief -> 'plan', '[]')) AS entry"
    ),
    in_a_goal!("concat_ws(': ', g.work #>> '{open_phase,title}', g.work #>> '{open_phase,last_checkpoint}')", ""),
    in_a_goal!(
        "concat_ws(': ', phase.title, phase.ending, phase.last_checkpoint)",
        "JOIN goal_phases phase ON phase.workspace_id = g.workspace_id AND phase.goal_id = g.id"
    ),
];
