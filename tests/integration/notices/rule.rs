//! The rule itself, under random moves by everyone but the person who relies on things. What they rely
//! on is worked out from the domain's ordinary reads, which know nothing of notices.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use fastrand::Rng;
use serde_json::{Value, json};

use super::{list, morning, text};
use crate::support::{App, Client, Hook};

/// Something that the person takes to be so, and the page on which they would learn otherwise.
pub type Belief = (String, String);

pub trait World {
    const MOVES: usize;
    /// Seeds that reach its rarer lines, so that fewer need be played.
    const FIRST_SEEDS: &[u64] = &[];
    /// Every line that the domain can send. Seeds are played until all have been.
    const NEWS: &[&str];

    async fn around(person: &Client, app: &App) -> Self;

    async fn beliefs(&self, app: &App) -> BTreeSet<Belief>;

    /// Makes one move, or says how long to let pass.
    async fn stir(&mut self, rng: &mut Rng, app: &App) -> Move;
}

#[derive(Debug)]
pub enum Move {
    Made(#[expect(dead_code, reason = "it is printed when the rule fails")] &'static str),
    Hours(i64),
}

pub async fn holds_in<W: World>() {
    let all: BTreeSet<_> = W::NEWS.iter().map(|line| (*line).to_owned()).collect();
    let mut reached = BTreeSet::new();
    // A seed fixes the moves but not the order of the servers' jobs, so it may miss a line on one run.
    let others = (1..=12).filter(|seed| !W::FIRST_SEEDS.contains(seed));
    for (played, seed) in (1..).zip(W::FIRST_SEEDS.iter().copied().chain(others)) {
        reached.extend(play::<W>(seed).await);
        if played >= 2 && reached.is_superset(&all) {
            break;
        }
    }
    assert_eq!(reached, all);
}

/// Returns the lines that were sent.
async fn play<W: World>(seed: u64) -> Vec<String> {
    let app = morning().await;
    let replica = App::on(&app.database, &app.database.url, Some(&app.url)).await;
    replica.kernel.clock.move_to(app.kernel.clock.now());
    let person = app.owner().await;
    let mut world = W::around(&person, &app).await;
    let hook = Hook::on(&person, "changes").await;
    let (mut rng, mut story, mut sent) = (Rng::with_seed(seed), Vec::new(), Vec::new());
    let (mut believed, mut waited, mut was_down) = (world.beliefs(&app).await, Vec::new(), false);

    for _ in 0..W::MOVES {
        hook.answer(503);
        story.push(world.stir(&mut rng, &app).await);
        if let Some(&Move::Hours(hours)) = story.last() {
            app.kernel.clock.advance(TimeDelta::hours(hours));
            replica.kernel.clock.advance(TimeDelta::hours(hours));
        }
        app.catch_up().await;

        let (believes, waits) = (world.beliefs(&app).await, list(&person, "needs_you").await);
        for (belief, page) in believed.difference(&believes) {
            let tells = |item: &Value| !waited.contains(item) && text(&item["url"]).ends_with(page);
            assert!(
                waits.iter().any(tells),
                "seed {seed}: untold that not {belief}: {story:?}\n{waits:#?}"
            );
        }
        (believed, waited) = (believes, waits);

        // Now and then the webhook stays down for a second move, which may mend what waits to be sent.
        was_down = !was_down && rng.u8(..3) == 0;
        if was_down {
            continue;
        }
        hook.mend().await;
        app.catch_up().await;
        let (lines, mut links): (Vec<_>, Vec<_>) = hook.lines().into_iter().unzip();
        let notices: Vec<_> =
            waited.extract_if(.., |item| item.get("notice_id").is_some()).collect();
        let mut pages: Vec<_> = notices.iter().map(|notice| text(&notice["url"])).collect();
        links.sort();
        pages.sort();
        assert_eq!(
            links, pages,
            "seed {seed}: each that still matters is sent once: {story:?}\n{lines:?}"
        );
        for notice in notices {
            person.ok("dismiss_notice", json!({ "notice_id": notice["notice_id"] })).await;
        }
        sent.extend(lines);
    }
    sent
}
