//! The stories told by invoices. Each starts on a fixed day of the month.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::cast::{self, Article};
use super::firm;
use super::scribe::{Handle, Scribe, dollars, euros};
use crate::practice::books::Id;
use crate::practice::books::document::{Draft, Head, Line, PrintedAddress, Recurrence};
use crate::practice::books::kind::Kind;
use crate::practice::books::lifecycle::{Attachment, Message};
use crate::practice::books::payments::BookingType;
use crate::practice::books::sums::{cents, percent_of};
use crate::practice::error::Result;
use crate::practice::moment::Moment;
use crate::practice::reference::{BANK_TRANSFER, CASH, tax_rules};

pub fn of_the_day(scribe: &mut Scribe) -> Result<()> {
    match (scribe.day.day(), scribe.day.month() % 3) {
        (1, _) => maintenance_run(scribe),
        (3, _) => mixed_rates(scribe),
        (5, _) => slow_payer(scribe, cast::SLOW_HOTEL),
        (6, _) => abandoned_draft(scribe, cast::BAKERY),
        (7, _) => instalments(scribe),
        (8, _) => early_payment_terms(scribe),
        (9, _) => counter_sale(scribe),
        (10, _) => payment_assigned_late(scribe, cast::MUELLER),
        (12, _) => sale_without_german_vat(scribe),
        (14, _) => sale_in_dollars(scribe),
        (16, _) => public_contract(scribe),
        (17, 2) => cancelled_and_reissued(scribe),
        (20, _) => slow_payer(scribe, cast::SLOW_GYM),
        (21, _) => abandoned_draft(scribe, cast::AUTHOR),
        (23, _) => one_transfer_for_two(scribe),
        (25, _) => payment_assigned_late(scribe, cast::BAKERY),
        _ => Ok(()),
    }
}

pub fn templates(scribe: &mut Scribe, next_run: Date) -> Result<()> {
    for (customer, active) in [(cast::MUELLER, true), (cast::CLUB, false)] {
        let mut draft = scribe.sale(customer, &[(cast::MAINTENANCE, 1)]);
        draft.head.document_type = "WKR".into();
        draft.head.number = Some(String::new());
        draft.head.header = Some("Monatliche Website-Pflege".into());
        draft.head.recurrence = Some(Recurrence {
            interval: "P1M".into(),
            start: scribe.midnight(),
            next: active.then(|| Moment::midnight(next_run)),
        });
        let (kind, id) = scribe.create(Kind::Invoice, draft)?;
        scribe.books.finalize(kind, id)?;
        if !active {
            scribe.books.deactivate_template(id)?;
        }
    }
    Ok(())
}

impl Scribe {
    /// An ordinary invoice, for a story to vary.
    pub fn sale(&self, customer: &str, items: &[(Article, i64)]) -> Draft {
        let entry = &self.directory.parties[customer];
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
            part: Some(self.directory.parts[article.number]),
            ..Line::default()
        });
        Draft { head, lines: lines.collect(), discounts: Vec::new() }
    }

    pub fn hours_for(&mut self, customer: &str) -> Draft {
        let work = (self.one_of(&[cast::DESIGN, cast::WEB]), self.between(3..=12));
        self.sale(customer, &[work])
    }

    pub fn invoice(&mut self, mut draft: Draft) -> Result<Handle> {
        let number = self.books.peek_number(Kind::Invoice, "RE")?;
        draft.head.header = Some(format!("Rechnung Nr. {number}"));
        let invoice = self.create(Kind::Invoice, draft)?;
        self.send(invoice)
    }

    pub fn send(&mut self, (kind, id): Handle) -> Result<Handle> {
        self.books.mark_sent(kind, id, "VPDF", false)?;
        if kind != Kind::Order {
            self.enshrine_later((kind, id));
        }
        Ok((kind, id))
    }

    pub fn invoice_paid_soon(&mut self, draft: Draft) -> Result<Handle> {
        let invoice = self.invoice(draft)?;
        let days = self.between(4..=18);
        self.pay_after(days, invoice);
        Ok(invoice)
    }
}

pub fn free_of_vat(draft: &mut Draft, rule: Id, reason: &str) {
    draft.head.tax_rule = rule;
    draft.head.tax_text = Some(reason.into());
    draft.lines.iter_mut().for_each(|line| line.tax_rate = Decimal::ZERO);
}

