//! The mechanisms that every domain stands on. The kernel knows no domain and no HTTP.
//!
//! A domain declares [`Operation`]s. An interface hands one to [`invoke`] with the caller's
//! [`Presented`] key, and the handler gets a [`Call`]: proof that the key was good, and the only
//! way to the database.

mod admission;
mod app;
pub mod approvals;
pub mod archive;
mod author;
mod call;
mod caller;
mod changes;
mod clock;
mod database;
mod digest;
pub mod directory;
pub mod document;
mod entrance;
mod errand;
pub mod history;
mod id;
pub mod input;
pub mod jobs;
mod key;
pub mod metrics;
mod named;
mod operation;
pub mod outgoing;
mod pacing;
pub mod paging;
mod passphrase;
mod pipeline;
mod public_url;
mod reach;
pub mod receipts;
mod refusal;
pub mod removal;
mod revision;
mod schema;
mod sql;
pub mod storage;
pub mod text;
mod throttle;
mod tx;
mod vault;
mod zone;

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use app::App;
pub use author::{ActorRole, Author, Channel};
pub use call::Call;
pub use caller::{
    Caller, Carrier, CredentialId, Interface, Presented, Role, Workspace, WorkspaceId,
};
pub use changes::{Changes, Subscription};
pub use clock::{Clock, Instant};
pub use database::Database;
pub use digest::Digest;
pub use entrance::{Arrival, Entered, Entrance, Welcome};
pub use errand::Errand;
pub use id::{Id, Identified};
pub use key::Key;
pub use named::Named;
pub use operation::{AnyFields, Audience, Declaration, Effect, Fields, Operation, Reply};
pub use pacing::{Pacing, Payer};
pub use passphrase::{Passphrase, PassphraseHash};
pub use pipeline::invoke;
pub use public_url::PublicUrl;
pub use reach::{Reach, Scope};
pub use refusal::{Kind, Problem, Refusal, Result};
pub use revision::Revision;
pub use sql::{Sql, containing};
pub use text::Text;
pub use throttle::Throttle;
pub use tx::{Mode, Tx};
pub use vault::Vault;
pub use zone::Zone;

/// What the calls of one server share.
pub struct Kernel {
    pub database: Database,
    pub clock: Clock,
    pub changes: Changes,
    pub public_url: PublicUrl,
    pub equipment: Arc<Equipment>,
    pub pacing: Pacing,
    pub storage: storage::Storage,
    pub metrics: metrics::Metrics,
}

/// What the operator's settings make of a server, beyond its database and its address.
pub struct Equipment {
    pub vault: Vault,
    pub outgoing: outgoing::Outgoing,
    /// The settings of the layers above, each found by its type.
    pub options: Vec<Box<dyn Any + Send + Sync>>,
}

impl Equipment {
    pub fn find<T: Any>(&self) -> Option<&T> {
        self.options.iter().find_map(|each| each.downcast_ref())
    }
}

/// The kernel's collections stay valid whatever a panicking holder left half done.
fn unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
