//! Which documents take a payment.

use crate::books::doubt::Doubt;
use crate::books::{Document, DocumentKind, DocumentType, Money, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unpayable {
    /// A payment on a reminder leaves its invoice open.
    Reminder,
    Template,
    /// Only a voucher draft is finalized along with its payment.
    Draft,
    NothingOpen,
    /// It is not known which currency a payment settles.
    ForeignCurrency,
    Uncertain(Doubt),
}

pub fn check_payable(document: &Document) -> Result<(), Unpayable> {
    match (document.r#type, document.status) {
        (DocumentType::Reminder, _) => Err(Unpayable::Reminder),
        (DocumentType::Template, _) => Err(Unpayable::Template),
        (_, Status::Draft) if document.kind != DocumentKind::Voucher => Err(Unpayable::Draft),
        _ if document.payable() <= Money::ZERO => Err(Unpayable::NothingOpen),
        _ if document.foreign.is_some() => Err(Unpayable::ForeignCurrency),
        _ => document.doubt.map_or(Ok(()), |doubt| Err(Unpayable::Uncertain(doubt))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::samples::{document, expense, invoice};
    use crate::books::{Foreign, Sums};

    #[test]
    fn only_a_certain_open_amount_in_euros_can_be_paid() {
        use Unpayable::*;
        let dollars = Some(Foreign { currency: "USD".to_owned(), sums: Sums::default() });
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
            (Document { doubt: Some(Doubt::Advances), ..invoice(1, "119") }, Err(Uncertain(Doubt::Advances))),
        ] {
            assert_eq!(check_payable(&document), expected, "{document:?}");
        }
    }
}
