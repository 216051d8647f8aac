//! The unpaid documents, as the reports on receivables, payables and cash read them.

use futures_util::future::try_join_all;

use crate::books::reports::Remarks;
use crate::books::{ContactId, Document, DocumentKind, DocumentType, Money};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Listing};

pub const ALL_KINDS: &[(DocumentKind, Option<DocumentType>)] =
    &[(DocumentKind::Invoice, None), (DocumentKind::CreditNote, None), (DocumentKind::Voucher, None)];

/// Fetches the unpaid documents of these kinds. sevDesk filters them, so the whole ledger is not needed.
pub async fn unpaid_documents(
    books: &CopyReader,
    contact: Option<ContactId>,
    kinds: &[(DocumentKind, Option<DocumentType>)],
) -> Result<Listing<Document>> {
    if let Some(id) = contact {
        books.sevdesk().contact(id).await?;
    }
    let read = |&(kind, r#type)| async move {
        books.documents(kind, &DocumentQuery { contact, r#type, ..DocumentQuery::unpaid() }).await
    };
    let (lists, mut gaps) = (try_join_all(kinds.iter().map(read).collect::<Vec<_>>()).await?, Vec::new());
    let rows = lists.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
    Ok(Listing { rows, gaps })
}

pub fn add_remarks(document: &Document, remarks: &mut Remarks) {
    if let Some(doubt) = document.doubt {
        remarks.add_gap(document, doubt.explanation());
    }
    if !document.billed_before.is_zero() {
        let billed = document.billed_before;
        remarks.add_note(
            document,
            &format!(
                "It is a final invoice over its whole order. The {billed} EUR that advances billed is counted there, \
                 not here."
            ),
        );
    } else if document.paid < Money::ZERO && document.sums.gross > Money::ZERO {
        remarks.add_note(document, "It has a negative payment on it, which looks like a booking with the wrong sign.");
    } else if document.due.is_none() {
        remarks.add_note(document, "It has no due date, and is aged from its own date.");
    }
}
