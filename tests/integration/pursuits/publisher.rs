//! Stands in for Find a Tender and Contracts Finder, and misbehaves on request.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use actix_web::web::{Query, to};
use actix_web::{HttpRequest, HttpResponse, HttpServer};
use carryover_kernel::{Timestamp, Zone};
use chrono::TimeDelta;
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub enum Fate {
    Answer,
    DropNext,
    /// With a status, and perhaps Retry-After.
    Refuse(u16, Option<u32>),
    Body(&'static str),
    /// In Windows-1252, with a number written as 000.
    Sloppy,
}

#[derive(Default)]
pub struct State {
    /// Each is listed from its own date on.
    pub releases: Vec<Value>,
    /// For the next requests.
    pub fates: VecDeque<Fate>,
    pub requests: Vec<String>,
}

pub struct Publisher {
    pub url: String,
    state: Arc<Mutex<State>>,
    server: actix_web::dev::ServerHandle,
}

impl Publisher {
    pub fn of(releases: Vec<Value>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { releases, ..State::default() }));
        let shared = Arc::clone(&state);
        let app = move || {
            let state = Arc::clone(&shared);
            actix_web::App::new().default_service(to(move |request: HttpRequest| {
                std::future::ready(state.lock().unwrap().answer(&request))
            }))
        };
        let server =
            HttpServer::new(app).workers(1).disable_signals().listen(listener).unwrap().run();
        let handle = server.handle();
        tokio::spawn(server);
        Self { url, state, server: handle }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Drop for Publisher {
    fn drop(&mut self) {
        drop(self.server.stop(false));
    }
}

impl State {
    fn answer(&mut self, request: &HttpRequest) -> HttpResponse {
        self.requests.push(request.uri().to_string());
        let mut query =
            Query::<HashMap<String, String>>::from_query(request.query_string()).unwrap().0;
        let offset: usize = query.remove("cursor").map_or(0, |cursor| cursor.parse().unwrap());
        let mut take = |name| query.remove(name).unwrap();
        let [from, to]: [Timestamp; 2] = match request.path() {
            "/api/1.0/ocdsReleasePackages" => ["updatedFrom", "updatedTo"].map(|name| {
                Zone::named(Some("Europe/London")).instant(take(name).parse().unwrap())
            }),
            path => {
                assert_eq!(
                    [path, &take("stages")],
                    ["/Published/Notices/OCDS/Search", "planning,tender,award"]
                );
                ["publishedFrom", "publishedTo"].map(|name| take(name).parse().unwrap())
            }
        };
        if take("limit") != "100" || !query.is_empty() || to - from > TimeDelta::hours(6) {
            return HttpResponse::BadRequest().finish();
        }
        let is_within = |release: &&Value| {
            (from..to).contains(&release["date"].as_str().unwrap().parse::<Timestamp>().unwrap())
        };
        let within: Vec<_> = self.releases.iter().rev().filter(is_within).collect();
        let mut page =
            json!({ "releases": within.iter().skip(offset).take(100).collect::<Vec<_>>() });
        let fate = self.fates.pop_front().unwrap_or(Fate::Answer);
        if offset + 100 < within.len() && !matches!(fate, Fate::DropNext) {
            let first = request.full_url().to_string();
            page["links"] = json!({ "next": format!("{}&cursor={}", first.split("&cursor").next().unwrap(), offset + 100) });
        }
        match fate {
            Fate::Answer | Fate::DropNext => HttpResponse::Ok().json(page),
            Fate::Body(body) => HttpResponse::Ok().body(body),
            Fate::Sloppy => {
                let text = page.to_string().replacen('{', r#"{"version":000,"#, 1);
                HttpResponse::Ok()
                    .body(text.chars().map(|c| u8::try_from(c).unwrap()).collect::<Vec<_>>())
            }
            Fate::Refuse(status, seconds) => {
                let mut response = HttpResponse::build(status.try_into().unwrap());
                seconds.map(|seconds| response.insert_header(("Retry-After", seconds)));
                response.body("<html>Not now</html>")
            }
        }
    }
}
