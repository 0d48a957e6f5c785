//! Household's operations, and the words that tell a model when to use each.

mod asking;
mod calendars;
mod cards;
pub mod cover;
mod events;
mod household;
pub mod ledger;
mod listing;
mod occasion;
pub mod pairing;
mod typed;

use std::sync::Arc;

use carryover_icalendar::MOST_BYTES;
use carryover_kernel::Effect::{Adds, Reads, Replaces};
use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::{Audience, Declaration, Effect, Operation};

use super::app::CARDS;
use super::sample;
use crate::settings::Options;

/// The largest file, with room for JSON's escapes.
const LARGEST_IMPORT_REQUEST: usize = 3 * MOST_BYTES;

pub fn all(options: &Arc<Options>) -> Vec<Operation> {
    let mut all = tools(options);
    all.extend(for_setting_up(options));
    all.extend(for_the_calendar());
    all
}

fn tools(options: &Arc<Options>) -> Vec<Operation> {
    let negotiating = |name, effect, description| {
        Operation::declare(name, effect, description)
            .reaching_out()
            .on_replay(cover::as_it_is_now)
            .with_passing(&["proposal", "terms"])
    };
    let linking = |name, description| {
        Operation::declare(name, Adds, description)
            .with_secret("url")
            .on_replay(asking::made_link_before)
    };
    vec![
        negotiating(
            "find_help",
            Adds,
            "Ask the trusted families to take one of this household's calendar events, once or standing. Until both \
             say yes they learn only what kind of run it is, when, and for how long. It returns at once and promises nothing: \
             call negotiation_status about five seconds later. If the event is not on the calendar, add it first.",
        )
        .titled("Ask families for cover")
        .showing(&CARDS)
        .weighing(Heavy).run_with(options, asking::find_help),
        Operation::declare(
            "negotiation_status",
            Reads,
            "How a request for cover stands, with its proposal if one waits, and once agreed its runs, messages and \
             the other family's hand-over card. With no id, whatever most needs this \
             household, which may be another family's request.",
        )
        .titled("Check a request for cover")
        .showing(&CARDS)
        .run(cover::negotiation_status),
        negotiating(
            "respond_to_proposal",
            Adds,
            "Pass on the person's yes or no to one exact proposal. First tell them who takes what and when, any weeks left out \
             and the hand-over card, and ask; \
             call this only after their clear answer. The history records that you relayed it. A yes is not cover \
             until the status is agreed, and a no ends the request unless try_next is set. If it returns \
             approval_required, give them the approval_url instead.",
        )
        .titled("Answer a proposal of cover")
        .taking_passphrase()
        .safe_to_repeat()
        .showing(&CARDS)
        .run_with(options, cover::respond_to_proposal),
        Operation::declare("ledger", Reads, "Who owes whom how many favours, whom to ask first, and the latest entries.")
            .titled("See who owes favours")
            .showing(&CARDS)
            .run(ledger::ledger),
        Operation::declare("list_calendar", Reads, "The household's events between two dates, with agreed cover.")
            .titled("Read the calendar")
            .weighing(Heavy).run(listing::list_calendar),
        Operation::declare("add_calendar_event", Adds, "Add an event to the household's calendar. Other families never see its title.")
            .titled("Add an event to the calendar")
            .run(events::add),
        Operation::declare(
            "edit_calendar_event",
            Replaces,
            "Change an event, with all its repeats. To move one week, skip that and add an event. An imported \
             event takes only task_label, tradeable and can_take_extra.",
        )
        .titled("Edit a calendar event")
        .run(events::edit),
        Operation::declare("skip_occurrence", Replaces, "Leave one day of an event out, or put it back. Agreed cover stands until cancel_cover.")
            .titled("Skip an event once")
            .safe_to_repeat()
            .run(events::skip),
        Operation::declare(
            "set_handover",
            Replaces,
            "Replace the whole hand-over card of any event; list_calendar gives the present one, and an empty one \
             removes it. Whoever has agreed to take the event is sent the change, so use only what the person gave.",
        )
        .titled("Set a hand-over card")
        .reaching_out()
        .taking_passphrase()
        .safe_to_repeat()
        .run_with(options, cards::set_handover),
        linking(
            "create_cover_link",
            "Ask someone who has no Carryover, such as a grandparent. Give the person the url to send them. Their yes \
             becomes a proposal in negotiation_status, and once that is approved the link shows the hand-over card.",
        )
        .titled("Ask a guest for cover")
        .weighing(Heavy)
        .run_with(options, asking::create_link),
        linking("renew_cover_link", "Give a guest a new link in place of the old. Agreed cover stands; an answer that is not confirmed does not.")
            .offered_to(Audience::ApiOnly)
            .run_with(options, asking::renew_link),
        negotiating("revoke_cover_link", Replaces, "Stop a guest's link from working, and cancel any of their cover that is still to come.")
            .titled("End a guest's link")
            .even_when_full()
            .offered_to(Audience::SpareTool)
            .run_with(options, asking::revoke_link),
        Operation::declare(
            "report_run",
            Adds,
            "For agreed cover: tell the parent that their child is collected or dropped off, or send the other \
             family a short message about a run, in the person's words.",
        )
        .titled("Report on a childcare run")
        .reaching_out()
        .offered_to(Audience::SpareTool)
        .run_with(options, cover::report_run),
        negotiating(
            "cancel_cover",
            Replaces,
            "Withdraw a request, or back out of an agreement, when the person says so. With date it drops that \
             run alone; without, a swap as a whole or all the standing runs to come. The calendar and ledger are put \
             back, and the other family is told unless the result says that they cannot be.",
        )
        .titled("Cancel childcare cover")
        .safe_to_repeat()
        .even_when_full().run_with(options, cover::cancel_cover),
    ]
}

