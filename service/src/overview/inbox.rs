//! All that waits for the person: questions and notices. Questions are read from the domains' own
//! records each time, so one that is answered, outdated or expired cannot linger.

use std::cmp::Reverse;

use carryover_kernel::notices::{self, Raised};
use carryover_kernel::{Call, Result, Timestamp, Tx};
use carryover_view::{Item, Tally, Waiting};

use super::census::{Census, List};
use super::standing::Placed;
use crate::domains::{DOMAINS, Domain};

pub struct Contents {
    /// What runs out soonest comes first, and then what is newest. Mild news comes last.
    pub first: Vec<Placed>,
    /// How much each domain has. A domain may be here twice.
    pub totals: Vec<(&'static Domain, usize)>,
    pub tally: Tally,
}

#[derive(Default)]
pub struct Questions {
    pub first: Vec<(&'static Domain, Waiting)>,
    totals: Vec<(&'static Domain, usize)>,
}

/// Reads up to `rows` questions and as many notices of each domain that has any.
pub async fn of(
    domains: &[&'static Domain],
    census: &Census,
    call: &mut Call,
    rows: i64,
) -> Result<Contents> {
    let (tx, person, now) = (&mut call.tx, call.caller.person.as_str(), call.now);
    let Questions { first, mut totals } = questions(census, tx, now, rows).await?;
    let mut ranked: Vec<_> =
        first.into_iter().map(|(domain, it)| (false, domain, it.item)).collect();
    let mut expiries: Vec<_> = ranked.iter().map(|(.., item)| item.expires_at).collect();
    let has_notices = census.has_notices;
    let noticed = if has_notices { notices::count(tx, person, now).await? } else { Vec::new() };
    for (name, count, expires_at) in noticed {
        let Some(&domain) = domains.iter().find(|domain| domain.name == name) else { continue };
        totals.push((domain, count.try_into().unwrap_or_default()));
        expiries.push(expires_at);
        if rows > 0 {
            let waiting = notices::waiting(tx, (domain.name, Some(person)), now, rows).await?;
            ranked.extend(
                waiting.into_iter().map(|notice| (notice.is_mild, domain, item_of(notice))),
            );
        }
    }
    ranked.sort_by_key(|(is_mild, _, item)| {
        (*is_mild, item.expires_at.unwrap_or(Timestamp::MAX_UTC), Reverse(item.touched_at))
    });
    let tally = Tally {
        count: totals.iter().map(|(_, total)| total).sum(),
        has_notices,
        changes_in_ms: expiries.into_iter().flatten().min().map(|at| (at - now).num_milliseconds()),
    };
    let first = ranked.into_iter().map(|(_, domain, item)| (domain, item)).collect();
    Ok(Contents { first, totals, tally })
}

pub async fn whole(call: &mut Call, rows: i64) -> Result<Contents> {
    let domains: Vec<_> = DOMAINS.iter().collect();
    let census = Census::take(&[List::Inbox], &domains, &mut call.tx, call.now).await?;
    of(&domains, &census, call, rows).await
}

pub async fn tally(call: &mut Call) -> Result<Tally> {
    Ok(whole(call, 0).await?.tally)
}

/// Reads up to `rows` of each domain that has any.
pub async fn questions(
    census: &Census,
    tx: &mut Tx,
    now: Timestamp,
    rows: i64,
) -> Result<Questions> {
    let mut questions = Questions::default();
    for (domain, mut total) in census.of(List::Inbox) {
        let Some(inbox) = &domain.overview.inbox else { continue };
        if rows > 0 || inbox.count.is_rough() {
            let read = (inbox.read)(tx, now, rows).await?;
            if inbox.count.is_rough() {
                total = read.len();
            }
            questions.first.extend(read.into_iter().map(|each| (domain, each)));
        }
        questions.totals.push((domain, total));
    }
    Ok(questions)
}

pub fn item_of(notice: Raised) -> Item {
    Item {
        state: notice.state.into(),
        next_step: notice.text,
        expires_at: notice.expires_at,
        notice: Some(notice.id),
        is_bad_news: !notice.is_mild,
        ..Item::new(notice.title, notice.sample, notice.path, notice.shows_from)
    }
}
