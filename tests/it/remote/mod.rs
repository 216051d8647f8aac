//! The server over HTTP.

mod bearer;
mod files;
mod isolation;
mod oauth;
mod state;
mod token_status;
