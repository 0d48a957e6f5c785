//! Household: a trusted family takes the school run, and nobody shows anyone a calendar.
//!
//! Every change takes the workspace's lock. One household's negotiations all draw on one calendar,
//! and that is what keeps two of them from booking the same hour.

mod agenda;
mod app;
mod archive;
mod bedrock;
mod calendars;
mod feed;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod sample;
mod settings;
mod store;
mod turn;
mod voice;
mod wire;

use carryover_view::{Accent, Assets, Domain};
pub use settings::HouseholdSettings;

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "household",
    title: "Household",
    instructions: "Household finds childcare cover among trusted families. find_help asks them and returns at \
        once; call negotiation_status a few seconds later. Read a proposal out, and call respond_to_proposal \
        only after the person's answer. Nothing is covered until the status is agreed.",
    accent: Accent { light: "#1b6a55", dark: "#86d3ba" },
    assets: Assets::of::<Static>(),
    script: None,
    operations: operations::all,
    pages: pages::all,
    endpoints: &[wire::OFFERS, feed::FEED],
    jobs: &[&turn::NEGOTIATOR, &wire::COURIER, &calendars::REFRESH],
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
};
