//! The MCP endpoints: who is let in, and how a client with no credential gets one.

mod apps;
mod elicitation;
mod message;
mod prompts;
mod server;
mod shortcut;
mod tools;
mod transport;

use std::sync::Arc;

use actix_web::http::{Method, StatusCode};
use actix_web::web::{Data, Payload, ServiceConfig, resource};
use actix_web::{HttpRequest, HttpResponse};
use carryover_kernel::input::json;
use carryover_kernel::{Call, Interface, Kind, Presented, Refusal, Result, Text};
use message::Message;
use serde_json::Value;
use server::Server;

use super::jar::Jar;
use super::problem::{self, Refused, wrong_method};
use super::{Service, body};
use crate::domains::{DOMAINS, Domain};
use crate::workspace::oauth::MCP_PATHS;
use crate::workspace::{self, Starter};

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
    let exchange = Exchange { service, domain, request, jar };
    // The rarer paths are boxed, or every request's future would be as large as theirs.
    Ok(match presented {
        Some(presented) => exchange.with_credential(presented, payload).await?,
        None => Box::pin(exchange.without_credential(payload)).await?,
    })
}

struct Exchange {
    service: Data<Service>,
    domain: Option<&'static Domain>,
    request: HttpRequest,
    jar: Jar,
}

impl Exchange {
    async fn with_credential(self, presented: Presented, payload: Payload) -> Result<HttpResponse> {
        let (kernel, catalogue) = (&self.service.kernel, Arc::clone(&self.service.catalogue));
        let limit = catalogue.largest_tool_request();
        let read = async move |body| Message::read(body, json::MOST_VALUES, &catalogue);
        let (Message { body, arguments, fault, calls_a_tool }, place) =
            body::parsed(kernel, &presented, (&self.request, payload), limit, read).await?;
        if let Some(fault) = fault {
            return Ok(transport::malformed(&fault));
        }
        // A tool call checks the credential in its own transaction, at no extra cost.
        let mut server = Server::new(&self.service, self.domain, Some(presented.clone()));
        if !calls_a_tool {
            let call = Box::pin(Call::reading(kernel, &presented)).await?;
            server = server.listed_for(&call);
            Box::pin(call.close()).await?;
        }
        let server = Arc::new(server.with_large(arguments.zip(place)));
        let mut response = match shortcut::answer(&server, &self.request, &body).await {
            Some(response) => response,
            None => Box::pin(transport::forward(Arc::clone(&server), &self.request, body)).await?,
        };
        server.rejection().map_or(Ok(()), Err)?;
        self.jar.renew(&mut response, &presented);
        Ok(response)
    }

    /// Discovery is answered and a tool call is not, and both come with a new workspace's cookie.
    /// A client that drops it can therefore never put work where it will not find it again.
    async fn without_credential(self, payload: Payload) -> Result<HttpResponse> {
        let Service { kernel, catalogue, .. } = &**self.service;
        let size = body::declared_size(&self.request).unwrap_or_default();
        body::check_size(size, catalogue.largest_tool_request())?;
        // Only a tool call can be large, so that needs no reading.
        let (mut response, name) = if size > body::SMALL {
            (self.no_credential(), None)
        } else {
            let body = body::read(&self.request, payload, body::SMALL).await?;
            let message = Message::read(body, json::MOST_VALUES_OF_STRANGERS, catalogue)?;
            let name = client_name(&message.body);
            (self.discover(message).await?, name)
        };
        if matches!(response.status(), StatusCode::OK | StatusCode::UNAUTHORIZED) {
            let (name, from) =
                (name.as_deref().unwrap_or("Assistant"), self.service.address_of(&self.request));
            match workspace::start(kernel, Starter::Assistant, name, from).await {
                Ok(key) => self.jar.keep(&mut response, &key),
                // Hosted assistants share addresses and keep no cookies. They still get their answer.
                Err(refusal) if refusal.kind == Kind::RateLimited => {}
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(response)
    }

    async fn discover(&self, Message { body, fault, .. }: Message) -> Result<HttpResponse> {
        if let Some(fault) = fault {
            return Ok(transport::malformed(&fault));
        }
        let server = Arc::new(Server::new(&self.service, self.domain, None));
        let response = transport::forward(Arc::clone(&server), &self.request, body).await?;
        Ok(if server.rejection().is_some() { self.no_credential() } else { response })
    }

    fn no_credential(&self) -> HttpResponse {
        problem::response(&Refusal::unauthenticated(format!(
            "This call has no credential, so nothing was done. There are two remedies. {} Or, if \
             your client keeps cookies, call again with the cookie that came with this answer.",
            token_remedy(&self.service)
        )))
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
