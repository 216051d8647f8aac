//! The row of an invoice, credit note, order or voucher, which does not include its positions.

use serde::Deserialize;

use super::contact::ContactRow;
use super::document_codes::{INVOICE_TYPES, ORDER_TYPES, SEND_TYPES, decode, document_of, kind_named, status_codes};
use super::recurrence::{self, Switch};
use super::row::{Reference, Row, RowMarks, Unreadable, field, id_of};
use super::scalar::Scalar;
use crate::books::doubt::OpenAmountDoubt;
use crate::books::sales::printed;
use crate::books::{
    ContactId, CostCentre, Currency, Day, Document, DocumentId, DocumentKind, DocumentType, ForeignSums, Money, Party,
    Recurrence, ReferenceId, Skonto, Status, Sums, TaxRule, text,
};
use crate::personal::PersonalText;

/// No recorded reply has this field, so we accept both a bare id and a reference.
fn credited_invoice(field: &serde_json::Value) -> Option<(DocumentKind, DocumentId)> {
    let id = Scalar::deserialize(field.get("id").unwrap_or(field)).ok()?.id()?;
    Some((DocumentKind::Invoice, DocumentId(id)))
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DocumentRow {
    id: Scalar,
    object_name: Scalar,
    create: Scalar,
    update: Scalar,
    #[serde(alias = "invoiceNumber", alias = "creditNoteNumber", alias = "orderNumber")]
    number: Scalar,
    /// A voucher's number.
    description: Scalar,
    #[serde(alias = "invoiceDate", alias = "creditNoteDate", alias = "orderDate", alias = "voucherDate")]
    date: Scalar,
    #[serde(alias = "invoiceType", alias = "creditNoteType", alias = "orderType", alias = "voucherType")]
    type_code: Scalar,
    credit_debit: Scalar,
    booking_category: Scalar,
    status: Scalar,
    contact: Option<ContactRow>,
    supplier: Option<ContactRow>,
    supplier_name: Scalar,
    supplier_name_at_save: Scalar,
    time_to_pay: Scalar,
    payment_deadline: Scalar,
    iban: Scalar,
    delivery_date: Scalar,
    delivery_date_until: Scalar,
    pay_date: Scalar,
    paid_amount: Scalar,
    currency: Scalar,
    sum_net: Scalar,
    sum_tax: Scalar,
    sum_gross: Scalar,
    sum_discounts: Scalar,
    sum_net_foreign_currency: Scalar,
    sum_tax_foreign_currency: Scalar,
    sum_gross_foreign_currency: Scalar,
    show_net: Scalar,
    /// The percentage of the early-payment discount (Skonto), which applies for `discount_time` days.
    discount: Scalar,
    discount_time: Scalar,
    tax_rule: Option<Reference>,
    tax_type: Scalar,
    tax_set: Option<Reference>,
    accounting_type: Option<Reference>,
    cost_centre: Option<Reference>,
    tax_text: Scalar,
    enshrined: Scalar,
    send_date: Scalar,
    send_type: Scalar,
    origin: Option<Reference>,
    /// The invoice of a credit note. Only a credit note that was derived from its invoice has `origin` too.
    ref_src_invoice: serde_json::Value,
    account_intervall: Scalar,
    account_start_date: Scalar,
    account_end_date: Scalar,
    account_next_invoice: Scalar,
    account_last_invoice: Scalar,
    property_auto_generate_recurring_invoice: Switch,
    auto_send_configuration: Switch,
    property_is_deferred: Switch,
    dunning_level: Scalar,
    reminder_total: Scalar,
    document: Option<FileRow>,
    address: Scalar,
    address_name: Scalar,
    address_street: Scalar,
    address_zip: Scalar,
    address_city: Scalar,
    address_country: Option<Reference>,
    /// This is said to be a country code, but we have never seen a value, so any JSON is accepted.
    delivery_address_country: serde_json::Value,
    header: Scalar,
    head_text: Scalar,
    foot_text: Scalar,
    payment_terms: Scalar,
    delivery_terms: Scalar,
    customer_internal_note: Scalar,
}

/// A voucher's receipt file. The hash comes only if the file is embedded, and only if it was uploaded.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct FileRow {
    id: Scalar,
    content_hash: Scalar,
}

