//! The home page, the inbox and the activity feed.

use askama::Template;
use carryover_kernel::paging::Paging;
use carryover_kernel::text::excerpt;
use carryover_kernel::{Call, Result, notices};
use carryover_view::{Screen, Visit, parts};

use super::activity::Feed;
use super::standing::{Placed, Standing};
use crate::domains::{self, DOMAINS, Domain};
use crate::notify::{self, Channel};
use crate::workspace;

/// Of each domain's work in progress, and of all that waits.
const ON_HOME: (u8, u8) = (3, 6);
const IN_INBOX: u8 = 100;

#[derive(Template)]
#[template(path = "overview/home.html")]
struct Home<'a> {
    visit: &'a Visit,
    is_new: bool,
    host: String,
    standing: Standing,
    /// The domains that hold nothing yet.
    untried: Vec<&'static Domain>,
    /// Whether those get a card each, and not only a link.
    pitches: bool,
    hangs_on_one_cookie: bool,
}

pub async fn home(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let tried = domains::holding_work(&mut call.tx).await?;
    let is_untried = |domain: &&Domain| tried.iter().all(|each| each.name != domain.name);
    let untried: Vec<_> = DOMAINS.iter().filter(is_untried).collect();
    let standing = Standing::of(call, &tried, (ON_HOME.0.into(), ON_HOME.1.into())).await?;
    let tally = standing.tally;
    let is_new = untried.len() == DOMAINS.len();
    let host = call.public_link("").split("//").last().unwrap_or_default().to_owned();
    let shows_real_work = standing.in_progress.iter().any(|(_, item)| !item.sample);
    let hangs_on_one_cookie =
        !is_new && workspace::hangs_on_one_cookie(call, shows_real_work).await?;
    let pitches = is_new || call.workspace.domains.is_none();
    let home = Home { visit, is_new, host, standing, untried, pitches, hangs_on_one_cookie };
    Screen::new(if is_new { "Welcome" } else { "Where was I?" }, &home)
        .map(|screen| Screen { holding_work: Some(tried), ..screen.with_tally(tally) })
}

impl Home<'_> {
    fn pressing(&self) -> &[Placed] {
        self.standing.needs_you.get(..ON_HOME.1.into()).unwrap_or(&self.standing.needs_you)
    }

    /// The domains with more in progress than is shown, and how much more.
    fn overflowing(&self) -> Vec<(&'static Domain, usize)> {
        let shown = usize::from(ON_HOME.0);
        let totals = self.standing.totals.iter().filter(|(_, total)| *total > shown);
        totals.map(|(domain, total)| (*domain, total - shown)).collect()
    }
}

#[derive(Template)]
#[template(path = "overview/inbox.html")]
struct Inbox<'a> {
    visit: &'a Visit,
    items: Vec<Placed>,
    unshown: usize,
    feed: Feed,
    is_owner: bool,
    is_reachable: bool,
    webhook: Option<Channel>,
}

pub async fn inbox(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let all = super::inbox::whole(call, IN_INBOX.into()).await?;
    let tally = all.tally;
    let page = Inbox {
        visit,
        unshown: tally.count.saturating_sub(IN_INBOX.into()),
        items: all.first.into_iter().take(IN_INBOX.into()).collect(),
        feed: Feed::read(&mut call.tx, &Paging { limit: Some(8), cursor: None }).await?,
        is_owner: call.caller.is_owner(),
        is_reachable: notices::can_reach(&mut call.tx, &call.caller.person).await?,
        webhook: notify::webhook(&mut call.tx).await?,
    };
    Screen::new("Inbox", &page).map(|screen| screen.with_tally(tally))
}

/// "A draft to review or a stalled goal".
fn what_may_wait() -> String {
    let mut kinds: Vec<_> =
        DOMAINS.iter().filter_map(|domain| domain.overview.pitch.waits).collect();
    let last = kinds.pop().unwrap_or_default();
    format!("{} or {last}", kinds.join(", "))
}

fn formats() -> Vec<(String, String)> {
    let formats = [
        ("", "To suit the address"),
        ("text", "Plain text, for ntfy"),
        ("json", "JSON, for Slack"),
    ];
    formats.map(|(value, label)| (value.into(), label.into())).into()
}

#[derive(Template)]
#[template(path = "overview/activity.html")]
struct Activity<'a> {
    visit: &'a Visit,
    feed: Feed,
}

pub async fn activity(call: &mut Call, visit: &Visit) -> Result<Screen> {
    Screen::new(
        "Activity",
        &Activity { visit, feed: Feed::read(&mut call.tx, &visit.paging()).await? },
    )
}
