//! Reads what a view of the journal is made from, and has `books` post it.

use std::sync::Arc;

use crate::books::reports::journal::{Bank, Journal, Sources, View};
use crate::books::reports::{Ledger, Parties, Payments, Remarks, vat};
use crate::books::{Asset, Company, Day, Period};
use crate::error::Result;
use crate::tools::framework::report_cache::{Part, Shelf};

/// Each part is empty unless the view looks at it.
pub struct ReadSources {
    pub company: Arc<Company>,
    ledger: Arc<Part<Ledger>>,
    payments: Arc<Part<Payments>>,
    parties: Arc<Part<Parties>>,
    bank: Arc<Part<Bank>>,
    assets: Arc<Part<Vec<Asset>>>,
}

async fn read_if<T: Default>(needed: bool, read: impl Future<Output = Result<Arc<Part<T>>>>) -> Result<Arc<Part<T>>> {
    if needed { read.await } else { Ok(Arc::new(Part::new(T::default(), Vec::new()))) }
}

impl ReadSources {
    pub async fn read(shelf: &Shelf, view: View, period: Period) -> Result<Self> {
        let has_bank = view == View::Payments;
        let ledger_and_parties = async {
            let ledger = shelf.ledger().await?;
            let needs_parties = matches!(view, View::Vat(_)) && vat::needs_parties(ledger.value());
            Ok((ledger, read_if(needs_parties, shelf.parties()).await?))
        };
        let ((ledger, parties), company, payments, bank, assets) = tokio::try_join!(
            ledger_and_parties,
            shelf.company(),
            read_if(!matches!(view, View::Documents(..)), shelf.payments()),
            read_if(has_bank, shelf.bank(period)),
            read_if(has_bank, shelf.assets()),
        )?;
        Ok(Self { company, ledger, payments, parties, bank, assets })
    }

    pub fn parties(&self) -> &Parties {
        self.parties.value()
    }

    pub fn bank(&self) -> &Bank {
        self.bank.value()
    }

    /// Reads the positions that it needs. Whatever could not be read ends up in `remarks`.
    pub async fn journal(
        &self,
        shelf: &Shelf,
        view: View,
        period: Period,
        remarks: &mut Remarks,
    ) -> Result<Journal<'_>> {
        let sources = Sources {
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
