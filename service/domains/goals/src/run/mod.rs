//! `carryover goal run`: starts a fresh assistant for each of a goal's wakes, and checks its claims.
//! What it runs comes from its own command line. Of the server's answers, only ids and a choice
//! among fixed words reach those programs.

mod output;
mod process;
mod server;
mod session;

use std::time::Duration;

use anyhow::{Context, ensure};
use carryover_view::Subcommand;
use clap::{ArgMatches, CommandFactory, FromArgMatches};
use jiff::SignedDuration;
use reqwest::Url;

use crate::operations::runner::CheckCommand;
use crate::rules::GoalId;

pub const COMMAND: Subcommand = Subcommand { define: Goal::command, run };

/// Works on a goal from this machine.
#[derive(clap::Parser)]
#[command(name = "goal")]
enum Goal {
    /// Starts a fresh assistant for each wake, until the goal is finished.
    ///
    /// The assistant gets its prompt on standard input, in CARRYOVER_PROMPT, and in place of any
    /// argument that is exactly {prompt}. It must be connected to Carryover itself.
    ///
    /// Exits with 0 only if the goal is finished. Otherwise, run it again to carry on.
    Run(Options),
}

#[derive(clap::Args)]
struct Options {
    /// The server's address, unless --goal has it.
    #[arg(long)]
    url: Option<Url>,
    /// The goal's id, or the address of its page.
    #[arg(long, value_parser = Which::read)]
    goal: Which,
    /// From the Connect page. Prefer the variable: other users can see a command line.
    #[arg(long, env = "CARRYOVER_TOKEN", hide_env_values = true)]
    token: String,
    /// A shell command that must succeed, in this folder, before a phase or the goal counts as done.
    #[arg(long, value_name = "COMMAND", value_parser = CheckCommand::new)]
    check: Option<CheckCommand>,
    /// The most assistants to start.
    #[arg(long, value_name = "COUNT", default_value_t = 50)]
    max_turns: u32,
    /// The longest that the whole run may take, waiting included.
    #[arg(long, value_name = "TIME", default_value = "12h", value_parser = duration)]
    max_time: Duration,
    /// The longest that one assistant or one check may take.
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = duration)]
    max_turn_time: Duration,
    /// The assistant and its arguments.
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

fn run(command_line: &ArgMatches) -> anyhow::Result<String> {
    let Goal::Run(options) = Goal::from_arg_matches(command_line)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(session::run(&options))
}

#[derive(Clone)]
struct Which {
    id: GoalId,
    page: Option<Url>,
}

impl Which {
    fn read(text: &str) -> anyhow::Result<Self> {
        let last = text.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let id = last.parse().ok();
        let id = id.context("that is not a goal's id; its page gives the whole command")?;
        Ok(Self { id, page: text.parse().ok() })
    }
}

impl Options {
    fn server(&self) -> anyhow::Result<&Url> {
        let given = self.url.as_ref().or(self.goal.page.as_ref());
        given.context("give --url, or the address of the goal's page as --goal")
    }
}

fn duration(text: &str) -> anyhow::Result<Duration> {
    let duration: SignedDuration = text.parse().ok().context("write it as in 90s, 45m or 8h")?;
    ensure!(duration.is_positive(), "it must be more than nothing");
    Ok(duration.unsigned_abs())
}
