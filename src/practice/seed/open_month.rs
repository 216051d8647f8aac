//! The month that is left to close: a bank line of each everyday kind, none of them assigned.

use rust_decimal::Decimal;

use super::articles::{self, Article};
use super::history_writer::{DocumentKey, HistoryWriter, euros};
use super::parties;
use crate::practice::database::payments::BookingType;
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::supplier_bill::{
    DOOR_SIGN, LAPTOP, MEAL, PAYOUT_FEE, PRINT_JOB, STATIONERY, STOCK_PHOTOS, SupplierBill,
};

/// Each has its day, the other party, the purpose as a pattern for that day, and the amount in cents.
const LINES: &[(i8, &str, &str, i64)] = &[
    (3, firm::NAME, "Umbuchung auf Tagesgeld", -200_000),
    (5, firm::BANK, "Entgelt Auslandsüberweisung", -750),
    (9, firm::TAX_OFFICE, "STEUERNR 00/123/45678 LOHNST", -21_040),
    (13, firm::BANK, "Bargeldauszahlung Geldautomat Mustermarkt", -20_000),
    (15, "Musterbank Kreditservice", "Darlehen 4711 Tilgung 400,00 Zinsen 45,10", -44_510),
    (19, STOCK_PHOTOS.seller, "Kartenzahlung 49,00 USD", -4520),
    (22, "Parkhaus Mustermarkt", "Kartenzahlung", -600),
    (24, "Erika Mustermann", "Privat, Urlaubskasse", -50_000),
    (27, "Musterkrankenkasse", "Beitrag %m/%Y Betriebsnr. 00012345", -61_280),
    (28, "Lotte Beispielfleiß", "Gehalt %m/%Y", -184_312),
];

/// Each is paid two days after its date, and its payment cites its number if it is no card payment.
const PAID_BILLS: [(SupplierBill, bool); 5] =
    [(STATIONERY, true), (DOOR_SIGN, false), (LAPTOP, true), (PRINT_JOB, false), (MEAL, false)];

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    if !history.is_in_open_month() {
        return Ok(());
    }
    let (today, month) = (history.day.day(), history.day.first_of_month());
    for (_, party, purpose, cents) in LINES.iter().filter(|line| line.0 == today) {
        history.statement_line(party, history.day.strftime(purpose).to_string(), euros(*cents))?;
    }
    for (bill, cites_number) in PAID_BILLS.iter().filter(|(bill, _)| bill.day_of_month + 2 == today) {
        let purpose = if *cites_number { format!("Rechnung {}", bill.number(month)) } else { "Kartenzahlung".into() };
        history.statement_line(bill.seller, purpose, -bill.total().gross())?;
    }
    match today {
        2 => returned_debit(history),
        4 => payment_not_assigned(history),
        15 => payout(history),
        _ => Ok(()),
    }
}

fn invoice_over(history: &mut HistoryWriter, customer: &str, net_cents: i64) -> Result<DocumentKey> {
    history.invoice(history.sale(customer, &[(Article { net_cents, ..articles::DESIGN }, 1)]))
}

/// The debit is booked on its invoice before it comes back with a fee.
fn returned_debit(history: &mut HistoryWriter) -> Result<()> {
    let invoice = invoice_over(history, parties::AUTHOR, 50_000)?;
    let (amount, number) = (history.owed(invoice)?, history.number(invoice)?);
    history.after(2, move |history| history.pay(invoice, amount, BookingType::Full));
    history.after(6, move |history| {
        let purpose = format!("Rücklastschrift {number} mangels Deckung");
        history.statement_line(parties::AUTHOR, purpose, -amount - Decimal::from(3)).map(drop)
    });
    Ok(())
}

fn payment_not_assigned(history: &mut HistoryWriter) -> Result<()> {
    let invoice = invoice_over(history, parties::GARDENERS, 40_000)?;
    history.after(13, move |history| history.transfer(invoice, history.owed(invoice)?).map(drop));
    Ok(())
}

fn payout(history: &mut HistoryWriter) -> Result<()> {
    let invoices = [invoice_over(history, parties::WALK_IN, 20_000)?, invoice_over(history, parties::CLUB, 15_000)?];
    let purpose = format!("PAYOUT {} {}", history.number(invoices[0])?, history.number(invoices[1])?);
    let amount = history.owed(invoices[0])? + history.owed(invoices[1])? - PAYOUT_FEE.total().gross();
    history.after(3, move |history| history.statement_line(PAYOUT_FEE.seller, purpose, amount).map(drop));
    Ok(())
}
