//! Reads input generously and checks it strictly, guided by the operation's own JSON Schema.
//!
//! Models and forms send camelCase names, and numbers, booleans and lists as strings. Tidying all
//! that here gives every interface the same manners, and makes the published schema the rule.

mod attachment;
pub mod json;
mod pasted;
mod shape;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use attachment::Attachment;
pub use pasted::{Pasted, pasted_list};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use shape::Property;
pub(crate) use shape::Shape;

use crate::text::{self, excerpt};
use crate::{Fields, Problem, Refusal, Result};

const PROBLEMS_REPORTED: usize = 10;

/// The input of an operation that takes none.
#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

impl Shape {
    /// The input in its one canonical form, or a refusal that names every field at fault.
    pub(crate) fn tidy(&self, input: Value) -> Result<Fields> {
        let mut reader = Reader::default();
        match (input.is_object(), reader.read(self, input, "")) {
            (true, Value::Object(fields)) if reader.problems.is_empty() => Ok(fields),
            (true, _) => Err(Refusal::invalid_fields(reader.problems)),
            (false, _) => Err(Refusal::unreadable("The input must be a JSON object.")),
        }
    }

    /// Tidied input with each [`Pasted`] text as its lines, which is how receipts know it.
    pub(crate) fn with_lists<'a>(&self, fields: &'a Fields) -> Cow<'a, Fields> {
        let mut listed = Cow::Borrowed(fields);
        let Self::Object(properties) = self else { return listed };
        for Property { name, shape, .. } in properties {
            if let (Self::List { .. }, Some(Value::String(text))) = (shape, fields.get(name)) {
                listed.to_mut().insert(name.clone(), first_values(pasted_list(text)).into());
            }
        }
        listed
    }
}

#[derive(Default)]
struct Reader {
    problems: Vec<Problem>,
}

impl Reader {
    fn read(&mut self, shape: &Shape, mut value: Value, path: &str) -> Value {
        let tidied = match shape {
            Shape::Text { min, max } => read_text(value, *min, *max),
            Shape::Document { max } => read_document(value, *max),
            Shape::File => read_file(value),
            Shape::Slug { max } => read_text(value, 1, *max),
            Shape::Id => read_id(&value),
            Shape::Choice(choices) => read_choice(&value, choices),
            Shape::Integer { min, max } => read_integer(&value, *min, *max),
            Shape::Boolean => read_boolean(&value),
            Shape::List { keeps_text: true, .. } if is_pasted(&value) => {
                read_document(value, usize::MAX)
            }
            Shape::List { item, .. } if let Some(rows) = as_rows(item, &mut value) => Ok(rows
                .into_iter()
                .map(|(key, row)| self.read(item, row, &format!("{path}[{}]", excerpt(&key, 60))))
                .collect()),
            Shape::List { item, min, .. } => self.read_list(value, item, *min, path),
            Shape::Object(properties) => self.read_object(value, properties, path),
            Shape::Any => Ok(value),
        };
        tidied.unwrap_or_else(|problem| {
            self.report(path.to_owned(), problem);
            Value::Null
        })
    }

    fn read_list(
        &mut self,
        value: Value,
        item: &Shape,
        min: usize,
        path: &str,
    ) -> Result<Value, String> {
        let items = match value {
            Value::Array(items) => items,
            Value::String(text) => json::nested(&text).unwrap_or_else(|| match item {
                Shape::Text { .. } => first_values(pasted_list(&text)),
                _ => first_values(text.replace(',', " ").split_whitespace()),
            }),
            _ => return Err("must be a list".into()),
        };
        if items.len() > json::MOST_VALUES {
            return Err(format!("must have at most {} items", json::MOST_VALUES));
        }
        if items.len() < min {
            return Err(format!("must have at least {}", text::counted(min, "item")));
        }
        let items = items.into_iter().enumerate();
        Ok(items
            .map(|(index, value)| {
                self.read(item, spelled_out(item, value), &format!("{path}[{index}]"))
            })
            .collect())
    }

