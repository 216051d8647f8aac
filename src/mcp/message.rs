//! Parses a client's message, or words the answer to one that is unreadable or too large.

use std::fmt;
use std::io::Read;

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ClientJsonRpcMessage, ContentBlock, RequestId, ServerJsonRpcMessage, ServerResult};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::error::{Error, Outcome};
use crate::guard::ToolReply;

pub const MAX_BYTES: usize = 1 << 20;
/// A value takes about a kilobyte on its way to a tool, however few bytes it has in the message.
const MAX_VALUES: usize = 25_000;

/// The answer to a message that is not passed on.
pub type Refusal = Box<ServerJsonRpcMessage>;

/// The fields by which an answer finds its request. All others are skipped without being kept or decoded.
#[derive(Default)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<Fields: MapAccess<'de>>(self, mut fields: Fields) -> Result<(), Fields::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            match key.as_str() {
                "id" => self.id = fields.next_value()?,
                "method" => self.method = fields.next_value()?,
                _ => IgnoredAny = fields.next_value()?,
            }
        }
        Ok(())
    }
}

impl Envelope {
    /// Keeps what stands before the first mistake.
    fn read(message: impl Read) -> Self {
        let mut envelope = Self::default();
        let _ = serde_json::Deserializer::from_reader(message).deserialize_map(&mut envelope);
        envelope
    }

    /// The id of a client's answer is one of ours, and an error with it would end the client's request of that number.
    fn error(self, error: ErrorData) -> Refusal {
        Box::new(ServerJsonRpcMessage::error(error, self.method.and(self.id)))
    }
}

/// Returns `None` for a notification that is not understood, since a notification is never answered.
pub fn parse(message: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Refusal> {
    // Separators inside texts count too, because a list or an object may be sent as a text.
    if message.iter().filter(|byte| b",;[{".contains(byte)).count() > MAX_VALUES {
        return Err(too_large(message));
    }
    let cause = match serde_json::from_slice(message) {
        Ok(parsed) => return Ok(Some(parsed)),
        Err(cause) => cause,
    };
    let envelope = Envelope::read(message);
    if !cause.is_data() {
        let text = format!("The message is not valid JSON in UTF-8, so nothing was done: {cause}.");
        return Err(envelope.error(ErrorData::parse_error(text, None)));
    }
    if envelope.method.is_some() && envelope.id.is_none() {
        return Ok(None);
    }
    Err(envelope.error(ErrorData::invalid_request("The message is JSON, but not a JSON-RPC message.", None)))
}

pub fn about_limit() -> String {
    format!(
        "The call is too large, so nothing was done. With its arguments it may have at most {} MiB and {MAX_VALUES} \
         values. Split it into smaller calls.",
        MAX_BYTES >> 20
    )
}

/// Reads on to the end of the message, because clients put the id last.
pub(super) fn too_large(message: impl Read) -> Refusal {
    let text = about_limit();
    match Envelope::read(message) {
        // The text of a JSON-RPC error would reach neither the user nor the model.
        Envelope { id: Some(id), method: Some(method) } if method == "tools/call" => {
            let reply = ToolReply::error(&Error::validation(text).with_outcome(Outcome::NotApplied));
            let result = CallToolResult::error(vec![ContentBlock::text(reply.body.to_string())]);
            Box::new(ServerJsonRpcMessage::response(ServerResult::CallToolResult(result), id))
        }
        envelope => envelope.error(ErrorData::invalid_request(text, None)),
    }
}
