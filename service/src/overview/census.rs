//! Counts the domains' lists in one round trip, so that an empty one costs no other.

use carryover_kernel::{Result, Timestamp, Tx, notices};
use carryover_view::{Count, Overview};

use crate::domains::Domain;

/// The domains in which one list may hold anything, each with its count.
pub type Counted = Vec<(&'static Domain, usize)>;

#[derive(Clone, Copy)]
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

pub struct Census<const LISTS: usize> {
    /// In the order that they were asked for.
    pub lists: [Counted; LISTS],
    /// For anyone, in any domain.
    pub has_notices: bool,
}

impl<const LISTS: usize> Census<LISTS> {
    pub async fn take(
        lists: [List; LISTS],
        domains: &[&'static Domain],
        tx: &mut Tx,
        now: Timestamp,
    ) -> Result<Self> {
        let asked = lists.map(|list| -> Vec<_> {
            domains.iter().filter_map(|&it| Some((it, list.count_in(&it.overview)?))).collect()
        });
        let mut queries = vec![notices::COUNT];
        queries.extend(asked.iter().flatten().map(|(_, count)| count.sql()));
        let mut counts = tx.counts(&queries, now).await?.into_iter();
        let has_notices = counts.next() > Some(0);
        let lists = asked.map(|asked| {
            let counted = asked.into_iter().map(|(domain, _)| domain).zip(&mut counts);
            counted.filter(|(_, count)| *count > 0).collect()
        });
        Ok(Self { lists, has_notices })
    }
}
