//! The tools. Each is declared once, and its listing, schema and checks are derived from that.
//!
//! `toolsets` holds the tools, which are built from `framework`. `catalogue` lists them, and
//! `toolbox` offers them to a client and routes its calls.

mod catalogue;
mod current_token;
mod framework;
mod prompts;
mod toolbox;
mod toolsets;

pub use catalogue::{PREFIX, catalogue, restrictable_names};
pub use framework::services::Desktop;
pub use framework::tool::Tool;
pub use prompts::{PROMPTS, Prompt};
pub use toolbox::{ToolOutput, Toolbox};
pub use toolsets::meta::{BATCH, CheckStatus, RESUME, build_description, diagnose, run_self_test};
pub use toolsets::receipts::EnteredReceipts;
