//! The writes to the tray. Each comes down to one [`Stash`].

use carryover_kernel::{Call, Id, Reply, Result, Sql};
use schemars::JsonSchema;
use serde::Deserialize;

use super::undoing;
use super::writes::{Revising, Saved, save};
use crate::rules::{Label, Project, Stash, Touched};
use crate::store::{self, WithPlaces, tray};

pub fn lock_to_stash(input: &Revising<Stash>) -> Sql {
    store::lock_with_places(input.project_id, input.expected_revision, &input.change.name)
}

pub async fn stash_part(
    call: &mut Call,
    (input, found): (Revising<Stash>, Option<WithPlaces>),
) -> Result<Reply<Saved>> {
    let found = store::locked(&mut call.tx, input.project_id, found).await?;
    apply(call, found, input.change)
}

pub async fn stash_another_part(
    call: &mut Call,
    (input, found): (Revising<Stash>, Option<Project>),
) -> Result<Reply<Saved>> {
    let project = store::locked(&mut call.tx, input.project_id, found).await?;
    let stash = input.change.of_another(&tray::all(&mut call.tx, project.id).await?)?;
    apply(call, WithPlaces { project, places: Vec::new() }, stash)
}

#[derive(Deserialize, JsonSchema)]
pub struct PutBack {
    name: Label,
    /// Default: all of them.
    #[schemars(range(min = 1, max = 1_000_000))]
    quantity: Option<u32>,
}

pub fn lock_to_put_back(input: &Revising<PutBack>) -> Sql {
    store::lock_with_places(input.project_id, input.expected_revision, &input.change.name)
}

pub async fn put_back_part(
    call: &mut Call,
    (input, found): (Revising<PutBack>, Option<WithPlaces>),
) -> Result<Reply<Saved>> {
    let found = store::locked(&mut call.tx, input.project_id, found).await?;
    let stash = Stash::of_fewer(input.change.name, input.change.quantity, &found.places)?;
    apply(call, found, stash)
}

fn apply(
    call: &mut Call,
    WithPlaces { mut project, places }: WithPlaces,
    stash: Stash,
) -> Result<Reply<Saved>> {
    let change = project.stash(stash, places.clone(), Id::generate(), call.now)?;
    if let Touched::Tray { put: None, removed } = &change.touched
        && let [only] = removed.as_slice()
        && let Some(part) = places.iter().find(|part| part.id == *only)
    {
        call.offer_undo(undoing::of_removing_part(&project, part));
    }
    Ok(save(call, &project, change))
}
