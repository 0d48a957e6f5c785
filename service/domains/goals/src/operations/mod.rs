//! Goals' operations, and the words that tell a model when to use each.

mod answer;
mod brief;
mod controller;
mod model;
mod owner;
mod reads;
pub mod runner;
pub mod terminal;

use answer::lock;
use carryover_kernel::Effect::{Adds, Reads, Replaces};
use carryover_kernel::{Audience, Declaration, Effect, Operation};

use super::app::CONTROLLER;
use super::guidance::{
    CHECKPOINT, COMMIT, COMPLETE, CONSUME, FINISH, NOTE, PLAN, RESUME, START, STATE, STOP, YIELD,
};
use super::memory::Memory;

pub fn all() -> Vec<Operation> {
    let mut all = for_the_model();
    all.extend(for_the_view());
    all.extend([hook_at_start(), hook_at_stop()]);
    all.extend(for_the_runner());
    all.extend(for_the_page());
    all
}

fn for_the_model() -> Vec<Operation> {
    vec![
        write(
            START,
            Adds,
            "Start a goal: a job too long for one turn, done in phases. Then follow each result's next \
             field. The same invocation_key and text return the same goal, and reopen its view.",
        )
        .titled("Start a goal")
        .showing(&CONTROLLER)
        .on_replay(answer::as_it_is_now)
        .run(model::start),
        answering(
            RESUME,
            Adds,
            "Carry on with a goal: takes its turn, so that no earlier one can write, and returns its text, \
             notes, plan, last checkpoint, answers, instructions and the next call.",
        )
        .titled("Take up a goal")
        .on_replay(answer::arrived)
        .open_and_run(lock, model::resume),
        Operation::declare(
            STATE,
            Reads,
            "Read a goal by goal_id or invocation_key, without taking its turn. next_cursor leads to older \
             phases and to any text that did not fit, and checkpoints_cursor to earlier checkpoints.",
        )
        .titled("Read a goal")
        .run(reads::state),
        write(
            NOTE,
            Replaces,
            "Pin a lesson or constraint that every later turn of a goal must know. A checkpoint is replaced \
             by the next; a note stays.",
        )
        .titled("Pin a lesson to a goal")
        .on_replay(answer::revised)
        .open_and_run(lock, brief::note),
        write(
            PLAN,
            Replaces,
            "Set all that remains of a goal's plan, in order. Committing a phase with an item's title takes \
             it up, and completing that ticks it off.",
        )
        .titled("Plan a goal")
        .on_replay(answer::revised)
        .open_and_run(lock, brief::plan),
        write(
            COMMIT,
            Adds,
            "Open the goal's next phase, before you work on it: one piece whose result you can check. \
             Returns phase_id. Only one is open at a time.",
        )
        .titled("Begin a goal's next phase")
        .open_and_run(lock, model::commit),
        write(
            CHECKPOINT,
            Adds,
            "Record real progress in the open phase, and keep working. It moves recovery_deadline; if that \
             passes in silence, a new turn is woken and goes on from your last checkpoint.",
        )
        .titled("Save progress on a goal")
        .open_and_run(lock, model::checkpoint),
        write(
            YIELD,
            Adds,
            "End your turn with the phase unfinished. It stays open, and a wake is raised for the next turn. \
             With a question, no wake is raised until the person answers on the goal's page.",
        )
        .titled("End a turn on a goal")
        .on_replay(answer::handed_over)
        .open_and_run(lock, model::yield_phase),
        write(
            COMPLETE,
            Adds,
            "Mark the open phase as done, only when it really is. Nothing else completes a phase: not time, \
             and not a wake. It raises a wake for the next turn. After the last phase, call finish.",
        )
        .titled("Complete a goal's phase")
        .on_replay(answer::handed_over)
        .open_and_run(lock, model::complete),
        write(
            CONSUME,
            Adds,
            "Begin a turn by taking the goal's wake. Call it first when a message tells you to carry on, or \
             when next says so. It returns the new turn, which your writes must name, and all that you need \
             to go on. If already_consumed is true and you did not make the first call, or it is refused, \
             do no work on the goal.",
        )
        .titled("Begin a new turn on a goal")
        .on_replay(model::consumed_before)
        .open_and_run(lock, model::consume),
        write(
            FINISH,
            Replaces,
            "Close the goal for good as achieved, once no phase is open. If it was not achieved, use stop.",
        )
        .titled("Finish a goal")
        .even_when_full().open_and_run(lock, model::finish),
        write(
            STOP,
            Replaces,
            "Close the goal for good without claiming success, because it cannot be done or the person says \
             so. To pause instead, yield with a question, committing to a phase first if none is open.",
        )
        .titled("Stop a goal")
        .even_when_full().open_and_run(lock, model::stop),
    ]
}

