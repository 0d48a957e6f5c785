//! Briefings' operations, and the words that tell a model when to use each.

mod briefings;
mod conflicts;
mod drafting;
mod reads;
mod runners;
mod sharing;
mod sources;
mod statements;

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
        .titled("Read briefings and their sources")
        .weighing(Heavy).run(reads::read_workshop),
        declare(
            "save_source",
            Replaces,
            "Add one of the person's notes whole, or edit one by source_id and expected_version. Drafts \
             carry all but its hidden blocks: tell the person of any hidden and cautions. An edit, hide \
             or show voids the draft, confirmation and lease of every briefing that uses the source, \
             and only that source needs checking again.",
        )
        .titled("Save a note for briefings")
        .needing_request_id()
        .taking_up_to(LARGEST_SOURCE_REQUEST)
        .on_replay(sources::as_it_is_now)
        .weighing(Heavy).run(sources::save_source),
        write("start_briefing", Adds, "Start a briefing from some or all of the sources. Then call take_over.")
            .titled("Start a briefing")
            .run(briefings::start_briefing),
        write(
            "take_over",
            Replaces,
            "Become the briefing's runner at once, even if another is working, and keep every check so \
             far. Returns the lease_token for checking and drafting. It lasts 90 \
             seconds, and each piece of work renews it.",
        )
        .titled("Take over a briefing")
        .with_secret("lease_token")
        .on_replay(runners::token_while_current)
        .weighing(Heavy).open_and_run(briefings::lock, runners::take_over),
        write(
            "check_next_source",
            Adds,
            "Check one unchecked source, and return its id as checked. Repeat until unchecked is empty. \
             A missing, empty or repeated label is reported as a problem, and blocks only the draft.",
        )
        .titled("Check a briefing's next source")
        .with_secret("lease_token")
        .weighing(Heavy).open_and_run(briefings::lock, runners::check_next_source),
        write("prepare_briefing", Adds, "Draft the notes whole, with citations, once every source is checked and has no problem.")
            .titled("Copy notes into a briefing")
            .with_secret("lease_token")
            .weighing(Heavy).open_and_run(briefings::lock, runners::prepare_briefing),
        write(
            "compose_briefing",
            Replaces,
            "In place of prepare_briefing, write the draft yourself, for its readers. Each quote must be \
             copied from a source's text, not from a hidden block. Each number, time, date, phone number \
             and link in a statement or heading must be in its quotes. After a source changes, replace or \
             remove the stale statements, and any that new_blocks correct, and add what else matters.",
        )
        .titled("Write a briefing")
        .with_secret("lease_token")
        .taking_up_to(LARGEST_SOURCE_REQUEST)
        .weighing(Heavy).open_and_run(briefings::lock, runners::compose_briefing),
        write("flag_conflict", Adds, "Show the person passages of a briefing's sources that disagree, for them to settle on the review page.")
            .titled("Flag sources that disagree")
            .offered_to(Audience::SpareTool)
            .weighing(Heavy).open_and_run(briefings::lock, conflicts::flag_conflict),
        write(
            "confirm_briefing",
            Adds,
            "Pass on the person's approval of one exact draft, which completes the briefing. First show \
             them the draft, its conflicts and any blocks that it hides, and ask; call this only after their clear yes. The history records that \
             you relayed it. If it returns approval_required, give them the approval_url instead.",
        )
        .titled("Confirm a briefing")
        .taking_passphrase()
        .weighing(Heavy).open_and_run(briefings::lock, briefings::confirm_briefing),
        write(
            "withdraw_permission",
            Replaces,
            "End a briefing for good, when the person says so. Nobody can work on it or download it again.",
        )
        .titled("Withdraw a briefing")
        .even_when_full().open_and_run(briefings::lock, briefings::withdraw_permission),
        write("edit_briefing", Replaces, "Rename a briefing, or add, remove and reorder its sources. That voids its draft and confirmation.")
            .titled("Edit a briefing")
            .weighing(Heavy).run(briefings::edit_briefing),
        by_hand("redraft_briefing", "Check the sources and write the draft, with no runner.")
            .open_and_run(briefings::lock, statements::redraft_briefing),
        by_hand("save_statement", "Reword a statement or put it under another heading, or add one. The words are marked as the owner's. A stale one becomes current.")
            .open_and_run(briefings::lock, statements::save_statement),
        by_hand("move_statement", "Move a statement one place.").open_and_run(briefings::lock, statements::move_statement),
        by_hand("remove_statement", "Take a statement out of a written draft.").open_and_run(briefings::lock, statements::remove_statement),
        by_hand("edit_section", "Rename a section of a written draft, or move it one place.")
            .open_and_run(briefings::lock, statements::edit_section),
        by_hand("add_block", "Add a source's block to a written draft, as it is.").open_and_run(briefings::lock, statements::add_block),
        by_hand("settle_conflict", "Keep one side of a conflict, which hides the others from this briefing, or keep them all.")
            .open_and_run(briefings::lock, conflicts::settle_conflict),
        by_hand("reopen_conflicts", "Undo every choice between conflicting blocks.").open_and_run(briefings::lock, conflicts::reopen_conflicts),
        declare("share_briefing", Adds, "Get the briefing's one secret link, which shows whatever was last confirmed. Asking again gives the same link.")
            .offered_to(Audience::Owner)
            .safe_to_repeat()
            .with_secret("url")
            .with_secret("qr_code")
            .on_replay(sharing::link_as_it_is_now)
            .weighing(Heavy).run(sharing::share_briefing),
        declare("unshare_briefing", Replaces, "End the briefing's link for good. Sharing it again makes another.")
            .offered_to(Audience::Owner)
            .safe_to_repeat()
            .even_when_full().run(sharing::unshare_briefing),
        owners("delete_briefing", "Delete a briefing for good, with its drafts and history. Its sources stay.")
            .even_when_full().open_and_run(briefings::lock, briefings::delete_briefing),
        owners("delete_source", "Delete a source that no briefing uses, with all its versions.").even_when_full().run(sources::delete_source),
    ]
}

fn declare(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description).also_spelled("briefing_id", "task_id")
}

fn write(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    let declared = declare(name, effect, description).needing_request_id();
    declared.on_replay(briefings::as_it_is_now).with_passing(&["review_url"])
}

/// The owner's own work on a draft.
fn by_hand(name: &'static str, description: &'static str) -> Declaration {
    write(name, Replaces, description).offered_to(Audience::Owner).weighing(Heavy)
}

fn owners(name: &'static str, description: &'static str) -> Declaration {
    declare(name, Replaces, description).offered_to(Audience::Owner).needing_request_id()
}
