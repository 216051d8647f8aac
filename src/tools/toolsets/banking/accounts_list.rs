//! `sevdesk_bank_accounts_list`: the bank accounts with their balances.

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{BankAccount, Day, Money};
use crate::error::{Error, Result};
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    date: Option<Day>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AccountWithBalance {
    #[serde(flatten)]
    account: BankAccount,
    balance: Option<Money>,
    balance_date: Day,
}

pub async fn run(context: Context, args: Args) -> Result<Page<AccountWithBalance>> {
    let sevdesk = context.sevdesk().await?;
    let day = args.date.unwrap_or_else(Day::today);
    let accounts =
        sevdesk.bank_accounts().await?.map(|account| AccountWithBalance { account, balance: None, balance_date: day });
    let mut page = args.paging.page(accounts.rows, accounts.gaps);
    try_join_all(page.items.iter_mut().filter(|item| item.account.active).map(|item| async {
        item.balance = Some(sevdesk.balance(item.account.id, day).await?);
        Ok::<_, Error>(())
    }))
    .await?;
    page.notes.push(
        "A balance is the sum of the transactions that sevDesk knows, and can differ from the bank's.".to_owned(),
    );
    Ok(page)
}
