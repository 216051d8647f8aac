//! Reads the data that a view of the journal needs, and has `books` turn it into postings.

use std::sync::Arc;

use crate::books::reports::journal::{BankActivity, Journal, JournalInputs, JournalView};
use crate::books::reports::{Ledger, Parties, PaymentLog, Remarks, vat};
use crate::books::{Asset, Company, Day, Period};
use crate::error::Result;
use crate::tools::framework::report_cache::{Fetched, ReportCache};

/// The data for one view of the journal. A field is empty unless that view needs it.
pub struct JournalSources {
    pub company: Arc<Company>,
    ledger: Arc<Fetched<Ledger>>,
    payments: Arc<Fetched<PaymentLog>>,
    parties: Arc<Fetched<Parties>>,
    bank: Arc<Fetched<BankActivity>>,
    assets: Arc<Fetched<Vec<Asset>>>,
}

async fn read_if<T: Default>(
    needed: bool,
    read: impl Future<Output = Result<Arc<Fetched<T>>>>,
) -> Result<Arc<Fetched<T>>> {
    if needed { read.await } else { Ok(Arc::new(Fetched::new(T::default(), Vec::new()))) }
}

impl JournalSources {
    pub async fn read(cache: &ReportCache, view: JournalView, period: Period) -> Result<Self> {
        let has_bank = view == JournalView::Payments;
        let ledger_and_parties = async {
            let ledger = cache.ledger().await?;
            let needs_parties = matches!(view, JournalView::Vat(_)) && vat::needs_parties(ledger.value());
            Ok((ledger, read_if(needs_parties, cache.parties()).await?))
        };
        let ((ledger, parties), company, payments, bank, assets) = tokio::try_join!(
            ledger_and_parties,
            cache.company(),
            read_if(!matches!(view, JournalView::Documents(..)), cache.payments()),
            read_if(has_bank, cache.bank(period)),
            read_if(has_bank, cache.assets()),
        )?;
        Ok(Self { company, ledger, payments, parties, bank, assets })
    }

    pub fn parties(&self) -> &Parties {
        self.parties.value()
    }

    pub fn bank(&self) -> &BankActivity {
        self.bank.value()
    }

    /// Reads the positions that the view needs, and builds the journal. Whatever could not be read ends up in
    /// `remarks`.
    pub async fn journal(
        &self,
        cache: &ReportCache,
        view: JournalView,
        period: Period,
        remarks: &mut Remarks,
    ) -> Result<Journal<'_>> {
        let sources = JournalInputs {
            company: &self.company,
            ledger: self.ledger.noting_gaps(remarks),
            payments: self.payments.noting_gaps(remarks),
            parties: self.parties.noting_gaps(remarks),
            bank: self.bank.noting_gaps(remarks),
            assets: self.assets.noting_gaps(remarks),
            today: Day::today(),
        };
        let selection = sources.select(view, period, remarks);
        let positions = cache.positions(sources.ledger, selection.wanted_positions()).await?;
        Ok(selection.post(&positions, remarks))
    }
}
