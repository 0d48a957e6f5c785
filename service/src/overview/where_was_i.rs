//! The one call with which any assistant can pick the work up.

use std::collections::BTreeMap;

use carryover_kernel::paging::Budget;
use carryover_kernel::text::clipped;
use carryover_kernel::{
    AnyFields, Call, Effect, Fields, Operation, Reply, Result, Scope, Timestamp,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::standing::{Placed, Standing};
use crate::domains::{DOMAINS, DomainName};

/// Of the whole MCP result, which holds everything twice. The rest of 8 KB is for its envelope.
const BYTES: usize = 7_400;
/// More than could ever fit.
const PER_DOMAIN: i64 = 16;

pub fn operation() -> Operation {
    let description = "Call this first, and whenever the person asks where they were or what is next. It gives what \
        waits for them (needs_you) and what is unfinished (in_progress), in every domain. Each item has a next_step, \
        and the tool and arguments to begin with; give the person the url of one that needs them.";
    Operation::declare("where_was_i", Effect::Reads, description)
        .within(Scope::NamedIn("domain"))
        .run(answer)
}

#[derive(Deserialize, JsonSchema)]
struct Focus {
    /// Only this one, which leaves room for more of it.
    domain: Option<DomainName>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    /// The most pressing first.
    needs_you: Vec<Entry>,
    /// The latest first.
    in_progress: Vec<Entry>,
    /// By domain, how many items found no room.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "Option<AnyFields>")]
    more: BTreeMap<&'static str, usize>,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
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
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Timestamp>,
    /// True for a fictional example.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sample: bool,
}

async fn answer(call: &mut Call, Focus { domain }: Focus) -> Result<Reply<Answer>> {
    let only = domain.map(|DomainName(domain)| domain.name).or(call.addressed);
    let is_wanted = |name| only.is_none_or(|only| only == name) && call.caller.reach.includes(name);
    let domains: Vec<_> = DOMAINS.iter().filter(|domain| is_wanted(domain.name)).collect();
    let standing = Standing::of(call, &domains, (PER_DOMAIN, PER_DOMAIN)).await?;
    let summary = standing.summary();

    let mut more: BTreeMap<_, _> =
        standing.totals.iter().map(|(domain, total)| (domain.name, *total)).collect();
    standing
        .waiting
        .iter()
        .for_each(|(domain, total)| *more.entry(domain.name).or_default() += total);
    let mut budget = Budget::of(BYTES);
    budget.spend(&(&summary, &more));

    let waiting = standing.needs_you.into_iter().map(|placed| Entry::of(placed, true, call));
    let all = waiting
        .chain(standing.in_progress.into_iter().map(|placed| Entry::of(placed, false, call)));
    let shown = fairly(all.collect(), &mut budget);
    shown.iter().for_each(|entry| *more.entry(entry.domain).or_default() -= 1);
    more.retain(|_, left_out| *left_out > 0);
    let (needs_you, in_progress) = shown.into_iter().partition(|entry| entry.url.is_some());
    Ok(Reply::new(summary, Answer { needs_you, in_progress, more }))
}

impl Entry {
    fn of((domain, item): Placed, needs_you: bool, call: &Call) -> Self {
        let first = item.call.filter(|first| !(first.writes && call.caller.reach.read_only));
        Self {
            domain: domain.name,
            title: clipped(&item.title, 70),
            next_step: clipped(&item.next_step, 150),
            tool: first.as_ref().map(|first| first.tool),
            arguments: first.map(|first| first.arguments),
            url: needs_you.then(|| call.link(&item.path)),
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
            let round = of_list
                .entry((entry.domain, entry.url.is_some()))
                .and_modify(|n| *n += 1)
                .or_insert(0);
            ((is_later, *round), place, entry)
        })
        .collect();
    ranked.sort_by_key(|(turn, place, _)| (*turn, *place));
    let mut shown: Vec<_> =
        ranked.into_iter().take_while(|(.., entry)| budget.affords(entry)).collect();
    shown.sort_by_key(|(_, place, _)| *place);
    shown.into_iter().map(|(.., entry)| entry).collect()
}
