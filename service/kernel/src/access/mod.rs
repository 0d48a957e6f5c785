//! Who may do what. Every way into a workspace's rows begins here.

pub mod admission;
pub mod approvals;
pub mod call;
pub mod caller;
pub mod directory;
pub mod entrance;
pub mod guest;
pub mod key;
pub mod passphrase;
pub mod reach;
