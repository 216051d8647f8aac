//! The tools that a page outside the chat is filled from.

use async_trait::async_trait;
use serde_json::Value;

use super::page::View;

/// It reaches only the reports with a view and the lists behind their figures, and only those that are offered.
#[async_trait]
pub trait ViewCalls: Send + Sync {
    fn offered_views(&self) -> Vec<View>;

    /// Returns the result exactly as the model would get it, which may be an error.
    async fn call(&self, tool: &str, arguments: Value) -> Value;
}
