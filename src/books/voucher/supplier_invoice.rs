//! What a supplier's e-invoice means for its voucher.

use rust_decimal::Decimal;

use super::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::names::{Likeness, Name};
use crate::books::{Company, Document, Money, Region, Sums, TaxRule, text};
use crate::personal::PersonalText;

/// Rounding may leave this much between the VAT breakdown and the total.
const MAX_ROUNDING_CENTS: i64 = 5;
const GERMAN_RATES: [u8; 2] = [19, 7];

/// The fields of an e-invoice from which its voucher is made. Amounts have the invoice's own currency and sign.
#[derive(Debug, Clone, Default)]
pub struct SupplierInvoice<'a> {
    pub seller: TradeParty<'a>,
    pub buyer: TradeParty<'a>,
    pub is_credit_note: bool,
    pub is_pro_forma: bool,
    pub gross: Option<Money>,
    /// What the sender adds to `gross` to round the amount due.
    pub rounding: Money,
    pub tax: Option<Money>,
    /// The second tax total of an invoice in another currency.
    pub tax_in_euros: Option<Money>,
    pub breakdown: Vec<VatSubtotal<'a>>,
    /// The rate and name of each line.
    pub lines: Vec<(Decimal, &'a str)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct TradeParty<'a> {
    pub name: Option<&'a str>,
    pub vat_id: Option<&'a str>,
    pub country: Option<&'a str>,
}

/// One row of the VAT breakdown.
#[derive(Debug, Clone, Copy)]
pub struct VatSubtotal<'a> {
    /// A code from the list UNTDID 5305: AE is reverse charge, and K a supply of goods within the EU.
    pub category: &'a str,
    pub rate: Decimal,
    pub net: Money,
    pub tax: Money,
}

#[derive(Debug)]
pub struct Purchase {
    pub rule: RuleChoice,
    /// There is one for each row of the VAT breakdown, with its account not chosen yet.
    pub positions: Vec<PositionInput>,
    pub cautions: Vec<SupplierInvoiceCaution>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SupplierInvoiceCaution {
    AddressedToAnother,
    /// Its VAT is foreign or not at a current German rate, and is booked as cost.
    VatNotDeductible,
    /// Its VAT is foreign or not at a current German rate, but the voucher deducts it.
    VatWronglyDeducted,
    /// A supplier abroad charged no VAT and gave no reason, so reverse charge may apply.
    UntaxedFromAbroad,
    /// sevDesk works the VAT out from the total, while the sender may have rounded it for each line.
    VatDiffers {
        stated: Money,
        booked: Money,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SupplierInvoiceRefusal {
    OwnInvoice,
    ProForma,
    NoTotal,
    /// It has no VAT breakdown, and its tax fits no single German rate.
    NoRate,
    BreakdownMissesTotal,
    /// Only some rows are under reverse charge, but a voucher has a single tax rule.
    MixesReverseCharge,
}

/// What was billed at one rate.
struct RateTotal<'a> {
    category: &'a str,
    rate: Decimal,
    gross: Money,
}

impl TradeParty<'_> {
    fn region(&self) -> Option<Region> {
        self.vat_id.and_then(Region::of).or_else(|| Region::of(self.country?))
    }

    fn is(&self, company: &Company, at_least: Likeness) -> bool {
        let has_vat_id = self.vat_id.is_some()
            && self.vat_id.map(text::folded_alphanumerics) == company.vat_id.as_deref().map(text::folded_alphanumerics);
        has_vat_id || self.name.is_some_and(|name| Name::of(name).likeness(&Name::of(&company.name)) >= at_least)
    }
}

impl SupplierInvoice<'_> {
    pub fn to_purchase(
        &self,
        company: &Company,
        given_rule: Option<TaxRule>,
    ) -> Result<Purchase, SupplierInvoiceRefusal> {
        if self.seller.is(company, Likeness::Same) {
            return Err(SupplierInvoiceRefusal::OwnInvoice);
        }
        if self.is_pro_forma {
            return Err(SupplierInvoiceRefusal::ProForma);
        }
        let rate_totals = self.rate_totals()?;
        let rule = match given_rule {
            Some(rule) => RuleChoice::Given(rule),
            None => self.rule(&rate_totals, company.small_business)?,
        };
        let is_abroad = self.seller.region().is_some_and(|region| region != Region::Germany);
        let charges_german_vat = !is_abroad || self.seller.country.and_then(Region::of) == Some(Region::Germany);
        let is_deductible = |rate_total: &RateTotal| {
            rate_total.rate.is_zero()
                || (charges_german_vat && GERMAN_RATES.map(Decimal::from).contains(&rate_total.rate))
        };
        // Senders write credit notes with either sign, and the voucher for one must be negative.
        let must_negate = self.is_credit_note && self.gross > Some(Money::ZERO);
        let position = |rate_total: &RateTotal| {
            let line = self.lines.iter().find(|(rate, _)| rate_totals.len() == 1 || *rate == rate_total.rate);
            PositionInput {
                name: line.map(|(_, name)| text::one_line(name, 120)),
                gross: if must_negate { -rate_total.gross } else { rate_total.gross },
                rate: if is_deductible(rate_total) { rate_total.rate } else { Decimal::ZERO },
                account: AccountChoice::Unspecified,
            }
        };
        let mut cautions = Vec::new();
        if !self.buyer.is(company, Likeness::Similar) {
            cautions.push(SupplierInvoiceCaution::AddressedToAnother);
        }
        if !rate_totals.iter().all(is_deductible) {
            cautions.push(SupplierInvoiceCaution::VatNotDeductible);
        } else if is_abroad && rule == RuleChoice::Unspecified {
            cautions.push(SupplierInvoiceCaution::UntaxedFromAbroad);
        }
        let positions: Vec<PositionInput> = rate_totals.iter().map(position).collect();
        let booked = positions.iter().map(|input| Sums::of(input.gross, input.rate, false).tax).sum::<Money>().abs();
        let stated = self.tax.map_or(booked, Money::abs);
        if booked != stated && rate_totals.iter().all(is_deductible) && !company.small_business {
            cautions.push(SupplierInvoiceCaution::VatDiffers { stated, booked });
        }
        Ok(Purchase { rule, positions, cautions })
    }

