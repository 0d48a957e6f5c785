use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::json;

use super::{Job, add_source, edit_source};
use crate::support::{Answer, App, Client, assert_says, base64, each, new_id};

async fn upload(owner: &Client, file: Vec<u8>) -> Answer {
    let path = "/briefings/new-source?template=Venue";
    let fields = owner.get(path).await.fields("#source");
    let form = fields.into_iter().fold(Form::new(), |form, (name, value)| form.text(name, value));
    let form = form.part("_file.text", Part::bytes(file).file_name("venue"));
    owner.send(owner.request(Method::POST, path).multipart(form)).await
}

#[tokio::test]
async fn an_uploaded_utf_16_file_gives_the_same_facts_and_a_pdf_gets_a_message() {
    let app = App::start().await;
    let owner = app.owner().await;
    let saved =
        "\u{feff}• **ENTRANCE:** Café door\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(upload(&owner, saved).await.status, 303);
    let source = owner.ok("read_workshop", json!({ "source_id": "venue" })).await["source"].take();
    assert_eq!(source["facts"], json!([{ "label": "Entrance", "value": "Café door", "line": 1 }]));

    let refused = upload(&owner, b"%PDF-1.7\n".into()).await;
    assert_says(&refused.text_of("#troubles"), "save it as .docx or .txt");
    assert_eq!((refused.status, refused.field("#source", "title")), (422, "Venue".into()));
}

#[tokio::test]
async fn a_word_file_reads_the_same_from_the_page_and_from_an_assistant() {
    const HANDOUT: &[u8] = include_bytes!("../../fuzz/seeds/word/handout.docx");
    let app = App::start().await;
    let owner = app.owner().await;
    assert_eq!(upload(&owner, HANDOUT.into()).await.status, 303);
    let sent = json!({ "title": "Sent", "file": base64(HANDOUT), "request_id": new_id() });
    let sent = owner.assistant().await.ok("save_source", sent).await["source"].take();
    let uploaded =
        owner.ok("read_workshop", json!({ "source_id": "venue" })).await["source"].take();
    assert_eq!(sent["hash"], uploaded["hash"]);
    assert_eq!(each(&sent["hidden"], "text"), ["Float is £120 (private)"]);

    let job = Job::start(&owner, json!({ "title": "Fair", "source_ids": ["sent"] })).await;
    job.write("confirm_briefing", job.draft().await).await;
    let page = owner.get(&job.path("/print")).await;
    assert_eq!(
        page.text_of(".blocks .words"),
        "Entrance: Café door, but NOT on Sunday Label every packet Sweep the hall \
         Time Door Kettle 10:00 Zoë Imran"
    );
    assert_eq!(page.text_of(".blocks h3"), "Seed swap");
}

#[tokio::test]
async fn saving_the_edit_form_untouched_changes_nothing_and_emptying_the_labels_clears_them() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Venue", "\r\nEntrance: West\r\n", &["Entrance", "Set-up"]).await;
    let save = async |typed| {
        owner.fill("/briefings/sources/venue/edit", "#source", typed).await.text_of("#notice")
    };
    assert_says(&save(&[]).await, "is unchanged");
    assert_eq!(save(&[("required_labels", "")]).await, "Saved “Venue” as version 2.");
}

#[tokio::test]
async fn the_review_page_links_each_block_to_its_line_and_shows_what_is_hidden_or_changed() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let rota = json!({ "title": "Rota", "text": "09:30 doors open\n10:00 tea", "verbatim": true, "request_id": new_id() });
    owner.ok("save_source", rota).await;
    owner.fill(&job.path("/edit"), "#add-rota", &[]).await;
    job.write("confirm_briefing", job.draft().await).await;
    edit_source(&owner, "venue", "Note to self: oil it\n\nEntrance: East door").await;
    job.draft().await;
    let told = owner.ok("read_workshop", json!({ "briefing_id": job.id })).await;
    assert_says(told["summary"].as_str().unwrap(), "1 hidden block");

    let page = owner.get(&job.path("/review")).await;
    assert_eq!(
        page.text_of("#hidden li p"),
        "Note to self: oil it Marked as not for sharing · Venue, line 1"
    );
    assert_eq!(page.text_of("#draft pre"), "09:30 doors open 10:00 tea");
    assert_eq!(
        page.text_of(".difference"),
        "Venue venue v1 → venue v2 Was Entrance: West door Now Entrance: East door"
    );
    let link = page.attributes("#draft .cite", "href").remove(0);
    let (path, line) = link.split_once('#').unwrap();
    edit_source(&owner, "venue", "Entrance: North door").await;
    assert_eq!(owner.get(path).await.text_of(&format!("#{line}")), "Entrance: East door");
}

