//! One JSON-RPC message, read as far as is needed to decide who may send it and how large it may be.

use actix_web::web::Bytes;
use carryover_kernel::input::json;
use carryover_kernel::{Fields, Refusal, Result};
use rmcp::ErrorData;
use serde::Deserialize;
use serde_json::Value;

use crate::catalogue::Catalogue;
use crate::http::body;

pub struct Message {
    pub body: Bytes,
    /// Those of a large call, which are taken out of its body: rmcp would copy them several times.
    pub arguments: Option<Fields>,
    /// Why it is no JSON-RPC request, if it is none.
    pub fault: Option<ErrorData>,
    pub calls_a_tool: bool,
}

#[derive(Deserialize)]
struct Envelope {
    method: String,
    params: Option<Params>,
}

#[derive(Deserialize)]
struct Params {
    name: Option<String>,
}

impl Message {
    pub fn read(body: Bytes, most_values: usize, catalogue: &Catalogue) -> Result<Self> {
        json::check_values(&body, most_values)?;
        let is_object = body.trim_ascii_start().starts_with(b"{");
        let envelope = serde_json::from_slice::<Envelope>(&body).ok().filter(|_| is_object);
        let call = envelope.as_ref().filter(|envelope| envelope.method == "tools/call");
        let tool = call.and_then(|call| call.params.as_ref()?.name.as_deref());
        body::check_size(body.len(), catalogue.size_limit(tool))?;
        let (fault, calls_a_tool) = (envelope.is_none().then(|| diagnose(&body)), call.is_some());
        let message = Self { body, arguments: None, fault, calls_a_tool };
        if message.body.len() > body::SMALL { message.lightened() } else { Ok(message) }
    }

    fn lightened(self) -> Result<Self> {
        let mut whole: Value = serde_json::from_slice(&self.body).map_err(|error| {
            Refusal::unreadable(format!("The body is not valid JSON: {error}."))
        })?;
        let arguments = whole.pointer_mut("/params/arguments").and_then(Value::as_object_mut);
        let (arguments, body) = (arguments.map(std::mem::take), whole.to_string());
        body::check_size(body.len(), body::SMALL)?;
        Ok(Self { body: body.into(), arguments, ..self })
    }
}

pub fn diagnose(body: &[u8]) -> ErrorData {
    const EXPECTED: &str = "Send one JSON-RPC request at a time: an object with jsonrpc \"2.0\", id, method and params.";
    match serde_json::from_slice::<Value>(body) {
        Err(error) => ErrorData::parse_error(format!("The body is not valid JSON: {error}."), None),
        Ok(_) => ErrorData::invalid_request(EXPECTED, None),
    }
}
