//! Bringing one workspace what has been fetched: new tenders that fit, and amendments to those that it has.

use carryover_kernel::history::Event;
use carryover_kernel::jobs::JobContext;
use carryover_kernel::notices::{Notice, NoticeKind};
use carryover_kernel::{Id, Result, Timestamp, Tx, UnitOfWork, storage};
use chrono::TimeDelta;

use super::FOLLOW;
use super::publishers::british_time;
use crate::change::DESK;
use crate::import::{Gathered, Kept, Plan, UNTITLED};
use crate::money::Currency;
use crate::overtaking::Exposed;
use crate::rules::harvest::{Failing, Harvest};
use crate::rules::{
    Deed, Desk, EntryBody, Feed, Following, Judge, MOST_OPPORTUNITIES, News, Tier, distinct,
};
use crate::store::{custody, desk, feeds, opportunities};
use crate::{notices, spelling};

static NEWS: NoticeKind = NoticeKind { domain: "pursuits", name: "feed_news" };
pub static TROUBLE: NoticeKind = NoticeKind { domain: "pursuits", name: "feed_failing" };

const RELEASES_AT_ONCE: i64 = 300;
const FAILING_TOLD_AFTER: TimeDelta = TimeDelta::days(1);

/// `fetched` are the feeds that were followed when the run began, of which the first is next `due` then.
pub async fn deliver(context: &JobContext, fetched: &[Feed], due: Timestamp) -> Result<()> {
    let mut work = context.open().await?;
    work.tx.lock_workspace().await?;
    let (mut desk, now) = (desk::load(&mut work.tx).await?, work.now());
    let (before, exposed) = (desk.following.clone(), Exposed::of(&desk, now));
    let judge = Judge::new(&desk, work.tx.zone().await?, now);
    let has_room = !context.kernel.storage.is_used_up(&mut work.tx).await?;

    let (mut news, mut has_more) = (News::default(), false);
    let mut intake =
        Intake { tx: &mut work.tx, judge: &judge, before: &before, has_room, news: &mut news };
    for (feed, place) in &mut desk.following.feeds {
        let keys = feeds::keys_after(intake.tx, *feed, *place, RELEASES_AT_ONCE).await?;
        has_more |= !fetched.contains(feed) || i64::try_from(keys.len()) == Ok(RELEASES_AT_ONCE);
        *place = keys.last().map_or(*place, |(number, _)| *number);
        intake.take(*feed, distinct(keys.into_iter().map(|(_, key)| key), usize::MAX)).await?;
    }
    let has_changed = news.has_changed_tenders();
    if has_changed {
        enter(&mut work, &mut desk, exposed, &news).await?;
    }
    desk.following.untold.absorb(news);
    tell(&mut work, &mut desk, &judge, has_more).await?;
    if has_changed || desk.following != before {
        desk::save(&mut work.tx, &desk);
    }
    if has_changed {
        work.tx.flush().await?;
        notices::review(&mut work.tx, now).await?;
    }
    let due = (!desk.following.feeds.is_empty()).then_some(if has_more { now } else { due });
    FOLLOW.schedule(&mut work.tx, DESK, due, now);
    work.commit().await
}

struct Intake<'a> {
    tx: &'a mut Tx,
    judge: &'a Judge,
    before: &'a Following,
    has_room: bool,
    news: &'a mut News,
}

impl Intake<'_> {
    async fn take(&mut self, feed: Feed, keys: Vec<String>) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let (zone, judge) = (british_time(), self.judge);
        let mut gathered = Gathered::new(&zone);
        feeds::for_each_release(self.tx, feed, keys.clone(), |release| gathered.add(release))
            .await?;
        let mut known = opportunities::by_key(self.tx, keys).await?;
        let mut room = if self.has_room {
            MOST_OPPORTUNITIES.saturating_sub(opportunities::count(self.tx).await?)
        } else {
            0
        };

        let (mut plan, mut writes) = (Plan::new(Vec::new(), Vec::new()), Vec::new());
        for notice in gathered.into_notices() {
            let old = known.remove(&notice.key);
            let before = old.as_ref().map(|old| old.opportunity.clone());
            let Some(mut kept) = plan.take(notice, old, (&judge.zone, judge.now), Id::generate)
            else {
                continue;
            };
            let Kept { opportunity: new, .. } = &mut kept;
            match before {
                None if judge.place(new).order.tier != Tier::Unassessed => continue,
                // An update to a notice that is older than all that was fetched says too little to judge.
                None if new.tender.title.starts_with(UNTITLED) => continue,
                None if self.before.has_dropped(&new.tender) => continue,
                None if room == 0 => {
                    self.news.missed += 1;
                    continue;
                }
                None => (room, self.news.added) = (room - 1, self.news.added + 1),
                Some(old) if (&old.tender, &old.amendments) == (&new.tender, &new.amendments) => {}
                // Nobody needs to hear of a change to one that they have turned down.
                Some(old)
                    if judge.place(&old).order.tier >= Tier::Outside
                        && judge.place(new).order.tier >= Tier::Outside =>
                {
                    self.news.unremarkable += 1;
                }
                Some(_) => self.news.note_amended(&new.tender.title),
            }
            new.feed = Some(feed);
            writes.push(kept);
        }
        opportunities::save_imported(self.tx, writes, &judge.fit).await
    }
}

