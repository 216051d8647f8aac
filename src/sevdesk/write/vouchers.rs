//! Creates, changes and finalizes vouchers. sevDesk uses the same request for all three.

use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::json::{german_date, list_or_null, new_document_id, reference, set_fields, without_nulls};
use crate::books::voucher::{VoucherDraft, skonto_terms};
use crate::books::{
    Document, DocumentId, DocumentKind, DocumentType, FileType, FullDocument, Position, TypedFile, text,
};
use crate::digest::sha256_hex;
use crate::error::{Error, ErrorKind, Outcome, Remedy, Result};
use crate::personal::PersonalText;
use crate::sevdesk::client::Writer;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;

const DRAFT_STATUS: u8 = 50;
const OPEN_STATUS: u8 = 100;

/// sevDesk's name for a file that it has received. The upload has no effect until a voucher refers to it.
pub struct UploadedFile(String);

/// Builds the fields that every save of a whole voucher carries. sevDesk keeps those that are left out as they are.
fn voucher_json(voucher: &Document, is_new: bool, status: u8) -> Value {
    without_nulls(json!({
        "id": (!is_new).then_some(voucher.id.0),
        "objectName": "Voucher",
        "mapAll": true,
        "status": status,
        "voucherType": "VOU",
        "creditDebit": if voucher.r#type == DocumentType::Revenue { "D" } else { "C" },
        "taxRule": voucher.tax_rule.map(|rule| reference("TaxRule", rule.0)),
        "description": voucher.number,
        "costCentre": voucher.cost_centre_id().map(|id| reference("CostCentre", id)),
    }))
}

fn editable_fields(voucher: &Document) -> Value {
    json!({
        "voucherDate": voucher.day.map(german_date),
        "supplier": voucher.party.id.map(|id| reference("Contact", id)),
        "supplierName": voucher.party.name,
        "paymentDeadline": voucher.due.map(german_date),
        "deliveryDate": voucher.service_from.map(german_date),
        "deliveryDateUntil": voucher.service_until.map(german_date),
        "iban": voucher.iban.as_ref().map(PersonalText::reveal),
    })
}

/// Builds the positions. Each is sent with its gross sum, from which sevDesk computes the same net sum as we do.
fn positions_json(contents: &FullDocument, keeps_ids: bool) -> Value {
    let position_json = |(index, position): (usize, &Position)| {
        without_nulls(json!({
            "id": if keeps_ids { position.id.map(|id| id.0) } else { None },
            "objectName": "VoucherPos",
            "mapAll": true,
            "accountDatev": position.account.as_ref().map(|account| reference("AccountDatev", account.id)),
            "taxRate": position.tax_rate.to_string(),
            "net": false,
            "sumGross": contents.sums_in_own_currency(position).gross,
            "comment": skonto_terms::stored_name(contents, index),
        }))
    };
    list_or_null(contents.positions.iter().enumerate().map(position_json))
}

/// sevDesk adds up only the positions in the request, so unchanged ones are sent too, with their ids. Those in a
/// foreign currency are not, because sevDesk could convert them a second time.
fn untouched_positions(contents: &FullDocument) -> Value {
    if contents.document.foreign.is_some() { Value::Null } else { positions_json(contents, true) }
}

fn save_request(voucher_json: Value, positions: Value, deleted: Value, file: Option<UploadedFile>) -> Request {
    let file = file.map(|UploadedFile(name)| name);
    // sevDesk reads the file's name only at the top level, and only as the last key.
    let body =
        json!({"voucher": voucher_json, "voucherPosSave": positions, "voucherPosDelete": deleted, "filename": file});
    Request::new(Method::POST, "/Voucher/Factory/saveVoucher").body(body)
}

impl Writer {
    pub async fn save_voucher_draft(&self, draft: &VoucherDraft, file: Option<UploadedFile>) -> Result<()> {
        self.save_voucher(draft, file, DRAFT_STATUS).await
    }

    /// Changes a draft and finalizes it, in one request.
    pub async fn save_and_finalize_voucher(&self, draft: &VoucherDraft, file: Option<UploadedFile>) -> Result<()> {
        self.save_voucher(draft, file, OPEN_STATUS).await
    }

