//! One submit button, as a page drew it.

use std::collections::BTreeSet;

use carryover_kernel::{Fields, address};
use chrono::{Days, Utc};
use scraper::{ElementRef, Html};
use serde_json::Value;
use url::Url;

use crate::access::PASSPHRASE;
use crate::support::{Answer, CATALOGUE, selector};

/// Stands for the address of the server under test, so that nothing is sent anywhere else.
pub const OWN_SERVER: &str = "{own server}";

pub struct Button {
    /// The same for the same button of another record.
    pub kind: String,
    pub page: String,
    pub action: String,
    pub operation: String,
    /// Of all its form's controls.
    names: BTreeSet<String>,
    pub hidden: Vec<String>,
    /// What pressing it sends, with the blanks filled in.
    pub fields: Vec<(String, String)>,
}

impl Button {
    pub fn all(path: &str, page: &Answer) -> Vec<Self> {
        let html = Html::parse_document(&page.text);
        let (forms, buttons) = (selector("form[method=post]"), selector("button:not([type])"));
        let form_of = |button: ElementRef| {
            html.select(&forms).find(|form| match button.attr("form") {
                Some(id) => form.attr("id") == Some(id),
                None => button.ancestors().any(|each| each.id() == form.id()),
            })
        };
        let all = html.select(&buttons);
        all.filter_map(|button| Self::of(path, form_of(button)?, button)).collect()
    }

    /// `None` for one that names no operation.
    fn of(path: &str, form: ElementRef, button: ElementRef) -> Option<Self> {
        let named = selector("input[name], textarea[name], select[name]");
        let controls: Vec<_> =
            form.select(&named).chain(button.attr("name").map(|_| button)).collect();
        let name = |control: &ElementRef| control.attr("name").unwrap_or_default().to_owned();
        let operation = controls.iter().rfind(|control| name(control) == "_operation");
        let operation = operation?.attr("value").filter(|name| !name.is_empty())?.to_owned();

        let required = schema_of(&operation).map(required).unwrap_or_default();
        let filled = |control: &ElementRef| {
            Some((name(control), value_of(*control, required.contains(&name(control)))?))
        };
        let label: String = button.text().collect();
        let id = form.attr("id").unwrap_or_default();
        Some(Self {
            kind: generalised(&format!("{operation}, by “{}” in #{id} of {path}", label.trim())),
            page: path.into(),
            action: resolved(path, button.attr("formaction").unwrap_or(path)),
            names: controls.iter().map(name).collect(),
            hidden: controls
                .iter()
                .filter(|it| it.attr("type") == Some("hidden"))
                .map(name)
                .collect(),
            fields: controls.iter().filter_map(filled).collect(),
            operation,
        })
    }

    pub fn disagreements(&self) -> Vec<String> {
        let Some(schema) = schema_of(&self.operation) else {
            return vec!["no such operation".into()];
        };
        let arguments = self.names.iter().map(|name| name.strip_prefix("_file.").unwrap_or(name));
        let given: BTreeSet<_> = arguments
            .filter(|name| !name.starts_with('_'))
            .map(|name| name.split(['.', '[']).next().unwrap_or(name))
            .collect();
        // The workbench drops these where the operation does not take them.
        let is_spare = |name: &str| name == "request_id" || self.names.contains("_shared");
        let unknown =
            given.iter().filter(|name| schema["properties"].get(name).is_none() && !is_spare(name));
        let missing = required(schema).into_iter().filter(|name| !given.contains(name.as_str()));
        let unknown = unknown.map(|name| format!("sends the unknown field {name}"));
        unknown.chain(missing.map(|name| format!("lacks the field {name}"))).collect()
    }

    /// How much pressing it may take away from the other pages.
    pub fn harm(&self) -> u8 {
        let ends = CATALOGUE
            .operation(&self.operation)
            .is_some_and(|it| it.is_write() && !it.needs_room());
        match self.operation.as_str() {
            "revoke_credential" => 3,
            "remove_sample" => 2,
            _ => ends.into(),
        }
    }
}

/// What the page drew, or else something plausible where the operation needs it.
fn value_of(control: ElementRef, is_required: bool) -> Option<String> {
    let day = Utc::now().date_naive() + Days::new(3);
    let drawn = match (control.value().name(), control.attr("type")) {
        (_, Some("file")) => return None,
        (_, Some("checkbox" | "radio")) if control.attr("checked").is_none() => return None,
        (_, Some("password")) => return Some(PASSPHRASE.into()),
        ("textarea", _) => control.text().collect(),
        ("select", _) => {
            let options = [selector("[selected]"), selector("option")];
            options.iter().find_map(|which| control.select(which).next())?.attr("value")?.into()
        }
        _ => control.attr("value").unwrap_or_default().to_owned(),
    };
    Some(match (control.attr("type"), control.attr("inputmode"), control.attr("name")) {
        _ if !drawn.trim().is_empty() || !is_required => drawn,
        (Some("hidden"), ..) => drawn,
        (Some("date"), ..) => day.to_string(),
        (Some("datetime-local"), ..) => format!("{day}T16:00"),
        (_, Some("numeric"), _) => "30".into(),
        (.., Some("url")) => OWN_SERVER.into(),
        _ => "Soccer".into(),
    })
}

fn schema_of(name: &str) -> Option<&'static Fields> {
    let of_entrance = || CATALOGUE.entrance(name).map(|entrance| &entrance.input_schema);
    CATALOGUE.operation(name).map(|operation| &operation.input_schema).or_else(of_entrance)
}

fn required(schema: &Fields) -> Vec<String> {
    let names = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    names.map(|name| name.as_str().unwrap().to_owned()).collect()
}

/// Without its query, or the workspace that it names.
pub fn resolved(from: &str, to: &str) -> String {
    let url = Url::parse("http://page").unwrap().join(from).unwrap().join(to).unwrap();
    address::split(url.path()).1.into()
}

/// Without ids, dates and counts.
pub fn generalised(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric());
    let is_particular = |word: &str| {
        let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        word.contains(char::is_numeric)
            || (word.len() == 4 && u16::from_str_radix(word, 16).is_ok())
    };
    words.filter(|word| !is_particular(word)).collect()
}
