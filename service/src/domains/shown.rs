//! Which domains a workspace shows. The others are only out of the way: all of them always work.

use carryover_kernel::archive::which_are_occupied;
use carryover_kernel::{Call, Result, Tx, Workspace};

use super::{DOMAINS, Domain};
use crate::workspace::archive::ARCHIVES;

pub async fn shown(call: &mut Call) -> Result<Vec<&'static Domain>> {
    match call.workspace.domains.as_deref() {
        None => Ok(DOMAINS.iter().collect()),
        Some([]) => holding_work(&mut call.tx).await,
        Some(chosen) => Ok(chosen.iter().filter_map(|name| super::named(name)).collect()),
    }
}

/// Empty unless the owner has chosen.
pub fn chosen(workspace: &Workspace) -> &[String] {
    workspace.domains.as_deref().unwrap_or_default()
}

/// A sample counts.
pub async fn holding_work(tx: &mut Tx) -> Result<Vec<&'static Domain>> {
    let occupied = which_are_occupied(ARCHIVES.iter().take(DOMAINS.len()).collect(), tx).await?;
    Ok(DOMAINS
        .iter()
        .zip(occupied)
        .filter(|(_, is_occupied)| *is_occupied)
        .map(|it| it.0)
        .collect())
}
