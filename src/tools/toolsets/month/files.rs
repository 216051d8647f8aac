//! Reads the receipt files that may belong to the month and are not in sevDesk yet.

use std::cmp::Reverse;
use std::collections::HashSet;

use futures_util::{StreamExt, stream};
use rust_decimal::Decimal;

use crate::books::month::{Bill, FileContents, ReceiptFile};
use crate::books::reports::Remarks;
use crate::books::{Company, Contact, Day, Document, FileType, Money, Period, Status, Sums};
use crate::copy::CopyReader;
use crate::digest::digest;
use crate::einvoice::{EInvoice, InvoiceLine};
use crate::error::Result;
use crate::files::{ListedFile, ReceiptSource, read_einvoice, read_text};
use crate::language::Language;
use crate::personal::PersonalKind;
use crate::settings::Toolset;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::receipt::warnings::{about_einvoice, supplier_invoice};
use crate::tools::toolsets::receipts::EnteredReceipts;
use crate::tools::toolsets::vouchers::import_einvoice::{refusal_error, stated_head, supplier_of};

/// A bill that is paid in the month may have arrived this long before it.
const DAYS_BEFORE_PERIOD: i32 = 45;
const MAX_FILES: usize = 150;
const FILES_AT_ONCE: usize = 2;
const PAGES_AS_TEXT: usize = 3;

#[derive(Default)]
pub struct MonthFiles {
    pub receipts: Vec<ReceiptFile>,
    /// There is one for each receipt.
    pub places: Vec<FilePlace>,
    pub upload_link: Option<String>,
}

pub struct FilePlace {
    pub path: String,
    pub is_xml: bool,
    /// Why the file cannot be entered, or what is wrong with its e-invoice.
    pub remarks: Vec<String>,
}

struct OpenedFile {
    place: FilePlace,
    name: String,
    sha256: Option<String>,
    invoice: Option<EInvoice>,
    text: Option<String>,
}

impl OpenedFile {
    async fn of(source: &dyn ReceiptSource, listed: ListedFile, may_read_text: bool) -> Self {
        let last_part = listed.path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let place = FilePlace { path: listed.path, is_xml: false, remarks: Vec::new() };
        let mut file = Self { place, name: listed.name.unwrap_or(last_part), sha256: None, invoice: None, text: None };
        if let Err(error) = file.read(source, may_read_text).await {
            file.place.remarks.push(error.message);
        }
        file
    }

    async fn read(&mut self, source: &dyn ReceiptSource, may_read_text: bool) -> Result<()> {
        let receipt = source.open(&self.place.path).await?;
        (self.sha256, self.place.is_xml) = (Some(receipt.sha256), receipt.file.r#type == FileType::Xml);
        self.invoice = read_einvoice(&receipt.file).await?;
        if self.invoice.is_none() && receipt.file.r#type == FileType::Pdf && may_read_text {
            let read = read_text(&receipt.file, 1, PAGES_AS_TEXT).await?;
            // The total may stand on a page that was not read.
            self.text = read.text.filter(|_| read.pages <= PAGES_AS_TEXT);
        }
        Ok(())
    }
}

fn net_of_one(line: &InvoiceLine) -> Option<Money> {
    let count = line.quantity.filter(|count| *count > Decimal::ONE).unwrap_or(Decimal::ONE);
    Some(Money::round(line.net?.decimal() / count))
}

/// Returns the bill with the warnings that entering it would raise.
fn bill_of(invoice: &EInvoice, company: &Company, contacts: &[Contact]) -> Result<(Bill, Vec<String>)> {
    let purchase = supplier_invoice(invoice).to_purchase(company, None).map_err(refusal_error)?;
    let (head, currency) = stated_head(invoice, supplier_of(contacts, &invoice.seller))?;
    let known_iban = contacts.iter().find(|contact| Some(contact.id) == head.party.id).and_then(|it| it.iban.as_ref());
    let warnings = about_einvoice(Language::English, invoice, purchase.cautions, known_iban, currency);
    let sums = purchase.positions.iter().map(|position| Sums::of(position.gross, position.rate, false)).sum();
    let bill = Bill {
        voucher: Document { status: Status::Open, sums, ..head },
        is_in_euros: !currency.is_foreign(),
        rule: purchase.rule,
        positions: purchase.positions,
        lines: invoice.lines.iter().filter_map(|line| line.name.clone().zip(net_of_one(line))).collect(),
        has_warnings: !warnings.is_empty(),
    };
    Ok((bill, warnings))
}

impl MonthFiles {
    pub async fn read(
        context: &Context,
        books: &CopyReader,
        company: &Company,
        period: Period,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let is_on = context.services.settings.toolsets.contains(&Toolset::Vouchers);
        let Some(source) = context.services.receipts().ok().filter(|_| is_on) else {
            remarks
                .add_general_note("No receipts were read: no receipt folder is set, or the vouchers toolset is off.");
            return Ok(Self::default());
        };
        let mut listing = source.list().await?;
        let earliest = period.from.map(|day| day.plus_days(-DAYS_BEFORE_PERIOD));
        listing.files.retain(|file| file.modified.and_then(Day::of).is_none_or(|day| Some(day) >= earliest));
        // A folder that holds later months too must not crowd this one out.
        let distance = |file: &ListedFile| Some(file.modified.and_then(Day::of)?.days_since(period.to?).abs());
        listing.files.sort_by_cached_key(|file| (distance(file), file.path.clone()));
        if listing.files.len() > MAX_FILES {
            listing.gaps.push(format!("Only the {MAX_FILES} files that were saved closest to the period were read."));
            listing.files.truncate(MAX_FILES);
        }
        remarks.notes.append(&mut listing.gaps);

        // The number and the date that a step takes from a text would give away what is withheld.
        let may_read_text = !context.withheld.contains(PersonalKind::Pictures);
        let opening = stream::iter(listing.files).map(|listed| OpenedFile::of(&*source, listed, may_read_text));
        let mut opened: Vec<OpenedFile> = opening.buffered(FILES_AT_ONCE).collect().await;
        // Of a bill that is there twice, the PDF is kept, since people can read it.
        opened.sort_by_cached_key(|file| (Reverse(file.invoice.is_some()), file.place.is_xml, file.place.path.clone()));

        let entered = EnteredReceipts::read(&context.services, books, earliest).await?;
        if entered.has_gaps() {
            remarks.gaps.push("Some vouchers could not be read, so a receipt may be entered already.".to_owned());
        }
        let (mut files, mut seen) = (Self { upload_link: listing.upload_link, ..Self::default() }, HashSet::new());
        for OpenedFile { mut place, name, sha256, invoice, text } in opened {
            let is_entered = |sha256: &String| entered.voucher_of(&name, sha256, invoice.as_ref()).is_some();
            if sha256.as_ref().is_some_and(is_entered) || sha256.is_some_and(|sha256| !seen.insert(sha256)) {
                continue;
            }
            let contents = match invoice.map(|invoice| bill_of(&invoice, company, entered.contacts())) {
                Some(Ok((bill, _))) if !seen.insert(digest(&bill.voucher.bill_identity())) => continue,
                Some(Ok((bill, warnings))) => {
                    place.remarks = warnings;
                    FileContents::Bill(Box::new(bill))
                }
                Some(Err(error)) => {
                    place.remarks.push(error.message);
                    FileContents::Unread
                }
                None => text.map_or(FileContents::Unread, FileContents::Text),
            };
            files.receipts.push(ReceiptFile { name, contents });
            files.places.push(place);
        }
        Ok(files)
    }
}
