//! The owner's pages: connecting assistants, and the workspace's settings.

mod connect;
mod settings;

use carryover_view::Page;

/// Its form is the one that names no operation, since the file does not fit in memory.
pub const IMPORT_PATH: &str = "/import";

pub fn pages() -> Vec<Page> {
    vec![
        Page::at("/connect", connect::show),
        Page::at("/settings", settings::general),
        Page::at("/settings/access", settings::access),
        Page::at("/settings/data", settings::data),
        Page::at(IMPORT_PATH, settings::import),
    ]
}
