//! `sevdesk_contacts_search`: finds contacts, also by their address, e-mail or phone.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Address, Contact, ContactCategory, ContactId, names, text};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::personal::PersonalKind;
use crate::sevdesk::Listing;
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::values::SingleLine;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Name, customer number, VAT id, e-mail or phone
    query: Option<SingleLine>,
    category: Option<Category>,
    r#type: Option<ContactType>,
    /// City or postcode
    city: Option<SingleLine>,
    /// Persons of this organisation
    parent_id: Option<ContactId>,
    refresh: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Customer,
    Supplier,
    Partner,
    Prospect,
}

impl From<Category> for ContactCategory {
    fn from(category: Category) -> Self {
        match category {
            Category::Customer => Self::Customer,
            Category::Supplier => Self::Supplier,
            Category::Partner => Self::Partner,
            Category::Prospect => Self::Prospect,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ContactType {
    Organisation,
    Person,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContactSummary {
    id: ContactId,
    name: String,
    r#type: ContactType,
    category: ContactCategory,
    customer_number: Option<String>,
    parent_id: Option<ContactId>,
}

impl ContactSummary {
    pub fn of(contact: &Contact) -> Self {
        Self {
            id: contact.id,
            name: contact.name.clone(),
            r#type: if contact.is_person { ContactType::Person } else { ContactType::Organisation },
            category: contact.category,
            customer_number: contact.customer_number.clone(),
            parent_id: contact.parent_id,
        }
    }
}

pub fn contact_matches(query: &Query, contact: &Contact) -> bool {
    query.matches(&[
        Some(contact.name.as_str()),
        contact.name_addition.as_deref(),
        contact.customer_number.as_deref(),
        contact.vat_id.as_deref(),
    ])
}

pub async fn run(context: Context, args: Args) -> Result<Page<ContactSummary>> {
    let books = context.books(args.refresh).await?;
    if let Some(id) = args.parent_id {
        books.sevdesk().contact(id).await?;
    }
    let (query, mut gaps) = (context.optional_query(&args.query), Vec::new());
    let found_by_channel = match &query {
        Some(query) => owners_of_channels(&books, query).await?.collect_gaps(&mut gaps),
        None => Vec::new(),
    };
    let mut found_by_address = None;
    if let Some(place) = &context.optional_query(&args.city) {
        let is_there = |address: &Address| place.matches(&[address.zip.as_deref(), address.city.as_deref()]);
        let owners = books.addresses(|(owner, address)| owner.filter(|_| is_there(address))).await?;
        found_by_address = Some(HashSet::<_>::from_iter(owners.collect_gaps(&mut gaps)));
    }
    let found_by_channel: HashSet<_> = found_by_channel.into_iter().collect();
    let matches = |contact: &Contact| {
        args.category.is_none_or(|category| contact.category == category.into())
            && args.r#type.is_none_or(|contact_type| contact.is_person == (contact_type == ContactType::Person))
            && (args.parent_id.is_none() || contact.parent_id == args.parent_id)
            && found_by_address.as_ref().is_none_or(|found| found.contains(&contact.id))
            && query
                .as_ref()
                .is_none_or(|query| found_by_channel.contains(&contact.id) || contact_matches(query, contact))
    };
    let found = books.contacts(|contact| matches(contact).then(|| ContactSummary::of(contact))).await?;
    let mut found = found.collect_gaps(&mut gaps);
    found.sort_by_cached_key(|contact| names::folded(&contact.name));
    Ok(args.paging.page(found, gaps))
}

/// E-mail addresses and phone numbers are searched only if the query looks like one. Otherwise a company's name would
/// match everybody with an address at its domain.
async fn owners_of_channels(books: &CopyReader, query: &Query) -> Result<Listing<ContactId>> {
    let words = query.words();
    let looks_like_channel = words.contains('@') || words.chars().filter(char::is_ascii_digit).count() >= 6;
    if !looks_like_channel || !query.may_match(PersonalKind::ContactDetails) {
        return Ok(Listing { rows: Vec::new(), gaps: Vec::new() });
    }
    let normalized = |text: &str| text::folded(text).replace([' ', '/', '-', '(', ')'], "");
    let wanted = normalized(words);
    books.channels(|(owner, channel)| owner.filter(|_| normalized(channel.value.reveal()).contains(&wanted))).await
}
