//! Chooses the tax rule of a sale by its customer and by earlier invoices. The books do not say whether goods or a
//! service are sold, so where that decides and nothing shows it, the choice is left open.

use super::customer::Customer;
use super::one_stop_shop::{DistanceSales, is_distance_rule};
use crate::books::{Document, DocumentType, FullDocument, Money, Region, Status, TaxRule, Unit};

/// How many of the customer's latest invoices must agree.
const RECENT_INVOICES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum RuleReason {
    InGermany,
    AsEarlierInvoices,
    /// Every position is billed by the hour or the day.
    ServiceToBusiness,
    BelowThreshold,
    AsOtherConsumers,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum OpenChoice {
    /// What is sold decides between these rules.
    Between(Vec<TaxRule>),
    InvalidVatId,
    BusinessWithoutVatId,
    VatIdOfOtherCountry,
}

pub struct Sale<'a> {
    pub customer: &'a Customer,
    /// The customer's invoices, in any order.
    pub earlier: &'a [Document],
    pub is_billed_by_time: bool,
    pub net: Money,
    /// It is needed only for a consumer in another EU state.
    pub distance_sales: &'a DistanceSales,
}

pub fn is_billed_by_time(draft: &FullDocument) -> bool {
    let is_time = |unit: &Unit| matches!(unit.word, Some("hour" | "day"));
    draft.positions.iter().all(|position| Unit::find(&draft.units, position.unit_id).is_some_and(is_time))
}

type Choice = Result<(TaxRule, RuleReason), OpenChoice>;

pub fn choose(sale: &Sale) -> Choice {
    let customer = sale.customer;
    match (customer.region(), customer.vat_id_state()) {
        (Region::Germany, Some(state)) if state != "DE" => Err(OpenChoice::VatIdOfOtherCountry),
        (Region::Germany, _) => Ok(sale.in_germany()),
        (Region::RestOfEu, Some("DE" | "XI")) => Err(OpenChoice::VatIdOfOtherCountry),
        (Region::RestOfEu, Some(_)) => sale.to_business(TaxRule::INTRA_EU_SUPPLY, TaxRule::EU_SERVICES),
        (Region::RestOfEu, None) if customer.vat_id.is_some() => Err(OpenChoice::InvalidVatId),
        (Region::RestOfEu, None) if customer.is_organisation => Err(OpenChoice::BusinessWithoutVatId),
        (Region::RestOfEu, None) => sale.to_eu_consumer(),
        // Northern Ireland is inside the EU's VAT area for goods alone.
        (Region::Elsewhere, Some("XI")) => sale.to_business(TaxRule::INTRA_EU_SUPPLY, TaxRule::NOT_TAXABLE_HERE),
        (Region::Elsewhere, _) if customer.is_business() => {
            sale.to_business(TaxRule::EXPORT, TaxRule::NOT_TAXABLE_HERE)
        }
        (Region::Elsewhere, _) => sale.as_before(&[TaxRule::EXPORT, TaxRule::NOT_TAXABLE_HERE, TaxRule::DOMESTIC]),
    }
}

