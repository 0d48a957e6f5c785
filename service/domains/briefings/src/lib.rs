//! Briefings: changing notes become a cited document that any assistant can finish and a person
//! confirms.

mod archive;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod link;
mod notices;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod sample;
mod store;
mod voice;
mod word;

use carryover_view::{Accent, Assets, Domain, Handlers};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "briefings",
    title: "Briefings",
    instructions: "Briefings turns an organiser's notes (sources) into one cited document. \
        read_workshop shows them, and each briefing names its next_tool: take_over, then \
        check_next_source until none is unchecked. Then read each source and write it with \
        compose_briefing, or copy the notes whole with prepare_briefing. Show the person the draft, \
        and call confirm_briefing only after their yes. They can then share one link from its page.",
    accent: Accent { light: "#3f4a9e", dark: "#b1b9f7" },
    assets: Assets::of::<Static>(),
    script: Some("briefings.js"),
    settings: None,
    commands: &[],
    connecting: None,
    handlers: |_| {
        let (operations, pages) = (operations::all(), pages::all());
        Ok(Handlers {
            operations,
            pages,
            guest_pages: vec![pages::shared::PAGE],
            ..Handlers::default()
        })
    },
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
    furnishing: &[],
};
