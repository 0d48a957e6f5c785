//! Goals, their ended phases and their turns.

mod searched;

use carryover_kernel::history::{self, Event};
use carryover_kernel::jobs::{Job, Lane};
use carryover_kernel::paging::Before;
use carryover_kernel::{Call, Interface, Named, Refusal, Result, Sql, Timestamp, Tx};
use chrono::TimeDelta;
pub use searched::SEARCHED;
use serde::de::DeserializeOwned;
use sqlx::postgres::PgRow;
use sqlx::types::Json;
use sqlx::{FromRow, Row};

use super::rules::{Attention, Change, Goal, GoalId, Label, Phase, PhaseId, Turn, WakeId};
use super::sample::STAND_IN;

/// Falls due at a goal's deadline.
pub static WATCHDOG: Job = Job {
    kind: "goal_deadline",
    actor: "Watchdog",
    patience: TimeDelta::seconds(1),
    lane: Lane::Timer,
    at_once: 20,
};

macro_rules! select_goals_where {
    ($($rest:literal),+) => {
        concat!(
            "SELECT id, invocation_key, text, label, recovery_seconds, sample, turn, work, brief, controller,
                    terminals, touched_at
             FROM goals WHERE workspace_id = $1 AND ",
            $($rest),+
        )
    };
}

macro_rules! select_phases_where {
    ($rest:literal) => {
        concat!(
            "SELECT id, number, title, last_checkpoint, status, ending, check_result FROM goal_phases
             WHERE workspace_id = $1 AND goal_id = $2 AND ",
            $rest
        )
    };
}

pub fn found(goal: Option<Goal>) -> Result<Goal> {
    goal.ok_or_else(|| Refusal::not_found("goal"))
}

pub async fn get(tx: &mut Tx, id: GoalId) -> Result<Goal> {
    found(tx.optional(Sql::new(select_goals_where!("id = $2")).bind(id)).await?)
}

pub async fn get_by_key(tx: &mut Tx, key: &str) -> Result<Goal> {
    found(
        tx.optional(Sql::new(select_goals_where!("invocation_key = $2")).bind(key.to_owned()))
            .await?,
    )
}

pub fn lock(id: GoalId) -> Sql {
    Sql::new(select_goals_where!("id = $2 FOR NO KEY UPDATE")).bind(id)
}

pub fn lock_by_key(key: &str) -> Sql {
    Sql::new(select_goals_where!("invocation_key = $2 FOR NO KEY UPDATE")).bind(key.to_owned())
}

/// The open goals with that label, in the order in which they were started. `$2` is the label.
macro_rules! select_labelled {
    ($locking:literal) => {
        select_goals_where!(
            "label = $2 AND status IN ('active', 'needs_attention') ORDER BY id LIMIT 50",
            $locking
        )
    };
}

pub async fn labelled(tx: &mut Tx, label: Label) -> Result<Vec<Goal>> {
    tx.all(Sql::new(select_labelled!("")).bind(Named(label))).await
}

pub async fn lock_labelled(tx: &mut Tx, label: Label) -> Result<Vec<Goal>> {
    tx.all(Sql::new(select_labelled!(" FOR NO KEY UPDATE")).bind(Named(label))).await
}

pub async fn count(tx: &mut Tx) -> Result<usize> {
    tx.count(Sql::new("SELECT count(*) FROM goals WHERE workspace_id = $1")).await
}

/// Last touched first.
pub async fn list(tx: &mut Tx, Before(at, id): Before, rows: i64) -> Result<Vec<Goal>> {
    let query = select_goals_where!(
        "(touched_at, id) < ($2, $3) ORDER BY touched_at DESC, id DESC LIMIT $4"
    );
    tx.all(Sql::new(query).bind(at).bind(id).bind(rows)).await
}

pub const COUNT_ACTIVE: &str =
    "SELECT count(*) FROM goals WHERE workspace_id = $1 AND status = 'active'";

/// Last touched first.
pub async fn active(tx: &mut Tx, rows: i64) -> Result<Vec<Goal>> {
    let query = select_goals_where!("status = 'active' ORDER BY touched_at DESC LIMIT $2");
    tx.all(Sql::new(query).bind(rows)).await
}

