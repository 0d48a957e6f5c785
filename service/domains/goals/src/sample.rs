//! A fictional goal, as far as the end of its first turn. On its page a scripted model takes it
//! from there, through the real view: see `static/scripted-model.js`.

use carryover_kernel::input::Pasted;
use carryover_kernel::{Call, Refusal, Result};

use super::rules::{Goal, GoalId, NoteChange, NoteText, Phase, PhaseId, WakeId, Wanted, Words};
use super::store;

/// Whom the history credits with what the script and its view do.
pub const STAND_IN: &str = "The sample's script";
const PLAN: &str = "List the packets in all three drawers\nCheck each packet's sow-by date";
/// Short enough to sit through when the script vanishes, and long enough for a wake to be sent.
const RECOVERY_SECONDS: i32 = 8;

pub async fn load(call: &mut Call) -> Result<String> {
    if let Some(id) = store::sample(&mut call.tx).await? {
        return Ok(store::get(&mut call.tx, id).await?.path());
    }
    let words = |text| Words::new(text).map_err(Refusal::internal);
    let (id, now) = (GoalId::generate(), call.now);
    let text = words("Catalogue the Alder Street seed library")?;
    let others = store::count(&mut call.tx).await?;
    let (goal, started) =
        Goal::start(id, format!("sample-{id}"), text, RECOVERY_SECONDS, others, now)?;
    let mut goal = Goal { sample: true, ..goal };

    let planned = goal.plan(goal.turn, &Wanted::all(Pasted::Text(PLAN.into()))?, now)?;
    let title = words("List the packets in all three drawers")?;
    let (_, committed) = goal.commit(goal.turn, PhaseId::generate(), &title, None, now)?;
    let phase = goal
        .work
        .open_phase
        .clone()
        .map(Phase::from)
        .ok_or_else(|| Refusal::internal("no phase"))?;
    let lesson = NoteText::new("The packets in paper bags are members' own. Never move them.");
    let pinned = goal.pin(goal.turn, &NoteChange::Pin(lesson.map_err(Refusal::internal)?), now)?;
    let summary = words("Drawer 1 is listed: 46 packets. Drawers 2 and 3 remain.")?;
    let yielded = goal.yield_phase(goal.turn, &phase, &summary, None, WakeId::generate(), now)?;
    let change = [pinned, committed, planned, started]
        .into_iter()
        .fold(yielded, |all, earlier| all.after(Some(earlier)));
    store::save_as(call, &mut goal, change, Some(STAND_IN));
    Ok(goal.path())
}

pub async fn remove(call: &mut Call) -> Result<bool> {
    let Some(id) = store::sample(&mut call.tx).await? else { return Ok(false) };
    store::delete(&mut call.tx, id).await.map(|()| true)
}
