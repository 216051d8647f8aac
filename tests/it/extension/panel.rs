//! Whatever Claude Desktop passes for the panel, the server starts, and either works or says what is wrong.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::support::catalogue::committed_manifest;
use crate::support::{Setup, Sevdesk};

fn diagnosis(setup: &Setup, flags: &[&str], check: &str) -> Value {
    let info = setup
        .clone()
        .arguments(&[&["extension"], flags].concat())
        .start()
        .call("account_info", &json!({"diagnose": true}))
        .body;
    info["diagnosis"]["checks"]
        .as_array()
        .expect("checks")
        .iter()
        .find(|found| found["check"] == check)
        .expect("the check")
        .clone()
}

#[test]
fn placeholders_left_in_mean_the_defaults() {
    let sevdesk = Sevdesk::empty();
    let manifest = committed_manifest();
    let arguments = manifest["server"]["mcp_config"]["args"].as_array().expect("arguments");
    let untouched: Vec<&str> = arguments[1..].iter().map(|argument| argument.as_str().expect("text")).collect();
    let setup = Setup::new(&sevdesk).arguments(&untouched);
    let info = setup.start().call("account_info", &json!({})).ok();
    assert_eq!(
        (&info["tiers"]["on"], &info["toolsets"]["off"], &info["notices"]),
        (&json!(["read"]), &json!(["advanced"]), &Value::Null)
    );
    setup
        .set("API_TOKEN", "${user_config.api_token}")
        .start()
        .call("parts_list", &json!({}))
        .error("auth", "sevdesk_connect");
}

#[test]
fn folders_are_expanded_and_a_missing_one_is_reported_with_the_fields_title() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk);
    std::fs::create_dir_all(setup.path("Documents/Belege für 2026 $$")).expect("a folder");
    let in_use = diagnosis(
        &setup,
        &["--output-dir", "${HOME}/Documents", "--receipt-dirs", "${DOCUMENTS}/Belege für 2026 $$", "~", ""],
        "folders",
    );
    assert_eq!(in_use["message"], "3 in use, all accessible.");
    assert_eq!(diagnosis(&setup, &["--output-dir", "null", "--receipt-dirs"], "settings")["status"], "ok");

    for lost in ["${HOME}/weg", "Documents"] {
        let mut server = setup.clone().arguments(&["extension", "--receipt-dirs", lost]).start();
        assert!(
            server.call("account_info", &json!({})).ok()["notices"][0]
                .as_str()
                .is_some_and(|notice| notice.contains("Belegordner"))
        );
        server.call("parts_list", &json!({})).ok();
    }
}

#[test]
fn an_undecrypted_token_is_explained_and_never_sent() {
    let sevdesk = Sevdesk::empty();
    let mut server =
        Setup::new(&sevdesk).set("API_TOKEN", "__encrypted__:djEwc2VjcmV0").arguments(&["extension"]).start();
    let error = server.call("parts_list", &json!({})).error("auth", "still encrypted").to_string();
    assert!(error.contains("sevDesk-API-Token") && !error.contains("djEw") && sevdesk.requests().is_empty());
}

#[test]
fn a_garbled_switch_never_leads_to_the_real_books() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).arguments(&["extension", "--practice=True", "--allow-write=true"]).start();
    assert_eq!(server.tool_names(), ["account_info"]);
    server.call("account_info", &json!({})).error("validation", "Übungsfirma");
    assert!(sevdesk.requests().is_empty());
}

#[test]
fn the_language_and_the_proxy_come_from_the_panel() {
    let sevdesk = Sevdesk::start();
    let mut server =
        Setup::new(&sevdesk).arguments(&["extension", "--allow-commit=true", "--language= Deutsch"]).start();
    let id = server.all("invoices_list", &json!({"status": "draft"}))[0]["id"].take();
    assert!(server.ask("invoice_finalize", &json!({"id": id})).0.html().contains("Freigeben"));

    let proxy = std::net::TcpListener::bind("127.0.0.1:0").expect("a port");
    let flag = format!("--proxy={}", proxy.local_addr().expect("an address"));
    let setup = Setup::new(&sevdesk).set("BASE_URL", sevdesk.url.replace("http:", "https:"));
    let mut server = setup.clone().arguments(&["extension", &flag]).start();
    server.begin("parts_list", &json!({}));
    proxy.set_nonblocking(true).expect("a listener");
    let (connection, _) = crate::support::eventually("the proxy's turn", || proxy.accept().ok());
    let first_line = BufReader::new(connection).lines().next().expect("a line").expect("text");
    assert!(first_line.starts_with("CONNECT 127.0.0.1:"), "{first_line}");

    let refused = diagnosis(&setup, &["--proxy=http://name:geheim@127.0.0.1:1"], "settings").to_string();
    assert!(refused.contains("Proxy im Firmennetz") && !refused.contains("geheim"));
}
