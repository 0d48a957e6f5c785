//! The `carryover` command.

use std::io::{IsTerminal, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use carryover_kernel::outgoing::Outgoing;
use carryover_kernel::text::counted;
use carryover_kernel::{Clock, Database, PublicUrl};
use carryover_private_postgres::PrivatePostgres;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sqlx::postgres::PgConnectOptions;
use tokio::signal::unix::{SignalKind, signal};

use crate::catalogue::Catalogue;
use crate::config::{Settings, ignoring_empty_variable};
use crate::server::{Server, Setup};
use crate::{domains, logging, secret};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A workspace in which people and their AI assistants share durable work.
///
/// With no command, it migrates the database and serves.
#[derive(clap::Parser)]
#[command(name = "carryover", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Succeeds if the server at CARRYOVER_LISTEN is ready. For containers' health checks.
    Healthcheck,
    /// Brings the database's schema up to date, and exits.
    Migrate,
    /// After losing CARRYOVER_SECRET: deletes the keys that it sealed, so that the server can start.
    ReplaceSecret,
}

pub fn main() -> ExitCode {
    let command_line = domains::extend(Cli::command()).mut_args(ignoring_empty_variable);
    match run(&command_line.get_matches()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("carryover: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(command_line: &ArgMatches) -> anyhow::Result<()> {
    if let Some((name, arguments)) = command_line.subcommand()
        && let Some(command) = domains::command(name)
    {
        return Ok(writeln!(std::io::stdout(), "{}", (command.run)(arguments)?)?);
    }
    let Cli { command, settings } = Cli::from_arg_matches(command_line)?;
    let system = actix_web::rt::System::new();
    match command {
        Some(Command::Healthcheck) => healthcheck(settings.listen),
        Some(Command::Migrate) => system.block_on(open_database(&settings)).map(drop),
        Some(Command::ReplaceSecret) => system.block_on(replace_secret(settings)),
        None => system.block_on(serve(settings, command_line)),
    }
}

async fn serve(settings: Settings, command_line: &ArgMatches) -> anyhow::Result<()> {
    logging::start(settings.log_format);
    allow_many_sockets();
    // First, so that a taken port is reported before any database is touched.
    let listener = listen(settings.listen, "CARRYOVER_LISTEN")?;
    let metrics = settings
        .metrics_listen
        .map(|address| listen(address, "CARRYOVER_METRICS_LISTEN"))
        .transpose()?;
    // Early, so that the 19 MB which its hash takes are used again and add nothing to the peak.
    let vault = secret::vault(&settings)?;
    let outgoing = Outgoing::new(settings.private_peers)?;
    let options = settings.access.prepare(settings.data_dir().ok())?;
    let catalogue = Catalogue::gather(command_line, &options)?.into();

    let mut stop = pin!(stop_signal()?);
    let (database, mut private) = tokio::select! {
        opened = open_database(&settings) => opened?,
        () = &mut stop => return Ok(()),
    };
    let public_url =
        settings.public_url.clone().unwrap_or(PublicUrl::local(listener.local_addr()?));
    let address = public_url.join("");
    let clock = Clock::default();
    clock.follow(&database).await.context("cannot read the database's clock")?;
    if let Some(start) = settings.clock_start {
        clock.move_to(start);
    }
    vault.adopt(&database, settings.secret.is_some()).await?;
    let limits = settings.limits;
    let setup = Setup { database, clock, public_url, vault, outgoing, limits, options, catalogue };
    let mut server = Server::start(listener, setup)?;
    metrics.into_iter().try_for_each(|listener| server.serve_metrics(listener))?;
    // Nobody may be reading, and that is no reason to stop.
    let _ = writeln!(std::io::stdout(), "Carryover is ready at {address}");

    let Some(private) = &mut private else { return server.run_until(stop).await };
    let mut outcome = Ok(());
    let stop = async {
        tokio::select! {
            () = stop => {}
            error = private.failure() => outcome = Err(error),
        }
    };
    server.run_until(stop).await.and(outcome)
}

async fn replace_secret(settings: Settings) -> anyhow::Result<()> {
    let (database, _private) = open_database(&settings).await?;
    let given_up = secret::vault(&settings)?.give_up_the_rest(&database).await?;
    let workspaces = counted(given_up, "workspace");
    Ok(writeln!(
        std::io::stdout(),
        "Gave up the sealed keys of {workspaces}. All that they served must be set up again."
    )?)
}

async fn open_database(settings: &Settings) -> anyhow::Result<(Database, Option<PrivatePostgres>)> {
    let connections = settings.database_connections.try_into()?;
    let Some(url) = &settings.database_url else {
        let postgres =
            PrivatePostgres::start(&settings.data_dir()?, settings.postgres_bin.as_deref()).await?;
        return Ok((
            Database::open(postgres.url().parse()?, None, connections).await?,
            Some(postgres),
        ));
    };
    let options: PgConnectOptions = url.parse().context("DATABASE_URL is not a Postgres URL")?;
    let (direct, pooler) = match &settings.direct_database_url {
        Some(url) => (
            url.parse().context("CARRYOVER_DIRECT_DATABASE_URL is not a Postgres URL")?,
            Some(options),
        ),
        None => (options, None),
    };
    Ok((Database::open(direct, pooler, connections).await?, None))
}

fn listen(address: SocketAddr, setting: &str) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .with_context(|| format!("cannot listen on {address}; set {setting} to another address"))
}

/// Each open page holds a socket, and the usual allowance is 1,024. If this fails, that one stands.
fn allow_many_sockets() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: maximum.map(|most| most.min(65_536)), maximum },
    );
}

/// Ctrl-C, `docker stop`, or the terminal closing.
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    // `nohup` takes the terminal away, and its user wants the server to stay.
    let has_terminal = std::io::stdout().is_terminal() || std::io::stderr().is_terminal();
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv(), if has_terminal => {}
        }
    })
}

/// The image holds no curl.
fn healthcheck(mut address: SocketAddr) -> anyhow::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(5);
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let mut stream = TcpStream::connect_timeout(&address, PATIENCE)
        .with_context(|| format!("nothing answers at {address}"))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    write!(stream, "GET /readyz HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\n\r\n")?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    ensure!(
        answer.starts_with("HTTP/1.1 200 "),
        "not ready: {}",
        answer.lines().next().unwrap_or_default()
    );
    Ok(())
}
