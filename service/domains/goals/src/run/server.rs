//! The runner's side of the JSON API.

use std::time::Duration;

use anyhow::{Context, bail};
use carryover_kernel::text::excerpt;
use carryover_kernel::{Digest, outgoing};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, StatusCode, Url, redirect};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use uuid::Uuid;

use super::Options;
use super::session::say;
use crate::operations::runner::Orders;
use crate::rules::{Activity, Generation, Reason, WakeId};

const PATIENCE: Duration = Duration::from_secs(10);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

pub struct Server<'a> {
    client: Client,
    options: &'a Options,
    api: Url,
    /// The arguments that every call has.
    holder: Value,
}

#[derive(Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub orders: Orders,
    pub goal: Goal,
}

#[derive(Deserialize)]
pub struct Goal {
    pub title: String,
    pub url: String,
    pub wake: Option<Wake>,
    pub question: Option<String>,
    pub progress: Option<Progress>,
    pub left_open: Option<String>,
    pub phases_completed: u32,
    pub phases: Vec<Phase>,
    pub check: Option<Checked>,
}

#[derive(Deserialize)]
pub struct Checked {
    pub passed: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Wake {
    pub id: WakeId,
    pub reason: Reason,
}

#[derive(Deserialize)]
pub struct Progress {
    pub done: u32,
    pub total: u32,
}

#[derive(Deserialize)]
pub struct Phase {
    pub title: String,
    pub status: crate::rules::PhaseStatus,
    pub last_checkpoint: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Refused {
    code: String,
    message: String,
}

enum Answer<T> {
    Given(T),
    Refused(Refused),
    /// Trying again may help.
    Missing(anyhow::Error),
}

impl<'a> Server<'a> {
    /// Tries only once, since a wrong address or token should be heard of at once.
    pub async fn attach(options: &'a Options) -> anyhow::Result<(Self, Goal)> {
        #[derive(Deserialize)]
        struct Attached {
            generation: Generation,
            goal: Goal,
        }
        let client = Client::builder().tls_backend_preconfigured(outgoing::tls()?);
        let client = client.redirect(redirect::Policy::none()).timeout(PATIENCE).build()?;
        let url = options.server()?;
        let (api, id) = (url.join("/api/v1/")?, Uuid::new_v4());
        let holder = json!({ "goal_id": options.goal.id, "controller_id": id });
        let server = Self { client, options, api, holder };
        match server.send("attach_goal_runner", &json!({ "checks": options.check.is_some() })).await
        {
            Answer::Given(Attached { generation, goal }) => {
                let holder = json!({ "goal_id": options.goal.id, "controller_id": id, "generation": generation });
                Ok((Self { holder, ..server }, goal))
            }
            Answer::Refused(refused) => bail!(refused.explained()),
            Answer::Missing(cause) => Err(cause.context(format!("no Carryover answers at {url}"))),
        }
    }

    pub async fn report(&self, activity: Activity) -> anyhow::Result<Report> {
        self.insist("report_goal_runner", &self.saying(activity))
            .await?
            .context("the server refused a report")
    }

    pub async fn leave(&self) {
        self.send::<IgnoredAny>("report_goal_runner", &self.saying(Activity::Leaving)).await;
    }

    /// Whether this runner, and no other, may start an assistant for that wake.
    pub async fn pass_fence(&self, wake: WakeId) -> anyhow::Result<bool> {
        #[derive(Deserialize)]
        struct Prepared {
            may_send: bool,
        }
        let prepared =
            self.insist("ui_goal_phase_resume_prepare_v055", &json!({ "wake_id": wake })).await?;
        Ok(prepared.is_some_and(|Prepared { may_send }| may_send))
    }

    /// Nothing depends on its arriving.
    pub async fn acknowledge(&self, wake: WakeId) {
        self.send::<IgnoredAny>("ui_goal_phase_resume_ack_v055", &json!({ "wake_id": wake })).await;
    }

    pub async fn record_check(
        &self,
        claim: &Digest,
        command: &str,
        passed: bool,
        output: &str,
    ) -> anyhow::Result<()> {
        let input = json!({ "claim_digest": claim, "command": command, "passed": passed, "output": output });
        self.insist::<IgnoredAny>("record_goal_check", &input).await.map(drop)
    }

    fn saying(&self, activity: Activity) -> Value {
        json!({ "activity": activity, "checks": self.options.check.is_some() })
    }

    /// Waits out an outage. `None` if the goal has moved on, which the next report will explain.
    async fn insist<T: DeserializeOwned>(
        &self,
        name: &str,
        input: &Value,
    ) -> anyhow::Result<Option<T>> {
        const OUTDATED: [&str; 4] = ["stale_wake", "wake_not_held", "claim_changed", "goal_closed"];
        let mut pause = Duration::ZERO;
        loop {
            match self.send(name, input).await {
                Answer::Given(result) => return Ok(Some(result)),
                Answer::Refused(refused) if OUTDATED.contains(&&*refused.code) => return Ok(None),
                Answer::Refused(refused) => bail!(refused.explained()),
                Answer::Missing(cause) if pause.is_zero() => {
                    say(format!(
                        "The server is not answering ({}). Still trying.",
                        cause.root_cause()
                    ));
                }
                Answer::Missing(_) => {}
            }
            pause = (pause * 2).clamp(Duration::from_millis(250), LONGEST_PAUSE);
            tokio::time::sleep(pause).await;
        }
    }

    async fn send<T: DeserializeOwned>(&self, name: &str, input: &Value) -> Answer<T> {
        let exchange = async {
            let fields = [&self.holder, input].into_iter().filter_map(Value::as_object).flatten();
            let body: Value = fields.map(|(name, value)| (name.clone(), value.clone())).collect();
            let request =
                self.client.post(self.api.join(name)?).bearer_auth(self.options.token.trim());
            let response = request
                .header(CONTENT_TYPE, "application/json")
                .body(body.to_string())
                .send()
                .await?;
            let (status, body) = (response.status(), response.bytes().await?);
            let unreadable = || format!("it answered {status}");
            if status.is_success() {
                return Ok(Answer::Given(
                    serde_json::from_slice(&body).ok().with_context(unreadable)?,
                ));
            }
            let is_final = status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS;
            let refused = serde_json::from_slice(&body).ok().filter(|_| is_final);
            refused.map(Answer::Refused).with_context(unreadable)
        };
        exchange.await.unwrap_or_else(Answer::Missing)
    }
}

impl Refused {
    fn explained(&self) -> String {
        match &*self.code {
            "stale_controller" => "another runner or a chat's view has taken the goal over".into(),
            _ => excerpt(&self.message, 500),
        }
    }
}
