//! Invents the parties, documents and transactions that the cases are made of.

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::statement::{Document, Kind, Transaction};

const NAME_STARTS: &str = "Brümel Dösel Fläm Grütz Knör Muster Plim Quaß Schnurr Trödel Wuschel Zwirb Fabel Hummel";
const NAME_MIDDLES: &str = "a en ing er o lin ots um";
const NAME_ENDS: &str = "bach berg dorf feld hausen höfer mann meier stätt tal witz brück";
const TRADES: &str = "Bau Bäckerei Design Elektro Gebäudetechnik Handel Logistik Möbel Sanitär Software Verlag";
const LEGAL_FORMS: &[&str] = &["GmbH", "GmbH", "GmbH & Co. KG", "AG", "UG (haftungsbeschränkt)", "e.K.", "GbR"];
const FIRST_NAMES: &str = "Änne Björn Erika Jörg Max Paula Sören Ute";
/// The length of a line in the older bank formats.
pub const BANK_LINE_LENGTH: usize = 27;

#[derive(Clone)]
pub struct Party {
    pub name: String,
    pub legal_form: Option<&'static str>,
    pub iban: String,
    pub iban_on_file: bool,
    pub customer_number: u32,
}

impl Party {
    pub fn full_name(&self) -> String {
        self.legal_form.map_or_else(|| self.name.clone(), |form| format!("{} {form}", self.name))
    }
}

#[derive(Default)]
pub struct Generator {
    pub random: Rng,
    /// The date of the documents that the current case writes.
    pub day: Date,
    pub case: &'static str,
    pub own_iban: String,
    pub customers: Vec<Party>,
    pub suppliers: Vec<Party>,
    pub documents: Vec<Document>,
    pub transactions: Vec<Transaction>,
    pub family_names: BTreeSet<String>,
    pub amounts: BTreeSet<Decimal>,
    pub invoice_numbers: BTreeSet<u32>,
    pub invoices_in_sequence: u32,
    pub credit_notes: u32,
}

