use reqwest::Method;
use serde_json::{Value, json};

use super::{Team, code, fresh};
use crate::support::{Answer, App, assert_says, base64, each};

const PAGE: &str = "/pursuits/import";

impl Team {
    async fn import(&self, content: impl Into<String>) -> Result<Value, Value> {
        self.owner
            .call("import_opportunities", json!({ "name": "file", "content": content.into() }))
            .await
    }

    async fn upload(&self, name: &str, contents: &[u8]) -> Answer {
        let mut body = Vec::new();
        let mut part = |names: String, value: &[u8]| {
            body.extend(
                [
                    format!("--x\r\nContent-Disposition: form-data; {names}\r\n\r\n").as_bytes(),
                    value,
                    b"\r\n",
                ]
                .concat(),
            );
        };
        for (field, value) in self.owner.get(PAGE).await.fields("#preview_import") {
            part(format!("name=\"{field}\""), value.as_bytes());
        }
        part(format!("name=\"content\"; filename=\"{name}\""), contents);
        body.extend(b"--x--\r\n");
        let request = self
            .owner
            .request(Method::POST, PAGE)
            .header("content-type", "multipart/form-data; boundary=x");
        let answer = self.owner.send(request.body(body)).await;
        if answer.status == 303 { self.owner.get(PAGE).await } else { answer }
    }

    async fn everything(&self) -> Value {
        let mut found =
            self.assistant.ok("search_opportunities", json!({})).await["opportunities"].take();
        found.as_array_mut().unwrap().iter_mut().for_each(|each| each["id"] = Value::Null);
        found
    }
}

#[tokio::test]
async fn releases_merge_to_the_same_tender_in_any_order() {
    let app = App::start().await;
    let release = |date: &str, tag: &str, tender: Value| {
        json!({ "releases": [{ "ocid": "ocds-1", "id": date, "date": date, "tag": [tag], "tender": tender }] }).to_string()
    };
    let until = |end: &str| json!({ "endDate": end });
    let files = [
        release(
            "2030-01-01T09:00:00Z",
            "tender",
            json!({
                "title": "Cycle lanes", "status": "active", "description": null,
                "value": { "amountGross": 1_100_000, "currency": "GBP" }, "tenderPeriod": until("2030-04-01T18:00:00Z"),
            }),
        ),
        release(
            "2030-02-01T09:00:00Z",
            "tenderAmendment",
            json!({ "tenderPeriod": until("2030-04-08T18:00:00Z") }),
        ),
        release("2030-05-01T09:00:00Z", "award", json!({})),
    ];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let team = Team::new(&app).await;
        for index in order {
            team.import(&files[index]).await.unwrap();
        }
        let expected = json!([{
            "id": null, "title": "Cycle lanes", "reference": "ocds-1", "value": { "amount": 1_100_000, "currency": "GBP" },
            "deadline": "2030-04-08T18:00:00Z", "status": "closed", "eligible": false, "eligibility": "closed",
        }]);
        assert_eq!(team.everything().await, expected, "{order:?}");
        let revision = team.state().await["revision"].take();
        let again = team.import(&files[0]).await.unwrap();
        assert_eq!((&again["unchanged"], &again["revision"]), (&json!(1), &revision));
    }
}

#[tokio::test]
async fn a_windows_sheet_is_asked_about_previewed_and_only_then_imported() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    let sheet = b"Pipeline 2099;;\r\n\r\nTitle;Value;Deadline\r\nCaf\xe9 refit;\xa31.200.000,50;03/04/2099\r\nRoof;\xa31,2m;05/06/2099\r\n";
    let asked = team.upload("pipeline.csv", sheet).await;
    assert_says(&asked.text_of("#preview"), "3 April 2099");
    let preview =
        team.owner.submit(PAGE, &asked, "#answer_import", &[("date_order", "day_first")]).await;
    assert_says(&preview.text_of("#importing"), "Café refit £1,200,000.50 Deadline Fri 3 Apr 2099");
    assert_eq!(team.everything().await, json!([]));

    team.add(json!({ "title": "Roof", "value": "£1" })).await;
    let overtaken = team.owner.submit(PAGE, &preview, "#confirm_import", &[]).await;
    assert_says(&overtaken.text_of("#troubles"), "nothing was imported");
    let preview = team.owner.submit(PAGE, &overtaken, "#answer_import", &[]).await;
    assert_says(&preview.text_of("#importing"), "Changes its value, deadline");
    for _double_click in 0..2 {
        let done = team.owner.submit(PAGE, &preview, "#confirm_import", &[]).await;
        assert_eq!(
            done.text_of("#notice"),
            "Imported “pipeline.csv”: 1 new, 1 changed, 0 unchanged and 0 skipped."
        );
    }
    assert_eq!(team.find("Roof").await["value"]["amount"], 1_200_000);
    assert_eq!(app.database.texts("SELECT content FROM pursuit_uploads").await, [""; 0]);
}

