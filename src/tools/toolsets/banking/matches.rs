//! Matches the unassigned transactions to the open documents. Every tool that speaks of them starts here, so that none
//! contradicts another.

use std::collections::{BTreeSet, HashMap};

use crate::books::matching::{self, Candidate, MatchOutcome, OwnCompany, UnassignedTransaction};
use crate::books::paying::fee;
use crate::books::{Document, DocumentKind, FullDocument, Money, Status, Transaction};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::{DocumentQuery, Reader};

/// Both spellings of "Rücklastschrift" hold this.
const PART_OF_RETURN_WORD: &str = "cklast";

pub struct Matches {
    pub transactions: Vec<UnassignedTransaction>,
    pub candidates: Vec<Candidate>,
    /// There is one for each transaction.
    pub outcomes: Vec<MatchOutcome>,
    pub own_company: OwnCompany,
}

impl Matches {
    /// All transactions are matched whatever a caller wants to show, because one outside its period can fit a document
    /// better. An enshrined transaction can pay nothing any more.
    pub async fn read(books: &CopyReader, gaps: &mut Vec<String>) -> Result<Self> {
        let (transactions, candidates, own_company) = tokio::try_join!(
            books.unassigned_transactions(),
            open_documents(books, gaps),
            own_company(books.sevdesk())
        )?;
        let transactions = transactions.retain(|unassigned| !unassigned.transaction.enshrined).collect_gaps(gaps);
        let settled = Box::pin(settled_around_returns(books, &transactions, gaps)).await?;
        let outcomes = matching::reconcile(&transactions, &settled, &candidates, &own_company);
        let mut matches = Self { transactions, candidates, outcomes, own_company };
        if matches.add_skonto_terms(books.sevdesk()).await? {
            matches.outcomes =
                matching::reconcile(&matches.transactions, &settled, &matches.candidates, &matches.own_company);
        }
        matches.add_fee_vouchers(books.sevdesk()).await?;
        Ok(matches)
    }

    pub fn each(&self) -> impl Iterator<Item = (&UnassignedTransaction, &MatchOutcome)> {
        self.transactions.iter().zip(&self.outcomes)
    }

    /// A voucher keeps its terms in a position, so they are read only where a payment falls short. Returns whether any
    /// has some.
    async fn add_skonto_terms(&mut self, sevdesk: &Reader) -> Result<bool> {
        let short = self.outcomes.iter().filter(|outcome| outcome.depends_on_skonto());
        let mut has_terms = false;
        for index in short.flat_map(MatchOutcome::candidate_indexes) {
            let document = &mut self.candidates[index].document;
            if document.kind == DocumentKind::Voucher {
                *document = FullDocument::load(sevdesk, document.clone()).await?.document;
                has_terms |= document.skonto.is_some();
            }
        }
        Ok(has_terms)
    }

    async fn add_fee_vouchers(&mut self, sevdesk: &Reader) -> Result<()> {
        let mut on_bank_charges = BTreeSet::new();
        for index in matching::possible_fee_vouchers(&self.transactions, &self.candidates, &self.outcomes) {
            let positions = sevdesk.positions(DocumentKind::Voucher, self.candidates[index].document.id).await?;
            if fee::is_on_bank_charges(&positions.require_complete()?) {
                on_bank_charges.insert(index);
            }
        }
        matching::add_fee_vouchers(&self.transactions, &self.candidates, &mut self.outcomes, &on_bank_charges);
        Ok(())
    }
}

/// Either half of a returned debit may be booked already. The booked transactions are read only if there is a return.
async fn settled_around_returns(
    books: &CopyReader,
    unassigned: &[UnassignedTransaction],
    gaps: &mut Vec<String>,
) -> Result<Vec<Transaction>> {
    if unassigned.is_empty() {
        return Ok(Vec::new());
    }
    let returns = books.sevdesk().newest_with_purpose(PART_OF_RETURN_WORD).await?.collect_gaps(gaps);
    match matching::period_of_returns(unassigned, &returns) {
        Some(period) => Ok(books.transactions(period, None).await?.collect_gaps(gaps)),
        None => Ok(Vec::new()),
    }
}

async fn open_documents(books: &CopyReader, gaps: &mut Vec<String>) -> Result<Vec<Candidate>> {
    let unpaid = DocumentQuery::unpaid();
    let with_drafts =
        DocumentQuery { statuses: [&unpaid.statuses[..], &[Status::Draft]].concat(), ..DocumentQuery::default() };
    let (invoices, credit_notes, vouchers, contacts) = tokio::try_join!(
        books.documents(DocumentKind::Invoice, &unpaid),
        books.documents(DocumentKind::CreditNote, &unpaid),
        books.documents(DocumentKind::Voucher, &with_drafts),
        books.contacts(|contact| Some((contact.id, contact.iban.clone()?))),
    )?;
    let ibans: HashMap<_, _> = contacts.rows.into_iter().collect();
    let documents = [invoices, credit_notes, vouchers].into_iter().flat_map(|listing| listing.collect_gaps(gaps));
    let with_iban =
        |document: Document| Candidate { iban: document.party.id.and_then(|id| ibans.get(&id).cloned()), document };
    Ok(documents.filter(|document| document.payable_amount() > Money::ZERO).map(with_iban).collect())
}

pub async fn own_company(sevdesk: &Reader) -> Result<OwnCompany> {
    let ibans = sevdesk.bank_accounts().await?.rows.into_iter().filter_map(|account| account.iban).collect();
    Ok(OwnCompany { name: sevdesk.cached_company().await?.name.clone(), ibans })
}
