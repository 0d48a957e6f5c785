//! A caller over real HTTP, with a cookie jar or a token.

use std::sync::{Arc, Mutex};

use reqwest::header::{HeaderMap, SET_COOKIE};
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use super::{assert_says, each, merged};

/// For a request that is written by hand.
pub fn cookie_of(key: &carryover_kernel::Key) -> String {
    format!("carryover-{}={}", key.workspace().uuid().simple(), key.reveal())
}

pub fn new_id() -> String {
    uuid::Uuid::new_v4().to_string()
}

#[derive(Clone, Copy, Debug)]
pub enum Via {
    Api,
    Mcp,
}

/// Clones share the cookie jar.
#[derive(Clone)]
pub struct Client {
    pub url: String,
    pub via: Via,
    pub token: Option<String>,
    pub cookies: Arc<Mutex<Vec<(String, String)>>>,
    pub http: reqwest::Client,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The status and the refusal's code.
    #[track_caller]
    pub fn problem(&self) -> (u16, String) {
        assert_eq!(self.header("content-type"), "application/problem+json", "{self:?}");
        (self.status, self.json()["code"].as_str().unwrap().to_owned())
    }
}

impl Client {
    pub fn new(url: &str) -> Self {
        #[expect(deprecated, reason = "reqwest wants a provider, though these tests use no TLS")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http =
            reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let http = http.tls_certs_only([]).build().unwrap();
        Self { url: url.to_owned(), via: Via::Api, token: None, cookies: Arc::default(), http }
    }

    pub async fn arrived(self) -> Self {
        assert_eq!(self.get("/").await.status, 200);
        self
    }

    pub fn via(&self, via: Via) -> Self {
        Self { via, ..self.clone() }
    }

    pub fn at(&self, url: &str) -> Self {
        Self { url: url.to_owned(), ..self.clone() }
    }

