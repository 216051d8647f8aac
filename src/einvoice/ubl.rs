//! Reads invoices and credit notes in UBL 2.

use rust_decimal::Decimal;

use super::invoice::is_credit_type;
use super::values::{ValueReader, accounts, is_true};
use super::xml::{Element, cleaned};
use super::{AllowanceOrCharge, EInvoice, InvoiceLine, InvoiceParty, SkontoTerm, Syntax, VatBreakdownRow, skonto};
use crate::books::{Day, Money};
use crate::personal::PersonalText;

/// Returns `None` if the XML is not UBL. Other formats call their root `Invoice` too, so the name is not enough.
pub fn read(root: &Element, values: &ValueReader) -> Option<EInvoice> {
    if !root.is("Invoice") && !root.is("CreditNote") {
        return None;
    }
    root.find("AccountingSupplierParty|LegalMonetaryTotal")?;
    let totals = root.find_or_empty("LegalMonetaryTotal");
    let tax_totals = root.all("TaxTotal/TaxAmount");
    let currency = root.code("DocumentCurrencyCode");
    let type_code = root.text("InvoiceTypeCode|CreditNoteTypeCode");
    let issue_date = values.day(root, "IssueDate");
    let payment_terms = root.paragraphs("PaymentTerms/Note");
    let discounts = root.all("PaymentTerms").into_iter().map(|terms| discount(terms, issue_date, values));
    Some(EInvoice {
        syntax: Syntax::Ubl,
        profile: root.text("CustomizationID"),
        number: root.text("ID"),
        is_credit_note: root.is("CreditNote") || is_credit_type(type_code.as_deref()),
        type_code,
        is_test: false,
        issue_date,
        due_date: values.day(root, "DueDate").or_else(|| values.day(root, "PaymentMeans|PaymentTerms/PaymentDueDate")),
        service_from: service_from(root, values),
        service_until: values.day(root, "InvoicePeriod/EndDate"),
        seller: party(root.find_or_empty("AccountingSupplierParty/Party")),
        buyer: party(root.find_or_empty("AccountingCustomerParty/Party")),
        payee_name: root.text("PayeeParty/PartyName/Name"),
        buyer_reference: root.text("BuyerReference"),
        order_number: root.text("OrderReference/ID"),
        preceding_invoices: values.texts(root, "BillingReference/InvoiceDocumentReference/ID"),
        line_total: values.money(totals, "LineExtensionAmount"),
        allowance_total: values.money(totals, "AllowanceTotalAmount"),
        charge_total: values.money(totals, "ChargeTotalAmount"),
        net: values.money(totals, "TaxExclusiveAmount"),
        tax: values.total_in(&tax_totals, currency.as_deref()),
        gross: values.money(totals, "TaxInclusiveAmount"),
        prepaid: values.money(totals, "PrepaidAmount"),
        rounding: values.money(totals, "PayableRoundingAmount"),
        third_party: third_party(root, values),
        due: values.money(totals, "PayableAmount"),
        tax_in_euros: values.second_total_in_euros(&tax_totals, currency.as_deref()),
        vat: breakdown(root, currency.as_deref(), values),
        currency,
        allowances: adjustments(root, false, values),
        charges: adjustments(root, true, values),
        skonto: skonto::terms(discounts, payment_terms.as_deref(), values),
        payment_terms,
        payment_means_code: root.text("PaymentMeans/PaymentMeansCode"),
        payment_reference: root.text("PaymentMeans/PaymentID"),
        ibans: accounts(values.texts(root, "PaymentMeans/PayeeFinancialAccount/ID")),
        notes: root.paragraphs("Note").map(Into::into),
        attachments: Vec::new(),
        warnings: Vec::new(),
        lines: root.all("InvoiceLine|CreditNoteLine").into_iter().map(|item| line(item, values)).collect(),
    })
}

fn service_from(parent: &Element, values: &ValueReader) -> Option<Day> {
    values.day(parent, "InvoicePeriod/StartDate").or_else(|| values.day(parent, "Delivery/ActualDeliveryDate"))
}

