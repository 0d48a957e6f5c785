//! What a client does with its grant: get tokens (RFC 6749) and give it up (RFC 7009).

use std::sync::Arc;

use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::text::quoted;
use carryover_kernel::{
    Author, Digest, Kernel, Key, Refusal, Result, Timestamp, Tx, UnitOfWork, WorkspaceId,
};
use serde::Serialize;

use super::clients::{Client, random_text};
use super::grant::{ACCESS_LASTS, Denial};
use super::resource::{Resource, scopes};
use super::store::{self, Held};
use super::{Parameters, fault};
use crate::workspace::Options;

const OLD_TOKEN: &str = "presented an old sign-in, which was refused. Two terminals that share one \
    can cause that. If you have only one, revoke it on the Connect page";

/// Who a client says that it is.
pub struct ClientAuth {
    pub client_id: String,
    pub secret: Option<String>,
}

#[derive(Serialize)]
pub struct Tokens {
    access_token: String,
    token_type: &'static str,
    expires_in: i64,
    refresh_token: String,
    scope: String,
}

/// A refresh token is `<family>.<secret>`. The family stays the same, so a token of any age is known
/// for this grant's, and its reuse is noticed without keeping every one that was issued.
pub async fn issue(
    kernel: &Arc<Kernel>,
    options: &Options,
    client: &ClientAuth,
    form: &Parameters,
) -> Result<Tokens> {
    client.check(kernel, options).await?;
    let resource = Resource::named_in(form, &kernel.public_url)?;
    let (presented, is_code) = match form.required("grant_type")? {
        "authorization_code" => (form.required("code")?, true),
        "refresh_token" => (form.required("refresh_token")?, false),
        _ => {
            return Err(fault(
                "unsupported_grant_type",
                "grant_type must be authorization_code or refresh_token.",
            ));
        }
    };
    let key = if is_code { Key::parse(presented) } else { family_of(presented) };
    let key = key.ok_or_else(no_grant)?;
    let token = if is_code { Token::Code(&key) } else { Token::Refresh(&key) };
    let (mut work, mut held) = enter(kernel, token).await?;
    let now = work.now();
    if held.client_id != client.client_id {
        return Err(no_grant());
    }
    if resource.is_some_and(|resource| resource.audience() != held.audience.as_deref()) {
        return Err(fault("invalid_target", "resource is not the one that the person allowed."));
    }

    let family = if is_code { Key::generate(key.workspace())? } else { key };
    let refresh_token = format!("{}.{}", family.reveal(), random_text()?);
    let verdict = if is_code {
        held.grant.redeem(
            form.required("code_verifier")?,
            form.optional("redirect_uri")?,
            &refresh_token,
        )
    } else {
        held.grant.refresh(presented, &refresh_token, now)
    };
    match verdict {
        Ok(()) => {}
        Err(Denial::Mismatch(message)) => return Err(fault("invalid_grant", message)),
        Err(Denial::CodeReused) => {
            end(work, &held, "was shut out, since its code was used twice").await?;
            return Err(fault(
                "invalid_grant",
                "That code was used before, so the grant is revoked.",
            ));
        }
        Err(Denial::OldToken { is_news }) => {
            if is_news {
                store::update_grant(&mut work.tx, &held, &family);
                tell(work, &held, OLD_TOKEN).await?;
            }
            return Err(fault(
                "invalid_grant",
                "That refresh token has been replaced. Use the newer one, or sign in again.",
            ));
        }
    }

    let access = Key::generate(family.workspace())?;
    store::renew(&mut work.tx, &held, &family, &access, now);
    work.commit().await?;
    Ok(Tokens {
        access_token: access.reveal_as_access_token(),
        token_type: "Bearer",
        expires_in: ACCESS_LASTS.num_seconds(),
        refresh_token,
        scope: scopes(&held.reach).join(" "),
    })
}

/// Either kind of token ends the whole grant. One that opens nothing is no error.
pub async fn revoke(
    kernel: &Arc<Kernel>,
    options: &Options,
    client: &ClientAuth,
    form: &Parameters,
) -> Result<()> {
    client.check(kernel, options).await?;
    let token = form.required("token")?;
    let Some(key) = Key::parse_access_token(token).or_else(|| family_of(token)) else {
        return Ok(());
    };
    match enter(kernel, Token::Either(&key)).await {
        Ok((work, held)) if held.client_id == client.client_id => {
            end(work, &held, "disconnected itself").await
        }
        Ok(_) => Err(fault("invalid_grant", "That token is another client's.")),
        Err(refusal) if refusal == no_grant() => Ok(()),
        Err(refusal) => Err(refusal),
    }
}

impl ClientAuth {
    async fn check(&self, kernel: &Kernel, options: &Options) -> Result<()> {
        let expected = Client::known(kernel, options, &self.client_id)
            .await?
            .and_then(|client| client.secret_hash);
        if expected.is_none() || expected == self.secret.as_ref().map(Digest::of) {
            return Ok(());
        }
        Err(fault("invalid_client", "The client's secret is missing or wrong."))
    }
}

/// One that was cut short is nobody's, or a slip in copying it would count as its reuse.
fn family_of(refresh_token: &str) -> Option<Key> {
    let (family, secret) = refresh_token.split_once('.')?;
    Key::parse(family).filter(|_| <[u8; 32] as hex::FromHex>::from_hex(secret).is_ok())
}

enum Token<'a> {
    Code(&'a Key),
    Refresh(&'a Key),
    /// A refresh token or an access token.
    Either(&'a Key),
}

impl Proof for Token<'_> {
    type Verified = Held;

    fn workspace(&self) -> WorkspaceId {
        let (Self::Code(key) | Self::Refresh(key) | Self::Either(key)) = self;
        key.workspace()
    }

    async fn verify(&self, tx: &mut Tx, now: Timestamp) -> Result<Held> {
        let held = match self {
            Self::Code(key) => store::grant(tx, key, true, now).await?,
            Self::Refresh(key) => store::grant(tx, key, false, now).await?,
            Self::Either(key) => store::grant_of_token(tx, key, now).await?,
        };
        held.ok_or_else(no_grant)
    }
}

async fn enter(kernel: &Arc<Kernel>, token: Token<'_>) -> Result<(UnitOfWork, Held)> {
    guest::write(kernel, &token, "revoke_grant", Author::timer("OAuth")).await
}

async fn end(mut work: UnitOfWork, held: &Held, what_happened: &str) -> Result<()> {
    crate::workspace::store::delete_credential(&mut work.tx, held.id);
    tell(work, held, what_happened).await
}

async fn tell(mut work: UnitOfWork, held: &Held, what_happened: &str) -> Result<()> {
    work.author = Author::client(held.id, &held.name);
    work.record([Event::new(format!("{} {what_happened}.", quoted(&held.name)))]);
    work.commit().await
}

fn no_grant() -> Refusal {
    fault(
        "invalid_grant",
        "That code or token is unknown, has expired, was revoked, or is another client's.",
    )
}
