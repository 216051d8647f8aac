//! Links into sevDesk's web app. The expected paths are built from sevDesk's own rows.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::arguments::{batch_step, draft_arguments};
use crate::support::catalogue::{everything_on, tools_with_tier};
use crate::support::dates::days_ago;
use crate::support::json::{list, text, with};
use crate::support::rows::{row_by_id, rows};
use crate::support::sample_reads::sample_reads;
use crate::support::sample_records::{STATIONER, create_transaction, sample_draft, stationer_voucher};
use crate::support::sample_writes::{sample_call, write_tools};
use crate::support::{Setup, Sevdesk};

const WEB_APP: &str = "https://my.sevdesk.de";

fn link_to(sevdesk: &Sevdesk, model: &str, id: &Value) -> Value {
    if !["Invoice", "CreditNote", "Order", "Voucher", "Contact"].contains(&model) {
        return Value::Null;
    }
    let (row, id) = (row_by_id(sevdesk, model, id), text(id));
    let page = if row["status"] == "100" { "edit" } else { "detail" };
    json!(match model {
        "Invoice" => format!("{WEB_APP}/fi/{page}/type/{}/id/{id}", text(&row["invoiceType"])),
        "CreditNote" => format!("{WEB_APP}/cn/{page}/type/CN/id/{id}"),
        "Order" => format!("{WEB_APP}/om/{page}/type/{}/id/{id}", text(&row["orderType"])),
        "Voucher" => format!("{WEB_APP}/ex/detail/id/{id}"),
        _ => format!("{WEB_APP}/crm/detail/id/{id}"),
    })
}

#[test]
fn a_single_record_of_each_type_and_status_has_its_link_and_a_list_has_none() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).set("WITHHOLD", 1).start();
    for (model, tool, list_tool) in [
        ("Invoice", "invoice_get", "invoices_list"),
        ("CreditNote", "credit_note_get", "credit_notes_list"),
        ("Order", "order_get", "orders_list"),
        ("Voucher", "voucher_get", "vouchers_list"),
        ("Contact", "contact_get", "contacts_search"),
        ("Part", "part_get", "parts_list"),
        ("CheckAccountTransaction", "transaction_get", "transactions_list"),
    ] {
        let (mut samples, mut seen) = (rows(&sevdesk, &format!("/{model}")), BTreeSet::new());
        samples.retain(|row| seen.insert(json!([row["invoiceType"], row["orderType"], row["status"]]).to_string()));
        assert!(!samples.is_empty(), "{model}");
        for row in samples {
            let record = server.call(tool, &json!({"id": row["id"]})).ok();
            assert_eq!(record["link"], link_to(&sevdesk, model, &row["id"]), "{model} {}", row["id"]);
        }
        assert!(!server.call(list_tool, &json!({})).ok().to_string().contains(WEB_APP), "{list_tool}");
    }
}

#[test]
fn every_write_links_its_record_as_it_is_afterwards_also_when_another_process_tells_the_outcome() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).with_files_of(&sevdesk).set("CONFIRM_WRITES", 1);
    let (mut server, mut other) = (setup.start(), setup.start());
    for tool in write_tools(&everything_on()) {
        let (page, reference) = server.ask(&tool, &sample_call(&sevdesk, &tool).1);
        page.carry_out();
        for teller in [&mut server, &mut other] {
            let done = teller.call("resume", &reference).with_status("done");
            let subject = list(&done["affected"]).iter().find(|record| record["id"] == done["record"]["id"]);
            let expected = match subject {
                Some(record) if !tool.contains("delete") => {
                    link_to(&sevdesk, text(&record["objectName"]), &record["id"])
                }
                _ => Value::Null,
            };
            assert_eq!(done["record"]["link"], expected, "{tool}: {done}");
        }
    }
}

