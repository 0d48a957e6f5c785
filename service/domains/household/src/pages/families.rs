//! The other households: trusting them, what is owed, and all that has passed on the wire.

use askama::Template;
use between_protocol::{FollowUp, Message, Report, Runs, Stage, Version};
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::text::listed;
use carryover_kernel::{Call, Result, guest};
use carryover_view::{Screen, Visit, parts};

use super::Frame;
use crate::operations::ledger::opening_in_words;
use crate::operations::pairing::{Card, InviteLink};
use crate::rules::{Activities, Negotiation, Peer, PeerId, in_sentence, wording};
use crate::store::ledger::{self as lines, LedgerEntry};
use crate::store::wire::{self, Logged};
use crate::store::{chooser, events, home, peers};

pub async fn trusted(call: &mut Call) -> Result<Vec<Peer>> {
    Ok(Negotiation::order_of_asking(&peers::all(&mut call.tx).await?)
        .into_iter()
        .cloned()
        .collect())
}

impl Peer {
    pub(super) fn standing(&self) -> String {
        let favours = wording::favours(self.balance);
        match self.balance {
            0 => "Even".into(),
            1.. => format!("They owe you {favours}"),
            _ => format!("You owe them {favours}"),
        }
    }

    /// What their server is too old for.
    fn lacks(&self) -> Option<&'static str> {
        match (self.speaks(Version::Cancelling), self.speaks(Version::Cover)) {
            (false, _) => Some("cannot take a cancellation"),
            (_, false) => Some("cannot take cards, messages or standing cover"),
            _ => None,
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
    /// What would mirror a family's own count.
    offered: Vec<(PeerId, i32)>,
    awaited: Vec<Peer>,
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
            offered: peers::offered_openings(&mut call.tx).await?,
            awaited: peers::awaiting_pairing(&mut call.tx).await?,
            lines,
            older,
        },
    )
}

impl LedgerPage<'_> {
    fn offer_of(&self, peer: &Peer) -> Option<i32> {
        self.offered.iter().find(|(id, _)| *id == peer.id).map(|(_, balance)| *balance)
    }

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
    has_chooser: bool,
    trouble: Option<chooser::Trouble>,
}

pub async fn settings(call: &mut Call, visit: &Visit, has_chooser: bool) -> Result<Screen> {
    let fixed_labels = Activities::default().labels().collect::<Vec<_>>().join(", ");
    let adults_on_events = events::adults(&mut call.tx).await?;
    let (frame, trouble) = (Frame::of(call, visit).await?, chooser::trouble(&mut call.tx).await?);
    Screen::new(
        "Household rules",
        &SettingsPage { frame, adults_on_events, fixed_labels, has_chooser, trouble },
    )
}

#[derive(Template)]
#[template(path = "join.html")]
struct JoinPage<'a> {
    frame: Frame<'a>,
    family: String,
    is_out_of_reach: bool,
}

pub async fn join(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let frame = Frame::of(call, visit).await?;
    let link = InviteLink::read(call, visit.parameter("invite"), frame.household.as_ref())?;
    let (_, theirs) = guest::read(&call.kernel, &link).await?;
    let (family, is_out_of_reach) = (in_sentence(&theirs.name), frame.is_out_of_reach(call).await?);
    Screen::new("An invitation", &JoinPage { frame, family, is_out_of_reach })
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
        let zone = &self.frame.zone;
        let words = |runs: &Runs| {
            format!("{}, for {} minutes", wording::runs(runs, zone), runs.first().mins)
        };
        Some(match &logged.offer.message {
            Message::Request(terms) | Message::Counter(terms) => {
                let in_return =
                    terms.give.as_ref().map(|give| format!("and the asker {}", words(give)));
                let in_return = in_return.unwrap_or("for nothing in return".into());
                format!("The helper would take {}, {in_return}.", words(&terms.ask))
            }
            Message::FollowUp(_, FollowUp::Handover { .. }) => {
                "The card itself is not kept here.".into()
            }
            Message::FollowUp(_, FollowUp::Drop(starts)) => {
                format!("Off: {}.", listed(starts.iter().map(|start| wording::day(*start, zone))))
            }
            Message::FollowUp(_, FollowUp::Report { run, report, .. }) => {
                let what = match report {
                    Report::Progress(Stage::Collected) => "collected",
                    Report::Progress(Stage::DroppedOff) => "dropped off",
                    Report::Note(_) => "a message, which is not kept here",
                };
                format!("{}: {what}.", wording::day(*run, zone))
            }
            _ => return None,
        })
    }

    fn body(logged: &Logged) -> String {
        format!("{:#}", serde_json::json!(logged.offer.0))
    }
}
