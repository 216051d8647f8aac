//! Which step a document may take from the state that it is in.

use super::credit::is_advance_or_partial;
use crate::books::{Document, DocumentKind, DocumentType, FullDocument, Money, Status};

/// How a document that is wrong can be corrected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Correction {
    ChangeRecurringInvoice,
    ManageTemplateInSevdesk,
    EditOrDelete,
    CorrectItsInvoice,
    WriteNewInvoice,
    RejectAndWriteNew,
    Cancel,
    TakePaymentsBackAndCancel,
    Credit,
    OffsetByNewDocument,
    ResetToDraft,
}

pub fn correction(document: &Document) -> Correction {
    match (document.kind, document.r#type, document.status) {
        (DocumentKind::Invoice, DocumentType::Template, _) => Correction::ChangeRecurringInvoice,
        (_, DocumentType::Template, _) => Correction::ManageTemplateInSevdesk,
        (_, _, Status::Draft) => Correction::EditOrDelete,
        (_, DocumentType::Reminder, _) => Correction::CorrectItsInvoice,
        (_, _, Status::Cancelled) => Correction::WriteNewInvoice,
        (DocumentKind::Order, ..) => Correction::RejectAndWriteNew,
        (DocumentKind::Invoice, _, Status::Open) => Correction::Cancel,
        (DocumentKind::Invoice, ..) if is_advance_or_partial(document) => Correction::TakePaymentsBackAndCancel,
        (DocumentKind::Invoice, ..) => Correction::Credit,
        _ if document.enshrined => Correction::OffsetByNewDocument,
        _ => Correction::ResetToDraft,
    }
}

pub fn may_edit(document: &Document) -> bool {
    document.status == Status::Draft && document.r#type != DocumentType::Template
}

/// sevDesk deletes a paused recurring invoice as it does a draft.
pub fn may_delete(document: &Document) -> bool {
    matches!(document.status, Status::Draft | Status::Inactive)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FinalizeRefusal {
    Template,
    RuleAllowsNoAdvances,
    /// Finalizing a draft without a number may fail in sevDesk, or give it a number that is taken.
    NoNumber,
    NoPositions,
    NegativeTotal,
}

/// sevDesk checks a draft only while finalizing it, and may lock it in the same step.
pub fn check_finalize(draft: &FullDocument) -> Result<(), FinalizeRefusal> {
    let document = &draft.document;
    match document.r#type {
        DocumentType::Reminder => Ok(()),
        DocumentType::Template => Err(FinalizeRefusal::Template),
        _ if is_advance_or_partial(document) && document.tax_rule.is_some_and(|rule| !rule.allows_advances()) => {
            Err(FinalizeRefusal::RuleAllowsNoAdvances)
        }
        _ if document.kind != DocumentKind::Invoice && document.number.is_none() => Err(FinalizeRefusal::NoNumber),
        _ if draft.positions.is_empty() => Err(FinalizeRefusal::NoPositions),
        _ if document.sums.gross < Money::ZERO => Err(FinalizeRefusal::NegativeTotal),
        _ => Ok(()),
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CancelRefusal<'a> {
    NotOpen,
    /// Cancelling would take the credited amount back twice.
    CreditedBy(&'a Document),
}

pub fn check_cancel<'a>(invoice: &Document, credits: &'a [Document]) -> Result<(), CancelRefusal<'a>> {
    if invoice.status != Status::Open || !invoice.is_claim() {
        return Err(CancelRefusal::NotOpen);
    }
    match credits.first() {
        Some(credit) => Err(CancelRefusal::CreditedBy(credit)),
        None => Ok(()),
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ResetRefusal<'a> {
    NoClaim,
    /// A reset may make sevDesk convert the document again, at today's exchange rate.
    ForeignCurrency,
    NoPayments,
    Enshrined,
    HasPayments,
    NotOpen,
    CreditedBy(&'a Document),
}

/// Whether all payments on the document may be taken back.
pub fn check_reset_to_open<'a>(document: &Document, credits: &'a [Document]) -> Result<(), ResetRefusal<'a>> {
    match document.status {
        _ if !document.is_claim() => Err(ResetRefusal::NoClaim),
        Status::Paid | Status::PartlyPaid if document.foreign.is_some() => Err(ResetRefusal::ForeignCurrency),
        Status::Paid | Status::PartlyPaid => check_uncredited(credits),
        _ => Err(ResetRefusal::NoPayments),
    }
}

pub fn check_reset_to_draft<'a>(document: &Document, credits: &'a [Document]) -> Result<(), ResetRefusal<'a>> {
    match document.status {
        _ if !document.is_claim() => Err(ResetRefusal::NoClaim),
        _ if document.enshrined => Err(ResetRefusal::Enshrined),
        Status::Open => check_uncredited(credits),
        Status::Paid | Status::PartlyPaid => Err(ResetRefusal::HasPayments),
        _ => Err(ResetRefusal::NotOpen),
    }
}

