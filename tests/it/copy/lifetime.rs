//! The copy stays in memory, and goes with its token.

use std::path::Path;

use serde_json::json;

use super::traffic::requests_during;
use crate::support::records::create_invoice;
use crate::support::{Setup, Sevdesk, TOKEN};

fn files_in(folder: &Path) -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path());
    paths
        .flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![std::fs::read(path).expect("a file")] })
        .collect()
}

#[test]
fn reading_the_books_writes_nothing_of_them_to_the_disk() {
    let sevdesk = Sevdesk::start();
    let setup = Setup::unattended(&sevdesk);
    let home = setup.path("");
    let mut server = setup.variable("TMPDIR", home.display()).start();
    for (tool, arguments) in [
        ("search", json!({"query": "Müller"})),
        ("books_check", json!({})),
        ("profit_and_loss", json!({"period": "2026"})),
    ] {
        server.call(tool, &arguments).ok();
    }
    // A write makes the server keep its files, so that there is something to look through.
    server.call("contact_create", &json!({"name": "Kennwort KG"})).with_status("done");
    server.close();
    let files: Vec<String> = files_in(&home).iter().map(|file| String::from_utf8_lossy(file).into_owned()).collect();
    assert!(files.concat().contains("Kennwort") && files.concat().len() < 10_000);
    assert!(["Müller", "RE-1", "Geschäftskonto"].iter().all(|word| !files.concat().contains(word)));
}

#[test]
fn another_token_gets_nothing_from_the_copy_and_drops_it() {
    let sevdesk = Sevdesk::empty();
    let (setup, token_file) = Setup::new(&sevdesk).set("RECHECK_MS", "").with_token_file();
    let mut server = setup.start();
    let mut revenue_with = |token: &str| {
        std::fs::write(&token_file, token).expect("the file");
        let (report, requests) =
            requests_during(&sevdesk, || server.call("records_summarize", &json!({"of": "revenue"})).ok());
        let is_read_anew =
            requests.iter().any(|request| request.path == "/Invoice" && request.query.contains("limit=100&"));
        assert!(is_read_anew && requests.iter().all(|request| request.token == token), "{requests:#?}");
        create_invoice(&sevdesk, &json!({}), &[(10, 19)]);
        report["net"].clone()
    };
    assert_eq!([revenue_with(TOKEN), revenue_with(&"b".repeat(32)), revenue_with(TOKEN)], ["0.00", "10.00", "20.00"]);
}
