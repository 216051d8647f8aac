//! Invoices, credit notes, orders and vouchers, as one type.

use std::cmp::Reverse;

use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{
    ContactId, CostCentre, Currency, Day, DocumentId, Money, PartId, RecordRef, Recurrence, ReferenceId, Sums, TaxRule,
    names,
};
use crate::personal::PersonalText;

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
    /// The kinds that a payment can be booked on.
    pub const WITH_PAYMENTS: [Self; 3] = [Self::Invoice, Self::CreditNote, Self::Voucher];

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

    pub fn of_record(record: &RecordRef) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.object_name() == record.object_name)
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
    /// A recurring invoice or voucher. It is the pattern for other documents, and nobody owes its amount.
    Template,
    CreditNote,
    /// A credit note for a commission or royalty, which is an expense.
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
    /// The status of a cancelled invoice and of its cancellation. sevDesk reports both as paid.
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

/// The head of a document: all of it but its positions and discounts, which `FullDocument` adds.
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
    /// The totals in euros, whatever the document's currency.
    pub sums: Sums,
    pub foreign: Option<ForeignSums>,
    pub paid: Money,
    pub paid_on: Option<Day>,
    /// If the total of a final invoice is that of the whole order, this is what its advances have already billed.
    pub billed_before: Money,
    /// It is set where sevDesk's fields do not show how much is open.
    pub doubt: Option<OpenAmountDoubt>,
    pub prices_are_net: bool,
    /// What discounts and surcharges on the whole document add to its positions.
    pub discount_sum: Money,
    /// A voucher has this only as part of a `FullDocument`, because its positions keep it.
    pub skonto: Option<Skonto>,
    /// The account that a voucher's supplier wants to be paid on.
    pub iban: Option<PersonalText>,
    pub tax_rule: Option<TaxRule>,
    /// The custom tax type of a document from bookkeeping system 1.0 that has no tax rule.
    pub tax_set: Option<ReferenceId>,
    /// The booking account of a credit note from bookkeeping system 1.0 that has an account of its own.
    pub accounting_type: Option<ReferenceId>,
    /// An order has none. It has its name and number only as part of a `FullDocument`.
    pub cost_centre: Option<CostCentre>,
    /// sevDesk's word for a record that is locked against changes for good (festgeschrieben).
    pub enshrined: bool,
    pub sent_at: Option<Timestamp>,
    pub sent_via: Option<SentVia>,
    /// The document that this one was made from. For a credit note, that is the invoice that it credits.
    pub origin: Option<(DocumentKind, DocumentId)>,
    pub cancelled_by: Option<DocumentId>,
    /// Only a recurring invoice has this.
    pub recurrence: Option<Box<Recurrence>>,
    pub reminder_level: Option<i32>,
    pub reminder_total: Option<Money>,
    /// Only a reminder has this. It is what is open on its invoice now.
    pub invoice_open_amount: Option<Money>,
    pub has_file: bool,
    /// The id under which sevDesk keeps a voucher's receipt file.
    pub file_id: Option<ReferenceId>,
    pub country_id: Option<ReferenceId>,
    /// The code of the country that a One Stop Shop sale is taxed in.
    pub delivery_country: Option<String>,
    pub address: Option<PersonalText>,
    pub header: Option<String>,
    pub head_text: Option<String>,
    pub foot_text: Option<String>,
    pub tax_text: Option<String>,
    pub payment_terms: Option<String>,
    pub delivery_terms: Option<String>,
    /// sevDesk prints this as the reference.
    pub reference_text: Option<String>,
    /// Only an invoice has this. It is the Leitweg-ID (the routing id of a public buyer) that its contact has now. It
    /// does not tell whether this is an e-invoice.
    pub buyer_reference: Option<String>,
}

/// The customer or supplier of a document. A voucher may have only a name and no contact.
#[derive(Debug, Clone, PartialEq, Hash)]
pub struct Party {
    pub id: Option<ContactId>,
    pub name: Option<String>,
}

impl Party {
    /// One supplier can have two contacts, or be only a name on some of its vouchers.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.id.is_some() && self.id == other.id) || names::are_same(self.name.as_deref(), other.name.as_deref())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize)]
pub struct ForeignSums {
    pub currency: Currency,
    #[serde(flatten)]
    pub sums: Sums,
}

impl ForeignSums {
    /// Takes the numbers in `sums` for amounts in `currency`.
    pub fn new(currency: Currency, sums: Sums) -> Self {
        Self { currency, sums: sums.in_currency(currency) }
    }
}

/// An early-payment discount.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub struct Skonto {
    pub percent: Decimal,
    pub days: i32,
}

impl Document {
    /// A draft that sevDesk has not seen yet.
    pub fn blank(kind: DocumentKind, r#type: DocumentType, day: Day) -> Self {
        Self {
            id: DocumentId(0),
            kind,
            r#type,
            number: None,
            status: Status::Draft,
            day: Some(day),
            due: None,
            service_from: None,
            service_until: None,
            party: Party { id: None, name: None },
            sums: Sums::default(),
            foreign: None,
            paid: Money::ZERO,
            paid_on: None,
            billed_before: Money::ZERO,
            doubt: None,
            prices_are_net: true,
            discount_sum: Money::ZERO,
            skonto: None,
            iban: None,
            tax_rule: None,
            tax_set: None,
            accounting_type: None,
            cost_centre: None,
            enshrined: false,
            sent_at: None,
            sent_via: None,
            origin: None,
            cancelled_by: None,
            recurrence: None,
            reminder_level: None,
            reminder_total: None,
            invoice_open_amount: None,
            has_file: false,
            file_id: None,
            country_id: None,
            delivery_country: None,
            address: None,
            header: None,
            head_text: None,
            foot_text: None,
            tax_text: None,
            payment_terms: None,
            delivery_terms: None,
            reference_text: None,
            buyer_reference: None,
        }
    }

