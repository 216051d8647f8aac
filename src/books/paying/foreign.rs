//! What is particular to paying a document in a foreign currency.
//!
//! The amount that is booked is always the euros that moved, so the account's balance is right. sevDesk compares that
//! number either with the document's euros or with its foreign total, and nobody knows with which.

use crate::books::{Document, Money};

/// How a booking goes wrong if sevDesk compares it with the foreign total.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettlementRisk {
    StaysPartlyPaid,
    ClosesEarly,
}

/// `open_afterwards` is what the booking is meant to leave open, in euros. It does not hold for a write-off, which
/// closes the document in either currency.
pub fn settlement_risk(document: &Document, amount: Money, open_afterwards: Money) -> Option<SettlementRisk> {
    let reaches_total = booked_in_all(document, amount) >= foreign_total_as_euros(document)?;
    match (open_afterwards.is_zero(), reaches_total) {
        (true, false) => Some(SettlementRisk::StaysPartlyPaid),
        (false, true) => Some(SettlementRisk::ClosesEarly),
        _ => None,
    }
}

/// Whether the payments would come to the very number of the foreign total, which suggests that they are no euros.
pub fn adds_up_to_foreign_total(document: &Document, amount: Money) -> bool {
    foreign_total_as_euros(document) == Some(booked_in_all(document, amount))
}

/// Converts euros at the document's rate. It is `None` for a document in euros.
pub fn in_own_currency(document: &Document, euros: Money) -> Option<Money> {
    document.foreign.map(|foreign| foreign.sums.gross.scaled(euros, document.sums.gross))
}

fn booked_in_all(document: &Document, amount: Money) -> Money {
    document.as_payment(document.paid) + amount
}

fn foreign_total_as_euros(document: &Document) -> Option<Money> {
    document.foreign.map(|foreign| Money::round(foreign.sums.gross.abs().decimal()))
}

#[cfg(test)]
mod tests {
    use super::SettlementRisk::*;
    use super::*;
    use crate::books::paying::examples::{euros, expense, foreign, invoice};

    #[test]
    fn a_booking_is_at_risk_where_the_two_totals_disagree_about_it() {
        let (weak, strong) = (foreign(invoice(1, "920"), "1000"), foreign(invoice(1, "1170"), "1000"));
        for (document, amount, open_afterwards, expected) in [
            (&invoice(1, "920"), "920", "0", None),
            (&weak, "920", "0", Some(StaysPartlyPaid)),
            (&weak, "1010", "0", None),
            (&weak, "400", "520", None),
            (&foreign(expense(1, "-920"), "-1000"), "920", "0", Some(StaysPartlyPaid)),
            (&strong, "1170", "0", None),
            (&strong, "1000", "170", Some(ClosesEarly)),
            (&Document { paid: euros("600"), ..strong.clone() }, "450", "120", Some(ClosesEarly)),
        ] {
            assert_eq!(settlement_risk(document, euros(amount), euros(open_afterwards)), expected, "{amount}");
        }
    }
}
