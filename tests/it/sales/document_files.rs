//! Showing a document as a picture, and saving it as a file.

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{GrayImage, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::images::dark_pixels;
use crate::support::json::with;
use crate::support::rows::first_id;
use crate::support::sample_records::authority_draft;
use crate::support::{Fault, Reply, Server, Setup, Sevdesk};

fn document_arguments(kind: &str, id: &Value) -> Value {
    json!({"kind": kind, "id": id})
}

fn first_open_invoice(sevdesk: &Sevdesk) -> Value {
    document_arguments("invoice", &first_id(sevdesk, "/Invoice?status=200"))
}

fn first_voucher(sevdesk: &Sevdesk, has_file: bool) -> Value {
    let vouchers = sevdesk.rows("/Voucher");
    document_arguments(
        "voucher",
        &vouchers.iter().find(|row| row["document"].is_object() == has_file).expect("a voucher")["id"],
    )
}

fn with_output_folder(sevdesk: &Sevdesk) -> (Setup, PathBuf) {
    let setup = Setup::new(sevdesk);
    let folder = setup.path("out");
    fs::create_dir(&folder).expect("a folder");
    (setup.set("OUTPUT_DIR", folder.display()), folder)
}

#[track_caller]
fn preview(server: &mut Server, arguments: &Value) -> (Value, GrayImage) {
    let call = server.begin("document_preview", arguments);
    let result = server.result(call);
    let body = Reply::from_result(&result).ok();
    assert!(result.to_string().len() < 600_000 && result["content"][2].is_null());
    let block = &result["content"][1];
    let format = ImageFormat::from_mime_type(block["mimeType"].as_str().expect("a type")).expect("an image type");
    let bytes = BASE64_STANDARD.decode(block["data"].as_str().expect("an image")).expect("base64");
    (body, image::load_from_memory_with_format(&bytes, format).expect("a readable image").into_luma8())
}

#[track_caller]
fn save(server: &mut Server, arguments: &Value) -> PathBuf {
    server.call("document_save", arguments).ok()["path"].as_str().expect("a path").into()
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).expect("a name")
}

fn replace_next_receipt(sevdesk: &Sevdesk, content: &[u8]) {
    let file = json!({
        "filename": "../../run.exe", "mimetype": null, "base64Encoded": true,
        "content": BASE64_STANDARD.encode(content),
    });
    sevdesk.once(|request| request.path.ends_with("/download"), Fault::reply(200, json!({"objects": file})));
}

fn encoded(pixels: impl Into<image::DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    pixels.into().write_to(&mut bytes, format).expect("an image");
    bytes.into_inner()
}

/// The PDF uses a standard font, which is therefore not embedded.
fn pdf_of_size(width: u32, height: u32) -> String {
    let text = format!("BT /F {} Tf 0 {} Td (Rechnung) Tj ET", width / 10, height / 2);
    format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\n{text}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF",
        text.len()
    )
}

#[test]
fn showing_and_saving_drafts_changes_nothing() {
    let sevdesk = Sevdesk::start();
    let mut server = with_output_folder(&sevdesk).0.start();
    let drafts = [("invoice", "/Invoice?status=100"), ("order", "/Order?status=100")]
        .map(|(kind, path)| document_arguments(kind, &first_id(&sevdesk, path)));
    let issued = [
        document_arguments("credit_note", &first_id(&sevdesk, "/CreditNote?status=1000")),
        first_voucher(&sevdesk, true),
    ];
    let before = sevdesk.company.fingerprint();
    for arguments in drafts.iter().chain(&issued) {
        let (body, page) = preview(&mut server, arguments);
        assert_eq!((&body["page"], &body["pages"]), (&json!(1), &json!(1)), "{body}");
        assert!(page.height() > 1500 && (500..page.len() / 4).contains(&dark_pixels(&page)), "{body}");
        let path = save(&mut server, arguments);
        assert!(fs::read(&path).expect("the file").starts_with(b"%PDF-"));
        assert_eq!(file_name(&path).starts_with("draft-"), drafts.contains(arguments), "{path:?}");
    }
    assert_eq!(sevdesk.company.fingerprint(), before);
    let fetches = sevdesk.requests().into_iter().filter(|request| request.path.ends_with("/getPdf"));
    assert_eq!(fetches.map(|request| request.query).collect::<Vec<_>>(), ["preventSendBy=true"; 6]);
}

#[test]
fn each_page_of_a_long_invoice_can_be_shown() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    let invoice = document_arguments("invoice", &authority_draft(&sevdesk, 60, false));
    let (body, first_page) = preview(&mut server, &invoice);
    let pages = body["pages"].as_u64().expect("a count");
    let (body, last_page) = preview(&mut server, &with(invoice.clone(), "page", pages));
    assert!(pages > 1 && body["page"] == pages && first_page != last_page, "{body}");
    server
        .call("document_preview", &with(invoice.clone(), "page", pages + 1))
        .error("validation", &format!("is {pages}"));
    server.call("document_preview", &with(invoice, "page", 0)).error("validation", "`page`");
}

