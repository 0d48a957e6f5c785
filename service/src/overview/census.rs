//! Counts the domains' lists in one round trip, so that an empty one costs no other.

use std::collections::HashMap;

use carryover_kernel::{Result, Timestamp, Tx, notices};
use carryover_view::{Count, Overview};
use itertools::{Itertools, iproduct};

use crate::domains::Domain;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum List {
    Inbox,
    UnderWay,
    ComingUp,
}

impl List {
    fn count_in(self, overview: &Overview) -> Option<Count> {
        match self {
            Self::Inbox => overview.inbox.as_ref().map(|it| it.count),
            Self::UnderWay => Some(overview.under_way.count),
            Self::ComingUp => overview.coming_up.as_ref().map(|it| it.count),
        }
    }
}

pub struct Census {
    /// Only the lists that were asked for and may hold anything.
    counts: Vec<(List, &'static Domain, usize)>,
    /// For anyone, in any domain.
    pub has_notices: bool,
}

impl Census {
    pub async fn take(
        lists: &[List],
        domains: &[&'static Domain],
        tx: &mut Tx,
        now: Timestamp,
    ) -> Result<Self> {
        let asked: Vec<_> = iproduct!(lists, domains)
            .filter_map(|(&list, &domain)| {
                Some((list, domain, list.count_in(&domain.overview)?.sql()))
            })
            .collect();
        // Two of a domain's lists may share a count.
        let queries =
            asked.iter().map(|&(.., query)| query).chain([notices::COUNT]).unique().collect_vec();
        let answers = tx.counts(&queries, now).await?;
        let found: HashMap<_, _> =
            queries.into_iter().zip(answers).filter(|&(_, count)| count > 0).collect();
        let counts = asked
            .into_iter()
            .filter_map(|(list, domain, query)| Some((list, domain, *found.get(query)?)))
            .collect();
        Ok(Self { counts, has_notices: found.contains_key(notices::COUNT) })
    }

    /// The domains in which that list may hold anything, each with its count.
    pub fn of(&self, list: List) -> Vec<(&'static Domain, usize)> {
        let counted = self.counts.iter().filter(|(each, ..)| *each == list);
        counted.map(|&(_, domain, count)| (domain, count)).collect()
    }
}
