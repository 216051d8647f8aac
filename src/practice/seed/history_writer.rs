//! Writes the history day by day, through the same functions as the HTTP routes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::set_up::MasterDataIds;
use crate::practice::database::bank::Movement;
use crate::practice::database::document::{Draft, ForeignCurrency};
use crate::practice::database::kind::Kind;
use crate::practice::database::payments::{BookingType, Payment};
use crate::practice::database::sums::Sums;
use crate::practice::database::{Database, find};
use crate::practice::error::Result;
use crate::practice::id::Id;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::euros_per_unit;
use crate::practice::reference::tax_rules::{self, Side};

const DAYS_UNTIL_ENSHRINED: i64 = 120;

pub type DocumentKey = (Kind, Id);
type Step = Box<dyn FnOnce(&mut HistoryWriter) -> Result<()>>;

pub struct HistoryWriter {
    pub database: Database,
    pub ids: MasterDataIds,
    pub day: Date,
    open_month: Option<Date>,
    random: fastrand::Rng,
    scheduled_steps: BTreeMap<Date, Vec<Step>>,
}

pub fn euros(cents: i64) -> Decimal {
    Decimal::new(cents, 2)
}

pub fn dollars() -> Option<ForeignCurrency> {
    euros_per_unit("USD").map(|euros_per_unit| ForeignCurrency { code: "USD".into(), euros_per_unit })
}

impl HistoryWriter {
    pub fn new(database: Database, ids: MasterDataIds, day: Date, open_month: Option<Date>) -> Self {
        Self { database, ids, day, open_month, random: fastrand::Rng::with_seed(0), scheduled_steps: BTreeMap::new() }
    }

    /// Starts a day with the steps that earlier days scheduled for it. All of a day's work shares one time stamp, as in
    /// a batch run, so that the lists have rows with equal sort keys.
    pub fn begin_day(&mut self, day: Date) -> Result<()> {
        self.day = day;
        self.random.seed(Moment::midnight(day).seconds().unsigned_abs());
        self.database.clock.set(Moment::at(day, 8, self.random.i8(0..60)));
        self.scheduled_steps.remove(&day).unwrap_or_default().into_iter().try_for_each(|step| step(self))
    }

    /// Schedules a step for a later day. If the history ends before that day, the step never happens.
    pub fn after(&mut self, days: i64, step: impl FnOnce(&mut Self) -> Result<()> + 'static) {
        self.scheduled_steps.entry(days_after(self.day, days)).or_default().push(Box::new(step));
    }

    pub fn is_in_open_month(&self) -> bool {
        self.open_month == Some(self.day.first_of_month())
    }

