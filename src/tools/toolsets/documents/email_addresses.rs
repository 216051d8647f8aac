//! The e-mail addresses that a document's contact has.

use crate::books::{Channel, ChannelKind, Document};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::{Listing, Reader};
use crate::tools::framework::values::email_address;

pub struct StoredAddresses(Listing<Channel>);

impl StoredAddresses {
    pub async fn of(sevdesk: &Reader, document: &Document) -> Result<Self> {
        let Some(contact) = document.party.id else { return Ok(Self(Listing { rows: Vec::new(), gaps: Vec::new() })) };
        Ok(Self(sevdesk.channels(contact).await?.retain(|channel| channel.kind == ChannelKind::Email)))
    }

    pub fn contains(&self, address: &str) -> bool {
        let is_it = |stored: String| stored.to_lowercase() == address.to_lowercase();
        self.0.rows.iter().any(|email| email_address(email.value.reveal()).is_ok_and(is_it))
    }

    pub fn about_unknown(&self, language: Language, recipients: &[String]) -> Option<String> {
        let unknown: Vec<&str> =
            recipients.iter().map(String::as_str).filter(|address| !self.contains(address)).collect();
        // An address is checked to be one plain word, so it cannot forge a sentence.
        let unknown = Some(unknown.join(", ")).filter(|unknown| !unknown.is_empty())?;
        Some(say!(
            language,
            "Not among this contact's e-mail addresses: {unknown}",
            "Nicht bei diesem Kontakt hinterlegt: {unknown}"
        ))
    }

    pub fn all(self) -> Result<Vec<String>> {
        Ok(self.0.require_complete()?.iter().filter_map(|email| email_address(email.value.reveal()).ok()).collect())
    }

    /// Chooses the recipient of an e-mail that names none. It never guesses between several.
    pub fn for_billing(&self) -> Result<String> {
        let refusal = |cause: &str| Error::validation(format!("{cause} Ask the user for the address, and give `to`."));
        if !self.0.gaps.is_empty() {
            return Err(refusal("Not all of the contact's e-mail addresses could be read."));
        }
        let best = Channel::best_for_billing(&self.0.rows).into_iter().map(|email| email_address(email.value.reveal()));
        let best: Result<Vec<String>, _> = best.collect();
        let best = best.map_err(|_| refusal("What the contact has as its e-mail address is not one valid address."))?;
        match &best[..] {
            [] => Err(refusal("The document's contact has no e-mail address.")),
            [first, others @ ..] if others.iter().all(|other| other.eq_ignore_ascii_case(first)) => Ok(first.clone()),
            _ => Err(refusal("The contact has several e-mail addresses, and no single one is marked for billing.")),
        }
    }
}
