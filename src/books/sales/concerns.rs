//! What is likely wrong with a draft, though sevDesk would accept it.

use crate::books::{Country, Day, Document, FullDocument, TaxRule, vat_id};

const MAX_DAYS_AHEAD: i32 = 31;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Concern {
    IncompleteAddress,
    DomesticRuleAbroad,
    ZeroRateOnTaxableSale,
    VatOnIntraEuSupply,
    NoCustomerVatId,
    InvalidCustomerVatId,
    FarInTheFuture,
    OverdueFromTheStart,
    MarkupInPosition,
    SeveralDiscounts,
}

pub fn needs_customer_vat_id(document: &Document) -> bool {
    document.tax_rule.is_some_and(TaxRule::needs_customer_vat_id)
}

/// `customer_vat_id` matters only if `needs_customer_vat_id`.
pub fn find(draft: &FullDocument, customer_vat_id: Option<&str>, today: Day) -> Vec<Concern> {
    let document = &draft.document;
    let is_taxed_here = document.tax_rule == Some(TaxRule::DOMESTIC);
    let is_abroad = document.country_id.is_some_and(|country| country != Country::GERMANY);
    let has_zero_rate = draft.positions.iter().any(|position| position.tax_rate.is_zero());
    let is_intra_eu_supply = document.tax_rule == Some(TaxRule::INTRA_EU_SUPPLY);
    let mut printed = draft.positions.iter().flat_map(|position| [&position.name, &position.text]).flatten();
    let checks = [
        (
            Concern::IncompleteAddress,
            !document.address.as_ref().is_some_and(|address| is_postal_address(address.reveal())),
        ),
        (Concern::DomesticRuleAbroad, is_taxed_here && is_abroad),
        (Concern::ZeroRateOnTaxableSale, is_taxed_here && has_zero_rate),
        (Concern::VatOnIntraEuSupply, is_intra_eu_supply && !document.sums.tax.is_zero()),
        (Concern::NoCustomerVatId, needs_customer_vat_id(document) && customer_vat_id.is_none()),
        (Concern::InvalidCustomerVatId, customer_vat_id.is_some_and(|id| vat_id::eu_state(id).is_none())),
        (Concern::FarInTheFuture, document.day.is_some_and(|day| day.days_since(today) > MAX_DAYS_AHEAD)),
        (Concern::OverdueFromTheStart, document.due.is_some_and(|due| due < today)),
        (Concern::MarkupInPosition, printed.any(|text| looks_like_markup(text))),
        (Concern::SeveralDiscounts, draft.discounts.len() > 1),
    ];
    checks.into_iter().filter_map(|(concern, applies)| applies.then_some(concern)).collect()
}

/// An address counts as complete if a line below the name holds a digit, as a house number or a postcode does.
fn is_postal_address(address: &str) -> bool {
    address.lines().skip(1).any(|line| line.contains(char::is_numeric))
}

fn looks_like_markup(text: &str) -> bool {
    text.split('<').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c)))
}

#[cfg(test)]
mod tests {
    use super::Concern::*;
    use super::*;
    use crate::books::sales::examples::{contents, june};
    use crate::books::{Discount, DocumentType, ReferenceId, Status};

    type Edit = fn(&mut FullDocument);

    #[test]
    fn each_concern_has_its_cause() {
        fn discount() -> Discount {
            Discount { id: None, text: None, value: 1.into(), is_percentage: true, is_surcharge: false }
        }
        let cases: [(Edit, &[Concern]); 12] = [
            (|_| {}, &[]),
            (|draft| draft.document.address = Some("Studio 54\nMusterstadt".into()), &[IncompleteAddress]),
            (|draft| draft.document.country_id = Some(ReferenceId(3)), &[DomesticRuleAbroad]),
            (|draft| draft.positions[0].tax_rate = 0.into(), &[ZeroRateOnTaxableSale]),
            (|draft| draft.document.tax_rule = Some(TaxRule::INTRA_EU_SUPPLY), &[VatOnIntraEuSupply, NoCustomerVatId]),
            (|draft| draft.document.day = Some(june(10).plus_days(31)), &[]),
            (|draft| draft.document.day = Some(june(10).plus_days(32)), &[FarInTheFuture]),
            (|draft| draft.document.due = Some(june(9)), &[OverdueFromTheStart]),
            (|draft| draft.positions[0].name = Some("a < b".to_owned()), &[]),
            (|draft| draft.positions[0].text = Some("<b>".to_owned()), &[MarkupInPosition]),
            (|draft| draft.discounts = vec![discount()], &[]),
            (|draft| draft.discounts = vec![discount(), discount()], &[SeveralDiscounts]),
        ];
        for (edit, expected) in cases {
            let mut draft = contents(DocumentType::Invoice, Status::Draft, &[("100", 19)]);
            draft.document.address = Some("Beispiel GmbH\nWeg 1".into());
            edit(&mut draft);
            assert_eq!(find(&draft, None, june(10)), expected);
        }
    }
}
