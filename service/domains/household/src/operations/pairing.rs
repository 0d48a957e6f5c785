//! Coming to trust another household, and ceasing to.

use std::sync::Arc;

use between_protocol::{Name, PublicKey, VERSIONS};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::history::Event;
use carryover_kernel::input::Nothing;
use carryover_kernel::text::{match_key, one_line};
use carryover_kernel::{
    Author, Call, Key, Refusal, Reply, Result, Text, Timestamp, Tx, WorkspaceId,
};
use chrono::TimeDelta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cover::store;
use crate::jobs::COURIER;
use crate::notices::OPENING;
use crate::rules::{Peer, PeerId, in_sentence};
use crate::sample;
use crate::settings::Options;
use crate::store::home::{self, Household};
use crate::store::{negotiations, peers};
use crate::turn::{Turn, reconsider_all};
use crate::wire::versions;

const MOST_PEERS: usize = 50;
const INVITES_LAST: TimeDelta = TimeDelta::days(7);
const INVITED: &str = "Made an invitation, which one family can use within 7 days.";

#[derive(Serialize, JsonSchema)]
pub struct Invitation {
    /// A link for the other family. Shown once, so a replay leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    invite: Option<String>,
}

impl Invitation {
    fn with(key: Option<Key>, call: &Call) -> Self {
        let link = |key: Key| call.public_link(&format!("/household/join/{}", key.reveal()));
        Self { invite: key.map(link) }
    }
}

pub async fn invite(call: &mut Call, _: Nothing) -> Result<Reply<Invitation>> {
    call.lock_workspace().await?;
    real_household(&mut call.tx).await?;
    let key = call.new_key()?;
    home::insert_invite(&mut call.tx, &key, call.now + INVITES_LAST, call.now);
    call.done(INVITED, Invitation::with(Some(key), call))
}

pub async fn invited_before(call: &mut Call, _: Nothing) -> Result<Reply<Invitation>> {
    Ok(Reply::new(INVITED, Invitation::with(call.key_of_form(), call)))
}

#[derive(Deserialize, JsonSchema)]
pub struct Acceptance {
    /// The link.
    invite: Text<400>,
    /// For a household that has not been set up, as set_household takes them.
    name: Option<Text<60>>,
    time_zone: Option<Text<60>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Paired {
    peer_id: PeerId,
    family: String,
}

/// Their side commits first, in a transaction of its own, and remembers who accepted. So if ours
/// then fails, the same household can use the link again.
pub async fn accept(call: &mut Call, acceptance: Acceptance) -> Result<Reply<Paired>> {
    let Acceptance { invite, name, time_zone } = acceptance;
    if home::find(&mut call.tx).await?.is_none() && (name.is_some() || time_zone.is_some()) {
        let name = name.ok_or_else(|| Refusal::invalid("name", "is required"))?;
        found_for(call, InviteLink::read(call, &invite, None)?.guest, &name, time_zone.as_deref())
            .await?;
    }
    let ours = real_household(&mut call.tx).await?;
    let (link, author) = (InviteLink::read(call, &invite, Some(&ours))?, Author::peer(&ours.name));
    let (mut visit, theirs) = guest::write(&call.kernel, &link, "accept_invite", author).await?;
    check_room(&peers::all(&mut call.tx).await?, &theirs.wire_id)?;
    trust(&mut visit.tx, ours.as_peer(), call.now).await?;
    home::spend_invite(&mut visit.tx, &link.key, &ours.wire_id);
    visit.record([Event::new(format!("{} accepted your invitation.", ours.name))]);
    visit.commit().await?;

    // Only now, since two households may be accepting each other's invitations at this moment.
    call.lock_workspace().await?;
    let peer = trust(&mut call.tx, theirs.as_peer(), call.now).await?;
    call.done(
        format!("Paired with {}.", in_sentence(&peer.name)),
        Paired { peer_id: peer.id, family: peer.name },
    )
}

async fn found_for(
    call: &mut Call,
    wire_id: Name,
    name: &str,
    time_zone: Option<&str>,
) -> Result<()> {
    call.lock_workspace().await?;
    if home::find(&mut call.tx).await?.is_some() {
        return Ok(());
    }
    if let Some(zone) = time_zone {
        call.set_time_zone(zone).await?;
    }
    let household = Household::found(&mut call.tx, &call.kernel.vault, one_line(name))?;
    home::save(&mut call.tx, &Household { wire_id, ..household });
    Ok(())
}

/// Another household's link, in the hands of a guest.
pub struct InviteLink {
    key: Key,
    guest: Name,
}

impl InviteLink {
    /// One that has no household yet gets its id from the link, so that it is the same on a retry.
    pub fn read(call: &Call, link: &str, guest: Option<&Household>) -> Result<Self> {
        let key = link.split(['/', '?', '#']).find_map(Key::parse).ok_or_else(spent)?;
        if key.workspace() == call.workspace.id {
            let message = "This is your own invitation. Send the link to the other family.";
            return Err(Refusal::conflict("own_invite", message));
        }
        let [a, b, c, d, ..] = key.hash();
        let guest = match guest {
            Some(household) => household.wire_id.clone(),
            None => home::wire_id(call.workspace.id, u32::from_be_bytes([a, b, c, d]))?,
        };
        Ok(Self { key, guest })
    }
}

impl Proof for InviteLink {
    /// The one that made it.
    type Verified = Household;

