//! The owner's pages: connecting assistants, and the workspace's settings.

mod connect;
mod recipes;
mod settings;

use carryover_kernel::Call;
use carryover_view::{Page, Visit};

use super::Options;

/// Its form is the one that names no operation, since the file does not fit in memory.
pub const IMPORT_PATH: &str = "/import";
/// Its parameter for the request whose to-do list it shows.
pub const IMPORTED: &str = "done";

pub fn all(&Options { retention, import_limit, .. }: &Options) -> Vec<Page> {
    vec![
        Page::at("/connect", connect::show),
        Page::at("/settings", settings::general),
        Page::at("/settings/access", settings::access),
        Page::at("/settings/data", async move |call: &mut Call, visit: &Visit| {
            settings::data(call, visit, retention).await
        }),
        Page::at(IMPORT_PATH, async move |call: &mut Call, visit: &Visit| {
            settings::import(call, visit, import_limit).await
        }),
    ]
}
