//! What a trade fair cost and brought in. The amounts were worked out from the table in `books_with_a_fair`.

use jiff::civil::date;
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{cost_centre, put_tag};
use crate::support::json::{amount, list, text};
use crate::support::records::{cancel_invoice, create_credit_note, create_invoice, create_voucher, pay};
use crate::support::rows::rows;
use crate::support::{Server, Setup, Sevdesk};

const ADVERTISING: u32 = 4225;
const MACHINES: u32 = 2229;

/// Every document is of June 2026. In July, the first invoice gets a credit note over 500 euros net, which is refunded,
/// and the second is cancelled.
fn books_with_a_fair(options: &Options) -> (Sevdesk, Server) {
    let sevdesk = Sevdesk::serving(Company::empty(options));
    let mut ids = Vec::new();
    // The account of a voucher, or none for an invoice; net and rate; tags; cost centre; payments in June and July.
    for (account, net, rate, tags, centre, payments) in [
        (None, 2000, 19, "Messe", Some("Web"), &["2380"][..]),
        (None, 700, 19, "Messe", Some("Druck"), &[]),
        (None, 400, 19, "", None, &["476"]),
        (Some(ADVERTISING), 1000, 19, "Messe", Some("Druck"), &["-1190"]),
        (Some(ADVERTISING), 200, 7, "Messe Reisen", Some("Web"), &["-107", "-107"]),
        (Some(ADVERTISING), 50, 7, "Reisen", None, &["-53.50"]),
        (Some(ADVERTISING), 80, 19, "", None, &["-95.20"]),
        (Some(ADVERTISING), 300, 19, "Messe", Some("Druck"), &[]),
        (Some(MACHINES), 1200, 19, "Messe", None, &["-1428"]),
    ] {
        let centre = centre.map(|name| cost_centre(&sevdesk, name));
        let head = json!({"voucherDate": "03.06.2026", "costCentre": centre, "account": account});
        let (model, id) = match account {
            Some(_) => ("Voucher", create_voucher(&sevdesk, &head, &net.to_string(), rate)),
            None => ("Invoice", create_invoice(&sevdesk, &head, &[(net, rate)])),
        };
        for name in tags.split_whitespace() {
            put_tag(&sevdesk, model, &id, name);
        }
        for (amount, day) in payments.iter().zip(["15.06.2026", "05.07.2026"]) {
            pay(&sevdesk, model, &id, amount, day);
        }
        ids.push(id);
    }
    let draft = create_voucher(&sevdesk, &json!({"voucherDate": "03.06.2026", "status": 50}), "999", 19);
    put_tag(&sevdesk, "Voucher", &draft, "Messe");
    let credit = create_credit_note(&sevdesk, Some(&ids[0]), "02.07.2026", 500);
    pay(&sevdesk, "CreditNote", &credit, "-595", "06.07.2026");
    sevdesk.company.set_today(date(2026, 7, 3));
    cancel_invoice(&sevdesk, &ids[1]);
    sevdesk.company.set_today(options.today);
    let server = Setup::new(&sevdesk).start();
    (sevdesk, server)
}

#[track_caller]
fn report(server: &mut Server, tool: &str, arguments: Value) -> Value {
    let report = server.call(tool, &arguments).ok();
    assert_eq!(report["complete"], true, "{report}");
    report
}

