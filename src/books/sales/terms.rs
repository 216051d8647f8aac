//! When an invoice falls due, and its early-payment discount (Skonto).

use rust_decimal::Decimal;

use crate::books::{Document, Skonto};

const USUAL_DAYS_TO_PAY: i32 = 14;

pub fn days_to_pay(of_contact: Option<i32>, of_company: Option<i32>) -> i32 {
    of_contact.or(of_company).unwrap_or(USUAL_DAYS_TO_PAY)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkontoRefusal {
    LongerThanTerm,
    NeedsPercentAndDays,
}

/// The invoice's Skonto with its percentage or days changed. Zero percent removes it.
pub fn skonto(
    invoice: &Document,
    percent: Option<Decimal>,
    days: Option<i32>,
) -> Result<Option<Skonto>, SkontoRefusal> {
    let percent = percent.or(invoice.skonto.map(|skonto| skonto.percent));
    let days = days.or(invoice.skonto.map(|skonto| skonto.days));
    match (percent, days) {
        (None, None) => Ok(None),
        (Some(percent), _) if percent.is_zero() => Ok(None),
        (Some(_), Some(days)) if invoice.days_to_pay().is_some_and(|term| days > term) => {
            Err(SkontoRefusal::LongerThanTerm)
        }
        (Some(percent), Some(days)) => Ok(Some(Skonto { percent, days })),
        _ => Err(SkontoRefusal::NeedsPercentAndDays),
    }
}

#[cfg(test)]
mod tests {
    use super::SkontoRefusal::*;
    use super::*;
    use crate::books::sales::examples::{document, june};
    use crate::books::{DocumentType, Status};

    #[test]
    fn the_contacts_term_comes_before_the_companys() {
        let terms = [(Some(30), Some(21)), (None, Some(21)), (None, None)];
        assert_eq!(terms.map(|(contact, company)| days_to_pay(contact, company)), [30, 21, 14]);
    }

    #[test]
    fn skonto_is_whole_and_ends_within_the_term() {
        let of = |(percent, days): (u8, i32)| Skonto { percent: percent.into(), days };
        for (before, percent, days, expected) in [
            (None, None, None, Ok(None)),
            (None, Some(2), Some(14), Ok(Some((2, 14)))),
            (None, Some(2), Some(15), Err(LongerThanTerm)),
            (None, Some(2), None, Err(NeedsPercentAndDays)),
            (None, None, Some(7), Err(NeedsPercentAndDays)),
            (Some((2, 7)), Some(3), None, Ok(Some((3, 7)))),
            (Some((2, 7)), Some(0), None, Ok(None)),
            (Some((2, 20)), None, None, Err(LongerThanTerm)),
        ] {
            let draft = document(DocumentType::Invoice, Status::Draft, "119");
            let draft = Document { due: Some(june(24)), skonto: before.map(of), ..draft };
            assert_eq!(skonto(&draft, percent.map(Decimal::from), days), expected.map(|terms| terms.map(of)));
        }
    }
}
