//! Email. Nothing goes to an address but one request to confirm it, until its owner has done so.

mod links;
mod mailer;

use std::sync::Arc;

use carryover_kernel::directory::Label;
use carryover_kernel::history::Event;
use carryover_kernel::{
    Call, Effect, Key, Operation, Refusal, Reply, Result, Text, Throttle, Timestamp,
};
use carryover_view::Item;
use chrono::TimeDelta;
use lettre::Address;
pub use links::{Action, Link};
pub use mailer::{MailSettings, Mailer, send};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::announcements::{Announcement, Topic};
use super::channel::{Channel, ChannelId, Medium};
use super::operations::{Opened, owners};
use super::{outbox, store};

// Anyone can start workspaces, so the server as a whole has a limit too.
const TO_ONE_ADDRESS: Throttle =
    Throttle { burst: 3, pause: TimeDelta::days(1), tries: "requests to confirm that address" };
const FROM_ONE_WORKSPACE: Throttle =
    Throttle { burst: 5, pause: TimeDelta::hours(6), tries: "requests to confirm an address" };
const FROM_THIS_SERVER: Throttle = Throttle {
    burst: 200,
    pause: TimeDelta::minutes(1),
    tries: "requests to confirm an address on this server",
};

/// Sealed as JSON, so its names are part of the format.
#[derive(Serialize, Deserialize)]
pub struct Recipient {
    pub address: String,
    /// The key in its links.
    key: String,
}

pub fn set_email(mailer: &Arc<Option<Mailer>>) -> Operation {
    let description = "Have notifications emailed to you, in place of any earlier address, once you follow the link that is sent there.";
    owners("set_email", Effect::Replaces, description)
        .with_secret("address")
        .reaching_out()
        .run_with(mailer, set)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    /// It is stored encrypted.
    address: Text<254>,
}

async fn set(
    call: &mut Call,
    (wanted, mailer): (Wanted, Arc<Option<Mailer>>),
) -> Result<Reply<Opened>> {
    if mailer.is_none() {
        let message = "This server sends no email. Its operator must set CARRYOVER_SMTP_URL and CARRYOVER_MAIL_FROM.";
        return Err(Refusal::conflict("email_unavailable", message));
    }
    let address = wanted.address.parse::<Address>().ok().filter(is_everyday);
    let address = address.ok_or_else(|| {
        Refusal::invalid("address", "must be one email address, such as name@example.com")
    })?;
    call.lock_workspace().await?;
    let labels = [inbox_of(&address), call.workspace.id.to_string(), String::new()];
    for (throttle, label) in
        [TO_ONE_ADDRESS, FROM_ONE_WORKSPACE, FROM_THIS_SERVER].into_iter().zip(labels)
    {
        throttle.spend_in(&mut call.tx, Label::of("confirmation", &label), call.now).await?;
    }

    let is_own = |channel: &Channel| {
        channel.medium() == Medium::Email && channel.person == call.caller.person
    };
    // Nothing of the old address carries over, least of all a message that is on its way to it.
    if let Some(old) = store::lock(&mut call.tx).await?.into_iter().find(is_own) {
        store::delete(&mut call.tx, old.id);
    }
    let (channel, key) = (
        Channel::new(ChannelId::generate(), Medium::Email, &call.caller.person),
        Key::generate(call.workspace.id)?,
    );
    let recipient =
        serde_json::json!(Recipient { address: address.to_string(), key: key.reveal() });
    outbox::open(call, &channel, recipient.to_string().as_bytes(), Some(&key)).await?;
    outbox::send(&mut call.tx, channel.id, vec![outbox::CONFIRMATION.into()], call.now).await?;
    call.record(Event::new("Gave an email address, which is yet to be confirmed."));
    let summary =
        "A link is on its way to that address. Nothing else is sent there until you follow it.";
    Ok(Reply::new(summary, Opened { channel_id: channel.id }))
}

pub(super) fn confirmation(now: Timestamp) -> Announcement {
    let item = Item::new("", false, String::new(), now);
    Announcement::new(
        outbox::CONFIRMATION.into(),
        Topic::Changes,
        "Confirm your email address",
        item,
    )
}

/// Not one with quotation marks, a bare host or a numeric address, which could steer the mail server.
fn is_everyday(address: &Address) -> bool {
    let has_a_name = address
        .domain()
        .rsplit_once('.')
        .is_some_and(|(_, top)| top.starts_with(char::is_alphabetic));
    has_a_name && !address.to_string().contains(['"', '[', '%', '!'])
}

/// The same for the spellings that mail services take for one inbox.
fn inbox_of(address: &Address) -> String {
    let user = address.user().split('+').next().unwrap_or_default().replace('.', "");
    format!("{user}@{}", address.domain()).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_everyday_address_is_taken_and_its_spellings_share_a_throttle() {
        let read = |text: &str| text.parse().ok().filter(is_everyday).map(|it| inbox_of(&it));
        assert_eq!(read("Pri.ya+school@Example.COM").as_deref(), Some("priya@example.com"));
        for odd in [
            "a@localhost",
            "a@[127.0.0.1]",
            "a@10.0.0.1",
            "a%b@example.com",
            "a@example.com\r\nBcc: b@example.com",
            "a@example.com, b@example.com",
        ] {
            assert_eq!(read(odd), None, "{odd}");
        }
    }
}
