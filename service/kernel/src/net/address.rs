//! An address names its workspace, as `/w/{workspace}/goals` does. So a link opens the same work in
//! any tab, whichever workspace the browser used last.

use crate::WorkspaceId;

/// What a route begins with, if it is for such addresses.
pub const PATTERN: &str = "/w/{workspace}";
const PREFIX: &str = "/w/";

/// `path` begins with a slash.
pub fn within(workspace: WorkspaceId, path: &str) -> String {
    format!("{PREFIX}{}{path}", workspace.uuid().simple())
}

/// The workspace as the address spells it, if it names one, and the path within it.
pub fn split(address: &str) -> (Option<&str>, &str) {
    let Some(rest) = address.strip_prefix(PREFIX) else { return (None, address) };
    let (workspace, path) = rest.find('/').map_or((rest, "/"), |slash| rest.split_at(slash));
    (Some(workspace), path)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tickets are printed with it.
    #[test]
    fn the_first_format_keeps_opening() {
        let id = "0123456789abcdef0123456789abcdef";
        let address = within(id.parse().unwrap(), "/goals/1");
        assert_eq!(address, format!("/w/{id}/goals/1"));
        assert_eq!(split(&address), (Some(id), "/goals/1"));
        assert_eq!(split(&format!("/w/{id}")), (Some(id), "/"));
        assert_eq!(split("/workshop"), (None, "/workshop"));
    }
}
