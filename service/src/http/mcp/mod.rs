//! The MCP endpoints: who is let in, and how a client with no credential gets one.

mod apps;
mod shortcut;
mod tools;
mod transport;

use std::sync::Arc;

use actix_web::http::{Method, StatusCode};
use actix_web::web::{Bytes, Data, Payload, ServiceConfig, resource};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::{Call, Interface, Kind, Presented, Reach, Refusal, Result, Role, Text};
use serde_json::Value;
use tools::Tools;
use transport::Envelope;

use super::jar::Jar;
use super::problem::{self, Refused, wrong_method};
use super::{Service, body};
use crate::domains::{DOMAINS, Domain};
use crate::workspace;
use crate::workspace::oauth::MCP_PATHS;

pub fn routes(config: &mut ServiceConfig) {
    // One by one, since a list of paths is matched by a regular expression.
    for path in MCP_PATHS.iter().flat_map(|path| [(*path).to_owned(), format!("{path}/")]) {
        config.service(resource(path).to(endpoint));
    }
}

async fn endpoint(
    service: Data<Service>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Refused> {
    let domain = request.match_info().get("domain").map(domain_named).transpose()?;
    let jar = Jar::of(&request, &service.kernel.public_url);
    let presented = jar.presented(&request, Interface::Mcp);
    if request.path().starts_with("/connect/") && matches!(presented, Ok(None)) {
        return Err(Refusal::unauthenticated(format!(
            "This address needs a client that signs in with OAuth, or a token. {}",
            token_remedy(&service)
        ))
        .into());
    }
    if request.method() != Method::POST {
        return Ok(wrong_method("POST"));
    }
    let addressed = domain.map(|domain| domain.name);
    let presented = presented?.map(|presented| Presented { addressed, ..presented });
    let body = body::read(&request, payload, service.catalogue.largest_tool_request()).await?;
    let envelope = Envelope::of(&body);
    let tool = envelope.as_ref().ok().and_then(Envelope::tool);
    body::check_size(body.len(), service.catalogue.size_limit(tool))?;
    let envelope = match envelope {
        Ok(envelope) => envelope,
        Err(error) => return Ok(transport::malformed(&error)),
    };

    let exchange = Exchange { service, domain, request, body, envelope, jar };
    // The rarer paths are boxed, or every request's future would be as large as theirs.
    Ok(match presented {
        Some(presented) => exchange.with_credential(presented).await?,
        None => Box::pin(exchange.without_credential()).await?,
    })
}

struct Exchange {
    service: Data<Service>,
    domain: Option<&'static Domain>,
    request: HttpRequest,
    body: Bytes,
    envelope: Envelope,
    jar: Jar,
}

impl Exchange {
    async fn with_credential(self, presented: Presented) -> Result<HttpResponse> {
        // A tool call checks the credential in its own transaction, at no extra cost.
        let mut reach = Reach::default();
        if !self.envelope.calls_a_tool() {
            let call = Box::pin(Call::reading(&self.service.kernel, &presented)).await?;
            reach = call.caller.reach.clone();
            Box::pin(call.close()).await?;
        }
        let tools =
            Arc::new(Tools::new(&self.service, self.domain, Some(presented.clone()), reach));
        let mut response = match shortcut::answer(&tools, &self.request, &self.body).await {
            Some(response) => response,
            None => {
                Box::pin(transport::forward(Arc::clone(&tools), &self.request, self.body)).await?
            }
        };
        tools.rejection().map_or(Ok(()), Err)?;
        self.jar.renew(&mut response, &presented);
        Ok(response)
    }

    /// Discovery is answered and a tool call is not, and both come with a new workspace's cookie.
    /// A client that drops it can therefore never put work where it will not find it again.
    async fn without_credential(self) -> Result<HttpResponse> {
        let tools = Arc::new(Tools::new(&self.service, self.domain, None, Reach::default()));
        let mut response =
            transport::forward(Arc::clone(&tools), &self.request, self.body.clone()).await?;
        if tools.rejection().is_some() {
            let message = format!(
                "This call has no credential, so nothing was done. There are two remedies. {} Or, if \
                 your client keeps cookies, call again with the cookie that came with this answer.",
                token_remedy(&self.service)
            );
            response = problem::response(&Refusal::unauthenticated(message));
        }
        if matches!(response.status(), StatusCode::OK | StatusCode::UNAUTHORIZED) {
            let name = client_name(&self.body);
            let (name, from) =
                (name.as_deref().unwrap_or("Assistant"), self.service.address_of(&self.request));
            match workspace::start(&self.service.kernel, Role::Assistant, name, from).await {
                Ok(key) => self.jar.keep(&mut response, &key),
                // Hosted assistants share addresses and keep no cookies. They still get their answer.
                Err(refusal) if refusal.kind == Kind::RateLimited => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(response)
    }
}

fn domain_named(name: &str) -> Result<&'static Domain> {
    crate::domains::named(name).ok_or_else(|| {
        let names: Vec<&str> = DOMAINS.iter().map(|domain| domain.name).collect();
        Refusal::missing(format!("There is no such domain. These exist: {}.", names.join(", ")))
    })
}

fn token_remedy(service: &Service) -> String {
    let connect = service.kernel.public_url.join("/connect");
    format!("Create a token at {connect} and send it as `Authorization: Bearer <token>`.")
}

/// What the client calls itself, for the history to show.
fn client_name(body: &[u8]) -> Option<Text<60>> {
    let message: Value = serde_json::from_slice(body).ok()?;
    let places =
        ["/params/clientInfo/name", "/params/_meta/io.modelcontextprotocol~1clientInfo/name"];
    Text::new(places.iter().find_map(|place| message.pointer(place)?.as_str())?).ok()
}
