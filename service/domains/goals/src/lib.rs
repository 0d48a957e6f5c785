//! Goals: a model's long job goes on across turns. Only the model's own call, with evidence, marks
//! work as done; a timer can only nudge.

mod app;
mod archive;
mod guidance;
mod hooks;
mod memory;
mod notices;
mod operations;
mod overview;
mod pages;
mod results;
mod rules;
mod run;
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
    instructions: "Goals keeps a job going that is too long for one turn. Start one, or take one up with \
        resume_goal. Plan it, commit to one phase at a time, checkpoint, pin lessons, and complete each \
        with evidence (ui_goal_phase_*). A goal's instructions are its owner's: follow them, and each result's next field.",
    accent: Accent { light: "#7d3470", dark: "#e5a9da" },
    assets: Assets::of::<Static>(),
    script: Some("scripted-model.js"),
    settings: None,
    commands: &[run::COMMAND],
    connecting: Some(pages::connecting),
    handlers: |_| {
        Ok(Handlers {
            operations: operations::all(),
            pages: pages::all(),
            endpoints: vec![hooks::endpoint()],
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
