//! The plan for all the bookings of one payment: the order of its requests, sending them, and reading them back.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::foreign;
use super::payment::{PlannedPayment, Preparation};
use crate::books::paying::BookingRole;
use crate::books::{Document, DocumentId, DocumentKind, Money, Period, RecordRef, Status, TransactionId};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::guard::{AppliedChange, Unhashed};
use crate::sevdesk::{DocumentQuery, Reader, Writer};
use crate::sync::lock;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;
use crate::tools::toolsets::documents::view::DocumentSummary;

#[derive(Hash)]
pub struct PaymentPlan {
    /// The bookings, in the order in which they are sent.
    pub(super) payments: Vec<PlannedPayment>,
    pub(super) transaction: Option<TransactionId>,
    /// The amount of the transaction that stays unassigned.
    pub(super) left: Money,
    /// Fee vouchers that an earlier attempt made and paid.
    pub(super) paid_fees: Vec<Document>,
    /// The vouchers that exist beforehand. If sevDesk's reply gets lost, they must not be taken for a new one.
    pub(super) existing_ids: Unhashed<Vec<DocumentId>>,
    pub(super) progress: Unhashed<Mutex<Progress>>,
}

#[derive(Default)]
pub(super) struct Progress {
    /// How many steps sevDesk has confirmed.
    confirmed: usize,
    /// The id of each new voucher, with the index of its entry in `payments`.
    created: Vec<(usize, DocumentId)>,
}

/// One request to sevDesk. The number is an index into the plan's `payments`.
#[derive(Clone, Copy, PartialEq)]
pub enum PaymentStep {
    Prepare(usize),
    Book(usize),
    /// Checks that booking the netted fees has raised the amount that the transaction can still pay.
    CheckNetting,
}

impl PaymentPlan {
    /// Returns the requests in order. With fees or new vouchers, all vouchers are made before any money is booked, so
    /// that a refused voucher leaves no payment half done.
    /// Otherwise a draft is finalized just before its own booking.
    pub(super) fn steps(&self) -> Vec<PaymentStep> {
        let mut steps = Vec::new();
        for (index, payment) in self.payments.iter().enumerate() {
            if !payment.is_netted() && index > 0 && self.payments[index - 1].is_netted() {
                steps.push(PaymentStep::CheckNetting);
            }
            if payment.preparation.is_some() {
                steps.push(PaymentStep::Prepare(index));
            }
            steps.push(PaymentStep::Book(index));
        }
        if self.has_fees() || self.payments.iter().any(PlannedPayment::creates_voucher) {
            steps.sort_by_key(|step| !matches!(step, PaymentStep::Prepare(_)));
        }
        steps
    }

    pub(super) fn has_fees(&self) -> bool {
        self.payments.iter().any(|payment| payment.role != BookingRole::Paid)
    }

    pub(super) fn confirmed_steps(&self) -> usize {
        lock(&self.progress.0).confirmed
    }

    /// Returns the document of a booking. A new voucher has its id here once it is created.
    pub(super) fn document(&self, index: usize) -> Document {
        let before = &self.payments[index].document;
        Document { id: self.created_id(index).unwrap_or(before.id), ..before.clone() }
    }

    fn created_id(&self, index: usize) -> Option<DocumentId> {
        lock(&self.progress.0).created.iter().find(|(created_for, _)| *created_for == index).map(|(_, id)| *id)
    }

    pub(super) fn transaction_record(&self) -> Option<RecordRef> {
        self.transaction.map(|id| RecordRef::new("CheckAccountTransaction", id))
    }

