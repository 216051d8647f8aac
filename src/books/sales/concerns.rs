//! What is likely wrong with a draft, though sevDesk would accept it.

use rust_decimal::Decimal;

use super::customer::Customer;
use super::one_stop_shop::{self, DistanceSales};
use crate::books::{Day, Document, DocumentKind, DocumentType, FullDocument, Money, Region, Skonto, TaxRule};

const MAX_DAYS_AHEAD: i32 = 31;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Concern {
    IncompleteAddress,
    DomesticRuleAbroad,
    ZeroRateOnTaxableSale,
    VatOnIntraEuSupply,
    NoCustomerVatId,
    InvalidCustomerVatId,
    GermanCustomerVatId,
    UnconfirmedCustomerVatId,
    OneStopShopForBusiness,
    NotTheStandardRate(Decimal),
    RatesMayBeOutdated,
    /// It holds the sales of this year, with this one.
    BelowThreshold(Money),
    /// The draft is in a foreign currency, and not converted yet.
    MayCrossThreshold,
    TaxedAbroad,
    OneStopShopBelowThreshold,
    UsualSkontoMissing(Skonto),
    FarInTheFuture,
    OverdueFromTheStart,
    MarkupInPosition,
    SeveralDiscounts,
}

pub fn find(draft: &FullDocument, customer: &Customer, today: Day) -> Vec<Concern> {
    let document = &draft.document;
    let is_taxed_here = document.tax_rule == Some(TaxRule::DOMESTIC);
    let is_abroad = customer.region() != Region::Germany && !depends_on_threshold(document, customer);
    let has_zero_rate = draft.positions.iter().any(|position| position.tax_rate.is_zero());
    let is_intra_eu_supply = document.tax_rule == Some(TaxRule::INTRA_EU_SUPPLY);
    let is_dated = document.r#type != DocumentType::Template;
    let mut printed = draft.positions.iter().flat_map(|position| [&position.name, &position.text]).flatten();
    let checks = [
        (
            Concern::IncompleteAddress,
            !document.address.as_ref().is_some_and(|address| is_postal_address(address.reveal())),
        ),
        (Concern::DomesticRuleAbroad, is_taxed_here && is_abroad),
        (Concern::ZeroRateOnTaxableSale, is_taxed_here && has_zero_rate),
        (Concern::VatOnIntraEuSupply, is_intra_eu_supply && !document.sums_in_own_currency().tax.is_zero()),
        (Concern::FarInTheFuture, is_dated && document.day.is_some_and(|day| day.days_since(today) > MAX_DAYS_AHEAD)),
        (Concern::OverdueFromTheStart, is_dated && document.due.is_some_and(|due| due < today)),
        (Concern::MarkupInPosition, printed.any(|text| looks_like_markup(text))),
        (Concern::SeveralDiscounts, draft.discounts.len() > 1),
    ];
    let lacks_skonto = document.kind == DocumentKind::Invoice && document.skonto.is_none();
    let general = checks.into_iter().filter_map(|(concern, applies)| applies.then_some(concern));
    general
        .chain(about_vat_id(document, customer))
        .chain(about_one_stop_shop(draft, customer))
        .chain(customer.usual_skonto.filter(|_| lacks_skonto).map(Concern::UsualSkontoMissing))
        .collect()
}

fn about_vat_id(document: &Document, customer: &Customer) -> Option<Concern> {
    document.tax_rule.filter(|rule| rule.needs_customer_vat_id())?;
    Some(match customer.vat_id_state() {
        None if customer.vat_id.is_none() => Concern::NoCustomerVatId,
        None => Concern::InvalidCustomerVatId,
        Some("DE") => Concern::GermanCustomerVatId,
        Some(_) => Concern::UnconfirmedCustomerVatId,
    })
}

fn about_one_stop_shop(draft: &FullDocument, customer: &Customer) -> Vec<Concern> {
    let document = &draft.document;
    let is_one_stop_shop = document.tax_rule.is_some_and(TaxRule::is_one_stop_shop);
    let standard = document
        .delivery_country
        .as_ref()
        .or(customer.country.as_ref())
        .map(String::as_str)
        .and_then(one_stop_shop::standard_rate);
    // A credit note follows its invoice, whatever holds today.
    let Some(standard) = standard.filter(|_| is_one_stop_shop && document.kind != DocumentKind::CreditNote) else {
        return Vec::new();
    };
    let checks = [
        (Concern::OneStopShopForBusiness, customer.has_vat_id_of_other_state()),
        (Concern::NotTheStandardRate(standard), draft.positions.iter().any(|position| position.tax_rate != standard)),
        (Concern::RatesMayBeOutdated, document.taxed_on().is_some_and(one_stop_shop::may_be_outdated_on)),
    ];
    checks.into_iter().filter_map(|(concern, applies)| applies.then_some(concern)).collect()
}

