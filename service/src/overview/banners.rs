//! The page that a notice leads to says what the notice said.

use askama::Template;
use carryover_kernel::notices::{self, Raised};
use carryover_kernel::{Call, Result};
use carryover_view::{Visit, render};

#[derive(Template)]
#[template(path = "overview/banners.html")]
struct Banners<'a> {
    visit: &'a Visit,
    notices: Vec<Raised>,
}

/// As HTML, which is empty for a page that has none.
pub async fn banners(call: &mut Call, visit: &Visit, path: &str) -> Result<String> {
    render(&Banners { visit, notices: notices::on_page(call, path).await? })
}
