//! The forecast in `cash_position`, and the Skonto on open bills.

use jiff::ToSpan;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{complete_report, read_only_server};
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::voucher_arguments;
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, day, list, merged, text};
use crate::support::records::{create_invoice, pay};
use crate::support::sample_records::create_transaction;
use crate::support::{Fault, Setup, Sevdesk};

fn items_of<'a>(cash: &'a Value, source: &str) -> Vec<&'a Value> {
    list(&cash["forecast"]["items"]).iter().filter(|item| item["source"] == source).collect()
}

fn net(sums: &Value) -> Decimal {
    amount(&sums["incoming"]) - amount(&sums["outgoing"])
}

fn codes(cash: &Value) -> Vec<&str> {
    list(&cash["forecast"]["assumptions"]).iter().map(|assumption| text(&assumption["code"])).collect()
}

crate::on_both_companies! {
    fn the_rent_is_expected_every_month_and_once(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let cash = complete_report(&mut read_only_server(&sevdesk), "cash_position", json!({}));
        let rent = list(&cash["forecast"]["items"]).iter().filter(|item| text(&item["name"]).starts_with("Musterhof"));
        assert!(rent.clone().all(|item| item["amount"] == "-1011.50"), "{cash}");
        let days: Vec<_> = rent.map(|item| day(&item["day"])).collect();
        assert!(days.len() >= 2 && days[0] <= today() + 1.month(), "{days:?}");
        assert!(days.windows(2).all(|pair| (25..=34).contains(&(pair[1] - pair[0]).get_days())), "{days:?}");
        assert!(days[days.len() - 1] + 34.days() > day(&cash["forecast"]["to"]), "{days:?}");
        let rhythm = if options.contrary { "vat_quarterly" } else { "vat_monthly" };
        assert!(codes(&cash).contains(&rhythm) && !codes(&cash).contains(&"vat_extension"), "{cash}");
    }

    fn the_parts_add_up_and_no_open_document_is_lost(options) {
        let sevdesk = Sevdesk::serving(Company::with_open_month(&options));
        let server = &mut read_only_server(&sevdesk);
        let cash = complete_report(server, "cash_position", json!({}));
        let (forecast, opening) = (&cash["forecast"], amount(&cash["balance"]));
        let (mut balance, mut certain) = (opening, opening);
        for (number, week) in (0..).zip(list(&forecast["weeks"])) {
            (balance, certain) = (balance + net(week), certain + net(&week["certain"]));
            assert_eq!((amount(&week["balance"]), amount(&week["certain"]["balance"])), (balance, certain));
            assert_eq!(net(week), net(&week["certain"]) + net(&week["estimated"]));
            assert_eq!(day(&week["from"]), today() + (7 * number).days());
            assert!(amount(&forecast["lowest"]["balance"]) <= balance);
        }
        let listed: Decimal = list(&forecast["items"]).iter().map(|item| amount(&item["amount"])).sum();
        assert_eq!(opening + listed + forecast.get("smallerItems").map(net).unwrap_or_default(), balance);
        assert_eq!(opening + list(&forecast["totals"]).iter().map(net).sum::<Decimal>(), balance);

        let expected = list(&forecast["totals"]).iter().filter(|total| total["source"] == "open_receivable");
        let accounted: Decimal = expected.chain(list(&forecast["leftOut"])).map(|it| amount(&it["incoming"])).sum();
        assert_eq!(accounted, list(&cash["outlook"]).iter().map(|range| amount(&range["incoming"])).sum());
    }

    fn a_customer_is_expected_as_late_as_they_were_and_a_matched_payment_not_again(options) {
        let sevdesk = Sevdesk::serving(Company::empty(&options));
        let invoice = |age, net| create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(age)}), &[(net, 0)]);
        for age in [100, 150] {
            pay(&sevdesk, "Invoice", &invoice(age, 100), "100", days_ago(age - 14 - 20));
        }
        let (open, _) = (invoice(4, 500), invoice(5, 777));
        create_transaction(&sevdesk, "777.00", "Müller & Söhne GmbH", "Danke");
        let cash = complete_report(&mut read_only_server(&sevdesk), "cash_position", json!({}));
        let receivables = items_of(&cash, "open_receivable");
        let expected: Vec<_> = receivables.iter().map(|it| (&it["id"], day(&it["day"]))).collect();
        assert_eq!(expected, [(&open, today() + 30.days())]);
        let paid = json!([{"reason": "probably_paid", "count": 1, "incoming": "777.00", "outgoing": "0.00"}]);
        assert_eq!(cash["forecast"]["leftOut"], paid);
    }

    fn a_bill_shows_its_skonto_until_that_runs_out(options) {
        let mut user = ApprovingUser::with_options(&options);
        for (number, gross, age) in [("S-1", "119.00", 3), ("S-2", "238.00", 11)] {
            let terms = json!({"skontoPercent": 2, "skontoDays": 10, "date": days_ago(age), "dueDate": days_ago(-20)});
            let draft = user.write("voucher_create_draft", merged(voucher_arguments(number, gross), &terms));
            user.write("voucher_finalize", json!({"id": draft["id"]}));
        }
        let offer = json!({"until": days_ago(-7), "percent": "2", "saving": "2.38", "pay": "116.62"});
        let server = &mut user.server;
        let aging = server.all("payables_aging", &json!({}));
        let cash = complete_report(server, "cash_position", json!({}));
        for bills in [aging.iter().collect(), items_of(&cash, "open_payable")] {
            let of = |number: &str| &bills.iter().find(|bill| bill["number"] == number).expect("the bill")["skonto"];
            assert_eq!([of("S-1"), of("S-2")], [&offer, &Value::Null]);
        }
        let first_page = complete_report(server, "payables_aging", json!({"limit": 1}));
        assert_eq!([&first_page["skonto"]["saving"], &first_page["skonto"]["items"][0]["number"]], ["2.38", "S-1"]);
        let overview = complete_report(server, "overview", json!({}));
        let skonto = list(&overview["deadlines"]).iter().find(|it| it["what"] == "skonto").expect("a deadline");
        assert_eq!([&skonto["day"], &skonto["amount"]], [&offer["until"], &offer["saving"]]);
    }
}

