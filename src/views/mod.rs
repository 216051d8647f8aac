//! The page that draws a report, whether in the chat, in the browser or as a saved file.
//!
//! One script and one style sheet serve all views. The page loads nothing from elsewhere.

mod calls;
mod page;
mod script;

pub use calls::ViewCalls;
pub use page::{FilledView, View, content_policy};
