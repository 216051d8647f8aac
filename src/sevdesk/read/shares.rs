//! Reads how the amounts of documents divide over tax rates and booking accounts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

use super::documents::{field_name, positions_request};
use crate::books::chart::{Chart, ChartAccount};
use crate::books::reports::{DocumentShare, merge_shares};
use crate::books::{DocumentId, DocumentKind, ReferenceId};
use crate::error::{Error, ErrorKind, OrAbsent, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{DateFilter, List};
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{AccountRow, PositionInDocument, PositionRow};
use crate::sync::lock;

type AccountLookup = OnceCell<Option<Arc<ChartAccount>>>;

/// The booking accounts that positions have named, so that each is stored once and requested once.
#[derive(Default)]
pub struct KnownAccounts {
    all: Mutex<HashSet<Arc<ChartAccount>>>,
    accounting_types: Mutex<HashMap<ReferenceId, Arc<AccountLookup>>>,
}

/// A share whose account may still have to be looked up, because a position of system 1.0 may name it only by id.
struct UnresolvedShare {
    share: DocumentShare,
    accounting_type: Option<ReferenceId>,
}

impl KnownAccounts {
    fn intern(&self, account: ChartAccount) -> Arc<ChartAccount> {
        let mut all = lock(&self.all);
        let known = all.get(&account).cloned().unwrap_or_else(|| Arc::new(account));
        all.insert(Arc::clone(&known));
        known
    }

    fn share_of(&self, row: PositionInDocument, chart: Chart) -> UnresolvedShare {
        let account = row.account(chart).map(|account| self.intern(account));
        let accounting_type = row.accounting_type.as_ref().and_then(AccountRow::reference_id);
        UnresolvedShare { share: DocumentShare::of(row.position, account), accounting_type }
    }
}

/// The list of the positions of all documents of a kind. Nobody has confirmed that sevDesk gives it.
#[derive(Debug, Clone, Copy)]
pub struct PositionList {
    pub rows: usize,
    /// The document of its first row, from which its order can be told.
    pub first: Option<DocumentId>,
}

impl Reader {
    /// Returns `None` if sevDesk refuses the list, or does not say how long it is. A passing fault is an error.
    /// `example` is any document of this kind.
    pub async fn position_list(&self, kind: DocumentKind, example: DocumentId) -> Result<Option<PositionList>> {
        let list = List::of::<PositionRow>(positions_request(kind), DateFilter::None);
        let is_internal_error = |error: &Error| error.http_status == Some(500);
        let mut first = self.page_of(&list, 0, 1).await;
        // sevDesk answers a bad request with HTTP 500 too. It is taken for that if it lasts while other requests work.
        if first.as_ref().is_err_and(is_internal_error) {
            self.positions(kind, example).await?;
            first = self.page_of(&list, 0, 1).await;
        }
        match first {
            Ok(page) => {
                let first = page.rows.first().and_then(|row| row.record.as_ref().ok()?.document);
                Ok(page.total.map(|rows| PositionList { rows, first }))
            }
            Err(error) if is_internal_error(&error) => Ok(None),
            Err(Error { kind: ErrorKind::Validation | ErrorKind::NotFound | ErrorKind::Forbidden, .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Reads the shares in these rows of the `PositionList`. Paging can lose rows, so the caller may use a document's
    /// shares only if they add up to its totals.
    pub async fn shares_in_bulk(
        &self,
        kind: DocumentKind,
        rows: Range<usize>,
        accounts: &KnownAccounts,
    ) -> Result<HashMap<DocumentId, Vec<DocumentShare>>> {
        let chart = self.cached_company().await?.chart();
        let mut read = HashMap::<_, Vec<UnresolvedShare>>::new();
        let add = |row: PositionInDocument| {
            if let Some(id) = row.document {
                read.entry(id).or_insert_with(|| Vec::with_capacity(1)).push(accounts.share_of(row, chart));
            }
        };
        self.page_through_once::<PositionRow>(&positions_request(kind), rows, add).await?;
        let mut by_document = HashMap::with_capacity(read.len());
        for (id, shares) in read {
            by_document.insert(id, self.with_accounts(shares, accounts).await?);
        }
        Ok(by_document)
    }

    /// Reads the shares of one document. Returns `None` if one of its positions is missing or unreadable.
    pub async fn shares(
        &self,
        kind: DocumentKind,
        id: DocumentId,
        accounts: &KnownAccounts,
    ) -> Result<Option<Vec<DocumentShare>>> {
        let chart = self.cached_company().await?.chart();
        let request = positions_request(kind).reference(field_name(kind), kind.object_name(), Some(id));
        let listing = self.list::<PositionRow>(request).await?.retain(|row| row.document == Some(id));
        let Ok(rows) = listing.require_complete() else { return Ok(None) };
        let shares = rows.into_iter().map(|row| accounts.share_of(row, chart)).collect();
        Ok(Some(self.with_accounts(shares, accounts).await?))
    }

    async fn with_accounts(&self, read: Vec<UnresolvedShare>, accounts: &KnownAccounts) -> Result<Vec<DocumentShare>> {
        let mut shares = Vec::with_capacity(read.len());
        for UnresolvedShare { mut share, accounting_type } in read {
            if let (None, Some(id)) = (&share.account, accounting_type) {
                share.account = self.accounting_type(id, accounts).await?;
            }
            shares.push(share);
        }
        Ok(merge_shares(shares))
    }

    /// Looks up a booking account of system 1.0. Returns `None` if sevDesk does not know it, or gives it no number.
    pub(in crate::sevdesk) async fn accounting_type(
        &self,
        id: ReferenceId,
        accounts: &KnownAccounts,
    ) -> Result<Option<Arc<ChartAccount>>> {
        let read = || async {
            let chart = self.cached_company().await?.chart();
            let missing = || Error::not_found("sevDesk does not know this booking account.");
            let row = self.read_one::<AccountRow>(Request::get(format!("/AccountingType/{id}")), missing).await;
            Ok(row.or_absent()?.and_then(|row| row.account(chart)).map(Arc::new))
        };
        let cell = Arc::clone(lock(&accounts.accounting_types).entry(id).or_default());
        cell.get_or_try_init(read).await.cloned()
    }
}
