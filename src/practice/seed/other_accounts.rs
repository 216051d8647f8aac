//! The stories on accounts that a report must treat apart: wages, taxes, assets and money that is not the firm's.

use super::purchases::Item;
use super::scribe::Scribe;
use super::{cast, firm};
use crate::practice::books::Id;
use crate::practice::books::document::Draft;
use crate::practice::error::Result;
use crate::practice::reference::accounts;
use crate::practice::reference::tax_rules::{INPUT_VAT, NOT_TAXABLE_EXPENSE, NOT_TAXABLE_REVENUE, TAX_PAYMENT};

pub fn of_the_day(scribe: &mut Scribe) -> Result<()> {
    let month = scribe.day.month();
    match (scribe.day.day(), month % 3) {
        (3, 1) => interest(scribe),
        (5, 2) => fee_laid_out_for_a_customer(scribe),
        (8, _) if month % 6 == 5 => import(scribe),
        (12, _) if month == 9 => machine(scribe),
        (14, 2) => trade_tax(scribe),
        (18, 1) => private_bill(scribe),
        (19, 0) => business_meal(scribe),
        (20, _) if month % 6 == 2 => late_filing_surcharge(scribe),
        (25, _) => mini_job(scribe),
        _ => Ok(()),
    }
}

impl Scribe {
    pub fn expense_under(&self, rule: Id, payee: &str, prefix: &str, item: Item) -> Draft {
        let mut draft = self.purchase(payee, self.dated_number(prefix), &[item]);
        draft.head.tax_rule = rule;
        draft
    }

    fn income_without_vat(&self, payer: &str, prefix: &str, item: Item) -> Draft {
        let mut draft = self.expense_under(NOT_TAXABLE_REVENUE, payer, prefix, item);
        draft.head.voucher.revenue = true;
        draft
    }

    fn voucher_paid_next_day(&mut self, draft: Draft) -> Result<()> {
        let voucher = self.voucher(draft)?;
        self.pay_after(1, voucher);
        Ok(())
    }
}

/// The flat tax is a cost, although its rule is the one for money that is not taxable.
fn mini_job(scribe: &mut Scribe) -> Result<()> {
    let wage = (accounts::MINI_JOB_WAGES, "Lohn Aushilfe", 45000, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(INPUT_VAT, "Anton Musterhelfer", "LOHN", wage))?;
    let tax = (accounts::FLAT_WAGE_TAX, "Pauschsteuer Aushilfe", 900, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(NOT_TAXABLE_EXPENSE, "Musterknappschaft", "PST", tax))
}

fn interest(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::INTEREST_RECEIVED, "Guthabenzinsen", scribe.between(1800..=4200), 0);
    scribe.voucher_paid_next_day(scribe.income_without_vat(firm::BANK, "ZINS", item))
}

fn fee_laid_out_for_a_customer(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::PASS_THROUGH, "Markenanmeldung im Namen des Kunden", 29000, 0);
    scribe.after(12, move |scribe| {
        scribe.voucher_paid_next_day(scribe.income_without_vat(cast::ENGINEERS, "AUSLAGE", item))
    });
    scribe.voucher_paid_next_day(scribe.expense_under(NOT_TAXABLE_EXPENSE, "Mustermarkenamt", "MARKE", item))
}

fn import(scribe: &mut Scribe) -> Result<()> {
    let euros = scribe.between(300..=700);
    let goods = (accounts::IMPORTED_GOODS, "Büttenpapier aus der Schweiz", euros * 100, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(INPUT_VAT, "Papiermühle Musterli", "PM", goods))?;
    let tax = (accounts::IMPORT_VAT, "Einfuhrumsatzsteuer", euros * 19, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(INPUT_VAT, "Zollamt Musterstadt", "EUST", tax))
}

fn machine(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::MACHINES, "Großformatdrucker", 360_000, 19);
    let mut draft = scribe.expense_under(INPUT_VAT, "Technikhaus Mustermaus", "TM", item);
    draft.lines[0].asset = true;
    scribe.voucher_paid_next_day(draft)
}

fn trade_tax(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::TRADE_TAX, "Gewerbesteuer-Vorauszahlung", 62000, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(TAX_PAYMENT, "Stadtkasse Musterstadt", "GEWST", item))
}

fn private_bill(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::PRIVATE_DRAWS, "Private Rechnung, vom Geschäftskonto bezahlt", 18500, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(NOT_TAXABLE_EXPENSE, "Musikschule Musterton", "MS", item))
}

fn business_meal(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::BUSINESS_MEALS, "Projektbesprechung mit Paula Probe", scribe.between(60..=140) * 100, 19);
    scribe.voucher_paid_next_day(scribe.expense_under(INPUT_VAT, "Gasthaus Musterkrug", "GM", item))
}

fn late_filing_surcharge(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::NON_DEDUCTIBLE_SURCHARGES, "Verspätungszuschlag zur Gewerbesteuer", 2500, 0);
    scribe.voucher_paid_next_day(scribe.expense_under(INPUT_VAT, firm::TAX_OFFICE, "VZ", item))
}
