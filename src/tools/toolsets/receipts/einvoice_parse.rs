//! `sevdesk_einvoice_parse`: the data of an e-invoice in a receipt folder.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::FileType;
use crate::einvoice::{EInvoice, InvoiceLine};
use crate::error::{Error, Result};
use crate::files::{Receipt, read_einvoice};
use crate::tools::framework::context::Context;
use crate::tools::framework::output::size_in_result;

/// The invoice's lines may take this many bytes, which leaves room in the result for everything else.
const MAX_LINES_BYTES: usize = 28_000;

const SKONTO_IN_PROSE: &str = "`paymentTerms` mentions Skonto in words, which `skonto` does not cover.";

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    file: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ParsedEInvoice {
    file: String,
    seller_name: Option<String>,
    buyer_name: Option<String>,
    #[serde(flatten)]
    invoice: EInvoice,
    line_count: usize,
    left_out: Option<String>,
    note: Option<String>,
}

pub async fn run(context: Context, Args { file }: Args) -> Result<ParsedEInvoice> {
    let Receipt { path, file, .. } = context.services.receipts()?.open(&file).await?;
    let mut invoice = read_einvoice(&file).await?.ok_or_else(|| no_einvoice(file.r#type))?;
    let (line_count, shown) = (invoice.lines.len(), lines_that_fit(&invoice.lines));
    invoice.lines.truncate(shown);
    let mentions_skonto = invoice.payment_terms.as_ref().is_some_and(|terms| terms.to_lowercase().contains("skonto"));
    let notes = [
        (invoice.is_pro_forma(), "It is a pro forma invoice or an offer, which is not booked."),
        (mentions_skonto && invoice.skonto.is_empty(), SKONTO_IN_PROSE),
        (!invoice.attachments.is_empty(), "sevdesk_receipt_read shows each of its `attachments`, by `attachment`."),
    ];
    let note = notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.to_owned());
    let note = note.reduce(|all, next| format!("{all} {next}"));
    Ok(ParsedEInvoice {
        file: path,
        seller_name: invoice.seller.name.take(),
        buyer_name: invoice.buyer.name.take(),
        invoice,
        line_count,
        note,
        left_out: (shown < line_count).then(|| {
            format!("Only the first {shown} of {line_count} lines are shown. Totals and warnings cover them all.")
        }),
    })
}

fn lines_that_fit(lines: &[InvoiceLine]) -> usize {
    let mut bytes = 0;
    let fits = |line: &&InvoiceLine| {
        bytes += size_in_result(line);
        bytes <= MAX_LINES_BYTES
    };
    lines.iter().take_while(fits).count()
}

fn no_einvoice(r#type: FileType) -> Error {
    let what = if r#type == FileType::Pdf { "This PDF holds no invoice XML" } else { "This file is a photo" };
    Error::validation(format!("{what}, so it is not an e-invoice. Look at it with sevdesk_receipt_read."))
}
