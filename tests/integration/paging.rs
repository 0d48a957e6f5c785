//! Lists come whole, in pages. The test client fails on any tool result over 60 KB.

use serde_json::{Value, json};

use crate::support::{App, Client, Via, each};

/// The items at each of `lists`, gathered from every page.
async fn gather<const N: usize>(
    client: &Client,
    operation: &str,
    input: Value,
    lists: [&str; N],
) -> [Value; N] {
    let pages = client.pages(operation, input).await;
    lists.map(|list| {
        pages
            .iter()
            .flat_map(|page| page.pointer(list).unwrap().as_array().unwrap().clone())
            .collect()
    })
}

#[tokio::test]
async fn a_project_with_the_heaviest_texts_is_read_whole_in_small_results() {
    let app = App::start().await;
    let client = app.owner().await.via(Via::Mcp);
    let heavy = |number: usize, length: usize| format!("{number:02}{}", "🔩".repeat(length - 2));
    let texts = |length| (0..30).map(|number| heavy(number, length)).collect::<Vec<_>>();
    let (steps, names, notes) = (texts(1000), texts(200), texts(2000));
    let mut project = client.project(&steps.iter().map(String::as_str).collect::<Vec<_>>()).await;
    project.write("edit_project", json!({ "title": names[0] })).await;
    for (name, note) in names.iter().zip(&notes) {
        project.stash(name, name).await;
        project.write("add_note", json!({ "text": note })).await;
    }
    let pause = project.input(json!({ "reason": notes[0], "next_action": notes[1] }));
    project.write("pause_project", pause.clone()).await;
    assert_eq!(client.ok("pause_project", pause).await["replayed"], true);

    let input = json!({ "project_id": project.short["id"], "limit": 200 });
    let lists = ["/project/steps", "/project/parts", "/project/notes", "/project/history"];
    let [all_steps, parts, all_notes, history] =
        gather(&client, "get_project", input.clone(), lists).await;
    assert_eq!(each(&all_steps, "text"), steps);
    assert_eq!(each(&parts, "name"), names);
    assert!(each(&all_notes, "text").into_iter().rev().eq(&notes));
    assert_eq!(each(&history, "action").len(), 63);

    assert_eq!(gather(&client, "get_resume_briefing", input, ["/parts"]).await, [parts]);
    let [found] = gather(&client, "find_parts", json!({ "query": "🔩" }), ["/parts"]).await;
    assert!(each(&found, "name").into_iter().rev().eq(&names));
}

#[tokio::test]
async fn every_list_follows_its_limit_and_cursor() {
    let app = App::start().await;
    let owner = app.owner().await;
    for _ in 0..5 {
        owner.project(&["a"]).await;
        owner.assistant().await;
    }
    for (operation, list, count) in [
        ("list_projects", "/projects", 5),
        ("list_credentials", "/credentials", 6),
        ("list_history", "/history", 10),
    ] {
        let first = owner.get(&format!("/api/v1/{operation}?limit=2")).await.json();
        assert_eq!(first.pointer(list).unwrap().as_array().unwrap().len(), 2);
        let [paged] = gather(&owner, operation, json!({ "limit": 2 }), [list]).await;
        assert_eq!(Some(&paged), owner.ok(operation, json!({})).await.pointer(list));
        assert_eq!(paged.as_array().unwrap().len(), count);
    }
}
