//! Uploading files and attaching them.

use axum::http::Method;

use super::helpers::{TOKEN, empty_company, form, path_of, text, voucher_body};
use crate::practice::wire::base64;

#[test]
fn a_file_is_taken_by_its_content() {
    let company = empty_company();
    for (content, extension) in [
        (&b"%PDF-1.7\n"[..], ".pdf"),
        (b"\x89PNG\r\n\x1a\n\0", ".png"),
        (b"\xff\xd8\xff\xe0", ".jpg"),
        (b"\xef\xbb\xbf<Invoice/>", ".xml"),
        (b"\xfe\xff\0<\0a\0/\0>", ".xml"),
    ] {
        let (status, reply) = company.upload("file", content);
        assert!(status == 201 && text(&reply["objects"]["filename"]).ends_with(extension), "{reply}");
    }
    let before = company.fingerprint();
    assert_eq!(company.upload("file", b"Quittung").0, 415);
    assert_eq!(company.upload("file", b"").0, 415);
    assert_eq!(company.upload("document", b"%PDF-1.7").0, 400);
    assert_eq!(company.fingerprint(), before);
}

#[test]
fn only_a_filename_at_the_top_attaches_the_file() {
    let company = empty_company();
    let content = b"%PDF-1.7\r\n\xff\x00";
    let filename = company.upload("file", content).1["objects"]["filename"].take();
    let mut body = voucher_body(50);
    body["voucher"]["filename"] = filename.clone();
    let bare = company.save(&body);
    assert!(company.first(&bare).get("document").is_none());
    assert!(company.get(&format!("{bare}/downloadDocument")).get("objects").is_none());

    body["filename"] = filename;
    let document = path_of(&company.first(&company.save(&body))["document"]);
    assert_eq!(company.get(&format!("{document}/download"))["objects"]["content"], base64(content));
    assert_eq!(company.refused(Method::POST, "/Voucher/Factory/saveVoucher", &body).0, 400);
}

#[tokio::test]
async fn a_file_of_twenty_mebibytes_fits() {
    let url = empty_company().listen(0).await.expect("a port");
    let mut content = vec![0; 20 * 1024 * 1024];
    content[..3].copy_from_slice(b"\xff\xd8\xff");
    let client = reqwest::Client::builder().no_proxy().build().expect("a client");
    let request = client.post(format!("{url}/Voucher/Factory/uploadTempFile")).header(TOKEN.0, TOKEN.1);
    let request = request.header("content-type", "multipart/form-data; boundary=edge").body(form("file", &content));
    assert_eq!(request.send().await.expect("a reply").status(), 201);
}
