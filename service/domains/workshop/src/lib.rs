//! Workshop: pick a physical project up again, with the next step, the note and the loose parts.

mod archive;
mod export;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod grammar;
mod journal;
mod notices;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod sample;
mod store;
mod voice;

use carryover_view::{Accent, Assets, Domain, Handlers};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "workshop",
    title: "Workshop",
    instructions: "Workshop is a journal for physical projects. get_resume_briefing says where the person \
        left off: give back their own words. Never decide for yourself that a step is done.",
    prompts: &[],
    accent: Accent { light: "#a8431c", dark: "#f3a278" },
    assets: Assets::of::<Static>(),
    script: Some("workshop.js"),
    settings: None,
    commands: &[],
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
