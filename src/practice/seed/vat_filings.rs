//! The firm files its VAT return on the tenth after each period, and pays on the same day.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::date;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::history_writer::HistoryWriter;
use super::vat;
use crate::practice::database::Database;
use crate::practice::database::payments::BookingType;
use crate::practice::database::vat_returns::{VatPeriod, VatReturn};
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::moment::Moment;
use crate::practice::reference::{accounts, tax_rules};
use crate::practice::vat_basis::VatBasis;

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    if history.day.day() != 10 {
        return Ok(());
    }
    let (database, last_month) = (&mut history.database, history.day.saturating_sub(1.month()));
    let period = match (database.guesses.files_vat_quarterly, last_month.month()) {
        (false, month) => VatPeriod::Month(month),
        (true, month) if month % 3 == 0 => VatPeriod::Quarter(month / 3),
        (true, _) => return Ok(()),
    };
    let (year, basis) = (last_month.year(), database.guesses.vat_basis);
    let filing = VatReturn { year, period, basis, test_case: false, corrected: false, values: Value::Null };
    let span = span_of(&filing);
    if span.end <= database.opened {
        return Ok(());
    }
    let payable = vat::lines(database, basis, &span)?.payable();
    database.file_vat_return(&filing);
    if history.is_in_open_month() && !payable.is_zero() {
        let named = match period {
            VatPeriod::Month(month) => format!("{month:02}/{year}"),
            VatPeriod::Quarter(quarter) => format!("{quarter}.VJ {year}"),
        };
        let purpose = format!("STEUERNR {} UMS.ST {named}", firm::TAX_NUMBER);
        return history.statement_line(firm::TAX_OFFICE, purpose, -payable).map(drop);
    }
    settle(history, payable)
}

/// Fills in the returns only when the history is complete, because the firm enters some receipts and payments weeks
/// late. So each return agrees exactly with the documents, while its payment agrees only roughly. Then this adds one
/// test filing.
pub fn fill_in_returns(database: &mut Database) -> Result<()> {
    let mut filed = std::mem::take(&mut database.vat_returns);
    for report in filed.values_mut() {
        report.content.values = vat::lines(database, report.content.basis, &span_of(&report.content))?.to_values();
    }
    database.vat_returns = filed;
    if let Some(newest) = database.vat_returns.values().next_back() {
        // A client that takes the test case for a real filing gets the wrong basis and the wrong figures.
        let basis = if newest.content.basis == VatBasis::Cash { VatBasis::Accrual } else { VatBasis::Cash };
        let test =
            VatReturn { basis, test_case: true, values: json!({ "81": 100, "83": "19.00" }), ..newest.content.clone() };
        database.clock.tick();
        database.file_vat_return(&test);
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

/// Pays the tax, or receives a refund if the amount is negative.
fn settle(history: &mut HistoryWriter, payable: Decimal) -> Result<()> {
    if payable.is_zero() {
        return Ok(());
    }
    let item = (accounts::VAT_PREPAYMENTS, "Umsatzsteuer-Vorauszahlung", 0, 0);
    let mut draft = history.expense_under(tax_rules::TAX_PAYMENT, firm::TAX_OFFICE, "UST", item);
    draft.lines[0].price = payable.abs();
    draft.head.voucher.is_revenue = payable < Decimal::ZERO;
    let voucher = history.voucher_without_receipt(draft)?;
    history.pay(voucher, -payable, BookingType::Full)
}
