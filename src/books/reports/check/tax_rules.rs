//! Finds tax rules that do not fit the company or the other party.

use super::finding::{Finding, Fix, fix_for_wrong_rule};
use super::inputs::{CheckInputs, is_cancelled_or_cancellation};
use super::kind::CheckKind;
use crate::books::reports::Flow;
use crate::books::{Document, Region, TaxRule, TaxSide, vat_id};

pub fn check(document: &Document, inputs: &CheckInputs) -> Option<Finding> {
    let entry =
        inputs.ledger.entry(document).filter(|entry| entry.is_taxable() && !is_cancelled_or_cancellation(document))?;
    let Some(rule) = entry.rule else {
        let problem = "It has no tax rule that this connector knows.";
        return Some(Finding::new(CheckKind::TaxRule, problem, &[document], fix_for_wrong_rule(document)));
    };
    let party = OtherParty { region: inputs.parties.region(document), vat_id: inputs.parties.vat_id(document) };
    let has_tax = !document.sums.tax.is_zero();
    let cause = match entry.flow {
        Flow::Revenue => of_sale(rule, has_tax, &party, inputs.company.small_business),
        Flow::Expense => of_purchase(rule, has_tax, &party, inputs.company.small_business),
    };
    let fix = match cause {
        Some(_) => fix_for_wrong_rule(document),
        None if rule.needs_customer_vat_id() && party.lacks_eu_vat_id() => Fix::EnterCustomerVatId,
        None => return None,
    };
    let cause = cause.unwrap_or(match party.vat_id {
        None => "needs the customer's VAT id, and the contact has none",
        Some(_) => "needs the customer's VAT id from another EU state, and the contact's is from elsewhere",
    });
    Some(Finding::new(
        CheckKind::TaxRule,
        format!("Tax rule {} ({}) {cause}.", rule.0, rule.english()),
        &[document],
        fix,
    ))
}

struct OtherParty<'a> {
    region: Option<Region>,
    vat_id: Option<&'a str>,
}

impl OtherParty<'_> {
    /// A foreign firm with a German VAT id may well charge and be charged German VAT.
    fn is_foreign(&self) -> bool {
        self.region.is_some_and(|region| region != Region::Germany)
            && self.vat_id.and_then(Region::of) != Some(Region::Germany)
    }

    /// An id with a wrong form or check digit has a finding of its own.
    fn lacks_eu_vat_id(&self) -> bool {
        self.vat_id.is_none_or(|id| vat_id::parse(id).is_ok() && !vat_id::is_from_other_eu_state(id))
    }

    fn is_known_outside(&self, region: Region) -> bool {
        self.region.is_some_and(|known| known != region)
    }
}

fn of_sale(rule: TaxRule, has_tax: bool, customer: &OtherParty, small_business: bool) -> Option<&'static str> {
    let is_consumer_in_eu = customer.region == Some(Region::RestOfEu) && customer.vat_id.is_none();
    Some(match rule.0 {
        _ if rule.side() != Some(TaxSide::Revenue) => "is not for sales",
        11 if !small_business => "is for small businesses, and this account is not one",
        11 if has_tax => "allows no VAT, but some is charged",
        11 => return None,
        _ if small_business => "does not fit a small business, whose sales need rule 11",
        1 if customer.is_foreign() && !is_consumer_in_eu => {
            "is unusual for a business abroad or a customer outside the EU"
        }
        2 if customer.is_known_outside(Region::Elsewhere) => "does not fit a customer inside the EU",
        3 | 18..=21 if customer.is_known_outside(Region::RestOfEu) => "is only for customers in another EU state",
        17 if customer.region == Some(Region::Germany) => "is unusual for a customer in Germany",
        2..=5 | 17 | 21 if has_tax => "allows no VAT, but some is charged",
        _ => return None,
    })
}

fn of_purchase(rule: TaxRule, has_tax: bool, supplier: &OtherParty, small_business: bool) -> Option<&'static str> {
    Some(match rule.0 {
        _ if rule.side() != Some(TaxSide::Expense) => "is not for expenses",
        8 | 9 | 12 | 14 if small_business => "deducts input tax, which a small business cannot",
        8 | 14 if supplier.is_known_outside(Region::RestOfEu) => "is only for suppliers in another EU state",
        12 if supplier.region == Some(Region::RestOfEu) => {
            "is unusual for a supplier in another EU state, whose services take rule 14"
        }
        9 if supplier.is_foreign() && has_tax => {
            "deducts VAT from a supplier abroad, which is right only if it is German VAT"
        }
        9 | 10 if supplier.is_foreign() && !has_tax => "is unusual for a supplier abroad: reverse charge may apply",
        _ => return None,
    })
}
