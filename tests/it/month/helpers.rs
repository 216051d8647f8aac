//! What the tests of a month share. Their records are dated in June 2026.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::einvoices::{UBL, edited};
use crate::support::json::{list, reference, text};
use crate::support::pdf::{Pdf, pdf_stream};
use crate::support::rows::id_where;
use crate::support::{Server, Sevdesk};

pub const JUNE: &str = "2026-06";

pub fn bank_line(sevdesk: &Sevdesk, day: u8, amount: &str, name: &str, purpose: &str) -> Value {
    let row = json!({
        "valueDate": format!("{day:02}.06.2026"), "amount": amount, "payeePayerName": name, "paymtPurpose": purpose,
        "status": 100, "checkAccount": reference("CheckAccount", id_where(sevdesk, "/CheckAccount", "type", "online")),
    });
    sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take()
}

/// The account's number in the company's chart, which is SKR03 for the contrary one.
pub fn account(sevdesk: &Sevdesk, skr04: &'static str, skr03: &'static str) -> &'static str {
    if sevdesk.is_contrary() { skr03 } else { skr04 }
}

pub fn text_pdf(lines: &[&str]) -> Vec<u8> {
    let shown: String = lines.iter().map(|line| format!("({line}) Tj 0 -16 Td ")).collect();
    Pdf { contents: pdf_stream("", format!("BT /F 11 Tf 50 780 Td {shown}ET")), ..Pdf::plain() }.bytes()
}

/// An e-invoice to the practice company over 119.00 EUR, of the second of June, with 2 % Skonto for a week.
pub fn einvoice(number: &str, seller: &str) -> String {
    let edits = [
        ("R-77", number),
        ("Weiß &amp; Söhne GmbH", seller),
        ("Beispiel KG", "Übungsfirma Musterwerk"),
        ("2026-03-02", "2026-06-02"),
        ("2026-04-01", "2026-07-02"),
        (">50.00<", ">0.00<"),
        (">69.00<", ">119.00<"),
    ];
    edits.into_iter().fold(UBL.to_owned(), |xml, (from, to)| edited(&xml, from, to))
}

pub fn plan(server: &mut Server) -> Value {
    server.call("month_plan", &json!({"period": JUNE})).ok()
}

/// The name of the plan's list that has the transaction, and its entry there.
#[track_caller]
pub fn place_of<'a>(plan: &'a Value, id: &Value) -> (&'static str, &'a Value) {
    let is_it = |entry: &&Value| entry["transactionId"] == *id || entry["arguments"]["id"] == *id;
    let in_list = |name| Some((name, list(&plan[name]).iter().find(is_it)?));
    ["steps", "questions", "inSevdesk"].into_iter().find_map(in_list).unwrap_or_else(|| panic!("no {id} in {plan}"))
}

#[track_caller]
pub fn run_steps(user: &mut ApprovingUser, plan: &Value) {
    user.call_and_approve("batch", json!({"steps": plan["steps"]})).with_status("done");
}

pub fn findings(user: &mut ApprovingUser, check: &str) -> Vec<Value> {
    user.server.all("books_check", &json!({"period": JUNE, "check": check}))
}

/// Each position of the voucher as its account's number, its gross amount and its rate.
pub fn postings(user: &mut ApprovingUser, voucher: &Value) -> Vec<String> {
    let line = |position: &Value| {
        let number = text(&position["bookingAccount"]).split(' ').next().unwrap_or_default();
        format!("{number} {} {}", text(&position["gross"]), position["taxRate"].to_string().trim_matches('"'))
    };
    list(&user.get("voucher", voucher)["positions"]).iter().map(line).collect()
}

/// Books a new bank line over 119.00 EUR on office supplies, with a receipt. Returns the voucher and the line.
pub fn paid_voucher(user: &mut ApprovingUser) -> (Value, Value) {
    let id = bank_line(&user.sevdesk, 10, "-119.00", "Papierhaus Beispiel GmbH", "Kartenzahlung");
    let file = user.sevdesk.put_file("papier.pdf", text_pdf(&["Papier"]));
    let part = json!({"account": account(&user.sevdesk, "6815", "4930"), "taxRate": 19});
    (user.write("transaction_book_to_account", json!({"id": id, "parts": [part], "file": file, "number": "P-1"})), id)
}
