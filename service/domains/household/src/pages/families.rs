//! The other households: trusting them, what is owed, and all that has passed on the wire.

use askama::Template;
use between_protocol::Message;
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::text::counted;
use carryover_kernel::{Call, Result, guest};
use carryover_view::{Screen, Visit, parts};

use super::Frame;
use crate::operations::pairing::{Card, InviteLink};
use crate::rules::{Activities, Negotiation, Peer, PeerId, in_sentence, words_for};
use crate::store::ledger::{self as lines, LedgerEntry};
use crate::store::wire::{self, Logged};
use crate::store::{events, home, peers};

async fn trusted(call: &mut Call) -> Result<Vec<Peer>> {
    Ok(Negotiation::order_of_asking(&peers::all(&mut call.tx).await?)
        .into_iter()
        .cloned()
        .collect())
}

impl Peer {
    pub(super) fn standing(&self) -> String {
        let favours = counted(self.balance.unsigned_abs(), "favour");
        match self.balance {
            0 => "Even".into(),
            1.. => format!("They owe you {favours}"),
            _ => format!("You owe them {favours}"),
        }
    }

    /// One mark for each favour, as far as a row has room.
    pub(super) fn marks(&self) -> std::ops::Range<u64> {
        0..self.balance.unsigned_abs().min(8)
    }
}

#[derive(Template)]
#[template(path = "ledger.html")]
struct LedgerPage<'a> {
    frame: Frame<'a>,
    peers: Vec<Peer>,
    openings: Vec<(PeerId, i32)>,
    lines: Vec<LedgerEntry>,
    older: Option<Cursor>,
}

pub async fn ledger(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let paging = visit.paging();
    let rows =
        lines::lines(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows()).await?;
    let ((lines, older), openings) =
        (paging.by_count(rows, LedgerEntry::position), lines::openings(&mut call.tx).await?);
    Screen::new(
        "Favours",
        &LedgerPage {
            frame: Frame::of(call, visit).await?,
            peers: trusted(call).await?,
            openings,
            lines,
            older,
        },
    )
}

impl LedgerPage<'_> {
    fn opening(&self, peer: &Peer) -> i32 {
        self.openings.iter().find(|(id, _)| *id == peer.id).map_or(0, |(_, balance)| *balance)
    }
}

#[derive(Template)]
#[template(path = "families.html")]
struct FamiliesPage<'a> {
    frame: Frame<'a>,
    peers: Vec<Peer>,
    card: Option<Card>,
    is_key_lost: bool,
    awaited: Vec<Peer>,
}

pub async fn list(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    let card = frame
        .household
        .as_ref()
        .filter(|household| !household.sample)
        .map(|household| Card::of(household, call));
    let vault = &call.kernel.vault;
    let is_key_lost = card.is_some() && home::signing_key(&mut call.tx, vault).await?.is_none();
    let awaited =
        if card.is_some() { peers::awaiting_pairing(&mut call.tx).await? } else { Vec::new() };
    Screen::new(
        "Trusted families",
        &FamiliesPage { frame, peers: trusted(call).await?, card, is_key_lost, awaited },
    )
}

#[derive(Template)]
#[template(path = "settings.html")]
struct SettingsPage<'a> {
    frame: Frame<'a>,
    adults_on_events: Vec<String>,
    fixed_labels: String,
}

pub async fn settings(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let fixed_labels = Activities::default().labels().collect::<Vec<_>>().join(", ");
    let adults_on_events = events::adults(&mut call.tx).await?;
    Screen::new(
        "Household rules",
        &SettingsPage { frame: Frame::of(call, visit).await?, adults_on_events, fixed_labels },
    )
}

#[derive(Template)]
#[template(path = "join.html")]
struct JoinPage<'a> {
    frame: Frame<'a>,
    family: String,
}

pub async fn join(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    let link = InviteLink::read(call, visit.parameter("invite"), frame.household.as_ref())?;
    let (_, theirs) = guest::read(&call.kernel, &link).await?;
    Screen::new("An invitation", &JoinPage { frame, family: in_sentence(&theirs.name) })
}

#[derive(Template)]
#[template(path = "wire.html")]
struct WirePage<'a> {
    frame: Frame<'a>,
    offers: Vec<Logged>,
    older: Option<Cursor>,
}

pub async fn wire_log(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let paging = visit.paging();
    let rows =
        wire::list(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows()).await?;
    let (offers, older) = paging.by_count(rows, |logged| Before(logged.at, logged.id.uuid()));
    Screen::new(
        "What other families were told",
        &WirePage { frame: Frame::of(call, visit).await?, offers, older },
    )
}

impl WirePage<'_> {
    fn terms(&self, logged: &Logged) -> Option<String> {
        let (Message::Request(terms) | Message::Counter(terms)) = &logged.offer.message else {
            return None;
        };
        let [ask, give] = [Some(&terms.ask), terms.give.as_ref()].map(|slot| {
            slot.map(|slot| {
                format!("{} for {} minutes", words_for(slot, &self.frame.zone), slot.mins)
            })
        });
        let in_return =
            give.map_or("for nothing in return".into(), |give| format!("and the asker {give}"));
        Some(format!("The helper would take {}, {in_return}.", ask?))
    }

    fn body(logged: &Logged) -> String {
        format!("{:#}", serde_json::json!(logged.offer.0))
    }
}
