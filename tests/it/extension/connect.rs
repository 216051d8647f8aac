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
    for pasted in ["two+words", "Sommer2026!", &"Passwort".repeat(4), &TOKEN[1..]] {
        assert!(page.submit(&format!("token={pasted}")).contains("That is not a token"));
    }
    assert!(sevdesk.requests().is_empty());

    sevdesk.on(|request| request.token.starts_with("cc").then(|| Fault::reply(401, "")));
    for words in ["does not accept", "does not accept", "does not accept", "wait a minute"] {
        assert!(page.submit(&format!("token={}", "c".repeat(32))).contains(words));
    }
    assert_eq!(sevdesk.requests().len(), 3);

    let form = format!("token={TOKEN}");
    assert_eq!(page.send("POST", &[("Origin", "https://shop.example")], &form).status, 403);
    assert_eq!(Page::at(&format!("{}/connect/0", page.origin())).send("POST", &[], &form).status, 404);
    sevdesk.once(|_| true, Fault::reply(403, json!({"error": {"message": "No."}})));
    assert!(page.submit(&form).contains("your plan"));
    sevdesk.once(|_| true, Fault::reply(200, "<html>"));
    assert!(page.submit(&form).contains("could not be reached"));
    sevdesk.on(|_| Some(Fault::reply(500, json!({"error": {"message": "PHP"}}))));
    let answer = page.submit(&form);
    assert!(answer.contains("sevDesk has a fault") && !answer.contains("internet"));
    server.call("parts_list", &json!({})).error("auth", "no API token yet");
}

#[test]
fn a_token_that_got_one_401_is_tried_again_by_the_page_and_by_every_server() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk));
    let (mut server, mut other, form) = (setup.start(), setup.start(), format!("token={TOKEN}"));
    let page = connect_page(&mut server, 0);
    sevdesk.once(|_| true, Fault::reply(401, ""));
    assert!(page.submit(&form).contains("does not accept"));
    assert!(page.submit(&form).contains("Connected to"));

    sevdesk.once(|_| true, Fault::reply(401, ""));
    for _ in 0..2 {
        other.call("parts_list", &json!({})).error("auth", "rejected");
    }
    connect_page(&mut server, 1).submit(&form);
    other.call("parts_list", &json!({})).ok();
}

#[test]
fn a_second_tab_tells_the_truth() {
    let Some(keychain) = SecretService::start() else { return };
    let sevdesk = Sevdesk::empty();
    let setup = keychain.serve(Setup::new(&sevdesk));
    let (mut server, mut other) = (setup.start(), setup.start());
    let (page, other_page) = (connect_page(&mut server, 0), connect_page(&mut other, 0));
    page.submit(&format!("token={TOKEN}"));
    for form in ["action=remove", &format!("token={}", "b".repeat(32))] {
        let answer = page.submit(form);
        assert!(answer.contains("This changed nothing") && !answer.contains("notice good"));
    }

    assert!(other_page.html().contains("A token is stored already"));
    other_page.submit("action=remove");
    let first_tab = page.html();
    assert!(first_tab.contains("No token is stored now") && !first_tab.contains("Connected to"));
}

#[test]
fn a_launcher_that_fails_late_is_reported() {
    let Some(keychain) = SecretService::start() else { return };
    let setup = keychain.serve(Setup::new(&Sevdesk::empty())).with_browser("/bin/sleep 3; exit 1");
    let mut server = setup.start();
    assert!(server.call("connect", &json!({})).ok()["message"].to_string().contains("starting it failed"));
    assert_eq!(server.page_about("/connect/").link, setup.opened_page(0).link);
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
