//! Goals' pages, without script.

use serde_json::json;

use super::{Model, RECOVERY_SECONDS, tool};
use crate::support::{App, Via, assert_says};

#[tokio::test]
async fn an_answer_on_the_page_wakes_the_goal_and_only_for_the_question_shown() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let asked = model.write("yield", json!({ "summary": "Stuck", "question": "Oak?" })).await;
    assert_eq!(
        (&asked["goal"]["status"], asked["goal"].get("wake")),
        (&json!("needs_attention"), None)
    );
    assert_eq!(asked["goal"]["url"], format!("{}{}", app.url, owner.within(&model.path())));
    assert_says(
        &owner.get("/").await.text_of("#needs-you"),
        "Goals Question Sort the shed Answer the assistant's question: “Oak?”",
    );
    let outdated = owner.get(&model.path()).await;
    app.pass(100 * RECOVERY_SECONDS).await;

    model.write("yield", json!({ "summary": "Stuck", "question": "Pine?" })).await;
    let refused =
        owner.submit(&model.path(), &outdated, "[id^=answer-]", &[("answer", "Yes")]).await;
    assert_says(&refused.text_of("#troubles"), "no longer waiting");
    assert_eq!(refused.text_of("#stranded :is(blockquote, pre)"), "Oak? Yes");
    assert_eq!(refused.text_of("#ticket form :is(blockquote, textarea)"), "Pine?");

    owner.submit(&model.path(), &refused, "[id^=answer-]", &[("answer", "No, birch")]).await;
    assert_eq!(model.state().await["wake"]["reason"], "answered");
    let goal = model.successor().await.goal;
    assert_eq!(
        [&goal["question"], &goal["answer"], &goal["status"]],
        ["Pine?", "No, birch", "active"]
    );
}

#[tokio::test]
async fn the_timeline_holds_every_text_whole_and_as_text() {
    let markup =
        |n| format!("{n}</blockquote><img id=planted src=x>{}", "long ".repeat(100).trim());
    let app = App::start().await;
    let owner = app.owner().await;
    let goal = owner.ok(&tool("start"), json!({ "invocation_key": "k", "goal": markup(0) })).await
        ["goal"]
        .take();
    let mut model = Model { client: owner.clone(), goal };
    model.write("commit", json!({ "title": markup(1) })).await;
    model.write("checkpoint", json!({ "summary": markup(2) })).await;
    model.write("yield", json!({ "summary": markup(3), "question": markup(4) })).await;
    let asking = owner.get(&model.path()).await;
    owner.fill(&model.path(), "[id^=answer-]", &[("answer", &markup(5))]).await;
    let mut model = model.successor().await;
    model.write("complete", json!({ "evidence": markup(6) })).await;
    model.write("finish", json!({ "evidence": markup(7) })).await;

    let (page, timeline) =
        (owner.get(&model.path()).await, owner.get(&format!("{}/history", model.path())).await);
    assert_eq!(timeline.text_of(".timeline blockquote"), [7, 6, 5, 4, 3, 2].map(markup).join(" "));
    assert_says(&timeline.text_of(".timeline"), "Carried on, and began turn 2.");
    for n in [0, 1, 6] {
        assert_says(&page.text_of("#plan"), &markup(n));
    }
    for page in [
        asking,
        page,
        timeline,
        owner.get("/").await,
        owner.get(&format!("{}/delete", model.path())).await,
    ] {
        assert_eq!((page.status, page.attributes("#planted", "id").len()), (200, 0));
    }
}

#[tokio::test]
async fn wake_again_revives_a_stalled_goal_but_spares_a_turn_that_has_just_arrived() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    model.hand_over().await;
    app.pass(RECOVERY_SECONDS).await;
    let stalled = owner.get(&model.path()).await;
    assert_says(&stalled.text_of("#ticket"), "No assistant carried on No open chat is showing");
    assert_says(
        &stalled.text_of("#resuming-prompt"),
        &format!("{} with goal_id {}", tool("resume"), model.goal["id"].as_str().unwrap()),
    );

    for _ in 0..2 {
        owner.submit(&model.path(), &stalled, "#wake_goal", &[]).await;
    }
    assert_eq!(
        app.database.texts("SELECT action FROM history WHERE action = 'wake_goal'").await.len(),
        1
    );
    assert_eq!(model.refusal("consume", json!({})).await["code"], "stale_wake");

    let outdated = owner.get(&model.path()).await;
    let next = model.successor().await;
    let refused = owner.submit(&model.path(), &outdated, "#wake_goal", &[]).await;
    assert_says(&refused.text_of("#troubles"), "has picked the goal up");
    assert_eq!(next.state().await.get("wake"), None);
}

#[tokio::test]
async fn the_owner_stops_a_busy_goal_and_deleting_it_leaves_nothing() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let stop = format!("{}/stop", model.path());
    let page = owner.get(&stop).await;
    model.hand_over().await;
    let model = model.successor().await;

    assert_says(
        &owner.submit(&stop, &page, "#stop_goal", &[]).await.text_of("#ticket"),
        "Stopped unfinished Why The owner stopped it.",
    );
    assert_eq!(
        model.refusal("checkpoint", json!({ "summary": "More" })).await["code"],
        "goal_closed"
    );

    let running = Model::start(&owner).await;
    for goal in [&model, &running] {
        owner.fill(&format!("{}/delete", goal.path()), "#delete_goal", &[]).await;
        let left = app.database.dump("$table <> 'receipts'").await;
        assert!(!left.contains(goal.goal["id"].as_str().unwrap()), "{left}");
    }
}

