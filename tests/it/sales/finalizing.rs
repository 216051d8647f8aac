//! Finalizing an invoice draft with `invoice_finalize`.

use serde_json::json;
use sevdesk_mcp::practice::{Company, Options};

use crate::support::json::{reference, text};
use crate::support::records::{create_invoice, create_invoice_draft};
use crate::support::rows::row_by_id;
use crate::support::{Setup, Sevdesk};

#[test]
fn a_draft_gets_its_number_and_becomes_a_receivable() {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::unattended(&sevdesk).start();
    for (via, code) in [(None, "VPDF"), (Some("email"), "VM"), (Some("post"), "VP"), (Some("print"), "VPR")] {
        let id = create_invoice_draft(&sevdesk, &json!({}), &[(100, 19)]);
        let result = server.call("invoice_finalize", &json!({"id": id, "sentVia": via})).with_status("done");
        let row = row_by_id(&sevdesk, "Invoice", &id);
        assert_eq!([&row["status"], &row["sendType"], &result["record"]["status"]], ["200", code, "open"]);
        assert!(text(&row["invoiceNumber"]).starts_with("RE-") && result["record"]["number"] == row["invoiceNumber"]);
        assert_eq!(result["affected"], json!([{"objectName": "Invoice", "id": id}]));
    }
    assert!(sevdesk.writes().iter().all(|request| request.path.ends_with("/sendBy")), "nothing may go to the customer");
    assert_eq!(server.call("receivables_aging", &json!({})).ok()["total"], "476.00");
}

#[test]
fn what_sevdesk_would_refuse_is_refused_before_anyone_is_asked() {
    let regular = Sevdesk::empty();
    let small = Sevdesk::serving(Company::empty(&Options { small_business: true, ..Options::today() }));
    let under = |rule: u8| json!({"taxRule": reference("TaxRule", rule)});
    let advance = json!({"invoiceType": "AR", "taxRule": reference("TaxRule", 21)});
    for (sevdesk, id, words) in [
        (&regular, create_invoice_draft(&regular, &under(1), &[(100, 19), (100, 16)]), "not 16 %"),
        (&regular, create_invoice_draft(&regular, &under(21), &[(100, 19)]), "not 19 %"),
        (&regular, create_invoice_draft(&regular, &under(9), &[(100, 19)]), "not for sales"),
        (&regular, create_invoice_draft(&regular, &under(11), &[(100, 0)]), "this account is not one"),
        (&small, create_invoice_draft(&small, &under(1), &[(100, 19)]), "small business"),
        (&regular, create_invoice_draft(&regular, &advance, &[(100, 0)]), "advance"),
        (&regular, create_invoice_draft(&regular, &under(1), &[]), "no positions"),
        (&regular, create_invoice_draft(&regular, &under(1), &[(-100, 19)]), "negative"),
        (&regular, create_invoice_draft(&regular, &json!({"invoiceType": "WKR"}), &[(100, 19)]), "template"),
        (&regular, create_invoice(&regular, &under(1), &[(100, 19)]), "Only a draft"),
    ] {
        let mut server = Setup::with_page(sevdesk).start();
        server.call("invoice_finalize", &json!({"id": id})).error("validation", words);
        assert!(sevdesk.writes().is_empty() && !server.stderr().contains("http://"), "{words}");
    }
}
