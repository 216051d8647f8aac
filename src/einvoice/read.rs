//! Reads the XML of an e-invoice in whichever syntax it has, and collects the warnings about it.

use super::values::ValueReader;
use super::xml::Element;
use super::{EInvoice, checks, cii, ubl, xml};
use crate::books::text;
use crate::error::{Error, Result};

const NOT_AN_INVOICE: &str = "This XML is not an invoice or credit note in UBL or CII (XRechnung, Peppol, ZUGFeRD). \
                              Choose another file, or ask the sender for one of these.";
/// The first path is that of UBL, and the second that of CII.
const ATTACHMENT_PATHS: [&str; 2] = [
    "AdditionalDocumentReference/Attachment/EmbeddedDocumentBinaryObject",
    "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement/AdditionalReferencedDocument/AttachmentBinaryObject",
];
/// XRechnung allows no more than this.
const MAX_ATTACHMENTS: usize = 200;

/// Peppol delivers an invoice inside an envelope, which some portals leave on.
fn documents(root: &Element) -> &[Element] {
    if root.is("StandardBusinessDocument") { root.children() } else { std::slice::from_ref(root) }
}

fn attachments(root: &Element) -> impl Iterator<Item = &Element> {
    let all = documents(root).iter().flat_map(|document| ATTACHMENT_PATHS.iter().flat_map(|path| document.all(path)));
    all.filter(|attachment| !attachment.raw_text().is_empty()).take(MAX_ATTACHMENTS)
}

/// Time and memory grow no faster than `content`, whatever it holds.
pub fn read_xml(content: &[u8]) -> Result<EInvoice> {
    let root = xml::parse(content)?;
    let values = ValueReader::default();
    let invoice =
        documents(&root).iter().find_map(|root| ubl::read(root, &values).or_else(|| cii::read(root, &values)));
    let mut invoice = invoice.ok_or_else(|| Error::validation(NOT_AN_INVOICE))?;
    invoice.complete_from_lines();
    invoice.label_notes();
    let name = |attachment: &Element| text::one_line(attachment.attribute("filename").unwrap_or("(no name)"), 100);
    invoice.attachments = attachments(&root).map(name).collect();
    invoice.warnings = [values.into_warnings(), checks::warnings(&invoice)].concat();
    Ok(invoice)
}

/// The attachment at this place in `EInvoice::attachments`, in Base64 and without white space.
pub fn encoded_attachment(content: &[u8], index: usize) -> Result<Option<String>> {
    let root = xml::parse(content)?;
    Ok(attachments(&root).nth(index).map(|attachment| attachment.raw_text().split_ascii_whitespace().collect()))
}
