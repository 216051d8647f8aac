//! One fault for each check, planted in what sevDesk answers. Each must fail its own check and no other.

use serde_json::{Value, json};

use super::{assert_anonymous, in_a_terminal, in_the_chat, private_texts};
use crate::product::raw::{amount, list, text};
use crate::support::{Fault, Seen, Sevdesk};

/// Stands where a code, a number or an error message could carry something from the books.
const SECRET: &str = "Geheimrat Müller 4711,13";

fn plant(
    sevdesk: &Sevdesk,
    applies: impl Fn(&Seen) -> bool + Send + 'static,
    edit: impl Fn(&mut Value) + Send + Sync + 'static,
) {
    let fault = Fault::rewrite(edit);
    sevdesk.on(move |seen| applies(seen).then(|| fault.clone()));
}

/// Edits every row of the lists at `path`.
fn in_rows(sevdesk: &Sevdesk, path: &'static str, edit: impl Fn(&mut Value) + Send + Sync + 'static) {
    let applies = move |seen: &Seen| seen.path.ends_with(path);
    plant(sevdesk, applies, move |reply| reply["objects"].as_array_mut().into_iter().flatten().for_each(&edit));
}

/// Sets one field in the rows where `key` has `value`.
fn set_where(
    sevdesk: &Sevdesk,
    path: &'static str,
    (key, value): (&'static str, &'static str),
    field: &'static str,
    new: Value,
) {
    in_rows(sevdesk, path, move |row| {
        if row[key] == value {
            row[field] = new.clone();
        }
    });
}

fn raise(value: &mut Value) {
    *value = json!((amount(value) + rust_decimal::Decimal::ONE).to_string());
}

#[track_caller]
fn fails_alone(check: &str, words: &str, plant: impl FnOnce(&Sevdesk)) {
    let sevdesk = Sevdesk::start();
    plant(&sevdesk);
    let (report, (succeeded, printed)) = (in_the_chat(&sevdesk), in_a_terminal(&sevdesk));
    assert_eq!(report.with_status("failed"), [check], "{report:#?}");
    assert!(report.of(check).contains(words), "{report:#?}");
    assert!(!succeeded && printed.matches("FAILED").count() == 1 && printed.contains(words), "{printed}");
    let mut private = private_texts(&sevdesk);
    private.extend(SECRET.split([' ', ',']).take(2).map(str::to_owned));
    assert_anonymous(&printed, &private);
    assert_anonymous(&report.0.to_string(), &private);
}

#[test]
fn books_in_another_currency() {
    fails_alone("access", "not kept in euros", |sevdesk| {
        in_rows(sevdesk, "/SevClient", |row| row["defaultCurrency"] = json!("CHF"));
    });
}

#[test]
fn an_unreadable_field() {
    fails_alone("readable rows", "in Invoice, `sumNet` is not a number (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "sumNet", json!(SECRET));
    });
}

#[test]
fn a_refused_list() {
    fails_alone("readable rows", "for CreditNote, sevDesk refused the request", |sevdesk| {
        let refusal = Fault::reply(422, json!({"error": {"message": SECRET}}));
        sevdesk.on(move |seen| (seen.path == "/CreditNote").then(|| refusal.clone()));
    });
}

#[test]
fn refused_positions() {
    fails_alone("readable rows", "for the positions of one document, sevDesk refused", |sevdesk| {
        let refusal = Fault::reply(403, json!({"error": {"message": SECRET}}));
        sevdesk.on(move |seen| (seen.path == "/InvoicePos").then(|| refusal.clone()));
    });
}

#[test]
fn an_unknown_status() {
    fails_alone("known codes", "status 760 (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "status", json!("760"));
    });
}

#[test]
fn a_type_that_is_no_code() {
    fails_alone("known codes", "type with a value that is not shown", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "100"), "invoiceType", json!(SECRET));
    });
}

#[test]
fn an_unknown_tax_rule() {
    fails_alone("known codes", "tax rule 23 (Voucher ", |sevdesk| {
        set_where(sevdesk, "/Voucher", ("status", "1000"), "taxRule", json!({"id": "23", "objectName": "TaxRule"}));
    });
}

#[test]
fn a_total_that_is_too_high() {
    fails_alone("counts", "CreditNote gives other rows than its total counts", |sevdesk| {
        plant(
            sevdesk,
            |seen| seen.path == "/CreditNote",
            |reply| reply["total"] = json!(list(&reply["objects"]).len() + 1),
        );
    });
}

