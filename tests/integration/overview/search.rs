use carryover::domains::DOMAINS;
use serde_json::{Value, json};

use crate::goals::Model;
use crate::household::Family;
use crate::pursuits::fresh;
use crate::support::{App, Client, assert_says, each};

async fn found(client: &Client, query: &str) -> Value {
    client.ok("search", json!({ "query": query })).await["results"].take()
}

/// Something about batteries in each domain.
async fn with_batteries(app: &App) -> Client {
    let owner = Family::named(app.owner().await, "The Ahmads").await.0;
    owner.project(&["Open it"]).await.stash("12 V battery", "garage shelf").await;
    let text = format!(
        "{}\n\nSpare batteries are in the <vestry> cupboard",
        "Filler words here. ".repeat(5000)
    );
    owner.ok("save_source", fresh(json!({ "title": "Hall", "text": text }))).await;
    Model::start(&owner).await.write("note", json!({ "text": "Never drain the battery" })).await;
    let event =
        json!({ "title": "Battery recycling run", "start": "2040-01-03T14:00", "minutes": 60 });
    owner.ok("add_calendar_event", event).await;
    let sheet = "title,description,value\nDepot,Supply of lithium-ion batteries,£100";
    owner.ok("import_opportunities", fresh(json!({ "name": "a.csv", "content": sheet }))).await;
    owner
}

#[tokio::test]
async fn a_word_is_found_in_every_domain_in_reach_with_its_passage_and_its_page() {
    let app = App::start().await;
    let owner = with_batteries(&app).await;
    let results = found(&owner.assistant().await, "Batteries").await;
    let mut domains = each(&results, "domain");
    domains.sort_by_key(|name| DOMAINS.iter().position(|domain| domain.name == *name));
    assert_eq!(domains, DOMAINS.iter().map(|domain| domain.name).collect::<Vec<_>>());
    for result in results.as_array().unwrap() {
        assert_says(&result["passage"].as_str().unwrap().to_lowercase(), "batter");
        assert_eq!(result.get("untrusted").is_some(), result["domain"] == "pursuits");
        let path = result["url"].as_str().unwrap().strip_prefix(&app.url).unwrap();
        assert_says(&owner.get(path).await.text_of("main"), result["title"].as_str().unwrap());
    }

    let page = owner.get("/search?query=Batteries").await;
    assert_eq!(page.text_of("#results a"), each(&results, "title").join(" "));
    let meant = owner.ok("interpret_command", json!({ "text": "search for Batteries" })).await;
    assert_eq!(
        (&meant["tool"], &meant["arguments"]),
        (&json!("search"), &json!({ "query": "Batteries" }))
    );
    let limited = owner.limited(json!({ "domains": ["goals"] })).await;
    assert_eq!(each(&found(&limited, "battery").await, "domain"), ["goals"]);
    assert_eq!(found(&app.owner().await, "battery").await, json!([]));
}

#[tokio::test]
async fn every_word_must_be_there_and_no_query_is_a_fault() {
    let app = App::start().await;
    let owner = with_batteries(&app).await;
    for (query, expected) in [
        ("the battery in the garage", &["workshop"][..]),
        ("lithium ion", &["pursuits"]),
        ("lithium-ion batt", &["pursuits"]),
        ("vestry", &["briefings"]),
        ("battery giraffe", &[]),
        ("the", &[]),
        ("'\\ & | ! :* (%_", &[]),
        ("o'brien@example.com ねじ", &[]),
    ] {
        assert_eq!(each(&found(&owner, query).await, "domain"), expected, "{query}");
    }
}

#[tokio::test]
async fn many_tenders_do_not_crowd_out_the_one_part() {
    let app = App::start().await;
    let owner = with_batteries(&app).await;
    let long = "電".repeat(150);
    let rows =
        (0..400).map(|number| format!("\nBattery {number} {long},battery {long} {long} {long}"));
    let sheet = format!("title,description{}", rows.collect::<String>());
    owner.ok("import_opportunities", fresh(json!({ "name": "a.csv", "content": sheet }))).await;
    let result = owner.assistant().await.ok("search", json!({ "query": "battery" })).await;
    assert!(
        each(&result["results"], "domain")[..5].contains(&"workshop") && result["more"] == true
    );
}
