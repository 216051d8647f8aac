//! On a hosted server, the grants of a token share a copy, within a memory limit and an idle time.

use std::time::Duration;

use serde_json::json;

use super::traffic::requests_during;
use crate::support::hosted::{Accounts, Connection, Host, OAuthClient};
use crate::support::records::create_invoice;
use crate::support::{Setup, Sevdesk};

fn connect(host: &Host, place: usize) -> Connection {
    Connection::with_tokens(host, &OAuthClient::register(host).tokens(&Accounts::token(place), &[]))
}

/// A check asks for a short list in one full page, and a first reading for fewer rows.
fn is_read_anew(sevdesk: &Sevdesk, connection: &mut Connection) -> bool {
    let (_, requests) =
        requests_during(sevdesk, || connection.call("records_summarize", json!({"of": "revenue"})).ok());
    requests.iter().any(|request| request.path == "/Invoice" && request.query.contains("limit=100&"))
}

#[test]
fn the_grants_of_one_token_share_a_copy_until_it_is_idle() {
    let accounts = Accounts::new(2);
    for (idle_ms, is_kept) in [("", true), ("300", false)] {
        let host = Setup::with_oauth(&accounts).set("REMOTE_BOOKS_IDLE_MS", idle_ms).host();
        let [mut first, mut second, mut other] = [0, 0, 1].map(|place| connect(&host, place));
        assert!(is_read_anew(&accounts.all[0], &mut first));
        std::thread::sleep(Duration::from_millis(400));
        assert_eq!(is_read_anew(&accounts.all[0], &mut second), !is_kept);
        assert!(is_read_anew(&accounts.all[1], &mut other));
    }
}

#[test]
fn the_memory_limit_drops_an_idle_copy_and_refuses_books_that_cannot_fit() {
    let accounts = Accounts::new(2);
    let enter_invoices = |sevdesk: &Sevdesk, count| {
        (0..count).for_each(|_| drop(create_invoice(sevdesk, &json!({"header": "x".repeat(60_000)}), &[(10, 19)])));
    };
    accounts.all.iter().for_each(|sevdesk| enter_invoices(sevdesk, 10));
    let host = Setup::with_oauth(&accounts).set("REMOTE_BOOKS_MB", 1).host();
    let mut connections = [0, 1].map(|place| connect(&host, place));
    let turns = [0, 0, 1, 0].map(|place| is_read_anew(&accounts.all[place], &mut connections[place]));
    assert_eq!(turns, [true, false, true, true]);

    enter_invoices(&accounts.all[1], 10);
    connections[1].call("records_summarize", json!({"of": "revenue"})).error("aborted", "1 MB");
    assert!(!is_read_anew(&accounts.all[0], &mut connections[0]));
}
