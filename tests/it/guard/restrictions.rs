//! Restrictions files, which can forbid writes but never allow any.

use serde_json::{Value, json};

use crate::support::arguments::{batch_step, email_arguments, payment_arguments};
use crate::support::json::with;
use crate::support::sample_records::{sample_draft, sample_open_invoice};
use crate::support::{Setup, Sevdesk};

#[test]
fn each_key_forbids_its_own_and_nothing_else() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).restricted("");
    let mut server = setup.start();
    let account = sevdesk.rows("/SevClient")[0]["id"].clone();
    let open = sample_open_invoice(&sevdesk);
    let calls: [(&str, Value); 5] = [
        ("invoice_enshrine", json!({"id": open})),
        ("invoice_book_payment", payment_arguments(&sevdesk, &open, "19.00")),
        ("invoice_send_email", email_arguments(&open)),
        ("invoice_send_email", with(email_arguments(&open), "bcc", json!(["x@nicht-kunde.example"]))),
        ("invoice_send_email", email_arguments(&sample_draft(&sevdesk))),
    ];
    for (content, rule, forbidden) in [
        ("read_only = true", "read_only", "xxxxx"),
        ("deny_tiers = ['external']", "deny_tiers", "--xxx"),
        ("deny_tiers = ['commit']", "deny_tiers", "xx--x"),
        ("deny_tools = ['sevdesk_invoice_enshrine']", "deny_tools", "x----"),
        ("only_tools = ['sevdesk_invoice_enshrine']", "only_tools", "-xxxx"),
        ("only_tools = []", "only_tools", "xxxxx"),
        ("max_amount = '118,99'", "max_amount", "x-xxx"),
        ("max_amount = 119", "max_amount", "-----"),
        ("\u{feff}email_domains = ['Kunde.example']\r\n", "email_domains", "---x-"),
        ("closed_before = 2026-06-16", "closed_before", "x---x"),
        ("closed_before = '01.07.2026'", "closed_before", "xx--x"),
        ("closed_before = '2026-06-15'", "closed_before", "-----"),
        (&format!("read_only = false\n[accounts.{account}]\nread_only = true"), "read_only", "xxxxx"),
        (&format!("read_only = true\n[accounts.{account}]\nread_only = false"), "read_only", "xxxxx"),
        ("[accounts.'7002']\nread_only = true", "read_only", "-----"),
    ] {
        setup.restrict(content);
        for ((tool, arguments), verdict) in calls.iter().zip(forbidden.chars()) {
            let dry_run = server.call(tool, &with(arguments.clone(), "dryRun", true));
            assert_eq!(dry_run.is_error, verdict == 'x', "{content}: {tool} {}", dry_run.body);
            if verdict == 'x' {
                server.call(tool, arguments).error("forbidden", rule);
                server.call("batch", &json!({"steps": [batch_step(tool, arguments.clone())]})).error("forbidden", rule);
                assert_eq!(setup.audit().pop().expect("a line")["rule"], rule);
            }
        }
    }
    assert!(sevdesk.writes().is_empty() && !setup.events().contains(&"confirmation_requested".to_owned()));
}

#[test]
fn a_file_that_cannot_be_understood_blocks_every_write_and_says_why() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk).restricted("");
    let mut server = setup.start();
    let arguments = json!({"id": sample_draft(&sevdesk)});
    for (content, cause) in [
        (&b"\nallow_tiers = ['commit']"[..], "line 2: unknown field `allow_tiers`"),
        (b"read_only = ", "line 1"),
        (b"max_amount = '5.000'", "ambiguous"),
        (b"deny_tools = ['invoice_finalize']", "closest is \"sevdesk_invoice_finalize\""),
        (b"[accounts.Musterwerk]\nread_only = true", "by its id"),
        (b"\xff\xfer\0e\0", "UTF-8"),
    ] {
        setup.restrict(content);
        server.call("invoice_finalize", &arguments).error("forbidden", cause);
    }
    std::fs::remove_file(setup.path("rules.toml")).expect("the file");
    server.call("invoice_finalize", &arguments).error("forbidden", "does not exist");
    assert_eq!(server.call("account_info", &json!({})).ok()["restrictions"][0]["blocksAllWrites"], "it does not exist");
    assert!(sevdesk.writes().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn read_only_in_the_config_folder_overrides_an_approval() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).restricted("");
    setup.restrict("read_only = false");
    let mut server = setup.start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    let folder = setup.path(".config/sevdesk-mcp");
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join("restrictions.toml"), "read_only = true"))
        .expect("a file");
    assert!(page.carry_out().contains("A restriction forbids it."));
    server.call("resume", &reference).error("forbidden", "read_only");
    assert!(sevdesk.writes().is_empty());
}
