//! Uploading the file of a voucher, and fetching it again.

use std::convert::Infallible;

use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode};
use serde_json::json;

use super::reply::Reply;
use crate::practice::database::kind::Kind;
use crate::practice::database::receipts::FileType;
use crate::practice::database::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::print::receipt_content;
use crate::practice::wire;

pub const UPLOAD_PATH: &str = "/Voucher/Factory/uploadTempFile";
const PREVIEW_BYTES: usize = 128 * 1024;

/// As in PHP, only a form field with a file name counts as a file.
pub async fn file_field(headers: &HeaderMap, body: Bytes) -> Result<Bytes> {
    let malformed = |error: multer::Error| Refusal::new(400, format!("The body is not a valid form: {error}"));
    let content_type = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let boundary = multer::parse_boundary(content_type).map_err(malformed)?;
    let mut form = multer::Multipart::new(futures_util::stream::iter([Ok::<_, Infallible>(body)]), boundary);
    while let Some(field) = form.next_field().await.map_err(malformed)? {
        if field.name() == Some("file") && field.file_name().is_some_and(|name| !name.is_empty()) {
            return field.bytes().await.map_err(malformed);
        }
    }
    Err(Refusal::new(400, "No file was uploaded"))
}

pub fn upload(database: &mut Database, content: &[u8]) -> Result<Reply> {
    database.clock.tick();
    let (id, upload) = database.upload(content)?;
    let is_image = matches!(upload.file_type, FileType::Png | FileType::Jpeg);
    // Only the size of a preview matters to a client, so the first bytes of the image serve as one.
    let preview = is_image.then(|| wire::base64(&content[..content.len().min(PREVIEW_BYTES)]));
    Ok(Reply::created(json!({
        "pages": if upload.file_type == FileType::Pdf { page_count(content) } else { 1 },
        "mimeType": "image/jpg",
        "originMimeType": upload.file_type.mime_type(),
        "filename": upload.filename(id),
        "contentHash": upload.content_hash(),
        "content": preview.as_slice(),
        "isEInvoice": upload.file_type == FileType::Xml,
    })))
}

/// Pages inside compressed object streams are not counted.
fn page_count(pdf: &[u8]) -> usize {
    let text = String::from_utf8_lossy(pdf);
    let is_page = |rest: &&str| !rest.starts_with(char::is_alphabetic);
    text.split("/Page").skip(1).filter(is_page).count().max(1)
}

pub fn download(database: &Database, id: Id) -> Result<Reply> {
    let receipt = find(&database.receipts, "Document", id)?;
    let voucher = database.documents(Kind::Voucher).values().find(|voucher| voucher.head.voucher.receipt == Some(id));
    Ok(Reply::objects(wire::file(&receipt.filename(id), None, &receipt_content(receipt, voucher))))
}

pub fn download_by_voucher(database: &Database, id: Id) -> Result<Reply> {
    match database.document(Kind::Voucher, id)?.head.voucher.receipt {
        Some(receipt) => download(database, receipt),
        None => Ok(Reply::Json(StatusCode::OK, json!({}))),
    }
}
