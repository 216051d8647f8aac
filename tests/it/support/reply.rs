//! A tool's result, and the assertions that tests make about it.

use std::ops::Deref;

use serde_json::Value;

use super::sevdesk::TOKEN;

/// A tool's result. It dereferences to the JSON object.
#[derive(Debug)]
pub struct Reply {
    pub body: Value,
    pub is_error: bool,
}

impl Deref for Reply {
    type Target = Value;
    fn deref(&self) -> &Value {
        &self.body
    }
}

impl Reply {
    /// Parses a `tools/call` result, and asserts the rules that apply to every result.
    #[track_caller]
    pub fn from_result(result: &Value) -> Self {
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"));
        assert!(text.len() < 40_000 && !text.contains('\n') && !text.contains(TOKEN), "{text}");
        Self { body: serde_json::from_str(text).expect("one JSON object"), is_error: result["isError"] == true }
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(!self.is_error, "{}", self.body);
        self.body
    }

    #[track_caller]
    pub fn with_status(self, status: &str) -> Value {
        assert_eq!(self["status"], status, "{}", self.body);
        self.ok()
    }

    /// Asserts an error of this kind whose message holds `words`.
    #[track_caller]
    pub fn error(self, kind: &str, words: &str) -> Value {
        let message = self["error"]["message"].as_str().unwrap_or_default();
        assert!(
            self.is_error && self["error"]["kind"] == kind && message.contains(words),
            "expected {kind} with {words:?}: {}",
            self.body
        );
        self.body
    }
}
