//! The workbench's forms as plain HTTP. `tests/browser` covers what needs a browser.

use chrono::TimeDelta;
use serde_json::json;

use crate::support::{App, assert_says, each};

#[tokio::test]
async fn every_workshop_operation_works_from_the_pages() {
    let app = App::start().await;
    let owner = app.owner().await;
    let pasted = "1. Drain\r\n\r\n- [ ] Strip\r\n• Paint";
    let page = owner.fill("/", "#create", &[("title", "Radiator"), ("steps", pasted)]).await;
    assert_eq!(page.text_of(".steps .words"), "Drain Strip Paint");
    let path = format!("/workshop/{}", page.field("#stash", "project_id"));
    let edit = format!("{path}/edit");
    let said = async |path: &str, form: &str, typed: &[(&str, &str)]| {
        owner.fill(path, form, typed).await.text_of("#notice")
    };

    assert_says(&said(&path, "#complete", &[]).await, "Completed step 1");
    assert_says(&said(&path, "#undo", &[]).await, "Reopened step 1");
    assert_says(&said(&path, "#note", &[("text", "two\r\nlines")]).await, "on step 1");
    assert_says(
        &said(&path, "#stash", &[("name", "valve"), ("location", "bucket")]).await,
        "Stashed valve",
    );
    assert_says(&owner.get("/workshop?query=VALVES").await.text_of("#found"), "valve in bucket");
    assert_says(&said(&path, ".place form", &[]).await, "Took valve out of “bucket”");
    assert_says(&said(&path, "#pause", &[("reason", "Tea")]).await, "Saved your note");
    assert_says(&said(&path, "#resume", &[]).await, "Resumed");
    assert_says(&said(&edit, "#rename", &[("title", "Boiler")]).await, "renamed from “Radiator”");
    assert_says(&said(&edit, "#add", &[("add_steps", "Refill")]).await, "added 1 step");
    assert_says(
        &said(&edit, ".editable form", &[("step_text", "Empty"), ("move_to", "2")]).await,
        "moved step 1 to 2",
    );
    let first = owner.get(&edit).await.field(".editable form", "step_id");
    assert_says(
        &said(&edit, ".editable form", &[("remove_steps", &first)]).await,
        "removed “Strip”",
    );
    assert_eq!(owner.get(&path).await.text_of(".steps .words"), "Empty two lines Paint Refill");
    assert_eq!(
        owner.get(&format!("{path}/project.json")).await.json()["project"]["notes"][0]["text"],
        "two\nlines"
    );
    assert_says(&said(&edit, "#archive", &[]).await, "archived");
    assert_says(&owner.get("/workshop").await.text_of("#archived"), "Boiler");
    assert_says(&said(&path, "#restore", &[]).await, "restored");
    assert_says(&said(&format!("{path}/delete"), "#delete", &[]).await, "Deleted “Boiler”");

    let sample = owner.fill("/workshop", "#workshop-sample", &[]).await;
    assert_says(&sample.text_of("#ticket"), "Fictional sample");
    assert_says(
        &owner.submit("/workshop", &sample, "#remove-sample", &[]).await.text_of("#notice"),
        "Removed",
    );
}

#[tokio::test]
async fn the_command_line_runs_the_same_operations_and_changes_nothing_when_puzzled() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a", "b"]).await;
    let run =
        async |line: &str| owner.fill(&project.path(), "#command", &[("_command", line)]).await;
    for (line, said) in [
        ("Done.", "Completed step 1"),
        ("undo", "Reopened step 1"),
        ("stash 6 brass screws @ blue tray", "Stashed 6 brass screws in “blue tray”"),
        ("stash also 2 brass screws in jar", "as well as “blue tray”"),
        ("note: stem bolts to 5 Nm", "Noted “stem bolts to 5 Nm”"),
        ("pause: the phone rang | next: label the left tray", "Saved your note"),
        ("where did I leave off?", "your next action was “label the left tray”"),
        ("where are the brass screws?", "2 brass screws in “jar”"),
        ("resume", "Resumed"),
    ] {
        assert_says(&run(line).await.text_of("#notice"), said);
    }

    let before = project.read().await;
    let puzzled = run("make it so").await;
    assert_eq!((puzzled.status, puzzled.field("#command", "_command")), (422, "make it so".into()));
    assert_says(&puzzled.text_of("#grammar[open]"), "where did I leave off?");
    assert_says(
        &run("stash 9999999 nuts @ tin").await.text_of("#troubles"),
        "The quantity must be a whole number",
    );
    assert_eq!(project.read().await, before);
}

