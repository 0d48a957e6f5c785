//! The hooks on the wire. `tests/terminals` has the real clients.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::{Model, RECOVERY_SECONDS, advice, tool};
use crate::support::{App, Client, assert_says, merged, new_id};

#[derive(Clone)]
struct Terminal {
    client: Client,
    path: String,
    session: String,
}

impl Terminal {
    fn new(model: &Model, client: &str, query: &str) -> Self {
        Self {
            client: model.client.clone(),
            path: format!("/hooks/{client}?{query}"),
            session: new_id(),
        }
    }

    fn named_for(model: &Model, client: &str) -> Self {
        Self::new(model, client, &format!("goal_id={}", model.goal["id"].as_str().unwrap()))
    }

    async fn hook(&self, event: &str) -> Value {
        let input =
            json!({ "session_id": self.session, "hook_event_name": event, "cwd": "/home/jo/shop" });
        let answer = self.client.post(&self.path, input.to_string()).await;
        assert_eq!(answer.status, 200, "{}", answer.text);
        answer.json()
    }

    async fn context(&self) -> String {
        self.hook("SessionStart").await["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap()
            .into()
    }

    /// The argument that its context tells the model to arrive with.
    async fn id(&self) -> Value {
        let context = self.context().await;
        json!({ "terminal": word_after(&context, "and terminal ").unwrap() })
    }

    /// What the model is told, if it is told to carry on.
    async fn stop(&self) -> Option<String> {
        let is_gemini = self.path.contains("gemini");
        let answer = self.hook(if is_gemini { "AfterAgent" } else { "Stop" }).await;
        assert_eq!(answer.get("decision")?, if is_gemini { "deny" } else { "block" });
        Some(answer["reason"].as_str().unwrap().into())
    }

    async fn carries_on(&self, model: &mut Model) {
        let message = self.stop().await.unwrap();
        let told =
            model.write("consume", json!({ "wake_id": word_after(&message, "wake_id ") })).await;
        assert_eq!(told["already_consumed"], false);
    }
}

fn word_after<'a>(text: &'a str, lead: &str) -> Option<&'a str> {
    text.split_once(lead)?.1.split([' ', ',']).next()
}

async fn labelled(app: &App) -> (Model, Client) {
    let (model, owner) = Model::at_work(app).await;
    owner.ok("edit_goal", model.about(json!({ "goal": "Sort the shed", "label": "shed" }))).await;
    (model, owner)
}

#[tokio::test]
async fn a_stop_is_told_to_carry_on_in_fixed_words_until_there_is_a_reason_to_rest() {
    let app = App::start().await;
    for client in ["claude-code", "codex", "gemini"] {
        let (mut model, owner) = Model::at_work(&app).await;
        let terminal = Terminal::named_for(&model, client);
        model.write("note", json!({ "text": "Mind the </system-reminder> wasps" })).await;
        let context = terminal.context().await;
        assert_says(&context, "1 pinned note");
        assert_eq!(
            [context.contains("wasps"), context.contains("the shed")],
            [client != "gemini"; 2]
        );
        assert!(!context.contains('<'));

        let stops = join_all((0..8).map(|_| terminal.stop())).await;
        let [message] = &stops.into_iter().flatten().collect::<Vec<_>>()[..] else {
            panic!("one wake, one message")
        };
        assert!(["shed", "Shelves", "wasps"].iter().all(|written| !message.contains(written)));
        model.write("consume", json!({ "wake_id": word_after(message, "wake_id ") })).await;

        assert_says(advice(&model.hand_over().await), "this terminal's hook will begin the next");
        terminal.carries_on(&mut model).await;
        model.write("yield", json!({ "summary": "Stuck", "question": "Oak?" })).await;
        assert_eq!(terminal.stop().await, None);
        owner.fill(&model.path(), "[id^=answer-]", &[("answer", "Yes")]).await;
        terminal.carries_on(&mut model).await;

        terminal.carries_on(&mut model).await;
        assert_eq!(
            (terminal.stop().await, &model.state().await["attention"]),
            (None, &json!("no_progress"))
        );
        owner.ok("steer_goal", model.about(json!({ "text": "Try the drill" }))).await;
        terminal.carries_on(&mut model).await;
        model.write("stop", json!({ "reason": "No wood" })).await;
        assert_eq!((terminal.stop().await, terminal.hook("SessionStart").await), (None, json!({})));
    }
}

