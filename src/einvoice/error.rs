//! The error for a file that cannot be read as an e-invoice.

use crate::error::Error;

pub fn unreadable(reason: &str) -> Error {
    Error::validation(format!("This file cannot be read as an e-invoice: {reason}. Ask its sender for a new one."))
}
