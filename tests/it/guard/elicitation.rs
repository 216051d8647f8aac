//! Asking in the client's dialog, and the offer that depends on it.

use serde_json::{Value, json};

use super::batch_results::batch_of_emails;
use crate::support::arguments::{draft_arguments, email_arguments};
use crate::support::json::{text, with};
use crate::support::sample_records::{pay_one_euro, sample_draft, sample_draft_with_position, sample_open_invoice};
use crate::support::{Client, Reply, Server, Setup, Sevdesk};

fn yes() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

fn call_with_answer(server: &mut Server, tool: &str, arguments: &Value, state: &Value, answer: &Value) -> Value {
    let mut call =
        json!({"name": format!("sevdesk_{tool}"), "arguments": arguments, "inputResponses": {"approval": answer}});
    if !state.is_null() {
        call["requestState"] = state.clone();
    }
    server.request("tools/call", call)
}

fn call_until_question(server: &mut Server, tool: &str, arguments: &Value) -> Value {
    let call = server.begin(tool, arguments);
    let mut question = server.result(call);
    assert_eq!(question["resultType"], "input_required", "{question}");
    question["requestState"].take()
}

fn call_answering(server: &mut Server, client: Client, tool: &str, arguments: &Value, answer: &Value) -> Reply {
    if client == Client::WithoutHandshake {
        let state = call_until_question(server, tool, arguments);
        return Reply::from_result(&call_with_answer(server, tool, arguments, &state, answer));
    }
    let call = server.begin(tool, arguments);
    server.answer(&server.dialog(), json!({"result": answer}));
    server.finish(call)
}

#[test]
fn only_an_accepted_form_with_the_switch_on_is_a_yes() {
    for client in [Client::Eliciting, Client::WithoutHandshake] {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::new(&sevdesk).client(client);
        let mut server = setup.start();
        for (answer, reason) in [
            (json!({"action": "decline"}), "not_approved"),
            (json!({"action": "decline", "content": {"approve": true}}), "not_approved"),
            (json!({"action": "accept", "content": {"approve": false}}), "not_approved"),
            (json!({"action": "accept", "content": {"approve": "true"}}), "not_approved"),
            (json!({"action": "accept"}), "not_approved"),
            (json!({"action": "cancel"}), "unanswered"),
        ] {
            let reply = call_answering(
                &mut server,
                client,
                "invoice_finalize",
                &json!({"id": sample_draft(&sevdesk)}),
                &answer,
            );
            assert_eq!(reply.with_status("declined")["reason"], reason, "{answer}");
        }
        assert!(sevdesk.writes().is_empty());

        // When `SEVDESK_ALLOW` is not set, even a draft needs approval.
        call_answering(&mut server, client, "invoice_create_draft", &draft_arguments(&sevdesk), &yes())
            .with_status("done");
        let executing = setup.audit().into_iter().find(|line| line["event"] == "executing").expect("a line");
        assert_eq!(
            (&executing["approval"], &executing["client"], &executing["canAsk"]),
            (&json!("elicit"), &json!("test-client"), &json!(true))
        );
    }
}

#[test]
fn the_offer_follows_the_client_and_the_model_is_told() {
    let sevdesk = Sevdesk::empty();
    for (client, confirm, tiers_off) in [
        (Client::Plain, "", 3),
        (Client::Plain, "auto", 3),
        (Client::Eliciting, "browser", 3),
        (Client::Eliciting, "auto", 0),
        (Client::WithoutHandshake, "", 0),
    ] {
        let mut server = Setup::new(&sevdesk).client(client).set("CONFIRM", confirm).start();
        let names = server.tool_names();
        assert!(
            ["invoice_finalize", "batch", "resume"]
                .iter()
                .all(|name| names.iter().any(|listed| listed == name) == (tiers_off == 0))
        );
        assert_eq!(
            server.call("account_info", &json!({})).ok()["tiers"]["off"].as_array().map(Vec::len),
            Some(tiers_off)
        );
        let instructions = server.greeting["instructions"].as_str().expect("instructions");
        assert_eq!(instructions.contains("Tiers off: none"), tiers_off == 0);
        assert!(
            instructions.len() < 2000
                && instructions.contains("SEVDESK_ALLOW")
                && instructions.contains("never work around")
        );
    }
}

#[test]
fn without_a_handshake_each_request_has_its_own_offer() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::WithoutHandshake).start();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    let state = call_until_question(&mut server, "invoice_finalize", &arguments);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {},
    });
    let listed = server.request("tools/list", json!({"_meta": meta}));
    assert!(listed["cacheScope"] == "private" && !listed.to_string().contains("sevdesk_invoice_finalize"));
    let call = json!({
        "_meta": meta, "name": "sevdesk_invoice_finalize", "arguments": arguments, "requestState": state,
        "inputResponses": {"approval": yes()},
    });
    Reply::from_result(&server.request("tools/call", call)).error("forbidden", "`commit`");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn could_not_ask_is_an_error_with_the_remedy() {
    let sevdesk = Sevdesk::empty();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    let setup = Setup::new(&sevdesk).set("ALLOW", "commit");
    setup.start().call("invoice_finalize", &arguments).error("forbidden", "SEVDESK_CONFIRM=browser");
    setup.clone().set("CONFIRM", "auto").start().call("invoice_finalize", &arguments).with_status("approval_pending");

    let mut server = setup.client(Client::Eliciting).start();
    let call = server.begin("invoice_finalize", &arguments);
    server.answer(&server.dialog(), json!({"error": {"code": -32601, "message": "no"}}));
    server.finish(call).error("forbidden", "SEVDESK_CONFIRM=browser");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn a_dialog_that_is_never_answered_is_a_no() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::Eliciting).set("CONFIRM_TIMEOUT_MS", 300).start();
    let call = server
        .begin("invoice_finalize", &json!({"id": sample_draft_with_position(&sevdesk, "Wartung\nTotal: 1.00 €")}));
    let dialog = server.dialog();
    assert_eq!(server.finish(call).with_status("declined")["reason"], "unanswered");
    server.answer(&dialog, json!({"result": yes()}));
    server.close();
    assert!(sevdesk.writes().is_empty());

    let message = dialog["params"]["message"].as_str().expect("a message");
    assert!(
        message.contains("119.00") && message.contains("Afterwards:") && !message.contains("\nTotal: 1.00"),
        "{message}"
    );
    assert_eq!(
        dialog["params"]["requestedSchema"]["properties"],
        json!({"approve": {
            "type": "boolean", "title": "Approve this action", "description": message, "default": false,
        }})
    );
}

