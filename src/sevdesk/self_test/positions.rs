//! Reading positions: from the list of all of them where sevDesk gives one, and else one document at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::join_all;

use super::Probe;
use super::lists::Tail;
use crate::books::chart::Chart;
use crate::books::reports::{DocumentKey, shares_add_up_to};
use crate::books::self_test::{
    Evidence, PositionListResult, PositionWithAccount, ReadResult, UnreadReason, are_same_positions, shares_of,
};
use crate::books::{Document, DocumentKind};
use crate::sevdesk::listing::Dates;
use crate::sevdesk::read::documents::{field_name, positions_request};
use crate::sevdesk::wire::{PlacedPosition, PositionRow, ProbedRow};
use crate::sync::lock;

/// After the first page.
const MAX_PAGES_OF_A_KIND: usize = 3;

fn list_name(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Invoice => "InvoicePos",
        DocumentKind::CreditNote => "CreditNotePos",
        DocumentKind::Order => "OrderPos",
        DocumentKind::Voucher => "VoucherPos",
    }
}

fn line(row: &PlacedPosition, chart: Chart) -> PositionWithAccount {
    PositionWithAccount { position: row.position.clone(), account: row.account(chart).map(Arc::new) }
}

/// Paging can lose rows, so a document's positions count only if they add up to its head, as in the reports.
fn trusted(
    kind: DocumentKind,
    tail: &Tail<PlacedPosition>,
    evidence: &Evidence,
) -> BTreeMap<DocumentKey, Vec<PositionWithAccount>> {
    let mut by_document = BTreeMap::<DocumentKey, Vec<PositionWithAccount>>::new();
    for row in tail.rows().filter_map(|row| row.read.as_ref().ok()) {
        if let Some(id) = row.document {
            by_document.entry((kind, id)).or_default().push(line(row, evidence.company.chart()));
        }
    }
    by_document
        .retain(|key, lines| evidence.ledger.get(*key).is_some_and(|own| shares_add_up_to(&shares_of(lines), own)));
    by_document
}

impl Probe {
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
        let mut listed = trusted(kind, &tail, evidence);
        for page in 0..MAX_PAGES_OF_A_KIND {
            let lacking = wanted.iter().filter(|key| key.0 == kind && !listed.contains_key(key)).count();
            let is_worth_it = page == 0 || (lacking > 1 && self.spare_requests() > 0);
            if !tail.has_more() || !is_worth_it || self.extend_tail::<PositionRow>(&mut tail).await.is_err() {
                break;
            }
            listed = trusted(kind, &tail, evidence);
        }
        self.close_tail(list_name(kind), tail);
        let newest = evidence.newest_finished().into_iter().map(Document::key).find(|key| listed.contains_key(key));
        let Some(document) = newest else { return Ok(PositionListResult::Useless) };
        let own = match self.positions_of(document, evidence.company.chart()).await {
            // That is a fault of its own, and must not pass for a refusal of the list without a parent.
            Err(UnreadReason::Refused) => return Err(UnreadReason::Defective),
            own => own?,
        };
        let agrees = are_same_positions(&own, &listed[&document]);
        if agrees {
            evidence.positions.extend(listed);
        }
        Ok(PositionListResult::Compared { document, agrees })
    }

    /// Those that are not known yet.
    pub(super) async fn read_positions_of(&self, documents: &[DocumentKey], evidence: &mut Evidence) {
        let unread: Vec<DocumentKey> =
            documents.iter().copied().filter(|key| !evidence.positions.contains_key(key)).collect();
        let chart = evidence.company.chart();
        let answers = join_all(unread.iter().map(|key| self.positions_of(*key, chart))).await;
        for (key, answer) in unread.into_iter().zip(answers) {
            match answer {
                Ok(lines) => drop(evidence.positions.insert(key, lines)),
                Err(unread) => evidence.positions_unread = Some(unread),
            }
        }
    }

    async fn positions_of(&self, (kind, id): DocumentKey, chart: Chart) -> ReadResult<Vec<PositionWithAccount>> {
        let request = positions_request(kind).reference(field_name(kind), kind.object_name(), Some(id));
        let page = self.in_time(self.sevdesk.one_page::<ProbedRow<PositionRow>>(&request, Dates::None, 0)).await;
        if let Err(unread @ (UnreadReason::Refused | UnreadReason::UnexpectedReply)) = page {
            lock(&self.lists).insert("the positions of one document", Err(unread));
        }
        let rows = self.noted_page(list_name(kind), page?);
        let own = rows.complete_rows()?.iter().filter(|row| row.document == Some(id));
        let lines: Vec<PositionWithAccount> = own.map(|row| line(row, chart)).collect();
        if lines.is_empty() && !rows.rows.is_empty() { Err(UnreadReason::UnexpectedReply) } else { Ok(lines) }
    }
}
