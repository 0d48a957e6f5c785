use serde_json::json;

use super::photos::photograph;
use super::through_both;
use crate::support::{App, Client, Project, assert_says, each};

async fn stripped_hub(client: &Client) -> Project {
    let mut project = client.project(&["Wheel off", "Cones off"]).await;
    project.stash("axle nut", "tin").await;
    project.write("add_note", json!({ "text": "30 Nm" })).await;
    photograph(&mut project, json!({ "caption": "Washer stack" })).await;
    project.write("complete_step", json!({})).await;
    project.stash("locknut", "tin").await;
    project.write("stash_part", json!({ "name": "cones", "location": "jar", "quantity": 2 })).await;
    project
}

#[tokio::test]
async fn the_steps_come_back_in_reverse_with_their_parts_where_they_lie_now() {
    through_both(async |client| {
        let mut project = stripped_hub(&client).await;
        let finished = project.write("complete_step", json!({})).await;
        assert_says(
            finished["summary"].as_str().unwrap(),
            "done, but with 3 parts still on the tray",
        );
        assert_eq!(finished["project"]["parts_left"], 3);
        assert_eq!(client.ok("list_projects", json!({})).await["projects"][0], project.short);
        assert_says(
            &client.get(&project.path()).await.text_of("#ticket"),
            "Still on the tray: 3 parts",
        );

        let started = project.write("start_reassembly", json!({})).await;
        assert_says(
            started["summary"].as_str().unwrap(),
            "“In reverse: Cones off”. Put back 2 cones from “jar” and locknut from “tin”.",
        );
        project
            .write(
                "stash_part",
                json!({ "name": "Cones", "location": "degreaser", "keep_quantity": true }),
            )
            .await;
        let steps = project.read().await["steps"].take();
        assert_eq!(each(&steps[2]["parts"], "location"), ["degreaser", "tin"]);
        assert_eq!(
            (&steps[2]["parts"][0]["quantity"], &steps[3]["reverses"]),
            (&json!(2), &steps[0]["id"])
        );

        let tray = project.read().await["parts"].take();
        let input = project.input(json!({}));
        let next = client.ok("complete_step", input.clone()).await;
        assert_eq!(each(&next["put_back"], "name"), ["axle nut"]);
        let briefing = client.ok("get_resume_briefing", json!({})).await;
        assert_eq!(briefing["put_back"], briefing["parts"]);
        assert_eq!(each(&briefing["notes"], "text"), ["30 Nm"]);
        assert_eq!(each(&briefing["photos"], "caption"), ["Washer stack"]);

        project.short = next["project"].clone();
        project.write("undo_completion", json!({})).await;
        assert_eq!(project.read().await["parts"], tray);
        assert_eq!(
            each(&client.ok("find_parts", json!({ "query": "cone" })).await["parts"], "name"),
            ["Cones"]
        );
        project.write("complete_step", json!({})).await;
        let rebuilt = project.write("complete_step", json!({})).await;
        assert_eq!(
            (rebuilt["project"].get("parts_left"), &project.read().await["parts"]),
            (None, &json!([]))
        );
        assert_eq!(client.ok("complete_step", input).await.get("put_back"), None);
    })
    .await;
}

#[tokio::test]
async fn the_page_can_take_a_reassembly_back_and_a_removed_step_keeps_its_parts() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = stripped_hub(&owner).await;
    project.write("complete_step", json!({})).await;
    let path = project.path();
    let page = owner.fill(&path, "#reassemble", &[]).await;
    assert_says(
        &owner.submit(&path, &page, "#undo-last", &[]).await.text_of("#ticket"),
        "2 of 2 done",
    );

    owner.fill(&path, "#reassemble", &[]).await;
    let (edit, id) = (format!("{path}/edit"), project.read().await["steps"][2]["id"].take());
    let id = id.as_str().unwrap();
    let page = owner.fill(&edit, &format!("#step-{id}"), &[("remove_steps", id)]).await;
    owner.submit(&edit, &page, "#undo-last", &[]).await;
    let bench = format!("{path}/bench");
    let shown = owner.get(&bench).await.text_of(".panel:not([hidden]) .put-back li");
    assert_eq!(shown, "2 × cones from jar locknut from tin");
    let shown = owner.fill(&bench, "#complete", &[]).await.text_of(".panel:not([hidden])");
    assert_says(&shown, "axle nut from tin Washer stack 30 Nm");
}

#[tokio::test]
async fn a_whole_tray_at_one_step_goes_back_and_returns_within_the_result_limit() {
    let app = App::start().await;
    let mut project = app.owner().await.assistant().await.project(&["All off"]).await;
    for number in 0..80 {
        project.stash(&format!("{number} {}", "ナ".repeat(190)), &"ナ".repeat(200)).await;
    }
    for operation in ["complete_step", "start_reassembly", "complete_step", "undo_completion"] {
        let input = project.input(json!({}));
        project.client.ok(operation, input.clone()).await;
        project.short = project.client.ok(operation, input).await["project"].take();
    }
    for read in ["get_resume_briefing", "get_project"] {
        let pages = project.client.pages(read, json!({ "project_id": project.short["id"] })).await;
        let parts = pages.iter().map(|page| page.get("parts").unwrap_or(&page["project"]["parts"]));
        assert_eq!(parts.map(|parts| parts.as_array().unwrap().len()).sum::<usize>(), 80);
    }
}