#[tokio::test]
async fn a_preview_does_not_outlive_the_time_zone_that_it_was_read_in() {
    let app = App::start().await;
    let Team { owner, .. } = Team::new(&app).await;
    let file = json!({ "name": "a.csv", "content": "Title,Deadline\nRoof,2099-03-01 12:00" });
    let digest = owner.ok("preview_import", fresh(file)).await["preview"]["digest"].take();
    owner.ok("update_workspace", json!({ "time_zone": "Asia/Tokyo" })).await;
    let confirm = fresh(json!({ "digest": digest }));
    assert_eq!(owner.refused("confirm_import", confirm).await, "upload_changed");
}

#[tokio::test]
async fn a_bad_file_changes_nothing_and_names_its_row() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    team.import("Title,Value\nRoof,£5").await.unwrap();
    let before = team.everything().await;
    let many: String = (0..50_000).map(|n| format!("T{n}\n")).collect();
    for (content, expected, words) in [
        ("Title,Value\nRoof,£6\n\"Wall,£7".to_owned(), "invalid_input", "Row 3"),
        (r#"{"releases":[{"ocid":"a""#.into(), "invalid_input", "line 1"),
        ("Title,Deadline\nRoof,03/04/2099".into(), "ambiguous_import", "date_order"),
        (format!("Title\n{many}"), "limit_reached", "50,000"),
        (format!("Title\n{}", "x".repeat(20 << 20)), "too_large", "20 MB"),
    ] {
        let refusal = team.import(content).await.unwrap_err();
        assert_eq!(refusal["code"], expected, "{refusal}");
        assert_says(&refusal.to_string(), words);
    }
    assert_says(&team.upload("book.xlsx", b"PK\x03\x04").await.text_of("#troubles"), "cut off");
    assert_eq!(
        code(team.owner.call("confirm_import", fresh(json!({ "digest": "0" }))).await),
        "upload_changed"
    );
    assert_eq!(team.everything().await, before);
}

#[tokio::test]
async fn an_export_holds_no_formula_and_imports_as_the_same_tenders() {
    let app = App::start().await;
    let (team, other) = (Team::new(&app).await, Team::new(&app).await);
    for (title, value) in [
        ("=1+1", "£1,200,000.50"),
        ("@SUM(A1)", "£3"),
        ("+44 \"line\", <b>", "£2"),
        ("-x", "KWD 1.1250"),
    ] {
        let tender = json!({ "title": title, "buyer": title, "description": title, "source": title, "value": value });
        team.add(crate::support::merged(
            tender,
            json!({ "deadline": "1 Jul 2099 12:00", "win_chance": 1, "effort_hours": 8 }),
        ))
        .await;
    }
    let sheet = team.owner.get("/pursuits/opportunities.csv").await.text;
    for formula in ["=1+1", "@SUM", "+44", "-x"] {
        assert_eq!(
            (sheet.matches(formula).count(), sheet.matches(&format!("'{formula}")).count()),
            (4, 4)
        );
    }
    assert_eq!(team.import(&sheet).await.unwrap()["unchanged"], 4);
    other.import(&sheet).await.unwrap();
    assert_eq!(other.everything().await, team.everything().await);
    assert_eq!(each(&other.everything().await, "title")[0], "=1+1");
}

