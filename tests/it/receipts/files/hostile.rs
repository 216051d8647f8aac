//! Files made to harm. Each is refused with its cause, and the server goes on.

use std::io::Cursor;

use image::{ImageFormat, RgbImage};

use super::pdf::{Pdf, bomb, stream};
use super::{CII, Shoebox, UBL, edited, ink, look_at};

#[track_caller]
fn assert_still_works(mut shoebox: Shoebox) {
    let pdf = Pdf::with_attachments(&[("(factur-x.xml)", stream("", CII))]).bytes();
    assert_eq!(shoebox.parse(&pdf).ok()["gross"], "119.00");
    assert_eq!(shoebox.read(&pdf).ok()["pages"], 1);
}

#[test]
fn files_that_neither_tool_can_use_are_refused_by_both() {
    let mut shoebox = Shoebox::new();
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
        shoebox.parse(&content).error("validation", words);
        shoebox.read(&content).error("validation", words);
    }
    assert_still_works(shoebox);
}

#[test]
fn hostile_xml_is_refused_alone_and_inside_a_pdf() {
    let mut shoebox = Shoebox::new();
    shoebox.put("../secret.txt", "the secret");
    let secret = url::Url::from_file_path(shoebox.folder.with_file_name("secret.txt")).expect("a file URL");
    let with_entities = |entities: &str| {
        edited(&edited(UBL, "<Invoice ", &format!("<!DOCTYPE Invoice [{entities}]><Invoice ")), "R-77", "&e9;")
    };
    let laughs: String = (0..9).map(|n| format!("<!ENTITY e{} \"{}\">", n + 1, format!("&e{n};").repeat(10))).collect();
    for (xml, words) in [
        (with_entities(&format!("<!ENTITY e0 \"ha\">{laughs}")), "DOCTYPE"),
        (with_entities(&format!("<!ENTITY e9 SYSTEM \"{secret}\">")), "DOCTYPE"),
        (edited(UBL, "R-77", "&e9;"), "entity"),
        (edited(UBL, "R-77", &["<a>".repeat(200_000), "</a>".repeat(200_000)].concat()), "nested more than"),
        (edited(UBL, "R-77", &"<a/>".repeat(30_000)), "in a row"),
        (format!("<a{}/>", " b=''".repeat(500_000)), "elements and attributes"),
        (edited(UBL, "</cbc:DueDate>", "</cbc:Other>"), "damaged"),
    ] {
        let pdf = Pdf::with_attachments(&[("(factur-x.xml)", stream("", &xml))]).bytes();
        for content in [xml.into_bytes(), pdf] {
            assert!(!shoebox.parse(content).error("validation", words).to_string().contains("the secret"));
        }
    }
    let growing = [b"<?xml version='1.0' encoding='windows-1252'?><".as_slice(), &vec![0x80; 9 << 20], b"/>"].concat();
    shoebox.parse(growing).error("validation", "MiB of text");
    assert_still_works(shoebox);
}

#[test]
fn a_compression_bomb_is_refused_wherever_it_lies() {
    let mut shoebox = Shoebox::new();
    let large = bomb(400);
    let attached = |bomb| Pdf::with_attachments(&[("(factur-x.xml)", bomb)]).bytes();
    shoebox.parse(attached(bomb(21))).error("validation", "unpacks to more than 20 MiB");
    shoebox.parse(attached(large.clone())).error("validation", "compression bomb");
    shoebox.read(Pdf { contents: large, ..Pdf::plain() }.bytes()).error("validation", "compression bomb");
    assert_still_works(shoebox);
}

#[test]
fn a_pdf_that_nests_or_loops_without_end_is_survived() {
    let mut shoebox = Shoebox::new();
    let deep =
        Pdf { catalog: format!("/AF{}{}", "[".repeat(2_000_000), "]".repeat(2_000_000)), ..Pdf::plain() }.bytes();
    shoebox.parse(&deep).error("validation", "PDF");
    shoebox.read(&deep).error("validation", "cannot be shown");
    let looping = Pdf {
        catalog: "/Names<</EmbeddedFiles 5 0 R>>".into(),
        more: vec![b"<</Kids[5 0 R 5 0 R]>>".to_vec()],
        ..Pdf::plain()
    };
    shoebox.parse(looping.bytes()).error("validation", "no invoice XML");
    assert_still_works(shoebox);
}

#[test]
fn a_huge_page_is_scaled_down_or_refused() {
    let mut shoebox = Shoebox::new();
    let page = |size: &str| {
        let contents = stream("", "0 0 500000 500000 re f");
        Pdf { page: format!("/MediaBox[0 0 {size}]"), contents, ..Pdf::plain() }.bytes()
    };
    let file = shoebox.put("poster.pdf", page("1000000 1000000"));
    let (_, picture) = look_at(&mut shoebox.server, &file);
    assert!(picture.width() <= 1568 && (picture.len() / 5..picture.len() / 3).contains(&ink(&picture)));
    shoebox.read(page("1000000 10")).error("validation", "cannot be shown");
    assert_still_works(shoebox);
}

#[test]
fn a_huge_image_is_refused_alone_and_inside_a_pdf() {
    let mut shoebox = Shoebox::new();
    let mut photo = Cursor::new(Vec::new());
    RgbImage::new(8, 8).write_to(&mut photo, ImageFormat::Jpeg).expect("an image");
    let mut photo = photo.into_inner();
    let frame = photo.windows(2).position(|marker| marker == b"\xff\xc0").expect("a frame header");
    photo[frame + 5..frame + 9].fill(0x30);
    shoebox.read(&photo).error("validation", "12336 by 12336 pixels");
    let image = "/Subtype/Image/Width 12336/Height 12336/BitsPerComponent 8/ColorSpace/DeviceRGB/Filter/DCTDecode";
    let pdf = Pdf {
        page: "/MediaBox[0 0 595 842]/Resources<</XObject<</I 5 0 R>>>>".into(),
        contents: stream("", "595 0 0 842 0 0 cm /I Do"),
        more: vec![stream(image, photo)],
        ..Pdf::plain()
    };
    let with_more = Pdf { contents: stream("", "/I Do 0 0 9 9 re f"), ..pdf.clone() };
    assert!(shoebox.read(with_more.bytes()).ok()["leftOut"].to_string().contains("could not be drawn"));
    shoebox.read(pdf.bytes()).error("validation", "huge image");
    assert_still_works(shoebox);
}
