//! All the bookings of one payment: preparing them, sending them in order, and reading them back.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::payment::{PlannedPayment, Preparation};
use super::{PaymentSource, fee, preview, refusal};
use crate::books::paying::fee::{could_be_entered_for, is_made_for, voucher_for};
use crate::books::paying::{self, BookingRole, EarlierFee, PaymentRequest, PlannedBooking};
use crate::books::{Document, DocumentId, Money, RecordRef, Status, TransactionId};
use crate::digest::digest;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::guard::{AppliedChange, Footprint, PreparedChange, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{PaymentBooking, Reader, Writer};
use crate::sync::lock;
use crate::tools::toolsets::documents::{DocumentSummary, describe};
use crate::tools::toolsets::vouchers;

#[derive(Hash)]
pub struct PaymentPlan {
    /// In the order in which they are booked.
    pub(super) payments: Vec<PlannedPayment>,
    pub(super) transaction: Option<TransactionId>,
    /// What stays unassigned of the transaction.
    pub(super) left: Money,
    /// Fee vouchers that an earlier attempt made and paid.
    pub(super) paid_fees: Vec<Document>,
    progress: Unhashed<Mutex<Progress>>,
}

#[derive(Default)]
struct Progress {
    /// How many steps sevDesk has confirmed.
    confirmed: usize,
    /// The ids of the new fee vouchers, each with the place of its payment.
    created: Vec<(usize, DocumentId)>,
}

/// One request to sevDesk. The number is a place in the list of payments.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PaymentStep {
    Prepare(usize),
    Book(usize),
    /// Reads whether the netted fees have added to what the transaction can pay.
    CheckNetting,
}

impl PaymentPlan {
    /// `locate` says in an error which request it is about.
    pub async fn prepare(
        sevdesk: &Reader,
        language: Language,
        source: &PaymentSource,
        mut requests: Vec<PaymentRequest>,
        locate: fn(usize, Error) -> Error,
    ) -> Result<PreparedChange<Self>> {
        let mut vouchers = Vec::new();
        for request in requests.iter_mut().filter(|request| request.has_withheld_fee()) {
            let around = fee::vouchers_around(sevdesk, &request.document, source.day).await?;
            request.earlier_fee =
                around.iter().find(|voucher| is_made_for(voucher, &request.document)).map(|voucher| EarlierFee {
                    voucher: voucher.clone(),
                    is_assigned_to_transaction: source.has_paid(voucher),
                });
            vouchers.extend(around);
        }
        let allocation = paying::allocate(source.funds, &requests)
            .map_err(|(place, problem)| locate(place, refusal::allocation(&requests[place], problem)))?;
        let mut payments = Vec::new();
        for share in allocation.bookings {
            let payment = payment(sevdesk, source, &requests[share.request_index], share).await;
            payments.push(payment.map_err(|error| locate(share.request_index, error))?);
        }
        let earlier_fees = requests.into_iter().filter_map(|request| request.earlier_fee).map(|fee| fee.voucher);
        let plan = Self {
            payments,
            transaction: source.transaction.as_ref().map(|transaction| transaction.id),
            left: allocation.left,
            paid_fees: earlier_fees.filter(|voucher| voucher.status == Status::Paid).collect(),
            progress: Unhashed(Mutex::default()),
        };
        // An earlier step of the same batch may pay that voucher, which must not outdate this one.
        let footprint = Footprint { unhashed_warning: plan.about_entered_fee(language, &vouchers), ..plan.footprint() };
        Ok(PreparedChange { preview: preview::of(sevdesk, language, &plan, source).await?, footprint, plan })
    }

