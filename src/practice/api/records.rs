//! Single records: by id, embedded in others, or computed.

use std::collections::BTreeMap;

use serde_json::Value;

use super::query::Query;
use super::reply::Reply;
use super::{lists, recurring};
use crate::practice::database::kind::Kind;
use crate::practice::database::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::print::xrechnung;
use crate::practice::reference::chart;
use crate::practice::wire::{self, Wire, bank, documents, master_data, taxes};

/// Returns `None` for an unknown model, and refuses an unknown id.
pub fn by_id(database: &Database, model: &str, id: Id) -> Result<Option<Value>> {
    fn row<T>(table: &BTreeMap<Id, T>, id: Id, render: fn(Id, &T) -> Value) -> Option<Value> {
        table.get(&id).map(|row| render(id, row))
    }
    let record = if let Some(kind) = Kind::of_model(model) {
        database.documents(kind).get(&id).map(documents::document)
    } else if let Some(kind) = Kind::of_position_model(model) {
        position(database, kind, id)
    } else {
        match model {
            "Contact" => row(&database.contacts, id, master_data::contact),
            "ContactAddress" => row(&database.addresses, id, master_data::address),
            "CommunicationWay" => row(&database.communication_ways, id, master_data::communication_way),
            "Part" => row(&database.parts, id, master_data::part),
            "CostCentre" => row(&database.cost_centres, id, master_data::cost_centre),
            "CheckAccount" => row(&database.check_accounts, id, bank::check_account),
            "CheckAccountTransaction" => row(&database.transactions, id, bank::transaction),
            "CheckAccountTransactionLog" => row(&database.assignments, id, bank::assignment),
            "Document" => row(&database.receipts, id, documents::receipt),
            "Email" => row(&database.emails, id, documents::email),
            "AccountDatev" => Some(wire::reference::account(chart::find(id)?, database.guesses.chart)),
            "Asset" => database.assets.get(&id).map(|entry| taxes::asset(id, entry, database.now().day())),
            "VatReport" => row(&database.vat_returns, id, taxes::vat_report),
            "Tag" => database.tags.get(&id).map(|name| master_data::tag(id, name, database)),
            "TagRelation" => row(&database.tag_relations, id, master_data::tag_relation),
            _ => {
                let Some(rows) = lists::fixed_rows(database, model) else {
                    return Ok(None);
                };
                let id = id.wire();
                rows.into_iter().find(|row| row["id"] == id)
            }
        }
    };
    record.map(Some).ok_or_else(|| Refusal::not_found(model, id))
}

fn position(database: &Database, kind: Kind, id: Id) -> Option<Value> {
    // A position gets its id after its document, so it nearly always belongs to the nearest document with a lower id.
    database.documents(kind).range(..id).rev().find_map(|(_, document)| {
        let position = document.positions.iter().find(|position| position.id == id)?;
        Some(wire::positions::position(document, position))
    })
}

/// Replaces the named references with their records, and adds an invoice's switches. An unknown name adds nothing.
pub fn embed(database: &Database, objects: &mut Value, names: &str) {
    for name in names.split(',') {
        match &mut *objects {
            Value::Array(rows) => rows.iter_mut().for_each(|row| embed_path(database, row, name.trim())),
            row => embed_path(database, row, name.trim()),
        }
    }
}

fn embed_path(database: &Database, mut record: &mut Value, dotted_path: &str) {
    for key in dotted_path.split('.') {
        if let Some(switch) = recurring::switch(database, record, key) {
            record[key] = switch;
            return;
        }
        let Some(field) = record.get_mut(key) else {
            return;
        };
        if let Some(full) = resolve(database, field) {
            *field = full;
        }
        record = field;
    }
}

fn resolve(database: &Database, field: &Value) -> Option<Value> {
    let reference = field.as_object().filter(|fields| fields.len() == 2)?;
    let id = reference.get("id")?.as_str()?.parse().ok()?;
    by_id(database, reference.get("objectName")?.as_str()?, id).ok()?
}

pub fn sequence(database: &Database, query: &Query) -> Result<Reply> {
    let model = query.text("objectType").ok_or_else(|| Refusal::new(400, "objectType is required"))?;
    let kind = Kind::of_model(model).ok_or_else(|| Refusal::unknown_class(model))?;
    let (id, sequence) = database.sequence(kind, query.text("type").unwrap_or(kind.spec().types[0]))?;
    let row = master_data::sequence(id, sequence, database);
    Ok(if database.api.sequence_by_type_is_a_list { Reply::objects(vec![row]) } else { Reply::objects(row) })
}

pub fn stock(database: &Database, part: Id) -> Result<Reply> {
    Ok(Reply::objects(find(&database.parts, "Part", part)?.stock.wire()))
}

pub fn balance(database: &Database, account: Id, query: &Query) -> Result<Reply> {
    let date =
        query.text("date").and_then(Moment::parse).ok_or_else(|| Refusal::new(400, "A valid date is required"))?;
    Ok(Reply::objects(database.balance(account, date.day())?.wire()))
}

pub fn e_invoice(database: &Database, id: Id) -> Result<Reply> {
    let invoice = database.document(Kind::Invoice, id)?;
    if !invoice.head.is_e_invoice {
        return Err(Refusal::new(400, "This invoice is not an e-invoice"));
    }
    if invoice.is_draft() {
        return Err(Refusal::e_invoice_not_generated());
    }
    Ok(Reply::objects(xrechnung::invoice(database, invoice)))
}
