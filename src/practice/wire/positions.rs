//! Positions, as a GET returns them and as the replies to saving do.

use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::{Value, json};

use super::documents::{self, foreign_only};
use super::record::Record;
use super::reference;
use super::values::number;
use crate::practice::database::document::{Document, Position};
use crate::practice::database::kind::Kind;
use crate::practice::database::sums::{gross_of, net_of};
use crate::practice::reference::UNITS;
use crate::practice::reference::accounts::MINOR_ASSETS;

pub fn position(document: &Document, position: &Position) -> Value {
    record(document, position).into_json()
}

fn record(document: &Document, position: &Position) -> Record {
    let (head, line, spec) = (&document.head, &position.line, document.kind.spec());
    let euros = position.sums.in_euros(head);
    let record = Record::of_client(spec.position_model, position.id, document.created, document.created)
        .link(spec.key, spec.model, document.id)
        .set("taxRate", line.tax_rate)
        .set("isPercentage", !line.discount_is_amount)
        .sums("", euros)
        .sums("ForeignCurrency", foreign_only(head, position.sums))
        .set("sumDiscountForeignCurrency", foreign_only(head, line.discount_amount()))
        .nulls("createNextPart");
    match document.kind {
        Kind::Invoice | Kind::CreditNote => {
            sale(record, document, position).sums("Accounting", euros).set("temporary", false)
        }
        Kind::Order => {
            sale(record, document, position).set("optional", line.is_optional).set("optionalChargeable", false)
        }
        Kind::Voucher => record
            .sums("Accounting", euros)
            .link("accountDatev", "AccountDatev", line.account)
            .set("net", !head.has_gross_prices)
            .set("comment", &line.name)
            .set("isAsset", line.is_asset)
            .set("isGwg", line.account == Some(MINOR_ASSETS))
            .set_all("assetMemoValue discountedValue", "0")
            .nulls("sum cateringTaxRate cateringTip specialAccountingField1 specialAccountingField2")
            .nulls("specialAccountingField3 specialAccountingField4 specialAccountingField5"),
    }
}

fn sale(record: Record, document: &Document, position: &Position) -> Record {
    let (head, line) = (&document.head, &position.line);
    let unit_price = |price: Decimal| price.round_dp_with_strategy(8, RoundingStrategy::MidpointAwayFromZero);
    let (net, gross) = if head.has_gross_prices {
        (unit_price(net_of(line.price, line.tax_rate)), line.price)
    } else {
        (line.price, unit_price(gross_of(line.price, line.tax_rate)))
    };
    record
        .set("name", &line.name)
        .set("text", &line.text)
        .set("positionNumber", line.position_number())
        .set("priority", "100")
        .link("part", "Part", line.part)
        .link("unity", "Unity", line.unity)
        .set("quantity", line.quantity)
        .set("price", line.price)
        .set("priceNet", net)
        .set("priceTax", gross - net)
        .set("priceGross", gross)
        .set("discount", line.discount)
        .set("sumDiscount", head.in_euros(line.discount_amount()))
        .nulls("discountedValue")
}

pub fn saved_voucher(voucher: &Document) -> Value {
    let mut head = documents::document(voucher);
    head["propertyCreationOrigin"] = Value::Null;
    let positions: Vec<_> = voucher.positions.iter().map(|saved| position(voucher, saved)).collect();
    json!({ "voucher": head, "voucherPos": positions, "vatdrop": "not relevant" })
}

pub fn saved_sale(document: &Document) -> Value {
    let key = document.kind.spec().key;
    let mut head = documents::document(document);
    if document.head.is_e_invoice {
        head["propertyIsEInvoice"] = "1".into();
    }
    let positions: Vec<_> = document.positions.iter().map(|saved| saved_position(document, saved, &head)).collect();
    json!({ key: head, format!("{key}Pos"): positions, "vatdrop": "not relevant" })
}

/// In the reply to saving, amounts are numbers and flags are booleans. A quantity of zero or one is a boolean too.
fn saved_position(document: &Document, position: &Position, head: &Value) -> Value {
    let line = &position.line;
    let unit = UNITS.iter().find(|unit| Some(unit.0) == line.unity);
    let mut fields = record(document, position)
        .without("sevClient")
        .nulls("create update temporary")
        .set(document.kind.spec().key, head.clone())
        .set("unity", unit.map(reference::unit))
        .set("taxRate", format!("{:.2}", line.tax_rate))
        .set("isPercentage", Value::Bool(!line.discount_is_amount))
        .set("createNextPart", Value::Bool(false))
        .0;
    for (key, value) in &mut fields {
        let numeric = key.starts_with("sum")
            || key.starts_with("price")
            || matches!(key.as_str(), "quantity" | "priority" | "positionNumber" | "discount");
        if numeric && let Some(amount) = value.as_str().and_then(|text| text.parse().ok()) {
            *value = number(amount);
        }
    }
    if line.quantity.is_zero() || line.quantity == Decimal::ONE {
        fields.insert("quantity".into(), Value::Bool(!line.quantity.is_zero()));
    }
    Value::Object(fields)
}
