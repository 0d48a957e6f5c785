//! Four fictional households. The owner is the Ahmads, and the other three are real workspaces that
//! no credential opens. Only their calendars and ledgers are set here: the engine does the rest.

use std::sync::Arc;

use between_protocol::Handover;
use carryover_icalendar::{Series, Start};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::{
    Call, Refusal, Reply, Result, Sql, Text, Timestamp, Tx, UnitOfWork, WorkspaceId, history,
};
use carryover_view::{Furnish, ToolCall};
use chrono::{Datelike, Days, NaiveDate, NaiveTime, Weekday};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::rules::{Peer, ProposalId, in_sentence};
use super::store::events::{self, Event};
use super::store::home::{self, Household};
use super::store::{calendars, ledger, negotiations, peers};
use super::turn::Turn;
use crate::jobs::{COURIER, NEGOTIATOR, WIPER};
use crate::settings::Options;

const PATH: &str = "/household";

/// The sample has no proposal until someone asks for help.
pub const FURNISHING: &[Furnish] = &[|now, _| {
    let date = next_thursday(now.date_naive());
    ToolCall::write("find_help", json!({ "activity": "soccer", "date": date }))
}];

struct Family {
    name: &'static str,
    /// As the Ahmads' ledger has it.
    balance: i32,
    events: &'static [Fixture],
}

struct Fixture {
    title: &'static str,
    days_after_thursday: u64,
    hour: u32,
    minutes: u32,
    is_weekly: bool,
    is_tradeable: bool,
    /// The children, where they are collected, where they are brought, and the phone.
    card: Option<[&'static str; 4]>,
}

const fn weekly(title: &'static str, days_after_thursday: u64, hour: u32, minutes: u32) -> Fixture {
    Fixture {
        title,
        days_after_thursday,
        hour,
        minutes,
        is_weekly: true,
        is_tradeable: false,
        card: None,
    }
}

const AHMADS: [Fixture; 3] = [
    Fixture {
        card: Some(["Maya (8)", "Fictional Primary, side gate", "1 Sample Street", "07700 900123"]),
        ..weekly("Maya's soccer", 0, 16, 90)
    },
    weekly("Zain's swimming", 2, 10, 60),
    weekly("Late shift at the clinic", 4, 14, 360),
];

const OTHERS: [Family; 3] = [
    Family { name: "The Lees", balance: 2, events: &[weekly("Team meeting", 0, 15, 180)] },
    Family { name: "The Chens", balance: -2, events: &[weekly("Book club", 6, 19, 120)] },
    Family {
        name: "The Parks",
        balance: 0,
        events: &[Fixture {
            is_weekly: false,
            is_tradeable: true,
            card: Some(["Jun (9)", "2 Example Road", "Fictional Music School", "07700 900456"]),
            ..weekly("Jun's piano", 5, 17, 60)
        }],
    },
];

pub fn next_thursday(today: NaiveDate) -> NaiveDate {
    today.iter_days().skip(1).find(|day| day.weekday() == Weekday::Thu).unwrap_or(today)
}

pub async fn check_absent(tx: &mut Tx) -> Result<()> {
    if home::find(tx).await?.is_some_and(|household| household.sample) {
        let message = "This is the fictional sample's household, which must not mix with real ones. Remove the sample first.";
        return Err(Refusal::conflict("sample_loaded", message));
    }
    Ok(())
}

/// Whether it could be loaded, or is already.
pub async fn has_room(tx: &mut Tx) -> Result<bool> {
    match home::find(tx).await? {
        Some(household) => Ok(household.sample),
        None => Ok(events::count(tx).await? == 0 && calendars::all(tx).await?.is_empty()),
    }
}

pub async fn load(call: &mut Call) -> Result<String> {
    if !has_room(&mut call.tx).await? {
        let message = "The Household sample loads only where there is no real household or calendar. Try it in a scratch workspace.";
        return Err(Refusal::conflict("domain_not_empty", message)
            .with("scratch_url", call.link("/workspaces")));
    }
    if home::find(&mut call.tx).await?.is_some() {
        return Ok(PATH.into());
    }
    let (vault, now) = (&call.kernel.vault, call.now);
    let thursday = next_thursday(call.zone().wall(now).date());
    let ahmads =
        Household { sample: true, ..Household::found(&mut call.tx, vault, "The Ahmads".into())? };
    furnish(&mut call.tx, &ahmads, &AHMADS, thursday);

    for Family { name, balance, events } in &OTHERS {
        let mut annex = Tx::in_new_workspace(&call.kernel).await?;
        let workspace = Sql::new(
            "INSERT INTO workspaces (workspace_id, name, time_zone, owned, written, created_at, last_seen_at, annex_of)
             VALUES ($1, $2, $3, true, true, $4, $4, $5)",
        );
        annex.stage(
            workspace
                .bind(format!("{name} (sample)"))
                .bind(call.workspace.time_zone.clone())
                .bind(now)
                .bind(call.workspace.id),
        );
        let theirs = Household::found(&mut annex, vault, (*name).into())?;
        let theirs = Household { sample: true, sample_home: Some(call.workspace.id), ..theirs };
        furnish(&mut annex, &theirs, events, thursday);
        for (tx, other, balance) in
            [(&mut annex, &ahmads, -balance), (&mut call.tx, &theirs, *balance)]
        {
            let peer = other.as_peer();
            peers::save(tx, &peer);
            ledger::set_opening(tx, peer.id, balance, now);
        }
        annex.commit().await?;
    }
    call.record(history::Event::new("Loaded the Household sample."));
    Ok(PATH.into())
}

fn furnish(tx: &mut Tx, household: &Household, fixtures: &[Fixture], thursday: NaiveDate) {
    home::save(tx, household);
    for fixture in fixtures {
        let time = NaiveTime::from_hms_opt(fixture.hour, 0, 0).unwrap_or_default();
        let start =
            Start::Floating((thursday + Days::new(fixture.days_after_thursday)).and_time(time));
        let event = Event::typed(Series::typed(
            fixture.title.into(),
            start,
            fixture.minutes,
            fixture.is_weekly,
        ));
        let handover = fixture.card.map(card).map(Arc::new);
        events::save(
            tx,
            &Event { tradeable: fixture.is_tradeable, sample: true, handover, ..event },
        );
    }
}

fn card(details: [&str; 4]) -> Handover {
    let [children, place, bring_to, phone] = details.map(str::to_owned);
    Handover {
        children: children.try_into().ok(),
        place: place.try_into().ok(),
        bring_to: bring_to.try_into().ok(),
        phone: phone.try_into().ok(),
        notes: None,
    }
}

/// Events that the owner added meanwhile are theirs, and stay.
pub async fn remove(call: &mut Call) -> Result<bool> {
    if !home::find(&mut call.tx).await?.is_some_and(|household| household.sample) {
        return Ok(false);
    }
    for peer in peers::all(&mut call.tx).await? {
        if let Some(mut visit) = visit(call, &peer).await? {
            visit.tx.execute(Sql::new("DELETE FROM workspaces WHERE workspace_id = $1")).await?;
            visit.commit().await?;
        }
    }
    // Each finds its record gone, and ends itself.
    for job in [&NEGOTIATOR, &COURIER, &WIPER] {
        job.hurry(&mut call.tx, call.now).await?;
    }
    negotiations::forget_all(&mut call.tx).await?;
    events::delete_samples(&mut call.tx);
    home::delete(&mut call.tx).await.map(|()| true)
}

/// A peer whose workspace, it is claimed, was made for the caller's sample.
struct SampleFamily {
    workspace: WorkspaceId,
    home: WorkspaceId,
}

impl SampleFamily {
    fn of(call: &Call, peer: &Peer) -> Option<Self> {
        let workspace = home::workspace_of(peer.wire_id.as_str())?;
        Some(Self { workspace, home: call.workspace.id })
    }
}

impl Proof for SampleFamily {
    type Verified = ();

