//! Invoices, credit notes, orders and vouchers, as one type.

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::doubt::OpenAmountDoubt;
use super::{ContactId, Day, DocumentId, Money, PartId, RecordRef, ReferenceId, Sums, TaxRule};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DocumentKind {
    Invoice,
    CreditNote,
    Order,
    Voucher,
}

impl DocumentKind {
    pub const ALL: [Self; 4] = [Self::Invoice, Self::CreditNote, Self::Order, Self::Voucher];

    pub fn object_name(self) -> &'static str {
        match self {
            Self::Invoice => "Invoice",
            Self::CreditNote => "CreditNote",
            Self::Order => "Order",
            Self::Voucher => "Voucher",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Invoice => "invoice",
            Self::CreditNote => "credit note",
            Self::Order => "order",
            Self::Voucher => "voucher",
        }
    }

    pub fn reference(self, id: DocumentId) -> RecordRef {
        RecordRef::new(self.object_name(), id)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DocumentType {
    Invoice,
    Partial,
    Advance,
    Final,
    Cancellation,
    Reminder,
    /// A recurring invoice or voucher: a pattern, not a claim.
    Template,
    CreditNote,
    /// A commission or royalty credit note, which is an expense.
    Commission,
    Offer,
    Confirmation,
    DeliveryNote,
    Expense,
    Revenue,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Draft,
    Open,
    PartlyPaid,
    Paid,
    /// An invoice and the cancellation that undoes it. sevDesk calls both paid.
    Cancelled,
    Inactive,
    Sent,
    Rejected,
    Accepted,
    PartlyInvoiced,
    Invoiced,
    Unknown,
}

impl Status {
    pub fn is_unpaid(self) -> bool {
        matches!(self, Self::Open | Self::PartlyPaid)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Draft => "a draft",
            Self::Open => "open",
            Self::PartlyPaid => "partly paid",
            Self::Paid => "paid",
            Self::Cancelled => "cancelled",
            Self::Inactive => "inactive",
            Self::Sent => "sent",
            Self::Rejected => "rejected",
            Self::Accepted => "accepted",
            Self::PartlyInvoiced => "partly invoiced",
            Self::Invoiced => "invoiced",
            Self::Unknown => "in a state that this connector does not know",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SentVia {
    Download,
    Email,
    Post,
    Print,
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Document {
    pub id: DocumentId,
    pub kind: DocumentKind,
    pub r#type: DocumentType,
    pub number: Option<String>,
    pub status: Status,
    pub day: Option<Day>,
    pub due: Option<Day>,
    pub service_from: Option<Day>,
    pub service_until: Option<Day>,
    pub party: Party,
    /// In euros, whatever the document's currency.
    pub sums: Sums,
    pub foreign: Option<ForeignSums>,
    pub paid: Money,
    pub paid_on: Option<Day>,
    /// Of a final invoice whose head is the whole order: what its advances have billed.
    pub billed_before: Money,
    pub doubt: Option<OpenAmountDoubt>,
    pub prices_are_net: bool,
    /// What discounts and surcharges on the whole document add to its positions.
    pub discount_sum: Money,
    pub skonto: Option<Skonto>,
    pub tax_rule: Option<TaxRule>,
    /// Of a document from bookkeeping system 1.0 that has no tax rule: its custom tax type.
    pub tax_set: Option<ReferenceId>,
    /// Of a credit note from bookkeeping system 1.0 that was booked to an account of its own.
    pub accounting_type: Option<ReferenceId>,
    pub enshrined: bool,
    pub sent_at: Option<Timestamp>,
    pub sent_via: Option<SentVia>,
    /// What it was made from. Of a credit note: the invoice that it credits.
    pub origin: Option<(DocumentKind, DocumentId)>,
    pub cancelled_by: Option<DocumentId>,
    pub reminder_level: Option<i32>,
    pub reminder_total: Option<Money>,
    /// Of a reminder: what is open on its invoice now.
    pub invoice_open_amount: Option<Money>,
    pub has_file: bool,
    pub country_id: Option<ReferenceId>,
    /// The code of the country that a One Stop Shop sale is taxed in.
    pub delivery_country: Option<String>,
    pub address: Option<String>,
    pub header: Option<String>,
    pub head_text: Option<String>,
    pub foot_text: Option<String>,
    pub tax_text: Option<String>,
    pub payment_terms: Option<String>,
    pub delivery_terms: Option<String>,
    /// sevDesk prints this as the reference.
    pub reference_text: Option<String>,
    /// Of an invoice: the Leitweg-ID that its contact has now. It does not tell whether this is an e-invoice.
    pub buyer_reference: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Party {
    pub id: Option<ContactId>,
    pub name: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize)]
pub struct ForeignSums {
    pub currency: String,
    #[serde(flatten)]
    pub sums: Sums,
}

/// An early-payment discount.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub struct Skonto {
    pub percent: Decimal,
    pub days: i32,
}

impl Document {
    pub fn reference(&self) -> RecordRef {
        self.kind.reference(self.id)
    }

    pub fn key(&self) -> (DocumentKind, DocumentId) {
        (self.kind, self.id)
    }

    /// Reminders and templates repeat another document's amount, so nobody owes them.
    pub fn is_claim(&self) -> bool {
        self.kind != DocumentKind::Order && !matches!(self.r#type, DocumentType::Reminder | DocumentType::Template)
    }

    pub fn open_amount(&self) -> Money {
        if self.is_claim() && self.status.is_unpaid() {
            self.sums.gross - self.billed_before - self.paid
        } else {
            Money::ZERO
        }
    }

    /// Negative before it is due. Without a due date, its own day stands in.
    pub fn days_late(&self, today: Day) -> i32 {
        self.due.or(self.day).map_or(0, |due| today.days_since(due))
    }

    pub fn days_overdue(&self, today: Day) -> Option<i32> {
        let late = today.days_since(self.due?);
        (late > 0 && self.open_amount() > Money::ZERO).then_some(late)
    }

    pub fn is_receivable(&self) -> bool {
        self.kind == DocumentKind::Invoice || self.r#type == DocumentType::Revenue
    }

    /// A voucher over a negative amount is a refund, whose money flows the other way.
    pub fn is_refund(&self) -> bool {
        self.kind == DocumentKind::Voucher && self.sums.gross < Money::ZERO
    }

    pub fn brings_money_in(&self) -> bool {
        self.is_receivable() != self.is_refund()
    }

    /// An amount of this document, made positive for a refund too.
    pub fn as_payment(&self, amount: Money) -> Money {
        if self.is_refund() { -amount } else { amount }
    }

    /// What payments can still be booked on it. Booking on a voucher draft finalizes it.
    pub fn payable_amount(&self) -> Money {
        let is_voucher_draft = self.kind == DocumentKind::Voucher && self.status == Status::Draft && self.is_claim();
        self.as_payment(if is_voucher_draft { self.sums.gross } else { self.open_amount() })
    }

    pub fn currency(&self) -> &str {
        self.foreign.as_ref().map_or("EUR", |foreign| &foreign.currency)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Position {
    /// `None` until it is saved.
    pub id: Option<ReferenceId>,
    pub name: Option<String>,
    pub text: Option<String>,
    pub quantity: Option<Decimal>,
    pub unit_id: Option<ReferenceId>,
    /// In the document's currency, and net or gross as its head says.
    pub price: Option<Decimal>,
    pub discount_percent: Option<Decimal>,
    pub discount_amount: Option<Decimal>,
    pub tax_rate: Decimal,
    pub sums: Sums,
    pub foreign_sums: Sums,
    pub part_id: Option<PartId>,
    pub account: Option<PostedAccount>,
    /// Marked as a fixed asset, whatever its account.
    pub is_asset: bool,
    pub optional: bool,
}

/// The booking account of a voucher's position.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PostedAccount {
    /// In the chart that the company uses.
    pub number: String,
    pub name: String,
    pub id: ReferenceId,
    /// The same in every company.
    pub skr04: Option<u32>,
    pub is_asset: bool,
}

impl PostedAccount {
    pub fn label(&self) -> String {
        format!("{} {}", self.number, self.name)
    }
}

/// A discount or surcharge on the whole document.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Discount {
    pub id: Option<ReferenceId>,
    pub text: Option<String>,
    pub value: Decimal,
    pub is_percentage: bool,
    pub is_surcharge: bool,
}
