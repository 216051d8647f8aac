//! Contacts, addresses and communication ways.

use serde::Deserialize;

use super::row::{Reference, Row, RowMarks, Unreadable, field, id_of};
use super::scalar::Scalar;
use crate::books::{
    Address, AddressUse, Channel, ChannelKind, Contact, ContactCategory, ContactId, ReferenceId, Skonto,
};
use crate::personal::PersonalText;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ContactRow {
    pub id: Scalar,
    create: Scalar,
    update: Scalar,
    name: Scalar,
    /// This is the first name, despite its spelling.
    surename: Scalar,
    familyname: Scalar,
    academic_title: Scalar,
    name2: Scalar,
    customer_number: Scalar,
    category: Option<Reference>,
    parent: Option<Reference>,
    description: Scalar,
    vat_number: Scalar,
    tax_number: Scalar,
    bank_account: Scalar,
    bank_number: Scalar,
    default_time_to_pay: Scalar,
    default_cashback_percent: Scalar,
    default_cashback_time: Scalar,
    government_agency: Scalar,
    pub buyer_reference: Scalar,
}

impl ContactRow {
    pub const CATEGORIES: [(u64, ContactCategory); 4] = [
        (2, ContactCategory::Supplier),
        (3, ContactCategory::Customer),
        (4, ContactCategory::Partner),
        (28, ContactCategory::Prospect),
    ];

    pub fn full_name(&self) -> Option<String> {
        let person = [&self.academic_title, &self.surename, &self.familyname]
            .into_iter()
            .filter_map(Scalar::as_str)
            .collect::<Vec<_>>();
        match self.name.as_str() {
            Some(name) => Some(name.to_owned()),
            None if person.is_empty() => None,
            None => Some(person.join(" ")),
        }
    }
}

impl Row for ContactRow {
    type Read = Contact;

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn marks(&self) -> RowMarks {
        RowMarks::of(&self.create, &self.update)
    }

    fn read(self, id: u64) -> Result<Contact, Unreadable> {
        let percent = field("defaultCashbackPercent", self.default_cashback_percent.decimal())?;
        let days = field("defaultCashbackTime", self.default_cashback_time.integer())?.unwrap_or(0);
        Ok(Contact {
            id: ContactId(id),
            name: self.full_name().unwrap_or_default(),
            is_person: !self.name.is_set(),
            first_name: self.surename.text(),
            last_name: self.familyname.text(),
            category: Self::CATEGORIES
                .into_iter()
                .find(|(code, _)| Some(*code) == id_of(&self.category))
                .map_or(ContactCategory::Other, |(_, category)| category),
            customer_number: self.customer_number.text(),
            parent_id: id_of(&self.parent).map(ContactId),
            name_addition: self.name2.text(),
            note: self.description.text(),
            vat_id: self.vat_number.text(),
            tax_number: self.tax_number.text().map(PersonalText::contact_detail),
            iban: self.bank_account.text().map(PersonalText::bank_detail),
            bic: self.bank_number.text().map(PersonalText::bank_detail),
            days_to_pay: field("defaultTimeToPay", self.default_time_to_pay.integer())?,
            buyer_reference: self.buyer_reference.text(),
            skonto: percent.filter(|percent| !percent.is_zero()).map(|percent| Skonto { percent, days }),
            is_government_agency: self.government_agency.flag(),
        })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AddressRow {
    id: Scalar,
    contact: Option<Reference>,
    category: Option<Reference>,
    name: Scalar,
    street: Scalar,
    zip: Scalar,
    city: Scalar,
    country: Option<Reference>,
}

impl Row for AddressRow {
    type Read = (Option<ContactId>, Address);

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable> {
        let address = Address {
            id: ReferenceId(id),
            used_for: match id_of(&self.category) {
                Some(43) => AddressUse::Work,
                Some(44) => AddressUse::Private,
                Some(47) => AddressUse::Billing,
                Some(48) => AddressUse::Delivery,
                Some(49) => AddressUse::Pickup,
                _ => AddressUse::Other,
            },
            name: self.name.text(),
            street: self.street.text().map(PersonalText::contact_detail),
            zip: self.zip.text(),
            city: self.city.text(),
            country_id: id_of(&self.country).map(ReferenceId),
        };
        Ok((id_of(&self.contact).map(ContactId), address))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ChannelRow {
    id: Scalar,
    contact: Option<Reference>,
    r#type: Scalar,
    value: Scalar,
    key: Option<Reference>,
    main: Scalar,
}

impl Row for ChannelRow {
    type Read = (Option<ContactId>, Channel);

    fn id(&self) -> &Scalar {
        &self.id
    }

    fn read(self, id: u64) -> Result<Self::Read, Unreadable> {
        const BILLING_KEY: u64 = 8;
        let channel = Channel {
            id: ReferenceId(id),
            kind: match self.r#type.as_str() {
                Some("EMAIL") => ChannelKind::Email,
                Some("PHONE") => ChannelKind::Phone,
                Some("MOBILE") => ChannelKind::Mobile,
                Some("WEB") => ChannelKind::Web,
                _ => ChannelKind::Other,
            },
            value: PersonalText::contact_detail(self.value.text().unwrap_or_default()),
            main: self.main.flag(),
            billing: id_of(&self.key) == Some(BILLING_KEY),
        };
        Ok((id_of(&self.contact).map(ContactId), channel))
    }
}
