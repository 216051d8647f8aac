//! Finds a payment's receipt among the files that are no e-invoices.

use rust_decimal::Decimal;

use super::inputs::{FileContents, MonthInputs, ReceiptFile, payee};
use super::way::{Booking, Part};
use crate::books::names::{self, Name, SearchWords};
use crate::books::voucher::concerns::{is_above_low_value_limit, names_a_thing_that_lasts};
use crate::books::words::Words;
use crate::books::written_values::{amounts_in, value_after};
use crate::books::{Day, Money, Sums, TaxRule, Transaction, text};

const NUMBER_LABELS: &str = "nummer rechnungsnummer rechnungsnr rechnung_nr rechnungs_nr belegnummer beleg_nr \
                             invoice_number invoice_no";
const DATE_LABELS: &str = "datum date rechnungsdatum belegdatum invoice_date";
const NOT_AN_INVOICE: &str = "mahnung erinnerung angebot proforma pro_forma auftragsbestaetigung bestellbestaetigung \
                              lieferschein gutschrift storno kostenvoranschlag anzahlung abschlag reminder quote";
const OTHER_CURRENCIES: &str = "usd gbp chf";
const MAX_DAYS_TO_PAY: i32 = 60;
/// After that, a payment that cites no number may be for the next month's bill.
const MAX_DAYS_TO_PAY_WITHOUT_NUMBER: i32 = 25;
/// One earlier voucher is no habit.
const MIN_TIMES_BOOKED: usize = 2;
const MAX_HINTS: usize = 3;
/// A shorter word turns up in any text.
const MIN_WORD_LENGTH: usize = 4;

impl ReceiptFile {
    fn text(&self) -> Option<&str> {
        if let FileContents::Text(text) = &self.contents { Some(text) } else { None }
    }

    fn names(&self, payee: &str) -> bool {
        let word = names::search_word(&names::without_accents(payee));
        let texts = [Some(self.name.as_str()), self.text(), self.bill().map(|bill| bill.supplier())];
        word.len() >= MIN_WORD_LENGTH && SearchWords::of(&word).are_in(texts.into_iter().flatten())
    }

    /// Whether one of its lines names a thing that lasts, at a price above the limit for low-value assets.
    pub(super) fn bills_an_asset(&self) -> bool {
        let is_dear = |line: &str| amounts_in(line).into_iter().min().is_some_and(is_above_low_value_limit);
        self.text().is_some_and(|text| text.lines().any(|line| names_a_thing_that_lasts(Some(line)) && is_dear(line)))
    }

    /// A fee voucher that is made on the way has no VAT, so it does not do for such a statement.
    pub(super) fn shows_tax_on(&self, fee: Money) -> bool {
        let is_taxed = |text: &str| !shows_vat(text, fee, None, Decimal::ZERO);
        self.text().is_some_and(is_taxed) || self.bill().is_some()
    }

    pub(super) fn states(&self, amount: Money) -> bool {
        [Some(self.name.as_str()), self.text()].into_iter().flatten().any(|text| amounts_in(text).contains(&amount))
            || self.bill().is_some_and(|bill| bill.voucher.sums.gross.abs() == amount)
    }
}

/// Whether the text shows the VAT that booking `gross` under this rule and rate would give.
fn shows_vat(written: &str, gross: Money, rule: Option<TaxRule>, rate: Decimal) -> bool {
    let amounts = amounts_in(written);
    let states_tax = |rate: Decimal| amounts.contains(&Sums::of(gross, rate, false).tax);
    let mentions_reverse_charge = Words::of([Some(written)]).has_part("reverse_charge steuerschuldnerschaft");
    let has_tax_at_rate = if rate.is_zero() { !(1..=27).map(Decimal::from).any(states_tax) } else { states_tax(rate) };
    has_tax_at_rate && mentions_reverse_charge == rule.is_some_and(TaxRule::is_owed_by_buyer)
}

fn follows_bill(transaction: &Transaction, number: &str, date: Day) -> bool {
    let shape = |number: &str| text::folded(number).replace(|c: char| c.is_ascii_digit(), "9");
    let pieces = transaction.purpose_for_matching().unwrap_or_default().split_whitespace();
    let cited: Vec<&str> = pieces.filter(|piece| shape(piece) == shape(number)).collect();
    let max_days = if cited.is_empty() { MAX_DAYS_TO_PAY_WITHOUT_NUMBER } else { MAX_DAYS_TO_PAY };
    (cited.is_empty() || cited.iter().any(|piece| piece.eq_ignore_ascii_case(number)))
        && (0..=max_days).contains(&transaction.date.days_since(date))
}

impl MonthInputs<'_> {
    /// The files that may be the transaction's receipt, the likeliest first.
    pub(super) fn hints(&self, transaction: &Transaction, is_free: impl Fn(usize) -> bool) -> Vec<usize> {
        let score = |file: &ReceiptFile| (file.names(payee(transaction)), file.states(transaction.amount.abs()));
        let free = self.files.iter().enumerate().filter(|(index, _)| is_free(*index));
        let mut scored: Vec<_> = free.map(|(index, file)| (score(file), index)).collect();
        let best = scored.iter().map(|(score, _)| *score).max().filter(|best| *best != (false, false));
        scored.retain(|(score, _)| Some(*score) == best);
        scored.into_iter().map(|(_, index)| index).take(MAX_HINTS).collect()
    }

    /// The booking with this file, if it is plainly the payee's invoice over the amount, with the VAT of its habit.
    pub(super) fn booking_as_before(&self, transaction: &Transaction, file: usize) -> Option<Booking> {
        let (written, gross) = (self.files[file].text()?, -transaction.amount);
        if amounts_in(written).into_iter().max() != Some(gross) {
            return None;
        }
        let habit = self.history.habit(payee(transaction))?;
        let (supplier, rule) = (habit.latest.party.name.as_deref()?, habit.latest.tax_rule);
        let rate = habit.rates().into_iter().find(|rate| shows_vat(written, gross, rule, *rate))?;
        let account = habit.account_at(rate)?.number?;
        let number = value_after(written, NUMBER_LABELS)?;
        let date: Day = value_after(written, DATE_LABELS)?.parse().ok()?;
        let (words, net) = (Words::of([Some(written)]), Sums::of(gross, rate, false).net);
        let mut bills = self.files.iter().filter_map(ReceiptFile::bill);
        let is_certain = habit.is_a_steady_cost()
            && habit.times >= MIN_TIMES_BOOKED
            && Name::of(supplier).occurs_in(&Name::of(written))
            && !words.has_part(NOT_AN_INVOICE)
            && !(words.has(OTHER_CURRENCIES) || written.contains(['$', '£']))
            && follows_bill(transaction, number, date)
            && !(self.may_be_asset(net, account, Some(&habit)) || self.files[file].bills_an_asset())
            && self.voucher_for_bill(supplier, Some(number), date, gross).is_none()
            && !bills.any(|bill| bill.voucher.has_number(Some(number)));
        let like = (!self.offers(account)).then_some(habit.latest.id);
        is_certain.then(|| Booking {
            parts: vec![Part { account, rate: Some(rate), rule, like, ..Part::default() }],
            file: Some(file),
            supplier_name: Some(supplier.to_owned()),
            number: Some(text::one_line(number, 100)),
            date: Some(date),
        })
    }
}
