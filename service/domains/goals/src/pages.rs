//! Goals' pages. Their forms name the operations; nothing here writes.

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Result, Timestamp};
use carryover_view::{Form, Page, Screen, Visit, history_page, parts};

use super::app::CONTROLLER;
use super::guidance::{opening_prompt, resuming_prompt};
use super::rules::{Attention, Goal, Phase, PhaseStatus, Question, Standing, Status, WakeState};
use super::store;

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/goals", list),
        Page::at("/goals/{id}", one),
        Page::at("/goals/{id}/history", whole_timeline),
        Page::at("/goals/{id}/stop", stop),
        Page::at("/goals/{id}/delete", delete),
    ]
}

#[derive(Template)]
#[template(path = "list.html")]
struct ListPage<'a> {
    visit: &'a Visit,
    goals: Vec<Goal>,
    older: Option<Cursor>,
    has_sample: bool,
}

async fn list(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let paging = visit.paging();
    let goals =
        store::list(&mut call.tx, paging.position()?.unwrap_or_default(), paging.rows()).await?;
    let (goals, older) = paging.by_count(goals, |goal| Before(goal.touched_at, goal.id.uuid()));
    let has_sample = store::sample(&mut call.tx).await?.is_some();
    Screen::new("Goals", &ListPage { visit, goals, older, has_sample })
}

#[derive(Template)]
#[template(path = "goal.html")]
struct GoalPage<'a> {
    visit: &'a Visit,
    goal: &'a Goal,
    /// Newest first.
    phases: Vec<Phase>,
    older: Option<Cursor>,
    timeline: Vec<Entry>,
    now: Timestamp,
}

async fn one(call: &mut Call, visit: &Visit) -> Result<Screen> {
    const ENTRIES_SHOWN: i64 = 12;
    let goal = &store::get(&mut call.tx, visit.id("goal")?).await?;
    let paging = visit.paging();
    let phases =
        store::phases(&mut call.tx, goal, paging.position()?.unwrap_or(i32::MAX), paging.rows())
            .await?;
    let (phases, older) = paging.by_count(phases, |phase| phase.number - 1);
    let timeline = history::latest(&mut call.tx, goal.id, ENTRIES_SHOWN).await?;
    Screen::new(goal.title(), &GoalPage { visit, goal, phases, older, timeline, now: call.now })
}

impl GoalPage<'_> {
    /// Each question has a form of its own, so that no answer can end up under another.
    fn answering(&self, question: &Question) -> Form<'_> {
        let form = self.visit.forms.form(format!("answer-{}", question.digest()), "answer_goal");
        form.with("goal_id", self.goal.id).with("digest", question.digest()).quoting(&question.text)
    }

    /// What has become of the wake, and what the person can do about it.
    fn wake_news(&self) -> Option<&'static str> {
        let has_view = self.goal.controller.as_ref().is_some_and(|view| view.is_live(self.now));
        Some(match self.goal.work.wake.as_ref()?.state {
            WakeState::Pending | WakeState::Leased if has_view => {
                "The view in the chat is about to nudge the assistant."
            }
            WakeState::Pending | WakeState::Leased => {
                "No open chat is showing this goal's view. Go back to that chat and the nudge is sent, or \
                 paste the prompt below into any assistant."
            }
            WakeState::Dispatching => {
                "The message may not have arrived, and it is never resent by itself. If the chat does not \
                 show it, use Nudge again."
            }
            WakeState::Delivered => {
                "The chat accepted the message, and the assistant has not picked it up yet. If it does not, \
                 use Nudge again."
            }
        })
    }
}

#[derive(Template)]
#[template(path = "end.html")]
struct EndPage<'a> {
    visit: &'a Visit,
    goal: &'a Goal,
    deletes: bool,
}

async fn stop(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let goal = &store::get(&mut call.tx, visit.id("goal")?).await?;
    Screen::new(format!("Stop {}", goal.title()), &EndPage { visit, goal, deletes: false })
}

async fn delete(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let goal = &store::get(&mut call.tx, visit.id("goal")?).await?;
    Screen::new(format!("Delete {}", goal.title()), &EndPage { visit, goal, deletes: true })
}

async fn whole_timeline(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let goal = store::get(&mut call.tx, visit.id("goal")?).await?;
    history_page(call, visit, goal.id, &goal.title(), goal.sample, &goal.path()).await
}

/// What the templates ask of a goal.
impl Goal {
    pub fn path(&self) -> String {
        format!("/goals/{}", self.id)
    }

    fn form<'a>(&self, visit: &'a Visit, operation: &'static str) -> Form<'a> {
        visit.forms.form(operation, operation).with("goal_id", self.id)
    }

    fn state(&self) -> &'static str {
        match self.status() {
            Status::Active => "Under way",
            Status::NeedsAttention => "Needs you",
            Status::Finished => "Finished",
            Status::Stopped => "Stopped",
        }
    }

    fn headline(&self) -> String {
        match (&self.work.standing, &self.work.wake, &self.work.open_phase) {
            (Standing::Finished { .. }, ..) => "Finished, with evidence",
            (Standing::Stopped { .. }, ..) => "Stopped unfinished",
            (Standing::NeedsAttention(Attention::Question), ..) => "The assistant has a question",
            (Standing::NeedsAttention(Attention::WakeUnconsumed), ..) => "No assistant carried on",
            (Standing::NeedsAttention(Attention::NoProgress), ..) => {
                "Nudging it brought no progress"
            }
            (Standing::Active { .. }, Some(_), _) => "Waiting for the next turn",
            (Standing::Active { .. }, None, Some(open)) => return excerpt(&open.title, 120),
            (Standing::Active { .. }, None, None) => "Choosing the next phase",
        }
        .into()
    }

    fn tally(&self) -> String {
        let completed = counted(self.work.phases_completed, "phase");
        format!("{completed} completed · turn {}", self.turn.0)
    }
}

impl Phase {
    fn state(&self) -> &'static str {
        match self.status {
            PhaseStatus::Open => "Open",
            PhaseStatus::Completed => "Completed",
            PhaseStatus::Abandoned => "Abandoned",
        }
    }
}
