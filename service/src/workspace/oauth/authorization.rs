//! A client's request to be let in, and the owner's answer to it.

use std::sync::Arc;

use carryover_kernel::history::Event;
use carryover_kernel::receipts::RequestId;
use carryover_kernel::text::quoted;
use carryover_kernel::{
    Call, Carrier, Kernel, Key, Presented, PublicUrl, Reach, Refusal, Result, Role,
};
use url::Url;

use super::clients::{Client, Provenance};
use super::grant::{CODES_LAST, Grant};
use super::redirect::{self, Destination};
use super::resource::{Resource, reach_asked_by};
use super::{Parameters, fault, store};
use crate::workspace::Options;
use crate::workspace::credentials::{self, Credential};

/// The way back to a client. Until there is one, an error can only be shown to the person.
pub struct Callback {
    pub client: Client,
    pub destination: Destination,
    redirect_uri: String,
    url: Url,
}

/// A request that is fit to be put to the person.
pub struct Authorization {
    pub resource: Resource,
    pub asked: Reach,
    challenge: String,
}

impl Callback {
    pub async fn of(
        kernel: &Kernel,
        options: &Options,
        query: &Parameters,
        issuer: &PublicUrl,
        address: &str,
    ) -> Result<Self> {
        let client = Client::find(kernel, options, query.required("client_id")?, address).await?;
        let redirect_uri = match (query.optional("redirect_uri")?, client.redirect_uris.as_slice())
        {
            (None, [only]) => only.clone(),
            _ => query.required("redirect_uri")?.to_owned(),
        };
        let unregistered =
            || fault("invalid_request", "redirect_uri is not one that this client registered.");
        let is_registered =
            client.redirect_uris.iter().any(|each| redirect::matches(each, &redirect_uri));
        let destination = Destination::of(&redirect_uri)
            .ok()
            .filter(|_| is_registered)
            .ok_or_else(unregistered)?;
        let mut url = Url::parse(&redirect_uri).map_err(|_| unregistered())?;
        url.query_pairs_mut()
            .extend_pairs(query.optional("state")?.map(|state| ("state", state)))
            .append_pair("iss", &issuer.join(""));
        Ok(Self { client, destination, redirect_uri, url })
    }

    /// Whether a browser may be sent there unasked. Anyone can register any website, so doing that
    /// for them would make this server an open redirector.
    pub fn is_harmless(&self) -> bool {
        self.client.provenance == Provenance::Operator
            || matches!(self.destination, Destination::Loopback(_))
    }

    pub fn refusing(&self, refusal: &Refusal) -> String {
        self.with(&[("error", refusal.code), ("error_description", &refusal.message)])
    }

    pub fn denying(&self) -> String {
        self.refusing(&fault("access_denied", "The person did not allow it."))
    }

    fn with(&self, pairs: &[(&str, &str)]) -> String {
        let mut url = self.url.clone();
        url.query_pairs_mut().extend_pairs(pairs);
        url.into()
    }
}

impl Authorization {
    pub fn read(query: &Parameters, server: &PublicUrl) -> Result<Self> {
        if query.required("response_type")? != "code" {
            return Err(fault("unsupported_response_type", "response_type must be code."));
        }
        let challenge = query.required("code_challenge")?;
        let is_base64url = challenge.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if query.optional("code_challenge_method")? != Some("S256")
            || challenge.len() != 43
            || !is_base64url
        {
            return Err(fault(
                "invalid_request",
                "PKCE is required: a code_challenge of 43 characters, with code_challenge_method S256.",
            ));
        }
        Ok(Self {
            resource: Resource::named_in(query, server)?.unwrap_or_default(),
            asked: reach_asked_by(query.optional("scope")?.unwrap_or_default()),
            challenge: challenge.into(),
        })
    }

    /// Makes the grant, and returns the address that carries its code to the client. A form that is
    /// sent again gets the same address, or `None` once the client has used its code.
    pub async fn allow(
        &self,
        kernel: &Arc<Kernel>,
        owner: &Presented,
        callback: &Callback,
        reach: Reach,
        request_id: Option<RequestId>,
    ) -> Result<Option<String>> {
        let mut call = Call::by_owner(kernel, owner, request_id).await?;
        call.lock_workspace().await?;
        let code = call.new_key()?;
        let way_back = callback.with(&[("code", &code.reveal())]);
        if store::has_code(&mut call.tx, &code).await? {
            let first = store::grant(&mut call.tx, &code, true, call.now).await?;
            return Ok(first.filter(|first| !first.grant.is_redeemed()).map(|_| way_back));
        }
        credentials::check_room(&mut call.tx, call.now).await?;
        let audience = self.resource.audience();
        let credential = Credential {
            reach: Reach {
                domains: audience.map(|only| vec![only.into()]).or(reach.domains),
                ..reach
            },
            expires_at: Some(call.now + CODES_LAST),
            made_by: Some(call.caller.credential),
            person: call.caller.person.clone(),
            ..Credential::new(&callback.client.name, Role::Assistant, Carrier::Grant, call.now)
        };
        // Nobody is given the credential's own key: its access tokens stand in for it.
        let unused = Key::generate(call.workspace.id)?;
        crate::workspace::store::insert_credential(&mut call.tx, &unused, &credential);
        let grant = Grant::new(&self.challenge, &callback.redirect_uri);
        store::insert_grant(
            &mut call.tx,
            credential.id,
            &callback.client.id,
            audience,
            &code,
            grant,
        );

        let (Destination::Website(place) | Destination::Loopback(place) | Destination::App(place)) =
            &callback.destination;
        let name = quoted(&credential.name);
        call.record(Event::new(format!("Allowed {name}, at {place}, to {}.", credential.powers())));
        call.finish("authorize").await.map(|()| Some(way_back))
    }
}
