//! Making a briefing's link, and ending it.

use carryover_kernel::history::Event;
use carryover_kernel::{Call, Refusal, Reply, Result, Revision, approvals};
use carryover_view::qr_code;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::{BriefingId, Status, handout};
use crate::store::{briefings, links};
use crate::{link, notices};

/// An edit of a source goes through each of them.
const MOST_LINKS: usize = 50;

#[derive(Deserialize, JsonSchema)]
pub struct Sharing {
    briefing_id: BriefingId,
    /// If it is given, it must be the briefing's revision.
    expected_revision: Option<Revision>,
}

#[derive(Serialize, JsonSchema)]
pub struct Shared {
    briefing_id: BriefingId,
    /// Anyone who has it can read the briefing. Left out of a replay once the link has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// The same as an SVG picture, in a data: address.
    #[serde(skip_serializing_if = "Option::is_none")]
    qr_code: Option<String>,
}

impl Shared {
    async fn of(call: &mut Call, briefing_id: BriefingId) -> Result<Self> {
        let url = link::url(call, briefing_id).await?;
        Ok(Self { briefing_id, qr_code: url.as_deref().map(qr_code).transpose()?, url })
    }
}

pub async fn share_briefing(call: &mut Call, input: Sharing) -> Result<Reply<Shared>> {
    call.lock_workspace().await?;
    let briefing = briefings::get_locked(&mut call.tx, input.briefing_id).await?;
    briefing.admit(input.expected_revision.unwrap_or(briefing.revision), None, call.now)?;
    let shared = Shared::of(call, briefing.id).await?;
    if shared.url.is_some() {
        return Ok(Reply::new(format!("{} is shared already.", briefing.named()), shared));
    }

    // A link is here without its address only if the server's secret was lost.
    let earlier = links::of(&mut call.tx, briefing.id).await?;
    if earlier.is_none() && links::count(&mut call.tx).await? >= MOST_LINKS {
        let message =
            format!("A workspace shares {MOST_LINKS} briefings. End a link to make room.");
        return Err(Refusal::limit_reached(MOST_LINKS, message));
    }
    let key = call.new_key()?;
    call.kernel.vault.put(&mut call.tx, briefing.id, key.reveal().as_bytes())?;
    links::save_key(&mut call.tx, briefing.id, &key).await?;

    let approval = approvals::of(&mut call.tx, briefing.id).await?;
    let confirmed_at =
        approval.filter(|_| briefing.status == Status::Completed).map(|it| it.given_at);
    if let Some(at) = confirmed_at
        && link::publish(call, &briefing, at).await?.is_some_and(|issue| issue.is_too_long)
    {
        let message = format!(
            "A link shows at most {} blocks and about 300 KB of text, and this briefing has more. \
             Split it, or hand out its download.",
            handout::MOST_PIECES
        );
        return Err(Refusal::limit_reached(handout::MOST_PIECES, message));
    }
    notices::of_sharing(call, &briefing);
    let when = if confirmed_at.is_some() { "" } else { ", which shows it once it is confirmed" };
    let summary = format!("Made a link to {}{when}.", briefing.named());
    call.record(Event::new(&summary).about(briefing.id));
    Ok(Reply::new(summary, Shared::of(call, briefing.id).await?))
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct OfBriefing {
    briefing_id: BriefingId,
}

pub async fn link_as_it_is_now(call: &mut Call, first: OfBriefing) -> Result<Reply<Shared>> {
    let shared = Shared::of(call, first.briefing_id).await?;
    let since = if shared.url.is_some() { "" } else { ", and has since been ended" };
    Ok(Reply::new(format!("That link had already been made{since}."), shared))
}

pub async fn unshare_briefing(call: &mut Call, input: Sharing) -> Result<Reply<OfBriefing>> {
    let briefing = briefings::get_locked(&mut call.tx, input.briefing_id).await?;
    if input.expected_revision.is_some_and(|expected| expected != briefing.revision) {
        return Err(briefing.revision.stale("briefing"));
    }
    let result = OfBriefing { briefing_id: briefing.id };
    if links::of(&mut call.tx, briefing.id).await?.is_none() {
        return Ok(Reply::new(format!("{} has no link.", briefing.named()), result));
    }
    links::delete(&mut call.tx, briefing.id);
    notices::of_unsharing(call, &briefing);
    let summary = format!("Ended the link to {}.", briefing.named());
    call.record(Event::new(&summary).about(briefing.id));
    Ok(Reply::new(summary, result))
}
