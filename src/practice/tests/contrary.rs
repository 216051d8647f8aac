//! Each guess, seen from both sides.

use axum::http::Method;
use jiff::civil::date;
use serde_json::{Value, json};

use super::helpers::{
    FROM_ORDER, NO_BODY, TODAY, both_companies, options, path_of, position, printed_text, reference_to, text,
    update_of, voucher_body,
};
use crate::practice::database::kind::Kind;
use crate::practice::moment::Moment;
use crate::practice::{Company, Options};

/// Runs the same steps on the usual and on the contrary company, and compares what they observe.
#[track_caller]
fn check<Seen: Into<Value>>(
    guess: &str,
    usual: impl Into<Value>,
    contrary: impl Into<Value>,
    steps: impl Fn(&Company) -> Seen,
) {
    let seen = both_companies().map(|company| steps(&company).into());
    assert_eq!(seen, [usual.into(), contrary.into()], "{guess}");
}

fn book(company: &Company, document: &str, payment: &Value) -> u16 {
    company.call(Method::PUT, &format!("{document}/bookAmount"), payment).0
}

fn fields<const N: usize>(record: &Value, keys: [&str; N]) -> Value {
    keys.iter().map(|key| record[key].clone()).collect()
}

#[test]
fn the_chart_of_accounts() {
    check("the client", "skr04", "skr03", |company| company.first("/SevClient")["chartOfAccounts"].take());
    check("the bank", "1800", "1200", |company| company.first("/CheckAccount")["accountingNumber"].take());
    check("the guidance", "6815", "4930", |company| {
        let rows = company.rows("/ReceiptGuidance/forExpense");
        rows.iter().find(|row| row["accountDatevId"] == 4266).map(|row| row["accountNumber"].clone())
    });
    check("an account", ["6815", "4930", "6815"], ["6815", "4930", "4930"], |company| {
        fields(&company.first("/AccountDatev/4266"), ["number", "number03", "translatedNumber"])
    });
}

#[test]
fn the_sums_of_a_document() {
    check("rounding", "0.08", "0.07", |company| {
        let body = company.sale_body(Kind::Invoice, vec![position("1", "0.5", 7); 2]);
        company.first(&company.save(&body))["sumTax"].take()
    });
    check("a final invoice, paid with the rest", ["348", "1000"], ["464", "1000"], |company| {
        let order = company.offer();
        company.advance(&order);
        let last = path_of(&company.web_app().post(FROM_ORDER, &json!({ "order": reference_to(&order) })));
        company.finish(&last);
        book(company, &last, &company.payment(348, "FULL_PAYMENT"));
        fields(&company.first(&last), ["sumGross", "status"])
    });
    check("a reminder after a payment", "100", "119", |company| {
        let invoice = company.open_invoice();
        book(company, &invoice, &company.payment(19, "N"));
        let body = json!({ "invoice": reference_to(&invoice) });
        company.post("/Invoice/Factory/createInvoiceReminder", &body)["reminderTotal"].take()
    });
}

#[test]
fn saving_and_finishing() {
    check("locking", false, true, |company| company.first(&company.open_invoice())["enshrined"].is_string());
    check("saving again", "RE-1000", Value::Null, |company| {
        company.first(&company.save(&update_of(&company.save(&company.invoice_body()))))["invoiceNumber"].take()
    });
    check("the reference type", "CUSTOM", Value::Null, |company| {
        company.first(&company.open_invoice())["einvoiceReference"].take()
    });
    check("an incomplete e-invoice", 201, 400, |company| {
        let mut body = company.invoice_body();
        body["invoice"]["propertyIsEInvoice"] = true.into();
        company.try_save(&body)
    });
    check("the next number, asked twice", "AN-1001", "AN-1000", |company| {
        company.get("/Order/Factory/getNextOrderNumber");
        company.get("/Order/Factory/getNextOrderNumber")["objects"].take()
    });
    check("an invoice from an order", json!(["Invoice", null]), json!([null, "Invoice"]), |company| {
        let reply = company.post(FROM_ORDER, &json!({ "order": reference_to(&company.offer()) }));
        json!([reply["objectName"], reply["invoice"]["objectName"]])
    });
    check("the printed address", [true, false], [false, true], |company| {
        let mut body = company.invoice_body();
        body["invoice"]["address"] = "Textblock GmbH".into();
        body["invoice"]["addressName"] = "Einzelfeld GmbH".into();
        let paper = printed_text(text(&company.get(&format!("{}/getPdf?download=true", company.save(&body)))));
        ["Textblock", "Einzelfeld"].map(|name| paper.contains(name))
    });
    check("both prices of a part", ["10", "11.9"], ["20", "23.8"], |company| {
        let part = company.put(&path_of(&company.first("/Part")), &json!({ "priceNet": 10, "priceGross": 23.8 }));
        fields(&part, ["priceNet", "priceGross"])
    });
    check("an XML upload", 201, 415, |company| company.upload("file", b"<Invoice/>").0);
}