    pub async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        // An upload changes nothing, so a refused file stops the step before anything is done.
        let mut files = Vec::new();
        for payment in &self.payments {
            files.push(ReceiptAttachment::upload(payment.file.as_ref(), sevdesk).await?);
        }
        for step in self.steps() {
            match step {
                PaymentStep::Prepare(index) => match &self.payments[index].preparation {
                    Some(Preparation::Create(voucher)) => {
                        let id = sevdesk.create_open_voucher(voucher, files[index].take()).await?;
                        lock(&self.progress.0).created.push((index, id));
                    }
                    Some(Preparation::Finalize(draft)) => sevdesk.finalize_voucher(draft).await?,
                    None => {}
                },
                PaymentStep::Book(index) => {
                    sevdesk.book_payment(&self.document(index), &self.payments[index].booking).await?
                }
                PaymentStep::CheckNetting => self.check_netting(sevdesk).await?,
            }
            lock(&self.progress.0).confirmed += 1;
        }
        Ok(())
    }

    /// Netting is unconfirmed against the real API. If sevDesk took the fee off the payout instead of adding it, the
    /// next booking could leave an invoice half paid.
    async fn check_netting(&self, sevdesk: &Writer) -> Result<()> {
        let Some(id) = self.transaction else { return Ok(()) };
        let to_pay = self.payments.iter().filter(|payment| !payment.is_netted());
        let needed: Money = to_pay.map(|payment| payment.booking.amount).sum();
        let error = match sevdesk.unassigned_amount(id).await {
            Ok(available) if available >= needed => return Ok(()),
            Ok(available) => Error::new(
                ErrorKind::Server,
                format!(
                    "sevDesk booked the fees, but now shows {available} EUR of the transaction as unassigned, not the \
                     {needed} EUR that netting should give. The user should check how the fees were assigned."
                ),
            ),
            Err(error) => {
                let message = format!("The fees were booked, but their effect could not be checked. {error}");
                Error { message, ..error }
            }
        };
        Err(error.with_outcome(Outcome::NotApplied))
    }

    /// Reads the document of a booking as it is now, or `None` for a new voucher that sevDesk does not show. After
    /// a lost reply such a voucher is found by its number.
    async fn read_document(&self, sevdesk: &Reader, index: usize) -> Result<Option<Document>> {
        let payment = &self.payments[index];
        if !payment.creates_voucher() || self.created_id(index).is_some() {
            return sevdesk.document(payment.document.kind, self.document(index).id).await.map(Some);
        }
        let Document { number, day, .. } = payment.document.clone();
        let query = DocumentQuery { number, period: Period { from: day, to: day }, ..DocumentQuery::default() };
        let vouchers = sevdesk.documents(DocumentKind::Voucher, &query).await?.require_complete()?;
        let found = vouchers.into_iter().find(|voucher| !self.existing_ids.0.contains(&voucher.id));
        if let Some(voucher) = &found {
            lock(&self.progress.0).created.push((index, voucher.id));
        }
        Ok(found)
    }

    /// Whether sevDesk shows the result of a step that it did not confirm.
    pub(super) async fn is_step_applied(&self, sevdesk: &Reader, step: PaymentStep) -> Result<bool> {
        Ok(match step {
            PaymentStep::Prepare(index) => {
                self.read_document(sevdesk, index).await?.is_some_and(|now| now.status != Status::Draft)
            }
            PaymentStep::Book(index) => self
                .read_document(sevdesk, index)
                .await?
                .is_some_and(|now| self.payments[index].is_shown_in(&now, false)),
            PaymentStep::CheckNetting => false,
        })
    }

    /// The documents come in the order of the requests, and the vouchers for withheld fees after them.
    pub async fn read_back(&self, sevdesk: &Reader) -> Result<Option<AppliedChange<Vec<DocumentSummary>>>> {
        let steps = self.steps();
        let mut indexes: Vec<usize> = (0..self.payments.len()).collect();
        indexes.sort_by_key(|index| (self.payments[*index].role == BookingRole::Fee, self.payments[*index].request));
        let mut applied = AppliedChange { record: Vec::new(), affected: Vec::new(), warnings: Vec::new() };
        for index in indexes {
            let payment = &self.payments[index];
            let is_confirmed = steps[..self.confirmed_steps()].contains(&PaymentStep::Book(index));
            let now = self.read_document(sevdesk, index).await?;
            let Some(now) = now.filter(|now| payment.is_shown_in(now, is_confirmed)) else { return Ok(None) };
            applied.warnings.extend(payment.warnings(&now).chain(foreign::about_status(payment, &now)));
            applied.affected.push(now.reference());
            applied.record.push(DocumentSummary::of(&now));
        }
        applied.affected.extend(self.transaction_record());
        Ok(Some(applied))
    }

    pub async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        let mut changed = BTreeSet::new();
        for (index, PlannedPayment { document: before, .. }) in self.payments.iter().enumerate() {
            let Some(now) = self.read_document(sevdesk, index).await? else { continue };
            if now.paid != before.paid {
                changed.extend(self.transaction_record());
            }
            if now.paid != before.paid || now.status != before.status {
                changed.insert(now.reference());
            }
        }
        Ok(changed.into_iter().collect())
    }
}
