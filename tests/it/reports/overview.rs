//! `overview` says in short what the single reports say at length.

use jiff::ToSpan;
use jiff::civil::date;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{complete_report, edit_rows, read_only_server};
use crate::support::Sevdesk;
use crate::support::dates::{days_ago, today};
use crate::support::json::{amount, day, list, reference, text};
use crate::support::records::create_invoice;
use crate::support::rows::row_by_id;
use crate::support::sample_records::create_transaction;

const MAX_BYTES: usize = 6000;

crate::on_both_companies! {
    fn each_figure_is_that_of_its_own_report(options) {
        let sevdesk = Sevdesk::serving(Company::with_open_month(&options));
        let server = &mut read_only_server(&sevdesk);
        let overview = complete_report(server, "overview", json!({}));
        let mut report = |tool, arguments| complete_report(server, tool, arguments);

        let cash = report("cash_position", json!({}));
        let balances = |it: &Value| {
            list(&it["forecast"]["weeks"]).iter().map(|week| amount(&week["balance"])).collect()
        };
        let weeks: [Vec<_>; 2] = [&overview, &cash].map(balances);
        assert_eq!((weeks[0].len(), &weeks[0]), (13, &weeks[1]));
        for figure in ["/balance", "/forecast/lowest", "/forecast/lowestWithUsualBusiness"] {
            assert!(overview.pointer(figure).is_some_and(|it| Some(it) == cash.pointer(figure)), "{figure}");
        }
        for side in ["unassignedIncoming", "unassignedOutgoing"] {
            assert_eq!(overview["toBook"][side], cash[side]);
        }
        for (side, tool) in [("receivables", "receivables_aging"), ("payables", "payables_aging")] {
            let aging = report(tool, json!({"limit": 100}));
            let is_matched = |item: &&Value| item["daysOverdue"] != 0 && item["probablyPaidBy"].is_string();
            let matched: Decimal = list(&aging["items"]).iter().filter(is_matched).map(|it| amount(&it["open"])).sum();
            assert_eq!(overview[side].get("overdueProbablyPaid").map(amount).unwrap_or_default(), matched);
            assert_eq!([&overview[side]["total"], &overview[side]["overdue"]], [&aging["total"], &aging["overdue"]]);
        }
        for (drafts, tool) in [("invoiceDrafts", "invoices_list"), ("voucherDrafts", "vouchers_list")] {
            assert_eq!(overview["toBook"][drafts], report(tool, json!({"status": "draft"}))["total"]);
        }

        for comparison in list(&overview["comparisons"]) {
            let years = [(0, "revenue", "profit"), (1, "revenueYearBefore", "profitYearBefore")];
            for (back, revenue, profit) in years.into_iter().filter(|(_, it, _)| comparison.get(it).is_some()) {
                let [from, to] = ["from", "to"].map(|end| (day(&comparison[end]) - back.years()).to_string());
                let totals = report("records_summarize", json!({"of": "revenue", "from": from, "to": to}));
                let statement = report("profit_and_loss", json!({"from": from, "to": to}));
                assert_eq!([&comparison[revenue], &comparison[profit]], [&totals["net"], &statement["profit"]]);
            }
        }
        assert!(overview["comparisons"][0]["profitYearBefore"].is_string(), "{overview}");

        let periods = list(&overview["vat"]["periods"]);
        for owed in periods {
            let vat = report("vat_summary", json!({"period": owed["period"]}));
            let part = |field| owed.get(field).map(amount).unwrap_or_default();
            let payable = if owed["filed"] == true { &vat["filed"]["payable"] } else { &vat["payable"] };
            assert_eq!(part("amount") + part("paidSoFar") - part("inUnbookedReceipts"), amount(payable));
        }
        let owed: Decimal = periods.iter().map(|owed| amount(&owed["amount"]).max(Decimal::ZERO)).sum();
        assert!(!periods.is_empty() && amount(&overview["vat"]["setAside"]) == owed, "{overview}");
    }

    fn sales_abroad_bring_their_own_deadlines(options) {
        let sevdesk = Sevdesk::serving(Company::empty(&options));
        let first_day = date(today().year(), (today().month() - 1) / 3 * 3 + 1, 1);
        // The deadlines of last quarter are the next ones until they have passed.
        let quarter = if today() <= first_day + 24.days() { first_day - 3.months() } else { first_day };
        let deadlines = |what: &str| -> Vec<_> {
            let overview = read_only_server(&sevdesk).call("overview", &json!({})).ok();
            list(&overview["deadlines"]).iter().filter(|it| it["what"] == what).map(|it| day(&it["day"])).collect()
        };
        assert_eq!([deadlines("eu_sales_list"), deadlines("one_stop_shop")], [[], []]);

        let head = json!({"invoiceDate": quarter.to_string()});
        let [service, _] = [100, 200].map(|net| create_invoice(&sevdesk, &head, &[(net, 0)]));
        edit_rows(&sevdesk, "/Invoice", move |row| {
            row["taxRule"] = reference("TaxRule", if row["id"] == service { "21" } else { "19" });
        });
        let next_month = quarter + 3.months();
        assert!((24..=27).contains(&(deadlines("eu_sales_list")[0] - next_month).get_days()));
        let (month_end, last_day_shown) = (next_month.last_of_month(), today() + 90.days());
        assert_eq!(deadlines("one_stop_shop").first(), (month_end <= last_day_shown).then_some(&month_end));
    }
}

#[test]
fn on_the_cash_basis_the_vat_in_an_unbooked_receipt_is_set_aside() {
    for (contrary, more_vat) in [(false, 0), (true, 9500)] {
        let sevdesk = Sevdesk::serving(Company::new(&Options { contrary, ..Options::today() }));
        let running = || {
            let overview = complete_report(&mut read_only_server(&sevdesk), "overview", json!({}));
            list(&overview["vat"]["periods"]).iter().map(|owed| amount(&owed["amount"])).sum::<Decimal>()
        };
        let invoice = create_invoice(&sevdesk, &json!({"invoiceDate": days_ago(0)}), &[(50_000, 19)]);
        let before = running();
        let number = row_by_id(&sevdesk, "Invoice", &invoice)["invoiceNumber"].take();
        create_transaction(&sevdesk, "59500.00", "Müller & Söhne GmbH", text(&number));
        assert_eq!(running() - before, more_vat.into());
    }
}

#[test]
fn it_stays_small_with_long_names_and_many_unreadable_records() {
    let sevdesk = Sevdesk::serving(Company::new(&Options { months: 26, ..Options::today() }));
    let (name, damaged_since) = ("Übergroße Handelsgesellschaft ".repeat(30), days_ago(200));
    for (path, party) in [("/Invoice", "contact"), ("/Voucher", "supplier")] {
        let (name, damaged_since) = (name.clone(), damaged_since.clone());
        edit_rows(&sevdesk, path, move |row| {
            if row[party].is_object() {
                row[party]["name"] = name.clone().into();
            }
            if row["status"] == "1000" && text(&row["create"]) > damaged_since.as_str() {
                row["sumNet"] = "viel".into();
            }
        });
    }
    let overview = read_only_server(&sevdesk).call("overview", &json!({})).ok();
    assert_eq!(overview["complete"], false);
    assert!(text(&overview["receivables"]["largestOverdue"][0]["contact"]).ends_with('…'), "{overview}");
    assert!(overview["notes"].to_string().contains("more gaps"), "{overview}");
    assert!(overview.to_string().len() < MAX_BYTES, "{overview}");
}