fn for_the_view() -> Vec<Operation> {
    let view = |name, description| {
        write(name, Adds, description).on_replay(answer::as_it_is_now).offered_to(Audience::App)
    };
    vec![
        view(
            "ui_goal_phase_controller_attach_v059",
            "For the goal's view, not for a model. Takes charge of sending its wakes, and fences any older view.",
        )
        .titled("Let this view keep a goal going")
        .open_and_run(controller::lock_by_key, controller::attach),
        view(
            "ui_goal_phase_resume_acquire_v055",
            "For the goal's view, not for a model. Renews its 30-second lease, and takes the pending wake, if any.",
        )
        .titled("See if a goal needs waking")
        .open_and_run(lock, controller::acquire),
        view(
            "ui_goal_phase_resume_prepare_v055",
            "For the goal's view, not for a model. The fence: only a wake's first call returns may_send true, \
             with the message to send once.",
        )
        .titled("Get ready to wake a goal")
        .with_secret("message")
        .on_replay(controller::prepared_before)
        .open_and_run(lock, controller::prepare),
        view(
            "ui_goal_phase_resume_ack_v055",
            "For the goal's view, not for a model. Records that the chat accepted the wake's message.",
        )
        .titled("Note that a goal was woken")
        .open_and_run(lock, controller::acknowledge),
    ]
}

pub fn hook_at_start() -> Operation {
    let description = "For a terminal's hook: where its goals stand, when a conversation starts or was compacted.";
    Operation::declare("greet_goal_terminal", Reads, description)
        .offered_to(Audience::ApiOnly)
        .run(terminal::at_start)
}

pub fn hook_at_stop() -> Operation {
    let description =
        "For a terminal's hook: whether its assistant, which has come to a stop, should carry on.";
    Operation::declare("nudge_goal_terminal", Adds, description)
        .offered_to(Audience::ApiOnly)
        .with_secret("message")
        .run(terminal::at_stop)
}

fn for_the_runner() -> Vec<Operation> {
    let runners =
        |name, description| answering(name, Adds, description).offered_to(Audience::ApiOnly);
    vec![
        runners("attach_goal_runner", "For a runner: takes charge of a goal's wakes, from any view, terminal or other runner.")
            .open_and_run(lock, runner::attach),
        runners("report_goal_runner", "For a runner: renews its 30-second lease, and says what it should do.")
            .open_and_run(lock, runner::report),
        runners("record_goal_check", "For a runner: the result of its check, which lets a claim count or sends the work back.")
            .open_and_run(lock, runner::record_check),
    ]
}

fn for_the_page() -> Vec<Operation> {
    let owners = |name, effect, description| {
        Operation::declare(name, effect, description).offered_to(Audience::Owner)
    };
    let changing = |name, effect, description| {
        answering(name, effect, description).offered_to(Audience::Owner)
    };
    vec![
        Operation::declare("list_goals", Reads, "List the goals, last touched first.")
            .offered_to(Audience::ApiOnly)
            .run(reads::list_goals),
        changing("create_goal", Adds, "Start a goal, which then waits for an assistant.").run(owner::create),
        changing("edit_goal", Replaces, "Set a goal's text, label and longest silence.").open_and_run(lock, owner::edit),
        changing("edit_goal_plan", Replaces, "Set all that remains of a goal's plan.").open_and_run(lock, brief::plan_as_owner),
        changing("edit_goal_note", Replaces, "Pin, replace or retire one of a goal's notes.").open_and_run(lock, brief::note_as_owner),
        changing("steer_goal", Adds, "Give an instruction, which every result carries to the assistant until it is withdrawn.")
            .open_and_run(lock, brief::steer),
        changing("withdraw_goal_instruction", Replaces, "Withdraw an instruction, by its number.")
            .even_when_full()
            .open_and_run(lock, brief::withdraw),
        changing(
            "answer_goal",
            Adds,
            "Answer the question that a goal waits on, which raises a wake.",
        )
        .open_and_run(lock, owner::answer),
        changing(
            "wake_goal",
            Replaces,
            "End the current turn, and raise a new wake in place of any other.",
        )
        .open_and_run(lock, owner::wake),
        changing("stop_goal", Replaces, "Stop a goal for good, whichever turn it is in.")
            .even_when_full()
            .open_and_run(lock, owner::stop),
        owners("delete_goal", Replaces, "Delete a goal for good, with its phases and history.")
            .even_when_full()
            .open_and_run(lock, owner::delete),
    ]
}

fn write(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    answering(name, effect, description).safe_to_repeat().on_replay(answer::at_work)
}

/// For one whose result is an [`answer::Answer`].
fn answering(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description)
        .on_replay(answer::as_it_is_now)
        .with_passing(&["next_cursor"])
        .keeping_out_of_receipts(Memory::FIELDS)
}
