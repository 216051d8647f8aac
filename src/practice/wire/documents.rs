//! Document heads, and the discounts, e-mails and receipts that belong to them.

use rust_decimal::Decimal;
use serde_json::Value;

use super::record::Record;
use super::values::number;
use crate::practice::database::document::{Discount, Document, Head};
use crate::practice::database::kind::Kind;
use crate::practice::database::lifecycle::Email;
use crate::practice::database::receipts::Receipt;
use crate::practice::database::sums::{Sums, Totals};
use crate::practice::firm;
use crate::practice::id::{CLIENT_ID, Id, USER_ID};
use crate::practice::reference::tax_rules::Side;
use crate::practice::reference::{COMMISSION_COSTS, REVENUE_REDUCTION};

pub fn document(document: &Document) -> Value {
    let common = common_fields(document);
    match document.kind {
        Kind::Invoice => invoice(with_billing_fields(with_outgoing_fields(common, document), document), document),
        Kind::CreditNote => {
            credit_note(with_billing_fields(with_outgoing_fields(common, document), document), document)
        }
        Kind::Order => order(with_outgoing_fields(common, document), &document.head),
        Kind::Voucher => voucher(with_booking_fields(common, document), document),
    }
    .into_json()
}

/// The `…ForeignCurrency` fields are zero on a document in euros.
pub fn foreign_only<T: Default>(head: &Head, value: T) -> T {
    if head.foreign.is_some() { value } else { T::default() }
}

impl Record {
    pub fn sums(self, suffix: &str, sums: Sums) -> Self {
        self.set(&format!("sumNet{suffix}"), sums.net)
            .set(&format!("sumTax{suffix}"), sums.tax)
            .set(&format!("sumGross{suffix}"), sums.gross())
    }
}

fn shown_totals(document: &Document) -> Totals {
    let (head, mut totals) = (&document.head, document.totals);
    if head.arithmetic.final_invoice_includes_advances {
        for advance in head.billed_before.values() {
            totals.add(*advance, head);
        }
    }
    totals
}

fn common_fields(document: &Document) -> Record {
    let (head, totals) = (&document.head, shown_totals(document));
    let spec = document.kind.spec();
    let discounts = totals.discounts.in_euros(head);
    let foreign_discounts = foreign_only(head, totals.discounts);
    Record::of_client(spec.model, document.id, document.created, document.updated)
        .set(spec.number_key, &head.number)
        .set(spec.date_key, head.date)
        .set(spec.type_key, &head.document_type)
        .set("status", document.status)
        .link("createUser", "SevUser", USER_ID)
        .set("currency", head.currency())
        .set("showNet", !head.has_gross_prices)
        .nulls("taxType")
        .link("taxRule", "TaxRule", head.tax_rule)
        .sums("", totals.euros)
        .sums("ForeignCurrency", foreign_only(head, totals.own))
        .set("sumDiscountNet", discounts.net)
        .set("sumDiscountGross", discounts.gross())
        .set("sumDiscountNetForeignCurrency", foreign_discounts.net)
        .set("sumDiscountGrossForeignCurrency", foreign_discounts.gross())
}

fn with_outgoing_fields(record: Record, document: &Document) -> Record {
    let Document { head, totals, .. } = document;
    let record = match head.origin {
        Some((kind, id)) => record.link("origin", kind.model(), id),
        None => record,
    };
    let record = match &head.delivery_country {
        Some(code) => record.set("deliveryAddressCountry", code),
        None => record,
    };
    record
        .link("contact", "Contact", head.contact)
        .link("contactPerson", "SevUser", USER_ID)
        .set("header", &head.header)
        .set("headText", &head.head_text)
        .set("footText", &head.foot_text)
        .set("addressName", &head.address.name)
        .set("addressStreet", &head.address.street)
        .set("addressZip", &head.address.zip)
        .set("addressCity", &head.address.city)
        .link("addressCountry", "StaticCountry", head.address.country)
        .set("address", &head.address.text)
        .nulls("addressParentName addressParentName2 addressName2 addressGender")
        // These two carry no information: the VAT regime is on the client, and the rates are on the positions.
        .set_all("smallSettlement taxRate", "0")
        .set("taxText", &head.tax_text)
        .set("sendDate", document.sent)
        .set("sendType", document.send_type.as_deref().unwrap_or("0"))
        .set("customerInternalNote", &head.internal_note)
        .set("sumDiscounts", totals.discounts.in_euros(head).net)
        .set("sumDiscountsForeignCurrency", foreign_only(head, totals.discounts).net)
}

fn order(record: Record, head: &Head) -> Record {
    record
        .set("deliveryTerms", &head.delivery_terms)
        .set("paymentTerms", &head.payment_terms)
        .set("version", head.version)
        .set("weight", "0")
}

fn with_booking_fields(record: Record, document: &Document) -> Record {
    record
        .set("payDate", document.pay_date)
        .set("enshrined", document.enshrined)
        .set("deliveryDate", document.head.delivery_date)
        .set("deliveryDateUntil", document.head.delivery_until)
        .link("costCentre", "CostCentre", document.head.cost_centre)
        .sums("Accounting", shown_totals(document).euros)
}

