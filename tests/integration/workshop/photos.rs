use carryover::server::Limits;
use carryover_kernel::input::Attachment;
use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::through_both;
use crate::support::{App, Client, Project, UNLIMITED, Via, assert_says, each, new_id};

/// 320 by 240 with a red top left corner, to be turned a quarter to the right, and with a location.
const SIDEWAYS: &[u8] = include_bytes!("../../fuzz/seeds/photo/sideways.jpg");

pub async fn photograph(project: &mut Project, subject: Value) -> String {
    let input = crate::support::merged(json!({ "image": Attachment::encode(SIDEWAYS) }), subject);
    project.write("add_photo", input).await["photo_id"].as_str().unwrap().into()
}

/// Some 200 KB as it is stored.
fn noise() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::GrayImage::from_fn(700, 500, |_, _| [random.u8(..)].into());
    let mut file = std::io::Cursor::new(Vec::new());
    noise.write_to(&mut file, image::ImageFormat::Png).unwrap();
    Attachment::encode(file.get_ref())
}

async fn picture(client: &Client, id: &str, name: &str) -> Vec<u8> {
    let request = client.request(Method::GET, &format!("/workshop/photos/{id}/{name}.jpg"));
    let response = request.send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "image/jpeg");
    response.bytes().await.unwrap().into()
}

#[tokio::test]
async fn a_photo_with_a_location_and_a_rotation_comes_back_upright_without_it() {
    through_both(async |client| {
        let holds =
            |file: &[u8], text: &str| file.windows(text.len()).any(|it| it == text.as_bytes());
        assert!(holds(SIDEWAYS, "Exif") && holds(SIDEWAYS, "FictionalPhone"));
        let id = photograph(&mut client.project(&["a"]).await, json!({})).await;
        for name in ["image", "thumbnail"] {
            let file = picture(&client, &id, name).await;
            assert!(!holds(&file, "Exif") && !holds(&file, "FictionalPhone"));
            let pixels = image::load_from_memory(&file).unwrap().into_rgb8();
            assert_eq!(pixels.dimensions(), (240, 320));
            assert!(pixels[(230, 10)].0[0] > 200 && pixels[(10, 10)].0[0] < 60);
        }
    })
    .await;
}

#[tokio::test]
async fn an_assistant_sees_a_detailed_photo_as_image_content_within_the_limit() {
    let app = App::start().await;
    let assistant = app.owner().await.assistant().await;
    let mut project = assistant.project(&["a"]).await;
    let photo = json!({ "image": noise(), "caption": "“".repeat(300) });
    let id = project.write("add_photo", photo).await["photo_id"].take();

    let call = json!({ "name": "get_photo", "arguments": { "photo_id": id } });
    let answer = assistant.rpc("/mcp", "tools/call", call).await;
    let result = answer.json()["result"].take();
    assert!((20_000..60_000).contains(&answer.text.len()), "{}", answer.text.len());
    assert_eq!(
        [&result["content"][1]["type"], &result["content"][1]["mimeType"]],
        ["image", "image/jpeg"]
    );
    assert_eq!(result.get("structuredContent"), None);
    let by_api = assistant.via(Via::Api).ok("get_photo", json!({ "photo_id": id })).await;
    assert_eq!(by_api["image"], result["content"][1]["data"]);
}