fn figures(of: &Value, keys: &[&str]) -> String {
    let present = keys.iter().map(|key| &of[key]).filter(|figure| !figure.is_null());
    present.map(|figure| figure.to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

/// The total, each group and the overlap, one in a line.
fn lines(report: &Value, keys: &[&str]) -> Vec<String> {
    let groups = list(&report["groups"]).iter().map(|group| (text(&group["name"]), group));
    let all = [("total", report)].into_iter().chain(groups).chain(report.get("overlap").map(|sums| ("overlap", sums)));
    assert_eq!(report["notes"].to_string().contains("groups overlap"), report["overlap"].is_object());
    all.map(|(name, of)| format!("{name}: {}", figures(of, keys))).collect()
}

crate::on_both_companies! {
    fn totals_count_each_document_once_and_name_the_overlap(options) {
        let (_sevdesk, mut server) = books_with_a_fair(&options);
        for (of, period, group_by, expected) in [
            ("expenses", "2026-06", "tag", &[
                "total: 6 2830.00 3337.70", "Messe: 4 2700.00 3189.00", "Reisen: 2 250.00 267.50",
                "Without a tag: 1 80.00 95.20", "overlap: 1 200.00 214.00",
            ][..]),
            ("expenses", "2026-06", "cost_centre", &[
                "total: 6 2830.00 3337.70", "Without a cost centre: 3 1330.00 1576.70",
                "200 Druck: 2 1300.00 1547.00", "100 Web: 1 200.00 214.00",
            ]),
            ("revenue", "2026-06", "tag", &[
                "total: 3 3100.00 3689.00", "Messe: 2 2700.00 3213.00", "Without a tag: 1 400.00 476.00",
            ]),
            ("revenue", "2026-07", "tag", &["total: 2 -1200.00 -1428.00", "Messe: 2 -1200.00 -1428.00"]),
            ("revenue", "2026-07", "cost_centre", &[
                "total: 2 -1200.00 -1428.00", "200 Druck: 1 -700.00 -833.00", "100 Web: 1 -500.00 -595.00",
            ]),
        ] {
            let arguments = json!({"of": of, "period": period, "groupBy": group_by});
            let summary = report(&mut server, "records_summarize", arguments);
            assert_eq!(lines(&summary, &["count", "net", "gross"]), expected);
        }
        for (arguments, expected) in [
            (json!({"of": "expenses", "tag": "messe"}), "4 2700.00"),
            (json!({"of": "expenses", "tag": "Messe", "costCentre": "200"}), "2 1300.00"),
            (json!({"of": "expenses", "tag": "Reisen", "costCentre": "Druck"}), "0 0.00"),
            (json!({"of": "revenue", "tag": "Messe"}), "4 1500.00"),
            (json!({"of": "revenue", "costCentre": "Druck"}), "2 0.00"),
        ] {
            assert_eq!(figures(&report(&mut server, "records_summarize", arguments), &["count", "net"]), expected);
        }
        for (key, value) in [("tag", "Messe"), ("costCentre", "Web"), ("groupBy", "tag")] {
            let arguments = json!({"of": "transactions", key: value});
            server.call("records_summarize", &arguments).error("validation", "no tag or cost centre");
        }
    }

    fn profit_follows_the_payments_of_each_group(options) {
        let (_sevdesk, mut server) = books_with_a_fair(&options);
        let keys = ["income", "expenses", "profit"];
        for (period, group_by, expected) in [
            ("2026-06", "tag", &[
                "total: 2400.00 1230.00 1170.00", "Messe: 2000.00 1100.00 900.00",
                "Without a tag: 400.00 80.00 320.00", "Reisen: 0.00 150.00 -150.00", "overlap: 0.00 100.00 -100.00",
            ][..]),
            ("2026-06", "cost_centre", &[
                "total: 2400.00 1230.00 1170.00", "100 Web: 2000.00 100.00 1900.00",
                "200 Druck: 0.00 1000.00 -1000.00", "Without a cost centre: 400.00 130.00 270.00",
            ]),
            ("2026-07", "cost_centre", &["total: -500.00 100.00 -600.00", "100 Web: -500.00 100.00 -600.00"]),
        ] {
            let grouped = report(&mut server, "profit_and_loss", json!({"period": period, "groupBy": group_by}));
            assert_eq!(lines(&grouped, &keys), expected);
            let plain = report(&mut server, "profit_and_loss", json!({"period": period}));
            assert!(plain["euer"].is_object() && plain["euer"] == grouped["euer"] && plain["groups"].is_null());
        }

        let fair = report(&mut server, "profit_and_loss", json!({"period": "2026", "tag": "Messe", "groupBy": "tag"}));
        assert_eq!(figures(&fair, &keys), "1500.00 1200.00 300.00");
        assert_eq!([&fair["fixedAssets"][0]["amount"], &fair["groups"][0]["fixedAssets"]], ["1200.00"; 2]);
        assert!(["euer", "bridge", "balances", "unassignedIncoming"].iter().all(|key| fair[key].is_null()), "{fair}");
    }

    fn postings_explain_the_filtered_figures(options) {
        let (_sevdesk, mut server) = books_with_a_fair(&options);
        let mut balance = |arguments: Value| report(&mut server, "postings_list", arguments)["balance"].take();
        let behind_profit = json!({"period": "2026", "of": "payments", "account": "profit", "tag": "Messe"});
        assert_eq!(balance(behind_profit), "-300.00");
        assert_eq!(balance(json!({"period": "2026-07", "account": "revenue", "costCentre": "Druck"})), "700.00");
        assert_eq!(balance(json!({"period": "2026", "of": "payments", "tag": "Messe"})), "0.00");
        // The machine is written off over five years, and the asset register does not name its voucher.
        assert_eq!(balance(json!({"period": "2026-06", "of": "euer", "account": "cost"})), "20.00");
        assert_eq!(balance(json!({"period": "2026-06", "of": "euer", "account": "cost", "tag": "Messe"})), "0.00");

        let mut listed = |tool, filter: Value| server.all(tool, &filter).len();
        assert_eq!(listed("vouchers_list", json!({"tag": "Messe"})), 5);
        assert_eq!(listed("vouchers_list", json!({"tag": "Messe", "costCentre": "Druck", "status": "open"})), 1);
        assert_eq!(listed("invoices_list", json!({"costCentre": "Web"})), 1);
        assert_eq!(listed("credit_notes_list", json!({"costCentre": "Web"})), 0);
    }

    fn the_groups_of_the_whole_history_add_up(options) {
        let sevdesk = Sevdesk::serving(Company::new(&options));
        let mut server = Setup::new(&sevdesk).start();
        for (tool, mut arguments, key) in [
            ("records_summarize", json!({"of": "revenue"}), "gross"),
            ("records_summarize", json!({"of": "expenses"}), "net"),
            ("profit_and_loss", json!({"from": "2020-01-01", "to": "2100-01-01"}), "profit"),
        ] {
            let total = amount(&report(&mut server, tool, arguments.clone())[key]);
            for group_by in ["tag", "cost_centre"] {
                arguments["groupBy"] = group_by.into();
                let grouped = report(&mut server, tool, arguments.clone());
                let sum: Decimal = list(&grouped["groups"]).iter().map(|group| amount(&group[key])).sum();
                let overlap = grouped.get("overlap").map_or(Decimal::ZERO, |overlap| amount(&overlap[key]));
                assert_eq!([amount(&grouped[key]), sum - overlap], [total; 2], "{arguments}");
                assert_eq!(overlap.is_zero(), group_by == "cost_centre" || key == "gross", "{arguments}");
            }
        }
        let tag = sevdesk.rows("/Tag?name=Herbstmesse")[0]["id"].take();
        let tagged = rows(&sevdesk, &format!("/Voucher?tags[0][id]={}&tags[0][objectName]=Tag", text(&tag)));
        let fair = report(&mut server, "records_summarize", json!({"of": "expenses", "tag": "Herbstmesse"}));
        let expected: Decimal = tagged.iter().map(|row| amount(&row["sumNet"])).sum();
        assert_eq!((amount(&fair["net"]), &fair["count"]), (expected, &json!(5)));
    }
}