#[test]
fn a_date_filter_that_loses_a_row() {
    fails_alone("filters", "the dates on Voucher loses rows", |sevdesk| {
        let has_end = |seen: &Seen| seen.path == "/Voucher" && seen.query.contains("endDate");
        plant(sevdesk, has_end, |reply| reply["objects"].as_array_mut().expect("rows").truncate(1));
    });
}

#[test]
fn a_tax_rule_with_another_id() {
    fails_alone("fixed ids", "an id that means something else (TaxRule 12)", |sevdesk| {
        set_where(sevdesk, "/TaxRule", ("id", "12"), "code", json!("REV_CHARGE_13B_EU_0"));
    });
}

#[test]
fn a_position_list_without_the_accounts() {
    fails_alone("position lists", "VoucherPos without a parent differs", |sevdesk| {
        let has_no_parent = |seen: &Seen| seen.path == "/VoucherPos" && !seen.query.contains("objectName");
        plant(sevdesk, has_no_parent, |reply| {
            for row in reply["objects"].as_array_mut().expect("rows") {
                row["accountDatev"] = json!({"id": row["accountDatev"]["id"], "objectName": "AccountDatev"});
            }
        });
    });
}

#[test]
fn an_account_outside_every_class() {
    fails_alone("account classes", "account 9990 fits no class (Voucher ", |sevdesk| {
        in_rows(sevdesk, "/VoucherPos", |row| {
            if row["accountDatev"]["number"] == "6815" {
                row["accountDatev"] = json!({"id": "1", "number": "9990", "translatedNumber": "9990", "name": SECRET});
            }
        });
    });
}

#[test]
fn prices_that_do_not_give_the_total() {
    fails_alone("totals", "another net sum than quantities and prices give", |sevdesk| {
        let is_plain = |invoice: &&Value| invoice["invoiceType"] == "RE" && invoice["sumDiscounts"] == "0";
        let open = sevdesk.rows("/Invoice?status=200&limit=1000");
        let plain: Vec<Value> = open.iter().filter(is_plain).map(|invoice| invoice["id"].clone()).collect();
        in_rows(sevdesk, "/InvoicePos", move |row| {
            if plain.contains(&row["invoice"]["id"]) {
                raise(&mut row["price"]);
            }
        });
    });
}

#[test]
fn a_discount_that_does_not_give_the_total() {
    fails_alone("discounts", "another net sum after a discount", |sevdesk| {
        in_rows(sevdesk, "/getDiscounts", |row| raise(&mut row["value"]));
    });
}

#[test]
fn a_final_invoice_that_fits_its_order_in_neither_way() {
    fails_alone("final invoices", "neither its whole order nor the rest", |sevdesk| {
        in_rows(sevdesk, "/Order", |row| raise(&mut row["sumGross"]));
    });
}

#[test]
fn a_credit_note_without_its_invoice() {
    fails_alone("credit notes", "names no invoice (CreditNote ", |sevdesk| {
        in_rows(sevdesk, "/CreditNote", |row| (row["refSrcInvoice"], row["origin"]) = (Value::Null, Value::Null));
    });
}

#[test]
fn a_cancellation_that_is_not_the_negative_of_its_invoice() {
    fails_alone("cancellations", "not the negative of its invoice", |sevdesk| {
        in_rows(sevdesk, "/Invoice", |row| {
            if row["invoiceType"] == "SR" {
                raise(&mut row["sumGross"]);
            }
        });
    });
}

#[test]
fn a_paid_amount_that_the_log_does_not_hold() {
    fails_alone("paid amounts", "not the sum in the log (Invoice ", |sevdesk| {
        set_where(sevdesk, "/Invoice", ("status", "750"), "paidAmount", json!(12.34));
    });
}

#[test]
fn an_unassigned_transaction_that_paid_something() {
    fails_alone("transactions", "an unassigned transaction with a payment in the log", |sevdesk| {
        set_where(sevdesk, "/CheckAccountTransaction", ("status", "200"), "status", json!("100"));
    });
}

#[test]
fn a_balance_that_the_transactions_do_not_give() {
    fails_alone("balances", "does not move by its transactions (CheckAccount ", |sevdesk| {
        plant(sevdesk, |seen| seen.path.ends_with("/getBalanceAtDate"), |reply| reply["objects"] = json!("4711.13"));
    });
}

#[test]
fn a_return_with_other_input_vat() {
    fails_alone("VAT return", "on these lines: 66.", |sevdesk| {
        in_rows(sevdesk, "/VatReport", |row| {
            let mut values: Value = serde_json::from_str(text(&row["reportingValues"])).expect("JSON");
            if let Some(input_vat) = values.get_mut("66") {
                raise(input_vat);
            }
            row["reportingValues"] = json!(values.to_string());
        });
    });
}
