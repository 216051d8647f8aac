//! The `Factory` routes of documents: saving, next numbers, and one document made from another.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value};
use super::query::Query;
use super::writes::wrong_method;
use super::{Reply, drafts, vouchers};
use crate::practice::books::derive::{Billing, Share};
use crate::practice::books::kind::Kind;
use crate::practice::books::{Books, Id};
use crate::practice::error::{Refusal, Result};
use crate::practice::wire::{documents, positions};

/// Answers `None` where this kind of document has no such factory.
pub fn run(
    books: &mut Books,
    kind: Kind,
    method: &Method,
    action: &str,
    query: &Query,
    body: Fields,
) -> Result<Option<Reply>> {
    let model = kind.model();
    if kind.traits().outgoing && action == format!("getNext{model}Number") {
        return match *method {
            Method::GET => next_number(books, kind, query).map(Some),
            _ => Err(wrong_method(method, action)),
        };
    }
    if method != Method::POST {
        return Ok(None);
    }
    let saves = action.strip_prefix("save") == Some(model);
    let source = |kind| source(kind, query, body);
    let id = match (kind, action) {
        (Kind::Voucher, _) if saves => return vouchers::save(books, body).map(Some),
        _ if saves => return drafts::save_sale(books, kind, body).map(Some),
        (Kind::CreditNote, "createFromInvoice") => return credit_note(books, source(Kind::Invoice)?).map(Some),
        (Kind::Order, "createContractNoteFromOrder") => books.confirm_order(source(kind)?)?,
        (Kind::Order, "createPackingListFromOrder") => books.order_from_order(source(kind)?, "LI")?,
        (Kind::Invoice, "createInvoiceFromOrder") => {
            let id = books.invoice_from_order(source(Kind::Order)?, billing(body)?)?;
            if books.api.wraps_invoice_from_order {
                return Ok(Some(Reply::created(positions::saved_sale(books.document(kind, id)?))));
            }
            id
        }
        (Kind::Invoice, "createInvoiceReminder") => books.next_reminder(source(kind)?)?,
        _ => return Ok(None),
    };
    Ok(Some(Reply::objects(documents::document(books.document(kind, id)?))))
}

fn next_number(books: &mut Books, kind: Kind, query: &Query) -> Result<Reply> {
    let traits = kind.traits();
    let document_type = query.text(traits.type_key).unwrap_or(traits.types[0]);
    let reserves = match query.text("useNextNumber") {
        Some(flag) => !matches!(flag, "false" | "0"),
        None => books.api.next_number_reserves_by_default,
    };
    let number = if reserves { books.take_number(kind, document_type) } else { books.peek_number(kind, document_type) };
    Ok(Reply::objects(number?))
}

/// The document to start from, named in the body or in the query.
fn source(kind: Kind, query: &Query, body: Fields) -> Result<Id> {
    let traits = kind.traits();
    let id = body.reference(traits.key, traits.model)?.or(query.reference(traits.key, traits.model)?);
    id.ok_or_else(|| Refusal::new(400, format!("'{}' is required", traits.key)))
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

fn credit_note(books: &mut Books, invoice: Id) -> Result<Reply> {
    let id = books.credit_note_from_invoice(invoice)?;
    let note = books.document(Kind::CreditNote, id)?;
    let mut reply = positions::saved_sale(note);
    reply["discount"] =
        note.discounts.iter().map(|(id, discount)| documents::discount(*id, discount, note)).collect::<Value>();
    Ok(Reply::created(reply))
}
