//! A fictional repair, played through the real rules up to the moment of an interruption.

use carryover_kernel::{Call, Id, Refusal, Result, Text, Timestamp};
use carryover_view::{Furnish, ToolCall};
use serde_json::json;

use super::rules::{Change, Project, Stash, Step};
use super::{operations, store};

const TITLE: &str = "Service the town bike's headset";
const STEPS: [&str; 6] = [
    "Take off the front wheel and the brake",
    "Loosen the stem and lift off the handlebar",
    "Drop the fork and clean both bearings",
    "Grease the bearings and refit the fork",
    "Set the preload, then tighten the stem",
    "Refit the brake and wheel, and test ride",
];
/// Each with the index of the step at which it came off.
const PARTS: [(u32, &str, &str, usize); 4] = [
    (6, "brass screws", "blue tray", 0),
    (1, "stem cap", "blue tray", 1),
    (3, "headset spacers", "jam jar on the windowsill", 1),
    (1, "front wheel", "hook behind the door", 0),
];

/// A PNG of one pixel.
const DOT: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";

pub const FURNISHING: &[Furnish] = &[
    |_, _| ToolCall::read("get_resume_briefing", json!({})),
    |_, results| {
        let [id, revision] = ["/0/project/id", "/0/project/revision"].map(|it| results.pointer(it));
        let photo = json!({ "project_id": id, "expected_revision": revision, "image": DOT });
        ToolCall::write("add_photo", photo)
    },
];

pub async fn load(call: &mut Call) -> Result<String> {
    let id = match store::sample_id(&mut call.tx).await? {
        Some(id) => id,
        None => {
            let (project, changes) = play(store::count_projects(&mut call.tx).await?, call.now)?;
            store::insert(&mut call.tx, &project, store::Background::default());
            for change in changes {
                operations::record(call, &project, change);
            }
            project.id
        }
    };
    Ok(format!("/workshop/{id}"))
}

pub async fn remove(call: &mut Call) -> Result<bool> {
    let Some(id) = store::sample_id(&mut call.tx).await? else { return Ok(false) };
    store::delete(&mut call.tx, id).await.map(|()| true)
}

fn play(other_projects: usize, now: Timestamp) -> Result<(Project, Vec<Change>)> {
    let steps = STEPS
        .iter()
        .map(|step| Ok(Step::new(Id::generate(), text(step)?)))
        .collect::<Result<_>>()?;
    let (mut project, started) =
        Project::start(Id::generate(), text(TITLE)?, steps, other_projects, now)?;
    project.sample = true;

    let mut changes = vec![started, project.complete_step(None, &[], now)?];
    let torque = text("Stem bolts go back to 5 Nm, evenly.")?;
    changes.push(project.add_note(Id::generate(), torque, None, now)?);
    changes.push(project.complete_step(None, &[], now)?);
    for (quantity, name, location, step) in PARTS {
        let (name, location) = (text(name)?, text(location)?);
        let (quantity, step_id) = (Some(quantity), project.steps.get(step).map(|step| step.id));
        let stash = Stash {
            name,
            location,
            quantity,
            step_id,
            keep_other_places: None,
            keep_quantity: None,
        };
        changes.push(project.stash(stash, Vec::new(), Id::generate(), now)?);
    }
    let (reason, next) =
        (text("The phone rang")?, text("Mark which way up the lower bearing sits")?);
    changes.push(project.pause(Some(reason), Some(next), now)?);
    Ok((project, changes))
}

fn text<const MAX: usize>(words: &str) -> Result<Text<MAX>> {
    Text::new(words).map_err(Refusal::internal)
}
