//! The model's tools, with no view.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Model, advice, tool};
use crate::support::{App, assert_says, each, merged, new_id};

#[tokio::test]
async fn a_client_with_no_views_finishes_by_following_next_alone() {
    let app = App::start().await;
    let client = app.owner().await.assistant().await;
    let mut result =
        client.ok(&tool("start"), json!({ "invocation_key": "k", "goal": "Sort the shed" })).await;
    let mut calls = Vec::new();
    while let Some(suggested) = result["next"]["tool"].as_str() {
        let verb = suggested.split('_').nth(3).unwrap();
        // Where the advice offers a choice, this model makes it.
        let (verb, words) = match (verb, calls.len()) {
            ("commit", 0) => ("commit", json!({ "title": "Shelves" })),
            ("checkpoint", 1) => ("checkpoint", json!({ "summary": "One is up" })),
            ("checkpoint", 2) => ("yield", json!({ "summary": "Two are up" })),
            ("checkpoint", _) => ("complete", json!({ "evidence": "A photo of three" })),
            ("commit", _) => ("finish", json!({ "evidence": "The floor is clear" })),
            _ => (verb, json!({})),
        };
        assert_says(&result["next"].to_string(), &tool(verb));
        calls.push(verb.to_owned());
        result = client.ok(&tool(verb), merged(result["next"]["arguments"].clone(), words)).await;
    }
    assert_eq!(
        calls,
        ["commit", "checkpoint", "yield", "consume", "complete", "consume", "finish"]
    );
    let goal = &result["goal"];
    assert_eq!(
        [&goal["status"], &goal["turn"], &goal["evidence"]],
        [&json!("finished"), &json!(3), &json!("The floor is clear")]
    );
    let phase = json!({ "id": goal["phases"][0]["id"], "number": 1, "title": "Shelves", "status": "completed",
                        "last_checkpoint": "Two are up", "evidence": "A photo of three" });
    assert_eq!(goal["phases"], json!([phase]));
    assert_eq!((goal.get("wake"), goal.get("recovery_deadline")), (None, None));
    assert_eq!(app.database.texts("SELECT kind FROM jobs").await, [""; 0]);
}

#[tokio::test]
async fn a_key_binds_one_goal_in_one_workspace() {
    let app = App::start().await;
    let (mine, theirs) = (app.owner().await, app.owner().await);
    let (start, input) =
        (tool("start"), json!({ "invocation_key": "shed", "goal": "Sort the shed" }));
    let started = join_all((0..12).map(|_| mine.ok(&start, input.clone()))).await;
    assert!(started.iter().all(|each| each["goal"] == started[0]["goal"]));
    assert_eq!(started[0]["goal"]["recovery_seconds"], 300);

    let reused = mine.refusal(&start, merged(input.clone(), json!({ "goal": "Paint it" }))).await;
    assert_eq!(reused["code"], "invocation_key_reused");
    let by_key = json!({ "invocation_key": "shed" });
    assert_eq!(mine.ok(&tool("state"), by_key.clone()).await["goal"], started[0]["goal"]);
    assert_eq!(theirs.refusal(&tool("state"), by_key.clone()).await["code"], "not_found");
    let attach = merged(by_key, json!({ "controller_id": "view" }));
    assert_eq!(theirs.refusal(&tool("controller_attach"), attach).await["code"], "not_found");
    assert_ne!(theirs.ok(&start, input).await["goal"]["id"], started[0]["goal"]["id"]);
}

#[tokio::test]
async fn bad_evidence_ids_and_turns_get_clear_refusals_and_change_nothing() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    let mut other = Model::start(&model.client).await;
    let foreign = other.write("commit", json!({ "title": "Paint" })).await["phase_id"].take();
    let before = app.database.dump("$table <> 'credentials'").await;

    for (verb, input, code, words) in [
        ("complete", json!({ "evidence": " \n" }), "invalid_input", "`evidence` is required"),
        (
            "complete",
            json!({ "evidence": "é".repeat(4_001) }),
            "invalid_input",
            "at most 4000 characters",
        ),
        ("finish", json!({ "evidence": "" }), "invalid_input", "`evidence` is required"),
        (
            "complete",
            json!({ "evidence": "e", "phase_id": foreign }),
            "not_found",
            "This goal has no such phase",
        ),
        (
            "checkpoint",
            json!({ "summary": "s", "phase_id": foreign }),
            "not_found",
            "another goal's",
        ),
        ("complete", json!({ "evidence": "e", "turn": 2 }), "stale_turn", "has not begun"),
        ("finish", json!({ "evidence": "e" }), "phase_open", "still in phase 1, “Shelves”"),
        ("commit", json!({ "title": "Floor" }), "phase_open", "abandon_reason"),
        ("consume", json!({ "wake_id": new_id() }), "stale_wake", "stand down"),
    ] {
        let refusal = model.refusal(verb, input).await;
        assert_eq!(refusal["code"], code, "{refusal}");
        assert_says(refusal["message"].as_str().unwrap(), words);
    }
    for (verb, input, field) in [
        ("state", json!({}), "goal_id"),
        (
            "state",
            json!({ "goal_id": model.goal["id"], "invocation_key": other.goal["invocation_key"] }),
            "invocation_key",
        ),
        (
            "start",
            json!({ "invocation_key": "k", "goal": "g", "recovery_seconds": 1 }),
            "recovery_seconds",
        ),
        (
            "start",
            json!({ "invocation_key": "k", "goal": "g", "recovery_seconds": 86_401 }),
            "recovery_seconds",
        ),
    ] {
        assert_eq!(model.client.refusal(&tool(verb), input).await["field"], field);
    }
    assert_eq!(app.database.dump("$table <> 'credentials'").await, before);

    let longest = "é".repeat(4_000);
    assert_eq!(
        model.write("complete", json!({ "evidence": longest })).await["goal"]["phases"][0]["evidence"],
        longest
    );
    assert_eq!(
        model.refusal("complete", json!({ "evidence": "other" })).await["code"],
        "phase_closed"
    );
}

