//! Reviewing a draft, and getting it out once it is confirmed.

use askama::Template;
use carryover_kernel::approvals::{self, Approval, Standing};
use carryover_kernel::{Call, Refusal, Result};
use carryover_view::{Download, Screen, Visit, escape, parts};

use super::differences::{self, Difference};
use super::runner::Runner;
use crate::rules::{Briefing, Draft, Note, Passage, Section, Status};
use crate::store::{briefings, sources};

#[derive(Template)]
#[template(path = "review.html")]
struct Review<'a> {
    visit: &'a Visit,
    briefing: &'a Briefing,
    draft: Option<Draft>,
    approval: Option<Approval>,
    /// The draft last confirmed, if this is another one, and how the two differ.
    since: Option<(String, Vec<Difference>)>,
    /// While there is no draft: the sources as they are, so that several taps need only one new one.
    preview: Vec<Section>,
    runner: Runner<'a>,
}

pub async fn review(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let briefing = &briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let (tx, work) = (&mut call.tx, &briefing.work);
    let draft = briefings::draft(tx, briefing.id, work.draft.as_ref()).await?;
    let approval = approvals::of(tx, briefing.id).await?;
    let earlier = briefings::draft(
        tx,
        briefing.id,
        work.last_confirmed.as_ref().filter(|_| approval.is_none()),
    )
    .await?;
    let since = draft
        .as_ref()
        .zip(earlier)
        .map(|(draft, earlier)| (earlier.title.clone(), differences::between(&earlier, draft)));
    let mut preview = Vec::new();
    for item in work.items.iter().filter(|_| draft.is_none() && briefing.status == Status::Active) {
        let source = sources::get(tx, &item.source_id, None).await?;
        preview.push(Section::of(&source, Note::read(&source.content).passages));
    }
    let runner = Runner::of(briefing, call, visit);
    Screen::new(
        format!("Review {}", briefing.title),
        &Review { visit, briefing, draft, approval, since, preview, runner },
    )
}

/// The passages that are hidden, or else those with a caution.
fn marked(sections: &[Section], hidden: bool) -> Vec<(&Section, &Passage)> {
    let all =
        sections.iter().flat_map(|section| section.passages.iter().map(move |it| (section, it)));
    all.filter(|(_, it)| if hidden { !it.is_shown() } else { it.caution.is_some() }).collect()
}

#[derive(Template)]
#[template(path = "print.html")]
struct Print<'a> {
    briefing: &'a Briefing,
    draft: &'a Draft,
}

pub async fn print(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let (briefing, draft) = confirmed(call, visit).await?;
    Screen::new(&draft.title, &Print { briefing: &briefing, draft: &draft })
}

pub async fn download(call: &mut Call, visit: &Visit) -> Result<Download> {
    let (briefing, draft) = confirmed(call, visit).await?;
    let file_name = format!("{}.md", escape::file_stem(&draft.title, briefing.sample));
    Ok(Download {
        file_name,
        media_type: "text/markdown; charset=utf-8",
        contents: draft.text.into(),
    })
}

/// The draft, only while a yes to those very bytes stands.
async fn confirmed(call: &mut Call, visit: &Visit) -> Result<(Briefing, Draft)> {
    let briefing = briefings::get(&mut call.tx, visit.id("briefing")?).await?;
    let draft = briefings::draft(&mut call.tx, briefing.id, briefing.work.draft.as_ref()).await?;
    match draft.zip(approvals::of(&mut call.tx, briefing.id).await?) {
        Some((draft, approval))
            if briefing.status == Status::Completed
                && approval.standing(&draft.digest, call.now) == Standing::Used =>
        {
            Ok((briefing, draft))
        }
        _ => {
            let message = format!(
                "No confirmation stands, so there is nothing to hand out: {} {}.",
                briefing.named(),
                briefing.standing()
            );
            Err(Refusal::conflict("not_confirmed", message))
        }
    }
}
