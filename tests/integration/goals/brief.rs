//! Notes, the plan, instructions, and arriving to all of them in one call.

use serde_json::{Value, json};

use super::{Model, advice, tool};
use crate::support::{App, assert_says, each, merged, new_id};

const LESSON: &str = "Never reset the database: it is shared.";

#[tokio::test]
async fn a_newcomer_finishes_an_interrupted_goal_of_two_phases_in_five_calls() {
    let app = App::start().await;
    for is_planned in [false, true] {
        let (mut old, owner) = Model::at_work(&app).await;
        if is_planned {
            old.write("plan", json!({ "items": ["Shelves", "Floor"] })).await;
        }
        old.write("note", json!({ "text": LESSON })).await;
        old.write("checkpoint", json!({ "summary": "One is up" })).await;

        let client = owner.assistant().await;
        let pointer = client.ok("where_was_i", json!({})).await["in_progress"][0].take();
        let mut result =
            client.ok(pointer["tool"].as_str().unwrap(), pointer["arguments"].clone()).await;
        assert_eq!(
            [&result["notes"][0]["text"], &result["goal"]["phases"][0]["last_checkpoint"]],
            [LESSON, "One is up"]
        );
        assert_eq!(
            old.refusal("complete", json!({ "evidence": "Mine" })).await["code"],
            "stale_turn"
        );

        let last = if is_planned { "finish" } else { "commit" };
        let evidence = json!({ "evidence": "A photo" });
        let title = if is_planned { json!({}) } else { json!({ "title": "Floor" }) };
        for (named, verb, words) in [
            ("checkpoint", "complete", &evidence),
            ("commit", "commit", &title),
            ("checkpoint", "complete", &evidence),
            (last, "finish", &evidence),
        ] {
            assert_eq!(result["next"]["tool"], tool(named));
            assert_says(&result["next"].to_string(), &tool(verb));
            result = client
                .ok(&tool(verb), merged(result["next"]["arguments"].clone(), words.clone()))
                .await;
        }
        assert_eq!(
            (&result["goal"]["status"], result["goal"].get("left_open")),
            (&json!("finished"), None)
        );
    }
}

#[tokio::test]
async fn every_way_of_arriving_gets_the_notes_the_answers_and_the_instructions() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    for text in ["Use port 5433", "Typo", LESSON, LESSON] {
        model.write("note", json!({ "text": text })).await;
    }
    model.write("note", json!({ "text": "Use port 5434", "replaces": 1 })).await;
    model.write("note", json!({ "retires": 2 })).await;
    assert_eq!(
        model.refusal("note", json!({ "text": "Use 1", "replaces": 1 })).await["code"],
        "note_gone"
    );
    owner.ok("edit_goal_note", model.about(json!({ "text": "Ask Jo" }))).await;
    assert_eq!(model.refusal("note", json!({ "retires": 5 })).await["code"], "owners_note");
    owner.ok("steer_goal", model.about(json!({ "text": "No nails" }))).await;
    for (question, answer) in [("Oak?", "Birch"), ("Glue?", "Screws")] {
        model.write("yield", json!({ "summary": "Stuck", "question": question })).await;
        owner.fill(&model.path(), "[id^=answer-]", &[("answer", answer)]).await;
        let read = model.write("checkpoint", json!({ "summary": answer })).await;
        assert_says(advice(&read), "The owner's answer to the goal's question is in goal.answer");
    }
    model.hand_over().await;
    // A lesson pinned as a turn's last act does not call its wake back.
    model.write("note", json!({ "text": LESSON })).await;

    let start = json!({ "invocation_key": model.goal["invocation_key"], "goal": "Sort the shed" });
    let resume = model.about(json!({ "request_id": new_id() }));
    let arrivals = [
        ("state", model.about(json!({}))),
        ("start", start),
        ("consume", model.input("consume", json!({}))),
        ("resume", resume.clone()),
        ("resume", resume),
    ];
    for (verb, input) in arrivals {
        let told = model.client.ok(&tool(verb), input).await;
        assert_eq!(each(&told["notes"], "text"), [LESSON, "Use port 5434", "Ask Jo"], "{verb}");
        assert_eq!(each(&told["instructions"], "text"), ["No nails"]);
        assert_eq!(
            told["answers"],
            json!([{ "question": "Oak?", "answer": "Birch" }, { "question": "Glue?", "answer": "Screws" }])
        );
    }
    assert_eq!(model.state().await["turn"], 3);
}

#[tokio::test]
async fn state_pages_back_through_every_checkpoint() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    let summaries: Vec<_> = (0..14).map(|n| format!("{n}\n\n{}", "語".repeat(n * 300))).collect();
    for summary in &summaries {
        model.write("checkpoint", json!({ "summary": summary })).await;
    }
    let (mut read, mut cursor) = (Vec::new(), Value::Null);
    loop {
        let mut page =
            model.client.ok(&tool("state"), model.about(json!({ "cursor": cursor }))).await;
        read.extend(
            page["checkpoints"].as_array().into_iter().flatten().map(|each| each["text"].clone()),
        );
        cursor = page["checkpoints_cursor"].take();
        if cursor.is_null() {
            break;
        }
    }
    assert_eq!(read, summaries.iter().rev().map(|text| text.trim()).collect::<Vec<_>>());
}

