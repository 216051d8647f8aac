//! The self-test, in the terminal and in the chat.

mod clean;
mod faults;
mod helpers;
