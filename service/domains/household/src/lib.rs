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
mod jobs;
mod notices;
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

use std::sync::Arc;

use carryover_view::{Accent, Assets, Domain, Handlers};
use clap::{ArgMatches, Args, FromArgMatches};

use self::settings::Settings;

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
    settings: Some(Settings::augment_args),
    commands: &[],
    handlers,
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
    furnishing: sample::FURNISHING,
};

fn handlers(command_line: &ArgMatches) -> anyhow::Result<Handlers> {
    let options = Arc::new(Settings::from_arg_matches(command_line)?.prepare()?);
    let (for_turns, for_offers) = (Arc::clone(&options), Arc::clone(&options));
    Ok(Handlers {
        operations: operations::all(&options),
        pages: pages::all(),
        endpoints: vec![wire::endpoint(options), feed::endpoint()],
        jobs: vec![
            jobs::NEGOTIATOR.run_by(move |context| turn::take(context, Arc::clone(&for_turns))),
            jobs::COURIER.run_by(move |context| wire::carry(context, Arc::clone(&for_offers))),
            jobs::REFRESH.run_by(calendars::refresh),
        ],
    })
}
