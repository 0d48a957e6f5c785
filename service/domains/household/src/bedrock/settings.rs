//! The chooser's settings, and the only source of its credentials.
//!
//! AWS's variables may be set for some other program. So they are parsed as raw text, which cannot
//! fail, and are judged only when the chooser is used.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow, ensure};
use carryover_kernel::outgoing::Outgoing;
use url::Url;

use super::Credentials;

/// Quick enough for the time allowed, and takes a forced tool call, which not every model does.
const DEFAULT_MODEL: &str = "global.anthropic.claude-haiku-5-5";

#[derive(Clone, clap::Args)]
pub struct BedrockSettings {
    /// The Claude model, inference profile or ARN that the chooser asks on Bedrock.
    #[arg(long, env = "CARRYOVER_CHOOSER_MODEL", default_value = DEFAULT_MODEL)]
    pub chooser_model: OsString,

    /// The region in which the chooser calls Bedrock, such as us-east-1.
    #[arg(long, env = "AWS_REGION")]
    pub aws_region: Option<OsString>,

    /// Another address for Bedrock, such as a VPC endpoint [default: the region's own]
    #[arg(long, env = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", hide_env_values = true)]
    pub aws_endpoint_url_bedrock_runtime: Option<OsString>,

    /// A Bedrock API key for the chooser. Used in place of an access key if both are set.
    #[arg(long, env = "AWS_BEARER_TOKEN_BEDROCK", hide_env_values = true)]
    pub aws_bearer_token_bedrock: Option<OsString>,

    /// The id of an access key that may call bedrock:InvokeModel, for the chooser.
    #[arg(long, env = "AWS_ACCESS_KEY_ID", hide_env_values = true)]
    pub aws_access_key_id: Option<OsString>,

    /// That access key's secret.
    #[arg(long, env = "AWS_SECRET_ACCESS_KEY", hide_env_values = true)]
    pub aws_secret_access_key: Option<OsString>,

    /// That access key's session token, if it is a temporary one.
    #[arg(long, env = "AWS_SESSION_TOKEN", hide_env_values = true)]
    pub aws_session_token: Option<OsString>,
}

impl BedrockSettings {
    pub(super) fn credentials(&self) -> Result<Credentials> {
        if let Some(token) = word("AWS_BEARER_TOKEN_BEDROCK", &self.aws_bearer_token_bedrock)? {
            return Ok(Credentials::Bearer(token.to_owned()));
        }
        let id = word("AWS_ACCESS_KEY_ID", &self.aws_access_key_id)?;
        let secret = word("AWS_SECRET_ACCESS_KEY", &self.aws_secret_access_key)?;
        let (id, secret) = id.zip(secret).context(
            "the Claude chooser needs credentials; set AWS_BEARER_TOKEN_BEDROCK, \
             or both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
        )?;
        let session = word("AWS_SESSION_TOKEN", &self.aws_session_token)?.map(str::to_owned);
        let keys = aws_credential_types::Credentials::new(id, secret, session, None, "settings");
        Ok(Credentials::Keys { keys, region: self.region()?.to_owned() })
    }

    pub(super) fn endpoint(&self, outgoing: &Outgoing) -> Result<Url> {
        const NAME: &str = "AWS_ENDPOINT_URL_BEDROCK_RUNTIME";
        let regional = format!("https://bedrock-runtime.{}.amazonaws.com", self.region()?);
        let address = word(NAME, &self.aws_endpoint_url_bedrock_runtime)?.unwrap_or(&regional);
        outgoing.check(address).map_err(|problem| anyhow!("{NAME} {problem}"))
    }

    pub(super) fn model(&self) -> Result<&str> {
        Ok(word("CARRYOVER_CHOOSER_MODEL", [&self.chooser_model])?.unwrap_or(DEFAULT_MODEL))
    }

    fn region(&self) -> Result<&str> {
        let region = word("AWS_REGION", &self.aws_region)?
            .context("the Claude chooser needs a region; set AWS_REGION, such as us-east-1")?;
        // It becomes part of the name of the host that is sent the credentials.
        let is_label = region.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
        ensure!(is_label, "AWS_REGION must be a region's code, such as us-east-1");
        Ok(region)
    }
}

/// Text that is safe in a header; `None` if blank. The error never repeats it.
fn word<'s>(name: &str, value: impl IntoIterator<Item = &'s OsString>) -> Result<Option<&'s str>> {
    let Some(value) = value.into_iter().next() else { return Ok(None) };
    let text = value.to_str().map(str::trim);
    let text = text.filter(|text| text.bytes().all(|byte| byte.is_ascii_graphic()));
    let text = text.with_context(|| format!("{name} must be plain ASCII with no spaces"))?;
    Ok((!text.is_empty()).then_some(text))
}
