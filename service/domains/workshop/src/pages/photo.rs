//! A photo's own page, and its two pictures.

use askama::Template;
use carryover_kernel::{Call, Result};
use carryover_view::{Download, Screen, Visit, parts};

use super::step_choices;
use crate::results::Progress;
use crate::rules::Photo;
use crate::store;
use crate::store::photos::{self, InProject};

#[derive(Template)]
#[template(path = "photo.html")]
struct Page<'a> {
    visit: &'a Visit,
    project: Progress,
    photo: Photo,
    label: &'a str,
    steps: Vec<(String, String)>,
}

pub async fn page(call: &mut Call, visit: &Visit) -> Result<Screen> {
    let InProject { photo, project_id } = photos::one(&mut call.tx, visit.id("photo")?).await?;
    let whole = store::project(&mut call.tx, project_id).await?;
    let (label, steps) = (&photo.label(&whole), step_choices(&whole));
    Screen::new(label, &Page { visit, project: Progress::of(&whole), photo, label, steps })
}

pub async fn image(call: &mut Call, visit: &Visit) -> Result<Download> {
    let picture = photos::image(&mut call.tx, visit.id("photo")?).await?;
    jpeg(call).holding(picture).await
}

pub async fn thumbnail(call: &mut Call, visit: &Visit) -> Result<Download> {
    let picture = photos::thumbnail(&mut call.tx, visit.id("photo")?).await?;
    jpeg(call).holding(picture).await
}

fn jpeg(call: &Call) -> Download {
    Download::new(call, "photo.jpg".into(), "image/jpeg")
}
