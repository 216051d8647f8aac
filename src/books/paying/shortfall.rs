//! What it means when a document is closed with less than its total.
//!
//! Matching and the reports recognise Skonto (an early-payment discount) by its size, with `has_size_of_skonto`. The
//! preview of a booking compares it with the document's terms, with `terms_allow_skonto` and `is_agreed_skonto`.

use rust_decimal::Decimal;

use crate::books::{Day, Document, DocumentKind, DocumentType, Money};

/// No early-payment discount or fee is a larger share of a document's total. sevDesk itself would write off any amount.
pub const MAX_WRITE_OFF_PERCENT: u8 = 20;
pub const USUAL_SKONTO_PERCENTS: [u8; 2] = [2, 3];

/// How the reports treat a rest that was written off. They go by its size, as sevDesk does not record the reason.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WriteOffTreatment {
    Skonto,
    /// It lowers neither the taxable amount nor the tax, and makes the report incomplete.
    UnexplainedOnSale,
    /// It lowers the input VAT, and makes the report incomplete.
    UnexplainedOnPurchase,
    /// The document is in a foreign currency. It counts with the euros that moved, and lowers no tax that was billed.
    ExchangeRate,
}

/// All that is to be paid on the document, without a sign and without what its advances billed.
pub fn claim_total(document: &Document) -> Money {
    (document.sums.gross - document.billed_before).abs()
}

/// Whether `shortfall` is the document's agreed percentage of `total`, or a usual one, to the cent. The day of the
/// payment is not looked at. Payers round a part of a cent either way. Both amounts are positive.
pub fn has_size_of_skonto(document: &Document, total: Money, shortfall: Money) -> bool {
    let agreed = document.skonto.map(|skonto| skonto.percent);
    let mut percents = agreed.into_iter().chain(USUAL_SKONTO_PERCENTS.map(Decimal::from));
    shortfall > Money::ZERO && percents.any(|percent| is_percent_of(total, percent, shortfall))
}

fn is_percent_of(total: Money, percent: Decimal, amount: Money) -> bool {
    let exact = total.decimal() * percent / Decimal::ONE_HUNDRED;
    (amount.decimal() - exact).abs() < Decimal::new(1, 2)
}

/// Whether the document's terms allow a discount of this size on this day. Few vouchers record their supplier's
/// terms, so any discount on one without them is accepted.
pub fn terms_allow_skonto(document: &Document, shortfall: Money, paid_on: Day) -> bool {
    let Some((skonto, day)) = document.skonto.zip(document.day) else { return document.kind == DocumentKind::Voucher };
    let total = claim_total(document);
    let is_small_enough = shortfall <= total.percent(skonto.percent) || is_percent_of(total, skonto.percent, shortfall);
    is_small_enough && paid_on <= day.plus_days(skonto.days)
}

/// Whether `shortfall` is exactly the agreed discount, taken within its term.
pub fn is_agreed_skonto(document: &Document, shortfall: Money, paid_on: Day) -> bool {
    document.skonto.is_some_and(|skonto| is_percent_of(claim_total(document), skonto.percent, shortfall))
        && shortfall > Money::ZERO
        && terms_allow_skonto(document, shortfall, paid_on)
}

/// What finished credit notes still owe the customer, who may have deducted it from a payment.
pub fn unrefunded_total(credit_notes: &[Document]) -> Money {
    credit_notes.iter().map(Document::open_amount).sum()
}

/// `offset` is what credit notes have settled of the document. Skonto may be taken on the rest.
pub fn write_off_in_reports(document: &Document, shortfall: Money, offset: Money) -> WriteOffTreatment {
    // The reports do not read the positions in which a voucher keeps its terms.
    let as_read =
        Document { skonto: document.skonto.filter(|_| document.kind != DocumentKind::Voucher), ..document.clone() };
    // An exchange rate can move by 2 % or 3 % too, so a foreign document needs agreed terms.
    let may_be_skonto = document.foreign.is_none() || as_read.skonto.is_some();
    let owed = [claim_total(document), claim_total(document) - offset];
    if may_be_skonto && owed.into_iter().any(|owed| has_size_of_skonto(&as_read, owed, shortfall)) {
        WriteOffTreatment::Skonto
    } else if document.foreign.is_some() {
        WriteOffTreatment::ExchangeRate
    } else if matches!(document.r#type, DocumentType::Expense | DocumentType::Commission) {
        WriteOffTreatment::UnexplainedOnPurchase
    } else {
        WriteOffTreatment::UnexplainedOnSale
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{day, document, euros, expense, foreign, invoice, with_skonto};

    #[test]
    fn only_the_agreed_or_a_usual_percentage_is_skonto() {
        use WriteOffTreatment::*;
        let final_invoice = Document { billed_before: euros("1190"), ..document(1, DocumentType::Final, "2380") };
        for (document, shortfall, expected) in [
            (invoice(1, "1190"), "23.80", Skonto),
            (invoice(1, "1190"), "35.70", Skonto),
            (invoice(1, "1190"), "23.81", UnexplainedOnSale),
            (invoice(1, "1190"), "40.00", UnexplainedOnSale),
            (invoice(1, "1190"), "59.50", UnexplainedOnSale),
            (with_skonto(invoice(1, "1190"), "5"), "59.50", Skonto),
            (with_skonto(invoice(1, "1190"), "5"), "23.80", Skonto),
            (with_skonto(invoice(1, "1190"), "0"), "0.00", UnexplainedOnSale),
            // 2 % is 2.4690.
            (invoice(1, "123.45"), "2.46", Skonto),
            (invoice(1, "123.45"), "2.47", Skonto),
            (invoice(1, "123.45"), "2.48", UnexplainedOnSale),
            (final_invoice, "23.80", Skonto),
            (foreign(invoice(1, "1190"), "1300"), "23.80", ExchangeRate),
            (with_skonto(foreign(invoice(1, "1190"), "1300"), "2"), "23.80", Skonto),
            (expense(1, "119"), "3.57", Skonto),
            (expense(1, "-119"), "3.57", Skonto),
            (expense(1, "119"), "4.00", UnexplainedOnPurchase),
            (document(1, DocumentType::Commission, "119"), "4.00", UnexplainedOnPurchase),
            (document(1, DocumentType::CreditNote, "119"), "4.00", UnexplainedOnSale),
        ] {
            let found = write_off_in_reports(&document, euros(shortfall), Money::ZERO);
            assert_eq!(found, expected, "{shortfall} of {}", document.sums.gross);
        }
    }

    #[test]
    fn skonto_is_granted_up_to_its_size_and_term() {
        let agreed = with_skonto(invoice(1, "1190"), "2");
        for (document, shortfall, paid_on, is_granted) in [
            (&agreed, "23.80", "2026-06-11", true),
            (&agreed, "23.80", "2026-06-12", false),
            (&agreed, "20.00", "2026-06-02", true),
            (&agreed, "23.81", "2026-06-02", false),
            // 2 % is 2.4620.
            (&with_skonto(invoice(1, "123.10"), "2"), "2.47", "2026-06-02", true),
            (&invoice(1, "1190"), "23.80", "2026-06-02", false),
            (&expense(1, "1190"), "23.80", "2026-08-02", true),
        ] {
            assert_eq!(
                terms_allow_skonto(document, euros(shortfall), day(paid_on)),
                is_granted,
                "{shortfall} {paid_on}"
            );
        }
    }
}
