//! The customers or suppliers with the largest open amounts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::books::{ContactId, Document, Money, Party};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PartyBalance {
    contact_id: Option<ContactId>,
    pub contact: Option<String>,
    open: Money,
}

/// Documents without a contact are grouped by the name on them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum BalanceKey<'a> {
    Contact(ContactId),
    Name(Option<&'a str>),
}

pub fn largest<'a>(unpaid: impl IntoIterator<Item = &'a Document>, count: usize) -> Vec<PartyBalance> {
    let mut balances = BTreeMap::new();
    for document in unpaid {
        let Party { id, name } = &document.party;
        let empty = || PartyBalance { contact_id: *id, contact: name.clone(), open: Money::ZERO };
        let key = id.map_or(BalanceKey::Name(name.as_deref()), BalanceKey::Contact);
        balances.entry(key).or_insert_with(empty).open += document.open_amount();
    }
    let mut balances: Vec<PartyBalance> = balances.into_values().collect();
    balances.sort_by_key(|balance| Reverse(balance.open));
    balances.truncate(count);
    balances
}
