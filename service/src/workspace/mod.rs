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
mod people;
mod recovery;
mod settings;
mod sign_in;
mod store;
mod tokens;

use std::net::IpAddr;

use carryover_kernel::{Carrier, Entrance, Kernel, Key, Result, Role, Tx};
use carryover_view::{Farewell, Handlers};
pub use credentials::SIGNED_OUT;
pub use deletion::{NOT_TOLD, is_gone};
pub use options::{AccessSettings, Options};
pub use pages::{IMPORT_PATH, IMPORTED};
pub use recovery::hangs_on_one_cookie;

use self::credentials::Credential;

pub fn handlers(options: &Options, farewells: Vec<Farewell>) -> Handlers {
    let operations = vec![
        claim::open_workbench(),
        settings::update_workspace(),
        approval_policy::set_approval_policy(),
        activity::list_history(),
        tokens::create_token(),
        credentials::list_credentials(),
        credentials::revoke_credential(),
        devices::invite_device(),
        people::set_person(),
        recovery::set_recovery(),
        deletion::delete_workspace(farewells),
    ];
    Handlers { operations, pages: pages::all(options), ..Handlers::default() }
}

pub fn entrances() -> [Entrance; 2] {
    [devices::join_device(), recovery::recover()]
}

pub enum Starter<'a> {
    /// With the names of the workspaces that it holds already.
    Browser {
        others: &'a [String],
    },
    Assistant,
}

/// Makes an empty workspace, and the cookie key of the browser or assistant that asked for it.
pub async fn start(kernel: &Kernel, by: Starter<'_>, name: &str, from: IpAddr) -> Result<Key> {
    let now = kernel.clock.now();
    kernel.rate_limiter.charge_for_new_workspace(from, now)?;
    let mut tx = Tx::in_new_workspace(kernel).await?;
    let key = Key::generate(tx.workspace())?;
    let (role, title) = match by {
        Starter::Browser { others } => (Role::Owner, told_apart("My workspace", others)),
        Starter::Assistant => (Role::Assistant, "Started by an assistant".into()),
    };
    store::insert_workspace(&mut tx, title, role == Role::Owner, now);
    store::insert_credential(&mut tx, &key, &Credential::new(name, role, Carrier::Cookie, now));
    tx.commit().await?;
    Ok(key)
}

/// The name, with a number after it if it is taken.
fn told_apart(name: &str, taken: &[String]) -> String {
    let numbered = (2..=taken.len() + 1).map(|number| format!("{name} {number}"));
    [name.to_owned()].into_iter().chain(numbered).find(|it| !taken.contains(it)).unwrap_or_default()
}
