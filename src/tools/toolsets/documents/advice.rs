//! Tells the model which tool to use next on a document.

use crate::books::sales::lifecycle::{self, Correction};
use crate::books::{Document, DocumentKind};

/// Says how a mistake in this document can be corrected, which depends on its type and status.
pub fn how_to_correct(document: &Document) -> String {
    let tool = |verb| tool_name(document.kind, verb);
    match lifecycle::correction(document) {
        Correction::ChangeRecurringInvoice => {
            "It is a recurring template: use sevdesk_recurring_invoice_update.".into()
        }
        Correction::ManageTemplateInSevdesk => "It is a recurring template, which the user manages in sevDesk.".into(),
        Correction::EditOrDelete => {
            format!("Edit it with {}, or delete it with {}.", tool(Verb::UpdateDraft), tool(Verb::DeleteDraft))
        }
        Correction::CorrectItsInvoice => "It is a reminder: work on its invoice instead.".into(),
        Correction::WriteNewInvoice => "It stays as it is; write a new invoice if one is needed.".into(),
        Correction::RejectAndWriteNew => {
            "Write a new one, and mark this one as rejected with sevdesk_order_set_status.".into()
        }
        Correction::Cancel => "Cancel it with sevdesk_invoice_cancel, and write a new one.".into(),
        Correction::TakePaymentsBackAndCancel => {
            "Take its payments back with sevdesk_invoice_reset, then cancel it with sevdesk_invoice_cancel.".into()
        }
        Correction::Credit => "Correct it by a credit note, with sevdesk_credit_note_create_from_invoice.".into(),
        Correction::OffsetByNewDocument => "It is locked; a new invoice or voucher must offset it.".into(),
        Correction::ResetToDraft if document.kind == DocumentKind::Voucher => "Use sevdesk_voucher_correct.".into(),
        Correction::ResetToDraft => format!("Take it back to a draft with {}.", tool(Verb::Reset)),
    }
}

pub fn finalize_first(kind: DocumentKind) -> String {
    format!("Finalize it first, with {}.", tool_name(kind, Verb::Finalize))
}

/// Each kind of document has a tool for each of these, except that an order cannot be reset.
#[derive(Clone, Copy)]
pub enum Verb {
    UpdateDraft,
    DeleteDraft,
    Finalize,
    Reset,
}

/// Returns the name of the tool that does `verb` to this kind of document.
pub fn tool_name(kind: DocumentKind, verb: Verb) -> String {
    let verb = match verb {
        Verb::UpdateDraft => "update_draft",
        Verb::DeleteDraft => "delete_draft",
        Verb::Finalize => "finalize",
        Verb::Reset => "reset",
    };
    format!("sevdesk_{}_{verb}", kind.noun().replace(' ', "_"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::catalogue;

    #[test]
    fn every_composed_name_is_that_of_a_tool() {
        let mut missing = Vec::new();
        for kind in DocumentKind::ALL {
            let names =
                [Verb::UpdateDraft, Verb::DeleteDraft, Verb::Finalize, Verb::Reset].map(|verb| tool_name(kind, verb));
            missing.extend(names.into_iter().filter(|name| catalogue().iter().all(|tool| tool.name != name)));
        }
        assert_eq!(missing, ["sevdesk_order_reset"]);
    }
}
