//! Records that sevDesk presents in a misleading way.

use rust_decimal::Decimal;
use serde_json::json;

use crate::support::json::{amount, ids, list, money_text, text};
use crate::support::records::{cancel_invoice, create_invoice, pay};
use crate::support::rows::{contact_id, first_row, row_by_id, rows};
use crate::support::{Fault, Setup, Sevdesk};

#[test]
fn a_cancelled_pair_is_neither_paid_nor_open() {
    let sevdesk = Sevdesk::empty();
    let [original, paid] =
        [400, 100].map(|net| create_invoice(&sevdesk, &json!({"invoiceDate": "01.06.2020"}), &[(net, 19)]));
    let cancellation = cancel_invoice(&sevdesk, &original);
    pay(&sevdesk, "Invoice", &paid, "119", "02.06.2020");
    let mut server = Setup::new(&sevdesk).start();

    let shown = server.call("invoice_get", &json!({"id": original})).ok();
    assert_eq!([&shown["status"], &shown["open"], &shown["paid"]], ["cancelled", "0.00", "0.00"]);
    assert_eq!(shown["cancelledBy"], cancellation);
    let shown = server.call("invoice_get", &json!({"id": cancellation})).ok();
    assert_eq!([&shown["type"], &shown["status"], &shown["gross"]], ["cancellation", "cancelled", "-476.00"]);
    assert_eq!(shown["origin"], json!({"kind": "invoice", "id": original}));
    // The cancellation lies outside this period.
    for (status, id) in [("cancelled", &original), ("paid", &paid)] {
        assert_eq!(ids(&server.all("invoices_list", &json!({"status": status, "period": "2020"}))), [text(id)]);
    }
}

#[test]
fn nobody_owes_a_reminder_or_a_template() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    for (tool, word) in [("invoices_list", "reminder"), ("invoices_list", "template"), ("vouchers_list", "template")] {
        let items = server.all(tool, &json!({"type": word}));
        assert!(!items.is_empty(), "{tool} {word}");
        assert!(items.iter().all(|item| item["open"].is_null() && item["daysOverdue"].is_null()), "{items:?}");
    }
    let reminder = first_row(&sevdesk, "/Invoice?invoiceType=MA", |_| true);
    let shown = server.call("invoice_get", &json!({"id": reminder["id"]})).ok();
    assert_eq!(shown["reminderTotal"], money_text(amount(&reminder["reminderTotal"])));
    assert_eq!(shown["origin"]["id"], reminder["origin"]["id"]);
}

#[test]
fn a_dollar_invoice_shows_each_amount_with_its_own_currency() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({"currency": "USD", "propertyExchangeRate": "0.9"}), &[(1000, 19)]);
    let shown = Setup::new(&sevdesk).start().call("invoice_get", &json!({"id": id})).ok();
    assert_eq!([&shown["currency"], &shown["gross"], &shown["open"]], ["EUR", "1071.00", "1071.00"]);
    assert_eq!(shown["foreign"], json!({"currency": "USD", "net": "1000.00", "tax": "190.00", "gross": "1190.00"}));
    let position = &shown["positions"][0];
    assert_eq!([&position["price"], &position["priceCurrency"], &position["net"]], ["1000.00", "USD", "900.00"]);
}

#[test]
fn persons_have_their_full_name_and_only_their_own_addresses() {
    let sevdesk = Sevdesk::empty();
    for path in ["/ContactAddress", "/CommunicationWay"] {
        let everyones = json!({"objects": rows(&sevdesk, path)});
        sevdesk.on(move |request| (request.path == path).then(|| Fault::reply(200, &everyones)));
    }
    let (mut server, id) = (Setup::new(&sevdesk).start(), contact_id(&sevdesk, "Mustermann"));
    let shown = server.call("contact_get", &json!({"id": id})).ok();
    assert_eq!([&shown["name"], &shown["type"]], ["Max Mustermann", "person"]);
    assert_eq!((list(&shown["addresses"]).len(), list(&shown["communication"]).len()), (1, 2));
    assert_eq!([&shown["addresses"][0]["street"], &shown["addresses"][0]["use"]], ["Musterweg 8", "private"]);

    create_invoice(&sevdesk, &json!({"contact": {"id": id, "objectName": "Contact"}}), &[(10, 19)]);
    assert_eq!(server.all("invoices_list", &json!({"query": "max"}))[0]["contact"], "Max Mustermann");
}

#[test]
fn a_partly_refunded_credit_note_shows_what_is_left() {
    let sevdesk = Sevdesk::start();
    let note = first_row(&sevdesk, "/CreditNote?status=200", |row| row["bookingCategory"] != "PROVISION");
    pay(&sevdesk, "CreditNote", &note["id"], "-10", "01.06.2026");
    pay(&sevdesk, "CreditNote", &note["id"], "-5", "02.06.2026");
    let left = money_text(amount(&note["sumGross"]) - Decimal::from(15));
    let mut server = Setup::new(&sevdesk).start();

    let shown = server.call("credit_note_get", &json!({"id": note["id"]})).ok();
    assert_eq!([&shown["status"], &shown["paid"], &shown["open"]], ["partly_paid", "15.00", &left]);
    for status in ["partly_paid", "open"] {
        let items = server.all("credit_notes_list", &json!({"status": status}));
        assert!(items.iter().any(|item| item["id"] == note["id"] && item["open"] == left), "{status}: {items:?}");
    }
}

#[test]
fn an_old_partly_paid_invoice_that_kept_the_status_open_is_partly_paid() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({}), &[(100, 19)]);
    let with_payment = Fault::rewrite(|reply| {
        reply["objects"].as_array_mut().into_iter().flatten().for_each(|row| row["paidAmount"] = json!(19));
    });
    sevdesk.on(move |request| (request.path == "/Invoice").then(|| with_payment.clone()));
    let items = Setup::new(&sevdesk).start().all("invoices_list", &json!({"status": "partly_paid"}));
    assert_eq!(ids(&items), [text(&id)]);
    assert_eq!(items[0]["open"], "100.00");
}

#[test]
fn a_discount_explains_why_positions_exceed_the_head() {
    let sevdesk = Sevdesk::start();
    let order = first_row(&sevdesk, "/Order", |row| row["sumDiscounts"] != "0");
    let shown = Setup::new(&sevdesk).start().call("order_get", &json!({"id": order["id"]})).ok();
    let positions: Decimal = list(&shown["positions"]).iter().map(|position| amount(&position["net"])).sum();
    assert_eq!(amount(&shown["net"]), positions + amount(&order["sumDiscounts"]));
    assert_eq!(shown["discounts"], json!([{"text": "Stammkundenrabatt", "percent": "5"}]));
}

#[test]
fn a_transaction_names_what_it_paid() {
    let sevdesk = Sevdesk::empty();
    let id = create_invoice(&sevdesk, &json!({}), &[(100, 19)]);
    pay(&sevdesk, "Invoice", &id, "19", "05.06.2026");
    pay(&sevdesk, "Invoice", &id, "100", "09.06.2026");
    let transaction = first_row(&sevdesk, "/CheckAccountTransaction", |row| row["amount"] == "19");
    let shown = Setup::new(&sevdesk).start().call("transaction_get", &json!({"id": transaction["id"]})).ok();
    assert_eq!(shown["payments"], json!([{"kind": "invoice", "id": id, "amount": "19.00", "date": "2026-06-05"}]));
    assert_eq!(shown["purpose"], row_by_id(&sevdesk, "Invoice", &id)["invoiceNumber"]);
    assert_eq!([&shown["unassigned"], &shown["currency"]], ["0.00", "EUR"]);
}
