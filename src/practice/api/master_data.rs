//! Creating, changing and deleting contacts, their addresses and communication ways, and parts.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value, overwrite};
use super::reply::Reply;
use super::{lists, records};
use crate::practice::database::master_data::{Address, CommunicationWay, Contact, LEAD, Part};
use crate::practice::database::sums::{cents, gross_of, net_of};
use crate::practice::database::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::reference::CATEGORIES;
use crate::practice::wire::{self, Wire};

/// Returns `None` for an unknown route. A PUT changes only the fields that it names.
pub fn write(
    database: &mut Database,
    method: &Method,
    model: &str,
    id: Option<Id>,
    body: Fields,
) -> Result<Option<Reply>> {
    match (method.as_str(), id) {
        ("POST", None) | ("PUT", Some(_)) => {}
        ("DELETE", Some(id)) => return delete(database, model, id),
        _ => return Ok(None),
    }
    let saved = match model {
        "Contact" => save_contact(database, id, body)?,
        "ContactAddress" => save_address(database, id, body)?,
        "CommunicationWay" => save_communication_way(database, id, body)?,
        "Part" => save_part(database, id, body)?,
        _ => return Ok(None),
    };
    Ok(records::by_id(database, model, saved)?.map(|mut record| {
        if id.is_some() {
            return Reply::objects(record);
        }
        if model == "Contact" {
            // sevDesk adds the company's bank and tax data to this reply, although nobody asked for them.
            record["sevClient"] = wire::master_data::client(database);
        }
        Reply::created(record)
    }))
}

fn delete(database: &mut Database, model: &str, id: Id) -> Result<Option<Reply>> {
    let unknown = || Refusal::not_found(model, id);
    match model {
        "Contact" => database.delete_contact(id)?,
        "ContactAddress" => database.addresses.remove(&id).map(drop).ok_or_else(unknown)?,
        "CommunicationWay" => database.communication_ways.remove(&id).map(drop).ok_or_else(unknown)?,
        _ => return Ok(None),
    }
    Ok(Some(Reply::objects(vec![Value::Null])))
}

/// Reads a reference to a row of one of sevDesk's fixed lists.
fn fixed_list_reference(database: &Database, body: Fields, key: &str, model: &str) -> Result<Option<Id>> {
    let known =
        |id: Id| lists::fixed_rows(database, model).is_some_and(|rows| rows.iter().any(|row| row["id"] == id.wire()));
    match body.reference(key, model)? {
        Some(id) if !known(id) => Err(Refusal::not_found(model, id)),
        id => Ok(id),
    }
}

fn category(database: &Database, body: Fields, model: &str) -> Result<Option<Id>> {
    match fixed_list_reference(database, body, "category", "Category")? {
        Some(id) if !CATEGORIES.iter().any(|row| (row.0, row.1) == (id, model)) => Err(invalid_value("category")),
        id => Ok(id),
    }
}

fn owning_contact(database: &Database, body: Fields) -> Result<Option<Id>> {
    body.reference("contact", "Contact")?.map(|id| find(&database.contacts, "Contact", id).map(|_| id)).transpose()
}

fn non_empty_text(body: Fields, key: &str) -> Option<String> {
    body.text(key).filter(|text| !text.is_empty())
}

fn save_contact(database: &mut Database, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut contact = match id {
        Some(id) => find(&database.contacts, "Contact", id)?.clone(),
        None => {
            body.require_all(&["category"])?;
            Contact { created: database.now(), status: LEAD, ..Contact::default() }
        }
    };
    body.patch_texts([
        ("name", &mut contact.name),
        ("name2", &mut contact.name_addition),
        ("surename", &mut contact.first_name),
        ("familyname", &mut contact.family_name),
        ("titel", &mut contact.job_title),
        ("academicTitle", &mut contact.academic_title),
        ("gender", &mut contact.gender),
        ("customerNumber", &mut contact.customer_number),
        ("description", &mut contact.description),
        ("vatNumber", &mut contact.vat_number),
        ("taxNumber", &mut contact.tax_number),
        ("taxOffice", &mut contact.tax_office),
        ("bankAccount", &mut contact.iban),
        ("bankNumber", &mut contact.bic),
        ("buyerReference", &mut contact.buyer_reference),
    ]);
    body.patch_reference("parent", "Contact", &mut contact.parent)?;
    body.patch("birthday", &mut contact.birthday, Fields::moment)?;
    body.patch("defaultTimeToPay", &mut contact.time_to_pay, Fields::count)?;
    body.patch("defaultCashbackTime", &mut contact.early_payment_days, Fields::count)?;
    body.patch("defaultCashbackPercent", &mut contact.early_payment_percent, Fields::percent)?;
    body.patch("defaultDiscountAmount", &mut contact.discount, Fields::decimal)?;
    overwrite(
        &mut contact.discount_is_amount,
        body.flag("defaultDiscountPercentage").map(|is_percentage| !is_percentage),
    );
    overwrite(&mut contact.category, category(database, body, "Contact")?);
    overwrite(&mut contact.status, body.count("status")?);
    overwrite(&mut contact.government_agency, body.flag("governmentAgency"));
    overwrite(&mut contact.exempt_from_vat, body.flag("exemptVat"));
    database.save_contact(id, contact)
}

