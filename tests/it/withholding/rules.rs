//! What decides which kinds are withheld, and how a result says so.

use serde_json::{Value, json};

use super::marks::mark_the_books;
use crate::support::json::text;
use crate::support::pdf::Pdf;
use crate::support::rows::customer_id;
use crate::support::sample_records::{create_transaction, sample_draft};
use crate::support::{Server, Setup, Sevdesk};

fn marked_company() -> Sevdesk {
    let sevdesk = Sevdesk::empty();
    let private = create_transaction(&sevdesk, "-49.00", "Apotheke", "Rezept");
    sevdesk.direct("PUT", &format!("/CheckAccountTransaction/{}", text(&private)), &json!({"status": 300}));
    create_transaction(&sevdesk, "119.00", "Müller & Söhne GmbH", "Danke");
    sevdesk.put_file("scan.pdf", Pdf::plain().bytes());
    mark_the_books(&sevdesk);
    sevdesk
}

/// Returns an `x` for each kind that is withheld, in the order of the documentation.
fn withheld_kinds(server: &mut Server, sevdesk: &Sevdesk) -> String {
    let contact = server.call("contact_get", &json!({"id": customer_id(sevdesk)})).ok().to_string();
    let private = server.call("transactions_list", &json!({"status": "private"})).ok().to_string();
    let scan = server.begin("receipt_read", &json!({"file": "scan.pdf"}));
    let has_picture = server.result(scan)["content"][1].is_object();
    [contact.contains("ZZCONTACTIBAN"), contact.contains("Zzstreet"), private.contains("Zzprivatename"), has_picture]
        .map(|is_shown| if is_shown { "-" } else { "x" })
        .concat()
}

#[test]
fn the_file_is_read_for_every_result_and_a_broken_one_withholds_everything() {
    let sevdesk = marked_company();
    let setup = Setup::new(&sevdesk).with_files_of(&sevdesk).set("TOOLSETS", "all").restricted("");
    let (mut server, account) = (setup.start(), sevdesk.rows("/SevClient")[0]["id"].clone());
    for (rules, expected) in [
        ("withhold = []", "----"),
        ("withhold = ['bank_details']", "x--x"),
        ("withhold = ['contact_details']", "-x-x"),
        ("withhold = ['private_transactions']", "--x-"),
        ("withhold = ['pictures']", "---x"),
        (&format!("withhold = ['pictures']\n[accounts.{account}]\nwithhold = ['private_transactions']"), "--xx"),
        ("[accounts.'7002']\nwithhold = ['bank_details']", "----"),
        ("withhold = ['iban']", "xxxx"),
        ("read_only = “true”", "xxxx"),
        ("", "----"),
    ] {
        setup.restrict(rules);
        assert_eq!(withheld_kinds(&mut server, &sevdesk), expected, "{rules}");
        assert_eq!(server.call("api_get", &json!({"path": "/Contact"})).is_error, expected != "----", "{rules}");
        let diagnosis = server.call("account_info", &json!({"diagnose": true})).ok()["diagnosis"].to_string();
        assert_eq!(diagnosis.contains("Withheld from the model"), expected != "----", "{rules}");
    }
    std::fs::remove_file(setup.path("rules.toml")).expect("the file");
    assert_eq!(withheld_kinds(&mut server, &sevdesk), "xxxx");
    assert!(!server.tool_names().contains(&"api_get".to_owned()));
}

#[test]
fn the_panels_switch_withholds_everything_and_cannot_lift_a_file() {
    let sevdesk = marked_company();
    let setup = Setup::new(&sevdesk).restricted("withhold = ['pictures']");
    let folder = sevdesk.folder.path().to_str().expect("a path");
    for (switch, expected) in [("--withhold=true", "xxxx"), ("--withhold=false", "---x")] {
        let arguments = ["extension", "--restrictions", "rules.toml", switch, "--receipt-dirs", folder];
        assert_eq!(withheld_kinds(&mut setup.clone().arguments(&arguments).start(), &sevdesk), expected);
    }
    let mut garbled = setup.arguments(&["extension", "--withhold=yes"]).start();
    assert_eq!(garbled.tool_names(), ["account_info"]);
}

