//! Answers questions about documents, from the copy or, where that takes less reading, with sevDesk's own filters.

use std::collections::HashSet;

use super::CopyReader;
use super::ranked::{Ranked, first_ids};
use crate::books::voucher::known::KnownVouchers;
use crate::books::{Day, Document, DocumentKind, DocumentType, Period, Status, add_paid_amounts};
use crate::copy::records::Need;
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Listing, codes_of_documents, note_unknown_codes};

/// The copy holds a list from some day until today. So a period is read by itself if more time has passed since its end
/// than it is long, and than this.
const MAX_DAYS_READ_UNASKED: i32 = 92;

pub(super) fn is_long_past(period: Period) -> bool {
    let (Some(from), Some(to)) = (period.from, period.to) else { return false };
    Day::today().days_since(to) > to.days_since(from).max(MAX_DAYS_READ_UNASKED)
}

impl CopyReader {
    /// Like `Reader::documents`, but without the documents' printed texts.
    pub async fn documents(&self, kind: DocumentKind, query: &DocumentQuery) -> Result<Listing<Document>> {
        let Ranked { rows, gaps, .. } = self.ranked_documents(kind, query, |_| Some(()), usize::MAX).await?;
        Ok(Listing { rows, gaps })
    }

    /// Returns the newest `wanted` documents, and reads no others unless the copy has them already.
    pub async fn newest_documents(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
        wanted: usize,
    ) -> Result<Ranked<Document>> {
        if !self.records().has(Need::Documents(kind, query.period.from))
            && let Some(newest) = self.recent.newest_documents(kind, query, wanted).await?
        {
            let Listing { rows, gaps } = self.completed(Listing { rows: newest.rows, gaps: Vec::new() }).await?;
            return Ok(Ranked { rows, total: newest.total, gaps });
        }
        self.ranked_documents(kind, query, |document| Some(document.newest_first()), wanted).await
    }

    /// `rank` returns `None` for a document that is not wanted. It sees each as its own row describes it.
    pub async fn ranked_documents<Rank: Ord>(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
        rank: impl Fn(&Document) -> Option<Rank>,
        wanted: usize,
    ) -> Result<Ranked<Document>> {
        let Some(needs) = self.needs_of(kind, query) else {
            let Listing { rows, gaps } = self.uncached.documents(kind, query).await?;
            let mut ranked: Vec<_> = rows.into_iter().filter_map(|row| Some((rank(&row)?, row))).collect();
            ranked.sort_by(|one, other| one.0.cmp(&other.0));
            return Ok(Ranked {
                total: ranked.len(),
                rows: ranked.into_iter().take(wanted).map(|(_, row)| row).collect(),
                gaps,
            });
        };
        let cancelled = self.cancelled_if_asked_about(kind, query).await?;
        let hold = self.hold(&needs).await?;
        let (listing, total) = self.rank_held(kind, query, &cancelled, rank, wanted);
        drop(hold);
        let Listing { rows, mut gaps } = self.completed(listing).await?;
        let mut said = HashSet::new();
        gaps.retain(|gap| said.insert(gap.clone()));
        Ok(Ranked { rows, total, gaps })
    }

    /// Returns the first rows, and how many match in all.
    fn rank_held<Rank: Ord>(
        &self,
        kind: DocumentKind,
        query: &DocumentQuery,
        cancelled: &HashSet<u64>,
        rank: impl Fn(&Document) -> Option<Rank>,
        wanted: usize,
    ) -> (Listing<Document>, usize) {
        let (table, codes) = (self.records().documents(kind).table(), codes_of_documents(kind, &query.statuses));
        let (mut ranked, mut unknown) =
            (Vec::new(), Listing { rows: Vec::new(), gaps: table.gaps_among(query.period, &codes) });
        for (id, row) in table.rows().filter(|(_, row)| query.period.contains(row.day)) {
            let Ok(listed) = &row.record else { continue };
            let has_other_status = !query.statuses.is_empty() && !codes.contains(&row.status_code);
            if has_other_status && listed.document.status() != Status::Unknown {
                continue;
            }
            let mut document = listed.document.expand();
            if document.may_be_cancelled() && cancelled.contains(&id) {
                document.status = Status::Cancelled;
            }
            if query.matches(&document) {
                ranked.extend(rank(&document).map(|rank| (rank, id)));
            }
            if document.has_unknown_code() {
                unknown.rows.push(document);
            }
        }
        note_unknown_codes(&mut unknown);
        let (ids, total) = first_ids(ranked, wanted);
        let rows = ids.into_iter().filter_map(|id| Some(table.record(id)?.document.expand())).collect();
        (Listing { rows, gaps: unknown.gaps }, total)
    }

