//! How all the work stands, for the tool and for the home page alike.

use carryover_kernel::text::{clipped, named};
use carryover_kernel::{Call, Result};
use carryover_view::{Item, Tally};

use super::inbox;
use crate::domains::Domain;

pub type Placed = (&'static Domain, Item);

pub struct Standing {
    /// The first few of each domain, the most pressing first.
    pub needs_you: Vec<Placed>,
    /// How much of that each domain has in all.
    pub waiting: Vec<(&'static Domain, usize)>,
    pub tally: Tally,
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
        let inbox = inbox::of(domains, &mut call.tx, call.now, waiting_per_domain).await?;
        let tally = inbox.tally(call.now);
        let needs_you = inbox.first.into_iter().map(|(domain, it)| (domain, it.item)).collect();
        let (mut in_progress, mut totals) = (Vec::<Placed>::new(), Vec::new());
        for &domain in domains {
            let under_way = (domain.overview.under_way)(call, per_domain).await?;
            in_progress.extend(under_way.items.into_iter().map(|item| (domain, item)));
            totals.push((domain, under_way.total));
        }
        in_progress.sort_by_key(|(_, item)| std::cmp::Reverse(item.touched_at));
        Ok(Self { needs_you, waiting: inbox.totals, tally, in_progress, totals })
    }

    pub fn total_in_progress(&self) -> usize {
        self.totals.iter().map(|(_, total)| total).sum()
    }

    /// One sentence: how much there is, and the one thing to turn to first.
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
        let (initial, rest) = needs.split_at(1);
        format!("{}{rest}, and {goes_on}{first}.", initial.to_uppercase())
    }
}

fn spoken(item: &Item) -> String {
    format!(
        "{}: {}",
        named(&clipped(&item.title, 70), item.sample),
        clipped(&item.next_step, 150).trim_end_matches('.')
    )
}
