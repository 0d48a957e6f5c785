//! Forms that name an operation, and that come back whole when it refuses them.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::Display;

use askama::Template;
use carryover_kernel::input::Attachment;
use carryover_kernel::{Problem, Refusal, Workspace, WorkspaceId};
use uuid::Uuid;

use super::Field;

const REPEATED: &str = "_repeated_";
/// Far more than any page draws.
const MOST_FIXED: usize = 100;

/// A form as the browser sent it. Names that begin with `_` are for the workbench itself;
/// the others are the operation's input.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    pub fields: Vec<(String, String)>,
    /// The names under which any operation takes a passphrase.
    pub passphrases: Vec<String>,
    /// It came with one that is too large to keep here, so it cannot be sent again as it is.
    pub lacks_a_file: bool,
}

impl Submission {
    /// The last of that name, so that a button outranks a hidden field.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields.iter().rfind(|(each, _)| each == name).map(|(_, value)| value.as_str())
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.fields
            .iter()
            .filter(|(each, _)| each == name)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    pub fn set(&mut self, name: &str, value: String) {
        self.fields.retain(|(each, _)| each != name);
        self.fields.push((name.to_owned(), value));
    }

    pub fn arguments(&self) -> impl Iterator<Item = &(String, String)> {
        self.fields.iter().filter(|(name, _)| !name.starts_with('_'))
    }

    /// A field `_repeated_{name}` guards against a slip in one that cannot be seen.
    pub fn check_repeats(&self) -> Result<(), Refusal> {
        let differs = |(name, again): &&(String, String)| {
            name.strip_prefix(REPEATED).is_some_and(|first| self.get(first) != Some(again))
        };
        let slip = self.fields.iter().find(differs);
        slip.map_or(Ok(()), |(name, _)| Err(Refusal::invalid(name, "does not match")))
    }

    /// No page ever holds what was typed into such a field.
    pub fn is_passphrase(&self, name: &str) -> bool {
        let name = name.strip_prefix(REPEATED).unwrap_or(name);
        self.passphrases.iter().any(|each| each == name)
    }

    /// What a person wrote, as opposed to what the page filled in.
    pub fn typed(&self) -> Vec<&str> {
        let drawn = self.get("_fixed").unwrap_or_default().split(' ');
        let drawn: HashSet<&str> = drawn.take(MOST_FIXED).collect();
        let by_hand =
            |name: &str| name == "_command" || !(name.starts_with('_') || drawn.contains(name));
        let typed =
            self.fields.iter().filter(|(name, value)| by_hand(name) && !value.trim().is_empty());
        // An id was chosen from a list, and means nothing to a person.
        typed
            .filter(|(name, _)| !self.is_passphrase(name) && name != Attachment::FIELD)
            .map(|(_, value)| value.as_str())
            .filter(|value| Uuid::try_parse(value).is_err())
            .collect()
    }
}

/// A submission on its way back to the person.
pub struct Returned {
    pub submission: Submission,
    pub refusal: Refusal,
}

/// One line of the summary at the top of a refused page.
pub struct Trouble {
    pub words: String,
    /// The id of the field to put right.
    pub field: Option<String>,
}

/// Makes the forms of one page, and remembers where the refused one was drawn.
pub struct Forms {
    /// `None` on a page for getting in.
    workspace: Option<WorkspaceId>,
    pub has_passphrase: bool,
    passphrase_required: bool,
    returned: Option<Returned>,
    redrawn: Cell<bool>,
    was_expected: Cell<bool>,
    redrawn_fields: RefCell<Vec<RedrawnField>>,
}

struct RedrawnField {
    name: &'static str,
    label: String,
    id: String,
}

impl Forms {
    pub fn new(workspace: Option<&Workspace>, returned: Option<Returned>) -> Self {
        Self {
            workspace: workspace.map(|workspace| workspace.id),
            has_passphrase: workspace.is_some_and(|workspace| workspace.passphrase.is_some()),
            passphrase_required: workspace.is_some_and(|workspace| workspace.passphrase_required),
            returned,
            redrawn: Cell::default(),
            was_expected: Cell::default(),
            redrawn_fields: RefCell::default(),
        }
    }

    /// `id` tells the form from the others on its page.
    pub fn form(&self, id: impl Display, operation: &'static str) -> Form<'_> {
        let id = id.to_string();
        let returned =
            self.returned.as_ref().filter(|each| each.submission.get("_form") == Some(&id));
        self.redrawn.set(self.redrawn.get() || returned.is_some());
        let fixed = vec![("request_id", Uuid::new_v4().to_string())];
        Form {
            forms: self,
            id,
            operation,
            next: None,
            takes_files: false,
            shows_result: false,
            fixed,
            returned,
        }
    }

    /// A form whose one field, `_command`, the page's grammar turns into an operation.
    pub fn command_line(&self) -> Form<'_> {
        self.form("command", "")
    }

