//! Workshop's open work. A project never waits for an answer: it is simply there to pick up.

use askama::Template;
use carryover_kernel::{Call, Fields, Result};
use carryover_view::{
    Count, FollowUps, Forms, Holding, Item, Listing, Overview, Pitch, ToolCall, parts, render,
};
use serde_json::json;

use super::results::PauseNote;
use super::rules::{Project, Status};
use super::{grammar, store, voice};

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When you are called away mid-repair",
        text: "Get back the next step, your note, and where each part went.",
        sample: "Try a fictional sample",
        waits: None,
        first_steps: Some(first_steps),
    },
    holdings: &[
        Holding {
            noun: "project",
            count: "SELECT count(*) FROM workshop_projects WHERE workspace_id = $1",
        },
        Holding {
            noun: "stashed part",
            count: "SELECT count(*) FROM workshop_parts WHERE workspace_id = $1",
        },
        Holding {
            noun: "photo",
            count: "SELECT count(*) FROM workshop_photos WHERE workspace_id = $1",
        },
    ],
    inbox: None,
    under_way: Listing {
        count: Count::Exact(store::COUNT_UNFINISHED),
        read: |call, rows| Box::pin(under_way(call, rows)),
    },
    coming_up: None,
    review_notices: None,
    subjects: "SELECT id, title, '/workshop/' || id AS path, sample FROM workshop_projects
               WHERE workspace_id = $1 AND id = ANY ($2)",
    searched: store::SEARCHED,
    phrases: grammar::EXAMPLES,
    understand: |call, said| Box::pin(voice::understand(call, said)),
    follow_ups: Some(FollowUps { script: "console.js", fields: Fields::new }),
};

async fn under_way(call: &mut Call, rows: i64) -> Result<Vec<Item>> {
    Ok(store::unfinished(&mut call.tx, rows).await?.iter().map(item).collect())
}

fn item(project: &Project) -> Item {
    let (note, step) =
        (PauseNote::of(project), project.current_step().map(|step| step.text.as_str()));
    Item {
        state: if project.status == Status::Paused { "Paused" } else { "Under way" }.into(),
        next_step: PauseNote::standing_action(note.as_ref()).or(step).unwrap_or_default().into(),
        call: Some(ToolCall::read("get_resume_briefing", json!({ "project_id": project.id }))),
        progress: Some((project.steps_done(), project.steps.len())),
        ..Item::new(&project.title, project.sample, project.path(), project.touched_at)
    }
}

fn first_steps(forms: &Forms) -> Result<String> {
    #[derive(Template)]
    #[template(path = "first_steps.html")]
    struct FirstSteps<'a> {
        forms: &'a Forms,
    }
    render(&FirstSteps { forms })
}
