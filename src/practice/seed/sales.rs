//! The scenarios that involve invoices.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::articles::{self, Article};
use super::history_writer::{DocumentKey, HistoryWriter, dollars, euros};
use super::parties;
use crate::practice::database::document::{Draft, Head, Line, PrintedAddress};
use crate::practice::database::kind::Kind;
use crate::practice::database::lifecycle::{Attachment, Message};
use crate::practice::database::payments::BookingType;
use crate::practice::database::recurrence::Recurrence;
use crate::practice::database::sums::{cents, percent_of};
use crate::practice::error::Result;
use crate::practice::firm;
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::reference::{BANK_TRANSFER, CASH, tax_rules};

pub fn write_day(history: &mut HistoryWriter) -> Result<()> {
    match (history.day.day(), history.day.month() % 3) {
        (1, _) => maintenance_run(history),
        (3, _) => mixed_rates(history),
        (5, _) => slow_payer(history, parties::LATE_PAYING_HOTEL),
        (6, _) => abandoned_draft(history, parties::BAKERY),
        (7, _) => instalments(history),
        (8, _) => early_payment_terms(history),
        (9, _) => counter_sale(history),
        (10, _) => payment_assigned_late(history, parties::MUELLER),
        (12, _) => sale_without_german_vat(history),
        (14, _) => sale_in_dollars(history),
        (16, _) => public_contract(history),
        (17, 2) => cancelled_and_reissued(history),
        (20, _) => slow_payer(history, parties::LATE_PAYING_GYM),
        (21, _) => abandoned_draft(history, parties::AUTHOR),
        (23, _) => one_transfer_for_two(history),
        (25, _) => payment_assigned_late(history, parties::BAKERY),
        _ => Ok(()),
    }
}

pub fn write_templates(history: &mut HistoryWriter, next_run: Date) -> Result<()> {
    for (customer, is_active) in [(parties::MUELLER, true), (parties::CLUB, false)] {
        let mut draft = history.sale(customer, &[(articles::MAINTENANCE, 1)]);
        draft.head.document_type = "WKR".into();
        draft.head.number = Some(String::new());
        draft.head.header = Some("Monatliche Website-Pflege".into());
        draft.head.recurrence = Some(Recurrence {
            interval: "P1M".into(),
            start: history.midnight(),
            next: is_active.then(|| Moment::midnight(next_run)),
            ..Recurrence::default()
        });
        let (kind, id) = history.create(Kind::Invoice, draft)?;
        history.database.finalize(kind, id)?;
        if !is_active {
            history.database.deactivate_template(id)?;
        }
    }
    Ok(())
}

impl HistoryWriter {
    /// Returns an ordinary invoice, which a scenario can then vary.
    pub fn sale(&self, customer: &str, items: &[(Article, i64)]) -> Draft {
        let entry = &self.ids.parties[customer];
        let place = entry.billing_place;
        let head = Head {
            document_type: "RE".into(),
            date: self.midnight(),
            delivery_date: Some(self.midnight()),
            contact: Some(entry.id),
            header: Some("Rechnung".into()),
            head_text: Some("Vielen Dank für Ihren Auftrag.".into()),
            address: PrintedAddress {
                name: Some(customer.into()),
                street: Some(place.street.into()),
                zip: Some(place.zip.into()),
                city: Some(place.city.into()),
                country: Some(place.country),
                text: Some(format!("{customer}\n{}\n{} {}", place.street, place.zip, place.city)),
            },
            time_to_pay: Some(firm::TIME_TO_PAY),
            payment_method: Some(BANK_TRANSFER),
            tax_rule: tax_rules::DOMESTIC,
            tax_text: Some("Umsatzsteuer 19%".into()),
            ..Head::default()
        };
        let lines = items.iter().zip(0..).map(|((article, quantity), number)| Line {
            name: Some(article.name.into()),
            number: Some(number),
            quantity: (*quantity).into(),
            price: euros(article.net_cents),
            tax_rate: article.tax_rate.into(),
            unity: Some(article.unity),
            part: Some(self.ids.parts[article.number]),
            ..Line::default()
        });
        Draft { head, lines: lines.collect(), discounts: Vec::new() }
    }

    pub fn hours_for(&mut self, customer: &str) -> Draft {
        let work = (self.one_of(&[articles::DESIGN, articles::WEB]), self.random_in(3..=12));
        self.sale(customer, &[work])
    }

    pub fn invoice(&mut self, mut draft: Draft) -> Result<DocumentKey> {
        let number = self.database.peek_number(Kind::Invoice, "RE")?;
        draft.head.header = Some(format!("Rechnung Nr. {number}"));
        let invoice = self.create(Kind::Invoice, draft)?;
        self.send(invoice)
    }