#[test]
fn credit_notes() {
    check("two drafts above the invoice", 201, 422, |company| {
        let body = company.credit_body(&company.open_invoice(), "60");
        company.save(&body);
        company.try_save(&body)
    });
    check("for an advance invoice", 201, 422, |company| {
        company.try_save(&company.credit_body(&company.advance(&company.offer()), "10"))
    });
    check("with no, an earlier or the same period", [201; 3], [422, 422, 201], |company| {
        let mut body = company.credit_body(&company.open_invoice_with("deliveryDateUntil", "31.03.2026"), "10");
        [None, Some("30.03.2026"), Some("31.03.2026")].map(|until| {
            body["creditNote"]["deliveryDateUntil"] = until.into();
            company.try_save(&body)
        })
    });
    check("a number in use", ["GU-1000", "GU-1000"], ["GU-1000", "GU-1001"], |company| {
        let mut body = company.credit_body(&company.open_invoice(), "10");
        body["creditNote"]["creditNoteNumber"] = "GU-1000".into();
        [(); 2].map(|()| company.finish(&company.save(&body))["creditNoteNumber"].take())
    });
}

#[test]
fn payments() {
    check("booking types", [200; 4], [422; 4], |company| {
        ["CB", "O", "OF", "MTC"].map(|kind| book(company, &company.open_invoice(), &company.payment(116, kind)))
    });
    check("Skonto in the web app", [116, 116], [119, 116], |company| {
        let invoice = company.open_invoice();
        book(&company.web_app(), &invoice, &company.payment(116, "CB"));
        [
            company.first(&invoice)["paidAmount"].take(),
            company.first("/CheckAccountTransactionLog")["amountPaid"].take(),
        ]
    });
    check("netting", 200, 422, |company| {
        book(company, &company.save(&voucher_body(100)), &company.payment_from(&company.import(1150), -119))
    });
    check("the stamp of the last change", true, false, |company| {
        let invoice = company.open_invoice();
        let before = company.first(&invoice)["update"].take();
        assert_eq!(book(company, &invoice, &company.payment(119, "N")), 200);
        company.first(&invoice)["update"] != before
    });
    check("110 on 119 dollars, which are 109.48 euros", "1000", "750", |company| {
        let invoice = company.open_invoice_with("currency", "USD");
        book(company, &invoice, &company.payment(110, "N"));
        company.first(&invoice)["status"].take()
    });
    check("a missing entry date", "2026-03-18", "2026-03-12", |company| {
        text(&company.first(&company.import(5))["entryDate"])[..10].to_owned()
    });
    check("a voucher draft takes no booking in either", 422, 422, |company| {
        book(company, &company.save(&voucher_body(50)), &company.payment(-119, "N"))
    });
}

#[test]
fn reading() {
    let status = |company: &Company, path: &str| company.call(Method::GET, path, NO_BODY).0;
    check("positions without a parent", [200; 4], [400; 4], |company| {
        Kind::ALL.map(|kind| status(company, &format!("/{}", kind.spec().position_model)))
    });
    check("a limit above a thousand", [200, 200], [200, 400], |company| {
        [1000, 1001].map(|limit| status(company, &format!("/Contact?limit={limit}")))
    });
    check("an unknown id", json!([404, null, 404]), json!([200, [], 400]), |company| {
        let (by_id, reply) = company.call(Method::GET, "/Invoice/1", NO_BODY);
        json!([by_id, reply["objects"], status(company, "/Invoice/1/getDiscounts")])
    });
    check("the types", json!([1, "-5", "0"]), json!(["1", -5, ""]), |company| {
        company.import(-5);
        let reply = company.get("/CheckAccountTransaction?countAll=true");
        json!([reply["total"], reply["objects"][0]["amount"], company.first(&company.offer())["sendType"]])
    });
    check("an order at endDate", 1, 0, |company| {
        company.offer();
        company.rows(&format!("/Order?endDate={}", Moment::midnight(date(2026, 3, 10)).seconds())).len()
    });
    check("a number range", false, true, |company| {
        company.get("/SevSequence/Factory/getByType?objectType=Invoice")["objects"].is_array()
    });
    check("no token", json!([401, true]), json!([401, false]), |company| {
        let (status, body) = company.raw(Method::GET, "/api/v1/SevUser", &[], Vec::new());
        json!([status, String::from_utf8_lossy(&body).contains("exceptionUUID")])
    });
}

#[test]
fn only_the_contrary_history_has_automatic_bookings() {
    let automatic = [false, true].map(|contrary| {
        Company::new(&Options { contrary, ..options(TODAY) }).rows("/CheckAccountTransaction?status=350").len()
    });
    assert_eq!(automatic, [0, 19]);
}

#[test]
fn either_company_can_be_a_trial() {
    for (trial, contrary) in [(false, false), (true, false), (true, true)] {
        let client = Company::empty(&Options { trial, contrary, ..options(TODAY) }).first("/SevClient");
        assert_eq!(client["type"] == "TRIAL", trial);
    }
}