    /// Returns the cautions that apply to a voucher with this invoice attached, however the voucher was entered.
    pub fn cautions_for(&self, company: &Company, voucher: &Document) -> Vec<SupplierInvoiceCaution> {
        let Ok(purchase) = self.to_purchase(company, None) else {
            let is_for_another = !self.buyer.is(company, Likeness::Similar);
            return Vec::from_iter(is_for_another.then_some(SupplierInvoiceCaution::AddressedToAnother));
        };
        let tax = voucher.sums_in_own_currency().tax.abs();
        // A foreign rate can be entered only as a German one, so the voucher's tax need not be the stated one.
        let deductible = purchase.positions.iter().map(|input| Sums::of(input.gross, input.rate, false).tax.abs());
        let most = deductible.sum::<Money>() + Money::cents(MAX_ROUNDING_CENTS);
        let deducts_more = tax > most.in_currency(tax.currency());
        let as_it_applies = |caution| match caution {
            SupplierInvoiceCaution::UntaxedFromAbroad if voucher.tax_rule.is_some_and(TaxRule::is_owed_by_buyer) => {
                None
            }
            SupplierInvoiceCaution::VatNotDeductible if deducts_more => {
                Some(SupplierInvoiceCaution::VatWronglyDeducted)
            }
            SupplierInvoiceCaution::VatDiffers { stated, .. } => (tax != stated.in_currency(tax.currency()))
                .then_some(SupplierInvoiceCaution::VatDiffers { stated, booked: tax }),
            caution => Some(caution),
        };
        purchase.cautions.into_iter().filter_map(as_it_applies).collect()
    }

    /// The legally binding euro amount of the VAT shows the seller's exchange rate.
    pub fn exchange_rate(&self) -> Option<Decimal> {
        let rate = self.tax_in_euros?.decimal().checked_div(self.tax?.decimal())?.round_dp(8).normalize();
        (rate > Decimal::ZERO && rate < Decimal::ONE_HUNDRED).then_some(rate)
    }

