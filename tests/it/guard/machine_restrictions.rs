//! The machine-wide restrictions file. Each server gets an `/etc` of its own, so that no other process is bound by it.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::json::text;
use crate::support::sample_records::sample_draft;
use crate::support::{Setup, Sevdesk};

const FILE: &str = "/etc/sevdesk-mcp/restrictions.toml";
/// The certificates are copied, because no HTTP client can be made without any.
const WITH_OWN_ETC: &str = r#"cp -R /etc/ssl/certs etc/ssl/ && mount --bind etc /etc && exec "$0" "$@""#;

/// Returns the setup, and where the test finds its machine-wide file. Without namespaces, the test is skipped.
fn on_own_machine(sevdesk: &Sevdesk) -> Option<(Setup, PathBuf)> {
    let setup = Setup::unattended(sevdesk).variable("PATH", "/usr/bin:/bin");
    let file = setup.path(&FILE[1..]);
    for folder in ["etc/ssl", "etc/sevdesk-mcp"] {
        std::fs::create_dir_all(setup.path(folder)).expect("a folder");
    }
    let setup = setup.launched_by(&["unshare", "--map-root-user", "--mount", "sh", "-c", WITH_OWN_ETC]);
    if !setup.command().arg("--version").output().is_ok_and(|output| output.status.success()) {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "`unshare` cannot make a mount namespace");
        let _ = writeln!(std::io::stderr(), "SKIPPED: the tests of machine-wide restrictions need `unshare`");
        return None;
    }
    Some((setup, file))
}

fn doctor(setup: &Setup) -> String {
    String::from_utf8(setup.run(&["doctor"], "").stdout).expect("text")
}

#[test]
fn it_binds_every_way_of_starting_and_no_other_file_lifts_it() {
    let sevdesk = Sevdesk::empty();
    let Some((setup, file)) = on_own_machine(&sevdesk) else { return };
    std::fs::write(file, "deny_tiers = ['commit']\nwithhold = ['private_transactions']").expect("a file");
    let arguments = json!({"id": sample_draft(&sevdesk), "dryRun": true});
    for setup in [
        setup.clone().restricted("deny_tiers = []\nwithhold = []"),
        setup.clone().arguments(&["extension", "--allow-commit=true", "--withhold=false"]),
        setup.clone().arguments(&["serve", "--practice"]),
    ] {
        let mut server = setup.start();
        server.call("invoice_finalize", &arguments).error("forbidden", FILE);
        let info = server.call("account_info", &json!({})).ok();
        let rules = json!({"deny_tiers": ["commit"], "withhold": ["private_transactions"]});
        assert_eq!(info["restrictions"][0], json!({"file": FILE, "scope": "machine", "rules": rules}));
        assert_eq!(info["withhold"], rules["withhold"]);
    }
    let report = doctor(&setup);
    assert!(report.contains(&format!("{FILE} (machine-wide")) && report.contains("deny_tiers, withhold"), "{report}");
}

#[test]
fn a_broken_one_names_the_character_and_blocks() {
    let sevdesk = Sevdesk::empty();
    let Some((setup, file)) = on_own_machine(&sevdesk) else { return };
    let (mut server, arguments) = (setup.start(), json!({"id": sample_draft(&sevdesk)}));
    assert_eq!(server.call("account_info", &json!({})).ok()["restrictions"], Value::Array(Vec::new()));
    std::fs::write(file, "deny_tiers = [“external”]").expect("a file");
    server.call("invoice_finalize", &arguments).error("forbidden", "U+201C");
    let info = server.call("account_info", &json!({})).ok();
    assert!(text(&info["restrictions"][0]["blocksAllWrites"]).contains("U+201C") && doctor(&setup).contains("U+201C"));
    assert!(sevdesk.writes().is_empty());
}
