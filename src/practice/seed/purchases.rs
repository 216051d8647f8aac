//! The scenarios that involve vouchers, and the bank movements that have no voucher.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::history_writer::{DocumentKey, HistoryWriter, dollars, euros};
use super::parties;
use crate::practice::database::document::{Draft, Head, Line, VoucherDetails};
use crate::practice::database::kind::Kind;
use crate::practice::database::payments::BookingType;
use crate::practice::database::recurrence::Recurrence;
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::id::Id;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::{accounts, tax_rules};

/// A position of a voucher: its booking account, comment, amount in cents and tax rate.
pub type VoucherItem = (Id, &'static str, i64, u8);

const RENT: VoucherItem = (accounts::RENT, "Büromiete", 85000, 19);

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    match (history.day.day(), history.day.month() % 3) {
        (1, _) => standing_costs(history),
        (2, 0) => equipment_in_instalments(history),
        (2, 1) => insurance(history),
        (4, _) => office_supplies(history),
        (6 | 21, _) => receipt_entered_late(history),
        (11 | 26, _) => print_job(history),
        (13, _) => postage(history),
        (17, 0) => supplier_refund(history),
        (24, _) => referral_fee(history),
        (27, _) => unexplained_debit(history),
        (28, _) => month_end(history),
        _ => Ok(()),
    }
}

pub fn write_opening_records(history: &mut HistoryWriter, next_run: Date) -> Result<()> {
    let mut draft = history.purchase(parties::LANDLORD, "Miete".into(), &[RENT]);
    draft.head.document_type = "RV".into();
    draft.head.recurrence = Some(Recurrence {
        interval: "P1M".into(),
        start: history.midnight(),
        next: Some(Moment::midnight(next_run)),
        ..Recurrence::default()
    });
    let (kind, id) = history.create(Kind::Voucher, draft)?;
    history.database.finalize(kind, id)?;
    private_movement(history, "Privateinlage", 1_500_000)
}

impl HistoryWriter {
    /// Returns an ordinary expense at net prices. A supplier who is not a contact is stored only by name.
    pub fn purchase(&self, supplier: &str, number: String, items: &[VoucherItem]) -> Draft {
        let contact = self.ids.parties.get(supplier).map(|entry| entry.id);
        let head = Head {
            document_type: "VOU".into(),
            number: Some(number),
            date: self.midnight(),
            delivery_date: Some(self.midnight()),
            contact,
            tax_rule: tax_rules::INPUT_VAT,
            voucher: VoucherDetails {
                supplier_name: contact.is_none().then(|| supplier.into()),
                ..VoucherDetails::default()
            },
            ..Head::default()
        };
        let lines = items.iter().map(|&(account, comment, cents, tax_rate)| Line {
            name: Some(comment.into()),
            quantity: Decimal::ONE,
            price: euros(cents),
            tax_rate: tax_rate.into(),
            account: Some(account),
            ..Line::default()
        });
        Draft { head, lines: lines.collect(), discounts: Vec::new() }
    }

    pub fn dated_number(&self, prefix: &str) -> String {
        format!("{prefix}-{}", self.day.strftime("%Y%m%d"))
    }

    fn with_receipt(&mut self, mut draft: Draft) -> Draft {
        let title = format!("Beleg {}", draft.head.number.as_deref().unwrap_or_default());
        draft.head.voucher.receipt = Some(self.database.store_receipt(title));
        draft
    }

    fn finalize(&mut self, (kind, id): DocumentKey) -> Result<DocumentKey> {
        self.database.finalize(kind, id)?;
        self.enshrine_later((kind, id));
        Ok((kind, id))
    }

    pub fn voucher_without_receipt(&mut self, draft: Draft) -> Result<DocumentKey> {
        let voucher = self.create(Kind::Voucher, draft)?;
        self.finalize(voucher)
    }

    pub fn voucher(&mut self, draft: Draft) -> Result<DocumentKey> {
        let draft = self.with_receipt(draft);
        self.voucher_without_receipt(draft)
    }

    pub fn voucher_due_in(&mut self, days: i64, mut draft: Draft) -> Result<DocumentKey> {
        draft.head.voucher.payment_deadline = Some(Moment::midnight(days_after(self.day, days)));
        self.voucher(draft)
    }
}

fn standing_costs(history: &mut HistoryWriter) -> Result<()> {
    let rent = history.purchase(parties::LANDLORD, history.dated_number("MIETE"), &[RENT]);
    let rent = history.voucher_without_receipt(rent)?;
    history.pay_after(2, rent);

    let items = [
        (accounts::TELEPHONE, "Mobilfunk", history.random_in(2900..=4400), 19),
        (accounts::INTERNET, "Glasfaser", 4195, 19),
    ];
    let telecom = history.voucher_due_in(10, history.purchase(parties::TELECOM, history.dated_number("BF"), &items))?;
    history.debit_after(7, telecom);

    let item = (accounts::SOFTWARE, "Abonnement Gestaltungssoftware", 5999, 0);
    let mut software = history.purchase(parties::IRISH_SOFTWARE, history.dated_number("EDT"), &[item]);
    software.head.tax_rule = tax_rules::REVERSE_CHARGE_EU_PURCHASE;
    let software = history.voucher(software)?;
    history.pay_after(3, software);

    let item = (accounts::INTERNET, "Hosting", history.random_in(3800..=5200), 0);
    let mut hosting = history.purchase(parties::US_HOSTING, history.dated_number("EC"), &[item]);
    hosting.head.tax_rule = tax_rules::REVERSE_CHARGE_PURCHASE;
    hosting.head.foreign = dollars();
    let hosting = history.voucher(hosting)?;
    history.after(8, move |history| history.pay_directly(hosting, history.ids.offline_account));
    Ok(())
}

