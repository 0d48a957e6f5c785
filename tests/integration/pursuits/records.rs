use serde_json::json;

use super::{Team, WINNER};
use crate::support::{App, Process, assert_says};

/// Whether it succeeded, and all that it printed.
fn verify(contents: &[u8], key: Option<&str>) -> (bool, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("receipt.json");
    std::fs::write(&file, contents).unwrap();
    let mut command = Process::command("/nonexistent".as_ref());
    command.arg("verify").arg(file).args(key.into_iter().flat_map(|key| ["--public-key", key]));
    let output = command.output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[tokio::test]
async fn the_command_accepts_a_downloaded_receipt_and_rejects_an_altered_one() {
    let app = App::start().await;
    let team = Team::with_sample(&app).await;
    let issued = team.issue(&team.approved(WINNER).await).await.unwrap();
    let download = team
        .assistant
        .get(issued["receipt_url"].as_str().unwrap().strip_prefix(&app.url).unwrap())
        .await;
    let ledger = team.owner.get("/pursuits/ledger").await;
    let (file, key) = (&download.text, ledger.text_of("#public-key"));
    assert_eq!(download.json()["custody"]["hash"], ledger.text_of("#ledger-head"));
    assert_eq!(download.json()["terms"]["rivals"][2]["reopens_when"].as_array().unwrap().len(), 2);

    let (is_valid, said) = verify(file.as_bytes(), Some(&key));
    assert!(is_valid, "{said}");
    assert_says(&said, "32 hours for “Library services platform” (sample)");
    assert_says(&said, "Approved by “Ada” (name unverified)");
    assert!(verify(format!("\u{feff}{}", file.replace('\n', "\r\n")).as_bytes(), Some(&key)).0);
    assert_says(&verify(file.as_bytes(), None).1, "does not yet show who signed it");

    for (contents, key, why) in [
        (file.replace("\"hours\": 32", "\"hours\": 64"), &*key, "has been altered"),
        (file.replace("Ada", "Eve"), &key, "has been altered"),
        (file[..file.len() - 9].into(), &key, "is not valid JSON"),
        ("{}".into(), &key, "is not a Carryover receipt"),
        (file.clone(), &"0".repeat(64), "is signed by another key"),
    ] {
        let (is_valid, said) = verify(contents.as_bytes(), Some(key));
        assert!(!is_valid && said.contains(why), "{said}");
    }
}

#[tokio::test]
async fn an_altered_ledger_is_detected_and_stays_detected() {
    let app = App::start().await;
    let columns = [
        "deed = 'x'",
        "description = 'x'",
        "digest = NULL",
        "role = 'x'",
        "actor = 'x'",
        "times = 2",
        "number = 0",
        "at = timezone('UTC', timezone('UTC', at) + '1 microsecond')",
        "last_at = now()",
        "previous = hash",
        "hash = previous",
    ];
    let updates =
        columns.map(|column| format!("UPDATE pursuit_custody SET {column} WHERE number = 3 AND"));
    let others = [
        "DELETE FROM pursuit_custody WHERE number = 1 AND",
        "DELETE FROM pursuit_custody WHERE number = 5 AND",
        "UPDATE pursuit_permits SET receipt = replace(receipt, 'Ada', 'Eve') WHERE",
        // A chain that is sound in itself, and ends before the entry that the receipt signed.
        "WITH cut AS (DELETE FROM pursuit_custody WHERE number > 3 AND {mine})
         UPDATE pursuit_desks SET custody = (SELECT jsonb_build_object('entries', 3, 'hash', hash)
                                             FROM pursuit_custody WHERE number = 3 AND {mine}) WHERE",
    ];
    for meddling in updates.into_iter().chain(others.map(String::from)) {
        let team = Team::with_sample(&app).await;
        let permit = team.pursue(WINNER).await;
        let retest = json!({ "receipt_id": permit["receipt_id"] });
        team.assistant.ok("retest_pursuit_permit", retest.clone()).await;
        assert_eq!(team.ledger().await["intact"], true);

        let mine = format!("workspace_id = '{}'", team.owner.key().workspace());
        app.database.texts(format!("{} {mine}", meddling.replace("{mine}", &mine))).await;
        assert_says(
            &team.owner.get("/pursuits/ledger").await.text_of("#audit"),
            "has been altered",
        );
        team.assistant.ok("retest_pursuit_permit", retest).await;
        assert_eq!(team.ledger().await["intact"], false, "{meddling}");
    }
}
