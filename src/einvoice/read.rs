//! Reads the XML of an e-invoice in whichever syntax it has, and collects the warnings about it.

use super::values::ValueReader;
use super::{EInvoice, checks, cii, ubl, xml};
use crate::error::{Error, Result};

const NOT_AN_INVOICE: &str = "This XML is not an invoice or credit note in UBL or CII (XRechnung, Peppol, ZUGFeRD). \
                              Choose another file, or ask the sender for one of these.";

/// Time and memory grow no faster than `content`, whatever it holds.
pub fn read_xml(content: &[u8]) -> Result<EInvoice> {
    let root = xml::parse(content)?;
    // Peppol delivers an invoice inside an envelope, which some portals leave on.
    let documents = if root.is("StandardBusinessDocument") { root.children() } else { std::slice::from_ref(&root) };
    let values = ValueReader::default();
    let invoice = documents.iter().find_map(|root| ubl::read(root, &values).or_else(|| cii::read(root, &values)));
    let mut invoice = invoice.ok_or_else(|| Error::validation(NOT_AN_INVOICE))?;
    invoice.complete_from_lines();
    invoice.label_notes();
    invoice.warnings = [values.into_warnings(), checks::warnings(&invoice)].concat();
    Ok(invoice)
}
