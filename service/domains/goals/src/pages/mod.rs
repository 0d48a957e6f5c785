//! Goals' pages. Their forms name the operations; nothing here writes.

mod setup;
mod words;

use std::fmt::Display;

use askama::Template;
use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Cursor};
use carryover_kernel::{Call, Result, Timestamp};
use carryover_view::{Form, Page, Screen, Visit, history_page, parts};

use self::setup::Setup;
pub use self::setup::connecting;
use self::words::{has_passed, silences};
use super::app::CONTROLLER;
use super::guidance::{opening_prompt, resuming_prompt};
use super::rules::{Client, Goal, Phase, Question, Standing, Status};
use super::store;

const PLAN_HINT: &str = "One item on each line. If one must wait for another, write “after:” and that one's title on the line below it.";
const LABEL_HINT: &str =
    "One word, such as your project's name. A terminal's hooks serve the goals with their label.";

pub fn all() -> Vec<Page> {
    vec![
        Page::at("/goals", list),
        Page::at("/goals/{id}", one),
        Page::at("/goals/{id}/history", whole_timeline),
        Page::at("/goals/{id}/edit", edit),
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
    setup: Setup,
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
    let (setup, now) = (Setup::for_goal(call, goal), call.now);
    Screen::new(goal.title(), &GoalPage { visit, goal, phases, older, timeline, setup, now })
}

impl GoalPage<'_> {
    /// Each question has a form of its own, so that no answer can end up under another.
    fn answering(&self, question: &Question) -> Form<'_> {
        let form = self.visit.forms.form(format!("answer-{}", question.digest()), "answer_goal");
        form.with("goal_id", self.goal.id).with("digest", question.digest()).quoting(&question.text)
    }

    fn form(&self, id: impl Display, operation: &'static str) -> Form<'_> {
        self.visit.forms.form(id, operation).with("goal_id", self.goal.id)
    }
}

#[derive(Template)]
#[template(path = "edit.html")]
struct EditPage<'a> {
    visit: &'a Visit,
    goal: &'a Goal,
}

async fn edit(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let goal = &store::get(&mut call.tx, visit.id("goal")?).await?;
    Screen::new(format!("Edit {}", goal.title()), &EditPage { visit, goal })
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

impl Goal {
    pub fn path(&self) -> String {
        format!("/goals/{}", self.id)
    }

    fn form<'a>(&self, visit: &'a Visit, operation: &'static str) -> Form<'a> {
        visit.forms.form(operation, operation).with("goal_id", self.id)
    }
}
