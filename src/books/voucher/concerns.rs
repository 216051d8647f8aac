//! What a tax adviser would query on an expense voucher, though sevDesk accepts it.

use crate::books::chart::{AccountClass, Chart, ChartAccount, TaxTreatment};
use crate::books::standard_accounts::{
    COST_OF_SALES, EXEMPT_SERVICES, LOW_VALUE_ASSETS, STAFF_COSTS, SUPPLIES, TRAVEL,
};
use crate::books::words::Words;
use crate::books::{Document, DocumentType, FullDocument, Money, TaxRule, names};

/// A thing that costs more, net, is depreciated over its life (§6 Abs. 2 EStG).
const LOW_VALUE_LIMIT_CENTS: i64 = 80_000;
/// A small business books its VAT as cost, but the limit is still net of it.
const LOW_VALUE_LIMIT_WITH_VAT_CENTS: i64 = 95_200;
const THINGS_THAT_LAST: &str = "laptop notebook macbook thinkpad computer rechner workstation drucker plotter monitor \
                                bildschirm kamera objektiv maschine schreibtisch schrank smartphone iphone ipad \
                                tablet beamer fahrrad e_bike _pc _imac";
const NOT_A_PURCHASE: &str = "miete leasing reparatur wartung versicherung abonnement instandhalt schulung";
const SAYS_NOTHING_OF_A_MEAL: &str = "bewirtung bewirtungskosten essen geschaeftsessen mittagessen abendessen mit und \
                                      kunden im in restaurant gasthaus gasthof hotel";

/// One position of a voucher.
pub struct Item<'a> {
    pub name: Option<&'a str>,
    pub net: Money,
    pub account: ChartAccount,
    pub is_asset: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VoucherConcern {
    /// A position above the limit for low-value assets is written off at once, on the account with this number.
    AssetAsCost(u32),
    MealWithoutDetails,
    /// The supplier's name or currency is foreign, and it charged no VAT.
    NoReverseCharge,
}

pub fn items_of(voucher: &FullDocument, chart: Chart) -> Vec<Item<'_>> {
    let items = voucher.positions.iter().filter_map(|position| {
        let account = position.account.as_ref()?.in_chart(chart);
        Some(Item { name: position.name.as_deref(), net: position.sums.net, account, is_asset: position.is_asset })
    });
    items.collect()
}

pub fn find(voucher: &Document, items: &[Item], chart: Chart) -> Vec<VoucherConcern> {
    if voucher.r#type != DocumentType::Expense || voucher.is_refund() {
        return Vec::new();
    }
    let asset = items.iter().find(|item| item.is_asset_as_cost(voucher, chart)).and_then(|item| item.account.number);
    let others = [
        (VoucherConcern::MealWithoutDetails, items.iter().any(Item::is_meal_without_details)),
        (VoucherConcern::NoReverseCharge, may_lack_reverse_charge(voucher, items, chart)),
    ];
    let others = others.into_iter().filter_map(|(concern, applies)| applies.then_some(concern));
    asset.map(VoucherConcern::AssetAsCost).into_iter().chain(others).collect()
}

pub fn is_above_low_value_limit(net: Money) -> bool {
    net > Money::cents(LOW_VALUE_LIMIT_CENTS)
}

pub fn names_a_thing_that_lasts(name: Option<&str>) -> bool {
    let words = Words::of([name]);
    words.has_ending(THINGS_THAT_LAST) && !words.has_part(NOT_A_PURCHASE)
}

impl Item<'_> {
    fn is_asset_as_cost(&self, voucher: &Document, chart: Chart) -> bool {
        let Some(number) = self.account.number else { return false };
        let includes_vat = voucher.tax_rule == Some(TaxRule::NO_INPUT_VAT);
        let is_dear = is_above_low_value_limit(self.net)
            && (!includes_vat || self.net > Money::cents(LOW_VALUE_LIMIT_WITH_VAT_CENTS));
        let is_cost = self.account.class == AccountClass::Cost && !self.is_asset && !COST_OF_SALES.holds(chart, number);
        let is_supplies = SUPPLIES.holds(chart, number) && !Words::of([self.name]).has_part(NOT_A_PURCHASE);
        is_dear
            && (LOW_VALUE_ASSETS.holds(chart, number)
                || (is_cost && (is_supplies || names_a_thing_that_lasts(self.name))))
    }

    /// The text must name somebody, as in "with Paula Probe", and have a word for the occasion beside that.
    fn is_meal_without_details(&self) -> bool {
        let words = Words::of([self.name]);
        let telling = words.each().filter(|word| !SAYS_NOTHING_OF_A_MEAL.split(' ').any(|idle| idle == *word)).count();
        self.account.has_treatment(TaxTreatment::Entertainment)
            && !(words.has("mit with teilnehmer gaeste gast guests") && telling >= 3)
    }
}