impl DocumentRow {
    /// Whether the party's name is the one that its contact has now, and not one that the document keeps.
    pub(super) fn is_named_by_contact(&self) -> bool {
        !self.supplier_name.is_set() && !self.supplier_name_at_save.is_set()
    }

    pub(super) fn file_hash(&self) -> Option<&str> {
        self.document.as_ref()?.content_hash.as_str()
    }

    /// Turning these texts from HTML into plain text takes time, which a list can save.
    pub(super) fn without_long_texts(self) -> Self {
        Self { head_text: Scalar::default(), foot_text: Scalar::default(), ..self }
    }

    fn document_type(&self, kind: DocumentKind) -> DocumentType {
        use DocumentType::*;
        let known = match kind {
            DocumentKind::Invoice => decode(&INVOICE_TYPES, &self.type_code),
            DocumentKind::Order => decode(&ORDER_TYPES, &self.type_code),
            DocumentKind::Voucher => decode(&[("RV", Template)], &self.type_code)
                .or_else(|| decode(&[("C", Expense), ("D", Revenue)], &self.credit_debit)),
            DocumentKind::CreditNote => {
                let category = self.booking_category.as_str().unwrap_or_default();
                Some(if category == "PROVISION" || category.starts_with("ROYALTY") { Commission } else { CreditNote })
            }
        };
        known.unwrap_or(Unknown)
    }

    /// Documents from bookkeeping system 1.0 have a `taxType` in place of a rule.
    fn tax_rule(&self, r#type: DocumentType) -> Option<TaxRule> {
        let old_types: &[(&str, TaxRule)] = if matches!(r#type, DocumentType::Expense | DocumentType::Commission) {
            &[("default", TaxRule::INPUT_VAT), ("ss", TaxRule::NO_INPUT_VAT)]
        } else {
            &[
                ("default", TaxRule::DOMESTIC),
                ("eu", TaxRule::INTRA_EU_SUPPLY),
                ("noteu", TaxRule::NOT_TAXABLE_HERE),
                ("ss", TaxRule::SMALL_BUSINESS),
            ]
        };
        id_of(&self.tax_rule).map(TaxRule).or_else(|| decode(old_types, &self.tax_type))
    }

    fn party(&self) -> Party {
        let contact = self.contact.as_ref().or(self.supplier.as_ref());
        let given = |name: &Scalar| name.as_str().map(str::to_owned);
        let name = given(&self.supplier_name)
            .or_else(|| given(&self.supplier_name_at_save))
            .or_else(|| contact?.full_name())
            .or_else(|| given(&self.address_name));
        Party { id: contact.and_then(|contact| contact.id.id()).map(ContactId), name }
    }

    /// sevDesk stores the address both as one text and as separate fields, and either may be empty.
    fn address(&self) -> Option<String> {
        let joined = |pieces: &[Option<&str>], separator| {
            Some(pieces.iter().copied().flatten().collect::<Vec<_>>().join(separator)).filter(|text| !text.is_empty())
        };
        let place = joined(&[self.address_zip.as_str(), self.address_city.as_str()], " ");
        let from_fields =
            || joined(&[self.address_name.as_str(), self.address_street.as_str(), place.as_deref()], "\n");
        self.address.as_str().map(str::to_owned).or_else(from_fields)
    }

