//! Creating a voucher draft, from typed figures or from an e-invoice.

use std::hash::Hash;

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::booking::book;
use super::fields::{VoucherFields, VoucherPositionArgs};
use super::known::{about_look_alike, vouchers_around};
use super::receipt::{ReceiptAccess, ReceiptAttachment};
use crate::books::voucher::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::voucher::known::BillIdentity;
use crate::books::voucher::{self, DraftCaution, VoucherAspect, VoucherDraft};
use crate::books::{Company, Day, Document, DocumentId, DocumentKind, DocumentType, FullDocument, RecordRef};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::field_list::lost_changes;
use crate::tools::toolsets::documents::{DocumentDetail, binds_nobody, describe, writable_company};

pub struct CreateVoucher<S>(pub S, pub ReceiptAccess);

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
    pub entries: Vec<PositionInput>,
    pub currency: String,
    pub exchange_rate: Option<Decimal>,
    pub attachment: Option<ReceiptAttachment>,
    pub warnings: Vec<String>,
    /// A contact's IBAN that spared a warning.
    pub relies_on: Vec<String>,
}

#[derive(Hash)]
pub struct NewVoucherPlan {
    draft: VoucherDraft,
    attachment: Option<ReceiptAttachment>,
    /// The vouchers that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unhashed<Vec<DocumentId>>,
}

pub struct FromArguments;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    /// One for each rate or account
    #[schemars(length(max = 100))]
    positions: Vec<VoucherPositionArgs>,
    #[serde(flatten, deserialize_with = "group")]
    fields: VoucherFields,
}

pub fn blank(day: Option<Day>) -> Document {
    Document {
        day,
        prices_are_net: false,
        ..Document::blank(DocumentKind::Voucher, DocumentType::Expense, Day::today())
    }
}

#[async_trait]
impl VoucherSource for FromArguments {
    type Args = Args;

    async fn read(
        &self,
        sevdesk: &Reader,
        _: Language,
        _: &Company,
        receipts: &ReceiptAccess,
        Args { positions, fields }: &Args,
    ) -> Result<VoucherInput> {
        let mut voucher = blank(None);
        fields.apply(sevdesk, &mut voucher).await?;
        if voucher.day.is_none() || voucher.party.name.is_none() {
            return Err(Error::validation(
                "A voucher needs the `date` on the receipt, and `contactId` or `supplierName`.",
            ));
        }
        Ok(VoucherInput {
            rule: fields.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Given),
            entries: fields.entries(positions)?,
            currency: fields.currency(&voucher)?,
            exchange_rate: fields.exchange_rate.map(|rate| rate.0),
            attachment: receipts.attachment(fields.file.as_ref()).await?,
            voucher,
            warnings: Vec::new(),
            relies_on: Vec::new(),
        })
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
        let company = writable_company(sevdesk).await?;
        let VoucherInput { mut voucher, rule, entries, currency, exchange_rate, attachment, mut warnings, relies_on } =
            self.0.read(sevdesk, language, &company, &self.1, args).await?;
        let known = vouchers_around(sevdesk, voucher.day).await?;
        let booking = book(sevdesk, language, &company, &known, &mut voucher, rule, &entries).await?;
        warnings.extend(booking.warning);
        voucher.has_file = attachment.is_some();
        let after = FullDocument { document: voucher, positions: Vec::new(), discounts: Vec::new(), units: Vec::new() };
        let mut draft = VoucherDraft { before: None, after, exchange_rate, replaces_positions: true };
        draft.set_positions(&currency, booking.positions);
        let voucher = &draft.after.document;

