//! Reads the evidence for the self-test, which may send only a few requests and so sends the most useful first.
//!
//! The lists come first, since every check needs them. The comparison with the VAT return comes next, and leaves
//! enough requests for the small checks, which need one or two each.

mod evidence_reader;
mod lists;
mod positions;
mod small_checks;

use std::collections::{BTreeMap, HashSet};
use std::sync::Mutex;

use tokio::time::Instant;

use super::client::Reader;
use super::listing::{DateFilter, List, PAGE_SIZE};
use super::request::Request;
use super::wire::{BankAccountRow, ContactRow, FiledReturnRow, FixedIdRow, TransactionRow};
use crate::books::reports::{Ledger, Parties, vat};
use crate::books::self_test::{self, Evidence, ListFacts, ListRows, PaymentLogExcerpt, ReadResult, UnreadReason};
use crate::books::{Company, Day, Document, DocumentKind, Period, Transaction, TransactionId, TransactionStatus};
use crate::sync::lock;
use evidence_reader::EvidenceReader;

/// A list of documents this long takes about seven requests. Of a longer one, only a page is read.
const MAX_DOCUMENTS_OF_A_KIND: usize = 3000;
const MAX_LOG_PAGES: usize = 4;
/// This covers the recent documents. It applies if there are too many documents to compare the VAT return anyway.
const MAX_LOG_PAGES_FOR_A_SAMPLE: usize = 2;
const MAX_OLDER_DOCUMENTS: usize = 3;

impl Reader {
    /// Reads the evidence. It stays within this reader's request limit, and waits for nothing beyond `deadline`.
    pub async fn self_test_evidence(&self, deadline: Instant) -> ReadResult<Evidence> {
        let reader =
            EvidenceReader { sevdesk: self.clone(), deadline, lists: Mutex::default(), codes: Mutex::default() };
        let company = reader.within_deadline(self.company()).await?;
        if company.currency != "EUR" {
            return Err(UnreadReason::NotInEuros);
        }
        // The futures are boxed, as together they would outgrow the stack of a debug build.
        let mut evidence = Box::pin(reader.read_lists(company)).await;
        evidence.codes = std::mem::take(&mut lock(&reader.codes));
        Box::pin(reader.read_position_lists(&mut evidence)).await;
        Box::pin(reader.read_for_vat(&mut evidence)).await;
        Box::pin(reader.try_small_checks(&mut evidence)).await;
        reader.read_further_lists().await;
        evidence.lists = std::mem::take(&mut lock(&reader.lists));
        Ok(evidence)
    }
}

impl EvidenceReader {
    async fn read_lists(&self, company: Company) -> Evidence {
        let today = Day::today();
        let (returns, bank_accounts, mut transactions, countries, units, tax_rules, orders) = tokio::join!(
            self.first_page::<FiledReturnRow>("VatReport"),
            self.first_page::<BankAccountRow>("CheckAccount"),
            self.first_page::<TransactionRow>("CheckAccountTransaction"),
            self.first_page::<FixedIdRow>("StaticCountry"),
            self.first_page::<FixedIdRow>("Unity"),
            self.first_page::<FixedIdRow>("TaxRule"),
            self.documents(DocumentKind::Order, Period::ALL_TIME, PAGE_SIZE),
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
        let completeness = BTreeMap::from([
            (DocumentKind::Invoice, invoices.completeness),
            (DocumentKind::CreditNote, credit_notes.completeness),
            (DocumentKind::Voucher, vouchers.completeness),
            (DocumentKind::Order, orders.completeness),
        ]);
        let has_all_documents = invoices.completeness.and(credit_notes.completeness).and(vouchers.completeness).is_ok();
        let mut documents: Vec<Document> =
            [invoices, credit_notes, vouchers].into_iter().flat_map(|list| list.rows).collect();

        let log =
            self.payment_log(since, if has_all_documents { MAX_LOG_PAGES } else { MAX_LOG_PAGES_FOR_A_SAMPLE }).await;
        let mut private = Err(UnreadReason::TooLong);
        if has_all_documents
            && let Some(filed) = vat::newest_return(&returns.rows)
            && let Ok(log) = &log
        {
            private = self.private_transactions(&transactions).await;
            self.add_older_documents(&mut documents, log, filed.period).await;
        }
        Evidence {
            company,
            today,
            since,
            ledger: Ledger::new(documents, &orders.rows),
            orders: orders.rows,
            completeness,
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
        let page = self.within_deadline(self.sevdesk.one_page::<TransactionRow>(&request, DateFilter::None, 0)).await?;
        if page.is_whole_list() { Ok(ids(&page.rows)) } else { Err(UnreadReason::TooLong) }
    }

    async fn add_older_documents(&self, documents: &mut Vec<Document>, log: &PaymentLogExcerpt, period: Period) {
        let needed = self_test::older_documents_needed(documents, log, period);
        if needed.len() <= MAX_OLDER_DOCUMENTS {
            for (kind, id) in needed {
                documents.extend(self.within_deadline(self.sevdesk.read_document_row(kind, id)).await);
            }
        }
    }

    async fn read_for_vat(&self, evidence: &mut Evidence) {
        // One request each reads the contacts, their addresses and the countries.
        const REQUESTS_FOR_PARTIES: usize = 3;
        if evidence.vat_needs_parties()
            && evidence.private_transactions.is_ok()
            && self.spare_requests() >= REQUESTS_FOR_PARTIES
        {
            evidence.parties = self.parties().await;
        }
        let Ok(lacking) = evidence.vat_lacks_positions() else { return };
        // The comparison needs all of these positions, so none are read unless all can be.
        if lacking.len() <= self.spare_requests() {
            self.read_positions_of(&lacking, evidence).await;
        }
    }

    /// Reads lists that no other check needs, to show that the tools can read them.
    async fn read_further_lists(&self) {
        if self.sevdesk.requests_left() > 0 {
            let accounts = self.within_deadline(self.sevdesk.booking_accounts()).await;
            let facts = accounts.map(|accounts| ListFacts { rows: accounts.len(), ..ListFacts::default() });
            lock(&self.lists).insert("ReceiptGuidance", facts);
        }
        if self.sevdesk.requests_left() > 0 {
            self.first_page::<ContactRow>("Contact").await;
        }
    }

    async fn parties(&self) -> ReadResult<Parties> {
        let (sevdesk, addresses, mut gaps) = (&self.sevdesk, List::addresses(), Vec::new());
        let read =
            async { tokio::try_join!(sevdesk.contacts(), sevdesk.whole_list(&addresses, None), sevdesk.countries()) };
        let (contacts, addresses, countries) = self.within_deadline(read).await?;
        let addresses = addresses.into_listing().collect_gaps(&mut gaps);
        let parties = Parties::new(&contacts.collect_gaps(&mut gaps), addresses, &countries.collect_gaps(&mut gaps));
        if gaps.is_empty() { Ok(parties) } else { Err(UnreadReason::Defective) }
    }
}