#[derive(FromRow)]
pub struct Stalled {
    pub id: GoalId,
    /// Only its start.
    pub text: String,
    pub sample: bool,
    pub turn: i64,
    pub attention: Named<Attention>,
    pub question: Option<String>,
    pub touched_at: Timestamp,
}

pub const COUNT_NEEDING_ATTENTION: &str =
    "SELECT count(*) FROM goals WHERE workspace_id = $1 AND status = 'needs_attention'";

/// Last touched first.
pub async fn needing_attention(tx: &mut Tx, rows: i64) -> Result<Vec<Stalled>> {
    tx.all(Sql::new(
        "SELECT id, left(text, 200) AS text, sample, turn, work #>> '{standing,needs_attention}' AS attention,
                left(work #>> '{question,text}', 200) AS question, touched_at
         FROM goals WHERE workspace_id = $1 AND status = 'needs_attention' ORDER BY touched_at DESC LIMIT $2",
    ).bind(rows))
    .await
}

pub async fn sample(tx: &mut Tx) -> Result<Option<GoalId>> {
    tx.value(Sql::new("SELECT id FROM goals WHERE workspace_id = $1 AND sample")).await
}

/// Stores the goal together with its deadline's job, and returns what the history should say.
pub fn save(tx: &mut Tx, goal: &mut Goal, change: Change, now: Timestamp) -> Vec<Event> {
    if !change.events.is_empty() {
        goal.touched_at = now;
    }
    let status = Named(goal.status());
    let Goal {
        id,
        invocation_key,
        text,
        label,
        recovery_seconds,
        sample,
        turn,
        work,
        brief,
        controller,
        terminals,
        touched_at,
    } = goal.clone();
    let upsert = Sql::new(
        "INSERT INTO goals (workspace_id, id, invocation_key, sample, text, label, recovery_seconds,
                            status, turn, work, brief, controller, terminals, touched_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
         ON CONFLICT (workspace_id, id)
         DO UPDATE SET text = $5, label = $6, recovery_seconds = $7, status = $8, turn = $9, work = $10,
                       brief = $11, controller = $12, terminals = $13, touched_at = $14",
    );
    let upsert =
        upsert.bind(id).bind(invocation_key).bind(sample).bind(text).bind(label.map(Named));
    let upsert = upsert.bind(recovery_seconds).bind(status).bind(turn.0).bind(Json(work));
    let upsert = upsert.bind(unless_empty(brief)).bind(controller.map(Json));
    tx.stage(upsert.bind(unless_empty(terminals)).bind(touched_at));
    WATCHDOG.schedule(tx, id, goal.deadline(), now);

    if let Some(Phase { id: phase_id, number, title, last_checkpoint, status, ending, check }) =
        change.ended_phase
    {
        let insert = Sql::new(
            "INSERT INTO goal_phases (workspace_id, goal_id, number, id, title, last_checkpoint, status,
                                      ending, check_result)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        );
        let insert = insert.bind(id).bind(number).bind(phase_id).bind(title);
        tx.stage(
            insert.bind(last_checkpoint).bind(Named(status)).bind(ending).bind(check.map(Json)),
        );
    }
    change.events.into_iter().map(|event| event.about(id)).collect()
}

fn unless_empty<T: Default + PartialEq>(value: T) -> Option<Json<T>> {
    (value != T::default()).then_some(Json(value))
}

pub fn save_in(call: &mut Call, goal: &mut Goal, change: Change) {
    let is_scripted =
        goal.sample && call.caller.is_browser && call.caller.interface == Interface::Mcp;
    save_as(call, goal, change, is_scripted.then_some(STAND_IN));
}

pub fn save_as(call: &mut Call, goal: &mut Goal, change: Change, stand_in: Option<&'static str>) {
    if !change.events.is_empty()
        && let Some(notice) = crate::notices::of_ending(goal, stand_in.unwrap_or(&call.caller.name))
    {
        notice.raise(&mut call.tx, call.now);
    }
    for event in save(&mut call.tx, goal, change, call.now) {
        call.record(event.acted_by(stand_in));
    }
}

