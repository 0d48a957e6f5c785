//! A form as it arrives.

use std::collections::HashSet;

use carryover_kernel::Refusal;
use carryover_kernel::input::Attachment;
use carryover_kernel::receipts::RequestId;
use uuid::Uuid;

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

    pub fn request_id(&self) -> Option<RequestId> {
        RequestId::of_form(self.get("request_id")?)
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

    /// For a form that cannot be shown again.
    pub fn stranded(&self) -> Stranded<'_> {
        Stranded { texts: self.typed(), in_reply_to: self.get("_quoted") }
    }

    /// What a person wrote, as opposed to what the page filled in.
    fn typed(&self) -> Vec<&str> {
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

/// Words that have lost their form.
#[derive(Default)]
pub struct Stranded<'a> {
    pub texts: Vec<&'a str>,
    pub in_reply_to: Option<&'a str>,
}
