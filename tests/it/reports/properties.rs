//! What must hold for any books, tried on a practice company with more than a page of everything.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::{edit_rows, reader, whole};
use crate::product::raw::{amount, first, list, text, today};
use crate::support::{Fault, Server, Sevdesk};

static LARGE: LazyLock<Company> =
    LazyLock::new(|| Company::new(&Options { documents: Some(1900), ..Options::today() }));

type Amounts = BTreeMap<String, Decimal>;

fn year() -> String {
    (today() - jiff::Span::new().months(6)).year().to_string()
}

/// Every amount of a report, under a name that is the same in every period.
pub fn amounts_of(server: &mut Server, period: &str, ask: fn(&mut Server, &str, Value) -> Value) -> Amounts {
    let mut all = BTreeMap::new();
    for basis in ["accrual", "cash"] {
        let report = ask(server, "vat_summary", json!({"period": period, "basis": basis}));
        all.insert(format!("{basis} payable"), amount(&report["payable"]));
        for (line, figures) in report["lines"].as_object().expect("lines") {
            all.extend(
                figures
                    .as_object()
                    .expect("figures")
                    .iter()
                    .map(|(name, own)| (format!("{basis} {line} {name}"), amount(own))),
            );
        }
    }
    let profit = ask(server, "profit_and_loss", json!({"period": period}));
    all.extend(["income", "expenses", "profit"].map(|name| (name.to_owned(), amount(&profit[name]))));
    all.extend(["income", "expenses"].map(|name| (format!("euer {name}"), amount(&profit["euer"][name]))));
    for (lines, key) in
        [(&profit["accounts"], "number"), (&profit["bridge"], "step"), (&profit["euer"]["adjustments"], "reason")]
    {
        all.extend(list(lines).iter().map(|own| (format!("{} {}", own["side"], own[key]), amount(&own["amount"]))));
    }
    for of in ["revenue", "expenses"] {
        let summary = ask(server, "records_summarize", json!({"of": of, "period": period}));
        all.extend(["net", "tax", "gross"].map(|name| (format!("{of} {name}"), amount(&summary[name]))));
    }
    all.retain(|_, amount| !amount.is_zero());
    all
}

fn amounts(server: &mut Server, period: &str) -> Amounts {
    amounts_of(server, period, whole)
}

pub fn assert_groups_add_up(server: &mut Server) {
    for (of, figure) in [("revenue", "gross"), ("expenses", "tax"), ("transactions", "paid")] {
        let of_documents: &[_] = if of == "transactions" { &[] } else { &["tax_rule", "account", "product"] };
        let total = whole(server, "records_summarize", json!({"of": of}));
        for group_by in ["month", "quarter", "year", "contact"].iter().chain(of_documents) {
            let summary = whole(server, "records_summarize", json!({"of": of, "groupBy": group_by}));
            // One document can be on several accounts, and for several products.
            let count = (!["account", "product"].contains(group_by)).then_some("count");
            for name in [figure, "net"].into_iter().chain(count) {
                let groups = list(&summary["groups"]).iter().map(|group| amount(&group[name])).sum::<Decimal>();
                assert_eq!([groups, amount(&summary[name])], [amount(&total[name]); 2], "{of} by {group_by}: {name}");
            }
        }
    }
}

#[test]
fn months_add_up_to_the_year_and_groups_to_the_total() {
    let sevdesk = Sevdesk::of(LARGE.clone());
    let server = &mut reader(&sevdesk);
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
        let sevdesk = Sevdesk::of(company.clone());
        let mut server = reader(&sevdesk);
        let mut answers = std::iter::repeat_with(|| server.call(tool, &year).ok());
        let report = answers.find(|report| report["status"] != "running").expect("a report");
        assert_eq!(report["complete"], true, "{report}");
        assert!(tool != "vat_summary" || report["differences"] == json!([]), "{report}");
        assert!(sevdesk.requests().len() <= 60, "{tool}: {}", sevdesk.requests().len());
    }
}

#[test]
fn every_euro_in_the_payment_log_is_somewhere_in_profit_and_loss() {
    let sevdesk = Sevdesk::of(LARGE.clone());
    let pages =
        (0..).map(|page| sevdesk.rows(&format!("/CheckAccountTransactionLog?limit=1000&offset={}", page * 1000)));
    let log: Vec<Value> = pages.take_while(|page| !page.is_empty()).flatten().collect();
    let moved: Decimal = log
        .iter()
        .filter(|row| text(&row["bookingDate"]).starts_with(&year()))
        .map(|row| amount(&row["amountPaid"]))
        .sum();

    let report = whole(&mut reader(&sevdesk), "profit_and_loss", json!({"period": year()}));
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
    let expected = amounts(&mut reader(&Sevdesk::start()), &year());
    let is_bulk = |seen: &crate::support::Seen| seen.path.ends_with("Pos") && !seen.query.contains("objectName");
    let rows = |edit: fn(&mut Vec<Value>)| {
        Fault::rewrite(move |reply| reply["objects"].as_array_mut().into_iter().for_each(edit))
    };
    let refusal = Fault::reply(400, json!({"objects": null, "error": {"message": "A parent is required"}}));
    let lose_some = rows(|rows| {
        *rows = rows.iter().enumerate().filter(|(place, _)| place % 3 > 0).map(|(_, row)| row.clone()).collect()
    });
    for (only_bulk, fault) in
        [(false, rows(|rows| fastrand::Rng::with_seed(7).shuffle(rows))), (true, refusal), (true, lose_some)]
    {
        let sevdesk = Sevdesk::start();
        sevdesk.on(move |seen| (!only_bulk || is_bulk(seen)).then(|| fault.clone()));
        assert_eq!(amounts(&mut reader(&sevdesk), &year()), expected);
        assert!(sevdesk.requests().iter().any(is_bulk));
    }
}

#[test]
fn the_contrary_company_gives_whole_reports_that_end_at_its_balances() {
    let sevdesk = Sevdesk::of(Company::new(&Options { contrary: true, ..Options::today() }));
    let server = &mut reader(&sevdesk);
    assert!(amounts(server, &year()).len() > 30);
    assert_groups_add_up(server);
    for tool in ["receivables_aging", "payables_aging", "cash_position", "small_business_check", "books_check"] {
        whole(server, tool, json!({}));
    }
}

#[test]
fn one_unreadable_record_is_named_and_fails_no_report() {
    let all_time = json!({"from": "2020-01-01", "to": "2100-01-01"});
    let with = |key: &str, value: &str| crate::guard::samples::with(all_time.clone(), key, value);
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
        let paid = first(&sevdesk, "/Voucher?status=1000", |_| true)["id"].take();
        let row = first(&sevdesk, path, |row| path != "/VoucherPos" || row["voucher"]["id"] == paid)["id"].take();
        let named = if path == "/VoucherPos" { paid } else { row.clone() };
        edit_rows(&sevdesk, path, move |own| {
            if own["id"] == row {
                own[field] = json!("kaputt");
            }
        });
        let mut server = reader(&sevdesk);
        for (tool, arguments) in reports {
            let report = server.call(tool, &arguments).ok();
            assert!(
                report["complete"] == false && report["notes"].to_string().contains(text(&named)),
                "{path} {tool}: {report}"
            );
        }
    }
}
