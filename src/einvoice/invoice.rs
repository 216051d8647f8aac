//! What an e-invoice says, whatever its syntax.

use rust_decimal::Decimal;
use serde::{Serialize, Serializer};

use crate::books::{Day, Money};
use crate::personal::PersonalText;

/// The credit notes of code list UNTDID 1001.
const CREDIT_TYPE_CODES: [&str; 13] =
    ["81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"];
/// The pro forma invoice and the offer of that list.
const PRO_FORMA_TYPE_CODES: [&str; 2] = ["325", "310"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    Ubl,
    /// Cross Industry Invoice. ZUGFeRD 1 is an older form of it.
    Cii,
}

/// Amounts are the file's own, in its currency and with their signs as written.
#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EInvoice {
    pub syntax: Syntax,
    /// The URN of the rules that it claims to follow.
    pub profile: Option<String>,
    pub number: Option<String>,
    pub type_code: Option<String>,
    pub is_credit_note: bool,
    /// The sender marked it as a test.
    #[serde(skip)]
    pub is_test: bool,
    pub issue_date: Option<Day>,
    pub due_date: Option<Day>,
    /// The billing period's start, else the delivery day, else the earliest day of the lines.
    pub service_from: Option<Day>,
    pub service_until: Option<Day>,
    pub currency: Option<String>,
    pub seller: InvoiceParty,
    pub buyer: InvoiceParty,
    /// Who is to be paid, if not the seller.
    pub payee_name: Option<String>,
    pub buyer_reference: Option<String>,
    pub order_number: Option<String>,
    /// The invoices that this one corrects or settles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub preceding_invoices: Vec<String>,
    pub line_total: Option<Money>,
    pub allowance_total: Option<Money>,
    pub charge_total: Option<Money>,
    pub net: Option<Money>,
    pub tax: Option<Money>,
    pub gross: Option<Money>,
    pub prepaid: Option<Money>,
    pub rounding: Option<Money>,
    /// An amount that is collected for others on top of `gross`, as XRechnung's extension allows.
    pub third_party: Option<Money>,
    pub due: Option<Money>,
    /// The second tax total of an invoice in another currency.
    pub tax_in_euros: Option<Money>,
    pub vat: Vec<VatBreakdownRow>,
    /// The allowances on the whole invoice. Those of a line are already in its `net`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowances: Vec<AllowanceOrCharge>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub charges: Vec<AllowanceOrCharge>,
    pub payment_terms: Option<String>,
    pub skonto: Vec<SkontoTerm>,
    /// A code from the list UNTDID 4461: 58 is a SEPA transfer, 59 a SEPA direct debit.
    pub payment_means_code: Option<String>,
    pub payment_reference: Option<String>,
    /// The payee's accounts, in capitals and without spaces.
    pub ibans: Vec<PersonalText>,
    pub notes: Option<PersonalText>,
    /// The names of the files that it carries, such as a time sheet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<String>,
    /// Our own sentences, with no text from the file.
    pub warnings: Vec<String>,
    pub lines: Vec<InvoiceLine>,
}

#[derive(Debug, Clone, Default, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InvoiceParty {
    pub name: Option<String>,
    pub trading_name: Option<String>,
    pub vat_id: Option<String>,
    pub tax_number: Option<PersonalText>,
    pub street: Option<PersonalText>,
    pub zip: Option<String>,
    pub city: Option<String>,
    /// ISO 3166 alpha-2, in capitals.
    pub country: Option<String>,
    pub email: Option<PersonalText>,
}

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VatBreakdownRow {
    pub category: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub rate: Option<Decimal>,
    pub net: Option<Money>,
    pub tax: Option<Money>,
    pub exemption_reason: Option<String>,
}

#[derive(Debug, Clone, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InvoiceLine {
    pub id: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub quantity: Option<Decimal>,
    /// A code from UN/ECE Recommendation 20, such as `HUR`.
    pub unit: Option<String>,
    /// The net price for `price_per` units, or else for one.
    #[serde(serialize_with = "as_text")]
    pub price: Option<Decimal>,
    #[serde(serialize_with = "as_text")]
    pub price_per: Option<Decimal>,
    pub net: Option<Money>,
    pub category: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub rate: Option<Decimal>,
    pub service_from: Option<Day>,
    pub service_until: Option<Day>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub allowances: Vec<AllowanceOrCharge>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub charges: Vec<AllowanceOrCharge>,
    /// A subtotal or a remark, which does not count towards the totals.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub informative: bool,
}

/// An allowance lowers the amount, and a charge raises it.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct AllowanceOrCharge {
    pub reason: Option<String>,
    pub amount: Option<Money>,
    pub category: Option<String>,
    #[serde(serialize_with = "as_text")]
    pub rate: Option<Decimal>,
}

/// A discount for paying early.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct SkontoTerm {
    pub days: Option<i32>,
    #[serde(serialize_with = "as_text")]
    pub percent: Option<Decimal>,
    /// What the percentage is taken of, if the file says so.
    pub base: Option<Money>,
    pub amount: Option<Money>,
}

impl EInvoice {
    /// Whether it only announces or offers what an invoice will bill.
    pub fn is_pro_forma(&self) -> bool {
        self.type_code.as_deref().is_some_and(|code| PRO_FORMA_TYPE_CODES.contains(&code))
    }

    /// Senders repeat their letterhead in the notes.
    pub(super) fn label_notes(&mut self) {
        let details = [&self.seller, &self.buyer].into_iter().flat_map(|party| [&party.street, &party.tax_number]);
        self.notes = self.notes.take().map(|notes| details.flatten().fold(notes, PersonalText::with_labels_from));
    }

    /// Takes the service period from the lines if the invoice has none, because many senders date only the lines.
    pub(super) fn complete_from_lines(&mut self) {
        if self.service_from.is_none() && self.service_until.is_none() {
            self.service_from = self.lines.iter().filter_map(|line| line.service_from).min();
            self.service_until = self.lines.iter().filter_map(|line| line.service_until).max();
        }
    }
}

pub(super) fn is_credit_type(code: Option<&str>) -> bool {
    code.is_some_and(|code| CREDIT_TYPE_CODES.contains(&code))
}

fn as_text<S: Serializer>(number: &Option<Decimal>, serializer: S) -> Result<S::Ok, S::Error> {
    number.map(|number| number.to_string()).serialize(serializer)
}