#[tokio::test]
async fn an_import_keeps_the_owners_assessment_and_a_page_saves_details_as_they_were() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    team.owner.ok("update_workspace", json!({ "time_zone": "Europe/London" })).await;
    let id =
        team.add(json!({ "title": "Roof", "gates": [], "effort_hours": 8 })).await["id"].take();
    team.import("Title,Value,Deadline\nroof,EUR 1234.5,2099-10-25T01:30:00Z").await.unwrap();
    assert_eq!(team.state().await["recommended"], id);
    let saved = team
        .owner
        .fill(
            &format!("/pursuits/opportunities/{}/edit", id.as_str().unwrap()),
            "#edit_opportunity",
            &[],
        )
        .await;
    assert_says(&saved.text_of("#notice"), "nothing changed");
}

#[tokio::test]
async fn both_kinds_of_workbook_give_the_same_tenders_from_the_page_and_the_api() {
    const XLSX: &[u8] = include_bytes!("../../fuzz/seeds/workbook/pipeline.xlsx");
    const ODS: &[u8] = include_bytes!("../../fuzz/seeds/workbook/pipeline.ods");
    let app = App::start().await;
    let (team, other) = (Team::new(&app).await, Team::new(&app).await);
    let preview = team.upload("pipeline.xlsx", XLSX).await;
    assert_says(&preview.text_of("#skips"), "Row 6");
    team.owner.submit(PAGE, &preview, "#confirm_import", &[]).await;
    let file = json!({ "name": "pipeline.ods", "file": base64(ODS) });
    other.owner.ok("import_opportunities", file).await;

    assert_eq!(other.everything().await, team.everything().await);
    assert_eq!(each(&team.everything().await, "title"), ["Repaint the lido", "Mow the verges"]);
    let lido = team.find("lido").await;
    assert_eq!(
        [&lido["buyer"], &lido["value"], &lido["deadline"], &lido["details"]],
        [
            &json!("Gmina Łódź"),
            &json!({ "amount": 48_000.5, "currency": "GBP" }),
            &json!("2099-04-03T12:00:00Z"),
            &json!({ "Region": "North" })
        ]
    );
    assert_eq!(team.find("verges").await["value"]["amount"], 9_000);
}

#[tokio::test]
async fn which_column_is_which_is_asked_once_and_only_its_own_workspace_remembers() {
    let app = App::start().await;
    let (team, stranger) = (Team::new(&app).await, Team::new(&app).await);
    let sheet = |row: &str| format!("Name,Project,Department\n{row}");
    let asked = team.upload("ours.csv", sheet("Priya,Roof,Estates").as_bytes()).await;
    let answers = [("columns.title", "Project"), ("columns.buyer", "Department")];
    let preview = team.owner.submit(PAGE, &asked, "#answer_import", &answers).await;
    team.owner.submit(PAGE, &preview, "#confirm_import", &[]).await;

    assert_eq!(team.import(sheet("Tom,Wall,Parks")).await.unwrap()["added"], 1);
    let wall = team.find("Wall").await;
    assert_eq!((&wall["buyer"], &wall["details"]), (&json!("Parks"), &json!({ "Name": "Tom" })));
    assert_eq!(team.find("Roof").await["buyer"], "Estates");
    assert_eq!(code(stranger.import(sheet("Tom,Wall,Parks")).await), "ambiguous_import");
}

#[tokio::test]
async fn an_edit_stands_until_its_own_cell_changes_and_the_preview_shows_old_and_new() {
    let app = App::start().await;
    let team = Team::new(&app).await;
    let sheet =
        |value: &str| format!("Title,Value,Hours,Win chance\nRoof,{value},8,40%\nWall,lots,,");
    team.import(sheet("£5")).await.unwrap();
    let edit = json!({ "opportunity_id": team.id("Roof").await, "gates": [], "effort_hours": 30, "win_chance": 70 });
    team.edit("assess_opportunity", edit).await;
    assert_eq!(team.import(sheet("£5")).await.unwrap()["unchanged"], 2);

    let preview = team.upload("ours.csv", sheet("£6").as_bytes()).await;
    assert_eq!(preview.text_of(".was-now"), "Value: £5 → £6");
    assert_says(&preview.text_of("#preview"), "in row 3");
    team.owner.submit(PAGE, &preview, "#confirm_import", &[]).await;
    let roof = team.find("Roof").await;
    assert_eq!((&roof["value"]["amount"], &roof["effort_hours"]), (&json!(6), &json!(30)));
    assert_eq!(team.find("Wall").await.get("value"), None);
}
