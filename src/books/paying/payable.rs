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
    /// It is not known which currency a payment settles.
    ForeignCurrency,
    Uncertain(OpenAmountDoubt),
}

pub fn check_payable(document: &Document) -> Result<(), UnpayableReason> {
    match (document.r#type, document.status) {
        (DocumentType::Reminder, _) => Err(UnpayableReason::Reminder),
        (DocumentType::Template, _) => Err(UnpayableReason::Template),
        (_, Status::Draft) if document.kind != DocumentKind::Voucher => Err(UnpayableReason::Draft),
        _ if document.payable_amount() <= Money::ZERO => Err(UnpayableReason::NothingOpen),
        _ if document.foreign.is_some() => Err(UnpayableReason::ForeignCurrency),
        _ => document.doubt.map_or(Ok(()), |doubt| Err(UnpayableReason::Uncertain(doubt))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{document, expense, invoice};
    use crate::books::{ForeignSums, Sums};

    #[test]
    fn only_a_certain_open_amount_in_euros_can_be_paid() {
        use UnpayableReason::*;
        let dollars = Some(ForeignSums::new(crate::books::sales::examples::dollar(), Sums::default()));
        for (document, expected) in [
            (invoice(1, "119"), Ok(())),
            (expense(1, "-119"), Ok(())),
            (Document { status: Status::Draft, ..expense(1, "119") }, Ok(())),
            (Document { status: Status::Draft, ..invoice(1, "119") }, Err(Draft)),
            (Document { status: Status::Paid, ..invoice(1, "119") }, Err(NothingOpen)),
            (Document { status: Status::Cancelled, ..invoice(1, "119") }, Err(NothingOpen)),
            (document(1, DocumentType::Reminder, "0"), Err(Reminder)),
            (document(1, DocumentType::Template, "119"), Err(Template)),
            (Document { foreign: dollars, ..invoice(1, "119") }, Err(ForeignCurrency)),
            (
                Document { doubt: Some(OpenAmountDoubt::Advances), ..invoice(1, "119") },
                Err(Uncertain(OpenAmountDoubt::Advances)),
            ),
        ] {
            assert_eq!(check_payable(&document), expected, "{document:?}");
        }
    }
}
