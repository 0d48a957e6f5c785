//! A few places that many share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::unpoisoned;

/// First come, first served, except that each key has only its share of places or of the common
/// line. The rest of its callers wait in a line of their own, where they delay nobody else.
pub struct FairQueue<K> {
    places: Arc<Semaphore>,
    share: usize,
    lines: Mutex<HashMap<K, Weak<Semaphore>>>,
}

/// Holds a place until it is dropped.
pub struct Turn {
    _permits: [Option<OwnedSemaphorePermit>; 2],
}

impl<K: Eq + Hash> FairQueue<K> {
    pub fn new(places: usize, share: usize) -> Self {
        Self { places: Arc::new(Semaphore::new(places)), share, lines: Mutex::default() }
    }

    pub async fn turn(&self, key: K) -> Turn {
        let own = self.line_of(key).acquire_owned().await.ok();
        Turn { _permits: [Arc::clone(&self.places).acquire_owned().await.ok(), own] }
    }

    /// How many with that key have a place or wait for one.
    pub fn length(&self, key: &K) -> usize {
        unpoisoned(&self.lines).get(key).map_or(0, Weak::strong_count)
    }

    fn line_of(&self, key: K) -> Arc<Semaphore> {
        let mut lines = unpoisoned(&self.lines);
        if lines.len() >= lines.capacity() {
            lines.retain(|_, line| line.strong_count() > 0);
        }
        let entry = lines.entry(key).or_default();
        let line = entry.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(self.share)));
        *entry = Arc::downgrade(&line);
        line
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    #[test]
    fn a_newcomer_goes_before_the_rest_of_a_crowd() {
        let queue = FairQueue::new(1, 1);
        let first = queue.turn("crowd").now_or_never().unwrap();
        let [mut second, mut newcomer] = ["crowd", "newcomer"].map(|key| Box::pin(queue.turn(key)));
        assert!((&mut second).now_or_never().is_none() && (&mut newcomer).now_or_never().is_none());
        drop(first);
        assert!((&mut second).now_or_never().is_none());
        assert!(newcomer.now_or_never().is_some() && second.now_or_never().is_some());
    }

    #[test]
    fn keys_that_have_left_take_no_memory() {
        let queue = FairQueue::new(1, 1);
        (0..10_000).for_each(|key| drop(queue.turn(key).now_or_never()));
        assert!(unpoisoned(&queue.lines).len() < 100);
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_place_is_given_exactly_when_one_is_free_within_the_share(
            steps in prop::collection::vec((0..4_usize, any::<bool>()), 1..60),
        ) {
            let (queue, mut held) = (FairQueue::new(5, 2), [const { Vec::new() }; 4]);
            for (key, leaves) in steps {
                if leaves {
                    held[key].pop();
                } else {
                    let has_room = held[key].len() < 2 && held.iter().flatten().count() < 5;
                    let turn = queue.turn(key).now_or_never();
                    prop_assert_eq!(turn.is_some(), has_room);
                    held[key].extend(turn);
                }
                prop_assert_eq!(queue.length(&key), held[key].len());
            }
        }
    }
}
