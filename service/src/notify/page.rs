//! The page on which a person says how to reach them.

use askama::Template;
use carryover_kernel::{Call, Result, notices};
use carryover_view::{Screen, Visit, parts};

use super::announcements::Topic;
use super::channel::{Channel, Medium};
use super::email::Recipient;
use super::operations::is_own;
use super::store;

#[derive(Template)]
#[template(path = "notifications.html")]
struct Notifications<'a> {
    visit: &'a Visit,
    /// Each with its heading.
    channels: Vec<(Channel, String)>,
    is_reachable: bool,
    pushes_here: bool,
    has_mail: bool,
}

pub async fn show(call: &mut Call, visit: &Visit, has_mail: bool) -> Result<Screen> {
    call.require_owner()?;
    let (mut channels, here) = (Vec::new(), Some(call.caller.credential));
    for channel in store::all(&mut call.tx).await? {
        let heading = match channel.medium() {
            _ if !is_own(&channel, call) => continue,
            Medium::Push if channel.credential_id == here => "This device".into(),
            Medium::Push => channel.device.clone().unwrap_or_default(),
            Medium::Webhook => {
                format!("The webhook at {}", channel.host.as_deref().unwrap_or_default())
            }
            Medium::Email => {
                let sealed = call.kernel.vault.get(&mut call.tx, channel.id).await?;
                let recipient =
                    sealed.and_then(|json| serde_json::from_slice::<Recipient>(&json).ok());
                recipient.map_or("Email".into(), |recipient| recipient.address)
            }
        };
        channels.push((channel, heading));
    }
    let page = Notifications {
        visit,
        is_reachable: notices::can_reach(&mut call.tx, &call.caller.person).await?,
        pushes_here: channels
            .iter()
            .any(|(channel, _)| channel.credential_id == here && channel.failure.is_none()),
        channels,
        has_mail,
    };
    Screen::new("Notifications", &page)
}

impl Topic {
    fn label(self) -> &'static str {
        match self {
            Self::Questions => "Something waits for my answer",
            Self::Changes => "Something that I rely on has changed",
            Self::Reminders => "Reminders of runs and deadlines",
        }
    }
}