fn may_lack_reverse_charge(voucher: &Document, items: &[Item], chart: Chart) -> bool {
    let is_taxable = |item: &Item| {
        let is_exempt = |number| [EXEMPT_SERVICES, STAFF_COSTS, TRAVEL].iter().any(|group| group.holds(chart, number));
        matches!(item.account.class, AccountClass::Cost | AccountClass::FixedAssets)
            && !item.account.number.is_some_and(is_exempt)
    };
    matches!(voucher.tax_rule, Some(TaxRule::INPUT_VAT | TaxRule::NO_INPUT_VAT))
        && voucher.sums_in_own_currency().tax.is_zero()
        && (voucher.foreign.is_some() || voucher.party.name.as_deref().is_some_and(names::has_foreign_legal_form))
        && items.iter().any(is_taxable)
}

#[cfg(test)]
mod tests {
    use super::super::examples::{money, voucher_on};
    use super::VoucherConcern::*;
    use super::*;
    use crate::books::Sums;

    fn concerns(rule: u64, account: &str, name: &str, net: &str, supplier: &str) -> Vec<VoucherConcern> {
        let mut voucher = voucher_on(rule, &[(account, 0)]);
        (voucher.positions[0].name, voucher.positions[0].sums) =
            (Some(name.to_owned()), Sums::of(money(net), 0.into(), true));
        voucher.document.party.name = Some(supplier.to_owned());
        find(&voucher.document, &items_of(&voucher, Chart::Skr04), Chart::Skr04)
    }

    #[test]
    fn a_dear_thing_is_no_cost_and_no_low_value_asset() {
        for (rule, account, name, net, is_found) in [
            (9, "670", "Gerät", "800.01", true),
            (9, "670", "Gerät", "800.00", false),
            (9, "6815", "", "1800", true),
            (9, "6837", "Großformatdrucker", "1800", true),
            (9, "6837", "Lizenz für die Druckerei", "1800", false),
            (9, "6300", "Laptop-Miete", "1800", false),
            (9, "6310", "Büro", "1800", false),
            (9, "5200", "Laptop", "1800", false),
            (9, "635", "Laptop", "1800", false),
            (10, "6815", "Laptop", "952.00", false),
            (10, "6815", "Laptop", "952.01", true),
        ] {
            let expected = Vec::from_iter(is_found.then(|| AssetAsCost(account.parse().expect("a number"))));
            assert_eq!(concerns(rule, account, name, net, "Beispiel GmbH"), expected, "{name} on {account}");
        }
    }

    #[test]
    fn a_meal_names_its_occasion_and_its_guests() {
        for (name, is_found) in [
            ("Projektbesprechung mit Paula Probe", false),
            ("Anlass: Messe; Gäste: Probe, Beispiel", false),
            ("Geschäftsessen mit Kunden", true),
            ("Essen mit Paula Probe", true),
            ("Projektbesprechung zum neuen Katalog", true),
            ("", true),
        ] {
            assert_eq!(concerns(9, "6640", name, "80", "Gasthaus") == [MealWithoutDetails], is_found, "{name}");
        }
    }

    #[test]
    fn a_foreign_name_without_vat_asks_for_reverse_charge() {
        for (rule, account, supplier, is_found) in [
            (9, "6837", "Example Tools Ltd.", true),
            (10, "6837", "Exemple S.à r.l.", true),
            (14, "6837", "Example Tools Ltd.", false),
            (9, "6855", "Example Payments Ltd", false),
            (9, "6837", "Beispiel Ltd. & Co. KG", false),
            (9, "6837", "Beispiel GmbH", false),
        ] {
            assert_eq!(concerns(rule, account, "", "50", supplier) == [NoReverseCharge], is_found, "{supplier}");
        }
    }
}
