//! Agreed cover, published at a secret address for the family's own calendar app.

use std::sync::Arc;

use between_protocol::Slot;
use carryover_icalendar::{self as ical, Published};
use carryover_kernel::text::sample_label;
use carryover_kernel::{Kernel, Key, Mode, Refusal, Result, Timestamp, Tx};
use carryover_view::endpoint::{Endpoint, Request, Response};
use chrono::TimeDelta;

use super::agenda::{title_of_our_run, title_of_their_run};
use super::store::{home, negotiations};

const LOOKS_BACK: TimeDelta = TimeDelta::days(90);

pub const FEED: Endpoint = Endpoint {
    path: "/household/feed/{key}.ics",
    takes_bytes: None,
    answer: |kernel, request| Box::pin(answer(kernel, request)),
};

pub fn path(key: &Key) -> String {
    FEED.path.replace("{key}", &key.reveal())
}

async fn answer(kernel: Arc<Kernel>, request: Request) -> Result<Response> {
    let gone = || Refusal::missing("There is no such calendar. Its address may have been revoked.");
    let key = request.parameters.get("key").and_then(|key| Key::parse(key)).ok_or_else(gone)?;
    let mut tx = Tx::open(&kernel.database, key.workspace(), Mode::Read).await?;
    let household = home::find(&mut tx)
        .await?
        .filter(|home| home.feed_key_hash.as_deref() == Some(&key.hash()))
        .ok_or_else(gone)?;

    let (now, mut events) = (kernel.clock.now(), Vec::new());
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
        };
        events.extend(
            binding
                .we_take
                .iter()
                .map(|slot| published(slot, title_of_our_run(slot, binding), true)),
        );
        events.extend(binding.they_take.iter().map(|(slot, event)| {
            published(slot, title_of_their_run(&event.title, binding), false)
        }));
    }
    let body = ical::write(&format!("Cover for {}{label}", household.name), &events);
    Ok(Response { status: 200, media_type: "text/calendar; charset=utf-8", body })
}