    pub fn random_in(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.random.i64(range)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        // Drawing a `usize` would give another history on a 32-bit machine.
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    pub fn midnight(&self) -> Moment {
        Moment::midnight(self.day)
    }

    pub fn number(&self, (kind, id): DocumentKey) -> Result<String> {
        Ok(self.database.document(kind, id)?.head.number.clone().unwrap_or_default())
    }

    pub fn create(&mut self, kind: Kind, mut draft: Draft) -> Result<DocumentKey> {
        if self.database.small_business {
            without_vat(kind, &mut draft);
        }
        Ok((kind, self.database.create_draft(kind, draft)?))
    }

    pub fn enshrine_later(&mut self, (kind, id): DocumentKey) {
        self.after(DAYS_UNTIL_ENSHRINED, move |history| history.database.enshrine(kind, id));
    }

    /// Returns what is still to be paid, with the sign of the bank movement.
    pub fn owed(&self, (kind, id): DocumentKey) -> Result<Decimal> {
        let document = self.database.document(kind, id)?;
        Ok(document.outstanding() * document.payment_sign())
    }

    /// Adds a line to today's bank statement. Some lines are valued on the day before.
    pub fn statement_line(&mut self, counterparty: &str, purpose: String, amount: Decimal) -> Result<Id> {
        let backdated = self.day.day() % 5 == 1 && self.database.opened < self.midnight();
        self.database.import_transaction(Movement {
            account: self.ids.bank,
            amount,
            value_date: Moment::noon(days_after(self.day, -i64::from(backdated))),
            entry_date: Moment::noon(self.day),
            counterparty: Some(counterparty.into()),
            counterparty_iban: self.ids.parties.get(counterparty).and_then(|entry| entry.iban.clone()),
            counterparty_bic: None,
            purpose: Some(purpose),
        })
    }

    /// Adds the statement line for a payment on a document, without assigning it to the document.
    pub fn transfer(&mut self, document: DocumentKey, amount: Decimal) -> Result<Id> {
        let head = &self.database.document(document.0, document.1)?.head;
        let counterparty = match head.contact {
            Some(id) => find(&self.database.contacts, "Contact", id)?.display_name(),
            None => head.voucher.supplier_name.clone().unwrap_or_default(),
        };
        let word = if document.0 == Kind::CreditNote { "Gutschrift" } else { "Rechnung" };
        self.statement_line(&counterparty, format!("{word} {}", self.number(document)?), amount)
    }

    pub fn assign(
        &mut self,
        (kind, id): DocumentKey,
        transaction: Id,
        amount: Decimal,
        booking_type: BookingType,
    ) -> Result<()> {
        let payment = Payment {
            amount,
            date: Moment::noon(self.day),
            booking_type,
            account: self.ids.bank,
            transaction: Some(transaction),
        };
        self.database.book_payment(kind, id, &payment).map(drop)
    }

    pub fn pay(&mut self, document: DocumentKey, amount: Decimal, booking_type: BookingType) -> Result<()> {
        let transaction = self.transfer(document, amount)?;
        self.assign(document, transaction, amount, booking_type)
    }

    pub fn pay_after(&mut self, days: i64, document: DocumentKey) {
        self.after(days, move |history| history.pay(document, history.owed(document)?, BookingType::Full));
    }

    /// Schedules a direct debit, which a connected bank may match with its document by itself.
    pub fn debit_after(&mut self, days: i64, document: DocumentKey) {
        self.after(days, move |history| {
            let amount = history.owed(document)?;
            let transaction = history.transfer(document, amount)?;
            history.assign(document, transaction, amount, BookingType::Full)?;
            if history.database.guesses.has_automatic_bookings {
                history.database.mark_booked_automatically(transaction)?;
            }
            Ok(())
        });
    }

    pub fn pay_in_two(&mut self, first_after: i64, rest_after: i64, document: DocumentKey) {
        self.after(first_after, move |history| {
            let about_half = (history.owed(document)? / Decimal::TWO).trunc();
            history.pay(document, about_half, BookingType::Partial)
        });
        self.pay_after(rest_after, document);
    }

    /// Pays on an account without statements, where the booking creates the transaction.
    pub fn pay_directly(&mut self, document: DocumentKey, account: Id) -> Result<()> {
        let payment = Payment {
            amount: self.owed(document)?,
            date: Moment::noon(self.day),
            booking_type: BookingType::Full,
            account,
            transaction: None,
        };
        self.database.book_payment(document.0, document.1, &payment).map(drop)
    }
}

/// Turns a document into that of a small business, which charges no VAT and deducts none.
fn without_vat(kind: Kind, draft: &mut Draft) {
    let side = draft.head.tax_side(kind);
    for line in &mut draft.lines {
        if kind == Kind::Voucher && side == Side::Expense {
            line.price = Sums::of_line(line, &draft.head).gross();
        }
        line.tax_rate = Decimal::ZERO;
    }
    let head = &mut draft.head;
    head.tax_rule = tax_rules::for_small_business(head.tax_rule);
    head.tax_text = Some("Gemäß § 19 UStG wird keine Umsatzsteuer berechnet.".into());
}
