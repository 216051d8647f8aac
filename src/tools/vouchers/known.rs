//! The vouchers in the books, for finding duplicates and a supplier's habits.

use crate::books::{Contact, Day, Document, DocumentId, DocumentKind, Party, Period, Status, names, text};
use crate::einvoice;
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::documents::describe;

pub struct Known(Vec<Document>);

impl Known {
    /// From the start of the year before `day`, so that the steps of a batch share one list.
    pub async fn around(books: &Reader, day: Option<Day>) -> Result<Self> {
        let today = Day::today();
        let from = day.map_or(today, |day| day.min(today)).first_of_year().plus_days(-1).first_of_year();
        let query = DocumentQuery { period: Period { from: Some(from), to: None }, ..DocumentQuery::default() };
        Ok(Self(books.documents(DocumentKind::Voucher, &query).await?.rows))
    }

    pub fn all(&self) -> &[Document] {
        &self.0
    }

    pub fn with_id(&self, id: DocumentId) -> Option<&Document> {
        self.0.iter().find(|voucher| voucher.id == id)
    }

    pub fn twin_of(&self, voucher: &Document) -> Option<&Document> {
        self.0.iter().find(|other| other.id != voucher.id && voucher.is_twin_of(other))
    }

    /// Finished vouchers only: a draft may hold our own guess.
    pub fn latest_like(&self, voucher: &Document) -> Option<&Document> {
        let finished = self.0.iter().filter(|other| other.status != Status::Draft && other.r#type == voucher.r#type);
        finished.filter(|other| other.party.is(&voucher.party)).max_by_key(|other| (other.day, other.id))
    }

    pub fn look_alike(&self, language: Language, voucher: &Document) -> Option<String> {
        let has_amount_and_number = |other: &Document| {
            other.has_number(voucher.number.as_deref()) && other.own_sums().gross == voucher.own_sums().gross
        };
        let other = self.0.iter().find(|other| {
            other.id != voucher.id && (other.has_amount_and_day_of(voucher) || has_amount_and_number(other))
        })?;
        let (name, id) = (describe::name(language, other), other.id);
        Some(say!(
            language,
            "The {name} (id {id}) has the same amount and date or number.",
            "{name} (ID {id}) hat denselben Betrag und dasselbe Datum oder dieselbe Nummer."
        ))
    }
}

/// The one contact with this VAT id, or else with this name.
pub fn contact_for<'a>(contacts: &'a [Contact], name: Option<&str>, vat_id: Option<&str>) -> Option<&'a Contact> {
    let only = |fits: &dyn Fn(&Contact) -> bool| {
        let mut found = contacts.iter().filter(|contact| fits(contact));
        found.next().filter(|_| found.next().is_none())
    };
    let vat_id = vat_id.map(text::squeezed);
    only(&|contact| vat_id.is_some() && contact.vat_id.as_deref().map(text::squeezed) == vat_id)
        .or_else(|| only(&|contact| names::are_same(Some(&contact.name), name)))
}

pub fn supplier_of(contacts: &[Contact], seller: &einvoice::Party) -> Party {
    let name = seller.name.as_deref().or(seller.trading_name.as_deref());
    let contact = contact_for(contacts, name, seller.vat_id.as_deref());
    let name = contact.map(|contact| contact.name.clone()).or_else(|| name.map(|name| text::one_line(name, 200)));
    Party { id: contact.map(|contact| contact.id), name }
}
