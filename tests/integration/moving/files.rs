use carryover::workspace::Options;
use reqwest::Method;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::{Busy, content, export, import};
use crate::pursuits::{Team, code};
use crate::support::{App, Client, assert_says};

fn edited(file: &str, edit: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut file = serde_json::from_str(file).unwrap();
    edit(&mut file);
    file.to_string().into()
}

#[tokio::test]
async fn a_broken_file_gets_a_message_that_names_the_cause_and_changes_nothing() {
    let app = App::start().await;
    let (file, owner) = (export(&Busy::new(&app).await.owner).await, app.owner().await);
    let set = |pointer: &str, value: Value| {
        edited(&file, |file| *file.pointer_mut(pointer).unwrap() = value)
    };
    let add = |pointer: &str, name: &str| {
        edited(&file, |file| file.pointer_mut(pointer).unwrap()[name] = json!([]))
    };
    let without = |pointer: &str, name: &str| {
        edited(&file, |file| {
            drop(file.pointer_mut(pointer).unwrap().as_object_mut().unwrap().remove(name))
        })
    };
    let newer = edited(&file, |file| {
        (file["version"], file["tables"]["recipes"]) = (json!(2), json!([{}]));
        file.sort_all_objects();
    });
    let mut cases = vec![
        (Vec::new(), "is empty"),
        (b"\x1f\x8b\x08".into(), "is compressed"),
        (b"title,buyer".into(), "is not valid JSON"),
        (b"[1]".into(), "is not the export of a Carryover workspace"),
        (b"{\"releases\": []}".into(), "is not the export of a Carryover workspace"),
        (format!("{file}{file}").into(), "trailing characters"),
        (newer, "has format version 2"),
        (without("", "version"), "has no format version"),
        (without("/tables", "goals"), "lacks the table goals"),
        (add("/tables", "credentials"), "unknown table “credentials”"),
        (
            add("/tables/household_peers/0", "url"),
            "row 1 of household_peers has the unknown field “url”",
        ),
        (
            add("/tables/history/1", "workspace_id"),
            "row 2 of history has the unknown field “workspace_id”",
        ),
        (without("/tables/goals/0", "text"), "row 1 of goals has no text"),
        (set("/tables/goals", json!(7)), "is not laid out as an export is"),
        (set("/tables/workshop_projects/0/steps", json!(7)), "has a wrong steps"),
        (set("/tables/history/0/at", json!("infinity")), "has a wrong at"),
        (
            set("/tables/history/0/description", json!("nul\0")),
            "in history, a value is not allowed",
        ),
        (
            set("/tables/workshop_parts/0/quantity", json!(0)),
            "in workshop_parts, a value is not allowed",
        ),
        (
            set("/tables/workshop_projects", json!([])),
            "belongs to a record that is not in the file",
        ),
        (set("/tables/pursuit_custody/1/number", json!(1)), "two rows are for the same record"),
        (
            set("/tables/household_negotiations/0/state/status", json!("negotiating")),
            "it is not settled",
        ),
        (set("/workspace/time_zone", json!("Mars/Olympus")), "unknown time zone"),
        (set("/workspace/name", json!(" ")), "name must not be empty"),
    ];
    cases.extend(
        [1, 40, file.len() / 2, file.len() - 2]
            .map(|length| (file.as_bytes()[..length].into(), "stops short")),
    );

    let before = app.database.dump("true").await;
    for (broken, cause) in cases {
        let answer = owner.post("/import", broken).await;
        assert_eq!(answer.problem(), (422, "invalid_input".into()), "{cause}");
        assert_says(answer.json()["message"].as_str().unwrap(), cause);
    }
    assert_eq!(app.database.dump("true").await, before);
    assert_eq!(
        owner.assistant().await.post("/import", file.clone()).await.problem(),
        (403, "owner_only".into())
    );
    import(&owner, file.clone()).await;
    assert_eq!(owner.post("/import", file).await.problem(), (409, "workspace_not_empty".into()));
}

