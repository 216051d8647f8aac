//! The log and the journal as an earlier release wrote them, in `stored-v1`. `activity.json` is what that release made
//! of the log.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Setup, Sevdesk};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/guard/stored-v1");
/// All of the journal's times lie in this minute.
const WRITTEN_AT: &str = "2027-01-02T10:37";

fn stored(name: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(FOLDER).join(name)).expect("a stored file")
}

#[test]
fn an_earlier_log_shows_the_same_entries_and_its_chain_goes_on() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::unattended(&sevdesk);
    std::fs::write(setup.path("audit.jsonl"), stored("audit.jsonl")).expect("the log");
    let mut server = setup.start();
    let activity = server.call("activity", &json!({})).ok();
    assert_eq!(activity["items"], serde_json::from_str::<Value>(&stored("activity.json")).expect("JSON"));
    assert_eq!(activity["complete"], true);

    server.call("contact_create", &json!({"name": "Neukunde Beispiel KG"})).with_status("done");
    let report = String::from_utf8(setup.run(&["audit", "verify"], "").stdout).expect("text");
    assert!(report.contains("intact: 12 lines"), "{report}");
}

#[test]
fn an_earlier_journal_still_catches_a_repeat_and_tells_an_outcome() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let journal = setup.path(".local/share/sevdesk-mcp/journal");
    std::fs::create_dir_all(&journal).expect("a folder");
    // Its entries expire, so they are moved to the last minute.
    let just_now = (jiff::Timestamp::now() - jiff::SignedDuration::from_mins(1)).strftime("%Y-%m-%dT%H:%M").to_string();
    for entry in Path::new(FOLDER).join("journal").read_dir().expect("the journal") {
        let entry = entry.expect("a file");
        let content = stored(entry.path()).replace(WRITTEN_AT, &just_now);
        std::fs::write(journal.join(entry.file_name()), content).expect("a copy");
    }
    let mut server = setup.start();
    assert_eq!(
        server.call("resume", &json!({"reference": "M5W-6NQ"})).with_status("done")["affected"][0]["id"],
        "9000004394"
    );
    // The earlier call did not spell out the category, so only the hash of its effect can match.
    let repeat = json!({
        "name": "Altkunde Beispiel KG", "street": "Musterweg 1", "email": "kasse@altkunde.example",
        "iban": "DE02120300000000202051", "category": "customer",
    });
    server.call("contact_create", &repeat).error("validation", "Refused as a duplicate");
}
