//! Stands in front of a server's `/peer` addresses, or serves a calendar, and misbehaves on request.

use std::sync::{Arc, Mutex};

use actix_web::http::StatusCode;
use actix_web::web::{Bytes, to};
use actix_web::{HttpRequest, HttpResponse, HttpServer};
use reqwest::Method;

use super::Client;

#[derive(Clone, Debug)]
pub enum Fate {
    Pass,
    /// Passes it on twice, and gives the second answer.
    Repeat,
    LoseAnswer,
    /// Answers by itself.
    Answer(u16, String),
    /// Answers 200 by itself, with this `Cache-Control`.
    Cacheable(&'static str, String),
}

type Judge = Box<dyn FnMut(&str) -> Fate + Send>;

pub struct Relay {
    pub url: String,
    judge: Arc<Mutex<Judge>>,
    /// Every request's headers and body, and every answer.
    pub overheard: Arc<Mutex<Vec<String>>>,
    server: actix_web::dev::ServerHandle,
}

impl Relay {
    pub fn before(target: &str) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let judge: Arc<Mutex<Judge>> = Arc::new(Mutex::new(Box::new(|_| Fate::Pass)));
        let overheard = Arc::<Mutex<Vec<String>>>::default();
        let shared = (target.to_owned(), Arc::clone(&judge), Arc::clone(&overheard));
        let app = move || {
            let (target, judge, overheard) = shared.clone();
            actix_web::App::new().default_service(to(move |request: HttpRequest, body: Bytes| {
                let text = String::from_utf8_lossy(&body).into_owned();
                let fate = judge.lock().unwrap()(&text);
                let (client, overheard) = (Client::new(&target), Arc::clone(&overheard));
                async move {
                    let caching = if let Fate::Cacheable(it, _) = fate { Some(it) } else { None };
                    let (status, answer) = relay(&client, &request, &body, fate).await;
                    overheard
                        .lock()
                        .unwrap()
                        .push(format!("{:?} {text} {answer}", request.headers()));
                    let mut response = HttpResponse::build(StatusCode::from_u16(status).unwrap());
                    caching.map(|value| response.insert_header(("cache-control", value)));
                    response.body(answer)
                }
            }))
        };
        let server =
            HttpServer::new(app).workers(1).disable_signals().listen(listener).unwrap().run();
        let handle = server.handle();
        tokio::spawn(server);
        Self { url, judge, overheard, server: handle }
    }

    pub fn judging(&self, judge: impl FnMut(&str) -> Fate + Send + 'static) {
        *self.judge.lock().unwrap() = Box::new(judge);
    }

    pub fn always(&self, fate: Fate) {
        self.judging(move |_| fate.clone());
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        drop(self.server.stop(false));
    }
}

async fn relay(client: &Client, request: &HttpRequest, body: &Bytes, fate: Fate) -> (u16, String) {
    let pass = async || {
        let method = if body.is_empty() { Method::GET } else { Method::POST };
        let mut onward = client.request(method, request.path()).body(body.to_vec());
        for (name, value) in
            request.headers().iter().filter(|(name, _)| name.as_str().starts_with("between-"))
        {
            onward = onward.header(name.as_str(), value.as_bytes());
        }
        let response = onward.send().await.ok()?;
        Some((response.status().as_u16(), response.text().await.ok()?))
    };
    let answer = match fate {
        Fate::Pass => pass().await,
        Fate::Repeat => pass().await.and(pass().await),
        Fate::LoseAnswer => pass().await.and(None),
        Fate::Answer(status, body) => Some((status, body)),
        Fate::Cacheable(_, body) => Some((200, body)),
    };
    answer.unwrap_or((502, String::new()))
}
