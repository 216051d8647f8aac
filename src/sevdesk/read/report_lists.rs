//! Reads the short lists that only reports need.

use super::shares::KnownAccounts;
use crate::books::reports::vat::FiledReturn;
use crate::books::{Asset, Document, system_one};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{AssetRow, FiledReturnRow, TaxSetRow};

impl Reader {
    /// Gives documents of bookkeeping system 1.0 the type and the tax rule that they would have today.
    pub async fn translate_system_one(
        &self,
        documents: &mut [Document],
        accounts: &KnownAccounts,
        gaps: &mut Vec<String>,
    ) -> Result<()> {
        for note in documents.iter_mut() {
            let Some(id) = note.accounting_type else { continue };
            let account = self.accounting_type(id, accounts).await?;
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

    pub async fn assets(&self) -> Result<Listing<Asset>> {
        self.list::<AssetRow>(Request::get("/Asset").param("embed", "accountDatev,accountingType")).await
    }

    /// The VAT returns that were sent to the tax office, without test filings.
    pub async fn filed_returns(&self) -> Result<Listing<FiledReturn>> {
        let Listing { rows, gaps } = self.list::<FiledReturnRow>(Request::get("/VatReport")).await?;
        Ok(Listing { rows: rows.into_iter().flatten().collect(), gaps })
    }
}
