//! The pages that we serve on this computer and open in its browser.

pub mod approval;
mod browser;
mod connect;
mod context;
pub mod follow;
mod local_server;
mod rejected_tokens;
mod reports;
pub mod respond;
mod token_problems;

pub use approval::ApprovalPages;
pub use browser::launcher;
pub use connect::ConnectPage;
pub use context::PageContext;
pub use local_server::listen;
pub use rejected_tokens::RejectedTokens;
pub use reports::ReportPages;
pub use token_problems::{not_a_token, not_accepted, rejected_too_often};
