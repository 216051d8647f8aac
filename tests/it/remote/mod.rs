//! The server over HTTP.

mod bearer;
mod consent;
mod files;
mod isolation;
mod language;
mod oauth;
mod origins;
mod refresh;
mod replaced_token;
mod sessions;
mod state;
mod token_status;
mod uploads;
