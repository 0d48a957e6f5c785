//! The server's side of `carryover goal run`. `tests/clients` runs the command.

use serde_json::{Value, json};

use super::{Model, RECOVERY_SECONDS, advice, tool};
use crate::support::{App, Client, Via, assert_says, each, merged, new_id};

pub struct Runner {
    client: Client,
    holder: Value,
}

impl Runner {
    pub async fn checking(model: &Model) -> Self {
        let (client, holder) =
            (model.client.via(Via::Api), model.about(json!({ "controller_id": new_id() })));
        let attached = client
            .ok("attach_goal_runner", merged(holder.clone(), json!({ "checks": true })))
            .await;
        Self { client, holder: merged(holder, json!({ "generation": attached["generation"] })) }
    }

    async fn call(&self, name: &str, more: Value) -> Result<Value, Value> {
        self.client.call(name, merged(self.holder.clone(), more)).await
    }

    async fn report(&self, activity: &str) -> Value {
        self.call("report_goal_runner", json!({ "activity": activity, "checks": true }))
            .await
            .unwrap()
    }

    async fn record(&self, orders: &Value, passed: bool) -> Result<Value, Value> {
        let output = if passed { "3 passed" } else { "1 <b>failed" };
        self.call("record_goal_check", json!({ "claim_digest": orders["claim_digest"], "command": "make test", "passed": passed, "output": output })).await
    }

    pub async fn check(&self, passed: bool) {
        let orders = self.report("idle").await;
        assert_eq!(orders["step"], "check");
        self.record(&orders, passed).await.unwrap();
    }
}

#[tokio::test]
async fn a_claim_counts_only_once_its_check_has_passed() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    model.write("complete", json!({ "evidence": "Trust me" })).await;
    model.write("plan", json!({ "items": ["Floor"] })).await;
    model.write("commit", json!({ "title": "Floor" })).await;
    let runner = Runner::checking(&model).await;

    let claimed = model.write("complete", json!({ "evidence": "It is level" })).await;
    assert_says(advice(&claimed), "A check will be run");
    assert_eq!(model.refusal("finish", json!({ "evidence": "All" })).await["code"], "phase_open");
    runner.check(false).await;
    assert_says(
        &owner.get(&model.path()).await.text_of("#latest-check"),
        "Failed the check make test 1 <b>failed",
    );
    assert_eq!(model.state().await["wake"]["reason"], "check_failed");
    let mut model = model.successor().await;
    assert_eq!(
        (&model.goal["check"]["output"], &model.goal["progress"]["done"]),
        (&json!("1 <b>failed"), &json!(0))
    );

    // A result is for the claim that stood when the command began.
    model.write("complete", json!({ "evidence": "Now level" })).await;
    let outdated = runner.report("idle").await;
    model.write("complete", json!({ "evidence": "Level, and swept" })).await;
    assert_eq!(runner.record(&outdated, true).await.unwrap_err()["code"], "claim_changed");
    runner.check(true).await;

    let mut model = model.successor().await;
    model.write("finish", json!({ "evidence": "All done" })).await;
    assert_eq!(model.goal["status"], "active");
    runner.check(true).await;
    let goal = model.state().await;
    assert_eq!(
        [&goal["status"], &goal["evidence"], &goal["phases"][1]["check"]["output"]],
        ["finished", "All done", "3 passed"]
    );
    assert_eq!(each(&goal["phases"], "evidence"), ["Trust me", "Level, and swept"]);
    let page = owner.get(&model.path()).await;
    assert_eq!(
        [page.text_of("#phases .tag"), page.text_of("#ticket .headline")],
        ["Checked Claimed", "Finished, and checked"]
    );
}

#[tokio::test]
async fn three_failed_checks_in_a_row_call_for_the_owner() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let runner = Runner::checking(&model).await;
    for attempt in 1..=3 {
        model.write("complete", json!({ "evidence": "Done" })).await;
        runner.check(false).await;
        if attempt < 3 {
            model = model.successor().await;
        }
    }
    assert_eq!(runner.report("idle").await["step"], "stalled");
    assert_says(&owner.get(&model.path()).await.text_of("#ticket"), "It keeps failing its check");
}

#[tokio::test]
async fn a_running_assistant_is_not_silent_and_only_the_owner_cuts_it_short() {
    let app = App::start().await;
    let (model, owner) = Model::at_work(&app).await;
    let runner = Runner::checking(&model).await;
    for _ in 0..RECOVERY_SECONDS / 10 {
        app.pass(20).await;
        let orders = runner.report("busy").await;
        assert_eq!((&orders["step"], orders["goal"].get("wake")), (&json!("continue"), None));
    }
    let view = json!({ "invocation_key": model.goal["invocation_key"], "controller_id": "view" });
    assert_eq!(model.client.refused(&tool("controller_attach"), view).await, "stale_controller");
    owner.fill(&model.path(), "#wake_goal", &[]).await;
    assert_eq!(runner.report("busy").await["step"], "interrupt");
}

#[tokio::test]
async fn a_claim_outlasts_its_runner_but_a_later_turn_waits_for_no_check() {
    let app = App::start().await;
    let (mut model, _) = Model::at_work(&app).await;
    Runner::checking(&model).await;
    app.pass(60).await;
    model.write("complete", json!({ "evidence": "Done" })).await;
    assert_eq!(
        (&model.goal["claim"], &model.goal["phases_completed"]),
        (&json!("Done"), &json!(0))
    );

    let (mut next, _) = model.newcomer(json!({})).await;
    assert_eq!(next.goal["claim"], "Done");
    next.write("complete", json!({ "evidence": "Done" })).await;
    assert_eq!(
        (&next.goal["phases_completed"], next.goal["phases"][0].get("check")),
        (&json!(1), None)
    );
}

#[tokio::test]
async fn no_nudge_outage_or_terminal_gets_a_claim_past_its_check() {
    let app = App::start().await;
    let (mut model, owner) = Model::at_work(&app).await;
    let runner = Runner::checking(&model).await;
    model.write("complete", json!({ "evidence": "Done" })).await;
    owner.fill(&model.path(), "#wake_goal", &[]).await;
    assert_eq!(runner.report("checking").await["step"], "continue");
    runner.check(false).await;

    let wake = json!({ "wake_id": runner.report("idle").await["goal"]["wake"]["id"] });
    runner.call(&tool("resume_prepare"), wake.clone()).await.unwrap();
    app.pass(60).await;
    model.write("consume", wake).await;
    let cut_off = model.write("complete", json!({ "evidence": "Done" })).await;
    assert_says(advice(&cut_off), "a runner that has gone quiet");
    runner.check(false).await;

    let (mut model, _) = model.newcomer(json!({ "terminal": "codex-0123456789ab" })).await;
    model.write("complete", json!({ "evidence": "Done" })).await;
    assert_eq!(
        (&model.goal["driver"], &model.goal["phases_completed"]),
        (&json!("runner"), &json!(0))
    );
}