#[tokio::test]
async fn markup_in_a_source_stays_text_on_every_page() {
    const MARKUP: &str = r#""'></textarea></pre><img src=x id=planted>[a](b)"#;
    let app = App::start().await;
    let owner = app.owner().await;
    let id =
        add_source(&owner, MARKUP, &format!("Sign: {MARKUP}\n{MARKUP}"), &[]).await["id"].take();
    let (job, source) = (
        Job::start(&owner, json!({ "title": MARKUP })).await,
        format!("/briefings/sources/{}", id.as_str().unwrap()),
    );
    job.take_over(MARKUP).await;
    job.write("confirm_briefing", job.draft().await).await;

    let own = ["", "/edit", "/history", "/review", "/print"].map(|rest| job.path(rest));
    for path in own.into_iter().chain([
        "/activity".into(),
        "/briefings".into(),
        format!("{source}/edit"),
        source,
    ]) {
        let page = owner.get(&path).await;
        assert_eq!((page.status, page.attributes("#planted", "id").len()), (200, 0), "{path}");
        assert_says(&page.text_of("main"), MARKUP);
    }
    assert!(!job.download().await.text.replace("\\<", "").contains('<'));
}

#[tokio::test]
async fn swapped_shifts_and_a_dropped_source_show_as_changes() {
    let app = App::start().await;
    let owner = app.owner().await;
    let rota = json!({ "title": "Rota", "text": "Morning\nAl\nEvening\nBo", "verbatim": true, "request_id": new_id() });
    owner.ok("save_source", rota).await;
    let job = Job::with_two_sources(&owner).await;
    job.write("confirm_briefing", job.draft().await).await;
    edit_source(&owner, "rota", "Morning\nBo\nEvening\nAl").await;
    job.write("edit_briefing", json!({ "remove_sources": ["people"] })).await;
    job.draft().await;

    let page = owner.get(&job.path("/review")).await;
    assert_eq!(
        page.text_of(".difference h3"),
        "Rota rota v1 → rota v2 People people v1 → not used"
    );
    assert_eq!(page.text_of(".difference p"), "Was Al Now Bo Was Bo Now Al Was Lead: Ana");
}

#[tokio::test]
async fn an_overtaken_edit_comes_back_beside_what_it_would_replace() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "Venue", "Entrance: West", &[]).await;
    let path = "/briefings/sources/venue/edit";
    let page = owner.get(path).await;
    edit_source(&owner, "venue", "Entrance: North").await;

    let refused = owner.submit(path, &page, "#source", &[("text", "Entrance: East")]).await;

    assert_eq!(refused.text_of(".rival blockquote"), "Entrance: North");
    assert_eq!((refused.status, refused.field("#source", "text")), (409, "Entrance: East".into()));
}

#[tokio::test]
async fn a_change_before_any_confirmation_shows_as_was_and_now() {
    let app = App::start().await;
    let owner = app.owner().await;
    add_source(&owner, "List", "Come early.\n\n- [ ] Licence", &[]).await;
    let job = Job::start(&owner, json!({})).await;
    job.draft().await;
    edit_source(&owner, "list", "Come late.\n\n- [ ] Licence").await;
    edit_source(&owner, "list", "Come late.\n\n- [x] Licence").await;
    for _ in ["with no draft", "with one"] {
        assert_eq!(
            owner.get(&job.path("/review")).await.text_of("#differences :is(h2, p)"),
            "Changed since you started Was Come early. Now Come late. Was ☐ Licence Now ☑ Licence"
        );
        job.draft().await;
    }
}

#[tokio::test]
async fn a_source_written_from_a_briefing_joins_it_and_can_be_moved_up() {
    let app = App::start().await;
    let owner = app.owner().await;
    let job = Job::with_two_sources(&owner).await;
    let form =
        owner.get(&job.path("/edit")).await.attributes("a[href*=new-source]", "href").remove(0);
    owner.fill(&form, "#source", &[("title", "Расписание"), ("text", "Doors: 9")]).await;
    owner.fill(&job.path("/edit"), "#raise-raspisanie", &[]).await;
    assert_eq!(job.read().await["unchecked"], json!(["venue", "raspisanie", "people"]));

    let change = json!({ "remove_sources": ["venue"], "source_order": ["people"] });
    let edited = job.by(&owner.assistant().await).write("edit_briefing", change).await;
    assert_eq!(edited["briefing"]["unchecked"], json!(["people", "raspisanie"]));
}
