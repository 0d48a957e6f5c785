//! What can be said to Pursuits. No spoken word approves a bid.

use carryover_kernel::{Call, Result};
use carryover_view::phrase::{after_any, plain};
use carryover_view::{Meaning, ToolCall};
use serde_json::json;

use super::rules::Proposal;
use super::store::desk;
use super::survey::Survey;

pub const PHRASES: &[&str] = &[
    "which tender should we bid for?",
    "find tenders about library services",
    "shortlist the best tender",
    "issue the permit",
];

pub async fn understand(call: &mut Call, line: &str) -> Result<Option<Meaning>> {
    let line = plain(line).replace(" i ", " we ");
    if let Some(query) = after_any(&line, &["find tenders about", "find tenders for"])
        .filter(|query| !query.is_empty())
    {
        return Ok(Some(Meaning::Call(ToolCall::read(
            "search_opportunities",
            json!({ "query": query, "limit": 5 }),
        ))));
    }
    Ok(Some(match line.as_str() {
        "which tender should we bid for" | "what should we bid for" | "compare the tenders" => {
            Meaning::Call(ToolCall::read("compare_opportunities", json!({ "limit": 5 })))
        }
        "shortlist the best tender" | "shortlist the recommended tender" => shortlist(call).await?,
        "issue the permit" | "approve the bid" => go_on(call, line.starts_with("issue")).await?,
        _ => return Ok(None),
    }))
}

async fn shortlist(call: &mut Call) -> Result<Meaning> {
    let survey = Survey::of(call).await?;
    Ok(match survey.recommended() {
        Some(best) => Meaning::Call(ToolCall::write(
            "shortlist_pursuit",
            json!({ "opportunity_id": best.id, "expected_revision": survey.desk.revision, "keep_others": true }),
        )),
        None => Meaning::Say(
            "No tender is recommended just now. Will you look at why?".into(),
            Some("/pursuits".into()),
        ),
    })
}

async fn go_on(call: &mut Call, may_issue: bool) -> Result<Meaning> {
    let desk = desk::load(&mut call.tx).await?;
    let is_meant = |proposal: &&Proposal| desk.is_approved(proposal, call.now) == may_issue;
    let open = || desk.open_proposals(call.now);
    let Some(proposal) = open().find(is_meant).or(open().next()) else {
        return Ok(Meaning::asking(
            "No bid is proposed. Shall we begin with “which tender should we bid for?”",
        ));
    };
    let title = desk.named(&proposal.terms.tender.title);
    Ok(match desk.is_approved(proposal, call.now) {
        true if may_issue => Meaning::Call(issuing(proposal)),
        true => Meaning::asking(format!(
            "{title} is approved already. Do you want to say “issue the permit”?"
        )),
        false => Meaning::Say(
            format!("A bid is never approved by voice. Will you review {title} on its page?"),
            Some(proposal.path()),
        ),
    })
}

pub(super) fn issuing(Proposal { terms, .. }: &Proposal) -> ToolCall {
    ToolCall::write(
        "issue_pursuit_permit",
        json!({ "proposal_id": terms.proposal_id, "digest": terms.digest() }),
    )
}