#[tokio::test]
async fn every_write_sent_many_times_at_once_counts_once_with_or_without_a_request_id() {
    let app = App::start().await;
    for with_id in [false, true] {
        let owner = app.owner().await;
        let mut model = Model::start(&owner).await;
        for (verb, words) in [
            ("commit", json!({ "title": "Shelves" })),
            ("checkpoint", json!({ "summary": "One" })),
            ("yield", json!({ "summary": "Two" })),
            ("consume", json!({})),
            ("commit", json!({ "title": "Hooks", "abandon_reason": "No wood" })),
            ("complete", json!({ "evidence": "Photo" })),
            ("finish", json!({ "evidence": "Done" })),
        ] {
            let input =
                merged(model.input(verb, words), json!({ "request_id": with_id.then(new_id) }));
            let name = tool(verb);
            let results = join_all((0..6).map(|_| owner.ok(&name, input.clone()))).await;
            model.goal = model.state().await;
            assert!(
                results.iter().all(|each| each["goal"]["wake"] == model.goal["wake"]),
                "{verb}"
            );
            let firsts = results.iter().filter(|each| each["already_consumed"] == false);
            assert_eq!(firsts.count(), usize::from(verb == "consume"));
        }
        assert_eq!(
            (each(&model.goal["phases"], "status"), &model.goal["turn"]),
            (vec!["abandoned", "completed"], &json!(2))
        );
        let history = owner.ok("list_history", json!({})).await;
        // One for each call, one for the phase given up and one for the start.
        assert_eq!(each(&history["history"], "action").len(), 9, "{history}");
    }
}

#[tokio::test]
async fn a_repeated_consume_is_told_to_stand_down_and_is_offered_no_call() {
    let app = App::start().await;
    let (mut first, _) = Model::at_work(&app).await;
    first.hand_over().await;
    let consume = first.input("consume", json!({}));
    let retryable = merged(consume.clone(), json!({ "request_id": new_id() }));
    let mut second = first.clone();
    assert_eq!(second.write("consume", retryable.clone()).await["goal"]["text"], "Sort the shed");

    let advice = async |input: &Value| {
        let result = first.client.ok(&tool("consume"), input.clone()).await;
        assert_eq!((&result["already_consumed"], result["next"].get("tool")), (&json!(true), None));
        result["next"]["advice"].as_str().unwrap().to_owned()
    };
    for input in [&consume, &retryable] {
        assert_says(&advice(input).await, "Unless you made the first call");
    }
    second.hand_over().await;
    second.successor().await;
    for input in [&consume, &retryable] {
        assert!(advice(input).await.starts_with("Stand down"));
    }
}

#[tokio::test]
async fn after_the_end_every_write_is_refused() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    model.hand_over().await;
    let before = model.clone();
    let stopped = model.write("stop", json!({ "reason": "No wood" })).await;
    assert_eq!(
        [&stopped["goal"]["stop_reason"], &stopped["goal"]["phases"][0]["status"]],
        ["No wood", "abandoned"]
    );
    for (verb, field) in [
        ("commit", "title"),
        ("checkpoint", "summary"),
        ("yield", "summary"),
        ("complete", "evidence"),
        ("finish", "evidence"),
        ("stop", "reason"),
    ] {
        assert_eq!(
            before.refusal(verb, json!({ field: "more" })).await["code"],
            "goal_closed",
            "{verb}"
        );
    }
    assert_eq!(before.refusal("consume", json!({})).await["code"], "goal_closed");
}

