//! Creating a voucher draft, from typed figures or from an e-invoice.

use std::hash::Hash;

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::booking::{Bookkeeper, Entry};
use super::fields::{Fields, PositionArgs};
use super::known::Known;
use super::receipt::{Attachment, Receipts};
use crate::books::names::Name;
use crate::books::voucher::VoucherDraft;
use crate::books::{Company, Contents, Day, Document, DocumentId, DocumentKind, DocumentType, RecordRef, Status, text};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview, Unbound};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::arguments::group;
use crate::tools::documents::{Detail, binds_nobody, describe, writable_company};
use crate::tools::field_list::lost_changes;

pub struct Create<S>(pub S, pub Receipts);

/// Where the figures of a new voucher come from.
#[async_trait]
pub trait Source: Send + Sync + 'static {
    type Args: Hash + Send + Sync + 'static;

    async fn read(
        &self,
        books: &Reader,
        language: Language,
        company: &Company,
        receipts: &Receipts,
        args: &Self::Args,
    ) -> Result<Figures>;
}

pub struct Figures {
    /// Without a tax rule, one is suggested.
    pub voucher: Document,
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
        books: &Reader,
        _: Language,
        _: &Company,
        receipts: &Receipts,
        Args { positions, fields }: &Args,
    ) -> Result<Figures> {
        let mut voucher = blank(None);
        fields.apply(books, &mut voucher).await?;
        if voucher.day.is_none() || voucher.party.name.is_none() {
            return Err(Error::validation(
                "A voucher needs the `date` on the receipt, and `contactId` or `supplierName`.",
            ));
        }
        Ok(Figures {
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

    async fn prepare(&self, books: &Reader, language: Language, args: &S::Args) -> Result<Prepared<Plan>> {
        let company = writable_company(books).await?;
        let Figures { mut voucher, entries, currency, exchange_rate, attachment, mut warnings, relies_on } =
            self.0.read(books, language, &company, &self.1, args).await?;
        let known = Known::around(books, voucher.day).await?;
        let bookkeeper = Bookkeeper::new(books, company, &known, &voucher).await?;
        let has_defaults = voucher.tax_rule.is_none() || entries.iter().any(|entry| entry.account.is_none());
        voucher.tax_rule = voucher.tax_rule.or_else(|| Some(bookkeeper.rule_for(voucher.r#type, &entries)));
        voucher.has_file = attachment.is_some();
        let positions = bookkeeper.positions(language, &voucher, entries, &mut warnings)?;
        let after = Contents { document: voucher, positions: Vec::new(), discounts: Vec::new(), units: Vec::new() };
        let mut draft = VoucherDraft { before: None, after, exchange_rate, replaces_positions: true };
        draft.set_positions(&currency, positions);
        let voucher = &draft.after.document;

        let noun = describe::noun(language, voucher.r#type);
        let action = say!(language, "Create a new {noun} draft.", "{noun} als Entwurf anlegen.");
        let mut preview =
            Preview::new(say!(language, "Draft {noun}", "{noun} entwerfen"), action, binds_nobody(language));
        describe::contents(&mut preview, language, &draft.after);
        preview.optional_fact(
            language.pick("Booked like", "Gebucht wie"),
            bookkeeper.precedent(language).filter(|_| has_defaults),
        );
        preview.warnings.extend(warnings.into_iter().chain(about_head(language, voucher)));

        let mut twin = known
            .twin_of(voucher)
            .map(|twin| (twin, "has the same supplier and number, or the same supplier, date and amount"));
        if let Some(attachment) = &attachment {
            attachment.show(&mut preview, language);
            let same_file = self.1.attached_to(books, attachment).await?.and_then(|id| known.with_id(id));
            twin = twin.or(same_file.map(|twin| (twin, "was made from this very file")));
        }
        let footprint = Footprint {
            records: Vec::new(),
            effect: Some(effect(voucher, attachment.as_ref())),
            likely_duplicate: twin.map(|(twin, why)| format!("The {} (id {}) {why}.", describe::called(twin), twin.id)),
            // An earlier step of the same batch may be the look-alike, which must not outdate this one.
            caution: known.look_alike(language, voucher),
            upload: attachment.as_ref().map(|attachment| attachment.sha256.clone()),
            relies_on,
            ..describe::footprint(voucher)
        };
        let already_there =
            Unbound(known.all().iter().filter(|other| other.day == voucher.day).map(|other| other.id).collect());
        Ok(Prepared { preview, footprint, plan: Plan { draft, attachment, already_there } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        save(books, &plan.draft, plan.attachment.as_ref()).await
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Detail>>> {
        let expected = &plan.draft.after.document;
        let mut id = confirmed.first().and_then(|record| record.id.parse().ok()).map(DocumentId);
        if id.is_none() {
            let is_ours = |other: &&Document| {
                !plan.already_there.0.contains(&other.id)
                    && other.status == Status::Draft
                    && other.has_amount_and_day_of(expected)
                    && other.party.is(&expected.party)
            };
            id = Known::around(books, expected.day).await?.all().iter().find(is_ours).map(|ours| ours.id);
        }
        let Some(id) = id else { return Ok(None) };
        Ok(Some(landed(
            &plan.draft.after,
            &Contents::load(books, books.document(DocumentKind::Voucher, id).await?).await?,
        )))
    }
}

/// The same for one bill, also when it arrives as both PDF and XML.
fn effect(voucher: &Document, attachment: Option<&Attachment>) -> String {
    let supplier = Name::of(voucher.party.name.as_deref().unwrap_or_default());
    match &voucher.number {
        Some(number) => digest(&(supplier, text::squeezed(number), voucher.is_refund())),
        None => digest(&(supplier, voucher.day, voucher.own_sums(), attachment)),
    }
}

pub fn about_head(language: Language, voucher: &Document) -> Vec<String> {
    let checks = [
        (
            voucher.number.is_none(),
            say!(
                language,
                "It has no number, which it needs before it is finalized or paid.",
                "Die Belegnummer fehlt. Zum Fertigstellen und Bezahlen ist sie nötig."
            ),
        ),
        (
            voucher.day > Some(Day::today()),
            say!(language, "Its date is in the future.", "Das Datum liegt in der Zukunft."),
        ),
    ];
    checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

pub async fn save(books: &Writer, draft: &VoucherDraft, attachment: Option<&Attachment>) -> Result<()> {
    let receipt = match attachment {
        Some(attachment) => Some(attachment.load().await?),
        None => None,
    };
    books.save_voucher(draft, receipt).await
}

/// The names of the parts in which two states of a voucher differ.
pub fn differing(one: &Contents, other: &Contents) -> Vec<(&'static str, &'static str)> {
    let (a, b) = (&one.document, &other.document);
    let lines = |contents: &Contents| {
        let line = |own: &crate::books::Position| {
            let gross = if contents.document.foreign.is_some() { own.foreign_sums.gross } else { own.sums.gross };
            (own.name.clone(), own.account.as_ref().map(|account| account.id), own.tax_rate, gross)
        };
        let mut lines: Vec<_> = contents.positions.iter().map(line).collect();
        lines.sort();
        lines
    };
    let parts = [
        ("supplier", "Lieferant", a.party.id != b.party.id || (a.party.id.is_none() && a.party.name != b.party.name)),
        ("number", "Nummer", a.number != b.number),
        ("date", "Datum", a.day != b.day),
        ("due date", "Fälligkeit", a.due != b.due),
        (
            "service dates",
            "Leistungsdatum",
            (a.service_from.or(a.day), a.service_until) != (b.service_from.or(b.day), b.service_until),
        ),
        ("type", "Art", a.r#type != b.r#type),
        ("tax rule", "Steuerregel", a.tax_rule != b.tax_rule),
        ("currency", "Währung", a.currency() != b.currency()),
        ("positions", "Positionen", lines(one) != lines(other)),
        ("file", "Datei", a.has_file != b.has_file),
    ];
    parts.into_iter().filter_map(|(english, german, differs)| differs.then_some((english, german))).collect()
}

pub fn landed(expected: &Contents, saved: &Contents) -> Landed<Detail> {
    let lost: Vec<_> = differing(expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    // sevDesk rounds a conversion in its own way.
    let is_converted = expected.document.foreign.is_some()
        && (expected.document.awaits_conversion()
            || (expected.document.sums.gross - saved.document.sums.gross).abs().decimal() < Decimal::new(5, 2));
    let totals = describe::changed_totals(&expected.document, &saved.document).filter(|_| !is_converted);
    Landed {
        record: saved.detail(),
        affected: vec![saved.document.reference()],
        warnings: totals.into_iter().chain(lost_changes(&lost)).collect(),
    }
}
