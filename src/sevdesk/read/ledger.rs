//! Reads the data for the reports, in as few requests as sevDesk allows.

use super::documents::{DocumentQuery, note_unknown_codes};
use super::shares::KnownAccounts;
use crate::books::reports::journal::BankActivity;
use crate::books::reports::vat::FiledReturn;
use crate::books::reports::{Ledger, Parties, PaymentLog};
use crate::books::{Asset, Document, DocumentKind, DocumentType, Period, TransactionStatus, system_one};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{AssetRow, FiledReturnRow, TaxSetRow};

impl Reader {
    /// Reads the invoices, credit notes and vouchers of all time, because a service, a payment or a cancellation can
    /// be any time away from the date of its document.
    pub async fn ledger(&self, gaps: &mut Vec<String>) -> Result<Ledger> {
        self.require_euro_books().await?;
        let all = DocumentQuery::default();
        let (invoices, credit_notes, vouchers) = tokio::try_join!(
            self.read_document_rows(DocumentKind::Invoice, &all),
            self.read_document_rows(DocumentKind::CreditNote, &all),
            self.read_document_rows(DocumentKind::Voucher, &all),
        )?;
        let mut listing = Listing { rows: invoices.collect_gaps(gaps), gaps: Vec::new() };
        listing.rows.extend(credit_notes.collect_gaps(gaps).into_iter().chain(vouchers.collect_gaps(gaps)));
        note_unknown_codes(&mut listing);
        let mut documents: Vec<Document> = listing.collect_gaps(gaps);
        self.translate_system_one(&mut documents, gaps).await?;

        // The gaps of this list are dropped, because a missing order shows up as a doubt on its final invoice.
        let has_final = documents.iter().any(|document| document.r#type == DocumentType::Final);
        let orders =
            if has_final { self.read_document_rows(DocumentKind::Order, &all).await?.rows } else { Vec::new() };
        Ok(Ledger::new(documents, &orders))
    }

    /// Gives documents of bookkeeping system 1.0 the type and the tax rule that they would have today.
    async fn translate_system_one(&self, documents: &mut [Document], gaps: &mut Vec<String>) -> Result<()> {
        let accounts = KnownAccounts::default();
        for note in documents.iter_mut() {
            let Some(id) = note.accounting_type else { continue };
            let account = self.accounting_type(id, &accounts).await?;
            if !account.is_some_and(|account| system_one::apply_account_class(note, account.class)) {
                let reference = note.reference();
                gaps.push(format!("{reference}: Its booking account is no known income or cost. It lowers revenue."));
            }
        }
        if documents.iter().any(|document| document.tax_set.is_some()) {
            let sets = self.list::<TaxSetRow>(Request::get("/TaxSet")).await?.collect_gaps(gaps);
            for document in documents {
                system_one::apply_tax_set(document, &sets);
            }
        }
        Ok(())
    }

    pub async fn payments_by_document(&self, gaps: &mut Vec<String>) -> Result<PaymentLog> {
        let (log, private) = tokio::try_join!(
            self.payments(None),
            self.transactions(Period::ALL_TIME, None, Some(TransactionStatus::Private))
        )?;
        let private = private.collect_gaps(gaps).iter().map(|transaction| transaction.id).collect();
        Ok(PaymentLog::new(log.collect_gaps(gaps), &private))
    }

    pub async fn parties(&self, gaps: &mut Vec<String>) -> Result<Parties> {
        let (contacts, addresses, countries) =
            tokio::try_join!(self.contacts(), self.all_addresses(), self.countries())?;
        Ok(Parties::new(&contacts.collect_gaps(gaps), addresses.collect_gaps(gaps), &countries.collect_gaps(gaps)))
    }

    pub async fn bank(&self, period: Period, gaps: &mut Vec<String>) -> Result<BankActivity> {
        let (transactions, accounts) = tokio::try_join!(self.transactions(period, None, None), self.bank_accounts())?;
        Ok(BankActivity::new(transactions.collect_gaps(gaps), accounts.collect_gaps(gaps)))
    }

    pub async fn assets(&self) -> Result<Listing<Asset>> {
        self.list::<AssetRow>(Request::get("/Asset").param("embed", "accountDatev,accountingType")).await
    }

    /// The VAT returns that were sent to the tax office, without test filings.
    pub async fn filed_returns(&self) -> Result<Listing<FiledReturn>> {
        let Listing { rows, gaps } = self.list::<FiledReturnRow>(Request::get("/VatReport")).await?;
        Ok(Listing { rows: rows.into_iter().flatten().collect(), gaps })
    }
}