/// The test client refuses any result over 60 KB.
#[tokio::test]
async fn state_pages_through_every_text_whole_however_heavy() {
    let app = App::start().await;
    let owner = app.owner().await;
    let client = owner.assistant().await;
    for unit in ["a", "語", "🔩", "\"", "\u{b}"] {
        let mut written = BTreeMap::new();
        let mut text = |place: &str| {
            let text = format!("{place}{}.", unit.repeat(3_999 - place.len()));
            written.insert(place.to_owned(), text.clone());
            text
        };
        let retried = async |model: &mut Model, verb, words| {
            let input = merged(model.input(verb, words), json!({ "request_id": new_id() }));
            model.write(verb, input.clone()).await;
            assert_eq!(client.ok(&tool(verb), input).await["replayed"], true);
        };
        let start = json!({ "invocation_key": format!("k{}.", unit.repeat(198)), "goal": text("text"), "request_id": new_id() });
        client.ok(&tool("start"), start.clone()).await;
        let mut model = Model {
            client: client.clone(),
            goal: client.ok(&tool("start"), start).await["goal"].take(),
        };
        for number in 1..=3 {
            retried(&mut model, "commit", json!({ "title": text(&format!("title{number}")) }))
                .await;
            retried(
                &mut model,
                "yield",
                json!({ "summary": text(&format!("last_checkpoint{number}")) }),
            )
            .await;
            retried(&mut model, "consume", json!({})).await;
            retried(
                &mut model,
                "complete",
                json!({ "evidence": text(&format!("evidence{number}")) }),
            )
            .await;
        }
        retried(&mut model, "finish", json!({ "evidence": text("evidence") })).await;

        let mut read = BTreeMap::new();
        for page in client.pages(&tool("state"), json!({ "goal_id": model.goal["id"] })).await {
            for holder in
                [&page["goal"]].into_iter().chain(page["goal"]["phases"].as_array().unwrap())
            {
                let number = holder.get("number").map(Value::to_string).unwrap_or_default();
                for (field, value) in holder.as_object().unwrap() {
                    if let Some(text) = value.as_str().filter(|text| text.chars().count() == 4_000)
                    {
                        assert_eq!(read.insert(format!("{field}{number}"), text.to_owned()), None);
                    }
                }
            }
        }
        assert!(read == written, "{unit:?}: {:?}", read.keys());
    }
    let history = owner.pages("list_history", json!({})).await;
    assert_eq!(
        history.last().unwrap()["history"].as_array().unwrap().last().unwrap()["action"],
        "create_token"
    );
}

#[tokio::test]
async fn a_write_shows_the_latest_phases_and_state_pages_back_through_all() {
    let app = App::start().await;
    let client = app.owner().await.assistant().await;
    let mut model = Model::start(&client).await;
    for number in 1..=12 {
        model
            .write("commit", json!({ "title": number.to_string(), "abandon_reason": "next" }))
            .await;
    }
    assert_eq!(each(&model.goal["phases"], "title"), ["8", "9", "10", "11", "12"]);
    let pages =
        client.pages(&tool("state"), json!({ "goal_id": model.goal["id"], "limit": 6 })).await;
    let titles: Vec<_> =
        pages.iter().map(|page| each(&page["goal"]["phases"], "title").join(" ")).collect();
    assert_eq!(titles, ["7 8 9 10 11 12", "1 2 3 4 5 6"]);

    Model::start(&client).await;
    let api = client.via(crate::support::Via::Api);
    let pages = api.pages("list_goals", json!({ "limit": 1 })).await;
    assert_eq!((pages.len(), &pages[1]["goals"][0]["id"]), (2, &model.goal["id"]));
}

#[tokio::test]
async fn next_says_when_a_turn_must_read_on_or_take_over() {
    let app = App::start().await;
    let client = app.owner().await.assistant().await;
    let start = json!({ "invocation_key": "k", "goal": "語".repeat(4_000) });
    let mut model = Model { goal: client.ok(&tool("start"), start).await["goal"].take(), client };
    model.write("commit", json!({ "title": "Shelves" })).await;
    let looked = model.client.ok(&tool("state"), json!({ "invocation_key": "k" })).await;
    assert_says(advice(&looked), "If you are taking over, or have lost track, call resume_goal");
    assert_eq!(looked["next"]["tool"], "resume_goal");

    model.hand_over().await;
    let woken = model.write("consume", json!({})).await;
    assert_says(woken["next"]["advice"].as_str().unwrap(), "Some texts did not fit");
    let rest = json!({ "invocation_key": "k", "cursor": woken["next_cursor"] });
    let goal = model.client.ok(&tool("state"), rest).await["goal"].take();
    assert_eq!(
        [&goal["text"], &goal["phases"][0]["last_checkpoint"]],
        [&"語".repeat(4_000), "Half are up"]
    );
}
