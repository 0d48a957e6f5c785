//! Which events of a new reading are ones that were known before.
//!
//! Some feeds make new uids at each fetch, or number their events, so a uid alone cannot say.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::Timestamp;
use super::read::Reading;
use super::series::Series;

type Named = (String, Series);

pub struct Pairing {
    /// For each event of the reading, its index among the known ones.
    pub pairs: Vec<Option<usize>>,
    /// For each known event, whether the file still has it, readable or not.
    pub stays: Vec<bool>,
}

impl Pairing {
    pub fn of(known: &[Named], reading: &Reading) -> Self {
        let mut pairing =
            Self { pairs: vec![None; reading.events.len()], stays: vec![false; known.len()] };
        pairing.pair_by(known, &reading.events, |(uid, series)| (uid, likeness(series)));
        pairing.pair_by(known, &reading.events, |(_, series)| likeness(series));
        pairing.pair_by(known, &reading.events, |(uid, _)| uid);
        pairing.keep_unread(known, reading);
        pairing
    }

    /// Pairs what is left in the file's order.
    fn pair_by<'a, K: Hash + Eq>(
        &mut self,
        known: &'a [Named],
        events: &'a [Named],
        key: impl Fn(&'a Named) -> K,
    ) {
        let mut waiting: HashMap<K, VecDeque<_>> = HashMap::new();
        for (index, (old, stays)) in known.iter().zip(&mut self.stays).enumerate() {
            if !*stays {
                waiting.entry(key(old)).or_default().push_back((index, stays));
            }
        }
        for (new, pair) in events.iter().zip(&mut self.pairs).filter(|(_, pair)| pair.is_none()) {
            if let Some((index, stays)) = waiting.get_mut(&key(new)).and_then(VecDeque::pop_front) {
                (*pair, *stays) = (Some(index), true);
            }
        }
    }

    /// An event that can no longer be read keeps its last good form. If its uid is new, its title
    /// is all there is to go by.
    fn keep_unread(&mut self, known: &[Named], reading: &Reading) {
        let uids = |events: &'_ [Named]| -> HashSet<String> {
            events.iter().map(|(uid, _)| uid.clone()).collect()
        };
        let (before, now) = (uids(known), uids(&reading.events));
        let unread = reading.unread.iter().filter(|unread| !now.contains(&unread.uid));
        let (same, renamed): (Vec<_>, Vec<_>) = unread.partition(|it| before.contains(&it.uid));
        let same: HashSet<_> = same.iter().map(|unread| unread.uid.as_str()).collect();
        let titles: HashSet<_> = renamed.iter().map(|unread| unread.title.as_str()).collect();
        for ((uid, series), stays) in known.iter().zip(&mut self.stays) {
            *stays |=
                same.contains(&**uid) || titles.contains(series.title()) && !now.contains(uid);
        }
    }
}

/// Its title and first times. Exceptions and the last date come and go within one event's life.
fn likeness(series: &Series) -> (&str, Timestamp, i64) {
    let span = &series.span;
    (series.title(), span.clock.utc(span.start).utc(), span.length())
}
