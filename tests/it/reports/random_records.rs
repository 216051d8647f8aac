//! What must hold for any company, tried on records that are drawn at random from fixed seeds.

use std::collections::BTreeMap;

use fastrand::Rng;
use jiff::civil::{Date, date};
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::booking_accounts::on_account;
use super::helpers::read_only_server;
use super::totals::{amounts_of, assert_groups_add_up};
use crate::support::json::{amount, list, merged, reference, text};
use crate::support::records::{book_payment, cancel_invoice, create_credit_note, create_invoice, create_voucher};
use crate::support::rows::{first_row, row_by_id};
use crate::support::{Server, Sevdesk};

const SEEDS: u64 = 6;
const RECORDS: usize = 45;
/// Accounts of every class, each with a rule and a rate that it allows.
#[rustfmt::skip]
const PURCHASES: [(u32, u8, u8); 19] = [
    (6815, 9, 19), (6815, 9, 7), (6310, 9, 19), (6640, 9, 19), (6645, 9, 0), (6837, 14, 0), (6837, 12, 0), (5200, 8, 0),
    (6020, 9, 0), (6036, 16, 0), (635, 9, 19), (1433, 9, 0), (3820, 15, 0), (7610, 15, 0), (2100, 16, 0), (1370, 16, 0),
    (7100, 22, 0), (2180, 22, 0), (4400, 1, 19),
];

struct Bookkeeper<'a> {
    sevdesk: &'a Sevdesk,
    random: Rng,
}

fn german_date(day: Date) -> String {
    day.strftime("%d.%m.%Y").to_string()
}

impl Bookkeeper<'_> {
    fn random_day_after(&mut self, day: Date, days: std::ops::Range<i32>) -> Date {
        day + jiff::Span::new().days(self.random.i32(days))
    }

    fn enter_one(&mut self) {
        // The days run from December 2024 to January 2026, so that both ends of 2025 are covered.
        let day = self.random_day_after(date(2024, 12, 1), 0..410);
        match self.random.u8(..10) {
            0..=3 => self.sell(day),
            4..=8 => self.buy(day),
            _ => self.leave_unassigned(day),
        }
    }

    fn sell(&mut self, day: Date) {
        let rule = self.random.choice([1, 1, 1, 1, 2, 3, 17, 21]).expect("a rule");
        let line = |_| (self.random.i32(1..3000), if rule == 1 { [19, 7][self.random.usize(..2)] } else { 0 });
        let lines: Vec<_> = (0..1 + day.day() % 3).map(line).collect();
        let discount =
            json!([{"objectName": "Discounts", "mapAll": true, "discount": true, "percentage": true, "value": 7}]);
        let head = json!({
            "invoiceDate": german_date(day), "deliveryDate": german_date(self.random_day_after(day, -50..1)),
            "taxRule": reference("TaxRule", rule), "discountSave": (self.random.u8(..4) == 0).then_some(discount),
        });
        let id = create_invoice(self.sevdesk, &head, &lines);
        let later = self.random_day_after(day, 0..45);
        match self.random.u8(..6) {
            0 => {
                self.sevdesk.company.set_today(later);
                cancel_invoice(self.sevdesk, &id);
                if self.random.bool() {
                    let head = merged(head, &json!({"invoiceDate": german_date(later)}));
                    create_invoice(self.sevdesk, &head, &[(self.random.i32(1..3000), lines[0].1)]);
                }
            }
            1 if lines[0].1 == 19 && lines[0].0 > 20 => {
                self.settle("Invoice", &id, day, Decimal::ONE);
                let note = create_credit_note(self.sevdesk, Some(&id), &german_date(later), lines[0].0 / 2);
                self.settle("CreditNote", &note, later, Decimal::NEGATIVE_ONE);
            }
            _ => self.settle("Invoice", &id, day, Decimal::ONE),
        }
    }

    fn buy(&mut self, day: Date) {
        let (account, rule, rate) = self.random.choice(PURCHASES).expect("an account");
        let head = merged(
            on_account(account, rule, &german_date(day)),
            &json!({"deliveryDate": german_date(self.random_day_after(day, -40..40))}),
        );
        let id = create_voucher(self.sevdesk, &head, &Decimal::new(self.random.i64(100..200_000), 2).to_string(), rate);
        self.settle("Voucher", &id, day, if head["creditDebit"] == "D" { Decimal::ONE } else { Decimal::NEGATIVE_ONE });
    }

    /// Pays the document in one of these ways: not at all, in part, in instalments, in full, with Skonto, or closed
    /// with a shortfall.
    fn settle(&mut self, model: &str, id: &Value, issued: Date, sign: Decimal) {
        let gross = amount(&row_by_id(self.sevdesk, model, id)["sumGross"]);
        let part = |percent: u8| (gross * Decimal::new(percent.into(), 2)).round_dp(2);
        let some = part(self.random.u8(10..90));
        let payments = match self.random.u8(..8) {
            0 => vec![],
            1 => vec![(some, "N")],
            2 | 3 => vec![(some, "N"), (gross - some, "N")],
            4 => vec![(gross - part(2), "CB")],
            5 => vec![(gross - part(5), "O")],
            _ => vec![(gross, "N")],
        };
        for (paid, r#type) in payments {
            book_payment(
                self.sevdesk,
                model,
                id,
                &(sign * paid).to_string(),
                german_date(self.random_day_after(issued, 0..60)),
                r#type,
            );
        }
    }

    fn leave_unassigned(&mut self, day: Date) {
        let account = first_row(self.sevdesk, "/CheckAccount", |row| row["type"] == "online")["id"].take();
        let row = json!({
            "valueDate": format!("{day}T12:00:00+01:00"), "payeePayerName": "Beispiel", "status": 100,
            "amount": Decimal::new(self.random.i64(-90_000..90_000), 2).to_string(),
            "checkAccount": reference("CheckAccount", account),
        });
        let id = self.sevdesk.direct("POST", "/CheckAccountTransaction", &row)["id"].take();
        if self.random.bool() {
            self.sevdesk.direct("PUT", &format!("/CheckAccountTransaction/{}", text(&id)), &json!({"status": 300}));
        }
    }
}

