//! Reminders that are drafted and sent in one step.

use serde_json::{Value, json};

use crate::on_both_companies;
use crate::support::approving_user::ApprovingUser;
use crate::support::arguments::batch_step;
use crate::support::dates::{days_ago, today};
use crate::support::json::{list, preview_fact, text};
use crate::support::sample_records::create_transaction;
use crate::support::{Fault, RecordedRequest};

const TOOL: &str = "invoice_send_reminder";

fn overdue(user: &mut ApprovingUser, net: u32) -> Value {
    user.issue("invoice", net, json!({"date": days_ago(60), "timeToPay": 14}))
}

fn remind(invoice: &Value) -> Value {
    json!({"invoiceId": invoice["id"]})
}

fn aging_items(user: &mut ApprovingUser) -> Vec<Value> {
    list(&user.server.call("receivables_aging", &json!({})).ok()["items"]).to_vec()
}

fn reminders(user: &ApprovingUser) -> Vec<Value> {
    user.sevdesk.rows("/Invoice?invoiceType=MA")
}

/// Sends a reminder as if that had been done some days ago.
fn reminded_before(user: &mut ApprovingUser, invoice: &Value, days: i64) {
    user.sevdesk.company.set_today(days_ago(days).parse().expect("a day"));
    let body = json!({"invoice": {"id": invoice["id"], "objectName": "Invoice"}});
    let reminder = user.sevdesk.direct("POST", "/Invoice/Factory/createInvoiceReminder", &body);
    let path = format!("/Invoice/{}/sendBy", text(&reminder["id"]));
    user.sevdesk.direct("PUT", &path, &json!({"sendType": "VP", "sendDraft": false}));
    user.sevdesk.company.set_today(today());
}

on_both_companies! {
    fn eight_reminders_take_one_read_and_one_approval(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoices: Vec<Value> = (1..=8).map(|number| overdue(&mut user, 100 * number)).collect();
        reminded_before(&mut user, &invoices[0], 30);
        reminded_before(&mut user, &invoices[0], 15);
        reminded_before(&mut user, &invoices[1], 20);
        let total = user.receivables_total();

        let items = aging_items(&mut user);
        let levels = |items: &[Value]| json!(items.iter().map(|item| &item["reminderLevel"]).collect::<Vec<_>>());
        assert_eq!(levels(&items), json!([2, 1, 0, 0, 0, 0, 0, 0]));
        assert_eq!(items[0]["lastReminderOn"], days_ago(15));
        let steps: Vec<Value> = items.iter().map(|item| batch_step(TOOL, remind(item))).collect();
        let pending = user.server.call("batch", &json!({"steps": steps})).with_status("approval_pending");
        let page = user.server.page_about(text(&pending["reference"]));
        let html = page.html();
        assert!((1..=3).all(|level| html.contains(&format!("reminder of level {level}"))), "{html}");
        assert!(user.sevdesk.company.sent_emails().is_empty());
        page.approve();
        user.server.call("resume", &json!({"reference": pending["reference"]})).with_status("done");

        let emails = user.sevdesk.company.sent_emails();
        let openings = ["Erneute Mahnung", "Mahnung"].into_iter().chain(["Zahlungserinnerung"; 6]);
        let numbers = invoices.iter().map(|invoice| text(&invoice["number"]));
        let subjects = openings.zip(numbers).map(|(opening, number)| format!("{opening} zur Rechnung {number}"));
        assert_eq!(emails.iter().map(|email| email.subject.clone()).collect::<Vec<_>>(), subjects.collect::<Vec<_>>());
        let after = aging_items(&mut user);
        assert_eq!(levels(&after), json!([3, 2, 1, 1, 1, 1, 1, 1]));
        assert!(after.iter().all(|item| item["lastReminderOn"] == days_ago(0)));
        assert_eq!(user.receivables_total(), total);
    }

    fn a_reminder_never_demands_what_is_paid(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoice = overdue(&mut user, 100);
        user.pay("invoice", &invoice, "19.00");
        assert!(preview_fact(&user.preview(TOOL, remind(&invoice)), "E-mail text").contains("100,00"));
        let reply = user.call_and_approve(TOOL, remind(&invoice));
        if options.contrary {
            let error = reply.error("validation", "demands 119.00, and 100.00 EUR is open").to_string();
            assert!(error.contains("Do not send it") && !error.contains("send_email"), "{error}");
            assert!(user.sevdesk.company.sent_emails().is_empty());
            let again = json!({"invoiceId": invoice["id"], "allowDuplicate": true});
            user.assert_refused(TOOL, again, "has a reminder draft already");
        } else {
            assert_eq!(reply.with_status("done")["record"]["reminderTotal"], "100.00");
        }
    }

    fn a_customer_abroad_is_reminded_in_english_and_in_dollars(options) {
        let mut user = ApprovingUser::with_options(&options);
        user.turn_to("US", json!({"name": "Example Widgets Inc.", "email": "pay@widgets.example"}));
        let more = json!({"currency": "USD", "language": "en", "taxRule": 17, "date": days_ago(60)});
        let invoice = user.issue("invoice", 500, more);
        let preview = user.preview(TOOL, remind(&invoice));
        let letter = preview_fact(&preview, "E-mail text");
        assert!(letter.starts_with("Dear") && letter.contains("500.00") && letter.contains("USD"), "{letter}");
        let sent = user.write(TOOL, remind(&invoice));
        let render = format!("/Invoice/{}/render", text(&sent["id"]));
        let rendered = user.sevdesk.direct("POST", &render, &json!({"forceReload": false}));
        assert!(list(&rendered["parameters"]).iter().any(|one| one["key"] == "language" && one["value"] == "en"));
    }
}

