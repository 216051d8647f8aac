//! A voucher as it is to be saved, and how two states of one differ.

use rust_decimal::Decimal;

use crate::books::chart::{AccountClass, Chart};
use crate::books::{Currency, Day, Document, ForeignSums, FullDocument, Money, Position, PostedAccount, Sums, TaxRule};

/// A receipt rounds its tax in its own way.
const MAX_TAX_ROUNDING_CENTS: i64 = 2;
/// sevDesk rounds a conversion to euros in its own way.
const MAX_CONVERSION_ROUNDING_CENTS: i64 = 4;

#[derive(Debug, Clone, Hash)]
pub struct VoucherDraft {
    /// The voucher as sevDesk holds it now.
    pub before: Option<FullDocument>,
    pub after: FullDocument,
    /// Euros for one unit of a foreign currency. Without it, sevDesk takes the rate of the voucher's day.
    pub exchange_rate: Option<Decimal>,
    pub replaces_positions: bool,
}

impl VoucherDraft {
    /// `positions` have their `sums` in `currency`. The euro sums stay zero while no rate is known.
    pub fn set_positions(&mut self, currency: Currency, mut positions: Vec<Position>) {
        let document = &mut self.after.document;
        document.foreign = None;
        if currency.is_foreign() {
            let sums = positions.iter().map(|position| position.sums).sum();
            document.foreign = Some(ForeignSums::new(currency, sums));
            for position in &mut positions {
                let euros = Money::round(position.sums.gross.decimal() * self.exchange_rate.unwrap_or_default());
                position.foreign_sums = position.sums.in_currency(currency);
                position.sums = Sums::of(euros, position.tax_rate, false);
            }
        }
        document.sums = positions.iter().map(|position| position.sums).sum();
        (self.after.positions, self.replaces_positions) = (positions, true);
    }
}

/// The gross amount of a position from what the receipt states. `None` if net and gross contradict each other.
pub fn gross_of(net: Money, stated_gross: Option<Money>, rate: Decimal) -> Option<Money> {
    let computed = Sums::of(net, rate, true).gross;
    let gross = stated_gross.unwrap_or(computed);
    ((computed - gross).abs() <= Money::cents(MAX_TAX_ROUNDING_CENTS)).then_some(gross)
}

impl Document {
    /// Whether the euros of `saved` are what converting this foreign voucher may give.
    pub fn converts_to(&self, saved: &Self) -> bool {
        let is_close = (self.sums.gross - saved.sums.gross).abs() <= Money::cents(MAX_CONVERSION_ROUNDING_CENTS);
        self.foreign.is_some() && (self.awaits_conversion() || is_close)
    }

    pub fn has_vat_or_reverse_charge(&self) -> bool {
        !self.sums.tax.is_zero() || self.tax_rule.is_some_and(TaxRule::is_owed_by_buyer)
    }

    /// Whether this voucher lowers the VAT that is owed, which takes an invoice (§15 UStG).
    pub fn deducts_vat(&self) -> bool {
        !self.brings_money_in()
            && (!self.sums.tax.is_zero() || self.tax_rule.is_some_and(TaxRule::deducts_reverse_charge))
    }

    /// sevDesk does not show the exchange rate that it used, but the sums do.
    pub fn exchange_rate_from(&self, currency: Currency) -> Option<Decimal> {
        let foreign = self.foreign.filter(|foreign| foreign.currency == currency)?;
        let rate = self.sums.gross.decimal().checked_div(foreign.sums.gross.decimal())?;
        Some(rate.round_dp(8).normalize())
    }

    /// Sets the days of a voucher that are given. sevDesk fills in the voucher's day as the day of
    /// the service, so the two move together unless the service has a day of its own.
    pub fn set_voucher_days(&mut self, day: Option<Day>, service_from: Option<Day>) {
        let own_service_day = if self.service_from == self.day { None } else { self.service_from };
        self.day = day.or(self.day);
        self.service_from = service_from.or(own_service_day).or(self.day);
    }
}

impl FullDocument {
    pub fn has_account_of_class(&self, class: AccountClass, chart: Chart) -> bool {
        self.positions
            .iter()
            .filter_map(|position| position.account.as_ref())
            .any(|account| account.in_chart(chart).class == class)
    }

    /// The booking account of all its positions, if they have the same.
    pub fn only_account(&self) -> Option<&PostedAccount> {
        let first = self.positions.first()?.account.as_ref()?;
        let is_on_it = |position: &Position| position.account.as_ref().is_some_and(|account| account.id == first.id);
        self.positions.iter().all(is_on_it).then_some(first)
    }
}

/// What may be saved in a draft, but deserves a second look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DraftCaution {
    NoNumber,
    DatedInTheFuture,
}

