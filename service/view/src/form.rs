//! Forms that name an operation, and that come back whole when it refuses them.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Display;

use askama::Template;
use carryover_kernel::input::Attachment;
use carryover_kernel::{Problem, Refusal, Workspace, WorkspaceId};
use uuid::Uuid;

use super::outline::{self, Outline};
use super::{Field, Stranded, Submission};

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
    /// The id of the form to take the outline of, and that outline once the form is drawn.
    outlined: Option<(String, RefCell<Option<Outline>>)>,
}

struct RedrawnField {
    name: String,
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
            outlined: None,
        }
    }

    /// For a drawing whose only purpose is to learn how one form would be drawn now.
    #[must_use]
    pub fn outlining(self, id: &str) -> Self {
        Self { outlined: Some((id.into(), RefCell::default())), ..self }
    }

    /// `None` if the page no longer has that form.
    pub fn into_outline(self) -> Option<Outline> {
        self.outlined?.1.into_inner()
    }

    /// `id` tells the form from the others on its page.
    pub fn form(&self, id: impl Display, operation: &'static str) -> Form<'_> {
        let id = id.to_string();
        let returned =
            self.returned.as_ref().filter(|each| each.submission.get("_form") == Some(&id));
        self.redrawn.set(self.redrawn.get() || returned.is_some());
        let outline = self.outlined.as_ref().filter(|(wanted, _)| *wanted == id);
        let outline = outline.map(|(_, outline)| outline);
        outline::note(outline, |outline| *outline = Outline::default());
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
            outline,
        }
    }

    /// A form whose one field, `_command`, the page's grammar turns into an operation.
    pub fn command_line(&self) -> Form<'_> {
        self.form("command", "").with("_keeps_focus", true)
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
            |problem: &Problem| match fields.iter().find(|field| is_about(problem, &field.name)) {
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
    pub fn stranded(&self) -> Stranded<'_> {
        let stranded = self.returned.as_ref().filter(|_| !self.redrawn.get());
        stranded.map(|returned| returned.submission.stranded()).unwrap_or_default()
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
    outline: Option<&'a RefCell<Option<Outline>>>,
}

impl askama::filters::HtmlSafe for Form<'_> {}

impl<'a> Form<'a> {
    /// An argument that the person does not type.
    #[must_use]
    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        let value = value.to_string();
        outline::note(self.outline, |outline| outline.fixed.push((name, value.clone())));
        self.fixed.push((name, value));
        self
    }

    /// A revision that is brought up to date when the form is sent, unless what the form is about
    /// has changed. An approval gives its revision [`with`](Self::with) instead, and so stays strict.
    #[must_use]
    pub fn at_revision(mut self, name: &'static str, value: impl Display) -> Self {
        let value = value.to_string();
        outline::note(self.outline, |outline| outline.revision = Some((name, value.clone())));
        self.fixed.extend([(outline::REVISION, name.into()), (name, value)]);
        self
    }

    /// What the person goes by, though it is no argument. If it changes, the form is refused.
    #[must_use]
    pub fn about(self, state: impl Display) -> Self {
        self.with("_about", outline::mark(&state.to_string()))
    }

    /// Keeps the drafts that began from different templates apart.
    #[must_use]
    pub fn starting_from(self, template: impl Display) -> Self {
        self.with("_template", template)
    }

    /// The words that the form answers. They stay beside what was typed if the form itself goes.
    #[must_use]
    pub fn quoting(self, words: impl Display) -> Self {
        self.with("_quoted", words)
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

    /// For one that ends this browser's access, so that being shut out already is no failure.
    #[must_use]
    pub fn leaving(self) -> Self {
        self.with("_leaves", true)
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
    pub fn group(&self, name: &str, label: &str) -> String {
        let id = format!("{}-{name}", self.id);
        if self.was_refused() {
            self.forms.redrawn_fields.borrow_mut().push(RedrawnField {
                name: name.into(),
                label: label.into(),
                id: id.clone(),
            });
        }
        id
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether it was refused for a field whose name begins so.
    pub fn has_problem_in(&self, start: &str) -> bool {
        self.returned.is_some_and(|returned| {
            returned.refusal.problems.iter().any(|it| it.field.starts_with(start))
        })
    }

    pub fn was_refused(&self) -> bool {
        self.returned.is_some()
    }

    /// Whether the owner has asked that the passphrase guard what cannot be taken back.
    pub fn needs_passphrase(&self) -> bool {
        self.forms.passphrase_required
    }

    pub fn passphrase(&self, name: &'static str, label: &str) -> Field<'a> {
        self.field(name, label).passphrase()
    }

    /// A name such as `steps[key].title` is a field of one item in a list.
    pub fn field(&self, name: impl Into<Cow<'static, str>>, label: impl Display) -> Field<'a> {
        let (name, label) = (name.into(), label.to_string());
        let id = self.group(&name, &label);
        let mut problems = self.returned.iter().flat_map(|returned| &returned.refusal.problems);
        let problem = problems.find(|problem| is_about(problem, &name));
        let error = problem.map(|problem| in_words(problem, &label));
        let sent = self.returned.map(|returned| &returned.submission);
        Field::new(id, name, label, sent, error, self.outline)
    }
}

fn is_about(problem: &Problem, name: &str) -> bool {
    let is_its_file = problem.field == Attachment::FIELD && name.starts_with("_file.");
    let rest = problem.field.strip_prefix(name);
    is_its_file || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
}

fn in_words(Problem { field, problem }: &Problem, label: &str) -> String {
    let index =
        field.rsplit_once('[').and_then(|(_, rest)| rest.strip_suffix(']')?.parse::<usize>().ok());
    match index {
        Some(index) => format!("{label}: item {} {problem}.", index.saturating_add(1)),
        None => format!("{label} {problem}."),
    }
}
