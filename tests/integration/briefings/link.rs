//! The shared link, and what is handed out beside it.

use reqwest::Method;
use serde_json::json;

use super::written::{fair, plan};
use super::{Job, add_source, edit_source, says, under};
use crate::support::{App, Via, assert_says, merged, new_id};

const WORDS: &str = "#briefing :is(h2, p, th, td)";

#[tokio::test]
async fn the_link_is_the_owners_to_make_stays_the_same_and_can_be_ended() {
    let app = App::start().await;
    let (owner, reader) = (app.owner().await, app.stranger());
    let job = Job::with_two_sources(&owner).await;
    let (assistant, id) = (owner.assistant().await.via(Via::Api), json!({ "briefing_id": job.id }));
    assert_eq!(assistant.refusal("share_briefing", id.clone()).await["code"], "owner_only");
    let request = merged(id.clone(), json!({ "request_id": new_id() }));
    let shared = owner.ok("share_briefing", request.clone()).await;
    assert_says(shared["qr_code"].as_str().unwrap(), "data:image/svg+xml");
    assert_eq!(owner.ok("share_briefing", request.clone()).await["url"], shared["url"]);

    let (link, yes) = (job.share().await, job.draft().await);
    assert_eq!(reader.get(&link).await.text_of("h1"), "This briefing is not ready yet");
    job.write("confirm_briefing", yes).await;
    let page = reader.get(&link).await;
    assert_eq!(page.text_of(WORDS), "Venue Entrance: West door People Lead: Ana");
    assert_eq!([page.header("x-robots-tag"), page.header("set-cookie")], ["noindex, nofollow", ""]);
    for trace in ["venue v1", "/sources/", "SHA", &job.id] {
        assert!(!page.text.contains(trace), "{trace}");
    }
    assert_eq!(json!(format!("{}{}", app.url, job.share().await)), shared["url"]);

    let secret = link.rsplit('_').next().unwrap();
    assert!(!app.database.dump("true").await.contains(secret));
    for rest in ["", "/print", "/text"] {
        let page = assistant.get(&job.path(rest)).await;
        assert!(!page.text.contains(secret) && !page.text.contains("data:image"), "{rest}");
    }
    let elsewhere =
        link.replace(&owner.key().reveal()[..36], &app.owner().await.key().reveal()[..36]);
    assert_eq!(reader.get(&elsewhere).await.status, 404);
    assert_eq!(reader.send(reader.request(Method::POST, &link)).await.status, 405);

    job.unshare().await;
    assert_eq!(owner.ok("share_briefing", request).await["url"], json!(null));
    let again = job.share().await;
    assert_eq!([reader.get(&link).await.status, reader.get(&again).await.status], [404, 200]);
    job.write("withdraw_permission", json!({})).await;
    assert_eq!(
        reader.get(&again).await.text_of("#shared h1, #briefing"),
        "This briefing was withdrawn"
    );
    job.write("delete_briefing", json!({})).await;
    assert_eq!(reader.get(&again).await.status, 404);
    assert_eq!(app.database.texts("SELECT subject_id::text FROM sealed").await, [""; 0]);
}

#[tokio::test]
async fn what_has_changed_is_withheld_until_it_is_confirmed_and_is_then_pointed_out() {
    let app = App::start().await;
    let (owner, reader) = (app.owner().await, app.stranger());
    let job = fair(&owner).await.by(&owner);
    job.compose(plan()).await;
    job.confirm().await;
    let link = job.share().await;
    let day =
        owner.ok("read_workshop", json!({ "source_id": "day" })).await["source"]["text"].take();

    edit_source(&owner, "mail", "Please come at 8.45, by the car park.").await;
    edit_source(&owner, "day", &day.as_str().unwrap().replace("| Al |", "| Bo |")).await;
    let withheld =
        "Plan Being updated Hugo has Saturday. Two to a stall. Time Door 10:00 Zoë Being updated";
    assert_eq!(reader.get(&link).await.text_of(WORDS), withheld);

    // Neither a new draft nor changing the note back is a yes.
    edit_source(&owner, "day", day.as_str().unwrap()).await;
    let rewrite = merged(says("Arrive at 8:45.", "mail", "8.45"), json!({ "replaces": 1 }));
    job.compose(under("Plan", [rewrite])).await;
    assert_eq!(reader.get(&link).await.text_of(WORDS), withheld);

    job.confirm().await;
    let page = reader.get(&link).await;
    assert_eq!(page.text_of("[data-new], #updating"), "Plan Arrive at 8:45. Arrive at 8:45.");
    job.write("remove_statement", json!({ "statement": 3 })).await;
    job.confirm().await;
    let page = reader.get(&link).await;
    assert_eq!(page.text_of("[data-new]"), "Plan Something was taken out.");
    assert_eq!(page.attributes("#changes li", "data-since"), ["2", "3"]);
    assert!(!page.text.contains("8:15") && !page.text.contains("stall"));
}

