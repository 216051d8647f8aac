//! Creating accounts for imported statements, and writing their transactions.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value, overwrite};
use super::reply::Reply;
use super::request::{parse_id, wrong_method};
use crate::practice::database::bank::{AccountType, CheckAccount, Movement, PRIVATE, UNASSIGNED};
use crate::practice::database::sums::cents;
use crate::practice::database::transactions::MODEL;
use crate::practice::database::{Database, find};
use crate::practice::error::Result;
use crate::practice::guesses::Chart;
use crate::practice::id::Id;
use crate::practice::wire::bank;

pub fn create_import_account(database: &mut Database, body: Fields) -> Result<Reply> {
    if body.require_text("importType")? != "CSV" {
        return Err(invalid_value("importType"));
    }
    let next_bank_number = match database.guesses.chart {
        Chart::Skr03 => "1210",
        Chart::Skr04 => "1810",
    };
    let account = CheckAccount {
        created: database.now(),
        name: body.require_text("name")?,
        account_type: AccountType::Online,
        is_default: false,
        accounting_number: body.text("accountingNumber").unwrap_or_else(|| next_bank_number.into()),
        iban: body.text("iban"),
        bic: None,
    };
    let id = database.new_id();
    Ok(Reply::created(bank::check_account(id, database.check_accounts.entry(id).or_insert(account))))
}

/// Returns `None` for an unknown route.
pub fn on_transaction(database: &mut Database, method: &Method, path: &[&str], body: Fields) -> Result<Option<Reply>> {
    let record =
        |database: &Database, id| find(&database.transactions, MODEL, id).map(|row| bank::transaction(id, row));
    let reply = match (method.as_str(), path) {
        ("POST", []) => {
            let id = create(database, body)?;
            Reply::created(record(database, id)?)
        }
        ("PUT", [id]) => {
            let id = parse_id(MODEL, id)?;
            let stored = database.changeable_transaction(id)?;
            let status = body.count("status")?.unwrap_or(stored.status);
            database.revise_transaction(id, patched_movement(stored.movement.clone(), body)?, status)?;
            Reply::objects(record(database, id)?)
        }
        ("DELETE", [id]) => {
            database.delete_transaction(parse_id(MODEL, id)?)?;
            Reply::objects(vec![Value::Null])
        }
        ("PUT", [id, "enshrine"]) => {
            database.enshrine_transaction(parse_id(MODEL, id)?)?;
            Reply::objects(Value::Null)
        }
        (_, [_, "enshrine"]) => return Err(wrong_method(method, "enshrine")),
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

fn create(database: &mut Database, body: Fields) -> Result<Id> {
    body.require_all(&["valueDate", "amount"])?;
    let status = body.count("status")?.unwrap_or(UNASSIGNED);
    if !matches!(status, UNASSIGNED | PRIVATE) {
        return Err(invalid_value("status"));
    }
    let account = body.require_reference("checkAccount", "CheckAccount")?;
    // The list's date filters use the entry date, so it matters which date replaces a missing one.
    let entry_date =
        if database.api.enters_on_value_date { body.require("valueDate", Fields::moment)? } else { database.now() };
    let id = database
        .import_transaction(patched_movement(Movement { account, entry_date, ..Movement::default() }, body)?)?;
    if status == PRIVATE {
        database.mark_private(id)?;
    }
    Ok(id)
}

fn patched_movement(mut movement: Movement, body: Fields) -> Result<Movement> {
    overwrite(&mut movement.amount, body.decimal("amount")?.map(cents));
    overwrite(&mut movement.value_date, body.moment("valueDate")?);
    overwrite(&mut movement.entry_date, body.moment("entryDate")?);
    body.patch_texts([
        ("payeePayerName", &mut movement.counterparty),
        ("payeePayerAcctNo", &mut movement.counterparty_iban),
        ("payeePayerBankCode", &mut movement.counterparty_bic),
        ("paymtPurpose", &mut movement.purpose),
    ]);
    Ok(movement)
}
