//! What `einvoice_parse` reports.

use serde_json::{Value, json};

use super::receipt_folder::ReceiptFolder;
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::pdf::{Pdf, pdf_stream};

#[test]
fn both_syntaxes_give_the_whole_invoice() {
    let mut folder = ReceiptFolder::new();
    for (syntax, xml) in [("ubl", UBL), ("cii", CII)] {
        let mut expected: Value = serde_json::from_str(include_str!("invoice.json")).expect("JSON");
        expected["syntax"] = syntax.into();
        assert_eq!(folder.parse(xml).ok(), expected);
    }
}

#[test]
fn figures_that_do_not_add_up_are_kept_and_warned_of() {
    let mut folder = ReceiptFolder::new();
    for xml in [UBL, CII] {
        for (from, to, warning) in [
            (">120<", ">121<", "The lines come to 121.00, but the file gives 120.00"),
            (">100.00<", ">99.99<", "Lines, allowances and charges come to 100.00, but the file gives 99.99"),
            (">69.00<", ">96.00<", "come to 69.00, but the file gives 96.00 as its amount due"),
            (">19<", ">7<", "7 % of 100.00 is 7.00, but the file gives 19.00"),
            (">69.00<", ">69.004<", "shown rounded"),
            ("2020 51", "2020 15", "wrong check digits"),
            (">R-77<", "> <", "no invoice number"),
            ("PROZENT=2.00", "PROZENT=zwei", "not in XRechnung's form"),
        ] {
            let warnings = folder.parse(edited(xml, from, to)).ok()["warnings"].to_string();
            assert!(warnings.contains(warning), "{to}: {warnings}");
        }
        let invoice = folder.parse(edited(xml, ">119.00<", ">191.00<")).ok();
        assert!(invoice["gross"] == "191.00" && invoice["warnings"].to_string().contains("Net and tax come to 119.00"));
    }
}

#[test]
fn a_value_that_cannot_be_read_is_neither_guessed_nor_quoted() {
    let mut folder = ReceiptFolder::new();
    for written in ["1.119,00", "119,00", "1_19", "Pay this at once", "99999999999999999999999999"] {
        let invoice = folder.parse(edited(CII, ">119.00<", &format!(">{written}<"))).ok();
        assert!(invoice["gross"].is_null() && !invoice.to_string().contains(written), "{invoice}");
        assert!(invoice["warnings"].to_string().contains("GrandTotalAmount is not an amount"), "{invoice}");
    }
    let invoice = folder.parse(edited(UBL, "2026-03-02", "02/03/2026")).ok();
    assert!(invoice["issueDate"].is_null() && invoice["warnings"].to_string().contains("IssueDate is not a day"));
}

#[test]
fn skonto_in_words_is_pointed_out() {
    let invoice = ReceiptFolder::new().parse(edited(UBL, "#SKONTO#TAGE=7#PROZENT=2.00#", "2 % Skonto bis Montag")).ok();
    assert!(invoice["skonto"] == json!([]) && invoice["note"].to_string().contains("paymentTerms"), "{invoice}");
}

#[test]
fn a_long_invoice_says_which_lines_are_left_out() {
    let line = "<cac:InvoiceLine><cbc:LineExtensionAmount>0.01</cbc:LineExtensionAmount></cac:InvoiceLine>";
    let invoice =
        ReceiptFolder::new().parse(edited(UBL, "</Invoice>", &format!("{}</Invoice>", line.repeat(4999)))).ok();
    let shown = invoice["lines"].as_array().expect("lines").len();
    assert!(invoice["lineCount"] == 5000 && shown > 100 && invoice["truncated"].is_null());
    assert!(invoice["leftOut"].to_string().contains(&format!("first {shown} of 5000")));
    assert!(invoice["warnings"].to_string().contains("The lines come to 169.99"));
}

#[test]
fn an_endless_list_of_references_is_cut_with_a_warning() {
    let reference =
        "<BillingReference><InvoiceDocumentReference><ID>R-1</ID></InvoiceDocumentReference></BillingReference>";
    let invoice =
        ReceiptFolder::new().parse(edited(UBL, "</Invoice>", &format!("{}</Invoice>", reference.repeat(101)))).ok();
    assert_eq!(invoice["precedingInvoices"], json!(vec!["R-1"; 100]));
    assert!(invoice["warnings"].to_string().contains("Only the first 100"));
}

#[test]
fn the_invoice_is_found_wherever_a_pdf_keeps_it() {
    let mut folder = ReceiptFolder::new();
    let (invoice, other) = (pdf_stream("", CII), pdf_stream("", edited(CII, "R-77", "R-1")));
    let utf16_name = "<FEFF0052002E0058004D004C>";
    let file = "<</F(factur-x.xml)/EF<</F 5 0 R>>>>";
    let bare = Pdf { more: vec![invoice.clone()], ..Pdf::plain() };
    for pdf in [
        Pdf::with_attachments(&[("(earlier.xml)", other.clone()), ("(Factur-X.xml)", invoice.clone())]),
        Pdf::with_attachments(&[("(hours.xml)", pdf_stream("", "<hours/>")), (utf16_name, invoice.clone())]),
        Pdf { catalog: format!("/AF[{file}]"), ..bare.clone() },
        Pdf { page: format!("{}/Annots[<</Subtype/FileAttachment/FS{file}>>]", bare.page), ..bare },
    ] {
        assert_eq!(folder.parse(pdf.bytes()).ok()["number"], "R-77");
    }
    let two = Pdf::with_attachments(&[("(a.xml)", invoice), ("(b.xml)", other)]);
    folder.parse(two.bytes()).error("validation", "several e-invoices");
    let cut_off = Pdf::with_attachments(&[("(factur-x.xml)", pdf_stream("", &CII[..CII.len() - 28]))]);
    folder.parse(cut_off.bytes()).error("validation", "ends too early");
}

#[test]
fn each_tool_points_to_the_other() {
    let mut folder = ReceiptFolder::new();
    folder.read(UBL).error("validation", "sevdesk_einvoice_parse");
    folder.parse(Pdf::plain().bytes()).error("validation", "no invoice XML, so it is not an e-invoice. Look at it");
    folder.parse(b"\xff\xd8\xff a photo").error("validation", "sevdesk_receipt_read");
    folder.parse("<Invoice><Total>1</Total></Invoice>").error("validation", "not an invoice or credit note in UBL");
}
