//! All that waits for the person. It is read from the domains' own records each time, so an item
//! that is answered, outdated or expired cannot linger.

use carryover_kernel::{Result, Timestamp, Tx};
use carryover_view::{Tally, Waiting};

use crate::domains::{DOMAINS, Domain};

/// What runs out soonest comes first, and then what is newest.
pub async fn of(
    domains: &[&'static Domain],
    tx: &mut Tx,
    now: Timestamp,
) -> Result<Vec<(&'static Domain, Waiting)>> {
    let mut all = Vec::new();
    for &domain in domains {
        all.extend(
            (domain.overview.waiting)(tx, now).await?.into_iter().map(|each| (domain, each)),
        );
    }
    all.sort_by_key(|(_, Waiting { item, .. })| {
        (item.expires_at.unwrap_or(Timestamp::MAX_UTC), std::cmp::Reverse(item.touched_at))
    });
    Ok(all)
}

pub async fn whole(tx: &mut Tx, now: Timestamp) -> Result<Vec<(&'static Domain, Waiting)>> {
    of(&DOMAINS.iter().collect::<Vec<_>>(), tx, now).await
}

pub async fn tally(tx: &mut Tx, now: Timestamp) -> Result<Tally> {
    Ok(Tally::of(whole(tx, now).await?.iter().map(|(_, waiting)| &waiting.item), now))
}
