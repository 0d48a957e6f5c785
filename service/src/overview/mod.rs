//! What spans the domains: "where was I?", the inbox and its webhook, the activity feed, and the console.

mod activity;
mod console;
pub mod inbox;
mod pages;
mod standing;
mod webhook;
mod where_was_i;

use carryover_kernel::Operation;
use carryover_kernel::jobs::Job;
use carryover_view::Page;

pub static JOBS: [&Job; 2] = [&webhook::WATCHER, &webhook::COURIER];

pub fn operations() -> Vec<Operation> {
    let mut all = vec![where_was_i::operation(), console::interpret_command()];
    all.extend(webhook::operations());
    all
}

pub fn pages() -> Vec<Page> {
    vec![
        Page::at("/", pages::home),
        Page::at("/inbox", pages::inbox),
        Page::at("/activity", pages::activity),
        Page::at("/console", console::page),
    ]
}
