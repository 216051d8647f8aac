//! Decides whether a payment may be booked on a document.

use crate::books::doubt::OpenAmountDoubt;
use crate::books::{Document, DocumentKind, DocumentType, Money, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnpayableReason {
    /// A payment on a reminder leaves its invoice open.
    Reminder,
    Template,
    /// Only a voucher draft is finalized along with its payment.
    Draft,
    NothingOpen,
    Uncertain(OpenAmountDoubt),
}

pub fn check_payable(document: &Document) -> Result<(), UnpayableReason> {
    match (document.r#type, document.status) {
        (DocumentType::Reminder, _) => Err(UnpayableReason::Reminder),
        (DocumentType::Template, _) => Err(UnpayableReason::Template),
        (_, Status::Draft) if document.kind != DocumentKind::Voucher => Err(UnpayableReason::Draft),
        _ if document.payable_amount() <= Money::ZERO => Err(UnpayableReason::NothingOpen),
        _ => blocking_doubt(document).map_or(Ok(()), |doubt| Err(UnpayableReason::Uncertain(doubt))),
    }
}

/// Earlier payments on a foreign document are taken as euros, which is how they are booked from here. A document holds
/// only one doubt, so that one can hide the others.
fn blocking_doubt(document: &Document) -> Option<OpenAmountDoubt> {
    match document.doubt? {
        OpenAmountDoubt::PaymentCurrency if document.paid.is_zero() => Some(OpenAmountDoubt::PaidAmountMissing),
        OpenAmountDoubt::PaymentCurrency if document.r#type != DocumentType::Final => None,
        doubt => Some(doubt),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{document, euros, expense, foreign, invoice};

    #[test]
    fn only_a_known_open_amount_can_be_paid() {
        use UnpayableReason::*;
        let partly_paid = |paid| Document {
            status: Status::PartlyPaid,
            paid: euros(paid),
            doubt: Some(OpenAmountDoubt::PaymentCurrency),
            ..foreign(invoice(1, "119"), "130")
        };
        for (document, expected) in [
            (invoice(1, "119"), Ok(())),
            (expense(1, "-119"), Ok(())),
            (Document { status: Status::Draft, ..expense(1, "119") }, Ok(())),
            (Document { status: Status::Draft, ..invoice(1, "119") }, Err(Draft)),
            (Document { status: Status::Paid, ..invoice(1, "119") }, Err(NothingOpen)),
            (Document { status: Status::Cancelled, ..invoice(1, "119") }, Err(NothingOpen)),
            (document(1, DocumentType::Reminder, "0"), Err(Reminder)),
            (document(1, DocumentType::Template, "119"), Err(Template)),
            (foreign(invoice(1, "119"), "130"), Ok(())),
            (partly_paid("50"), Ok(())),
            (partly_paid("125"), Err(NothingOpen)),
            (partly_paid("0"), Err(Uncertain(OpenAmountDoubt::PaidAmountMissing))),
            (
                Document { doubt: Some(OpenAmountDoubt::Advances), ..invoice(1, "119") },
                Err(Uncertain(OpenAmountDoubt::Advances)),
            ),
        ] {
            assert_eq!(check_payable(&document), expected, "{document:?}");
        }
    }
}
