//! The pieces that any domain's templates draw, as in `{{ parts::when(times, at)? }}`.

use std::borrow::Borrow;
use std::fmt::Display;

use askama::Template;
use askama::filters::Safe;
use carryover_kernel::Timestamp;
use carryover_kernel::history::Entry;
use carryover_kernel::paging::Cursor;

use crate::{Domain, Form, Forms, Times};

type Part = askama::Result<Safe<String>>;

pub fn when(times: &Times, at: &Timestamp) -> Part {
    #[derive(Template)]
    #[template(path = "parts/when.html")]
    struct When<'a> {
        times: &'a Times,
        at: &'a Timestamp,
    }
    drawn(&When { times, at })
}

pub fn sample_tag() -> Part {
    #[derive(Template)]
    #[template(path = "parts/sample_tag.html")]
    struct SampleTag;
    drawn(&SampleTag)
}

pub fn timeline(entries: &[Entry], times: &Times) -> Part {
    #[derive(Template)]
    #[template(path = "parts/timeline.html")]
    struct Timeline<'a> {
        entries: &'a [Entry],
        times: &'a Times,
    }
    drawn(&Timeline { entries, times })
}

/// A text with a button that copies it.
pub fn copyable(id: impl Display, label: impl Display, text: impl Display) -> Part {
    #[derive(Template)]
    #[template(path = "parts/copyable.html")]
    struct Copyable<'a> {
        id: &'a dyn Display,
        label: &'a dyn Display,
        text: &'a dyn Display,
    }
    drawn(&Copyable { id: &id, label: &label, text: &text })
}

/// For a form that may take seconds. It is shown while the form is under way.
pub fn busy(words: impl Display) -> Part {
    #[derive(Template)]
    #[template(path = "parts/busy.html")]
    struct Busy<'a> {
        words: &'a dyn Display,
    }
    drawn(&Busy { words: &words })
}

/// For someone whom no news would reach. `what` is what they would miss.
pub fn how_to_reach(what: &str) -> Part {
    #[derive(Template)]
    #[template(path = "parts/how_to_reach.html")]
    struct HowToReach<'a> {
        what: &'a str,
    }
    drawn(&HowToReach { what })
}

pub fn passphrase_if_required(form: &Form<'_>) -> Part {
    #[derive(Template)]
    #[template(path = "parts/passphrase_if_required.html")]
    struct PassphraseIfRequired<'a> {
        form: &'a Form<'a>,
    }
    drawn(&PassphraseIfRequired { form })
}

/// The link to the next page of a list, if it has one.
pub fn older(cursor: &Option<Cursor>, noun: &str) -> Part {
    #[derive(Template)]
    #[template(path = "parts/older.html")]
    struct Older<'a> {
        cursor: &'a Option<Cursor>,
        noun: &'a str,
    }
    drawn(&Older { cursor, noun })
}

/// `all` are paths and their labels.
pub fn tabs(name: &str, all: &[(&str, &str)], current: &str) -> Part {
    #[derive(Template)]
    #[template(path = "parts/tabs.html")]
    struct Tabs<'a> {
        name: &'a str,
        all: &'a [(&'a str, &'a str)],
        current: &'a str,
    }
    drawn(&Tabs { name, all, current })
}

pub fn try_sample(forms: &Forms, domain: &Domain) -> Part {
    #[derive(Template)]
    #[template(path = "parts/try_sample.html")]
    struct TrySample<'a> {
        forms: &'a Forms,
        domain: &'a Domain,
    }
    drawn(&TrySample { forms, domain })
}

/// `name` is the domain's.
pub fn remove_sample(forms: &Forms, name: &str) -> Part {
    let form = forms.form("remove-sample", "remove_sample").with("domain", name);
    let consequence =
        "The sample goes for good, with anything that you added to it or changed in it.";
    confirmed(form.leading_to(format!("/{name}")), "Remove sample", None, consequence)
}

/// A button for what cannot be undone. It first says what it will take.
pub fn confirmed<'f>(
    form: impl Borrow<Form<'f>>,
    action: &str,
    subject: Option<&str>,
    consequence: impl Display,
) -> Part {
    #[derive(Template)]
    #[template(path = "parts/confirmed.html")]
    struct Confirmed<'a, 'f> {
        form: &'a Form<'f>,
        action: &'a str,
        subject: Option<&'a str>,
        consequence: &'a dyn Display,
    }
    drawn(&Confirmed { form: form.borrow(), action, subject, consequence: &consequence })
}

fn drawn(part: &impl Template) -> Part {
    part.render().map(Safe)
}
