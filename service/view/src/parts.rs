//! The pieces that any domain's templates draw, as in `{{ parts::when(times, at)? }}`.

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
    #[derive(Template)]
    #[template(path = "parts/remove_sample.html")]
    struct RemoveSample<'a> {
        forms: &'a Forms,
        name: &'a str,
    }
    drawn(&RemoveSample { forms, name })
}

fn drawn(part: &impl Template) -> Part {
    part.render().map(Safe)
}
