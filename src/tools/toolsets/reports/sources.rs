//! Reads the data that a view of the journal needs, and has `books` turn it into postings.

use crate::books::reports::journal::{BankActivity, Journal, JournalInputs, JournalView};
use crate::books::reports::{Ledger, Parties, Remarks, vat};
use crate::books::{Asset, Company, Day, Period};
use crate::copy::{CopyReader, JournalRecords};
use crate::error::Result;
use crate::sevdesk::unless_failed;

/// The data for one view of the journal. A field is empty unless that view needs it.
pub struct JournalSources {
    pub company: Company,
    pub parties: Parties,
    pub bank: BankActivity,
    records: JournalRecords,
    assets: Vec<Asset>,
}

async fn bank_and_assets(
    books: &CopyReader,
    period: Period,
    gaps: &mut Vec<String>,
) -> Result<(BankActivity, Vec<Asset>)> {
    let assets = async { unless_failed(books.sevdesk().assets().await) };
    let (bank, assets) = tokio::try_join!(books.bank(period, gaps), assets)?;
    if assets.is_none() {
        gaps.push("sevDesk's asset register could not be read, so `euer` lacks its depreciation.".to_owned());
    }
    Ok((bank, assets.map(|assets| assets.collect_gaps(gaps)).unwrap_or_default()))
}

impl JournalSources {
    pub async fn read(books: &CopyReader, view: JournalView, period: Period) -> Result<Self> {
        let sources = Self::read_once(books, view, period).await?;
        if matches!(view, JournalView::Documents(..)) || !books.catch_up_with_payments().await? {
            return Ok(sources);
        }
        drop(sources);
        Self::read_once(books, view, period).await
    }

    async fn read_once(books: &CopyReader, view: JournalView, period: Period) -> Result<Self> {
        let mut gaps = Vec::new();
        let records_and_parties = async {
            let mut records = books.journal_records(view, period).await?;
            let needs_parties = matches!(view, JournalView::Vat(_)) && vat::needs_parties(&records.ledger);
            let parties = if needs_parties { books.parties(&mut records.gaps).await? } else { Parties::default() };
            Ok((records, parties))
        };
        let bank = async {
            if view == JournalView::Payments {
                bank_and_assets(books, period, &mut gaps).await
            } else {
                Ok(Default::default())
            }
        };
        let ((mut records, parties), company, (bank, assets)) =
            tokio::try_join!(records_and_parties, books.sevdesk().company(), bank)?;
        records.gaps.extend(gaps);
        Ok(Self { company, parties, bank, records, assets })
    }

    pub fn ledger(&self) -> &Ledger {
        &self.records.ledger
    }

    /// Reads the positions that the view needs, and builds the journal. Whatever could not be read ends up in
    /// `remarks`.
    pub async fn journal(
        &self,
        books: &CopyReader,
        view: JournalView,
        period: Period,
        remarks: &mut Remarks,
    ) -> Result<Journal<'_>> {
        remarks.gaps.extend_from_slice(&self.records.gaps);
        let sources = JournalInputs {
            company: &self.company,
            ledger: &self.records.ledger,
            payments: &self.records.payments,
            parties: &self.parties,
            bank: &self.bank,
            assets: &self.assets,
            today: Day::today(),
        };
        let selection = sources.select(view, period, remarks);
        let positions = books.positions(selection.wanted_positions()).await?;
        Ok(selection.post(&positions, remarks))
    }
}
