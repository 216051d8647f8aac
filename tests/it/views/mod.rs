//! The views in the chat, the same views in the browser and as files, and the links into sevDesk.

mod helpers;
mod in_chat;