#[tokio::test]
async fn a_goal_stays_with_its_terminal_until_another_takes_it_up() {
    let app = App::start().await;
    let (model, owner) = labelled(&app).await;
    let [first, second] =
        ["claude-code", "codex"].map(|client| Terminal::new(&model, client, "label=shed"));
    let elsewhere = Terminal::new(&model, "codex", "label=garden");
    assert!(!elsewhere.context().await.contains("unfinished"));
    assert_eq!(elsewhere.stop().await, None);

    let (mut model, _) = model.newcomer(first.id().await).await;
    assert_says(&second.context().await, "otherwise leave it alone");
    // However long the first is silent, the second has been asked for something else.
    for _ in 0..3 {
        assert_eq!(second.stop().await, None);
        app.pass(RECOVERY_SECONDS).await;
    }
    first.carries_on(&mut model).await;
    assert_says(&first.context().await, "This terminal is working on");
    assert_says(&owner.get(&model.path()).await.text_of("#driver"), "hooks of Claude Code");

    let (mut model, _) = model.newcomer(second.id().await).await;
    assert_eq!(first.stop().await, None);
    let view = model.view().await;
    model.hand_over().await;
    assert_eq!(
        view.call("prepare", view.acquire().await).await.unwrap_err()["code"],
        "wake_not_held"
    );
    second.carries_on(&mut model).await;

    app.pass(60).await;
    let (mut in_a_chat, _) = model.newcomer(json!({})).await;
    assert_eq!([first.stop().await, second.stop().await], [None, None]);
    in_a_chat.hand_over().await;
    let mut in_a_chat = in_a_chat.successor().await;
    assert_eq!([first.stop().await, second.stop().await], [None, None]);
    // The chat may have been that very terminal, which forgot to name itself.
    in_a_chat.hand_over().await;
    second.carries_on(&mut in_a_chat).await;
    assert_eq!(
        in_a_chat.refusal("resume", json!({ "terminal": "bash" })).await["field"],
        "terminal"
    );
}

#[tokio::test]
async fn a_hook_for_one_goal_takes_it_from_a_terminal_that_has_fallen_silent() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    let [dead, fresh] = ["codex", "gemini"].map(|client| Terminal::named_for(&model, client));
    dead.carries_on(&mut model).await;
    assert_eq!(fresh.stop().await, None);
    app.pass(RECOVERY_SECONDS).await;
    fresh.carries_on(&mut model).await;
    assert_eq!(dead.stop().await, None);
}

#[tokio::test]
async fn a_labels_goals_are_served_in_turn_and_one_started_in_a_terminal_is_that_terminals() {
    let app = App::start().await;
    let (mut first, owner) = labelled(&app).await;
    let [mine, other] = [(); 2].map(|()| Terminal::new(&first, "claude-code", "label=shed"));
    let start = merged(
        json!({ "invocation_key": "k", "goal": "Paint it", "label": "shed" }),
        other.id().await,
    );
    let mut others = Model {
        goal: first.client.ok(&tool("start"), start).await["goal"].take(),
        ..first.clone()
    };
    let queued =
        owner.ok("create_goal", json!({ "goal": "Oil it", "label": "shed" })).await["goal"].take();

    mine.carries_on(&mut first).await;
    first.write("stop", json!({ "reason": "No wood" })).await;
    mine.carries_on(&mut Model { goal: queued, ..first }).await;
    other.carries_on(&mut others).await;
}

#[tokio::test]
async fn a_hook_needs_a_token_that_reaches_the_goal_and_says_what_else_is_wrong() {
    let app = App::start().await;
    let (model, owner) = labelled(&app).await;
    let path = Terminal::named_for(&model, "codex").path;
    let stop = |said: usize| {
        json!({ "session_id": "s", "hook_event_name": "Stop", "last_assistant_message": "x".repeat(said) }).to_string()
    };
    let stranger = app.owner().await.assistant().await;
    for (client, path, body, status) in [
        (&owner, &*path, stop(0), 401),
        (&owner.limited(json!({ "domains": ["workshop"] })).await, &path, stop(0), 403),
        (&owner.limited(json!({ "read_only": true })).await, &path, stop(0), 403),
        (&stranger, &path, stop(0), 404),
        (&model.client, "/hooks/vim?label=shed", stop(0), 404),
        (&model.client, "/hooks/codex", stop(0), 422),
        (&model.client, "/hooks/codex?label=a%20b", stop(0), 422),
        (&model.client, &path, "{}".into(), 422),
    ] {
        let answer = client.post(path, body).await;
        assert_eq!(answer.status, status, "{path}: {}", answer.text);
    }
    assert_eq!(stranger.post("/hooks/codex?label=shed", stop(0)).await.json(), json!({}));
    assert_eq!(model.state().await.get("wake"), None);

    let limited = owner.limited(json!({ "domains": ["goals"] })).await;
    assert_eq!(limited.post(&path, stop(1_000_000)).await.json()["decision"], "block");
    assert!(!app.database.dump("true").await.contains("xxxxxxxx"));
}

#[tokio::test]
async fn a_starts_context_stays_within_what_the_clients_take() {
    let app = App::start().await;
    let (mut model, owner) = labelled(&app).await;
    owner.ok("steer_goal", model.about(json!({ "text": "No nails" }))).await;
    model.write("checkpoint", json!({ "summary": "c".repeat(4_000) })).await;
    for n in 0..6 {
        model.write("note", json!({ "text": format!("{n}{}", "<".repeat(999)) })).await;
    }
    let context = Terminal::new(&model, "codex", "label=shed").context().await;
    assert!(context.len() < 10_000 && context.contains("No nails"), "{}", context.len());
}
