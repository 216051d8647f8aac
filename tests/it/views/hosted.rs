//! The views on a hosted server.

use serde_json::json;

use super::helpers::setup_in;
use crate::support::hosted::{Browser, Connection, SECRET};
use crate::support::json::text;
use crate::support::{Setup, Sevdesk, TOKEN};

#[test]
fn a_view_is_read_and_an_opened_report_is_a_download_for_a_signed_in_user() {
    let host = Setup::new(&Sevdesk::empty()).set("REMOTE_SECRET", SECRET).host();
    let mut connection = Connection::open(&host, SECRET);
    let view = connection.request("resources/list", json!({}))["resources"][0].take();
    let page = connection.request("resources/read", json!({"uri": view["uri"]}));
    assert_eq!(setup_in(text(&page["contents"][0]["text"]))["tool"], view["name"]);

    let saved = connection.call("report_open", json!({"tool": "cash_position"})).with_status("saved");
    assert_eq!(Browser::new(&host).get(text(&saved["link"])).status, 401);
    let download = Browser::signed_in(&host, TOKEN).get(text(&saved["link"]));
    assert!(download.header("content-disposition").starts_with("attachment;"));
    assert_eq!(setup_in(&download.text)["report"]["pages"][0]["complete"], true);
    assert_eq!(setup_in(&download.text)["report"]["company"], "Übungsfirma Musterwerk");

    let saved = connection.call("report_open", json!({"tool": "month_plan"})).with_status("saved");
    let file = Browser::signed_in(&host, TOKEN).get(text(&saved["link"])).text;
    let upload_link = text(&saved["report"]["uploadLink"]);
    assert!(upload_link.starts_with(&host.origin) && !file.contains(upload_link), "{saved}");
}

#[test]
fn in_practice_the_link_to_a_download_stays() {
    let setup = Setup::new(&Sevdesk::empty()).set("API_TOKEN", "");
    let host = setup.host_in_practice();
    let saved =
        Connection::open(&host, "none needed on loopback").call("report_open", json!({"tool": "payables_aging"}));
    let saved = saved.with_status("saved");
    assert!(text(&saved["link"]).starts_with(&host.origin) && text(&saved["name"]).starts_with("PRACTICE-"), "{saved}");
}