/// For a controller that only says that it is still there.
pub fn save_lease(tx: &mut Tx, goal: &Goal) {
    let update = "UPDATE goals SET controller = $3 WHERE workspace_id = $1 AND id = $2";
    tx.stage(Sql::new(update).bind(goal.id).bind(goal.controller.clone().map(Json)));
}

/// Up to `rows` phases, from the one numbered `newest` backwards.
pub async fn phases(tx: &mut Tx, goal: &Goal, newest: i32, rows: i64) -> Result<Vec<Phase>> {
    let open = goal.work.open_phase.clone().filter(|open| open.number <= newest);
    let query = Sql::new(select_phases_where!("number <= $3 ORDER BY number DESC LIMIT $4"));
    let ended =
        tx.all(query.bind(goal.id).bind(newest).bind(rows - i64::from(open.is_some()))).await?;
    Ok(open.map(Phase::from).into_iter().chain(ended).collect())
}

pub async fn phase(tx: &mut Tx, goal: &Goal, id: PhaseId) -> Result<Phase> {
    if let Some(open) = goal.work.open_phase.as_ref().filter(|open| open.id == id) {
        return Ok(open.clone().into());
    }
    let ended =
        tx.optional(Sql::new(select_phases_where!("id = $3")).bind(goal.id).bind(id)).await?;
    ended.ok_or_else(|| {
        Refusal::missing("This goal has no such phase, so nothing was saved.")
            .advising("It may be another goal's. ui_goal_phase_state_v055 lists this one's.")
    })
}

pub fn save_turn(tx: &mut Tx, goal: &Goal, wake: WakeId) {
    let insert =
        "INSERT INTO goal_turns (workspace_id, goal_id, wake_id, turn) VALUES ($1, $2, $3, $4)";
    tx.stage(Sql::new(insert).bind(goal.id).bind(wake).bind(goal.turn.0));
}

/// `None` unless the wake has been consumed.
pub async fn turn_begun_by(tx: &mut Tx, goal: &Goal, wake: WakeId) -> Result<Option<Turn>> {
    let query =
        "SELECT turn FROM goal_turns WHERE workspace_id = $1 AND goal_id = $2 AND wake_id = $3";
    Ok(tx.value(Sql::new(query).bind(goal.id).bind(wake)).await?.map(Turn))
}

/// Takes its phases, turns, deadline and history along.
pub async fn delete(tx: &mut Tx, id: GoalId) -> Result<()> {
    // Run now, so that the rest is read after any change that this had to wait for.
    tx.execute(Sql::new("DELETE FROM goals WHERE workspace_id = $1 AND id = $2").bind(id)).await?;
    WATCHDOG.end(tx, id);
    history::forget(tx, id);
    Ok(())
}

impl FromRow<'_, PgRow> for Goal {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            invocation_key: row.try_get("invocation_key")?,
            text: row.try_get("text")?,
            label: row.try_get::<Option<Named<Label>>, _>("label")?.map(|label| label.0),
            brief: json_if_any(row, "brief")?.unwrap_or_default(),
            terminals: json_if_any(row, "terminals")?.unwrap_or_default(),
            recovery_seconds: row.try_get("recovery_seconds")?,
            sample: row.try_get("sample")?,
            turn: Turn(row.try_get("turn")?),
            work: row.try_get::<Json<_>, _>("work")?.0,
            controller: json_if_any(row, "controller")?,
            touched_at: row.try_get("touched_at")?,
        })
    }
}

impl FromRow<'_, PgRow> for Phase {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            number: row.try_get("number")?,
            title: row.try_get("title")?,
            last_checkpoint: row.try_get("last_checkpoint")?,
            status: row.try_get::<Named<_>, _>("status")?.0,
            ending: row.try_get("ending")?,
            check: json_if_any(row, "check_result")?,
        })
    }
}

fn json_if_any<T: DeserializeOwned>(row: &PgRow, column: &str) -> sqlx::Result<Option<T>> {
    Ok(row.try_get::<Option<Json<T>>, _>(column)?.map(|Json(value)| value))
}