    fn workspace(&self) -> WorkspaceId {
        self.workspace
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<()> {
        let is_ours = |theirs: &Household| theirs.sample_home == Some(self.home);
        home::find(tx).await?.filter(is_ours).map(drop).ok_or_else(missing)
    }
}

fn missing() -> Refusal {
    Refusal::not_found("sample family")
}

fn unless_missing<T>(entered: Result<(T, ())>) -> Result<Option<T>> {
    match entered {
        Err(refusal) if refusal == missing() => Ok(None),
        entered => entered.map(|(way_in, ())| Some(way_in)),
    }
}

/// Reads that peer's workspace, if it is one of this sample's.
pub async fn look_in(call: &mut Call, peer: &Peer) -> Result<Option<Tx>> {
    let Some(family) = SampleFamily::of(call, peer) else { return Ok(None) };
    unless_missing(guest::read(&call.kernel, &family).await)
}

/// Likewise, to write.
async fn visit(call: &mut Call, peer: &Peer) -> Result<Option<UnitOfWork>> {
    let (Some(family), author) = (SampleFamily::of(call, peer), call.author()) else {
        return Ok(None);
    };
    unless_missing(guest::write(&call.kernel, &family, "respond_in_sample", author).await)
}

/// The owner's zone is often learnt only after the sample has loaded, and its four calendars must agree.
pub async fn share_time_zone(call: &mut Call, peers: &[Peer]) -> Result<()> {
    for peer in peers {
        if let Some(mut visit) = visit(call, peer).await? {
            let update = Sql::new("UPDATE workspaces SET time_zone = $2 WHERE workspace_id = $1");
            visit.tx.stage(update.bind(call.workspace.time_zone.clone()));
            visit.commit().await?;
        }
    }
    Ok(())
}

/// Real families would each keep their own ledger. Here one person keeps all four.
pub async fn mirror_opening(call: &mut Call, peer: &Peer, balance: i32) -> Result<()> {
    let Some(mut visit) = visit(call, peer).await? else { return Ok(()) };
    for ahmads in peers::all(&mut visit.tx).await? {
        ledger::set_opening(&mut visit.tx, ahmads.id, -balance, call.now);
    }
    visit.commit().await
}

#[derive(Deserialize, JsonSchema)]
pub struct Response {
    /// Such as "The Parks".
    family: Text<60>,
    /// The proposal that their side shows, as the sample's page gives it.
    proposal: Text<36>,
    approve: bool,
}

pub async fn respond(
    call: &mut Call,
    (Response { family, proposal, approve }, options): (Response, Arc<Options>),
) -> Result<Reply<()>> {
    let peer = peers::all(&mut call.tx)
        .await?
        .into_iter()
        .find(|peer| peer.name == *family)
        .ok_or_else(missing)?;
    let id: ProposalId = proposal.parse().map_err(|_| Refusal::not_found("proposal"))?;
    let mut visit = visit(call, &peer).await?.ok_or_else(missing)?;
    let (mut negotiation, now) = (negotiations::of_proposal(&mut visit.tx, id).await?, visit.now());
    let mut turn = Turn::resume(&mut visit.tx, &options, &negotiation, None, now).await?;
    negotiation.respond(id, approve, false, &mut turn.world)?;
    turn.commit(visit, &mut negotiation).await?;
    Ok(Reply::new(
        format!(
            "Said {} as {} (sample).",
            if approve { "yes" } else { "no" },
            in_sentence(&peer.name)
        ),
        (),
    ))
}
