//! What is sent, and what must come back.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

/// Each project's tray holds this many, and a write moves one of them.
const PARTS: u64 = 5;

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    StashPart,
    GetResumeBriefing,
    HomePage,
    SharedPage,
}

/// A project, and the ways into its workspace.
#[derive(Deserialize)]
pub struct Target {
    token: String,
    cookie: String,
    project: String,
    title: String,
    revision: u64,
    /// The path of a briefing's link. That briefing has the project's title.
    #[serde(default)]
    link: String,
}

#[derive(Deserialize)]
struct Answer<'a> {
    #[serde(borrow)]
    result: ToolResult<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ToolResult<'a> {
    #[serde(borrow)]
    structured_content: Content<'a>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    project: Project<'a>,
    #[serde(default)]
    parts: Vec<serde::de::IgnoredAny>,
    #[serde(default)]
    replayed: bool,
}

#[derive(Deserialize)]
struct Project<'a> {
    id: &'a str,
    revision: u64,
}

impl Call {
    pub fn request(self, target: &Target, port: u16) -> String {
        let Target { token, cookie, project, revision, link, .. } = target;
        let (name, arguments) = match self {
            Self::HomePage => {
                return format!(
                    "GET / HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\naccept: text/html\r\n\
                     cookie: {cookie}\r\n\r\n"
                );
            }
            Self::SharedPage => {
                return format!(
                    "GET {link} HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\naccept: text/html\r\n\r\n"
                );
            }
            Self::GetResumeBriefing => {
                ("get_resume_briefing", format!(r#""project_id":"{project}""#))
            }
            Self::StashPart => (
                "stash_part",
                format!(
                    r#""project_id":"{project}","expected_revision":{revision},"request_id":"{:036x}","name":"part {}","location":"tin {revision}""#,
                    fastrand::u128(..),
                    revision % PARTS,
                ),
            ),
        };
        let body = format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{name}","arguments":{{{arguments}}}}}}}"#
        );
        format!(
            "POST /mcp HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\nauthorization: Bearer {token}\r\n\
             accept: application/json, text/event-stream\r\nmcp-protocol-version: 2025-11-25\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
    }

    /// A write moves the target on to its next revision.
    pub fn check(self, target: &mut Target, body: &str) -> Result<()> {
        if matches!(self, Self::HomePage | Self::SharedPage) {
            ensure!(body.contains(&target.title), "the page lacks {}", target.title);
            return Ok(());
        }
        let answer: Answer = serde_json::from_str(body).with_context(|| body.to_owned())?;
        let Content { project, parts, replayed } = answer.result.structured_content;
        if self == Self::StashPart {
            target.revision += 1;
        } else {
            ensure!(parts.len() as u64 == PARTS, "the wrong parts: {body}");
        }
        let is_right = project.id == target.project && project.revision == target.revision;
        ensure!(is_right && !replayed, "expected revision {}: {body}", target.revision);
        Ok(())
    }
}
