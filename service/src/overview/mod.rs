//! What spans the domains: "where was I?", search, the inbox, the activity feed, and the console.

mod activity;
mod banners;
pub mod census;
mod changes;
mod console;
mod dismissing;
pub mod inbox;
mod pages;
mod reviewing;
mod search;
mod standing;
mod where_was_i;

pub use banners::banners;
use carryover_kernel::Weight;
use carryover_view::{Handlers, Page};
pub use reviewing::review_notices;
pub use standing::{Standing, coming_up};

pub fn handlers() -> Handlers {
    let operations = vec![
        where_was_i::operation(),
        search::operation(),
        dismissing::dismiss_notice(),
        console::interpret_command(),
    ];
    let pages = vec![
        Page::at("/", pages::home),
        Page::at("/inbox", pages::inbox),
        Page::at("/activity", pages::activity),
        Page::at("/search", search::page).weighing(Weight::Heavy),
        Page::at("/console", console::page),
    ];
    Handlers { operations, pages, jobs: vec![reviewing::first_review()], ..Handlers::default() }
}
