//! Entering and deleting the transactions of an import account.

use serde_json::json;

use super::helpers::paid_voucher;
use crate::support::approving_user::ApprovingUser;
use crate::support::json::with;
use crate::support::rows::{id_where, offline_account_id};
use crate::support::{Fault, Sevdesk};

fn line_on(sevdesk: &Sevdesk) -> serde_json::Value {
    let account = id_where(sevdesk, "/CheckAccount", "type", "online");
    json!({"checkAccountId": account, "date": "2026-06-01", "amount": "-9,90", "name": "Müller", "purpose": "Juni"})
}

crate::on_both_companies! {
    fn a_line_is_entered_once_and_deleted_only_while_it_is_unassigned(options) {
        let mut user = ApprovingUser::with_options(&options);
        let arguments = line_on(&user.sevdesk);
        let line = user.write("transaction_create", arguments.clone());
        assert_eq!([&line["date"], &line["amount"], &line["status"]], ["2026-06-01", "-9.90", "unassigned"]);
        user.assert_refused("transaction_create", with(arguments.clone(), "name", "MUELLER"), "has this account, day");
        user.assert_refused("transaction_create", with(arguments.clone(), "amount", 0), "cannot be zero");
        user.assert_refused("transaction_create", with(arguments.clone(), "date", "2099-01-01"), "in the future");
        let offline = with(arguments, "checkAccountId", offline_account_id(&user.sevdesk));
        user.assert_refused("transaction_create", offline, "no active import account");

        user.write("transaction_delete", json!({"id": line["id"]}));
        assert!(user.sevdesk.rows("/CheckAccountTransaction").is_empty());
        let (_, booked) = paid_voucher(&mut user);
        user.assert_refused("transaction_delete", json!({"id": booked}), "booked");
    }
}

#[test]
fn an_account_that_a_bank_feeds_is_left_alone() {
    let mut user = ApprovingUser::new();
    let connected = Fault::rewrite(|reply| {
        reply["objects"].as_array_mut().into_iter().flatten().for_each(|row| row["importType"] = json!(null));
    });
    user.sevdesk.on(move |request| request.path.starts_with("/CheckAccount").then(|| connected.clone()));
    user.assert_refused("transaction_create", line_on(&user.sevdesk), "no active import account");
}
