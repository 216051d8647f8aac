//! A grant, and how it is written in a row.

use std::collections::BTreeSet;

use jiff::Timestamp;
use rusqlite::Row;

use crate::books::ReferenceId;
use crate::language::Language;
use crate::settings::remote::{GrantChoices, GrantLabel};
use crate::tier::Tier;

#[derive(Clone)]
pub struct Grant {
    pub id: String,
    pub account: ReferenceId,
    pub client_hash: String,
    pub client_name: String,
    pub choices: GrantChoices,
    pub audience: String,
    pub sealed_token: Vec<u8>,
    pub created: Timestamp,
    pub renewed: Timestamp,
}

impl Grant {
    pub fn scope(&self) -> String {
        scope_of(&self.choices.tiers)
    }

    pub fn label(&self) -> GrantLabel {
        GrantLabel { id: self.id.clone(), account: Some(self.account) }
    }

    /// The purpose under which the token is sealed. It names this grant, so the token cannot be opened in another row.
    pub fn purpose(&self) -> String {
        format!("grant {} of {}", self.id, self.account)
    }

    pub(super) fn of(row: &Row) -> rusqlite::Result<Self> {
        let time = |column| row.get(column).map(|second| Timestamp::from_second(second).unwrap_or_default());
        Ok(Self {
            id: row.get("id")?,
            account: ReferenceId(row.get::<_, String>("account")?.parse().map_err(|_| rusqlite::Error::InvalidQuery)?),
            client_hash: row.get("client_hash")?,
            client_name: row.get("client_name")?,
            choices: GrantChoices {
                tiers: tiers_in(&row.get::<_, String>("tiers")?),
                asks_in_inbox: row.get("asks_in_inbox")?,
                language: row.get::<_, Option<String>>("language")?.as_deref().and_then(Language::with_code),
            },
            audience: row.get("audience")?,
            sealed_token: row.get("sevdesk_token")?,
            created: time("created")?,
            renewed: time("renewed")?,
        })
    }
}

pub fn scope_of(tiers: &BTreeSet<Tier>) -> String {
    tiers.iter().map(|tier| tier.name()).collect::<Vec<_>>().join(" ")
}

pub(super) fn tiers_in(scope: &str) -> BTreeSet<Tier> {
    Tier::ALL
        .into_iter()
        .filter(|tier| scope.split([' ', ',']).any(|name| name.eq_ignore_ascii_case(tier.name())))
        .collect()
}

/// Keeps `read` and the tiers that a client's `scope` names. Some clients send words of their own, so a scope that
/// names no tier takes nothing away.
pub fn within_scope(mut tiers: BTreeSet<Tier>, scope: &str) -> BTreeSet<Tier> {
    let named = tiers_in(scope);
    tiers.retain(|tier| named.is_empty() || *tier == Tier::Read || named.contains(tier));
    tiers
}
