//! Taking a notice out of the inbox.

use carryover_kernel::history::Event;
use carryover_kernel::notices::{self, NoticeId};
use carryover_kernel::text::named;
use carryover_kernel::{Call, Effect, Operation, Refusal, Reply, Result, Scope};
use schemars::JsonSchema;
use serde::Deserialize;

pub fn dismiss_notice() -> Operation {
    let description = "Take a notice out of needs_you, for everyone in the workspace. Call it only once the \
                       person has heard the notice and asks you to.";
    Operation::declare("dismiss_notice", Effect::Replaces, description)
        .titled("Dismiss a notice")
        .within(Scope::Adaptive)
        .safe_to_repeat()
        .even_when_full()
        .run(dismiss)
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    notice_id: NoticeId,
}

async fn dismiss(call: &mut Call, Which { notice_id }: Which) -> Result<Reply<()>> {
    let notice = notices::lock(&mut call.tx, notice_id).await?;
    let notice = notice.filter(|notice| call.caller.reach.includes(&notice.domain));
    let notice = notice.ok_or_else(|| {
        Refusal::missing("There is no such notice. Its cause may have been mended.")
    })?;
    let about = named(&notice.title, notice.sample);
    if notice.dismissed_at.is_some() {
        return Ok(Reply::new(format!("The notice about {about} was dismissed already."), ()));
    }
    notices::dismiss(&mut call.tx, notice_id, call.now);
    let summary = format!("Dismissed the notice about {about}.");
    let caveat = if call.caller.is_owner() {
        ""
    } else {
        " An assistant did this, so the person may not have seen it."
    };
    let event = Event::new(format!("{summary}{caveat}")).about(notice.subject_id);
    // Bad news stays on record. The rest may be someone's message, which must not outlive its wiping.
    call.record(if notice.is_mild { event } else { event.quoting(&notice.text) });
    Ok(Reply::new(summary, ()))
}
