//! Finds the vouchers that a new one may repeat or be booked like, with sevDesk's own filters.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;

use crate::books::voucher::known::{self, KnownVouchers};
use crate::books::{Day, Document, DocumentKind, Party, Period, names};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, ListedRows};
use crate::sevdesk::wire::ListedDocument;

/// The latest vouchers of anybody, which show a receipt or a supplier that was entered in other words.
const LATEST_ROWS: usize = 150;
/// The rows that are read for one supplier, and for a part of a number.
const FILTERED_ROWS: usize = 100;

type Pages = Vec<ListedRows<ListedDocument>>;

/// Narrows a list to the supplier's contact, and to its name. A voucher may have either.
fn of_supplier(list: &List<ListedDocument>, supplier: &Party) -> Vec<List<ListedDocument>> {
    let word = supplier.name.as_deref().map(names::search_word);
    let by_name = word.map(|word| list.filtered(|request| request.param("supplierName", word)));
    supplier.id.map(|id| list.with_contact(Some(id))).into_iter().chain(by_name).collect()
}

impl Reader {
    /// Those of the same day or number are what a duplicate check rests on, so they are always read anew. The others
    /// count as reference data.
    pub async fn vouchers_like(&self, voucher: &Document) -> Result<KnownVouchers> {
        self.require_euro_books().await?;
        let period = KnownVouchers::period_around(voucher.day, Day::today());
        let (all, shared) = (List::documents(DocumentKind::Voucher).within(period), self.for_reference_data());
        let (latest, of_supplier, same_day, same_number) = tokio::try_join!(
            shared.page_of(&all, 0, LATEST_ROWS),
            shared.first_pages(of_supplier(&all, &voucher.party)),
            self.vouchers_of_day(voucher.day),
            self.vouchers_numbered(voucher, period),
        )?;

        // Of two rows for one voucher, the later is the fresher and stays.
        let (pages, mut gaps) =
            ([latest].into_iter().chain(of_supplier).chain(same_day).chain(same_number), Vec::new());
        let rows = pages.flat_map(|page| page.into_listing().collect_gaps(&mut gaps));
        let by_id: BTreeMap<_, _> =
            rows.map(|row| (row.document.expand(), row.file_hash)).map(|row| (row.0.id, row)).collect();
        let mut known = KnownVouchers::of(by_id.into_values().filter(|(voucher, _)| period.contains(voucher.day)));
        known.has_gaps |= !gaps.is_empty();
        Ok(known)
    }

    async fn first_pages(&self, lists: Vec<List<ListedDocument>>) -> Result<Pages> {
        try_join_all(lists.iter().map(|list| self.page_of(list, 0, FILTERED_ROWS))).await
    }

    async fn vouchers_of_day(&self, day: Option<Day>) -> Result<Option<ListedRows<ListedDocument>>> {
        let Some(day) = day else { return Ok(None) };
        self.whole_list(&List::documents(DocumentKind::Voucher).within(Period::between(day, day)), None).await.map(Some)
    }

    /// A part of the number finds it in most spellings. If too many vouchers have that part, it is looked for among the
    /// supplier's, and the number as it is typed among all.
    async fn vouchers_numbered(&self, voucher: &Document, period: Period) -> Result<Pages> {
        let Some(number) = &voucher.number else { return Ok(Vec::new()) };
        let numbered = |text| List::numbered(DocumentKind::Voucher, text).within(period);
        let (with_part, as_typed) = (numbered(known::telling_part(number)), numbered(number));
        let first = self.page_of(&with_part, 0, FILTERED_ROWS).await?;
        if first.is_whole {
            return Ok(vec![first]);
        }
        let (of_supplier, as_typed) = tokio::try_join!(
            self.first_pages(of_supplier(&with_part, &voucher.party)),
            self.whole_list(&as_typed, None)
        )?;
        Ok(of_supplier.into_iter().chain([first, as_typed]).collect())
    }
}