        let noun = describe::noun(language, voucher.r#type);
        let action = say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen.");
        let mut preview =
            Preview::new(say!(language, "Draft {noun}", "{noun} entwerfen"), action, binds_nobody(language));
        describe::contents(&mut preview, language, &draft.after);
        if !matches!(rule, RuleChoice::Given(_))
            || entries.iter().any(|entry| entry.account == AccountChoice::Unspecified)
        {
            preview.optional_fact(language.pick("Booked like", "Gebucht wie"), booking.precedent);
        }
        preview.warnings.extend(warnings.into_iter().chain(about_head(language, voucher)));

        let mut twin = known
            .duplicate_of(voucher)
            .map(|twin| (twin, "has the same supplier and number, or the same supplier, date and amount"));
        if let Some(attachment) = &attachment {
            attachment.show(&mut preview, language);
            let same_file = self.1.attached_to(sevdesk, attachment).await?.and_then(|id| known.with_id(id));
            twin = twin.or(same_file.map(|twin| (twin, "was made from this very file")));
        }
        let footprint = Footprint {
            records: Vec::new(),
            effect_hash: Some(effect(voucher, attachment.as_ref())),
            likely_duplicate: twin.map(|(twin, why)| format!("The {} (id {}) {why}.", describe::called(twin), twin.id)),
            // An earlier step of the same batch may be the look-alike, which must not outdate this one.
            unhashed_warning: about_look_alike(language, &known, voucher),
            attachment_hash: attachment.as_ref().map(|attachment| attachment.sha256.clone()),
            trusts_contact_details: relies_on,
            ..describe::footprint(voucher)
        };
        let already_there =
            Unhashed(known.0.iter().filter(|other| other.day == voucher.day).map(|other| other.id).collect());
        Ok(PreparedChange { preview, footprint, plan: NewVoucherPlan { draft, attachment, already_there } })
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
            let known = vouchers_around(sevdesk, expected.day).await?;
            id = known.new_draft_like(expected, &plan.already_there.0).map(|ours| ours.id);
        }
        let Some(id) = id else { return Ok(None) };
        Ok(Some(landed(
            &plan.draft.after,
            &FullDocument::load(sevdesk, sevdesk.document(DocumentKind::Voucher, id).await?).await?,
        )))
    }
}

/// The journal holds these digests, so what goes into them must stay the same.
fn effect(voucher: &Document, attachment: Option<&ReceiptAttachment>) -> String {
    match voucher.bill_identity() {
        BillIdentity::Numbered { supplier, number, is_refund } => digest(&(supplier, number, is_refund)),
        BillIdentity::Unnumbered { supplier, day, sums } => digest(&(supplier, day, sums, attachment)),
    }
}

pub fn about_head(language: Language, voucher: &Document) -> Vec<String> {
    let warning = |caution| match caution {
        DraftCaution::NoNumber => say!(
            language,
            "It has no number, which it needs before it is finalized or paid.",
            "Die Belegnummer fehlt. Zum Fertigstellen und Bezahlen ist sie nötig."
        ),
        DraftCaution::DatedInTheFuture => {
            say!(language, "Its date is in the future.", "Das Datum liegt in der Zukunft.")
        }
    };
    voucher::cautions(voucher, Day::today()).into_iter().map(warning).collect()
}

pub async fn save(sevdesk: &Writer, draft: &VoucherDraft, attachment: Option<&ReceiptAttachment>) -> Result<()> {
    let receipt = match attachment {
        Some(attachment) => Some(attachment.load().await?),
        None => None,
    };
    sevdesk.save_voucher(draft, receipt).await
}

/// The English and German names of the parts in which two states of a voucher differ.
pub fn differing(one: &FullDocument, other: &FullDocument) -> Vec<(&'static str, &'static str)> {
    let names = |part| match part {
        VoucherAspect::Supplier => ("supplier", "Lieferant"),
        VoucherAspect::Number => ("number", "Nummer"),
        VoucherAspect::Date => ("date", "Datum"),
        VoucherAspect::DueDate => ("due date", "Fälligkeit"),
        VoucherAspect::ServiceDates => ("service dates", "Leistungsdatum"),
        VoucherAspect::Type => ("type", "Art"),
        VoucherAspect::TaxRule => ("tax rule", "Steuerregel"),
        VoucherAspect::Currency => ("currency", "Währung"),
        VoucherAspect::Positions => ("positions", "Positionen"),
        VoucherAspect::File => ("file", "Datei"),
    };
    voucher::differing_aspects(one, other).into_iter().map(names).collect()
}

pub fn landed(expected: &FullDocument, saved: &FullDocument) -> AppliedChange<DocumentDetail> {
    let lost: Vec<_> = differing(expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    let totals = if expected.document.converts_to(&saved.document) {
        None
    } else {
        describe::changed_totals(&expected.document, &saved.document)
    };
    AppliedChange {
        record: saved.detail(),
        affected: vec![saved.document.reference()],
        warnings: totals.into_iter().chain(lost_changes(&lost)).collect(),
    }
}
