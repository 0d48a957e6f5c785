//! What a team brings: its profile and feeds, its evidence, and its slots and sets of gates.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Screen, Visit, parts};

use super::Frame;
use crate::rules::harvest::Harvest;
use crate::rules::{Feed, region_names};
use crate::store::feeds;

#[derive(Template)]
#[template(path = "profile.html")]
struct Profile<'a> {
    frame: Frame<'a>,
    has_feeds: bool,
    /// With how it is going, if this workspace follows it.
    feeds: Vec<(Feed, Option<Harvest>)>,
}

pub async fn profile(call: &mut Call, visit: &Visit, has_feeds: bool) -> Result<Screen> {
    let (frame, mut all) = (Frame::of(call, visit).await?, Vec::new());
    for feed in Feed::ALL {
        let harvest = feeds::source(&mut call.tx, feed).await?.map(|source| source.harvest.0);
        all.push((feed, frame.desk.following.follows(feed).then(|| harvest.unwrap_or_default())));
    }
    Screen::new("Profile and feeds", &Profile { frame, has_feeds, feeds: all })
}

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
