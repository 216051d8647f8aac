//! The `Factory/save…` routes: from a request body to a stored document.

use rust_decimal::Decimal;

use super::Reply;
use super::body::{Fields, LARGEST_AMOUNT, invalid_value};
use crate::practice::books::document::{
    Discount, Draft, ForeignCurrency, Head, Line, PrintedAddress, Recurrence, VoucherDetails,
};
use crate::practice::books::kind::Kind;
use crate::practice::books::{Books, USER_ID};
use crate::practice::error::{Refusal, Result};
use crate::practice::reference::euros_per_unit;
use crate::practice::wire::positions;

pub fn save_invoice(books: &mut Books, body: Fields) -> Result<Reply> {
    let kind = Kind::Invoice;
    let fields = new_head_fields(kind, body)?;
    if fields.count("status")?.is_some_and(|status| status != kind.traits().draft) {
        return Err(Refusal::invalid("An invoice can only be created as a draft"));
    }
    let draft = Draft {
        head: sales_head(kind, fields)?,
        lines: position_fields(kind, body)?.into_iter().map(sales_line).collect::<Result<_>>()?,
        discounts: body.list("discountSave")?.into_iter().map(discount).collect::<Result<_>>()?,
    };
    let id = books.create_draft(kind, draft)?;
    Ok(Reply::created(positions::saved_invoice(books.document(kind, id)?)))
}

pub fn save_voucher(books: &mut Books, body: Fields) -> Result<Reply> {
    let kind = Kind::Voucher;
    let fields = new_head_fields(kind, body)?;
    if let Some(filename) = body.text("filename").filter(|name| !name.is_empty()) {
        return Err(Refusal::new(400, format!("No uploaded file is named '{filename}'")));
    }
    let rows = position_fields(kind, body)?;
    let is_net = |row: &Fields| row.flag("net").unwrap_or(false);
    let net = rows.first().is_some_and(is_net);
    if rows.iter().any(|row| is_net(row) != net) {
        return Err(Refusal::invalid("A voucher cannot mix net and gross positions"));
    }
    let draft = Draft {
        head: voucher_head(fields, net)?,
        lines: rows.into_iter().map(|row| voucher_line(row, net)).collect::<Result<_>>()?,
        discounts: Vec::new(),
    };
    let id = match fields.require("status", Fields::count)? {
        status if status == kind.traits().draft => books.create_draft(kind, draft)?,
        status if status == kind.traits().open => books.create_open_voucher(draft)?,
        _ => {
            return Err(Refusal::invalid("A voucher can only be created as a draft or open"));
        }
    };
    Ok(Reply::created(positions::saved_voucher(books.document(kind, id)?)))
}

