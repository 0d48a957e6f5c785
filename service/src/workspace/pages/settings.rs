//! The workspace's settings, its ways in, and its data.

use askama::Template;
use carryover_kernel::receipts::{self, RequestId};
use carryover_kernel::text::{counted, excerpt, listed};
use carryover_kernel::{Call, Carrier, Kind, Result, Role, Workspace, Zone};
use carryover_view::{Screen, Visit, parts, qr_code};
use chrono::TimeDelta;

use super::IMPORTED;
use super::connect::Roll;
use crate::domains::{self, DOMAINS, Domain};
use crate::overview::Standing;
use crate::workspace::archive::{self, Imported};
use crate::workspace::store;

/// Of each domain.
const UNFINISHED_SHOWN: i64 = 5;

#[derive(Template)]
#[template(path = "workspace/settings.html")]
struct General<'a> {
    visit: &'a Visit,
    workspace: &'a Workspace,
}

pub async fn general(call: &mut Call, visit: &Visit) -> Result<Screen> {
    call.require_owner()?;
    Screen::new("Settings", &General { visit, workspace: &call.workspace })
}

impl General<'_> {
    fn is_chosen(&self, domain: &Domain) -> bool {
        domains::chosen(self.workspace).iter().any(|name| name == domain.name)
    }

    fn zones() -> Vec<(String, String)> {
        Zone::names().into_iter().map(|name| (name.clone(), name.replace('_', " "))).collect()
    }
}

#[derive(Template)]
#[template(path = "workspace/access.html")]
struct Access<'a> {
    visit: &'a Visit,
    roll: Roll,
    recovery_name: Option<String>,
    recover_url: String,
    join_url: String,
    /// Of the invitation that was just made.
    qr_code: Option<String>,
}

pub async fn access(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let roll = Roll::of(call).await?;
    let page = Access {
        visit,
        roll,
        recovery_name: store::recovery(&mut call.tx).await?.map(|recovery| recovery.name),
        recover_url: call.public_link("/recover"),
        join_url: call.public_link("/join"),
        qr_code: visit.answered("url").map(qr_code).transpose()?,
    };
    Screen::new("Devices and recovery", &page)
}

#[derive(Template)]
#[template(path = "workspace/data.html")]
struct Data<'a> {
    visit: &'a Visit,
    workspace: &'a Workspace,
    retention_days: Option<i64>,
    /// Each domain that holds anything, with how much in words.
    holdings: Vec<(&'static Domain, String)>,
    unfinished: Standing,
}

pub async fn data(call: &mut Call, visit: &Visit, retention: Option<TimeDelta>) -> Result<Screen> {
    call.require_owner()?;
    let retention_days = retention.map(|kept| kept.num_days());
    let holdings = holdings(call).await?;
    let used: Vec<_> = holdings.iter().map(|(domain, _)| *domain).collect();
    let unfinished = Standing::of(call, &used, (UNFINISHED_SHOWN, UNFINISHED_SHOWN)).await?;
    let page = Data { visit, workspace: &call.workspace, retention_days, holdings, unfinished };
    Screen::new("Your data", &page)
}

async fn holdings(call: &mut Call) -> Result<Vec<(&'static Domain, String)>> {
    let kinds = DOMAINS.iter().flat_map(|domain| domain.overview.holdings);
    let queries: Vec<_> = kinds.map(|kind| kind.count).collect();
    let mut counts = call.tx.counts(&queries, call.now).await?.into_iter();
    let in_words = |domain: &'static Domain| {
        let each = domain.overview.holdings.iter().zip(&mut counts).filter(|(_, count)| *count > 0);
        (domain, listed(each.map(|(kind, count)| counted(count, kind.noun))))
    };
    Ok(DOMAINS.iter().map(in_words).filter(|(_, words)| !words.is_empty()).collect())
}

#[derive(Template)]
#[template(path = "workspace/import.html")]
struct Import<'a> {
    visit: &'a Visit,
    /// Why this workspace cannot take one.
    obstacle: Option<String>,
    limit_mb: usize,
    /// The import that the address names.
    done: Option<Imported>,
}

pub async fn import(call: &mut Call, visit: &Visit, limit: usize) -> Result<Screen> {
    call.require_owner()?;
    let obstacle = match archive::check_empty(call).await {
        Err(refusal) if matches!(refusal.kind, Kind::Conflict | Kind::Forbidden) => {
            Some(refusal.message)
        }
        checked => checked.map(|()| None)?,
    };
    let limit_mb = limit / (1024 * 1024);
    let done = match RequestId::of_form(visit.parameter(IMPORTED)) {
        Some(id) => receipts::outcome(&mut call.tx, &id).await?,
        None => None,
    };
    Screen::new("Import a workspace", &Import { visit, obstacle, limit_mb, done })
}
