use serde_json::{Value, json};

use super::{Job, add_source, edit_source, says, under};
use crate::support::{App, assert_says, each};

fn sides(briefing: &Value) -> Vec<String> {
    let conflicts = briefing["conflicts"].as_array().into_iter().flatten();
    conflicts.map(|it| each(&it["sides"], "text").join(" or ")).collect()
}

#[tokio::test]
async fn two_values_for_a_label_conflict_under_one_heading_or_across_sources() {
    const DAYS: &str = "Saturday\nGate: Hugo\nSunday\nGate: Wren";
    let app = App::start().await;
    for (notes, expected) in [
        (&["Doors: 9\nTea: free\ndoors: 10"][..], &["9 or 10"][..]),
        (&["Doors: 9", "| DOORS | 10 |\n"], &["9 or 10"]),
        (&["Lead: Ana Lee", "- **Lead:** ana  lee."], &[]),
        (&["Doors: 9\nDoors: 10 (private)"], &[]),
        (&[DAYS], &[]),
        (&["# A\n## Am\nGate: Al\n# B\n## Am\nGate: Bo"], &[]),
        (&[DAYS, DAYS, "Gate: Wren"], &[]),
        (&[DAYS, "## Sunday\nGate: Ivo"], &["Wren or Ivo"]),
        (&[DAYS, "Gate: Ivo"], &["Hugo or Ivo", "Wren or Ivo"]),
    ] {
        let owner = app.owner().await;
        for note in notes {
            add_source(&owner, "Note", note, &[]).await;
        }
        let job = Job::start(&owner, json!({})).await;
        job.draft().await;
        assert_eq!(sides(&job.read().await), expected, "{notes:?}");
    }
}

#[tokio::test]
async fn picking_one_leaves_the_other_out_of_this_briefing_alone_until_that_is_undone() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Hall", "Entrance: West\nKeys: Al", &["Entrance"]).await;
    add_source(&owner, "Mail", "Entrance: East\nKeys: Bo", &[]).await;
    let (job, other) = (Job::start(&owner, json!({})).await, Job::start(&owner, json!({})).await);
    other.write("confirm_briefing", other.draft().await).await;
    job.draft().await;
    let path = job.path("/review");
    let page = owner.get(&path).await;
    assert_eq!(page.text_of("#conflicts .sides .words"), "West East Al Bo");
    let [entrance, keys] = &page.attributes("#conflicts form", "id")[..] else { panic!() };

    owner.fill(&path, &format!("#{entrance}"), &[("keep", "2")]).await;
    let page = owner.fill(&path, &format!("#{keys}"), &[]).await;
    assert_eq!(page.text_of("#draft .words"), "Keys: Al Entrance: East Keys: Bo");
    assert_eq!(
        (page.text_of("#conflicts"), page.text_of("#hidden .words")),
        (String::new(), "Entrance: West".into())
    );
    assert_says(&other.download().await.text, "West");

    // A choice lasts as long as its blocks.
    edit_source(&owner, "hall", "Entrance: West\nKeys: Cy").await;
    job.draft().await;
    assert_eq!(sides(&job.read().await), ["Cy or Bo"]);
    owner.fill(&path, "#reopen", &[]).await;
    assert_eq!(sides(&job.read().await), ["West or East", "Cy or Bo"]);
}

#[tokio::test]
async fn an_assistant_flags_a_conflict_which_only_the_owner_settles() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Mail", "Come at 8.15. No candles.", &[]).await;
    add_source(&owner, "Chat", "be there for 7.45\n\nCoach at 9.\n\nLunch at 9.", &[]).await;
    let job = Job::start(&owner.assistant().await, json!({})).await;
    job.compose(under("Plan", [says("Come at 8:15.", "mail", "8.15")])).await;
    let path = job.path("/review");
    let unflagged = owner.get(&path).await;

    let flag = |quote| json!({ "about": "Arrival", "quotes": [{ "source_id": "mail", "quote": "8.15" }, { "source_id": "chat", "quote": quote }] });
    for absent_or_twice in ["7.30", "at 9"] {
        assert_eq!(
            job.refused("flag_conflict", flag(absent_or_twice)).await["code"],
            "quote_not_found"
        );
    }
    let flagged = job.write("flag_conflict", flag("7.45")).await["briefing"].take();
    assert_eq!(sides(&flagged), ["Come at 8.15. No candles. or be there for 7.45"]);
    assert_eq!(owner.submit(&path, &unflagged, "#confirm", &[]).await.status, 409);

    let choice = json!({ "conflict": flagged["conflicts"][0]["id"], "keep": 2 });
    let by_api = job.by(&job.client.via(crate::support::Via::Api));
    assert_eq!(by_api.refused("settle_conflict", choice.clone()).await["code"], "owner_only");
    let settled = job.by(&owner).write("settle_conflict", choice).await["briefing"].take();
    assert_eq!(
        (each(&settled["stale"], "text"), sides(&settled).len()),
        (vec!["Come at 8:15."], 0)
    );
}
