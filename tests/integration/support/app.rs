//! The real server, in this process so that tests can move its clock.

use std::net::TcpListener;
use std::sync::{Arc, LazyLock};

use carryover::catalogue::Catalogue;
use carryover::server::{Limits, Server, Setup};
use carryover::workspace::Options;
use carryover_kernel::jobs::Worker;
use carryover_kernel::outgoing::{Outgoing, PrivatePeers};
use carryover_kernel::{
    Call, Carrier, Clock, Database, Interface, Kernel, Presented, PublicUrl, Vault,
};
use chrono::TimeDelta;
use tokio::sync::oneshot;
use url::Url;

use super::{Client, TestDatabase, wait_until};

static VAULT: LazyLock<Vault> = LazyLock::new(|| Vault::new("the tests' secret").unwrap());

/// With the usual settings. Its schemas take a while to make, so servers share it.
pub static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| catalogue(&Options::default(), NO_FEEDS));

/// No test may ask the real publishers for anything.
const NO_FEEDS: &[&str] = &["--tender-feeds=off"];

pub const UNLIMITED: Limits =
    Limits { rate_limits: false, trusted_proxies: None, storage_limit_mb: u16::MAX };

pub struct App {
    pub url: String,
    pub kernel: Arc<Kernel>,
    catalogue: Arc<Catalogue>,
    _stop: oneshot::Sender<()>,
    pub database: Arc<TestDatabase>,
}

impl App {
    pub async fn start() -> Self {
        let database = Arc::new(TestDatabase::create().await);
        Self::on(&database, &database.url, None).await
    }

    /// Another server on the same database.
    pub async fn replica(&self) -> Self {
        Self::on(&self.database, &self.database.url, None).await
    }

    pub async fn on(database: &Arc<TestDatabase>, url: &Url, public_url: Option<&str>) -> Self {
        Self::launch(database, url, public_url, None, UNLIMITED, Clock::default()).await
    }

    /// For a test with fixed dates, which must not change its meaning as they pass.
    pub async fn start_at(instant: &str) -> Self {
        Self::on_at(&Arc::new(TestDatabase::create().await), instant).await
    }

    /// The clock is set before the server's own worker first looks for jobs.
    pub async fn on_at(database: &Arc<TestDatabase>, instant: &str) -> Self {
        let clock = Clock::default();
        clock.move_to(instant.parse().unwrap());
        Self::launch(database, &database.url, None, None, UNLIMITED, clock).await
    }

    pub async fn limited(limits: Limits) -> Self {
        let database = Arc::new(TestDatabase::create().await);
        Self::launch(&database, &database.url, None, None, limits, Clock::default()).await
    }

    pub async fn with(options: Options) -> Self {
        let database = Arc::new(TestDatabase::create().await);
        Self::launch(
            &database,
            &database.url,
            None,
            Some((options, NO_FEEDS)),
            UNLIMITED,
            Clock::default(),
        )
        .await
    }

    /// With both tender feeds at that address.
    pub async fn with_feeds(
        database: &Arc<TestDatabase>,
        feeds: &str,
        options: Options,
        clock: Clock,
    ) -> Self {
        let arguments = ["--find-a-tender-url", feeds, "--contracts-finder-url", feeds];
        Self::launch(database, &database.url, None, Some((options, &arguments)), UNLIMITED, clock)
            .await
    }

    async fn launch(
        database: &Arc<TestDatabase>,
        url: &Url,
        public_url: Option<&str>,
        options: Option<(Options, &[&str])>,
        limits: Limits,
        clock: Clock,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let local = PublicUrl::local(listener.local_addr().unwrap());
        let public_url = public_url.map_or(local.clone(), |url| url.parse().unwrap());
        let outgoing = Outgoing::new(PrivatePeers::Allow).unwrap();
        let catalogue = options.as_ref().map_or_else(
            || Arc::clone(&CATALOGUE),
            |(options, arguments)| catalogue(options, arguments),
        );
        let (options, vault) =
            (options.map(|(options, _)| options).unwrap_or_default(), VAULT.clone());
        let served = Arc::clone(&catalogue);
        let direct = url.as_str().parse().unwrap();
        let pooler = database
            .pooler()
            .filter(|_| *url == database.url)
            .map(|url| url.as_str().parse().unwrap());
        let ((start, started), (stop, stopped)) = (oneshot::channel(), oneshot::channel());
        let serve = move || async move {
            let database = Database::open(direct, pooler, 8).await.unwrap();
            let setup = Setup {
                database,
                clock,
                public_url,
                vault,
                outgoing,
                limits,
                options,
                catalogue: served,
            };
            let server = Server::start(listener, setup).unwrap();
            let _ = start.send(Arc::clone(&server.kernel));
            server.run_until(async { drop(stopped.await) }).await.unwrap();
        };
        std::thread::spawn(|| actix_web::rt::System::new().block_on(serve()));
        let kernel = started.await.unwrap();
        Self { url: local.join(""), kernel, catalogue, _stop: stop, database: Arc::clone(database) }
    }

    /// Moves the clock, and returns once every job that this makes due has run.
    pub async fn pass(&self, seconds: i64) {
        self.kernel.clock.advance(TimeDelta::seconds(seconds));
        self.catch_up().await;
    }

    /// The server's own worker may have claimed a job first, and still be at it.
    pub async fn catch_up(&self) {
        wait_until!({
            Worker::new(&self.kernel, self.catalogue.jobs.clone()).run_due().await.unwrap();
            // The time is read last, since that worker may have added a job meanwhile.
            let jobs = "SELECT CASE attempts WHEN 0 THEN extract(epoch FROM due_at) ELSE 0 END::text FROM jobs";
            let due = self.database.texts(jobs).await;
            let now = self.kernel.clock.now().timestamp_micros() as f64 / 1e6;
            due.iter().all(|due| due.parse::<f64>().unwrap() > now)
        });
    }

    /// A transaction in the workspace that this browser owns.
    pub async fn call_by(&self, owner: &Client) -> Call {
        let presented = Presented::new(owner.key(), Carrier::Cookie, Interface::Api);
        Call::by_owner(&self.kernel, &presented, None).await.unwrap()
    }

    /// A caller with an empty cookie jar.
    pub fn stranger(&self) -> Client {
        Client::new(&self.url)
    }

    /// A browser that has opened the home page, and so owns a workspace.
    pub async fn owner(&self) -> Client {
        self.stranger().arrived().await
    }
}

fn catalogue(options: &Options, arguments: &[&str]) -> Arc<Catalogue> {
    let command_line = carryover::domains::extend(clap::Command::new(""))
        .get_matches_from([""].iter().chain(arguments));
    Catalogue::gather(&command_line, options).unwrap().into()
}
