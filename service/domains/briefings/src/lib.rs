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

use carryover_view::{Accent, Assets, Domain, Handlers, Prompt};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "briefings",
    title: "Briefings",
    instructions: "Briefings turns notes (sources) into one cited document. read_workshop shows them. \
        Follow each briefing's next_tool; once all is checked, read the sources and write it with \
        compose_briefing. Show the draft, and call confirm_briefing only after the person's yes.",
    prompts: &[Prompt {
        name: "write_briefing",
        title: "Write a briefing",
        description: "Turn your notes into one checked page for others to read.",
        text: "Write a briefing in Carryover. Call read_workshop to see my notes, and ask me for any that \
            are missing; save_source keeps them. Then start_briefing, and follow its next_tool until all \
            are checked. Read each note and write it with compose_briefing, quoting the notes for every \
            statement. Show me the draft and any conflicts, and wait for my yes before you confirm it.",
        argument: Some(("topic", "What it is about, and for whom")),
    }],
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
