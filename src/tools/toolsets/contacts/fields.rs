//! The arguments for creating and changing a contact. A field that is left out keeps its value.

use schemars::JsonSchema;
use serde::Deserialize;

use super::search::Category;
use super::vat_id;
use crate::books::sales::terms::{self, SkontoRefusal};
use crate::books::{
    Address, AddressUse, Channel, ChannelKind, Contact, ContactId, ContactProfile, Country, ReferenceId,
};
use crate::error::{Error, Result};
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tools::framework::values::{EmailAddress, Iban, LongText, Number, SingleLine};

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContactFields {
    pub name: Option<SingleLine>,
    first_name: Option<SingleLine>,
    last_name: Option<SingleLine>,
    name_addition: Option<SingleLine>,
    category: Option<Category>,
    /// A person's organisation
    parent_id: Option<ContactId>,
    customer_number: Option<SingleLine>,
    street: Option<SingleLine>,
    zip: Option<SingleLine>,
    city: Option<SingleLine>,
    country: Option<SingleLine>,
    email: Option<EmailAddress>,
    phone: Option<SingleLine>,
    vat_id: Option<SingleLine>,
    tax_number: Option<SingleLine>,
    iban: Option<Iban>,
    bic: Option<SingleLine>,
    #[schemars(range(max = 365))]
    time_to_pay: Option<u16>,
    skonto_percent: Option<Number>,
    #[schemars(range(max = 365))]
    skonto_days: Option<u16>,
    government_agency: Option<bool>,
    /// Leitweg-ID
    buyer_reference: Option<SingleLine>,
    note: Option<LongText>,
}

fn normalized_code(code: &Option<SingleLine>) -> Option<String> {
    code.as_ref().map(|code| code.0.replace(char::is_whitespace, "").to_uppercase())
}

impl ContactFields {
    pub async fn apply(&self, sevdesk: &Reader, countries: &[Country], profile: &mut ContactProfile) -> Result<()> {
        let contact = &mut profile.contact;
        self.apply_name(contact)?;
        let vat_id =
            self.vat_id.as_ref().map(|typed| vat_id::checked(&typed.0, contact.vat_id.as_deref())).transpose()?;
        for (field, named) in [
            (&mut contact.name_addition, SingleLine::text(&self.name_addition)),
            (&mut contact.customer_number, SingleLine::text(&self.customer_number)),
            (&mut contact.vat_id, vat_id),
            (&mut contact.buyer_reference, SingleLine::text(&self.buyer_reference)),
            (&mut contact.note, LongText::text(&self.note)),
        ] {
            *field = named.or(field.take());
        }
        for (field, named) in [
            (&mut contact.tax_number, SingleLine::text(&self.tax_number).map(PersonalText::contact_detail)),
            (&mut contact.iban, self.iban.as_ref().map(|iban| PersonalText::bank_detail(&iban.0))),
            (&mut contact.bic, normalized_code(&self.bic).map(PersonalText::bank_detail)),
        ] {
            *field = named.or(field.take());
        }
        contact.category = self.category.map_or(contact.category, Into::into);
        contact.days_to_pay = self.time_to_pay.map(i32::from).or(contact.days_to_pay);
        contact.is_government_agency = self.government_agency.unwrap_or(contact.is_government_agency);
        self.apply_skonto(contact).map_err(|problem| Error::validation(format!("{problem}.")))?;
        if let Some(parent) = self.parent_id {
            if !contact.is_person || sevdesk.contact(parent).await?.is_person {
                return Err(Error::validation(
                    "`parentId` puts a person into an organisation, and fits no other pair.",
                ));
            }
            contact.parent_id = Some(parent);
        }
        self.apply_address(countries, &mut profile.address)?;
        let email = self.email.as_ref().map(|email| email.0.clone());
        for (channel, kind, named) in [
            (&mut profile.email, ChannelKind::Email, email),
            (&mut profile.phone, ChannelKind::Phone, SingleLine::text(&self.phone)),
        ] {
            if let Some(value) = named {
                let blank = Channel { id: ReferenceId(0), kind, value: Default::default(), main: true, billing: false };
                channel.get_or_insert(blank).value = PersonalText::contact_detail(value);
            }
        }
        Ok(())
    }

