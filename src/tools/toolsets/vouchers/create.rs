//! Creating a voucher draft, from typed figures or from an e-invoice.

use std::hash::Hash;

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::booking::book;
use super::fields::{Fields, PositionArgs};
use super::known::{about_look_alike, vouchers_around};
use super::receipt::{Attachment, Receipts};
use crate::books::voucher::booking::{AccountChoice, Entry, RuleChoice};
use crate::books::voucher::known::BillIdentity;
use crate::books::voucher::{self, Caution, Part, VoucherDraft};
use crate::books::{Company, Contents, Day, Document, DocumentId, DocumentKind, DocumentType, RecordRef};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::field_list::lost_changes;
use crate::tools::toolsets::documents::{Detail, binds_nobody, describe, writable_company};

pub struct Create<S>(pub S, pub Receipts);

/// Where the figures of a new voucher come from.
#[async_trait]
pub trait Source: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn read(
        &self,
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &Receipts,
        args: &Self::Args,
    ) -> Result<Figures>;
}

pub struct Figures {
    pub voucher: Document,
    pub rule: RuleChoice,
    pub entries: Vec<Entry>,
    pub currency: String,
    pub exchange_rate: Option<Decimal>,
    pub attachment: Option<Attachment>,
    pub warnings: Vec<String>,
    /// A contact's IBAN that spared a warning.
    pub relies_on: Vec<String>,
}

#[derive(Hash)]
pub struct Plan {
    draft: VoucherDraft,
    attachment: Option<Attachment>,
    /// The vouchers that could be mistaken for ours, should sevDesk's reply get lost.
    already_there: Unbound<Vec<DocumentId>>,
}

pub struct Typed;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    /// One for each rate or account
    #[schemars(length(max = 100))]
    positions: Vec<PositionArgs>,
    #[serde(flatten, deserialize_with = "group")]
    fields: Fields,
}

pub fn blank(day: Option<Day>) -> Document {
    Document {
        day,
        prices_are_net: false,
        ..Document::blank(DocumentKind::Voucher, DocumentType::Expense, Day::today())
    }
}

#[async_trait]
impl Source for Typed {
    type Args = Args;

