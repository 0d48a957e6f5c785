//! Goals: a model's long job goes on across turns. Only the model's own call, with evidence, marks
//! work as done; a timer can only nudge.

mod app;
mod archive;
mod guidance;
mod operations;
mod overview;
mod pages;
mod rules;
mod sample;
mod store;
mod views;
mod voice;
mod watchdog;

use super::Domain;

pub const DOMAIN: Domain = Domain {
    name: "goals",
    title: "Goals",
    instructions: "Goals (the ui_goal_phase_ tools) keeps a job going that is too long for one turn. \
        Start it, commit to one phase, checkpoint as you work, and complete the phase with evidence \
        or yield it. Either raises a wake, and consuming that wake begins the next turn. Finish with \
        evidence, or stop. The next field of each result says what to do.",
    operations: operations::all,
    pages: pages::all,
    endpoints: &[],
    jobs: &[&watchdog::WATCHDOG],
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
};