    fn apply_skonto(&self, contact: &mut Contact) -> Result<(), String> {
        if self.skonto_percent.is_none() && self.skonto_days.is_none() {
            return Ok(());
        }
        let percent = self.skonto_percent.map(|percent| percent.percentage("skontoPercent")).transpose()?;
        contact.skonto = terms::skonto(&contact.invoice_on_usual_terms(), percent, self.skonto_days.map(i32::from))
            .map_err(|refusal| match refusal {
                SkontoRefusal::NeedsPercentAndDays => "A contact's Skonto needs both `skontoPercent` and `skontoDays`",
                SkontoRefusal::LongerThanTerm => "`skontoDays` is longer than the contact's `timeToPay`",
            })?;
        Ok(())
    }

    fn apply_name(&self, contact: &mut Contact) -> Result<()> {
        let names_person = self.first_name.is_some() || self.last_name.is_some();
        let names_other_type = if contact.is_person { self.name.is_some() } else { names_person };
        if names_other_type {
            return Err(Error::validation(
                "A contact is an organisation, with `name`, or a person, with `firstName` and `lastName`, and stays \
                 what it is. For somebody at an organisation, create a person with `parentId`.",
            ));
        }
        if names_person {
            contact.first_name = SingleLine::text(&self.first_name).or(contact.first_name.take());
            contact.last_name = SingleLine::text(&self.last_name).or(contact.last_name.take());
            let names = [contact.first_name.as_deref(), contact.last_name.as_deref()];
            contact.name = names.into_iter().flatten().collect::<Vec<_>>().join(" ");
        }
        contact.name = SingleLine::text(&self.name).unwrap_or(std::mem::take(&mut contact.name));
        if contact.name.is_empty() {
            return Err(Error::validation("Give `name` for an organisation, or `lastName` for a person."));
        }
        Ok(())
    }

    fn apply_address(&self, countries: &[Country], address: &mut Option<Address>) -> Result<()> {
        if [&self.street, &self.zip, &self.city, &self.country].iter().all(|field| field.is_none()) {
            return Ok(());
        }
        let address = address.get_or_insert(Address {
            id: ReferenceId(0),
            used_for: AddressUse::Billing,
            name: None,
            street: None,
            zip: None,
            city: None,
            country_id: Some(Country::GERMANY),
        });
        address.street = SingleLine::text(&self.street).map(PersonalText::contact_detail).or(address.street.take());
        for (field, named) in [(&mut address.zip, &self.zip), (&mut address.city, &self.city)] {
            *field = SingleLine::text(named).or(field.take());
        }
        if let Some(SingleLine(typed)) = &self.country {
            address.country_id = Some(find_country(countries, typed)?);
        }
        Ok(())
    }
}

fn find_country(countries: &[Country], typed: &str) -> Result<ReferenceId> {
    let listed = |found: &[&Country]| Vec::from_iter(found.iter().map(|country| country.name.as_str())).join(", ");
    match Country::all_called(countries, typed)[..] {
        [only] => Ok(only.id),
        [] => {
            let unknown = "`country` is not one that sevDesk knows. Give a two-letter ISO code such as AT, or the \
                           German or English name; sevdesk_reference_lookup lists the countries.";
            Err(match Country::near(countries, typed)[..] {
                [] => Error::validation(unknown),
                ref near => {
                    Error::validation(format!("{unknown} Near matches are in `detail`.")).with_detail(listed(near))
                }
            })
        }
        ref several => {
            Err(Error::validation("`country` fits several of sevDesk's rows. Give one of the names in `detail`.")
                .with_detail(listed(several)))
        }
    }
}
