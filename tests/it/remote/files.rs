//! Upload pages and download links.

use serde_json::json;

use crate::support::einvoices::UBL;
use crate::support::hosted::{Browser, Connection, SECRET};
use crate::support::json::text;
use crate::support::{Setup, Sevdesk, TOKEN};

#[test]
fn files_move_through_a_signed_in_browser_and_are_logged_without_their_names() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).set("REMOTE_SECRET", SECRET).set("ALLOW", "write");
    let host = setup.host();
    let (mut connection, mut browser) = (Connection::open(&host, SECRET), Browser::new(&host));
    let link = connection.call("receipts_list", json!({})).ok()["uploadLink"].take();
    let path = text(&link).trim_start_matches(&host.origin);
    assert!(browser.get(path).text.contains(&format!("name=\"next\" value=\"{path}\"")));
    assert_eq!(browser.submit("/sign-in", &[("token", TOKEN), ("next", path)]).header("location"), path);

    let large = [&b"%PDF-"[..], &vec![0; 20 << 20]].concat();
    let files =
        [("gross.pdf", large), ("<i>März.XML", UBL.into()), ("leer.pdf", Vec::new()), ("kopie.xml", UBL.into())];
    let page = browser.upload(path, files.map(|(name, content)| (name.to_owned(), content)).into()).text;
    assert!(page.contains("too large") && page.contains("It is empty") && !page.contains("<i>"), "{page}");
    let listed = connection.call("receipts_list", json!({"query": "maerz"})).ok();
    assert_eq!(
        [&listed["total"], &listed["items"][0]["name"], &listed["items"][0]["eInvoice"]],
        [&json!(1), &json!("<i>März.XML"), &json!(true)]
    );

    let upload = &listed["items"][0]["file"];
    connection.call("receipt_read", json!({"file": setup.path("audit.jsonl")})).error("not_found", "No upload");
    let voucher =
        connection.call("voucher_import_einvoice", json!({"file": upload})).with_status("done")["record"]["id"].take();
    let saved = connection.call("document_save", json!({"kind": "voucher", "id": voucher})).ok();
    assert!(saved["path"].is_null() && saved["expires"].is_string());
    let mut client = Browser::new(&host);
    assert_eq!(client.fetch(client.request("GET", text(&saved["link"])).bearer_auth(SECRET)).status, 401);
    let download = browser.get(text(&saved["link"]));
    assert!(download.text == UBL && download.header("content-disposition").starts_with("attachment;"));

    assert_eq!(setup.events(), ["file_received", "executing", "executed", "file_link_created", "file_downloaded"]);
    let log = setup.audit();
    assert!(!json!(log).to_string().contains(text(upload)) && !json!(log).to_string().contains("März"));
    assert_eq!(
        [&log[0]["kind"], &log[0]["bytes"], &log[0]["sha256"], &log[3]["reference"]],
        [&json!("xml"), &json!(UBL.len()), &log[4]["sha256"], &log[4]["reference"]]
    );
    assert!(setup.run(&["audit", "verify"], "").status.success());
    assert_eq!(connection.call("activity", json!({})).ok()["complete"], true);
}

#[test]
fn an_account_stores_only_so_many_uploads_and_can_make_room() {
    let host = Setup::new(&Sevdesk::empty()).set("AUDIT_LOG", "").host();
    let (mut connection, mut browser) =
        (Connection::open(&host, "none needed on loopback"), Browser::signed_in(&host, TOKEN));
    let link = connection.call("receipts_list", json!({})).ok()["uploadLink"].take();
    let file = |number: usize| (format!("{number}.xml"), format!("<a>{number}</a>").into_bytes());
    assert_eq!(browser.upload(text(&link), (0..100).map(file).collect()).status, 200);
    assert!(browser.upload(text(&link), vec![file(100)]).text.contains("no room"));
    let first = connection.call("receipts_list", json!({"limit": 1})).ok()["items"][0]["file"].take();
    browser.submit(&format!("{}/remove", text(&link)), &[("id", text(&first))]);
    assert_eq!(browser.upload(text(&link), vec![file(100)]).status, 200);
}
