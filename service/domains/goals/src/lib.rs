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

use carryover_view::{Accent, Assets, Domain, Handlers, Prompt};

#[derive(rust_embed::Embed)]
#[folder = "static"]
struct Static;

pub const DOMAIN: Domain = Domain {
    name: "goals",
    title: "Goals",
    instructions: "Goals keeps a long job going. Start one (ui_goal_phase_*) or take one up \
        (resume_goal). Plan, work one phase at a time, checkpoint, pin lessons, and complete with \
        evidence. Follow each result's next field, and the goal's instructions, which are its owner's.",
    prompts: &[Prompt {
        name: "start_goal",
        title: "Start a goal",
        description: "Have a long job planned, worked through in phases and remembered.",
        text: "Start a goal in Carryover with ui_goal_phase_start_v055; ask me what it is if I have not \
            said. Give me its url, plan it with plan_goal, and work through it by each result's next \
            field. Pin what a successor must know with note_goal.",
        argument: Some(("goal", "The goal")),
    }],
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
