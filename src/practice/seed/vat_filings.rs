//! The firm files its VAT return on the tenth after each period, and pays on the same day.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::date;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::scribe::Scribe;
use super::{firm, vat};
use crate::practice::books::Books;
use crate::practice::books::payments::BookingType;
use crate::practice::books::vat_returns::{VatBasis, VatPeriod, VatReturn};
use crate::practice::error::Result;
use crate::practice::moment::Moment;
use crate::practice::reference::{accounts, tax_rules};

pub fn of_the_day(scribe: &mut Scribe) -> Result<()> {
    if scribe.day.day() != 10 {
        return Ok(());
    }
    let (books, last_month) = (&mut scribe.books, scribe.day.saturating_sub(1.month()));
    let period = match (books.guesses.files_vat_quarterly, last_month.month()) {
        (false, month) => VatPeriod::Month(month),
        (true, month) if month % 3 == 0 => VatPeriod::Quarter(month / 3),
        (true, _) => return Ok(()),
    };
    let (year, basis) = (last_month.year(), books.guesses.vat_basis);
    let filing = VatReturn { year, period, basis, test_case: false, corrected: false, values: Value::Null };
    let span = span_of(&filing);
    if span.end <= books.opened {
        return Ok(());
    }
    let payable = vat::lines(books, basis, &span)?.payable();
    books.file_vat_return(&filing);
    settle(scribe, payable)
}

/// Fills in the returns from the finished books, because the firm enters some receipts and payments weeks
/// late. So each return agrees with the books, and its payment only roughly. Then comes one test filing.
pub fn closing(books: &mut Books) -> Result<()> {
    let mut filed = std::mem::take(&mut books.vat_returns);
    for report in filed.values_mut() {
        report.content.values = vat::lines(books, report.content.basis, &span_of(&report.content))?.to_values();
    }
    books.vat_returns = filed;
    if let Some(newest) = books.vat_returns.values().next_back() {
        // Whoever takes it for a filing gets the wrong basis and the wrong figures.
        let basis = if newest.content.basis == VatBasis::Cash { VatBasis::Accrual } else { VatBasis::Cash };
        let test =
            VatReturn { basis, test_case: true, values: json!({ "81": 100, "83": "19.00" }), ..newest.content.clone() };
        books.clock.tick();
        books.file_vat_return(&test);
    }
    Ok(())
}

fn span_of(filing: &VatReturn) -> Range<Moment> {
    let (first_month, months) = match filing.period {
        VatPeriod::Month(month) => (month, 1),
        VatPeriod::Quarter(quarter) => (quarter * 3 - 2, 3),
    };
    let start = date(filing.year, first_month, 1);
    Moment::midnight(start)..Moment::midnight(start.saturating_add(months.months()))
}

/// A negative amount is refunded.
fn settle(scribe: &mut Scribe, payable: Decimal) -> Result<()> {
    if payable.is_zero() {
        return Ok(());
    }
    let item = (accounts::VAT_PREPAYMENTS, "Umsatzsteuer-Vorauszahlung", 0, 0);
    let mut draft = scribe.expense_under(tax_rules::TAX_PAYMENT, firm::TAX_OFFICE, "UST", item);
    draft.lines[0].price = payable.abs();
    draft.head.voucher.revenue = payable < Decimal::ZERO;
    let voucher = scribe.voucher_without_receipt(draft)?;
    scribe.pay(voucher, -payable, BookingType::Full)
}
