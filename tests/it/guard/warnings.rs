//! Whatever looks wrong is reported to the model or the user, and no amount is guessed silently.

use serde_json::{Value, json};

use crate::support::arguments::{draft_arguments, email_arguments, payment_arguments};
use crate::support::json::with;
use crate::support::rows::id_where;
use crate::support::sample_records::{invoice_path, sample_open_invoice};
use crate::support::{Fault, Setup, Sevdesk};

fn edit_invoice(sevdesk: &Sevdesk, id: &Value, fields: Value) {
    let id = id.clone();
    let edit = Fault::rewrite(move |reply| {
        for row in reply["objects"].as_array_mut().into_iter().flatten().filter(|row| row["id"] == id) {
            row.as_object_mut().expect("a row").extend(fields.as_object().expect("fields").clone());
        }
    });
    sevdesk.on(move |request| (request.path.starts_with("/Invoice") && !request.is_write()).then(|| edit.clone()));
}

#[test]
fn a_tax_warning_reaches_the_model_when_drafting_and_the_owner_when_finalizing() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let abroad =
        with(draft_arguments(&sevdesk), "contactId", id_where(&sevdesk, "/Contact", "name", "Example Outfitters Inc."));
    let done = server.call("invoice_create_draft", &abroad).with_status("done");
    assert!(done["warnings"].to_string().contains("abroad"));
    let html = server.ask("invoice_finalize", &json!({"id": done["record"]["id"]})).0.html();
    assert!(
        html.contains("abroad")
            && html.find("Read the warning first") < html.find("value=\"approve\"")
            && html.contains("Read the warning first")
    );
}

#[test]
fn nobody_is_reminded_of_a_paid_invoice() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::unattended(&sevdesk).start();
    let reminders = server.all("invoices_list", &json!({"type": "reminder"}));
    let (settled, owing): (Vec<_>, Vec<_>) = reminders.iter().partition(|reminder| reminder["invoiceOpen"] == "0.00");
    assert_eq!(server.call("invoice_get", &json!({"id": settled[0]["origin"]["id"]})).ok()["status"], "paid");
    server.call("invoice_send_email", &email_arguments(&settled[0]["id"])).error("validation", "nothing to remind of");
    server.call("invoice_send_email", &email_arguments(&owing[0]["id"])).with_status("done");
}

#[test]
fn an_uncertain_open_amount_is_flagged_and_takes_no_payment() {
    for fields in [
        json!({"status": "750", "paidAmount": null}),
        json!({"status": "750", "paidAmount": 125, "currency": "USD", "sumGrossForeignCurrency": "130"}),
        json!({"invoiceType": "ER"}),
    ] {
        let sevdesk = Sevdesk::empty();
        let id = sample_open_invoice(&sevdesk);
        edit_invoice(&sevdesk, &id, fields);
        let mut server = Setup::unattended(&sevdesk).start();
        let aging = server.call("receivables_aging", &json!({})).ok();
        assert!(
            aging["complete"] == false && aging["notes"][0].to_string().contains(id.as_str().expect("an id")),
            "{aging}"
        );
        assert!(server.call("invoice_get", &json!({"id": id})).ok()["openIsUncertain"].is_string());
        server.call("invoice_book_payment", &payment_arguments(&sevdesk, &id, "1")).error("validation", "");
    }
}

#[test]
fn advances_are_deducted_once_from_a_final_invoice_over_its_whole_order() {
    let sevdesk = Sevdesk::start();
    let order = sevdesk.rows("/Order?status=200").remove(0);
    let origin = json!({"id": order["id"], "objectName": "Order"});
    let (advance, last) = (sample_open_invoice(&sevdesk), sample_open_invoice(&sevdesk));
    let mut advance_row = sevdesk.rows(&invoice_path(&advance, "")).remove(0);
    (advance_row["invoiceType"], advance_row["origin"]) = (json!("AR"), origin.clone());
    sevdesk.on(move |request| match request.path.as_str() {
        "/Invoice" if request.query.contains("origin") => Some(Fault::reply(200, json!({"objects": [advance_row]}))),
        path if path.starts_with("/Order/") => {
            Some(Fault::rewrite(|reply| reply["objects"][0]["sumGross"] = json!("500")))
        }
        _ => None,
    });
    edit_invoice(&sevdesk, &last, json!({"invoiceType": "ER", "origin": origin, "sumGross": "500"}));

    let mut server = Setup::unattended(&sevdesk).start();
    assert_eq!(server.call("invoice_get", &json!({"id": last})).ok()["open"], "381.00");
    assert!(
        server.all("receivables_aging", &json!({})).iter().any(|item| item["id"] == last && item["open"] == "381.00")
    );
    server
        .call("invoice_book_payment", &payment_arguments(&sevdesk, &last, "381.01"))
        .error("validation", "more than the 381.00");
}

#[test]
fn the_page_and_the_log_say_so_when_the_result_differs() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let (page, reference) = server.ask("invoice_enshrine", &json!({"id": sample_open_invoice(&sevdesk)}));
    let mut written = false;
    sevdesk.on(move |request| {
        written |= request.is_write();
        (written && !request.is_write()).then(|| Fault::rewrite(|reply| reply["objects"][0]["sumGross"] = json!("999")))
    });
    page.approve();
    assert!(server.call("resume", &reference).with_status("done")["warnings"].to_string().contains("999.00"));
    assert!(page.html().contains("Done, but please check"));
    assert!(server.all("activity", &json!({}))[0]["warnings"].to_string().contains("999.00"));
}