#[tokio::test]
async fn a_photo_goes_with_its_step_its_part_or_the_pause_note_and_a_retry_adds_none() {
    through_both(async |client| {
        let mut project = client.project(&["Wheel off", "Cones off"]).await;
        project.stash("Axle nut", "tin").await;
        project.write("complete_step", json!({})).await;
        let of_part = photograph(&mut project, json!({ "part": "axle nut" })).await;
        let of_note = photograph(&mut project, json!({ "on_pause_note": true })).await;
        let input = project
            .input(json!({ "image": Attachment::encode(SIDEWAYS), "caption": "Drive side" }));
        let (first, again) =
            (client.ok("add_photo", input.clone()).await, client.ok("add_photo", input).await);
        assert_eq!((&again["photo_id"], &again["replayed"]), (&first["photo_id"], &json!(true)));

        let whole = project.read().await;
        let steps = each(&whole["steps"], "id");
        assert_eq!(each(&whole["photos"], "step_id"), [steps[0], steps[1], steps[1]]);
        assert_eq!(whole["photos"][0]["part"], "Axle nut");
        let briefing = client.ok("get_resume_briefing", json!({})).await;
        assert_eq!(
            each(&briefing["photos"], "id"),
            [&of_note, first["photo_id"].as_str().unwrap(), &of_part]
        );
        let pages =
            client.pages("get_project", json!({ "project_id": whole["id"], "limit": 1 })).await;
        let paged: Vec<_> =
            pages.iter().flat_map(|page| each(&page["project"]["photos"], "id")).collect();
        assert_eq!(paged, each(&whole["photos"], "id"));

        let page = client.get(&project.path()).await;
        let alts = |css| page.attributes(css, "alt");
        assert_eq!(
            alts("#ticket .photos img"),
            ["Photo: Where you stopped", "Photo: Drive side", "Photo: Axle nut"]
        );
        assert_eq!(alts("#tray img"), ["Photo: Axle nut"]);
    })
    .await;
}

#[tokio::test]
async fn what_is_no_photo_is_refused_with_its_cause_and_nothing_is_stored() {
    let app = App::start().await;
    let project = app.owner().await.project(&["a"]).await;
    let mut huge = SIDEWAYS.to_vec();
    let frame = huge.windows(2).position(|bytes| bytes == [0xff, 0xc0]).unwrap();
    huge[frame + 5..frame + 9].fill(0xf0);
    for (image, code, cause) in [
        (Attachment::encode(&SIDEWAYS[..SIDEWAYS.len() - 300]), "invalid_input", "cut short"),
        (Attachment::encode(&huge), "invalid_input", "61680 by 61680 pixels"),
        (Attachment::encode(b"\0\0\0\x18ftypheic"), "invalid_input", "HEIC"),
        ("not base64!".into(), "invalid_input", "must be base64"),
        ("A".repeat((20 << 20) / 3 * 4 + 8), "too_large", "20 MB"),
    ] {
        let refusal =
            project.client.refusal("add_photo", project.input(json!({ "image": image }))).await;
        assert_eq!(refusal["code"], code);
        assert_says(refusal["message"].as_str().unwrap(), cause);
    }
    let of_nothing = json!({ "image": Attachment::encode(SIDEWAYS), "part": "cone" });
    assert_eq!(project.refused("add_photo", of_nothing).await, "not_found");
    assert_eq!(project.read().await["revision"], 1);
}

#[tokio::test]
async fn with_no_script_a_photo_is_added_captioned_and_removed_on_the_pages() {
    let app = App::start().await;
    let owner = app.owner().await;
    let project = owner.project(&["a", "b"]).await;
    let send = async |file: &'static [u8]| {
        let fields = owner.get(&project.path()).await.fields("#photo").into_iter();
        let form = fields.fold(Form::new(), |form, (name, value)| form.text(name, value));
        let form = form.part("image", Part::bytes(file).file_name("IMG_1.JPG"));
        let request = owner.request(Method::POST, &project.path()).header("accept", "text/html");
        owner.follow(owner.send(request.multipart(form)).await).await
    };
    assert_says(&send(b"GIF89a").await.text_of("#troubles"), "Picture file is a GIF");
    let path = send(SIDEWAYS).await.attributes("#ticket [data-zoom]", "href").remove(0);

    let page = owner.fill(&path, "#caption", &[("caption", "Washer <stack>")]).await;
    assert_eq!(page.text_of("h1"), "Washer <stack>");
    assert_says(&owner.fill(&path, "#remove", &[]).await.text_of("#notice"), "Removed a photo");
    assert_eq!(owner.get(&format!("{path}/image.jpg")).await.status, 404);
}

