//! The settings. Each is an environment variable and a flag, and an empty one counts as unset.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use anyhow::Context;
use carryover_kernel::outgoing::PrivatePeers;
use carryover_kernel::{PublicUrl, Timestamp};

use crate::logging::LogFormat;
use crate::server::Limits;
use crate::workspace::AccessSettings;

#[derive(Clone, clap::Args)]
pub struct Settings {
    /// Postgres 15 or later. Without it, a private Postgres runs in the data folder.
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,

    /// Postgres itself, when DATABASE_URL is a pooler such as PgBouncer. For migrating and listening.
    #[arg(
        long,
        env = "CARRYOVER_DIRECT_DATABASE_URL",
        hide_env_values = true,
        requires = "database_url"
    )]
    pub direct_database_url: Option<String>,

    /// The most connections that requests use at once. Some need two, so 1 counts as 2.
    #[arg(long, env = "CARRYOVER_DATABASE_CONNECTIONS", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
    pub database_connections: u32,

    /// Where the private Postgres keeps its data [default: carryover, in the user's data folder]
    #[arg(long, env = "CARRYOVER_DATA_DIR")]
    pub data_dir: Option<PathBuf>,

    /// The folder that holds `postgres` and `initdb` [default: PATH, then the usual places]
    #[arg(long, env = "CARRYOVER_POSTGRES_BIN")]
    pub postgres_bin: Option<PathBuf>,

    /// The address and port to serve on.
    #[arg(long, env = "CARRYOVER_LISTEN", default_value = "127.0.0.1:8080", value_parser = socket_address)]
    pub listen: SocketAddr,

    /// The address and port for Prometheus to read /metrics from [default: none]
    #[arg(long, env = "CARRYOVER_METRICS_LISTEN", value_parser = socket_address)]
    pub metrics_listen: Option<SocketAddr>,

    /// The form of the log, on standard error.
    #[arg(long, env = "CARRYOVER_LOG_FORMAT", value_enum, default_value_t)]
    pub log_format: LogFormat,

    /// The address that people use. Sets the allowed hosts, cookie flags and links.
    #[arg(long, env = "CARRYOVER_PUBLIC_URL")]
    pub public_url: Option<PublicUrl>,

    /// Starts the clock at this RFC 3339 instant, for reproducible demos.
    #[arg(long, env = "CARRYOVER_CLOCK_START")]
    pub clock_start: Option<Timestamp>,

    /// Encrypts stored signing keys. To rotate it, list the new one, a comma and the old [default: made in the data folder]
    #[arg(long, env = "CARRYOVER_SECRET", hide_env_values = true)]
    pub secret: Option<String>,

    /// Whether outgoing requests may reach loopback and private addresses, and use plain HTTP.
    #[arg(long, env = "CARRYOVER_PRIVATE_PEERS", value_enum, default_value_t)]
    pub private_peers: PrivatePeers,

    #[command(flatten)]
    pub limits: Limits,

    #[command(flatten)]
    pub access: AccessSettings,
}

impl Settings {
    pub fn data_dir(&self) -> anyhow::Result<PathBuf> {
        let default = || Some(dirs::data_dir()?.join("carryover"));
        self.data_dir
            .clone()
            .or_else(default)
            .context("this user has no data folder; set CARRYOVER_DATA_DIR")
    }
}

/// Compose files and `.env` files leave a setting empty to mean "not set".
pub fn ignoring_empty_variable(setting: clap::Arg) -> clap::Arg {
    let is_empty =
        setting.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    if is_empty { setting.env(None) } else { setting }
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let addresses = text.to_socket_addrs().into_iter().flatten();
    addresses
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or("expected an address and a port, such as 127.0.0.1:8080")
}
