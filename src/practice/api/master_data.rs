//! Creating, changing and deleting contacts, their addresses and communication ways, and parts.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value, overwrite};
use super::{Reply, lists, records};
use crate::practice::books::master_data::{Address, CommunicationWay, Contact, LEAD, Part};
use crate::practice::books::sums::{cents, gross_of, net_of};
use crate::practice::books::{Books, Id, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::reference::CATEGORIES;
use crate::practice::wire::{self, Wire};

/// Answers `None` for an unknown route. A PUT changes only the fields that it names.
pub fn write(books: &mut Books, method: &Method, model: &str, id: Option<Id>, body: Fields) -> Result<Option<Reply>> {
    match (method.as_str(), id) {
        ("POST", None) | ("PUT", Some(_)) => {}
        ("DELETE", Some(id)) => return delete(books, model, id),
        _ => return Ok(None),
    }
    let saved = match model {
        "Contact" => save_contact(books, id, body)?,
        "ContactAddress" => save_address(books, id, body)?,
        "CommunicationWay" => save_communication_way(books, id, body)?,
        "Part" => save_part(books, id, body)?,
        _ => return Ok(None),
    };
    Ok(records::by_id(books, model, saved)?.map(|mut record| {
        if id.is_some() {
            return Reply::objects(record);
        }
        if model == "Contact" {
            // The company's bank and tax data come along unasked.
            record["sevClient"] = wire::master_data::client(books);
        }
        Reply::created(record)
    }))
}

fn delete(books: &mut Books, model: &str, id: Id) -> Result<Option<Reply>> {
    let unknown = || Refusal::not_found(model, id);
    match model {
        "Contact" => books.delete_contact(id)?,
        "ContactAddress" => books.addresses.remove(&id).map(drop).ok_or_else(unknown)?,
        "CommunicationWay" => books.communication_ways.remove(&id).map(drop).ok_or_else(unknown)?,
        _ => return Ok(None),
    }
    Ok(Some(Reply::objects(vec![Value::Null])))
}

/// A reference into one of sevDesk's own lists.
fn listed(books: &Books, body: Fields, key: &str, model: &str) -> Result<Option<Id>> {
    let known =
        |id: Id| lists::fixed_rows(books, model).is_some_and(|rows| rows.iter().any(|row| row["id"] == id.wire()));
    match body.reference(key, model)? {
        Some(id) if !known(id) => Err(Refusal::not_found(model, id)),
        id => Ok(id),
    }
}

fn category(books: &Books, body: Fields, model: &str) -> Result<Option<Id>> {
    match listed(books, body, "category", "Category")? {
        Some(id) if !CATEGORIES.iter().any(|row| (row.0, row.1) == (id, model)) => Err(invalid_value("category")),
        id => Ok(id),
    }
}

fn owner(books: &Books, body: Fields) -> Result<Option<Id>> {
    body.reference("contact", "Contact")?.map(|id| find(&books.contacts, "Contact", id).map(|_| id)).transpose()
}

fn filled(body: Fields, key: &str) -> Option<String> {
    body.text(key).filter(|text| !text.is_empty())
}

fn save_contact(books: &mut Books, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut contact = match id {
        Some(id) => find(&books.contacts, "Contact", id)?.clone(),
        None => {
            body.require_all(&["category"])?;
            Contact { created: books.now(), status: LEAD, ..Contact::default() }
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
    overwrite(&mut contact.discount_is_amount, body.flag("defaultDiscountPercentage").map(|percentage| !percentage));
    overwrite(&mut contact.category, category(books, body, "Contact")?);
    overwrite(&mut contact.status, body.count("status")?);
    overwrite(&mut contact.government_agency, body.flag("governmentAgency"));
    overwrite(&mut contact.exempt_from_vat, body.flag("exemptVat"));
    books.save_contact(id, contact)
}

fn save_address(books: &mut Books, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut address = match id {
        Some(id) => find(&books.addresses, "ContactAddress", id)?.clone(),
        None => {
            body.require_all(&["contact", "country"])?;
            Address { created: books.now(), ..Address::default() }
        }
    };
    body.patch_texts([
        ("name", &mut address.name),
        ("street", &mut address.street),
        ("zip", &mut address.zip),
        ("city", &mut address.city),
    ]);
    body.patch("category", &mut address.category, |body, _| category(books, body, "ContactAddress"))?;
    overwrite(&mut address.contact, owner(books, body)?);
    overwrite(&mut address.country, listed(books, body, "country", "StaticCountry")?);
    let id = id.unwrap_or_else(|| books.new_id());
    books.addresses.insert(id, Address { updated: books.now(), ..address });
    Ok(id)
}

fn save_communication_way(books: &mut Books, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut way = match id {
        Some(id) => find(&books.communication_ways, "CommunicationWay", id)?.clone(),
        None => {
            body.require_all(&["contact", "type", "value", "key"])?;
            CommunicationWay { created: books.now(), ..CommunicationWay::default() }
        }
    };
    overwrite(&mut way.contact, owner(books, body)?);
    overwrite(&mut way.medium, body.text("type"));
    overwrite(&mut way.value, filled(body, "value"));
    overwrite(&mut way.key, listed(books, body, "key", "CommunicationWayKey")?);
    overwrite(&mut way.main, body.flag("main"));
    if !matches!(way.medium.as_str(), "EMAIL" | "PHONE" | "MOBILE" | "WEB") {
        return Err(invalid_value("type"));
    }
    let id = id.unwrap_or_else(|| books.new_id());
    books.communication_ways.insert(id, CommunicationWay { updated: books.now(), ..way });
    Ok(id)
}

fn save_part(books: &mut Books, id: Option<Id>, body: Fields) -> Result<Id> {
    let mut part = match id {
        Some(id) => find(&books.parts, "Part", id)?.clone(),
        None => {
            body.require_all(&["name", "partNumber", "unity", "taxRate"])?;
            Part { created: books.now(), active: true, ..Part::default() }
        }
    };
    body.patch_texts([("text", &mut part.text), ("internalComment", &mut part.internal_comment)]);
    body.patch("pricePurchase", &mut part.purchase_price, Fields::decimal)?;
    overwrite(&mut part.name, filled(body, "name"));
    overwrite(&mut part.number, filled(body, "partNumber"));
    overwrite(&mut part.unity, listed(books, body, "unity", "Unity")?);
    overwrite(&mut part.tax_rate, body.percent("taxRate")?);
    overwrite(&mut part.stock, body.decimal("stock")?);
    overwrite(&mut part.stock_enabled, body.flag("stockEnabled"));
    match body.count("status")? {
        Some(status @ (50 | 100)) => part.active = status == 100,
        Some(_) => return Err(invalid_value("status")),
        None => {}
    }
    patch_prices(&mut part, body, books.api.gross_price_leads)?;
    let id = id.unwrap_or_else(|| books.new_id());
    books.parts.insert(id, Part { updated: books.now(), ..part });
    Ok(id)
}

/// One price leads and the other follows. A bare `price` is net or gross as the part already was.
fn patch_prices(part: &mut Part, body: Fields, gross_leads: bool) -> Result<()> {
    let (price, net, gross) = (body.decimal("price")?, body.decimal("priceNet")?, body.decimal("priceGross")?);
    if net.is_some() || gross.is_some() {
        let names_gross = price == gross && price != net;
        part.priced_gross = gross.is_some() && (gross_leads || net.is_none() || names_gross);
    }
    if part.priced_gross {
        overwrite(&mut part.gross_price, gross.or(price));
        part.net_price = cents(net_of(part.gross_price, part.tax_rate));
    } else {
        overwrite(&mut part.net_price, net.or(price));
        part.gross_price = cents(gross_of(part.net_price, part.tax_rate));
    }
    Ok(())
}
