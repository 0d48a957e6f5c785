//! `carryover verify`.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use carryover_view::{Subcommand, upload};
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::audit::verify_receipt;

pub const COMMAND: Subcommand = Subcommand { define: Verify::command, run };

/// Checks a downloaded Pursuits receipt, offline.
#[derive(clap::Parser)]
#[command(name = "verify")]
struct Verify {
    file: PathBuf,
    /// The workspace's public key, as its page shows it.
    #[arg(long, alias = "key", value_name = "HEX")]
    public_key: Option<String>,
}

fn run(command_line: &ArgMatches) -> anyhow::Result<String> {
    let Verify { file, public_key } = Verify::from_arg_matches(command_line)?;
    let bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let text = upload::decode(&bytes).map_err(str::to_owned);
    let verdict = text.and_then(|text| verify_receipt(&text, public_key.as_deref()));
    verdict.map_err(|problem| anyhow!("{} {problem}", file.display()))
}