    /// Names an unpaid voucher that somebody may have entered for a fee that would get a new one.
    fn about_entered_fee(&self, language: Language, vouchers: &[Document]) -> Option<String> {
        let is_booked_here = |voucher: &Document| self.payments.iter().any(|own| own.document.key() == voucher.key());
        let is_for_a_new_fee = |voucher: &Document| {
            let mut new_fees = self.payments.iter().filter(|payment| payment.is_new());
            new_fees.any(|PlannedPayment { booking, .. }| could_be_entered_for(voucher, booking.amount, booking.day))
        };
        let voucher = vouchers.iter().find(|voucher| is_for_a_new_fee(voucher) && !is_booked_here(voucher))?;
        let (name, id) = (describe::name(language, voucher), voucher.id);
        Some(say!(
            language,
            "The unpaid {name} (id {id}) has the amount of the fee. If it is for this fee, have that one booked \
             instead, or the fee counts twice.",
            "{name} (ID {id}) ist unbezahlt und hat den Betrag der Gebühr. Gehört er zu dieser Gebühr, lassen Sie \
             stattdessen ihn buchen, sonst zählt sie doppelt."
        ))
    }

    /// The same for the same payments, whichever tool books them, and whether or not their fee vouchers exist yet.
    fn footprint(&self) -> Footprint {
        let effect = |PlannedPayment { document, booking, .. }: &PlannedPayment| {
            digest(&(document.reference(), booking.amount, booking.day, booking.account, booking.transaction))
        };
        let with_role = |role| self.payments.iter().filter(move |payment| payment.role == role);
        let existing = self.payments.iter().filter(|payment| !payment.is_new());
        let paid: Money = with_role(BookingRole::Paid).map(|payment| payment.booking.amount).sum();
        let does_work_of = if self.payments.iter().any(PlannedPayment::is_new) {
            fee::TOOLS_FOR_A_FEE_VOUCHER.to_vec()
        } else {
            Vec::from_iter(with_role(BookingRole::Fee).next().map(|_| fee::PAYS))
        };
        Footprint {
            records: existing.map(|payment| payment.document.reference()).chain(self.transaction_record()).collect(),
            effect_hash: Some(with_role(BookingRole::Paid).map(effect).collect()),
            amount: self.payments.iter().map(PlannedPayment::binding_amount).chain([paid]).max(),
            days: self.payments.iter().flat_map(PlannedPayment::days).collect(),
            finalizes: self.payments.iter().any(|payment| payment.preparation.is_some()),
            does_work_of,
            ..Footprint::default()
        }
    }

