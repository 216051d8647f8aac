//! The report and the log that support staff ask for.

use serde_json::{Value, json};

use crate::support::{Fault, Setup, Sevdesk, TOKEN};

/// Runs `doctor`, and returns whether it passed and its report.
fn doctor(setup: &Setup) -> (bool, String) {
    let output = setup.run(&["doctor"], "");
    let report = String::from_utf8(output.stdout).expect("text");
    let home = setup.path("").display().to_string();
    assert!(
        [TOKEN, "Musterwerk", home.trim_end_matches('/')].iter().all(|private| !report.contains(private)),
        "{report}"
    );
    (output.status.success(), report.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}

#[test]
fn a_sound_installation_passes_and_says_what_was_not_checked() {
    let (passed, report) = doctor(&Setup::new(&Sevdesk::empty()));
    assert!(passed, "{report}");
    for line in [
        "\nok network",
        "\nok token",
        "\nok audit log ~/audit.jsonl",
        "\nnot checked keychain",
        "\nnot checked browser",
    ] {
        assert!(report.contains(line), "{line} in {report}");
    }
}

#[test]
fn each_fault_fails_with_its_remedy() {
    let sevdesk = Sevdesk::empty();
    let fresh = || Setup::new(&sevdesk);
    let with_file = |path: &str, content: &str| {
        let setup = fresh();
        let file = setup.path(path);
        std::fs::create_dir_all(file.parent().expect("a folder"))
            .and_then(|()| std::fs::write(file, content))
            .expect("a file");
        setup
    };
    let behind_a_portal = Sevdesk::empty();
    behind_a_portal.on(|_| Some(Fault::reply(200, "<html>")));
    for (setup, lines) in [
        (fresh().set("API_TOKEN", "mistyped"), ["ok network", "FAILED token sevDesk rejected"]),
        (fresh().set("API_TOKEN", ""), ["FAILED keychain", "put the token into SEVDESK_API_TOKEN"]),
        (Setup::new(&behind_a_portal), ["FAILED network", "not checked token"]),
        (fresh().set("DRYRUN", 1), ["Did you mean SEVDESK_DRY_RUN", "not checked network"]),
        (fresh().set("CONFIRM_OPEN", 1), ["FAILED browser", "xdg-utils"]),
        (with_file("audit.jsonl", "{}\n"), ["FAILED audit log", "breaks at line 1"]),
        (with_file(".local", ""), ["FAILED data folder", "until it is writable"]),
        (with_file(".config/sevdesk-mcp/restrictions.toml", "read_onyl = true"), ["FAILED restrictions", "read_onyl"]),
    ] {
        let (passed, report) = doctor(&setup);
        assert!(!passed && lines.iter().all(|line| report.contains(line)), "{lines:?} in {report}");
    }
}

#[test]
fn the_chat_gets_the_same_checks_and_the_support_contact() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).arguments(&["extension", "--support=hilfe@firma.example"]).start();
    let info = server.call("account_info", &json!({"diagnose": true})).ok();
    let token = info["diagnosis"]["checks"].as_array().expect("checks").iter().find(|check| check["check"] == "token");
    assert_eq!(
        (token.map(|check| &check["status"]), &info["support"]),
        (Some(&json!("ok")), &json!("hilfe@firma.example"))
    );
    assert_eq!(server.call("account_info", &json!({})).ok()["diagnosis"], Value::Null);
}

#[test]
fn the_diagnostic_log_rotates_and_holds_no_business_data() {
    let sevdesk = Sevdesk::start();
    let setup = Setup::with_page(&sevdesk);
    let folder = setup.path(".local/share/sevdesk-mcp");
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join("diagnostic.log"), "x".repeat(300_000)))
        .expect("a full log");
    let mut server = setup.start();
    let draft = server.all("invoices_list", &json!({"status": "draft"})).remove(0);
    let (page, _) = server.ask("invoice_finalize", &json!({"id": draft["id"]}));
    sevdesk.once(|_| true, Fault::reply(422, json!({"error": {"message": "Müller"}})));
    server.call("contacts_search", &json!({"query": "Müller"})).error("validation", "refused");
    server.close();

    let log = std::fs::read_to_string(folder.join("diagnostic.log")).expect("the log");
    assert!(log.len() < 10_000 && folder.join("diagnostic.old.log").exists());
    assert!(
        ["started", "sevdesk_invoice_finalize", "status=422", "stopped"].iter().all(|event| log.contains(event)),
        "{log}"
    );
    let private = [
        TOKEN,
        "Müller",
        "Muster",
        "127.0.0.1",
        draft["gross"].as_str().expect("an amount"),
        page.link.rsplit('/').next().expect("a secret"),
    ];
    assert!(private.iter().all(|text| !log.contains(text)), "{log}");
}
