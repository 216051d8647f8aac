//! Contacts, parts, cost centres and number ranges.

use rust_decimal::Decimal;

use super::Database;
use super::kind::Kind;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

pub const LEAD: u16 = 100;
pub const ACTIVE: u16 = 1000;

#[derive(Clone, Default, Hash)]
pub struct Contact {
    pub created: Moment,
    pub updated: Moment,
    /// An organisation has a name, and a person has none.
    pub name: Option<String>,
    pub first_name: Option<String>,
    pub family_name: Option<String>,
    pub customer_number: Option<String>,
    pub category: Id,
    pub status: u16,
    pub parent: Option<Id>,
    pub description: Option<String>,
    pub vat_number: Option<String>,
    pub iban: Option<String>,
    pub buyer_reference: Option<String>,
    pub government_agency: bool,
    pub time_to_pay: Option<u16>,
    pub early_payment_days: Option<u16>,
    pub early_payment_percent: Option<Decimal>,
    pub name_addition: Option<String>,
    pub job_title: Option<String>,
    pub academic_title: Option<String>,
    pub gender: Option<String>,
    pub birthday: Option<Moment>,
    pub bic: Option<String>,
    pub tax_number: Option<String>,
    pub tax_office: Option<String>,
    pub exempt_from_vat: bool,
    pub discount: Option<Decimal>,
    pub discount_is_amount: bool,
}

impl Contact {
    pub fn display_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            let names = [self.first_name.as_deref(), self.family_name.as_deref()];
            names.into_iter().flatten().collect::<Vec<_>>().join(" ")
        })
    }
}

#[derive(Clone, Default, Hash)]
pub struct Address {
    pub created: Moment,
    pub updated: Moment,
    pub contact: Id,
    pub category: Option<Id>,
    pub name: Option<String>,
    pub street: Option<String>,
    pub zip: Option<String>,
    pub city: Option<String>,
    pub country: Id,
}

#[derive(Clone, Default, Hash)]
pub struct CommunicationWay {
    pub created: Moment,
    pub updated: Moment,
    pub contact: Id,
    /// One of `EMAIL`, `PHONE`, `MOBILE` and `WEB`.
    pub medium: String,
    pub value: String,
    pub key: Id,
    pub is_main: bool,
}

#[derive(Clone, Default, Hash)]
pub struct Part {
    pub created: Moment,
    pub updated: Moment,
    pub number: String,
    pub name: String,
    pub unity: Id,
    pub text: Option<String>,
    pub internal_comment: Option<String>,
    pub net_price: Decimal,
    pub gross_price: Decimal,
    pub purchase_price: Option<Decimal>,
    pub tax_rate: Decimal,
    /// Whether `price` on the wire is the gross price.
    pub is_priced_gross: bool,
    pub stock: Decimal,
    pub stock_enabled: bool,
    pub is_active: bool,
}

#[derive(Hash)]
pub struct CostCentre {
    pub created: Moment,
    pub number: String,
    pub name: String,
}

#[derive(Hash)]
pub struct Sequence {
    pub kind: Kind,
    pub document_type: &'static str,
    pub format: String,
    pub next: u64,
}

impl Sequence {
    fn number(&self, counter: u64) -> String {
        self.format.replace("%NUMBER", &counter.to_string())
    }
}

impl Database {
    /// All types of invoice share one range, while each type of order has its own.
    pub fn sequence(&self, kind: Kind, document_type: &str) -> Result<(Id, &Sequence)> {
        self.sequences
            .iter()
            .find(|(_, sequence)| {
                sequence.kind == kind && (kind != Kind::Order || sequence.document_type == document_type)
            })
            .map(|(id, sequence)| (*id, sequence))
            .ok_or_else(|| Refusal::with_code(404, 151, "No Model_SevSequence was found"))
    }

    pub fn peek_number(&self, kind: Kind, document_type: &str) -> Result<String> {
        let (_, sequence) = self.sequence(kind, document_type)?;
        Ok(sequence.number(sequence.next))
    }

    pub fn take_number(&mut self, kind: Kind, document_type: &str) -> Result<String> {
        let number = self.peek_number(kind, document_type)?;
        let (id, _) = self.sequence(kind, document_type)?;
        self.sequences.entry(id).and_modify(|sequence| sequence.next += 1);
        Ok(number)
    }

    /// Only the number that was reserved last can be given back.
    pub(super) fn give_back_number(&mut self, kind: Kind, document_type: &str, number: &str) -> Result<()> {
        let (id, sequence) = self.sequence(kind, document_type)?;
        if sequence.number(sequence.next - 1) == number {
            self.sequences.entry(id).and_modify(|sequence| sequence.next -= 1);
        }
        Ok(())
    }
}
