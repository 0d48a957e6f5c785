//! What the operator can set for Household.

use anyhow::Context;
use chrono::TimeDelta;

use super::bedrock::{Bedrock, BedrockSettings};

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Settings {
    /// Who picks among a household's legal moves: the rules, or Claude on Amazon Bedrock.
    #[arg(long, env = "CARRYOVER_CHOOSER", value_enum, default_value_t)]
    chooser: Chooser,

    /// Milliseconds that a household waits before it answers a request, for demos.
    #[arg(long, env = "CARRYOVER_PACE_MS", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=60_000))]
    pace_ms: u32,

    #[command(flatten)]
    bedrock: BedrockSettings,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Chooser {
    #[default]
    Rules,
    Claude,
}

pub struct Options {
    pub pace: TimeDelta,
    pub chooser: Option<Bedrock>,
}

impl Settings {
    pub fn prepare(&self) -> anyhow::Result<Options> {
        let chooser = (self.chooser == Chooser::Claude).then(|| Bedrock::new(&self.bedrock));
        let chooser = chooser.transpose().context("CARRYOVER_CHOOSER is claude")?;
        Ok(Options { pace: TimeDelta::milliseconds(self.pace_ms.into()), chooser })
    }
}
