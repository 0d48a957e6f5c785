//! Two servers with separate databases, and a network between them that cannot be trusted.

use rustix::process::Signal;
use serde_json::json;

use super::standing::four_weeks;
use super::{Family, day};
use crate::support::{App, Client, Fate, Process, Relay, TestDatabase, assert_says, wait_until};

const DOWN: Fate = Fate::Answer(503, String::new());

/// The asker, then the helper.
struct Hosts {
    apps: [App; 2],
    relays: [Relay; 2],
    families: [Family; 2],
}

async fn pair_across(urls: [&str; 2]) -> ([Relay; 2], [Family; 2]) {
    let relays = urls.map(Relay::before);
    let asker = Family::named(Client::new(urls[0]).arrived().await, "The zqAhmads").await;
    let helper = Family::named(Client::new(urls[1]).arrived().await, "The zqParks").await;
    asker.trust(&helper, "The zqParks", &relays[1].url).await;
    helper.trust(&asker, "The zqAhmads", &relays[0].url).await;
    asker.add("zqMaya's soccer at zqElm Park", 3, "16:00", json!({ "adult": "zqAna" })).await;
    helper
        .add("zqTherapy", 5, "17:00", json!({ "tradeable": true, "task_label": "zqclinic run" }))
        .await;
    (relays, [asker, helper])
}

async fn assert_both_committed(families: &[Family; 2], times: usize) {
    for family in families {
        assert_eq!(family.ledger().await, (0, [1, -1].repeat(times)));
        assert_eq!(family.calendar().await.len(), 1 + times);
    }
}

impl Hosts {
    async fn start() -> Self {
        let apps = [App::start().await, App::start().await];
        let (relays, families) = pair_across([&apps[0].url, &apps[1].url]).await;
        Self { apps, relays, families }
    }

    async fn pass(&self, seconds: i64) {
        self.apps
            .iter()
            .for_each(|app| app.kernel.clock.advance(chrono::TimeDelta::seconds(seconds)));
        for app in self.apps.iter().cycle().take(4) {
            app.catch_up().await;
        }
    }

    async fn agree(&self) {
        self.families[0].ask().await;
        self.approve(0).await;
        self.approve(1).await;
        self.pass(0).await;
    }

    /// As if they had swapped cards when both spoke version 2.
    async fn pair_as_of_old(&self) {
        for who in [0, 1] {
            let card = self.families[1 - who].0.ok("get_peer_card", json!({})).await;
            let (id, key, url) = (&card["id"], &card["public_key"], &self.relays[1 - who].url);
            let old = json!({ "name": "Them", "id": id, "public_key": key, "url": url, "versions": [1, 2] });
            self.families[who].0.ok("add_peer", old).await;
        }
    }

    /// Lets time pass until that family has a proposal, and approves it.
    async fn approve(&self, who: usize) {
        for _ in 0..200 {
            if self.families[who].status().await["status"] == "proposal_ready" {
                return drop(self.families[who].approve().await);
            }
            self.pass(30).await;
        }
        panic!("no proposal came: {}", self.families[who].status().await);
    }
}

