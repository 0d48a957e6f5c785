//! Forms name their operations and fields in strings. So this walks the pages as a restless person
//! would, presses every button that it finds, and holds each against its operation's schema.

mod button;
mod scenes;

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::fs;
use std::net::TcpListener;
use std::path::Path;

use carryover::notify::Mailer;
use carryover::workspace::Options;
use reqwest::Method;

use self::button::{Button, OWN_SERVER};
pub use self::button::{generalised, resolved};
use crate::pursuits::publisher::Publisher;
use crate::support::{Answer, App, CATALOGUE, Client, TestDatabase, repository};

#[tokio::test]
async fn every_button_of_every_form_agrees_with_its_operation() {
    // No address that the walk types is fit to mail, but the form shows only if there is a mail server.
    let nobody = TcpListener::bind("127.0.0.1:0").unwrap();
    let mailer = Mailer::new(&format!("smtp://{}", nobody.local_addr().unwrap()), "a@example.com");
    let options = Options { mailer: Some(mailer.unwrap()), ..Options::default() };
    let (database, feeds) = (TestDatabase::create().await.into(), Publisher::of(Vec::new()));
    let app = App::with_feeds(&database, &feeds.url, options, Default::default()).await;
    let mut walk = Walk::default();
    for (owner, start) in scenes::all(&app).await {
        walk.press_everything(&app, &owner, start).await;
    }
    assert_eq!(walk.faults, BTreeSet::new());

    let sources = page_sources(&repository().join("service"));
    let operations = CATALOGUE.operations.iter().map(|listed| &listed.operation);
    let unpressed: Vec<_> = operations
        .filter(|each| each.is_write())
        .map(|each| each.about.name)
        .chain(CATALOGUE.entrances.iter().map(|entrance| entrance.name))
        // A page names it only for its console of tools.
        .filter(|name| *name != "propose_triage")
        .filter(|name| sources.contains(&format!("\"{name}\"")) && !walk.operations.contains(*name))
        .collect();
    assert_eq!(
        unpressed, [""; 0],
        "no page showed their forms; add to the domain's furnishing, or add a scene"
    );
}

#[derive(Default)]
struct Walk {
    pressed: HashSet<String>,
    operations: HashSet<String>,
    faults: BTreeSet<String>,
}

impl Walk {
    /// In rounds, since a press can bring up other buttons. What ends things is pressed last.
    async fn press_everything(&mut self, app: &App, owner: &Client, start: String) {
        let mut known = vec![start];
        loop {
            app.catch_up().await;
            let mut found = crawl(owner, &mut known).await;
            found.retain(|button| !self.pressed.contains(&button.kind));
            let Some(mildest) = found.iter().map(Button::harm).min() else { return };
            for button in found.into_iter().filter(|button| button.harm() == mildest) {
                let mut next = Some(button);
                while let Some(button) = next.filter(|it| self.pressed.insert(it.kind.clone())) {
                    let Some((path, page)) = self.press(owner, &button).await else { break };
                    let is_next = |it: &Button| it.harm() == 0 && !self.pressed.contains(&it.kind);
                    next = Button::all(&path, &page).into_iter().find(is_next);
                    known.push(path);
                }
            }
        }
    }

    /// Returns the page that follows, and its path.
    async fn press(&mut self, owner: &Client, seen: &Button) -> Option<(String, Answer)> {
        let mut note = |fault| self.faults.insert(format!("{}: {fault}", seen.kind));
        seen.disagreements().into_iter().for_each(|fault| _ = note(fault));
        self.operations.insert(seen.operation.clone());

        // An earlier press may have outdated it, or taken it away.
        let redrawn = Button::all(&seen.page, &owner.get(&seen.page).await);
        let fresh = redrawn.iter().find(|button| button.kind == seen.kind);
        let Button { action, fields, .. } = fresh.unwrap_or(seen);
        let request = owner.request(Method::POST, action).header("accept", "text/html");
        let own = format!("{}/healthz", owner.url);
        let fields = fields.iter().map(|(name, value)| (name, value.replace(OWN_SERVER, &own)));
        let answer = owner.send(request.form(&fields.collect::<Vec<_>>())).await;
        if answer.status == 303 {
            let path = resolved(action, answer.header("location"));
            let page = owner.follow(answer).await;
            if page.status != 200 {
                note(format!("leads to {path}, which answers {}", page.status));
            }
            return Some((path, page));
        }
        // This is how a page words a problem with a field that the person cannot put right.
        let troubles = answer.text_of("#troubles li");
        let is_blamed = |name: &str| troubles.contains(&format!("The {} ", name.replace('_', " ")));
        let blames_hidden = answer.status == 422 && seen.hidden.iter().any(|name| is_blamed(name));
        let is_lost = matches!(answer.status, 404 | 405) && !is_entrance(action);
        if fresh.is_some() && (blames_hidden || is_lost) {
            note(format!("answers {}: {troubles}", answer.status));
        }
        Some((action.clone(), answer))
    }
}

/// The buttons on `paths` and on the pages that they link to, with a few records of each kind.
async fn crawl(owner: &Client, paths: &mut Vec<String>) -> Vec<Button> {
    const OF_A_KIND: usize = 3;
    let (mut queue, mut buttons) = (VecDeque::from_iter(paths.drain(..).rev()), Vec::new());
    while let Some(path) = queue.pop_front() {
        let alike = paths.iter().filter(|each| generalised(each) == generalised(&path));
        let is_page = CATALOGUE.pages.iter().any(|page| fits(page.path, &path));
        if paths.contains(&path) || alike.count() >= OF_A_KIND || !(is_page || is_entrance(&path)) {
            continue;
        }
        let page = owner.get(&path).await;
        if page.status == 200 && page.header("content-type").starts_with("text/html") {
            buttons.extend(Button::all(&path, &page));
            queue.extend(page.attributes("a[href]", "href").iter().map(|to| resolved(&path, to)));
            paths.push(path);
        }
    }
    buttons
}

fn is_entrance(path: &str) -> bool {
    matches!(path, "/recover" | "/join")
}

fn fits(pattern: &str, path: &str) -> bool {
    let [pattern, path] = [pattern, path].map(|it| it.split('/').collect::<Vec<_>>());
    pattern.len() == path.len()
        && pattern.iter().zip(path).all(|(part, given)| part.starts_with('{') || *part == given)
}

/// All the templates, and the code of the pages.
fn page_sources(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .map(|path| match path.strip_prefix(repository()).unwrap().to_str().unwrap() {
            _ if path.is_dir() => page_sources(&path),
            name if name.contains("/templates/") || name.contains("/src/pages") => {
                fs::read_to_string(&path).unwrap()
            }
            _ => String::new(),
        })
        .collect()
}
