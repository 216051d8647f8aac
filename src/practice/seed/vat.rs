//! The firm's own calculation of a VAT return.
//!
//! It is short because the history is simple: every service is done on its document's day, nothing but an
//! advance invoice is paid before that day, a credit note is written only for a paid invoice, and the only
//! shortfall is Skonto.

use std::collections::BTreeMap;
use std::ops::Range;

use rust_decimal::Decimal;
use serde_json::{Map, Value};

use crate::practice::database::Database;
use crate::practice::database::document::Document;
use crate::practice::database::kind::{Kind, SETTLED};
use crate::practice::database::sums::{Sums, cents, percent_of};
use crate::practice::error::Result;
use crate::practice::moment::Moment;
use crate::practice::reference::tax_rules::{self, Side};
use crate::practice::reference::{IRELAND, accounts};
use crate::practice::vat_basis::VatBasis;
use crate::practice::wire::number;

/// The lines that hold tax. All others hold a base, which the form takes in whole euros.
const TAX_LINES: [u8; 5] = [47, 85, 62, 66, 67];

/// sevDesk sends these lines even where they are zero.
const ALWAYS_SENT: [u8; 7] = [41, 42, 48, 81, 86, 62, 66];

/// The amounts of a VAT return by the number of their line on the form (Kennzahl).
#[derive(Default)]
pub struct ReturnLines(BTreeMap<u8, Decimal>);

pub fn lines(database: &Database, basis: VatBasis, period: &Range<Moment>) -> Result<ReturnLines> {
    let mut lines = ReturnLines::default();
    let dated = [Kind::Invoice, Kind::CreditNote, Kind::Voucher].map(|kind| database.documents(kind).values());
    for document in dated.into_iter().flatten().filter(|document| period.contains(&document.head.date)) {
        if !document.is_draft() && !document.head.is_template() && !counts_when_paid(document, basis) {
            lines.add_document(database, document, Decimal::ONE);
        }
    }
    for payment in database.assignments.values().filter(|payment| period.contains(&payment.booking_date)) {
        let document = database.document(payment.document.0, payment.document.1)?;
        let share = payment.amount * document.payment_sign() / document.totals.euros.gross();
        if counts_when_paid(document, basis) {
            lines.add_document(database, document, share);
        } else if document.status == SETTLED && document.head.early_payment_days.is_some() {
            // Such an invoice is paid in one go, so whatever is missing is Skonto.
            lines.add_document(database, document, share - Decimal::ONE);
        }
    }
    Ok(lines)
}

fn lowers_revenue(document: &Document) -> bool {
    document.kind == Kind::CreditNote && document.head.tax_side(document.kind) == Side::Revenue
}

fn counts_when_paid(document: &Document, basis: VatBasis) -> bool {
    document.head.document_type == "AR"
        || lowers_revenue(document)
        || (basis == VatBasis::Cash && document.head.tax_rule == tax_rules::DOMESTIC)
}

impl ReturnLines {
    fn add_document(&mut self, database: &Database, document: &Document, share: Decimal) {
        let head = &document.head;
        let share = if lowers_revenue(document) { -share } else { share };
        let share_of = |sums: Sums| {
            let euros = sums.in_euros(head);
            Sums { net: cents(euros.net * share), tax: cents(euros.tax * share) }
        };
        if document.kind == Kind::Voucher {
            for position in &document.positions {
                let sums = share_of(position.sums);
                if position.line.account == Some(accounts::IMPORT_VAT) && head.tax_rule == tax_rules::INPUT_VAT {
                    self.add(62, sums.net);
                } else {
                    self.add_sums(database, document, position.line.tax_rate, sums);
                }
            }
        } else {
            for (rate, sums) in document.to_draft().charged_by_rate() {
                self.add_sums(database, document, rate, share_of(sums));
            }
        }
    }

    fn add_sums(&mut self, database: &Database, document: &Document, rate: Decimal, sums: Sums) {
        match document.head.tax_rule {
            tax_rules::DOMESTIC if rate == Decimal::from(7) => self.add(86, sums.net),
            tax_rules::DOMESTIC => self.add(81, sums.net),
            tax_rules::EXPORT => self.add(43, sums.net),
            tax_rules::INTRA_EU_SUPPLY => self.add(41, sums.net),
            tax_rules::REVERSE_CHARGE_SALE => self.add(60, sums.net),
            tax_rules::SMALL_BUSINESS => self.add(48, sums.net),
            tax_rules::NOT_TAXABLE_IN_GERMANY => self.add(45, sums.net),
            tax_rules::EU_SERVICE => self.add(21, sums.net),
            tax_rules::INPUT_VAT => self.add(66, sums.tax),
            rule @ tax_rules::REVERSE_CHARGE_PURCHASE..=tax_rules::REVERSE_CHARGE_EU_PURCHASE => {
                let tax = cents(percent_of(sums.net, 19.into()));
                let deducts = rule != tax_rules::REVERSE_CHARGE_NO_INPUT_VAT;
                let is_eu_service =
                    rule == tax_rules::REVERSE_CHARGE_EU_PURCHASE || (!deducts && is_from_the_eu(database, document));
                let (base_line, tax_line) = if is_eu_service { (46, 47) } else { (84, 85) };
                self.add(base_line, sums.net);
                self.add(tax_line, tax);
                if deducts {
                    self.add(67, tax);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, line: u8, amount: Decimal) {
        *self.0.entry(line).or_default() += amount;
    }

    fn filed(&self, line: u8) -> Decimal {
        let amount = self.0.get(&line).copied().unwrap_or_default();
        if TAX_LINES.contains(&line) { amount } else { amount.trunc() }
    }

    /// The tax office works out the tax on sales from the bases as they are filed.
    pub fn payable(&self) -> Decimal {
        let on_sales = percent_of(self.filed(81), 19.into()) + percent_of(self.filed(86), 7.into());
        on_sales + self.filed(47) + self.filed(85) - self.filed(62) - self.filed(66) - self.filed(67)
    }

    pub fn to_values(&self) -> Value {
        let mut values = Map::new();
        let used = self.0.keys().copied().filter(|line| !self.filed(*line).is_zero());
        for line in ALWAYS_SENT.into_iter().chain(used) {
            let amount = self.filed(line);
            let value = if TAX_LINES.contains(&line) { format!("{amount:.2}").into() } else { number(amount) };
            values.insert(line.to_string(), value);
        }
        values.insert("83".into(), format!("{:.2}", self.payable()).into());
        values.into()
    }
}

/// The firm's only supplier in another member state is Irish.
fn is_from_the_eu(database: &Database, voucher: &Document) -> bool {
    database
        .addresses
        .values()
        .any(|address| Some(address.contact) == voucher.head.contact && address.country == IRELAND)
}