/// Adds the fields that invoices and credit notes share.
fn with_billing_fields(record: Record, document: &Document) -> Record {
    let head = &document.head;
    let reminder = head.reminder.as_ref();
    with_booking_fields(record, document)
        .set("timeToPay", head.time_to_pay)
        .set("discount", head.early_payment_percent)
        .link("paymentMethod", "PaymentMethod", head.payment_method)
        .set("accountIntervall", head.recurrence.as_ref().map(|recurrence| &recurrence.interval))
        .set("accountEndDate", head.recurrence.as_ref().and_then(|recurrence| recurrence.end))
        .set("reminderTotal", reminder.map(|reminder| reminder.amount_due))
        .set("reminderDebit", reminder.map(|reminder| reminder.amount_due))
        .set("reminderDeadline", reminder.map(|reminder| reminder.deadline))
}

fn invoice(record: Record, document: &Document) -> Record {
    let head = &document.head;
    let recurrence = head.recurrence.as_ref();
    record
        .set("discountTime", head.early_payment_days)
        .set("paidAmount", number(document.paid))
        .set("dunningLevel", head.reminder.as_ref().map(|reminder| reminder.level))
        .set("reminderCharge", Decimal::ZERO)
        .set("accountStartDate", recurrence.map(|recurrence| recurrence.start))
        .set("accountNextInvoice", recurrence.and_then(|recurrence| recurrence.next))
        .set("accountLastInvoice", recurrence.and_then(|recurrence| recurrence.last))
        .set("einvoiceReference", &head.reference_type)
        .nulls("sendPaymentReceivedNotificationDate")
        .nulls("sepaMandateReference sepaCreditorId sepaPayerIban")
}

fn credit_note(record: Record, document: &Document) -> Record {
    let accounting_type = match document.head.tax_side(document.kind) {
        Side::Revenue => REVENUE_REDUCTION,
        Side::Expense => COMMISSION_COSTS,
    };
    record
        .set("discountTime", document.head.early_payment_days.unwrap_or(0))
        .set("bookingCategory", &document.head.booking_category)
        .link("accountingType", "AccountingType", accounting_type)
        .link("refSrcInvoice", "Invoice", document.head.credited_invoice)
        .set("isTransferred", false)
        .nulls("accountLastCreditNote accountNextCreditNote reminderCharge taxNumber vatNumber")
}

fn voucher(record: Record, document: &Document) -> Record {
    let head = &document.head;
    let recurrence = head.recurrence.as_ref();
    record
        .link("supplier", "Contact", head.contact)
        .set("supplierName", &head.voucher.supplier_name)
        .set("supplierNameAtSave", &head.voucher.supplier_name_at_save)
        .link("document", "Document", head.voucher.receipt)
        .set("creditDebit", credit_debit(head))
        .set("paidAmount", number(document.paid))
        .set("paymentDeadline", head.voucher.payment_deadline)
        .set("iban", &head.voucher.iban)
        .set("recurringInterval", recurrence.map(|recurrence| &recurrence.interval))
        .set("recurringStartDate", recurrence.map(|recurrence| recurrence.start))
        .set("recurringNextVoucher", recurrence.and_then(|recurrence| recurrence.next))
        .nulls("recurringIntervall recurringLastVoucher recurringEndDate resultDisdar sendType")
        .nulls("inSource accountingSpecialCase taxmaroStockAccount vatNumber")
        .set_all("hidden tip mileageRate selectedForPaymentFile", "0")
}

pub fn credit_debit(head: &Head) -> &'static str {
    if head.voucher.is_revenue { "D" } else { "C" }
}

pub fn discount(id: Id, discount: &Discount, document: &Document) -> Value {
    Record::of_client("Discounts", id, document.created, document.created)
        .link("object", document.kind.model(), document.id)
        // Unlike everywhere else, the client is a bare id here.
        .set("sevClient", CLIENT_ID)
        .set("discount", !discount.is_surcharge)
        .set("text", &discount.text)
        .set("percentage", discount.is_percentage)
        .set("value", discount.value)
        .set("isNet", !document.head.has_gross_prices)
        .into_json()
}

pub fn email(id: Id, email: &Email) -> Value {
    let (kind, document) = email.document;
    Record::of_client("Email", id, email.created, email.created)
        .link("object", kind.model(), document)
        .set("from", firm::EMAIL)
        .set("to", &email.message.to)
        .set("cc", &email.message.cc)
        .set("bcc", &email.message.bcc)
        .set("subject", &email.message.subject)
        .set("text", &email.message.text)
        .nulls("arrived")
        .into_json()
}

pub fn receipt(id: Id, receipt: &Receipt) -> Value {
    Record::of_client("Document", id, receipt.created, receipt.created)
        .set("filename", receipt.filename(id))
        .set("extension", receipt.file_type.extension())
        .set("mimeType", receipt.file_type.mime_type())
        .set("contentHash", receipt.content_hash())
        .into_json()
}
