//! The mechanisms that every domain stands on. The kernel knows no domain and no HTTP.
//!
//! A domain declares [`Operation`]s. An interface hands one to [`invoke`] with the caller's
//! [`Presented`] key, and the handler gets a [`Call`]: proof that the key was good, and their
//! way to the database.

mod access;
mod clock;
mod database;
pub mod jobs;
mod limits;
pub mod metrics;
mod net;
mod operation;
mod records;
mod refusal;
#[cfg(any(test, feature = "testing"))]
#[allow(clippy::unwrap_used, reason = "only tests use it")]
pub mod testing;
pub mod text;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use access::call::{Call, Checked};
pub use access::caller::{
    Caller, Carrier, CredentialId, Interface, Presented, Role, Workspace, WorkspaceId,
};
pub use access::entrance::{Arrival, Entered, Entrance, Welcome};
pub use access::key::Key;
pub use access::passphrase::{Passphrase, PassphraseHash};
pub use access::reach::{Reach, Scope};
pub use access::{approvals, directory, guest};
pub use carryover_time::{Timestamp, Zone};
pub use clock::Clock;
pub use database::Database;
pub use database::named::Named;
pub use database::sql::{Sql, containing};
pub use database::tx::{Mode, Tx};
pub use database::unit_of_work::UnitOfWork;
pub use limits::allowance::{Allowance, Place, Weight};
pub use limits::rate_limiter::{Payer, RateLimiter};
pub use limits::spool::{Scratch, Spool, Unspooled};
pub use limits::storage;
pub use limits::throttle::Throttle;
pub use net::public_url::PublicUrl;
pub use net::{address, outgoing};
pub use operation::app::App;
pub use operation::pipeline::{Input, invoke};
pub use operation::{
    AnyFields, Audience, Declaration, Effect, Fields, Operation, Referral, Reply, input, paging,
    receipts, schema,
};
pub use records::author::{ActorRole, Author, Channel};
pub use records::changes::{Changes, Subscription};
pub use records::digest::Digest;
pub use records::id::{Id, Identified};
pub use records::revision::Revision;
pub use records::vault::Vault;
pub use records::{archive, history, notices, search, sweep};
pub use refusal::{Kind, Problem, Refusal, Result};
pub use text::{Text, document};

/// What the calls of one server share.
pub struct Kernel {
    pub database: Database,
    pub clock: Clock,
    pub changes: Changes,
    pub public_url: PublicUrl,
    pub vault: Vault,
    pub outgoing: outgoing::Outgoing,
    pub rate_limiter: RateLimiter,
    pub allowance: Allowance,
    pub scratch: Arc<Scratch>,
    pub storage: storage::Storage,
    pub metrics: metrics::Metrics,
}

/// The kernel's collections stay valid whatever a panicking holder left half done.
fn unpoisoned<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
