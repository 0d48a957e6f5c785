//! A spoken line, as a call on the project that it is about.

use carryover_kernel::paging::Before;
use carryover_kernel::{Call, Result};
use carryover_view::{Command, Meaning, ToolCall, Utterance};
use serde_json::json;

use super::results::Progress;
use super::rules::{Project, ProjectId};
use super::{grammar, store};

pub async fn understand(call: &mut Call, said: Utterance<'_>) -> Result<Option<Meaning>> {
    let Command { operation, mut arguments } = match grammar::parse(said.line) {
        Ok(command) => command,
        Err(refusal) if refusal.code == grammar::UNCLEAR => {
            return Ok(Some(Meaning::asking(refusal.message)));
        }
        Err(_) => return Ok(None),
    };
    let in_view = in_view(call, said.paths).await?;
    if operation == "get_resume_briefing" {
        arguments.extend(in_view.as_ref().map(|project| ("project_id".into(), json!(project.id))));
    }
    if matches!(operation, "get_resume_briefing" | "find_parts") {
        return Ok(Some(Meaning::Call(ToolCall::read(operation, arguments.into()))));
    }
    // Even a finished one, so that a second "done" is refused and does not land on another project.
    let last_touched = store::list(&mut call.tx, false, Before::default(), 1).await?.pop();
    let Some(project) = in_view.or(last_touched) else {
        let question = "There is no project yet. Will you start one on the Workshop page?";
        return Ok(Some(Meaning::Say(question.into(), Some("/workshop".into()))));
    };
    arguments.insert("project_id".into(), json!(project.id));
    arguments.insert("expected_revision".into(), json!(project.revision));
    Ok(Some(Meaning::Call(ToolCall::write(operation, arguments.into()))))
}

/// The project of the first page that has one.
async fn in_view(call: &mut Call, paths: &[&str]) -> Result<Option<Progress>> {
    let id_in = |path: &&str| -> Option<ProjectId> {
        path.strip_prefix("/workshop/")?.split('/').next()?.parse().ok()
    };
    for id in paths.iter().filter_map(id_in).collect::<Vec<_>>() {
        if let Some(project) = call.tx.optional::<Project>(store::by_id(id)).await? {
            return Ok(Some(Progress::of(&project)));
        }
    }
    Ok(None)
}
