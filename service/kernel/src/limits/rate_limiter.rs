//! How fast each caller may come, counted in this replica's memory.
//!
//! Hosted assistants share addresses, so a credential that has proved good pays for itself, and
//! only the rest are counted by address. A key that merely names a workspace never costs it anything.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

use chrono::TimeDelta;
use tokio::sync::Semaphore;

use super::queue::{FairQueue, Turn};
use crate::{Key, Refusal, Result, Role, Throttle, Timestamp, WorkspaceId, unpoisoned};

const CREDENTIAL: Throttle = Throttle {
    burst: 300,
    pause: TimeDelta::milliseconds(40),
    tries: "requests with this credential",
};
const WORKSPACE: Throttle = Throttle {
    burst: 600,
    pause: TimeDelta::milliseconds(20),
    tries: "requests in this workspace",
};
const ADDRESS: Throttle = Throttle {
    burst: 200,
    pause: TimeDelta::milliseconds(50),
    tries: "requests from this address",
};
const NEW_WORKSPACES: Throttle = Throttle {
    burst: 60,
    pause: TimeDelta::seconds(30),
    tries: "new workspaces from this address",
};
/// So that one workspace, however slow its calls, never holds all the connections.
const CALLS_AT_ONCE: usize = 4;
const CREDENTIALS_KNOWN_FOR: TimeDelta = TimeDelta::hours(1);
const BETWEEN_CLEARINGS: TimeDelta = TimeDelta::minutes(1);

/// Holds nothing, and lets everyone in, when rate limits are off.
pub struct RateLimiter {
    books: Option<Mutex<Books>>,
    calls: FairQueue<WorkspaceId>,
}

#[derive(Default)]
struct Books {
    known: HashMap<(WorkspaceId, [u8; 32]), Known>,
    rested_at: HashMap<Account, Timestamp>,
    cleared_at: Timestamp,
}

struct Known {
    role: Role,
    rested_at: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Account {
    /// By role, so that runaway assistants cannot keep the owner from revoking them.
    Workspace(WorkspaceId, Role),
    Keyless(IpAddr),
    UntriedKeys(IpAddr),
    NewWorkspaces(IpAddr),
}

/// Who was charged for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payer {
    Credential,
    Address,
}

impl RateLimiter {
    pub fn new(is_on: bool) -> Self {
        let calls = FairQueue::new(Semaphore::MAX_PERMITS, CALLS_AT_ONCE);
        Self { books: is_on.then(Mutex::default), calls }
    }

    pub fn is_on(&self) -> bool {
        self.books.is_some()
    }

    pub fn charge(&self, key: Option<&Key>, address: IpAddr, now: Timestamp) -> Result<Payer> {
        let Some(mut books) = self.books.as_ref().map(unpoisoned) else {
            return Ok(Payer::Address);
        };
        books.clear_rested(now);
        let Books { known, rested_at, .. } = &mut *books;
        let Some((key, known)) = key.and_then(|key| Some((key, known.get_mut(&name_of(key))?)))
        else {
            let account = if key.is_some() { Account::UntriedKeys } else { Account::Keyless };
            return spend(&ADDRESS, rested_at.entry(account(address)).or_default(), now)
                .map(|()| Payer::Address);
        };
        spend(&CREDENTIAL, &mut known.rested_at, now)?;
        let shared = rested_at.entry(Account::Workspace(key.workspace(), known.role)).or_default();
        spend(&WORKSPACE, shared, now).map(|()| Payer::Credential)
    }

    /// Gives an address its try back, if the key that it brought has turned out to be good.
    pub fn refund(&self, key: &Key, address: IpAddr) {
        if let Some(mut books) = self.books.as_ref().map(unpoisoned)
            && books.known.contains_key(&name_of(key))
            && let Some(rested_at) = books.rested_at.get_mut(&Account::UntriedKeys(address))
        {
            *rested_at -= ADDRESS.pause;
        }
    }

    pub fn charge_for_new_workspace(&self, address: IpAddr, now: Timestamp) -> Result<()> {
        let Some(mut books) = self.books.as_ref().map(unpoisoned) else { return Ok(()) };
        spend(
            &NEW_WORKSPACES,
            books.rested_at.entry(Account::NewWorkspaces(address)).or_default(),
            now,
        )
    }

    /// Notes what a check of the key found: its role, or that it opens nothing.
    pub(crate) fn learn(&self, key: &Key, role: Option<Role>, now: Timestamp) {
        let Some(mut books) = self.books.as_ref().map(unpoisoned) else { return };
        if let Some(role) = role {
            books.known.entry(name_of(key)).or_insert(Known { role, rested_at: now });
        } else {
            books.known.remove(&name_of(key));
        }
    }