impl Sale<'_> {
    /// The rule that the customer's latest invoices share, if it is one of these.
    fn usual_rule(&self, candidates: &[TaxRule]) -> Option<TaxRule> {
        let stands = |invoice: &&Document| {
            invoice.is_claim()
                && invoice.r#type != DocumentType::Cancellation
                && !matches!(invoice.status, Status::Draft | Status::Cancelled)
        };
        let mut invoices: Vec<&Document> = self.earlier.iter().filter(stands).collect();
        invoices.sort_by_key(|invoice| invoice.newest_first());
        let rule = invoices.first()?.tax_rule.filter(|rule| candidates.contains(rule))?;
        invoices.iter().take(RECENT_INVOICES).all(|invoice| invoice.tax_rule == Some(rule)).then_some(rule)
    }

    fn as_before(&self, candidates: &[TaxRule]) -> Choice {
        let usual = self.usual_rule(candidates).map(|rule| (rule, RuleReason::AsEarlierInvoices));
        usual.ok_or_else(|| OpenChoice::Between(candidates.to_vec()))
    }

    fn in_germany(&self) -> (TaxRule, RuleReason) {
        self.as_before(&[TaxRule::EXEMPT, TaxRule::REVERSE_CHARGE_SALE])
            .unwrap_or((TaxRule::DOMESTIC, RuleReason::InGermany))
    }

    fn to_business(&self, for_goods: TaxRule, for_services: TaxRule) -> Choice {
        // Some services are taxed in Germany whoever buys them, such as work on a building here.
        let is_unusual = self.usual_rule(&[TaxRule::DOMESTIC, TaxRule::EXEMPT]);
        if let Some(usual) = is_unusual {
            return Err(OpenChoice::Between(vec![for_goods, for_services, usual]));
        }
        if self.is_billed_by_time {
            return Ok((for_services, RuleReason::ServiceToBusiness));
        }
        self.as_before(&[for_goods, for_services])
    }

    fn to_eu_consumer(&self) -> Choice {
        let abroad = [TaxRule::ONE_STOP_SHOP_GOODS, TaxRule::ONE_STOP_SHOP_DIGITAL, TaxRule::ONE_STOP_SHOP_OTHER];
        let open = || OpenChoice::Between([&abroad[..], &[TaxRule::DOMESTIC]].concat());
        let fits = |rule: &TaxRule| !(self.is_billed_by_time && is_distance_rule(*rule));
        if let Some(usual) = self.usual_rule(&[&abroad[..], &[TaxRule::EXEMPT]].concat()).filter(fits) {
            return Ok((usual, RuleReason::AsEarlierInvoices));
        }
        match self.distance_sales.rules_in_use[..] {
            [] if !self.distance_sales.is_taxed_abroad(self.net) => Ok((TaxRule::DOMESTIC, RuleReason::BelowThreshold)),
            [only] if is_distance_rule(only) && fits(&only) => Ok((only, RuleReason::AsOtherConsumers)),
            _ => Err(open()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OpenChoice::*;
    use super::RuleReason::*;
    use super::*;
    use crate::books::sales::examples::{document, euros, june};

    const AUSTRIAN_ID: Option<&str> = Some("ATU00000024");
    const FIRM: bool = true;
    const PERSON: bool = false;

    fn between(rules: &[u64]) -> Result<(u64, RuleReason), OpenChoice> {
        Err(Between(rules.iter().copied().map(TaxRule).collect()))
    }

    /// `earlier` are the rules of the customer's invoices, the newest first.
    fn chosen(
        (country, is_organisation, vat_id): (&str, bool, Option<&str>),
        earlier: &[u64],
        is_billed_by_time: bool,
        distance_sales: &DistanceSales,
    ) -> Result<(u64, RuleReason), OpenChoice> {
        let (country, vat_id) = (Some(country.to_owned()), vat_id.map(str::to_owned));
        let customer = Customer { country, vat_id, is_organisation, ..Customer::default() };
        let invoice = |(age, rule): (i32, &u64)| Document {
            tax_rule: Some(TaxRule(*rule)),
            day: Some(june(1).plus_days(-age)),
            ..document(DocumentType::Invoice, Status::Paid, "119")
        };
        let earlier: Vec<Document> = (0..).zip(earlier).map(invoice).collect();
        let sale =
            Sale { customer: &customer, earlier: &earlier, is_billed_by_time, net: euros("500"), distance_sales };
        choose(&sale).map(|(rule, reason)| (rule.0, reason))
    }

    #[test]
    fn the_country_the_vat_id_and_earlier_invoices_choose_the_rule() {
        for (customer, earlier, by_time, expected) in [
            (("DE", FIRM, None), &[][..], false, Ok((1, InGermany))),
            (("DE", FIRM, None), &[5, 5, 5, 1], false, Ok((5, AsEarlierInvoices))),
            (("DE", FIRM, None), &[5, 1], false, Ok((1, InGermany))),
            (("DE", FIRM, AUSTRIAN_ID), &[], false, Err(VatIdOfOtherCountry)),
            (("AT", FIRM, AUSTRIAN_ID), &[], false, between(&[3, 21])),
            (("AT", FIRM, AUSTRIAN_ID), &[3], false, Ok((3, AsEarlierInvoices))),
            (("AT", FIRM, AUSTRIAN_ID), &[3], true, Ok((21, ServiceToBusiness))),
            (("AT", FIRM, AUSTRIAN_ID), &[3, 21], false, between(&[3, 21])),
            (("AT", FIRM, AUSTRIAN_ID), &[1], true, between(&[3, 21, 1])),
            (("AT", FIRM, Some("ATU00000025")), &[21], true, Err(InvalidVatId)),
            (("AT", FIRM, None), &[21], true, Err(BusinessWithoutVatId)),
            (("US", FIRM, None), &[], true, Ok((17, ServiceToBusiness))),
            (("CH", FIRM, None), &[2], false, Ok((2, AsEarlierInvoices))),
            (("CH", FIRM, None), &[], false, between(&[2, 17])),
            (("CH", PERSON, None), &[], true, between(&[2, 17, 1])),
        ] {
            assert_eq!(chosen(customer, earlier, by_time, &DistanceSales::default()), expected, "{customer:?}");
        }
    }

    #[test]
    fn a_consumer_pays_german_vat_only_below_the_threshold() {
        let open = between(&[18, 19, 20, 1]);
        for (this_year, in_use, earlier, by_time, expected) in [
            ("9500", &[][..], &[][..], false, Ok((1, BelowThreshold))),
            ("9500.01", &[], &[1], false, open.clone()),
            ("100", &[19], &[1], false, Ok((19, AsOtherConsumers))),
            ("100", &[19], &[19], true, open.clone()),
            ("100", &[18, 19], &[], false, open.clone()),
            ("100", &[18, 19], &[18], false, Ok((18, AsEarlierInvoices))),
            ("0", &[20], &[], false, open.clone()),
        ] {
            let rules_in_use = in_use.iter().copied().map(TaxRule).collect();
            let sales = DistanceSales { last_year: Money::ZERO, this_year: euros(this_year), rules_in_use };
            assert_eq!(chosen(("FR", PERSON, None), earlier, by_time, &sales), expected, "{this_year} {in_use:?}");
        }
    }
}
