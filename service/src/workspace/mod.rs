//! The workspace itself: how one starts, who may enter it, how it moves, and how it ends.

mod activity;
mod approval_policy;
pub mod archive;
pub mod claim;
mod credentials;
mod deletion;
pub mod devices;
pub mod oauth;
mod options;
mod pages;
mod recovery;
mod settings;
mod sign_in;
mod store;
mod tokens;

use std::net::IpAddr;

use carryover_kernel::{Carrier, Entrance, Kernel, Key, Result, Role, Tx};
use carryover_view::Handlers;
pub use credentials::SIGNED_OUT;
pub use options::{AccessSettings, Options};
pub use pages::IMPORT_PATH;
pub use recovery::hangs_on_one_cookie;

use self::credentials::Credential;

pub fn handlers(options: &Options) -> Handlers {
    let operations = vec![
        claim::open_workbench(),
        settings::update_workspace(),
        approval_policy::set_approval_policy(),
        activity::list_history(),
        tokens::create_token(),
        credentials::list_credentials(),
        credentials::revoke_credential(),
        devices::invite_device(),
        recovery::set_recovery(),
        deletion::delete_workspace(),
    ];
    Handlers { operations, pages: pages::all(options), ..Handlers::default() }
}

pub fn entrances() -> [Entrance; 2] {
    [devices::join_device(), recovery::recover()]
}

/// Makes an empty workspace, and the cookie key of the browser or assistant that asked for it.
pub async fn start(kernel: &Kernel, role: Role, name: &str, from: IpAddr) -> Result<Key> {
    let now = kernel.clock.now();
    kernel.rate_limiter.charge_for_new_workspace(from, now)?;
    let mut tx = Tx::in_new_workspace(kernel).await?;
    let key = Key::generate(tx.workspace())?;
    match role {
        Role::Owner => store::insert_workspace(&mut tx, "My workspace", true, now),
        Role::Assistant => store::insert_workspace(&mut tx, "Started by an assistant", false, now),
    }
    store::insert_credential(&mut tx, &key, &Credential::new(name, role, Carrier::Cookie, now));
    tx.commit().await?;
    Ok(key)
}