fn maintenance_run(scribe: &mut Scribe) -> Result<()> {
    for customer in [cast::MUELLER, cast::BAKERY, cast::GARDENERS] {
        let mut draft = scribe.sale(customer, &[(cast::MAINTENANCE, 1)]);
        draft.head.cost_centre = Some(scribe.directory.web_cost_centre);
        draft.head.internal_note = Some("Pflegevertrag".into());
        if customer == cast::GARDENERS {
            let invoice = scribe.invoice(draft)?;
            scribe.books.add_tag(invoice, "Lastschrift");
            scribe.after(6, move |scribe| scribe.pay_directly(invoice, scribe.directory.offline_account));
        } else {
            scribe.invoice_paid_soon(draft)?;
        }
    }
    Ok(())
}

fn mixed_rates(scribe: &mut Scribe) -> Result<()> {
    let items = [(cast::HANDBOOK, scribe.between(5..=15)), (cast::POSTER, scribe.between(3..=9)), (cast::DESIGN, 2)];
    let mut draft = scribe.sale(cast::BOOKSHOP, &items);
    draft.head.cost_centre = Some(scribe.directory.print_cost_centre);
    draft.lines[0].discount = 15.into();
    draft.lines[2].quantity = Decimal::new(25, 1);
    draft.lines[2].text = Some("Schaufensterplakat\ninklusive einer Korrektur".into());
    scribe.invoice_paid_soon(draft).map(drop)
}

/// Two of these a month, each open for months, keep every aging bucket filled.
fn slow_payer(scribe: &mut Scribe, customer: &'static str) -> Result<()> {
    let draft = scribe.hours_for(customer);
    let invoice = scribe.invoice(draft)?;
    if customer == cast::SLOW_HOTEL {
        scribe.after(35, move |scribe| remind(scribe, invoice, customer, 1));
        scribe.after(95, move |scribe| remind(scribe, invoice, customer, 2));
    }
    scribe.pay_after(135, invoice);
    Ok(())
}

fn remind(scribe: &mut Scribe, invoice: Handle, customer: &str, level: usize) -> Result<()> {
    let reminder = scribe.books.create_reminder(invoice.1, level)?;
    let message = Message {
        to: scribe.directory.parties[customer].email.clone(),
        cc: None,
        bcc: None,
        subject: format!("Zahlungserinnerung zu {}", scribe.number(invoice)?),
        text: "Bitte überweisen Sie den offenen Betrag innerhalb einer Woche.".into(),
        copy_to_self: false,
        attachment: Attachment::Pdf,
    };
    scribe.books.send_email(Kind::Invoice, reminder, message).map(drop)
}

fn abandoned_draft(scribe: &mut Scribe, customer: &str) -> Result<()> {
    let draft = scribe.hours_for(customer);
    let (kind, id) = scribe.create(Kind::Invoice, draft)?;
    scribe.after(50, move |scribe| scribe.books.delete_draft(kind, id));
    Ok(())
}

fn instalments(scribe: &mut Scribe) -> Result<()> {
    let items = [(cast::BROCHURE, scribe.between(10..=25) * 10), (cast::FLYERS, 2)];
    let invoice = scribe.invoice(scribe.sale(cast::CLUB, &items))?;
    scribe.pay_in_two(10, 55, invoice);
    Ok(())
}

fn early_payment_terms(scribe: &mut Scribe) -> Result<()> {
    let items = [(cast::WORKSHOP, 1), (cast::MILEAGE, scribe.between(60..=140))];
    let mut draft = scribe.sale(cast::ENGINEERS, &items);
    draft.head.time_to_pay = Some(30);
    draft.head.early_payment_days = Some(10);
    draft.head.early_payment_percent = Decimal::TWO;
    let invoice = scribe.invoice(draft)?;
    if scribe.day.month() % 3 == 0 {
        scribe.after(8, move |scribe| {
            let owed = scribe.owed(invoice)?;
            let reduced = owed - cents(percent_of(owed, Decimal::TWO));
            scribe.pay(invoice, reduced, BookingType::WithDifference)
        });
    } else {
        scribe.pay_after(29, invoice);
    }
    Ok(())
}

fn counter_sale(scribe: &mut Scribe) -> Result<()> {
    let customer = scribe.one_of(cast::PRIVATE_PERSONS);
    let items = [(cast::HANDBOOK, 1), (cast::POSTER, scribe.between(1..=4))];
    let mut draft = scribe.sale(customer, &items);
    draft.head.gross_prices = true;
    draft.head.time_to_pay = Some(0);
    draft.head.payment_method = Some(CASH);
    draft.lines[0].price = euros(2990);
    draft.lines[1].price = euros(1490);
    let invoice = scribe.invoice(draft)?;
    scribe.pay_directly(invoice, scribe.directory.cash_register)
}

