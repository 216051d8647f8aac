//! Reading for the self-test, which has few requests and spends them in the order of their worth.
//!
//! The lists come first, since every check needs them. The comparison with the VAT return comes
//! next, and leaves enough for the checks that cost a request or two.

mod lists;
mod positions;
mod trials;

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use tokio::time::{Instant, timeout_at};

use super::client::Reader;
use super::listing::{Dates, PAGE};
use super::request::Request;
use super::wire::{BankAccountRow, ContactRow, FiledReturnRow, FixedIdRow, TransactionRow};
use crate::books::reports::{Ledger, Parties, vat};
use crate::books::self_test::{
    self, Evidence, ListFacts, ListRows, PaymentLogExcerpt, ReadResult, RowCodes, UnreadReason,
};
use crate::books::{
    Company, Day, Document, DocumentKind, Period, RecordRef, Transaction, TransactionId, TransactionStatus,
};
use crate::error::{Error, ErrorKind, Result};
use crate::sync::lock;

/// A list of documents this long takes about seven requests. Of a longer one, only a page is read.
const MAX_DOCUMENTS_OF_A_KIND: usize = 3000;
const MAX_LOG_PAGES: usize = 4;
/// Enough for the recent documents, where the books are too large for the VAT return anyway.
const MAX_LOG_PAGES_FOR_A_SAMPLE: usize = 2;
const MAX_OLDER_DOCUMENTS: usize = 3;
/// Two filters, a balance at two days, and a discount with its positions.
const REQUESTS_FOR_SMALL_CHECKS: usize = 6;

struct Probe {
    sevdesk: Reader,
    deadline: Instant,
    lists: Mutex<BTreeMap<&'static str, ReadResult<ListFacts>>>,
    codes: Mutex<BTreeMap<RecordRef, RowCodes>>,
}

impl From<Error> for UnreadReason {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Aborted => Self::NoRequestsLeft,
            ErrorKind::Auth => Self::NoValidToken,
            ErrorKind::Validation | ErrorKind::NotFound | ErrorKind::Forbidden => Self::Refused,
            ErrorKind::OutputInvalid => Self::UnexpectedReply,
            ErrorKind::Timeout | ErrorKind::Network | ErrorKind::Server | ErrorKind::Internal => Self::NoAnswer,
        }
    }
}

impl Reader {
    /// Sends no more than this reader's limit allows, and waits for nothing beyond `deadline`.
    pub async fn self_test_evidence(&self, deadline: Instant) -> ReadResult<Evidence> {
        let probe = Probe { sevdesk: self.clone(), deadline, lists: Mutex::default(), codes: Mutex::default() };
        let company = probe.in_time(self.company()).await?;
        if company.currency != "EUR" {
            return Err(UnreadReason::NotInEuros);
        }
        // The futures are boxed, as together they would outgrow the stack of a debug build.
        let mut evidence = Box::pin(probe.read_lists(company)).await;
        evidence.codes = std::mem::take(&mut lock(&probe.codes));
        Box::pin(probe.read_position_lists(&mut evidence)).await;
        Box::pin(probe.read_for_vat(&mut evidence)).await;
        Box::pin(probe.try_small_checks(&mut evidence)).await;
        probe.read_further_lists().await;
        evidence.lists = std::mem::take(&mut lock(&probe.lists));
        Ok(evidence)
    }
}

impl Probe {
    async fn in_time<T>(&self, read: impl Future<Output = Result<T>>) -> ReadResult<T> {
        if Instant::now() >= self.deadline {
            return Err(UnreadReason::NoTimeLeft);
        }
        Ok(timeout_at(self.deadline, read).await.map_err(|_| UnreadReason::NoTimeLeft)??)
    }

    /// How many requests can go out before the small checks would lack theirs.
    fn spare_requests(&self) -> usize {
        self.sevdesk.requests_left().saturating_sub(REQUESTS_FOR_SMALL_CHECKS)
    }