fn save_address(database: &mut Database, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut address = match id {
        Some(id) => find(&database.addresses, "ContactAddress", id)?.clone(),
        None => {
            body.require_all(&["contact", "country"])?;
            Address { created: database.now(), ..Address::default() }
        }
    };
    body.patch_texts([
        ("name", &mut address.name),
        ("street", &mut address.street),
        ("zip", &mut address.zip),
        ("city", &mut address.city),
    ]);
    body.patch("category", &mut address.category, |body, _| category(database, body, "ContactAddress"))?;
    overwrite(&mut address.contact, owning_contact(database, body)?);
    overwrite(&mut address.country, fixed_list_reference(database, body, "country", "StaticCountry")?);
    let id = id.unwrap_or_else(|| database.new_id());
    database.addresses.insert(id, Address { updated: database.now(), ..address });
    Ok(id)
}

fn save_communication_way(database: &mut Database, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut way = match id {
        Some(id) => find(&database.communication_ways, "CommunicationWay", id)?.clone(),
        None => {
            body.require_all(&["contact", "type", "value", "key"])?;
            CommunicationWay { created: database.now(), ..CommunicationWay::default() }
        }
    };
    overwrite(&mut way.contact, owning_contact(database, body)?);
    overwrite(&mut way.medium, body.text("type"));
    overwrite(&mut way.value, non_empty_text(body, "value"));
    overwrite(&mut way.key, fixed_list_reference(database, body, "key", "CommunicationWayKey")?);
    overwrite(&mut way.is_main, body.flag("main"));
    if !matches!(way.medium.as_str(), "EMAIL" | "PHONE" | "MOBILE" | "WEB") {
        return Err(invalid_value("type"));
    }
    let id = id.unwrap_or_else(|| database.new_id());
    database.communication_ways.insert(id, CommunicationWay { updated: database.now(), ..way });
    Ok(id)
}

fn save_part(database: &mut Database, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut part = match id {
        Some(id) => find(&database.parts, "Part", id)?.clone(),
        None => {
            body.require_all(&["name", "partNumber", "unity", "taxRate"])?;
            Part { created: database.now(), is_active: true, ..Part::default() }
        }
    };
    body.patch_texts([("text", &mut part.text), ("internalComment", &mut part.internal_comment)]);
    body.patch("pricePurchase", &mut part.purchase_price, Fields::decimal)?;
    overwrite(&mut part.name, non_empty_text(body, "name"));
    overwrite(&mut part.number, non_empty_text(body, "partNumber"));
    overwrite(&mut part.unity, fixed_list_reference(database, body, "unity", "Unity")?);
    overwrite(&mut part.tax_rate, body.percent("taxRate")?);
    overwrite(&mut part.stock, body.decimal("stock")?);
    overwrite(&mut part.stock_enabled, body.flag("stockEnabled"));
    match body.count("status")? {
        Some(status @ (50 | 100)) => part.is_active = status == 100,
        Some(_) => return Err(invalid_value("status")),
        None => {}
    }
    patch_prices(&mut part, body, database.api.gross_price_leads)?;
    let id = id.unwrap_or_else(|| database.new_id());
    database.parts.insert(id, Part { updated: database.now(), ..part });
    Ok(id)
}

/// One of the two prices is taken as sent, and the other is computed from it. A bare `price` is net or gross as the
/// part already was.
fn patch_prices(part: &mut Part, body: Fields, gross_leads: bool) -> Result<()> {
    let (price, net, gross) = (body.decimal("price")?, body.decimal("priceNet")?, body.decimal("priceGross")?);
    if net.is_some() || gross.is_some() {
        let names_gross = price == gross && price != net;
        part.is_priced_gross = gross.is_some() && (gross_leads || net.is_none() || names_gross);
    }
    if part.is_priced_gross {
        overwrite(&mut part.gross_price, gross.or(price));
        part.net_price = cents(net_of(part.gross_price, part.tax_rate));
    } else {
        overwrite(&mut part.net_price, net.or(price));
        part.gross_price = cents(gross_of(part.net_price, part.tax_rate));
    }
    Ok(())
}
