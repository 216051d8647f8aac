//! What can be done to a stored document, written once for all kinds.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value};
use super::query::Query;
use super::{Reply, drafts, vouchers};
use crate::practice::books::kind::Kind;
use crate::practice::books::lifecycle::{Attachment, Message};
use crate::practice::books::payments::{BookingType, Payment};
use crate::practice::books::sums::cents;
use crate::practice::books::{Books, Id, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::print::paper;
use crate::practice::wire::{self, documents};

/// Answers `None` where this kind of document has no such action.
pub fn on_document(
    books: &mut Books,
    (kind, id): (Kind, Id),
    method: &Method,
    action: &[&str],
    query: &Query,
    body: Fields,
) -> Result<Option<Reply>> {
    let traits = kind.traits();
    let reply = match (method.as_str(), action, &traits.booking) {
        ("DELETE", [], _) => {
            books.delete_draft(kind, id)?;
            Reply::objects(vec![Value::Null])
        }
        ("GET", ["getPdf"], _) if traits.outgoing => get_pdf(books, kind, id, query)?,
        ("PUT", ["sendBy"], _) if traits.outgoing => {
            let as_draft = body.flag("sendDraft").unwrap_or(false);
            books.mark_sent(kind, id, &body.require_text("sendType")?, as_draft)?;
            Reply::objects(documents::document(books.document(kind, id)?))
        }
        ("POST", ["sendViaEmail"], _) if traits.outgoing => {
            let email = books.send_email(kind, id, message(body)?)?;
            Reply::created(documents::email(email, find(&books.emails, "Email", email)?))
        }
        ("PUT", ["enshrine"], Some(_)) => {
            books.enshrine(kind, id)?;
            Reply::objects(Value::Null)
        }
        ("PUT", ["bookAmount"], Some(booking_traits)) => {
            let booking = books.book_payment(kind, id, &payment(body)?)?;
            Reply::objects(wire::bank::booking(&booking, books.document(kind, id)?, booking_traits.amount_key))
        }
        ("PUT", ["resetToOpen"], Some(_)) => {
            books.reset_to_open(kind, id)?;
            Reply::objects(documents::document(books.document(kind, id)?))
        }
        ("PUT", ["resetToDraft"], Some(_)) => {
            books.reset_to_draft(kind, id)?;
            Reply::objects(documents::document(books.document(kind, id)?))
        }
        ("PUT", [], _) if kind == Kind::Order => drafts::put_order(books, id, body)?,
        ("PUT", [], _) if kind == Kind::Voucher => vouchers::put(books, id, body)?,
        ("POST", ["cancelInvoice"], _) if kind == Kind::Invoice => {
            let cancellation = books.cancel_invoice(id)?;
            Reply::created(documents::document(books.document(kind, cancellation)?))
        }
        (_, [name @ ("sendBy" | "sendViaEmail" | "getPdf")], _) if traits.outgoing => {
            return Err(wrong_method(method, name));
        }
        (_, [name @ ("enshrine" | "bookAmount" | "resetToOpen" | "resetToDraft")], Some(_)) => {
            return Err(wrong_method(method, name));
        }
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

pub fn wrong_method(method: &Method, action: &str) -> Refusal {
    Refusal::new(500, format!("Call to undefined method {action}() for {method}"))
}

/// Fetching the PDF of a draft finalizes it, unless the caller says not to.
fn get_pdf(books: &mut Books, kind: Kind, id: Id, query: &Query) -> Result<Reply> {
    let document = books.document(kind, id)?;
    if document.is_draft() && document.head.e_invoice {
        return Err(Refusal::e_invoice_not_generated());
    }
    if document.is_draft() && !query.flag("preventSendBy") {
        books.mark_sent(kind, id, "VPDF", false)?;
    }
    let document = books.document(kind, id)?;
    let number = document.head.number.as_deref().unwrap_or_default();
    let content = paper::outgoing(books, document);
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
