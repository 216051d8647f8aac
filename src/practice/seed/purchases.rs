//! The stories told by vouchers, and the bank movements that have none.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::scribe::{Handle, Scribe, dollars, euros};
use super::{cast, firm};
use crate::practice::books::Id;
use crate::practice::books::document::{Draft, Head, Line, Recurrence, VoucherDetails};
use crate::practice::books::kind::Kind;
use crate::practice::books::payments::BookingType;
use crate::practice::error::Result;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::{accounts, tax_rules};

/// Booking account, comment, amount in cents and tax rate.
pub type Item = (Id, &'static str, i64, u8);

const RENT: Item = (accounts::RENT, "Büromiete", 85000, 19);

pub fn of_the_day(scribe: &mut Scribe) -> Result<()> {
    match (scribe.day.day(), scribe.day.month() % 3) {
        (1, _) => standing_costs(scribe),
        (2, 0) => equipment_in_instalments(scribe),
        (2, 1) => insurance(scribe),
        (4, _) => office_supplies(scribe),
        (6 | 21, _) => receipt_left_lying(scribe),
        (11 | 26, _) => print_job(scribe),
        (13, _) => postage(scribe),
        (17, 0) => supplier_refund(scribe),
        (24, _) => referral_fee(scribe),
        (27, _) => unexplained_debit(scribe),
        (28, _) => month_end(scribe),
        _ => Ok(()),
    }
}

pub fn opening(scribe: &mut Scribe, next_run: Date) -> Result<()> {
    let mut draft = scribe.purchase(cast::LANDLORD, "Miete".into(), &[RENT]);
    draft.head.document_type = "RV".into();
    draft.head.recurrence =
        Some(Recurrence { interval: "P1M".into(), start: scribe.midnight(), next: Some(Moment::midnight(next_run)) });
    let (kind, id) = scribe.create(Kind::Voucher, draft)?;
    scribe.books.finalize(kind, id)?;
    private_movement(scribe, "Privateinlage", 1_500_000)
}

impl Scribe {
    /// An ordinary expense at net prices. A supplier outside the contacts is only a name.
    pub fn purchase(&self, supplier: &str, number: String, items: &[Item]) -> Draft {
        let contact = self.directory.parties.get(supplier).map(|entry| entry.id);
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
        draft.head.voucher.receipt = Some(self.books.store_receipt(title));
        draft
    }

    fn open(&mut self, (kind, id): Handle) -> Result<Handle> {
        self.books.finalize(kind, id)?;
        self.enshrine_later((kind, id));
        Ok((kind, id))
    }

    pub fn voucher_without_receipt(&mut self, draft: Draft) -> Result<Handle> {
        let voucher = self.create(Kind::Voucher, draft)?;
        self.open(voucher)
    }

    pub fn voucher(&mut self, draft: Draft) -> Result<Handle> {
        let draft = self.with_receipt(draft);
        self.voucher_without_receipt(draft)
    }

    pub fn voucher_due_in(&mut self, days: i64, mut draft: Draft) -> Result<Handle> {
        draft.head.voucher.payment_deadline = Some(Moment::midnight(days_after(self.day, days)));
        self.voucher(draft)
    }
}

fn standing_costs(scribe: &mut Scribe) -> Result<()> {
    let rent = scribe.purchase(cast::LANDLORD, scribe.dated_number("MIETE"), &[RENT]);
    let rent = scribe.voucher_without_receipt(rent)?;
    scribe.pay_after(2, rent);

    let items = [
        (accounts::TELEPHONE, "Mobilfunk", scribe.between(2900..=4400), 19),
        (accounts::INTERNET, "Glasfaser", 4195, 19),
    ];
    let telecom = scribe.voucher_due_in(10, scribe.purchase(cast::TELECOM, scribe.dated_number("BF"), &items))?;
    scribe.debit_after(7, telecom);

    let item = (accounts::SOFTWARE, "Abonnement Gestaltungssoftware", 5999, 0);
    let mut software = scribe.purchase(cast::IRISH_SOFTWARE, scribe.dated_number("EDT"), &[item]);
    software.head.tax_rule = tax_rules::REVERSE_CHARGE_EU_PURCHASE;
    let software = scribe.voucher(software)?;
    scribe.pay_after(3, software);

    let item = (accounts::INTERNET, "Hosting", scribe.between(3800..=5200), 0);
    let mut hosting = scribe.purchase(cast::US_HOSTING, scribe.dated_number("EC"), &[item]);
    hosting.head.tax_rule = tax_rules::REVERSE_CHARGE_PURCHASE;
    hosting.head.foreign = dollars();
    let hosting = scribe.voucher(hosting)?;
    scribe.after(8, move |scribe| scribe.pay_directly(hosting, scribe.directory.offline_account));
    Ok(())
}

fn equipment_in_instalments(scribe: &mut Scribe) -> Result<()> {
    let comment = scribe.one_of(&["Bildschirm", "Bürostuhl", "Grafiktablett", "Schneidemaschine"]);
    let item = (accounts::MINOR_ASSETS, comment, scribe.between(35000..=79000), 19);
    let draft = scribe.purchase("Technikhaus Mustermaus", scribe.dated_number("TM"), &[item]);
    let voucher = scribe.voucher_due_in(105, draft)?;
    scribe.pay_in_two(5, 102, voucher);
    Ok(())
}

fn insurance(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::INSURANCE, "Betriebshaftpflicht", 14280, 0);
    let voucher = scribe.voucher(scribe.purchase("Beispielschutz Versicherung", scribe.dated_number("BV"), &[item]))?;
    scribe.pay_after(4, voucher);
    Ok(())
}

