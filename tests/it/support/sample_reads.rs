//! Valid calls for each read tool, for the tests that cover the whole catalogue.

use serde_json::{Value, json};

use super::Sevdesk;
use super::einvoices::UBL;
use super::pdf::Pdf;
use super::rows::{contact_id, first_row};

/// The company must have its full history.
pub fn sample_reads(sevdesk: &Sevdesk, tool: &str) -> Vec<Value> {
    let of = |target: &str| json!({"id": first_row(sevdesk, target, |_| true)["id"]});
    match tool {
        "account_info" | "activity" | "contacts_search" | "invoices_list" | "credit_notes_list" | "orders_list"
        | "vouchers_list" | "bank_accounts_list" | "transactions_list" | "parts_list" | "receivables_aging" => {
            vec![json!({})]
        }
        // `connect` only opens a page and needs a keychain, so its own tests count its requests.
        "connect" => Vec::new(),
        "search" => vec![json!({"query": "Müller"})],
        "reference_lookup" => vec![json!({"kind": "booking_accounts"})],
        "contact_get" => vec![json!({"id": contact_id(sevdesk, "Müller")})],
        // Drafts matter most, because some of sevDesk's GETs finalize them.
        "invoice_get" => vec![of("/Invoice?status=100"), of("/Invoice?status=200"), of("/Invoice?invoiceType=MA")],
        "order_get" => vec![of("/Order?status=100"), of("/Order?status=1000")],
        "voucher_get" => vec![of("/Voucher?status=50"), of("/Voucher?status=100")],
        "credit_note_get" => vec![of("/CreditNote")],
        "transaction_get" => vec![of("/CheckAccountTransaction?status=400")],
        "document_preview" | "document_save" => {
            vec![json!({"kind": "invoice", "id": of("/Invoice?status=100")["id"]})]
        }
        "invoice_einvoice_preflight" => vec![of("/Invoice?status=100")],
        "api_get" => vec![json!({"path": "/Invoice"})],
        "receipts_list"
        | "reconcile_suggest"
        | "month_plan"
        | "payables_aging"
        | "overview"
        | "cash_position"
        | "small_business_check"
        | "books_check" => vec![json!({})],
        "records_summarize" | "csv_export" => {
            let by_tag = json!({"of": "expenses", "costCentre": "Vertrieb", "groupBy": "tag"});
            let plain = ["revenue", "expenses", "transactions"].map(|of| json!({"of": of}));
            plain.into_iter().chain((tool == "records_summarize").then_some(by_tag)).collect()
        }
        "changed_since" => vec![json!({"since": "2020-01-01"})],
        "vat_summary" => {
            ["accrual", "cash"].map(|basis| json!({"from": "2020-01-01", "to": "2100-01-01", "basis": basis})).into()
        }
        "profit_and_loss" | "postings_list" => vec![
            json!({"from": "2020-01-01", "to": "2100-01-01"}),
            json!({"from": "2020-01-01", "to": "2100-01-01", "tag": "Herbstmesse"}),
        ],
        "einvoice_parse" => vec![json!({"file": sevdesk.put_file("rechnung.xml", UBL)})],
        "receipt_read" => vec![json!({"file": sevdesk.put_file("scan.pdf", Pdf::plain().bytes())})],
        "report_open" => {
            let by_payee = json!({"of": "transactions", "groupBy": "contact"});
            vec![
                json!({"tool": "receivables_aging"}),
                json!({"tool": "records_summarize", "arguments": by_payee, "save": true}),
            ]
        }
        "part_get" => vec![of("/Part")],
        _ => panic!("add sample arguments for the read tool {tool}"),
    }
}
