//! The command as a newcomer runs it: no database of their own, and no settings.

use std::fs;
use std::io::Read;
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::{App, Client, Process, assert_says, each, repository, wait_until};

fn postmaster(data_dir: &Path) -> Option<Pid> {
    let file = fs::read_to_string(data_dir.join("postgres/postmaster.pid")).ok()?;
    Pid::from_raw(file.lines().next()?.parse().ok()?)
}

#[tokio::test]
async fn work_survives_a_kill_a_crash_and_a_stop() {
    // A folder that only this user can enter, as root's home is.
    let home = tempfile::tempdir().unwrap();
    fs::set_permissions(&home, std::os::unix::fs::PermissionsExt::from_mode(0o700)).unwrap();
    let data_dir = home.path().join("my data");
    let start = || Process::start(Process::command(&data_dir).env("DATABASE_URL", ""));
    let mut server = start();
    let mut project = Client::new(&server.url).arrived().await.project(&["a"]).await;

    project.stash("before the kill", "tin").await;
    server.end_with(Signal::KILL);
    server = start();
    project.client = project.client.at(&server.url);

    project.stash("before the crash", "tin").await;
    kill_process(postmaster(&data_dir).unwrap(), Signal::KILL).unwrap();
    assert!(!server.wait(), "the server does not carry on without its Postgres");
    server = start();
    project.client = project.client.at(&server.url);

    project.stash("before the stop", "tin").await;
    assert!(server.end_with(Signal::INT));
    assert_eq!(postmaster(&data_dir), None, "Postgres stops with the server");
    server = start();
    project.client = project.client.at(&server.url);

    assert_eq!(
        each(&project.read().await["parts"], "name"),
        ["before the kill", "before the crash", "before the stop"]
    );
}

#[tokio::test]
async fn a_second_server_or_damaged_data_stops_start_up_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let command = || Process::command(folder.path());
    let mut server = Process::start(&mut command());
    assert_says(&Process::complaint(&mut command()), "another Carryover server is using");
    let address = server.url.trim_start_matches("http://").to_owned();
    assert_says(
        &Process::complaint(command().env("CARRYOVER_LISTEN", &address)),
        "set CARRYOVER_LISTEN",
    );
    let healthcheck = || {
        command()
            .env("CARRYOVER_LISTEN", &address)
            .arg("healthcheck")
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(healthcheck());
    server.end_with(Signal::TERM);
    assert!(!healthcheck());

    let listing = || {
        Command::new("ls").args(["-lRn", "--full-time"]).arg(folder.path()).output().unwrap().stdout
    };
    for (file, contents) in [
        ("base/1/1259", &[7; 8192][..]),
        ("global/pg_control", &[7; 8192][..]),
        ("PG_VERSION", b""),
    ] {
        fs::write(folder.path().join("postgres").join(file), contents).unwrap();
        let before = listing();
        let complaint = Process::complaint(&mut command());
        assert_says(&complaint, "is damaged");
        assert_says(&complaint, file);
        assert!(!before.is_empty() && listing() == before);
    }
}

#[test]
fn with_no_postgres_it_tries_to_fetch_one_and_then_prints_the_command_that_installs_it() {
    let folder = tempfile::tempdir().unwrap();
    // The download is sent to a proxy that hangs up, so nothing leaves this machine.
    let proxy = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy_url = format!("http://{}", proxy.local_addr().unwrap());
    let (seen, requests) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut connection in proxy.incoming().flatten() {
            let mut start = [0; 8];
            connection.read_exact(&mut start).unwrap();
            let _ = seen.send(start);
        }
    });

    let mut command = Process::command(folder.path());
    command
        .env("CARRYOVER_POSTGRES_BIN", folder.path())
        .env("HOME", folder.path())
        .env("ALL_PROXY", proxy_url);
    let complaint = Process::complaint(&mut command);

    assert_eq!(&requests.try_recv().unwrap(), b"CONNECT ");
    assert_says(&complaint, "Install it with this command");
    assert!(complaint.trim().lines().last().unwrap().contains(" postgresql"), "{complaint}");
}

#[tokio::test]
async fn settings_are_applied_and_a_bad_one_is_named() {
    let app = App::start().await;
    let command = || Process::command(Path::new("/nonexistent"));
    for (setting, flag) in [
        ("CARRYOVER_LISTEN", "--listen"),
        ("CARRYOVER_PUBLIC_URL", "--public-url"),
        ("CARRYOVER_CLOCK_START", "--clock-start"),
    ] {
        assert_says(&Process::complaint(command().env(setting, "8080")), flag);
    }
    assert_says(&Process::complaint(command().env("DATABASE_URL", "nonsense")), "DATABASE_URL");

    let mut configured = command();
    configured
        .env("DATABASE_URL", app.database.url.as_str())
        .env("CARRYOVER_CLOCK_START", "2031-05-06T07:00:00Z");
    let server = Process::start(&mut configured);
    let project = Client::new(&server.url).arrived().await.project(&["a"]).await;
    assert_says(project.short["touched_at"].as_str().unwrap(), "2031-05-06T07:");
}

#[tokio::test]
async fn the_readmes_curl_lines_work_as_printed() {
    let app = App::start().await;
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let script = readme
        .split("```")
        .find_map(|block| block.strip_prefix("sh\n").filter(|sh| sh.contains("curl")))
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    // curl's own settings point the README's port at this test's server.
    let port = app.url.rsplit(':').next().unwrap();
    fs::write(
        folder.path().join(".curlrc"),
        format!("connect-to = 127.0.0.1:8080:127.0.0.1:{port}\nnoproxy = *\n"),
    )
    .unwrap();

    let mut shell = tokio::process::Command::new("sh");
    let output = shell
        .args(["-ec", script])
        .current_dir(&folder)
        .env("CURL_HOME", folder.path())
        .output()
        .await
        .unwrap();

    assert!(output.status.success(), "{output:?}");
    let answers =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let results: Vec<_> =
        answers.map(|answer| answer.unwrap()["result"]["structuredContent"].take()).collect();
    let [_ping, created, standing, workbench] = results.try_into().unwrap();
    assert_eq!(
        (&created["replayed"], &standing["in_progress"][0]["title"]),
        (&json!(false), &created["project"]["title"])
    );
    assert_says(workbench["url"].as_str().unwrap(), "/claim/");
}

#[test]
fn a_stop_during_start_up_takes_postgres_along() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Process::command(folder.path()).spawn().unwrap();
    wait_until!({
        assert_eq!(server.try_wait().unwrap(), None);
        postmaster(folder.path()).is_some()
    });
    kill_process(Pid::from_child(&server), Signal::TERM).unwrap();
    assert!(server.wait().unwrap().success());
    assert_eq!(postmaster(folder.path()), None);
}
