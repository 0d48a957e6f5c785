//! What spans the domains: the home page, which answers "where was I, and what is next?".

use askama::Template;

use crate::domains::{DOMAINS, Domain};
use crate::kernel::{Call, Result};
use crate::view::{Page, Screen, Visit};
use crate::workspace;

pub fn pages() -> Vec<Page> {
    vec![Page::at("/", home)]
}

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    is_new: bool,
    hangs_on_one_cookie: bool,
    sections: Vec<(&'static Domain, String)>,
}

async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let mut sections = Vec::new();
    for domain in DOMAINS {
        sections.push((domain, (domain.overview)(call, visit).await?));
    }
    let is_new = !call.workspace.written;
    let hangs_on_one_cookie = workspace::hangs_on_one_cookie(call).await?;
    Screen::new(
        if is_new { "Welcome" } else { "Where was I?" },
        &Home { is_new, hangs_on_one_cookie, sections },
    )
}