/// As any other change is entered, with the approvals that it voids.
async fn enter(
    work: &mut UnitOfWork,
    desk: &mut Desk,
    exposed: Exposed,
    news: &News,
) -> Result<()> {
    desk.currency.get_or_insert(Currency::GBP);
    desk.revise();
    let judge = Judge::new(desk, work.tx.zone().await?, work.now());
    let description =
        news.in_brief() + &exposed.settle(&mut work.tx, desk, &judge, "the tender feeds").await?;
    let line =
        EntryBody::new(Deed::Imported, description.clone(), ("timer", FOLLOW.actor), judge.now);
    custody::put(&mut work.tx, desk.custody.append(line));
    work.record([Event::new(description).about(DESK)]);
    Ok(())
}

async fn tell(work: &mut UnitOfWork, desk: &mut Desk, judge: &Judge, has_more: bool) -> Result<()> {
    let (now, mut harvests) = (judge.now, Vec::new());
    for (feed, _) in &desk.following.feeds {
        harvests.extend(
            feeds::source(&mut work.tx, *feed).await?.map(|source| (*feed, source.harvest.0)),
        );
    }
    let is_whole =
        !has_more && harvests.iter().all(|(_, it)| it.is_caught_up() || it.failing.is_some());
    if let Some(news) = desk.following.take_news(is_whole, &judge.zone, now) {
        let path = if news.added > 0 { "/pursuits/triage" } else { "/pursuits/opportunities" };
        let notice = NEWS.about(DESK, "Your tender feeds", false, path.into());
        let notice = notice.saying("New tenders", "Your tender feeds have news", news.to_string());
        Notice { cause: now.to_string(), is_mild: news.missed == 0, ..notice }
            .raise(&mut work.tx, now);
        work.record([Event::new("Sent the day's news of the tender feeds.").about(DESK)]);
        storage::measure_soon(&mut work.tx, now);
    }
    let trouble = harvests.iter().find_map(|(feed, harvest)| of_failing(*feed, harvest, judge));
    if desk.following.is_troubled != trouble.is_some() {
        desk.following.is_troubled = trouble.is_some();
        let said = trouble
            .as_ref()
            .map_or("The tender feeds answer again.".into(), |notice| notice.text.clone());
        work.record([Event::new(said).about(DESK)]);
        match trouble {
            Some(notice) => notice.raise(&mut work.tx, now),
            None => TROUBLE.mend(&mut work.tx, DESK),
        }
    }
    Ok(())
}

/// Silence from a feed would otherwise pass for a quiet day.
fn of_failing(feed: Feed, harvest: &Harvest, Judge { now, zone, .. }: &Judge) -> Option<Notice> {
    let (name, since) = (feed.name(), *now - FAILING_TOLD_AFTER);
    let text = match harvest.failing.as_ref().filter(|failing| failing.since <= since) {
        Some(Failing { cause, .. }) => format!(
            "For a day now, {name} {cause}. What it publishes meanwhile will arrive once it answers, so look there for anything urgent."
        ),
        None => {
            let gap = harvest.gap(since)?;
            let [from, to] = [gap.from, gap.to].map(|at| spelling::written(at, zone));
            format!(
                "What {name} published from {from} to {to} cannot be fetched, so look there for it."
            )
        }
    };
    let notice = TROUBLE.about(DESK, "Your tender feeds", false, "/pursuits/profile".into());
    Some(notice.saying("Not arriving", "A tender feed is not answering", text))
}
