//! What a document is called in a sentence, for the user or for the model.

use crate::books::{Document, DocumentType, Status};
use crate::language::{Language, say};

pub fn noun(language: Language, r#type: DocumentType) -> &'static str {
    let (english, german) = match r#type {
        DocumentType::Invoice => ("invoice", "Rechnung"),
        DocumentType::Partial => ("partial invoice", "Teilrechnung"),
        DocumentType::Advance => ("advance invoice", "Abschlagsrechnung"),
        DocumentType::Final => ("final invoice", "Endrechnung"),
        DocumentType::Cancellation => ("cancellation invoice", "Stornorechnung"),
        DocumentType::Reminder => ("reminder", "Mahnung"),
        DocumentType::Template => ("recurring template", "Wiederkehrende Vorlage"),
        DocumentType::CreditNote | DocumentType::Commission => ("credit note", "Gutschrift"),
        DocumentType::Offer => ("offer", "Angebot"),
        DocumentType::Confirmation => ("order confirmation", "Auftragsbestätigung"),
        DocumentType::DeliveryNote => ("delivery note", "Lieferschein"),
        DocumentType::Expense => ("expense voucher", "Ausgabebeleg"),
        DocumentType::Revenue => ("revenue voucher", "Einnahmebeleg"),
        DocumentType::Unknown => ("document", "Dokument"),
    };
    language.pick(english, german)
}

/// Returns the document's number if it is a plain code. Outsiders can choose a number, so anything else must not appear
/// inside our own sentences.
fn plain_number(document: &Document) -> Option<&str> {
    let is_plain =
        |number: &&str| number.len() <= 24 && number.chars().all(|c| c.is_ascii_alphanumeric() || "-/._".contains(c));
    document.number.as_deref().filter(is_plain)
}

/// Names a document for the user: "invoice RE-1042", or "invoice draft" while it has no number.
pub fn for_user(language: Language, document: &Document) -> String {
    let noun = noun(language, document.r#type);
    match plain_number(document) {
        Some(number) => format!("{noun} {number}"),
        None if document.status == Status::Draft && document.r#type != DocumentType::Template => {
            say!(language, "{noun} draft", "{noun} (Entwurf)")
        }
        None => noun.to_owned(),
    }
}

/// Names a document for the model: "invoice RE-1042", or "invoice with the id 7".
pub fn for_model(document: &Document) -> String {
    let noun = noun(Language::English, document.r#type);
    plain_number(document)
        .map_or_else(|| format!("{noun} with the id {}", document.id), |number| format!("{noun} {number}"))
}