    /// Waits until the workspace has few enough calls under way.
    pub(crate) async fn turn(&self, workspace: WorkspaceId) -> Option<Turn> {
        self.books.as_ref()?;
        Some(self.calls.turn(workspace).await)
    }
}

impl Books {
    fn clear_rested(&mut self, now: Timestamp) {
        if now - self.cleared_at >= BETWEEN_CLEARINGS {
            self.cleared_at = now;
            self.known.retain(|_, known| now - known.rested_at < CREDENTIALS_KNOWN_FOR);
            self.rested_at.retain(|_, rested_at| *rested_at > now);
        }
    }
}

fn name_of(key: &Key) -> (WorkspaceId, [u8; 32]) {
    (key.workspace(), key.hash())
}

fn spend(throttle: &Throttle, rested_at: &mut Timestamp, now: Timestamp) -> Result<()> {
    let later = throttle.after_a_try(*rested_at, now);
    *rested_at = later.map_err(|wait| Refusal::rate_limited(throttle.tries, wait))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use futures_util::FutureExt;

    use super::*;

    const NOW: Timestamp = Timestamp::UNIX_EPOCH;
    const SHARED: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 1));

    fn known(rate_limiter: &RateLimiter, workspace: WorkspaceId, role: Role) -> Key {
        let key = Key::generate(workspace).unwrap();
        rate_limiter.learn(&key, Some(role), NOW);
        key
    }

    fn let_in(rate_limiter: &RateLimiter, key: Option<&Key>) -> usize {
        (0..1000).filter(|_| rate_limiter.charge(key, SHARED, NOW).is_ok()).count()
    }

    #[test]
    fn each_flood_uses_up_its_own_allowance_and_no_other() {
        let (rate_limiter, home) = (RateLimiter::new(true), WorkspaceId::generate());
        let [first, second, third] = [(); 3].map(|()| known(&rate_limiter, home, Role::Assistant));
        let (owner, forged) =
            (known(&rate_limiter, home, Role::Owner), Key::generate(home).unwrap());
        let neighbour = known(&rate_limiter, WorkspaceId::generate(), Role::Assistant);
        let callers = [
            None,
            Some(&forged),
            Some(&first),
            Some(&second),
            Some(&third),
            Some(&owner),
            Some(&neighbour),
        ];
        assert_eq!(
            callers.map(|key| let_in(&rate_limiter, key)),
            [200, 200, 300, 300, 0, 300, 300]
        );
    }

    #[test]
    fn any_number_of_good_keys_can_arrive_from_one_address_and_a_revoked_one_is_a_stranger_again() {
        let rate_limiter = RateLimiter::new(true);
        for _ in 0..1000 {
            let key = Key::generate(WorkspaceId::generate()).unwrap();
            assert_eq!(rate_limiter.charge(Some(&key), SHARED, NOW), Ok(Payer::Address));
            rate_limiter.learn(&key, Some(Role::Assistant), NOW);
            rate_limiter.refund(&key, SHARED);
            assert_eq!(rate_limiter.charge(Some(&key), SHARED, NOW), Ok(Payer::Credential));
        }
        let revoked = known(&rate_limiter, WorkspaceId::generate(), Role::Assistant);
        rate_limiter.learn(&revoked, None, NOW);
        assert_eq!(rate_limiter.charge(Some(&revoked), SHARED, NOW), Ok(Payer::Address));
    }

    #[test]
    fn callers_who_have_rested_take_no_memory() {
        let (rate_limiter, home) = (RateLimiter::new(true), WorkspaceId::generate());
        let_in(&rate_limiter, Some(&known(&rate_limiter, home, Role::Owner)));
        rate_limiter.charge(None, SHARED, NOW + TimeDelta::hours(2)).unwrap();
        let books = unpoisoned(rate_limiter.books.as_ref().unwrap());
        assert_eq!([books.known.len(), books.rested_at.len()], [0, 1]);
    }

    #[test]
    fn a_workspaces_fifth_call_waits_and_anothers_does_not() {
        let (rate_limiter, home) = (RateLimiter::new(true), WorkspaceId::generate());
        let mut turns: Vec<_> =
            (0..5).filter_map(|_| rate_limiter.turn(home).now_or_never()).collect();
        assert_eq!(turns.len(), 4);
        assert!(rate_limiter.turn(WorkspaceId::generate()).now_or_never().is_some());
        turns.pop();
        assert!(rate_limiter.turn(home).now_or_never().is_some());
    }
}
