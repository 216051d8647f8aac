//! The DATEV export, from its settings to the archive.

use std::io::{Cursor, Read};

use axum::http::Method;
use serde_json::json;
use zip::ZipArchive;

use super::helpers::{HOST, NO_BODY, TOKEN, company_with_history, empty_company, text};
use crate::practice::Company;
use crate::practice::id::CLIENT_ID;

const JANUARY: &str = "startDate=1767222000&endDate=1769900399";
const CSV_JOB: &str = "/Export/createDatevCsvZipExportJob";

/// Returns the path of the archive.
fn export(company: &Company, start: &str) -> String {
    let job = company.post(start, NO_BODY);
    let step = |path: &str| company.get(&format!("{path}?jobId={}", text(&job)))["objects"].take();
    let progress =
        format!("/Progress/getProgress?hash={}", text(&step("/Progress/generateDownloadHash")["progressHash"]));
    for current in [json!(33.33), json!(66.67), json!(100)] {
        assert!(step("/ExportJob/jobDownloadInfo")["link"].is_null());
        assert_eq!(company.get(&progress)["objects"]["current"], current);
    }
    let info = step("/ExportJob/jobDownloadInfo");
    text(&info["link"]).strip_prefix(&format!("http://{HOST}")).expect("our own origin").into()
}

fn download(company: &Company, path: &str) -> ZipArchive<Cursor<Vec<u8>>> {
    ZipArchive::new(Cursor::new(company.raw(Method::GET, path, &[], Vec::new()).1)).expect("an archive")
}

fn read(archive: &mut ZipArchive<Cursor<Vec<u8>>>, name: &str) -> String {
    let mut content = String::new();
    archive.by_name(name).expect(name).read_to_string(&mut content).expect("UTF-8");
    content
}

#[test]
fn a_job_needs_the_advisers_numbers_and_a_post() {
    let company = empty_company();
    let start = format!("{CSV_JOB}?{JANUARY}&scope=EXTCD");
    assert!(company.first("/SevClient")["accountantNumber"].is_null());
    assert_eq!(company.refused(Method::POST, &start, NO_BODY).0, 500);
    let config = json!({ "accountantNumber": 1001, "accountantClientNumber": 2, "accountingYearBegin": 1767222000 });
    company.put(&format!("/SevClient/{CLIENT_ID}/updateExportConfig"), &config);
    assert_eq!(company.first("/SevClient")["accountantNumber"], "1001");
    assert_eq!(company.refused(Method::GET, &start, NO_BODY).0, 500);
    assert_eq!(download(&company, &export(&company, &start)).len(), 1);
}

#[test]
fn the_archive_holds_the_period_and_takes_no_token() {
    let company = company_with_history();
    let before = company.fingerprint();
    let path = export(&company, &format!("{CSV_JOB}?{JANUARY}&scope=EXTCD"));
    assert_eq!(company.raw(Method::GET, &path, &[TOKEN], Vec::new()).0, 400);
    assert_eq!(company.raw(Method::GET, &path.replace(".zip", "0.zip"), &[], Vec::new()).0, 403);
    let csv = read(&mut download(&company, &path), "UEBUNG_Buchungsstapel.csv");
    assert!(csv.starts_with("\u{feff}\"Übungsfirma") && csv.contains("\"-850,00\";\"-161,50\";\"-1011,50\""), "{csv}");
    assert!(csv.lines().skip(2).all(|row| row.contains(".01.2026\";")), "{csv}");
    assert_eq!(company.fingerprint(), before);
}

#[test]
fn the_xml_archive_holds_the_receipts() {
    let company = company_with_history();
    let mut archive =
        download(&company, &export(&company, &format!("/Export/createDatevXmlZipExportJob?{JANUARY}&scope=EX")));
    let voucher = company.first(&format!("/Voucher?{JANUARY}&hasDocument=true&status=1000"));
    let stem = format!("Voucher_{}", text(&voucher["id"]));
    assert!(read(&mut archive, "document.xml").contains(&stem));
    assert!(read(&mut archive, &format!("{stem}.data.xml")).contains(text(&voucher["description"])));
    assert!(read(&mut archive, &format!("{stem}.pdf")).starts_with("%PDF-"));
}

#[test]
fn the_enshrine_switch_locks_what_is_exported() {
    let company = company_with_history();
    let locked = |list: &str| company.first(&format!("/{list}&{JANUARY}"))["enshrined"].is_string();
    let lists = ["Invoice?status=1000", "CheckAccountTransaction?status=400", "Voucher?status=1000&creditDebit=C"];
    assert_eq!(lists.map(locked), [false; 3]);
    company.post(&format!("{CSV_JOB}?{JANUARY}&scope=ETC&enshrineDocuments=true"), NO_BODY);
    assert_eq!(lists.map(locked), [true, true, false]);
}