fn equipment_in_instalments(history: &mut HistoryWriter) -> Result<()> {
    let comment = history.one_of(&["Bildschirm", "Bürostuhl", "Grafiktablett", "Schneidemaschine"]);
    let item = (accounts::MINOR_ASSETS, comment, history.random_in(35000..=79000), 19);
    let draft = history.purchase("Technikhaus Mustermaus", history.dated_number("TM"), &[item]);
    let voucher = history.voucher_due_in(105, draft)?;
    history.pay_in_two(5, 102, voucher);
    Ok(())
}

fn insurance(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::INSURANCE, "Betriebshaftpflicht", 14280, 0);
    let voucher =
        history.voucher(history.purchase("Beispielschutz Versicherung", history.dated_number("BV"), &[item]))?;
    history.pay_after(4, voucher);
    Ok(())
}

fn office_supplies(history: &mut HistoryWriter) -> Result<()> {
    let items = [
        (accounts::OFFICE_SUPPLIES, "Papier und Toner", history.random_in(2500..=14000), 19),
        (accounts::LITERATURE, "Fachzeitschrift", 1480, 7),
    ];
    let mut draft = history.purchase(parties::STATIONER, history.dated_number("MK"), &items);
    draft.head.has_gross_prices = true;
    let voucher = history.voucher_due_in(14, draft)?;
    history.pay_after(12, voucher);
    Ok(())
}

/// The ticket is paid by card at once, while its voucher stays a draft for weeks.
fn receipt_entered_late(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::TRAVEL, "Fahrkarte zum Kundentermin", history.random_in(190..=890) * 10, 7);
    let mut draft = history.purchase("Musterbahn AG", history.dated_number("MB"), &[item]);
    draft.head.has_gross_prices = true;
    let draft = history.with_receipt(draft);
    let voucher = history.create(Kind::Voucher, draft)?;
    history.after(2, move |history| {
        let amount = history.owed(voucher)?;
        let transaction = history.statement_line("Musterbahn AG", "Kartenzahlung Fahrkarte".into(), amount)?;
        history.after(33, move |history| {
            history.finalize(voucher)?;
            history.assign(voucher, transaction, amount, BookingType::Full)
        });
        Ok(())
    });
    Ok(())
}

/// This is always paid late, so that some voucher is overdue on any day.
fn print_job(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::SUBCONTRACTING, "Druckauftrag", history.random_in(18000..=62000), 19);
    let mut draft = history.purchase(parties::PRINTER, history.dated_number("BD"), &[item]);
    draft.head.cost_centre = Some(history.ids.print_cost_centre);
    let voucher = history.voucher_due_in(14, draft)?;
    history.pay_after(35, voucher);
    Ok(())
}

fn postage(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::POSTAGE, "Briefmarken", history.random_in(1..=3) * 950, 0);
    let voucher =
        history.voucher(history.purchase("Postfiliale Musterstadt", history.dated_number("PORTO"), &[item]))?;
    history.pay_directly(voucher, history.ids.cash_register)
}

/// A refund is an expense with a negative sum.
fn supplier_refund(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::OFFICE_SUPPLIES, "Rückgabe Toner", -2100, 19);
    let voucher = history.voucher(history.purchase(parties::STATIONER, history.dated_number("MK-GS"), &[item]))?;
    history.pay_after(6, voucher);
    Ok(())
}

/// This revenue has a voucher instead of an invoice.
fn referral_fee(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::COMMISSION_INCOME, "Empfehlungsprämie", history.random_in(4..=12) * 1000, 19);
    let mut draft = history.purchase(parties::PRINTER, history.dated_number("BD-PR"), &[item]);
    draft.head.voucher.is_revenue = true;
    draft.head.tax_rule = tax_rules::DOMESTIC;
    let voucher = history.voucher_due_in(30, draft)?;
    history.pay_after(40, voucher);
    Ok(())
}

/// The debit matches no document, and turns out to be private weeks later.
fn unexplained_debit(history: &mut HistoryWriter) -> Result<()> {
    let amount = euros(-history.random_in(1500..=9000));
    let transaction = history.statement_line("Supermarkt Musterkauf", "Kartenzahlung".into(), amount)?;
    history.after(45, move |history| history.database.mark_private(transaction));
    Ok(())
}

fn month_end(history: &mut HistoryWriter) -> Result<()> {
    let item = (accounts::BANK_FEES, "Kontoführung", 1290, 0);
    let fees = history.voucher_without_receipt(history.purchase(firm::BANK, history.dated_number("KONTO"), &[item]))?;
    // The fee is entered on the first of the month and valued on the day before, so its two dates lie in different
    // months.
    let days_to_next_month = history.day.days_in_month() - history.day.day() + 1;
    history.pay_after(days_to_next_month.into(), fees);
    private_movement(history, "Privatentnahme", -300_000)
}

fn private_movement(history: &mut HistoryWriter, purpose: &str, cents: i64) -> Result<()> {
    let transaction = history.statement_line(&firm::owner_name(), purpose.into(), euros(cents))?;
    history.database.mark_private(transaction)
}
