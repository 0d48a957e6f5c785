//! The headers that prove who is asking.

use std::time::SystemTime;

use aws_sigv4::http_request::{SignableBody, SignableRequest, SigningSettings, sign};
use aws_sigv4::sign::v4::SigningParams;
use url::Url;

/// Not `bedrock-runtime`, as the host's name would suggest.
const SIGNING_NAME: &str = "bedrock";
const JSON: (&str, &str) = ("content-type", "application/json");

type Headers = Vec<(&'static str, String)>;

pub enum Credentials {
    Bearer(String),
    Keys { keys: aws_credential_types::Credentials, region: String },
}

impl Credentials {
    /// For a POST of JSON.
    pub fn headers(&self, url: &Url, body: &[u8], now: SystemTime) -> Option<Headers> {
        let mut headers = match self {
            Self::Bearer(token) => vec![("authorization", format!("Bearer {token}"))],
            Self::Keys { keys, region } => signature(keys, region, url, body, now)?,
        };
        headers.push((JSON.0, JSON.1.to_owned()));
        Some(headers)
    }
}

/// Signature Version 4. The default settings escape the path a second time, as Bedrock expects.
fn signature(
    keys: &aws_credential_types::Credentials,
    region: &str,
    url: &Url,
    body: &[u8],
    now: SystemTime,
) -> Option<Headers> {
    let identity = keys.clone().into();
    let params = SigningParams::builder().identity(&identity).region(region).name(SIGNING_NAME);
    let params = params.time(now).settings(SigningSettings::default()).build().ok()?;
    let body = SignableBody::Bytes(body);
    let request = SignableRequest::new("POST", url.as_str(), [JSON].into_iter(), body).ok()?;
    let (instructions, _) = sign(request, &params.into()).ok()?.into_parts();
    let (headers, _) = instructions.into_parts();
    Some(headers.iter().map(|header| (header.name(), header.value().to_owned())).collect())
}
