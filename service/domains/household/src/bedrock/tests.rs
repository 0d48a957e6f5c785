use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use carryover_kernel::outgoing::mock::Mock;
use clap::{Args, FromArgMatches};
use serde_json::json;

use super::*;

const ARN: &str =
    "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-v1:0";

/// Not parsed, so that the machine's own variables play no part.
fn settings() -> BedrockSettings {
    BedrockSettings {
        chooser_model: ARN.into(),
        aws_region: Some("eu-west-1".into()),
        aws_endpoint_url_bedrock_runtime: None,
        aws_bearer_token_bedrock: None,
        aws_access_key_id: Some("made-up-id".into()),
        aws_secret_access_key: Some("made-up-secret".into()),
        aws_session_token: Some("made-up-session".into()),
    }
}

fn bedrock_at(mock: &Mock, mut settings: BedrockSettings) -> Bedrock {
    settings.aws_endpoint_url_bedrock_runtime = Some(mock.url.as_str().into());
    let limits = Limits { patience: Duration::from_secs(60), ..LIMITS };
    Bedrock { limits, ..Bedrock::new(&settings).unwrap() }
}

fn answer(tool: &str, option: Value) -> String {
    let call = json!({ "toolUseId": "t1", "name": tool, "input": { "option": option } });
    let content = json!([{ "text": "Here is my pick." }, { "toolUse": call }]);
    let answer = json!({
        "output": { "message": { "role": "assistant", "content": content } },
        "stopReason": "tool_use",
        "usage": { "inputTokens": 9, "outputTokens": 1, "totalTokens": 10 },
        "metrics": { "latencyMs": 1 },
    });
    answer.to_string()
}

/// Offers three options, and checks that it asked only once.
async fn outcome(status: u16, body: &str) -> Result<usize, Cause> {
    let mut mock = Mock::answering(status, body).await;
    let outcome = bedrock_at(&mock, settings()).ask("Be fair.", &json!({}), 3).await;
    assert_eq!(mock.requests().len(), 1);
    outcome
}