    fn foreign(&self) -> Result<Option<ForeignSums>, Unreadable> {
        let currency = self.currency.as_str().map(|code| Currency::with_code(code).ok_or("a currency code"));
        let Some(currency) = field("currency", currency.transpose())?.filter(|currency| currency.is_foreign()) else {
            return Ok(None);
        };
        let sums = Sums {
            net: field("sumNetForeignCurrency", self.sum_net_foreign_currency.money())?,
            tax: field("sumTaxForeignCurrency", self.sum_tax_foreign_currency.money())?,
            gross: field("sumGrossForeignCurrency", self.sum_gross_foreign_currency.money())?,
        };
        Ok(Some(ForeignSums::new(currency, sums)))
    }

    fn due(&self, kind: DocumentKind, day: Option<Day>) -> Result<Option<Day>, Unreadable> {
        let days_to_pay = field("timeToPay", self.time_to_pay.integer())?;
        Ok(match kind {
            DocumentKind::Invoice => day.map(|day| day.plus_days(days_to_pay.unwrap_or(0))),
            DocumentKind::CreditNote => day.zip(days_to_pay).map(|(day, days)| day.plus_days(days)),
            DocumentKind::Voucher => field("paymentDeadline", self.payment_deadline.day())?,
            DocumentKind::Order => None,
        })
    }

    fn skonto(&self) -> Result<Option<Skonto>, Unreadable> {
        let percent = field("discount", self.discount.decimal())?.filter(|percent| !percent.is_zero());
        let days = field("discountTime", self.discount_time.integer())?.unwrap_or(0);
        Ok(percent.map(|percent| Skonto { percent, days }))
    }

    fn recurrence(&self, status: Status) -> Result<Recurrence, Unreadable> {
        let generates = self.property_auto_generate_recurring_invoice.0;
        Ok(Recurrence {
            interval: recurrence::interval(&self.account_intervall),
            start: field("accountStartDate", self.account_start_date.day())?,
            end: field("accountEndDate", self.account_end_date.day())?,
            next: field("accountNextInvoice", self.account_next_invoice.day())?,
            last: field("accountLastInvoice", self.account_last_invoice.day())?,
            is_paused: status == Status::Inactive,
            generates: generates == Some(true),
            // An unset reference is a missing key. The other switch shows whether sevDesk has given the switches at
            // all.
            sends_unseen: self.auto_send_configuration.0.or(generates.map(|_| false)),
            bills_in_arrears: self.property_is_deferred.0 == Some(true),
        })
    }

    fn delivery_country(&self) -> Option<String> {
        let from_note = || printed::country_in_tax_note(self.tax_text.as_str()?);
        let is_code = |code: &&str| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic());
        self.delivery_address_country
            .as_str()
            .filter(is_code)
            .or_else(|| from_note().filter(is_code))
            .map(str::to_uppercase)
    }

    /// Bookkeeping system 1.0 keeps the day after a payment was undone, so it counts only for a paid document.
    fn paid_on(&self, status: Status) -> Result<Option<Day>, Unreadable> {
        let day = field("payDate", self.pay_date.day())?;
        Ok(if status == Status::Paid { day } else { None })
    }
}

impl Row for DocumentRow {
    type Read = Document;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn day(&self) -> Option<Day> {
        self.date.day().ok()?
    }

    fn marks(&self) -> RowMarks {
        RowMarks::of(&self.create, &self.update).with_status(&self.status)
    }

