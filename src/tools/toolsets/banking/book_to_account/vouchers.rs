//! Turns a bill into its vouchers, and finds those of them that an earlier attempt has made.

use super::bill::Bill;
use super::{refusal, self_made};
use crate::books::voucher::booking::AccountAssigner;
use crate::books::voucher::from_transaction::{PartBooker, VoucherLayout};
use crate::books::voucher::known::KnownVouchers;
use crate::books::voucher::{VoucherAspect, differing_aspects, own_number};
use crate::books::{Company, Document, FullDocument, Money, Status, Transaction};
use crate::error::Result;
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::naming;
use crate::tools::toolsets::documents::receipt::attachment::{ReceiptAccess, ReceiptAttachment};
use crate::tools::toolsets::documents::voucher_checks::duplicates::likely_duplicate;
use crate::tools::toolsets::vouchers::used_accounts;

pub struct NewVouchers {
    /// Each comes with the file to attach. One that an earlier attempt made is open, and has its file already.
    pub vouchers: Vec<(FullDocument, Option<ReceiptAttachment>)>,
    pub known: KnownVouchers,
    /// The supplier's latest finished voucher.
    pub previous: Option<Document>,
    pub likely_duplicate: Option<String>,
}

impl NewVouchers {
    pub async fn of(
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &ReceiptAccess,
        source: &PaymentSource,
        transaction: &Transaction,
        bill: &Bill,
    ) -> Result<Self> {
        let number =
            bill.head.number.clone().unwrap_or_else(|| own_number::of(transaction.id, bill.attachment.is_none()));
        let head = Document { number: Some(number.clone()), has_file: true, ..bill.head.clone() };
        let known = sevdesk.vouchers_like(&head).await?;
        let previous = known.latest_from_same_supplier(&head).cloned();
        let layouts = lay_out(sevdesk, company, &known, previous.clone(), transaction, bill).await?;

        let mut new = Self { vouchers: Vec::new(), known, previous, likely_duplicate: None };
        let mut numbers = (1..).map(|serial| own_number::with_serial(&number, serial));
        for (place, VoucherLayout { r#type, rule, positions }) in layouts.into_iter().enumerate() {
            // A transaction may be booked in several calls, and its own numbers count on through them.
            let is_free = |number: &String| bill.head.number.is_some() || !new.has_paid_voucher_numbered(number);
            let document = Document {
                number: numbers.find(is_free),
                r#type,
                tax_rule: Some(rule),
                sums: positions.iter().map(|position| position.sums).sum(),
                skonto: head.skonto.filter(|_| place == 0),
                ..head.clone()
            };
            let voucher = FullDocument { document, positions, discounts: Vec::new(), units: Vec::new() };
            if let Some(leftover) = new.leftover_like(sevdesk, &voucher).await? {
                new.vouchers.push((leftover, None));
                continue;
            }
            let self_made =
                || self_made::receipt(language, company, source, transaction, &voucher, bill.reason.as_deref());
            let file = bill.attachment.clone().unwrap_or_else(self_made);
            new.vouchers.push((voucher, Some(file)));
        }
        new.likely_duplicate = new.find_duplicate(sevdesk, receipts, transaction, bill).await?;
        Ok(new)
    }

    fn has_paid_voucher_numbered(&self, number: &str) -> bool {
        self.known.all.iter().any(|other| other.status == Status::Paid && other.has_number(Some(number)))
    }

    /// An open voucher that is this one in all that counts.
    async fn leftover_like(&self, sevdesk: &Reader, voucher: &FullDocument) -> Result<Option<FullDocument>> {
        let Some(earlier) = self.known.duplicate_of(&voucher.document).filter(|earlier| earlier.status == Status::Open)
        else {
            return Ok(None);
        };
        let earlier = FullDocument::read(sevdesk, earlier.kind, earlier.id).await?;
        let is_same = differing_aspects(&earlier, voucher).into_iter().all(|aspect| aspect == VoucherAspect::Iban);
        Ok((is_same && earlier.document.status == Status::Open).then_some(earlier))
    }

    async fn find_duplicate(
        &self,
        sevdesk: &Reader,
        receipts: &ReceiptAccess,
        transaction: &Transaction,
        bill: &Bill,
    ) -> Result<Option<String>> {
        let is_used = |other: &Document| self.vouchers.iter().any(|(voucher, _)| voucher.document.id == other.id);
        let is_left_over = |other: &&Document| {
            own_number::transaction_of(other) == Some(transaction.id)
                && other.payable_amount() > Money::ZERO
                && !is_used(other)
        };
        if let Some(other) = self.known.all.iter().find(is_left_over) {
            return Err(refusal::other_leftover(other));
        }
        let same_file = match &bill.attachment {
            Some(attachment) => {
                receipts.voucher_with(sevdesk, &self.known, attachment).await?.filter(|other| !is_used(other))
            }
            None => None,
        };
        let for_one = |voucher: &Document| {
            let unpaid_twin = self.known.unpaid_twin_of(voucher).map(|twin| {
                format!(
                    "The unpaid {} (id {}) has this supplier and amount. If the transaction pays it, use \
                     sevdesk_transaction_book.",
                    naming::for_model(twin),
                    twin.id
                )
            });
            let is_same_part = |other: &&Document| {
                own_number::transaction_of(other) == Some(transaction.id)
                    && (other.status, other.sums.gross) == (Status::Paid, voucher.sums.gross)
            };
            let booked_already = self.known.all.iter().find(is_same_part).map(|other| {
                format!("This amount of the transaction is booked already, on the {}.", naming::for_model(other))
            });
            unpaid_twin.or(booked_already).or_else(|| likely_duplicate(&self.known, voucher, same_file.as_ref()))
        };
        let mut to_create = self.vouchers.iter().filter(|(_, file)| file.is_some());
        Ok(to_create.find_map(|(voucher, _)| for_one(&voucher.document)))
    }
}

async fn lay_out(
    sevdesk: &Reader,
    company: &Company,
    known: &KnownVouchers,
    previous: Option<Document>,
    transaction: &Transaction,
    bill: &Bill,
) -> Result<Vec<VoucherLayout>> {
    let mut parts = Vec::new();
    for (part, like) in &bill.parts {
        let mut part = part.clone();
        part.used = used_accounts::find(sevdesk, company, known, &bill.head.party, *like, &part.account).await?;
        parts.push(part);
    }
    // Every part names its account, so only the head of the previous voucher counts.
    let previous = previous.map(|document| FullDocument {
        document,
        positions: Vec::new(),
        discounts: Vec::new(),
        units: Vec::new(),
    });
    let accounts = sevdesk.booking_accounts().await?;
    let booker = PartBooker {
        assigner: AccountAssigner::of(company, &accounts, previous.as_ref()),
        is_received: transaction.amount > Money::ZERO,
        has_receipt: bill.attachment.is_some(),
    };
    booker.lay_out(&parts).map_err(|refusal| refusal::of_part(refusal, company))
}
