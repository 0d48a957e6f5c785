//! What every domain's records have in common: ids, revisions, history, secrets and exports.

pub mod archive;
pub mod author;
pub mod changes;
pub mod digest;
pub mod history;
pub mod id;
pub mod notices;
pub mod removal;
pub mod revision;
pub mod search;
pub mod sweep;
pub mod vault;
