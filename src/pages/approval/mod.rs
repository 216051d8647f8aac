//! The page on which a person reads a request, decides on it, and sees what became of it. The local and the hosted
//! server share all of it but `local`.

mod decision;
pub mod handlers;
mod local;
mod notices;
mod reasons;
mod shown_tickets;
mod step_view;
mod view;

pub use local::ApprovalPages;
pub use shown_tickets::ShownTickets;
