//! People rely on a confirmed briefing, since they have handed it out.

use carryover_kernel::Call;
use carryover_kernel::notices::{Notice, NoticeKind};

use super::rules::{Briefing, Status};

static UNCONFIRMED: NoticeKind = NoticeKind { domain: "briefings", name: "briefing_unconfirmed" };
static UNSHARED: NoticeKind = NoticeKind { domain: "briefings", name: "briefing_unshared" };

/// For one that was confirmed until `what` changed.
pub fn of_outdating(call: &mut Call, briefing: &Briefing, what: &str) {
    let text = format!(
        "Any copy that you handed out is out of date: {} changed {what}. Bring it up to date and confirm it again.",
        call.caller.name
    );
    raise(call, about(briefing).saying("Outdated", "A confirmed briefing is out of date", text));
}

pub fn of_withdrawal(call: &mut Call, briefing: &Briefing) {
    let text =
        format!("{} withdrew it, so it can no longer be finished or downloaded.", call.caller.name);
    raise(call, about(briefing).saying("Withdrawn", "A briefing was withdrawn", text));
}

pub fn of_unsharing(call: &mut Call, briefing: &Briefing) {
    let text =
        format!("{} ended its link, so those who have it can no longer read it.", call.caller.name);
    let notice = UNSHARED.about(briefing.id, &briefing.title, briefing.sample, briefing.path());
    raise(call, notice.saying("Link ended", "The link to a briefing was ended", text));
}

pub fn of_sharing(call: &mut Call, briefing: &Briefing) {
    UNSHARED.mend(&mut call.tx, briefing.id);
}

pub fn of_confirmation(call: &mut Call, briefing: &Briefing) {
    UNCONFIRMED.mend(&mut call.tx, briefing.id);
}

pub fn of_deletion(call: &mut Call, briefing: &Briefing) {
    if briefing.status != Status::Revoked && !briefing.sample {
        UNCONFIRMED.raise_deletion(call, &briefing.title);
    }
}

fn about(briefing: &Briefing) -> Notice {
    UNCONFIRMED.about(briefing.id, &briefing.title, briefing.sample, briefing.path())
}

fn raise(call: &mut Call, notice: Notice) {
    Notice { is_deliberate: true, ..notice }.raise(&mut call.tx, call.now);
}
