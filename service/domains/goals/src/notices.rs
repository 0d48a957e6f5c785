//! Someone who has set a goal going takes it to be under way until they hear otherwise.
//! One that stalls or asks something waits in the inbox by itself.

use carryover_kernel::Call;
use carryover_kernel::notices::{Notice, NoticeKind};
use carryover_kernel::text::quoted;

use super::rules::{Goal, Standing};

static ENDED: NoticeKind = NoticeKind { domain: "goals", name: "goal_ended" };

/// `None` while it is open. `by` has just changed it.
pub fn of_ending(goal: &Goal, by: &str) -> Option<Notice> {
    let notice = || ENDED.about(goal.id, &goal.title(), goal.sample, goal.path());
    match &goal.work.standing {
        Standing::Active { .. } | Standing::NeedsAttention(_) => None,
        Standing::Finished { .. } => {
            let open = goal.left_open();
            let despite =
                open.as_ref().map(|open| format!(", with {open} left open")).unwrap_or_default();
            let text = match &goal.work.check {
                Some(check) if check.passed => {
                    format!("It is finished{despite}, and passed its check.")
                }
                _ => format!("{by} says that it is finished{despite}. Look at the evidence."),
            };
            Some(Notice {
                is_mild: open.is_none() && goal.failed_check().is_none(),
                ..notice().saying("Finished", "A goal is finished", text)
            })
        }
        Standing::Stopped { reason } => {
            let text = format!("{by} stopped it unfinished: {}", quoted(reason));
            let notice = notice().saying("Stopped", "A goal was stopped unfinished", text);
            Some(Notice { is_deliberate: true, ..notice })
        }
    }
}

pub fn of_deletion(call: &mut Call, goal: &Goal) {
    if !goal.is_closed() && !goal.sample {
        ENDED.raise_deletion(call, &goal.title());
    }
}