/// Whether this document's tax rule is right only on one side of the threshold for sales to EU consumers.
pub fn depends_on_threshold(document: &Document, customer: &Customer) -> bool {
    let may_be_wrong =
        |rule| matches!(rule, TaxRule::DOMESTIC | TaxRule::SMALL_BUSINESS) || one_stop_shop::is_distance_rule(rule);
    document.kind != DocumentKind::CreditNote
        && customer.is_consumer_in_other_eu_state()
        && document.tax_rule.is_some_and(may_be_wrong)
}

/// `document` must be one that `depends_on_threshold`.
pub fn about_threshold(document: &Document, sales: &DistanceSales) -> Option<Concern> {
    let net = if document.awaits_conversion() { document.sums_in_own_currency().net } else { document.sums.net };
    match (document.tax_rule.is_some_and(TaxRule::is_one_stop_shop), sales.is_taxed_abroad(net)) {
        (true, true) => None,
        (true, false) => Some(Concern::OneStopShopBelowThreshold),
        (false, true) if net.currency().is_foreign() && !sales.is_taxed_abroad(Money::ZERO) => {
            Some(Concern::MayCrossThreshold)
        }
        (false, true) => Some(Concern::TaxedAbroad),
        (false, false) => Some(Concern::BelowThreshold(sales.this_year + net.at_most_in_euros())),
    }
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
    use crate::books::sales::examples::{contents, euros, june};
    use crate::books::{Discount, Status};

    type Edit = fn(&mut FullDocument);

    #[test]
    fn each_concern_has_its_cause() {
        fn discount() -> Discount {
            Discount { id: None, text: None, value: 1.into(), is_percentage: true, is_surcharge: false }
        }
        let cases: [(Edit, &[Concern]); 11] = [
            (|_| {}, &[]),
            (|draft| draft.document.address = Some("Studio 54\nMusterstadt".into()), &[IncompleteAddress]),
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
            assert_eq!(find(&draft, &Customer::default(), june(10)), expected);
        }
    }

    #[test]
    fn the_rule_and_the_rates_must_fit_the_customer() {
        let (valid, mistyped) = (Some("ATU00000024"), Some("ATU00000025"));
        for (rule, rate, country, vat_id, expected) in [
            (1, 19, "CH", None, &[DomesticRuleAbroad][..]),
            (1, 19, "AT", valid, &[DomesticRuleAbroad]),
            (1, 19, "AT", None, &[]),
            (21, 0, "AT", valid, &[UnconfirmedCustomerVatId]),
            (21, 0, "AT", mistyped, &[InvalidCustomerVatId]),
            (3, 0, "AT", Some("DE123456788"), &[GermanCustomerVatId]),
            (19, 20, "AT", None, &[]),
            (19, 20, "AT", valid, &[OneStopShopForBusiness]),
            (18, 19, "AT", None, &[NotTheStandardRate(20.into())]),
        ] {
            let mut draft = contents(DocumentType::Invoice, Status::Draft, &[("100", rate)]);
            (draft.document.address, draft.document.tax_rule) = (Some("A\nWeg 1".into()), Some(TaxRule(rule)));
            let (country, vat_id) = (Some(country.to_owned()), vat_id.map(str::to_owned));
            let customer = Customer { country, vat_id, ..Customer::default() };
            assert_eq!(find(&draft, &customer, june(10)), expected, "rule {rule} for {customer:?}");
        }
    }

    #[test]
    fn the_sale_that_crosses_the_threshold_is_taxed_abroad() {
        for (rule, this_year, expected) in [
            (1, "9900", Some(BelowThreshold(euros("10000")))),
            (1, "9900.01", Some(TaxedAbroad)),
            (19, "9900", Some(OneStopShopBelowThreshold)),
            (19, "9900.01", None),
        ] {
            let mut draft = contents(DocumentType::Invoice, Status::Draft, &[("100", 19)]).document;
            draft.tax_rule = Some(TaxRule(rule));
            let sales = DistanceSales { this_year: euros(this_year), ..DistanceSales::default() };
            assert_eq!(about_threshold(&draft, &sales), expected);
        }
    }
}
