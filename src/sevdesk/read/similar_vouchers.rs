//! Finds the vouchers that a new one may repeat or be booked like, with sevDesk's own filters.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;

use crate::books::voucher::known::{self, KnownVouchers};
use crate::books::{Day, Document, DocumentKind, Period, names};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, ListedRows};
use crate::sevdesk::wire::ListedDocument;

/// The latest vouchers of anybody, which show a receipt or a supplier that was entered in other words.
const LATEST_ROWS: usize = 150;
/// The rows that are read for one supplier, and for a part of a number.
const FILTERED_ROWS: usize = 50;

impl Reader {
    /// Those of the same day or number are what a duplicate check rests on, so they are always read anew. The steps of
    /// a batch share the others.
    pub async fn vouchers_like(&self, voucher: &Document) -> Result<KnownVouchers> {
        self.require_euro_books().await?;
        let period = KnownVouchers::period_around(voucher.day, Day::today());
        let all = List::documents(DocumentKind::Voucher).within(period);
        let supplier_word = voucher.party.name.as_deref().map(names::search_word);
        let shared_lists = [
            Some((all.within(period), LATEST_ROWS)),
            voucher.party.id.map(|id| (all.with_contact(Some(id)), FILTERED_ROWS)),
            supplier_word.map(|word| (all.filtered(|request| request.param("supplierName", word)), FILTERED_ROWS)),
        ];
        let shared = self.for_reference_data();
        let (mut pages, same_day, same_number) = tokio::try_join!(
            try_join_all(shared_lists.iter().flatten().map(|(list, limit)| shared.page_of(list, 0, *limit))),
            self.vouchers_of_day(voucher.day),
            self.vouchers_numbered(voucher.number.as_deref(), period),
        )?;
        pages.extend(same_day.into_iter().chain(same_number));

        let mut gaps = Vec::new();
        let rows = pages.into_iter().flat_map(|page| page.into_listing().collect_gaps(&mut gaps));
        let by_id: BTreeMap<_, _> =
            rows.map(|row| (row.document.expand(), row.file_hash)).map(|row| (row.0.id, row)).collect();
        let mut known = KnownVouchers::of(by_id.into_values().filter(|(voucher, _)| period.contains(voucher.day)));
        known.has_gaps |= !gaps.is_empty();
        Ok(known)
    }

    async fn vouchers_of_day(&self, day: Option<Day>) -> Result<Option<ListedRows<ListedDocument>>> {
        let Some(day) = day else { return Ok(None) };
        self.whole_list(&List::documents(DocumentKind::Voucher).within(Period::between(day, day)), None).await.map(Some)
    }

    /// A part of the number finds it however it is punctuated. If too many have that part, the number must do as it is.
    async fn vouchers_numbered(
        &self,
        number: Option<&str>,
        period: Period,
    ) -> Result<Option<ListedRows<ListedDocument>>> {
        let Some(number) = number else { return Ok(None) };
        let numbered = |text| List::numbered(DocumentKind::Voucher, text).within(period);
        if let Some(part) = known::telling_part(number) {
            let with_part = self.page_of(&numbered(part), 0, FILTERED_ROWS).await?;
            if with_part.is_whole {
                return Ok(Some(with_part));
            }
        }
        self.whole_list(&numbered(number), None).await.map(Some)
    }
}
