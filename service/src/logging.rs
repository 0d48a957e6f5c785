//! What is logged, and in which form.

use std::io::IsTerminal;

use tracing_subscriber::EnvFilter;

use crate::http::REQUEST_LOG;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// For a person, who hears only of trouble.
    #[default]
    Text,
    /// For a collector, with a line for each request.
    Json,
}

pub fn start(format: LogFormat) {
    let wanted = std::env::var("RUST_LOG").ok().filter(|setting| !setting.is_empty());
    let wanted = wanted.as_deref().unwrap_or("warn,carryover=info");
    let requests = if format == LogFormat::Json { "info" } else { "off" };
    // rmcp logs whole requests and results, with what people wrote and the links that they are
    // given. So only a setting that names it turns it on.
    let filter = EnvFilter::new(format!("rmcp=off,{REQUEST_LOG}={requests},{wanted}"));
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    match format {
        LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).with_span_list(false).init(),
    }
    // A panic's own message may quote the text that it choked on.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "a thread panicked");
    }));
}