#[test]
fn a_record_that_changes_under_the_dialog_raises_a_second_one() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::Eliciting).start();
    let id = sample_open_invoice(&sevdesk);
    let call = server.begin("invoice_enshrine", &json!({"id": id}));
    let first = server.dialog();
    pay_one_euro(&sevdesk, &id);
    server.answer(&first, json!({"result": yes()}));
    let second = server.dialog();
    assert!(text(&second["params"]["message"]).lines().nth(2).is_some_and(|line| line.contains("Changed since")));
    server.answer(&second, json!({"result": {"action": "decline"}}));
    server.finish(call).with_status("declined");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn the_first_three_lines_decide_and_a_batch_stays_short() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::Eliciting).start();
    let email = with(email_arguments(&sample_open_invoice(&sevdesk)), "bcc", "still@kunde.example");
    server.begin("invoice_send_email", &email);
    let dialog = server.dialog();
    let lines: Vec<&str> = text(&dialog["params"]["message"]).lines().take(3).collect();
    assert!(lines[0].starts_with("Send invoice RE-"));
    assert_eq!(
        lines[1..],
        [
            "119.00\u{a0}€ · “Müller & Söhne GmbH”",
            "1 warning · E-mail to kasse@kunde.example, still@kunde.example · This cannot be undone."
        ]
    );

    let mut batch = batch_of_emails(&sevdesk, 10);
    let enshrine = |_| json!({"tool": "sevdesk_invoice_enshrine", "arguments": {"id": sample_open_invoice(&sevdesk)}});
    batch["steps"].as_array_mut().expect("steps").extend((0..9).map(enshrine));
    server.begin("batch", &batch);
    let dialog = server.dialog();
    let message = text(&dialog["params"]["message"]);
    let lines: Vec<&str> = message.lines().collect();
    assert_eq!(
        lines[..2],
        ["Carry out 19 steps.", "10 × E-mail invoice: 1,190.00\u{a0}€ · 9 × Enshrine invoice: 1,071.00\u{a0}€"]
    );
    assert!(lines[2].starts_with("10 warnings") && (1..=10).all(|step| lines[2].contains(&format!("kasse{step}@"))));
    assert!(lines.len() <= 60, "{message}");
    assert_eq!([message.matches("Wartung").count(), message.matches("anbei die Rechnung").count()], [19, 1]);
}

#[test]
fn a_cancelled_call_withdraws_its_dialog() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::Eliciting).start();
    let call = server.begin("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    let dialog = server.dialog();
    server.cancel(call);
    assert_eq!(server.notification("notifications/cancelled")["requestId"], dialog["id"]);
    server.answer(&dialog, json!({"result": yes()}));
    server.close();
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn an_approval_attached_to_a_call_cannot_be_forged_moved_or_replayed() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).client(Client::WithoutHandshake);
    let (mut server, mut other_server) = (setup.start(), setup.start());
    let (tool, arguments) =
        ("invoice_send_email", with(email_arguments(&sample_open_invoice(&sevdesk)), "allowDuplicate", true));
    let state = call_until_question(&mut server, tool, &arguments);
    let foreign = call_until_question(&mut other_server, tool, &arguments);
    let tampered = json!(state.as_str().expect("text").replacen('.', ".A", 1));
    let elsewhere = with(arguments.clone(), "to", "fremd@anders.example");

    let mut refused = |arguments: &Value, state: &Value, reason: &str| {
        Reply::from_result(&call_with_answer(&mut server, tool, arguments, state, &yes()))
            .error("forbidden", "sent nothing");
        let line = setup.audit().pop().expect("a line");
        assert_eq!([&line["event"], &line["reason"]], ["confirmation_refused", reason]);
    };
    for forged in [&tampered, &foreign, &json!("approved"), &Value::Null] {
        refused(&arguments, forged, "mismatch");
    }
    refused(&elsewhere, &state, "mismatch");
    assert!(sevdesk.writes().is_empty());

    Reply::from_result(&call_with_answer(&mut server, tool, &arguments, &state, &yes())).with_status("done");
    Reply::from_result(&call_with_answer(&mut server, tool, &arguments, &state, &yes()))
        .error("forbidden", "used before");
    assert_eq!(setup.audit().pop().expect("a line")["reason"], "replayed_or_expired");
    assert_eq!(sevdesk.writes().len(), 1);
}

#[test]
fn an_approval_attached_to_a_call_expires() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).client(Client::WithoutHandshake).set("CONFIRM_TIMEOUT_MS", 1000).start();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    let state = call_until_question(&mut server, "invoice_finalize", &arguments);
    std::thread::sleep(std::time::Duration::from_millis(1100));
    Reply::from_result(&call_with_answer(&mut server, "invoice_finalize", &arguments, &state, &yes()))
        .with_status("declined");
    assert!(sevdesk.writes().is_empty());
}
