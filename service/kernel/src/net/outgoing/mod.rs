//! Requests to addresses that users supply. Unguarded, they would let any user reach whatever
//! this server can: its database, its neighbours, its cloud's metadata service.
//!
//! An address may itself be a secret, so no error or log line here holds one.

mod address;
#[cfg(any(test, feature = "testing"))]
#[allow(clippy::unwrap_used, reason = "only tests use it")]
pub mod mock;
mod resolver;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::io::Read;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fmt, iter};

use flate2::read::MultiGzDecoder;
use http_cache_semantics::{CacheOptions, CachePolicy};
use reqwest::header::{ACCEPT_ENCODING, HeaderMap, LOCATION, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, redirect, retry};
use resolver::{NoPublicAddress, PublicOnly};
use url::Url;

use crate::Spool;
use crate::limits::queue::{FairQueue, Turn};

/// Outlook turns away a client whose name does not begin as a browser's does.
const USER_AGENT: &str =
    concat!("Mozilla/5.0 (compatible; Carryover/", env!("CARGO_PKG_VERSION"), ")");
const MOST_REDIRECTS: usize = 3;
const MOST_AT_ONCE: usize = 500;
const MOST_TO_ONE_HOST: usize = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PrivatePeers {
    /// Only public HTTPS addresses.
    #[default]
    Deny,
    /// Also this machine, private networks and plain HTTP.
    Allow,
}

#[derive(Clone)]
pub struct Outgoing {
    client: Client,
    private: PrivatePeers,
    hosts: Arc<FairQueue<String>>,
}

#[derive(Clone, Copy)]
pub struct Limits {
    /// For the whole exchange, from looking up the name to the body's last byte.
    pub patience: Duration,
    /// Of the answer's body.
    pub most_bytes: usize,
}

/// Any status is an answer, a redirect included.
#[derive(Debug, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

/// An answer that waits on disk.
pub struct Download {
    pub status: u16,
    pub retry_after: Option<String>,
    body: Spool,
    limits: Limits,
}

impl Download {
    /// Use it inside a [`Place`](crate::Place).
    pub async fn unpack(self) -> Result<Answer, Failure> {
        let body = self.body.into_bytes().await.map_err(|_| Failure::Busy)?;
        unzipped(Answer { status: self.status, body }, self.limits)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NotAllowed,
    Unreachable,
    TooSlow,
    TooLarge,
    TooManyRedirects,
    Damaged,
    /// On our side: the host or the disk has had its share.
    Busy,
}

impl Outgoing {
    pub fn new(private: PrivatePeers) -> anyhow::Result<Self> {
        let builder = Client::builder()
            .tls_backend_preconfigured(tls()?)
            .user_agent(USER_AGENT)
            // The client's own redirects, or a proxy, would connect somewhere that was never checked.
            .redirect(redirect::Policy::none())
            .no_proxy()
            .retry(retry::never())
            // Users choose the hosts, so idle connections would have no bound.
            .pool_max_idle_per_host(0);
        let builder = match private {
            PrivatePeers::Deny => builder.dns_resolver(PublicOnly),
            PrivatePeers::Allow => builder,
        };
        let hosts = Arc::new(FairQueue::new(MOST_AT_ONCE, MOST_TO_ONE_HOST));
        Ok(Self { client: builder.build()?, private, hosts })
    }

    /// For when an address is saved; looks nothing up. The error completes a sentence that starts
    /// with the field's name.
    pub fn check(&self, address: &str) -> Result<Url, &'static str> {
        let url = Url::parse(address).map_err(|_| address::NOT_A_WEB_ADDRESS)?;
        address::check(&url, self.private).map(|()| url)
    }

