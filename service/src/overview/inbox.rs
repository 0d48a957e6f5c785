//! All that waits for the person. It is read from the domains' own records each time, so an item
//! that is answered, outdated or expired cannot linger.

use carryover_kernel::{Result, Timestamp, Tx};
use carryover_view::{Tally, Waiting};

use crate::domains::{DOMAINS, Domain};

#[derive(Default)]
pub struct Contents {
    /// What runs out soonest comes first, and then what is newest.
    pub first: Vec<(&'static Domain, Waiting)>,
    /// How much each domain has in all.
    pub totals: Vec<(&'static Domain, usize)>,
}

/// Counts all in one round trip, and reads up to `rows` of each domain that has any.
pub async fn of(
    domains: &[&'static Domain],
    tx: &mut Tx,
    now: Timestamp,
    rows: i64,
) -> Result<Contents> {
    let inboxes = domains.iter().filter_map(|&each| Some((each, each.overview.inbox.as_ref()?)));
    let inboxes: Vec<_> = inboxes.collect();
    let queries: Vec<_> = inboxes.iter().map(|(_, inbox)| inbox.count).collect();
    let mut contents = Contents::default();
    if queries.is_empty() {
        return Ok(contents);
    }
    for ((domain, inbox), mut total) in inboxes.into_iter().zip(tx.counts(&queries, now).await?) {
        if total > 0 && (rows > 0 || inbox.lapses) {
            let read = (inbox.read)(tx, now, rows).await?;
            if inbox.lapses {
                total = read.len();
            }
            contents.first.extend(read.into_iter().map(|each| (domain, each)));
        }
        contents.totals.push((domain, total));
    }
    contents.first.sort_by_key(|(_, Waiting { item, .. })| {
        (item.expires_at.unwrap_or(Timestamp::MAX_UTC), std::cmp::Reverse(item.touched_at))
    });
    Ok(contents)
}

pub async fn whole(tx: &mut Tx, now: Timestamp, rows: i64) -> Result<Contents> {
    of(&DOMAINS.iter().collect::<Vec<_>>(), tx, now, rows).await
}

pub async fn tally(tx: &mut Tx, now: Timestamp) -> Result<Tally> {
    Ok(whole(tx, now, 0).await?.tally(now))
}

impl Contents {
    pub fn tally(&self, now: Timestamp) -> Tally {
        let soonest = self.first.first().and_then(|(_, waiting)| waiting.item.expires_at);
        Tally {
            count: self.totals.iter().map(|(_, total)| total).sum(),
            changes_in_ms: soonest.map(|at| (at - now).num_milliseconds()),
        }
    }
}
