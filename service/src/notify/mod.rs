//! Reaching people when no page is open: by Web Push, by email and by the webhook.

mod announcements;
mod channel;
pub mod email;
mod operations;
mod outbox;
mod page;
mod push;
mod store;
mod webhook;

use std::sync::Arc;

use carryover_kernel::Call;
use carryover_view::{Handlers, Page, Visit};
pub use channel::Channel;
pub use email::{MailSettings, Mailer};
pub use webhook::find as webhook;

/// With no mailer, there is no email.
pub fn handlers(mailer: Option<&Mailer>) -> Handlers {
    let (has_mail, mailer) = (mailer.is_some(), Arc::new(mailer.cloned()));
    let mut operations = operations::all();
    operations.extend(push::operations());
    operations.push(email::set_email(&mailer));
    operations.extend(webhook::operations());
    let page = async move |call: &mut Call, visit: &Visit| page::show(call, visit, has_mail).await;
    let pages = vec![Page::at("/notifications", page)];
    Handlers { operations, pages, jobs: outbox::jobs(mailer), ..Handlers::default() }
}
