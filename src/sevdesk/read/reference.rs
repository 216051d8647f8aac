//! Reads the company, its parts and the reference lists.

use serde::Deserialize;

use crate::books::{BookingAccount, Company, Country, Part, PartId, Unit, User};
use crate::error::{Error, Remedy, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::{
    CompanyRow, CountryRow, GuidanceRow, NameRow, NamedRow, Parsed, PartRow, Scalar, UnitRow, UserRow,
};

#[derive(Debug, Clone, Copy)]
pub enum NamedList {
    Categories,
    PaymentMethods,
    CostCentres,
}

impl Reader {
    pub async fn company(&self) -> Result<Company> {
        let reply = self.for_reference_data().get(&Request::get("/SevClient")).await?;
        let row = reply.rows()?.first().map(|row| Parsed::of::<CompanyRow>(row).read);
        row.unwrap_or_else(|| Err("there is no company".to_owned())).map_err(|cause| unreadable_reply(&cause))
    }

    /// Fails unless the account is kept in euros. Sums and prices arrive without a currency, and we
    /// label them as euros.
    pub async fn require_euro_books(&self) -> Result<()> {
        if self.cached_company().await?.currency == "EUR" {
            return Ok(());
        }
        Err(Error::validation(
            "This account is not kept in euros, and this connector would mislabel its amounts. The user must look at \
             them in sevDesk.",
        ))
    }

    /// Returns the version of sevDesk's bookkeeping system that the account uses: `1.0` or `2.0`.
    pub async fn system_version(&self) -> Result<String> {
        #[derive(Deserialize)]
        struct Version {
            version: Scalar,
        }
        let request = Request::get("/Tools/bookkeepingSystemVersion");
        let version: Version = self.for_reference_data().get(&request).await?.objects()?;
        version.version.text().ok_or_else(|| unreadable_reply("there is no version"))
    }

    pub async fn users(&self) -> Result<Listing<User>> {
        self.for_reference_data().list::<UserRow>(Request::get("/SevUser")).await
    }

    pub async fn units(&self) -> Result<Listing<Unit>> {
        self.for_reference_data().list::<UnitRow>(Request::get("/Unity")).await
    }

    pub async fn countries(&self) -> Result<Listing<Country>> {
        self.for_reference_data().list::<CountryRow>(Request::get("/StaticCountry")).await
    }

    pub async fn named_list(&self, list: NamedList) -> Result<Listing<NamedRow>> {
        let path = match list {
            NamedList::Categories => "/Category",
            NamedList::PaymentMethods => "/PaymentMethod",
            NamedList::CostCentres => "/CostCentre",
        };
        self.for_reference_data().list::<NameRow>(Request::get(path)).await
    }

    /// Returns the booking accounts, each with the tax rules that this company may use on it. sevDesk ignores paging
    /// here and always sends the whole list.
    pub async fn booking_accounts(&self) -> Result<Vec<BookingAccount>> {
        let (sevdesk, request) = (self.for_reference_data(), Request::get("/ReceiptGuidance/forAllAccounts"));
        let (company, reply) = tokio::try_join!(self.company(), sevdesk.get(&request))?;
        let read = |row| {
            let account = Parsed::of::<GuidanceRow>(row).read.map_err(|cause| unreadable_reply(&cause))?;
            Ok(if company.small_business { account.for_small_business() } else { account })
        };
        reply.rows()?.into_iter().map(read).collect()
    }

    pub async fn parts(&self) -> Result<Listing<Part>> {
        self.require_euro_books().await?;
        self.list::<PartRow>(Request::get("/Part")).await
    }

    pub async fn part(&self, id: PartId) -> Result<Part> {
        self.require_euro_books().await?;
        self.read_one::<PartRow>(Request::get(format!("/Part/{id}")), || {
            Error::not_found(format!("There is no part with the id {id}.")).with_remedy(Remedy::FindPartId)
        })
        .await
    }
}