pub fn cautions(voucher: &Document, today: Day) -> Vec<DraftCaution> {
    let checks = [
        (voucher.number.is_none(), DraftCaution::NoNumber),
        (voucher.day > Some(today), DraftCaution::DatedInTheFuture),
    ];
    checks.into_iter().filter_map(|(applies, caution)| applies.then_some(caution)).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VoucherAspect {
    Supplier,
    Number,
    Date,
    DueDate,
    ServiceDates,
    Type,
    TaxRule,
    Currency,
    Positions,
    Skonto,
    Iban,
    CostCentre,
    File,
}

pub fn differing_aspects(one: &FullDocument, other: &FullDocument) -> Vec<VoucherAspect> {
    let (a, b) = (&one.document, &other.document);
    let lines = |contents: &FullDocument| {
        let line = |position: &Position| {
            let account = position.account.as_ref().map(|account| account.id);
            (position.name.clone(), account, position.tax_rate, contents.sums_in_own_currency(position).gross)
        };
        let mut lines: Vec<_> = contents.positions.iter().map(line).collect();
        lines.sort();
        lines
    };
    let service = |voucher: &Document| (voucher.service_from.or(voucher.day), voucher.service_until);
    let aspects = [
        (VoucherAspect::Supplier, a.party.id != b.party.id || (a.party.id.is_none() && a.party.name != b.party.name)),
        (VoucherAspect::Number, a.number != b.number),
        (VoucherAspect::Date, a.day != b.day),
        (VoucherAspect::DueDate, a.due != b.due),
        (VoucherAspect::ServiceDates, service(a) != service(b)),
        (VoucherAspect::Type, a.r#type != b.r#type),
        (VoucherAspect::TaxRule, a.tax_rule != b.tax_rule),
        (VoucherAspect::Currency, a.currency() != b.currency()),
        (VoucherAspect::Positions, lines(one) != lines(other)),
        (VoucherAspect::Skonto, a.skonto != b.skonto),
        (VoucherAspect::Iban, a.iban != b.iban),
        (VoucherAspect::CostCentre, a.cost_centre_id() != b.cost_centre_id()),
        (VoucherAspect::File, a.has_file != b.has_file),
    ];
    aspects.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::examples::{day, money, voucher_on};
    use super::*;
    use crate::books::sales::examples::dollar;

    #[test]
    fn net_and_gross_may_differ_by_a_receipts_rounding() {
        for (net, gross, rate, expected) in [
            ("100", None, 19, Some("119")),
            ("100", Some("119.02"), 19, Some("119.02")),
            ("100", Some("119.03"), 19, None),
            ("-50", Some("-53.50"), 7, Some("-53.50")),
            ("100", Some("107"), 19, None),
        ] {
            assert_eq!(gross_of(money(net), gross.map(money), rate.into()), expected.map(money), "{net} {gross:?}");
        }
    }

    #[test]
    fn the_service_day_follows_the_date_unless_it_is_its_own() {
        for (service_before, new_day, new_service, expected) in [
            ("2026-06-15", Some("2026-06-20"), None, "2026-06-20"),
            ("2026-05-31", Some("2026-06-20"), None, "2026-05-31"),
            ("2026-06-15", None, Some("2026-06-01"), "2026-06-01"),
            ("2026-05-31", None, None, "2026-05-31"),
        ] {
            let mut voucher = voucher_on(9, &[]).document;
            voucher.service_from = Some(day(service_before));
            voucher.set_voucher_days(new_day.map(day), new_service.map(day));
            assert_eq!(voucher.service_from, Some(day(expected)));
        }
    }

    #[test]
    fn a_foreign_voucher_keeps_its_own_amounts_and_shows_its_rate() {
        let after = voucher_on(9, &[("6815", 19)]);
        let positions = after.positions.clone();
        let mut draft =
            VoucherDraft { before: None, after, exchange_rate: Some(Decimal::new(9, 1)), replaces_positions: false };
        draft.set_positions(dollar(), positions);
        let voucher = &draft.after.document;
        assert_eq!(
            (voucher.sums_in_own_currency().gross, voucher.sums.gross),
            (money("119").in_currency(dollar()), money("107.10"))
        );
        assert_eq!(voucher.exchange_rate_from(dollar()), Some(Decimal::new(9, 1)));
        assert_eq!(voucher.exchange_rate_from(Currency::EUR), None);
        for (euros, expected) in [("107.14", true), ("107.15", false)] {
            let saved = Document { sums: Sums::of(money(euros), 19.into(), false), ..voucher.clone() };
            assert_eq!(voucher.converts_to(&saved), expected, "{euros}");
        }
    }

    #[test]
    fn the_order_of_positions_is_no_difference() {
        let before = voucher_on(9, &[("6815", 19), ("6300", 7)]);
        for (after, expected) in [
            (voucher_on(9, &[("6300", 7), ("6815", 19)]), &[][..]),
            (voucher_on(9, &[("6815", 7), ("6300", 19)]), &[VoucherAspect::Positions]),
            (voucher_on(14, &[("6815", 19), ("6300", 7)]), &[VoucherAspect::TaxRule]),
        ] {
            assert_eq!(differing_aspects(&before, &after), expected);
        }
    }
}