fn party(party: &Element) -> InvoiceParty {
    let registration = |for_vat: bool| {
        let mut schemes = party.all("PartyTaxScheme").into_iter();
        schemes.find(|scheme| (scheme.code("TaxScheme/ID").as_deref() == Some("VAT")) == for_vat)?.text("CompanyID")
    };
    let trading_name = party.text("PartyName/Name");
    let name = party.text("PartyLegalEntity/RegistrationName").or_else(|| trading_name.clone());
    let endpoint = party.find("EndpointID").filter(|endpoint| endpoint.attribute("schemeID") == Some("EM"));
    InvoiceParty {
        trading_name: trading_name.filter(|trading_name| Some(trading_name) != name.as_ref()),
        name,
        vat_id: registration(true),
        tax_number: registration(false).map(PersonalText::contact_detail),
        street: party.paragraphs("PostalAddress/StreetName|AdditionalStreetName").map(PersonalText::contact_detail),
        zip: party.text("PostalAddress/PostalZone"),
        city: party.text("PostalAddress/CityName"),
        country: party.code("PostalAddress/Country/IdentificationCode"),
        email: party.text("Contact/ElectronicMail").or_else(|| endpoint?.own_text()).map(PersonalText::contact_detail),
    }
}

/// Only XRechnung's extension adds these to the amount due. In plain UBL they itemise the prepaid amount.
fn third_party(root: &Element, values: &ValueReader) -> Option<Money> {
    let profile = root.text("CustomizationID")?;
    let payments = root.all("PrepaidPayment/PaidAmount");
    if !profile.contains("extension:xrechnung") || payments.is_empty() {
        return None;
    }
    Some(payments.into_iter().filter_map(|amount| values.amount(amount)).sum())
}

/// A second tax total in another currency may repeat the breakdown, so the one in the invoice's currency is preferred.
fn breakdown(root: &Element, currency: Option<&str>, values: &ValueReader) -> Vec<VatBreakdownRow> {
    let totals = root.all("TaxTotal").into_iter().filter(|total| total.find("TaxSubtotal").is_some());
    let total = totals.min_by_key(|total| total.find_or_empty("TaxAmount").attribute("currencyID") != currency);
    let vat_line = |subtotal: &Element| VatBreakdownRow {
        category: subtotal.code("TaxCategory/ID"),
        rate: values.percent(subtotal, "TaxCategory/Percent"),
        net: values.money(subtotal, "TaxableAmount"),
        tax: values.money(subtotal, "TaxAmount"),
        exemption_reason: subtotal
            .text("TaxCategory/TaxExemptionReason")
            .or_else(|| subtotal.text("TaxCategory/TaxExemptionReasonCode")),
    };
    total.into_iter().flat_map(|total| total.all("TaxSubtotal")).map(vat_line).collect()
}

fn adjustments(parent: &Element, charges: bool, values: &ValueReader) -> Vec<AllowanceOrCharge> {
    let entries = parent.all("AllowanceCharge").into_iter();
    entries
        .filter(|entry| is_true(entry.find_or_empty("ChargeIndicator")) == charges)
        .map(|entry| AllowanceOrCharge {
            reason: entry.text("AllowanceChargeReason").or_else(|| entry.text("AllowanceChargeReasonCode")),
            amount: values.money(entry, "Amount"),
            category: entry.code("TaxCategory/ID"),
            rate: values.percent(entry, "TaxCategory/Percent"),
        })
        .collect()
}

fn discount(terms: &Element, issue_date: Option<Day>, values: &ValueReader) -> SkontoTerm {
    let until_end = || Some(values.day(terms, "SettlementPeriod/EndDate")?.days_since(issue_date?));
    SkontoTerm {
        days: values.days(terms, "SettlementPeriod/DurationMeasure").or_else(until_end),
        percent: values.percent(terms, "SettlementDiscountPercent"),
        base: values.money(terms, "Amount"),
        amount: values.money(terms, "SettlementDiscountAmount"),
    }
}

fn line(line: &Element, values: &ValueReader) -> InvoiceLine {
    const QUANTITY: &str = "InvoicedQuantity|CreditedQuantity";
    InvoiceLine {
        id: line.text("ID"),
        name: line.text("Item/Name"),
        description: line.text("Item/Description").or_else(|| line.text("Note")),
        quantity: values.number(line, QUANTITY),
        unit: line.find_or_empty(QUANTITY).attribute("unitCode").and_then(cleaned),
        price: values.number(line, "Price/PriceAmount"),
        price_per: values.number(line, "Price/BaseQuantity").filter(|units| *units != Decimal::ONE),
        net: values.money(line, "LineExtensionAmount"),
        category: line.code("Item/ClassifiedTaxCategory/ID"),
        rate: values.percent(line, "Item/ClassifiedTaxCategory/Percent"),
        service_from: service_from(line, values),
        service_until: values.day(line, "InvoicePeriod/EndDate"),
        allowances: adjustments(line, false, values),
        charges: adjustments(line, true, values),
        informative: false,
    }
}