    fn read_object(
        &mut self,
        value: Value,
        properties: &[Property],
        path: &str,
    ) -> Result<Value, String> {
        let given: Fields = match value {
            Value::Object(given) => Some(given),
            Value::String(text) => json::nested(&text),
            _ => None,
        }
        .ok_or("must be an object")?;
        let path_to =
            |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let mut fields = Fields::new();
        for (spelling, value) in given {
            let Some(property) = properties.iter().find(|property| property.is_spelled(&spelling))
            else {
                self.report(path_to(&excerpt(&spelling, 60)), unknown_field(properties));
                continue;
            };
            // An emptied list box means an empty list.
            if is_left_out(&value)
                && !(value.is_string() && matches!(property.shape, Shape::List { .. }))
            {
                continue;
            }
            let (name, path) = (&property.name, path_to(&property.name));
            let value = self.read(&property.shape, value, &path);
            if fields.get(name).is_some_and(|earlier| *earlier != value) {
                self.report(path, "is given twice, with different values".into());
            }
            fields.insert(name.clone(), value);
        }
        for missing in
            properties.iter().filter(|each| each.required && !fields.contains_key(&each.name))
        {
            self.report(path_to(&missing.name), "is required".into());
        }
        Ok(fields.into())
    }

    fn report(&mut self, field: String, problem: String) {
        if self.problems.len() < PROBLEMS_REPORTED {
            self.problems.push(Problem { field, problem });
        }
    }
}

/// A form sends a list of objects by keys of its own, so that a problem can be shown at its row.
fn as_rows(item: &Shape, value: &mut Value) -> Option<Fields> {
    let rows = value.as_object_mut().filter(|_| matches!(item, Shape::Object(_)))?;
    (!rows.is_empty() && rows.values().all(Value::is_object)).then(|| std::mem::take(rows))
}

/// A bare text in a list of objects stands for the one field that such an object needs.
fn spelled_out(shape: &Shape, value: Value) -> Value {
    let (Shape::Object(properties), Some(text)) = (shape, value.as_str()) else { return value };
    let required: Vec<_> = properties.iter().filter(|property| property.required).collect();
    match required[..] {
        [Property { name, shape: Shape::Text { .. }, .. }]
            if json::nested::<Fields>(text).is_none() =>
        {
            Fields::from_iter([(name.clone(), value)]).into()
        }
        _ => value,
    }
}

/// Enough of them to tell whether there are too many.
fn first_values<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Value> {
    texts.into_iter().take(json::MOST_VALUES + 1).map(Value::from).collect()
}

/// Forms send a field that was left empty, and models often do.
fn is_left_out(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty())
}

/// A text that is not merely a list written as JSON.
fn is_pasted(value: &Value) -> bool {
    let is_json = |text| serde_json::from_str::<Vec<IgnoredAny>>(text).is_ok();
    value.as_str().is_some_and(|text| !is_json(text) && !pasted_list(text).is_empty())
}

fn unknown_field(properties: &[Property]) -> String {
    let known: Vec<&str> = properties.iter().map(|property| property.name.as_str()).collect();
    match known.as_slice() {
        [] => "is not a known field; this takes no input".into(),
        _ => format!("is not a known field; the fields are {}", known.join(", ")),
    }
}

fn read_text(value: Value, min: usize, max: usize) -> Result<Value, String> {
    let text = value.as_str().ok_or("must be text")?.trim();
    text::check(text, min, max).map(|()| text.into())
}

fn read_document(value: Value, max: usize) -> Result<Value, String> {
    text::check(value.as_str().ok_or("must be text")?, 1, max).map(|()| value)
}

fn read_file(value: Value) -> Result<Value, String> {
    let has_nul = value.as_str().ok_or("must be text")?.contains('\0');
    if has_nul { Err(text::HAS_NUL.into()) } else { Ok(value) }
}

fn read_id(value: &Value) -> Result<Value, String> {
    let id = value.as_str().and_then(|text| uuid::Uuid::parse_str(text.trim()).ok());
    Ok(id.ok_or("must be an id from an earlier result (a UUID)")?.to_string().into())
}

fn read_choice(value: &Value, choices: &[String]) -> Result<Value, String> {
    let given = value.as_str().unwrap_or_default().trim();
    let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(given));
    Ok(choice.ok_or_else(|| format!("must be one of: {}", choices.join(", ")))?.as_str().into())
}

fn read_integer(value: &Value, min: i64, max: i64) -> Result<Value, String> {
    let digits = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_owned());
    match digits.strip_suffix(".0").unwrap_or(&digits).parse::<i64>() {
        Ok(number) if (min..=max).contains(&number) => Ok(number.into()),
        _ if max == i64::MAX => Err(format!("must be a whole number, {min} or more")),
        _ => Err(format!("must be a whole number from {min} to {max}")),
    }
}

fn read_boolean(value: &Value) -> Result<Value, String> {
    let spelled = || value.as_str()?.trim().to_ascii_lowercase().parse().ok();
    Ok(value.as_bool().or_else(spelled).ok_or("must be true or false")?.into())
}