impl Generator {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.one_of(&words.split(' ').collect::<Vec<_>>())
    }

    /// Returns an IBAN with valid check digits and a bank code of zeros, which no bank has.
    pub fn iban(&mut self) -> String {
        let account = self.random.u64(1_000_000_000..10_000_000_000);
        format!("DE{:02}{account:018}", 98 - (account * 1_000_000 + 131_400) % 97)
    }

    pub fn family_name(&mut self) -> String {
        let mut middle = String::new();
        loop {
            let name = format!("{}{middle}{}", self.word(NAME_STARTS), self.word(NAME_ENDS));
            if self.family_names.insert(name.clone()) {
                return name;
            }
            middle += self.word(NAME_MIDDLES);
        }
    }

    /// Returns a party that has no documents yet.
    pub fn new_party(&mut self) -> Party {
        let family_name = self.family_name();
        let (name, legal_form) = if self.chance(15) {
            (format!("{} {family_name}", self.word(FIRST_NAMES)), None)
        } else {
            (format!("{family_name} {}", self.word(TRADES)), Some(self.one_of(LEGAL_FORMS)))
        };
        let customer_number = self.random.u32(10_000..20_000);
        Party { name, legal_form, iban: self.iban(), iban_on_file: self.chance(50), customer_number }
    }

    pub fn customer(&mut self) -> Party {
        self.customers[self.random.u32(..self.customers.len() as u32) as usize].clone()
    }

    pub fn supplier(&mut self) -> Party {
        self.suppliers[self.random.u32(..self.suppliers.len() as u32) as usize].clone()
    }

    pub fn new_amount(&mut self, min_euros: i64, max_euros: i64) -> Decimal {
        let mut cents = self.random.i64(min_euros * 100..max_euros * 100);
        if self.chance(60) {
            // This makes the amount whole euros plus 19 % VAT.
            cents = cents / 119 * 119;
        }
        while !self.amounts.insert(Decimal::new(cents, 2)) {
            cents += 1;
        }
        Decimal::new(cents, 2)
    }

    pub fn document(&mut self, kind: Kind, number: String, party: &Party, gross: Decimal) -> Document {
        let document = Document {
            index: self.documents.len(),
            kind,
            number,
            party: party.full_name(),
            party_iban: party.iban_on_file.then(|| party.iban.clone()),
            date: self.day,
            days_to_pay: self.one_of(&[14, 14, 30]),
            gross,
            skonto: None,
        };
        self.documents.push(document.clone());
        document
    }

    pub fn invoice_over(&mut self, party: &Party, gross: Decimal) -> Document {
        loop {
            self.invoices_in_sequence += 1;
            let number = 1000 + self.invoices_in_sequence;
            if self.invoice_numbers.insert(number) {
                return self.document(Kind::Invoice, format!("RE-{number}"), party, gross);
            }
        }
    }

    pub fn invoice(&mut self, party: &Party) -> Document {
        let gross = self.new_amount(120, 6000);
        self.invoice_over(party, gross)
    }

    /// Makes sure that an invoice has this number. If none has, a regular customer gets one.
    pub fn ensure_invoice_number(&mut self, number: u32) {
        if self.invoice_numbers.insert(number) {
            let (party, gross) = (self.customer(), self.new_amount(120, 6000));
            self.document(Kind::Invoice, format!("RE-{number}"), &party, gross);
        }
    }

    /// Returns the name as a bank might pass it on.
    pub fn bank_name(&mut self, party: &Party) -> String {
        let mut name = match party.name.split_once(' ') {
            Some((first, family)) if party.legal_form.is_none() && self.chance(40) => format!("{family}, {first}"),
            _ if self.chance(25) => party.name.clone(),
            _ => party.full_name(),
        };
        if self.chance(45) {
            let spellings = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("Ä", "Ae"), ("ß", "ss"), ("&", "+")];
            name = spellings.iter().fold(name, |name, (letter, spelt)| name.replace(letter, spelt));
        }
        if self.chance(40) {
            name = name.to_uppercase();
        }
        if self.chance(30) {
            name = name.chars().take(BANK_LINE_LENGTH).collect::<String>().trim_end().into();
        }
        name
    }

    /// Returns the invoice's number as people type it into a transfer.
    pub fn number_as_typed(&mut self, invoice: &Document) -> String {
        let form = self.one_of(&[
            "RE-#",
            "RE #",
            "RE#",
            "re-#",
            "Re.-Nr. #",
            "Rg. #",
            "RNr:#",
            "#",
            "Rechnung # vom @",
            "RECHNUNGSNR. RE-# V. @",
            "Rechnung RE-# vielen Dank",
        ]);
        form.replace('#', digits(invoice)).replace('@', &invoice.date.strftime("%d.%m.%Y").to_string())
    }

    pub fn add_transaction(
        &mut self,
        days_later: i64,
        payer: String,
        purpose: String,
        amount: Decimal,
    ) -> &mut Transaction {
        self.amounts.insert(amount.abs());
        let (date, case, index) = (self.day + days_later.days(), self.case, self.transactions.len());
        let expected_shares = Vec::new();
        self.transactions.push(Transaction {
            date,
            amount,
            payer,
            purpose,
            iban: None,
            case,
            expected_shares,
            is_decidable: true,
        });
        &mut self.transactions[index]
    }

    pub fn pay_after(
        &mut self,
        days: i64,
        party: &Party,
        purpose: String,
        shares: &[(&Document, Decimal)],
    ) -> &mut Transaction {
        let signed = |(document, share): &(&Document, Decimal)| match document.kind {
            Kind::Invoice => *share,
            Kind::ExpenseVoucher | Kind::CreditNote => -*share,
        };
        let (payer, iban) = (self.bank_name(party), self.chance(75).then(|| party.iban.clone()));
        let transaction = self.add_transaction(days, payer, purpose, shares.iter().map(signed).sum());
        transaction.iban = iban;
        transaction.expected_shares = shares.iter().map(|(document, share)| (document.index, *share)).collect();
        transaction
    }

    pub fn pay_in_full(&mut self, party: &Party, purpose: String, document: &Document) -> &mut Transaction {
        let days = self.random.i64(1..=35);
        self.pay_after(days, party, purpose, &[(document, document.gross)])
    }
}

/// Returns the number of one of our own documents, without its prefix.
pub fn digits(document: &Document) -> &str {
    document.number.trim_start_matches(|letter: char| !letter.is_ascii_digit())
}
