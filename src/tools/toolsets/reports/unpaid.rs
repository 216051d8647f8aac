//! The unpaid documents, as the reports on receivables, payables and cash read them.

use std::sync::Arc;

use crate::books::reports::Remarks;
use crate::books::{ContactId, Document, DocumentKind, DocumentType, Money};
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::framework::report_cache::{Fetched, ReportCache};

/// Fetches the unpaid documents of these kinds. sevDesk filters them, so the whole ledger is not needed.
pub async fn unpaid_documents(
    cache: &ReportCache,
    contact: Option<ContactId>,
    kinds: &'static [(DocumentKind, Option<DocumentType>)],
) -> Result<Arc<Fetched<Vec<Document>>>> {
    let read = move |sevdesk: Reader| async move {
        if let Some(id) = contact {
            sevdesk.contact(id).await?;
        }
        let mut lists = Vec::new();
        for &(kind, r#type) in kinds {
            let sevdesk = sevdesk.clone();
            lists.push(async move {
                sevdesk.documents(kind, &DocumentQuery { contact, r#type, ..DocumentQuery::unpaid() }).await
            });
        }
        let mut gaps = Vec::new();
        let lists = futures_util::future::try_join_all(lists).await?;
        let documents = lists.into_iter().flat_map(|listing| listing.collect_gaps(&mut gaps)).collect();
        Ok(Fetched::new(documents, gaps))
    };
    cache.get_or_read("unpaid", read).await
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
