//! What is hidden stays out of everything that goes out. The rules' own tests cover what starts hidden.

use serde_json::{Value, json};

use super::{Job, add_source, edit_source};
use crate::support::{App, Client, assert_says, each, merged, new_id};

const NOTE: &str = "Bring a coat.\n\nBudget: £900 (don't share)\n\nShed code: 8812";

async fn choose(client: &Client, choice: Value) -> Result<Value, Value> {
    let version =
        client.ok("read_workshop", json!({ "source_id": "venue" })).await["source"]["version"]
            .take();
    let edit = json!({ "source_id": "venue", "expected_version": version, "request_id": new_id() });
    client.call("save_source", merged(edit, choice)).await
}

/// Which of `words` a newly confirmed draft holds. Its download and its print view must agree.
async fn going_out<'a>(owner: &Client, job: &Job, words: &[&'a str]) -> Vec<&'a str> {
    job.write("confirm_briefing", job.draft().await).await;
    let [downloaded, printed] = [job.download().await, owner.get(&job.path("/print")).await]
        .map(|it| words.iter().copied().filter(|word| it.text.contains(word)).collect::<Vec<_>>());
    assert_eq!(downloaded, printed);
    downloaded
}

#[tokio::test]
async fn hiding_or_showing_takes_back_the_confirmation_and_changes_what_goes_out() {
    const WORDS: [&str; 3] = ["a coat", "£900", "Shed code"];
    let app = App::start().await;
    let owner = app.owner().await;
    let assistant = owner.assistant().await;
    let saved = add_source(&assistant, "Venue", NOTE, &[]).await;
    assert_eq!(each(&saved["hidden"], "text"), ["Budget: £900 (don't share)"]);
    assert_eq!(each(&saved["cautions"], "text"), ["Shed code: 8812"]);
    let job = Job::start(&owner, json!({ "title": "Fair" })).await;
    assert_eq!(going_out(&owner, &job, &WORDS).await, ["a coat", "Shed code"]);

    for (choice, expected) in [
        (json!({ "hide": ["shed  CODE"] }), ["a coat"]),
        (json!({ "hide": ["a coat"], "show": ["£900"] }), ["£900"]),
    ] {
        choose(&assistant, choice).await.unwrap();
        let briefing = job.read().await;
        assert_eq!((&briefing["status"], briefing.get("draft")), (&json!("active"), None));
        assert_eq!(going_out(&owner, &job, &WORDS).await, expected);
    }

    let refusal = choose(&assistant, json!({ "hide": ["an umbrella"] })).await.unwrap_err();
    assert_says(refusal["message"].as_str().unwrap(), "`hide[0]` is not in this source");
    choose(&assistant, json!({ "hide": ["a coat"] })).await.unwrap();
    assert_eq!(job.read().await["status"], "completed");
}

#[tokio::test]
async fn a_hidden_block_that_is_edited_stays_hidden_until_the_owner_has_looked() {
    let app = App::start().await;
    let owner = app.owner().await;
    let assistant = owner.assistant().await;
    add_source(&owner, "Venue", NOTE, &[]).await;
    let job = Job::start(&owner, json!({ "title": "Fair" })).await;
    edit_source(&assistant, "venue", &NOTE.replace("£900 (don't share)", "£950")).await;
    assert_eq!(going_out(&owner, &job, &["a coat", "£950"]).await, ["a coat"]);

    owner.ok("set_approval_policy", json!({ "relay": false })).await;
    let refusal = choose(&assistant, json!({ "show": ["£950"] })).await.unwrap_err();
    assert_eq!(refusal["code"], "approval_required");

    let path = refusal["approval_url"].as_str().unwrap().strip_prefix(&app.url).unwrap();
    let page = owner.get(path).await;
    let block = page.attributes(".is-hidden [name=show]", "value").remove(0);
    owner.submit(path, &page, "#choose-venue", &[("show", &block)]).await;
    assert_eq!(going_out(&owner, &job, &["£950"]).await, ["£950"]);
}
