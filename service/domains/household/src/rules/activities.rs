//! What another family is told that a run is. The label is always one from a list, so no word of
//! a title can ever be in it.

use between_protocol::Task;
use carryover_kernel::text::match_key;

/// Each label, and the words that call for it. "School" is last, since other things happen there.
const FIXED: [(&str, &[&str]); 14] = [
    ("soccer run", &["soccer"]),
    ("football run", &["football"]),
    ("swimming run", &["swim", "swimming"]),
    ("dance run", &["dance", "dancing", "ballet"]),
    ("music run", &["music", "piano", "violin", "guitar", "choir", "orchestra"]),
    ("gymnastics run", &["gymnastics"]),
    ("basketball run", &["basketball"]),
    ("baseball run", &["baseball"]),
    ("tennis run", &["tennis"]),
    ("hockey run", &["hockey"]),
    ("martial arts run", &["karate", "judo", "taekwondo"]),
    ("scouts run", &["scouts", "cubs", "brownies"]),
    ("nursery run", &["nursery", "daycare", "preschool", "kindergarten"]),
    ("school run", &["school"]),
];

/// Said in asking, but seldom written in a calendar.
const FILLER: [&str; 14] = [
    "a", "the", "to", "for", "from", "my", "our", "s", "take", "run", "practice", "lesson",
    "class", "pickup",
];

/// The owner's additions to the fixed list.
#[derive(Clone, Debug, Default)]
pub struct Activities(pub Vec<Task>);

impl Activities {
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Task::as_str).chain(FIXED.iter().map(|(label, _)| *label))
    }

    /// The event's own label decides if it has one, even if that only leads to "childcare".
    pub fn label(&self, task_label: Option<&str>, title: &str) -> Task {
        let said = words(task_label.unwrap_or(title));
        let added = self.0.iter().find(|task| {
            let mut wanted = words(task.as_str());
            wanted.pop_if(|last| last == "run");
            !wanted.is_empty() && wanted.iter().all(|word| said.contains(word))
        });
        let fixed = || {
            let is_called_for = |keywords: &[&str], label| {
                said.iter().any(|word| keywords.contains(&word.as_str())) || said.join(" ") == label
            };
            let (label, _) =
                FIXED.iter().find(|(label, keywords)| is_called_for(keywords, *label))?;
            (*label).to_owned().try_into().ok()
        };
        added.cloned().or_else(fixed).unwrap_or_default()
    }
}

/// Whether every word that counts in what a parent said is in one of the texts.
pub fn describes(activity: &str, texts: &[&str]) -> bool {
    let (mut asked, written) = (words(activity), words(&texts.join(" ")));
    if asked.iter().any(|word| !FILLER.contains(&word.as_str())) {
        asked.retain(|word| !FILLER.contains(&word.as_str()));
    }
    // Some scripts put no spaces between words.
    let is_written = |word: &String| {
        written
            .iter()
            .any(|each| each.starts_with(word) || (!word.is_ascii() && each.contains(word)))
    };
    !asked.is_empty() && asked.iter().all(is_written)
}

fn words(text: &str) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "’“”–—、。".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty()).map(match_key).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_comes_from_the_list_and_never_from_the_title() {
        let activities = Activities(vec!["chess club run".to_owned().try_into().unwrap()]);
        for (task_label, title, expected) in [
            (None, "Maya's SOCCER at Elm Park", "soccer run"),
            (None, "Piano, at school", "music run"),
            (None, "Club: chess with Dr Okafor", "chess club run"),
            (None, "Therapy with Dr Okafor", "childcare"),
            (Some("School pickup"), "Soccer", "school run"),
            (Some("martial arts run"), "Leo", "martial arts run"),
            (Some("childcare"), "Soccer", "childcare"),
            (Some("Dr Okafor"), "Soccer", "childcare"),
        ] {
            assert_eq!(activities.label(task_label, title).as_str(), expected, "{title}");
        }
    }

    #[test]
    fn an_activity_must_match_in_every_word_that_counts() {
        for (activity, expected) in [
            ("soccer", true),
            ("take Maya to soccer practice", true),
            ("Maya's piano", false),
            ("the", false),
            ("?", false),
        ] {
            assert_eq!(describes(activity, &["Maya’s soccer"]), expected, "{activity}");
        }
        assert!(describes("ピアノ", &["花子のピアノ教室"]));
    }
}
