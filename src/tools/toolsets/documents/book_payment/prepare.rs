//! Works out the bookings of a payment, with their preview and their footprint for the guard.

use std::sync::Mutex;

use super::payment::{PlannedPayment, Preparation};
use super::plan::PaymentPlan;
use super::source::PaymentSource;
use super::{fee, preview, refusal};
use crate::books::paying::fee::{could_be_entered_for, is_made_for, voucher_for};
use crate::books::paying::{self, BookingRole, EarlierFee, PaymentRequest, PlannedBooking};
use crate::books::{Document, DocumentId, DocumentKind, FullDocument, Money, ShortfallReason, Status};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Footprint, PreparedChange, Unhashed, WarningAboutOther};
use crate::language::{Language, say};
use crate::sevdesk::{PaymentBooking, Reader};
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;
use crate::tools::toolsets::documents::voucher_checks::finalizing;
use crate::tools::toolsets::documents::{naming, other_tools};

const HOW_TO_FINISH: &str = "Look at its records. Book what is still open on them, and any unpaid fee voucher that it \
                             made; sevdesk_reconcile_suggest finds them for a bank transaction.";

impl PaymentPlan {
    /// Plans the bookings for `requests`. `add_index_to_error` is given the index of the request that an error is
    /// about. `fee_file` is the receipt for a new fee voucher.
    pub async fn prepare(
        sevdesk: &Reader,
        language: Language,
        source: &PaymentSource,
        mut requests: Vec<PaymentRequest>,
        fee_file: Option<ReceiptAttachment>,
        add_index_to_error: fn(usize, Error) -> Error,
    ) -> Result<PreparedChange<Self>> {
        for request in requests.iter_mut().filter(|request| request.difference == Some(ShortfallReason::Skonto)) {
            // A voucher keeps its terms in a position.
            if request.document.kind == DocumentKind::Voucher {
                request.document = FullDocument::load(sevdesk, request.document.clone()).await?.document;
            }
        }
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
            .map_err(|(index, problem)| add_index_to_error(index, refusal::allocation(&requests[index], problem)))?;
        let mut payments = Vec::new();
        for planned in allocation.bookings {
            let payment = plan_booking(sevdesk, source, &requests[planned.request_index], planned).await;
            payments.push(payment.map_err(|error| add_index_to_error(planned.request_index, error))?);
        }
        if fee_file.is_some() {
            attach_to_new_voucher(&mut payments, fee_file)?;
        }
        let earlier_fees = requests.into_iter().filter_map(|request| request.earlier_fee).map(|fee| fee.voucher);
        let plan = Self {
            payments,
            transaction: source.transaction.as_ref().map(|transaction| transaction.id),
            left: allocation.left,
            paid_fees: earlier_fees.filter(|voucher| voucher.status == Status::Paid).collect(),
            existing_ids: Unhashed::default(),
            progress: Unhashed(Mutex::default()),
        };
        let (mut preview, trusts_contact_details) = preview::of(sevdesk, language, &plan, source).await?;
        preview.warnings_about_others.0.extend(plan.about_entered_fee(language, &vouchers));
        Ok(PreparedChange { preview, footprint: Footprint { trusts_contact_details, ..plan.footprint() }, plan })
    }

    /// Plans paying these vouchers in full. Each is created first, unless an earlier attempt has done that and so given
    /// it its id. `existing_ids` holds the vouchers that are like them and exist already.
    pub fn of_vouchers(
        source: &PaymentSource,
        vouchers: &[(FullDocument, Option<ReceiptAttachment>)],
        existing_ids: Vec<DocumentId>,
    ) -> Result<(Self, Footprint)> {
        let is_new = |voucher: &Document| voucher.status == Status::Draft;
        // Documents are told apart by their ids, so each new one stands in with its place.
        let request = |(place, (FullDocument { document, .. }, _)): (u64, &(FullDocument, _))| PaymentRequest {
            document: Document {
                id: if is_new(document) { DocumentId(place) } else { document.id },
                ..document.clone()
            },
            amount: Some(document.payable_amount()),
            difference: None,
            earlier_fee: None,
        };
        let requests: Vec<PaymentRequest> = (0..).zip(vouchers).map(request).collect();
        let allocation = paying::allocate(source.funds, &requests)
            .map_err(|(index, problem)| refusal::allocation(&requests[index], problem))?;
        let payment = |planned: PlannedBooking| {
            let (voucher, file) = &vouchers[planned.request_index];
            let preparation = is_new(&voucher.document).then(|| Preparation::Create(voucher.clone()));
            PlannedPayment {
                file: file.clone(),
                ..planned_payment(source, planned, voucher.document.clone(), preparation)
            }
        };
        let plan = Self {
            payments: allocation.bookings.into_iter().map(payment).collect(),
            transaction: source.transaction.as_ref().map(|transaction| transaction.id),
            left: allocation.left,
            paid_fees: Vec::new(),
            existing_ids: Unhashed(existing_ids),
            progress: Unhashed(Mutex::default()),
        };
        let footprint = Footprint { pays: Vec::new(), unpaid: Vec::new(), ..plan.footprint() };
        Ok((plan, footprint))
    }

