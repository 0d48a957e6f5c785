//! What spans the domains: "where was I?", the inbox and its webhook, the activity feed, and the console.

mod activity;
mod console;
pub mod inbox;
mod pages;
mod standing;
mod webhook;
mod where_was_i;

use carryover_view::{Handlers, Page};
pub use standing::Standing;

pub fn handlers() -> Handlers {
    let mut operations = vec![where_was_i::operation(), console::interpret_command()];
    operations.extend(webhook::operations());
    let pages = vec![
        Page::at("/", pages::home),
        Page::at("/inbox", pages::inbox),
        Page::at("/activity", pages::activity),
        Page::at("/console", console::page),
    ];
    Handlers { operations, pages, jobs: webhook::jobs(), ..Handlers::default() }
}
