//! Single records: by id, embedded in others, or computed.

use std::collections::BTreeMap;

use serde_json::Value;

use super::query::Query;
use super::{Reply, lists};
use crate::practice::books::kind::Kind;
use crate::practice::books::{Books, Id, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::moment::Moment;
use crate::practice::print::xrechnung;
use crate::practice::reference::accounts;
use crate::practice::wire::{self, Wire, bank, documents, master_data, taxes};

/// Answers `None` for an unknown model and refuses an unknown id.
pub fn by_id(books: &Books, model: &str, id: Id) -> Result<Option<Value>> {
    fn row<T>(table: &BTreeMap<Id, T>, id: Id, render: fn(Id, &T) -> Value) -> Option<Value> {
        table.get(&id).map(|row| render(id, row))
    }
    let record = if let Some(kind) = Kind::of_model(model) {
        books.documents(kind).get(&id).map(documents::document)
    } else if let Some(kind) = Kind::of_position_model(model) {
        position(books, kind, id)
    } else {
        match model {
            "Contact" => row(&books.contacts, id, master_data::contact),
            "ContactAddress" => row(&books.addresses, id, master_data::address),
            "CommunicationWay" => row(&books.communication_ways, id, master_data::communication_way),
            "Part" => row(&books.parts, id, master_data::part),
            "CostCentre" => row(&books.cost_centres, id, master_data::cost_centre),
            "CheckAccount" => row(&books.check_accounts, id, bank::check_account),
            "CheckAccountTransaction" => row(&books.transactions, id, bank::transaction),
            "CheckAccountTransactionLog" => row(&books.assignments, id, bank::assignment),
            "Document" => row(&books.receipts, id, documents::receipt),
            "Email" => row(&books.emails, id, documents::email),
            "AccountDatev" => Some(wire::reference::account(accounts::find(id)?, books.guesses.chart)),
            "Asset" => books.assets.get(&id).map(|entry| taxes::asset(id, entry, books.now().day())),
            "VatReport" => row(&books.vat_returns, id, taxes::vat_report),
            "Tag" => books.tags.get(&id).map(|name| master_data::tag(id, name, books)),
            "TagRelation" => row(&books.tag_relations, id, master_data::tag_relation),
            _ => {
                let Some(rows) = lists::fixed_rows(books, model) else {
                    return Ok(None);
                };
                let id = id.wire();
                rows.into_iter().find(|row| row["id"] == id)
            }
        }
    };
    record.map(Some).ok_or_else(|| Refusal::not_found(model, id))
}

fn position(books: &Books, kind: Kind, id: Id) -> Option<Value> {
    // A position gets its id after its document, so the nearest earlier one is nearly always it.
    books.documents(kind).range(..id).rev().find_map(|(_, document)| {
        let position = document.positions.iter().find(|position| position.id == id)?;
        Some(wire::positions::position(document, position))
    })
}

/// Replaces the named references with their records. An unknown name adds nothing.
pub fn embed(books: &Books, objects: &mut Value, names: &str) {
    for name in names.split(',') {
        match &mut *objects {
            Value::Array(rows) => rows.iter_mut().for_each(|row| embed_path(books, row, name.trim())),
            row => embed_path(books, row, name.trim()),
        }
    }
}

fn embed_path(books: &Books, mut record: &mut Value, dotted_path: &str) {
    for key in dotted_path.split('.') {
        let Some(field) = record.get_mut(key) else {
            return;
        };
        if let Some(full) = resolve(books, field) {
            *field = full;
        }
        record = field;
    }
}

fn resolve(books: &Books, field: &Value) -> Option<Value> {
    let reference = field.as_object().filter(|fields| fields.len() == 2)?;
    let id = reference.get("id")?.as_str()?.parse().ok()?;
    by_id(books, reference.get("objectName")?.as_str()?, id).ok()?
}

pub fn sequence(books: &Books, query: &Query) -> Result<Reply> {
    let model = query.text("objectType").ok_or_else(|| Refusal::new(400, "objectType is required"))?;
    let kind = Kind::of_model(model).ok_or_else(|| Refusal::unknown_class(model))?;
    let (id, sequence) = books.sequence(kind, query.text("type").unwrap_or(kind.traits().types[0]))?;
    let row = master_data::sequence(id, sequence, books);
    Ok(if books.api.sequence_by_type_is_a_list { Reply::objects(vec![row]) } else { Reply::objects(row) })
}

pub fn stock(books: &Books, part: Id) -> Result<Reply> {
    Ok(Reply::objects(find(&books.parts, "Part", part)?.stock.wire()))
}

pub fn balance(books: &Books, account: Id, query: &Query) -> Result<Reply> {
    let date =
        query.text("date").and_then(Moment::parse).ok_or_else(|| Refusal::new(400, "A valid date is required"))?;
    Ok(Reply::objects(books.balance(account, date.day())?.wire()))
}

pub fn e_invoice(books: &Books, id: Id) -> Result<Reply> {
    let invoice = books.document(Kind::Invoice, id)?;
    if !invoice.head.e_invoice {
        return Err(Refusal::new(400, "This invoice is not an e-invoice"));
    }
    if invoice.is_draft() {
        return Err(Refusal::e_invoice_not_generated());
    }
    Ok(Reply::objects(xrechnung::invoice(books, invoice)))
}
