//! The approval page as a web page.

use serde_json::json;

use crate::support::sample_records::{sample_draft, sample_draft_with_position};
use crate::support::{Page, Setup, Sevdesk};

#[test]
fn only_its_own_form_can_decide() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let (page, reference) = server.ask("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    let code = reference["reference"].as_str().expect("a reference");

    for header in [
        ("Origin", "https://shop.example"),
        ("Origin", "null"),
        ("Origin", "http://127.0.0.1:1"),
        ("Host", "shop.example"),
    ] {
        assert_eq!(page.send("POST", &[header], "decision=approve").status, 403, "{header:?}");
    }
    assert_eq!(page.send("GET", &[("Host", "shop.example")], "").status, 403);
    for guess in [code, &"0".repeat(48), ""] {
        assert_eq!(
            Page::at(&format!("{}/approve/{guess}", page.origin())).send("POST", &[], "decision=approve").status,
            404
        );
    }
    assert_eq!(Page::at(&format!("{}?decision=approve", page.link)).send("GET", &[], "").status, 200);
    assert_eq!(page.send("POST", &[], "decision=yes").status, 422);

    server.call("resume", &reference).with_status("approval_pending");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn it_shows_outside_text_as_text_and_its_link_stays_secret() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk);
    let mut server = setup.start();
    let arguments = json!({"id": sample_draft_with_position(&sevdesk, "<script>x</script>\u{202e}\"")});
    let (page, reference) = server.ask("invoice_finalize", &arguments);
    let shown = page.send("GET", &[], "");

    assert!(
        shown.html.contains("&#60;script&#62;x") && !shown.html.contains("<script") && !shown.html.contains('\u{202e}')
    );
    assert!(
        shown.html.contains("119.00") && shown.html.contains(reference["reference"].as_str().expect("a reference"))
    );
    assert!(!shown.html.contains("//"), "nothing is loaded from elsewhere");
    let header = |name| shown.headers[name].to_str().expect("text");
    assert!(
        header("content-security-policy").starts_with("default-src 'none'")
            && header("content-security-policy").contains("frame-ancestors 'none'")
    );
    assert_eq!(header("cache-control"), "no-store");

    let secret = page.link.rsplit('/').next().expect("a secret");
    let seen_by_the_model =
        [server.call("resume", &reference).ok(), server.call("activity", &json!({})).ok(), json!(setup.audit())];
    assert!(!json!(seen_by_the_model).to_string().contains(secret));
}

#[cfg(target_os = "linux")]
#[test]
fn an_opened_page_is_waited_for_unless_the_call_was_cancelled() {
    use std::os::unix::fs::PermissionsExt;

    use crate::support::eventually;

    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).set("CONFIRM_OPEN", 1);
    let (opener, links) = (setup.path("xdg-open"), setup.path("xdg-open.links"));
    std::fs::write(&opener, "#!/bin/sh\necho \"$1$SEVDESK_API_TOKEN\" >> \"$0.links\"\n").expect("a script");
    std::fs::set_permissions(&opener, std::fs::Permissions::from_mode(0o755)).expect("its mode");
    let mut server = setup.clone().variable("PATH", setup.path("").display()).start();
    let opened =
        |index| eventually("the browser", || std::fs::read_to_string(&links).ok()?.lines().nth(index).map(Page::at));

    let call = server.begin("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    assert!(!opened(0).approve().contains("not carried out yet"));
    server.finish(call).with_status("done");

    let call = server.begin("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    let page = opened(1);
    server.notify("notifications/cancelled", json!({"requestId": call}));
    server.call("account_info", &json!({})).ok();
    assert!(page.approve().contains("not carried out yet"));
    assert_eq!(sevdesk.writes().len(), 1);
    assert!(!server.stderr().contains("http://"));
}