#[tokio::test]
async fn the_request_is_signed_and_forces_a_call_of_the_one_tool() {
    let mut mock = Mock::answering(200, &answer("pick_option", json!(1))).await;
    let question = json!([{ "option": 0 }, { "option": 1 }]);
    assert_eq!(bedrock_at(&mock, settings()).pick("Be fair.", &question, 2).await, Ok(1));

    let request = &mock.requests()[0];
    assert_eq!(
        request.line,
        "POST /model/arn%3Aaws%3Abedrock%3Aeu-west-1%3A123456789012%3Ainference-profile\
         %2Feu.anthropic.claude-v1%3A0/converse HTTP/1.1"
    );
    assert_eq!(request.headers["content-type"], "application/json");
    assert_eq!(request.headers["x-amz-security-token"], "made-up-session");
    assert!(request.headers["authorization"].starts_with("AWS4-HMAC-SHA256 "));

    let body: Value = serde_json::from_slice(&request.body).unwrap();
    assert_eq!(body["system"], json!([{ "text": "Be fair." }]));
    let content = json!([{ "text": r#"[{"option":0},{"option":1}]"# }]);
    assert_eq!(body["messages"], json!([{ "role": "user", "content": content }]));
    let tool = &body["toolConfig"]["tools"][0]["toolSpec"];
    assert_eq!(body["toolConfig"]["toolChoice"], json!({ "tool": { "name": tool["name"] } }));
    assert_eq!(tool["inputSchema"]["json"]["properties"]["option"]["maximum"], 1);
}

/// The expected value is from botocore 1.45.8, given the same request. Nothing is sent.
#[test]
fn the_signature_is_the_one_that_botocore_makes() {
    let Bedrock { credentials, url, .. } = Bedrock::new(&settings()).unwrap();
    let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
    let headers = credentials.headers(&url, br#"{"messages": []}"#, now).unwrap();
    let expected = "AWS4-HMAC-SHA256 \
        Credential=made-up-id/20270115/eu-west-1/bedrock/aws4_request, \
        SignedHeaders=content-type;host;x-amz-date;x-amz-security-token, \
        Signature=23cf3e1ba6171625980fe6e36f454a56ecceac6210544fc75e9ecdd613b29d2f";
    assert!(headers.contains(&("authorization", expected.to_owned())), "{headers:?}");
}

#[tokio::test]
async fn a_bearer_token_is_used_in_place_of_the_keys() {
    let mut mock = Mock::answering(200, &answer("pick_option", json!(0))).await;
    let settings = BedrockSettings { aws_bearer_token_bedrock: Some("key\n".into()), ..settings() };
    assert_eq!(bedrock_at(&mock, settings).pick("Be fair.", &json!({}), 1).await, Ok(0));
    let headers = &mock.requests()[0].headers;
    assert_eq!(headers["authorization"], "Bearer key");
    assert!(!headers.contains_key("x-amz-security-token"));
}

#[tokio::test]
async fn only_a_pick_on_the_list_is_taken() {
    assert_eq!(outcome(200, &answer("pick_option", json!(2))).await, Ok(2));
    for option in [json!(3), json!(-1), json!(1.5), json!("1"), json!(null), json!(u64::MAX)] {
        assert_eq!(outcome(200, &answer("pick_option", option)).await, Err(Cause::NotOnTheList));
    }
}

#[tokio::test]
async fn throttling_and_other_errors_are_not_retried() {
    for status in [429, 403, 503] {
        assert_eq!(outcome(status, r#"{"message":"No."}"#).await, Err(Cause::Status(status)));
    }
}

#[tokio::test]
async fn a_malformed_answer_is_no_pick() {
    let prose = r#"{"output":{"message":{"content":[{"text":"1"}]}}}"#;
    for body in ["", "<html>", "[]", r#"{"output":{}}"#, prose, &answer("another", json!(1))] {
        assert_eq!(outcome(200, body).await, Err(Cause::Malformed), "{body}");
    }
}

#[tokio::test]
async fn silence_is_no_pick() {
    let mut bedrock = bedrock_at(&Mock::writing("").await, settings());
    bedrock.limits.patience = Duration::from_millis(50);
    let outcome = bedrock.ask("Be fair.", &json!({}), 2).await;
    assert_eq!(outcome, Err(Cause::NoAnswer(Failure::TooSlow)));
}

#[tokio::test]
async fn with_no_options_nothing_is_asked() {
    let mut mock = Mock::answering(200, &answer("pick_option", json!(0))).await;
    assert_eq!(
        bedrock_at(&mock, settings()).pick("Be fair.", &json!({}), 0).await,
        Err(Cause::NoOptions)
    );
    assert!(mock.requests().is_empty());
}

#[test]
fn an_endpoint_keeps_its_own_path() {
    let url = converse::url("https://gateway.example/aws/".parse().unwrap(), "a.b-v1:0");
    assert_eq!(url.as_str(), "https://gateway.example/aws/model/a.b-v1%3A0/converse");
}

#[test]
fn a_missing_or_bad_setting_is_named_and_not_repeated() {
    let assert_names = |name: &str, spoil: fn(&mut BedrockSettings)| {
        let mut settings = settings();
        spoil(&mut settings);
        let error = format!("{:#}", Bedrock::new(&settings).err().unwrap());
        assert!(error.contains(name) && !error.contains("made-up"), "{error}");
    };
    assert_names("AWS_REGION", |settings| settings.aws_region = None);
    assert_names("AWS_REGION", |settings| settings.aws_region = Some("a.example/".into()));
    assert_names("AWS_ACCESS_KEY_ID", |settings| settings.aws_access_key_id = None);
    assert_names("AWS_SECRET", |settings| settings.aws_secret_access_key = Some("".into()));
    assert_names("AWS_SESSION", |settings| settings.aws_session_token = Some("made-up\na".into()));
    assert_names("CHOOSER_MODEL", |settings| settings.chooser_model = "Claude Haiku".into());
    assert_names("AWS_ENDPOINT", |settings| {
        settings.aws_endpoint_url_bedrock_runtime = Some("https://made-up@a.example".into());
    });
}

#[test]
fn no_value_fails_to_parse() {
    let command = BedrockSettings::augment_args(clap::Command::new("test").no_binary_name(true));
    for value in [OsString::new(), "not a region".into(), OsString::from_vec(vec![0xff])] {
        let flags = command.get_arguments().filter_map(clap::Arg::get_long);
        let arguments = flags.flat_map(|flag| [format!("--{flag}").into(), value.clone()]);
        let matches = command.clone().try_get_matches_from(arguments).unwrap();
        assert!(BedrockSettings::from_arg_matches(&matches).is_ok());
    }
}