    /// Call this after drawing, when the labels of the refused form are known.
    pub fn troubles(&self) -> Vec<Trouble> {
        let unexpected = self.returned.as_ref().filter(|_| !self.was_expected.get());
        let Some(Returned { refusal, .. }) = unexpected else { return Vec::new() };
        let fields = self.redrawn_fields.borrow();
        let first = fields.first().map(|field| field.id.clone());
        if refusal.problems.is_empty() {
            return vec![Trouble { words: refusal.message.clone(), field: first }];
        }
        let trouble =
            |problem: &Problem| match fields.iter().find(|field| is_about(problem, field.name)) {
                Some(field) => Trouble {
                    words: in_words(problem, &field.label),
                    field: Some(field.id.clone()),
                },
                None => {
                    let label = format!("The {}", problem.field.replace('_', " "));
                    Trouble { words: in_words(problem, &label), field: first.clone() }
                }
            };
        refusal.problems.iter().map(trouble).collect()
    }

    /// What was typed into a refused form that the page no longer offers.
    pub fn stranded(&self) -> Vec<&str> {
        let stranded = self.returned.as_ref().filter(|_| !self.redrawn.get());
        stranded.map(|returned| returned.submission.typed()).unwrap_or_default()
    }
}

/// Displays as the opening tag and the hidden fields. The template closes it.
#[derive(Template)]
#[template(path = "parts/form.html")]
pub struct Form<'a> {
    forms: &'a Forms,
    id: String,
    operation: &'static str,
    next: Option<String>,
    takes_files: bool,
    shows_result: bool,
    fixed: Vec<(&'static str, String)>,
    returned: Option<&'a Returned>,
}

impl askama::filters::HtmlSafe for Form<'_> {}

impl Form<'_> {
    /// An argument that the person does not type.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.fixed.push((name, value.to_string()));
        self
    }

    /// Where to go on success, if not back to the same page. `{/a/b}` stands for that part of
    /// the result.
    #[must_use]
    pub fn leading_to(self, path: impl Display) -> Self {
        Self { next: Some(path.to_string()), ..self }
    }

    /// For a form with a button that names another `_operation`. Each takes the fields that it knows.
    #[must_use]
    pub fn shared(self) -> Self {
        self.with("_shared", true)
    }

    /// Draws the page with the result in hand, for one that no redirect could carry.
    #[must_use]
    pub fn showing_its_result(self) -> Self {
        Self { shows_result: true, ..self }
    }

    /// A text file chosen in the field `_file.{name}` becomes the argument `name`, and a document
    /// the operation's [`Attachment`].
    #[must_use]
    pub fn with_files(self) -> Self {
        Self { takes_files: true, ..self }
    }

    /// Likewise, and the file's own name becomes this argument.
    #[must_use]
    pub fn with_file_named_in(self, argument: &'static str) -> Self {
        self.with_files().with("_file_name", argument).with(argument, "file")
    }

    /// The refusal, if it has this code. The template then shows it, and it is no problem of the page's.
    pub fn expected_refusal(&self, code: &str) -> Option<&Refusal> {
        let refusal =
            self.returned.map(|returned| &returned.refusal).filter(|refusal| refusal.code == code);
        refusal.inspect(|_| self.forms.was_expected.set(true))
    }

    pub fn was_ticked(&self, name: &str, value: &str) -> bool {
        self.returned.is_some_and(|returned| {
            returned.submission.fields.iter().any(|pair| (&*pair.0, &*pair.1) == (name, value))
        })
    }

    /// The id for a group of checkboxes, to which the summary of problems can then link.
    pub fn group(&self, name: &'static str, label: &str) -> String {
        let id = format!("{}-{name}", self.id);
        if self.was_refused() {
            self.forms.redrawn_fields.borrow_mut().push(RedrawnField {
                name,
                label: label.into(),
                id: id.clone(),
            });
        }
        id
    }

    pub fn was_refused(&self) -> bool {
        self.returned.is_some()
    }

    /// Whether the owner has asked that the passphrase guard what cannot be taken back.
    pub fn needs_passphrase(&self) -> bool {
        self.forms.passphrase_required
    }

    pub fn passphrase(&self, name: &'static str, label: &str) -> Field {
        self.field(name, label).passphrase()
    }

    pub fn field(&self, name: &'static str, label: impl Display) -> Field {
        let label = label.to_string();
        let id = self.group(name, &label);
        let Some(Returned { submission, refusal }) = self.returned else {
            return Field::new(id, name, label, None, None);
        };

        let problem = refusal.problems.iter().find(|problem| is_about(problem, name));
        let error = problem.map(|problem| in_words(problem, &label));
        Field::new(
            id,
            name,
            label,
            Some(submission.get(name).unwrap_or_default().to_owned()),
            error,
        )
    }
}

fn is_about(problem: &Problem, name: &str) -> bool {
    let is_its_file = problem.field == Attachment::FIELD && name.starts_with("_file.");
    is_its_file || problem.field.split('[').next() == Some(name)
}

fn in_words(Problem { field, problem }: &Problem, label: &str) -> String {
    let index =
        field.split_once('[').and_then(|(_, rest)| rest.strip_suffix(']')?.parse::<usize>().ok());
    match index {
        Some(index) => format!("{label}: item {} {problem}.", index.saturating_add(1)),
        None => format!("{label} {problem}."),
    }
}
