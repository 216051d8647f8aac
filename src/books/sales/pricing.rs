//! The tax rule, rates and prices that a sale gets where nobody names them.

use rust_decimal::Decimal;

use super::one_stop_shop;
use crate::books::{Document, DocumentType, Money, Part, Sums, TaxRule};

const STANDARD_RATE: u8 = 19;

/// A commission is something that we buy, so it takes a rule for expenses.
pub fn default_rule(r#type: DocumentType, small_business: bool) -> TaxRule {
    match (r#type, small_business) {
        (DocumentType::Commission, true) => TaxRule::NO_INPUT_VAT,
        (DocumentType::Commission, false) => TaxRule::INPUT_VAT,
        (_, true) => TaxRule::SMALL_BUSINESS,
        (_, false) => TaxRule::DOMESTIC,
    }
}

fn charges_vat(document: &Document) -> bool {
    matches!(document.tax_rule, Some(TaxRule::DOMESTIC | TaxRule::INPUT_VAT))
}

pub fn default_rate(document: &Document) -> Decimal {
    let german = if charges_vat(document) { STANDARD_RATE.into() } else { Decimal::ZERO };
    one_stop_shop::standard_rate_for(document).unwrap_or(german)
}

/// The rate of a position whose document is taxed anew. The usual rate of `before` becomes that of `after`, or else the
/// part's own. A rate that somebody chose stays, unless the new rule has no VAT at all.
pub fn moved_rate(rate: Decimal, part: Option<&Part>, before: &Document, after: &Document) -> Decimal {
    let (old, new) = (default_rate(before), default_rate(after));
    let reduced = part.and_then(|part| part.tax_rate).filter(|own| *own != STANDARD_RATE.into());
    match reduced {
        _ if new.is_zero() => new,
        _ if rate != old => rate,
        Some(own) if old.is_zero() => own,
        _ => new,
    }
}

/// What has a reduced rate here often has one in the customer's state too, and we know only the standard rates.
pub fn needs_named_rate(part: &Part, document: &Document) -> bool {
    one_stop_shop::standard_rate_for(document).is_some()
        && part.tax_rate.is_some_and(|rate| rate != STANDARD_RATE.into())
}

/// A part's own rate holds only where the document charges VAT.
pub fn rate_of_part(part: &Part, document: &Document) -> Option<Decimal> {
    if charges_vat(document) { part.tax_rate } else { None }
}

/// The price is net or gross, as the document's prices are. A part's gross price holds only at the part's own rate,
/// and none of its prices holds in a foreign currency.
pub fn price_of_part(part: &Part, document: &Document, named_rate: Option<Decimal>) -> Option<Decimal> {
    match named_rate.or(one_stop_shop::standard_rate_for(document)) {
        _ if document.foreign.is_some() => None,
        _ if document.prices_are_net => part.price_net,
        Some(rate) if Some(rate) != part.tax_rate => {
            part.price_net.map(|net| Sums::of(Money::round(net), rate, true).gross.decimal())
        }
        Some(_) => part.price_gross,
        None if charges_vat(document) => part.price_gross,
        None => part.price_net,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::sales::examples::{decimal, document};
    use crate::books::{PartId, Status};

    #[test]
    fn the_account_and_the_type_choose_the_rule_and_the_rate() {
        for (r#type, small_business, rule, rate) in [
            (DocumentType::Invoice, false, 1, 19),
            (DocumentType::Offer, true, 11, 0),
            (DocumentType::Commission, false, 9, 19),
            (DocumentType::Commission, true, 10, 0),
        ] {
            let tax_rule = Some(default_rule(r#type, small_business));
            assert_eq!(tax_rule, Some(TaxRule(rule)));
            assert_eq!(default_rate(&Document { tax_rule, ..document(r#type, Status::Draft, "0") }), rate.into());
        }
    }

    #[test]
    fn a_part_is_priced_for_the_document_that_it_goes_on() {
        let book = Part {
            id: PartId(1),
            name: "Buch".to_owned(),
            number: None,
            text: None,
            active: true,
            unit_id: None,
            tax_rate: Some(7.into()),
            price_net: Some(100.into()),
            price_gross: Some(107.into()),
            price_purchase: None,
            stock: None,
            note: None,
        };
        for (rule, prices_are_net, named_rate, price, rate) in [
            (1, true, None, "100", Some(7)),
            (1, true, Some(19), "100", Some(7)),
            (1, false, None, "107", Some(7)),
            (1, false, Some(7), "107", Some(7)),
            (1, false, Some(19), "119", Some(7)),
            (21, false, None, "100", None),
            (18, false, None, "120", None),
        ] {
            let draft = document(DocumentType::Invoice, Status::Draft, "0");
            let delivery_country = Some("FR".to_owned());
            let draft = Document { tax_rule: Some(TaxRule(rule)), prices_are_net, delivery_country, ..draft };
            assert_eq!(price_of_part(&book, &draft, named_rate.map(Decimal::from)), Some(decimal(price)));
            assert_eq!(rate_of_part(&book, &draft), rate.map(Decimal::from));
        }
    }
}