fn office_supplies(scribe: &mut Scribe) -> Result<()> {
    let items = [
        (accounts::OFFICE_SUPPLIES, "Papier und Toner", scribe.between(2500..=14000), 19),
        (accounts::LITERATURE, "Fachzeitschrift", 1480, 7),
    ];
    let mut draft = scribe.purchase(cast::STATIONER, scribe.dated_number("MK"), &items);
    draft.head.gross_prices = true;
    let voucher = scribe.voucher_due_in(14, draft)?;
    scribe.pay_after(12, voucher);
    Ok(())
}

/// Paid by card at once, while the voucher stays a draft for weeks.
fn receipt_left_lying(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::TRAVEL, "Fahrkarte zum Kundentermin", scribe.between(190..=890) * 10, 7);
    let mut draft = scribe.purchase("Musterbahn AG", scribe.dated_number("MB"), &[item]);
    draft.head.gross_prices = true;
    let draft = scribe.with_receipt(draft);
    let voucher = scribe.create(Kind::Voucher, draft)?;
    scribe.after(2, move |scribe| {
        let amount = scribe.owed(voucher)?;
        let transaction = scribe.statement_line("Musterbahn AG", "Kartenzahlung Fahrkarte".into(), amount)?;
        scribe.after(33, move |scribe| {
            scribe.open(voucher)?;
            scribe.assign(voucher, transaction, amount, BookingType::Full)
        });
        Ok(())
    });
    Ok(())
}

/// Always paid late, so that some voucher is overdue on any day.
fn print_job(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::SUBCONTRACTING, "Druckauftrag", scribe.between(18000..=62000), 19);
    let mut draft = scribe.purchase(cast::PRINTER, scribe.dated_number("BD"), &[item]);
    draft.head.cost_centre = Some(scribe.directory.print_cost_centre);
    let voucher = scribe.voucher_due_in(14, draft)?;
    scribe.pay_after(35, voucher);
    Ok(())
}

fn postage(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::POSTAGE, "Briefmarken", scribe.between(1..=3) * 950, 0);
    let voucher = scribe.voucher(scribe.purchase("Postfiliale Musterstadt", scribe.dated_number("PORTO"), &[item]))?;
    scribe.pay_directly(voucher, scribe.directory.cash_register)
}

/// An expense with a negative sum.
fn supplier_refund(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::OFFICE_SUPPLIES, "Rückgabe Toner", -2100, 19);
    let voucher = scribe.voucher(scribe.purchase(cast::STATIONER, scribe.dated_number("MK-GS"), &[item]))?;
    scribe.pay_after(6, voucher);
    Ok(())
}

/// Revenue that has a voucher instead of an invoice.
fn referral_fee(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::COMMISSION_INCOME, "Empfehlungsprämie", scribe.between(4..=12) * 1000, 19);
    let mut draft = scribe.purchase(cast::PRINTER, scribe.dated_number("BD-PR"), &[item]);
    draft.head.voucher.revenue = true;
    draft.head.tax_rule = tax_rules::DOMESTIC;
    let voucher = scribe.voucher_due_in(30, draft)?;
    scribe.pay_after(40, voucher);
    Ok(())
}

/// Matches no document, and turns out to be private weeks later.
fn unexplained_debit(scribe: &mut Scribe) -> Result<()> {
    let amount = euros(-scribe.between(1500..=9000));
    let transaction = scribe.statement_line("Supermarkt Musterkauf", "Kartenzahlung".into(), amount)?;
    scribe.after(45, move |scribe| scribe.books.mark_private(transaction));
    Ok(())
}

fn month_end(scribe: &mut Scribe) -> Result<()> {
    let item = (accounts::BANK_FEES, "Kontoführung", 1290, 0);
    let fees = scribe.voucher_without_receipt(scribe.purchase(firm::BANK, scribe.dated_number("KONTO"), &[item]))?;
    // Entered on the first and valued on the day before, so its two dates lie in different months.
    let days_to_next_month = scribe.day.days_in_month() - scribe.day.day() + 1;
    scribe.pay_after(days_to_next_month.into(), fees);
    private_movement(scribe, "Privatentnahme", -300_000)
}

fn private_movement(scribe: &mut Scribe, purpose: &str, cents: i64) -> Result<()> {
    let transaction = scribe.statement_line(&firm::owner_name(), purpose.into(), euros(cents))?;
    scribe.books.mark_private(transaction)
}
