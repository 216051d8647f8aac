//! The steps of a DATEV export, and the storage host that hands out its archive.

use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::body::{self, Fields};
use super::query::Query;
use super::reply::Reply;
use super::request::{Request, wrong_method};
use crate::practice::database::Database;
use crate::practice::database::export::{ExportConfig, Job, Selection};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::CLIENT_ID;
use crate::practice::moment::{Moment, days_after};
use crate::practice::print::datev::{self, ArchiveContents};
use crate::practice::wire::number;

/// This path stands in for sevDesk's storage host, so it lies outside the API.
pub const STORAGE_PATH: &str = "/export-storage/";
const CSV_JOB: &str = "createDatevCsvZipExportJob";
const XML_JOB: &str = "createDatevXmlZipExportJob";

/// Returns `None` for a route that has nothing to do with exports.
pub fn answer(database: &mut Database, request: &Request, path: &[&str], query: &Query) -> Result<Option<Reply>> {
    let objects = match (request.method.as_str(), path) {
        ("PUT", ["SevClient", id, "updateExportConfig"]) => {
            configure(database, id, Fields(&body::parse(request.body)?))?
        }
        ("POST", ["Export", action @ (CSV_JOB | XML_JOB)]) => start(database, *action == CSV_JOB, query)?.into(),
        (_, ["Export", action @ (CSV_JOB | XML_JOB)]) => return Err(wrong_method(request.method, action)),
        ("GET", ["Progress", "generateDownloadHash"]) => {
            json!({ "progressHash": job(database, query)?.1.progress_hash })
        }
        ("GET", ["Progress", "getProgress"]) => progress(database, query)?,
        ("GET", ["ExportJob", "jobDownloadInfo"]) => {
            let (id, job) = job(database, query)?;
            let link = job.is_done().then(|| format!("http://{}{STORAGE_PATH}{}.zip", request.host, job.secret));
            json!({ "jobId": id, "linkExpireDate": job.expires.iso(), "link": link, "filename": job.filename })
        }
        _ => return Ok(None),
    };
    Ok(Some(Reply::objects(objects)))
}

fn configure(database: &mut Database, client: &str, body: Fields) -> Result<Value> {
    if client.parse() != Ok(CLIENT_ID) {
        return Err(Refusal::not_found("SevClient", client));
    }
    database.export_config = Some(ExportConfig {
        accountant_number: body.require("accountantNumber", Fields::id)?,
        client_number: body.require("accountantClientNumber", Fields::id)?,
        year_begin: body.require("accountingYearBegin", Fields::moment)?,
    });
    Ok(Value::Null)
}

fn start(database: &mut Database, csv: bool, query: &Query) -> Result<String> {
    let config =
        database.export_config.ok_or_else(|| Refusal::new(500, "Call to a member function format() on null"))?;
    let selection = selection(query)?;
    let contents = ArchiveContents {
        csv,
        xml: !csv && !query.is_off("includeDocumentXml"),
        images: !csv || query.flag("includeDocumentImages"),
    };
    let archive =
        datev::archive(database, &selection, &contents).map_err(|error| Refusal::new(500, error.to_string()))?;
    let digits = random_hex::<15>()?;
    let id = format!("{}-{}-4{}-8{}-{}", &digits[..8], &digits[8..12], &digits[12..15], &digits[15..18], &digits[18..]);
    let [from, to] = [selection.period.start(), selection.period.end()].map(|end| end.day().strftime("%Y%m%d"));
    let job = Job {
        progress_hash: format!("{}_{id}", random_hex::<20>()?),
        secret: random_hex::<32>()?,
        filename: format!(
            "BITTE-ENTPACKEN_{}_{}_{}_{from}_bis_{to}.zip",
            if csv { "Buchungsstapel" } else { "Belege" },
            config.accountant_number,
            config.client_number
        ),
        archive: archive.into(),
        expires: Moment::noon(days_after(database.now().day(), 7)),
        polls: 0,
    };
    if query.flag("enshrineDocuments") {
        database.clock.tick();
        database.enshrine_selection(&selection)?;
    }
    database.export_jobs.0.insert(id.clone(), job);
    Ok(id)
}

fn selection(query: &Query) -> Result<Selection> {
    let required = |key: &str| Refusal::new(400, format!("A valid {key} is required"));
    let bound = |key| query.text(key).and_then(Moment::parse).ok_or_else(|| required(key));
    let scope = query.text("scope").filter(|scope| scope.chars().all(|letter| "EXTCD".contains(letter)));
    Ok(Selection {
        period: bound("startDate")?..=bound("endDate")?,
        scope: scope.ok_or_else(|| required("scope"))?.into(),
        by_pay_date: query.flag("exportByPaydate"),
        with_enshrined: !query.is_off("includeEnshrined"),
    })
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|error| Refusal::new(500, error.to_string()))?;
    Ok(hex::encode(bytes))
}

fn job<'a>(database: &'a Database, query: &Query) -> Result<(&'a String, &'a Job)> {
    let id = query.text("jobId").unwrap_or_default();
    database.export_jobs.0.get_key_value(id).ok_or_else(|| Refusal::not_found("ExportJob", id))
}

fn progress(database: &mut Database, query: &Query) -> Result<Value> {
    let hash = query.text("hash").unwrap_or_default();
    let job = database.export_jobs.0.values_mut().find(|job| job.progress_hash == hash);
    let percent = number(job.ok_or_else(|| Refusal::not_found("Progress", hash))?.poll());
    Ok(json!({ "percent": percent, "current": percent, "errors": [], "total": 100, "failure": false }))
}

/// Like Amazon's storage, this refuses a signed link that comes with credentials of another kind.
pub fn download(database: &Database, name: &str, headers: &HeaderMap) -> Response {
    let refuse = |status: StatusCode, code: &str, message: &str| {
        let body = format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>");
        (status, [(CONTENT_TYPE, "application/xml")], body).into_response()
    };
    if headers.contains_key(AUTHORIZATION) {
        return refuse(StatusCode::BAD_REQUEST, "InvalidArgument", "Only one auth mechanism allowed");
    }
    match database.export_jobs.0.values().find(|job| name.strip_suffix(".zip") == Some(&job.secret)) {
        Some(job) => ([(CONTENT_TYPE, "application/zip")], job.archive.to_vec()).into_response(),
        None => refuse(StatusCode::FORBIDDEN, "AccessDenied", "Access Denied"),
    }
}
