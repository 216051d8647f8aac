//! An invented bank statement with known right answers, for judging a payment matcher.
//!
//! It uses nothing of the product. Amounts are unique unless a case repeats one on purpose, which is
//! what lets a name and an amount decide where the purpose has no number.

mod cases;
pub mod entered;

use std::collections::BTreeSet;

use fastrand::Rng;
use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

pub struct Statement {
    /// All of them are open before the first transaction is booked.
    pub documents: Vec<Document>,
    /// Oldest first.
    pub transactions: Vec<Transaction>,
    pub second_own_iban: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Invoice,
    ExpenseVoucher,
    /// A refund that we owe.
    CreditNote,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub index: usize,
    pub kind: Kind,
    pub number: String,
    pub party: String,
    pub party_iban: Option<String>,
    pub date: Date,
    pub days_to_pay: u16,
    pub gross: Decimal,
    pub skonto: Option<Skonto>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skonto {
    pub percent: Decimal,
    pub days: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transaction {
    pub date: Date,
    /// Positive when money arrives.
    pub amount: Decimal,
    pub payer: String,
    pub purpose: String,
    pub iban: Option<String>,
    pub case: &'static str,
    /// Documents by index, each with its share of the amount, without sign.
    pub truth: Vec<(usize, Decimal)>,
    /// Whether the truth follows from the data.
    pub decidable: bool,
}

pub fn generate(seed: u64, transactions: usize, today: Date) -> Statement {
    let mut writer = Writer { random: Rng::with_seed(seed), ..Writer::default() };
    writer.own_iban = writer.iban();
    writer.customers = (0..transactions / 8 + 5).map(|_| writer.new_party()).collect();
    writer.suppliers = (0..transactions / 40 + 3).map(|_| writer.new_party()).collect();
    while writer.transactions.len() < transactions {
        // Leaves room for the dates that a case puts before and after its day.
        let days_ago = 255 - 190 * writer.transactions.len() / transactions;
        writer.day = today - (days_ago as i64).days();
        cases::write_one(&mut writer);
    }
    writer.transactions.truncate(transactions);
    writer.transactions.sort_by_key(|transaction| transaction.date);
    Statement { documents: writer.documents, transactions: writer.transactions, second_own_iban: writer.own_iban }
}

const NAME_STARTS: &str = "Brümel Dösel Fläm Grütz Knör Muster Plim Quaß Schnurr Trödel Wuschel Zwirb Fabel Hummel";
const NAME_MIDDLES: &str = "a en ing er o lin ots um";
const NAME_ENDS: &str = "bach berg dorf feld hausen höfer mann meier stätt tal witz brück";
const TRADES: &str = "Bau Bäckerei Design Elektro Gebäudetechnik Handel Logistik Möbel Sanitär Software Verlag";
const LEGAL_FORMS: &[&str] = &["GmbH", "GmbH", "GmbH & Co. KG", "AG", "UG (haftungsbeschränkt)", "e.K.", "GbR"];
const FIRST_NAMES: &str = "Änne Björn Erika Jörg Max Paula Sören Ute";
/// The length of a line in the older bank formats.
const BANK_LINE: usize = 27;

#[derive(Clone)]
struct Party {
    name: String,
    legal_form: Option<&'static str>,
    iban: String,
    iban_on_file: bool,
    customer_number: u32,
}

impl Party {
    fn full_name(&self) -> String {
        self.legal_form.map_or_else(|| self.name.clone(), |form| format!("{} {form}", self.name))
    }
}

#[derive(Default)]
struct Writer {
    random: Rng,
    /// The date of the documents that the current case writes.
    day: Date,
    case: &'static str,
    own_iban: String,
    customers: Vec<Party>,
    suppliers: Vec<Party>,
    documents: Vec<Document>,
    transactions: Vec<Transaction>,
    family_names: BTreeSet<String>,
    amounts: BTreeSet<Decimal>,
    invoice_numbers: BTreeSet<u32>,
    invoices_in_sequence: u32,
    credit_notes: u32,
}

impl Writer {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.one_of(&words.split(' ').collect::<Vec<_>>())
    }

    /// Valid check digits on a bank code of zeros, which no bank has.
    fn iban(&mut self) -> String {
        let account = self.random.u64(1_000_000_000..10_000_000_000);
        format!("DE{:02}{account:018}", 98 - (account * 1_000_000 + 131_400) % 97)
    }

    fn family_name(&mut self) -> String {
        let mut middle = String::new();
        loop {
            let name = format!("{}{middle}{}", self.word(NAME_STARTS), self.word(NAME_ENDS));
            if self.family_names.insert(name.clone()) {
                return name;
            }
            middle += self.word(NAME_MIDDLES);
        }
    }

    /// Somebody who has no documents yet.
    fn new_party(&mut self) -> Party {
        let family_name = self.family_name();
        let (name, legal_form) = if self.chance(15) {
            (format!("{} {family_name}", self.word(FIRST_NAMES)), None)
        } else {
            (format!("{family_name} {}", self.word(TRADES)), Some(self.one_of(LEGAL_FORMS)))
        };
        let customer_number = self.random.u32(10_000..20_000);
        Party { name, legal_form, iban: self.iban(), iban_on_file: self.chance(50), customer_number }
    }

    fn customer(&mut self) -> Party {
        self.customers[self.random.u32(..self.customers.len() as u32) as usize].clone()
    }

    fn supplier(&mut self) -> Party {
        self.suppliers[self.random.u32(..self.suppliers.len() as u32) as usize].clone()
    }

    fn new_amount(&mut self, least_euros: i64, most_euros: i64) -> Decimal {
        let mut cents = self.random.i64(least_euros * 100..most_euros * 100);
        if self.chance(60) {
            // Whole euros plus VAT.
            cents = cents / 119 * 119;
        }
        while !self.amounts.insert(Decimal::new(cents, 2)) {
            cents += 1;
        }
        Decimal::new(cents, 2)
    }

    fn document(&mut self, kind: Kind, number: String, party: &Party, gross: Decimal) -> Document {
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

    fn invoice_over(&mut self, party: &Party, gross: Decimal) -> Document {
        loop {
            self.invoices_in_sequence += 1;
            let number = 1000 + self.invoices_in_sequence;
            if self.invoice_numbers.insert(number) {
                return self.document(Kind::Invoice, format!("RE-{number}"), party, gross);
            }
        }
    }

    fn invoice(&mut self, party: &Party) -> Document {
        let gross = self.new_amount(120, 6000);
        self.invoice_over(party, gross)
    }

    /// Sees to it that an invoice has this number. If it is new, a regular customer gets it.
    fn decoy(&mut self, number: u32) {
        if self.invoice_numbers.insert(number) {
            let (party, gross) = (self.customer(), self.new_amount(120, 6000));
            self.document(Kind::Invoice, format!("RE-{number}"), &party, gross);
        }
    }

    /// The name as a bank passes it on.
    fn bank_name(&mut self, party: &Party) -> String {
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
            name = name.chars().take(BANK_LINE).collect::<String>().trim_end().into();
        }
        name
    }

    /// The number as people type it into a transfer.
    fn typed(&mut self, invoice: &Document) -> String {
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

    fn post(&mut self, days_later: i64, payer: String, purpose: String, amount: Decimal) -> &mut Transaction {
        self.amounts.insert(amount.abs());
        let (date, case, index) = (self.day + days_later.days(), self.case, self.transactions.len());
        let truth = Vec::new();
        self.transactions.push(Transaction { date, amount, payer, purpose, iban: None, case, truth, decidable: true });
        &mut self.transactions[index]
    }

    fn pay_after(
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
        let transaction = self.post(days, payer, purpose, shares.iter().map(signed).sum());
        transaction.iban = iban;
        transaction.truth = shares.iter().map(|(document, share)| (document.index, *share)).collect();
        transaction
    }

    fn pay_in_full(&mut self, party: &Party, purpose: String, document: &Document) -> &mut Transaction {
        let days = self.random.i64(1..=35);
        self.pay_after(days, party, purpose, &[(document, document.gross)])
    }
}

/// The number of one of our own documents, without its prefix.
fn digits(document: &Document) -> &str {
    document.number.trim_start_matches(|letter: char| !letter.is_ascii_digit())
}
