//! A fictional community workshop in three notes, which also serve, emptied, as a template.

use carryover_kernel::{Call, Result};

use super::operations::begin;
use super::rules::{Content, Source, SourceId};
use super::store::{briefings, sources};

pub struct Note {
    pub title: &'static str,
    facts: &'static [(&'static str, &'static str)],
}

pub const NOTES: [Note; 3] = [
    Note {
        title: "Programme",
        facts: &[
            ("Event", "Mend-It Saturday, a community repair workshop"),
            ("Date", "The first Saturday in March"),
            ("Welcome", "10:00, with tea in the foyer"),
            ("Workshop", "10:30 to 15:00, at six benches"),
            ("Wrap-up", "15:00, show and tell"),
            ("Owner", "Odile Marsh"),
        ],
    },
    Note {
        title: "Venue",
        facts: &[
            ("Venue", "Alder Street Hall"),
            ("Entrance", "West door"),
            ("Setup", "From 08:30; the tables are under the stage"),
            ("Capacity", "60 people"),
            ("Accessibility", "Step-free throughout, with a hearing loop"),
        ],
    },
    Note {
        title: "People",
        facts: &[
            ("Welcome desk", "Priya Nair"),
            ("Setup lead", "Tomas Okafor"),
            ("Workshop lead", "Wren Castellan"),
            ("Close-down", "Hugo Lindqvist"),
            ("Contact", "odile@mendit.example"),
        ],
    },
];

impl Note {
    pub fn template(&self) -> Content {
        self.content(|_| "")
    }

    fn content(&self, shown: fn(&'static str) -> &'static str) -> Content {
        Content {
            title: self.title.into(),
            text: self
                .facts
                .iter()
                .map(|(label, value)| format!("{label}: {}\n", shown(value)))
                .collect(),
            required_labels: self.facts.iter().map(|(label, _)| (*label).into()).collect(),
            ..Content::default()
        }
    }
}

pub async fn load(call: &mut Call) -> Result<String> {
    if let Some(briefing) = briefings::samples(&mut call.tx).await?.first() {
        return Ok(briefing.path());
    }
    // Its briefing may have been deleted, and its sources left behind.
    remove(call).await?;
    let mut ids: Vec<_> =
        sources::all(&mut call.tx).await?.into_iter().map(|source| source.id).collect();
    let real = ids.len();
    for note in &NOTES {
        let source =
            Source::first(SourceId::new(note.title, &ids)?, note.content(|value| value), true)?;
        sources::save(&mut call.tx, &source, call.now);
        ids.push(source.id);
    }
    let briefing =
        begin(call, "Volunteer briefing for Mend-It Saturday".into(), &ids.split_off(real), true)
            .await?;
    Ok(briefing.path())
}

pub async fn remove(call: &mut Call) -> Result<bool> {
    for briefing in briefings::samples(&mut call.tx).await? {
        briefings::delete(&mut call.tx, briefing.id).await?;
    }
    let mut sample = sources::all(&mut call.tx).await?;
    sample.retain(|source| source.sample);
    sample.iter().for_each(|source| sources::delete(&mut call.tx, &source.id));
    Ok(!sample.is_empty())
}