fn for_setting_up(options: &Arc<Options>) -> Vec<Operation> {
    vec![
        owners(
            "set_household",
            Replaces,
            "Name the household and set the workspace's time zone. The first call makes its key.",
        )
        .run(household::set_household),
        owners(
            "set_household_rules",
            Replaces,
            "Set who can drive, when nobody is ever available, and further labels for runs.",
        )
        .run(household::set_rules),
        owners(
            "invite_household",
            Adds,
            "Make a link that pairs one other household of this host, within 7 days.",
        )
        .with_secret("invite")
        .on_replay(pairing::invited_before)
        .run(pairing::invite),
        owners("accept_invite", Adds, "Pair with the household that made the link.")
            .with_secret("invite")
            .run(pairing::accept),
        owners(
            "get_peer_card",
            Reads,
            "What a household on another host needs in order to trust this one.",
        )
        .run(pairing::card),
        owners(
            "add_peer",
            Replaces,
            "Trust a household by its card, or update one that has the same id.",
        )
        .run(pairing::add),
        owners("remove_peer", Replaces, "Stop trusting a household. What is agreed still stands.")
            .even_when_full()
            .run(pairing::remove),
        owners("rename_peer", Replaces, "Change what you call a trusted family.").run_with(options, pairing::rename),
        owners(
            "set_opening_balance",
            Replaces,
            "Set the favours owed from before this ledger began. A family on this host is offered the same count.",
        )
        .run(ledger::set_opening),
        owners(
            "respond_in_sample",
            Adds,
            "Answer a proposal as one of the sample's other families.",
        )
        .run_with(options, sample::respond),
    ]
}

fn for_the_calendar() -> Vec<Operation> {
    vec![
        owners(
            "replace_calendar_event",
            Replaces,
            "Replace all the details of an event that was typed in.",
        )
        .run(events::replace),
        owners(
            "mark_calendar_event",
            Replaces,
            "Replace the marks of any event. They outlive a new import.",
        )
        .run(events::mark),
        owners(
            "remove_calendar_event",
            Replaces,
            "Remove an event that was typed in, with all its repeats.",
        )
        .even_when_full()
        .run(events::remove),
        owners(
            "import_calendar",
            Replaces,
            "Read an iCalendar file. Under a name already in use, it updates that calendar.",
        )
        .taking_up_to(LARGEST_IMPORT_REQUEST)
        .weighing(Bulk)
        .run(calendars::import),
        owners(
            "subscribe_calendar",
            Replaces,
            "Read a calendar from its address, now and then hourly.",
        )
        .with_secret("url")
        .run(calendars::subscribe),
        owners(
            "remove_calendar",
            Replaces,
            "Remove an imported or subscribed calendar, with its events.",
        )
        .even_when_full()
        .run(calendars::remove),
        owners(
            "create_cover_feed",
            Replaces,
            "Publish agreed cover at a new secret address, which revokes any other.",
        )
        .with_secret("url")
        .on_replay(household::created_feed_before)
        .run(household::create_feed),
        owners("revoke_cover_feed", Replaces, "Stop publishing agreed cover.")
            .even_when_full()
            .run(household::revoke_feed),
    ]
}

fn owners(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description).offered_to(Audience::Owner)
}
