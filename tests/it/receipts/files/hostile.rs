//! Files that are made to do harm. Each is refused with its cause, and the server keeps working.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};

use super::receipt_folder::{ReceiptFolder, read_as_picture};
use crate::support::einvoices::{CII, UBL, edited};
use crate::support::images::dark_pixels;
use crate::support::pdf::{Pdf, compression_bomb, pdf_stream};

#[track_caller]
fn assert_still_works(mut folder: ReceiptFolder) {
    let pdf = Pdf::with_attachments(&[("(factur-x.xml)", pdf_stream("", CII))]).bytes();
    assert_eq!(folder.parse(&pdf).ok()["gross"], "119.00");
    assert_eq!(folder.read(&pdf).ok()["pages"], 1);
}

#[test]
fn files_that_neither_tool_can_use_are_refused_by_both() {
    let mut folder = ReceiptFolder::new();
    let key = "00".repeat(32);
    let encrypted = Pdf {
        trailer: "/Encrypt 5 0 R/ID[<00><00>]".into(),
        more: vec![format!("<</Filter/Standard/V 2/R 3/Length 128/P -4/O<{key}>/U<{key}>>>").into()],
        ..Pdf::plain()
    };
    let mut too_large = Pdf::plain().bytes();
    too_large.resize((20 << 20) + 1, b' ');
    for (content, words) in [
        (Vec::new(), "empty"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic".to_vec(), "HEIC"),
        (too_large, "larger than 20 MiB"),
        (encrypted.bytes(), "needs a password"),
        (b"%PDF-1.7 and no more".to_vec(), "damaged PDF"),
    ] {
        folder.parse(&content).error("validation", words);
        folder.read(&content).error("validation", words);
    }
    assert_still_works(folder);
}

#[test]
fn hostile_xml_is_refused_alone_and_inside_a_pdf() {
    let mut folder = ReceiptFolder::new();
    folder.put("../secret.txt", "the secret");
    let secret = url::Url::from_file_path(folder.path.with_file_name("secret.txt")).expect("a file URL");
    let with_entities = |entities: &str| {
        edited(&edited(UBL, "<Invoice ", &format!("<!DOCTYPE Invoice [{entities}]><Invoice ")), "R-77", "&e9;")
    };
    let nested_entities: String =
        (0..9).map(|n| format!("<!ENTITY e{} \"{}\">", n + 1, format!("&e{n};").repeat(10))).collect();
    for (xml, words) in [
        (with_entities(&format!("<!ENTITY e0 \"ha\">{nested_entities}")), "DOCTYPE"),
        (with_entities(&format!("<!ENTITY e9 SYSTEM \"{secret}\">")), "DOCTYPE"),
        (edited(UBL, "R-77", "&e9;"), "entity"),
        (edited(UBL, "R-77", &["<a>".repeat(200_000), "</a>".repeat(200_000)].concat()), "nested more than"),
        (edited(UBL, "R-77", &"<a/>".repeat(30_000)), "in a row"),
        (format!("<a{}/>", " b=''".repeat(500_000)), "elements and attributes"),
        (edited(UBL, "</cbc:DueDate>", "</cbc:Other>"), "damaged"),
    ] {
        let pdf = Pdf::with_attachments(&[("(factur-x.xml)", pdf_stream("", &xml))]).bytes();
        for content in [xml.into_bytes(), pdf] {
            assert!(!folder.parse(content).error("validation", words).to_string().contains("the secret"));
        }
    }
    let growing = [b"<?xml version='1.0' encoding='windows-1252'?><".as_slice(), &vec![0x80; 9 << 20], b"/>"].concat();
    folder.parse(growing).error("validation", "MiB of text");
    assert_still_works(folder);
}

#[test]
fn a_compression_bomb_is_refused_wherever_it_lies() {
    let mut folder = ReceiptFolder::new();
    let large = compression_bomb(400);
    let attached = |bomb| Pdf::with_attachments(&[("(factur-x.xml)", bomb)]).bytes();
    folder.parse(attached(compression_bomb(21))).error("validation", "unpacks to more than 20 MiB");
    folder.parse(attached(large.clone())).error("validation", "compression bomb");
    folder.read(Pdf { contents: large, ..Pdf::plain() }.bytes()).error("validation", "compression bomb");
    assert_still_works(folder);
}

#[test]
fn a_pdf_that_nests_or_loops_without_end_is_survived() {
    let mut folder = ReceiptFolder::new();
    let deep =
        Pdf { catalog: format!("/AF{}{}", "[".repeat(2_000_000), "]".repeat(2_000_000)), ..Pdf::plain() }.bytes();
    folder.parse(&deep).error("validation", "PDF");
    folder.read(&deep).error("validation", "cannot be shown");
    let looping = Pdf {
        catalog: "/Names<</EmbeddedFiles 5 0 R>>".into(),
        more: vec![b"<</Kids[5 0 R 5 0 R]>>".to_vec()],
        ..Pdf::plain()
    };
    folder.parse(looping.bytes()).error("validation", "no invoice XML");
    assert_still_works(folder);
}

#[test]
fn a_huge_page_is_scaled_down_or_refused() {
    let mut folder = ReceiptFolder::new();
    let page = |size: &str| {
        let contents = pdf_stream("", "0 0 500000 500000 re f");
        Pdf { page: format!("/MediaBox[0 0 {size}]"), contents, ..Pdf::plain() }.bytes()
    };
    let file = folder.put("poster.pdf", page("1000000 1000000"));
    let (_, picture) = read_as_picture(&mut folder.server, &file);
    assert!(picture.width() <= 1568 && (picture.len() / 5..picture.len() / 3).contains(&dark_pixels(&picture)));
    folder.read(page("1000000 10")).error("validation", "cannot be shown");
    assert_still_works(folder);
}

#[test]
fn a_huge_image_is_refused_alone_and_inside_a_pdf() {
    let mut folder = ReceiptFolder::new();
    let mut photo = Cursor::new(Vec::new());
    RgbImage::new(8, 8).write_to(&mut photo, ImageFormat::Jpeg).expect("an image");
    let mut photo = photo.into_inner();
    let frame = photo.windows(2).position(|marker| marker == b"\xff\xc0").expect("a frame header");
    photo[frame + 5..frame + 9].fill(0x30);
    folder.read(&photo).error("validation", "12336 by 12336 pixels");
    let image = "/Subtype/Image/Width 12336/Height 12336/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode";
    let pdf = Pdf {
        page: "/MediaBox[0 0 595 842]/Resources<</XObject<</I 5 0 R>>>>".into(),
        contents: pdf_stream("", "595 0 0 842 0 0 cm /I Do"),
        more: vec![pdf_stream(image, photo)],
        ..Pdf::plain()
    };
    let with_more = Pdf { contents: pdf_stream("", "/I Do 0 0 9 9 re f"), ..pdf.clone() };
    assert!(folder.read(with_more.bytes()).ok()["leftOut"].to_string().contains("could not be drawn"));
    folder.read(pdf.bytes()).error("validation", "huge image");
    assert_still_works(folder);
}
