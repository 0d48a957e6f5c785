//! A name and a passphrase that lead back to a workspace from any browser.

use carryover_kernel::directory::{self, Label};
use carryover_kernel::guest::{self, Proof};
use carryover_kernel::input::Nothing;
use carryover_kernel::text::{folded, match_key, one_line};
use carryover_kernel::{
    Arrival, Audience, Call, Effect, Entered, Entrance, Kind, Operation, Passphrase,
    PassphraseHash, Refusal, Reply, Result, Text, Timestamp, Tx, WorkspaceId,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::credentials::is_last_browser;
use super::sign_in::SignIn;
use super::{archive, store};

const SHORTEST_PASSPHRASE: usize = 12;
const FEWEST_DIFFERENT_CHARACTERS: usize = 5;

pub fn set_recovery() -> Operation {
    let description = "Choose the name and passphrase that open this workspace in any browser. \
                       Changing either needs the current passphrase.";
    Operation::declare("set_recovery", Effect::Replaces, description)
        .offered_to(Audience::Owner)
        .with_secret("passphrase")
        .taking_passphrase_as("current_passphrase")
        .on_replay(set_before)
        .even_when_full()
        .run(set)
}

pub fn recover() -> Entrance {
    let description = "Become an owner of a workspace with its recovery name and passphrase.";
    Entrance::new("recover", description, enter)
}

#[derive(Deserialize, JsonSchema)]
struct Pair {
    /// One of a kind on this server. Case and spacing do not count.
    name: Text<100>,
    /// At least 12 characters.
    passphrase: Passphrase,
}

#[derive(sqlx::FromRow)]
pub struct Recovery {
    pub name: String,
    pub hash: PassphraseHash,
    /// Who set it, and so whom it lets in.
    pub person: String,
}

pub fn label_of(name: &str) -> Label {
    Label::of("recovery", &match_key(name))
}

#[derive(Serialize, JsonSchema)]
struct Named {
    name: String,
}

async fn set(call: &mut Call, Pair { name, passphrase }: Pair) -> Result<Reply<Named>> {
    let name = one_line(&name);
    judge(&passphrase.normalised(), &name).map_err(|flaw| Refusal::invalid("passphrase", flaw))?;
    check_may_change(call).await?;
    let hash = passphrase.hash().await?;
    call.lock_workspace().await?;
    let former = check_may_change(call).await?;

    let is_same_name = former.as_ref().is_some_and(|old| label_of(&old.name) == label_of(&name));
    if !is_same_name && !directory::add(&mut call.tx, label_of(&name)).await? {
        return Err(Refusal::conflict("name_taken", "Another workspace has that recovery name.")
            .at("name", "is taken by another workspace; choose another"));
    }
    store::set_recovery(
        &mut call.tx,
        Recovery { name: name.clone(), hash, person: call.caller.person.clone() },
    );
    store::update_directory(&mut call.tx, call.now).await?;
    // Without the name, since assistants can read the history.
    let summary = format!(
        "{} the recovery name and passphrase.",
        if former.is_some() { "Changed" } else { "Set" }
    );
    call.done(summary, Named { name })
}

async fn check_may_change(call: &mut Call) -> Result<Option<Recovery>> {
    let former = store::recovery(&mut call.tx).await?;
    let proven = call.workspace.passphrase.as_ref().filter(|_| call.gave_passphrase());
    if former.as_ref().is_some_and(|former| Some(&former.hash) != proven) {
        return Err(Passphrase::required("current_passphrase", "change it"));
    }
    Ok(former)
}

/// The error completes a sentence that begins with the field's name.
fn judge(passphrase: &str, name: &str) -> Result<(), &'static str> {
    let different: std::collections::HashSet<char> = folded(passphrase).chars().collect();
    if passphrase.chars().count() < SHORTEST_PASSPHRASE {
        Err("must have at least 12 characters; a few unrelated words are best")
    } else if different.len() < FEWEST_DIFFERENT_CHARACTERS {
        Err("repeats too few characters to be safe; a few unrelated words are best")
    } else if match_key(passphrase) == match_key(name) {
        Err("must differ from the name")
    } else {
        Ok(())
    }
}

async fn set_before(_: &mut Call, _: Nothing) -> Result<Reply<()>> {
    Ok(Reply::new("That request had been carried out already, so nothing changed now.", ()))
}

/// A recovery name leads only to the hash against which to try a passphrase.
struct RecoveryName(WorkspaceId);

impl Proof for RecoveryName {
    type Verified = Option<PassphraseHash>;

    fn workspace(&self) -> WorkspaceId {
        self.0
    }

    async fn verify(&self, tx: &mut Tx, _: Timestamp) -> Result<Self::Verified> {
        Ok(store::recovery(tx).await?.map(|recovery| recovery.hash))
    }
}

/// The hash that the passphrase has fitted, which must still be the workspace's.
struct Fitted(RecoveryName, PassphraseHash);

impl Proof for Fitted {
    type Verified = ();

    fn workspace(&self) -> WorkspaceId {
        self.0.workspace()
    }

    async fn verify(&self, tx: &mut Tx, now: Timestamp) -> Result<()> {
        self.0.verify(tx, now).await?.filter(|hash| *hash == self.1).map(drop).ok_or_else(failed)
    }
}

/// An unknown name is looked up, counted, hashed against and refused just like a wrong passphrase.
async fn enter(arrival: Arrival, Pair { name, passphrase }: Pair) -> Result<Entered> {
    let (kernel, label) = (&arrival.kernel, label_of(&name));
    let workspace = directory::find(&kernel.database, label).await?;
    let name = RecoveryName(workspace.unwrap_or_else(WorkspaceId::generate));
    let hash = guest::read(kernel, &name).await?.1;
    let opens = passphrase.opens(hash.as_ref(), label, kernel).await?;

    let proof = Fitted(name, hash.filter(|_| opens).ok_or_else(failed)?);
    let (mut sign_in, ()) = SignIn::open(arrival, &proof, "recover", None).await?;
    if let Some(key) = sign_in.own_key().await? {
        return sign_in.close(key, false).await;
    }
    match sign_in.replacement_key("recovery").await? {
        Some(key) => sign_in.close(key, true).await,
        None => {
            let person =
                store::recovery(&mut sign_in.work.tx).await?.map(|recovery| recovery.person);
            sign_in.let_in(person.unwrap_or_default(), "with the passphrase", "recovery").await
        }
    }
}

fn failed() -> Refusal {
    let message = "That name and passphrase open no workspace here. Check both, and try again.";
    Refusal::new(Kind::Unauthenticated, "recovery_failed", message)
}

/// Whether real work would be lost with the caller's cookie.
pub async fn hangs_on_one_cookie(call: &mut Call, real_work_is_in_sight: bool) -> Result<bool> {
    if !call.caller.is_owner() || call.workspace.passphrase.is_some() || !call.workspace.written {
        return Ok(false);
    }
    let all = store::credentials(&mut call.tx, call.now).await?;
    Ok(is_last_browser(&all, call.caller.credential)
        && (real_work_is_in_sight || archive::holds_real_work(&mut call.tx).await?))
}
