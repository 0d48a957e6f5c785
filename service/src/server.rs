//! One running replica: the HTTP server and the work that it does in the background.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use actix_web::{App, HttpServer, dev, web};
use carryover_kernel::jobs::Worker;
use carryover_kernel::outgoing::Outgoing;
use carryover_kernel::storage::Storage;
use carryover_kernel::sweep::keep_sweeping;
use carryover_kernel::{Clock, Database, Kernel, PublicUrl, RateLimiter, Scratch, Vault};
use chrono::TimeDelta;
use futures_util::future::{join_all, try_join_all};

use crate::catalogue::Catalogue;
pub use crate::http::TrustedProxies;
use crate::http::{self, Service};
use crate::workspace::Options;

/// How long requests under way may take to finish once the server is told to stop.
const SECONDS_TO_DRAIN: u64 = 5;
/// Longer than proxies keep an idle connection, so that none sends a request as it closes.
const KEEP_ALIVE: Duration = Duration::from_secs(75);
const LONGEST_HEAD: Duration = Duration::from_secs(5);

/// What stands between callers and a replica's resources.
#[derive(Clone, clap::Args)]
pub struct Limits {
    /// Whether requests and new workspaces are rate-limited. off is for benchmarks.
    #[arg(long, env = "CARRYOVER_RATE_LIMITS", default_value = "on", value_name = "on|off",
          action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    pub rate_limits: bool,

    /// The proxies whose X-Forwarded-For is believed: addresses or ranges, with commas between.
    #[arg(long, env = "CARRYOVER_TRUSTED_PROXIES")]
    pub trusted_proxies: Option<TrustedProxies>,

    /// The most that one workspace may store, in megabytes.
    #[arg(long, env = "CARRYOVER_STORAGE_LIMIT_MB", default_value_t = 512, value_parser = clap::value_parser!(u16).range(1..))]
    pub storage_limit_mb: u16,
}

/// All that a server is made of.
pub struct Setup {
    pub database: Database,
    pub clock: Clock,
    pub public_url: PublicUrl,
    pub vault: Vault,
    pub outgoing: Outgoing,
    pub limits: Limits,
    pub options: Options,
    pub catalogue: Arc<Catalogue>,
}

pub struct Server {
    pub kernel: Arc<Kernel>,
    worker: Worker,
    retention: Option<TimeDelta>,
    ports: Vec<dev::Server>,
}

impl Server {
    pub fn start(listener: TcpListener, setup: Setup) -> anyhow::Result<Self> {
        let Setup { database, clock, public_url, vault, outgoing, limits, options, catalogue } =
            setup;
        let kernel = Arc::new(Kernel {
            database,
            clock,
            public_url,
            vault,
            outgoing,
            rate_limiter: RateLimiter::new(limits.rate_limits),
            storage: Storage::of_megabytes(limits.storage_limit_mb.into()),
            allowance: Default::default(),
            scratch: Scratch::new(options.scratch.clone()),
            changes: Default::default(),
            metrics: Default::default(),
        });
        let (worker, retention) = (Worker::new(&kernel, catalogue.jobs.clone()), options.retention);
        let proxies = limits.trusted_proxies.unwrap_or_default();
        let service =
            web::Data::new(Service::new(Arc::clone(&kernel), catalogue, options, proxies));
        cut_off_stalled_readers(&listener)?;
        let http = HttpServer::new(move || http::app(&service))
            .disable_signals()
            .shutdown_timeout(SECONDS_TO_DRAIN)
            .keep_alive(KEEP_ALIVE)
            .client_request_timeout(LONGEST_HEAD)
            .tcp_nodelay(true)
            // So that a closed page gives up its live stream at once.
            .h1_allow_half_closed(false)
            .listen(listener)?
            .run();
        Ok(Self { kernel, worker, retention, ports: vec![http] })
    }

    pub fn serve_metrics(&mut self, listener: TcpListener) -> anyhow::Result<()> {
        let kernel = Arc::clone(&self.kernel);
        let metrics = HttpServer::new(move || App::new().service(http::metrics_route(&kernel)));
        self.ports
            .push(metrics.workers(1).disable_signals().shutdown_timeout(0).listen(listener)?.run());
        Ok(())
    }

    pub async fn run_until(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let Self { kernel, worker, retention, ports } = self;
        let handles: Vec<_> = ports.iter().map(dev::Server::handle).collect();
        let background = async {
            tokio::select! {
                () = stop => {}
                () = kernel.changes.relay(&kernel.database) => {}
                () = kernel.clock.keep_following(&kernel.database) => {}
                () = worker.keep_running() => {}
                () = keep_sweeping(&kernel, retention) => {}
            }
            kernel.changes.close();
            join_all(handles.iter().map(|handle| handle.stop(true))).await;
            Ok(())
        };
        tokio::try_join!(try_join_all(ports), background)?;
        Ok(())
    }
}

/// actix-web has no limit on writing, so the system is asked to end a connection whose other end
/// has taken nothing for so long. Accepted connections inherit that.
#[cfg(target_os = "linux")]
fn cut_off_stalled_readers(listener: &TcpListener) -> std::io::Result<()> {
    const LONGEST_STALL_MS: u32 = 30_000;
    Ok(rustix::net::sockopt::set_tcp_user_timeout(listener, LONGEST_STALL_MS)?)
}

#[cfg(not(target_os = "linux"))]
fn cut_off_stalled_readers(_: &TcpListener) -> std::io::Result<()> {
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpStream;

    use super::*;

    #[test]
    fn an_accepted_connection_has_the_listeners_limit_on_stalling() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        cut_off_stalled_readers(&listener).unwrap();
        let _client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        let (accepted, _) = listener.accept().unwrap();
        assert_eq!(rustix::net::sockopt::tcp_user_timeout(accepted), Ok(30_000));
    }
}