#[tokio::test]
async fn a_refused_form_comes_back_with_everything_typed_and_then_goes_through() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    let path = project.path();
    let typed =
        [("name", "nut"), ("quantity", "lots"), ("location", ""), ("keep_other_places", "true")];

    let invalid = owner.fill(&path, "#stash", &typed).await;
    assert_eq!(invalid.status, 422);
    assert_eq!(
        invalid.text_of("#troubles li"),
        "How many must be a whole number from 0 to 1000000. Location is required."
    );
    assert_eq!(invalid.attributes("#troubles a", "href"), ["#stash-quantity", "#stash-location"]);
    assert!(typed.iter().all(|(name, value)| invalid.field("#stash", name) == *value));

    project.stash("bolt", "jar").await;
    owner.submit(&path, &invalid, "#stash", &[("quantity", "3"), ("location", "tin")]).await;
    assert_eq!(each(&project.read().await["parts"], "location"), ["jar", "tin"]);
}

#[tokio::test]
async fn what_was_typed_is_shown_even_when_its_form_is_gone() {
    let app = App::start().await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    let (path, typed) = (project.path(), [("reason", "a long thought")]);
    let page = owner.get(&path).await;

    project.write("complete_step", json!({})).await;
    let finished = owner.submit(&path, &page, "#pause", &typed).await;
    owner.ok("delete_project", project.input(json!({}))).await;
    let deleted = owner.submit(&path, &page, "#pause", &typed).await;
    let signed_out = app.stranger().submit(&path, &page, "#pause", &typed).await;

    for (answer, status) in [(finished, 409), (deleted, 404), (signed_out, 401)] {
        assert_eq!(
            (answer.status, answer.text_of("#stranded pre")),
            (status, "a long thought".into())
        );
    }
}

#[tokio::test]
async fn sending_a_form_twice_counts_once() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a", "b"]).await;
    let page = owner.get(&project.path()).await;
    for _ in 0..2 {
        assert_says(
            &owner.submit(&project.path(), &page, "#complete", &[]).await.text_of("#notice"),
            "Completed step 1",
        );
    }
    assert_eq!(project.read().await["steps_done"], 1);
}

#[tokio::test]
async fn pages_show_the_workspaces_time_zone() {
    let app = App::start().await;
    let clock = &app.kernel.clock;
    clock.advance(
        "2030-07-01T23:30:10Z".parse::<carryover_kernel::Timestamp>().unwrap() - clock.now(),
    );
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    project.write("pause_project", json!({ "reason": "tea" })).await;
    clock.advance(TimeDelta::days(3));

    assert_eq!(
        owner.refusal("update_workspace", json!({ "time_zone": "Mars/Olympus" })).await["field"],
        "time_zone"
    );
    owner.fill("/settings", "#settings", &[("time_zone", "Asia/Tokyo")]).await;
    assert_says(
        &owner.get(&project.path()).await.text_of("#ticket"),
        "3 days ago Tue 2 Jul 2030, 08:3",
    );
}

#[tokio::test]
async fn a_project_downloads_as_readable_markdown() {
    let app = App::start().await;
    let owner = app.owner().await;
    let sample = owner.ok("load_sample", json!({ "domain": "workshop" })).await["path"].take();
    let file = owner.get(&format!("{}/project.md", sample.as_str().unwrap())).await;
    assert_says(
        file.header("content-disposition"),
        "attachment; filename=\"sample-service-the-town-bike-s-headset.md\"",
    );
    for passage in [
        "# Service the town bike's headset\n\nFictional sample. Paused: 2 of 6 steps done.",
        "\n- Why: The phone rang\n- Next action: Mark which way up the lower bearing sits\n\n## Steps\n\n- [x] Take off",
        "handlebar\n  - Note, ",
        "\n- [ ] Drop the fork",
        "## Parts\n\n- blue tray\n  - 6 × brass screws\n  - 1 × stem cap\n- hook",
    ] {
        assert_says(&file.text, passage);
    }
}
