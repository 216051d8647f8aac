//! Gets the sevDesk token from its source, and keeps tokens in the operating system's keychain.

mod change_marker;
mod store;
mod supply;

pub use change_marker::read as change_mark;
pub use store::{KeychainError, delete, read, store};
pub use supply::{SecondToken, token_supply};
