//! What a team brings: its evidence, and its slots and sets of gates.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};

use super::Frame;

#[derive(Template)]
#[template(path = "evidence.html")]
struct Evidence<'a> {
    frame: Frame<'a>,
}

pub async fn evidence(call: &mut Call, visit: &Visit) -> Result<Screen> {
    Screen::new("Evidence", &Evidence { frame: Frame::of(call, visit).await? })
}

#[derive(Template)]
#[template(path = "slots.html")]
struct SlotsAndSets<'a> {
    frame: Frame<'a>,
}

pub async fn slots_and_sets(call: &mut Call, visit: &Visit) -> Result<Screen> {
    Screen::new("Slots and gates", &SlotsAndSets { frame: Frame::of(call, visit).await? })
}