#[tokio::test]
async fn a_reader_picks_out_the_rows_with_their_name() {
    let app = App::start().await;
    let owner = app.owner().await;
    let rota = "Sunday\n- Gate: Alison\n- Urn: Al\n\n| Time | Door |\n|-|-|\n| 10 | Zoë's dad |\n| 11 | 山田太郎 |";
    add_source(&owner, "Rota", rota, &[]).await;
    let sheet = json!({ "title": "Sheet", "text": "At  Who\n12  Bo\n13  Zoe", "verbatim": true, "request_id": new_id() });
    owner.ok("save_source", sheet).await;
    let job = Job::start(&owner, json!({})).await;
    job.write("confirm_briefing", job.draft().await).await;
    let link = job.share().await;
    for (name, expected) in [
        ("al", "Rota Sunday Urn: Al"),
        ("ZOE", "Rota Time Door 10 Zoë's dad Sheet At Who 13 Zoe"),
        ("山田", "Rota Time Door 11 山田太郎"),
        ("Ivo", ""),
    ] {
        let page = app.stranger().get(&format!("{link}?name={name}")).await;
        assert_eq!(page.text_of("#yours .blocks"), expected);
    }
}

#[tokio::test]
async fn a_briefing_too_long_for_a_link_is_not_shown_in_part() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    job.write("confirm_briefing", job.draft().await).await;
    let link = job.share().await;
    edit_source(&owner, "venue", &format!("Entrance: East\n{}", "- a\n".repeat(2_000))).await;
    let confirmed = job.write("confirm_briefing", job.draft().await).await;
    assert_says(confirmed["summary"].as_str().unwrap(), "too long for its link");
    let page = app.stranger().get(&link).await;
    assert!(page.text.contains("too long to show") && !page.text.contains("Ana"));
    job.unshare().await;
    assert_eq!(
        owner.refusal("share_briefing", json!({ "briefing_id": job.id })).await["code"],
        "limit_reached"
    );
}

#[tokio::test]
async fn the_plain_text_can_be_pasted_as_it_is() {
    let app = App::start_at("2027-03-01T09:00:00Z").await;
    let owner = app.owner().await;
    let note = "Wifi: pass*word_1\n\nSee https://a.example/spring_fair?day=sat&role=gate\n\n1. [x] **Sweep**\n   - Twice \u{202e}now\n\n\
                | Time | Door |\n|-|-|\n| 10:00 | Zoë |\n\nFloat: £9 (private)";
    add_source(&owner, "Day", note, &[]).await;
    let job = Job::start(&owner, json!({ "title": "Fair" })).await;
    let yes = job.draft().await;
    assert_eq!(owner.get(&job.path("/text")).await.status, 409);
    job.write("confirm_briefing", yes).await;
    let link = job.share().await;
    assert_eq!(
        owner.get(&job.path("/text")).await.text,
        format!(
            "Fair\nIssued Mon 1 Mar 2027, 09:00 UTC\n\n== Day ==\n\n- Wifi: pass*word_1\n\n\
             See https://a.example/spring_fair?day=sat&role=gate\n\n1. ☑ Sweep\n  - Twice \u{202e}now\u{202c}\n\n\
             - Time: 10:00; Door: Zoë\n\nThe latest version is always at {}{link}\n",
            app.url
        )
    );
    assert_says(&job.download().await.text, "now\u{202c} [day v1]");
}

#[tokio::test]
async fn an_added_correction_marks_what_rests_on_its_note_and_a_loss_is_told_beside_a_gain() {
    let app = App::start().await;
    let (owner, reader) = (app.owner().await, app.stranger());
    add_source(&owner, "Chat", "Dee does first aid.\n\nBring gloves.\n\nTea is free.", &[]).await;
    add_source(&owner, "Sheet", "Time\tGate\tUrn\tTill\n10:00\tAl\tBo\tCy", &[]).await;
    let job = Job::start(&owner, json!({})).await;
    job.write("confirm_briefing", job.draft().await).await;
    let link = job.share().await;
    assert_eq!(
        reader.get(&link).await.attributes("td", "data-label"),
        ["Time", "Gate", "Urn", "Till"]
    );

    edit_source(&owner, "chat", "Dee does first aid.\n\nTea is free.\n\nRaj stands in for Dee.")
        .await;
    assert_eq!(
        reader.get(&link).await.text_of("[data-may-change]"),
        "Dee does first aid. Tea is free."
    );
    job.write("confirm_briefing", job.draft().await).await;
    assert_eq!(
        reader.get(&link).await.text_of("#changes :is(li, p):not([hidden]), [data-may-change]"),
        "Chat Raj stands in for Dee. Chat Something was taken out."
    );
}
