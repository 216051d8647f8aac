//! What a person reads before saying yes. The server writes it, never the model.
//!
//! A `Question` has a `Preview` for each step, which has a `DocumentPreview` for each document, with its positions and
//! its receipt. Pages and dialogs show that structure. Results and the log get it as a flat list of facts.

mod differences;
mod document;
mod flat;
mod question;
mod step;

pub use differences::Difference;
pub use document::{
    DocumentPreview, Fact, Facts, PositionPreview, ReceiptContent, ReceiptLoader, ReceiptPreview, WarningAboutOther,
};
pub use flat::FlatPreview;
pub use question::{Question, SharedPart};
pub use step::{Preview, Warning};
