//! `sevdesk_contacts_search`: finds contacts, also by their address, e-mail or phone.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{Contact, ContactCategory, ContactId, text};
use crate::error::Result;
use crate::personal::PersonalKind;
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
    query.matches([
        Some(contact.name.as_str()),
        contact.name_addition.as_deref(),
        contact.customer_number.as_deref(),
        contact.vat_id.as_deref(),
    ])
}

pub async fn run(context: Context, args: Args) -> Result<Page<ContactSummary>> {
    let sevdesk = context.sevdesk().await?;
    if let Some(id) = args.parent_id {
        sevdesk.contact(id).await?;
    }
    let mut gaps = Vec::new();
    let mut contacts = sevdesk.contacts().await?.collect_gaps(&mut gaps);
    if let Some(query) = &context.optional_query(&args.query) {
        let words = query.words();
        let mut found_by_channel = HashSet::new();
        // E-mail addresses and phone numbers are searched only if the query looks like one. Otherwise a company's name
        // would match everybody with an address at its domain.
        let looks_like_channel = words.contains('@') || words.chars().filter(char::is_ascii_digit).count() >= 6;
        if looks_like_channel && query.may_match(PersonalKind::ContactDetails) {
            let normalized = |text: &str| text::folded(text).replace([' ', '/', '-', '(', ')'], "");
            let channels = sevdesk
                .all_channels()
                .await?
                .retain(|(_, channel)| normalized(channel.value.reveal()).contains(&normalized(words)));
            found_by_channel.extend(channels.collect_gaps(&mut gaps).into_iter().filter_map(|(owner, _)| owner));
        }
        contacts.retain(|contact| contact_matches(query, contact) || found_by_channel.contains(&contact.id));
    }
    if let Some(place) = &context.optional_query(&args.city) {
        let addresses = sevdesk
            .all_addresses()
            .await?
            .retain(|(_, address)| place.matches([address.zip.as_deref(), address.city.as_deref()]));
        let found_by_address: HashSet<_> =
            addresses.collect_gaps(&mut gaps).into_iter().filter_map(|(owner, _)| owner).collect();
        contacts.retain(|contact| found_by_address.contains(&contact.id));
    }
    let mut found: Vec<ContactSummary> = contacts.iter().map(ContactSummary::of).collect();
    found.retain(|contact| {
        args.category.is_none_or(|category| contact.category == category.into())
            && args.r#type.is_none_or(|contact_type| contact.r#type == contact_type)
            && (args.parent_id.is_none() || contact.parent_id == args.parent_id)
    });
    found.sort_by_cached_key(|contact| text::folded(&contact.name));
    Ok(args.paging.page(found, gaps))
}