    pub fn bearing(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    /// An assistant that holds a new token to this owner's workspace, and no cookie.
    pub async fn assistant(&self) -> Self {
        self.limited(json!({})).await
    }

    pub async fn limited(&self, limits: Value) -> Self {
        let created = self.ok("create_token", merged(json!({ "name": "Helper" }), limits)).await;
        Self::new(&self.url).bearing(created["token"].as_str().unwrap()).via(Via::Mcp)
    }

    /// A browser of someone else's, who has joined this owner's workspace.
    pub async fn joined_by(&self, person: &str) -> Self {
        let code = self.ok("invite_device", json!({ "person": person })).await["code"].take();
        let joiner = Self::new(&self.url);
        joiner.ok("join_device", json!({ "code": code, "name": "Phone" })).await;
        joiner
    }

    /// The key in the first cookie.
    pub fn key(&self) -> carryover_kernel::Key {
        carryover_kernel::Key::parse(&self.cookies.lock().unwrap()[0].1).unwrap()
    }

    /// The address of a page in the first cookie's workspace.
    pub fn within(&self, path: &str) -> String {
        carryover_kernel::address::within(self.key().workspace(), path)
    }

    pub async fn follow(&self, answer: Answer) -> Answer {
        if answer.status == 303 { self.get(answer.header("location")).await } else { answer }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let mut request = self.http.request(method, format!("{}{path}", self.url));
        let cookies: Vec<_> = self
            .cookies
            .lock()
            .unwrap()
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        if !cookies.is_empty() {
            request = request.header("cookie", cookies.join("; "));
        }
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub async fn send(&self, request: RequestBuilder) -> Answer {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        for header in headers.get_all(SET_COOKIE) {
            let (name, value) =
                header.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            let mut jar = self.cookies.lock().unwrap();
            match jar.iter_mut().find(|(held, _)| held == name) {
                Some((_, held)) => *held = value.into(),
                None => jar.push((name.into(), value.into())),
            }
            jar.retain(|(_, value)| !value.is_empty());
        }
        let text = String::from_utf8_lossy(&response.bytes().await.unwrap()).into_owned();
        assert_ne!(status, 500, "nothing answers 500: {text}");
        Answer { status, headers, text }
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.send(self.request(Method::GET, path).header("accept", "text/html")).await
    }

    pub async fn post(&self, path: &str, body: impl Into<reqwest::Body>) -> Answer {
        self.send(self.request(Method::POST, path).body(body)).await
    }

    pub async fn rpc(&self, path: &str, method: &str, params: Value) -> Answer {
        self.post(
            path,
            json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        )
        .await
    }

    /// The result, or the refusal.
    pub async fn call(&self, operation: &str, input: Value) -> Result<Value, Value> {
        let answer = match self.via {
            Via::Api => self.post(&format!("/api/v1/{operation}"), input.to_string()).await,
            Via::Mcp => {
                self.rpc("/mcp", "tools/call", json!({ "name": operation, "arguments": input }))
                    .await
            }
        };
        match (answer.status, self.via) {
            (200, Via::Api) => Ok(answer.json()),
            (200, Via::Mcp) => tool_outcome(&answer),
            _ => Err(answer.json()),
        }
    }

    pub async fn ok(&self, operation: &str, input: Value) -> Value {
        self.call(operation, input)
            .await
            .unwrap_or_else(|refusal| panic!("{operation} was refused: {refusal}"))
    }

    /// Every page of a read.
    pub async fn pages(&self, operation: &str, input: Value) -> Vec<Value> {
        let (mut pages, mut cursor) = (Vec::new(), Value::Null);
        loop {
            let page = self.ok(operation, merged(input.clone(), json!({ "cursor": cursor }))).await;
            pages.push(page.clone());
            let Some(next) = page.get("next_cursor") else { return pages };
            assert_says(page["summary"].as_str().unwrap(), "more is on the next page");
            assert_ne!(*next, cursor, "paging must move on");
            cursor = next.clone();
        }
    }

    pub async fn refusal(&self, operation: &str, input: Value) -> Value {
        self.call(operation, input).await.expect_err(operation)
    }

    /// The refusal's code.
    pub async fn refused(&self, operation: &str, input: Value) -> String {
        self.refusal(operation, input).await["code"].as_str().unwrap().into()
    }

    /// Of the Workshop projects that it can see.
    pub async fn titles(&self) -> Vec<String> {
        let listed = self.ok("list_projects", json!({})).await;
        each(&listed["projects"], "title").into_iter().map(str::to_owned).collect()
    }

    pub async fn project(&self, steps: &[&str]) -> Project {
        let input = json!({ "title": "Bike", "steps": steps, "request_id": new_id() });
        Project {
            client: self.clone(),
            short: self.ok("create_project", input).await["project"].take(),
        }
    }
}

/// Also holds every tool result in every test to the rules for tool results.
fn tool_outcome(answer: &Answer) -> Result<Value, Value> {
    assert!(answer.text.len() <= 60_000, "a tool result of {} bytes", answer.text.len());
    let result = answer.json()["result"].take();
    let text = result["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("not a tool result: {}", answer.text));
    let in_text: Value = serde_json::from_str(text).unwrap();
    if result["isError"] == true {
        assert_eq!(result.get("structuredContent"), None);
        assert_ne!(in_text["code"], "internal");
        return Err(in_text);
    }
    // Some hosts would drop a picture in favour of structured content.
    let has_picture = result["content"][1]["type"] == "image";
    assert_eq!(result.get("structuredContent"), (!has_picture).then_some(&in_text));
    assert!(in_text["summary"].as_str().unwrap().ends_with('.'));
    Ok(in_text)
}

/// A project whose revision is tracked from write to write.
pub struct Project {
    pub client: Client,
    pub short: Value,
}

impl Project {
    pub fn path(&self) -> String {
        format!("/workshop/{}", self.short["id"].as_str().unwrap())
    }

    /// `change`, with the three fields that every write takes.
    pub fn input(&self, change: Value) -> Value {
        let common = json!({ "project_id": self.short["id"], "expected_revision": self.short["revision"], "request_id": new_id() });
        merged(common, change)
    }

    pub async fn write(&mut self, operation: &str, change: Value) -> Value {
        let result = self.client.ok(operation, self.input(change)).await;
        self.short = result["project"].clone();
        result
    }

    pub async fn stash(&mut self, name: &str, location: &str) -> Value {
        self.write("stash_part", json!({ "name": name, "location": location })).await
    }

    /// The code of the refusal.
    pub async fn refused(&self, operation: &str, change: Value) -> Value {
        self.client.refusal(operation, self.input(change)).await["code"].take()
    }

    pub async fn read(&self) -> Value {
        self.client.ok("get_project", json!({ "project_id": self.short["id"] })).await["project"]
            .take()
    }
}
