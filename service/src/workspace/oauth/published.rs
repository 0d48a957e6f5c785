//! A client whose id is the address of its metadata. The document is cached as its headers allow, and
//! the last good copy stands in while its host does not answer.

use std::time::Duration;

use carryover_kernel::directory::Label;
use carryover_kernel::outgoing::{Answer, Limits};
use carryover_kernel::{Kernel, Mode, Refusal, Result, Tx};
use url::Url;

use super::clients::{Client, Metadata, NEW_CLIENTS, Provenance};
use super::{fault, store};

const DOCUMENT: Limits = Limits { patience: Duration::from_secs(5), most_bytes: 16 * 1024 };
/// Whatever its headers say, so that a redirect which is withdrawn does stop working.
const LONGEST_FRESH: Duration = Duration::from_secs(24 * 60 * 60);

/// claude.ai turns some datacentres away, so a server there would never get a first copy of these.
const WELL_KNOWN: [(&str, &str, &[&str]); 2] = [
    (
        "https://claude.ai/oauth/mcp-oauth-client-metadata",
        "Claude",
        &["https://claude.ai/api/mcp/auth_callback"],
    ),
    (
        "https://claude.ai/oauth/claude-code-client-metadata",
        "Claude Code",
        &["http://localhost/callback", "http://127.0.0.1/callback"],
    ),
];

enum Fetched {
    /// With how long it is fresh, if it may be stored.
    Good(Client, Option<Duration>),
    /// Its publisher has taken it down or spoilt it, so no older copy speaks for them.
    Disowned(Refusal),
    /// Nothing was learnt.
    Failed(Refusal),
}

pub async fn client(kernel: &Kernel, id: &str, address: &str) -> Result<Client> {
    let url =
        kernel.outgoing.check(id).map_err(|problem| unusable(&format!("its address {problem}")))?;
    let is_plain = url.fragment().is_none() && url.username().is_empty() && url.as_str() == id;
    if !is_plain || url.path() == "/" {
        return Err(unusable(
            "its address must have a path, and no fragment, user name or dot segment",
        ));
    }
    let copy = store::document(&mut Tx::outside(&kernel.database, Mode::Read).await?, id).await?;
    let client = match copy {
        Some(copy) if kernel.clock.now() < copy.fresh_until => copy.client,
        stale => match fetch(kernel, &url, address).await {
            Fetched::Good(client, fresh_for) => {
                keep(kernel, id, fresh_for.map(|time| (client.clone(), time))).await?;
                client
            }
            Fetched::Disowned(refusal) => return keep(kernel, id, None).await.and(Err(refusal)),
            Fetched::Failed(refusal) => {
                stale.map(|it| it.client).or_else(|| well_known(id)).ok_or(refusal)?
            }
        },
    };
    Ok(Client { provenance: Provenance::Host(url.host_str().unwrap_or_default().into()), ..client })
}

async fn fetch(kernel: &Kernel, url: &Url, address: &str) -> Fetched {
    if let Err(refusal) = NEW_CLIENTS.spend(kernel, Label::of("address", address)).await {
        return Fetched::Failed(refusal);
    }
    match kernel.outgoing.get_to_cache(url, DOCUMENT).await {
        Ok((answer, fresh_for)) => read(url.as_str(), &answer, fresh_for),
        Err(failure) => Fetched::Failed(unusable(&failure.to_string())),
    }
}

fn read(id: &str, Answer { status, body }: &Answer, fresh_for: Option<Duration>) -> Fetched {
    let by_status = || unusable(&format!("its server answered with status {status}"));
    match (status, serde_json::from_slice::<Metadata>(body)) {
        (200, Ok(metadata)) => {
            let checked = metadata.check_published_at(id).map_err(unusable);
            let client = checked.and_then(|()| metadata.client(id.into(), None));
            client.map_or_else(Fetched::Disowned, |client| Fetched::Good(client, fresh_for))
        }
        (200, Err(error)) => {
            let refusal = unusable("it is not client metadata in JSON");
            // What is not even JSON may be a page that asks whether we are a robot.
            if error.is_data() { Fetched::Disowned(refusal) } else { Fetched::Failed(refusal) }
        }
        (404 | 410, _) => Fetched::Disowned(by_status()),
        _ => Fetched::Failed(by_status()),
    }
}

/// With no `copy`, forgets any older one.
async fn keep(kernel: &Kernel, id: &str, copy: Option<(Client, Duration)>) -> Result<()> {
    let (now, mut tx) = (kernel.clock.now(), Tx::outside(&kernel.database, Mode::Write).await?);
    match copy {
        Some((client, time)) => {
            store::put_client(&mut tx, client, Some(now + time.min(LONGEST_FRESH)), now)
        }
        None => store::delete_client(&mut tx, id),
    }
    tx.commit().await
}

fn well_known(id: &str) -> Option<Client> {
    let (_, name, redirects) = WELL_KNOWN.into_iter().find(|(each, ..)| *each == id)?;
    Some(Client {
        id: id.into(),
        name: name.into(),
        redirect_uris: redirects.iter().map(|uri| (*uri).into()).collect(),
        secret_hash: None,
        provenance: Provenance::Nobody,
    })
}

fn unusable(why: &str) -> Refusal {
    fault("invalid_client", format!("The client's metadata document cannot be used: {why}."))
}

#[cfg(test)]
mod tests {
    use super::super::redirect;
    use super::*;

    #[test]
    fn a_refusal_by_claudes_host_leaves_its_two_clients_able_to_sign_in() {
        for (id, redirect) in [
            (WELL_KNOWN[0].0, "https://claude.ai/api/mcp/auth_callback"),
            (WELL_KNOWN[1].0, "http://localhost:58135/callback"),
        ] {
            let challenge = Answer { status: 403, body: "<html>".into() };
            assert!(matches!(read(id, &challenge, None), Fetched::Failed(_)));
            let registered = well_known(id).unwrap().redirect_uris;
            assert!(registered.iter().any(|each| redirect::matches(each, redirect)));
            assert!(well_known(&format!("{id}2")).is_none());
        }
    }
}
