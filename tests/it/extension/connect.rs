//! Handing over the token on a page.

use serde_json::json;

use crate::support::{Fault, Page, SecretService, Server, Setup, Sevdesk, TOKEN, eventually};

/// `earlier` is how many links this server has printed before.
fn connect_page(server: &mut Server, earlier: usize) -> Page {
    server.call("connect", &json!({})).with_status("waiting_for_user");
    eventually("the link", || (server.stderr().matches("/connect/").count() > earlier).then_some(()));
    server.page_about("/connect/")
}

#[test]
fn connecting_replacing_and_removing_reach_both_running_servers() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk)).arguments(&["extension"]);
    let (mut server, mut other) = (setup.start(), setup.start());
    for tool in ["account_info", "parts_list", "receivables_aging"] {
        other.call(tool, &json!({})).error("auth", "sevdesk_connect");
    }

    let second = "b".repeat(32);
    for (earlier, token) in [TOKEN, &second].into_iter().enumerate() {
        let page = connect_page(&mut server, earlier);
        let form = page.html();
        assert!(form.contains("Buchhaltung Pro") && form.contains("value=\"remove\"") == (earlier > 0));
        let answer = page.submit(&format!("token=+{token}%0D%0A"));
        assert!(answer.contains("Übungsfirma Musterwerk") && !answer.contains(token));
        // A link works only once, so this must remove nothing.
        page.submit("action=remove");
        for server in [&mut server, &mut other] {
            server.call("parts_list", &json!({})).ok();
            assert_eq!(sevdesk.requests().pop().expect("a request").token, token);
        }
    }

    assert!(connect_page(&mut server, 2).submit("action=remove").contains("Token removed"));
    other.call("parts_list", &json!({})).error("auth", "sevdesk_connect");
    assert!(!server.stderr().contains(TOKEN));
}

#[test]
fn a_token_that_sevdesk_does_not_confirm_is_not_stored() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let mut server = keychain.serve(Setup::new(&sevdesk)).start();
    let page = connect_page(&mut server, 0);
    assert!(page.submit("token=two+words").contains("That is not a token"));
    for _ in 0..2 {
        assert!(page.submit("token=mistyped").contains("does not accept this token"));
    }
    assert_eq!(sevdesk.requests().len(), 1);

    let form = format!("token={TOKEN}");
    assert_eq!(page.send("POST", &[("Origin", "https://shop.example")], &form).status, 403);
    assert_eq!(Page::at(&format!("{}/connect/0", page.origin())).send("POST", &[], &form).status, 404);
    sevdesk.once(|_| true, Fault::reply(403, json!({"error": {"message": "No."}})));
    assert!(page.submit(&form).contains("your plan"));
    sevdesk.once(|_| true, Fault::reply(200, "<html>"));
    assert!(page.submit(&form).contains("could not be reached"));
    server.call("parts_list", &json!({})).error("auth", "no API token yet");
}

#[test]
fn it_explains_when_a_page_could_not_help() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::new(&sevdesk).arguments(&["extension"]);
    setup.start().call("connect", &json!({})).error("validation", "sevDesk API token");
    setup.clone().set("API_TOKEN", "").start().call("connect", &json!({})).error("auth", "sevDesk API token");
    setup
        .arguments(&["extension", "--practice=true"])
        .start()
        .call("connect", &json!({}))
        .error("validation", "Practice company");
}
