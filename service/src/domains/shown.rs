//! Which domains a workspace shows. The others are only out of the way: all of them always work.

use carryover_kernel::archive::which_are_occupied;
use carryover_kernel::{Call, Result, Tx, Workspace};

use super::{DOMAINS, Domain, DomainName};
use crate::workspace::archive::ARCHIVES;

/// `known` are those that hold work, if a page has found out already.
pub async fn shown(
    call: &mut Call,
    known: Option<Vec<&'static Domain>>,
) -> Result<Vec<&'static Domain>> {
    match (call.workspace.domains.as_deref(), known) {
        (None, _) => Ok(DOMAINS.iter().collect()),
        (Some([]), Some(known)) => Ok(known),
        (Some([]), None) => holding_work(&mut call.tx).await,
        (Some(chosen), _) => Ok(chosen.iter().filter_map(|name| super::named(name)).collect()),
    }
}

/// Those that the caller may read. Naming one, in the input or by its address, leaves out the rest.
pub fn in_reach(call: &Call, named: Option<DomainName>) -> Vec<&'static Domain> {
    let only = named.map(|DomainName(domain)| domain.name).or(call.addressed);
    let is_wanted = |name| only.is_none_or(|only| only == name) && call.caller.reach.includes(name);
    DOMAINS.iter().filter(|domain| is_wanted(domain.name)).collect()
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
