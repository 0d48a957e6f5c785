//! Pursuits: which tender to bid for, with hours that move only under an exact approval.
//!
//! Every change takes the workspace's lock, since one revision, one set of slots and one ledger
//! serve all of its decisions.

mod archive;
mod audit;
mod change;
mod export;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod import;
mod intake;
mod money;
mod notices;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod sample;
mod spelling;
mod store;
mod survey;
mod verify;
mod voice;

pub use audit::verify_receipt;
use carryover_view::{Accent, Assets, Domain, Handlers};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "pursuits",
    title: "Pursuits",
    instructions: "Pursuits decides which tender to bid for. compare_opportunities recommends one \
        and shows how things stand; shortlist_pursuit proposes hours for it; the owner approves at \
        approval_url, which no tool can do; issue_pursuit_permit then commits the hours. A newer \
        recommendation never inherits an earlier approval.",
    accent: Accent { light: "#7a5200", dark: "#e8c06a" },
    assets: Assets::of::<Static>(),
    script: Some("proof-console.js"),
    settings: None,
    commands: &[verify::COMMAND],
    connecting: None,
    handlers: |_| {
        Ok(Handlers { operations: operations::all(), pages: pages::all(), ..Handlers::default() })
    },
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
    furnishing: sample::FURNISHING,
};
