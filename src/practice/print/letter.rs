//! Lays a document out as a German business letter.

use rust_decimal::Decimal;

use super::pdf::{self, Font, PdfPage};
use super::xrechnung;
use crate::practice::database::Database;
use crate::practice::database::document::{Document, Head, Position, PrintedAddress};
use crate::practice::database::kind::Kind;
use crate::practice::database::sums::{ByRate, Sums, total};
use crate::practice::firm;
use crate::practice::moment::Moment;
use crate::practice::reference::{COUNTRIES, GERMANY, UNITS};

const LEFT: f32 = 57.0;
const RIGHT: f32 = 545.0;
const TOP: f32 = 765.0;
const BOTTOM: f32 = 90.0;
const DESCRIPTION: f32 = 85.0;
const DESCRIPTION_WIDTH: f32 = 205.0;
/// The right edges of the columns for quantity, tax rate, unit price and amount.
const COLUMN_ENDS: [f32; 4] = [360.0, 400.0, 470.0, RIGHT];

const SMALL: Font = Font { size: 7.5, bold: false };
const BODY: Font = Font { size: 9.5, bold: false };
const BOLD: Font = Font { size: 9.5, bold: true };
const TITLE: Font = Font { size: 14.0, bold: true };

/// The PDF of an e-invoice embeds its XML, as ZUGFeRD does.
pub fn sales_document(database: &Database, document: &Document) -> Vec<u8> {
    let head = &document.head;
    let sender = format!("{} · {} · {} {}", firm::NAME, firm::STREET, firm::ZIP, firm::CITY);
    let mut letter = Letter::new();
    letter.paragraph(TITLE, firm::NAME);
    letter.paragraph(SMALL, &sender);
    let mut details = details(document);
    if head.is_e_invoice {
        let buyer = head.contact.and_then(|id| database.contacts.get(&id));
        details.extend(buyer.and_then(|buyer| buyer.buyer_reference.clone()).map(|id| ("Leitweg-ID", id)));
    }
    letter.address_and_details(&address(&head.address, database.guesses.prints_address_block), &details);
    letter.paragraph(TITLE, &head.header.clone().unwrap_or_else(|| head.numbered_title()));
    letter.paragraph(BODY, &without_markup(head.head_text.as_deref().unwrap_or_default()));
    if let Some(reminder) = &head.reminder {
        let amount = money(reminder.amount_due, "EUR");
        letter.paragraph(BOLD, &format!("Offener Betrag: {amount}, zahlbar bis {}", day(reminder.deadline)));
    } else {
        letter.table(document);
        letter.paragraph(BODY, &terms(document).join("\n"));
    }
    letter.paragraph(BODY, &without_markup(head.foot_text.as_deref().unwrap_or_default()));
    let tax_id = match &database.vat_number {
        Some(vat_number) => format!("USt-IdNr. {vat_number}"),
        None => format!("Steuernummer {}", firm::TAX_NUMBER),
    };
    let footer = [
        format!("{sender} · {} · {}", firm::PHONE, firm::EMAIL),
        format!("{} · IBAN {} · BIC {} · {tax_id}", firm::BANK, firm::IBAN, firm::BIC),
    ];
    let xml = head.is_e_invoice.then(|| xrechnung::invoice(database, document));
    pdf::file(&letter.finish(document.is_draft(), &footer), xml.as_deref())
}

/// Prints the receipt of a voucher, as the other party would have written it.
pub fn receipt(title: &str, voucher: Option<&Document>) -> Vec<u8> {
    let mut letter = Letter::new();
    if let Some(voucher) = voucher {
        let about = &voucher.head.voucher;
        let other = about.supplier_name.as_deref().or(about.supplier_name_at_save.as_deref()).unwrap_or_default();
        let (sender, recipient) = if about.is_revenue { (firm::NAME, other) } else { (other, firm::NAME) };
        letter.paragraph(TITLE, sender);
        letter.address_and_details(recipient, &details(voucher));
    }
    letter.paragraph(TITLE, title);
    if let Some(voucher) = voucher {
        letter.table(voucher);
    }
    pdf::file(&letter.finish(false, &[]), None)
}

