//! The one call with which any assistant can pick the work up.

use std::collections::BTreeMap;

use carryover_kernel::notices::NoticeId;
use carryover_kernel::paging::Budget;
use carryover_kernel::text::clipped;
use carryover_kernel::{
    AnyFields, Call, Effect, Fields, Operation, Reply, Result, Scope, Timestamp,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::changes::{Change, Changes};
use super::standing::{Placed, Standing};
use crate::domains::{self, DomainName};

/// Of the whole MCP result, which holds everything twice. The rest of 8 KB is for its envelope.
const BYTES: usize = 7_300;
/// More than could ever fit.
const PER_DOMAIN: i64 = 16;

pub fn operation() -> Operation {
    let description = "Call this first, and whenever the person asks where they were or what is next. It gives what \
        waits for them (needs_you), the next seven days' runs and deadlines (coming_up), and what is unfinished \
        (in_progress). Each item has a next_step, and the tool and arguments to begin with; give the person the url \
        of one that needs them. One with a notice_id is news that they may not have heard: tell them.";
    Operation::declare("where_was_i", Effect::Reads, description)
        .titled("Where was I?")
        .within(Scope::NamedIn("domain"))
        .run(answer)
}

#[derive(Deserialize, JsonSchema)]
struct Focus {
    /// Only this one, which leaves room for more of it.
    domain: Option<DomainName>,
    /// Also say what has changed since this time, such as the as_of of an earlier result.
    since: Option<Timestamp>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    /// The most pressing first.
    needs_you: Vec<Entry>,
    /// The soonest first.
    coming_up: Vec<Entry>,
    /// The latest first.
    in_progress: Vec<Entry>,
    /// If since was given. The latest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<Vec<Change>>,
    as_of: Timestamp,
    /// By domain, how many items found no room.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "Option<AnyFields>")]
    more: BTreeMap<&'static str, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum List {
    NeedsYou,
    ComingUp,
    InProgress,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    #[serde(skip)]
    list: List,
    domain: &'static str,
    title: String,
    next_step: String,
    /// Left out if only the person can go on. A write also needs a request_id.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<AnyFields>")]
    arguments: Option<Fields>,
    /// Where the person answers it.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    /// For dismiss_notice.
    #[serde(skip_serializing_if = "Option::is_none")]
    notice_id: Option<NoticeId>,
    /// When it takes place.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Timestamp>,
    /// True for a fictional example.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sample: bool,
}

async fn answer(call: &mut Call, Focus { domain, since }: Focus) -> Result<Reply<Answer>> {
    let is_narrowed = domain.is_some() || call.addressed.is_some();
    let domains = domains::in_reach(call, domain);
    let standing = Standing::of(call, &domains, (PER_DOMAIN, PER_DOMAIN)).await?;
    let mut summary = standing.summary();

    let upcoming = standing.coming_up.iter().map(|(domain, _)| (*domain, 1));
    let mut more = BTreeMap::new();
    for (domain, total) in standing.totals.iter().chain(&standing.waiting).copied().chain(upcoming)
    {
        *more.entry(domain.name).or_default() += total;
    }
    let mut changed = None;
    if let Some(since) = since {
        let is_whole = !is_narrowed && call.caller.reach.domains.is_none();
        let changes = Changes::since(&mut call.tx, since, (!is_whole).then_some(&domains)).await?;
        summary = format!("{summary} {}", changes.summary());
        changed = Some(changes.latest);
    }
    let mut budget = Budget::of(BYTES);
    budget.spend(&(&summary, &more, &changed));

    let waiting = standing.needs_you.into_iter().map(|it| Entry::of(it, List::NeedsYou, call));
    let coming = standing.coming_up.into_iter().map(|(domain, it)| Entry {
        at: Some(it.at),
        ..Entry::of((domain, it.item), List::ComingUp, call)
    });
    let going = standing.in_progress.into_iter().map(|it| Entry::of(it, List::InProgress, call));
    let mut shown = fairly(waiting.chain(coming).chain(going).collect(), &mut budget);
    shown.iter().for_each(|entry| *more.entry(entry.domain).or_default() -= 1);
    more.retain(|_, left_out| *left_out > 0);
    let [needs_you, coming_up, in_progress] = [List::NeedsYou, List::ComingUp, List::InProgress]
        .map(|list| shown.extract_if(.., |entry| entry.list == list).collect());
    Ok(Reply::new(
        summary,
        Answer { needs_you, coming_up, in_progress, changed, as_of: call.now, more },
    ))
}

impl Entry {
    fn of((domain, item): Placed, list: List, call: &Call) -> Self {
        let first = item.call.filter(|first| !(first.writes && call.caller.reach.read_only));
        Self {
            list,
            notice_id: item.notice,
            at: None,
            domain: domain.name,
            title: clipped(&item.title, 70),
            next_step: clipped(&item.next_step, if item.notice.is_some() { 220 } else { 150 }),
            tool: first.as_ref().map(|first| first.tool),
            arguments: first.map(|first| first.arguments),
            url: (list == List::NeedsYou).then(|| call.link(&item.path)),
            expires_at: item.expires_at.map(|at| chrono::SubsecRound::trunc_subsecs(at, 0)),
            sample: item.sample,
        }
    }
}

/// Those that fit, in their order. Each domain's first has its turn before any domain's second,
/// and each list's first of a domain before any list's second.
fn fairly(entries: Vec<Entry>, budget: &mut Budget) -> Vec<Entry> {
    let (mut of_domain, mut of_list) = (BTreeMap::new(), BTreeMap::new());
    let mut ranked: Vec<_> = (entries.into_iter().enumerate())
        .map(|(place, entry)| {
            let is_later = of_domain.insert(entry.domain, ()).is_some();
            let round =
                of_list.entry((entry.domain, entry.list)).and_modify(|n| *n += 1).or_insert(0);
            ((is_later, *round), place, entry)
        })
        .collect();
    ranked.sort_by_key(|(turn, place, _)| (*turn, *place));
    let mut shown: Vec<_> =
        ranked.into_iter().take_while(|(.., entry)| budget.affords(entry)).collect();
    shown.sort_by_key(|(_, place, _)| *place);
    shown.into_iter().map(|(.., entry)| entry).collect()
}
