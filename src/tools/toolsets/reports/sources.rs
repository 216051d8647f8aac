//! Reads what a view of the journal is made from, and has `books` post it.

use std::sync::Arc;

use crate::books::reports::journal::{BankActivity, Journal, JournalInputs, JournalView};
use crate::books::reports::{Ledger, Parties, PaymentLog, Remarks, vat};
use crate::books::{Asset, Company, Day, Period};
use crate::error::Result;
use crate::tools::framework::report_cache::{Fetched, ReportCache};

/// Each part is empty unless the view looks at it.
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
    pub async fn read(shelf: &ReportCache, view: JournalView, period: Period) -> Result<Self> {
        let has_bank = view == JournalView::Payments;
        let ledger_and_parties = async {
            let ledger = shelf.ledger().await?;
            let needs_parties = matches!(view, JournalView::Vat(_)) && vat::needs_parties(ledger.value());
            Ok((ledger, read_if(needs_parties, shelf.parties()).await?))
        };
        let ((ledger, parties), company, payments, bank, assets) = tokio::try_join!(
            ledger_and_parties,
            shelf.company(),
            read_if(!matches!(view, JournalView::Documents(..)), shelf.payments()),
            read_if(has_bank, shelf.bank(period)),
            read_if(has_bank, shelf.assets()),
        )?;
        Ok(Self { company, ledger, payments, parties, bank, assets })
    }

    pub fn parties(&self) -> &Parties {
        self.parties.value()
    }

    pub fn bank(&self) -> &BankActivity {
        self.bank.value()
    }

    /// Reads the positions that it needs. Whatever could not be read ends up in `remarks`.
    pub async fn journal(
        &self,
        shelf: &ReportCache,
        view: JournalView,
        period: Period,
        remarks: &mut Remarks,
    ) -> Result<Journal<'_>> {
        let sources = JournalInputs {
            company: &self.company,
            ledger: self.ledger.noting(remarks),
            payments: self.payments.noting(remarks),
            parties: self.parties.noting(remarks),
            bank: self.bank.noting(remarks),
            assets: self.assets.noting(remarks),
            today: Day::today(),
        };
        let selection = sources.select(view, period, remarks);
        let positions = shelf.positions(sources.ledger, selection.wanted_positions()).await?;
        Ok(selection.post(&positions, remarks))
    }
}
