//! Agreed cover, published at a secret address for the family's own calendar app.

use std::sync::Arc;

use between_protocol::Slot;
use carryover_icalendar::{self as ical, Published};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::text::sample_label;
use carryover_kernel::{Kernel, Key, Refusal, Result, Timestamp, Tx, WorkspaceId};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;

use super::notices::reminders;
use super::store::home::{self, Household};
use super::store::negotiations;

const LOOKS_BACK: TimeDelta = TimeDelta::days(90);

const PATH: &str = "/household/feed/{key}.ics";

pub fn endpoint() -> Endpoint {
    Endpoint::at(PATH, None, answer)
}

pub fn path(key: &Key) -> String {
    PATH.replace("{key}", &key.reveal())
}

struct FeedKey(Key);

impl Proof for FeedKey {
    type Verified = Household;

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Household> {
        let is_its_key = |home: &Household| home.feed_key_hash.as_deref() == Some(&self.0.hash());
        home::find(tx).await?.filter(is_its_key).ok_or_else(gone)
    }
}

fn gone() -> Refusal {
    Refusal::missing("There is no such calendar. Its address may have been revoked.")
}

async fn answer(kernel: Arc<Kernel>, request: Request) -> Result<Response> {
    let key = request.parameters.get("key").and_then(|key| Key::parse(key)).ok_or_else(gone)?;
    let (mut tx, household) = guest::read(&kernel, &FeedKey(key)).await?;

    let (now, mut events) = (kernel.clock.now(), Vec::new());
    let zone = tx.zone().await?;
    let label = sample_label(household.sample);
    let bindings = negotiations::bindings(&mut tx, now - LOOKS_BACK, Timestamp::MAX_UTC).await?;
    for binding in bindings.iter().filter(|binding| binding.is_agreed) {
        let published = |slot: &Slot, title, is_busy| Published {
            uid: format!(
                "{}-{}@carryover",
                binding.negotiation_id,
                if is_busy { "ours" } else { "theirs" }
            ),
            title: format!("{title}{label}"),
            start: slot.when,
            end: slot.end(),
            changed_at: now,
            is_busy,
            alarms: reminders(slot, &zone).into(),
        };
        events.extend(
            binding
                .we_take
                .iter()
                .map(|slot| published(slot, binding.title_of_our_run(slot), true)),
        );
        events.extend(
            binding.they_take.iter().map(|(slot, event)| {
                published(slot, binding.title_of_their_run(&event.title), false)
            }),
        );
    }
    let body = ical::write(&format!("Cover for {}{label}", household.name), &events);
    Ok(Response { status: 200, media_type: "text/calendar; charset=utf-8", body })
}
