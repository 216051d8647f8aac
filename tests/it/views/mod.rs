//! The views in the chat, the same views in the browser and as files, and the links into sevDesk.

mod as_file;
mod helpers;
#[cfg(unix)]
mod hosted;
mod in_browser;
mod in_chat;
mod links;
