//! The workspace itself: how one starts, who may enter it, and when an unused one goes.

mod activity;
mod approval_policy;
pub mod claim;
mod credentials;
mod pages;
mod settings;
mod store;
pub mod sweep;

use crate::kernel::{Carrier, Id, Kernel, Key, Mode, Operation, Result, Role, Tx};
pub use pages::pages;

pub fn operations() -> Vec<Operation> {
    let mut all = vec![
        claim::open_workbench(),
        settings::update_workspace(),
        approval_policy::set_approval_policy(),
        activity::list_history(),
    ];
    all.extend(credentials::operations());
    all
}

/// Makes an empty workspace, and the cookie key of the browser or assistant that asked for it.
pub async fn start(kernel: &Kernel, role: Role, name: &str) -> Result<Key> {
    let key = Key::generate(Id::from_uuid(uuid::Uuid::new_v4()))?;
    let now = kernel.clock.now();
    let mut tx = Tx::open(&kernel.database, key.workspace(), Mode::Write).await?;
    match role {
        Role::Owner => store::insert_workspace(&mut tx, "My workspace", true, now),
        Role::Assistant => store::insert_workspace(&mut tx, "Started by an assistant", false, now),
    }
    store::insert_credential(&mut tx, &key, role, Carrier::Cookie, name, now);
    tx.commit().await?;
    Ok(key)
}
