//! Choosing a file of tenders, answering its questions, and reading its preview.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Field, Form, Screen, Visit, parts};

use super::Frame;
use crate::import::{self, Choice, Columns, Layout, NO_COLUMN, Preview, Question};
use crate::rules::Status;
use crate::store::uploads;

const COLUMNS: [(import::Field, &str, &str); 12] = [
    (import::Field::Title, "columns.title", "Title"),
    (import::Field::Buyer, "columns.buyer", "Buyer"),
    (import::Field::Value, "columns.value", "Value"),
    (import::Field::Deadline, "columns.deadline", "Deadline"),
    (import::Field::Time, "columns.time", "Closing time"),
    (import::Field::Reference, "columns.reference", "Reference"),
    (import::Field::Status, "columns.status", "Status"),
    (import::Field::Currency, "columns.currency", "Currency"),
    (import::Field::Effort, "columns.effort_hours", "Effort hours"),
    (import::Field::Chance, "columns.win_chance", "Win chance"),
    (import::Field::Source, "columns.source", "Source or link"),
    (import::Field::Description, "columns.description", "Description"),
];

#[derive(Template)]
#[template(path = "import.html")]
struct Import<'a> {
    frame: Frame<'a>,
    preview: Option<Preview>,
}

pub async fn import(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let preview = uploads::preview(&mut call.tx).await?;
    Screen::new("Import tenders", &Import { frame: Frame::of(call, visit).await?, preview })
}

impl Import<'_> {
    /// No answer is chosen beforehand, so that none is given by accident.
    fn asking<'a>(&self, form: &Form<'a>, question: &Question) -> Field<'a> {
        let choices = options(("", "Choose…"), &question.choices);
        match question.field.as_str() {
            "date_order" => form.field("date_order", &question.question).choice(choices),
            "decimal_mark" => form.field("decimal_mark", &question.question).choice(choices),
            "sheet" => form.field("sheet", &question.question).choice(choices),
            _ => form
                .field("currency", &question.question)
                .hint("A code of three letters, such as GBP, EUR or USD."),
        }
    }

    fn columns<'a>(
        &self,
        form: &Form<'a>,
        choices: &[Choice],
        chosen: &Columns,
    ) -> [Field<'a>; 12] {
        COLUMNS.map(|(field, name, label)| {
            let initial = chosen.get(&field).map_or(NO_COLUMN, String::as_str);
            form.field(name, label)
                .choice(options((NO_COLUMN, "No column"), choices))
                .initially(initial)
        })
    }

    /// What a ranking needs and the sheet seems not to have, if another column could be it.
    fn lacking(&self, layout: &Layout) -> Option<String> {
        let lacks =
            |field| !layout.columns.contains_key(field) && !layout.chosen.contains_key(field);
        let lacking = COLUMNS.iter().take(4).filter(|(field, ..)| lacks(field));
        let lacking: Vec<_> = lacking.map(|(.., label)| label.to_lowercase()).collect();
        (!lacking.is_empty() && layout.choices.len() > layout.columns.len())
            .then(|| lacking.join(" or "))
    }
}

fn options((value, words): (&str, &str), choices: &[Choice]) -> Vec<(String, String)> {
    let choices = choices.iter().map(|each| (each.answer.clone(), each.meaning.clone()));
    [(value.into(), words.into())].into_iter().chain(choices).collect()
}