    /// Warns of an unpaid voucher that somebody may already have entered for a fee for which this plan creates a new
    /// one.
    fn about_entered_fee(&self, language: Language, vouchers: &[Document]) -> Option<WarningAboutOther> {
        let is_booked_here =
            |voucher: &Document| self.payments.iter().any(|payment| payment.document.key() == voucher.key());
        let is_for_a_new_fee = |voucher: &Document| {
            let mut new_fees = self.payments.iter().filter(|payment| payment.creates_voucher());
            new_fees.any(|PlannedPayment { booking, .. }| could_be_entered_for(voucher, booking.amount, booking.day))
        };
        let voucher = vouchers.iter().find(|voucher| is_for_a_new_fee(voucher) && !is_booked_here(voucher))?;
        let (name, id) = (naming::for_user(language, voucher), voucher.id);
        let text = say!(
            language,
            "The unpaid {name} (id {id}) has the amount of the fee. If it is for this fee, have that one booked \
             instead, or the fee counts twice.",
            "{name} (ID {id}) ist unbezahlt und hat den Betrag der Gebühr. Gehört er zu dieser Gebühr, lassen Sie \
             stattdessen ihn buchen, sonst zählt sie doppelt."
        );
        Some(WarningAboutOther::new(text, Some(voucher.reference())))
    }

    /// The effect hash is the same for the same payments, whichever tool books them and whether or not their fee
    /// vouchers exist yet. That lets the guard recognise a repeat.
    fn footprint(&self) -> Footprint {
        let effect = |PlannedPayment { document, booking, .. }: &PlannedPayment| {
            digest(&(document.reference(), booking.amount, booking.day, booking.account, booking.transaction))
        };
        let with_role = |role| self.payments.iter().filter(move |payment| payment.role == role);
        let existing = self.payments.iter().filter(|payment| !payment.creates_voucher());
        let paid: Money = with_role(BookingRole::Paid).map(|payment| payment.booking.amount).sum();
        let does_work_of = if self.payments.iter().any(PlannedPayment::creates_voucher) {
            other_tools::FOR_A_PAID_VOUCHER.to_vec()
        } else if with_role(BookingRole::Fee).next().is_some() {
            vec![other_tools::PAY_VOUCHER]
        } else {
            Vec::new()
        };
        let paid_documents = || with_role(BookingRole::Paid).map(|payment| &payment.document);
        let is_unpaid = |document: &&Document| document.paid.is_zero() && document.status != Status::PartlyPaid;
        Footprint {
            pays: paid_documents().map(Document::reference).collect(),
            unpaid: paid_documents().filter(is_unpaid).map(Document::reference).collect(),
            records: existing.map(|payment| payment.document.reference()).chain(self.transaction_record()).collect(),
            effect_hash: Some(with_role(BookingRole::Paid).map(effect).collect()),
            amount: self.payments.iter().map(PlannedPayment::binding_amount).chain([paid]).max(),
            days: self.payments.iter().flat_map(PlannedPayment::days).collect(),
            finalizes: self.payments.iter().any(|payment| payment.preparation.is_some()),
            does_work_of,
            to_finish: (self.payments.len() > 1).then(|| HOW_TO_FINISH.to_owned()),
            ..Footprint::default()
        }
    }
}

async fn plan_booking(
    sevdesk: &Reader,
    source: &PaymentSource,
    request: &PaymentRequest,
    planned: PlannedBooking,
) -> Result<PlannedPayment> {
    let existing = match planned.role {
        BookingRole::Paid | BookingRole::Netted => Some(&request.document),
        BookingRole::Fee => request.earlier_fee.as_ref().map(|earlier| &earlier.voucher),
    };
    let (document, preparation) = match existing.cloned() {
        Some(draft) if draft.status == Status::Draft => {
            (draft.clone(), Some(Preparation::Finalize(finalizing::load_ready_draft(sevdesk, draft).await?)))
        }
        Some(document) => (document, None),
        None => {
            let voucher = voucher_for(&request.document, planned.amount, source.day, &fee::fee_account(sevdesk).await?);
            (voucher.document.clone(), Some(Preparation::Create(voucher)))
        }
    };
    Ok(planned_payment(source, planned, document, preparation))
}

fn attach_to_new_voucher(payments: &mut [PlannedPayment], file: Option<ReceiptAttachment>) -> Result<()> {
    match &mut payments.iter_mut().filter(|payment| payment.creates_voucher()).collect::<Vec<_>>()[..] {
        [only] => only.file = file,
        _ => return Err(Error::validation("`file` is for the one new voucher that `difference: \"fees\"` makes.")),
    }
    Ok(())
}

fn planned_payment(
    source: &PaymentSource,
    planned: PlannedBooking,
    document: Document,
    preparation: Option<Preparation>,
) -> PlannedPayment {
    let booking = PaymentBooking {
        amount: planned.amount,
        day: source.day,
        account: source.account.id,
        transaction: source.transaction.as_ref().map(|transaction| transaction.id),
        settlement: planned.settlement,
    };
    PlannedPayment { document, booking, role: planned.role, preparation, file: None, request: planned.request_index }
}
