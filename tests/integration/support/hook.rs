//! A workspace's webhook, as whoever listens to it.

use serde_json::{Value, json};

use super::{Client, Fate, Relay};

pub struct Hook {
    relay: Relay,
    owner: Client,
    address: Value,
}

impl Hook {
    pub async fn of(owner: &Client, format: &str) -> Self {
        let relay = Relay::before("");
        let address = json!({ "url": format!("{}/topic", relay.url), "format": format });
        let hook = Self { relay, owner: owner.clone(), address };
        hook.mend().await;
        hook
    }

    /// Takes only messages on that topic.
    pub async fn on(owner: &Client, topic: &str) -> Self {
        let hook = Self::of(owner, "text").await;
        let id = owner.ok("list_channels", json!({})).await["channels"][0]["channel_id"].take();
        owner.ok("set_channel_topics", json!({ "channel_id": id, "topics": [topic] })).await;
        hook
    }

    pub fn answer(&self, status: u16) {
        self.relay.always(Fate::Answer(status, format!("#{status}")));
    }

    /// Takes messages again, and has those that wait sent at once.
    pub async fn mend(&self) {
        self.answer(200);
        self.owner.ok("set_webhook", self.address.clone()).await;
    }

    /// The headers and body of each message that it has taken since it was last asked.
    pub fn heard(&self) -> Vec<String> {
        let all = std::mem::take(&mut *self.relay.overheard.lock().unwrap());
        all.iter().filter_map(|each| each.strip_suffix(" #200")).map(Into::into).collect()
    }

    /// The same as sentences and links, for one that takes text.
    pub fn lines(&self) -> Vec<(String, String)> {
        let parts = |message: &String| {
            let (line, link) = message.split_once("Carryover: ")?.1.rsplit_once(". ")?;
            Some((line.to_owned(), link.to_owned()))
        };
        self.heard().iter().map(|message| parts(message).unwrap()).collect()
    }

    pub fn sentences(&self) -> Vec<String> {
        self.lines().into_iter().map(|(line, _)| line).collect()
    }
}
