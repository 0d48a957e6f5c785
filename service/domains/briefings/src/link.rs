//! A briefing's one link: the way in for its readers, and keeping what it shows true.

use carryover_kernel::guest::Proof;
use carryover_kernel::{Call, Key, Refusal, Result, Timestamp, Tx, WorkspaceId};
use carryover_view::Times;
use sqlx::types::Json;

use crate::rules::{Briefing, BriefingId, Issue, Piece, Reading, SourceId, handout};
use crate::store::drafts::Outline;
use crate::store::links::{self, Shared};
use crate::store::{compositions, drafts, sources};

pub const PATH: &str = "/briefings/shared/{key}";

pub struct Link(Key);

impl Link {
    pub fn read(key: &str) -> Result<Self> {
        Key::parse(key).map(Self).ok_or_else(gone)
    }
}

impl Proof for Link {
    type Verified = Shared;

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Shared> {
        links::opened_by(tx, &self.0).await?.ok_or_else(gone)
    }
}

fn gone() -> Refusal {
    Refusal::missing(
        "This link does not work: it has been ended, or is incomplete. Ask whoever sent it.",
    )
}

/// `None` if it is not shared. Who gets it is the owner's choice, so an assistant is never told.
pub async fn url(call: &mut Call, id: BriefingId) -> Result<Option<String>> {
    if !call.caller.is_owner() {
        return Ok(None);
    }
    let key = call.kernel.vault.get(&mut call.tx, id).await?;
    Ok(key.map(|key| call.public_link(&PATH.replace("{key}", &String::from_utf8_lossy(&key)))))
}

/// The date of issue. Its readers have no page that names the zone, so one that nobody chose is named.
pub fn date(call: &Call, confirmed_at: &Timestamp) -> String {
    let zone = if call.workspace.time_zone.is_none() { " UTC" } else { "" };
    format!("{}{zone}", Times::of(call).full(confirmed_at))
}

/// Puts its confirmed draft on its link, if it has one.
pub async fn publish(
    call: &mut Call,
    briefing: &Briefing,
    confirmed_at: Timestamp,
) -> Result<Option<Issue>> {
    let (date, tx) = (date(call, &confirmed_at), &mut call.tx);
    let Some(Shared { issue: earlier, .. }) = links::of(tx, briefing.id).await? else {
        return Ok(None);
    };
    let draft = drafts::outline(tx, briefing.id, briefing.work.draft.as_ref()).await?;
    let draft = draft.ok_or_else(|| Refusal::internal("a confirmed briefing has no draft"))?;
    let pieces = first_pieces(tx, briefing, &draft).await?;
    let issue = Issue::after(earlier.as_deref(), draft.title, date, pieces);
    links::save_issue(tx, briefing.id, Some(&issue)).await.map(|()| Some(issue))
}

/// All of them, or enough to show that they do not fit.
async fn first_pieces(tx: &mut Tx, briefing: &Briefing, draft: &Outline) -> Result<Vec<Piece>> {
    let mut pieces = compositions::of(tx, briefing).await?.unwrap_or_default().pieces();
    for source in &draft.sources {
        if handout::fits(&pieces) {
            pieces.extend(Piece::all_of(&Reading::of(draft.require(tx, source).await?)));
        }
    }
    Ok(pieces)
}

/// Withholds from its link, if it has one, whatever those sources no longer bear out.
pub async fn follow(tx: &mut Tx, briefing: &Briefing, changed: &[SourceId]) -> Result<()> {
    let Some(Shared { issue: Some(Json(mut issue)), .. }) = links::of(tx, briefing.id).await?
    else {
        return Ok(());
    };
    for id in changed {
        let reading = match briefing.item(id) {
            Some(item) => Some(item.reading(&sources::get(tx, id, None).await?)),
            None => None,
        };
        issue.follow(id, reading.as_ref());
    }
    links::save_issue(tx, briefing.id, Some(&issue)).await
}
