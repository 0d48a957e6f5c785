//! Reading a tender whole, searching, and the firm's profile.

use serde_json::{Value, json};

use super::{Team, release};
use crate::support::{App, assert_says, each, merged};

fn placed(region: &str, code: &str, amount: u32) -> Value {
    json!({
        "value": { "amount": amount, "currency": "GBP" }, "classification": { "scheme": "CPV", "id": code },
        "items": [{ "deliveryAddresses": [{ "region": region }] }],
    })
}

#[tokio::test]
async fn a_tender_is_read_whole_with_what_each_amendment_changed() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    let text = |ending: &str| format!("{}{ending}", "The council wants a new site. ".repeat(100));
    let first = merged(
        placed("UKJ14", "72413000", 90_000),
        json!({
            "description": text("Bidders need £1m of turnover."),
            "enquiryPeriod": { "endDate": "2099-02-01T17:00:00Z" },
            "lots": [{ "id": "1", "title": "Design", "selectionCriteria": { "criteria": [{ "description": "ISO 27001" }] } }],
        }),
    );
    let second = merged(
        first.clone(),
        json!({
            "description": text("Bidders need £2m of turnover."), "amendments": [{ "description": "The turnover was wrong." }],
        }),
    );
    let mut releases = [
        release("Site", "2026-11-01T09:00:00Z", first),
        release("Site", "2026-11-08T09:00:00Z", second),
    ];
    (releases[0]["ocid"], releases[1]["ocid"], releases[0]["id"]) =
        (json!("ocds-h6vhtk-0a"), json!("ocds-h6vhtk-0a"), json!("012345-2026"));
    for _ in 0..2 {
        team.publish(&releases).await;
    }
    let site = team.read("Site").await;
    assert_eq!(
        json!([
            site["description"],
            site["link"],
            site["cpv"],
            site["regions"],
            site["lots"],
            site["dates"],
            site["details"]
        ]),
        json!([
            text("Bidders need £2m of turnover."), "https://www.find-tender.service.gov.uk/Notice/012345-2026",
            [{ "code": "72413000" }], ["UKJ14"], [{ "id": "1", "title": "Design" }],
            { "questions_close": "2099-02-01T17:00:00Z" }, { "Conditions of participation": "ISO 27001" },
        ])
    );
    let change = json!({
        "field": "description", "was": "…a new site. Bidders need £1m of turnover.", "now": "…a new site. Bidders need £2m of turnover.",
    });
    assert_eq!(
        site["amendments"],
        json!([{ "at": "2026-11-08T09:00:00Z", "changes": [change], "note": "The turnover was wrong." }])
    );
    assert_says(team.state().await["untrusted"].as_str().unwrap(), "Strangers wrote");

    let sheet = team.owner.get("/pursuits/opportunities.csv").await.text;
    let file = json!({ "name": "all.csv", "content": sheet });
    assert_eq!(team.owner.ok("import_opportunities", file.clone()).await["unchanged"], 1);
    let other = Team::new(&app).await;
    other.owner.ok("import_opportunities", file).await;
    assert_eq!(other.titles(json!({ "cpv": "724", "region": "South East" })).await, ["Site"]);
}

#[tokio::test]
async fn the_longest_tender_and_the_most_evidence_come_in_parts_that_add_up() {
    let app = App::start().await;
    let (team, long) = (Team::new(&app).await, |count| "語".repeat(count));
    let lots: Vec<_> = (0..50)
        .map(|n| json!({ "id": n, "title": long(300), "description": long(1000) }))
        .collect();
    team.publish(&[release(
        "Site",
        "2026-11-01T09:00:00Z",
        json!({ "description": long(8000), "lots": lots }),
    )])
    .await;
    for n in 0..20 {
        team.edit(
            "save_evidence",
            json!({ "name": n.to_string(), "value": long(500), "source": long(200) }),
        )
        .await;
    }
    let parts = async |tool, mut input: Value, pointer: &str| {
        let mut parts = Vec::new();
        while parts.is_empty() || !input["cursor"].is_null() {
            let result = team.assistant.ok(tool, input.clone()).await;
            assert!(2 * result.to_string().len() < 60_000);
            input["cursor"] = result["next_cursor"].clone();
            parts.push(result.pointer(pointer).cloned().unwrap_or_default());
        }
        parts
    };
    let items =
        |parts: Vec<Value>| parts.iter().map(|part| part.as_array().unwrap().len()).sum::<usize>();
    let site = json!({ "opportunity_id": team.id("Site").await });
    let texts = parts("get_opportunity", site.clone(), "/opportunity/description").await;
    assert_eq!(texts.iter().filter_map(Value::as_str).collect::<String>(), long(8000));
    assert_eq!(items(parts("get_opportunity", site, "/opportunity/lots").await), 50);
    assert_eq!(items(parts("read_evidence", json!({}), "/profile/facts").await), 20);
    assert_eq!(
        items(vec![team.owner.ok("read_evidence", json!({})).await["profile"]["facts"].take()]),
        20
    );
}

