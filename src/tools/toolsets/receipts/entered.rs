//! Finds the voucher under which a receipt file is in sevDesk already.

use std::collections::HashMap;

use crate::books::voucher::known::KnownVouchers;
use crate::books::{Contact, Day, Document, DocumentId, RecordRef};
use crate::copy::CopyReader;
use crate::einvoice::EInvoice;
use crate::error::Result;
use crate::tools::framework::services::Services;
use crate::tools::toolsets::vouchers::import_einvoice::supplier_of;

pub struct EnteredReceipts {
    known: KnownVouchers,
    contacts: Vec<Contact>,
    /// The records that we attached files to, by the hashes of those files.
    attachments: HashMap<String, RecordRef>,
}

impl EnteredReceipts {
    /// `earliest` is the day of the oldest receipt that will be looked up.
    pub async fn read(services: &Services, books: &CopyReader, earliest: Option<Day>) -> Result<Self> {
        let (known, contacts) =
            tokio::try_join!(books.vouchers_around(earliest), books.contacts(|contact| Some(contact.clone())))?;
        let attachments = services.guard.recent_attachments(books.sevdesk().cached_company().await?.id)?;
        Ok(Self { known, contacts: contacts.rows, attachments })
    }

    /// Whether some vouchers could not be read, so that a file may be entered although none is found.
    pub fn has_gaps(&self) -> bool {
        self.known.has_gaps
    }

    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Returns the voucher, and what it was recognised by.
    pub fn voucher_of(
        &self,
        path: &str,
        sha256: &str,
        invoice: Option<&EInvoice>,
    ) -> Option<(&Document, &'static str)> {
        let attached_by_us = || self.known.with_id(DocumentId(self.attachments.get(sha256)?.id.parse().ok()?));
        if let Some(voucher) = self.known.with_file(sha256).or_else(attached_by_us) {
            return Some((voucher, "same file"));
        }
        if let Some(invoice) = invoice {
            let supplier = supplier_of(&self.contacts, &invoice.seller);
            let voucher = self.known.with_supplier_and_number(&supplier, invoice.number.as_deref());
            return voucher.map(|voucher| (voucher, "supplier and number"));
        }
        let name = path.rsplit(['/', '\\']).next()?;
        self.known.with_number_in_file_name(name).map(|voucher| (voucher, "number in the file's name"))
    }
}