#[test]
fn a_bare_pdf_of_any_size_is_shown_with_its_standard_font() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    for side in [100, 1_000_000] {
        sevdesk.once(|request| request.path.ends_with("/getPdf"), Fault::reply(200, pdf_of_size(side, side)));
        let (_, page) = preview(&mut server, &first_open_invoice(&sevdesk));
        assert!((1567..=1568).contains(&page.width()) && dark_pixels(&page) > 1000, "{side}");
    }
    sevdesk.once(|request| request.path.ends_with("/getPdf"), Fault::reply(200, "<html>Sign in</html>"));
    server.call("document_preview", &first_open_invoice(&sevdesk)).error("network", "not sevDesk's JSON");
}

#[test]
fn photographed_receipts_are_shown_small_upright_and_on_white() {
    let sevdesk = Sevdesk::start();
    let mut server = with_output_folder(&sevdesk).0.start();
    let receipt = first_voucher(&sevdesk, true);

    let mut random = fastrand::Rng::with_seed(1);
    let noise = RgbImage::from_fn(1700, 700, |_, _| Rgb([random.u8(..); 3]));
    replace_next_receipt(&sevdesk, &encoded(noise, ImageFormat::Png));
    assert!((800..=1568).contains(&preview(&mut server, &receipt).1.width()));

    let transparent = RgbaImage::from_fn(40, 20, |x, _| Rgba([0, 0, 0, if x < 10 { 255 } else { 0 }]));
    replace_next_receipt(&sevdesk, &encoded(transparent, ImageFormat::Png));
    assert_eq!(dark_pixels(&preview(&mut server, &receipt).1), 200);

    let exif_quarter_turn = b"\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut photo = encoded(RgbImage::new(40, 20), ImageFormat::Jpeg);
    photo.splice(2..2, *exif_quarter_turn);
    replace_next_receipt(&sevdesk, &photo);
    assert_eq!(preview(&mut server, &receipt).1.dimensions(), (20, 40));

    replace_next_receipt(&sevdesk, &photo);
    let path = save(&mut server, &receipt);
    assert!(file_name(&path).ends_with(".jpg") && fs::read(&path).expect("the file") == photo, "{path:?}");
}

#[test]
fn a_file_that_cannot_be_shown_says_why_and_the_server_goes_on() {
    let sevdesk = Sevdesk::start();
    let (setup, folder) = with_output_folder(&sevdesk);
    let mut server = setup.start();
    let receipt = first_voucher(&sevdesk, true);
    let mut oversized = encoded(RgbImage::new(8, 8), ImageFormat::Jpeg);
    let frame = oversized.windows(2).position(|marker| marker == b"\xff\xc0").expect("a frame header");
    oversized[frame + 5..frame + 9].fill(0x30);
    for (content, words) in [
        (b"%PDF-1.7 and no more".as_slice(), "damaged PDF"),
        (pdf_of_size(1_000_000, 10).as_bytes(), "damaged PDF"),
        (b"\x89PNG and no more", "damaged image"),
        (&oversized, "too many"),
        (b"<?xml version=\"1.0\"?><Invoice/>", "XML, which has no pages"),
        (b"MZ a program", "not a PDF"),
    ] {
        replace_next_receipt(&sevdesk, content);
        server.call("document_preview", &receipt).error("output_invalid", words);
    }
    replace_next_receipt(&sevdesk, b"MZ a program");
    server.call("document_save", &receipt).error("output_invalid", "not a PDF");
    server.call("document_save", &with(receipt.clone(), "format", "xml")).error("validation", "not XML");
    assert_eq!(fs::read_dir(folder).expect("the folder").count(), 0);
    server.call("document_preview", &first_voucher(&sevdesk, false)).error("not_found", "no receipt file");
    server.call("document_preview", &document_arguments("order", &json!(1))).error("not_found", "no order");
    assert!(dark_pixels(&preview(&mut server, &receipt).1) > 500);
}

#[test]
fn an_e_invoice_has_files_only_once_it_is_finalized() {
    let sevdesk = Sevdesk::start();
    let mut server = with_output_folder(&sevdesk).0.start();
    let id = authority_draft(&sevdesk, 1, true);
    let as_xml = with(document_arguments("invoice", &id), "format", "xml");
    server.call("document_preview", &document_arguments("invoice", &id)).error("validation", "once it is finalized");
    server.call("document_save", &as_xml).error("validation", "once it is finalized");

    let finalize = format!("/Invoice/{}/sendBy", id.as_str().expect("an id"));
    sevdesk.direct("PUT", &finalize, &json!({"sendType": "VPDF", "sendDraft": false}));
    let path = save(&mut server, &as_xml);
    assert!(
        file_name(&path).ends_with(".xml") && fs::read_to_string(&path).expect("XML").contains("CrossIndustryInvoice")
    );

    let ordinary = document_arguments("invoice", &authority_draft(&sevdesk, 1, false));
    server.call("document_save", &with(ordinary, "format", "xml")).error("validation", "no XML");
    server.call("document_save", &with(as_xml, "kind", "order")).error("validation", "invoices only");
}

