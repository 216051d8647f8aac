//! `sevdesk_receipts_list`: the files in the receipt folders, and which of them are in sevDesk already.

use std::cmp::Reverse;

use futures_util::{StreamExt, stream};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entered::EnteredReceipts;
use crate::books::{Day, Document, DocumentId, FileType, Money, Status, text};
use crate::einvoice::EInvoice;
use crate::error::Result;
use crate::files::{ListedFile, ReceiptSource, read_einvoice};
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::SingleLine;

const FILES_AT_ONCE: usize = 2;

const MAX_UNOPENED_PAGE_BYTES: usize = 9000;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// In the path
    query: Option<SingleLine>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReceiptList {
    #[serde(flatten)]
    page: Page<ReceiptItem>,
    upload_link: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReceiptItem {
    file: String,
    name: Option<String>,
    bytes: u64,
    modified: Option<Day>,
    r#type: Option<FileType>,
    e_invoice: Option<bool>,
    seller_name: Option<String>,
    number: Option<String>,
    issue_date: Option<Day>,
    gross: Option<Money>,
    currency: Option<String>,
    in_sevdesk: Option<MatchingVoucher>,
    problem: Option<String>,
    /// The SHA-256 of the file and its e-invoice, once it has been opened.
    #[serde(skip)]
    contents: Option<(String, Option<EInvoice>)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MatchingVoucher {
    voucher_id: DocumentId,
    status: Status,
    by: &'static str,
}

pub async fn run(context: Context, args: Args) -> Result<ReceiptList> {
    let folders = context.services.receipts()?;
    let mut listing = folders.list().await?;
    if let Some(query) = context.optional_query(&args.query) {
        listing.files.retain(|file| query.matches(&[file.name.as_deref().or(Some(&file.path))]));
    }
    listing.files.sort_by_key(|file| Reverse(file.modified.and_then(Day::of)));
    // Only the files of one page are opened. The page is kept small, because opening makes each item about four times
    // as large.
    let page =
        args.paging.page_within(MAX_UNOPENED_PAGE_BYTES, listing.files.iter().map(ReceiptItem::unopened), listing.gaps);
    let mut items: Vec<ReceiptItem> =
        stream::iter(page.items).map(|item| item.read_file(&*folders)).buffered(FILES_AT_ONCE).collect().await;

    let earliest = items.iter().filter_map(|item| item.issue_date.or(item.modified)).min();
    let entered = EnteredReceipts::read(&context.services, &context.books(None).await?, earliest).await?;
    for item in &mut items {
        let found = item.find_voucher(&entered);
        item.in_sevdesk =
            found.map(|(voucher, by)| MatchingVoucher { voucher_id: voucher.id, status: voucher.status, by });
    }
    let mut page = Page { items, ..page };
    page.notes.push(
        "A scan is recognised only if sevDesk has the hash of this very file, or its name holds the voucher's number."
            .to_owned(),
    );
    if entered.has_gaps() {
        page.notes.push("Some vouchers could not be read, so a file without `inSevdesk` may be entered.".to_owned());
    }
    if listing.upload_link.is_some() {
        page.notes.push("To add receipts, give the user `uploadLink`, and list again once they are done.".to_owned());
    }
    Ok(ReceiptList { page, upload_link: listing.upload_link })
}

impl ReceiptItem {
    fn unopened(file: &ListedFile) -> Self {
        Self {
            file: file.path.clone(),
            name: file.name.clone(),
            bytes: file.bytes,
            modified: file.modified.and_then(Day::of),
            ..Self::default()
        }
    }

    async fn read_file(mut self, folders: &dyn ReceiptSource) -> Self {
        let receipt = match folders.open(&self.file).await {
            Ok(receipt) => receipt,
            Err(error) => return Self { problem: Some(error.message), ..self },
        };
        let invoice = read_einvoice(&receipt.file).await.unwrap_or_else(|error| {
            self.problem = Some(error.message);
            None
        });
        (self.r#type, self.e_invoice) = (Some(receipt.file.r#type), Some(invoice.is_some()));
        if let Some(invoice) = &invoice {
            let short = |text: &Option<String>| text.as_deref().map(|text| text::one_line(text, 80));
            (self.seller_name, self.number, self.currency) =
                (short(&invoice.seller.name), short(&invoice.number), short(&invoice.currency));
            (self.issue_date, self.gross) = (invoice.issue_date, invoice.gross);
        }
        Self {
            contents: Some((receipt.sha256, invoice.map(|invoice| EInvoice { lines: Vec::new(), ..invoice }))),
            ..self
        }
    }

    fn find_voucher<'a>(&self, entered: &'a EnteredReceipts) -> Option<(&'a Document, &'static str)> {
        let (sha256, invoice) = self.contents.as_ref()?;
        entered.voucher_of(self.name.as_ref().unwrap_or(&self.file), sha256, invoice.as_ref())
    }
}