    /// Creates an open voucher in euros. That takes one request, so a refusal leaves no draft behind.
    pub async fn create_open_voucher(&self, contents: &FullDocument, file: Option<UploadedFile>) -> Result<DocumentId> {
        let voucher = &contents.document;
        let mut voucher_json = voucher_json(voucher, true, OPEN_STATUS);
        voucher_json["currency"] = voucher.currency().code().into();
        set_fields(&mut voucher_json, without_nulls(editable_fields(voucher)));
        let reply = self.send(&save_request(voucher_json, positions_json(contents, false), Value::Null, file)).await?;
        let id = new_document_id(&reply, voucher.kind)?;
        self.mark_affected(voucher.kind.reference(id));
        Ok(id)
    }

    async fn save_voucher(&self, draft: &VoucherDraft, file: Option<UploadedFile>, status: u8) -> Result<()> {
        let (voucher, before) = (&draft.after.document, draft.before.as_ref());
        let mut voucher_json = voucher_json(voucher, before.is_none(), status);
        let old_fields = before.map(|before| editable_fields(&before.document)).unwrap_or_default();
        for (key, value) in editable_fields(voucher).as_object().into_iter().flatten() {
            if old_fields[key] != *value {
                voucher_json[key] = value.clone();
            }
        }
        let (mut positions, mut deleted) = (untouched_positions(&draft.after), Value::Null);
        if draft.replaces_positions {
            positions = positions_json(&draft.after, false);
            deleted = list_or_null(
                before.iter().flat_map(|old| &old.positions).filter_map(|old| Some(reference("VoucherPos", old.id?))),
            );
            voucher_json["currency"] = voucher.currency().code().into();
            if voucher.foreign.is_some() {
                match draft.exchange_rate {
                    Some(rate) => voucher_json["propertyExchangeRate"] = rate.to_string().into(),
                    None => voucher_json["propertyForeignCurrencyDeadline"] = json!(voucher.day.map(german_date)),
                }
            }
        }
        let lacks_rate = draft.replaces_positions && voucher.foreign.is_some() && draft.exchange_rate.is_none();
        let reply = self.send(&save_request(voucher_json, positions, deleted, file)).await.map_err(|mut error| {
            if lacks_rate && error.kind == ErrorKind::Validation {
                error.message += " If sevDesk has no rate for this currency, give `exchangeRate`.";
            }
            error
        })?;
        let id = if before.is_some() { voucher.id } else { new_document_id(&reply, DocumentKind::Voucher)? };
        self.mark_affected(DocumentKind::Voucher.reference(id));
        Ok(())
    }

    /// Finalizes the voucher. No positions are sent, so that those entered in the web app stay as they are, whichever
    /// booking account they use.
    pub async fn finalize_voucher(&self, draft: &FullDocument) -> Result<()> {
        let voucher_json =
            json!({"id": draft.document.id.0, "objectName": "Voucher", "mapAll": true, "status": OPEN_STATUS});
        self.send(&save_request(voucher_json, Value::Null, Value::Null, None)).await?;
        self.mark_affected(draft.document.reference());
        Ok(())
    }

    pub async fn upload_receipt(&self, name: &str, file: TypedFile) -> Result<UploadedFile> {
        let r#type = file.r#type;
        self.upload(name, file).await.map(UploadedFile).map_err(|error| upload_error(error, r#type))
    }

    async fn upload(&self, name: &str, file: TypedFile) -> Result<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Uploaded {
            filename: String,
            content_hash: Option<String>,
        }
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stem = text::folded(stem).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let (name, sent) = (format!("{stem}.{}", file.r#type.extension()), sha256_hex(&file.content));
        let request =
            Request { upload: Some((name, file)), ..Request::new(Method::POST, "/Voucher/Factory/uploadTempFile") };
        let uploaded: Uploaded = self.send(&request).await?.objects()?;
        if uploaded.content_hash.is_some_and(|received| !received.eq_ignore_ascii_case(&sent)) {
            return Err(unreadable_reply("sevDesk received other bytes than were sent"));
        }
        Ok(uploaded.filename)
    }
}

fn upload_error(mut error: Error, r#type: FileType) -> Error {
    error.message = format!("The receipt could not be uploaded, so no voucher was saved. {error}");
    if r#type == FileType::Xml && error.kind == ErrorKind::Validation {
        error.message += " sevDesk may take no XML file this way. The user can upload it in sevDesk itself.";
        error.remedy = Some(Remedy::EnterVoucherWithoutFile);
    }
    error.with_outcome(Outcome::NotApplied)
}
