//! Importing a file, at once or after a preview. Either all of it goes in or none.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, currency_in, with};
use crate::domains::pursuits::change::Change;
use crate::domains::pursuits::import::{
    self, Answers, Context, LARGEST_FILE, Plan, Preview, Question, Report, Trouble,
};
use crate::domains::pursuits::rules::{Deed, check_room, too_many};
use crate::domains::pursuits::sample;
use crate::domains::pursuits::spelling::{DateOrder, DecimalMark};
use crate::domains::pursuits::store::{opportunities, uploads};
use crate::domains::pursuits::views::State;
use crate::kernel::history::Event;
use crate::kernel::input::Nothing;
use crate::kernel::text::{counted, quoted};
use crate::kernel::{Call, Digest, Id, Refusal, Reply, Result, Text};

#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    /// The file's name, which becomes the source of rows that give none.
    name: Text<255>,
    /// An OCDS release or record package, or CSV. Up to 20 MB.
    #[schemars(extend("contentMediaType" = "text/*"))]
    content: String,
    #[serde(flatten)]
    answers: GivenAnswers,
}

/// Each decides only what the file itself leaves open.
#[derive(Deserialize, JsonSchema)]
struct GivenAnswers {
    date_order: Option<DateOrder>,
    decimal_mark: Option<DecimalMark>,
    /// A code such as GBP.
    currency: Option<Text<60>>,
}

struct File {
    name: String,
    content: String,
    answers: Answers,
}

impl GivenAnswers {
    fn over(self, earlier: &Answers) -> Result<Answers> {
        Ok(Answers {
            date_order: self.date_order.or(earlier.date_order),
            decimal_mark: self.decimal_mark.or(earlier.decimal_mark),
            currency: currency_in(self.currency.as_deref())?.or(earlier.currency),
        })
    }
}

