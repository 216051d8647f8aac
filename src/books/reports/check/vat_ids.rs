//! Finds the customers and suppliers whose VAT id cannot be one.

use std::collections::BTreeMap;

use super::finding::{Finding, Fix};
use super::kind::CheckKind;
use crate::books::reports::Parties;
use crate::books::{Document, vat_id};

/// There is one finding for each contact, on its first document.
pub fn invalid(documents: &[&Document], parties: &Parties) -> Vec<Finding> {
    let mut by_contact = BTreeMap::new();
    for document in
        documents.iter().filter(|document| parties.vat_id(document).is_some_and(|id| vat_id::parse(id).is_err()))
    {
        by_contact.entry(document.party.id).or_insert(*document);
    }
    let finding = |document| {
        let problem = "The VAT id of this document's contact has a wrong form or check digit.";
        Finding::new(CheckKind::InvalidVatId, problem, &[document], Fix::CorrectVatId)
    };
    by_contact.into_values().map(finding).collect()
}
