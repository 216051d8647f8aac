//! The `Factory` routes of documents: saving, next numbers, and one document made from another.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value};
use super::query::Query;
use super::reply::Reply;
use super::request::wrong_method;
use super::{drafts, vouchers};
use crate::practice::database::Database;
use crate::practice::database::derive::{Billing, Share};
use crate::practice::database::kind::Kind;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::wire::{documents, positions};

/// Returns `None` where this kind of document has no such factory.
pub fn run(
    database: &mut Database,
    kind: Kind,
    method: &Method,
    action: &str,
    query: &Query,
    body: Fields,
) -> Result<Option<Reply>> {
    let model = kind.model();
    if kind.spec().is_outgoing && action == format!("getNext{model}Number") {
        return match *method {
            Method::GET => next_number(database, kind, query).map(Some),
            _ => Err(wrong_method(method, action)),
        };
    }
    if method != Method::POST {
        return Ok(None);
    }
    let saves = action.strip_prefix("save") == Some(model);
    let source = |kind| source(kind, query, body);
    let id = match (kind, action) {
        (Kind::Voucher, _) if saves => return vouchers::save(database, body).map(Some),
        _ if saves => return drafts::save_sale(database, kind, body).map(Some),
        (Kind::CreditNote, "createFromInvoice") => return credit_note(database, source(Kind::Invoice)?).map(Some),
        (Kind::Order, "createContractNoteFromOrder") => database.confirm_order(source(kind)?)?,
        (Kind::Order, "createPackingListFromOrder") => database.order_from_order(source(kind)?, "LI")?,
        (Kind::Invoice, "createInvoiceFromOrder") => {
            let id = database.invoice_from_order(source(Kind::Order)?, billing(body)?)?;
            if database.api.wraps_invoice_from_order {
                return Ok(Some(Reply::created(positions::saved_sale(database.document(kind, id)?))));
            }
            id
        }
        (Kind::Invoice, "createInvoiceReminder") => database.next_reminder(source(kind)?)?,
        _ => return Ok(None),
    };
    Ok(Some(Reply::objects(documents::document(database.document(kind, id)?))))
}

fn next_number(database: &mut Database, kind: Kind, query: &Query) -> Result<Reply> {
    let spec = kind.spec();
    let document_type = query.text(spec.type_key).unwrap_or(spec.types[0]);
    let reserves = match query.text("useNextNumber") {
        Some(flag) => !matches!(flag, "false" | "0"),
        None => database.api.next_number_reserves_by_default,
    };
    let number =
        if reserves { database.take_number(kind, document_type) } else { database.peek_number(kind, document_type) };
    Ok(Reply::objects(number?))
}

/// Returns the id of the document to start from, which is named in the body or in the query.
fn source(kind: Kind, query: &Query, body: Fields) -> Result<Id> {
    let spec = kind.spec();
    let id = body.reference(spec.key, spec.model)?.or(query.reference(spec.key, spec.model)?);
    id.ok_or_else(|| Refusal::new(400, format!("'{}' is required", spec.key)))
}

fn billing(body: Fields) -> Result<Billing> {
    let share = || {
        let amount = body.require("amount", Fields::decimal)?;
        match body.require_text("type")?.as_str() {
            "percentage" => Ok(Share::Percent(amount)),
            "net" => Ok(Share::Net(amount)),
            "gross" => Ok(Share::Gross(amount)),
            _ => Err(invalid_value("type")),
        }
    };
    match body.text("partialType").as_deref() {
        None | Some("RE") => Ok(Billing::Rest),
        Some("AR") => share().map(Billing::Advance),
        Some("TR") => share().map(Billing::Partial),
        Some(_) => Err(invalid_value("partialType")),
    }
}

fn credit_note(database: &mut Database, invoice: Id) -> Result<Reply> {
    let id = database.credit_note_from_invoice(invoice)?;
    let note = database.document(Kind::CreditNote, id)?;
    let mut reply = positions::saved_sale(note);
    reply["discount"] =
        note.discounts.iter().map(|(id, discount)| documents::discount(*id, discount, note)).collect::<Value>();
    Ok(Reply::created(reply))
}
