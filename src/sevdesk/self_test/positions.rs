//! Reads positions for the self-test: from the list of all positions if sevDesk has one, or else
//! one document at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::join_all;

use super::evidence_reader::EvidenceReader;
use super::lists::Tail;
use crate::books::chart::Chart;
use crate::books::reports::{DocumentKey, shares_add_up_to};
use crate::books::self_test::{
    Evidence, PositionListResult, PositionWithAccount, ReadResult, UnreadReason, are_same_positions, shares_of,
};
use crate::books::{Document, DocumentKind};
use crate::sevdesk::listing::DateFilter;
use crate::sevdesk::read::documents::{field_name, positions_request};
use crate::sevdesk::wire::{InspectedRow, PositionInDocument, PositionRow};
use crate::sync::lock;

/// How many pages are read after the first.
const MAX_PAGES_OF_A_KIND: usize = 3;

fn list_name(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Invoice => "InvoicePos",
        DocumentKind::CreditNote => "CreditNotePos",
        DocumentKind::Order => "OrderPos",
        DocumentKind::Voucher => "VoucherPos",
    }
}

fn with_account(row: &PositionInDocument, chart: Chart) -> PositionWithAccount {
    PositionWithAccount { position: row.position.clone(), account: row.account(chart).map(Arc::new) }
}

/// Returns the positions of those documents whose positions add up to their totals. Paging can lose rows, so the
/// reports apply the same test.
fn positions_that_add_up(
    kind: DocumentKind,
    tail: &Tail<PositionInDocument>,
    evidence: &Evidence,
) -> BTreeMap<DocumentKey, Vec<PositionWithAccount>> {
    let mut by_document = BTreeMap::<DocumentKey, Vec<PositionWithAccount>>::new();
    for row in tail.rows().filter_map(|row| row.read.as_ref().ok()) {
        if let Some(id) = row.document {
            by_document.entry((kind, id)).or_default().push(with_account(row, evidence.company.chart()));
        }
    }
    by_document.retain(|key, positions| {
        evidence.ledger.get(*key).is_some_and(|document| shares_add_up_to(&shares_of(positions), document))
    });
    by_document
}

impl EvidenceReader {
    pub(super) async fn read_position_lists(&self, evidence: &mut Evidence) {
        let for_vat = evidence.vat_lacks_positions().unwrap_or_default();
        for kind in [DocumentKind::Invoice, DocumentKind::Voucher] {
            if !evidence.finished_documents().any(|document| document.kind == kind) {
                continue;
            }
            let list = self.read_position_list(kind, &for_vat, evidence).await;
            evidence.position_lists.insert(kind, list);
        }
    }

    async fn read_position_list(
        &self,
        kind: DocumentKind,
        wanted: &[DocumentKey],
        evidence: &mut Evidence,
    ) -> ReadResult<PositionListResult> {
        let mut tail = self.start_tail::<PositionRow>(positions_request(kind)).await?;
        let mut listed = positions_that_add_up(kind, &tail, evidence);
        for page in 0..MAX_PAGES_OF_A_KIND {
            let lacking = wanted.iter().filter(|key| key.0 == kind && !listed.contains_key(key)).count();
            let is_worth_it = page == 0 || (lacking > 1 && self.spare_requests() > 0);
            if !tail.has_more() || !is_worth_it || self.extend_tail::<PositionRow>(&mut tail).await.is_err() {
                break;
            }
            listed = positions_that_add_up(kind, &tail, evidence);
        }
        self.close_tail(list_name(kind), tail);
        let newest = evidence.newest_finished().into_iter().map(Document::key).find(|key| listed.contains_key(key));
        let Some(document) = newest else { return Ok(PositionListResult::Useless) };
        let of_document = match self.positions_of(document, evidence.company.chart()).await {
            // This refusal concerns one document's positions. It must not be reported as a refusal of the list of all.
            Err(UnreadReason::Refused) => return Err(UnreadReason::Defective),
            of_document => of_document?,
        };
        let agrees = are_same_positions(&of_document, &listed[&document]);
        if agrees {
            evidence.positions.extend(listed);
        }
        Ok(PositionListResult::Compared { document, agrees })
    }

    /// Reads the positions of those of `documents` whose positions are not known yet.
    pub(super) async fn read_positions_of(&self, documents: &[DocumentKey], evidence: &mut Evidence) {
        let unread: Vec<DocumentKey> =
            documents.iter().copied().filter(|key| !evidence.positions.contains_key(key)).collect();
        let chart = evidence.company.chart();
        let results = join_all(unread.iter().map(|key| self.positions_of(*key, chart))).await;
        for (key, result) in unread.into_iter().zip(results) {
            match result {
                Ok(positions) => {
                    evidence.positions.insert(key, positions);
                }
                Err(reason) => evidence.positions_unread = Some(reason),
            }
        }
    }

    async fn positions_of(&self, (kind, id): DocumentKey, chart: Chart) -> ReadResult<Vec<PositionWithAccount>> {
        let request = positions_request(kind).reference(field_name(kind), kind.object_name(), Some(id));
        let page = self
            .within_deadline(self.sevdesk.one_page::<InspectedRow<PositionRow>>(&request, DateFilter::None, 0))
            .await;
        if let Err(unread @ (UnreadReason::Refused | UnreadReason::UnexpectedReply)) = page {
            lock(&self.lists).insert("the positions of one document", Err(unread));
        }
        let rows = self.record_page(list_name(kind), page?);
        let of_document = rows.complete_rows()?.iter().filter(|row| row.document == Some(id));
        let positions: Vec<PositionWithAccount> = of_document.map(|row| with_account(row, chart)).collect();
        if positions.is_empty() && !rows.rows.is_empty() { Err(UnreadReason::UnexpectedReply) } else { Ok(positions) }
    }
}
