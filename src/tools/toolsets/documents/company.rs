//! Checks that this connector can write the company's documents safely.

use crate::books::Company;
use crate::books::sales::drafting::{self, AccountRefusal};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;

/// Fetches the company, and fails if this connector cannot write its documents safely.
pub async fn writable_company(sevdesk: &Reader) -> Result<Company> {
    let (company, system) = tokio::try_join!(sevdesk.company(), sevdesk.system_version())?;
    drafting::check_account(&system, &company.currency, company.country_id).map_err(|refusal| {
        Error::validation(match refusal {
            AccountRefusal::OldBookkeepingSystem => {
                "This account is not on sevDesk's bookkeeping system 2.0, so its documents carry tax data that this \
                 connector cannot write safely. Reading works; the user should do this in sevDesk."
            }
            AccountRefusal::NotGermanOrNotInEuros => {
                "This connector writes documents only for German accounts kept in euros. The user should do this in \
                 sevDesk."
            }
        })
    })?;
    Ok(company)
}
