//! Workshop's operations, and the words that tell a model when to use each.

mod photos;
mod preview;
mod reads;
mod starting;
mod stashing;
mod stepping;
mod undoing;
mod writes;

use carryover_kernel::Effect::{Adds, Reads, Replaces};
use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::{Audience, Declaration, Effect, Operation};
pub use preview::Preview;
pub use reads::{FoundParts, search};
pub use writes::record;
use writes::{AddNote, Pause, Resume, revise};

/// Room for the most steps at their longest, in any script.
const LARGEST_PLAN_REQUEST: usize = 2 * 1024 * 1024;
/// Room for the largest photo as base64, in wrapped lines.
const LARGEST_PHOTO_REQUEST: usize = carryover_photo::LARGEST_FILE / 5 * 7;

pub fn all() -> Vec<Operation> {
    vec![
        read(
            "get_resume_briefing",
            "Answer \"where did I leave off?\": the current step, the note left on pausing, and where \
             each loose part is, in the person's exact words. Without project_id it takes the \
             unfinished project last touched.",
        )
        .titled("Where did I leave this project?")
        .open_and_run(reads::ResumeBriefing::opening, reads::get_resume_briefing),
        read("list_projects", "List the workshop projects with their progress, last touched first.")
            .titled("List projects")
            .run(reads::list_projects),
        read(
            "get_project",
            "Read one project in full: its steps, parts, photos, notes and history, the last two newest \
             first. While next_cursor is returned, some of those lists go on.",
        )
        .titled("Read a project")
        .open_and_run(reads::GetProject::opening, reads::get_project),
        read(
            "find_parts",
            "Find where a part was stashed, across all projects. Any piece of its name will do: \
             \"screw\" finds \"Brass screws\".",
        )
        .titled("Find a stashed part")
        .run(reads::find_parts),
        read("get_photo", "Look at one of a project's photos.").titled("Look at a photo").weighing(Heavy).run(photos::get_photo),
        read("preview_steps", "Show the steps that create_project would make of a pasted guide.")
            .offered_to(Audience::ApiOnly)
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .weighing(Heavy).run(preview::preview_steps),
        write("create_project", Adds, "Start a physical project from the person's own steps, in order (up to 500), or as a copy of an earlier one.")
            .titled("Start a project")
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .run(starting::create_project),
        step(
            "complete_step",
            Adds,
            "Complete the current step; the last one finishes the project. Call it only when the \
             person says that the step is done, never because time has passed or it seems likely.",
        )
        .titled("Mark a step done")
        .open_and_run(writes::lock, stepping::complete_step),
        step("undo_completion", Replaces, "Reopen the step last completed, also on a finished project.")
            .titled("Reopen the last step")
            .open_and_run(writes::lock, stepping::undo_completion),
        step(
            "start_reassembly",
            Adds,
            "Add the completed steps in reverse, as the next steps. Each names the parts that came off at it, \
             and completing it takes them off the tray.",
        )
        .titled("Put a project back together")
        .open_and_run(writes::lock, stepping::start_reassembly),
        write(
            "stash_part",
            Replaces,
            "Record where a loose part is. The same name, in any case or spacing, updates its place \
             and quantity. Works while paused.",
        )
        .titled("Record where a part is")
        .open_and_run(stashing::lock_to_stash, stashing::stash_part),
        revise::<Pause>(write(
            "pause_project",
            Replaces,
            "Save why work is stopping and what to do next, in the person's own words. One of the \
             two is enough. Pausing again replaces the note.",
        ).titled("Pause a project")),
        revise::<Resume>(write("resume_project", Adds, "Take a paused project up again. Its note stays readable.").titled("Resume a project")),
        revise::<AddNote>(write(
            "add_note",
            Adds,
            "Add a journal line, such as a torque value, without pausing. It shows with its step.",
        ).titled("Add a note to a project")),
        write("add_photo", Adds, "Add a photo to a step, a part or the pause note. Its location and other metadata are dropped.")
            .titled("Add a photo to a project")
            .offered_to(Audience::SpareTool)
            .taking_up_to(LARGEST_PHOTO_REQUEST)
            .weighing(Bulk)
            .run(photos::add_photo),
        write("stash_another_part", Adds, "Like stash_part, for a part that only shares its name with one on the tray. It gets a number: \"washer (2)\".")
            .titled("Record one more of a part")
            .offered_to(Audience::SpareTool)
            .open_and_run(writes::lock, stashing::stash_another_part),
        write("put_back_part", Replaces, "Take some or all of a part off the tray, since it is back in its place.")
            .titled("Put a part back")
            .offered_to(Audience::SpareTool)
            .open_and_run(stashing::lock_to_put_back, stashing::put_back_part),
        write("edit_photo", Replaces, "Set a photo's caption, and the step that it belongs to.")
            .offered_to(Audience::ApiOnly)
            .run(photos::edit_photo),
        write("remove_photo", Replaces, "Delete a photo for good.")
            .offered_to(Audience::Owner)
            .even_when_full()
            .run(photos::remove_photo),
        write(
            "edit_project",
            Replaces,
            "Rename, archive or restore a project, or reword, move, remove, reorder and add steps \
             that are not done. Edits sent together apply in that order, all or none.",
        )
        .titled("Edit a project")
        .taking_up_to(LARGEST_PLAN_REQUEST)
        .open_and_run(writes::lock, writes::edit_project),
        write("restore_step", Adds, "Put a removed step back, with its notes. Undo on the page sends this.")
            .offered_to(Audience::Owner)
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .run(undoing::restore_step),
        Operation::declare("delete_project", Replaces, "Delete a project for good, with its parts, notes, photos and history.")
            .offered_to(Audience::Owner)
            .needing_request_id()
            .even_when_full().open_and_run(writes::lock, writes::delete_project),
    ]
}

fn read(name: &'static str, description: &'static str) -> Declaration {
    Operation::declare(name, Reads, description)
}

fn write(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description)
        .needing_request_id()
        .on_replay(writes::as_it_is_now)
}

/// A write that changes which step is the current one.
fn step(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    write(name, effect, description).on_replay(stepping::as_it_is_now).with_passing(&["put_back"])
}