    async fn read(
        &self,
        sevdesk: &Reader,
        _: Language,
        _: &Company,
        receipts: &Receipts,
        Args { positions, fields }: &Args,
    ) -> Result<Figures> {
        let mut voucher = blank(None);
        fields.apply(sevdesk, &mut voucher).await?;
        if voucher.day.is_none() || voucher.party.name.is_none() {
            return Err(Error::validation(
                "A voucher needs the `date` on the receipt, and `contactId` or `supplierName`.",
            ));
        }
        Ok(Figures {
            rule: fields.tax_rule.map_or(RuleChoice::Open, RuleChoice::Given),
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
impl<S: Source> Change for Create<S> {
    type Args = S::Args;
    type Plan = Plan;
    type Record = Detail;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &S::Args) -> Result<Prepared<Plan>> {
        let company = writable_company(sevdesk).await?;
        let Figures { mut voucher, rule, entries, currency, exchange_rate, attachment, mut warnings, relies_on } =
            self.0.read(sevdesk, language, &company, &self.1, args).await?;
        let known = vouchers_around(sevdesk, voucher.day).await?;
        let booking = book(sevdesk, language, &company, &known, &mut voucher, rule, &entries).await?;
        warnings.extend(booking.warning);
        voucher.has_file = attachment.is_some();
        let after = Contents { document: voucher, positions: Vec::new(), discounts: Vec::new(), units: Vec::new() };
        let mut draft = VoucherDraft { before: None, after, exchange_rate, replaces_positions: true };
        draft.set_positions(&currency, booking.positions);
        let voucher = &draft.after.document;

        let noun = describe::noun(language, voucher.r#type);
        let action = say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen.");
        let mut preview =
            Preview::new(say!(language, "Draft {noun}", "{noun} entwerfen"), action, binds_nobody(language));
        describe::contents(&mut preview, language, &draft.after);
        if !matches!(rule, RuleChoice::Given(_)) || entries.iter().any(|entry| entry.account == AccountChoice::Open) {
            preview.optional_fact(language.pick("Booked like", "Gebucht wie"), booking.precedent);
        }
        preview.warnings.extend(warnings.into_iter().chain(about_head(language, voucher)));

        let mut twin = known
            .twin_of(voucher)
            .map(|twin| (twin, "has the same supplier and number, or the same supplier, date and amount"));
        if let Some(attachment) = &attachment {
            attachment.show(&mut preview, language);
            let same_file = self.1.attached_to(sevdesk, attachment).await?.and_then(|id| known.with_id(id));
            twin = twin.or(same_file.map(|twin| (twin, "was made from this very file")));
        }
        let footprint = Footprint {
            records: Vec::new(),
            effect: Some(effect(voucher, attachment.as_ref())),
            likely_duplicate: twin.map(|(twin, why)| format!("The {} (id {}) {why}.", describe::called(twin), twin.id)),
            // An earlier step of the same batch may be the look-alike, which must not outdate this one.
            caution: about_look_alike(language, &known, voucher),
            upload: attachment.as_ref().map(|attachment| attachment.sha256.clone()),
            relies_on,
            ..describe::footprint(voucher)
        };
        let already_there =
            Unbound(known.0.iter().filter(|other| other.day == voucher.day).map(|other| other.id).collect());
        Ok(Prepared { preview, footprint, plan: Plan { draft, attachment, already_there } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &Plan) -> Result<()> {
        save(sevdesk, &plan.draft, plan.attachment.as_ref()).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &Plan,
        confirmed: &[RecordRef],
    ) -> Result<Option<Landed<Detail>>> {
        let expected = &plan.draft.after.document;
        let mut id = confirmed.first().and_then(|record| record.id.parse().ok()).map(DocumentId);
        if id.is_none() {
            let known = vouchers_around(sevdesk, expected.day).await?;
            id = known.new_draft_like(expected, &plan.already_there.0).map(|ours| ours.id);
        }
        let Some(id) = id else { return Ok(None) };
        Ok(Some(landed(
            &plan.draft.after,
            &Contents::load(sevdesk, sevdesk.document(DocumentKind::Voucher, id).await?).await?,
        )))
    }
}

/// The journal holds these digests, so what goes into them must stay the same.
fn effect(voucher: &Document, attachment: Option<&Attachment>) -> String {
    match voucher.bill_identity() {
        BillIdentity::Numbered { supplier, number, is_refund } => digest(&(supplier, number, is_refund)),
        BillIdentity::Unnumbered { supplier, day, sums } => digest(&(supplier, day, sums, attachment)),
    }
}

pub fn about_head(language: Language, voucher: &Document) -> Vec<String> {
    let warning = |caution| match caution {
        Caution::NoNumber => say!(
            language,
            "It has no number, which it needs before it is finalized or paid.",
            "Die Belegnummer fehlt. Zum Fertigstellen und Bezahlen ist sie nötig."
        ),
        Caution::DatedInTheFuture => say!(language, "Its date is in the future.", "Das Datum liegt in der Zukunft."),
    };
    voucher::cautions(voucher, Day::today()).into_iter().map(warning).collect()
}

pub async fn save(sevdesk: &Writer, draft: &VoucherDraft, attachment: Option<&Attachment>) -> Result<()> {
    let receipt = match attachment {
        Some(attachment) => Some(attachment.load().await?),
        None => None,
    };
    sevdesk.save_voucher(draft, receipt).await
}

/// The English and German names of the parts in which two states of a voucher differ.
pub fn differing(one: &Contents, other: &Contents) -> Vec<(&'static str, &'static str)> {
    let names = |part| match part {
        Part::Supplier => ("supplier", "Lieferant"),
        Part::Number => ("number", "Nummer"),
        Part::Date => ("date", "Datum"),
        Part::DueDate => ("due date", "Fälligkeit"),
        Part::ServiceDates => ("service dates", "Leistungsdatum"),
        Part::Type => ("type", "Art"),
        Part::TaxRule => ("tax rule", "Steuerregel"),
        Part::Currency => ("currency", "Währung"),
        Part::Positions => ("positions", "Positionen"),
        Part::File => ("file", "Datei"),
    };
    voucher::differing_parts(one, other).into_iter().map(names).collect()
}

pub fn landed(expected: &Contents, saved: &Contents) -> Landed<Detail> {
    let lost: Vec<_> = differing(expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    let totals = if expected.document.converts_to(&saved.document) {
        None
    } else {
        describe::changed_totals(&expected.document, &saved.document)
    };
    Landed {
        record: saved.detail(),
        affected: vec![saved.document.reference()],
        warnings: totals.into_iter().chain(lost_changes(&lost)).collect(),
    }
}
