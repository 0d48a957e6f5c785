//! Styles, scripts and pictures, which are built into the binary.

use std::borrow::Cow;

use rust_embed::Embed;

/// What every page and app shares.
pub const SHARED: Assets = Assets::of::<Shared>();

/// In the order in which they are joined. The domains' follow.
pub const SHARED_STYLES: [&str; 7] = [
    "css/tokens.css",
    "css/base.css",
    "css/shell.css",
    "css/forms.css",
    "css/parts.css",
    "css/ticket.css",
    "css/overview.css",
];

#[derive(Embed)]
#[folder = "static"]
struct Shared;

/// One embedded folder.
pub struct Assets {
    names: fn() -> Vec<Cow<'static, str>>,
    get: fn(&str) -> Option<rust_embed::EmbeddedFile>,
}

impl Assets {
    pub const fn of<Folder: Embed>() -> Self {
        Self { names: || Folder::iter().collect(), get: Folder::get }
    }

    /// Each file's path within the folder, and its contents.
    pub fn files(&self) -> impl Iterator<Item = (Cow<'static, str>, Cow<'static, [u8]>)> {
        (self.names)()
            .into_iter()
            .filter_map(|name| (self.get)(&name).map(|file| (name, file.data)))
    }

    /// Empty if there is no such file.
    pub fn text(&self, name: &str) -> String {
        (self.get)(name).map(|file| String::from_utf8_lossy(&file.data).into()).unwrap_or_default()
    }
}

/// A domain's colour, in CSS, for light pages and for dark ones.
pub struct Accent {
    pub light: &'static str,
    pub dark: &'static str,
}
