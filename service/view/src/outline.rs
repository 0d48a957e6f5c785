//! A form saves what was edited.
//!
//! Each form carries a mark of every saved value that it showed. When it is sent, its page is drawn
//! again to learn what it would show now, and the two are merged as edits to a text are: a field
//! that the person left alone takes its newer value, and one that both sides changed is a clash.

use std::borrow::Cow;
use std::cell::RefCell;

use carryover_kernel::input::Attachment;
use carryover_kernel::{Digest, Fields, Refusal, Result};

use crate::Submission;

/// The field that names the form's revision, if that may be brought up to date.
pub(crate) const REVISION: &str = "_revision";
/// Before a field's name, for the mark of its saved value.
pub(crate) const WAS: &str = "_was_";

/// What a page puts in a form.
#[derive(Debug, Default)]
pub struct Outline {
    pub(crate) fixed: Vec<(&'static str, String)>,
    pub(crate) revision: Option<(&'static str, String)>,
    pub(crate) saved: Vec<(Cow<'static, str>, String)>,
}

pub(crate) fn note(outline: Option<&RefCell<Option<Outline>>>, add: impl FnOnce(&mut Outline)) {
    if let Some(mut outline) = outline.map(RefCell::borrow_mut) {
        add(outline.get_or_insert_default());
    }
}

/// Stands for a text, however its lines end: browsers send them all alike.
pub(crate) fn mark(text: &str) -> String {
    Digest::of(text.replace("\r\n", "\n").replace('\r', "\n"))
        .to_string()
        .chars()
        .take(16)
        .collect()
}

/// Who has changed a field since its form was drawn.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ChangedBy {
    /// Or nobody, or both alike. What was sent stands.
    ThePerson,
    Others,
    Both,
}

impl Submission {
    /// Whether it asks to be merged. A file replaces a field unseen, so a form with one never is.
    pub fn can_be_merged(&self) -> bool {
        let asks = self.fields.iter().any(|(name, _)| name == REVISION || name.starts_with(WAS));
        asks && !self.lacks_a_file && self.get(Attachment::FIELD).is_none()
    }

    pub fn revision(&self) -> Option<&str> {
        self.get(self.get(REVISION)?)
    }

    /// What tells it from another request under the same id, whenever it was drawn.
    pub fn intent(&self) -> Fields {
        let is_telling = |name: &str| {
            let is_argument = name == "_command" || !name.starts_with('_');
            is_argument && self.get(REVISION) != Some(name) && !self.is_passphrase(name)
        };
        let telling = self.fields.iter().filter(|(name, _)| is_telling(name));
        Fields::from_iter([("form".into(), serde_json::json!(telling.collect::<Vec<_>>()))])
    }

    /// As if it had been filled in just now. A form whose subject has changed is left as it is,
    /// so that its operation refuses the old revision.
    pub fn merged_into(&self, now: &Outline) -> Result<Self> {
        let mut merged = self.clone();
        let was_sent = |(name, value): &(&str, String)| {
            self.all(name).into_iter().any(|sent| mark(sent) == mark(value))
        };
        if !now.fixed.iter().all(was_sent) {
            return Ok(merged);
        }
        let mut clashes = Vec::new();
        for (name, value) in &now.saved {
            match self.who_changed(name, value) {
                ChangedBy::ThePerson => {}
                ChangedBy::Others => merged.set(name, value.clone()),
                ChangedBy::Both => clashes.push(&**name),
            }
        }
        if let Some((name, revision)) = &now.revision {
            merged.set(name, revision.clone());
        }
        if clashes.is_empty() { Ok(merged) } else { Err(clash(&clashes)) }
    }

    pub(crate) fn who_changed(&self, name: &str, saved_now: &str) -> ChangedBy {
        let now = mark(saved_now);
        let sent = match self.get(name) {
            Some(sent) => mark(sent),
            // A box that is not ticked sends nothing.
            None if saved_now.parse::<bool>().is_ok() => mark("false"),
            None => return ChangedBy::Others,
        };
        match self.get(&format!("{WAS}{name}")) {
            Some(was) if was != now && was == sent => ChangedBy::Others,
            Some(was) if was != now && sent != now => ChangedBy::Both,
            _ => ChangedBy::ThePerson,
        }
    }
}

fn clash(fields: &[&str]) -> Refusal {
    let message = "This was changed while you were editing it, so nothing was saved.";
    let problem = "was changed while you were editing it. Save again to replace that with yours";
    let refusal = Refusal::conflict("edit_clash", message);
    fields.iter().fold(refusal, |refusal, field| refusal.at(field, problem))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NAMES: [&str; 3] = ["title", "buyer", "status"];

    fn sent(fields: &[(&str, &str)]) -> Submission {
        let fields = fields.iter().map(|(name, value)| ((*name).into(), (*value).into()));
        Submission { fields: fields.collect(), ..Submission::default() }
    }

    fn outline(step: &str, saved: &[(&'static str, &str)]) -> Outline {
        Outline {
            fixed: vec![("step_id", step.into())],
            revision: Some(("expected_revision", "9".into())),
            saved: saved.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect(),
        }
    }

    #[test]
    fn a_form_about_something_else_keeps_its_old_revision() {
        let form = sent(&[("step_id", "a"), ("expected_revision", "1")]);
        let revision =
            |step| form.merged_into(&outline(step, &[])).unwrap().fields.pop().unwrap().1;
        assert_eq!([revision("a"), revision("b")], ["9", "1"]);
    }

    #[test]
    fn a_box_left_unticked_takes_a_newer_tick_and_one_just_unticked_stays_so() {
        for (was, merged) in [("false", Some("true")), ("true", None)] {
            let form = sent(&[("step_id", "a"), ("_was_swap", &mark(was))]);
            let form = form.merged_into(&outline("a", &[("swap", "true")])).unwrap();
            assert_eq!(form.get("swap"), merged);
        }
    }

    #[test]
    fn line_ends_are_no_edit() {
        let form = sent(&[("_was_text", &mark("a\r\nb")), ("text", "a\nb")]);
        assert_eq!(form.who_changed("text", "c"), ChangedBy::Others);
    }

    proptest! {
        #![proptest_config(carryover_kernel::testing::seeded(500))]

        /// Each field has what was shown, what was sent and what is saved now.
        #[test]
        fn no_edit_of_either_side_is_lost(values in [["[ab]?"; 3]; 3]) {
            let mut form = sent(&[("step_id", "a")]);
            for (name, [was, typed, _]) in NAMES.iter().zip(&values) {
                form.set(&format!("{WAS}{name}"), mark(was));
                form.set(name, typed.clone());
            }
            let saved: Vec<_> = NAMES.into_iter().zip(values.iter().map(|[.., now]| &**now)).collect();
            let differ = |[was, typed, now]: &[String; 3]| was != typed && was != now && typed != now;
            match form.merged_into(&outline("a", &saved)) {
                Err(refusal) => {
                    prop_assert_eq!(refusal.problems.len(), values.iter().filter(|it| differ(it)).count());
                }
                Ok(merged) => for (name, [was, typed, now]) in NAMES.iter().zip(&values) {
                    for edit in [typed, now] {
                        prop_assert!(edit == was || merged.get(name) == Some(edit));
                    }
                },
            }
        }
    }
}
