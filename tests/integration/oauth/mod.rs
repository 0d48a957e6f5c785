//! OAuth, as a client that follows the RFCs and as one that does not.

mod clients;
mod consent;
mod tokens;

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};
use url::Url;

use crate::support::{Answer, Client, Via, merged};

const REDIRECT: &str = "https://assistant.example/back?from=here";
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

type Pairs<'a> = &'a [(&'a str, &'a str)];

/// An OAuth client. Wherever it takes pairs, they replace its usual parameters, and an empty one drops it.
pub struct Assistant {
    http: Client,
    id: String,
    pub secret: Option<String>,
}

impl Assistant {
    fn known_as(url: &str, id: &str) -> Self {
        Self { http: Client::new(url), id: id.into(), secret: None }
    }

    pub async fn register(url: &str, metadata: Value) -> Self {
        let answer = registration(url, metadata).await;
        assert_eq!(answer.status, 201, "{}", answer.text);
        let secret = answer.json()["client_secret"].as_str().map(str::to_owned);
        Self { secret, ..Self::known_as(url, answer.json()["client_id"].as_str().unwrap()) }
    }

    fn consent_path(&self, changes: Pairs) -> String {
        let resource = format!("{}/connect/mcp", self.http.url);
        let usual = [
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", REDIRECT),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &resource),
            ("state", "a b&c"),
        ];
        format!("/oauth/authorize?{}", encoded(&usual, changes))
    }

    /// Has the owner press Allow.
    pub async fn code(&self, owner: &Client, changes: Pairs<'_>) -> String {
        callback(&answer(owner, &self.consent_path(changes), &[]).await)["code"].clone()
    }

    async fn send(&self, path: &str, usual: Pairs<'_>, changes: Pairs<'_>) -> Answer {
        let proof = [
            ("client_id", &*self.id),
            ("client_secret", self.secret.as_deref().unwrap_or_default()),
        ];
        self.http.post(path, encoded(&[&proof, usual].concat(), changes)).await
    }

    pub async fn redeem(&self, code: &str, changes: Pairs<'_>) -> Answer {
        let usual = [
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT),
        ];
        self.send("/oauth/token", &usual, changes).await
    }

    async fn tokens(&self, owner: &Client, changes: Pairs<'_>) -> Value {
        let answer = self.redeem(&self.code(owner, changes).await, changes).await;
        assert_eq!(answer.status, 200, "{}", answer.text);
        answer.json()
    }

    pub async fn refresh(&self, tokens: &Value) -> Answer {
        let usual = [
            ("grant_type", "refresh_token"),
            ("refresh_token", tokens["refresh_token"].as_str().unwrap()),
        ];
        self.send("/oauth/token", &usual, &[]).await
    }

    pub fn bearing(&self, tokens: &Value) -> Client {
        self.http.bearing(tokens["access_token"].as_str().unwrap()).via(Via::Mcp)
    }

    async fn status_at(&self, path: &str, tokens: &Value) -> u16 {
        self.bearing(tokens).rpc(path, "tools/list", json!({})).await.status
    }
}

async fn registration(url: &str, metadata: Value) -> Answer {
    let usual = json!({ "client_name": "Hosted helper", "redirect_uris": [REDIRECT] });
    Client::new(url).post("/oauth/register", merged(usual, metadata).to_string()).await
}

fn encoded(usual: Pairs, changes: Pairs) -> String {
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    let pairs = kept.chain(changes).filter(|(_, value)| !value.is_empty());
    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

/// Opens the consent page and sends its form.
async fn answer(owner: &Client, path: &str, changes: Pairs<'_>) -> Answer {
    let page = owner.get(path).await;
    assert_eq!(page.status, 200, "{}", page.text_of("main"));
    let sent = "#consent :is([checked], [type=hidden])";
    let (names, values) = (page.attributes(sent, "name"), page.attributes(sent, "value"));
    let usual: Vec<_> = names
        .iter()
        .zip(&values)
        .map(|(name, value)| (&**name, &**value))
        .chain([("decision", "allow")])
        .collect();
    owner.send(owner.request(Method::POST, path).body(encoded(&usual, changes))).await
}

#[track_caller]
fn callback(answer: &Answer) -> HashMap<String, String> {
    assert_eq!(answer.status, 303, "{}", answer.text_of("main"));
    Url::parse(answer.header("location")).unwrap().query_pairs().into_owned().collect()
}

#[track_caller]
fn assert_error(answer: &Answer, status: u16, error: &str) {
    assert_eq!(
        (answer.status, &answer.json()["error"]),
        (status, &json!(error)),
        "{}",
        answer.text
    );
    let description = answer.json()["error_description"].take();
    assert!(
        description
            .as_str()
            .unwrap()
            .bytes()
            .all(|byte| (b' '..=b'~').contains(&byte) && !b"\"\\".contains(&byte))
    );
}
