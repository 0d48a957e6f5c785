//! What a person can do with any of their own channels.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::{counted, listed};
use carryover_kernel::{
    Audience, Call, Declaration, Effect, Operation, Refusal, Reply, Result, Timestamp,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::announcements::Topic;
use super::channel::{Channel, ChannelId, Medium};
use super::{outbox, store};

pub fn all() -> Vec<Operation> {
    vec![
        owners(
            "list_channels",
            Effect::Reads,
            "List the ways in which you are reached, and how each is doing.",
        )
        .run(list),
        owners(
            "set_channel_topics",
            Effect::Replaces,
            "Choose what reaches you in one of those ways.",
        )
        .run(set_topics),
        owners(
            "test_channel",
            Effect::Adds,
            "Send yourself a test. list_channels shows how that went.",
        )
        .reaching_out()
        .run(test),
        owners(
            "remove_channel",
            Effect::Replaces,
            "Stop being reached in one way, and forget its address.",
        )
        .even_when_full()
        .run(remove),
    ]
}

pub fn owners(name: &'static str, effect: Effect, description: &'static str) -> Declaration {
    Operation::declare(name, effect, description).offered_to(Audience::Owner)
}

#[derive(Serialize, JsonSchema)]
pub struct Opened {
    pub channel_id: ChannelId,
}

#[derive(Serialize, JsonSchema)]
struct Channels {
    channels: Vec<ChannelView>,
}

#[derive(Serialize, JsonSchema)]
struct ChannelView {
    channel_id: ChannelId,
    kind: Medium,
    name: String,
    topics: Vec<String>,
    confirmed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    delivered_at: Option<Timestamp>,
    /// Why the last try failed, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
}

async fn list(call: &mut Call, _: Nothing) -> Result<Reply<Channels>> {
    let own = store::all(&mut call.tx).await?.into_iter().filter(|channel| is_own(channel, call));
    let view = |channel: Channel| ChannelView {
        channel_id: channel.id,
        kind: channel.medium(),
        name: channel.name(),
        topics: channel.topics,
        confirmed: channel.is_confirmed,
        delivered_at: channel.delivered_at,
        failure: channel.failure,
    };
    let channels: Vec<_> = own.map(view).collect();
    Ok(Reply::new(
        format!("You have {} of being reached.", counted(channels.len(), "way")),
        Channels { channels },
    ))
}

pub fn is_own(channel: &Channel, call: &Call) -> bool {
    channel.person == call.caller.person && !channel.is_orphaned
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    channel_id: ChannelId,
}

async fn own(call: &mut Call, id: ChannelId) -> Result<Channel> {
    call.lock_workspace().await?;
    let channel = store::lock_one(&mut call.tx, id).await?;
    channel
        .filter(|channel| is_own(channel, call))
        .ok_or_else(|| Refusal::not_found("way to reach you"))
}

#[derive(Deserialize, JsonSchema)]
struct Choice {
    channel_id: ChannelId,
    /// questions wait for your answer, changes are notices, and reminders come before runs and deadlines.
    topics: Vec<Topic>,
}

async fn set_topics(call: &mut Call, Choice { channel_id, topics }: Choice) -> Result<Reply<()>> {
    let channel = own(call, channel_id).await?;
    let names: Vec<_> =
        Topic::ALL.into_iter().filter(|topic| topics.contains(topic)).map(Topic::name).collect();
    let what = if names.is_empty() {
        "nothing".into()
    } else {
        listed(names.iter().map(|name| (*name).into()))
    };
    store::set_topics(&mut call.tx, channel_id, names);
    call.done(format!("{} now carries {what}.", channel.name()), ())
}

async fn test(call: &mut Call, Which { channel_id }: Which) -> Result<Reply<()>> {
    if !own(call, channel_id).await?.is_confirmed {
        return Err(Refusal::conflict(
            "unconfirmed",
            "That address is not confirmed yet. Follow the link that was sent to it.",
        ));
    }
    outbox::send_test(call, channel_id).await?;
    Ok(Reply::new("A test is on its way.", ()))
}

async fn remove(call: &mut Call, Which { channel_id }: Which) -> Result<Reply<()>> {
    let channel = own(call, channel_id).await?;
    store::delete(&mut call.tx, channel_id);
    call.done(format!("{} was turned off.", channel.name()), ())
}