    fn read(self, id: u64) -> Result<Document, Unreadable> {
        let kind = kind_named(&self.object_name).ok_or("it is not a document")?;
        let r#type = self.document_type(kind);
        let day = field("date", self.date.day())?;
        let paid = field("paidAmount", self.paid_amount.optional_money())?;
        let sums = Sums {
            net: field("sumNet", self.sum_net.money())?,
            tax: field("sumTax", self.sum_tax.money())?,
            gross: field("sumGross", self.sum_gross.money())?,
        };
        let coded = status_codes(kind).iter().find(|(code, _)| Some(u64::from(*code)) == self.status.id());
        let status = match coded.map_or(Status::Unknown, |(_, status)| *status) {
            // Invoices partly paid before mid-2024 kept the status "open".
            Status::Open if paid.is_some_and(|paid| !paid.is_zero()) => Status::PartlyPaid,
            Status::Paid if r#type == DocumentType::Cancellation => Status::Cancelled,
            status => status,
        };
        let foreign = self.foreign()?;
        let tax_rule = self.tax_rule(r#type);
        let has_own_account = self.booking_category.as_str() == Some("ACCOUNTING_TYPE");
        let file_id = self.document.as_ref().and_then(|file| file.id.id()).map(ReferenceId);
        let from_html = |html: &Scalar| html.as_str().map(text::from_html).filter(|plain| !plain.is_empty());
        Ok(Document {
            id: DocumentId(id),
            kind,
            r#type,
            status,
            day,
            due: self.due(kind, day)?,
            service_from: field("deliveryDate", self.delivery_date.day())?,
            service_until: field("deliveryDateUntil", self.delivery_date_until.day())?,
            party: self.party(),
            sums,
            billed_before: Money::ZERO,
            doubt: match status {
                // Nobody pays a part in a foreign currency that is exactly the total in euros.
                Status::PartlyPaid if foreign.is_some() && paid != Some(sums.gross) => {
                    Some(OpenAmountDoubt::PaymentCurrency)
                }
                Status::PartlyPaid if kind != DocumentKind::CreditNote && paid.is_none_or(Money::is_zero) => {
                    Some(OpenAmountDoubt::PaidAmountMissing)
                }
                _ => None,
            },
            foreign,
            // Credit notes have no `paidAmount`, so a paid one counts as paid in full.
            paid: paid.unwrap_or(if status == Status::Paid && kind == DocumentKind::CreditNote {
                sums.gross
            } else {
                Money::ZERO
            }),
            paid_on: self.paid_on(status)?,
            prices_are_net: self.show_net.flag(),
            discount_sum: field("sumDiscounts", self.sum_discounts.optional_money())?.unwrap_or_default(),
            skonto: self.skonto()?,
            iban: self.iban.as_str().map(PersonalText::bank_detail),
            tax_rule,
            tax_set: if tax_rule.is_none() { id_of(&self.tax_set).map(ReferenceId) } else { None },
            accounting_type: if has_own_account { id_of(&self.accounting_type).map(ReferenceId) } else { None },
            cost_centre: id_of(&self.cost_centre).filter(|id| *id != 0).map(CostCentre::with_id),
            enshrined: self.enshrined.is_set(),
            sent_at: self.send_date.instant(),
            sent_via: decode(&SEND_TYPES, &self.send_type),
            cancelled_by: None,
            recurrence: match (kind, r#type) {
                (DocumentKind::Invoice, DocumentType::Template) => Some(Box::new(self.recurrence(status)?)),
                _ => None,
            },
            reminder_level: field("dunningLevel", self.dunning_level.integer())?.filter(|level| *level > 0),
            reminder_total: field("reminderTotal", self.reminder_total.optional_money())?,
            has_file: file_id.is_some(),
            file_id,
            invoice_open_amount: None,
            country_id: id_of(&self.address_country).map(ReferenceId),
            delivery_country: self.delivery_country(),
            // Nothing says which line of the block is the street.
            address: self.address().map(PersonalText::contact_detail),
            head_text: from_html(&self.head_text),
            foot_text: from_html(&self.foot_text),
            origin: credited_invoice(&self.ref_src_invoice).or_else(|| document_of(self.origin)),
            number: if kind == DocumentKind::Voucher { self.description } else { self.number }.text(),
            header: self.header.text(),
            tax_text: self.tax_text.text(),
            payment_terms: self.payment_terms.text(),
            delivery_terms: self.delivery_terms.text(),
            reference_text: self.customer_internal_note.text(),
            // The invoice's own `einvoiceReference` is a type code, such as `CUSTOM`.
            buyer_reference: match self.contact {
                Some(contact) if kind == DocumentKind::Invoice => contact.buyer_reference.text(),
                _ => None,
            },
        })
    }
}