/// Prints a bill to the firm. `rows` holds a text and an amount for each line, and `details` its number and date.
pub(super) fn bill(seller: &str, details: &[(&str, String)], rows: &[(String, String)], remark: &str) -> Vec<PdfPage> {
    let mut letter = Letter::new();
    letter.paragraph(TITLE, seller);
    letter.address_and_details(&format!("{}\n{}\n{} {}", firm::NAME, firm::STREET, firm::ZIP, firm::CITY), details);
    letter.paragraph(TITLE, "Rechnung");
    for (text, amount) in rows {
        letter.next_line(BODY);
        letter.page.text(LEFT, letter.y, BODY, text);
        letter.page.text_ending_at(RIGHT, letter.y, BODY, amount);
    }
    letter.horizontal_line();
    letter.paragraph(BODY, remark);
    letter.finish(false, &[])
}

/// A letter that is being written from top to bottom, page by page.
struct Letter {
    full_pages: Vec<PdfPage>,
    page: PdfPage,
    y: f32,
}

impl Letter {
    fn new() -> Self {
        Self { full_pages: Vec::new(), page: PdfPage::default(), y: TOP }
    }

    /// Starts a new page if this height does not fit, and returns whether it did.
    fn make_room(&mut self, height: f32) -> bool {
        let full = self.y - height < BOTTOM;
        if full {
            self.full_pages.push(std::mem::take(&mut self.page));
            self.y = TOP;
        }
        full
    }

    fn next_line(&mut self, font: Font) {
        self.make_room(font.size * 1.4);
        self.y -= font.size * 1.4;
    }

    fn horizontal_line(&mut self) {
        self.y -= 5.0;
        self.page.horizontal_line(LEFT, RIGHT, self.y);
    }

    fn paragraph(&mut self, font: Font, text: &str) {
        for line in font.wrap(text, RIGHT - LEFT) {
            self.next_line(font);
            self.page.text(LEFT, self.y, font, &line);
        }
        self.y -= 10.0;
    }

    fn address_and_details(&mut self, address: &str, details: &[(&str, String)]) {
        let address = BODY.wrap(address, 250.0);
        for row in 0..address.len().max(details.len()).max(6) {
            self.next_line(BODY);
            if let Some(line) = address.get(row) {
                self.page.text(LEFT, self.y, BODY, line);
            }
            if let Some((label, value)) = details.get(row) {
                self.page.text(335.0, self.y, BODY, label);
                self.page.text_ending_at(RIGHT, self.y, BODY, value);
            }
        }
        self.y -= 15.0;
    }

    fn table(&mut self, document: &Document) {
        // A delivery note names no prices.
        let priced = document.head.document_type != "LI";
        let columns = if priced { COLUMN_ENDS.len() } else { 1 };
        self.make_room(60.0);
        self.table_head(&document.head, columns);
        for (position, number) in document.positions_as_numbered().into_iter().zip(1..) {
            let lines = BODY.wrap(&description(position, &document.head), DESCRIPTION_WIDTH);
            self.y -= 3.0;
            for (index, line) in lines.iter().enumerate() {
                if self.make_room(if index == 0 { 45.0 } else { 15.0 }) {
                    self.table_head(&document.head, columns);
                }
                self.next_line(BODY);
                self.page.text(DESCRIPTION, self.y, BODY, line);
                if index == 0 {
                    self.page.text(LEFT, self.y, BODY, &format!("{number}."));
                    self.cells(BODY, &figures(position, &document.head)[..columns]);
                }
            }
        }
        self.horizontal_line();
        if priced {
            self.totals(document);
        }
        self.y -= 10.0;
    }