    pub async fn post(
        &self,
        url: &Url,
        headers: &[(&'static str, &str)],
        body: Vec<u8>,
        limits: Limits,
    ) -> Result<Answer, Failure> {
        let mut request = self.client.post(self.allowed(url)?).body(body);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        self.send(url, request, limits).await.map(|(answer, _)| answer)
    }

    pub async fn get(&self, url: &Url, limits: Limits) -> Result<Answer, Failure> {
        self.get_to_cache(url, limits).await.map(|(answer, _)| answer)
    }

    /// With how long the answer stays fresh by its headers, or `None` if it is not to be stored at all.
    pub async fn get_to_cache(
        &self,
        url: &Url,
        limits: Limits,
    ) -> Result<(Answer, Option<Duration>), Failure> {
        let (answer, headers) = self.send(url, self.client.get(self.allowed(url)?), limits).await?;
        let (mut response, now) = (http::Response::new(()), SystemTime::now());
        *response.headers_mut() = headers;
        let own = CacheOptions { shared: false, ..CacheOptions::default() };
        let policy = CachePolicy::new_options(&http::Request::new(()), &response, now, own);
        Ok((answer, policy.is_storable().then(|| policy.time_to_live(now))))
    }

    /// Like [`get`](Self::get), for a published file that may be large, may have moved or may come
    /// compressed. Each address that it is sent on to passes the same guard as the first.
    pub async fn download(
        &self,
        url: &Url,
        limits: Limits,
        mut body: Spool,
    ) -> Result<Download, Failure> {
        within(limits, async {
            let mut url = url.clone();
            for _ in 0..=MOST_REDIRECTS {
                let request = self.client.get(self.allowed(&url)?).header(ACCEPT_ENCODING, "gzip");
                let _turn = self.turn(&url, limits).await?;
                let mut response = request.send().await.map_err(failure)?;
                if let Some(next) = destination(&response) {
                    url = next;
                    continue;
                }
                while let Some(chunk) = next_chunk(&mut response, body.size(), limits).await? {
                    body.put(chunk).await.map_err(|_| Failure::Busy)?;
                }
                let retry_after =
                    response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok());
                let (status, retry_after) =
                    (response.status().as_u16(), retry_after.map(String::from));
                return Ok(Download { status, retry_after, body, limits });
            }
            Err(Failure::TooManyRedirects)
        })
        .await
    }

    async fn send(
        &self,
        url: &Url,
        request: RequestBuilder,
        limits: Limits,
    ) -> Result<(Answer, HeaderMap), Failure> {
        within(limits, async {
            let _turn = self.turn(url, limits).await?;
            let (mut response, mut body) = (request.send().await.map_err(failure)?, Vec::new());
            while let Some(chunk) = next_chunk(&mut response, body.len(), limits).await? {
                body.extend_from_slice(chunk.as_ref());
            }
            let status = response.status().as_u16();
            Ok((Answer { status, body }, std::mem::take(response.headers_mut())))
        })
        .await
    }

    /// Leaves most of the time for the answer, so that our own queue is not blamed on the host.
    async fn turn(&self, url: &Url, limits: Limits) -> Result<Turn, Failure> {
        let turn = self.hosts.turn(url.host_str().unwrap_or_default().to_owned());
        tokio::time::timeout(limits.patience / 3, turn).await.map_err(|_| Failure::Busy)
    }

    /// A literal address never meets the resolver, and may have been saved under another setting.
    fn allowed(&self, url: &Url) -> Result<Url, Failure> {
        address::check(url, self.private).map(|()| url.clone()).map_err(|_| Failure::NotAllowed)
    }
}

/// The roots are built in, because the container image has none.
pub fn tls() -> Result<rustls::ClientConfig, rustls::Error> {
    let roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    #[expect(deprecated, reason = "ring is not post-quantum, but it spares us building aws-lc")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Ok(rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth())
}

async fn within<T>(
    limits: Limits,
    exchange: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    tokio::time::timeout(limits.patience, exchange).await.unwrap_or(Err(Failure::TooSlow))
}

async fn next_chunk(
    response: &mut Response,
    so_far: usize,
    limits: Limits,
) -> Result<Option<impl AsRef<[u8]> + use<>>, Failure> {
    if response.content_length().is_some_and(|length| length > limits.most_bytes as u64) {
        return Err(Failure::TooLarge);
    }
    match response.chunk().await.map_err(failure)? {
        Some(chunk) if so_far + chunk.len() > limits.most_bytes => Err(Failure::TooLarge),
        chunk => Ok(chunk),
    }
}

fn destination(response: &Response) -> Option<Url> {
    let location =
        response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    response.url().join(str::from_utf8(location.as_bytes()).ok()?).ok()
}

/// Goes by the body, since some servers compress it without saying so.
fn unzipped(answer: Answer, limits: Limits) -> Result<Answer, Failure> {
    if !answer.body.starts_with(&[0x1f, 0x8b]) {
        return Ok(answer);
    }
    let mut body = Vec::new();
    let mut gzip = MultiGzDecoder::new(&*answer.body).take(limits.most_bytes as u64 + 1);
    match gzip.read_to_end(&mut body) {
        Ok(size) if size <= limits.most_bytes => Ok(Answer { body, ..answer }),
        Ok(_) => Err(Failure::TooLarge),
        Err(_) => Err(Failure::Damaged),
    }
}

/// Drops the error itself, whose text holds the address.
fn failure(error: reqwest::Error) -> Failure {
    let mut causes = iter::successors(error.source(), |&cause| cause.source());
    let refused = causes.any(|cause| cause.is::<NoPublicAddress>());
    if refused { Failure::NotAllowed } else { Failure::Unreachable }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotAllowed => "the address is not a public, secure one",
            Self::Unreachable => "the address could not be reached",
            Self::TooSlow => "the answer took too long",
            Self::TooLarge => "the answer was too large",
            Self::TooManyRedirects => "the address leads on more than three times",
            Self::Busy => "too many of this server's requests were waiting",
            Self::Damaged => "the answer was compressed, and is damaged",
        })
    }
}
