//! An MCP App as one document. A host gives it no network, so it holds all that it needs.

use carryover_kernel::App;

use crate::assets::SHARED;

const STYLES: [&str; 2] = ["css/tokens.css", "apps/app.css"];
/// Those that an app's own modules may import.
const MODULES: [&str; 3] = ["js/channel.js", "apps/host.js", "apps/text.js"];

pub fn document(app: &App) -> String {
    let (App { title, markup, .. }, style, script) = (app, style(), script(app));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>{style}</style>\n</head>\n\
         <body>\n{markup}<script type=\"module\">{script}</script>\n</body>\n</html>\n"
    )
}

pub fn style() -> String {
    joined(STYLES.map(|name| SHARED.text(name)).iter().flat_map(|style| style.lines()))
}

/// One module made of them all, in which their imports are no longer needed.
pub fn script(app: &App) -> String {
    let shared = MODULES.map(|name| SHARED.text(name));
    let modules = shared.iter().map(String::as_str).chain(app.modules.iter().copied());
    joined(modules.flat_map(str::lines).filter(|line| !line.starts_with("import ")))
}

/// With the line ends that a browser will see, whatever the checkout's are: a policy hashes this.
fn joined<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.collect::<Vec<_>>().join("\n")
}