    async fn read_lists(&self, company: Company) -> Evidence {
        let today = Day::today();
        let (returns, bank_accounts, mut transactions, countries, units, tax_rules, orders) = tokio::join!(
            self.short_list::<FiledReturnRow>("VatReport"),
            self.short_list::<BankAccountRow>("CheckAccount"),
            self.short_list::<TransactionRow>("CheckAccountTransaction"),
            self.short_list::<FixedIdRow>("StaticCountry"),
            self.short_list::<FixedIdRow>("Unity"),
            self.short_list::<FixedIdRow>("TaxRule"),
            self.documents(DocumentKind::Order, Period::ALL_TIME, PAGE),
        );
        transactions.rows.retain(|transaction| !transaction.deleted);
        let returns =
            ListRows { rows: Vec::from_iter(returns.rows.into_iter().flatten()), completeness: returns.completeness };
        let since = self_test::first_day_to_read(&returns.rows, today);
        let recent = |kind| self.documents(kind, Period { from: Some(since), to: None }, MAX_DOCUMENTS_OF_A_KIND);
        let (invoices, credit_notes, vouchers) = tokio::join!(
            recent(DocumentKind::Invoice),
            recent(DocumentKind::CreditNote),
            recent(DocumentKind::Voucher)
        );
        let whole = BTreeMap::from([
            (DocumentKind::Invoice, invoices.completeness),
            (DocumentKind::CreditNote, credit_notes.completeness),
            (DocumentKind::Voucher, vouchers.completeness),
            (DocumentKind::Order, orders.completeness),
        ]);
        let has_all = invoices.completeness.and(credit_notes.completeness).and(vouchers.completeness).is_ok();
        let mut documents: Vec<Document> =
            [invoices, credit_notes, vouchers].into_iter().flat_map(|own| own.rows).collect();

        let log = self.log(since, if has_all { MAX_LOG_PAGES } else { MAX_LOG_PAGES_FOR_A_SAMPLE }).await;
        let mut private = Err(UnreadReason::TooLong);
        if let (true, Some(filed), Ok(log)) = (has_all, vat::newest_return(&returns.rows), &log) {
            private = self.private_transactions(&transactions).await;
            self.add_older_documents(&mut documents, log, filed.period).await;
        }
        Evidence {
            company,
            today,
            since,
            ledger: Ledger::new(documents, &orders.rows),
            orders: orders.rows,
            completeness: whole,
            returns,
            log,
            bank_accounts,
            transactions,
            private_transactions: private,
            countries,
            units,
            tax_rules,
            parties: Err(UnreadReason::NoRequestsLeft),
            lists: BTreeMap::new(),
            codes: BTreeMap::new(),
            position_lists: BTreeMap::new(),
            positions: BTreeMap::new(),
            positions_unread: None,
            discounts: BTreeMap::new(),
            balances: Vec::new(),
            filters: BTreeMap::new(),
        }
    }

    async fn private_transactions(&self, newest: &ListRows<Transaction>) -> ReadResult<HashSet<TransactionId>> {
        let ids = |rows: &[Transaction]| {
            rows.iter().filter(|row| row.status == TransactionStatus::Private).map(|row| row.id).collect()
        };
        if let Ok(all) = newest.complete_rows() {
            return Ok(ids(all));
        }
        let request = Request::get("/CheckAccountTransaction").param("status", 300);
        let page = self.in_time(self.sevdesk.one_page::<TransactionRow>(&request, Dates::None, 0)).await?;
        if page.is_whole_list() { Ok(ids(&page.rows)) } else { Err(UnreadReason::TooLong) }
    }

    async fn add_older_documents(&self, documents: &mut Vec<Document>, log: &PaymentLogExcerpt, period: Period) {
        let needed = self_test::older_documents_needed(documents, log, period);
        if needed.len() <= MAX_OLDER_DOCUMENTS {
            for (kind, id) in needed {
                documents.extend(self.in_time(self.sevdesk.head(kind, id)).await);
            }
        }
    }

    async fn read_for_vat(&self, evidence: &mut Evidence) {
        // Contacts, their addresses, and the countries.
        const REQUESTS_FOR_PARTIES: usize = 3;
        if evidence.vat_needs_parties()
            && evidence.private_transactions.is_ok()
            && self.spare_requests() >= REQUESTS_FOR_PARTIES
        {
            evidence.parties = self.parties().await;
        }
        let Ok(lacking) = evidence.vat_lacks_positions() else { return };
        // Some of them would decide nothing.
        if lacking.len() <= self.spare_requests() {
            self.read_positions_of(&lacking, evidence).await;
        }
    }

    /// No other check needs these, but tools must be able to read them.
    async fn read_further_lists(&self) {
        if self.sevdesk.requests_left() > 0 {
            let accounts = self.in_time(self.sevdesk.booking_accounts()).await;
            let facts = accounts.map(|accounts| ListFacts { rows: accounts.len(), ..ListFacts::default() });
            lock(&self.lists).insert("ReceiptGuidance", facts);
        }
        if self.sevdesk.requests_left() > 0 {
            self.short_list::<ContactRow>("Contact").await;
        }
    }

    async fn parties(&self) -> ReadResult<Parties> {
        let mut gaps = Vec::new();
        let parties = self.in_time(self.sevdesk.parties(&mut gaps)).await?;
        if gaps.is_empty() { Ok(parties) } else { Err(UnreadReason::Defective) }
    }
}
