//! Having the client open one of our pages for the person (URL elicitation). The client then repeats
//! its call. What it says the person did counts for nothing: a yes is given only on the page.
//!
//! Before revision 2026-07-28 a client says what it can do only once, which a stateless server cannot recall.

use carryover_kernel::{Fields, Operation, Referral, Result};
use rmcp::RoleServer;
use rmcp::model::{ElicitRequest, ElicitRequestParams, InputRequest, InputRequiredResult};
use rmcp::service::RequestContext;
use serde_json::Value;

/// The request's key, and the state that marks a call as the repeat.
const ASKED: &str = "page";

pub struct Page {
    url: String,
    is_claim: bool,
}

pub fn is_supported(context: &RequestContext<RoleServer>) -> bool {
    let capabilities = context.meta.client_capabilities();
    capabilities.and_then(|it| it.elicitation).is_some_and(|modes| modes.url.is_some())
}

impl Page {
    /// The one that an outcome sends the person to.
    pub fn after(operation: &Operation, outcome: &Result<Fields>) -> Option<Self> {
        let (referral, fields) = match outcome {
            Ok(result) => (operation.about.referral?, result.clone()),
            Err(refusal) => (Referral::Approval("/approval_url"), refusal.to_json()),
        };
        let (Referral::Approval(pointer) | Referral::Claim(pointer)) = referral;
        let url = Value::from(fields).pointer(pointer)?.as_str()?.into();
        Some(Self { url, is_claim: matches!(referral, Referral::Claim(_)) })
    }

    /// Only an owner can approve, and only a workspace with none can be claimed.
    pub fn is_of_use(&self, is_owned: bool) -> bool {
        self.is_claim != is_owned
    }

    pub fn ask(self) -> InputRequiredResult {
        let message = if self.is_claim {
            "Open this page and confirm, to keep this work as your own."
        } else {
            "Review this in Carryover. Nothing is approved until you say yes on that page."
        };
        let request = ElicitRequest::new(ElicitRequestParams::UrlElicitationParams {
            meta: None,
            message: message.into(),
            url: self.url,
            elicitation_id: String::new(),
        });
        let requests = [(ASKED.into(), InputRequest::Elicitation(request))];
        InputRequiredResult::new(Some(requests.into()), Some(ASKED.into()))
    }
}
