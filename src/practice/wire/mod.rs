//! Renders records with the keys and the odd types that sevDesk uses.

pub mod bank;
pub mod documents;
pub mod master_data;
pub mod positions;
mod record;
pub mod reference;
pub mod settings;
pub mod taxes;
mod values;

pub use values::{Wire, base64, file, number};
