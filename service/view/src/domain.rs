//! All that the rest of the product knows of a domain.

use carryover_kernel::archive::Archive;
use carryover_kernel::jobs::Job;
use carryover_kernel::{Call, Operation, Result};
use futures_util::future::BoxFuture;

use crate::{Accent, Assets, Endpoint, Overview, Page};

pub struct Domain {
    /// Its pages are under `/{name}`, and its tools at `/mcp/{name}`.
    pub name: &'static str,
    pub title: &'static str,
    /// What a model should know before it calls any of the tools.
    pub instructions: &'static str,
    pub accent: Accent,
    /// Its `static` folder. The styles in it join the workbench's own.
    pub assets: Assets,
    /// The module among those that each of its pages loads.
    pub script: Option<&'static str>,
    pub operations: fn() -> Vec<Operation>,
    pub pages: fn() -> Vec<Page>,
    pub endpoints: &'static [Endpoint],
    pub jobs: &'static [&'static Job],
    pub archive: fn() -> Archive,
    pub overview: Overview,
    /// Adds the fictional example unless it is there, and returns the path of its page.
    pub load_sample: fn(&mut Call) -> BoxFuture<'_, Result<String>>,
    /// Removes the example and nothing else, and says whether there was one.
    pub remove_sample: fn(&mut Call) -> BoxFuture<'_, Result<bool>>,
}

impl Domain {
    /// The name under which one of its assets is served. `tsconfig.json` resolves imports alike.
    pub fn asset(&self, file: &str) -> String {
        format!("{}/static/{file}", self.name)
    }
}
