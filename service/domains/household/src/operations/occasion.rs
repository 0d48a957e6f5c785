//! Which occurrences of which event a parent means.

use between_protocol::{Runs, Task};
use carryover_kernel::paging::Budget;
use carryover_kernel::text::{listed, quoted};
use carryover_kernel::{Call, Refusal, Result, Timestamp};
use chrono::{Days, NaiveDate, Timelike};

use super::typed::{self, Typed};
use crate::agenda::Item;
use crate::rules::{Diary, Entry, EventId, Window, describes, wording};
use crate::settings::Options;
use crate::store::events;
use crate::turn::Turn;

pub struct Occasion<'a> {
    pub activity: &'a str,
    pub date: &'a Typed,
    pub time: Option<&'a Typed>,
    pub event_id: Option<EventId>,
    pub repeat_until: Option<&'a Typed>,
}

impl Occasion<'_> {
    /// Takes the workspace's lock. Returns a turn that knows them, the first of them, and all.
    pub async fn find(
        &self,
        call: &mut Call,
        options: &Options,
    ) -> Result<(Turn, Entry, Vec<Entry>)> {
        call.lock_workspace().await?;
        if let Some(id) = self.event_id {
            events::get(&mut call.tx, id).await?;
        }
        let (day, zone) = (typed::date("date", self.date)?, call.zone());
        let window = Window::new(zone.midnight(day), zone.midnight(day + Days::new(1)));
        let turn = Turn::begin(&mut call.tx, options, &[window], call.now).await?;
        let first = self.pick(&turn.world.diary, window.from)?.clone();
        let Some(until) = self.repeat_until else { return Ok((turn, first.clone(), vec![first])) };

        let all = repeats(call, &first, day, typed::date("repeat_until", until)?).await?;
        let windows: Vec<_> =
            all.iter().map(|it| Window::starting(it.event_id, it.occurrence.start)).collect();
        Ok((Turn::begin(&mut call.tx, options, &windows, call.now).await?, first, all))
    }

    fn pick<'a>(&self, diary: &'a Diary, midnight: Timestamp) -> Result<&'a Entry> {
        let time = self.time.map(|time| typed::time(time)).transpose()?;
        let that_day: Vec<_> =
            diary.entries.iter().filter(|entry| entry.occurrence.start >= midnight).collect();
        let is_meant = |entry: &&Entry| {
            let label =
                diary.activities.label(entry.task_label.as_deref(), &entry.occurrence.title);
            let label = if label == Task::default() { "" } else { label.as_str() };
            let texts =
                [&entry.occurrence.title, entry.task_label.as_deref().unwrap_or_default(), label];
            let start = diary.zone.wall(entry.occurrence.start).time().with_second(0);
            self.event_id
                .map_or_else(|| describes(self.activity, &texts), |id| id == entry.event_id)
                && time.is_none_or(|time| time.with_second(0) == start)
        };
        let meant: Vec<_> = that_day.iter().copied().filter(is_meant).collect();
        let (problem, candidates) = match meant[..] {
            [only] => return Ok(only),
            [] if self.event_id.is_some() => {
                ("That event is not on the calendar then".into(), that_day)
            }
            [] => (format!("No event on that day matches {}", quoted(self.activity)), that_day),
            _ => (
                format!("More than one event on that day matches {}", quoted(self.activity)),
                meant,
            ),
        };
        let named = |entry: &&Entry| {
            format!(
                "{} at {}",
                quoted(&entry.occurrence.title),
                diary.zone.wall(entry.occurrence.start).format("%H:%M")
            )
        };
        let message = match listed(candidates.iter().map(named)) {
            none if none.is_empty() => {
                format!("{problem}, so nobody was asked. That day's calendar is empty.")
            }
            names => format!("{problem}, so nobody was asked. The calendar has {names}."),
        };
        let mut candidates: Vec<_> =
            candidates.iter().take(50).map(|entry| Item::of(entry, diary)).collect();
        Budget::beside(&message).fit(&mut candidates, usize::MAX);
        Err(Refusal::conflict("clarification_needed", message)
            .advising(
                "Ask the person which they mean and send its event_id, or add the event first.",
            )
            .with("candidates", candidates))
    }
}

async fn repeats(
    call: &mut Call,
    first: &Entry,
    day: NaiveDate,
    until: NaiveDate,
) -> Result<Vec<Entry>> {
    let (event, zone) = (events::get(&mut call.tx, first.event_id).await?, call.zone());
    if until < day {
        return Err(Refusal::invalid("repeat_until", "must not be before the first day"));
    }
    if !event.series.repeats() {
        return Err(Refusal::invalid(
            "repeat_until",
            "is for an event that repeats, and this one does not",
        ));
    }
    let (from, to) = (first.occurrence.start, zone.midnight(until + Days::new(1)));
    let all: Vec<_> = event.entries_since(&zone, from, from, to).take(Runs::MOST + 1).collect();
    let Some([last, _]) = all.get(Runs::MOST - 1..) else { return Ok(all) };
    let message = format!(
        "Standing cover is for at most {} runs at a time. Ask up to {}, and again from then.",
        Runs::MOST,
        wording::day(last.occurrence.start, &zone)
    );
    Err(Refusal::limit_reached(Runs::MOST, message)
        .with("repeat_until", zone.wall(last.occurrence.start).date()))
}