/// The money is on the statement for weeks before anyone assigns it.
fn payment_assigned_late(scribe: &mut Scribe, customer: &str) -> Result<()> {
    let draft = scribe.hours_for(customer);
    let invoice = scribe.invoice(draft)?;
    scribe.after(8, move |scribe| {
        let amount = scribe.owed(invoice)?;
        let transaction = scribe.transfer(invoice, amount)?;
        scribe.after(20, move |scribe| scribe.assign(invoice, transaction, amount, BookingType::Full));
        Ok(())
    });
    Ok(())
}

fn sale_without_german_vat(scribe: &mut Scribe) -> Result<()> {
    const REVERSE_CHARGE: &str = "Steuerschuldnerschaft des Leistungsempfängers";
    let signs = Article { name: "Montage der Fassadenschrift", ..cast::DESIGN };
    let (customer, item, rule, reason) = match scribe.day.month() % 6 {
        1 => (
            cast::AUSTRIAN,
            (cast::FLYERS, 8),
            tax_rules::INTRA_EU_SUPPLY,
            "Steuerfreie innergemeinschaftliche Lieferung",
        ),
        3 => (cast::SWISS, (cast::POSTER, 60), tax_rules::EXPORT, "Steuerfreie Ausfuhrlieferung"),
        5 => (cast::GARDENERS, (signs, 9), tax_rules::REVERSE_CHARGE_SALE, REVERSE_CHARGE),
        _ => (cast::DUTCH, (cast::WEB, scribe.between(6..=14)), tax_rules::EU_SERVICE, REVERSE_CHARGE),
    };
    let mut draft = scribe.sale(customer, &[item]);
    free_of_vat(&mut draft, rule, reason);
    scribe.invoice_paid_soon(draft).map(drop)
}

fn sale_in_dollars(scribe: &mut Scribe) -> Result<()> {
    let mut draft = scribe.hours_for(cast::AMERICAN);
    free_of_vat(&mut draft, tax_rules::NOT_TAXABLE_IN_GERMANY, "Nicht im Inland steuerbare Leistung");
    draft.head.foreign = dollars();
    draft.head.time_to_pay = Some(30);
    draft.lines[0].price = euros(11000);
    let invoice = scribe.invoice(draft)?;
    scribe.pay_after(40, invoice);
    Ok(())
}

fn public_contract(scribe: &mut Scribe) -> Result<()> {
    let mut draft = scribe.hours_for(cast::AUTHORITY);
    draft.head.time_to_pay = Some(30);
    draft.head.foot_text = Some(format!("Leitweg-ID: {}", cast::LEITWEG_ID));
    draft.head.e_invoice = true;
    let invoice = scribe.invoice(draft)?;
    scribe.pay_after(33, invoice);
    Ok(())
}

fn cancelled_and_reissued(scribe: &mut Scribe) -> Result<()> {
    let (_, mistaken) = scribe.invoice(scribe.sale(cast::BAKERY, &[(cast::FLYERS, 5)]))?;
    scribe.after(2, move |scribe| {
        let cancellation = scribe.books.cancel_invoice(mistaken)?;
        scribe.enshrine_later((Kind::Invoice, cancellation));
        scribe.invoice_paid_soon(scribe.sale(cast::BAKERY, &[(cast::FLYERS, 3)])).map(drop)
    });
    Ok(())
}

/// Leaves a transaction partly assigned for more than a month.
fn one_transfer_for_two(scribe: &mut Scribe) -> Result<()> {
    let draft = scribe.hours_for(cast::GARDENERS);
    let first = scribe.invoice(draft)?;
    let second = scribe.invoice(scribe.sale(cast::GARDENERS, &[(cast::FLYERS, 2)]))?;
    scribe.after(11, move |scribe| {
        let (first_amount, second_amount) = (scribe.owed(first)?, scribe.owed(second)?);
        let purpose = format!("{} und {}", scribe.number(first)?, scribe.number(second)?);
        let transaction = scribe.statement_line(cast::GARDENERS, purpose, first_amount + second_amount)?;
        scribe.after(35, move |scribe| scribe.assign(second, transaction, second_amount, BookingType::Partial));
        scribe.assign(first, transaction, first_amount, BookingType::Partial)
    });
    Ok(())
}