    pub fn reference(&self) -> RecordRef {
        self.kind.reference(self.id)
    }

    pub fn key(&self) -> (DocumentKind, DocumentId) {
        (self.kind, self.id)
    }

    /// Whether somebody owes this document's amount. Nobody owes an order, and reminders and templates repeat the
    /// amount of another document.
    pub fn is_claim(&self) -> bool {
        self.kind != DocumentKind::Order && !matches!(self.r#type, DocumentType::Reminder | DocumentType::Template)
    }

    pub fn cost_centre_id(&self) -> Option<ReferenceId> {
        self.cost_centre.as_ref().map(|centre| centre.id)
    }

    pub fn has_unknown_code(&self) -> bool {
        self.r#type == DocumentType::Unknown || self.status == Status::Unknown
    }

    /// The key by which lists are sorted.
    pub fn newest_first(&self) -> Reverse<(Option<Day>, DocumentId)> {
        Reverse((self.day, self.id))
    }

    /// sevDesk shows a cancelled invoice as paid with nothing. Only its cancellation can confirm that.
    pub fn may_be_cancelled(&self) -> bool {
        self.kind == DocumentKind::Invoice && self.status == Status::Paid && self.paid.is_zero()
    }

    /// Only the payment log says how much of a partly paid credit note is paid.
    pub fn lacks_paid_amount(&self) -> bool {
        self.kind == DocumentKind::CreditNote && self.status == Status::PartlyPaid
    }

    pub fn open_amount(&self) -> Money {
        // sevDesk may keep a foreign document partly paid although more than its euros were booked. Nobody owes those.
        let is_covered = self.foreign.is_some() && self.as_payment(self.paid) > self.sums.gross.abs();
        if self.is_claim() && self.status.is_unpaid() && !is_covered {
            self.sums.gross - self.billed_before - self.paid
        } else {
            Money::ZERO
        }
    }

    /// The result is negative before the document is due. Without a due date, the document's own day is used.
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

    /// Turns an amount of this document into the amount of a payment, which is positive for a refund too.
    pub fn as_payment(&self, amount: Money) -> Money {
        if self.is_refund() { -amount } else { amount }
    }

    /// The amount that can still be booked as paid. A voucher draft counts, because booking a payment finalizes it.
    pub fn payable_amount(&self) -> Money {
        let is_voucher_draft = self.kind == DocumentKind::Voucher && self.status == Status::Draft && self.is_claim();
        self.as_payment(if is_voucher_draft { self.sums.gross } else { self.open_amount() })
    }

    /// The totals in the document's own currency, which may be euros.
    pub fn sums_in_own_currency(&self) -> Sums {
        self.foreign.map_or(self.sums, |foreign| foreign.sums)
    }

    /// The day whose tax rules apply: the end of the service, or for a recurring invoice its next run.
    pub fn taxed_on(&self) -> Option<Day> {
        let next_run = self.recurrence.as_ref().and_then(|recurrence| recurrence.next);
        next_run.or(self.service_until).or(self.service_from).or(self.day)
    }

    pub fn days_to_pay(&self) -> Option<i32> {
        Some(self.due?.days_since(self.day?))
    }

    pub fn currency(&self) -> Currency {
        self.foreign.map_or(Currency::EUR, |foreign| foreign.currency)
    }

    /// A new foreign document has no euro sums until sevDesk has converted it.
    pub fn awaits_conversion(&self) -> bool {
        self.sums.gross.is_zero() && !self.sums_in_own_currency().gross.is_zero()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Hash)]
pub struct Position {
    /// It is `None` until the position is saved.
    pub id: Option<ReferenceId>,
    pub name: Option<String>,
    pub text: Option<String>,
    pub quantity: Option<Decimal>,
    pub unit_id: Option<ReferenceId>,
    /// The price of one unit in the document's currency. It is net or gross as `Document::prices_are_net` says.
    pub price: Option<Decimal>,
    pub discount_percent: Option<Decimal>,
    pub discount_amount: Option<Decimal>,
    pub tax_rate: Decimal,
    pub sums: Sums,
    pub foreign_sums: Sums,
    pub part_id: Option<PartId>,
    pub account: Option<PostedAccount>,
    /// The position is marked as a fixed asset, whatever its account.
    pub is_asset: bool,
    pub optional: bool,
}

/// The booking account of a voucher's position.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PostedAccount {
    /// The number in the chart that the company uses.
    pub number: String,
    pub name: String,
    pub id: ReferenceId,
    /// The number in SKR04, which is the same whichever chart the company uses.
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

/// Why sevDesk's fields do not show how much is open on a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum OpenAmountDoubt {
    PaidAmountMissing,
    PaymentCurrency,
    Advances,
}

impl OpenAmountDoubt {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::PaidAmountMissing => {
                "It is partly paid, but sevDesk does not say by how much, so the whole amount is shown as open."
            }
            Self::PaymentCurrency => {
                "It is in a foreign currency and partly paid. sevDesk does not say in which currency; the payment is \
                 taken as euros."
            }
            Self::Advances => {
                "It is a final invoice, and its order does not show whether its advances are deducted. It is counted \
                 as it stands."
            }
        }
    }
}
