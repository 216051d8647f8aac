//! Creating a voucher draft, whether its figures come from the arguments or from an e-invoice.

use std::hash::Hash;

use async_trait::async_trait;
use rust_decimal::Decimal;

use super::accounts::assign_accounts;
use super::saving::{applied_change, save};
use crate::books::voucher::VoucherDraft;
use crate::books::voucher::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::voucher::known::BillIdentity;
use crate::books::{Company, Currency, Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, RecordRef};
use crate::digest::digest;
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::receipt::attachment::{ReceiptAccess, ReceiptAttachment};
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::voucher_checks::drafts::draft_warnings;
use crate::tools::toolsets::documents::voucher_checks::duplicates::{about_possible_duplicate, likely_duplicate};
use crate::tools::toolsets::documents::{footprint, naming, previews};

pub struct CreateVoucher<S> {
    pub source: S,
    pub receipts: ReceiptAccess,
}

/// Where the figures of a new voucher come from.
#[async_trait]
pub trait VoucherSource: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn read(
        &self,
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &ReceiptAccess,
        args: &Self::Args,
    ) -> Result<VoucherInput>;
}

pub struct VoucherInput {
    pub voucher: Document,
    pub rule: RuleChoice,
    pub position_inputs: Vec<PositionInput>,
    pub currency: Currency,
    pub exchange_rate: Option<Decimal>,
    pub attachment: Option<ReceiptAttachment>,
    pub warnings: Vec<String>,
    /// The contact's IBAN, if the invoice names it too, so that no warning about another IBAN is shown.
    pub trusted_ibans: Vec<String>,
}

#[derive(Hash)]
pub struct NewVoucherPlan {
    draft: VoucherDraft,
    attachment: Option<ReceiptAttachment>,
    /// The vouchers of the same day that exist beforehand. If sevDesk's reply gets lost, they must not be taken for the
    /// new one.
    existing_ids: Unhashed<Vec<DocumentId>>,
}

pub fn blank_voucher(day: Option<Day>) -> Document {
    Document {
        day,
        prices_are_net: false,
        ..Document::blank(DocumentKind::Voucher, DocumentType::Expense, Day::today())
    }
}

#[async_trait]
impl<S: VoucherSource> Change for CreateVoucher<S> {
    type Args = S::Args;
    type Plan = NewVoucherPlan;
    type Record = DocumentDetail;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &S::Args,
    ) -> Result<PreparedChange<NewVoucherPlan>> {
        // The accounts are needed later. Asking for them now saves waiting for sevDesk twice.
        let input =
            async { self.source.read(sevdesk, language, &sevdesk.company().await?, &self.receipts, args).await };
        let (company, input, _) = tokio::join!(writable_company(sevdesk), input, sevdesk.booking_accounts());
        let company = company?;
        let VoucherInput {
            mut voucher,
            rule,
            position_inputs,
            currency,
            exchange_rate,
            attachment,
            mut warnings,
            trusted_ibans,
        } = input?;
        let known = sevdesk.vouchers_like(&voucher).await?;
        let assignment =
            assign_accounts(sevdesk, language, &company, &known, &mut voucher, rule, &position_inputs).await?;
        warnings.extend(assignment.warning);
        voucher.has_file = attachment.is_some();
        let after = FullDocument { document: voucher, positions: Vec::new(), discounts: Vec::new(), units: Vec::new() };
        let mut draft = VoucherDraft { before: None, after, exchange_rate, replaces_positions: true };
        draft.set_positions(currency, assignment.positions);
        let voucher = &draft.after.document;

        let noun = naming::noun(language, voucher.r#type);
        let action = say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen.");
        let mut preview = Preview::new(
            say!(language, "Draft {noun}", "{noun} entwerfen"),
            action,
            previews::draft_is_not_binding(language),
        );
        let mut shown = previews::of_contents(language, &draft.after);
        if let Some(attachment) = &attachment {
            attachment.show(&mut shown, language);
        }
        previews::add_main_document(&mut preview, voucher, shown);
        if !matches!(rule, RuleChoice::Given(_))
            || position_inputs.iter().any(|input| input.account == AccountChoice::Unspecified)
        {
            preview.optional_fact(language.pick("Booked like", "Gebucht wie"), assignment.previous_voucher);
        }
        preview.warnings.extend(warnings.into_iter().chain(draft_warnings(language, &draft.after, company.chart())));
        preview.warnings_about_others.0.extend(about_possible_duplicate(language, &known, voucher));

        let same_file = match &attachment {
            Some(attachment) => self.receipts.voucher_with(sevdesk, &known, attachment).await?,
            None => None,
        };
        let footprint = Footprint {
            records: Vec::new(),
            effect_hash: Some(effect_hash(voucher, attachment.as_ref())),
            likely_duplicate: likely_duplicate(&known, voucher, same_file.as_ref()),
            duplicate_search_has_gaps: known.has_gaps,
            attachment_hash: attachment.as_ref().map(|attachment| attachment.sha256.clone()),
            trusts_contact_details: trusted_ibans,
            ..footprint::of_document(voucher)
        };
        let existing_ids =
            Unhashed(known.all.iter().filter(|other| other.day == voucher.day).map(|other| other.id).collect());
        Ok(PreparedChange { preview, footprint, plan: NewVoucherPlan { draft, attachment, existing_ids } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &NewVoucherPlan) -> Result<()> {
        save(sevdesk, &plan.draft, plan.attachment.as_ref()).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &NewVoucherPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let expected = &plan.draft.after.document;
        let mut id = confirmed.first().and_then(|record| record.id.parse().ok()).map(DocumentId);
        if id.is_none() {
            let known = sevdesk.vouchers_like(expected).await?;
            id = known.new_draft_like(expected, &plan.existing_ids.0).map(|ours| ours.id);
        }
        let Some(id) = id else { return Ok(None) };
        Ok(Some(applied_change(&plan.draft.after, &FullDocument::read(sevdesk, DocumentKind::Voucher, id).await?)))
    }
}

/// The guard stores these hashes with its recent writes, so what goes into them must stay the same between versions.
fn effect_hash(voucher: &Document, attachment: Option<&ReceiptAttachment>) -> String {
    match voucher.bill_identity() {
        BillIdentity::Numbered { supplier, number, is_refund } => digest(&(supplier, number, is_refund)),
        BillIdentity::Unnumbered { supplier, day, sums } => digest(&(supplier, day, sums, attachment)),
    }
}