    /// What the copy must hold to answer the query, or `None` if sevDesk's filters answer it with less.
    fn needs_of(&self, kind: DocumentKind, query: &DocumentQuery) -> Option<Vec<Need>> {
        let is_hidden_type = matches!(query.r#type, Some(DocumentType::Reminder | DocumentType::Template));
        if kind == DocumentKind::Invoice && is_hidden_type {
            return None;
        }
        let of_period = Need::Documents(kind, query.period.from);
        if self.records().has(of_period) {
            return Some(vec![of_period]);
        }
        let is_unsettled = |status: &Status| status.is_unpaid() || *status == Status::Draft;
        if kind != DocumentKind::Order && !query.statuses.is_empty() && query.statuses.iter().all(is_unsettled) {
            let codes = codes_of_documents(kind, &query.statuses);
            let needs: Vec<Need> = codes.into_iter().map(|code| Need::DocumentsWithStatus(kind, code)).collect();
            let has_all = needs.iter().all(|need| self.records().has(*need));
            return (has_all || query.contact.is_none()).then_some(needs);
        }
        let is_common_type = matches!(query.r#type, None | Some(DocumentType::Invoice | DocumentType::Expense));
        let is_narrow = query.contact.is_some() || !is_common_type || is_long_past(query.period);
        (!is_narrow).then(|| vec![of_period])
    }

    /// The ids of the cancelled invoices, if the query has to tell them from the paid ones.
    async fn cancelled_if_asked_about(&self, kind: DocumentKind, query: &DocumentQuery) -> Result<HashSet<u64>> {
        let is_settled = |status: &Status| matches!(status, Status::Paid | Status::Cancelled);
        if kind != DocumentKind::Invoice || !query.statuses.iter().any(is_settled) {
            return Ok(HashSet::new());
        }
        let query = DocumentQuery { r#type: Some(DocumentType::Cancellation), ..DocumentQuery::default() };
        let cancellations = self.recent.documents(kind, &query).await?.rows;
        Ok(cancellations.iter().filter_map(|cancellation| Some(cancellation.origin?.1.0)).collect())
    }

    /// Adds what the documents' own rows do not say.
    pub async fn completed(&self, mut listing: Listing<Document>) -> Result<Listing<Document>> {
        if listing.rows.iter().any(Document::lacks_paid_amount) {
            let _hold = self.hold(&[Need::Payments(None)]).await?;
            let log = self.records().payments.table();
            add_paid_amounts(&mut listing.rows, log.records());
            listing.gaps.extend(log.gaps_among(Period::ALL_TIME, &[]));
        }
        self.recent.link_related(&mut listing).await?;
        note_unknown_codes(&mut listing);
        Ok(listing)
    }

    pub async fn vouchers_around(&self, day: Option<Day>) -> Result<KnownVouchers> {
        let period = KnownVouchers::period_around(day, Day::today());
        let _hold = self.hold(&[Need::Documents(DocumentKind::Voucher, period.from)]).await?;
        let table = self.records().documents(DocumentKind::Voucher).table();
        let in_period = table.rows().filter(|(_, row)| period.contains(row.day));
        let vouchers = in_period.filter_map(|(_, row)| row.record.as_ref().ok());
        let mut known = KnownVouchers::of(vouchers.map(|listed| (listed.document.expand(), listed.file_hash.clone())));
        known.has_gaps |= !table.gaps_among(period, &[]).is_empty();
        Ok(known)
    }
}
