//! The scenarios on booking accounts that a report must treat separately: wages, taxes, assets and money that is not
//! the firm's.

use super::history_writer::HistoryWriter;
use super::parties;
use super::purchases::VoucherItem;
use crate::practice::database::document::Draft;
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::id::Id;
use crate::practice::reference::accounts;
use crate::practice::reference::tax_rules::{INPUT_VAT, NOT_TAXABLE_EXPENSE, NOT_TAXABLE_REVENUE, TAX_PAYMENT};

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    let month = history.day.month();
    match (history.day.day(), month % 3) {
        (3, 1) => interest(history),
        (5, 2) => fee_laid_out_for_a_customer(history),
        (8, _) if month % 6 == 5 => import(history),
        (12, _) if month == 9 => machine(history),
        (14, 2) => trade_tax(history),
        (18, 1) => private_bill(history),
        (19, 0) => business_meal(history),
        (20, _) if month % 6 == 2 => late_filing_surcharge(history),
        (25, _) => mini_job(history),
        _ => Ok(()),
    }
}

impl HistoryWriter {
    pub fn expense_under(&self, rule: Id, payee: &str, prefix: &str, item: VoucherItem) -> Draft {
        let mut draft = self.purchase(payee, self.dated_number(prefix), &[item]);
        draft.head.tax_rule = rule;
        draft
    }

    fn income_without_vat(&self, payer: &str, prefix: &str, item: VoucherItem) -> Draft {
        let mut draft = self.expense_under(NOT_TAXABLE_REVENUE, payer, prefix, item);
        draft.head.voucher.is_revenue = true;
        draft
    }

    fn voucher_paid_next_day(&mut self, draft: Draft) -> Result<()> {
        let voucher = self.voucher(draft)?;
        self.pay_after(1, voucher);
        Ok(())
    }
}

/// The flat tax is a cost, although its rule is the one for money that is not taxable.
fn mini_job(history: &mut HistoryWriter) -> Result<()> {
    let wage = (accounts::MINI_JOB_WAGES, "Lohn Aushilfe", 45000, 0);
    history.voucher_paid_next_day(history.expense_under(INPUT_VAT, "Anton Musterhelfer", "LOHN", wage))?;
    let tax = (accounts::FLAT_WAGE_TAX, "Pauschsteuer Aushilfe", 900, 0);
    history.voucher_paid_next_day(history.expense_under(NOT_TAXABLE_EXPENSE, "Musterknappschaft", "PST", tax))
}

fn interest(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::INTEREST_RECEIVED, "Guthabenzinsen", history.random_in(1800..=4200), 0);
    history.voucher_paid_next_day(history.income_without_vat(firm::BANK, "ZINS", item))
}

fn fee_laid_out_for_a_customer(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::PASS_THROUGH, "Markenanmeldung im Namen des Kunden", 29000, 0);
    history.after(12, move |history| {
        history.voucher_paid_next_day(history.income_without_vat(parties::ENGINEERS, "AUSLAGE", item))
    });
    history.voucher_paid_next_day(history.expense_under(NOT_TAXABLE_EXPENSE, "Mustermarkenamt", "MARKE", item))
}

fn import(history: &mut HistoryWriter) -> Result<()> {
    let euros = history.random_in(300..=700);
    let goods = (accounts::IMPORTED_GOODS, "Büttenpapier aus der Schweiz", euros * 100, 0);
    history.voucher_paid_next_day(history.expense_under(INPUT_VAT, "Papiermühle Musterli", "PM", goods))?;
    let tax = (accounts::IMPORT_VAT, "Einfuhrumsatzsteuer", euros * 19, 0);
    history.voucher_paid_next_day(history.expense_under(INPUT_VAT, "Zollamt Musterstadt", "EUST", tax))
}

fn machine(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::MACHINES, "Großformatdrucker", 360_000, 19);
    let mut draft = history.expense_under(INPUT_VAT, "Technikhaus Mustermaus", "TM", item);
    draft.lines[0].is_asset = true;
    history.voucher_paid_next_day(draft)
}

fn trade_tax(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::TRADE_TAX, "Gewerbesteuer-Vorauszahlung", 62000, 0);
    history.voucher_paid_next_day(history.expense_under(TAX_PAYMENT, "Stadtkasse Musterstadt", "GEWST", item))
}

fn private_bill(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::PRIVATE_DRAWS, "Private Rechnung, vom Geschäftskonto bezahlt", 18500, 0);
    history.voucher_paid_next_day(history.expense_under(NOT_TAXABLE_EXPENSE, "Musikschule Musterton", "MS", item))
}

fn business_meal(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::BUSINESS_MEALS, "Projektbesprechung mit Paula Probe", history.random_in(60..=140) * 100, 19);
    history.voucher_paid_next_day(history.expense_under(INPUT_VAT, "Gasthaus Musterkrug", "GM", item))
}

fn late_filing_surcharge(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::NON_DEDUCTIBLE_SURCHARGES, "Verspätungszuschlag zur Gewerbesteuer", 2500, 0);
    history.voucher_paid_next_day(history.expense_under(INPUT_VAT, firm::TAX_OFFICE, "VZ", item))
}