#[test]
fn a_small_business_without_returns_expects_no_vat() {
    let sevdesk = Sevdesk::serving(Company::empty(&Options { small_business: true, ..Options::today() }));
    let server = &mut read_only_server(&sevdesk);
    let cash = complete_report(server, "cash_position", json!({}));
    assert!(codes(&cash).contains(&"no_vat") && codes(&cash).contains(&"short_history"), "{cash}");
    assert_eq!(cash["forecast"]["lowest"], json!({"day": today().to_string(), "balance": "0.00"}));
    let overview = complete_report(server, "overview", json!({}));
    assert_eq!([&overview["vat"], &overview["forecast"]["warnings"]], [&Value::Null, &json!(["short_history"])]);
}

#[test]
fn the_balances_are_answered_even_if_the_history_cannot_be_read() {
    let sevdesk = Sevdesk::start();
    let whole = complete_report(&mut read_only_server(&sevdesk), "cash_position", json!({}));
    sevdesk.on(|request| request.query.contains("WKR").then(|| Fault::reply(400, json!({"error": {"message": "no"}}))));
    let cash = read_only_server(&sevdesk).call("cash_position", &json!({})).ok();
    assert_eq!([&cash["complete"], &cash["forecast"]], [&json!(false), &Value::Null]);
    assert_eq!([&cash["balance"], &cash["outlook"]], [&whole["balance"], &whole["outlook"]]);
    assert!(text(&cash["notes"][0]).contains("`forecast` is missing"), "{cash}");
}

#[test]
fn a_private_withdrawal_counts_without_its_name_if_that_is_withheld() {
    let sevdesk = Sevdesk::start();
    let names = |rules: &str| -> Vec<Value> {
        let cash = complete_report(&mut Setup::new(&sevdesk).restricted(rules).start(), "cash_position", json!({}));
        let withdrawals = items_of(&cash, "recurring_cost").into_iter().filter(|item| item["amount"] == "-3000.00");
        withdrawals.map(|item| item["name"].clone()).collect()
    };
    let (shown, withheld) = (names(""), names(r#"withhold = ["private_transactions"]"#));
    assert!(shown.len() >= 2 && shown.iter().all(|name| name == "Erika Mustermann"), "{shown:?}");
    assert!(withheld.len() == shown.len() && !format!("{withheld:?}").contains("Erika"), "{withheld:?}");
}
