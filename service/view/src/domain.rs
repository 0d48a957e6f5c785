//! All that the rest of the product knows of a domain.

use carryover_kernel::archive::Archive;
use carryover_kernel::jobs::JobHandler;
use carryover_kernel::{Call, Operation, Result, Timestamp};
use clap::{ArgMatches, Command};
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::{Accent, Assets, Endpoint, GuestPage, Overview, Page, ToolCall};

pub struct Domain {
    /// Its pages are under `/{name}`, and its tools at `/mcp/{name}`.
    pub name: &'static str,
    pub title: &'static str,
    /// What a model should know before it calls any of the tools.
    pub instructions: &'static str,
    pub prompts: &'static [Prompt],
    pub accent: Accent,
    /// Its `static` folder. The styles in it join the workbench's own.
    pub assets: Assets,
    /// The module among those that each of its pages loads.
    pub script: Option<&'static str>,
    /// Adds its settings to the command line, as `clap::Args::augment_args` does.
    pub settings: Option<fn(Command) -> Command>,
    pub commands: &'static [Subcommand],
    /// Draws what it adds to the Connect page.
    pub connecting: Option<fn(&Call) -> Result<String>>,
    /// Is handed the command line at start-up, so a handler holds its settings as their own type.
    pub handlers: fn(&ArgMatches) -> anyhow::Result<Handlers>,
    pub archive: fn() -> Archive,
    pub overview: Overview,
    /// Adds the fictional example unless it is there, and returns the path of its page.
    pub load_sample: fn(&mut Call) -> BoxFuture<'_, Result<String>>,
    /// Removes the example and nothing else, and says whether there was one.
    pub remove_sample: fn(&mut Call) -> BoxFuture<'_, Result<bool>>,
    /// The calls that tests make once the sample is loaded, to have one of each kind of record.
    pub furnishing: &'static [Furnish],
}

/// What a host offers as a slash command: a request in the person's voice.
pub struct Prompt {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub text: &'static str,
    /// The name of what the person may add, and the words that lead up to it.
    pub argument: Option<(&'static str, &'static str)>,
}

/// Is handed the time, and the results of the calls before it as a JSON list.
pub type Furnish = fn(Timestamp, &Value) -> ToolCall;

/// What answers requests and does work.
#[derive(Default)]
pub struct Handlers {
    pub operations: Vec<Operation>,
    pub pages: Vec<Page>,
    pub guest_pages: Vec<GuestPage>,
    pub endpoints: Vec<Endpoint>,
    pub jobs: Vec<JobHandler>,
    pub farewell: Option<Farewell>,
}

/// Tells those outside who count on a workspace that it is being deleted, and returns the names of
/// any that it could not. The workspace's lock is held.
pub type Farewell = Box<dyn Fn(&mut Call) -> BoxFuture<'_, Result<Vec<String>>> + Send + Sync>;

/// A command of the binary's that starts no server.
pub struct Subcommand {
    pub define: fn() -> Command,
    /// Returns what to print.
    pub run: fn(&ArgMatches) -> anyhow::Result<String>,
}

impl Domain {
    /// The name under which one of its assets is served. `tsconfig.json` resolves imports alike.
    pub fn asset(&self, file: &str) -> String {
        format!("{}/static/{file}", self.name)
    }
}
