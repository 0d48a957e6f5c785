//! Pursuits' operations: its tools, and all that only the owner may do.

mod assessing;
mod bulk;
mod custody;
mod decisions;
mod desk;
mod endings;
mod firm;
mod imports;
mod opportunities;
mod permits;
mod reading;
mod reads;
mod triage;

use std::sync::Arc;

use carryover_kernel::Weight::{Bulk, Heavy};
use carryover_kernel::{
    Audience, Call, Declaration, Effect, Identified, Operation, Referral, Reply, Result, Text,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::results::State;
use super::{notices, sample, store};
use crate::feeds::Publishers;
use crate::rules::ProposalId;

/// A 20 MB file doubles when it is saved as UTF-16, or when its quotes are escaped for JSON.
const LARGEST_IMPORT_REQUEST: usize = 48 * 1024 * 1024;
/// Two hundred verdicts, with their passages.
const LARGEST_TRIAGE_REQUEST: usize = 1024 * 1024;

pub fn all(publishers: &Arc<Publishers>) -> Vec<Operation> {
    let groups = [
        tools(),
        deciding(),
        tending(),
        assessing(),
        triaging(),
        equipping(),
        following(publishers),
        importing(),
    ];
    groups.into_iter().flatten().collect()
}

pub fn tools() -> Vec<Operation> {
    vec![
        Operation::declare("search_opportunities", Effect::Reads,
            "Find tenders. State unassessed gives those that need triage.")
            .titled("Search tenders")
            .also_spelled("deadline_after", "deadline_from")
            .also_spelled("deadline_before", "deadline_to")
            .also_spelled("cpv", "cpv_prefix")
            .weighing(Heavy).run(reads::search),
        Operation::declare("get_opportunity", Effect::Reads,
            "Read one tender whole, with its lots and amendments.")
            .titled("Read a tender")
            .run(reading::get),
        Operation::declare("read_evidence", Effect::Reads,
            "What the firm does (fit), and the facts that a tender's gates can test.")
            .titled("Read the firm's evidence")
            .run(firm::read_evidence),
        write("propose_triage", Effect::Adds,
            "Propose a no-bid or an assessment for up to 200 tenders. Changes nothing: give the person \
             triage.approval_url.")
            .titled("Propose verdicts on tenders")
            .referring_to(Referral::Approval("/triage/approval_url"))
            .safe_to_repeat()
            .also_spelled("passage", "quote")
            .on_replay(triage::as_it_is_now)
            .taking_up_to(LARGEST_TRIAGE_REQUEST)
            .weighing(Heavy).run(triage::propose),
        Operation::declare("compare_opportunities", Effect::Reads,
            "Rank tenders by value times win chance and recommend one, with each gate's result. Shows \
             proposals and permits too.")
            .titled("Compare tenders")
            .weighing(Heavy).run(reads::compare),
        write("shortlist_pursuit", Effect::Replaces,
            "Propose hours for one eligible tender. Commits none: give the person \
             proposal.approval_url. Without keep_others it voids other proposals, even approved ones.")
            .titled("Propose a bid")
            .referring_to(Referral::Approval("/proposal/approval_url"))
            .needing_request_id()
            .weighing(Heavy).run(decisions::shortlist),
        write("issue_pursuit_permit", Effect::Adds,
            "Commit a proposal's hours once the owner has approved it. Until then: approval_required \
             with approval_url. A repeat only reports the permit.")
            .titled("Commit hours to a bid")
            .needing_request_id()
            .on_replay(permits::issued_before)
            .run(permits::issue),
        Operation::declare("retest_pursuit_permit", Effect::Reads,
            "Test a permit's receipt against today's facts: which beaten rivals would reopen, and what is \
             recommended now.")
            .titled("Recheck a bid decision")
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
        edit("complete_permit", "End a permit because its bid is done, and free its hours.")
            .even_when_full()
            .run(endings::complete),
        edit("revoke_permit", "End a permit with a reason, and free its hours.")
            .even_when_full()
            .run(endings::revoke),
        edit("assign_permit", "Say who is writing a permitted bid.").run(endings::assign),
        edit(
            "record_bid_outcome",
            "Record what came of a completed permit's bid, or the hours that it took.",
        )
        .run(endings::record_outcome),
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
        .weighing(Bulk)
        .run(bulk::apply_set),
    ]
}

fn triaging() -> Vec<Operation> {
    vec![
        owners("approve_triage", "Apply exactly this triage's verdicts, but for those whose tenders have changed since.")
            .safe_to_repeat()
            .taking_passphrase()
            .on_replay(triage::as_it_is_now)
            .taking_up_to(LARGEST_TRIAGE_REQUEST)
            .weighing(Heavy)
            .run(triage::approve),
        owners("reject_triage", "Turn a triage down.").even_when_full().weighing(Heavy).run(triage::reject),
        owners("record_triage", "Rule many tenders out for one reason, and assess others, all at once.")
            .taking_up_to(LARGEST_TRIAGE_REQUEST)
            .weighing(Heavy)
            .run(bulk::record),
        owners("undo_triage", "Undo an approved triage, record_triage or apply_gate_set, but for tenders that have moved on.")
            .weighing(Bulk)
            .run(bulk::undo),
    ]
}

fn following(publishers: &Arc<Publishers>) -> Vec<Operation> {
    vec![
        owners(
            "follow_feed",
            "Get a public feed's new tenders that fit the profile, and its amendments.",
        )
        .safe_to_repeat()
        .run_with(publishers, firm::follow),
        owners("unfollow_feed", "Stop following a feed. Its tenders stay.")
            .safe_to_repeat()
            .even_when_full()
            .run(firm::unfollow),
    ]
}

fn equipping() -> Vec<Operation> {
    vec![
        edit("set_profile", "Say what the firm does, clearing what is left out. Tenders outside it are never recommended.")
            .weighing(Bulk)
            .run(firm::set_profile),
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

#[derive(Deserialize)]
struct Earlier {
    proposal: Option<Identified<ProposalId>>,
}

async fn state_now(call: &mut Call, earlier: Earlier) -> Result<Reply<State>> {
    let desk = store::desk::load(&mut call.tx).await?;
    let state = State::about(earlier.proposal.map(|proposal| proposal.id), &desk, call);
    Ok(Reply::new("That was done before; this is how things stand now.", state))
}

fn joined<const MAX: usize>(texts: &[Text<MAX>]) -> String {
    texts.iter().map(|text| &**text).collect::<Vec<_>>().join(",")
}
