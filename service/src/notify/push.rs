//! Web Push. A message is encrypted for one browser, so it may say what and when.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use carryover_kernel::input::Nothing;
use carryover_kernel::outgoing::Limits;
use carryover_kernel::text::{clipped, sample_label};
use carryover_kernel::{Call, Digest, Effect, Id, Operation, Refusal, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use web_push_native::jwt_simple::algorithms::{ECDSAP256PublicKeyLike, ES256KeyPair};
use web_push_native::p256::PublicKey;
use web_push_native::{Auth, WebPushBuilder};

use super::channel::{Channel, ChannelId, Medium, PATIENCE, Undelivered};
use super::operations::{Opened, owners};
use super::outbox::{self, Letter};
use super::store;

/// What the vault files the workspace's VAPID key under.
pub const KEY: Id<ES256KeyPair> =
    Id::from_uuid(uuid::uuid!("00000000-0000-8000-8000-007661706964"));
const LIMITS: Limits = Limits { patience: PATIENCE, most_bytes: 64 * 1024 };
/// How long a push service keeps trying a phone that is off. A VAPID token may last at most a day.
const LONGEST_LIFE: Duration = Duration::from_secs(23 * 60 * 60);
const SHORTEST_LIFE: Duration = Duration::from_secs(5 * 60);

pub fn operations() -> [Operation; 2] {
    [
        owners("get_push_key", Effect::Adds, "Get the workspace's public VAPID key, which is made on the first call.")
            .safe_to_repeat()
            .run(get_key),
        owners("subscribe_push", Effect::Replaces, "Have notifications pushed to this browser, in place of any earlier subscription of its.")
            .with_secret("endpoint")
            .with_secret("p256dh")
            .with_secret("auth")
            .run(subscribe),
    ]
}

#[derive(Serialize, JsonSchema)]
struct ServerKey {
    /// In base64url, for applicationServerKey.
    public_key: String,
}

async fn get_key(call: &mut Call, _: Nothing) -> Result<Reply<ServerKey>> {
    call.lock_workspace().await?;
    let pair = match call.kernel.vault.get(&mut call.tx, KEY).await? {
        Some(secret) => ES256KeyPair::from_bytes(&secret).map_err(Refusal::internal)?,
        None => {
            let pair = ES256KeyPair::generate();
            call.kernel.vault.put(&mut call.tx, KEY, &pair.to_bytes())?;
            pair
        }
    };
    let public_key = URL_SAFE_NO_PAD.encode(pair.public_key().public_key().to_bytes_uncompressed());
    Ok(Reply::new("Subscribe with this key, then call subscribe_push.", ServerKey { public_key }))
}

/// As the browser's PushSubscription gives it. It is stored encrypted.
#[derive(Deserialize, JsonSchema)]
struct Offered {
    endpoint: Text<2000>,
    /// In base64url, as auth is.
    p256dh: Text<200>,
    auth: Text<60>,
}

/// Sealed as JSON, so its names are part of the format.
#[derive(Serialize, Deserialize)]
struct Subscription {
    endpoint: String,
    p256dh: String,
    auth: String,
}

impl Subscription {
    fn builder(&self) -> Result<WebPushBuilder> {
        let decoded = |text: &str| URL_SAFE_NO_PAD.decode(text.trim_end_matches('=')).ok();
        let key = decoded(&self.p256dh).and_then(|bytes| PublicKey::from_sec1_bytes(&bytes).ok());
        let auth = decoded(&self.auth).and_then(Auth::from_exact_iter);
        Ok(WebPushBuilder::new(
            self.endpoint
                .parse()
                .map_err(|_| Refusal::invalid("endpoint", "must be a web address"))?,
            key.ok_or_else(|| {
                Refusal::invalid("p256dh", "must be a P-256 public key, in base64url")
            })?,
            auth.ok_or_else(|| Refusal::invalid("auth", "must be 16 bytes, in base64url"))?,
        ))
    }
}

async fn subscribe(
    call: &mut Call,
    Offered { endpoint, p256dh, auth }: Offered,
) -> Result<Reply<Opened>> {
    let url = call
        .kernel
        .outgoing
        .check(&endpoint)
        .map_err(|problem| Refusal::invalid("endpoint", problem))?;
    let subscription =
        Subscription { endpoint: url.into(), p256dh: p256dh.into(), auth: auth.into() };
    subscription.builder()?;
    call.lock_workspace().await?;
    if call.kernel.vault.get(&mut call.tx, KEY).await?.is_none() {
        return Err(Refusal::conflict(
            "push_key_needed",
            "This workspace has no key for push yet.",
        )
        .advising("Call get_push_key."));
    }
    let credential_id = Some(call.caller.credential);
    let earlier = store::all(&mut call.tx)
        .await?
        .into_iter()
        .find(|each| each.credential_id == credential_id);
    let id = earlier.map_or_else(ChannelId::generate, |channel| channel.id);
    let channel = Channel { credential_id, ..Channel::new(id, Medium::Push, &call.caller.person) };
    outbox::open(call, &channel, json!(subscription).to_string().as_bytes(), None).await?;
    call.done("Turned notifications on for this browser.", Opened { channel_id: id })
}

pub async fn send(letter: &Letter<'_>, key: Option<&[u8]>) -> Result<(), Undelivered> {
    let Letter { kernel, address, announcement, link, .. } = letter;
    // With its key lost, no push service would take a message for this subscription again.
    let pair = key.and_then(|key| ES256KeyPair::from_bytes(key).ok()).ok_or(Undelivered::Gone)?;
    let subscription: Subscription =
        serde_json::from_slice(address).map_err(|_| Undelivered::Gone)?;
    let url = kernel
        .outgoing
        .check(&subscription.endpoint)
        .map_err(|problem| Undelivered::for_now(format!("its address {problem}")))?;

    let item = &announcement.item;
    let message = json!({
        "title": format!("{}{}", clipped(&item.title, 120), sample_label(item.sample)),
        "body": clipped(&item.next_step, 400),
        "url": link,
        // So that one which is sent again after a crash replaces the first.
        "tag": Digest::of(&announcement.key),
    });
    let matters_for =
        item.expires_at.map(|at| (at - kernel.clock.now()).to_std().unwrap_or_default());
    let life = matters_for.unwrap_or(LONGEST_LIFE).clamp(SHORTEST_LIFE, LONGEST_LIFE);
    let (builder, contact) =
        (subscription.builder().map_err(|_| Undelivered::Gone)?, kernel.public_url.join(""));
    let request =
        builder.with_valid_duration(life).with_vapid(&pair, &contact).build(message.to_string());
    let (head, body) =
        request.map_err(|_| Undelivered::ForGood("it could not be encrypted".into()))?.into_parts();
    let header = |name| Some((name, head.headers.get(name)?.to_str().ok()?));
    let headers =
        ["authorization", "content-encoding", "content-type", "ttl"].into_iter().filter_map(header);
    let headers: Vec<_> = headers.chain([("urgency", "high")]).collect();

    match kernel
        .outgoing
        .post(&url, &headers, body, LIMITS)
        .await
        .map_err(Undelivered::for_now)?
        .status
    {
        200..300 => Ok(()),
        404 | 410 => Err(Undelivered::Gone),
        429 => Err(Undelivered::for_now("the push service asked us to slow down")),
        status @ 400..500 if status != 408 => {
            Err(Undelivered::ForGood(format!("the push service refused it, with status {status}")))
        }
        status => {
            Err(Undelivered::ForNow(format!("the push service answered with status {status}")))
        }
    }
}