#[tokio::test]
async fn the_plan_gives_its_items_in_an_order_that_can_be_followed_and_a_finish_admits_what_is_left()
 {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut model = Model::start(&owner.assistant().await).await;
    let items = json!([{ "title": "Paint", "after": ["Sand"] }, "Sand", { "title": "Hang", "after": "Paint" }]);
    let planned = model.write("plan", json!({ "items": items })).await;
    assert_eq!(each(&planned["plan"], "status"), ["waiting", "ready", "waiting"]);
    assert_eq!(planned["next"]["arguments"]["title"], "Sand");
    assert_eq!(model.refusal("commit", json!({ "title": "paint" })).await["code"], "item_waiting");

    let aside = model.write("commit", json!({ "title": "Tea" })).await;
    assert_says(aside["summary"].as_str().unwrap(), "not an item of the plan");
    model.write("commit", json!({ "title": "Sand", "abandon_reason": "No milk" })).await;
    model.write("yield", json!({ "summary": "Rough", "question": "Which grit?" })).await;
    let completed = model.write("complete", json!({ "evidence": "Smooth" })).await;
    assert_eq!(completed["next"]["arguments"]["title"], "Paint");
    assert_eq!(completed["goal"]["progress"], json!({ "done": 1, "total": 3 }));

    model.write("finish", json!({ "evidence": "Good enough" })).await;
    let open = "2 planned items and a question";
    assert_eq!(model.goal["left_open"], open);
    let page = owner.get(&model.path()).await;
    for (place, words) in [
        ("#ticket", open),
        ("#ticket", "Which grit?"),
        (".timeline", open),
        (".planned", "Paint Left open"),
    ] {
        assert_says(&page.text_of(place), words);
    }
    assert_says(&owner.get("/").await.text_of("#needs-you"), open);
}

#[tokio::test]
async fn an_instruction_is_in_every_result_until_it_is_withdrawn_and_no_finish_gets_past_it() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let steer = model.about(json!({ "text": "No nails" }));
    assert_eq!(
        model.client.via(crate::support::Via::Api).refused("steer_goal", steer.clone()).await,
        "owner_only"
    );
    let page = owner.fill(&model.path(), "#steer", &[("text", "No nails")]).await;
    assert_says(&page.text_of("#unread"), "No assistant has had");
    for (verb, field) in [("checkpoint", "summary"), ("note", "text"), ("complete", "evidence")] {
        let told = model.write(verb, json!({ field: "Words" })).await;
        assert_eq!(each(&told["instructions"], "text"), ["No nails"]);
        assert_says(advice(&told), "Follow the owner's instructions");
    }
    assert_eq!(owner.get(&model.path()).await.text_of("#unread"), "");

    owner.fill(&model.path(), "#withdraw-1", &[]).await;
    owner.fill(&model.path(), "#steer", &[("text", "Sweep up too")]).await;
    for (verb, input) in
        [("finish", json!({ "evidence": "Done" })), ("plan", json!({ "items": [] }))]
    {
        let refusal = model.refusal(verb, input).await;
        assert_eq!(
            (&refusal["code"], each(&refusal["instructions"], "text")),
            (&json!("goal_changed"), vec!["Sweep up too"])
        );
    }
    model.newcomer(json!({})).await.0.write("finish", json!({ "evidence": "Swept" })).await;
}

/// The test client refuses any result over 60 KB.
#[tokio::test]
async fn the_fullest_brief_arrives_whole_even_in_a_replay() {
    let app = App::start().await;
    for unit in ["a", "🔩", "\""] {
        let owner = app.owner().await;
        let start = json!({ "invocation_key": unit.repeat(200), "goal": unit.repeat(4_000) });
        let mut model = Model {
            goal: owner.ok(&tool("start"), start).await["goal"].take(),
            client: owner.assistant().await,
        };
        model.write("commit", json!({ "title": unit.repeat(4_000) })).await;
        let text = |n: usize| format!("{n} {}", unit.repeat(40));
        for n in 0..12 {
            model.write("yield", json!({ "summary": unit.repeat(200), "question": text(n) })).await;
            owner.fill(&model.path(), "[id^=answer-]", &[("answer", &unit.repeat(200))]).await;
            model = model.successor().await;
        }
        let mut counts = Vec::new();
        for name in ["edit_goal_note", "steer_goal", "edit_goal_plan"] {
            for n in 0.. {
                let items = || json!({ "items": (0..=n).map(text).collect::<Vec<_>>() });
                let input =
                    if name == "edit_goal_plan" { items() } else { json!({ "text": text(n) }) };
                if let Err(refusal) = owner.call(name, model.about(input)).await {
                    assert_eq!(refusal["code"], "limit_reached");
                    counts.push(n);
                    break;
                }
            }
        }
        let resume = model.about(json!({ "request_id": new_id() }));
        for (verb, input) in
            [("resume", resume.clone()), ("resume", resume), ("state", model.about(json!({})))]
        {
            let told = model.client.ok(&tool(verb), input).await;
            assert_eq!(
                counts,
                ["notes", "instructions", "plan"].map(|list| told[list].as_array().unwrap().len())
            );
        }
    }
}
