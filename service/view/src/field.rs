//! One labelled control, with its hint and its error.

use std::borrow::Cow;
use std::cell::RefCell;
use std::fmt::Display;

use askama::Template;

use crate::Submission;
use crate::outline::{self, ChangedBy, Outline};

#[derive(Template)]
#[template(path = "parts/field.html")]
#[must_use]
pub struct Field<'a> {
    id: String,
    name: Cow<'static, str>,
    label: String,
    /// Its form, if that has come back with a refusal.
    sent: Option<&'a Submission>,
    error: Option<String>,
    initial: String,
    /// Whether `initial` is what the record holds, and not a suggestion.
    is_saved: bool,
    outline: Option<&'a RefCell<Option<Outline>>>,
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
    Picture,
    /// By its `autocomplete`. It is always drawn empty.
    Passphrase(&'static str),
    /// Values and their labels.
    Choice(Vec<(String, String)>),
}

impl askama::filters::HtmlSafe for Field<'_> {}

impl<'a> Field<'a> {
    pub(super) fn new(
        id: String,
        name: Cow<'static, str>,
        label: String,
        sent: Option<&'a Submission>,
        error: Option<String>,
        outline: Option<&'a RefCell<Option<Outline>>>,
    ) -> Self {
        let (initial, control) = (String::new(), Control::Line);
        Self {
            id,
            name,
            label,
            sent,
            error,
            initial,
            is_saved: false,
            outline,
            hint: None,
            shortcut: None,
            control,
        }
    }

    /// A suggestion, which is sent as it is shown.
    pub fn initially(self, value: impl Display) -> Self {
        Self { initial: value.to_string(), ..self }
    }

    /// What the record holds. Unless the person edits it, saving leaves the record's own value.
    pub fn saved(self, value: impl Display) -> Self {
        let initial = value.to_string();
        outline::note(self.outline, |outline| {
            outline.saved.push((self.name.clone(), initial.clone()))
        });
        Self { initial, is_saved: true, ..self }
    }

    pub fn saved_if_any(self, value: &Option<impl Display>) -> Self {
        self.saved(value.as_ref().map(ToString::to_string).unwrap_or_default())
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

    pub fn email(self) -> Self {
        Self { control: Control::Picker("email"), ..self }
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

    /// A phone offers its camera for this, and converts its own format to one of those named.
    pub fn picture(self) -> Self {
        Self { control: Control::Picture, ..self }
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
        match self.sent {
            Some(_) if self.changed() == Some(ChangedBy::Others) => &self.initial,
            Some(sent) => sent.get(&self.name).unwrap_or_default(),
            None => &self.initial,
        }
    }

    fn changed(&self) -> Option<ChangedBy> {
        self.sent.filter(|_| self.is_saved).map(|sent| sent.who_changed(&self.name, &self.initial))
    }

    /// What others have saved, in the control's own words, if the person's edit would replace it.
    fn rival(&self) -> Option<&str> {
        let label = match &self.control {
            Control::Choice(options) => options.iter().find(|(value, _)| *value == self.initial),
            _ => None,
        };
        let words = label.map_or(&self.initial, |(_, words)| words);
        (self.changed() == Some(ChangedBy::Both)).then_some(words)
    }
}
