//! Opening the page in the user's browser, and the call that waits for it.

use serde_json::json;

use crate::support::json::text;
use crate::support::sample_records::{pay_one_euro, sample_draft, sample_open_invoice};
use crate::support::{Page, Setup, Sevdesk, eventually};

#[test]
fn the_call_waits_for_an_opened_page_and_withdraws_it_if_it_is_cancelled() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).with_browser("");
    let mut server = setup.start();

    let call = server.begin("invoice_finalize", &json!({"id": sample_draft(&sevdesk)}));
    setup.opened_page(0).approve();
    assert!(server.finish(call).with_status("done")["finishedAt"].is_null());

    let arguments = json!({"id": sample_draft(&sevdesk)});
    let call = server.begin("invoice_finalize", &arguments);
    let page = setup.opened_page(1);
    server.cancel(call);
    eventually("the withdrawal", || page.html().contains("It was cancelled in the chat").then_some(()));
    assert!(page.approve().contains("Too late"));
    assert_eq!(sevdesk.writes().len(), 1);

    let call = server.begin("invoice_finalize", &arguments);
    setup.opened_page(2).approve();
    server.finish(call).with_status("done");
    assert!(!server.stderr().contains("http://"));
}

#[test]
fn a_renewed_question_opens_a_second_tab_only_if_the_first_does_not_follow() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).with_browser("");
    let mut server = setup.start();
    for (tab, follows) in [(0, true), (1, false)] {
        let id = sample_open_invoice(&sevdesk);
        let call = server.begin("invoice_enshrine", &json!({"id": id}));
        let page = setup.opened_page(tab);
        pay_one_euro(&sevdesk, &id);
        let outdated = page.carry_out();
        let next = outdated.split("data-link=\"").nth(1).and_then(|rest| rest.split('"').next()).expect("a link");
        let renewed =
            if follows { Page::at(&format!("{}/approve/{next}", page.origin())) } else { setup.opened_page(2) };
        assert!(renewed.link.ends_with(next) && renewed.html().contains("not shown here, such as its status"));
        renewed.approve();
        server.finish(call).with_status("done");
    }
}

#[test]
fn a_launcher_that_fails_late_is_reported_and_tried_again() {
    let sevdesk = Sevdesk::empty();
    let setup = Setup::with_page(&sevdesk).with_browser(r#"[ -e "$0.works" ] || { /bin/sleep 3; exit 1; }"#);
    let mut server = setup.start();
    let pending =
        server.call("invoice_finalize", &json!({"id": sample_draft(&sevdesk)})).with_status("approval_pending");
    let message = text(&pending["message"]);
    assert!(["starting it failed", "stderr", "sevdesk_resume tries again"].iter().all(|words| message.contains(words)));
    let printed = server.page_about(text(&pending["reference"]));

    std::fs::write(setup.path("xdg-open.works"), "").expect("a file");
    let call = server.begin("resume", &json!({"reference": pending["reference"]}));
    let opened = setup.opened_page(1);
    assert_eq!(opened.link, printed.link);
    opened.approve();
    server.finish(call).with_status("done");
}
