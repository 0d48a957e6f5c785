//! One running replica: the HTTP server and the work that it does in the background.

use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use actix_web::{App, HttpServer, dev, web};
use carryover_kernel::jobs::Worker;
use carryover_kernel::storage::Storage;
use carryover_kernel::{Clock, Database, Equipment, Kernel, PublicUrl, RateLimiter};
use futures_util::future::{join_all, try_join_all};

use crate::catalogue::Catalogue;
pub use crate::http::TrustedProxies;
use crate::http::{self, Service};
use crate::workspace::sweep::keep_sweeping;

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

pub struct Server {
    pub kernel: Arc<Kernel>,
    ports: Vec<dev::Server>,
}

impl Server {
    pub fn start(
        listener: TcpListener,
        database: Database,
        clock: Clock,
        public_url: PublicUrl,
        equipment: Equipment,
        limits: Limits,
    ) -> anyhow::Result<Self> {
        let kernel = Arc::new(Kernel {
            database,
            clock,
            public_url,
            equipment: Arc::new(equipment),
            rate_limiter: RateLimiter::new(limits.rate_limits),
            storage: Storage::of_megabytes(limits.storage_limit_mb.into()),
            changes: Default::default(),
            metrics: Default::default(),
        });
        let proxies = limits.trusted_proxies.unwrap_or_default();
        let service =
            web::Data::new(Service::new(Arc::clone(&kernel), Catalogue::gather(), proxies));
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
        Ok(Self { kernel, ports: vec![http] })
    }

    pub fn serve_metrics(&mut self, listener: TcpListener) -> anyhow::Result<()> {
        let kernel = Arc::clone(&self.kernel);
        let metrics = HttpServer::new(move || App::new().service(http::metrics_route(&kernel)));
        self.ports
            .push(metrics.workers(1).disable_signals().shutdown_timeout(0).listen(listener)?.run());
        Ok(())
    }

    pub async fn run_until(self, stop: impl Future<Output = ()>) -> anyhow::Result<()> {
        let Self { kernel, ports } = self;
        let handles: Vec<_> = ports.iter().map(dev::Server::handle).collect();
        let background = async {
            tokio::select! {
                () = stop => {}
                () = kernel.changes.relay(&kernel.database) => {}
                () = kernel.clock.keep_following(&kernel.database) => {}
                () = Worker::new(&kernel, Catalogue::jobs()).keep_running() => {}
                () = keep_sweeping(&kernel) => {}
            }
            kernel.changes.close();
            join_all(handles.iter().map(|handle| handle.stop(true))).await;
            Ok(())
        };
        tokio::try_join!(try_join_all(ports), background)?;
        Ok(())
    }
}
