//! Vouchers on sevDesk's real booking accounts.

use serde_json::{Value, json};

use crate::support::Sevdesk;
use crate::support::json::{merged, reference};
use crate::support::records::{create_voucher, pay};

/// Each row has an account's number in SKR04, its number in SKR03, and its id.
#[rustfmt::skip]
const ACCOUNTS: [(u32, u32, u32); 27] = [
    (635, 410, 2240), (670, 480, 2244), (1350, 1525, 2571), (1370, 1590, 2578), (1433, 1588, 2624), (2100, 1800, 2838),
    (2180, 1890, 5641), (3820, 1780, 3492), (4400, 8400, 5192), (4845, 8820, 5249), (5200, 3200, 3939),
    (6020, 4120, 4087), (6036, 4194, 4095), (6220, 4830, 4138), (6260, 4855, 4153), (6310, 4210, 4171),
    (6640, 4650, 4236), (6645, 4655, 4241), (6815, 4930, 4266), (6837, 4964, 4279), (6855, 4970, 4285),
    (7100, 2650, 4368), (7300, 2100, 4402), (7610, 4320, 4461), (7685, 4510, 4477),
    (4645, 8921, 5213), (6620, 4635, 4230),
];

fn row(skr04: u32) -> (u32, u32, u32) {
    *ACCOUNTS.iter().find(|(number, ..)| *number == skr04).expect("an account")
}

/// Returns the account's number in this company's chart.
pub fn number(sevdesk: &Sevdesk, skr04: u32) -> String {
    if sevdesk.is_contrary() { row(skr04).1 } else { skr04 }.to_string()
}

pub fn id(skr04: u32) -> u32 {
    row(skr04).2
}

/// Returns the head of a voucher on this account. Rule 22 and the rules for sales make it a revenue voucher.
pub fn on_account(skr04: u32, rule: u8, date: &str) -> Value {
    let side = if matches!(rule, 1..=5 | 11 | 17 | 22) { "D" } else { "C" };
    json!({"account": id(skr04), "taxRule": reference("TaxRule", rule), "voucherDate": date, "creditDebit": side})
}

/// Creates a voucher that is paid in full on `paid_on`, or else on its own day.
pub fn paid_voucher(sevdesk: &Sevdesk, head: &Value, net: i32, rate: u8, paid_on: Option<&str>) -> Value {
    let id = create_voucher(sevdesk, &merged(json!({"description": format!("B-{net}")}), head), &net.to_string(), rate);
    let gross = rust_decimal::Decimal::new(i64::from(net) * (100 + i64::from(rate)), 2);
    let movement = if head["creditDebit"] == "D" { gross } else { -gross };
    pay(sevdesk, "Voucher", &id, &movement.to_string(), paid_on.map_or(head["voucherDate"].clone(), Value::from));
    id
}
