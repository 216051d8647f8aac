//! The balances of the payment accounts.

use futures_util::future::try_join_all;
use serde::Serialize;

use crate::books::{BankAccount, Day, Money};
use crate::error::{Error, Result};
use crate::sevdesk::{Listing, Reader};

#[derive(Serialize)]
pub struct AccountBalance {
    #[serde(flatten)]
    account: BankAccount,
    balance: Money,
}

pub async fn of_active_accounts(sevdesk: &Reader, today: Day) -> Result<Listing<AccountBalance>> {
    let listing = sevdesk.bank_accounts().await?.retain(|account| account.active);
    let with_balance = |account: BankAccount| async {
        Ok::<_, Error>(AccountBalance { balance: sevdesk.balance(account.id, today).await?, account })
    };
    Ok(Listing { rows: try_join_all(listing.rows.into_iter().map(with_balance)).await?, gaps: listing.gaps })
}

/// The sum of the accounts that are kept in euros.
pub fn in_euros(accounts: &[AccountBalance]) -> Money {
    accounts.iter().filter(|row| row.account.is_in_euros()).map(|row| row.balance).sum()
}
