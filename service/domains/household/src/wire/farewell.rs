//! A household's last offers. No courier outlives its workspace, so they go at once, with one try each.

use std::sync::Arc;
use std::time::Duration;

use between_protocol::SigningKey;
use carryover_kernel::{Call, Kernel, Result};
use futures_util::{StreamExt, stream};
use itertools::Itertools;
use tokio::time::{Instant, timeout_at};

use super::courier::{deliver_here, post};
use crate::rules::{Delivery, Parting, in_sentence};
use crate::settings::Options;
use crate::store::{home, negotiations};
use crate::turn::Turn;

/// The deletion's transaction waits meanwhile.
const PATIENCE: Duration = Duration::from_secs(8);
const THREADS_AT_ONCE: usize = 4;

/// Returns the names of those who count on a run, and have not been told.
pub async fn farewell(call: &mut Call, options: Arc<Options>) -> Result<Vec<String>> {
    if home::find(&mut call.tx).await?.is_none_or(|household| household.sample) {
        return Ok(Vec::new());
    }
    let mut world = Turn::begin(&mut call.tx, &options, &[], call.now).await?.world;
    let key = home::signing_key(&mut call.tx, &call.kernel.vault).await?;
    let unfinished = negotiations::unfinished(&mut call.tx, call.now).await?;
    let mut partings = unfinished.into_iter().flat_map(|each| each.leave(&mut world)).collect_vec();
    partings.sort_by_key(|parting| parting.relying.is_none());

    let (deadline, kernel, options, key) =
        (Instant::now() + PATIENCE, &call.kernel, &*options, key.as_ref());
    let unless_told = |parting: Parting| {
        let host = parting.peer.and_then(|id| world.peer(id)?.url.clone());
        async move {
            let telling = tell(kernel, options, &parting, key, host.as_deref());
            let is_told = timeout_at(deadline, telling).await.unwrap_or_default();
            parting.relying.filter(|_| !is_told)
        }
    };
    let untold: Vec<_> =
        stream::iter(partings).map(unless_told).buffer_unordered(THREADS_AT_ONCE).collect().await;
    Ok(untold.iter().flatten().map(|name| in_sentence(name)).sorted().dedup().collect())
}

async fn tell(
    kernel: &Arc<Kernel>,
    options: &Options,
    parting: &Parting,
    key: Option<&SigningKey>,
    host: Option<&str>,
) -> bool {
    let Some(key) = key else { return false };
    let mut is_told = false;
    for offer in &parting.offers {
        let delivery = match host {
            Some(host) => post(kernel, offer, key, host).await,
            None => deliver_here(kernel, options, offer, key).await,
        };
        match delivery {
            Delivery::Acknowledged => is_told = true,
            Delivery::Refused(refusal) if refusal.is_final() => {}
            _ => return false,
        }
    }
    is_told
}
