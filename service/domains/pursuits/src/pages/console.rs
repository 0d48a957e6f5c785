//! What the page's script needs in order to offer the tools, to WebMCP and in the proof console.

use std::sync::LazyLock;

use carryover_kernel::Operation;
use serde_json::{Value, json};

use crate::operations;
use crate::survey::Survey;

/// In the form that `document.modelContext.registerTool` takes.
pub static DEFINITIONS: LazyLock<String> = LazyLock::new(|| {
    let define = |tool: &Operation| {
        json!({
            "name": tool.about.name,
            "description": tool.about.description,
            "inputSchema": tool.input_schema,
            // Results quote public notices, which anyone may have written.
            "annotations": { "readOnlyHint": !tool.is_write(), "untrustedContentHint": true },
        })
    };
    Value::from_iter(operations::tools().iter().map(define)).to_string()
});

/// For each tool that needs any, the input that an assistant would most likely send next.
pub fn suggestions(survey: &Survey) -> String {
    let desk = &survey.desk;
    let terms = desk.proposals.last().map(|proposal| &proposal.terms);
    let last = desk.permits.last();
    let issuable = terms.map(|terms| (terms.proposal_id, terms.digest()));
    let (proposal_id, digest) =
        issuable.or(last.map(|permit| (permit.proposal_id, permit.digest.clone()))).unzip();
    let first = survey.ranking.all().first().map(|place| place.id);
    let suggestions = json!({
        "get_opportunity": { "opportunity_id": first },
        "propose_triage": { "verdicts": [{ "opportunity_id": first, "verdict": "no_bid", "reason": "Just trying" }] },
        "shortlist_pursuit": {
            "opportunity_id": survey.recommended().map(|place| place.id),
            "expected_revision": desk.revision,
            "force": survey.in_the_way(None).is_some(),
        },
        "issue_pursuit_permit": { "proposal_id": proposal_id, "digest": digest },
        "retest_pursuit_permit": { "receipt_id": last.map(|permit| permit.receipt_id) },
    });
    suggestions.to_string()
}
