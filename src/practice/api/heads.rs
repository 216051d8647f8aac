//! The head of a document, read from a request. A field that the request omits stays as it is.

use rust_decimal::Decimal;

use super::body::{Fields, invalid_value, overwrite};
use crate::practice::database::document::{ForeignCurrency, Head};
use crate::practice::database::kind::Kind;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::USER_ID;
use crate::practice::reference::{COUNTRIES, euros_per_unit};

const REFERENCE_TYPES: [&str; 7] = ["CUSTOM", "BT-11", "BT-12", "BT-13", "BT-14", "BT-16", "BT-17"];

/// Makes a new head with the fields that all kinds of document share.
pub fn new(kind: Kind, fields: Fields) -> Result<Head> {
    let spec = kind.spec();
    fields.require_all(&[spec.date_key, "taxRule"])?;
    let mut head = Head { document_type: spec.types[0].into(), ..Head::default() };
    patch_common(&mut head, kind, fields)?;
    Ok(head)
}

/// Checks the fields that a new sales document must have. `patch_sale` fills them in.
pub fn new_sale(kind: Kind, fields: Fields) -> Result<Head> {
    fields.require_all(&["contactPerson", "contact"])?;
    if kind == Kind::CreditNote {
        fields.require_all(&["deliveryDate", "bookingCategory"])?;
    }
    // Prices are gross unless the request says otherwise, so that a client that forgets `showNet` gets wrong sums.
    Ok(Head { has_gross_prices: true, ..new(kind, fields)? })
}

pub fn patch_common(head: &mut Head, kind: Kind, fields: Fields) -> Result<()> {
    let spec = kind.spec();
    overwrite(&mut head.document_type, fields.text(spec.type_key));
    overwrite(&mut head.number, fields.text(spec.number_key).map(Some));
    overwrite(&mut head.date, fields.moment(spec.date_key)?);
    overwrite(&mut head.tax_rule, fields.reference("taxRule", "TaxRule")?);
    if kind != Kind::Order {
        head.delivery_date = fields.moment("deliveryDate")?.or(head.delivery_date).or(Some(head.date));
        fields.patch("deliveryDateUntil", &mut head.delivery_until, Fields::moment)?;
        fields.patch_reference("costCentre", "CostCentre", &mut head.cost_centre)?;
    }
    head.foreign = foreign_currency(head, kind, fields)?;
    Ok(())
}

fn foreign_currency(head: &Head, kind: Kind, fields: Fields) -> Result<Option<ForeignCurrency>> {
    const RATE_KEY: &str = "propertyExchangeRate";
    let code = fields.text("currency").unwrap_or_else(|| head.currency().into());
    if code == "EUR" {
        return Ok(None);
    }
    let by_day = fields.moment("propertyForeignCurrencyDeadline")?.is_some();
    let euros_per_unit = match fields.decimal(RATE_KEY)? {
        Some(rate) if rate <= Decimal::ZERO => return Err(invalid_value(RATE_KEY)),
        Some(rate) => rate,
        None if code == head.currency() && !by_day => return Ok(head.foreign.clone()),
        None if kind == Kind::Voucher && !by_day => {
            return Err(Refusal::missing(RATE_KEY));
        }
        None => euros_per_unit(&code).ok_or_else(|| Refusal::invalid(format!("No exchange rate for '{code}'")))?,
    };
    Ok(Some(ForeignCurrency { code, euros_per_unit }))
}

pub fn patch_sale(head: &mut Head, kind: Kind, fields: Fields) -> Result<()> {
    if let Some(user) = fields.reference("contactPerson", "SevUser")?.filter(|user| *user != USER_ID) {
        return Err(Refusal::not_found("SevUser", user));
    }
    patch_common(head, kind, fields)?;
    // The contact's address is not copied.
    overwrite(&mut head.contact, fields.reference("contact", "Contact")?.map(Some));
    overwrite(&mut head.has_gross_prices, fields.flag("showNet").map(|net| !net));
    fields.patch_reference("addressCountry", "StaticCountry", &mut head.address.country)?;
    fields.patch_texts([
        ("header", &mut head.header),
        ("headText", &mut head.head_text),
        ("footText", &mut head.foot_text),
        ("customerInternalNote", &mut head.internal_note),
        ("taxText", &mut head.tax_text),
        ("addressName", &mut head.address.name),
        ("addressStreet", &mut head.address.street),
        ("addressZip", &mut head.address.zip),
        ("addressCity", &mut head.address.city),
        ("address", &mut head.address.text),
        ("deliveryAddressCountry", &mut head.delivery_country),
    ]);
    if head.delivery_country.as_deref().is_some_and(|code| COUNTRIES.iter().all(|row| row.1 != code)) {
        return Err(invalid_value("deliveryAddressCountry"));
    }
    match kind {
        Kind::Order => patch_order(head, fields),
        Kind::CreditNote => patch_credit_note(head, fields),
        _ => patch_invoice(head, fields),
    }
}

fn patch_order(head: &mut Head, fields: Fields) -> Result<()> {
    if head.lacks_number() {
        return Err(Refusal::new(400, "Bad Request"));
    }
    fields.patch_texts([("paymentTerms", &mut head.payment_terms), ("deliveryTerms", &mut head.delivery_terms)]);
    overwrite(&mut head.version, fields.count("version")?);
    overwrite(&mut head.origin, fields.reference("origin", "Order")?.map(|id| Some((Kind::Order, id))));
    Ok(())
}

fn patch_payment_terms(head: &mut Head, fields: Fields) -> Result<()> {
    fields.patch("timeToPay", &mut head.time_to_pay, Fields::count)?;
    fields.patch("discountTime", &mut head.early_payment_days, Fields::count)?;
    overwrite(&mut head.early_payment_percent, fields.percent("discount")?);
    fields.patch_reference("paymentMethod", "PaymentMethod", &mut head.payment_method)
}

fn patch_credit_note(head: &mut Head, fields: Fields) -> Result<()> {
    const SOURCE_KEY: &str = "refSrcInvoice";
    overwrite(&mut head.booking_category, fields.text("bookingCategory").map(Some));
    // The OpenAPI file asks for a bare id here, unlike everywhere else.
    let source =
        if fields.0[SOURCE_KEY].is_object() { fields.reference(SOURCE_KEY, "Invoice") } else { fields.id(SOURCE_KEY) };
    overwrite(&mut head.credited_invoice, source?.map(Some));
    overwrite(&mut head.is_e_invoice, fields.flag("propertyIsEInvoice"));
    patch_payment_terms(head, fields)
}

fn patch_invoice(head: &mut Head, fields: Fields) -> Result<()> {
    overwrite(&mut head.is_e_invoice, fields.flag("propertyIsEInvoice"));
    fields.patch_texts([("einvoiceReference", &mut head.reference_type)]);
    if head.reference_type.as_deref().is_some_and(|code| !REFERENCE_TYPES.contains(&code)) {
        return Err(invalid_value("einvoiceReference"));
    }
    patch_payment_terms(head, fields)
}
