//! Importing a file, at once or after a preview. Either all of it goes in or none.

use carryover_kernel::history::Event;
use carryover_kernel::input::{Attachment, Nothing};
use carryover_kernel::text::{counted, quoted};
use carryover_kernel::{Call, Digest, Refusal, Reply, Result, Text};
use carryover_view::upload;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{With, with};
use crate::change::Change;
use crate::import::{Answers, Columns, Contents, Preview, Question, Report};
use crate::intake::{self, File, Outcome, Pass, go_through};
use crate::money::Currency;
use crate::results::State;
use crate::rules::Deed;
use crate::spelling::{DateOrder, DecimalMark};
use crate::store::uploads;

#[derive(Deserialize, JsonSchema)]
pub struct Upload {
    /// The file's name, which becomes the source of rows that give none.
    name: Text<255>,
    /// An OCDS release or record package, or CSV. Up to 20 MB.
    #[schemars(extend("contentMediaType" = "text/*"))]
    content: Option<String>,
    /// In place of content: an .xlsx or .ods workbook, or a text file in any encoding.
    file: Option<Attachment>,
    #[serde(flatten)]
    answers: GivenAnswers,
}

#[derive(Deserialize, JsonSchema)]
struct GivenAnswers {
    date_order: Option<DateOrder>,
    decimal_mark: Option<DecimalMark>,
    /// A code such as GBP.
    currency: Option<Text<60>>,
    /// The name of the column that holds a field, or "-" if none does. It is remembered for this header.
    columns: Option<Columns>,
    /// Which of a workbook's sheets to read.
    sheet: Option<Text<255>>,
}

impl GivenAnswers {
    fn over(self, earlier: Answers) -> Result<Answers> {
        let mut columns = earlier.columns;
        columns.extend(self.columns.unwrap_or_default());
        Ok(Answers {
            date_order: self.date_order.or(earlier.date_order),
            decimal_mark: self.decimal_mark.or(earlier.decimal_mark),
            currency: Currency::from_input(self.currency.as_deref())?.or(earlier.currency),
            columns,
            sheet: self.sheet.map(String::from).or(earlier.sheet),
        })
    }
}

impl Upload {
    fn into_file(self) -> Result<File> {
        let file = self.file.map(|file| file.into_bytes(Attachment::FIELD)).transpose()?;
        let contents = match (self.content, file) {
            (Some(text), None) => Contents::Text(text.into()),
            (None, Some(bytes)) if upload::is_document(&bytes) => Contents::Workbook(bytes.into()),
            (None, Some(bytes)) => Contents::Text(
                upload::decode(&bytes)
                    .map_err(|why| Refusal::invalid(Attachment::FIELD, why))?
                    .into(),
            ),
            (None, None) => {
                return Err(Refusal::invalid(
                    "content",
                    "is required, or a file that is not empty",
                ));
            }
            (Some(_), Some(_)) => {
                return Err(Refusal::invalid(Attachment::FIELD, "cannot be given with content"));
            }
        };
        let answers = self.answers.over(Answers::default())?;
        Ok(File { name: self.name.into(), contents, answers, was_previewed: false })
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
    file.answers = answers.over(file.answers)?;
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
    let (preview, contents) =
        waiting.filter(|(preview, _)| preview.digest == *digest).ok_or_else(|| {
            Refusal::conflict(
                "upload_changed",
                "That preview is no longer the one that waits, so nothing was imported.",
            )
        })?;
    let is_current = preview.revision == change.desk.revision
        && preview.time_zone.is_none_or(|zone| zone == change.call.zone().name());
    let Preview { name, answers, report, .. } = preview;
    Ok((File { name, contents, answers, was_previewed: report.is_some() }, is_current))
}

async fn hold(mut change: Change<'_>, file: File) -> Result<Reply<With<Previewed>>> {
    intake::check_size(&file)?;
    // Before it is read, so that the memory that each takes is not needed at once.
    uploads::put_file(&mut change.call.tx, file.contents.clone()).await?;
    let (name, revision) = (quoted(&file.name), change.desk.revision);
    let (summary, report, layout, questions) =
        match go_through(&mut change, &file, Pass::Dry).await? {
            Ok(Outcome { report, layout, .. }) => {
                (format!("Previewed {name}: {report}"), Some(report), layout, Vec::new())
            }
            Err(questions) => {
                let raised = counted(questions.len(), "question");
                (format!("Previewed {name}, which raises {raised}"), None, None, questions)
            }
        };
    let File { name, contents, mut answers, .. } = file;
    if let Some(layout) = &layout {
        answers.columns.clone_from(&layout.chosen);
    }
    let of_file = Digest::of(contents.bytes());
    let digest = Digest::of(serde_json::json!([name, of_file, answers, revision]).to_string());
    let time_zone = Some(change.call.zone().name().to_owned());
    let preview = Preview { name, digest, revision, time_zone, answers, questions, report, layout };
    uploads::put_preview(&mut change.call.tx, &preview);
    let summary = format!("{summary}; nothing is imported yet.");
    change.call.record(Event::new(&summary));
    Ok(with(Previewed { preview }, Reply::new(summary, change.finish())))
}

async fn carry_out(mut change: Change<'_>, file: File) -> Result<Reply<With<Report>>> {
    let outcome = go_through(&mut change, &file, Pass::Saving).await?;
    let Outcome { report, currency, .. } = outcome.map_err(unanswered)?;
    change.desk.currency = change.desk.currency.or(currency);
    let summary = format!("Imported {}: {report}.", quoted(&file.name));
    if report.added + report.changed == 0 {
        change.call.record(Event::new(&summary));
        return Ok(with(report, Reply::new(summary, change.finish())));
    }
    change.desk.revise();
    Ok(with(
        report,
        change.conclude(Deed::Imported, summary, Some(Digest::of(file.contents.bytes()))).await?,
    ))
}

fn unanswered(questions: Vec<Question>) -> Refusal {
    let asked: Vec<_> = questions.iter().map(|each| each.question.as_str()).collect();
    Refusal::conflict("ambiguous_import", format!("Nothing was imported. {}", asked.join(" ")))
        .advising("Send it again with each question's field set to one of its answers; columns takes one for each field.")
        .with("questions", questions)
}
