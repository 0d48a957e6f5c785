//! Briefings: changing notes become a cited document that any assistant can finish and a person
//! confirms.

mod archive;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod operations;
mod overview;
mod pages;
mod rules;
mod sample;
mod store;
mod views;
mod voice;
mod word;

use super::Domain;

pub const DOMAIN: Domain = Domain {
    name: "briefings",
    title: "Briefings",
    instructions: "Briefings turns an organiser's notes (sources) into one cited document. \
        read_workshop shows them, and each briefing names its next_tool: take_over, then \
        check_next_source until none is unchecked, then prepare_briefing. Show the person the draft, \
        and call confirm_briefing only after their yes.",
    operations: operations::all,
    pages: pages::all,
    endpoints: &[],
    jobs: &[],
    archive: archive::archive,
    overview: overview::OVERVIEW,
    load_sample: |call| Box::pin(sample::load(call)),
    remove_sample: |call| Box::pin(sample::remove(call)),
};
