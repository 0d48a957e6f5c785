//! An unclosed right-to-left override ends with the words that hold it, and never turns ours round.

use std::collections::BTreeSet;

use scraper::Html;
use serde_json::{Value, json};

use crate::buttons::{generalised, resolved};
use crate::furnished::Furnished;
use crate::support::{App, CATALOGUE};

const UNCLOSED: &str = "\u{202e}zq";
/// The fields of an export that hold what someone typed.
const TYPED: &str = "title name text reason next_action location summary question evidence goal buyer \
                     source runner actor_name activity note";

/// Some of those names also hold one of the code's own words.
fn is_typed(name: &str, text: &str) -> bool {
    TYPED.split(' ').any(|it| it == name) && text.contains(|c: char| c == ' ' || c.is_uppercase())
}

fn plant(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(plant),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, value)| match value {
            Value::String(text) if is_typed(name, text) => text.push_str(UNCLOSED),
            other => plant(other),
        }),
        _ => {}
    }
}

/// What follows each override that is still open, up to the end of its line.
fn run_on(text: &str) -> impl Iterator<Item = String> {
    let after = text.split(UNCLOSED).skip(1).filter_map(|rest| rest.lines().next());
    after.filter(|rest| !rest.starts_with('\u{202c}') && !rest.trim().is_empty()).map(String::from)
}

#[tokio::test]
async fn no_page_or_summary_of_any_domain_lets_it_run_on() {
    let app = App::start().await;
    let owner = Furnished::new(&app).await.owner;
    let mut export = owner.get("/export").await.json();
    // Their sentences were made from the titles as those were.
    for (_, rows) in
        export["tables"].as_object_mut().unwrap().iter_mut().filter(|(name, _)| *name != "notices")
    {
        plant(rows);
    }
    let owner = app.owner().await;
    let imported = owner.post("/import", export.to_string()).await;
    assert_eq!(imported.status, 200, "{}", imported.text);

    let (mut faults, mut with_one) = (BTreeSet::new(), BTreeSet::new());
    let (mut queue, mut seen) = (vec!["/".to_owned()], BTreeSet::new());
    while let Some(path) = queue.pop() {
        let page = owner.get(&path).await;
        if !page.header("content-type").starts_with("text/html") {
            continue;
        }
        let html = Html::parse_document(&page.text);
        faults.extend(
            html.root_element()
                .text()
                .flat_map(run_on)
                .map(|rest| format!("{}: {rest}", generalised(&path))),
        );
        with_one.extend(
            page.text.contains(UNCLOSED).then(|| path.split('/').nth(1).unwrap().to_owned()),
        );
        for link in page.attributes("a[href^='/w/']", "href") {
            let path = resolved("/", &link);
            if seen.insert(generalised(&path)) {
                queue.push(path);
            }
        }
    }
    for read in CATALOGUE.tools(None).filter(|tool| !tool.is_write()) {
        let result = owner.call(read.about.name, json!({})).await.unwrap_or_default();
        let summary = result["summary"].as_str().unwrap_or_default();
        faults.extend(run_on(summary).map(|rest| format!("{}: {rest}", read.about.name)));
    }
    assert!(faults.is_empty(), "{faults:#?}");
    assert!(
        carryover::domains::DOMAINS.iter().all(|domain| with_one.contains(domain.name)),
        "{with_one:?}"
    );
}