#[test]
fn the_steps_of_a_batch_have_links_and_what_was_deleted_has_none() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    let mut server = setup.start();
    let steps = [
        batch_step("invoice_finalize", json!({"id": sample_draft(&sevdesk)})),
        batch_step("invoice_create_draft", draft_arguments(&sevdesk)),
        batch_step("invoice_delete_draft", json!({"id": sample_draft(&sevdesk)})),
        batch_step("contact_delete", sample_call(&sevdesk, "contact_delete").1),
    ];
    let done = server.call("batch", &json!({"steps": steps})).with_status("done");
    let records: Vec<&Value> = list(&done["items"]).iter().map(|item| &item["record"]).collect();
    for (record, page) in records.iter().zip(["detail", "edit"]) {
        assert_eq!(record["link"], format!("{WEB_APP}/fi/{page}/type/RE/id/{}", text(&record["id"])));
    }
    assert!(done["succeeded"] == 4 && !json!(records[2..]).to_string().contains(WEB_APP));
    assert!(!json!(setup.audit()).to_string().contains(WEB_APP));
}

#[test]
fn findings_and_the_questions_of_a_plan_link_their_documents() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let findings = server.all("books_check", &json!({"from": "2020-01-01", "to": "2100-01-01"}));
    let records: Vec<&Value> = findings.iter().flat_map(|finding| list(&finding["records"])).collect();
    assert!(records.iter().any(|record| record["link"].is_string()));
    for record in records {
        assert_eq!(record["link"], link_to(&sevdesk, text(&record["objectName"]), &record["id"]), "{record}");
    }

    let sevdesk = Sevdesk::empty();
    let link = |id: Value| link_to(&sevdesk, "Voucher", &id);
    let [draft, like_the_fee, one, other] =
        [("A-1", "23.80", 50), ("A-2", "9.52", 100), ("A-3", "595.00", 100), ("A-4", "595.00", 100)]
            .map(|(number, gross, status)| link(stationer_voucher(&sevdesk, number, gross, status)));
    let fee = create_transaction(&sevdesk, "-9.52", "Musterbank", "Kontoführung");
    let payment = create_transaction(&sevdesk, "-595.00", STATIONER, "Danke");
    let plan = Setup::new(&sevdesk).start().call("month_plan", &json!({"from": "2026-06-01", "to": days_ago(0)})).ok();
    let questions = list(&plan["questions"]);
    let about = |line: Value| questions.iter().find(|question| question["transactionId"] == line).expect("a question");
    assert!(questions.iter().any(|question| question["finding"]["records"][0]["link"] == draft), "{plan}");
    assert!(about(fee).to_string().contains(text(&like_the_fee)), "{plan}");
    assert!([one, other].contains(&about(payment)["documents"][0]["link"]), "{plan}");
}

#[test]
fn no_result_in_practice_has_a_link() {
    // The built-in company is made in the same way, so it has the same ids.
    let sevdesk = Sevdesk::serving(Company::with_open_month(&Options::today()));
    let real = Setup::unattended(&sevdesk).with_files_of(&sevdesk).set("TOOLSETS", "all");
    let (mut real, mut practice) = (real.start(), real.arguments(&["serve", "--practice"]).start());
    let tools = tools_with_tier(&everything_on(), |tier| tier == "read");
    let reads = tools.iter().flat_map(|tool| sample_reads(&sevdesk, tool).into_iter().map(|it| (tool.as_str(), it)));
    let draft = with(draft_arguments(&sevdesk), "allowDuplicate", true);
    let batch = json!({"steps": [batch_step("order_create_draft", draft.clone())]});
    let mut with_links = BTreeSet::new();
    for (tool, arguments) in reads.chain([("invoice_create_draft", draft), ("batch", batch)]) {
        let result = practice.call(tool, &arguments).ok().to_string();
        assert!(!result.contains(WEB_APP), "{tool}: {result}");
        if real.call(tool, &arguments).ok().to_string().contains(WEB_APP) {
            with_links.insert(tool);
        }
    }
    for tool in ["invoice_get", "contact_get", "books_check", "month_plan", "invoice_create_draft", "batch"] {
        assert!(with_links.contains(tool), "{tool}");
    }
}
