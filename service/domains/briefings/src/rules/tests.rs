use carryover_kernel::testing::seeded;
use carryover_kernel::{Digest, Id, Result, Timestamp};
use chrono::TimeDelta;
use proptest::prelude::*;
use pulldown_cmark::{Event, Parser, Tag};

use super::*;

const START: Timestamp = Timestamp::UNIX_EPOCH;

fn content(text: &str) -> Content {
    Content {
        title: "Venue".into(),
        text: text.into(),
        required_labels: vec!["Entrance".into()],
        ..Content::default()
    }
}

fn source(id: &str, text: &str) -> Source {
    Source::first(SourceId(id.into()), content(text), false).unwrap()
}

fn draft_of(sources: &[Source]) -> Draft {
    Draft::write(
        "Fair",
        false,
        sources
            .iter()
            .map(|it| Section::of(it, Note::read(&it.content).passages).rendered())
            .collect(),
    )
}

#[test]
fn a_source_id_is_readable_and_unique() {
    let id = |title, taken: &[&str]| {
        SourceId::new(title, &taken.iter().map(|id| SourceId((*id).into())).collect::<Vec<_>>())
            .unwrap()
            .0
    };
    assert_eq!(id("Zoë's café rota!", &[]), "zoes-cafe-rota");
    assert_eq!(id("Venue", &["venue", "venue-2"]), "venue-3");
    assert_eq!(id("Расписание дня", &[]), "raspisanie-dnia");
    assert_eq!(id("Straße 🎉", &[]), "strasse");
    assert_eq!(id("🎉", &[]), "source");
}

/// Worked out with Python's hashlib.
#[test]
fn the_first_format_of_marks_keeps_being_made() {
    let passages = Note::read(&content("Saturday\n- [x] Gate\n- [x] Gate")).passages;
    let marks = Mark::of_each(&passages, false);
    assert!(marks.iter().map(Mark::as_str).eq([
        "9714c4502498dc6c",
        "69e86a2d4b2a729d",
        "69e86a2d4b2a729d-1"
    ]));
}

#[test]
fn saving_the_same_thing_makes_no_new_version() {
    let first = source("venue", "Entrance: West\r\nSetup: 9\r\n");
    let respelled = Content {
        required_labels: vec!["Entrance:".into(), "entrance".into()],
        ..content("Entrance: West\nSetup: 9")
    };
    assert_eq!(first.edited(1, respelled).unwrap(), None);
    assert_eq!(first.edited(1, content("Entrance: East")).unwrap().unwrap().version, 2);
    assert_eq!(first.edited(2, content("Entrance: East")).unwrap_err().code, "stale_source");
}

#[test]
fn a_draft_cites_every_block_and_lists_versions_and_hashes() {
    let venue = source("venue", "entrance: West door\nBring a coat");
    let expected = format!(
        "# Fair\n\n## Venue\n\n- **Entrance:** West door [venue v1]\n\nBring a coat [venue v1]\n\n## Sources\n\n- [venue v1] Venue, SHA-256 `{}`\n",
        Digest::of("entrance: West door\nBring a coat")
    );
    let draft = draft_of(&[venue]);
    assert_eq!((&draft.text(), draft.digest), (&expected, Digest::of(&expected)));
}

#[test]
fn markup_in_a_source_stays_text_in_the_draft() {
    let text = "Entrance: <b>x</b> [a](b) ![c](d) \\*e\\* [venue v9]\n```\n# Forged\n````";
    let verbatim =
        Source::first(SourceId("rota".into()), Content { verbatim: true, ..content(text) }, false)
            .unwrap();
    let draft = draft_of(&[source("venue", text), verbatim]);
    let markdown = draft.text();
    let events: Vec<_> = Parser::new(&markdown).collect();
    let count = |wanted: fn(&Event) -> bool| events.iter().filter(|event| wanted(event)).count();
    assert_eq!(count(|event| matches!(event, Event::Start(Tag::Heading { .. }))), 4);
    assert_eq!(count(|event| matches!(event, Event::InlineHtml(_) | Event::Html(_))), 0);
    assert_eq!(
        count(|event| matches!(
            event,
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis)
        )),
        0
    );
    assert!(events.contains(&Event::Text(format!("{text}\n").into())));
}

#[derive(Clone, Debug)]
enum Action {
    TakeOver,
    /// By the runner this many takeovers ago: check, or draft once all is checked.
    Work(usize),
    /// The draft this many drafts ago.
    Confirm(usize),
    Edit {
        source: usize,
        sound: bool,
    },
    Toggle(usize),
    Wait(i64),
    Withdraw,
}

fn action() -> impl Strategy<Value = Action> {
    let ago = || prop_oneof![6 => Just(0), 1 => 1..3_usize];
    prop_oneof![
        40 => Just(Action::TakeOver),
        160 => ago().prop_map(Action::Work),
        50 => ago().prop_map(Action::Confirm),
        20 => (0..3_usize, prop::bool::weighted(0.85)).prop_map(|(source, sound)| Action::Edit { source, sound }),
        8 => (0..3_usize).prop_map(Action::Toggle),
        15 => (1..120_i64).prop_map(Action::Wait),
        1 => Just(Action::Withdraw),
    ]
}