#[tokio::test]
async fn they_settle_once_however_offers_and_answers_are_lost_or_repeated_and_say_nothing_private()
{
    for seed in 0..4 {
        let hosts = Hosts::start().await;
        for (index, relay) in (0..).zip(&hosts.relays) {
            let mut random = fastrand::Rng::with_seed(2 * seed + index);
            relay.judging(move |_| {
                [Fate::Pass, Fate::Repeat, Fate::LoseAnswer, Fate::LoseAnswer, DOWN]
                    [random.usize(..5)]
                .clone()
            });
        }
        hosts.families[0].ask().await;
        hosts.approve(0).await;
        hosts.approve(1).await;
        hosts.relays.iter().for_each(|relay| relay.always(Fate::Pass));
        hosts.pass(3_600).await;

        assert_both_committed(&hosts.families, 1).await;
        let overheard = hosts
            .relays
            .iter()
            .map(|relay| relay.overheard.lock().unwrap().join("\n"))
            .collect::<String>();
        assert_says(&overheard, r#""task":"childcare""#);
        assert!(
            ["zqAhmads", "zqParks", "zqMaya", "zqElm", "zqAna", "zqTherapy", "zqclinic"]
                .iter()
                .all(|word| !overheard.contains(word))
        );
    }
}

#[tokio::test]
async fn after_an_outage_of_any_length_both_have_committed_or_neither() {
    let six_minutes_or_a_day = [360, 25 * 3_600];
    for (fate, outage, commits) in
        [(Fate::LoseAnswer, 0, 1), (Fate::LoseAnswer, 1, 1), (DOWN, 0, 1), (DOWN, 1, 0)]
    {
        let hosts = Hosts::start().await;
        hosts.families[0].ask().await;
        hosts.approve(0).await;
        hosts.pass(0).await;
        hosts.relays[0].always(fate);
        hosts.approve(1).await;
        hosts.pass(0).await;
        hosts.relays[0].always(DOWN);
        hosts.pass(six_minutes_or_a_day[outage]).await;
        assert_eq!(
            (&hosts.families[1].status().await["status"], hosts.families[1].ledger().await.1),
            (&json!("confirming"), vec![])
        );

        hosts.relays[0].always(Fate::Pass);
        hosts.pass(3_600).await;
        assert_both_committed(&hosts.families, commits).await;
        assert_eq!(hosts.families[1].status().await["status"], ["expired", "agreed"][commits]);
    }
}

#[tokio::test]
async fn a_card_goes_by_hand_until_their_host_says_that_it_speaks_version_3() {
    let hosts = Hosts::start().await;
    let [asker, helper] = &hosts.families;
    hosts.pair_as_of_old().await;
    asker.set_card(json!({ "children": "zxMaya" })).await;
    hosts.agree().await;
    assert_says(asker.status().await["send_by_hand"].as_str().unwrap(), "Collect: zxMaya");
    assert_says(&asker.0.get(&asker.page().await).await.text_of("#by-hand"), "Collect: zxMaya");
    assert_says(&asker.news().await, "send it yourself");
    let overheard = hosts.relays.iter().flat_map(|it| it.overheard.lock().unwrap().clone());
    assert!(
        overheard.into_iter().all(|post| post.contains(r#""v":1"#) && !post.contains("zxMaya"))
    );
    let hello =
        json!({ "negotiation_id": helper.status().await["negotiation_id"], "message": "Hello" });
    assert_eq!(helper.0.refused("report_run", hello.clone()).await, "contact_family");

    // The helper never hears from the asker's host, and learns from the card that comes.
    hosts.relays[0].judging(|body| {
        if body.is_empty() { Fate::Answer(404, String::new()) } else { Fate::Pass }
    });
    hosts.pass(86_400).await;
    asker.set_card(json!({ "children": "zxZain" })).await;
    hosts.pass(0).await;
    assert_eq!(
        (&helper.status().await["handover"]["children"], asker.status().await.get("send_by_hand")),
        (&json!("zxZain"), None)
    );
    helper.0.ok("report_run", hello).await;
}

#[tokio::test]
async fn a_dropped_week_gets_through_any_outage_and_meanwhile_its_sender_is_warned() {
    let hosts = Hosts::start().await;
    let [asker, helper] = &hosts.families;
    asker
        .0
        .ok("edit_calendar_event", json!({ "event_id": asker.soccer().await, "repeat": "weekly" }))
        .await;
    asker.0.ok("find_help", four_weeks()).await;
    hosts.approve(0).await;
    hosts.approve(1).await;
    hosts.pass(0).await;

    hosts.relays[0].always(DOWN);
    let id = helper.status().await["negotiation_id"].take();
    helper.0.ok("cancel_cover", json!({ "negotiation_id": id, "date": day(10) })).await;
    hosts.pass(0).await;
    hosts.pass(2 * 86_400).await;
    assert_says(&helper.news().await, "Your cancellation has not got through");
    hosts.relays[0].always(Fate::Pass);
    hosts.pass(3_600).await;
    assert_eq!([asker.ledger().await.0, helper.ledger().await.0], [-3, 3]);
    assert!(!helper.news().await.contains("not got through"));
}

#[tokio::test]
async fn deleting_a_workspace_frees_a_helper_that_is_confirming_or_says_that_it_could_not() {
    for (fate, not_told, status) in
        [(Fate::Pass, json!(null), "cancelled"), (DOWN, json!(["the zqParks"]), "confirming")]
    {
        let hosts = Hosts::start().await;
        hosts.families[0].ask().await;
        hosts.approve(0).await;
        hosts.pass(0).await;
        hosts.relays[0].always(DOWN);
        hosts.approve(1).await;

        hosts.relays[1].always(fate);
        let deleted =
            hosts.families[0].0.ok("delete_workspace", json!({ "confirm": "My workspace" })).await;
        assert_eq!(
            (&deleted["not_told"], &hosts.families[1].status().await["status"]),
            (&not_told, &json!(status))
        );
    }
}

#[tokio::test]
async fn tools_answer_while_a_peer_says_nothing_and_others_are_not_held_up() {
    let app = App::start().await;
    let (ahmads, parks) = Family::pair(&app).await;
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let stranger = Family::named(app.owner().await, "Silent").await;
    ahmads
        .trust(&stranger, "A silent family", &format!("http://{}", silent.local_addr().unwrap()))
        .await;

    assert_eq!(ahmads.ask().await["status"], "negotiating");
    wait_until!(parks.status().await.get("status").is_some());
    app.kernel.clock.advance(chrono::TimeDelta::seconds(4));
    wait_until!(ahmads.status().await["status"] == "proposal_ready");
    assert_eq!(ahmads.approve().await["status"], "awaiting_other_family");
}

#[tokio::test]
async fn by_default_no_request_goes_to_a_private_address() {
    let (database, folder) = (TestDatabase::create().await, tempfile::tempdir().unwrap());
    let start = |policy| {
        Process::start(
            Process::command(folder.path())
                .env("DATABASE_URL", database.url.as_str())
                .env("CARRYOVER_PRIVATE_PEERS", policy),
        )
    };
    let allowing = start("allow");
    let (relays, [asker, _]) = pair_across([&allowing.url, &allowing.url]).await;
    drop(allowing);

    let denying = start("");
    let asker = Family(asker.0.at(&denying.url));
    let refusal = asker
        .0
        .refusal("subscribe_calendar", json!({ "name": "Ours", "url": relays[1].url }))
        .await;
    assert_says(refusal["message"].as_str().unwrap(), "CARRYOVER_PRIVATE_PEERS");
    asker.ask().await;
    wait_until!(asker.status().await["feed"].to_string().contains("Could not get through"));
    assert_eq!(relays[1].overheard.lock().unwrap().len(), 0);
}

#[tokio::test]
async fn killing_both_servers_with_each_message_in_doubt_still_commits_once() {
    let (databases, folder) = (
        [TestDatabase::create().await, TestDatabase::create().await],
        tempfile::tempdir().unwrap(),
    );
    let start = |index: usize, listen: &str, minutes_on: i64| {
        let clock = (chrono::Utc::now() + chrono::TimeDelta::minutes(minutes_on)).to_rfc3339();
        let mut command = Process::command(folder.path());
        command
            .env("DATABASE_URL", databases[index].url.as_str())
            .env("CARRYOVER_PRIVATE_PEERS", "allow");
        Process::start(command.env("CARRYOVER_LISTEN", listen).env("CARRYOVER_CLOCK_START", clock))
    };
    let mut servers = [0, 1].map(|index| start(index, "127.0.0.1:0", 0));
    let (relays, families) = pair_across([&servers[0].url, &servers[1].url]).await;
    let anew = |family: &Family| {
        Family(Client { cookies: family.0.cookies.clone(), ..Client::new(&family.0.url) })
    };

    // Each message is applied by its receiver, and then both die before its sender hears of that.
    for (step, (message, to)) in
        (1..).zip([("request", 1), ("counter", 0), ("accept", 1), ("accept", 0)])
    {
        let families = families.each_ref().map(anew);
        let is_this_one = move |body: &str| body.contains(&format!(r#""type":"{message}""#));
        relays[to].overheard.lock().unwrap().clear();
        relays[to]
            .judging(move |body| if is_this_one(body) { Fate::LoseAnswer } else { Fate::Pass });
        relays[1 - to].always(if message == "request" { DOWN } else { Fate::Pass });
        match message {
            "request" => drop(families[0].ask().await),
            "accept" => {
                wait_until!(families[1 - to].status().await["status"] == "proposal_ready");
                families[1 - to].approve().await;
            }
            _ => {}
        }
        wait_until!({
            tokio::task::yield_now().await;
            relays[to].overheard.lock().unwrap().iter().any(|heard| is_this_one(heard))
        });
        assert_eq!(servers.each_mut().map(|server| server.end_with(Signal::KILL)), [false; 2]);
        relays[to].always(Fate::Pass);
        servers = [0, 1]
            .map(|index| start(index, servers[index].url.trim_start_matches("http://"), 10 * step));
    }
    let families = families.each_ref().map(anew);
    for family in &families {
        wait_until!(family.status().await["status"] == "agreed");
    }
    assert_both_committed(&families, 1).await;
}
