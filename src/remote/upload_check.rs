//! Checks an account's uploads for the upload page.

use super::file_store::StoredFile;
use super::findings::{Content, Entry};
use crate::books::{Day, TypedFile, text};
use crate::sync::lock;
use crate::tools::{EnteredReceipts, Toolbox};

/// Each file is opened once. The vouchers are looked at every time, since one may have been made or deleted.
pub async fn check_uploads(toolbox: Toolbox, files: Vec<StoredFile>) {
    let mut opened = Vec::new();
    for file in files {
        if let Some(content) = content_of(&file).await {
            opened.push((file, content));
        }
    }
    let day_of = |(file, content): &(StoredFile, Content)| {
        content.invoice().and_then(|invoice| invoice.issue_date).or(Day::of(file.stored))
    };
    let Some(earliest) = opened.iter().filter_map(day_of).min() else { return };
    let entered = toolbox.entered_receipts(earliest).await.ok();
    for (file, content) in opened {
        lock(&file.findings).entry = entered.as_ref().and_then(|entered| entry_of(entered, &file, &content));
    }
}

async fn content_of(file: &StoredFile) -> Option<Content> {
    if let Some(known) = lock(&file.findings).content.clone() {
        return Some(known);
    }
    let content = Content::of(TypedFile::from_content(file.content.to_vec())?).await;
    lock(&file.findings).content.clone_from(&content);
    content
}

fn entry_of(entered: &EnteredReceipts, file: &StoredFile, content: &Content) -> Option<Entry> {
    match entered.voucher_of(&file.name, &file.transfer.sha256, content.invoice()) {
        Some((voucher, _)) => Some(Entry::AsVoucher(
            voucher.number.as_deref().map_or_else(|| voucher.id.to_string(), |number| text::one_line(number, 60)),
        )),
        None => (!entered.has_gaps()).then_some(Entry::NotFound),
    }
}
