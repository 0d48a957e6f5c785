//! Pursuits' operations: five tools, and all that only the owner may do.

mod assessing;
mod custody;
mod decisions;
mod desk;
mod imports;
mod opportunities;
mod permits;
mod reads;

use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::input::Nothing;
use carryover_kernel::{Audience, Call, Declaration, Effect, Operation, Refusal, Reply, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::results::State;
use super::{notices, sample, store};
use crate::money::Currency;

/// A 20 MB file doubles when it is saved as UTF-16, or when its quotes are escaped for JSON.
const LARGEST_IMPORT_REQUEST: usize = 48 * 1024 * 1024;

pub fn all() -> Vec<Operation> {
    let groups = [tools().into(), deciding(), tending(), assessing(), equipping(), importing()];
    groups.into_iter().flatten().collect()
}

pub fn tools() -> [Operation; 5] {
    [
        Operation::declare("search_opportunities", Effect::Reads,
            "Find tenders by words, value or deadline, best first, each with its eligibility.")
            .also_spelled("deadline_after", "deadline_from")
            .also_spelled("deadline_before", "deadline_to")
            .weighing(Heavy).run(reads::search),
        Operation::declare("compare_opportunities", Effect::Reads,
            "Rank tenders by value times win chance and recommend one, with each gate's result and \
             evidence. Moves no hours. Start here: it also shows any open proposal and active permits.")
            .weighing(Heavy).run(reads::compare),
        write("shortlist_pursuit", Effect::Replaces,
            "Propose hours for one eligible tender. Commits none: give the person \
             proposal.approval_url. Replaces any other open proposal and voids its approval; the same \
             one again keeps it.")
            .needing_request_id()
            .weighing(Heavy).run(decisions::shortlist),
        write("issue_pursuit_permit", Effect::Adds,
            "Commit a proposal's hours once the owner has approved it. Until then: approval_required \
             with approval_url. One approval yields one permit; a repeat only reports it.")
            .needing_request_id()
            .on_replay(permits::issued_before)
            .run(permits::issue),
        Operation::declare("retest_pursuit_permit", Effect::Reads,
            "Test a permit's receipt against today's facts: which beaten rivals would reopen, what is \
             recommended now, and which active permit that would displace. Moves no hours.")
            .witnessed_by(custody::witness)
            .weighing(Heavy).run(reads::retest),
    ]
}

fn deciding() -> Vec<Operation> {
    vec![
        owners("approve_pursuit", "Approve exactly this proposal. Commits no hours.")
            .safe_to_repeat()
            .taking_passphrase()
            .run(decisions::approve),
        edit("reject_pursuit", "Reject a proposal, or take back an approval that is not used yet.")
            .even_when_full()
            .run(decisions::reject),
        edit(
            "supersede_permit",
            "Propose a bid in place of an active permit. Issuing it swaps the two.",
        )
        .weighing(Heavy)
        .run(decisions::supersede),
        edit("complete_permit", "End a permit because its bid is done, and free its slot.")
            .even_when_full()
            .run(permits::complete),
        edit("revoke_permit", "End a permit with a reason, and free its slot.")
            .even_when_full()
            .run(permits::revoke),
        Operation::declare(
            "read_custody",
            Effect::Reads,
            "Check the custody ledger's chain, and list its entries, newest first.",
        )
        .offered_to(Audience::ApiOnly)
        .weighing(Heavy)
        .run(custody::read),
    ]
}

fn tending() -> Vec<Operation> {
    vec![
        edit("add_opportunity", "Add one tender.").run(opportunities::add),
        edit(
            "edit_opportunity",
            "Replace a tender's details, clearing what is left out. Its assessment stays.",
        )
        .run(opportunities::edit),
        edit("delete_opportunity", "Delete a tender that has no active permit. Receipts are kept.")
            .even_when_full()
            .run(opportunities::delete),
        edit(
            "clear_past_opportunities",
            "Delete all that are closed, overdue or bid for, and have no active permit.",
        )
        .even_when_full()
        .weighing(Heavy)
        .run(opportunities::clear_past),
    ]
}

fn assessing() -> Vec<Operation> {
    vec![
        edit("assess_opportunity", "Set a tender's gates, effort and win chance.")
            .run(assessing::assess),
        edit("record_no_bid", "Rule a tender out, with a reason.").run(assessing::record_no_bid),
        edit("reopen_opportunity", "Withdraw a no-bid, or allow another bid.")
            .run(assessing::reopen),
        edit("save_gate_set", "Save gates under a name, replacing any set of that name.")
            .run(assessing::save_set),
        edit("delete_gate_set", "Delete a saved set. Tenders keep the gates that it gave them.")
            .even_when_full()
            .run(assessing::delete_set),
        edit(
            "apply_gate_set",
            "Give many tenders a saved set's gates, and its effort if they have none.",
        )
        .weighing(Heavy)
        .run(assessing::apply_set),
    ]
}

fn equipping() -> Vec<Operation> {
    vec![
        Operation::declare(
            "read_evidence",
            Effect::Reads,
            "The bidder's whole profile, and the saved sets of gates.",
        )
        .offered_to(Audience::ApiOnly)
        .run(desk::read_evidence),
        edit("set_bidder", "Set the bidder's name, or the currency in which values are ranked.")
            .run(desk::set_bidder),
        edit("save_evidence", "Add a fact about the bidder, or replace the one of that name.")
            .run(desk::save_evidence),
        edit("delete_evidence", "Delete a fact. Gates that test it become unknown.")
            .even_when_full()
            .run(desk::delete_evidence),
        edit("save_slot", "Add a named block of hours, or change one.").run(desk::save_slot),
        edit("delete_slot", "Delete a slot that holds no active permit.")
            .even_when_full()
            .run(desk::delete_slot),
        owners(
            "revise_sample_evidence",
            "Give the sample's bidder the two facts that its largest tender needs.",
        )
        .safe_to_repeat()
        .run(sample::revise_evidence),
    ]
}

fn importing() -> Vec<Operation> {
    vec![
        owners(
            "import_opportunities",
            "Import an OCDS package, a CSV file or a workbook at once: all of it, or nothing.",
        )
        .taking_up_to(LARGEST_IMPORT_REQUEST)
        .weighing(Bulk)
        .run(imports::import),
        owners(
            "preview_import",
            "Say what a file would add, change and skip, and keep it for confirm_import.",
        )
        .taking_up_to(LARGEST_IMPORT_REQUEST)
        .weighing(Bulk)
        .run(imports::preview),
        owners("answer_import", "Answer the waiting file's questions, and preview it afresh.")
            .weighing(Bulk)
            .run(imports::answer),
        edit("confirm_import", "Import the waiting file, exactly as it was previewed.")
            .weighing(Bulk)
            .run(imports::confirm),
        owners("discard_import", "Forget the waiting file.").even_when_full().run(imports::discard),
    ]
}

fn write(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    let declaration = Operation::declare(name, effect, description).witnessed_by(custody::witness);
    let declaration =
        declaration.followed_by(|call| Box::pin(notices::review(&mut call.tx, call.now)));
    declaration.on_replay(state_now).with_passing(&["proposal"])
}

fn owners(name: &'static str, description: &'static str) -> Declaration {
    write(name, Effect::Replaces, description).offered_to(Audience::Owner)
}

fn edit(name: &'static str, description: &'static str) -> Declaration {
    owners(name, description).needing_request_id()
}

/// A result's own fields, and the state that every result carries.
#[derive(Serialize, JsonSchema)]
pub struct With<T> {
    #[serde(flatten)]
    own: T,
    #[serde(flatten)]
    state: State,
}

fn with<T>(own: T, Reply { summary, body: state }: Reply<State>) -> Reply<With<T>> {
    Reply::new(summary, With { own, state })
}

async fn state_now(call: &mut Call, _: Nothing) -> Result<Reply<State>> {
    let desk = store::desk::load(&mut call.tx).await?;
    Ok(Reply::new("That was done before; this is how things stand now.", State::of(&desk, call)))
}

/// Reads the input field `currency`.
fn currency_in(code: Option<&str>) -> Result<Option<Currency>> {
    let wrong = || Refusal::invalid("currency", "must be a code of three letters, such as GBP");
    code.map(|code| Currency::new(code).ok_or_else(wrong)).transpose()
}