fn check_uncredited(credits: &[Document]) -> Result<(), ResetRefusal<'_>> {
    match credits.first() {
        Some(credit) => Err(ResetRefusal::CreditedBy(credit)),
        None => Ok(()),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EnshrineRefusal {
    Draft,
    Enshrined,
    Template,
}

pub fn check_enshrine(document: &Document) -> Result<(), EnshrineRefusal> {
    if document.r#type == DocumentType::Template {
        Err(EnshrineRefusal::Template)
    } else if document.status == Status::Draft {
        Err(EnshrineRefusal::Draft)
    } else if document.enshrined {
        Err(EnshrineRefusal::Enshrined)
    } else {
        Ok(())
    }
}

/// A voucher's number is the supplier's, and a reminder repeats that of its invoice.
pub fn deleting_leaves_gap(draft: &Document) -> bool {
    draft.number.is_some() && draft.kind != DocumentKind::Voucher && draft.r#type != DocumentType::Reminder
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::Status::{Cancelled, Draft, Open, Paid, PartlyPaid, Sent};
    use crate::books::TaxRule;
    use crate::books::sales::examples::{changed, contents, document, in_dollars};

    fn of(r#type: DocumentType, status: Status) -> Document {
        document(r#type, status, "119")
    }

    fn locked(r#type: DocumentType, status: Status) -> Document {
        Document { enshrined: true, ..of(r#type, status) }
    }

    #[test]
    fn each_state_has_its_correction() {
        for (document, expected) in [
            (of(Template, Draft), Correction::ChangeRecurringInvoice),
            (of(Invoice, Draft), Correction::EditOrDelete),
            (of(Reminder, Open), Correction::CorrectItsInvoice),
            (of(Invoice, Cancelled), Correction::WriteNewInvoice),
            (of(Offer, Sent), Correction::RejectAndWriteNew),
            (locked(Invoice, Open), Correction::Cancel),
            (of(Advance, Paid), Correction::TakePaymentsBackAndCancel),
            (of(Final, PartlyPaid), Correction::Credit),
            (locked(CreditNote, Open), Correction::OffsetByNewDocument),
            (of(Expense, Open), Correction::ResetToDraft),
        ] {
            assert_eq!(correction(&document), expected);
            assert_eq!(may_edit(&document), expected == Correction::EditOrDelete);
        }
    }

    #[test]
    fn a_draft_is_finalized_only_if_sevdesk_would_take_it() {
        let draft = |r#type, price| contents(r#type, Draft, &[(price, 0)]);
        let abroad = |r#type| changed(draft(r#type, "1"), |copy| copy.document.tax_rule = Some(TaxRule::EU_SERVICES));
        for (draft, expected) in [
            (abroad(Invoice), Ok(())),
            (contents(Reminder, Draft, &[]), Ok(())),
            (draft(Template, "1"), Err(FinalizeRefusal::Template)),
            (abroad(Advance), Err(FinalizeRefusal::RuleAllowsNoAdvances)),
            (draft(CreditNote, "1"), Err(FinalizeRefusal::NoNumber)),
            (contents(Invoice, Draft, &[]), Err(FinalizeRefusal::NoPositions)),
            (draft(Invoice, "-0.01"), Err(FinalizeRefusal::NegativeTotal)),
        ] {
            assert_eq!(check_finalize(&draft), expected);
        }
    }

    #[test]
    fn only_an_open_uncredited_invoice_is_cancelled() {
        let credits = [of(CreditNote, Draft)];
        for (invoice, credits, expected) in [
            (locked(Invoice, Open), &[][..], Ok(())),
            (of(Invoice, PartlyPaid), &[], Err(CancelRefusal::NotOpen)),
            (of(Reminder, Open), &[], Err(CancelRefusal::NotOpen)),
            (of(Invoice, Open), &credits, Err(CancelRefusal::CreditedBy(&credits[0]))),
        ] {
            assert_eq!(check_cancel(&invoice, credits), expected);
        }
    }

    #[test]
    fn a_reset_goes_back_one_step() {
        use ResetRefusal::*;
        let credits = [of(CreditNote, Open)];
        let credited = Err(CreditedBy(&credits[0]));
        for (document, credits, to_open, to_draft) in [
            (of(Invoice, Open), &[][..], Err(NoPayments), Ok(())),
            (of(Invoice, PartlyPaid), &[], Ok(()), Err(HasPayments)),
            (locked(Invoice, Paid), &[], Ok(()), Err(Enshrined)),
            (in_dollars(of(Expense, Paid)), &[], Err(ForeignCurrency), Err(HasPayments)),
            (of(Invoice, Cancelled), &[], Err(NoPayments), Err(NotOpen)),
            (of(Reminder, Open), &[], Err(NoClaim), Err(NoClaim)),
            (of(Invoice, Paid), &credits, credited, Err(HasPayments)),
            (of(Invoice, Open), &credits, Err(NoPayments), credited),
        ] {
            assert_eq!(check_reset_to_open(&document, credits), to_open);
            assert_eq!(check_reset_to_draft(&document, credits), to_draft);
        }
    }

    #[test]
    fn only_a_finished_document_is_enshrined_and_only_once() {
        for (document, expected) in [
            (of(Invoice, Paid), Ok(())),
            (of(Invoice, Draft), Err(EnshrineRefusal::Draft)),
            (locked(Invoice, Open), Err(EnshrineRefusal::Enshrined)),
            (of(Template, Open), Err(EnshrineRefusal::Template)),
        ] {
            assert_eq!(check_enshrine(&document), expected);
        }
    }
}