#[tokio::test]
async fn the_sample_is_labelled_loads_once_and_goes_alone() {
    let app = App::start().await;
    let (model, owner) = Model::at_work(&app).await;
    let page = owner.fill("/goals", "#goals-sample", &[]).await;
    assert_says(&page.text_of("#ticket"), "Fictional sample");
    assert_says(&page.text_of("#stage"), "A scripted model, not an AI");
    owner.ok("load_sample", json!({ "domain": "goals" })).await;
    assert_eq!(owner.ok("list_goals", json!({})).await["summary"], "Found 2 goals.");

    owner.fill("/goals", "#remove-sample", &[]).await;
    assert_eq!(
        app.database.texts("SELECT subject_id::text FROM jobs").await,
        [model.goal["id"].as_str().unwrap()]
    );
    assert_eq!(owner.ok("list_goals", json!({})).await["summary"], "Found 1 goal.");
}

#[tokio::test]
async fn nudging_again_ends_the_old_turn_at_once_and_loses_no_answer() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    model.write("yield", json!({ "summary": "Stuck", "question": "Oak?" })).await;
    owner.fill(&model.path(), "[id^=answer-]", &[("answer", "Birch")]).await;
    owner.fill(&model.path(), "#wake_goal", &[]).await;

    let asking = model.refusal("yield", json!({ "summary": "Stuck", "question": "Glue?" })).await;
    assert_eq!([&asking["code"], &asking["answer"]], ["answer_waiting", "Birch"]);
    for (verb, field) in
        [("checkpoint", "summary"), ("complete", "evidence"), ("note", "text"), ("stop", "reason")]
    {
        assert_eq!(model.refusal(verb, json!({ field: "Late" })).await["code"], "stale_turn");
    }
    assert_eq!(model.successor().await.goal["answer"], "Birch");
}

#[tokio::test]
async fn the_owner_starts_plans_and_edits_a_goal_on_the_page() {
    let app = App::start().await;
    let owner = app.owner().await;
    let typed = [
        ("goal", "Move the shop"),
        ("label", "Shop"),
        ("items", "- [ ] Dump\r\n- [ ] Restore\r\n  after: Dump"),
    ];
    let page = owner.fill("/goals", "#create-goal", &typed).await;
    assert_says(
        &page.text_of("#ticket"),
        "0 of 2 done No assistant has had it yet Now Waiting for an assistant",
    );
    assert_says(&page.text_of("body"), "“Move the shop” waits for an assistant.");
    assert_says(
        &owner.get("/").await.text_of("main"),
        "Not begun Move the shop No assistant has had it yet.",
    );
    assert_eq!(page.text_of(".planned"), "Dump Next Restore After “Dump” Waiting");
    assert_says(&page.text_of("#hooks-codex"), &format!("'{}/hooks/codex?label=shop'", app.url));

    let goal = owner.ok("list_goals", json!({})).await["goals"][0].take();
    let (mut model, _) = Model { client: owner.assistant().await, goal }.newcomer(json!({})).await;
    assert_eq!(model.goal["turn"], 1);
    let (path, outdated) = (model.path(), owner.get(&model.path()).await);
    model.write("commit", json!({ "title": "Dump" })).await;
    model.write("complete", json!({ "evidence": "4 GB" })).await;

    // Saved as typed, it would bring back what has been done since.
    let refused =
        owner.submit(&path, &outdated, "#plan-form", &[("items", "Dump\nRestore\nSwitch")]).await;
    assert_says(&refused.text_of("#troubles"), "was changed while you were editing it");
    let page = owner.submit(&path, &refused, "#plan-form", &[("items", "Restore\nSwitch")]).await;
    assert_eq!(page.text_of(".planned"), "Dump Done Restore Next Switch Ready");

    owner
        .fill(
            &format!("{path}/edit"),
            "#edit_goal",
            &[("goal", "Move the shop by May"), ("label", "")],
        )
        .await;
    owner.fill(&path, "#pin", &[("text", "Tills close at 6")]).await;
    let told = model.write("commit", json!({ "title": "Restore" })).await;
    assert_eq!(
        [&told["goal"]["text"], &told["notes"][0]["text"], &told["plan"][1]["title"]],
        ["Move the shop by May", "Tills close at 6", "Switch"]
    );
    assert_eq!(told["goal"].get("label"), None);
    let page = owner.fill(&path, "#plan-form", &[("items", "")]).await;
    assert_eq!(page.text_of(".planned"), "Dump Done Restore Under way");
}

#[tokio::test]
async fn the_samples_script_is_credited_with_its_own_doings_and_nobody_elses() {
    let app = App::start().await;
    let owner = app.owner().await;
    owner.ok("load_sample", json!({ "domain": "goals" })).await;
    let which = json!({ "goal_id": owner.ok("list_goals", json!({})).await["goals"][0]["id"] });
    let assistant = owner.assistant().await;
    let mut actors = Vec::new();
    for (client, name) in [
        (owner.via(Via::Mcp), "resume_goal"),
        (assistant, "resume_goal"),
        (owner.clone(), "stop_goal"),
    ] {
        client.ok(name, which.clone()).await;
        actors.push(
            owner.ok("list_history", json!({})).await["history"][0]["actor"]["name"]
                == "The sample's script",
        );
    }
    assert_eq!(actors, [true, false, false]);
}
