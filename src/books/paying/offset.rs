//! The rules for offsetting a credit note against its invoice. sevDesk has no request for that, so the same amount is
//! booked on both, on an offline account whose balance then stays as it was.

use super::{UnpayableReason, check_payable};
use crate::books::{BankAccount, BankAccountKind, Day, Document, DocumentKind, Money, Payment};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OffsetProblem {
    Unpayable(DocumentKind, UnpayableReason),
    /// sevDesk may close one of the two and not the other, or leave both partly paid.
    ForeignCurrency,
    InTheFuture,
    BeforeDocuments {
        earliest: Day,
    },
}

/// Returns the smaller of the two open amounts.
pub fn amount(note: &Document, invoice: &Document, day: Day, today: Day) -> Result<Money, OffsetProblem> {
    for document in [note, invoice] {
        check_payable(document).map_err(|reason| OffsetProblem::Unpayable(document.kind, reason))?;
    }
    match note.day.max(invoice.day) {
        _ if note.foreign.is_some() || invoice.foreign.is_some() => Err(OffsetProblem::ForeignCurrency),
        _ if day > today => Err(OffsetProblem::InTheFuture),
        Some(earliest) if day < earliest => Err(OffsetProblem::BeforeDocuments { earliest }),
        _ => Ok(note.payable_amount().min(invoice.payable_amount())),
    }
}

/// A bank account takes no booking without a transaction, and a cash book must show only cash that moved.
pub fn is_usable_account(account: &BankAccount) -> bool {
    account.active && account.is_in_euros() && account.kind == BankAccountKind::Offline
}

/// The refunds that may be the first half of an offset whose second half is missing. Such a half has left a rest on the
/// credit note only if it was all that is open on the invoice.
pub fn possible_first_halves<'a>(note: &Document, invoice: &Document, log: &'a [Payment]) -> Vec<&'a Payment> {
    let is_half = |payment: &&Payment| payment.document == Some(note.key()) && -payment.amount == invoice.open_amount();
    log.iter().filter(is_half).collect()
}

/// What was offset between this credit note and its invoice: the same amount on both, on one day.
pub fn booked_amount(note: &Document, log: &[Payment]) -> Money {
    let has_other_half = |refund: &&Payment| {
        log.iter().any(|paid| (paid.document, paid.date, paid.amount) == (note.origin, refund.date, -refund.amount))
    };
    let refunds = log.iter().filter(|payment| payment.document == Some(note.key()) && note.origin.is_some());
    refunds.filter(has_other_half).map(|refund| -refund.amount).sum()
}

#[cfg(test)]
mod tests {
    use super::OffsetProblem::*;
    use super::*;
    use crate::books::paying::examples::{day, document, euros, foreign, invoice};
    use crate::books::{DocumentType, Status};

    #[test]
    fn the_smaller_open_amount_is_offset_between_the_documents_and_today() {
        let note = |gross| Document { day: Some(day("2026-06-05")), ..document(2, DocumentType::CreditNote, gross) };
        let paid = |status, paid, document| Document { status, paid: euros(paid), ..document };
        let whole = || invoice(1, "1190");
        for (note, invoice, on, expected) in [
            (note("238"), whole(), "2026-06-05", Ok("238")),
            (note("1190"), paid(Status::PartlyPaid, "400", whole()), "2026-06-10", Ok("790")),
            (paid(Status::PartlyPaid, "38", note("238")), whole(), "2026-06-10", Ok("200")),
            (note("238"), whole(), "2026-06-11", Err(InTheFuture)),
            (note("238"), whole(), "2026-06-04", Err(BeforeDocuments { earliest: day("2026-06-05") })),
            (foreign(note("238"), "250"), foreign(whole(), "1250"), "2026-06-10", Err(ForeignCurrency)),
            (
                note("238"),
                paid(Status::Paid, "1190", whole()),
                "2026-06-10",
                Err(Unpayable(DocumentKind::Invoice, UnpayableReason::NothingOpen)),
            ),
        ] {
            assert_eq!(amount(&note, &invoice, day(on), day("2026-06-10")), expected.map(euros), "{on}");
        }
    }
}
