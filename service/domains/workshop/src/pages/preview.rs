//! The page on which a pasted guide's steps are joined, split and dropped before it is started.
//!
//! Nothing is stored until then: its one form carries the text and the corrections so far.

use askama::Template;
use carryover_kernel::text::{counted, excerpt};
use carryover_kernel::{Call, Digest, Result};
use carryover_view::{Form, Screen, Submission, Visit};

use crate::operations::Preview;
use crate::rules::{Passage, ReadStep, Reading};

#[derive(Template)]
#[template(path = "preview.html")]
struct Page<'a> {
    visit: &'a Visit,
    guide: Option<Sent<'a>>,
}

struct Sent<'a> {
    title: &'a str,
    text: &'a str,
    adjustments: Vec<&'a str>,
    reading: Reading,
}

pub async fn page(_: &mut Call, visit: &Visit) -> Result<Screen> {
    Screen::new("Check the steps", &Page { visit, guide: visit.sent.as_ref().and_then(Sent::of) })
}

impl<'a> Sent<'a> {
    /// `None` if there is nothing to show, and the text must be put right first.
    fn of(form: &'a Submission) -> Option<Self> {
        let (text, mut adjustments) = (form.get("steps")?, form.all("adjustments"));
        if form.get("_undo").is_some() {
            adjustments.pop();
        }
        let parsed = adjustments.iter().map(|it| (*it).to_owned().try_into().ok());
        let preview =
            Preview { steps: text.into(), adjustments: Some(parsed.collect::<Option<_>>()?) };
        let reading = preview.reading().ok().filter(|_| form.get("_edit").is_none())?;
        Some(Self { title: form.get("title").unwrap_or_default(), text, adjustments, reading })
    }

    fn form(&self, visit: &'a Visit) -> Form<'a> {
        // A title typed beside one reading must not bring that reading's hidden fields to another.
        let id = Digest::of([self.text, &self.adjustments.concat()].concat());
        let form = visit.forms.form(format!("guide-{id}"), "preview_steps").with_files().shared();
        let form = form.leading_to("/workshop/{/project/id}").with("steps", self.text);
        self.adjustments.iter().fold(form, |form, each| form.with("adjustments", each))
    }
}

impl Reading {
    /// The section of the step at `index`, if it is the first of it.
    fn heading_over(&self, index: usize) -> Option<&str> {
        let section = |index: usize| self.steps.get(index)?.section.as_deref();
        section(index).filter(|own| index.checked_sub(1).and_then(section) != Some(own))
    }
}

impl ReadStep {
    fn piece(&self) -> usize {
        self.text.pieces.first().map_or(0, |first| first.piece)
    }

    /// Where a new step could begin: at each later sentence of the step, and each line of its detail.
    fn splits(&self) -> Vec<(usize, String)> {
        let sentences = self.text.pieces.iter().skip(1).map(|it| (it.piece, excerpt(&it.text, 60)));
        sentences.chain(starts(&self.detail)).collect()
    }
}

fn starts(lines: &[Passage]) -> Vec<(usize, String)> {
    lines
        .iter()
        .filter_map(|line| line.pieces.first())
        .map(|it| (it.piece, excerpt(&it.text, 60)))
        .collect()
}
