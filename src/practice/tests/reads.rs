//! Lists, filters and paging are as awkward as the real ones.

use std::collections::BTreeSet;

use axum::http::Method;
use jiff::civil::date;
use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::helpers::{TODAY, company_with_history, empty_company, options, path_of, text};
use crate::practice::moment::Moment;
use crate::practice::{Company, Options};

fn ids_in_pages(company: &Company, model: &str, size: usize) -> Vec<String> {
    let total = company.count(&format!("/{model}?"));
    let pages =
        (0..total).step_by(size).flat_map(|offset| company.rows(&format!("/{model}?limit={size}&offset={offset}")));
    pages.map(|row| text(&row["id"]).to_owned()).collect()
}

#[test]
fn paging_loses_and_repeats_tied_rows_the_same_way_every_time() {
    let company = company_with_history();
    let before = company.fingerprint();
    for model in ["Voucher", "Invoice"] {
        let ids = ids_in_pages(&company, model, 5);
        assert_eq!(ids.len(), company.rows(&format!("/{model}?limit=1000")).len());
        assert!(ids.iter().collect::<BTreeSet<_>>().len() < ids.len(), "{model}");
        assert_eq!(ids, ids_in_pages(&company, model, 5));
    }
    let stable = ids_in_pages(&company, "CheckAccountTransaction", 5);
    assert_eq!(stable.iter().collect::<BTreeSet<_>>().len(), stable.len());
    assert_eq!(company.fingerprint(), before);
}

#[test]
fn lists_stop_at_a_hundred_rows_and_never_pass_a_thousand() {
    let company = Company::new(&Options { documents: Some(2000), ..options(TODAY) });
    assert_eq!(company.rows("/Invoice").len(), 100);
    assert_eq!(company.rows("/Invoice?limit=5000").len(), 1000);
    assert!(company.rows("/ReceiptGuidance/forAllAccounts?limit=1&offset=900").len() > 20);
}

#[test]
fn some_filters_are_ignored() {
    let company = company_with_history();
    for (model, filter) in [
        ("Invoice", "notdelinquent=true"),
        ("Invoice", "contact[id]=1"),
        ("Invoice", "startDate=01.03.2026"),
        ("CreditNote", "delinquent=true"),
        ("Voucher", "commentLike=x"),
        ("CheckAccountTransaction", "isBooked=false"),
        ("CheckAccountTransaction", "updateAfter=1900000000"),
    ] {
        assert_eq!(company.count(&format!("/{model}?{filter}")), company.count(&format!("/{model}?")), "{filter}");
    }
}

#[test]
fn some_filters_surprise() {
    let company = company_with_history();
    let any = |path: &str, key: &str, value: &str| {
        company.rows(&format!("{path}&limit=1000")).iter().any(|row| row[key] == value)
    };
    assert!(any("/Invoice?delinquent=true", "status", "1000"));
    assert!(!any("/Invoice?", "invoiceType", "MA") && !any("/Invoice?showMa=all", "invoiceType", "RE"));
    assert!(any("/Voucher?", "voucherType", "RV") && !any("/Voucher?noRv=true", "voucherType", "RV"));
    assert!(!any("/Contact?", "surename", "Max") && any("/Contact?depth=1", "surename", "Max"));
    assert!(any("/Contact?name=M%C3%9CLLER+%26", "name", "Müller & Söhne GmbH"));
    assert!(text(&company.first("/CheckAccountTransaction?onlyCredit=true")["amount"]).starts_with('-'));
    assert_eq!(company.count("/Invoice?endDate=1900000000000"), 0);
    assert_eq!(company.count("/Invoice?invoiceNumber=re-1001"), 1);
    let wrong_case = "/CreditNotePos?creditNote[id]=1&creditNote[objectName]=creditNote";
    assert_eq!(company.refused(Method::GET, wrong_case, &Value::Null).0, 500);
}

#[test]
fn date_filters_differ_by_list() {
    let company = company_with_history();
    let first = Moment::midnight(date(2026, 3, 1)).seconds();
    assert_eq!(company.count(&format!("/Invoice?startDate={first}&endDate={first}")), 3);
    assert_eq!(company.count(&format!("/Voucher?startDate={first}&endDate={first}")), 0);
    assert_eq!(company.count(&format!("/Voucher?startDate={first}&endDate={}", first + 1)), 4);
    let entered_in_march = company.rows(&format!("/CheckAccountTransaction?startDate={first}"));
    assert!(entered_in_march.iter().any(|row| text(&row["valueDate"]).starts_with("2026-02-28")));
}

#[test]
fn positions_are_found_by_parent_and_by_id() {
    let company = company_with_history();
    let any = company.first("/InvoicePos?offset=7");
    assert_eq!(company.first(&format!("/InvoicePos/{}", text(&any["id"]))), any);
    let parent = text(&any["invoice"]["id"]);
    let siblings = company.rows(&format!("/InvoicePos?invoice[id]={parent}&invoice[objectName]=Invoice"));
    assert!(siblings.contains(&any) && siblings.iter().all(|row| row["invoice"] == any["invoice"]));
}

#[tokio::test]
async fn the_server_wants_a_token_of_32_hex_characters() {
    let base = empty_company().listen(0).await.expect("a free port");
    let address = base.trim_start_matches("http://").trim_end_matches("/api/v1");
    let token = "0123456789abcdef0123456789ABCDEF";
    for (token, path, status, content) in [
        (token, "Tools/bookkeepingSystemVersion", 200, r#"{"objects":{"version":"2.0"}}"#),
        (token, "Nothing", 400, "exceptionUUID"),
        (&token[1..], "SevUser", 401, "exceptionUUID"),
        (&format!("Bearer {token}"), "SevUser", 401, "exceptionUUID"),
    ] {
        let mut stream = tokio::net::TcpStream::connect(address).await.expect("a connection");
        let request = format!("GET /api/v1/{path} HTTP/1.0\r\nAuthorization: {token}\r\n\r\n");
        stream.write_all(request.as_bytes()).await.expect("sent");
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.expect("a reply");
        assert!(reply.starts_with(&format!("HTTP/1.0 {status}")) && reply.contains(content), "{reply}");
    }
}

#[test]
fn a_tag_filters_the_documents_that_carry_it() {
    let company = company_with_history();
    let tag = company.first("/Tag?name=lastschrift")["id"].take();
    let relations = company.rows(&format!("/TagRelation?tag[id]={}&tag[objectName]=Tag", text(&tag)));
    let tagged = company.rows(&format!("/Invoice?tags[0][id]={}&tags[0][objectName]=Tag", text(&tag)));
    let related: BTreeSet<_> = relations.iter().map(|relation| path_of(&relation["object"])).collect();
    assert_eq!((related.len(), related), (19, tagged.iter().map(path_of).collect()));
}
