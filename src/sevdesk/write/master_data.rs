//! Saves and deletes contacts, and saves parts. An update sends only the fields that differ.

use reqwest::Method;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde_json::{Value, json};

use super::json::{new_id, reference, set_fields};
use crate::books::{Address, Channel, ChannelKind, Contact, ContactId, ContactProfile, Part, RecordRef};
use crate::error::Result;
use crate::personal::PersonalText;
use crate::sevdesk::client::Writer;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::ContactRow;

const ACTIVE_CONTACT_STATUS: u16 = 1000;
const BILLING_ADDRESS_CATEGORY: u8 = 47;
const WORK_CHANNEL_KEY: u8 = 2;

fn contact_fields(contact: &Contact) -> Value {
    let category = ContactRow::CATEGORIES.into_iter().find(|(_, known)| *known == contact.category);
    json!({
        "name": (!contact.is_person).then_some(&contact.name),
        "surename": contact.first_name,
        "familyname": contact.last_name,
        "name2": contact.name_addition,
        "category": category.map(|(code, _)| reference("Category", code)),
        "parent": contact.parent_id.map(|id| reference("Contact", id)),
        "customerNumber": contact.customer_number,
        "description": contact.note,
        "vatNumber": contact.vat_id,
        "taxNumber": contact.tax_number.as_ref().map(PersonalText::reveal),
        "bankAccount": contact.iban.as_ref().map(PersonalText::reveal),
        "bankNumber": contact.bic.as_ref().map(PersonalText::reveal),
        "defaultTimeToPay": contact.days_to_pay,
        "defaultCashbackPercent": contact.skonto.and_then(|skonto| skonto.percent.to_f64()),
        "defaultCashbackTime": contact.skonto.map(|skonto| skonto.days),
        "governmentAgency": contact.is_government_agency,
        "buyerReference": contact.buyer_reference,
    })
}

fn address_fields(address: &Address) -> Value {
    let country = address.country_id.map(|id| reference("StaticCountry", id));
    let street = address.street.as_ref().map(PersonalText::reveal);
    json!({"street": street, "zip": address.zip, "city": address.city, "country": country})
}

fn channel_fields(channel: &Channel) -> Value {
    json!({"value": channel.value.reveal()})
}

fn part_fields(part: &Part) -> Value {
    let exact = |number: Option<Decimal>| number.map(|number| number.to_string());
    json!({
        "name": part.name,
        "partNumber": part.number,
        "text": part.text,
        "status": if part.active { 100 } else { 50 },
        "unity": part.unit_id.map(|id| reference("Unity", id)),
        "taxRate": exact(part.tax_rate),
        "priceNet": exact(part.price_net),
        "priceGross": exact(part.price_gross),
        "pricePurchase": exact(part.price_purchase),
        "stock": exact(part.stock),
        "stockEnabled": part.stock.is_some(),
        "internalComment": part.note,
    })
}

fn differences(before: &Value, mut after: Value) -> Value {
    if let Some(fields) = after.as_object_mut() {
        fields.retain(|key, value| before[key] != *value);
    }
    after
}

impl Writer {
    /// Sends up to four requests: for the contact, its address, its e-mail address and its phone number.
    pub async fn save_contact(&self, before: Option<&ContactProfile>, after: &ContactProfile) -> Result<()> {
        let old = before.map(|before| (before.contact.id.0, contact_fields(&before.contact)));
        let mut fields = contact_fields(&after.contact);
        if before.is_none() && !after.contact.is_government_agency {
            // A new contact is sent with only what was given.
            fields["governmentAgency"] = Value::Null;
        }
        let id = self.save("Contact", old, fields, json!({"status": ACTIVE_CONTACT_STATUS})).await?;
        let owner = reference("Contact", id);
        if let Some(address) = &after.address {
            let old = before.and_then(|before| before.address.as_ref()).map(|old| (old.id.0, address_fields(old)));
            let when_new = json!({"contact": owner, "category": reference("Category", BILLING_ADDRESS_CATEGORY)});
            self.save("ContactAddress", old, address_fields(address), when_new).await?;
        }
        let (old_email, old_phone) = before.map_or((None, None), |old| (old.email.as_ref(), old.phone.as_ref()));
        for (old, new) in [(old_email, &after.email), (old_phone, &after.phone)] {
            let Some(new) = new else { continue };
            let medium = if new.kind == ChannelKind::Email { "EMAIL" } else { "PHONE" };
            let when_new = json!({
                "contact": owner,
                "type": medium,
                "key": reference("CommunicationWayKey", WORK_CHANNEL_KEY),
                "main": true,
            });
            let old = old.map(|old| (old.id.0, channel_fields(old)));
            self.save("CommunicationWay", old, channel_fields(new), when_new).await?;
        }
        Ok(())
    }

    pub async fn delete_contact(&self, id: ContactId) -> Result<()> {
        self.send(&Request::new(Method::DELETE, format!("/Contact/{id}"))).await?;
        self.mark_affected(RecordRef::new("Contact", id));
        Ok(())
    }

    /// `is_price_gross` says which of the two prices the user gave.
    pub async fn save_part(&self, before: Option<&Part>, after: &Part, is_price_gross: bool) -> Result<()> {
        let mut old = before.map(|before| (before.id.0, part_fields(before)));
        let mut fields = part_fields(after);
        if before.is_none_or(|old| (old.price_net, old.price_gross) != (after.price_net, after.price_gross)) {
            // sevDesk stores three prices and may not derive one from another, so all three are sent together.
            fields["price"] = fields[if is_price_gross { "priceGross" } else { "priceNet" }].clone();
            if let Some((_, old)) = &mut old {
                (old["priceNet"], old["priceGross"]) = (Value::Null, Value::Null);
            }
        }
        let when_new = json!({"stock": after.stock.unwrap_or_default().to_string()});
        self.save("Part", old, fields, when_new).await.map(drop)
    }

    /// Sends nothing if nothing differs. Returns the record's id.
    async fn save(&self, model: &str, old: Option<(u64, Value)>, fields: Value, when_new: Value) -> Result<u64> {
        let id = match old {
            Some((id, old)) if differences(&old, fields.clone()) == json!({}) => return Ok(id),
            Some((id, old)) => {
                self.send(&Request::new(Method::PUT, format!("/{model}/{id}")).body(differences(&old, fields))).await?;
                id
            }
            None => {
                let mut body = differences(&Value::Null, fields);
                set_fields(&mut body, when_new);
                new_id(&self.send(&Request::new(Method::POST, format!("/{model}")).body(body)).await?, model, "")?
            }
        };
        self.mark_affected(RecordRef::new(model, id));
        Ok(id)
    }
}
