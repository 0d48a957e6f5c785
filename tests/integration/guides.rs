//! Starting a Workshop project from a pasted guide. The rules' own tests cover what a guide can say.

use serde_json::{Value, json};

use crate::support::{App, Client, Project, each, merged, new_id};
use crate::workshop::through_both;

const GUIDE: &str = include_str!("../fuzz/seeds/guide/guide.md");
const PROP: &str = "Prop the gate on two bricks, so that the hinges carry no weight.";

async fn start(client: &Client, input: Value) -> Project {
    let input = merged(json!({ "title": "Gate", "request_id": new_id() }), input);
    let short = client.ok("create_project", input).await["project"].take();
    Project { client: client.clone(), short }
}

#[tokio::test]
async fn a_guide_gives_its_authors_steps_and_keeps_the_rest_with_them() {
    through_both(async |client| {
        let mut project = start(&client, json!({ "steps": GUIDE })).await;
        let read = project.read().await;
        assert_eq!(
            each(&read["steps"], "text"),
            [PROP, "Undo the top hinge. Keep its nut.", "Grease the pins."]
        );
        assert_eq!(
            each(&read["steps"], "section"),
            ["Taking it down", "Taking it down", "Putting it up"]
        );
        assert_eq!(read["about"], "Rehang a gate\nTools\n- Spanner");

        project.write("complete_step", json!({})).await;
        assert_eq!(
            project.short["current_step"]["detail"],
            "- The nut is brass.\nWarning: the gate may swing."
        );
        assert_eq!(client.get(&format!("{}/pasted.txt", project.path())).await.text, GUIDE);
    })
    .await;
}

#[tokio::test]
async fn a_project_starts_with_the_steps_that_its_preview_showed() {
    let app = App::start().await;
    let owner = app.owner().await;
    let steps = owner.ok("preview_steps", json!({ "steps": GUIDE })).await["steps"].take();
    let piece = |step: usize, sentence: usize| &steps[step]["text"]["pieces"][sentence]["piece"];
    let adjustments = [
        format!("split {}", piece(1, 1)),
        format!("join {}", piece(1, 0)),
        format!("drop {}", piece(2, 0)),
    ];
    let input = json!({ "steps": GUIDE, "adjustments": adjustments });
    assert_eq!(
        owner.ok("preview_steps", input.clone()).await["steps"].as_array().unwrap().len(),
        2
    );
    assert_eq!(owner.titles().await, [""; 0]);

    let read = start(&owner, input).await.read().await;

    let joined = format!("{PROP} Undo the top hinge.");
    assert_eq!(each(&read["steps"], "text"), [&joined, "Keep its nut."]);
}

#[tokio::test]
async fn five_hundred_long_steps_are_saved_from_the_page_and_by_both_other_ways() {
    let steps: Vec<_> = (100..600).map(|n| format!("Part {n} {}", "é".repeat(591))).collect();
    through_both(async |client| {
        assert_eq!(start(&client, json!({ "steps": steps })).await.short["steps_total"], 500);
        let typed = [("title", "Pasted"), ("steps", &steps.join("\r\n"))];
        client.fill("/workshop", "#create", &typed).await;
        let newest = client.ok("list_projects", json!({})).await["projects"][0].take();
        assert_eq!((&newest["title"], &newest["steps_total"]), (&json!("Pasted"), &json!(500)));
    })
    .await;
}
