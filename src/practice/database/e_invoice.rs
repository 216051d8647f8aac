//! What an e-invoice needs before it can be finished.

use super::Database;
use super::document::Head;
use crate::practice::error::{Refusal, Result};

impl Database {
    /// The company's own data is always complete, because its VAT id is optional. So only the contact and the document,
    /// which is an invoice or a credit note, can lack something.
    pub(super) fn check_e_invoice(&self, head: &Head) -> Result<()> {
        let filled = |text: &Option<String>| text.as_deref().is_some_and(|text| !text.trim().is_empty());
        let contact = head.contact.and_then(|id| self.contacts.get(&id));
        let needs = [
            ("contact.buyerReference", contact.is_some_and(|contact| filled(&contact.buyer_reference))),
            ("contact.email", head.contact.and_then(|id| self.email_of(id)).is_some()),
            ("invoice.paymentMethod", head.payment_method.is_some()),
            ("invoice.addressStreet", filled(&head.address.street)),
            ("invoice.addressZip", filled(&head.address.zip)),
            ("invoice.addressCity", filled(&head.address.city)),
            ("invoice.addressCountry", head.address.country.is_some()),
        ];
        let missing: Vec<_> = needs.into_iter().filter(|(_, met)| !met).map(|(name, _)| name).collect();
        if missing.is_empty() { Ok(()) } else { Err(Refusal::e_invoice_incomplete(&missing)) }
    }
}
