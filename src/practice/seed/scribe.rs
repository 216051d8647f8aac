//! Keeps the books day by day, through the same functions as the HTTP routes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::set_up::Directory;
use crate::practice::books::bank::Movement;
use crate::practice::books::document::{Draft, ForeignCurrency};
use crate::practice::books::kind::Kind;
use crate::practice::books::payments::{BookingType, Payment};
use crate::practice::books::sums::Sums;
use crate::practice::books::{Books, Id, find};
use crate::practice::error::Result;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::euros_per_unit;
use crate::practice::reference::tax_rules::{self, Side};

const DAYS_UNTIL_ENSHRINED: i64 = 120;

pub type Handle = (Kind, Id);
type Step = Box<dyn FnOnce(&mut Scribe) -> Result<()>>;

pub struct Scribe {
    pub books: Books,
    pub directory: Directory,
    pub day: Date,
    random: fastrand::Rng,
    agenda: BTreeMap<Date, Vec<Step>>,
}

pub fn euros(cents: i64) -> Decimal {
    Decimal::new(cents, 2)
}

pub fn dollars() -> Option<ForeignCurrency> {
    euros_per_unit("USD").map(|euros_per_unit| ForeignCurrency { code: "USD".into(), euros_per_unit })
}

impl Scribe {
    pub fn new(books: Books, directory: Directory, day: Date) -> Self {
        Self { books, directory, day, random: fastrand::Rng::with_seed(0), agenda: BTreeMap::new() }
    }

    /// Starts a day with what earlier days left for it. All of a day's work shares one time stamp,
    /// as in a batch run, which gives the lists their ties.
    pub fn begin(&mut self, day: Date) -> Result<()> {
        self.day = day;
        self.random.seed(Moment::midnight(day).seconds().unsigned_abs());
        self.books.clock.set(Moment::at(day, 8, self.random.i8(0..60)));
        self.agenda.remove(&day).unwrap_or_default().into_iter().try_for_each(|step| step(self))
    }

    /// Leaves a step for a later day. If the books end before that day, it never happens.
    pub fn after(&mut self, days: i64, step: impl FnOnce(&mut Self) -> Result<()> + 'static) {
        self.agenda.entry(days_after(self.day, days)).or_default().push(Box::new(step));
    }

    pub fn between(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.random.i64(range)
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        // Drawing a `usize` would give other books on a 32-bit machine.
        choices[self.random.u32(..choices.len() as u32) as usize]
    }

    pub fn midnight(&self) -> Moment {
        Moment::midnight(self.day)
    }

    pub fn number(&self, (kind, id): Handle) -> Result<String> {
        Ok(self.books.document(kind, id)?.head.number.clone().unwrap_or_default())
    }

    pub fn create(&mut self, kind: Kind, mut draft: Draft) -> Result<Handle> {
        if self.books.small_business {
            without_vat(kind, &mut draft);
        }
        Ok((kind, self.books.create_draft(kind, draft)?))
    }

    pub fn enshrine_later(&mut self, (kind, id): Handle) {
        self.after(DAYS_UNTIL_ENSHRINED, move |scribe| scribe.books.enshrine(kind, id));
    }

    /// What is still to be paid, with the sign of the bank movement.
    pub fn owed(&self, (kind, id): Handle) -> Result<Decimal> {
        let document = self.books.document(kind, id)?;
        Ok(document.outstanding() * document.payment_sign())
    }

    /// A line on today's bank statement. Some are valued on the day before.
    pub fn statement_line(&mut self, counterparty: &str, purpose: String, amount: Decimal) -> Result<Id> {
        let backdated = self.day.day() % 5 == 1 && self.books.opened < self.midnight();
        self.books.import_transaction(Movement {
            account: self.directory.bank,
            amount,
            value_date: Moment::noon(days_after(self.day, -i64::from(backdated))),
            entry_date: Moment::noon(self.day),
            counterparty: Some(counterparty.into()),
            counterparty_iban: self.directory.parties.get(counterparty).and_then(|entry| entry.iban.clone()),
            counterparty_bic: None,
            purpose: Some(purpose),
        })
    }

    /// The statement line for a payment on a document, not yet assigned to it.
    pub fn transfer(&mut self, document: Handle, amount: Decimal) -> Result<Id> {
        let head = &self.books.document(document.0, document.1)?.head;
        let counterparty = match head.contact {
            Some(id) => find(&self.books.contacts, "Contact", id)?.display_name(),
            None => head.voucher.supplier_name.clone().unwrap_or_default(),
        };
        let word = if document.0 == Kind::CreditNote { "Gutschrift" } else { "Rechnung" };
        self.statement_line(&counterparty, format!("{word} {}", self.number(document)?), amount)
    }

    pub fn assign(
        &mut self,
        (kind, id): Handle,
        transaction: Id,
        amount: Decimal,
        booking_type: BookingType,
    ) -> Result<()> {
        let payment = Payment {
            amount,
            date: Moment::noon(self.day),
            booking_type,
            account: self.directory.bank,
            transaction: Some(transaction),
        };
        self.books.book_payment(kind, id, &payment).map(drop)
    }

    pub fn pay(&mut self, document: Handle, amount: Decimal, booking_type: BookingType) -> Result<()> {
        let transaction = self.transfer(document, amount)?;
        self.assign(document, transaction, amount, booking_type)
    }

    pub fn pay_after(&mut self, days: i64, document: Handle) {
        self.after(days, move |scribe| scribe.pay(document, scribe.owed(document)?, BookingType::Full));
    }

    /// A direct debit, which a connected bank may match with its document by itself.
    pub fn debit_after(&mut self, days: i64, document: Handle) {
        self.after(days, move |scribe| {
            let amount = scribe.owed(document)?;
            let transaction = scribe.transfer(document, amount)?;
            scribe.assign(document, transaction, amount, BookingType::Full)?;
            if scribe.books.guesses.books_automatically {
                scribe.books.mark_booked_automatically(transaction)?;
            }
            Ok(())
        });
    }

    pub fn pay_in_two(&mut self, first_after: i64, rest_after: i64, document: Handle) {
        self.after(first_after, move |scribe| {
            let about_half = (scribe.owed(document)? / Decimal::TWO).trunc();
            scribe.pay(document, about_half, BookingType::Partial)
        });
        self.pay_after(rest_after, document);
    }

    /// Pays on an account without statements, where the booking creates the transaction.
    pub fn pay_directly(&mut self, document: Handle, account: Id) -> Result<()> {
        let payment = Payment {
            amount: self.owed(document)?,
            date: Moment::noon(self.day),
            booking_type: BookingType::Full,
            account,
            transaction: None,
        };
        self.books.book_payment(document.0, document.1, &payment).map(drop)
    }
}

/// The same business done by a small business: it charges no VAT and deducts none.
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