    pub fn send(&mut self, (kind, id): DocumentKey) -> Result<DocumentKey> {
        self.database.mark_sent(kind, id, "VPDF", false)?;
        if kind != Kind::Order {
            self.enshrine_later((kind, id));
        }
        Ok((kind, id))
    }

    pub fn invoice_paid_soon(&mut self, draft: Draft) -> Result<DocumentKey> {
        let invoice = self.invoice(draft)?;
        let days = self.random_in(4..=18);
        self.pay_after(days, invoice);
        Ok(invoice)
    }
}

pub fn free_of_vat(draft: &mut Draft, rule: Id, reason: &str) {
    draft.head.tax_rule = rule;
    draft.head.tax_text = Some(reason.into());
    draft.lines.iter_mut().for_each(|line| line.tax_rate = Decimal::ZERO);
}

fn maintenance_run(history: &mut HistoryWriter) -> Result<()> {
    for customer in [parties::MUELLER, parties::BAKERY, parties::GARDENERS] {
        let mut draft = history.sale(customer, &[(articles::MAINTENANCE, 1)]);
        draft.head.cost_centre = Some(history.ids.web_cost_centre);
        draft.head.internal_note = Some("Pflegevertrag".into());
        if customer == parties::GARDENERS {
            let invoice = history.invoice(draft)?;
            history.database.add_tag(invoice, "Lastschrift")?;
            history.after(6, move |history| history.pay_directly(invoice, history.ids.offline_account));
        } else {
            history.invoice_paid_soon(draft)?;
        }
    }
    Ok(())
}

fn mixed_rates(history: &mut HistoryWriter) -> Result<()> {
    let items = [
        (articles::HANDBOOK, history.random_in(5..=15)),
        (articles::POSTER, history.random_in(3..=9)),
        (articles::DESIGN, 2),
    ];
    let mut draft = history.sale(parties::BOOKSHOP, &items);
    draft.head.cost_centre = Some(history.ids.print_cost_centre);
    draft.lines[0].discount = 15.into();
    draft.lines[2].quantity = Decimal::new(25, 1);
    draft.lines[2].text = Some("Schaufensterplakat\ninklusive einer Korrektur".into());
    history.invoice_paid_soon(draft).map(drop)
}

/// There are two of these a month, each open for months, so that every bucket of the aging report is filled.
fn slow_payer(history: &mut HistoryWriter, customer: &'static str) -> Result<()> {
    let draft = history.hours_for(customer);
    let invoice = history.invoice(draft)?;
    if customer == parties::LATE_PAYING_HOTEL {
        history.after(35, move |history| remind(history, invoice, customer, 1));
        history.after(95, move |history| remind(history, invoice, customer, 2));
    }
    history.pay_after(135, invoice);
    Ok(())
}

fn remind(history: &mut HistoryWriter, invoice: DocumentKey, customer: &str, level: usize) -> Result<()> {
    let reminder = history.database.create_reminder(invoice.1, level)?;
    let message = Message {
        to: history.ids.parties[customer].email.clone(),
        cc: None,
        bcc: None,
        subject: format!("Zahlungserinnerung zu {}", history.number(invoice)?),
        text: "Bitte überweisen Sie den offenen Betrag innerhalb einer Woche.".into(),
        copy_to_self: false,
        attachment: Attachment::Pdf,
    };
    history.database.send_email(Kind::Invoice, reminder, message).map(drop)
}

fn abandoned_draft(history: &mut HistoryWriter, customer: &str) -> Result<()> {
    let draft = history.hours_for(customer);
    let (kind, id) = history.create(Kind::Invoice, draft)?;
    history.after(50, move |history| history.database.delete_draft(kind, id));
    Ok(())
}

fn instalments(history: &mut HistoryWriter) -> Result<()> {
    let items = [(articles::BROCHURE, history.random_in(10..=25) * 10), (articles::FLYERS, 2)];
    let invoice = history.invoice(history.sale(parties::CLUB, &items))?;
    history.pay_in_two(10, 55, invoice);
    Ok(())
}

fn early_payment_terms(history: &mut HistoryWriter) -> Result<()> {
    let items = [(articles::WORKSHOP, 1), (articles::MILEAGE, history.random_in(60..=140))];
    let mut draft = history.sale(parties::ENGINEERS, &items);
    draft.head.time_to_pay = Some(30);
    draft.head.early_payment_days = Some(10);
    draft.head.early_payment_percent = Decimal::TWO;
    let invoice = history.invoice(draft)?;
    if history.day.month() % 3 == 0 {
        history.after(8, move |history| {
            let owed = history.owed(invoice)?;
            let reduced = owed - cents(percent_of(owed, Decimal::TWO));
            history.pay(invoice, reduced, BookingType::WithDifference)
        });
    } else {
        history.pay_after(29, invoice);
    }
    Ok(())
}

