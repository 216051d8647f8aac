//! What the upload page says about its files, and uploads that arrive slowly or not at all.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use crate::support::einvoices::UBL;
use crate::support::hosted::{Accounts, Browser, Connection, Host, OAuthClient, SECRET};
use crate::support::json::text;
use crate::support::pdf::Pdf;
use crate::support::sample_records::stationer_voucher;
use crate::support::{Fault, Setup, Sevdesk, TOKEN, eventually};

fn start(sevdesk: &Sevdesk) -> (Host, Connection, Browser, String) {
    let host = Setup::new(sevdesk).set("REMOTE_SECRET", SECRET).set("ALLOW", "write").host();
    let (mut connection, browser) = (Connection::open(&host, SECRET), Browser::signed_in(&host, TOKEN));
    let link = connection.upload_link();
    (host, connection, browser, link)
}

/// Returns the HTML of each file's row, once every file has been checked.
fn rows(browser: &mut Browser, link: &str) -> Vec<String> {
    let page = eventually("the check", || Some(browser.get(link).text).filter(|page| !page.contains("Check again")));
    page.split("<li>").skip(1).map(str::to_owned).collect()
}

#[test]
fn the_page_says_which_files_are_damaged_or_entered_and_tells_equal_names_apart() {
    let sevdesk = Sevdesk::empty();
    stationer_voucher(&sevdesk, "BS-204711", "11.90", 100);
    let (_host, mut connection, mut browser, link) = start(&sevdesk);
    let (damaged, entered) = ("cannot be opened", "in sevDesk already");
    let files: [(&str, Vec<u8>, &str, &[&str]); 6] = [
        ("scan.pdf", Pdf::plain().bytes(), "scan.pdf", &[]),
        ("scan.pdf", b"%PDF-1.7 cut off".into(), "scan (2).pdf", &[damaged]),
        ("foto.png", b"\x89PNG\r\n\x1a\ncut off".into(), "foto.png", &[damaged]),
        ("halb.xml", UBL[..UBL.len() / 2].into(), "halb.xml", &["XML is damaged"]),
        ("BS-204711.pdf", [Pdf::plain().bytes(), b"\n".into()].concat(), "BS-204711.pdf", &[entered]),
        ("rechnung.xml", UBL.into(), "rechnung.xml", &[]),
    ];
    let sent = files.iter().map(|(name, content, ..)| ((*name).to_owned(), content.clone())).collect();
    browser.upload(&link, sent).says(200, &["four hours at most", "if the server restarts"]);
    let shown = rows(&mut browser, &link);
    assert_eq!(shown.len(), files.len());
    for (row, (_, _, name, remarks)) in shown.iter().zip(files) {
        assert!(
            row.contains(&format!("<bdi>{name}</bdi>")) && remarks.iter().all(|remark| row.contains(remark)),
            "{row}"
        );
        assert_eq!(row.matches(r#"class="remark"#).count(), remarks.len(), "{row}");
    }
    assert_eq!(connection.call("receipts_list", json!({"query": "(2)"})).ok()["items"][0]["name"], "scan (2).pdf");

    let file = connection.call("receipts_list", json!({"query": "rechnung"})).ok()["items"][0]["file"].take();
    connection.call("voucher_import_einvoice", json!({"file": file})).with_status("done");
    eventually("the voucher", || rows(&mut browser, &link)[5].contains("as voucher “R-77”").then_some(()));

    sevdesk.on(|_| Some(Fault::retry_after(60)));
    eventually("the doubt", || browser.get(&link).text.contains("Not compared with sevDesk").then_some(()));
}

/// Sends the head of an upload, and returns the connection with the body that it announced.
fn begin_upload(host: &Host, browser: &Browser, link: &str, number: usize) -> (TcpStream, String) {
    let body = format!(
        "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{number}.xml\"\r\n\r\n<a>{number}</a>\r\n\
         --edge--\r\n"
    );
    let mut stream = TcpStream::connect(host.address()).expect("a connection");
    let head = format!(
        "POST {} HTTP/1.1\r\nHost: {}\r\nOrigin: {}\r\nCookie: {}\r\nConnection: close\r\nContent-Length: {}\r\n\
         Content-Type: multipart/form-data; boundary=edge\r\n\r\n",
        link.trim_start_matches(&host.origin),
        host.address(),
        host.origin,
        browser.cookie,
        body.len()
    );
    stream.write_all(head.as_bytes()).expect("the head");
    (stream, body)
}

fn answer(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.set_read_timeout(Some(Duration::from_secs(120))).expect("a limit");
    stream.read_to_string(&mut answer).expect("an answer");
    answer
}

#[test]
fn stalled_uploads_time_out_and_let_the_next_one_through() {
    let (host, _connection, browser, link) = start(&Sevdesk::empty());
    let stalled = [0, 70].map(|bytes| {
        let (mut stream, body) = begin_upload(&host, &browser, &link, bytes);
        stream.write_all(&body.as_bytes()[..bytes]).expect("a part");
        stream
    });
    // This lets the two take their turns first.
    std::thread::sleep(Duration::from_secs(2));
    let (mut next, body) = begin_upload(&host, &browser, &link, 1);
    next.write_all(body.as_bytes()).expect("the body");
    assert!(answer(next).contains("Files received: 1"));
    assert!(stalled.map(answer).iter().all(|page| page.contains("Not everything arrived")));
}

#[test]
fn an_upload_that_takes_longer_than_a_stall_may_but_keeps_moving_finishes() {
    let (host, _connection, browser, link) = start(&Sevdesk::empty());
    let (mut stream, body) = begin_upload(&host, &browser, &link, 1);
    for piece in body.as_bytes().chunks(body.len().div_ceil(9)) {
        std::thread::sleep(Duration::from_secs(4));
        stream.write_all(piece).expect("a piece");
    }
    assert!(answer(stream).contains("Files received: 1"));
}

#[test]
fn an_upload_that_is_under_way_ends_with_its_grant() {
    let accounts = Accounts::new(1);
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    let [staying, ending] = [(); 2].map(|()| oauth_client.tokens(&Accounts::token(0), &[]));
    let link = Connection::with_tokens(&host, &ending).upload_link();
    let asked_before = accounts.all[0].requests().len();
    let (mut stream, body) = begin_upload(&host, &oauth_client.browser, &link, 1);
    eventually("the check of the token", || (accounts.all[0].requests().len() > asked_before).then_some(()));
    // This lets the server get past that check.
    std::thread::sleep(Duration::from_secs(1));
    oauth_client.browser.submit("/oauth/revoke", &[("token", text(&ending["access_token"]))]).says(200, &[]);
    stream.write_all(body.as_bytes()).expect("the body");
    assert!(answer(stream).contains("Nothing was saved"));
    assert_eq!(Connection::with_tokens(&host, &staying).call("receipts_list", json!({})).ok()["total"], 0);
}