    fn rate_totals(&self) -> Result<Vec<RateTotal<'_>>, SupplierInvoiceRefusal> {
        let total = self.gross.ok_or(SupplierInvoiceRefusal::NoTotal)?;
        let is_rounding = |difference: Money| difference.abs() <= Money::cents(MAX_ROUNDING_CENTS);
        let mut rate_totals = Vec::new();
        for row in self.breakdown.iter().filter(|row| !(row.net + row.tax).is_zero()) {
            let rate = if row.tax.is_zero() { Decimal::ZERO } else { row.rate.normalize() };
            rate_totals.push(RateTotal { category: row.category, rate, gross: row.net + row.tax });
        }
        if rate_totals.is_empty() {
            let tax = self.tax.unwrap_or_default();
            let mut rates = [0].into_iter().chain(GERMAN_RATES).map(Decimal::from);
            let rate = rates
                .find(|rate| is_rounding((total - tax).percent(*rate) - tax))
                .ok_or(SupplierInvoiceRefusal::NoRate)?;
            rate_totals.push(RateTotal { category: "", rate, gross: total });
        }
        let missing = total - rate_totals.iter().map(|rate_total| rate_total.gross).sum();
        if !is_rounding(missing) {
            return Err(SupplierInvoiceRefusal::BreakdownMissesTotal);
        }
        if let Some(largest) = rate_totals.iter_mut().max_by_key(|rate_total| rate_total.gross.abs()) {
            largest.gross += missing + self.rounding;
        }
        Ok(rate_totals)
    }

    fn rule(&self, rate_totals: &[RateTotal], small_business: bool) -> Result<RuleChoice, SupplierInvoiceRefusal> {
        let region = self.seller.region();
        let rule_of = |rate_total: &RateTotal| match rate_total.category.to_uppercase().as_str() {
            "AE" | "K" if small_business => RuleChoice::Given(TaxRule::REVERSE_CHARGE_NOT_DEDUCTED),
            "AE" if region == Some(Region::RestOfEu) => RuleChoice::Given(TaxRule::REVERSE_CHARGE_EU),
            "AE" => RuleChoice::Given(TaxRule::REVERSE_CHARGE),
            "K" => RuleChoice::Given(TaxRule::INTRA_EU_ACQUISITION),
            // A German seller who means reverse charge must say so, but one abroad may not know to.
            _ if self.tax.is_none_or(Money::is_zero) && region != Some(Region::Germany) => RuleChoice::Unspecified,
            _ => RuleChoice::NoReverseCharge,
        };
        let rule = rate_totals.first().map_or(RuleChoice::Unspecified, rule_of);
        if rate_totals.iter().all(|rate_total| rule_of(rate_total) == rule) {
            Ok(rule)
        } else {
            Err(SupplierInvoiceRefusal::MixesReverseCharge)
        }
    }
}

/// Whether the invoice asks for money on another account than the supplier's known one.
pub fn names_other_iban(ibans: &[PersonalText], known: &PersonalText) -> bool {
    ibans.iter().any(|iban| text::folded_alphanumerics(iban.reveal()) != text::folded_alphanumerics(known.reveal()))
}

#[cfg(test)]
mod tests {
    use super::super::examples::{money, voucher_on};
    use super::*;
    use crate::books::ReferenceId;

