//! A project changes only as someone works on it, which its page shows. But it can leave the bench.

use carryover_kernel::Call;
use carryover_kernel::notices::{Notice, NoticeKind};

use super::rules::Project;

static ARCHIVED: NoticeKind = NoticeKind { domain: "workshop", name: "project_archived" };

/// For a project that has just been archived or restored.
pub fn of_archiving(call: &mut Call, project: &Project) {
    if !project.archived {
        return ARCHIVED.mend(&mut call.tx, project.id);
    }
    let notice = ARCHIVED.about(project.id, &project.title, project.sample, project.path());
    let text =
        format!("{} archived it, so it is off the bench. It can be restored.", call.caller.name);
    let notice = notice.saying("Archived", "A project was archived", text);
    Notice { is_deliberate: true, is_mild: true, ..notice }.raise(&mut call.tx, call.now);
}

pub fn of_deletion(call: &mut Call, project: &Project) {
    if !project.archived && !project.sample {
        ARCHIVED.raise_deletion(call, &project.title);
    }
}
