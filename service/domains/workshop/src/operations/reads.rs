//! The reads. Each fits its lists into one tool result, and says when they go on.

use carryover_kernel::history::{self, Entry};
use carryover_kernel::paging::{Before, Budget, Cursor, Paging, summarised};
use carryover_kernel::text::{counted, listed, match_key, named, quoted};
use carryover_kernel::{Call, Refusal, Reply, Result, Sql, Tx};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::results::{FoundPart, NumberedStep, PauseNote, Progress, in_brief, what_goes_back};
use crate::rules::{Label, Note, NoteId, Part, PartId, Photo, Project, ProjectId, Status};
use crate::store::{self, ToResume, photos, tray};

const NOTES: u8 = 5;
/// With the longest step and its project beside it, this much still fits one result.
const DETAIL_BYTES: usize = 24_000;

#[derive(Deserialize, JsonSchema)]
pub struct ResumeBriefing {
    project_id: Option<ProjectId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Briefing {
    project: Progress,
    /// Left out if the project was never paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<PauseNote>,
    /// The newest few on the current step. get_project has them all.
    notes: Vec<Note>,
    /// In a reassembly, the current step's parts in order, and where each lies now.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    put_back: Vec<Part>,
    /// A few, the current step's first. get_project has them all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    photos: Vec<Photo>,
    parts: Vec<Part>,
    /// For more parts, send this with the project's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

impl ResumeBriefing {
    pub fn opening(&self) -> Sql {
        // The handler refuses a cursor that cannot be read.
        let after = self.paging.position().ok().flatten().unwrap_or(PartId::FIRST);
        store::to_resume(self.project_id, after, self.paging.rows(), NOTES.into())
    }
}

pub async fn get_resume_briefing(
    call: &mut Call,
    (ResumeBriefing { project_id, paging }, found): (ResumeBriefing, Option<ToResume>),
) -> Result<Reply<Briefing>> {
    let ToResume { project: whole, parts, mut notes } = found
        .ok_or_else(|| project_id.map_or_else(nothing_unfinished, |_| store::no_such_project()))?;
    paging.position::<PartId>()?;

    let (project, checkpoint) = (Progress::of(&whole), PauseNote::of(&whole));
    // Room is kept for one part, so that paging always moves on.
    let mut budget = Budget::beside(&(&project, &checkpoint, parts.first()));
    let going_back = whole.parts_to_put_back(&tray::to_put_back(&mut call.tx, &whole).await?);
    let (afterword, mut put_back) = (what_goes_back(&going_back), in_brief(going_back));
    let mut photos = whole.photos_to_return_to(photos::of(&mut call.tx, &whole).await?);
    budget.fit(&mut put_back, usize::MAX);
    budget.fit(&mut notes, NOTES.into());
    budget.fit(&mut photos, usize::MAX);
    let beside = (&project, &checkpoint, &notes, &put_back, &photos);
    let (parts, next_cursor) = paging.page(&beside, parts, |part| part.id);
    let summary = summarised(spoken(&whole, checkpoint.as_ref(), &parts), next_cursor.as_ref());
    let briefing = Briefing { project, checkpoint, notes, put_back, photos, parts, next_cursor };
    Ok(Reply::new(summary + &afterword, briefing))
}

fn nothing_unfinished() -> Refusal {
    Refusal::missing("There is no unfinished project in this workspace.")
        .advising("create_project starts one, and list_projects shows the finished ones.")
}

fn spoken(project: &Project, note: Option<&PauseNote>, parts: &[Part]) -> String {
    let mut clauses = vec![format!("{} is {}", project.named(), project.standing())];
    if let Some(note) = note.filter(|_| project.status != Status::Done) {
        clauses.extend(
            note.reason.as_deref().map(|reason| format!("you stopped because {}", quoted(reason))),
        );
        clauses.extend(
            note.next_action
                .as_deref()
                .map(|next| format!("your next action was {}", quoted(next))),
        );
        if note.steps_done_since > 0 {
            let steps = counted(note.steps_done_since, "step");
            clauses.push(format!("you have completed {steps} since writing that note"));
        }
    }
    match project.parts_total {
        0 => {}
        total @ 1..=2 if total == parts.len() => {
            let places = parts.iter().map(|part| format!("{} in {}", part.counted(), part.place()));
            clauses.push(format!("you put {}", listed(places)));
        }
        // Its standing has said how many.
        _ if project.status == Status::Done => {}
        total => clauses.push(format!("the tray holds {}", counted(total, "part"))),
    }
    clauses.join("; ")
}

#[derive(Deserialize, JsonSchema)]
pub struct ListProjects {
    include_archived: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct Projects {
    projects: Vec<Progress>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

pub async fn list_projects(call: &mut Call, input: ListProjects) -> Result<Reply<Projects>> {
    let ListProjects { include_archived, paging } = input;
    let before = paging.position()?.unwrap_or_default();
    let rows =
        store::list(&mut call.tx, include_archived == Some(true), before, paging.rows()).await?;
    let (projects, next_cursor) =
        paging.page(&(), rows, |project| Before(project.touched_at, project.id.uuid()));
    let names = listed(projects.iter().map(|project| named(&project.title, project.sample)));
    let sentence = match projects.len() {
        0 => "There are no projects to list".to_owned(),
        count => format!("Listed {}: {names}", counted(count, "project")),
    };
    Ok(Reply::new(summarised(sentence, next_cursor.as_ref()), Projects { projects, next_cursor }))
}

#[derive(Deserialize, JsonSchema)]
pub struct GetProject {
    project_id: ProjectId,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct WholeProject {
    project: Detail,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<Cursor>,
}

#[derive(Serialize, JsonSchema)]
struct Detail {
    #[serde(flatten)]
    progress: Progress,
    /// On the first page only, if the project was ever paused.
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<PauseNote>,
    /// Likewise: the guide's introduction, tools and parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    steps: Vec<NumberedStep>,
    parts: Vec<Part>,
    photos: Vec<Photo>,
    notes: Vec<Note>,
    history: Vec<Entry>,
}

/// How far each of a project's lists has been read.
#[derive(Serialize, Deserialize)]
struct Bookmark(usize, PartId, NoteId, Before, #[serde(default)] usize);

impl GetProject {
    pub fn opening(&self) -> Sql {
        store::by_id(self.project_id)
    }
}

pub async fn get_project(
    call: &mut Call,
    (GetProject { paging, .. }, found): (GetProject, Option<Project>),
) -> Result<Reply<WholeProject>> {
    let whole = found.ok_or_else(store::no_such_project)?;
    let start = Bookmark(0, PartId::FIRST, NoteId::LAST, Before::default(), 0);
    let Bookmark(step, part, note, entry, photo) = paging.position()?.unwrap_or(start);
    let progress = Progress::of(&whole);
    // Later pages leave the checkpoint out, so that even the longest entry finds room.
    let checkpoint = PauseNote::of(&whole).filter(|_| paging.cursor.is_none());
    let about = match paging.cursor {
        None => store::background(&mut call.tx, whole.id).await?.about,
        Some(_) => None,
    };
    let about = about.map(|about| Budget::beside(&(&progress, &checkpoint)).halved().cut(&about));
    let to_put_back = tray::to_put_back(&mut call.tx, &whole).await?;
    let mut steps: Vec<_> =
        NumberedStep::all_of(&whole, &to_put_back).skip(step).map(fitted).collect();
    let mut photos: Vec<_> =
        photos::of(&mut call.tx, &whole).await?.into_iter().skip(photo).collect();
    let mut parts = tray::page(&mut call.tx, whole.id, part, paging.rows()).await?;
    let mut notes = store::notes(&mut call.tx, whole.id, note, paging.rows()).await?;
    let mut history = history::of(&mut call.tx, whole.id, entry, paging.rows()).await?;

    let (mut budget, limit) = (Budget::beside(&(&progress, &checkpoint, &about)), paging.limit());
    let more = budget.fit(&mut steps, limit)
        | budget.fit(&mut parts, limit)
        | budget.fit(&mut photos, limit)
        | budget.fit(&mut notes, limit)
        | budget.fit(&mut history, limit);
    let next_cursor = more.then(|| {
        Cursor::at(&Bookmark(
            steps.last().map_or(step, |last| last.number),
            parts.last().map_or(part, |last| last.id),
            notes.last().map_or(note, |last| last.id),
            history.last().map_or(entry, Entry::position),
            photo + photos.len(),
        ))
    });
    let summary =
        summarised(format!("{} is {}", whole.named(), whole.standing()), next_cursor.as_ref());
    let project = Detail { progress, checkpoint, about, steps, parts, photos, notes, history };
    Ok(Reply::new(summary, WholeProject { project, next_cursor }))
}

fn fitted(step: NumberedStep) -> NumberedStep {
    let (mut budget, parts) = (Budget::of(DETAIL_BYTES), in_brief(step.parts));
    budget.spend(&parts);
    NumberedStep { detail: step.detail.map(|detail| budget.cut(&detail)), parts, ..step }
}

#[derive(Deserialize, JsonSchema)]
pub struct FindParts {
    query: Label,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundParts {
    pub parts: Vec<FoundPart>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<Cursor>,
}

pub async fn find_parts(
    call: &mut Call,
    FindParts { query, paging }: FindParts,
) -> Result<Reply<FoundParts>> {
    let found = search(&mut call.tx, &query, &paging).await?;
    let place = |FoundPart { part, project_title, sample, .. }: &FoundPart| {
        format!("{} in {} for {}", part.counted(), part.place(), named(project_title, *sample))
    };
    let sentence = match found.parts.as_slice() {
        [] => format!("No stashed part matches {}", quoted(&query)),
        parts => format!("Found {}", listed(parts.iter().map(place))),
    };
    Ok(Reply::new(summarised(sentence, found.next_cursor.as_ref()), found))
}

/// Every word must be in the name, in any order. A plural finds the singular too.
pub async fn search(tx: &mut Tx, query: &Label, paging: &Paging) -> Result<FoundParts> {
    let singular = |key: String| {
        let stem = ["ies", "es", "s"]
            .iter()
            .find_map(|ending| key.strip_suffix(ending).filter(|stem| stem.len() >= 3));
        stem.unwrap_or(&key).to_owned()
    };
    let keys = query.split_whitespace().map(match_key).map(singular).collect();
    let rows =
        tray::find(tx, keys, paging.position()?.unwrap_or(PartId::LAST), paging.rows()).await?;
    let (parts, next_cursor) = paging.page(&(), rows, |found| found.part.id);
    Ok(FoundParts { parts, next_cursor })
}
