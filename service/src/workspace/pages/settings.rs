//! The workspace's settings, its ways in, and its data.

use askama::Template;
use carryover_kernel::{Call, Carrier, Kind, Result, Role, Workspace, Zone};
use carryover_view::{Screen, Visit, parts, qr_code};
use chrono::TimeDelta;

use super::connect::Roll;
use crate::workspace::{archive, store};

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
    let mut roll = Roll::of(call).await?;
    roll.credentials.retain(|credential| credential.role == Role::Owner);
    let page = Access {
        visit,
        roll,
        recovery_name: store::recovery(&mut call.tx).await?.map(|recovery| recovery.name),
        recover_url: call.link("/recover"),
        join_url: call.link("/join"),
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
}

pub async fn data(call: &mut Call, visit: &Visit, retention: Option<TimeDelta>) -> Result<Screen> {
    call.require_owner()?;
    let retention_days = retention.map(|kept| kept.num_days());
    Screen::new("Your data", &Data { visit, workspace: &call.workspace, retention_days })
}

#[derive(Template)]
#[template(path = "workspace/import.html")]
struct Import<'a> {
    visit: &'a Visit,
    /// Why this workspace cannot take one.
    obstacle: Option<String>,
    limit_mb: usize,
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
    Screen::new("Import a workspace", &Import { visit, obstacle, limit_mb })
}

impl Import<'_> {
    /// The tasks that the import just made has left, each with its page.
    fn to_do(&self) -> Option<Vec<(&str, &str)>> {
        let tasks = self.visit.answer.as_ref()?.get("to_do")?.as_array()?.iter();
        tasks.map(|task| task.get("task")?.as_str().zip(task.get("path")?.as_str())).collect()
    }
}