#[test]
fn saving_is_offered_only_with_an_output_folder() {
    let sevdesk = Sevdesk::start();
    let mut server = Setup::new(&sevdesk).start();
    assert!(!server.tool_names().contains(&"document_save".to_owned()));
    server.call("document_save", &first_open_invoice(&sevdesk)).error("forbidden", "SEVDESK_OUTPUT_DIR");
    assert!(sevdesk.requests().is_empty());

    let (setup, folder) = with_output_folder(&sevdesk);
    let mut server = setup.start();
    assert!(server.tool_names().contains(&"document_save".to_owned()));
    fs::remove_dir(&folder).expect("an empty folder");
    server.call("document_save", &first_open_invoice(&sevdesk)).error("internal", "output folder exists");
    assert!(!folder.exists());
}

#[test]
fn names_from_sevdesk_cannot_choose_the_path() {
    let sevdesk = Sevdesk::start();
    let (setup, folder) = with_output_folder(&sevdesk);
    let mut server = setup.start();
    let invoice = first_open_invoice(&sevdesk);
    let longest = format!("{}.pdf", "ü".repeat(40));
    for (number, expected) in [
        ("../../escape", "escape.pdf"),
        ("/tmp/absolute", "tmp-absolute.pdf"),
        ("C:\\Users\\x.exe:stream", "C-Users-x-exe-stream.pdf"),
        ("..", "document.pdf"),
        (".hidden", "hidden.pdf"),
        ("-rf $(x) =1+1", "rf-x-1-1.pdf"),
        ("nul", "document-nul.pdf"),
        ("COM¹. ", "document-COM¹.pdf"),
        ("a\u{202e}fdp\0\n.bat", "afdp-bat.pdf"),
        ("Müller & 株式会社", "Müller-株式会社.pdf"),
        (&"ü".repeat(500), &longest),
    ] {
        let number = number.to_owned();
        let renumber = Fault::rewrite(move |reply| reply["objects"][0]["invoiceNumber"] = number.as_str().into());
        sevdesk.once(|request| request.query == "embed=contact", renumber);
        let rename = Fault::rewrite(|reply| reply["objects"]["filename"] = "../outside.exe".into());
        sevdesk.once(|request| request.path.ends_with("/getPdf"), rename);
        assert_eq!(save(&mut server, &invoice), folder.join(expected));
        assert!(folder.join(expected).is_file());
    }
}

#[cfg(unix)]
#[test]
fn a_saved_file_is_new_private_and_never_behind_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sevdesk = Sevdesk::start();
    let (setup, folder) = with_output_folder(&sevdesk);
    let mut server = setup.start();
    let invoice = first_open_invoice(&sevdesk);
    let original = save(&mut server, &invoice);
    let copy = |count: u8| folder.join(file_name(&original).replace(".pdf", &format!(" ({count}).pdf")));
    let (existing, absent) = (setup.path("precious"), setup.path("absent"));
    for path in [&original, &existing] {
        fs::write(path, "mine").expect("a file");
    }
    symlink(&existing, copy(2)).expect("a link");
    symlink(&absent, copy(3)).expect("a link");

    assert_eq!(save(&mut server, &invoice), copy(4));
    assert_eq!(copy(4).metadata().expect("the file").permissions().mode() & 0o777, 0o600);
    assert_eq!([&original, &existing].map(|path| fs::read_to_string(path).expect("the file")), ["mine"; 2]);
    assert!(!absent.exists());
}

#[test]
fn the_terminal_leaves_out_the_image_and_practice_files_are_marked() {
    let sevdesk = Sevdesk::serving(Company::with_open_month(&Options::today()));
    let setup = with_output_folder(&sevdesk).0.set("BASE_URL", "").set("API_TOKEN", "");
    let call = |tool: &str| {
        let output = setup.run(&["call", "--practice", tool, &first_open_invoice(&sevdesk).to_string()], "");
        assert!(output.status.success(), "{output:?}");
        let body: Value = serde_json::from_slice(&output.stdout).expect("only JSON");
        (body, String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let (shown, stderr) = call("document_preview");
    assert!(shown["page"] == 1 && stderr.contains("image is left out"), "{shown} {stderr}");
    let (saved, _) = call("document_save");
    assert!(file_name(Path::new(saved["path"].as_str().expect("a path"))).starts_with("PRACTICE-RE-"), "{saved}");
}
