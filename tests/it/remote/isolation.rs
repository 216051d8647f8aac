//! Two accounts on one server, whose records even have the same ids.

use serde_json::json;

use crate::support::Setup;
use crate::support::einvoices::UBL;
use crate::support::hosted::{Accounts, Connection, OAuthClient};
use crate::support::json::{list, text};
use crate::support::sample_records::{sample_draft, sample_open_invoice};

#[test]
fn neither_account_can_see_approve_download_or_use_anything_of_the_other() {
    let accounts = Accounts::new(2);
    let setup = Setup::with_oauth(&accounts);
    let restrictions = setup.path(".config/sevdesk-mcp/restrictions.toml");
    std::fs::create_dir_all(restrictions.parent().expect("a folder")).expect("the folder");
    std::fs::write(&restrictions, "[accounts.\"7001\"]\nmax_amount = \"9876.00\"").expect("the file");
    let host = setup.clone().variable("XDG_CONFIG_HOME", setup.path(".config").display()).host();
    let [(mut ann, mut her_browser), (mut bob, mut his_browser)] = [0, 1].map(|place| {
        let mut oauth_client = OAuthClient::register(&host);
        (
            Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(place), &["write", "commit"])),
            oauth_client.browser,
        )
    });

    let [id, same_id] = [0, 1].map(|place| sample_draft(&accounts.all[place]));
    assert_eq!(id, same_id);
    let invoice = sample_open_invoice(&accounts.all[0]);
    let revenue =
        |connection: &mut Connection| connection.call("records_summarize", json!({"of": "revenue"})).ok()["net"].take();
    assert_eq!([revenue(&mut ann), revenue(&mut bob), revenue(&mut ann)], ["100.00", "0.00", "100.00"]);
    let info = bob.call("account_info", json!({"diagnose": true})).ok().to_string();
    assert!(
        info.contains("Firma 7002") && !info.contains("7001") && !info.contains(&setup.path("").display().to_string()),
        "{info}"
    );

    let pending = ann.call("invoice_finalize", json!({"id": id})).with_status("approval_pending");
    let (request, resume) = (her_browser.inbox().remove(0), json!({"reference": pending["reference"]}));
    assert!(his_browser.inbox().is_empty());
    assert_eq!(
        [his_browser.get(&request).status, his_browser.submit(&request, &[("decision", "approve")]).status],
        [404, 404]
    );
    assert_eq!(his_browser.get(&format!("{request}/0/0")).status, 404);
    her_browser.submit(&request, &[("decision", "approve")]);
    bob.call("resume", resume.clone()).error("not_found", "");
    bob.call("invoice_finalize", json!({"id": id})).with_status("approval_pending");
    ann.call("resume", resume).with_status("done");
    assert_eq!([accounts.all[0].writes().len(), accounts.all[1].writes().len()], [1, 0]);
    let outcomes = |connection: &mut Connection| -> Vec<String> {
        list(&connection.call("activity", json!({})).ok()["items"])
            .iter()
            .map(|item| text(&item["outcome"]).to_owned())
            .collect()
    };
    assert_eq!([outcomes(&mut ann), outcomes(&mut bob)], [["done"], ["asked"]]);

    let download = ann.call("document_save", json!({"kind": "invoice", "id": invoice})).ok()["link"].take();
    assert_eq!([his_browser.get(text(&download)).status, her_browser.get(text(&download)).status], [404, 200]);
    let upload_page = ann.call("receipts_list", json!({})).ok()["uploadLink"].take();
    let receipt = || vec![("rechnung.xml".to_owned(), UBL.into())];
    assert_eq!(
        [
            his_browser.upload(text(&upload_page), receipt()).status,
            her_browser.upload(text(&upload_page), receipt()).status
        ],
        [404, 200]
    );
    let upload = ann.call("receipts_list", json!({})).ok()["items"][0]["file"].take();
    let his = bob.call("receipts_list", json!({})).ok();
    assert_eq!(his["total"], 0);
    bob.call("einvoice_parse", json!({"file": upload})).error("not_found", "No upload");
    his_browser.submit(&format!("{}/remove", text(&his["uploadLink"])), &[("id", text(&upload))]);
    ann.call("einvoice_parse", json!({"file": upload})).ok();

    bob.session.clone_from(&ann.session);
    assert_eq!(bob.send("ping", json!({})).status, 404);
}

#[test]
fn a_write_under_one_grant_outdates_the_reports_of_the_accounts_other_grants() {
    let accounts = Accounts::new(1);
    let host = Setup::with_oauth(&accounts).host();
    let mut oauth_client = OAuthClient::register(&host);
    let [mut reader, mut writer] = [&[][..], &["commit"]]
        .map(|tiers| Connection::with_tokens(&host, &oauth_client.tokens(&Accounts::token(0), tiers)));
    assert_eq!(reader.call("records_summarize", json!({"of": "revenue"})).ok()["net"], "0.00");
    let finalize = json!({"id": sample_draft(&accounts.all[0])});
    let pending = writer.call("invoice_finalize", finalize.clone()).with_status("approval_pending");
    let request = oauth_client.browser.inbox().remove(0);
    oauth_client.browser.submit(&request, &[("decision", "approve")]);
    reader.call("resume", json!({"reference": pending["reference"]})).error("forbidden", "");
    writer.call("invoice_finalize", finalize).with_status("done");
    assert_eq!(reader.call("records_summarize", json!({"of": "revenue"})).ok()["net"], "100.00");
}