#[test]
fn an_invoice_that_unassigned_money_probably_paid_is_not_reminded_of() {
    let mut user = ApprovingUser::new();
    let [by_number, by_name, in_part, by_the_rest, booked, unpaid] =
        [100, 200, 300, 400, 500, 600].map(|net| overdue(&mut user, net));
    let number = |invoice: &Value| text(&invoice["number"]).to_owned();
    create_transaction(&user.sevdesk, "119.00", "Unbekannt", &number(&by_number));
    create_transaction(&user.sevdesk, "238.00", "MUELLER UND SOEHNE GMBH", "Danke");
    create_transaction(&user.sevdesk, "50.00", "Müller & Söhne GmbH", &format!("Anzahlung {}", number(&in_part)));
    let for_two = format!("{} {}", number(&by_the_rest), number(&booked));
    let both = create_transaction(&user.sevdesk, "1071.00", "Müller & Söhne GmbH", &for_two);
    user.write("invoice_book_payment", json!({"id": booked["id"], "transactionId": both, "amount": "595.00"}));
    create_transaction(&user.sevdesk, "714.00", "Jemand Anderes", "Miete");

    for invoice in [by_number, by_name, in_part, by_the_rest] {
        user.assert_refused(TOOL, remind(&invoice), "is probably paid");
    }
    // The same amount from a stranger proves nothing, so the user is warned and decides.
    assert!(user.warnings_about(TOOL, remind(&unpaid)).contains("looks like the payment"));
}

#[test]
fn transactions_that_cannot_be_read_stop_a_reminder() {
    let mut user = ApprovingUser::new();
    let invoice = overdue(&mut user, 100);
    user.sevdesk.on(|request| request.path.ends_with("/CheckAccountTransaction").then(|| Fault::reply(403, "{}")));
    assert!(user.server.call(TOOL, &remind(&invoice)).is_error);
    assert!(reminders(&user).is_empty());
}