#[tokio::test]
async fn photos_travel_in_an_export_and_go_with_their_project() {
    let app = App::start().await;
    let (owner, heir) = (app.owner().await, app.owner().await);
    let mut project = owner.project(&["a"]).await;
    let id = photograph(&mut project, json!({})).await;
    let file = owner.get("/export").await.text;
    assert_says(&file, &Attachment::encode(&picture(&owner, &id, "image").await));
    crate::moving::import(&heir, file).await;
    for name in ["image", "thumbnail"] {
        assert_eq!(picture(&heir, &id, name).await, picture(&owner, &id, name).await);
    }

    owner.ok("delete_project", project.input(json!({}))).await;
    assert_eq!(owner.refused("get_photo", json!({ "photo_id": id })).await, "not_found");
    assert_eq!(app.database.texts("SELECT id::text FROM workshop_photos").await, [id]);
}

#[tokio::test]
async fn photos_and_their_copies_count_towards_storage() {
    let app = App::limited(Limits { storage_limit_mb: 1, ..UNLIMITED }).await;
    let owner = app.owner().await;
    let mut project = owner.project(&["a"]).await;
    project.write("add_photo", json!({ "image": noise() })).await;
    let id = project.write("add_photo", json!({ "image": noise() })).await["photo_id"].take();
    app.catch_up().await;
    owner
        .ok(
            "create_project",
            json!({ "title": "Again", "copy_of": project.short["id"], "request_id": new_id() }),
        )
        .await;
    app.catch_up().await;
    assert_eq!(project.refused("add_photo", json!({ "image": noise() })).await, "limit_reached");
    owner.ok("remove_photo", json!({ "photo_id": id, "request_id": new_id() })).await;
}

#[tokio::test]
async fn a_finished_project_starts_a_new_one_with_its_steps_details_notes_and_photos() {
    let app = App::start().await;
    app.kernel.clock.move_to("2030-05-01T12:00:00Z".parse().unwrap());
    let owner = app.owner().await;
    let guide = json!({ "title": "Hub", "steps": "Tools: spanners\n\n1. Wheel off\n   - Mind the chain\n2. Cones off", "request_id": new_id() });
    let short = owner.ok("create_project", guide).await["project"].take();
    let mut first = Project { client: owner.clone(), short };
    first.write("add_note", json!({ "text": "15 mm spanner" })).await;
    first.stash("nut", "tin").await;
    first.write("complete_step", json!({})).await;
    let photo = photograph(&mut first, json!({ "caption": "Stack" })).await;
    for operation in ["complete_step", "start_reassembly", "complete_step", "complete_step"] {
        first.write(operation, json!({})).await;
    }
    let before = picture(&owner, &photo, "image").await;

    let page = owner.fill(&first.path(), "#repeat", &[("title", "Hub, 2031")]).await;
    assert_says(&page.text_of("#ticket"), "0 of 4 done");
    owner.ok("delete_project", first.input(json!({}))).await;
    let short = owner.ok("get_resume_briefing", json!({})).await["project"].take();
    let mut second = Project { client: owner.clone(), short };
    let whole = second.read().await;
    assert_says(whole["about"].as_str().unwrap(), "spanners");
    assert_eq!(whole["steps"][0]["detail"], "- Mind the chain\nNoted on 2030-05-01: 15 mm spanner");
    assert_eq!((&whole["parts"], &whole["notes"]), (&json!([]), &json!([])));
    assert_eq!(whole["photos"][0]["step_id"], whole["steps"][1]["id"]);
    assert_eq!(picture(&owner, whole["photos"][0]["id"].as_str().unwrap(), "image").await, before);

    second.stash("new nut", "jar").await;
    assert_eq!(each(&second.read().await["steps"][3]["parts"], "location"), ["jar"]);
}
