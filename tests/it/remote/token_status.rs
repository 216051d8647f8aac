//! Finds out whether a hosted server accepts an access token.

use serde_json::Value;

use crate::support::hosted::{Connection, Host};
use crate::support::json::text;

/// Returns the HTTP status that a new connection with these tokens gets.
pub fn status_with(host: &Host, tokens: &Value) -> u16 {
    Connection::unopened(host, text(&tokens["access_token"])).initialize().status
}
