//! The server over HTTP.

mod bearer;
mod files;
mod isolation;
mod oauth;
mod state;

use serde_json::Value;

use crate::product::raw::text;
use crate::support::hosted::{Connection, Host};

/// The HTTP status that a new connection with these tokens gets.
fn status_with(host: &Host, tokens: &Value) -> u16 {
    Connection::unopened(host, text(&tokens["access_token"])).greet().status
}