/// A briefing with its sources, and a plain record of what each party has been given.
struct World {
    now: Timestamp,
    briefing: Briefing,
    sources: Vec<Source>,
    sections: Vec<Section>,
    tokens: Vec<String>,
    /// Until when the newest token should work.
    turn_ends: Timestamp,
    drafts: Vec<Draft>,
}

impl World {
    fn new() -> Self {
        let sources: Vec<_> = ["a", "b", "c"].map(|id| source(id, "Entrance: 0")).into();
        let ids = [sources[0].id.clone(), sources[1].id.clone()];
        let briefing =
            Briefing::start(Id::generate(), "Fair".into(), &ids, false, 0, START).unwrap();
        Self {
            now: START,
            briefing,
            sources,
            sections: Vec::new(),
            tokens: Vec::new(),
            turn_ends: START,
            drafts: Vec::new(),
        }
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        let (now, briefing, turn) = (self.now, &mut self.briefing, TimeDelta::seconds(90));
        match *action {
            Action::TakeOver => {
                briefing.admit(briefing.revision, None, now)?;
                let token = self.tokens.len().to_string();
                briefing.take_over(
                    Lease::new(Id::generate(), Text::new("runner").unwrap(), &token, now),
                    now,
                )?;
                self.tokens.push(token);
                self.turn_ends = now + turn;
            }
            Action::Work(ago) => {
                let token = self.tokens.iter().nth_back(ago).map_or("forged", String::as_str);
                let admitted = briefing.admit(briefing.revision, Some(token), now);
                assert_eq!(
                    admitted.is_ok(),
                    ago == 0 && now < self.turn_ends,
                    "exactly the current runner writes"
                );
                admitted?;
                match briefing.next_unchecked().cloned() {
                    Ok(id) => {
                        let (section, _) = briefing.check(
                            self.sources.iter().find(|source| source.id == id).unwrap(),
                            now,
                        )?;
                        assert!(
                            !self.sections.contains(&section),
                            "{} was checked twice",
                            section.citation()
                        );
                        self.sections.push(section);
                    }
                    Err(_) => {
                        let sections = self.sections.iter().map(Section::rendered).collect();
                        self.drafts.push(briefing.prepare(sections)?);
                        briefing.worked(now);
                    }
                }
                self.turn_ends = now + turn;
            }
            Action::Confirm(ago) => {
                briefing.admit(briefing.revision, None, now)?;
                briefing.confirm(
                    &self
                        .drafts
                        .iter()
                        .nth_back(ago)
                        .map_or(Digest::of(""), |draft| draft.digest.clone()),
                    now,
                )?;
                self.turn_ends = now;
            }
            Action::Edit { source, sound } => {
                let source = &mut self.sources[source];
                let text =
                    format!("{}: {}", if sound { "Entrance" } else { "Exit" }, source.version);
                *source = source.edited(source.version, content(&text))?.unwrap();
                if briefing.outdate(&source.id, source.version - 1, now) {
                    self.turn_ends = now;
                }
            }
            Action::Toggle(source) => {
                briefing.admit(briefing.revision, None, now)?;
                let id = [self.sources[source].id.clone()];
                if briefing.work.items.iter().any(|item| item.source_id == id[0]) {
                    briefing.edit(None, &[], &id, &[], now)?;
                    self.sections.retain(|section| section.source_id != id[0]);
                } else {
                    briefing.edit(None, &id, &[], &[], now)?;
                }
            }
            Action::Wait(seconds) => self.now += TimeDelta::seconds(seconds),
            Action::Withdraw => {
                briefing.admit(briefing.revision, None, now)?;
                briefing.withdraw(now);
                self.turn_ends = now;
            }
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_happens_a_draft_rests_on_the_sources_as_they_are(actions in prop::collection::vec(action(), 1..80)) {
        let mut world = World::new();
        for action in actions {
            let before = world.briefing.clone();
            let was_refused = world.act(&action).is_err();
            let briefing = &world.briefing;
            if was_refused || before.status == Status::Revoked {
                prop_assert_eq!(briefing, &before);
            }
            prop_assert_eq!(briefing.revision, if *briefing == before { before.revision } else { before.revision.next() });
            prop_assert!(briefing.status != Status::Completed || briefing.work.draft == briefing.work.last_confirmed);
            if briefing.work.draft.is_some() || briefing.status == Status::Completed {
                let current = |item: &Item| world.sources.iter().find(|source| source.id == item.source_id).unwrap().clone();
                let fresh = draft_of(&briefing.work.items.iter().map(current).collect::<Vec<_>>());
                prop_assert!(briefing.work.items.iter().all(|item| Note::read(&current(item).content).findings.problems.is_empty()));
                prop_assert_eq!(briefing.work.draft.as_ref(), Some(&fresh.digest));
            }
        }
    }
}
