//! Creating accounts for imported statements, and writing their transactions.

use axum::http::Method;
use serde_json::Value;

use super::body::{Fields, invalid_value, overwrite};
use super::writes::wrong_method;
use super::{Reply, parse_id};
use crate::practice::books::bank::{AccountType, CheckAccount, Movement, PRIVATE, UNASSIGNED};
use crate::practice::books::sums::cents;
use crate::practice::books::transactions::MODEL;
use crate::practice::books::{Books, Id, find};
use crate::practice::error::Result;
use crate::practice::guesses::Chart;
use crate::practice::wire::bank;

pub fn create_import_account(books: &mut Books, body: Fields) -> Result<Reply> {
    if body.require_text("importType")? != "CSV" {
        return Err(invalid_value("importType"));
    }
    let next_bank_number = match books.guesses.chart {
        Chart::Skr03 => "1210",
        Chart::Skr04 => "1810",
    };
    let account = CheckAccount {
        created: books.now(),
        name: body.require_text("name")?,
        account_type: AccountType::Online,
        is_default: false,
        accounting_number: body.text("accountingNumber").unwrap_or_else(|| next_bank_number.into()),
        iban: body.text("iban"),
        bic: None,
    };
    let id = books.new_id();
    Ok(Reply::created(bank::check_account(id, books.check_accounts.entry(id).or_insert(account))))
}

/// Answers `None` for an unknown route.
pub fn on_transaction(books: &mut Books, method: &Method, path: &[&str], body: Fields) -> Result<Option<Reply>> {
    let record = |books: &Books, id| find(&books.transactions, MODEL, id).map(|row| bank::transaction(id, row));
    let reply = match (method.as_str(), path) {
        ("POST", []) => {
            let id = create(books, body)?;
            Reply::created(record(books, id)?)
        }
        ("PUT", [id]) => {
            let id = parse_id(MODEL, id)?;
            let stored = books.changeable_transaction(id)?;
            let status = body.count("status")?.unwrap_or(stored.status);
            books.revise_transaction(id, patched(stored.movement.clone(), body)?, status)?;
            Reply::objects(record(books, id)?)
        }
        ("DELETE", [id]) => {
            books.delete_transaction(parse_id(MODEL, id)?)?;
            Reply::objects(vec![Value::Null])
        }
        ("PUT", [id, "enshrine"]) => {
            books.enshrine_transaction(parse_id(MODEL, id)?)?;
            Reply::objects(Value::Null)
        }
        (_, [_, "enshrine"]) => return Err(wrong_method(method, "enshrine")),
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

fn create(books: &mut Books, body: Fields) -> Result<Id> {
    body.require_all(&["valueDate", "amount"])?;
    let status = body.count("status")?.unwrap_or(UNASSIGNED);
    if !matches!(status, UNASSIGNED | PRIVATE) {
        return Err(invalid_value("status"));
    }
    let account = body.require_reference("checkAccount", "CheckAccount")?;
    // The list's date filters go by the entry date, so it matters what stands in for a missing one.
    let entry_date =
        if books.api.enters_on_value_date { body.require("valueDate", Fields::moment)? } else { books.now() };
    let id = books.import_transaction(patched(Movement { account, entry_date, ..Movement::default() }, body)?)?;
    if status == PRIVATE {
        books.mark_private(id)?;
    }
    Ok(id)
}

fn patched(mut movement: Movement, body: Fields) -> Result<Movement> {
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
