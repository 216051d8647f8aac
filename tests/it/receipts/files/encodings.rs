//! The same invoice, as different programs and people save it.

use super::receipt_folder::ReceiptFolder;
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::pdf::{Pdf, pdf_stream};

fn latin1(xml: &str) -> Vec<u8> {
    xml.chars().map(|letter| u8::try_from(letter).expect("a Latin-1 letter")).collect()
}

fn utf16(xml: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    xml.encode_utf16().flat_map(bytes).collect()
}

fn variants(xml: &str) -> Vec<(&'static str, Vec<u8>)> {
    let declared = |encoding| edited(xml, "UTF-8", encoding);
    let (_, undeclared) = xml.split_once('\n').expect("a declaration");
    let prefixes = ["cac", "cbc", "ram", "rsm"].into_iter().enumerate().fold(xml.to_owned(), |xml, (n, prefix)| {
        xml.replace(&format!("{prefix}:"), &format!("ns{n}:")).replace(&format!(":{prefix}="), &format!(":ns{n}="))
    });
    let envelope =
        format!("<StandardBusinessDocument><StandardBusinessDocumentHeader/>{undeclared}</StandardBusinessDocument>");
    vec![
        ("byte order mark", format!("\u{feff}{xml}").into()),
        ("Windows line ends", edited(xml, "\n", "\r\n").into()),
        ("no declaration", undeclared.into()),
        ("blank lines first", format!("\r\n\r\n{xml}").into()),
        ("Latin-1", latin1(&declared("ISO-8859-1"))),
        ("Latin-9", latin1(&declared("iso-8859-15"))),
        ("Windows-1252", latin1(&declared("windows-1252"))),
        ("UTF-16 LE", utf16(&format!("\u{feff}{}", declared("UTF-16")), u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&format!("\u{feff}{}", declared("UTF-16")), u16::to_be_bytes)),
        ("UTF-16 without a mark", utf16(&declared("UTF-16BE"), u16::to_be_bytes)),
        ("saved as UTF-16 by an editor", utf16(&format!("\u{feff}{xml}"), u16::to_le_bytes)),
        ("saved as UTF-8 by an editor", format!("\u{feff}{}", declared("ISO-8859-1")).into()),
        ("written from a .NET string", declared("utf-16").into()),
        ("other prefixes", prefixes.into()),
        ("references and CDATA", edited(xml, "Weiß &amp; Söhne", "Wei&#223; <![CDATA[&]]><!-- --> S&#xF6;hne").into()),
        ("values on lines of their own", edited(xml, ">119.00<", ">\n  +119.0000\n<").into()),
        ("hidden characters", edited(xml, "Beispiel", "Bei\u{200b}spiel\u{202e}").into()),
        ("Peppol envelope", envelope.into()),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_invoice() {
    let mut folder = ReceiptFolder::new();
    for xml in [UBL, CII] {
        let expected = folder.parse(xml).ok();
        for (variant, content) in variants(xml) {
            assert_eq!(folder.parse(&content).body, expected, "{variant}");
            let pdf = Pdf::with_attachments(&[("(xrechnung.xml)", pdf_stream("", content))]);
            assert_eq!(folder.parse(pdf.bytes()).body, expected, "{variant}, in a PDF");
        }
    }
}

#[test]
fn a_time_zone_does_not_move_a_day() {
    let invoice = ReceiptFolder::new().parse(edited(UBL, "2026-03-02", "2026-03-02+13:00")).ok();
    assert_eq!(invoice["issueDate"], "2026-03-02");
}

#[test]
fn a_wrong_encoding_is_named_as_the_cause() {
    let mut folder = ReceiptFolder::new();
    folder.parse(latin1(UBL)).error("validation", "not in the encoding that it declares");
    folder.parse(edited(UBL, "UTF-8", "ANSI")).error("validation", "unknown encoding");
}
