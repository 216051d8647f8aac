//! Which days sevDesk accepts on a sales document.

use crate::books::doubt::is_finished_advance_or_partial;
use crate::books::{Day, Document, DocumentType};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateProblem {
    EndsBeforeItStarts {
        from: Day,
        until: Day,
    },
    StartsAfterInvoiceDay {
        from: Day,
        invoice_day: Day,
    },
    PeriodThatInvoiceLacks,
    /// A credit note's period is missing, or ends before that of its invoice.
    EndsBeforeInvoicePeriod {
        invoice_until: Day,
    },
    FinalBeforeAdvance {
        advance_day: Day,
    },
}

/// Only an advance may bill a service that has not begun. A period may end after the invoice's day.
pub fn check(document: &Document) -> Result<(), DateProblem> {
    let Some(from) = document.service_from else { return Ok(()) };
    if let Some(until) = document.service_until
        && until < from
    {
        return Err(DateProblem::EndsBeforeItStarts { from, until });
    }
    match document.day {
        Some(invoice_day) if from > invoice_day && bills_begun_service(document) => {
            Err(DateProblem::StartsAfterInvoiceDay { from, invoice_day })
        }
        _ => Ok(()),
    }
}

fn bills_begun_service(document: &Document) -> bool {
    matches!(document.r#type, DocumentType::Invoice | DocumentType::Partial | DocumentType::Final)
}

/// A credit note has a period exactly if its invoice has one.
pub fn check_credit(credit: &Document, invoice: &Document) -> Result<(), DateProblem> {
    match (credit.service_until, invoice.service_until) {
        (None, None) => Ok(()),
        (Some(_), None) => Err(DateProblem::PeriodThatInvoiceLacks),
        (Some(until), Some(invoice_until)) if until >= invoice_until => Ok(()),
        (_, Some(invoice_until)) => Err(DateProblem::EndsBeforeInvoicePeriod { invoice_until }),
    }
}

/// Whether a final invoice may bear this day.
pub fn check_final(day: Day, invoices_of_order: &[Document]) -> Result<(), DateProblem> {
    let advances = invoices_of_order.iter().filter(|invoice| is_finished_advance_or_partial(invoice));
    match advances.filter_map(|advance| advance.day).max() {
        Some(advance_day) if day < advance_day => Err(DateProblem::FinalBeforeAdvance { advance_day }),
        _ => Ok(()),
    }
}

/// The first service day of a draft whose day changes.
///
/// A single service day that equals the draft's day is the default, which nobody chose. It moves back with that day,
/// because sevDesk would refuse it otherwise.
pub fn service_day_after_redating(draft: &Document, new_day: Day) -> Option<Day> {
    let is_default = draft.service_from == draft.day && draft.service_until.is_none();
    if is_default && bills_begun_service(draft) {
        draft.service_from.map(|from| from.min(new_day))
    } else {
        draft.service_from
    }
}

#[cfg(test)]
mod tests {
    use super::DateProblem::*;
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::Status;
    use crate::books::sales::examples::{document, june};

    /// It is dated 10 June.
    fn serving(r#type: DocumentType, from: u8, until: Option<u8>) -> Document {
        let blank = document(r#type, Status::Draft, "119");
        Document { service_from: Some(june(from)), service_until: until.map(june), ..blank }
    }

    #[test]
    fn only_an_advance_bills_a_service_that_has_not_begun() {
        let too_late = Err(StartsAfterInvoiceDay { from: june(11), invoice_day: june(10) });
        for (r#type, from, until, expected) in [
            (Invoice, 10, None, Ok(())),
            (Invoice, 1, Some(30), Ok(())),
            (Invoice, 11, None, too_late),
            (Partial, 11, None, too_late),
            (Final, 11, Some(30), too_late),
            (Advance, 11, Some(30), Ok(())),
            (CreditNote, 11, None, Ok(())),
            (Advance, 5, Some(4), Err(EndsBeforeItStarts { from: june(5), until: june(4) })),
        ] {
            assert_eq!(check(&serving(r#type, from, until)), expected, "{type:?} from {from}");
        }
    }

    #[test]
    fn a_credit_note_has_a_period_exactly_if_its_invoice_has() {
        let too_short = Err(EndsBeforeInvoicePeriod { invoice_until: june(20) });
        for (credit_until, invoice_until, expected) in [
            (None, None, Ok(())),
            (Some(20), None, Err(PeriodThatInvoiceLacks)),
            (None, Some(20), too_short),
            (Some(19), Some(20), too_short),
            (Some(20), Some(20), Ok(())),
            (Some(21), Some(20), Ok(())),
        ] {
            let verdict = check_credit(&serving(CreditNote, 1, credit_until), &serving(Invoice, 1, invoice_until));
            assert_eq!(verdict, expected, "{credit_until:?} on {invoice_until:?}");
        }
    }

    #[test]
    fn a_final_invoice_is_not_dated_before_its_advances() {
        let too_early = Err(FinalBeforeAdvance { advance_day: june(10) });
        for (r#type, status, day, expected) in [
            (Advance, Status::Paid, 10, Ok(())),
            (Advance, Status::Paid, 9, too_early),
            (Partial, Status::Open, 9, too_early),
            (Advance, Status::Cancelled, 9, Ok(())),
        ] {
            assert_eq!(check_final(june(day), &[document(r#type, status, "119")]), expected, "{status:?} {day}");
        }
    }

    #[test]
    fn only_the_default_service_day_moves_back_with_the_invoice_day() {
        for (r#type, from, until, new_day, expected) in [
            (Invoice, 10, None, 3, 3),
            (Invoice, 10, None, 20, 10),
            (Invoice, 8, None, 3, 8),
            (Invoice, 10, Some(30), 3, 10),
            (Advance, 10, None, 3, 10),
        ] {
            assert_eq!(service_day_after_redating(&serving(r#type, from, until), june(new_day)), Some(june(expected)));
        }
    }
}
