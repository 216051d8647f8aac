//! A ledger whose answers were worked out beforehand.

use jiff::civil::date;
use serde_json::json;

use super::helpers::{both_empty_companies, complete_report, dated, read_only_server, vat_summary};
use crate::support::json::{list, merged, reference, text};
use crate::support::records::{
    cancel_invoice, create_credit_note, create_invoice, create_invoice_draft, create_voucher, pay,
};

#[test]
fn the_worked_ledger_gives_its_answers() {
    for sevdesk in both_empty_companies() {
        let paid = create_invoice(&sevdesk, &dated("01.04.2026"), &[(1000, 19)]);
        pay(&sevdesk, "Invoice", &paid, "1190", "20.04.2026");
        let partly_paid = create_invoice(&sevdesk, &dated("10.05.2026"), &[(2000, 19), (500, 7)]);
        pay(&sevdesk, "Invoice", &partly_paid, "583", "15.06.2026");
        create_invoice_draft(&sevdesk, &dated("12.05.2026"), &[(5000, 19)]);
        sevdesk.company.set_today(date(2026, 7, 3));
        cancel_invoice(&sevdesk, &create_invoice(&sevdesk, &dated("01.06.2026"), &[(400, 19)]));
        let to_the_eu = create_invoice(
            &sevdesk,
            &json!({"invoiceDate": "30.06.2026", "taxRule": reference("TaxRule", 21)}),
            &[(800, 0)],
        );
        let billed_late =
            create_invoice(&sevdesk, &json!({"invoiceDate": "02.07.2026", "deliveryDate": "25.06.2026"}), &[(300, 19)]);
        create_invoice(&sevdesk, &json!({"invoiceDate": "20.06.2026", "invoiceType": "MA"}), &[]);
        pay(
            &sevdesk,
            "CreditNote",
            &create_credit_note(&sevdesk, Some(&paid), "20.05.2026", 200),
            "-238",
            "22.05.2026",
        );
        create_credit_note(&sevdesk, None, "21.05.2026", 100);
        pay(&sevdesk, "Voucher", &create_voucher(&sevdesk, &dated("05.04.2026"), "250", 19), "-297.5", "06.04.2026");
        create_voucher(&sevdesk, &json!({"voucherDate": "30.06.2026", "taxRule": reference("TaxRule", 14)}), "60", 0);
        create_voucher(&sevdesk, &json!({"voucherDate": "01.05.2026", "voucherType": "RV"}), "900", 19);
        let server = &mut read_only_server(&sevdesk);

        for (of, net, tax) in [("revenue", "4500.00", "643.00"), ("expenses", "410.00", "66.50")] {
            let summary = complete_report(server, "records_summarize", json!({"of": of, "period": "2026-Q2"}));
            assert_eq!([&summary["net"], &summary["tax"]], [net, tax]);
        }

        let receivables = complete_report(server, "receivables_aging", json!({}));
        assert_eq!(receivables["total"], "3489.00");
        let items: Vec<_> = list(&receivables["items"]).iter().map(|item| (&item["id"], text(&item["open"]))).collect();
        assert_eq!(items, [(&partly_paid, "2332.00"), (&to_the_eu, "800.00"), (&billed_late, "357.00")]);
        assert_eq!(complete_report(server, "payables_aging", json!({}))["total"], "179.00");

        let profit = complete_report(server, "profit_and_loss", json!({"period": "2026-Q2"}));
        assert_eq!([&profit["income"], &profit["expenses"], &profit["profit"]], ["1300.00", "250.00", "1050.00"]);
        assert_eq!(profit["vat"], json!({"received": "235.00", "paid": "47.50"}));
        let euer = &profit["euer"];
        assert_eq!([&euer["income"], &euer["expenses"], &euer["profit"]], ["1535.00", "297.50", "1237.50"]);

        let others = json!({
            "21": {"base": "800.00"}, "46": {"base": "60.00", "tax": "11.40"}, "66": {"tax": "66.50"},
            "67": {"tax": "11.40"},
        });
        for (basis, lines, payable) in [
            (
                "accrual",
                json!({"81": {"base": "3500.00", "tax": "665.00"}, "86": {"base": "500.00", "tax": "35.00"}}),
                "633.50",
            ),
            (
                "cash",
                json!({"81": {"base": "1200.00", "tax": "228.00"}, "86": {"base": "100.00", "tax": "7.00"}}),
                "168.50",
            ),
        ] {
            let report = vat_summary(server, "2026-Q2", basis);
            assert_eq!((&report["lines"], text(&report["payable"])), (&merged(lines, &others), payable));
        }

        let behind =
            complete_report(server, "vat_summary", json!({"period": "2026-Q2", "basis": "accrual", "line": 81}));
        let bases: Vec<&str> = list(&behind["items"]).iter().map(|item| text(&item["base"])).collect();
        assert_eq!(bases, ["1000.00", "2000.00", "-200.00", "400.00", "300.00"]);
        assert_eq!(
            vat_summary(server, "2026-Q3", "accrual")["lines"],
            json!({"81": {"base": "-400.00", "tax": "-76.00"}})
        );
    }
}
