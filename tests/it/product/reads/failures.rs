//! Each way in which a read can fail gives a clear error, and the server keeps working.

use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::json::text;
use crate::support::{Fault, Server, Setup, Sevdesk, TOKEN};

const ERROR_PAGE: &str = "<html><body><h1>Bad Gateway</h1></body></html>";

fn with_header(status: u16, name: &'static str, value: &str) -> Fault {
    Fault::Reply { status, headers: vec![(name, value.to_owned())], body: Vec::new() }
}

fn refusal(status: u16, code: Option<u32>, message: &str) -> Fault {
    Fault::reply(status, json!({"objects": null, "error": {"message": message, "code": code, "data": []}}))
}

/// Returns the error and how many requests it took, once the server has answered a further call.
#[track_caller]
fn fails_with(fault: Fault, kind: &str, words: &str) -> (Value, usize) {
    let sevdesk = Sevdesk::empty();
    sevdesk.on(move |_| Some(fault.clone()));
    let mut server = Setup::new(&sevdesk).start();
    let error = server.call("parts_list", &json!({})).error(kind, words)["error"].take();
    let requests = sevdesk.requests().len();
    sevdesk.clear_faults();
    assert_reads(&mut server);
    assert!(!server.stderr().contains(TOKEN));
    (error, requests)
}

#[track_caller]
fn assert_reads(server: &mut Server) {
    assert!(!server.all("parts_list", &json!({})).is_empty());
}

#[track_caller]
fn assert_answers_without_sevdesk(server: &mut Server) {
    assert!(!server.all("reference_lookup", &json!({"kind": "tax_rules"})).is_empty());
}

#[test]
fn a_wrong_token_is_sent_once_and_never_again() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).set("API_TOKEN", "not-the-right-token").start();
    // The first of these would make several requests at once.
    for tool in ["receivables_aging", "parts_list", "account_info"] {
        let result = server.call(tool, &json!({})).error("auth", "rejected the API token");
        assert!(!result.to_string().contains("not-the-right-token"));
    }
    assert_eq!(sevdesk.requests().len(), 1);
    assert_answers_without_sevdesk(&mut server);
}

#[test]
fn a_wrong_token_is_sent_once_even_after_an_outage() {
    let sevdesk = Sevdesk::empty();
    sevdesk.once(|_| true, Fault::reply(403, ERROR_PAGE));
    // The delay lets any further requests leave before the first is rejected.
    sevdesk.on(|_| Some(Fault::Delay(std::time::Duration::from_millis(100))));
    let mut server = Setup::new(&sevdesk).set("API_TOKEN", "not-the-right-token").start();
    server.call("parts_list", &json!({})).error("network", "HTTP 403");
    server.call("receivables_aging", &json!({})).error("auth", "rejected the API token");
    assert_eq!(sevdesk.requests().len(), 2);
}

#[test]
fn no_network() {
    let setup = Setup::new(&Sevdesk::empty());
    let closed = TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).expect("a port");
    let mut server = setup.set("BASE_URL", format!("http://{closed}/api/v1")).start();
    server.call("parts_list", &json!({})).error("network", "No connection to 127.0.0.1");
    assert_answers_without_sevdesk(&mut server);
}

#[test]
fn an_html_page_is_named_and_not_passed_on() {
    for (status, kind, tries) in [(502, "server", 4), (403, "network", 1), (200, "network", 1)] {
        let (error, requests) = fails_with(Fault::reply(status, ERROR_PAGE), kind, "HTML error page");
        assert!(!error.to_string().contains("Gateway"), "{error}");
        assert_eq!(requests, tries, "HTTP {status}");
    }
}

#[test]
fn a_lasting_429_is_given_up_after_four_tries() {
    assert_eq!(fails_with(Fault::reply(429, "slow down"), "server", "HTTP 429").1, 4);
}

#[test]
fn a_429_that_asks_for_a_long_pause_is_not_tried_again() {
    assert_eq!(fails_with(with_header(429, "Retry-After", "120"), "server", "pause of 120 seconds").1, 1);
    assert_eq!(fails_with(with_header(429, "Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"), "server", "pause of").1, 1);
}

#[test]
fn a_temporary_failure_is_retried_unnoticed() {
    for fault in
        [Fault::reply(429, ""), with_header(429, "Retry-After", "1"), Fault::reply(503, ERROR_PAGE), Fault::Drop]
    {
        let sevdesk = Sevdesk::empty();
        sevdesk.once(|_| true, fault);
        assert_reads(&mut Setup::new(&sevdesk).start());
        let requests = sevdesk.requests();
        assert_eq!(requests.iter().filter(|request| request.path == requests[0].path).count(), 2);
    }
}

#[test]
fn a_stalled_reply_times_out_and_is_not_tried_again() {
    let sevdesk = Sevdesk::empty();
    sevdesk.on(|request| (request.path == "/Contact").then_some(Fault::Stall));
    let mut server = Setup::new(&sevdesk).set("TIMEOUT_MS", 2000).start();
    let stalled = server.begin("contacts_search", &json!({}));
    assert_answers_without_sevdesk(&mut server);
    server.finish(stalled).error("timeout", "did not answer within 2 seconds");
    assert_eq!(sevdesk.requests().len(), 1);
    assert_reads(&mut server);
}

#[test]
fn an_oversized_reply() {
    assert_eq!(fails_with(Fault::reply(200, " ".repeat(33 << 20)), "output_invalid", "32 MiB").1, 1);
}

#[test]
fn a_redirect_is_not_followed() {
    let target = Sevdesk::empty();
    for status in [301, 302, 307, 308] {
        let redirect = with_header(status, "Location", &format!("{}/Part", target.url));
        assert_eq!(fails_with(redirect, "network", "redirect").1, 1);
    }
    assert!(target.requests().is_empty());
}

#[test]
fn an_error_inside_http_200_is_an_error() {
    let (error, _) = fails_with(refusal(200, Some(159), "In use"), "validation", "HTTP 200, code 159");
    assert_eq!(error["detail"], "In use");
    fails_with(refusal(200, None, "Timeout"), "server", "internal error");
    fails_with(Fault::reply(200, r#"{"objects":null}"#), "output_invalid", "cannot read");
}

#[test]
fn an_echoed_token_is_blanked_out() {
    let (error, _) = fails_with(refusal(400, None, &format!("Bad header {TOKEN}")), "validation", "refused");
    assert_eq!(error["detail"], "Bad header [token]");

    let sevdesk = Sevdesk::empty();
    sevdesk.on(|_| Some(Fault::rewrite(|reply| reply["objects"][0]["name"] = format!("Echo {TOKEN}").into())));
    assert_eq!(Setup::new(&sevdesk).start().all("parts_list", &json!({"query": "echo"}))[0]["name"], "Echo [token]");
}

#[test]
fn shortening_a_long_reply_leaves_no_piece_of_an_echoed_token() {
    let long = format!("{} {TOKEN}", "x".repeat(570));
    let (error, _) = fails_with(refusal(400, None, &long), "validation", "refused");
    assert!(!text(&error["detail"]).contains(&TOKEN[..8]), "{error}");
}
