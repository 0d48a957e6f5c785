//! Household in a workspace's export. The calendar, the ledger and what was settled travel. Nothing
//! that names or reaches another household does: a family arrives as a name, to be paired with again.

use between_protocol::Handover;
use carryover_icalendar::Series;
use carryover_kernel::archive::{Archive, LooseEnd, table};
use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Result, Timestamp};
use chrono::NaiveDate;
use uuid::Uuid;

use super::jobs::WIPER;
use super::results::path_of;
use super::rules::{Deal, Negotiation, Status};
use super::store::calendars::{self, UnreadEvent};
use super::store::home::{self, Household};
use super::store::{negotiations, peers};

macro_rules! address_stayed_behind {
    () => {
        "Its address was left out of the export, so it is not refreshed until you subscribe again."
    };
}

pub fn archive() -> Archive {
    let tables = vec![
        table!(households by workspace_id {
            name: String, adults: Vec<String>, activities: Vec<String>, unavailable: Vec<String>, sample: bool,
        })
        .withholding("wire_id", "'unfounded'")
        .withholding("public_key", "''")
        .withholding("feed_key_hash", "NULL")
        .withholding("sample_home", "NULL")
        .withholding("chooser_trouble", "NULL")
        .real_if("NOT sample"),
        table!(household_peers by id { id: Uuid, name: String })
        .dependent()
            .computed::<bool>("awaits_pairing", "awaits_pairing OR NOT removed")
            .withholding("wire_id", "'unpaired_' || id")
            .withholding("public_key", "''")
            .withholding("url", "NULL")
            .withholding("versions", "'{}'")
            .withholding("offered_opening", "NULL")
            .withholding("removed", "true"),
        table!(household_ledger by id { id: Uuid, peer_id: Uuid, at: Timestamp, change: i32, note: String })
        .dependent(),
        table!(household_calendars by id {
            id: Uuid, name: String, adult: Option<String>, read_at: Option<Timestamp>,
            unread: Vec<UnreadEvent>, unread_total: u32,
        })
        .computed::<Option<String>>(
            "failure",
            concat!("CASE WHEN host IS NULL THEN failure ELSE '", address_stayed_behind!(), "' END"),
        )
        .withholding("host", "NULL"),
        // An endless series ends in a year that RFC 3339 cannot write, so Postgres judges its bounds.
        table!(household_events by id {
            id: Uuid, calendar_id: Option<Uuid>, uid: Option<String>, series: Series, starts_at: String,
            ends_at: String, adult: Option<String>, task_label: Option<String>, tradeable: bool,
            can_take_extra: bool, skipped: Vec<NaiveDate>, sample: bool,
        })
        .optional::<Handover>("handover")
        .real_if("NOT sample"),
        table!(household_negotiations by id {
            id: Uuid, status: Status, asked_for: Option<Uuid>, starts_at: Timestamp, ends_at: Timestamp,
            binding: Option<Deal>, is_quiet: bool, touched_at: Timestamp,
        })
        .dependent()
        .cleaned("state", Negotiation::into_record)
        .withholding("link_hash", "NULL")
        .only("status IN ('agreed', 'declined', 'expired', 'cancelled')"),
    ];
    let left_out = &[
        ("household_invites", "they are credentials"),
        ("household_threads", "no thread goes on under a new id"),
        ("household_proposals", "none can be answered any more"),
        ("household_wire", "each offer names another household"),
    ];
    Archive { tables, left_out, settle: |call| Box::pin(found_again(call)) }
}

async fn found_again(call: &mut Call) -> Result<Vec<LooseEnd>> {
    let (tx, mut loose_ends) = (&mut call.tx, Vec::new());
    if let Some(household) = home::find(tx).await? {
        let Household { wire_id, public_key, .. } =
            Household::found(tx, &call.kernel.vault, String::new())?;
        home::save(tx, &Household { wire_id, public_key, ..household });
        let path = "/household/families";
        if household.sample {
            let task = "Remove the Household sample, whose other families stayed behind, and load it again.";
            loose_ends.push(LooseEnd { task: task.into(), path: path.into() });
        } else {
            let families = peers::awaiting_pairing(tx).await?.into_iter();
            let task = |name: &str| format!("Pair with {} again.", quoted(name));
            loose_ends.extend(
                families.map(|peer| LooseEnd { task: task(&peer.name), path: path.into() }),
            );
        }
    }
    for negotiation in negotiations::current(tx, call.now).await? {
        WIPER.schedule(tx, negotiation.id, negotiation.forgets_at(), call.now);
        let has_runs_ahead = !negotiation.starts_ahead(call.now).is_empty();
        if let Some(guest) = negotiation.guest.filter(|_| has_runs_ahead) {
            let task = format!("Send {} a new link.", quoted(&guest.name));
            loose_ends.push(LooseEnd { task, path: path_of(negotiation.id) });
        }
    }
    for calendar in calendars::all(tx).await? {
        if calendar.failure.as_deref() == Some(address_stayed_behind!()) {
            let task = format!("Subscribe to {} again.", quoted(&calendar.name));
            loose_ends.push(LooseEnd { task, path: "/household/calendars".into() });
        }
    }
    Ok(loose_ends)
}
