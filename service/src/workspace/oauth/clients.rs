//! Who is asking: a client that the operator listed, one that registered itself (RFC 7591), or one
//! whose id is the address of its metadata.

use anyhow::{anyhow, ensure};
use carryover_kernel::directory::Label;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Digest, Kernel, Mode, Refusal, Result, Throttle, Tx};
use chrono::TimeDelta;
use serde::Deserialize;
use serde_json::{Value, json};

use super::redirect::Destination;
use super::{fault, published, store};
use crate::workspace::Options;

const MOST_REDIRECTS: usize = 10;
const LONGEST_ID: usize = 500;
/// Generous, since a hosted assistant's users share its addresses.
pub(super) const NEW_CLIENTS: Throttle =
    Throttle { burst: 60, pause: TimeDelta::seconds(2), tries: "new clients from this address" };

#[derive(Clone, Debug, sqlx::FromRow)]
pub struct Client {
    pub id: String,
    pub name: String,
    pub redirect_uris: Vec<String>,
    pub secret_hash: Option<Digest>,
    #[sqlx(skip)]
    pub provenance: Provenance,
}

/// Who stands behind a client's name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Provenance {
    #[default]
    Nobody,
    /// The host that publishes its metadata.
    Host(String),
    Operator,
}

/// As much of RFC 7591's client metadata as is used. Any other field is ignored, as it requires.
#[derive(Deserialize)]
pub(super) struct Metadata {
    client_id: Option<String>,
    client_name: Option<String>,
    client_secret: Option<String>,
    redirect_uris: Option<Vec<String>>,
    grant_types: Option<Vec<String>>,
    token_endpoint_auth_method: Option<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

impl Client {
    /// The operator's list. No error quotes it, since it holds secrets.
    pub fn listed_in(json: &str) -> anyhow::Result<Vec<Self>> {
        let listed: Vec<Metadata> = serde_json::from_str(json).map_err(|error| {
            anyhow!("it is not a JSON list of clients, at character {}", error.column())
        })?;
        let client = |(index, metadata): (usize, Metadata)| {
            let number = index + 1;
            let id = metadata.client_id.clone().unwrap_or_default();
            ensure!(!id.is_empty(), "client {number} has no client_id");
            let client = metadata.client(id, metadata.client_secret.as_deref());
            let client =
                client.map_err(|fault| anyhow!("in client {number}, {}", fault.message))?;
            Ok(Self { provenance: Provenance::Operator, ..client })
        };
        listed.into_iter().enumerate().map(client).collect()
    }

    /// With its redirects. `address` is the caller's, for the limit on fetching.
    pub(super) async fn find(
        kernel: &Kernel,
        options: &Options,
        id: &str,
        address: &str,
    ) -> Result<Self> {
        match Self::known(kernel, options, id).await? {
            Some(client) => Ok(client),
            None => published::client(kernel, id, address).await,
        }
    }

    /// `None` for one that is known only by its metadata's address, and so has no secret.
    pub(super) async fn known(
        kernel: &Kernel,
        options: &Options,
        id: &str,
    ) -> Result<Option<Self>> {
        let unknown = || {
            fault(
                "invalid_client",
                "This server does not know that client. Remove the connection in the assistant, and add it again.",
            )
        };
        if id.len() > LONGEST_ID || id.contains('\0') {
            return Err(unknown());
        }
        let listed = options.clients.iter().find(|client| client.id == id);
        if listed.is_some() || id.contains("://") {
            return Ok(listed.cloned());
        }
        let mut tx = Tx::outside(&kernel.database, Mode::Read).await?;
        store::client(&mut tx, id).await?.ok_or_else(unknown).map(Some)
    }
}

impl Metadata {
    pub(super) fn client(&self, id: String, secret: Option<&str>) -> Result<Client> {
        let wrong = |problem| fault("invalid_redirect_uri", format!("redirect_uris {problem}."));
        let redirect_uris = self.redirect_uris.clone().unwrap_or_default();
        if !(1..=MOST_REDIRECTS).contains(&redirect_uris.len()) {
            return Err(wrong("must list 1 to 10 addresses"));
        }
        redirect_uris.iter().try_for_each(|uri| Destination::of(uri).map(drop)).map_err(wrong)?;
        // The consent page shows it, so nothing in it may be invisible or turn the text around.
        let is_hidden = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let name =
            excerpt(&self.client_name.as_deref().unwrap_or_default().replace(is_hidden, " "), 59);
        Ok(Client {
            id,
            name: if name.contains(char::is_alphanumeric) {
                name
            } else {
                "An unnamed assistant".into()
            },
            redirect_uris,
            secret_hash: secret.map(Digest::of),
            provenance: Provenance::Nobody,
        })
    }

    pub(super) fn check_published_at(&self, id: &str) -> Result<(), &'static str> {
        let mut methods = self.token_endpoint_auth_methods_supported.iter().flatten();
        let can_be_public =
            self.token_endpoint_auth_method.as_deref().is_none_or(|method| method == "none")
                || methods.any(|method| method == "none");
        match self {
            _ if self.client_id.as_deref() != Some(id) => {
                Err("its client_id is not its own address")
            }
            Self { client_name: None, .. } => Err("it has no client_name"),
            Self { client_secret: Some(_), .. } => Err("it holds a secret"),
            _ if !can_be_public => {
                Err("its token_endpoint_auth_method is not none, the only one that is supported")
            }
            _ => Ok(()),
        }
    }
}

/// Returns the answer that RFC 7591 describes.
pub async fn register(kernel: &Kernel, body: &[u8], address: &str) -> Result<Value> {
    let unusable = |message: &str| fault("invalid_client_metadata", message);
    let metadata: Metadata = serde_json::from_slice(body)
        .map_err(|error| unusable(&format!("The body is not client metadata in JSON: {error}.")))?;
    if metadata
        .grant_types
        .as_ref()
        .is_some_and(|types| !types.iter().any(|each| each == "authorization_code"))
    {
        return Err(unusable("grant_types must include authorization_code."));
    }
    let method = metadata.token_endpoint_auth_method.as_deref().unwrap_or("none");
    let secret = match method {
        "none" => None,
        "client_secret_basic" | "client_secret_post" => Some(random_text()?),
        _ => {
            return Err(unusable(
                "token_endpoint_auth_method must be none, client_secret_basic or client_secret_post.",
            ));
        }
    };
    let client = metadata.client(uuid::Uuid::new_v4().simple().to_string(), secret.as_deref())?;

    NEW_CLIENTS.spend(kernel, Label::of("address", address)).await?;
    let (now, mut tx) = (kernel.clock.now(), Tx::outside(&kernel.database, Mode::Write).await?);
    store::put_client(&mut tx, client.clone(), None, now);
    tx.commit().await?;

    let mut answer = json!({
        "client_id": client.id,
        "client_id_issued_at": now.timestamp(),
        "client_name": client.name,
        "redirect_uris": client.redirect_uris,
        "grant_types": ["authorization_code", "refresh_token"],
        "response_types": ["code"],
        "token_endpoint_auth_method": method,
    });
    if let Some((fields, secret)) = answer.as_object_mut().zip(secret) {
        fields.insert("client_secret".into(), secret.into());
        fields.insert("client_secret_expires_at".into(), 0.into());
    }
    Ok(answer)
}

pub(super) fn random_text() -> Result<String> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(Refusal::internal)?;
    Ok(hex::encode(random))
}
