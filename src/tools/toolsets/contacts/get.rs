//! `sevdesk_contact_get`: one contact with its addresses, e-mail addresses and phone numbers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::search::ContactSummary;
use crate::books::{Address, Channel, ContactId, Link};
use crate::error::Result;
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tools::framework::context::Context;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    pub id: ContactId,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContactDetail {
    #[serde(flatten)]
    summary: ContactSummary,
    name_addition: Option<String>,
    note: Option<String>,
    vat_id: Option<String>,
    tax_number: Option<PersonalText>,
    iban: Option<PersonalText>,
    bic: Option<PersonalText>,
    time_to_pay: Option<i32>,
    skonto: Option<SkontoView>,
    government_agency: bool,
    buyer_reference: Option<String>,
    addresses: Vec<AddressView>,
    communication: Vec<Channel>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    link: Option<Link>,
}

impl ContactDetail {
    pub fn without_link(self) -> Self {
        Self { link: None, ..self }
    }
}

#[derive(Serialize)]
struct SkontoView {
    percent: String,
    days: i32,
}

#[derive(Serialize)]
struct AddressView {
    #[serde(flatten)]
    address: Address,
    country: Option<String>,
}

pub async fn run(context: Context, Args { id }: Args) -> Result<ContactDetail> {
    load_detail(&context.sevdesk().await?, id).await
}

pub async fn load_detail(sevdesk: &Reader, id: ContactId) -> Result<ContactDetail> {
    let contact = sevdesk.contact(id).await?;
    let (addresses, channels, countries) =
        tokio::try_join!(sevdesk.addresses(id), sevdesk.channels(id), sevdesk.countries())?;
    let with_country = |address: Address| {
        let country = countries.rows.iter().find(|country| Some(country.id) == address.country_id);
        AddressView { address, country: country.map(|country| country.code.clone()) }
    };
    let mut notes = Vec::new();
    Ok(ContactDetail {
        summary: ContactSummary::of(&contact),
        name_addition: contact.name_addition,
        note: contact.note,
        vat_id: contact.vat_id,
        tax_number: contact.tax_number,
        iban: contact.iban,
        bic: contact.bic,
        time_to_pay: contact.days_to_pay,
        skonto: contact.skonto.map(|skonto| SkontoView { percent: skonto.percent.to_string(), days: skonto.days }),
        government_agency: contact.is_government_agency,
        buyer_reference: contact.buyer_reference,
        addresses: addresses.map(with_country).collect_gaps(&mut notes),
        communication: channels.collect_gaps(&mut notes),
        notes,
        link: Some(Link::to_contact(id)),
    })
}
