//! Reading the ledger, and saying where it starts.

use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::{listed, sample_label};
use carryover_kernel::{Call, Reply, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pairing;
use crate::rules::{Negotiation, PeerId, in_sentence};
use crate::sample;
use crate::store::ledger::{self, LedgerEntry};
use crate::store::{home, peers};

#[derive(Serialize, JsonSchema)]
pub struct Ledger {
    balances: Vec<Balance>,
    /// The family that owes us most.
    #[serde(skip_serializing_if = "Option::is_none")]
    ask_first: Option<String>,
    /// Newest first.
    entries: Vec<LedgerEntry>,
    sample: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct Balance {
    peer_id: PeerId,
    family: String,
    /// In favours. Positive means that they owe us.
    balance: i64,
}

pub async fn ledger(call: &mut Call, paging: Paging) -> Result<Reply<Ledger>> {
    let (peers, sample) = (
        peers::all(&mut call.tx).await?,
        home::find(&mut call.tx).await?.is_some_and(|home| home.sample),
    );
    let in_order = Negotiation::order_of_asking(&peers).into_iter();
    let balances: Vec<_> = in_order
        .map(|peer| Balance { peer_id: peer.id, family: peer.name.clone(), balance: peer.balance })
        .collect();
    let lines =
        ledger::lines(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows()).await?;
    let (entries, next_cursor) = paging.page(&balances, lines, LedgerEntry::position);

    let owing = |sign: i64| {
        let families = balances.iter().filter(|each| each.balance.signum() == sign);
        listed(
            families.map(|each| format!("{} ({})", in_sentence(&each.family), each.balance.abs())),
        )
    };
    let sentence = match (owing(1), owing(-1)) {
        _ if balances.is_empty() => "There are no trusted families yet".into(),
        (owed, owing) if owed.is_empty() && owing.is_empty() => {
            "You are even with every family".into()
        }
        (owed, owing) if owing.is_empty() => format!("You are owed favours by {owed}"),
        (owed, owing) if owed.is_empty() => format!("You owe favours to {owing}"),
        (owed, owing) => format!("You are owed favours by {owed}, and you owe {owing}"),
    };
    let summary = summarised(format!("{sentence}{}", sample_label(sample)), next_cursor.as_ref());
    let ask_first = balances.first().map(|first| first.family.clone());
    Ok(Reply::new(summary, Ledger { balances, ask_first, entries, sample, next_cursor }))
}

#[derive(Deserialize, JsonSchema)]
pub struct Opening {
    peer_id: PeerId,
    /// Positive means that they owe us.
    #[schemars(range(min = -1_000, max = 1_000))]
    balance: i32,
}

pub async fn set_opening(
    call: &mut Call,
    Opening { peer_id, balance }: Opening,
) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    let (peer, is_sample) =
        (pairing::trusted(call, peer_id).await?, home::get(&mut call.tx).await?.sample);
    ledger::set_opening(&mut call.tx, peer.id, balance, call.now);
    if is_sample {
        sample::mirror_opening(call, &peer, balance).await?;
    }
    call.done(
        format!(
            "Set the opening balance with {} to {balance}{}.",
            in_sentence(&peer.name),
            sample_label(is_sample)
        ),
        (),
    )
}