#[tokio::test]
async fn the_tool_and_the_page_filter_and_sort_alike() {
    let app = App::start_at("2027-01-04T09:00:00Z").await;
    let (team, date) = (Team::new(&app).await, "2027-01-01T09:00:00Z");
    let soon = json!({ "tenderPeriod": { "endDate": "2027-06-01T12:00:00Z" } });
    team.publish(&[
        release("Care", date, placed("London", "85311000", 900)),
        release("Salt", date, merged(placed("UKM", "34927100", 500), soon)),
    ])
    .await;
    app.pass(2 * 24 * 60 * 60).await;
    team.publish(&[release("Site", date, placed("Any region", "72413000", 700))]).await;
    team.edit("record_no_bid", json!({ "opportunity_id": team.id("Care").await, "reason": "No" }))
        .await;

    for (query, expected) in [
        ("cpv=72000000", "Site"),
        ("region=UKI3", "Site Care"),
        ("region=scotland&sort=deadline", "Salt Site"),
        ("state=no_bid", "Care"),
        ("new_since=2027-01-05", "Site"),
        ("sort=value", "Care Site Salt"),
        ("sort=newest&state=unassessed", "Site Salt"),
    ] {
        let filter = url::form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        assert_eq!(team.titles(filter).await.join(" "), expected, "{query}");
        assert_eq!(
            team.owner.get(&format!("/pursuits/opportunities?{query}")).await.text_of(".priced a"),
            expected
        );
    }
    let first =
        team.assistant.ok("search_opportunities", json!({ "sort": "value", "limit": 1 })).await;
    assert_eq!(
        team.titles(json!({ "sort": "value", "cursor": first["next_cursor"] })).await,
        ["Site", "Salt"]
    );
    assert_says(
        &team.owner.get("/pursuits/triage?cpv=web").await.text_of("#search .error"),
        "must be 2 to 8 digits",
    );
}

#[tokio::test]
async fn a_tender_outside_the_profile_is_listed_apart_and_never_recommended() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    let assessed =
        |title, value| json!({ "title": title, "value": value, "gates": [], "effort_hours": 8 });
    let (care, site) = (
        team.add(assessed("Home care", "£10m")).await,
        team.add(assessed("Website", "£60k")).await,
    );
    assert_eq!(team.state().await["recommended"], care["id"]);
    assert_says(
        &team.owner.get("/pursuits/opportunities").await.text_of("#no-profile"),
        "say what your firm does",
    );

    let profile = [("words", "website, intranet"), ("max_value", "300k"), ("regions", "Wessex")];
    let saved = team.owner.fill("/pursuits/profile", "#set_profile", &profile).await;
    assert_says(
        &saved.text_of("#toast"),
        "1 tender outside it. Only a tender that names it so is in “Wessex”",
    );
    let state = team.state().await;
    assert_eq!(state["recommended"], site["id"]);
    assert_eq!(
        each(&state["listed_apart"], "why"),
        ["It is outside your profile: it has none of your words; its value is above £300,000."]
    );
    assert_eq!(
        team.assistant.ok("read_evidence", json!({})).await["fit"]["words"],
        json!(["website", "intranet"])
    );

    team.edit(
        "edit_opportunity",
        json!({ "opportunity_id": care["id"], "title": "Care intranet", "value": "£90k" }),
    )
    .await;
    assert_eq!(team.state().await["recommended"], care["id"]);
    let wrong = team.revising(json!({ "cpv_prefixes": ["web"] })).await;
    assert_eq!(team.owner.refusal("set_profile", wrong).await["field"], "cpv_prefixes");
}
