//! A hosted server, and the browsers and clients that use it.

mod accounts;
mod browser;
mod connection;
mod host;
mod oauth_client;

pub use accounts::Accounts;
pub use browser::Browser;
pub use connection::Connection;
pub use host::{Host, KEY, SECRET};
pub use oauth_client::{OAuthClient, VERIFIER};
