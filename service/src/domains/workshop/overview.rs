//! Workshop's open work. A project never waits for an answer: it is simply there to pick up.

use serde_json::json;

use super::rules::{Project, Status};
use super::views::PauseNote;
use super::{store, voice};
use crate::kernel::{Call, Result};
use crate::view::{Item, Overview, Pitch, ToolCall, UnderWay};

pub const OVERVIEW: Overview = Overview {
    pitch: Pitch {
        heading: "When you are called away mid-repair",
        text: "Get back the next step, your note, and where each part went.",
        sample: "Try a fictional sample",
    },
    waiting: |_, _| Box::pin(async { Ok(Vec::new()) }),
    under_way: |call, rows| Box::pin(under_way(call, rows)),
    subjects: "SELECT id, title, '/workshop/' || id AS path, sample FROM workshop_projects
               WHERE workspace_id = $1 AND id = ANY ($2)",
    phrases: voice::PHRASES,
    understand: |call, line| Box::pin(voice::understand(call, line)),
};

async fn under_way(call: &mut Call, rows: i64) -> Result<UnderWay> {
    let (projects, total) = store::unfinished(&mut call.tx, rows).await?;
    Ok(UnderWay { items: projects.iter().map(item).collect(), total })
}

fn item(project: &Project) -> Item {
    let (note, step) =
        (PauseNote::of(project), project.current_step().map(|step| step.text.as_str()));
    Item {
        state: if project.status == Status::Paused { "Paused" } else { "Under way" },
        next_step: PauseNote::standing_action(note.as_ref()).or(step).unwrap_or_default().into(),
        call: Some(ToolCall::read("get_resume_briefing", json!({ "project_id": project.id }))),
        progress: Some((project.steps_done(), project.steps.len())),
        ..Item::new(
            &project.title,
            project.sample,
            format!("/workshop/{}", project.id),
            project.touched_at,
        )
    }
}
