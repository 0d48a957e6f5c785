//! Goals: a model's long job goes on across turns. Only the model's own call, with evidence, marks
//! work as done; a timer can only nudge.

mod app;
mod archive;
mod guidance;
mod notices;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod sample;
mod store;
mod voice;
mod watchdog;

use carryover_view::{Accent, Assets, Domain, Handlers};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "goals",
    title: "Goals",
    instructions: "Goals (the ui_goal_phase_ tools) keeps a job going that is too long for one turn. \
        Start it, commit to one phase, checkpoint as you work, and complete the phase with evidence \
        or yield it. Either raises a wake, and consuming that wake begins the next turn. Finish with \
        evidence, or stop. The next field of each result says what to do.",
    accent: Accent { light: "#7d3470", dark: "#e5a9da" },
    assets: Assets::of::<Static>(),
    script: Some("scripted-model.js"),
    settings: None,
    commands: &[],
    handlers: |_| {
        Ok(Handlers {
            operations: operations::all(),
            pages: pages::all(),
            jobs: vec![store::WATCHDOG.run_by(watchdog::look)],
            ..Handlers::default()
        })
    },
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
    furnishing: &[],
};