#[test]
fn what_is_not_due_or_is_credited_or_was_just_reminded_of_is_refused() {
    let mut user = ApprovingUser::new();
    let fresh = user.issue("invoice", 50, json!({}));
    user.assert_refused(TOOL, remind(&fresh), "not overdue");
    let credited = overdue(&mut user, 200);
    user.issue("credit_note", 20, json!({"invoiceId": credited["id"]}));
    user.assert_refused(TOOL, remind(&credited), "sevdesk_credit_note_offset");

    let invoice = overdue(&mut user, 100);
    reminded_before(&mut user, &invoice, 2);
    let again = user.server.call(TOOL, &remind(&invoice));
    assert!(again.is_error && again.body.to_string().contains("got a reminder on"), "{}", again.body);
}

#[test]
fn a_draft_that_was_looked_at_is_sent_with_the_callers_own_words() {
    let mut user = ApprovingUser::new();
    let invoice = overdue(&mut user, 100);
    let draft = user.write("invoice_create_reminder", remind(&invoice));
    let own =
        json!({"invoiceId": invoice["id"], "to": "neu@kunde.example", "subject": "Hallo", "text": "<b>Bitte</b>"});
    assert!(user.warnings_about(TOOL, own.clone()).contains("Not among this contact's"));
    assert_eq!(user.write(TOOL, own)["id"], draft["id"]);
    let request = user.sevdesk.writes().pop().expect("the e-mail");
    assert_eq!((&request.body["toEmail"], &request.body["subject"]), (&json!("neu@kunde.example"), &json!("Hallo")));
    assert!(!text(&request.body["text"]).contains("<b>"));
}

#[test]
fn a_fault_at_either_request_is_told_truly_and_nothing_is_sent_twice() {
    let refusal = || Fault::reply(422, json!({"objects": null, "error": {"message": "No."}}));
    let lost = || Fault::reply(500, "").after_applying();
    for (request, fault, outcome, drafts, emails) in [
        ("/createInvoiceReminder", refusal(), "not_applied", 0, 0),
        ("/createInvoiceReminder", lost(), "unknown", 1, 0),
        ("/sendViaEmail", refusal(), "partly_applied", 1, 0),
        ("/sendViaEmail", Fault::reply(500, ""), "unknown", 1, 0),
        ("/sendViaEmail", lost(), "done", 0, 1),
    ] {
        let mut user = ApprovingUser::new();
        let invoice = overdue(&mut user, 100);
        user.sevdesk.once(move |sent: &RecordedRequest| sent.path.ends_with(request), fault);
        let body = user.call_and_approve(TOOL, remind(&invoice)).body;
        assert_eq!(body.pointer("/error/outcome").or(body.get("status")), Some(&json!(outcome)), "{request}: {body}");
        assert_eq!(body.to_string().contains("is still a draft"), drafts == 1, "{body}");
        assert_eq!(reminders(&user).iter().filter(|row| row["status"] == "100").count(), drafts);
        assert_eq!(user.sevdesk.company.sent_emails().len(), emails);
    }
}

#[test]
fn it_needs_each_tool_whose_work_it_does() {
    for switched_off in ["sevdesk_invoice_create_reminder", "sevdesk_invoice_send_email"] {
        let mut user = ApprovingUser::new();
        let invoice = overdue(&mut user, 100);
        let setup = user.setup.restricted(&format!("deny_tools = [\"{switched_off}\"]"));
        setup.start().call(TOOL, &remind(&invoice)).error("forbidden", "deny_tools");
    }
}

#[test]
fn euros_near_what_a_dollar_invoice_comes_to_count_as_its_payment() {
    let mut user = ApprovingUser::new();
    user.turn_to("US", json!({"name": "Example Widgets Inc.", "email": "pay@widgets.example"}));
    let invoice = user.issue("invoice", 3000, json!({"currency": "USD", "taxRule": 17, "date": days_ago(60)}));
    create_transaction(&user.sevdesk, "2741.13", "Some Bank Ltd", "Thank you");
    assert!(user.warnings_about(TOOL, remind(&invoice)).contains("looks like the payment"));
    create_transaction(&user.sevdesk, "2741.14", "Example Widgets Inc.", "Payment thank you");
    user.assert_refused(TOOL, remind(&invoice), "is probably paid");
}