fn counter_sale(history: &mut HistoryWriter) -> Result<()> {
    let customer = history.one_of(parties::PRIVATE_PERSONS);
    let items = [(articles::HANDBOOK, 1), (articles::POSTER, history.random_in(1..=4))];
    let mut draft = history.sale(customer, &items);
    draft.head.has_gross_prices = true;
    draft.head.time_to_pay = Some(0);
    draft.head.payment_method = Some(CASH);
    draft.lines[0].price = euros(2990);
    draft.lines[1].price = euros(1490);
    let invoice = history.invoice(draft)?;
    history.pay_directly(invoice, history.ids.cash_register)
}

/// The money is on the statement for weeks before anyone assigns it.
fn payment_assigned_late(history: &mut HistoryWriter, customer: &str) -> Result<()> {
    let draft = history.hours_for(customer);
    let invoice = history.invoice(draft)?;
    history.after(8, move |history| {
        let amount = history.owed(invoice)?;
        let transaction = history.transfer(invoice, amount)?;
        history.after(20, move |history| history.assign(invoice, transaction, amount, BookingType::Full));
        Ok(())
    });
    Ok(())
}

fn sale_without_german_vat(history: &mut HistoryWriter) -> Result<()> {
    const REVERSE_CHARGE: &str = "Steuerschuldnerschaft des Leistungsempfängers";
    let signs = Article { name: "Montage der Fassadenschrift", ..articles::DESIGN };
    let (customer, item, rule, reason) = match history.day.month() % 6 {
        1 => (
            parties::AUSTRIAN,
            (articles::FLYERS, 8),
            tax_rules::INTRA_EU_SUPPLY,
            "Steuerfreie innergemeinschaftliche Lieferung",
        ),
        3 => (parties::SWISS, (articles::POSTER, 60), tax_rules::EXPORT, "Steuerfreie Ausfuhrlieferung"),
        5 => (parties::GARDENERS, (signs, 9), tax_rules::REVERSE_CHARGE_SALE, REVERSE_CHARGE),
        _ => (parties::DUTCH, (articles::WEB, history.random_in(6..=14)), tax_rules::EU_SERVICE, REVERSE_CHARGE),
    };
    let mut draft = history.sale(customer, &[item]);
    free_of_vat(&mut draft, rule, reason);
    history.invoice_paid_soon(draft).map(drop)
}

fn sale_in_dollars(history: &mut HistoryWriter) -> Result<()> {
    let mut draft = history.hours_for(parties::AMERICAN);
    free_of_vat(&mut draft, tax_rules::NOT_TAXABLE_IN_GERMANY, "Nicht im Inland steuerbare Leistung");
    draft.head.foreign = dollars();
    draft.head.time_to_pay = Some(30);
    draft.lines[0].price = euros(11000);
    let invoice = history.invoice(draft)?;
    history.pay_after(40, invoice);
    Ok(())
}

fn public_contract(history: &mut HistoryWriter) -> Result<()> {
    let mut draft = history.hours_for(parties::AUTHORITY);
    draft.head.time_to_pay = Some(30);
    draft.head.foot_text = Some(format!("Leitweg-ID: {}", parties::LEITWEG_ID));
    draft.head.is_e_invoice = true;
    let invoice = history.invoice(draft)?;
    history.pay_after(33, invoice);
    Ok(())
}

fn cancelled_and_reissued(history: &mut HistoryWriter) -> Result<()> {
    let (_, mistaken) = history.invoice(history.sale(parties::BAKERY, &[(articles::FLYERS, 5)]))?;
    history.after(2, move |history| {
        let cancellation = history.database.cancel_invoice(mistaken)?;
        history.enshrine_later((Kind::Invoice, cancellation));
        history.invoice_paid_soon(history.sale(parties::BAKERY, &[(articles::FLYERS, 3)])).map(drop)
    });
    Ok(())
}

/// Leaves a transaction partly assigned for more than a month.
fn one_transfer_for_two(history: &mut HistoryWriter) -> Result<()> {
    let draft = history.hours_for(parties::GARDENERS);
    let first = history.invoice(draft)?;
    let second = history.invoice(history.sale(parties::GARDENERS, &[(articles::FLYERS, 2)]))?;
    history.after(11, move |history| {
        let (first_amount, second_amount) = (history.owed(first)?, history.owed(second)?);
        let purpose = format!("{} und {}", history.number(first)?, history.number(second)?);
        let transaction = history.statement_line(parties::GARDENERS, purpose, first_amount + second_amount)?;
        history.after(35, move |history| history.assign(second, transaction, second_amount, BookingType::Partial));
        history.assign(first, transaction, first_amount, BookingType::Partial)
    });
    Ok(())
}