    fn table_head(&mut self, head: &Head, columns: usize) {
        self.next_line(BOLD);
        self.page.text(LEFT, self.y, BOLD, "Pos.");
        self.page.text(DESCRIPTION, self.y, BOLD, "Beschreibung");
        let amount = if head.has_gross_prices { "Brutto" } else { "Netto" };
        self.cells(BOLD, &["Menge", "USt", "Einzelpreis", amount].map(String::from)[..columns]);
        self.horizontal_line();
    }

    fn cells(&mut self, font: Font, cells: &[String]) {
        for (cell, end) in cells.iter().zip(COLUMN_ENDS) {
            self.page.text_ending_at(end, self.y, font, cell);
        }
    }

    fn totals(&mut self, document: &Document) {
        let (head, draft) = (&document.head, document.to_draft());
        let as_priced = |sums: &ByRate| amount_as_priced(total(sums.values()), head);
        self.make_room(70.0);
        if let Some((discount, shares)) = draft.discount_shares() {
            let label = discount.text.as_deref().unwrap_or(if discount.is_surcharge { "Aufschlag" } else { "Rabatt" });
            let size = if discount.is_percentage { format!(" ({})", percent(discount.value)) } else { String::new() };
            self.sum_row(BODY, &format!("{label}{size}"), as_priced(&shares), head);
        }
        for (rate, sums) in &head.billed_before {
            let label = format!("Bereits berechnet, zu {} USt ({})", percent(*rate), money(sums.tax, head.currency()));
            self.sum_row(BODY, &label, -amount_as_priced(*sums, head), head);
        }
        self.sum_row(BODY, "Gesamtbetrag netto", document.totals.own.net, head);
        for (rate, sums) in draft.charged_by_rate().into_iter().filter(|(rate, _)| !rate.is_zero()) {
            self.sum_row(BODY, &format!("Umsatzsteuer {}", percent(rate)), sums.tax, head);
        }
        self.sum_row(BOLD, "Gesamtbetrag brutto", document.totals.own.gross(), head);
    }

    fn sum_row(&mut self, font: Font, label: &str, amount: Decimal, head: &Head) {
        for line in font.wrap(label, COLUMN_ENDS[2] - DESCRIPTION - 20.0) {
            self.next_line(font);
            self.page.text(DESCRIPTION, self.y, font, &line);
        }
        self.page.text_ending_at(RIGHT, self.y, font, &money(amount, head.currency()));
    }

    fn finish(self, is_draft: bool, footer: &[String]) -> Vec<PdfPage> {
        let mut pages = self.full_pages;
        pages.push(self.page);
        let count = pages.len();
        for (page, number) in pages.iter_mut().zip(1..) {
            page.text(LEFT, 800.0, BOLD, "Übungsfirma: kein echter Beleg");
            if is_draft {
                page.text_ending_at(RIGHT, 795.0, Font { size: 22.0, bold: true }, "ENTWURF");
            }
            page.horizontal_line(LEFT, RIGHT, 68.0);
            for (line, y) in footer.iter().zip([56.0, 45.0]) {
                page.text(LEFT, y, SMALL, line);
            }
            page.text_ending_at(RIGHT, 45.0, SMALL, &format!("Seite {number} von {count}"));
        }
        pages
    }
}

