//! A page for whoever holds its link. They have no workspace, and are let into the link's as a
//! [guest](carryover_kernel::guest). Opening it only reads, so a link preview changes nothing.

use std::collections::HashMap;
use std::sync::Arc;

use carryover_kernel::{Kernel, Result};
use futures_util::future::{BoxFuture, LocalBoxFuture};

use crate::{Forms, Screen, Submission};

type Draw = for<'a> fn(&'a Kernel, &'a GuestVisit) -> LocalBoxFuture<'a, Result<Screen>>;
type Act = dyn Fn(Arc<Kernel>, String, Submission) -> BoxFuture<'static, Result<()>> + Send + Sync;

pub struct GuestPage {
    pub path: &'static str,
    pub draw: Draw,
    /// Is handed the `{key}` in the path, and carries out one of the page's forms.
    pub act: Option<Box<Act>>,
}

pub struct GuestVisit {
    /// The `{key}` in the path.
    pub key: String,
    pub query: HashMap<String, String>,
    pub forms: Forms,
}