    fn workspace(&self) -> WorkspaceId {
        self.key.workspace()
    }

    async fn verify(&self, tx: &mut Tx, now: Timestamp) -> Result<Household> {
        let accepted_by = home::invite(tx, &self.key, now).await?.ok_or_else(spent)?;
        if accepted_by.is_some_and(|by| by != self.guest.as_str()) {
            return Err(spent());
        }
        home::get(tx).await
    }
}

fn spent() -> Refusal {
    Refusal::missing(
        "This invitation does not work: it has been used, has run out, is incomplete, or is for \
         another server. Ask for a new one.",
    )
}

#[derive(Serialize, JsonSchema)]
pub struct Card {
    pub id: String,
    pub public_key: String,
    pub url: String,
    pub versions: Vec<i32>,
}

impl Card {
    pub fn of(household: &Household, call: &Call) -> Self {
        Self {
            id: household.wire_id.to_string(),
            public_key: household.public_key.clone(),
            url: call.public_link(""),
            versions: VERSIONS.into(),
        }
    }
}

pub async fn card(call: &mut Call, _: Nothing) -> Result<Reply<Card>> {
    let household = real_household(&mut call.tx).await?;
    Ok(Reply::new(
        "Give this card to the other family, and add theirs.",
        Card::of(&household, call),
    ))
}

#[derive(Deserialize, JsonSchema)]
pub struct TheirCard {
    /// What you call them.
    name: Text<60>,
    id: Text<64>,
    public_key: Text<100>,
    url: Text<300>,
    /// Default [1]. Only with 2 can an agreement be cancelled, and only with 3 can it be standing or have a card.
    versions: Option<Vec<Version>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
struct Version(#[schemars(range(min = 1, max = 1_000))] i32);

pub async fn add(call: &mut Call, card: TheirCard) -> Result<Reply<Paired>> {
    call.lock_workspace().await?;
    let ours = real_household(&mut call.tx).await?;
    let wire_id =
        Name::try_from(String::from(card.id)).map_err(|problem| Refusal::invalid("id", problem))?;
    if wire_id == ours.wire_id {
        return Err(Refusal::invalid("id", "is your own household's"));
    }
    let public_key: PublicKey =
        card.public_key.parse().map_err(|problem| Refusal::invalid("public_key", problem))?;
    let mut versions: Vec<_> =
        card.versions.map_or(vec![1], |given| given.into_iter().map(|version| version.0).collect());
    versions = VERSIONS
        .into_iter()
        .filter(|known| versions.contains(known) || (*known == 1 && versions.is_empty()))
        .collect();
    if versions.is_empty() {
        return Err(Refusal::invalid(
            "versions",
            "must include 1, 2 or 3, which are what this server speaks",
        ));
    }
    let url = if card.url.trim_end_matches('/') == call.public_link("") {
        None
    } else {
        let url = call
            .kernel
            .outgoing
            .check(&card.url)
            .map_err(|problem| Refusal::invalid("url", problem))?;
        Some(url.origin().ascii_serialization())
    };
    let (name, public_key) = (one_line(&card.name), public_key.to_string());
    let peer = Peer {
        id: PeerId::generate(),
        name,
        wire_id,
        public_key,
        url,
        versions,
        balance: 0,
        is_removed: false,
    };
    let peer = trust(&mut call.tx, peer, call.now).await?;
    let summary = format!("Added {}; they must add your card too.", in_sentence(&peer.name));
    call.done(summary, Paired { peer_id: peer.id, family: peer.name })
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    peer_id: PeerId,
}

pub async fn remove(call: &mut Call, Which { peer_id }: Which) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    let awaited = peers::awaiting_pairing(&mut call.tx).await?;
    let peer = match awaited.into_iter().find(|peer| peer.id == peer_id) {
        Some(awaited) => awaited,
        None => Peer { is_removed: true, ..trusted(call, peer_id).await? },
    };
    sample::check_absent(&mut call.tx).await?;
    peers::save(&mut call.tx, &peer);
    home::void_invites_of(&mut call.tx, &peer.wire_id);
    OPENING.mend(&mut call.tx, peer.id);
    reconsider_all(&mut call.tx, call.now).await?;
    call.done(
        format!(
            "No longer trusting {}; anything already agreed still stands.",
            in_sentence(&peer.name)
        ),
        (),
    )
}

#[derive(Deserialize, JsonSchema)]
pub struct NewName {
    peer_id: PeerId,
    /// What you call them. They never see it.
    name: Text<60>,
}

pub async fn rename(
    call: &mut Call,
    (NewName { peer_id, name }, options): (NewName, Arc<Options>),
) -> Result<Reply<Paired>> {
    call.lock_workspace().await?;
    let (old, name) = (trusted(call, peer_id).await?, one_line(&name));
    sample::check_absent(&mut call.tx).await?;
    peers::save(&mut call.tx, &Peer { name: name.clone(), ..old.clone() });
    let mut unfinished = negotiations::unfinished(&mut call.tx, call.now).await?;
    unfinished.retain(|each| {
        !each.status.is_over() && each.exchanges.iter().any(|it| it.peer == peer_id)
    });
    for mut negotiation in unfinished {
        let turn = Turn::resume(&mut call.tx, &options, &negotiation, None, call.now).await?;
        let theirs = negotiation.exchanges.iter_mut().filter(|exchange| exchange.peer == peer_id);
        theirs.for_each(|exchange| exchange.family.clone_from(&name));
        store(call, turn, &mut negotiation).await?;
    }
    call.done(
        format!("Renamed {} to {}.", in_sentence(&old.name), in_sentence(&name)),
        Paired { peer_id, family: name },
    )
}

pub async fn trusted(call: &mut Call, id: PeerId) -> Result<Peer> {
    let peer =
        peers::all(&mut call.tx).await?.into_iter().find(|peer| peer.id == id && !peer.is_removed);
    peer.ok_or_else(|| Refusal::not_found("trusted household"))
}

/// One that was known before keeps its row, and so its ledger. After an import it is known by name.
async fn trust(tx: &mut Tx, peer: Peer, now: Timestamp) -> Result<Peer> {
    let (known, awaited) = (peers::all(tx).await?, peers::awaiting_pairing(tx).await?);
    check_room(&known, &peer.wire_id)?;
    let by_name = || awaited.iter().find(|each| match_key(&each.name) == match_key(&peer.name));
    let former = known.iter().find(|each| each.wire_id == peer.wire_id).or_else(by_name);
    let peer = Peer { id: former.map_or(peer.id, |former| former.id), ..peer };
    peers::save(tx, &peer);
    versions::keep_checking(tx, &peer, now);
    // A corrected key or address may be just what the outbox was waiting for.
    COURIER.hurry(tx, now).await.map(|()| peer)
}

fn check_room(known: &[Peer], wire_id: &Name) -> Result<()> {
    if known.iter().filter(|peer| !peer.is_removed && peer.wire_id != *wire_id).count() < MOST_PEERS
    {
        return Ok(());
    }
    Err(Refusal::limit_reached(MOST_PEERS, "A household can trust at most 50 others."))
}

async fn real_household(tx: &mut Tx) -> Result<Household> {
    sample::check_absent(tx).await?;
    home::get(tx).await
}