#[tokio::test]
async fn a_file_that_an_editor_saved_again_gives_the_same_workspace() {
    let app = App::start().await;
    let file = export(&Busy::new(&app).await.owner).await;
    let mut sorted: Value = serde_json::from_str(&file).unwrap();
    sorted.sort_all_objects();
    let from_windows = format!("\u{feff}{sorted:#}").replace('\n', "\r\n");
    let wide = from_windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [from_windows.clone().into_bytes(), wide] {
        let owner = app.owner().await;
        import(&owner, saved).await;
        assert_eq!(content(&export(&owner).await), content(&file));
    }
}

#[tokio::test]
async fn an_edited_file_brings_no_live_approval_and_relaxes_no_policy() {
    let app = App::start().await;
    let (busy, owner) = (Busy::new(&app).await, app.owner().await);
    let live = "SELECT (to_jsonb(a) - 'workspace_id')::text FROM approvals a WHERE used_at IS NULL";
    let live: Value = serde_json::from_str(&app.database.texts(live).await[0]).unwrap();
    let forged = edited(&export(&busy.owner).await, |file| {
        file["tables"]["approvals"].as_array_mut().unwrap().push(live)
    });
    owner.ok("set_approval_policy", json!({ "relay": false })).await;
    import(&owner, forged).await;
    assert_eq!(code(Team::of(&owner).issue(&busy.approved).await), "approval_required");
    assert_eq!(content(&export(&owner).await)["workspace"]["relay"], false);
}

async fn upload(owner: &Client, contents: String) -> crate::support::Answer {
    let fields = owner.get("/import").await.fields("#import").into_iter();
    let form = fields.fold(Form::new(), |form, (name, value)| form.text(name, value));
    let form = form.part("file", Part::text(contents).file_name("export.json"));
    let request = owner.request(Method::POST, "/import").header("accept", "text/html");
    owner.follow(owner.send(request.multipart(form)).await).await
}

#[tokio::test]
async fn a_file_over_the_limit_or_an_upload_that_is_cut_off_changes_nothing() {
    const LIMIT: usize = 1024 * 1024;
    let app = App::with(Options { import_limit: LIMIT, ..Options::default() }).await;
    let (source, owner) = (app.owner().await, app.owner().await);
    source.project(&["a"]).await;
    let file = export(&source).await;
    let padded = |length: usize| format!("{file}{}", " ".repeat(length - file.len()));
    let (name, value) = owner.cookies.lock().unwrap()[0].clone();

    // None of these bodies is ever finished, so an answer shows that the server did not wait for the end.
    let unending =
        format!("transfer-encoding: chunked\r\n\r\n{:x}\r\n{}", LIMIT + 1, padded(LIMIT + 1));
    let cut_off = format!("content-length: {}\r\n\r\n{file}", file.len() + 1);
    for (rest, is_answered) in
        [("content-length: 9999999999\r\n\r\n{", true), (&unending, true), (&cut_off, false)]
    {
        let mut socket =
            tokio::net::TcpStream::connect(app.url.trim_start_matches("http://")).await.unwrap();
        let request =
            format!("POST /import HTTP/1.1\r\nhost: localhost\r\ncookie: {name}={value}\r\n{rest}");
        socket.write_all(request.as_bytes()).await.unwrap();
        if is_answered {
            let mut start = [0; 12];
            socket.read_exact(&mut start).await.unwrap();
            assert_eq!(&start, b"HTTP/1.1 413");
        } else {
            socket.shutdown().await.unwrap();
            let _ = socket.read_to_end(&mut Vec::new()).await;
        }
    }
    assert_says(&upload(&owner, padded(LIMIT + 1)).await.text_of("#troubles"), "limit of 1 MB");
    assert_says(
        &upload(&owner, file[..99].into()).await.text_of("#troubles"),
        "The file stops short",
    );
    assert_eq!(owner.titles().await, [""; 0]);
    assert_says(&upload(&owner, padded(LIMIT)).await.text_of("#notice"), "Imported “My workspace”");
}
