//! Importing and subscribing.

use carryover_icalendar::MOST_BYTES;
use carryover_kernel::text::{match_key, one_line, quoted};
use carryover_kernel::{Call, Refusal, Reply, Result, Text, Vault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::calendars::{self as intake};
use crate::jobs::REFRESH;
use crate::sample;
use crate::store::calendars::{self, Calendar, CalendarId, Counts, UnreadEvent};
use crate::turn::reconsider_all;

const MOST_CALENDARS: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct Whose {
    name: Text<60>,
    /// The parent that its events keep busy. Left out, everyone.
    adult: Option<Text<60>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Import {
    #[serde(flatten)]
    whose: Whose,
    #[schemars(length(min = 1, max = MOST_BYTES), extend("contentMediaType" = "text/calendar"))]
    ics: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Imported {
    #[serde(flatten)]
    counts: Counts,
    /// The first 50 events that could not be read.
    unread: Vec<UnreadEvent>,
    unread_total: i32,
}

pub async fn import(call: &mut Call, Import { whose, ics }: Import) -> Result<Reply<Imported>> {
    let reading = intake::read(ics)?;
    let mut calendar = Calendar { host: None, ..named_or_new(call, whose).await? };
    Vault::remove(&mut call.tx, calendar.id);
    REFRESH.end(&mut call.tx, calendar.id);
    let counts = intake::take_in(&mut call.tx, &mut calendar, reading, call.now).await?;
    let summary = intake::summary(&calendar, counts);
    call.done(
        summary,
        Imported { counts, unread: calendar.unread, unread_total: calendar.unread_total },
    )
}

#[derive(Deserialize, JsonSchema)]
pub struct Subscription {
    #[serde(flatten)]
    whose: Whose,
    /// An https or webcal address. It is stored encrypted, and never shown again.
    url: Text<2_000>,
    /// Lets it take the place of a calendar of that name, whose events came from elsewhere.
    replace: Option<bool>,
}

pub async fn subscribe(
    call: &mut Call,
    Subscription { whose, url, replace }: Subscription,
) -> Result<Reply<()>> {
    let address =
        url.strip_prefix("webcal://").map_or(url.to_string(), |rest| format!("https://{rest}"));
    let url =
        call.kernel.outgoing.check(&address).map_err(|problem| Refusal::invalid("url", problem))?;
    let old = named_or_new(call, whose).await?;
    let old_address = call.kernel.vault.get(&mut call.tx, old.id).await?;
    // After an import or a lost secret, its owner has been asked to give its address again.
    let awaits_address = old_address.is_none() && old.failure.is_some();
    let is_in_use = old.read_at.is_some()
        && !awaits_address
        && old_address.as_deref() != Some(url.as_str().as_bytes());
    if is_in_use && replace != Some(true) {
        let message = format!(
            "You already have a calendar called {}. Replace its events with these, or choose another name?",
            quoted(&old.name)
        );
        return Err(
            Refusal::conflict("name_in_use", message).advising("To replace it, send replace true.")
        );
    }
    let calendar = Calendar { host: url.host_str().map(str::to_owned), failure: None, ..old };
    call.kernel.vault.put(&mut call.tx, calendar.id, url.as_str().as_bytes())?;
    calendars::save(&mut call.tx, &calendar);
    REFRESH.schedule(&mut call.tx, calendar.id, Some(call.now), call.now);
    call.done(format!("Subscribed to {}, which is being fetched now.", quoted(&calendar.name)), ())
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    name: Text<60>,
}

pub async fn remove(call: &mut Call, Which { name }: Which) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    let calendar = named(calendars::all(&mut call.tx).await?, &name)
        .ok_or_else(|| Refusal::not_found("calendar"))?;
    calendars::delete(&mut call.tx, calendar.id);
    Vault::remove(&mut call.tx, calendar.id);
    REFRESH.end(&mut call.tx, calendar.id);
    crate::notices::UNREAD.mend(&mut call.tx, calendar.id);
    reconsider_all(&mut call.tx, call.now).await?;
    call.done(format!("Removed the calendar {} and its events.", quoted(&calendar.name)), ())
}

async fn named_or_new(call: &mut Call, Whose { name, adult }: Whose) -> Result<Calendar> {
    call.lock_workspace().await?;
    sample::check_absent(&mut call.tx).await?;
    let (all, adult) = (calendars::all(&mut call.tx).await?, adult.as_deref().map(one_line));
    let is_full = all.len() >= MOST_CALENDARS;
    match named(all, &name) {
        Some(calendar) => Ok(Calendar { adult, ..calendar }),
        None if is_full => Err(Refusal::limit_reached(
            MOST_CALENDARS,
            "A household has at most 20 calendars. Remove one first.",
        )),
        None => Ok(Calendar {
            id: CalendarId::generate(),
            name: one_line(&name),
            adult,
            host: None,
            read_at: None,
            failure: None,
            unread: Vec::new(),
            unread_total: 0,
        }),
    }
}

fn named(all: Vec<Calendar>, name: &str) -> Option<Calendar> {
    all.into_iter().find(|calendar| match_key(&calendar.name) == match_key(name))
}
