//! Reading the ledger, and saying where it starts.

use between_protocol::Name;
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::notices::Notice;
use carryover_kernel::paging::{Cursor, Paging, summarised};
use carryover_kernel::text::{listed, sample_label};
use carryover_kernel::{Author, Call, Kind, Refusal, Reply, Result, Timestamp, Tx, WorkspaceId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pairing;
use crate::notices::OPENING;
use crate::rules::{Negotiation, Peer, PeerId, in_sentence, wording};
use crate::sample;
use crate::store::home::{self, Household};
use crate::store::ledger::{self, LedgerEntry};
use crate::store::peers;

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
    let (peer, ours) = (pairing::trusted(call, peer_id).await?, home::get(&mut call.tx).await?);
    let is_sample = ours.sample;
    if is_sample {
        sample::mirror_opening(call, &peer, balance).await?;
    } else {
        offer_opening(call, &ours, &peer, -balance).await?;
    }
    // Only now, since they may be doing the same at this moment.
    call.lock_workspace().await?;
    ledger::set_opening(&mut call.tx, peer.id, balance, call.now);
    peers::offer_opening(&mut call.tx, peer.id, None);
    OPENING.mend(&mut call.tx, peer.id);
    call.done(
        format!(
            "Set the opening balance with {} to {balance}{}.",
            in_sentence(&peer.name),
            sample_label(is_sample)
        ),
        (),
    )
}

/// A household of this host, which is claimed to trust the one with that id.
struct Neighbour<'a>(WorkspaceId, &'a Name);

impl Proof for Neighbour<'_> {
    /// How they know us.
    type Verified = Peer;

    fn workspace(&self) -> WorkspaceId {
        self.0
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Peer> {
        let is_us = |peer: &Peer| peer.wire_id == *self.1 && peer.url.is_none() && !peer.is_removed;
        peers::all(tx).await?.into_iter().find(is_us).ok_or_else(|| Refusal::not_found("household"))
    }
}

/// Their ledger is theirs, so they are only asked. `balance` is as they would count it.
async fn offer_opening(call: &mut Call, ours: &Household, peer: &Peer, balance: i32) -> Result<()> {
    let workspace = home::workspace_of(peer.wire_id.as_str());
    let Some(workspace) = workspace.filter(|it| peer.url.is_none() && *it != call.workspace.id)
    else {
        return Ok(());
    };
    let (neighbour, author) = (Neighbour(workspace, &ours.wire_id), Author::peer(&ours.name));
    let (mut visit, us) =
        match guest::write(&call.kernel, &neighbour, "set_opening_balance", author).await {
            Err(refusal) if refusal.kind == Kind::NotFound => return Ok(()),
            entered => entered?,
        };
    let theirs = ledger::openings(&mut visit.tx).await?.into_iter().find(|(id, _)| *id == us.id);
    let differs = theirs.map_or(0, |(_, balance)| balance) != balance;
    peers::offer_opening(&mut visit.tx, us.id, differs.then_some(balance));
    if differs {
        let text =
            format!("By the count of {}, {}.", in_sentence(&us.name), opening_in_words(balance));
        visit.record([Event::new(text.clone())]);
        let notice = OPENING.about(us.id, &us.name, false, "/household/ledger".into());
        let notice = notice.saying("Favours", "A family has counted the favours from before", text);
        Notice { is_mild: true, cause: balance.to_string(), ..notice }
            .raise(&mut visit.tx, call.now);
    } else {
        OPENING.mend(&mut visit.tx, us.id);
        visit.show_anyway();
    }
    visit.commit().await
}

pub fn opening_in_words(balance: i32) -> String {
    match (balance, wording::favours(balance.into())) {
        (0, _) => "you began even".into(),
        (1.., favours) => format!("they owed you {favours} from before"),
        (_, favours) => format!("you owed them {favours} from before"),
    }
}