#[test]
fn a_result_says_what_it_lacks_and_keeps_the_rest() {
    let sevdesk = marked_company();
    let support = "--support=it@firma.example";
    let mut server = Setup::new(&sevdesk).arguments(&["extension", "--withhold=true", support]).start();
    assert!(text(&server.greeting["instructions"]).contains("Withheld from you: bank_details"));
    assert_eq!(server.call("account_info", &json!({})).ok()["support"], "it@firma.example");

    let contact = server.call("contact_get", &json!({"id": customer_id(&sevdesk)})).ok();
    assert_eq!(contact["withheld"], json!(["bank_details", "contact_details"]));
    assert_eq!(
        [&contact["name"], &contact["iban"], &contact["addresses"][0]["street"]],
        ["Müller & Söhne GmbH", "[withheld: bank_details]…0001", "[withheld: contact_details]"]
    );
    let private = server.call("transactions_list", &json!({"status": "private"})).ok();
    assert_eq!(private["withheld"], json!(["private_transactions"]));
    assert_eq!(
        [&private["items"][0]["amount"], &private["items"][0]["iban"]],
        ["-49.00", "[withheld: private_transactions]"]
    );
    assert_eq!(server.call("parts_list", &json!({})).ok()["withheld"], Value::Null);
    let page = server.call("document_preview", &json!({"kind": "invoice", "id": sample_draft(&sevdesk)})).ok();
    assert_eq!(page["withheld"], json!(["pictures"]));
}

#[test]
fn no_search_matches_what_is_withheld() {
    let sevdesk = marked_company();
    let file = sevdesk.put_file("Auszug DE02120300000000202051.pdf", Pdf::plain().bytes());
    let setup = Setup::new(&sevdesk).with_files_of(&sevdesk);
    let (mut open, mut withholding) = (setup.start(), setup.set("WITHHOLD", 1).start());
    for (tool, query) in [
        ("transactions_list", "Zzprivatename"),
        ("transactions_list", "Zzprivatepurpose"),
        // This is a part of the placeholder too.
        ("transactions_list", "private"),
        ("search", "ZZPAYERIBAN"),
        ("search", "987654"),
        ("contacts_search", "zzstored@"),
        ("receipts_list", &file[7..20]),
    ] {
        let query = json!({"query": query});
        assert_ne!(open.call(tool, &query).ok()["total"], 0, "{query}");
        let found = withholding.call(tool, &query).ok();
        assert_eq!(found["total"], 0, "{query}");
        assert_eq!(found["notSearched"], json!(["bank_details", "contact_details", "private_transactions"]));
    }
    for (query, total) in [("Müller danke", 1), ("0004", 1), ("withheld", 0)] {
        assert_eq!(withholding.call("transactions_list", &json!({"query": query})).ok()["total"], total, "{query}");
    }
}

#[test]
fn a_rule_that_comes_while_a_request_waits_covers_its_result_but_not_the_page_or_the_log() {
    let sevdesk = marked_company();
    let setup = Setup::with_page(&sevdesk).restricted("");
    let mut server = setup.start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    setup.restrict("withhold = ['contact_details']");
    let pending = server.call("resume", &reference).with_status("approval_pending");
    assert!(page.html().contains("Zzaddressblock"));
    page.carry_out();
    let done = server.call("resume", &reference).with_status("done");
    for result in [pending, done] {
        assert!(!result.to_string().contains("Zzaddressblock") && result["withheld"] == json!(["contact_details"]));
    }
    let address = json!({"label": "Address", "value": "Beispiel GmbH\nZzaddressblock 1\n12345 Musterstadt"});
    assert_eq!(setup.audit()[0]["preview"]["facts"][2], address);
}
