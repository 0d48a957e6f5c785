//! How families on two hosts come to use a later version without swapping cards again.

use std::sync::Arc;

use between_protocol::{VERSIONS, VERSIONS_PATH};
use carryover_kernel::history::Event;
use carryover_kernel::jobs::JobContext;
use carryover_kernel::outgoing::Answer;
use carryover_kernel::{Kernel, Result, Timestamp, Tx, UnitOfWork};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::courier::LIMITS;
use crate::jobs::VERSION_CHECK;
use crate::rules::{Peer, PeerId, in_sentence};
use crate::store::peers;

const BETWEEN_CHECKS: TimeDelta = TimeDelta::days(1);

#[derive(Serialize, Deserialize)]
struct Spoken {
    versions: Vec<i32>,
}

pub fn endpoint() -> Endpoint {
    Endpoint::at(VERSIONS_PATH, None, async |_: Arc<Kernel>, _: Request| {
        let body = serde_json::json!(Spoken { versions: VERSIONS.into() }).to_string();
        Ok(Response { status: 200, media_type: "application/json", body })
    })
}

/// Has their host asked each day, for as long as their card lists less than we speak.
pub fn keep_checking(tx: &mut Tx, peer: &Peer, now: Timestamp) {
    let is_behind = VERSIONS.iter().any(|version| !peer.versions.contains(version));
    let is_worth_asking = is_behind && peer.url.is_some() && !peer.is_removed;
    VERSION_CHECK.schedule(tx, peer.id, is_worth_asking.then_some(now + BETWEEN_CHECKS), now);
}

/// A version is only ever added, since an agreement may already rest on one.
pub fn learn(work: &mut UnitOfWork, peer: &mut Peer, spoken: &[i32]) {
    let mut versions = VERSIONS.to_vec();
    versions.retain(|version| spoken.contains(version) || peer.versions.contains(version));
    if versions != peer.versions {
        peer.versions = versions;
        peers::save(&mut work.tx, peer);
        work.record([Event::new(format!(
            "The server used by {} has been updated.",
            in_sentence(&peer.name)
        ))]);
    }
}

pub async fn check(context: JobContext) -> Result<()> {
    let Some((work, Peer { url, .. })) = open(&context).await? else { return Ok(()) };
    drop(work);
    let spoken = ask(&context.kernel, url.as_deref()).await.unwrap_or_default();

    let Some((mut work, mut peer)) = open(&context).await? else { return Ok(()) };
    if peer.url == url {
        learn(&mut work, &mut peer, &spoken);
    }
    let now = work.now();
    keep_checking(&mut work.tx, &peer, now);
    work.commit().await
}

async fn ask(kernel: &Kernel, host: Option<&str>) -> Option<Vec<i32>> {
    let url = kernel.outgoing.check(&format!("{}{VERSIONS_PATH}", host?)).ok()?;
    let Ok(Answer { status: 200, body }) = kernel.outgoing.get(&url, LIMITS).await else {
        return None;
    };
    serde_json::from_slice(&body).map(|Spoken { versions }| versions).ok()
}

/// Ends the job if they are no longer trusted.
async fn open(context: &JobContext) -> Result<Option<(UnitOfWork, Peer)>> {
    let (id, mut work): (PeerId, _) = (context.subject(), context.open().await?);
    work.tx.lock_workspace().await?;
    let mut peers = peers::all(&mut work.tx).await?.into_iter();
    if let Some(peer) = peers.find(|peer| peer.id == id && !peer.is_removed) {
        return Ok(Some((work, peer)));
    }
    VERSION_CHECK.end(&mut work.tx, id);
    work.commit().await.map(|()| None)
}
