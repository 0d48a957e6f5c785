//! What a domain needs in order to draw pages, with no HTTP in it.

pub mod app;
pub mod assets;
mod domain;
pub mod endpoint;
pub mod escape;
mod field;
mod form;
mod guest_page;
mod history;
mod outline;
mod overview;
mod page;
pub mod parts;
pub mod phrase;
mod qr;
mod submission;
mod times;
pub mod upload;

pub use assets::{Accent, Assets};
pub use domain::{Domain, Farewell, Furnish, Handlers, Prompt, Subcommand};
pub use endpoint::Endpoint;
pub use field::Field;
pub use form::{Form, Forms, Returned, Trouble};
pub use guest_page::{GuestPage, GuestVisit};
pub use history::history_page;
pub use outline::Outline;
pub use overview::{
    Count, FollowUps, Holding, Item, Listing, Meaning, Overview, Pitch, Tally, ToolCall, Upcoming,
    Utterance, Waiting,
};
pub use page::{Command, Download, Drawn, Page, Screen, Visit, render};
pub use qr::qr_code;
pub use submission::{Stranded, Submission};
pub use times::Times;