fn new_head_fields(kind: Kind, body: Fields<'_>) -> Result<Fields<'_>> {
    let fields = body.object(kind.traits().key)?.expect_model(kind.model())?;
    if fields.text("id").is_some() {
        return Err(Refusal::invalid("The practice company cannot change a saved document"));
    }
    Ok(fields)
}

fn position_fields(kind: Kind, body: Fields<'_>) -> Result<Vec<Fields<'_>>> {
    let traits = kind.traits();
    let rows = body.list(&format!("{}PosSave", traits.key))?;
    rows.into_iter().map(|row| row.expect_model(traits.position_model)).collect()
}

fn common_head(kind: Kind, fields: Fields) -> Result<Head> {
    let traits = kind.traits();
    let date = fields.require(traits.date_key, Fields::moment)?;
    Ok(Head {
        document_type: fields.text(traits.type_key).unwrap_or_else(|| traits.types[0].into()),
        number: fields.text(traits.number_key),
        date,
        delivery_date: fields.moment("deliveryDate")?.or(Some(date)),
        delivery_until: fields.moment("deliveryDateUntil")?,
        cost_centre: fields.reference("costCentre", "CostCentre")?,
        tax_rule: fields.require_reference("taxRule", "TaxRule")?,
        foreign: foreign_currency(kind, fields)?,
        ..Head::default()
    })
}

fn foreign_currency(kind: Kind, fields: Fields) -> Result<Option<ForeignCurrency>> {
    const RATE_KEY: &str = "propertyExchangeRate";
    let Some(code) = fields.text("currency").filter(|code| code != "EUR") else {
        return Ok(None);
    };
    let euros_per_unit = match fields.decimal(RATE_KEY)? {
        Some(rate) if rate <= Decimal::ZERO => return Err(invalid_value(RATE_KEY)),
        Some(rate) => rate,
        None if kind == Kind::Voucher && fields.moment("propertyForeignCurrencyDeadline")?.is_none() => {
            return Err(Refusal::missing(RATE_KEY));
        }
        None => euros_per_unit(&code).ok_or_else(|| Refusal::invalid(format!("No exchange rate for '{code}'")))?,
    };
    Ok(Some(ForeignCurrency { code, euros_per_unit }))
}

fn sales_head(kind: Kind, fields: Fields) -> Result<Head> {
    let user = fields.require_reference("contactPerson", "SevUser")?;
    if user != USER_ID {
        return Err(Refusal::not_found("SevUser", user));
    }
    let common = common_head(kind, fields)?;
    let start = fields.moment("accountStartDate")?.unwrap_or(common.date);
    Ok(Head {
        contact: Some(fields.require_reference("contact", "Contact")?),
        header: fields.text("header"),
        head_text: fields.text("headText"),
        foot_text: fields.text("footText"),
        internal_note: fields.text("customerInternalNote"),
        // The contact's address is not copied.
        address: PrintedAddress {
            name: fields.text("addressName"),
            street: fields.text("addressStreet"),
            zip: fields.text("addressZip"),
            city: fields.text("addressCity"),
            country: fields.reference("addressCountry", "StaticCountry")?,
            text: fields.text("address"),
        },
        time_to_pay: fields.count("timeToPay")?,
        early_payment_days: fields.count("discountTime")?,
        early_payment_percent: fields.percent("discount")?.unwrap_or_default(),
        payment_method: fields.reference("paymentMethod", "PaymentMethod")?,
        tax_text: fields.text("taxText"),
        // Gross unless told otherwise, so that leaving the flag out shows in the sums.
        gross_prices: !fields.flag("showNet").unwrap_or(false),
        e_invoice: fields.flag("propertyIsEInvoice").unwrap_or(false),
        recurrence: fields.text("accountIntervall").map(|interval| Recurrence { interval, start, next: Some(start) }),
        ..common
    })
}

fn sales_line(fields: Fields) -> Result<Line> {
    let discount_is_amount = fields.flag("isPercentage") == Some(false);
    let discount = if discount_is_amount { fields.decimal("discount")? } else { fields.percent("discount")? };
    let line = Line {
        name: fields.text("name"),
        text: fields.text("text"),
        number: fields.count("positionNumber")?,
        quantity: fields.require("quantity", Fields::decimal)?,
        price: fields.decimal("price")?.unwrap_or_default(),
        tax_rate: fields.require("taxRate", Fields::percent)?,
        discount: discount.unwrap_or_default(),
        discount_is_amount,
        unity: Some(fields.require_reference("unity", "Unity")?),
        part: fields.reference("part", "Part")?,
        account: None,
    };
    if (line.quantity * line.price).abs() >= LARGEST_AMOUNT.into() {
        return Err(Refusal::invalid("The sum of a position is too large"));
    }
    Ok(line)
}

fn discount(fields: Fields) -> Result<Discount> {
    let percentage = fields.flag("percentage").unwrap_or(false);
    Ok(Discount {
        text: fields.text("text"),
        value: fields.require("value", if percentage { Fields::percent } else { Fields::decimal })?,
        percentage,
        surcharge: fields.flag("discount") == Some(false),
    })
}

fn voucher_head(fields: Fields, net: bool) -> Result<Head> {
    let revenue = match fields.require_text("creditDebit")?.as_str() {
        "C" => false,
        "D" => true,
        _ => return Err(invalid_value("creditDebit")),
    };
    Ok(Head {
        contact: fields.reference("supplier", "Contact")?,
        gross_prices: !net,
        voucher: VoucherDetails {
            revenue,
            supplier_name: fields.text("supplierName"),
            payment_deadline: fields.moment("paymentDeadline")?,
            ..VoucherDetails::default()
        },
        ..common_head(Kind::Voucher, fields)?
    })
}

fn voucher_line(fields: Fields, net: bool) -> Result<Line> {
    Ok(Line {
        name: fields.text("comment"),
        quantity: Decimal::ONE,
        price: fields.require(if net { "sumNet" } else { "sumGross" }, Fields::decimal)?,
        tax_rate: fields.require("taxRate", Fields::percent)?,
        account: Some(fields.require_reference("accountDatev", "AccountDatev")?),
        ..Line::default()
    })
}
