//! Saving invoices, credit notes and orders: from a request body to a stored document.

use super::body::{Fields, MAX_AMOUNT, invalid_value, overwrite};
use super::reply::Reply;
use super::{heads, recurring};
use crate::practice::database::Database;
use crate::practice::database::document::{Discount, Document, Line};
use crate::practice::database::kind::{DEACTIVATED, Kind, ORDER_STATUSES};
use crate::practice::database::revise::Revision;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::wire::{documents, positions};

/// Saves an invoice, a credit note or an order. An id in the head makes it an update.
pub fn save_sale(database: &mut Database, kind: Kind, body: Fields) -> Result<Reply> {
    let fields = head_fields(kind, body)?;
    let stored = fields.id("id")?.map(|id| database.document(kind, id)).transpose()?;
    let status = requested_status(kind, fields, stored)?;
    let mut revision = match stored {
        Some(document) => document.to_revision(),
        None => Revision { head: heads::new_sale(kind, fields)?, ..Revision::default() },
    };
    heads::patch_sale(&mut revision.head, kind, fields)?;
    let is_recurring = revision.head.is_recurring_invoice();
    if is_recurring {
        recurring::patch_schedule(&mut revision.head, fields, database.guesses.schedule)?;
    }
    patch_positions(&mut revision, kind, body)?;
    patch_discounts(&mut revision, body)?;
    let id = match stored.map(|document| document.id) {
        Some(id) => database.revise(kind, id, revision).map(|()| id)?,
        None => database.save_new(kind, revision.to_draft())?,
    };
    if is_recurring {
        database.schedule(id, status)?;
    } else if let Some(status) = status {
        database.set_order_status(id, status)?;
    }
    Ok(Reply::created(positions::saved_sale(database.document(kind, id)?)))
}

pub fn put_order(database: &mut Database, id: Id, fields: Fields) -> Result<Reply> {
    let kind = Kind::Order;
    let order = database.document(kind, id)?;
    let status = requested_status(kind, fields, Some(order))?;
    let mut revision = order.to_revision();
    heads::patch_sale(&mut revision.head, kind, fields)?;
    database.revise(kind, id, revision)?;
    if let Some(status) = status {
        database.put_order_status(id, status)?;
    }
    Ok(Reply::objects(documents::document(database.document(kind, id)?)))
}

/// Returns the status to change to. Only an order and a recurring invoice can change theirs by being saved.
fn requested_status(kind: Kind, fields: Fields, stored: Option<&Document>) -> Result<Option<u16>> {
    let draft = kind.spec().draft;
    let stays_recurring = fields.text("invoiceType").is_none_or(|code| code == "WKR");
    let template = stored.filter(|document| document.head.is_recurring_invoice() && stays_recurring);
    match fields.count("status")?.filter(|status| *status != stored.map_or(draft, |document| document.status)) {
        Some(DEACTIVATED) if template.is_some() => Ok(Some(DEACTIVATED)),
        Some(status) if status == draft && template.is_some_and(Document::is_paused) => Ok(Some(draft)),
        Some(_) if kind != Kind::Order => {
            Err(Refusal::invalid("This document can only be created as a draft, and saving cannot change its status"))
        }
        Some(status) if !ORDER_STATUSES.contains(&status) => Err(invalid_value("status")),
        status => Ok(status),
    }
}

fn patch_positions(revision: &mut Revision, kind: Kind, body: Fields) -> Result<()> {
    let (model, lines) = (kind.spec().position_model, &mut revision.lines);
    for fields in position_fields(kind, body)? {
        if let Some(id) = fields.id("id")? {
            // A stored position keeps its price, and the reply does not say that the new one was ignored.
            let index = index_of(lines, model, id)?;
            patch_line(&mut lines[index].1, kind, fields)?;
        } else {
            fields.require_all(&["quantity", "taxRate", "unity"])?;
            let mut line = Line { price: fields.decimal("price")?.unwrap_or_default(), ..Line::default() };
            patch_line(&mut line, kind, fields)?;
            lines.push((None, line));
        }
    }
    remove(lines, model, body.references(&format!("{}PosDelete", kind.spec().key), model)?)
}

fn patch_discounts(revision: &mut Revision, body: Fields) -> Result<()> {
    const MODEL: &str = "Discounts";
    let discounts = &mut revision.discounts;
    for fields in body.list("discountSave")? {
        match fields.id("id")?.map(|id| index_of(discounts, MODEL, id)).transpose()? {
            Some(index) => discounts[index].1 = discount(fields)?,
            None => discounts.push((None, discount(fields)?)),
        }
    }
    remove(discounts, MODEL, body.references("discountDelete", MODEL)?)
}

pub fn index_of<T>(rows: &[(Option<Id>, T)], model: &str, id: Id) -> Result<usize> {
    rows.iter().position(|(stored, _)| *stored == Some(id)).ok_or_else(|| Refusal::not_found(model, id))
}

pub fn remove<T>(rows: &mut Vec<(Option<Id>, T)>, model: &str, ids: Vec<Id>) -> Result<()> {
    for id in ids {
        rows.remove(index_of(rows, model, id)?);
    }
    Ok(())
}

pub fn head_fields(kind: Kind, body: Fields<'_>) -> Result<Fields<'_>> {
    body.object(kind.spec().key)?.expect_model(kind.model())
}

pub fn position_fields(kind: Kind, body: Fields<'_>) -> Result<Vec<Fields<'_>>> {
    let spec = kind.spec();
    let rows = body.list(&format!("{}PosSave", spec.key))?;
    rows.into_iter().map(|row| row.expect_model(spec.position_model)).collect()
}

fn patch_line(line: &mut Line, kind: Kind, fields: Fields) -> Result<()> {
    fields.patch_texts([("name", &mut line.name), ("text", &mut line.text)]);
    fields.patch("positionNumber", &mut line.number, Fields::count)?;
    fields.patch_reference("part", "Part", &mut line.part)?;
    overwrite(&mut line.unity, fields.reference("unity", "Unity")?.map(Some));
    overwrite(&mut line.quantity, fields.decimal("quantity")?);
    overwrite(&mut line.tax_rate, fields.percent("taxRate")?);
    overwrite(&mut line.discount_is_amount, fields.flag("isPercentage").map(|is_percentage| !is_percentage));
    let discount = if line.discount_is_amount { fields.decimal("discount")? } else { fields.percent("discount")? };
    overwrite(&mut line.discount, discount);
    if kind == Kind::Order {
        overwrite(&mut line.is_optional, fields.flag("optional"));
    }
    if (line.quantity * line.price).abs() >= MAX_AMOUNT.into() {
        return Err(Refusal::invalid("The sum of a position is too large"));
    }
    Ok(())
}

fn discount(fields: Fields) -> Result<Discount> {
    let is_percentage = fields.flag("percentage").unwrap_or(false);
    Ok(Discount {
        text: fields.text("text"),
        value: fields.require("value", if is_percentage { Fields::percent } else { Fields::decimal })?,
        is_percentage,
        is_surcharge: fields.flag("discount") == Some(false),
    })
}
