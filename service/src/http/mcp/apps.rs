//! The MCP Apps extension: apps as `ui://` resources, and what ties tools to them.

use carryover_kernel::{App, Audience, Declaration, Fields};
use rmcp::model::{ExtensionCapabilities, MetaObject, Resource, ResourceContents};
use serde_json::{Value, json};

pub fn extension() -> ExtensionCapabilities {
    let settings = Fields::from_iter([("mimeTypes".into(), json!([App::MEDIA_TYPE]))]);
    [("io.modelcontextprotocol/ui".into(), settings)].into()
}

pub fn describe(app: &App) -> Resource {
    Resource::new(app.uri(), app.name)
        .with_title(app.title)
        .with_description(app.description)
        .with_mime_type(App::MEDIA_TYPE)
}

/// It names no domain to reach, so a host allows it none.
pub fn contents(app: &App) -> ResourceContents {
    ResourceContents::text(carryover_view::app::document(app), app.uri())
        .with_mime_type(App::MEDIA_TYPE)
        .with_meta(ui_meta(json!({ "prefersBorder": true })))
}

pub fn tool_meta(about: &Declaration) -> Option<MetaObject> {
    match (about.app, about.audience) {
        (Some(app), _) => Some(ui_meta(json!({ "resourceUri": app.uri() }))),
        (None, Audience::App) => Some(ui_meta(json!({ "visibility": ["app"] }))),
        (None, _) => None,
    }
}

fn ui_meta(ui: Value) -> MetaObject {
    MetaObject(Fields::from_iter([("ui".into(), ui)]))
}
