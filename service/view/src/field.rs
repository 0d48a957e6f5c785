//! One labelled control, with its hint and its error.

use std::fmt::Display;

use askama::Template;

#[derive(Template)]
#[template(path = "parts/field.html")]
#[must_use]
pub struct Field {
    id: String,
    name: &'static str,
    label: String,
    /// What came back with a refusal. It outranks `initial`.
    typed: Option<String>,
    error: Option<String>,
    initial: String,
    hint: Option<&'static str>,
    shortcut: Option<char>,
    control: Control,
}

enum Control {
    Line,
    Number,
    UserName,
    /// One of the browser's own pickers, by its `type`.
    Picker(&'static str),
    Lines(u8),
    Checkbox,
    File,
    /// By its `autocomplete`. It is always drawn empty.
    Passphrase(&'static str),
    /// Values and their labels.
    Choice(Vec<(String, String)>),
}

impl askama::filters::HtmlSafe for Field {}

impl Field {
    pub(super) fn new(
        id: String,
        name: &'static str,
        label: String,
        typed: Option<String>,
        error: Option<String>,
    ) -> Self {
        let (initial, control) = (String::new(), Control::Line);
        Self { id, name, label, typed, error, initial, hint: None, shortcut: None, control }
    }

    pub fn initially(self, value: impl Display) -> Self {
        Self { initial: value.to_string(), ..self }
    }

    pub fn initially_if_known(self, value: &Option<impl Display>) -> Self {
        value.iter().fold(self, Self::initially)
    }

    pub fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// The key that moves the focus here.
    pub fn shortcut(self, key: char) -> Self {
        Self { shortcut: Some(key), ..self }
    }

    pub fn number(self) -> Self {
        Self { control: Control::Number, ..self }
    }

    pub fn date(self) -> Self {
        Self { control: Control::Picker("date"), ..self }
    }

    pub fn date_and_time(self) -> Self {
        Self { control: Control::Picker("datetime-local"), ..self }
    }

    pub fn lines(self, rows: u8) -> Self {
        Self { control: Control::Lines(rows), ..self }
    }

    pub fn checkbox(self) -> Self {
        Self { control: Control::Checkbox, ..self }
    }

    pub fn file(self) -> Self {
        Self { control: Control::File, ..self }
    }

    /// Browsers are asked not to fill it in, or an agent driving one could approve with it.
    pub(super) fn passphrase(self) -> Self {
        Self { control: Control::Passphrase("one-time-code"), ..self }
    }

    /// For a passphrase that a password manager is welcome to supply.
    pub fn remembered(self) -> Self {
        Self { control: Control::Passphrase("current-password"), ..self }
    }

    /// For a passphrase that is being chosen.
    pub fn being_chosen(self) -> Self {
        Self { control: Control::Passphrase("new-password"), ..self }
    }

    /// Tells a password manager what to file a passphrase under.
    pub fn user_name(self) -> Self {
        Self { control: Control::UserName, ..self }
    }

    pub fn choice(self, options: Vec<(String, String)>) -> Self {
        Self { control: Control::Choice(options), ..self }
    }

    /// A choice between true and false. A checkbox could not say false: unticked, it sends nothing.
    pub fn either(self, if_true: &str, if_false: &str) -> Self {
        self.choice(vec![("true".into(), if_true.into()), ("false".into(), if_false.into())])
    }

    fn value(&self) -> &str {
        self.typed.as_deref().unwrap_or(&self.initial)
    }
}
