//! What the type of an invoice demands of its dates and its currency.

use super::Database;
use super::document::Head;
use super::kind::Kind;
use crate::practice::error::{Refusal, Result};

impl Database {
    pub(super) fn check_invoice_type(&self, head: &Head) -> Result<()> {
        let (document_type, day) = (head.document_type.as_str(), head.date.day());
        // The end of a service period may lie later.
        if document_type != "AR" && head.delivery_date.is_some_and(|delivery| delivery.day() > day) {
            return Err(Refusal::invalid("Only an advance invoice may have a deliveryDate after its invoiceDate"));
        }
        if matches!(document_type, "AR" | "TR" | "ER") && head.foreign.is_some() {
            return Err(Refusal::invalid("Advance, partial and final invoices must be in the default currency"));
        }
        if let ("ER", Some((Kind::Order, order))) = (document_type, head.origin)
            && self.advances(order).any(|advance| advance.head.date.day() > day)
        {
            return Err(Refusal::invalid("A final invoice must not be dated before its advance or partial invoices"));
        }
        Ok(())
    }
}