/// Where both forms are stored, `prefers_block` decides between the multi-line text and the single fields.
fn address(address: &PrintedAddress, prefers_block: bool) -> String {
    if let Some(text) = &address.text
        && !text.is_empty()
        && (prefers_block || address.name.is_none())
    {
        return text.clone();
    }
    let town = [address.zip.as_deref(), address.city.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let country = COUNTRIES.iter().find(|row| Some(row.0) == address.country && row.0 != GERMANY).map(|row| row.2);
    let lines = [address.name.as_deref(), address.street.as_deref(), Some(&town), country];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn details(document: &Document) -> Vec<(&'static str, String)> {
    let head = &document.head;
    let delivery_date = if document.kind == Kind::Order { None } else { head.delivery_date };
    let delivery = match (delivery_date, head.delivery_until) {
        (Some(from), Some(until)) => ("Leistungszeitraum", Some(format!("{} – {}", day(from), day(until)))),
        (date, _) => ("Lieferdatum", date.map(day)),
    };
    let rows = [
        ("Nummer", head.number.clone()),
        ("Datum", Some(day(head.date))),
        delivery,
        ("Fällig am", head.voucher.payment_deadline.map(day)),
    ];
    rows.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
}

fn description(position: &Position, head: &Head) -> String {
    let line = &position.line;
    let discount = (!line.discount.is_zero()).then(|| {
        let size = if line.discount_is_amount { money(line.discount, head.currency()) } else { percent(line.discount) };
        format!("abzüglich {size} Rabatt")
    });
    let name = line.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("–");
    let optional_note = line.is_optional.then_some("Optional, nicht in der Summe enthalten");
    [Some(name), line.text.as_deref(), discount.as_deref(), optional_note]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n")
}

fn figures(position: &Position, head: &Head) -> [String; 4] {
    let line = &position.line;
    let unit = UNITS.iter().find(|unit| Some(unit.0) == line.unity).map_or("", |unit| unit.1);
    let amount = money(amount_as_priced(position.sums, head), head.currency());
    [
        format!("{} {unit}", german_number(line.quantity, 0)),
        percent(line.tax_rate),
        money(line.price, head.currency()),
        if line.is_optional { format!("({amount})") } else { amount },
    ]
}

fn amount_as_priced(sums: Sums, head: &Head) -> Decimal {
    if head.has_gross_prices { sums.gross() } else { sums.net }
}

fn terms(document: &Document) -> Vec<String> {
    let head = &document.head;
    let asks_for_money = document.kind == Kind::Invoice && head.document_type != "SR";
    let grants_skonto = asks_for_money && !head.early_payment_percent.is_zero();
    let early_days = if grants_skonto { head.early_payment_days } else { None };
    let due = if asks_for_money { document.due() } else { None };
    let terms = [
        if document.totals.own.tax.is_zero() { head.tax_text.clone() } else { None },
        due.map(|due| format!("Zahlbar bis {}.", day(due))),
        early_days.map(|days| {
            format!("{} Skonto bei Zahlung innerhalb von {days} Tagen.", percent(head.early_payment_percent))
        }),
        head.payment_terms.as_ref().map(|terms| format!("Zahlungsbedingungen: {terms}")),
        head.delivery_terms.as_ref().map(|terms| format!("Lieferbedingungen: {terms}")),
    ];
    terms.into_iter().flatten().collect()
}

/// Head and foot texts are HTML, so whatever looks like a tag is not printed.
fn without_markup(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let opens_tag = piece.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '/');
        match piece.split_once('>') {
            Some((tag, rest)) if opens_tag => {
                if matches!(tag.trim_end_matches(['/', ' ']), "br" | "/p" | "/div" | "/li") {
                    text.push('\n');
                }
                text += rest;
            }
            _ => text.extend(["<", piece]),
        }
    }
    html_escape::decode_html_entities(&text).into_owned()
}

fn day(moment: Moment) -> String {
    moment.day().strftime("%d.%m.%Y").to_string()
}

pub(super) fn percent(value: Decimal) -> String {
    format!("{} %", german_number(value, 0))
}

pub(super) fn money(amount: Decimal, currency: &str) -> String {
    format!("{} {}", german_number(amount, 2), if currency == "EUR" { "€" } else { currency })
}

fn german_number(number: Decimal, min_decimals: usize) -> String {
    let digits = number.abs().normalize().to_string();
    let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
    let mut text = String::from(if number < Decimal::ZERO { "-" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push('.');
        }
        text.push(digit);
    }
    let fraction = format!("{fraction:0<min_decimals$}");
    if fraction.is_empty() { text } else { format!("{text},{fraction}") }
}