    /// With fees, all vouchers are made before any money is booked, so that a refused voucher leaves no payment
    /// half done. Otherwise a draft is finalized only when its turn has come.
    pub(super) fn steps(&self) -> Vec<PaymentStep> {
        let mut steps = Vec::new();
        for (place, payment) in self.payments.iter().enumerate() {
            if !payment.is_netted() && place > 0 && self.payments[place - 1].is_netted() {
                steps.push(PaymentStep::CheckNetting);
            }
            if payment.preparation.is_some() {
                steps.push(PaymentStep::Prepare(place));
            }
            steps.push(PaymentStep::Book(place));
        }
        if self.has_fees() {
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

    /// With its id, once a new voucher has one.
    pub(super) fn document(&self, place: usize) -> Document {
        let before = &self.payments[place].document;
        Document { id: self.created_id(place).unwrap_or(before.id), ..before.clone() }
    }

    fn created_id(&self, place: usize) -> Option<DocumentId> {
        lock(&self.progress.0).created.iter().find(|(own, _)| *own == place).map(|(_, id)| *id)
    }

    fn transaction_record(&self) -> Option<RecordRef> {
        self.transaction.map(|id| RecordRef::new("CheckAccountTransaction", id))
    }

    pub async fn execute(&self, sevdesk: &Writer) -> Result<()> {
        for step in self.steps() {
            match step {
                PaymentStep::Prepare(place) => match &self.payments[place].preparation {
                    Some(Preparation::Create(voucher)) => {
                        let id = sevdesk.create_open_voucher(voucher).await?;
                        lock(&self.progress.0).created.push((place, id));
                    }
                    Some(Preparation::Finalize(draft)) => sevdesk.finalize_voucher(draft).await?,
                    None => {}
                },
                PaymentStep::Book(place) => {
                    sevdesk.book_payment(&self.document(place), &self.payments[place].booking).await?
                }
                PaymentStep::CheckNetting => self.check_netting(sevdesk).await?,
            }
            lock(&self.progress.0).confirmed += 1;
        }
        Ok(())
    }

    /// Nobody has seen netting work through the API. If sevDesk took the fee off the payout instead of adding it,
    /// the next booking could leave an invoice half paid.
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

    /// `None` for a new fee voucher that sevDesk does not show. After a lost reply it is found by its number.
    async fn read(&self, sevdesk: &Reader, place: usize) -> Result<Option<Document>> {
        let payment = &self.payments[place];
        if !payment.is_new() || self.created_id(place).is_some() {
            return sevdesk.document(payment.document.kind, self.document(place).id).await.map(Some);
        }
        let vouchers = fee::vouchers_around(sevdesk, &payment.document, payment.booking.day).await?;
        let found = vouchers.into_iter().find(|voucher| voucher.number == payment.document.number);
        lock(&self.progress.0).created.extend(found.as_ref().map(|voucher| (place, voucher.id)));
        Ok(found)
    }

    /// Whether the books show a step that sevDesk did not confirm.
    pub(super) async fn shows(&self, sevdesk: &Reader, step: PaymentStep) -> Result<bool> {
        Ok(match step {
            PaymentStep::Prepare(place) => {
                self.read(sevdesk, place).await?.is_some_and(|now| now.status != Status::Draft)
            }
            PaymentStep::Book(place) => {
                self.read(sevdesk, place).await?.is_some_and(|now| self.payments[place].shows_in(&now, false))
            }
            PaymentStep::CheckNetting => false,
        })
    }

    /// The documents come in the order of the requests, and the vouchers for withheld fees after them.
    pub async fn read_back(&self, sevdesk: &Reader) -> Result<Option<AppliedChange<Vec<DocumentSummary>>>> {
        let steps = self.steps();
        let mut places: Vec<usize> = (0..self.payments.len()).collect();
        places.sort_by_key(|place| (self.payments[*place].role == BookingRole::Fee, self.payments[*place].request));
        let mut landed = AppliedChange { record: Vec::new(), affected: Vec::new(), warnings: Vec::new() };
        for place in places {
            let payment = &self.payments[place];
            let is_confirmed = steps[..self.confirmed_steps()].contains(&PaymentStep::Book(place));
            let now = self.read(sevdesk, place).await?;
            let Some(now) = now.filter(|now| payment.shows_in(now, is_confirmed)) else { return Ok(None) };
            landed.warnings.extend(payment.warnings(&now));
            landed.affected.push(now.reference());
            landed.record.push(DocumentSummary::of(&now));
        }
        landed.affected.extend(self.transaction_record());
        Ok(Some(landed))
    }

    pub async fn partly_applied_records(&self, sevdesk: &Reader) -> Result<Vec<RecordRef>> {
        let mut changed = BTreeSet::new();
        for (place, PlannedPayment { document: before, .. }) in self.payments.iter().enumerate() {
            let Some(now) = self.read(sevdesk, place).await? else { continue };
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

async fn payment(
    sevdesk: &Reader,
    source: &PaymentSource,
    request: &PaymentRequest,
    share: PlannedBooking,
) -> Result<PlannedPayment> {
    let existing = match share.role {
        BookingRole::Paid | BookingRole::Netted => Some(&request.document),
        BookingRole::Fee => request.earlier_fee.as_ref().map(|earlier| &earlier.voucher),
    };
    let (document, preparation) = match existing.cloned() {
        Some(draft) if draft.status == Status::Draft => {
            (draft.clone(), Some(Preparation::Finalize(vouchers::ready_draft(sevdesk, draft).await?)))
        }
        Some(document) => (document, None),
        None => {
            let voucher = voucher_for(&request.document, share.amount, source.day, &fee::fee_account(sevdesk).await?);
            (voucher.document.clone(), Some(Preparation::Create(voucher)))
        }
    };
    let booking = PaymentBooking {
        amount: share.amount,
        day: source.day,
        account: source.account.id,
        transaction: source.transaction.as_ref().map(|transaction| transaction.id),
        settlement: share.settlement,
    };
    Ok(PlannedPayment { document, booking, role: share.role, preparation, request: share.request_index })
}
