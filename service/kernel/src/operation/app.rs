//! An MCP App: a small document that a chat host shows, in a sandboxed frame, for a tool's result.

pub struct App {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    /// What goes in the body.
    pub markup: &'static str,
    /// Its own JavaScript modules, each after those that it imports.
    pub modules: &'static [&'static str],
}

impl App {
    pub const MEDIA_TYPE: &str = "text/html;profile=mcp-app";

    pub fn uri(&self) -> String {
        format!("ui://carryover/{}.html", self.name)
    }
}
