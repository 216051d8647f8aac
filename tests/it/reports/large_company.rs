//! What must hold for any company, tried on one that has more than a page of everything.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{complete_report, edit_rows, read_only_server};
use super::totals::{Amounts, amounts_of, assert_groups_add_up};
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, list, text, with};
use crate::support::rows::first_row;
use crate::support::{Fault, RecordedRequest, Server, Sevdesk};

static LARGE_COMPANY: LazyLock<Company> =
    LazyLock::new(|| Company::new(&Options { documents: Some(1900), ..Options::today() }));

fn year() -> String {
    (today() - jiff::Span::new().months(6)).year().to_string()
}

fn amounts(server: &mut Server, period: &str) -> Amounts {
    amounts_of(server, period, complete_report)
}

#[test]
fn months_add_up_to_the_year_and_groups_to_the_total() {
    let sevdesk = Sevdesk::serving(LARGE_COMPANY.clone());
    let server = &mut read_only_server(&sevdesk);
    let mut months = BTreeMap::<String, Decimal>::new();
    for month in 1..=12 {
        amounts(server, &format!("{}-{month}", year()))
            .into_iter()
            .for_each(|(name, own)| *months.entry(name).or_default() += own);
    }
    months.retain(|_, amount| !amount.is_zero());
    assert!(months.len() > 30);
    assert_eq!(months, amounts(server, &year()));
    assert_groups_add_up(server);
}

#[test]
fn a_year_of_5000_documents_takes_at_most_60_requests() {
    let company = Company::new(&Options { documents: Some(5000), ..Options::today() });
    let year = json!({"from": (today() - jiff::Span::new().days(364)).to_string(), "to": today().to_string()});
    for tool in ["vat_summary", "profit_and_loss"] {
        let sevdesk = Sevdesk::serving(company.clone());
        let mut server = read_only_server(&sevdesk);
        let mut answers = std::iter::repeat_with(|| server.call(tool, &year).ok());
        let report = answers.find(|report| report["status"] != "running").expect("a report");
        assert_eq!(report["complete"], true, "{report}");
        assert!(tool != "vat_summary" || report["differences"] == json!([]), "{report}");
        assert!(sevdesk.requests().len() <= 60, "{tool}: {}", sevdesk.requests().len());
    }
}

#[test]
fn every_euro_in_the_payment_log_is_somewhere_in_profit_and_loss() {
    let sevdesk = Sevdesk::serving(LARGE_COMPANY.clone());
    let pages =
        (0..).map(|page| sevdesk.rows(&format!("/CheckAccountTransactionLog?limit=1000&offset={}", page * 1000)));
    let log: Vec<Value> = pages.take_while(|page| !page.is_empty()).flatten().collect();
    let moved: Decimal = log
        .iter()
        .filter(|row| text(&row["bookingDate"]).starts_with(&year()))
        .map(|row| amount(&row["amountPaid"]))
        .sum();

    let report = complete_report(&mut read_only_server(&sevdesk), "profit_and_loss", json!({"period": year()}));
    let signed =
        |line: &Value| if line["side"] == "income" { amount(&line["amount"]) } else { -amount(&line["amount"]) };
    let apart: Decimal = [&report["fixedAssets"], &report["notTaxable"]].into_iter().flat_map(list).map(signed).sum();
    assert!(log.len() > 2000);
    assert_eq!(
        amount(&report["profit"]) + apart + amount(&report["vat"]["received"]) - amount(&report["vat"]["paid"]),
        moved
    );
}

#[test]
fn neither_row_order_nor_the_way_positions_are_read_changes_a_figure() {
    let expected = amounts(&mut read_only_server(&Sevdesk::start()), &year());
    let is_bulk = |request: &RecordedRequest| request.path.ends_with("Pos") && !request.query.contains("objectName");
    let rows = |edit: fn(&mut Vec<Value>)| {
        Fault::rewrite(move |reply| {
            if let Some(rows) = reply["objects"].as_array_mut() {
                edit(rows);
            }
        })
    };
    let refusal = Fault::reply(400, json!({"objects": null, "error": {"message": "A parent is required"}}));
    let lose_some = rows(|rows| {
        *rows = rows.iter().enumerate().filter(|(place, _)| place % 3 > 0).map(|(_, row)| row.clone()).collect()
    });
    for (only_bulk, fault) in
        [(false, rows(|rows| fastrand::Rng::with_seed(7).shuffle(rows))), (true, refusal), (true, lose_some)]
    {
        let sevdesk = Sevdesk::start();
        sevdesk.on(move |request| (!only_bulk || is_bulk(request)).then(|| fault.clone()));
        assert_eq!(amounts(&mut read_only_server(&sevdesk), &year()), expected);
        assert!(sevdesk.requests().iter().any(is_bulk));
    }
}

#[test]
fn the_contrary_company_gives_complete_reports_that_end_at_its_balances() {
    let sevdesk = Sevdesk::serving(Company::new(&Options { contrary: true, ..Options::today() }));
    let server = &mut read_only_server(&sevdesk);
    assert!(amounts(server, &year()).len() > 30);
    assert_groups_add_up(server);
    for tool in ["receivables_aging", "payables_aging", "cash_position", "small_business_check", "books_check"] {
        complete_report(server, tool, json!({}));
    }
}

#[test]
fn one_unreadable_record_is_named_and_fails_no_report() {
    let all_time = json!({"from": "2020-01-01", "to": "2100-01-01"});
    let with = |key: &str, value: &str| with(all_time.clone(), key, value);
    let (vat, profit) = (("vat_summary", with("basis", "cash")), ("profit_and_loss", all_time.clone()));
    let cases = [
        (
            "/Invoice",
            "sumNet",
            vec![vat.clone(), profit.clone(), ("records_summarize", with("of", "revenue")), ("books_check", json!({}))],
        ),
        ("/Voucher", "voucherDate", vec![vat.clone(), ("records_summarize", with("of", "expenses"))]),
        (
            "/CheckAccountTransactionLog",
            "amountPaid",
            vec![vat.clone(), profit.clone(), ("small_business_check", json!({}))],
        ),
        ("/VoucherPos", "sumNet", vec![profit]),
    ];
    for (path, field, reports) in cases {
        let sevdesk = Sevdesk::start();
        let paid = first_row(&sevdesk, "/Voucher?status=1000", |_| true)["id"].take();
        let counts_in_each_report = |row: &Value| match path {
            "/VoucherPos" => row["voucher"]["id"] == paid,
            "/CheckAccountTransactionLog" => text(&row["bookingDate"]) > days_ago(300).as_str(),
            _ => true,
        };
        let row = first_row(&sevdesk, path, counts_in_each_report)["id"].take();
        let named = if path == "/VoucherPos" { paid } else { row.clone() };
        edit_rows(&sevdesk, path, move |own| {
            if own["id"] == row {
                own[field] = json!("kaputt");
            }
        });
        let mut server = read_only_server(&sevdesk);
        for (tool, arguments) in reports {
            let report = server.call(tool, &arguments).ok();
            assert!(
                report["complete"] == false && report["notes"].to_string().contains(text(&named)),
                "{path} {tool}: {report}"
            );
        }
    }
}