impl Upload {
    fn into_file(self) -> Result<File> {
        let answers = self.answers.over(&Answers::default())?;
        Ok(File { name: self.name.into(), content: self.content, answers })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Previewed {
    preview: Preview,
}

pub async fn import(call: &mut Call, upload: Upload) -> Result<Reply<With<Report>>> {
    carry_out(Change::begin(call).await?, upload.into_file()?).await
}

pub async fn preview(call: &mut Call, upload: Upload) -> Result<Reply<With<Previewed>>> {
    hold(Change::begin(call).await?, upload.into_file()?).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Answering {
    digest: Digest,
    #[serde(flatten)]
    answers: GivenAnswers,
}

pub async fn answer(
    call: &mut Call,
    Answering { digest, answers }: Answering,
) -> Result<Reply<With<Previewed>>> {
    let mut change = Change::begin(call).await?;
    let (mut file, _) = take_waiting(&mut change, &digest).await?;
    file.answers = answers.over(&file.answers)?;
    hold(change, file).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Confirm {
    digest: Digest,
}

pub async fn confirm(call: &mut Call, Confirm { digest }: Confirm) -> Result<Reply<With<Report>>> {
    let mut change = Change::begin(call).await?;
    let (file, is_current) = take_waiting(&mut change, &digest).await?;
    if !is_current {
        let message = "Something has changed since this preview, so nothing was imported. Preview the file again.";
        return Err(Refusal::conflict("upload_changed", message).advising("Call answer_import."));
    }
    carry_out(change, file).await
}

pub async fn discard(call: &mut Call, _: Nothing) -> Result<Reply<State>> {
    let change = Change::begin(call).await?;
    let Some((preview, _)) = uploads::take(&mut change.call.tx).await? else {
        return Ok(Reply::new("No file was waiting.", change.finish()));
    };
    let summary = format!("Discarded {} without importing it.", quoted(&preview.name));
    change.call.record(Event::new(&summary));
    Ok(Reply::new(summary, change.finish()))
}

/// Also says whether its report would still be the same.
async fn take_waiting(change: &mut Change<'_>, digest: &Digest) -> Result<(File, bool)> {
    let waiting = uploads::take(&mut change.call.tx).await?;
    let (preview, content) =
        waiting.filter(|(preview, _)| preview.digest == *digest).ok_or_else(|| {
            Refusal::conflict(
                "upload_changed",
                "That preview is no longer the one that waits, so nothing was imported.",
            )
        })?;
    let is_current = preview.revision == change.desk.revision
        && preview.time_zone.is_none_or(|zone| zone == change.call.zone().name());
    Ok((File { name: preview.name, content, answers: preview.answers }, is_current))
}

async fn hold(mut change: Change<'_>, file: File) -> Result<Reply<With<Previewed>>> {
    let (name, revision) = (quoted(&file.name), change.desk.revision);
    let (file, planned) = plan(&mut change, file).await?;
    let (summary, report, questions) = match planned {
        Ok(Plan { report, .. }) => {
            (format!("Previewed {name}: {report}"), Some(report), Vec::new())
        }
        Err(questions) => (
            format!("Previewed {name}, which raises {}", counted(questions.len(), "question")),
            None,
            questions,
        ),
    };
    let File { name, content, answers } = file;
    let digest =
        Digest::of(serde_json::json!([name, Digest::of(&content), answers, revision]).to_string());
    let time_zone = Some(change.call.zone().name().to_owned());
    let preview = Preview { name, digest, revision, time_zone, answers, questions, report };
    uploads::put(&mut change.call.tx, &preview, content);
    let summary = format!("{summary}; nothing is imported yet.");
    change.call.record(Event::new(&summary));
    Ok(with(Previewed { preview }, Reply::new(summary, change.finish())))
}

async fn carry_out(mut change: Change<'_>, file: File) -> Result<Reply<With<Report>>> {
    let (file, planned) = plan(&mut change, file).await?;
    let plan = planned.map_err(unanswered)?;
    change.desk.currency = change.desk.currency.or_else(|| plan.commonest_currency());
    let Plan { writes, report } = plan;
    opportunities::save_imported(&mut change.call.tx, writes).await?;
    let summary = format!("Imported {}: {report}.", quoted(&file.name));
    if report.added + report.changed == 0 {
        change.call.record(Event::new(&summary));
        return Ok(with(report, Reply::new(summary, change.finish())));
    }
    change.desk.revise();
    Ok(with(report, change.conclude(Deed::Imported, summary, Some(Digest::of(file.content)))))
}

/// Hands the file back, with its plan or with the questions that must be answered first.
async fn plan(change: &mut Change<'_>, file: File) -> Result<(File, Result<Plan, Vec<Question>>)> {
    sample::check_absent(&change.desk)?;
    if file.content.len() > LARGEST_FILE {
        return Err(Refusal::too_large("file", LARGEST_FILE));
    }
    let context = Context {
        file_name: file.name.clone(),
        zone: change.call.zone(),
        usual_currency: change.desk.currency,
        answers: file.answers.clone(),
    };
    // A large file takes long enough to hold up this thread's other requests.
    let reader = tokio::task::spawn_blocking(move || (import::read(&file.content, &context), file));
    let (reading, file) = match reader.await.map_err(Refusal::internal)? {
        (Ok(reading), file) => (reading, file),
        (Err(Trouble::Unclear(questions)), file) => return Ok((file, Err(questions))),
        (Err(Trouble::TooMany), _) => return Err(too_many()),
        (Err(Trouble::Unreadable(why)), _) => {
            return Err(Refusal::unreadable(format!("{why} Nothing was imported."))
                .with("field", "content"));
        }
    };
    let tx = &mut change.call.tx;
    let keys = reading.notices.iter().map(|notice| notice.key.clone()).collect();
    let plan = Plan::new(reading, opportunities::by_key(tx, keys).await?, Id::generate);
    check_room(opportunities::count(tx).await? + plan.report.added)?;
    Ok((file, Ok(plan)))
}

fn unanswered(questions: Vec<Question>) -> Refusal {
    let asked: Vec<_> = questions.iter().map(|each| each.question.as_str()).collect();
    Refusal::conflict("ambiguous_import", format!("Nothing was imported. {}", asked.join(" ")))
        .advising("Send it again with each question's field set to one of its answers.")
        .with("questions", questions)
}
