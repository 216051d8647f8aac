//! Fetches what transactions are matched against: the open documents, and the company's own name and IBANs.

use std::collections::HashMap;

use crate::books::matching::{Candidate, OwnCompany};
use crate::books::{Document, DocumentKind, Money, Status};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Reader};

pub async fn open_documents(books: &CopyReader, gaps: &mut Vec<String>) -> Result<Vec<Candidate>> {
    let unpaid = DocumentQuery::unpaid();
    let with_drafts =
        DocumentQuery { statuses: [&unpaid.statuses[..], &[Status::Draft]].concat(), ..DocumentQuery::default() };
    let (invoices, credit_notes, vouchers, contacts) = tokio::try_join!(
        books.documents(DocumentKind::Invoice, &unpaid),
        books.documents(DocumentKind::CreditNote, &unpaid),
        books.documents(DocumentKind::Voucher, &with_drafts),
        books.contacts(|contact| Some((contact.id, contact.iban.clone()?))),
    )?;
    let ibans: HashMap<_, _> = contacts.rows.into_iter().collect();
    let documents = [invoices, credit_notes, vouchers].into_iter().flat_map(|listing| listing.collect_gaps(gaps));
    let with_iban =
        |document: Document| Candidate { iban: document.party.id.and_then(|id| ibans.get(&id).cloned()), document };
    Ok(documents.filter(|document| document.payable_amount() > Money::ZERO).map(with_iban).collect())
}

pub async fn own_company(sevdesk: &Reader) -> Result<OwnCompany> {
    let ibans = sevdesk.bank_accounts().await?.rows.into_iter().filter_map(|account| account.iban).collect();
    Ok(OwnCompany { name: sevdesk.cached_company().await?.name.clone(), ibans })
}