/// A report may be incomplete only because of the shortfalls that were entered on purpose.
fn report(server: &mut Server, tool: &str, arguments: Value) -> Value {
    let report = server.call(tool, &arguments).ok();
    let notes = list(&report["notes"]);
    let is_shortfall = |note: &Value| text(note).contains("which is no Skonto");
    assert_eq!(report["complete"], !notes.iter().any(is_shortfall), "{report}");
    report
}

fn assert_postings_balance(server: &mut Server, of: &str, basis: &str) {
    let (mut by_booking, mut offset) = (BTreeMap::<String, Decimal>::new(), json!(0));
    while !offset.is_null() {
        let arguments = json!({"period": "2025", "of": of, "basis": basis, "limit": 100, "offset": offset});
        let mut page = report(server, "postings_list", arguments);
        for item in list(&page["items"]) {
            let booking = format!("{} {} {}", item["date"], item["objectName"], item["id"]);
            *by_booking.entry(booking).or_default() += amount(&item["amount"]);
        }
        assert_eq!(page["debit"], page["credit"]);
        offset = page["nextOffset"].take();
    }
    assert!(of == "euer" || by_booking.len() > 10, "{of}");
    assert!(by_booking.values().all(Decimal::is_zero), "{by_booking:?}");
}

fn assert_bridge_ends_at_the_balances(sevdesk: &Sevdesk, server: &mut Server, from: Date, to: Date) {
    let balance_on = |day: Date| -> Decimal {
        let of_account = |account: &Value| {
            let path = format!("/CheckAccount/{}/getBalanceAtDate?date={day}", text(&account["id"]));
            amount(&sevdesk.direct("GET", &path, &Value::Null))
        };
        sevdesk.rows("/CheckAccount").iter().map(of_account).sum()
    };
    let change = balance_on(to) - balance_on(from.yesterday().expect("a day"));
    let profit = report(server, "profit_and_loss", json!({"from": from.to_string(), "to": to.to_string()}));
    let steps = list(&profit["bridge"]);
    assert!(steps.iter().all(|step| step["step"] != "unexplained"), "{profit}");
    assert_eq!(steps[0]["amount"], profit["profit"]);
    assert_eq!(steps.iter().map(|step| amount(&step["amount"])).sum::<Decimal>(), change);
}

#[test]
fn postings_balance_and_every_figure_adds_up() {
    for seed in 0..SEEDS {
        eprintln!("seed {seed}");
        let sevdesk = Sevdesk::serving(Company::empty(&Options { contrary: seed % 2 == 1, ..Options::today() }));
        let mut bookkeeper = Bookkeeper { sevdesk: &sevdesk, random: Rng::with_seed(seed) };
        (0..RECORDS).for_each(|_| bookkeeper.enter_one());
        let server = &mut read_only_server(&sevdesk);

        for (of, basis) in [("documents", ""), ("payments", ""), ("euer", ""), ("vat", "accrual"), ("vat", "cash")] {
            assert_postings_balance(server, of, basis);
        }
        let mut months = BTreeMap::<String, Decimal>::new();
        for month in 1..=12 {
            for (name, own) in amounts_of(server, &format!("2025-{month}"), report) {
                *months.entry(name).or_default() += own;
            }
        }
        months.retain(|_, amount| !amount.is_zero());
        assert_eq!(months, amounts_of(server, "2025", report));
        assert_groups_add_up(server);

        let from = bookkeeper.random_day_after(date(2024, 12, 1), 0..300);
        let to = bookkeeper.random_day_after(from, 0..120);
        for (from, to) in [(date(2025, 1, 1), date(2025, 12, 31)), (from, to)] {
            assert_bridge_ends_at_the_balances(&sevdesk, server, from, to);
        }
    }
}
