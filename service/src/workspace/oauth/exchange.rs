//! What a client does with its grant: get tokens (RFC 6749) and give it up (RFC 7009).

use std::sync::Arc;

use carryover_kernel::history::Event;
use carryover_kernel::text::quoted;
use carryover_kernel::{Author, Digest, Kernel, Key, Refusal, Result, UnitOfWork};
use serde::Serialize;

use super::clients::{Client, random_text};
use super::grant::{ACCESS_LASTS, Denial};
use super::resource::{Resource, scopes};
use super::store::{self, Held};
use super::{Parameters, fault};

/// Who a client says that it is.
pub struct Proof {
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
pub async fn issue(kernel: &Arc<Kernel>, proof: &Proof, form: &Parameters) -> Result<Tokens> {
    proof.check(kernel).await?;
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
    let mut work = enter(kernel, &key).await?;
    let now = work.now();
    let held = store::grant(&mut work.tx, &key, is_code, now).await?;
    let mut held = held.filter(|held| held.client_id == proof.client_id).ok_or_else(no_grant)?;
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
        Err(Denial::Reused(what)) => {
            end(work, &held, &format!("was shut out, since its {what} was used twice")).await?;
            return Err(fault(
                "invalid_grant",
                format!("That {what} was used before, so the grant is revoked."),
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
pub async fn revoke(kernel: &Arc<Kernel>, proof: &Proof, form: &Parameters) -> Result<()> {
    proof.check(kernel).await?;
    let token = form.required("token")?;
    let Some(key) = Key::parse_access_token(token).or_else(|| family_of(token)) else {
        return Ok(());
    };
    let mut work = enter(kernel, &key).await?;
    let now = work.now();
    match store::grant_of_token(&mut work.tx, &key, now).await? {
        Some(held) if held.client_id == proof.client_id => {
            end(work, &held, "disconnected itself").await
        }
        Some(_) => Err(fault("invalid_grant", "That token is another client's.")),
        None => Ok(()),
    }
}

impl Proof {
    async fn check(&self, kernel: &Kernel) -> Result<()> {
        let expected =
            Client::known(kernel, &self.client_id).await?.and_then(|client| client.secret_hash);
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

/// Under the workspace's lock, as every change to its credentials is.
async fn enter(kernel: &Arc<Kernel>, key: &Key) -> Result<UnitOfWork> {
    let mut work =
        UnitOfWork::open(kernel, key.workspace(), "revoke_grant", Author::timer("OAuth")).await?;
    work.tx.lock_workspace().await.map(|()| work)
}

async fn end(mut work: UnitOfWork, held: &Held, what_happened: &str) -> Result<()> {
    crate::workspace::store::delete_credential(&mut work.tx, held.id);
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
