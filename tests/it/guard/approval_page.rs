//! The approval page as a web page.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::json::{preview_fact, text, with};
use crate::support::rows::row_by_id;
use crate::support::sample_records::{
    create_transaction, sample_draft, sample_draft_with_position, sample_open_invoice,
};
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
    for form in ["decision=yes", "", "decision=approve&step=2", "decision=approve&step=0"] {
        assert_eq!(page.send("POST", &[], form).status, 422, "{form}");
    }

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

    assert!(shown.html.contains("&#60;script&#62;x") && !shown.html.contains('\u{202e}'));
    assert_eq!(shown.html.matches("<script").count(), 1);
    assert!(
        shown.html.contains("119.00") && shown.html.contains(reference["reference"].as_str().expect("a reference"))
    );
    assert!(!shown.html.contains("//"), "nothing is loaded from elsewhere");
    let header = |name| shown.headers[name].to_str().expect("text");
    assert!(
        header("content-security-policy").starts_with("default-src 'none'")
            && header("content-security-policy").contains("frame-ancestors 'none'")
    );
    let script = shown.html.split_once("<script").and_then(|(_, rest)| rest.split_once('>')?.1.split_once("</script>"));
    let hash = BASE64_STANDARD.encode(Sha256::digest(script.expect("our script").0));
    assert!(header("content-security-policy").contains(&format!("script-src 'sha256-{hash}';")));
    assert_eq!(header("cache-control"), "no-store");

    let secret = page.link.rsplit('/').next().expect("a secret");
    let seen_by_the_model =
        [server.call("resume", &reference).ok(), server.call("activity", &json!({})).ok(), json!(setup.audit())];
    assert!(!json!(seen_by_the_model).to_string().contains(secret));
}

#[test]
fn a_payment_names_all_its_documents_and_each_warning_its_own() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).start();
    let invoices = [(); 2].map(|()| sample_open_invoice(&sevdesk));
    let [first, second] = invoices.each_ref().map(|id| row_by_id(&sevdesk, "Invoice", id)["invoiceNumber"].take());
    let (first, second) = (text(&first), text(&second));
    let allocations = invoices.map(|id| json!({"kind": "invoice", "id": id}));
    let arguments =
        json!({"id": create_transaction(&sevdesk, "238.00", "Unbekannt", first), "allocations": allocations});

    let preview = server.call("transaction_book", &with(arguments.clone(), "dryRun", true)).ok()["preview"].take();
    assert!(text(&preview["action"]).ends_with(&format!("2 documents: invoice {first}, invoice {second}.")));
    let warning = "The bank transaction names neither this document nor its contact.";
    assert_eq!(preview["warnings"], json!([format!("invoice {second}: {warning}")]));
    assert_eq!(preview_fact(&preview, "Document 2"), format!("invoice {second}"));
    assert!(server.ask("transaction_book", &arguments).0.html().contains(&format!("{second}:</strong> {warning}")));
}
