//! The numbers of the vouchers that are made from a bank transaction. Each holds the transaction's id, so that a later
//! call finds the voucher of an earlier one.

use crate::books::{Document, DocumentKind, TransactionId};

/// The voucher's receipt is self-made (an Eigenbeleg).
const SELF_MADE: &str = "EB-";
/// The voucher has a real receipt, whose number is not known.
const WITH_RECEIPT: &str = "BANK-";
/// A number such as `EB-17` is somebody's own way of counting.
const MIN_ID_LENGTH: usize = 6;

pub fn of(transaction: TransactionId, is_self_made: bool) -> String {
    format!("{}{transaction:0>MIN_ID_LENGTH$}", if is_self_made { SELF_MADE } else { WITH_RECEIPT })
}

/// A receipt or a transaction takes one voucher for each tax rule. `serial` counts them from 1.
pub fn with_serial(number: &str, serial: usize) -> String {
    if serial == 1 { number.to_owned() } else { format!("{number}-{serial}") }
}

pub fn transaction_of(voucher: &Document) -> Option<TransactionId> {
    let number = voucher.number.as_deref().filter(|_| voucher.kind == DocumentKind::Voucher)?;
    let rest = number.strip_prefix(SELF_MADE).or_else(|| number.strip_prefix(WITH_RECEIPT))?;
    rest.split('-').next().filter(|id| id.len() >= MIN_ID_LENGTH)?.parse().ok().map(TransactionId)
}

pub fn is_self_made(voucher: &Document) -> bool {
    transaction_of(voucher).is_some() && voucher.number.as_ref().is_some_and(|number| number.starts_with(SELF_MADE))
}

/// The number that a self-made voucher takes once it has a real receipt.
pub fn with_real_receipt(voucher: &Document) -> Option<String> {
    Some(voucher.number.as_ref().filter(|_| is_self_made(voucher))?.replacen(SELF_MADE, WITH_RECEIPT, 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::voucher::examples::voucher_on;

    #[test]
    fn a_number_leads_back_to_its_transaction() {
        for (number, transaction, self_made) in [
            (of(TransactionId(1_900_000_002), true), Some(1_900_000_002), true),
            (with_serial(&of(TransactionId(77), false), 2), Some(77), false),
            ("EB-17".to_owned(), None, false),
            ("EB-2026-11".to_owned(), None, false),
        ] {
            let voucher = Document { number: Some(number), ..voucher_on(9, &[]).document };
            assert_eq!((transaction_of(&voucher).map(|id| id.0), is_self_made(&voucher)), (transaction, self_made));
        }
    }
}
