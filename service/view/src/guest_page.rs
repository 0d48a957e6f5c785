//! A page for whoever holds its link. They have no workspace, and are let into the link's as a
//! [guest](carryover_kernel::guest). Opening it only reads, so a link preview changes nothing.

use std::sync::Arc;

use carryover_kernel::{Kernel, Result};
use futures_util::future::{BoxFuture, LocalBoxFuture};

use crate::{Forms, Screen, Submission};

type Draw = for<'a> fn(&'a Kernel, &'a str, &'a Forms) -> LocalBoxFuture<'a, Result<Screen>>;
type Act = dyn Fn(Arc<Kernel>, String, Submission) -> BoxFuture<'static, Result<()>> + Send + Sync;

/// Both of its functions are handed the `{key}` in its path.
pub struct GuestPage {
    pub path: &'static str,
    pub draw: Draw,
    /// Carries out one of the page's forms.
    pub act: Box<Act>,
}
