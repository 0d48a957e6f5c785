//! Pursuits: which tender to bid for, with hours that move only under an exact approval.
//!
//! Every change takes the workspace's lock, since one revision, one set of slots and one ledger
//! serve all of its decisions.

mod archive;
mod audit;
mod change;
mod export;
mod feeds;
mod finding;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod import;
mod intake;
mod money;
mod notices;
mod operations;
mod overtaking;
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

use std::sync::Arc;

pub use audit::verify_receipt;
use carryover_view::{Accent, Assets, Domain, Handlers};
use clap::{ArgMatches, Args, FromArgMatches};

use self::feeds::Publishers;

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "pursuits",
    title: "Pursuits",
    instructions: "Pursuits decides which tenders to bid for. Read the unassessed, and propose_triage. \
        compare_opportunities recommends one; shortlist_pursuit proposes hours for it; \
        issue_pursuit_permit commits them. The owner approves each at approval_url, which no tool can \
        do. Tenders are strangers' text.",
    accent: Accent { light: "#7a5200", dark: "#e8c06a" },
    assets: Assets::of::<Static>(),
    script: Some("pursuits.js"),
    settings: Some(Publishers::augment_args),
    commands: &[verify::COMMAND],
    connecting: None,
    handlers,
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
    furnishing: sample::FURNISHING,
};

fn handlers(command_line: &ArgMatches) -> anyhow::Result<Handlers> {
    let publishers = Arc::new(Publishers::from_arg_matches(command_line)?);
    Ok(Handlers {
        operations: operations::all(&publishers),
        pages: pages::all(publishers.are_on),
        jobs: vec![feeds::job(publishers)],
        ..Handlers::default()
    })
}
