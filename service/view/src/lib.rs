//! What a domain needs in order to draw pages, with no HTTP in it.

pub mod app;
pub mod assets;
mod domain;
pub mod endpoint;
pub mod escape;
mod field;
mod form;
mod history;
mod overview;
mod page;
pub mod parts;
pub mod phrase;
mod qr;
mod times;
pub mod upload;

pub use assets::{Accent, Assets};
pub use domain::{Domain, Furnish, Handlers, Subcommand};
pub use endpoint::Endpoint;
pub use field::Field;
pub use form::{Form, Forms, Returned, Submission, Trouble};
pub use history::history_page;
pub use overview::{
    FollowUps, Inbox, Item, Meaning, Overview, Pitch, Tally, ToolCall, UnderWay, Waiting,
};
pub use page::{Command, Download, Drawn, Page, Screen, Visit, render};
pub use qr::qr_code;
pub use times::Times;
