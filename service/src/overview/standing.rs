//! How all the work stands, for the tool and for the home page alike.

use carryover_kernel::text::{capitalised, clipped, named};
use carryover_kernel::{Call, Result, Timestamp, Tx};
use carryover_view::{Item, Tally, Upcoming};
use chrono::TimeDelta;

use super::census::{Census, List};
use super::inbox;
use crate::domains::Domain;

pub type Placed = (&'static Domain, Item);

pub struct Standing {
    /// The first few of each domain, the most pressing first.
    pub needs_you: Vec<Placed>,
    /// How much of that each domain has in all.
    pub waiting: Vec<(&'static Domain, usize)>,
    pub tally: Tally,
    pub coming_up: Vec<(&'static Domain, Upcoming)>,
    /// The latest few of each domain, the latest first.
    pub in_progress: Vec<Placed>,
    /// How much each domain has in progress in all.
    pub totals: Vec<(&'static Domain, usize)>,
}

impl Standing {
    /// Reads up to so many of each domain's: of what is in progress, and of what waits.
    pub async fn of(
        call: &mut Call,
        domains: &[&'static Domain],
        (per_domain, waiting_per_domain): (i64, i64),
    ) -> Result<Self> {
        let lists = [List::Inbox, List::ComingUp, List::UnderWay];
        let census = Census::take(&lists, domains, &mut call.tx, call.now).await?;
        let inbox = inbox::of(domains, &census, call, waiting_per_domain).await?;
        let coming_up = coming_up(&census, &mut call.tx, call.now).await?;
        let (mut in_progress, mut totals) = (Vec::<Placed>::new(), Vec::new());
        for (domain, count) in census.of(List::UnderWay) {
            let listing = &domain.overview.under_way;
            let mut items = (listing.read)(call, per_domain).await?;
            totals.push((domain, if listing.count.is_rough() { items.len() } else { count }));
            items.truncate(per_domain.try_into().unwrap_or_default());
            in_progress.extend(items.into_iter().map(|item| (domain, item)));
        }
        in_progress.sort_by_key(|(_, item)| std::cmp::Reverse(item.touched_at));
        Ok(Self {
            needs_you: inbox.first,
            waiting: inbox.totals,
            tally: inbox.tally,
            coming_up,
            in_progress,
            totals,
        })
    }

    pub fn total_in_progress(&self) -> usize {
        self.totals.iter().map(|(_, total)| total).sum()
    }

    /// How much there is, the one thing to turn to first, and what comes next.
    pub fn summary(&self) -> String {
        let how_many = |count, one: &str, many: &str| match count {
            0 => format!("nothing {one}"),
            1 => format!("one thing {one}"),
            _ => format!("{count} things {many}"),
        };
        let needs = how_many(self.tally.count, "needs you", "need you");
        let goes_on = how_many(self.total_in_progress(), "is in progress", "are in progress");
        let first = match (self.needs_you.first(), self.in_progress.first()) {
            (Some((_, item)), _) => format!("; first, {}", spoken(item)),
            (_, Some((_, item))) => format!("; the latest is {}", spoken(item)),
            _ => String::new(),
        };
        let next = self
            .coming_up
            .first()
            .map(|(_, next)| format!(" Coming up is {}.", spoken(&next.item)));
        format!("{}, and {goes_on}{first}.{}", capitalised(&needs), next.unwrap_or_default())
    }
}

/// In the next seven days, the soonest first.
pub async fn coming_up(
    census: &Census,
    tx: &mut Tx,
    now: Timestamp,
) -> Result<Vec<(&'static Domain, Upcoming)>> {
    let mut all = Vec::new();
    for (domain, _) in census.of(List::ComingUp) {
        let Some(listing) = &domain.overview.coming_up else { continue };
        let read = (listing.read)(tx, now, now + TimeDelta::days(7)).await?;
        all.extend(read.into_iter().map(|each| (domain, each)));
    }
    all.sort_by_key(|(_, each)| each.at);
    Ok(all)
}

fn spoken(item: &Item) -> String {
    format!(
        "{}: {}",
        named(&clipped(&item.title, 70), item.sample),
        clipped(&item.next_step, 150).trim_end_matches('.')
    )
}
