//! One fault for each check, injected into sevDesk's replies. Each must fail its own check and no other.

use serde_json::{Value, json};

use super::helpers::{assert_anonymous, private_texts, run_in_chat, run_in_terminal};
use crate::support::json::{amount, list, text};
use crate::support::{Fault, RecordedRequest, Sevdesk};

/// This text is put wherever a code, a number or an error message could leak business data.
const SECRET: &str = "Geheimrat Müller 4711,13";

fn inject(
    sevdesk: &Sevdesk,
    applies: impl Fn(&RecordedRequest) -> bool + Send + 'static,
    edit: impl Fn(&mut Value) + Send + Sync + 'static,
) {
    let fault = Fault::rewrite(edit);
    sevdesk.on(move |request| applies(request).then(|| fault.clone()));
}

/// Edits every row of the lists at `path`.
fn edit_rows(sevdesk: &Sevdesk, path: &'static str, edit: impl Fn(&mut Value) + Send + Sync + 'static) {
    let applies = move |request: &RecordedRequest| request.path.ends_with(path);
    inject(sevdesk, applies, move |reply| reply["objects"].as_array_mut().into_iter().flatten().for_each(&edit));
}

/// Sets one field in the rows where `key` has `value`.
fn set_where(
    sevdesk: &Sevdesk,
    path: &'static str,
    (key, value): (&'static str, &'static str),
    field: &'static str,
    new: Value,
) {
    edit_rows(sevdesk, path, move |row| {
        if row[key] == value {
            row[field] = new.clone();
        }
    });
}

fn add_one(value: &mut Value) {
    *value = json!((amount(value) + rust_decimal::Decimal::ONE).to_string());
}

#[track_caller]
fn assert_only_failure(check: &str, words: &str, inject: impl FnOnce(&Sevdesk)) {
    let sevdesk = Sevdesk::start();
    inject(&sevdesk);
    let (report, (succeeded, printed)) = (run_in_chat(&sevdesk), run_in_terminal(&sevdesk));
    assert_eq!(report.with_status("failed"), [check], "{report:#?}");
    assert!(report.result_of(check).contains(words), "{report:#?}");
    assert!(!succeeded && printed.matches("FAILED").count() == 1 && printed.contains(words), "{printed}");
    let mut private = private_texts(&sevdesk);
    private.extend(SECRET.split([' ', ',']).take(2).map(str::to_owned));
    assert_anonymous(&printed, &private);
    assert_anonymous(&report.0.to_string(), &private);
}

#[test]
fn an_account_in_another_currency() {
    assert_only_failure("access", "not kept in euros", |sevdesk| {
        edit_rows(sevdesk, "/SevClient", |row| row["defaultCurrency"] = json!("CHF"));
    });
}

#[test]
fn an_unreadable_field() {
    assert_only_failure("readable rows", "in Invoice, `sumNet` is not a number (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "sumNet", json!(SECRET));
    });
}

#[test]
fn a_refused_list() {
    assert_only_failure("readable rows", "for CreditNote, sevDesk refused the request", |sevdesk| {
        let refusal = Fault::reply(422, json!({"error": {"message": SECRET}}));
        sevdesk.on(move |request| (request.path == "/CreditNote").then(|| refusal.clone()));
    });
}

#[test]
fn refused_positions() {
    assert_only_failure("readable rows", "for the positions of one document, sevDesk refused", |sevdesk| {
        let refusal = Fault::reply(403, json!({"error": {"message": SECRET}}));
        sevdesk.on(move |request| (request.path == "/InvoicePos").then(|| refusal.clone()));
    });
}

#[test]
fn an_unknown_status() {
    assert_only_failure("known codes", "status 760 (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "status", json!("760"));
    });
}

#[test]
fn a_type_that_is_no_code() {
    assert_only_failure("known codes", "type with a value that is not shown", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "100"), "invoiceType", json!(SECRET));
    });
}

#[test]
fn an_unknown_tax_rule() {
    assert_only_failure("known codes", "tax rule 23 (Voucher ", |sevdesk| {
        set_where(sevdesk, "/Voucher", ("status", "1000"), "taxRule", json!({"id": "23", "objectName": "TaxRule"}));
    });
}

#[test]
fn a_total_that_is_too_high() {
    assert_only_failure("counts", "CreditNote gives other rows than its total counts", |sevdesk| {
        inject(
            sevdesk,
            |request| request.path == "/CreditNote",
            |reply| reply["total"] = json!(list(&reply["objects"]).len() + 1),
        );
    });
}

