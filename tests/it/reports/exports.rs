//! CSV for Excel, and the archive for DATEV.

use std::time::Duration;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::booking_accounts::{number, on_account, paid_voucher};
use super::helpers::{both_empty_companies, complete_report};
use crate::support::dates::today;
use crate::support::json::{amount, merged, text, with};
use crate::support::records::create_invoice;
use crate::support::sample_records::{create_transaction, set_tax_adviser_numbers};
use crate::support::{Fault, RecordedRequest, Server, Setup, Sevdesk};

fn exporting_server(sevdesk: &Sevdesk) -> Server {
    Setup::with_page(sevdesk)
        .with_files_of(sevdesk)
        .set("LANGUAGE", "de")
        .set("TOOLSETS", "all")
        .set("TIMEOUT_MS", 90_000)
        .start()
}

fn saved_content(result: &Value) -> Vec<u8> {
    std::fs::read(text(&result["path"])).expect("the file")
}

fn file_count(sevdesk: &Sevdesk) -> usize {
    std::fs::read_dir(sevdesk.folder.path()).expect("the folder").count()
}

fn last_month() -> Value {
    json!({"period": today().first_of_month().yesterday().expect("a day").strftime("%Y-%m").to_string()})
}

#[test]
fn a_table_is_german_and_keeps_formulas_as_text() {
    let sevdesk = Sevdesk::empty();
    create_transaction(&sevdesk, "-1234.50", " =HYPERLINK(\"x\";\"Müller\")", "\t@SUM(A1)\n+1");
    let export = complete_report(&mut exporting_server(&sevdesk), "csv_export", json!({"of": "transactions"}));
    let content = String::from_utf8(saved_content(&export)).expect("UTF-8");
    let lines: Vec<&str> = content.split("\r\n").collect();
    assert_eq!(
        (lines[0], lines.len()),
        ("\u{feff}Datum;Konto;Name;IBAN;Verwendungszweck;Betrag;Währung;Status;sevDesk-ID", 3)
    );
    assert!(lines[1].starts_with(&today().strftime("%d.%m.%Y;").to_string()), "{content}");
    assert!(lines[1].contains(r#";"'=HYPERLINK(""x"";""Müller"")";;'@SUM(A1) +1;-1234,50;EUR;offen;"#), "{content}");
}

#[test]
fn the_rows_of_a_table_add_up_to_the_report() {
    let sevdesk = Sevdesk::start();
    let server = &mut exporting_server(&sevdesk);
    for of in ["revenue", "expenses"] {
        let (export, summary) = (
            complete_report(server, "csv_export", json!({"of": of})),
            complete_report(server, "records_summarize", json!({"of": of})),
        );
        let content = saved_content(&export);
        let rows = csv::ReaderBuilder::new().delimiter(b';').from_reader(&content[..]).into_records();
        let net: Decimal = rows.map(|row| amount(&json!(row.expect("a row")[6].replace(',', ".")))).sum();
        assert_eq!((net, &export["rows"]), (amount(&summary["net"]), &summary["count"]));
    }
    for of in ["invoices", "credit_notes", "orders", "vouchers"] {
        assert_eq!(
            complete_report(server, "csv_export", json!({"of": of}))["rows"],
            server.call(&format!("{of}_list"), &json!({})).ok()["total"]
        );
    }
}

#[test]
fn a_table_names_the_accounts_and_its_postings_balance() {
    for sevdesk in both_empty_companies() {
        create_invoice(&sevdesk, &json!({}), &[(1000, 19), (500, 7)]);
        paid_voucher(&sevdesk, &on_account(6815, 9, "10.03.2026"), 100, 19, None);
        let server = &mut exporting_server(&sevdesk);
        let mut table = |of| {
            String::from_utf8(saved_content(&complete_report(server, "csv_export", json!({"of": of})))).expect("UTF-8")
        };
        let (expenses, office) = (table("expenses"), number(&sevdesk, 6815));
        assert!(expenses.contains(";sevDesk-ID;Konto;Kontobezeichnung\r\n"), "{expenses}");
        assert!(expenses.ends_with(&format!(";{office};Bürobedarf\r\n")), "{expenses}");
        assert!(table("revenue").contains("400;Erlöse 7 % USt (abgeleitet) | Erlöse 19 % USt (abgeleitet)"));

        let postings = table("postings");
        assert!(postings.contains(&format!("\r\n10.03.2026;{office};Bürobedarf;100,00;;")), "{postings}");
        let column = |place: usize| -> Decimal {
            let cells = postings.lines().skip(1).filter_map(|line| line.split(';').nth(place));
            cells.filter_map(|cell| cell.replace(',', ".").parse::<Decimal>().ok()).sum()
        };
        assert_eq!([column(3), column(4)], [Decimal::from(1844); 2]);
    }
}

#[test]
fn a_datev_export_locks_nothing_and_its_download_gets_no_token() {
    let sevdesk = Sevdesk::start();
    let (before, mut server) = (sevdesk.company.fingerprint(), exporting_server(&sevdesk));
    let entries = [json!({}), json!({"includeImages": true}), json!({"format": "xml"})].map(|more| {
        let done = server.call("datev_export", &merged(last_month(), &more)).with_status("done");
        assert!(!done.to_string().contains("export-storage"));
        zip::ZipArchive::new(std::io::Cursor::new(saved_content(&done["record"]))).expect("an archive").len()
    });
    assert!(entries[0] > 0 && entries[1] > entries[0] && entries[2] > 1, "{entries:?}");
    assert_eq!(sevdesk.company.fingerprint(), before);
    let downloads: Vec<RecordedRequest> =
        sevdesk.requests().into_iter().filter(|request| request.path.starts_with("/export-storage")).collect();
    assert!(downloads.len() == 3 && downloads.iter().all(|request| request.token.is_empty()));
    server
        .call("datev_export", &with(last_month(), "enshrineDocuments", true))
        .error("validation", "Unknown parameter");
    assert!(server.call("api_get", &json!({"path": "/ExportJob/jobDownloadInfo", "query": {"jobId": "1"}})).is_error);
}

#[test]
fn without_the_advisers_numbers_the_user_gets_directions() {
    let sevdesk = Sevdesk::empty();
    exporting_server(&sevdesk).call("datev_export", &last_month()).error("validation", "Beraternummer");
    assert!(sevdesk.writes().is_empty());
}

#[test]
fn a_link_or_redirect_to_another_host_is_not_followed() {
    let (sevdesk, elsewhere) = (Sevdesk::empty(), Sevdesk::empty());
    set_tax_adviser_numbers(&sevdesk);
    let mut server = exporting_server(&sevdesk);
    let link = elsewhere.url.clone();
    sevdesk.once(
        |request| request.path.ends_with("jobDownloadInfo"),
        Fault::rewrite(move |reply| reply["objects"]["link"] = json!(link)),
    );
    server.call("datev_export", &last_month()).error("forbidden", "not followed");
    let redirect = Fault::Reply { status: 302, headers: vec![("Location", elsewhere.url.clone())], body: Vec::new() };
    sevdesk.once(|request| request.path.starts_with("/export-storage"), redirect);
    server.call("datev_export", &last_month()).error("network", "download failed");
    assert!(elsewhere.requests().is_empty() && file_count(&sevdesk) == 0);
}

#[test]
fn a_failed_export_saves_nothing_and_a_broken_download_can_be_fetched_later() {
    let sevdesk = Sevdesk::empty();
    set_tax_adviser_numbers(&sevdesk);
    let mut server = exporting_server(&sevdesk);
    sevdesk.once(RecordedRequest::is_write, Fault::Drop);
    assert_eq!(server.call("datev_export", &last_month()).error("network", "")["error"]["outcome"], "not_applied");
    sevdesk.once(
        |request| request.path.ends_with("getProgress"),
        Fault::rewrite(|reply| reply["objects"]["failure"] = json!(true)),
    );
    server.call("datev_export", &last_month()).error("validation", "could not make the export");
    sevdesk.once(|request| request.path.starts_with("/export-storage"), Fault::reply(200, "<html>"));
    let broken = server.call("datev_export", &last_month()).error("output_invalid", "jobId");
    assert_eq!((file_count(&sevdesk), sevdesk.writes().len()), (0, 3));

    let job = text(&broken["error"]["message"]).trim_end_matches('.').rsplit(' ').next();
    let fetched = server.call("datev_export", &with(last_month(), "jobId", job)).with_status("done");
    assert!(text(&fetched["record"]["path"]).contains("DATEV-job-"));
    assert_eq!((file_count(&sevdesk), sevdesk.writes().len()), (1, 3));
}

#[test]
fn an_export_that_outlasts_its_call_is_fetched_by_the_next() {
    let sevdesk = Sevdesk::empty();
    set_tax_adviser_numbers(&sevdesk);
    sevdesk.once(|request| request.path.ends_with("getProgress"), Fault::Delay(Duration::from_secs(44)));
    let mut server = exporting_server(&sevdesk);
    server.call("datev_export", &last_month()).with_status("running");
    server.call("datev_export", &last_month()).with_status("done");
    assert_eq!((file_count(&sevdesk), sevdesk.writes().len()), (1, 1));
}
