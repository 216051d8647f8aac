//! Lines on stdin that are not messages, or are too large.

use serde_json::{Value, json};

use crate::support::{Client, Setup, Sevdesk};

/// Puts the id last, as the official client does.
fn search_for(query: &[u8], id: usize) -> Vec<u8> {
    let start = br#"{"method":"tools/call","params":{"name":"sevdesk_search","arguments":{"query":"#;
    [start, query, format!(r#"}}}},"jsonrpc":"2.0","id":{id}}}"#).as_bytes()].concat()
}

#[test]
fn a_line_that_does_not_parse_gets_an_error_with_its_id_if_it_has_one() {
    let sevdesk = Sevdesk::empty();
    let deep = ["[".repeat(500), "]".repeat(500)].concat();
    for client in [Client::Plain, Client::WithoutHandshake] {
        let mut server = Setup::new(&sevdesk).client(client).start();
        for (line, code, id) in [
            (search_for(br#""half \ud83d""#, 70), -32700, json!(70)),
            (search_for(b"\"M\xfcller\"", 71), -32700, json!(71)),
            (search_for(deep.as_bytes(), 72), -32700, json!(72)),
            (br#"{"jsonrpc":"2.0","id":73,"method":"#.to_vec(), -32700, Value::Null),
            (br#"{"jsonrpc":"2.0","id":74,"method":"ping","params":{"a":NaN}}"#.to_vec(), -32700, json!(74)),
            (br#"[5,"ping"]"#.to_vec(), -32600, Value::Null),
            (b"hello".to_vec(), -32700, Value::Null),
            (br#"{"jsonrpc":"2.0","id":1,"result":{"a":"\ud83d"}}"#.to_vec(), -32700, Value::Null),
            (br#"{"id":"x","method":"tools/list"}"#.to_vec(), -32600, json!("x")),
        ] {
            for unanswered in [&b"\r"[..], br#"{"method":"$/other"}"#] {
                server.write_line(unanswered);
            }
            server.write_line(&line);
            let answer = server.protocol_error();
            assert_eq!((&answer["error"]["code"], &answer["id"]), (&json!(code), &id), "{answer}");
        }
        server.call("search", &json!({"query": "Müller"})).ok();
    }
}

#[test]
fn an_oversized_call_is_refused_in_words_that_the_model_sees() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::new(&sevdesk).start();
    let list = |count: usize| format!("[{}1]", "1,".repeat(count));
    let oversized =
        [list(600_000), list(25_000), json!(list(25_000)).to_string(), json!("x".repeat(1 << 20)).to_string()];
    for (id, query) in (70..).zip(oversized) {
        server.write_line(&search_for(query.as_bytes(), id));
        server.finish(id as u64).error("validation", "at most 1 MiB and 25000 values");
    }
    assert!(sevdesk.requests().is_empty());
    server.call("search", &json!({"query": "x".repeat(1_000_000)})).error("validation", "at most 250");
    server.call("search", &json!({"query": "Müller"})).ok();
}