#[test]
fn a_date_filter_that_loses_a_row() {
    assert_only_failure("filters", "the dates on Voucher loses rows", |sevdesk| {
        let has_end = |request: &RecordedRequest| request.path == "/Voucher" && request.query.contains("endDate");
        inject(sevdesk, has_end, |reply| reply["objects"].as_array_mut().expect("rows").truncate(1));
    });
}

#[test]
fn a_tax_rule_with_another_id() {
    assert_only_failure("fixed ids", "an id that means something else (TaxRule 12)", |sevdesk| {
        set_where(sevdesk, "/TaxRule", ("id", "12"), "code", json!("REV_CHARGE_13B_EU_0"));
    });
}

#[test]
fn a_position_list_without_the_accounts() {
    assert_only_failure("position lists", "VoucherPos without a parent differs", |sevdesk| {
        let has_no_parent =
            |request: &RecordedRequest| request.path == "/VoucherPos" && !request.query.contains("objectName");
        inject(sevdesk, has_no_parent, |reply| {
            for row in reply["objects"].as_array_mut().expect("rows") {
                row["accountDatev"] = json!({"id": row["accountDatev"]["id"], "objectName": "AccountDatev"});
            }
        });
    });
}

#[test]
fn an_account_outside_every_class() {
    assert_only_failure("account classes", "account 9990 fits no class (Voucher ", |sevdesk| {
        edit_rows(sevdesk, "/VoucherPos", |row| {
            if row["accountDatev"]["number"] == "6815" {
                row["accountDatev"] = json!({"id": "1", "number": "9990", "translatedNumber": "9990", "name": SECRET});
            }
        });
    });
}

#[test]
fn prices_that_do_not_give_the_total() {
    assert_only_failure("totals", "another net sum than quantities and prices give", |sevdesk| {
        let is_plain = |invoice: &&Value| invoice["invoiceType"] == "RE" && invoice["sumDiscounts"] == "0";
        let open = sevdesk.rows("/Invoice?status=200&limit=1000");
        let plain: Vec<Value> = open.iter().filter(is_plain).map(|invoice| invoice["id"].clone()).collect();
        edit_rows(sevdesk, "/InvoicePos", move |row| {
            if plain.contains(&row["invoice"]["id"]) {
                add_one(&mut row["price"]);
            }
        });
    });
}

#[test]
fn a_discount_that_does_not_give_the_total() {
    assert_only_failure("discounts", "another net sum after a discount", |sevdesk| {
        edit_rows(sevdesk, "/getDiscounts", |row| add_one(&mut row["value"]));
    });
}

#[test]
fn a_final_invoice_that_fits_its_order_in_neither_way() {
    assert_only_failure("final invoices", "neither its whole order nor the rest", |sevdesk| {
        edit_rows(sevdesk, "/Order", |row| add_one(&mut row["sumGross"]));
    });
}

#[test]
fn a_credit_note_without_its_invoice() {
    assert_only_failure("credit notes", "names no invoice (CreditNote ", |sevdesk| {
        edit_rows(sevdesk, "/CreditNote", |row| (row["refSrcInvoice"], row["origin"]) = (Value::Null, Value::Null));
    });
}

#[test]
fn a_cancellation_that_is_not_the_negative_of_its_invoice() {
    assert_only_failure("cancellations", "not the negative of its invoice", |sevdesk| {
        edit_rows(sevdesk, "/Invoice", |row| {
            if row["invoiceType"] == "SR" {
                add_one(&mut row["sumGross"]);
            }
        });
    });
}

#[test]
fn a_paid_amount_that_the_log_does_not_hold() {
    assert_only_failure("paid amounts", "not the sum in the log (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "paidAmount", json!(12.34));
    });
}

#[test]
fn an_unassigned_transaction_that_paid_something() {
    assert_only_failure("transactions", "an unassigned transaction with a payment in the log", |sevdesk| {
        set_where(sevdesk, "/CheckAccountTransaction", ("status", "200"), "status", json!("100"));
    });
}

#[test]
fn a_balance_that_the_transactions_do_not_give() {
    assert_only_failure("balances", "does not move by its transactions (CheckAccount ", |sevdesk| {
        inject(
            sevdesk,
            |request| request.path.ends_with("/getBalanceAtDate"),
            |reply| reply["objects"] = json!("4711.13"),
        );
    });
}

#[test]
fn a_return_with_other_input_vat() {
    assert_only_failure("VAT return", "on these lines: 66.", |sevdesk| {
        edit_rows(sevdesk, "/VatReport", |row| {
            let mut values: Value = serde_json::from_str(text(&row["reportingValues"])).expect("JSON");
            if let Some(input_vat) = values.get_mut("66") {
                add_one(input_vat);
            }
            row["reportingValues"] = json!(values.to_string());
        });
    });
}
