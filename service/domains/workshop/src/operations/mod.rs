//! Workshop's operations, and the words that tell a model when to use each.

mod preview;
mod reads;
mod undoing;
mod writes;

use carryover_kernel::Effect::{Adds, Reads, Replaces};
use carryover_kernel::Weight::Heavy;
use carryover_kernel::{Audience, Declaration, Effect, Operation};
pub use preview::Preview;
pub use reads::{FoundParts, search};
pub use writes::record;
use writes::{AddNote, CompleteStep, Pause, Resume, Undo, revise};

/// Room for the most steps at their longest, in any script.
const LARGEST_PLAN_REQUEST: usize = 2 * 1024 * 1024;

pub fn all() -> Vec<Operation> {
    vec![
        read(
            "get_resume_briefing",
            "Answer \"where did I leave off?\": the current step, the note left on pausing, and where \
             each loose part is, in the person's exact words. Without project_id it takes the \
             unfinished project last touched.",
        )
        .open_and_run(reads::ResumeBriefing::opening, reads::get_resume_briefing),
        read("list_projects", "List the workshop projects with their progress, last touched first.")
            .run(reads::list_projects),
        read(
            "get_project",
            "Read one project in full: its steps, parts, notes and history, the last two newest \
             first. While next_cursor is returned, some of those lists go on.",
        )
        .open_and_run(reads::GetProject::opening, reads::get_project),
        read(
            "find_parts",
            "Find where a part was stashed, across all projects. Any piece of its name will do: \
             \"screw\" finds \"Brass screws\".",
        )
        .run(reads::find_parts),
        read("preview_steps", "Show the steps that create_project would make of a pasted guide.")
            .offered_to(Audience::ApiOnly)
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .weighing(Heavy).run(preview::preview_steps),
        write("create_project", Adds, "Start a physical project from the person's own steps, in order (up to 500).")
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .run(writes::create_project),
        revise::<CompleteStep>(write(
            "complete_step",
            Adds,
            "Complete the current step; the last one finishes the project. Call it only when the \
             person says that the step is done, never because time has passed or it seems likely.",
        )),
        revise::<Undo>(write("undo_completion", Replaces, "Reopen the step last completed, also on a finished project.")),
        write(
            "stash_part",
            Replaces,
            "Record where a loose part is. The same name, in any case or spacing, updates its place \
             and quantity. Works while paused.",
        )
        .open_and_run(writes::lock_with_places, writes::stash_part),
        revise::<Pause>(write(
            "pause_project",
            Replaces,
            "Save why work is stopping and what to do next, in the person's own words. One of the \
             two is enough. Pausing again replaces the note.",
        )),
        revise::<Resume>(write("resume_project", Adds, "Take a paused project up again. Its note stays readable.")),
        revise::<AddNote>(write(
            "add_note",
            Adds,
            "Add a journal line, such as a torque value, without pausing. It shows with its step.",
        )),
        write(
            "edit_project",
            Replaces,
            "Rename, archive or restore a project, or reword, move, remove, reorder and add steps \
             that are not done. Edits sent together apply in that order, all or none.",
        )
        .taking_up_to(LARGEST_PLAN_REQUEST)
        .open_and_run(writes::lock, writes::edit_project),
        write("restore_step", Adds, "Put a removed step back, with its notes. Undo on the page sends this.")
            .offered_to(Audience::Owner)
            .taking_up_to(LARGEST_PLAN_REQUEST)
            .run(undoing::restore_step),
        Operation::declare("delete_project", Replaces, "Delete a project for good, with its parts, notes and history.")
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
