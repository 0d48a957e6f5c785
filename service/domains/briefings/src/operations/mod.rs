//! Briefings' operations, and the words that tell a model when to use each.

mod briefings;
mod reads;
mod runners;
mod sources;

pub use briefings::begin;
use carryover_kernel::Effect::{Adds, Reads, Replaces};
use carryover_kernel::Weight::Heavy;
use carryover_kernel::{Audience, Declaration, Effect, Operation};

/// A source of 100,000 characters, each of them escaped at the greatest length.
const LARGEST_SOURCE_REQUEST: usize = 2 * 1024 * 1024;

pub fn all() -> Vec<Operation> {
    vec![
        declare(
            "read_workshop",
            Reads,
            "Read the organiser's sources and briefings. Despite its name, it has nothing to do with \
             Workshop projects: for those use list_projects. With no id it lists both; with \
             briefing_id it gives that briefing and its draft; with source_id, that source's facts and text.",
        )
        .weighing(Heavy).run(reads::read_workshop),
        declare(
            "save_source",
            Replaces,
            "Add one of the person's notes whole, or edit one by source_id and expected_version. Drafts \
             carry all but its hidden blocks: tell the person of any hidden and cautions. An edit, hide \
             or show voids the draft, confirmation and lease of every briefing that uses the source, \
             and only that source needs checking again.",
        )
        .needing_request_id()
        .taking_up_to(LARGEST_SOURCE_REQUEST)
        .on_replay(sources::as_it_is_now)
        .weighing(Heavy).run(sources::save_source),
        write("start_briefing", Adds, "Start a briefing from some or all of the sources. Then call take_over.")
            .run(briefings::start_briefing),
        write(
            "take_over",
            Replaces,
            "Become the briefing's runner at once, even if another is working, and keep every check so \
             far. Returns the lease_token for check_next_source and prepare_briefing. It lasts 90 \
             seconds, and each piece of work renews it.",
        )
        .with_secret("lease_token")
        .on_replay(runners::token_while_current)
        .open_and_run(briefings::lock, runners::take_over),
        write(
            "check_next_source",
            Adds,
            "Check one unchecked source, and return its id as checked. Repeat until unchecked is empty. \
             A missing, empty or repeated label is reported as a problem, and blocks only the draft.",
        )
        .with_secret("lease_token")
        .weighing(Heavy).open_and_run(briefings::lock, runners::check_next_source),
        write("prepare_briefing", Adds, "Write the cited Markdown draft, once every source is checked and has no problem.")
            .with_secret("lease_token")
            .weighing(Heavy).open_and_run(briefings::lock, runners::prepare_briefing),
        write(
            "confirm_briefing",
            Adds,
            "Pass on the person's approval of one exact draft, which completes the briefing. First show \
             them the draft and any blocks that it hides, and ask; call this only after their clear yes. The history records that \
             you relayed it. If it returns approval_required, give them the approval_url instead.",
        )
        .taking_passphrase()
        .open_and_run(briefings::lock, briefings::confirm_briefing),
        write(
            "withdraw_permission",
            Replaces,
            "End a briefing for good, when the person says so. Nobody can work on it or download it again.",
        )
        .even_when_full().open_and_run(briefings::lock, briefings::withdraw_permission),
        write("edit_briefing", Replaces, "Rename a briefing, or add and remove sources. That voids its draft and confirmation.")
            .offered_to(Audience::ApiOnly)
            .run(briefings::edit_briefing),
        owners("delete_briefing", "Delete a briefing for good, with its drafts and history. Its sources stay.")
            .even_when_full().open_and_run(briefings::lock, briefings::delete_briefing),
        owners("delete_source", "Delete a source that no briefing uses, with all its versions.").even_when_full().run(sources::delete_source),
    ]
}

fn declare(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description).also_spelled("briefing_id", "task_id")
}

fn write(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    declare(name, effect, description).needing_request_id().on_replay(briefings::as_it_is_now)
}

fn owners(name: &'static str, description: &'static str) -> Declaration {
    declare(name, Replaces, description).offered_to(Audience::Owner).needing_request_id()
}