    /// Category, rate, net and tax.
    type Row = (&'static str, u8, &'static str, &'static str);

    const TAXED: Row = ("S", 19, "100", "19");

    fn company(small_business: bool) -> Company {
        Company {
            id: ReferenceId(1),
            name: "Musterwerk GmbH".to_owned(),
            small_business,
            vat_id: Some("DE999999999".to_owned()),
            tax_number: None,
            chart_of_accounts: None,
            days_to_pay: None,
            currency: "EUR".to_owned(),
            has_datev_settings: false,
            country_id: None,
        }
    }

    fn invoice(vat_id: &'static str, rows: &[Row]) -> SupplierInvoice<'static> {
        let subtotal = |(category, rate, net, tax): &Row| VatSubtotal {
            category,
            rate: Decimal::from(*rate),
            net: money(net),
            tax: money(tax),
        };
        let breakdown: Vec<VatSubtotal> = rows.iter().map(subtotal).collect();
        SupplierInvoice {
            seller: TradeParty { name: Some("Beispiel Handel"), vat_id: Some(vat_id), country: None },
            buyer: TradeParty { name: Some("Musterwerk"), ..TradeParty::default() },
            gross: Some(breakdown.iter().map(|row| row.net + row.tax).sum()),
            tax: Some(breakdown.iter().map(|row| row.tax).sum()),
            breakdown,
            ..SupplierInvoice::default()
        }
    }

    fn outcome(invoice: &SupplierInvoice, small_business: bool) -> String {
        match invoice.to_purchase(&company(small_business), None) {
            Ok(Purchase { rule, positions, cautions }) => {
                let positions: Vec<_> =
                    positions.iter().map(|position| format!("{} at {}", position.gross, position.rate)).collect();
                format!("{rule:?}: {} {cautions:?}", positions.join(", "))
            }
            Err(refusal) => format!("{refusal:?}"),
        }
    }

    #[test]
    fn the_cautions_for_a_voucher_follow_how_it_was_entered() {
        use SupplierInvoiceCaution::*;
        let (untaxed, austrian) = (("Z", 0, "100", "0"), ("S", 20, "100", "20"));
        let mixed = SupplierInvoice { buyer: TradeParty::default(), ..invoice("DE1", &[TAXED, ("AE", 0, "5", "0")]) };
        for (invoice, rule, tax, expected) in [
            (invoice("DE1", &[TAXED]), 9, "19", &[][..]),
            (invoice("IE1", &[untaxed]), 10, "0", &[UntaxedFromAbroad]),
            (invoice("IE1", &[untaxed]), 14, "0", &[]),
            (invoice("ATU1", &[austrian]), 10, "0", &[VatNotDeductible]),
            (invoice("ATU1", &[austrian]), 9, "19.16", &[VatWronglyDeducted]),
            (mixed, 9, "19", &[AddressedToAnother]),
        ] {
            let mut voucher = voucher_on(rule, &[]).document;
            voucher.sums.tax = money(tax);
            assert_eq!(invoice.cautions_for(&company(false), &voucher), expected, "rule {rule}, tax {tax}");
        }
    }

    #[test]
    fn the_rule_follows_the_category_the_seller_and_the_vat_scheme() {
        let untaxed = |category| [(category, 0, "100", "0")].to_vec();
        for (vat_id, rows, small_business, expected) in [
            ("DE1", vec![TAXED, ("S", 7, "50", "3.50")], false, "NoReverseCharge: 119.00 at 19, 53.50 at 7 []"),
            ("DE1", untaxed("E"), false, "NoReverseCharge: 100.00 at 0 []"),
            ("IE1", untaxed("AE"), false, "Given(TaxRule(14)): 100.00 at 0 []"),
            ("CHE1", untaxed("ae"), false, "Given(TaxRule(12)): 100.00 at 0 []"),
            ("DE1", vec![("AE", 19, "100", "0")], false, "Given(TaxRule(12)): 100.00 at 0 []"),
            ("ATU1", untaxed("K"), false, "Given(TaxRule(8)): 100.00 at 0 []"),
            ("IE1", untaxed("AE"), true, "Given(TaxRule(13)): 100.00 at 0 []"),
            ("US1", untaxed("O"), false, "Unspecified: 100.00 at 0 [UntaxedFromAbroad]"),
            ("CY1", vec![TAXED], false, "NoReverseCharge: 119.00 at 0 [VatNotDeductible]"),
            ("DE1", vec![("S", 16, "100", "16")], false, "NoReverseCharge: 116.00 at 0 [VatNotDeductible]"),
            ("DE1", vec![TAXED, ("AE", 0, "100", "0")], false, "MixesReverseCharge"),
            ("DE 999 999 999", vec![TAXED], false, "OwnInvoice"),
        ] {
            assert_eq!(outcome(&invoice(vat_id, &rows), small_business), expected);
        }
    }

    #[test]
    fn the_voucher_is_over_the_invoices_total() {
        type Edit = fn(&mut SupplierInvoice);
        let cases: [(Edit, &str); 10] = [
            (|invoice| invoice.gross = Some(money("119.03")), "NoReverseCharge: 119.03 at 19 []"),
            (|invoice| invoice.rounding = money("-0.01"), "NoReverseCharge: 118.99 at 19 []"),
            (|invoice| invoice.is_pro_forma = true, "ProForma"),
            (|invoice| invoice.gross = Some(money("119.06")), "BreakdownMissesTotal"),
            (|invoice| invoice.gross = None, "NoTotal"),
            (|invoice| invoice.breakdown.clear(), "NoReverseCharge: 119.00 at 19 []"),
            (|invoice| (invoice.breakdown, invoice.tax) = (Vec::new(), Some(money("12"))), "NoRate"),
            (|invoice| invoice.is_credit_note = true, "NoReverseCharge: -119.00 at 19 []"),
            (|invoice| invoice.buyer.name = Some("Andere AG"), "NoReverseCharge: 119.00 at 19 [AddressedToAnother]"),
            (
                |invoice| (invoice.seller.vat_id, invoice.seller.country) = (Some("ATU1"), Some("DE")),
                "NoReverseCharge: 119.00 at 19 []",
            ),
        ];
        for (edit, expected) in cases {
            let mut invoice = invoice("DE1", &[TAXED]);
            edit(&mut invoice);
            assert_eq!(outcome(&invoice, false), expected);
        }
    }

    #[test]
    fn a_vat_that_the_total_does_not_give_is_named() {
        let invoice = SupplierInvoice { gross: Some(money("119.05")), ..invoice("DE1", &[TAXED]) };
        let purchase = invoice.to_purchase(&company(false), None).expect("a purchase");
        assert_eq!(purchase.positions[0].gross, money("119.05"));
        assert_eq!(
            purchase.cautions,
            [SupplierInvoiceCaution::VatDiffers { stated: money("19"), booked: money("19.01") }]
        );
    }

    #[test]
    fn the_tax_in_euros_shows_the_exchange_rate() {
        for (euros, expected) in [(Some("17.10"), Some(Decimal::new(9, 1))), (Some("0"), None), (None, None)] {
            let invoice = SupplierInvoice { tax_in_euros: euros.map(money), ..invoice("DE1", &[TAXED]) };
            assert_eq!(invoice.exchange_rate(), expected);
        }
    }
}
