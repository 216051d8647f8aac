//! What can be done to a stored document, written once for all kinds.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value};
use super::query::Query;
use super::reply::Reply;
use super::request::wrong_method;
use super::{drafts, layout, recurring, vouchers};
use crate::practice::database::kind::Kind;
use crate::practice::database::lifecycle::{Attachment, Message};
use crate::practice::database::payments::{BookingType, Payment};
use crate::practice::database::sums::cents;
use crate::practice::database::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::print::letter;
use crate::practice::wire::{self, documents};

/// Returns `None` where this kind of document has no such action.
pub fn on_document(
    database: &mut Database,
    (kind, id): (Kind, Id),
    method: &Method,
    action: &[&str],
    query: &Query,
    body: Fields,
) -> Result<Option<Reply>> {
    let spec = kind.spec();
    let reply = match (method.as_str(), action, &spec.booking) {
        ("DELETE", [], _) => {
            database.delete_draft(kind, id)?;
            Reply::objects(vec![Value::Null])
        }
        ("GET", ["getPdf"], _) if spec.is_outgoing => get_pdf(database, kind, id, query)?,
        ("POST", ["render"], _) if spec.is_outgoing => layout::render(database, kind, id)?,
        ("PUT", ["changeParameter"], _) if spec.is_outgoing => layout::change_parameter(database, kind, id, body)?,
        ("POST", ["activateAutoSending"], _) if kind == Kind::Invoice => {
            recurring::activate_sending(database, id, body)?
        }
        ("POST", ["deactivateAutoSending"], _) if kind == Kind::Invoice => recurring::deactivate_sending(database, id)?,
        ("PUT", ["sendBy"], _) if spec.is_outgoing => {
            let as_draft = body.flag("sendDraft").unwrap_or(false);
            database.mark_sent(kind, id, &body.require_text("sendType")?, as_draft)?;
            Reply::objects(documents::document(database.document(kind, id)?))
        }
        ("POST", ["sendViaEmail"], _) if spec.is_outgoing => {
            let email = database.send_email(kind, id, message(body)?)?;
            Reply::created(documents::email(email, find(&database.emails, "Email", email)?))
        }
        ("PUT", ["enshrine"], Some(_)) => {
            database.enshrine(kind, id)?;
            Reply::objects(Value::Null)
        }
        ("PUT", ["bookAmount"], Some(booking_spec)) => {
            let booking = database.book_payment(kind, id, &payment(body)?)?;
            Reply::objects(wire::bank::booking(&booking, database.document(kind, id)?, booking_spec.amount_key))
        }
        ("PUT", ["resetToOpen"], Some(_)) => {
            database.reset_to_open(kind, id)?;
            Reply::objects(documents::document(database.document(kind, id)?))
        }
        ("PUT", ["resetToDraft"], Some(_)) => {
            database.reset_to_draft(kind, id)?;
            Reply::objects(documents::document(database.document(kind, id)?))
        }
        ("PUT", [], _) if kind == Kind::Order => drafts::put_order(database, id, body)?,
        ("PUT", [], _) if kind == Kind::Voucher => vouchers::put(database, id, body)?,
        ("POST", ["cancelInvoice"], _) if kind == Kind::Invoice => {
            let cancellation = database.cancel_invoice(id)?;
            Reply::created(documents::document(database.document(kind, cancellation)?))
        }
        (_, [name @ ("sendBy" | "sendViaEmail" | "getPdf" | "render" | "changeParameter")], _) if spec.is_outgoing => {
            return Err(wrong_method(method, name));
        }
        (_, [name @ ("enshrine" | "bookAmount" | "resetToOpen" | "resetToDraft")], Some(_)) => {
            return Err(wrong_method(method, name));
        }
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

/// Fetching the PDF of a draft finalizes it, unless the caller says not to.
fn get_pdf(database: &mut Database, kind: Kind, id: Id, query: &Query) -> Result<Reply> {
    let document = database.document(kind, id)?;
    if document.is_draft() && document.head.is_e_invoice {
        return Err(Refusal::e_invoice_not_generated());
    }
    if document.is_draft() && !query.flag("preventSendBy") {
        database.mark_sent(kind, id, "VPDF", false)?;
    }
    database.rendered.0.insert(id);
    let document = database.document(kind, id)?;
    let number = document.head.number.as_deref().unwrap_or_default();
    let content = letter::sales_document(database, document);
    Ok(if query.flag("download") {
        Reply::Pdf(content)
    } else {
        Reply::objects(wire::file(&format!("{number}.pdf"), Some("application/pdf"), &content))
    })
}

fn message(body: Fields) -> Result<Message> {
    Ok(Message {
        to: body.require_text("toEmail")?,
        cc: body.text("ccEmail"),
        bcc: body.text("bccEmail"),
        subject: body.require_text("subject")?,
        text: body.require_text("text")?,
        copy_to_self: body.flag("copy").unwrap_or(false),
        attachment: if body.flag("sendXml") == Some(true) { Attachment::Xml } else { Attachment::Pdf },
    })
}

fn payment(body: Fields) -> Result<Payment> {
    let booking_type = match body.require_text("type")?.as_str() {
        "FULL_PAYMENT" => BookingType::Full,
        "N" => BookingType::Partial,
        "CB" | "O" | "OF" | "MTC" => BookingType::WithDifference,
        _ => return Err(invalid_value("type")),
    };
    Ok(Payment {
        amount: cents(body.require("amount", Fields::decimal)?),
        date: body.require("date", Fields::moment)?,
        booking_type,
        account: body.require_reference("checkAccount", "CheckAccount")?,
        transaction: body.reference("checkAccountTransaction", "CheckAccountTransaction")?,
    })
}
