//! Changing a voucher draft, in the parts that are named and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::booking::book;
use super::create::{about_head, differing, landed, save};
use super::fields::{VoucherFields, VoucherPositionArgs};
use super::known::{about_twin, vouchers_around};
use super::receipt::{ReceiptAccess, ReceiptAttachment};
use crate::books::voucher::VoucherDraft;
use crate::books::voucher::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, FullDocument, Position, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::{DocumentDetail, describe, writable_company};

pub struct UpdateVoucher(pub ReceiptAccess);

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    /// Replaces all
    #[schemars(length(max = 100))]
    positions: Option<Vec<VoucherPositionArgs>>,
    #[serde(flatten, deserialize_with = "group")]
    fields: VoucherFields,
}

#[derive(Hash)]
pub struct VoucherUpdatePlan {
    draft: VoucherDraft,
    attachment: Option<ReceiptAttachment>,
}

fn check_editable(voucher: &Document, args: &Args) -> Result<()> {
    let advice = match voucher.status {
        Status::Draft if voucher.r#type != DocumentType::Template => return Ok(()),
        Status::Open | Status::PartlyPaid | Status::Paid if args.fields.file.is_some() => {
            "sevDesk's API attaches files to drafts only. The user can open the voucher in sevDesk, under Ausgaben, \
             Belege, and drop the file on it."
                .to_owned()
        }
        _ => format!("Only a draft can be edited. {}", describe::way_to_correct(voucher)),
    };
    Err(describe::refusal(voucher, &advice))
}

impl Args {
    /// `None` if the positions stay untouched.
    fn entries(&self, before: &FullDocument, after: &Document, currency: &str) -> Result<Option<Vec<PositionInput>>> {
        let (old, fields) = (&before.document, &self.fields);
        if let Some(positions) = &self.positions {
            let mut entries = fields.entries(positions)?;
            // New amounts are no reason to lose the one account that was chosen.
            for entry in entries.iter_mut().filter(|entry| entry.account == AccountChoice::Unspecified) {
                entry.account = AccountChoice::of(None, before.only_account());
            }
            return Ok(Some(entries));
        }
        if currency != old.currency() {
            return Err(Error::validation(
                "Changing `currency` would change what every amount means. Give all `positions` with it.",
            ));
        }
        let is_rebooked = fields.account.is_some()
            || fields.exchange_rate.is_some()
            || (old.tax_rule, old.r#type) != (after.tax_rule, after.r#type);
        let entry = |position: &Position| PositionInput {
            name: position.name.clone(),
            gross: before.gross_in_own_currency(position),
            rate: position.tax_rate,
            account: AccountChoice::of(SingleLine::text(&fields.account), position.account.as_ref()),
        };
        Ok(is_rebooked.then(|| before.positions.iter().map(entry).collect()))
    }
}

#[async_trait]
impl Change for UpdateVoucher {
    type Args = Args;
    type Plan = VoucherUpdatePlan;
    type Record = DocumentDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &Args,
    ) -> Result<PreparedChange<VoucherUpdatePlan>> {
        let (company, old) =
            tokio::try_join!(writable_company(sevdesk), sevdesk.document(DocumentKind::Voucher, args.id))?;
        check_editable(&old, args)?;
        let before = FullDocument::load(sevdesk, old.clone()).await?;
        let attachment = self.0.attachment(args.fields.file.as_ref()).await?;
        let currency = args.fields.currency(&old)?;
        let exchange_rate = args.fields.exchange_rate.map(|rate| rate.0).or_else(|| old.exchange_rate_from(&currency));
        let mut draft = VoucherDraft {
            before: Some(before.clone()),
            after: before.clone(),
            exchange_rate,
            replaces_positions: false,
        };
        args.fields.apply(sevdesk, &mut draft.after.document).await?;
        draft.after.document.has_file |= attachment.is_some();
        let (known, mut warnings) = (vouchers_around(sevdesk, draft.after.document.day).await?, Vec::new());
        if let Some(entries) = args.entries(&before, &draft.after.document, &currency)? {
            let kept = old.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Kept);
            let rule = args.fields.tax_rule.map_or(kept, RuleChoice::Given);
            let booking = book(sevdesk, language, &company, &known, &mut draft.after.document, rule, &entries).await?;
            warnings.extend(booking.warning);
            draft.set_positions(&currency, booking.positions);
        }

        let new = &draft.after.document;
        let mut changed: Vec<&str> = differing(&before, &draft.after)
            .into_iter()
            .map(|(english, german)| language.pick(english, german))
            .collect();
        changed.extend(
            (new.foreign.is_some() && new.sums != old.sums).then(|| language.pick("amount in euros", "Betrag in Euro")),
        );
        if attachment.is_some() && old.has_file {
            changed.push(language.pick("file", "Datei"));
            warnings.push(say!(
                language,
                "This replaces the file that the draft has.",
                "Die bisherige Datei des Entwurfs wird ersetzt."
            ));
        }
        if changed.is_empty() {
            return Err(Error::validation(
                "The draft is like this already, so nothing was saved. Name what should change.",
            ));
        }
        let name = describe::name(language, &old);
        let mut preview = Preview::new(
            say!(language, "Change draft", "Entwurf ändern"),
            say!(language, "Change {name}.", "{name} ändern."),
            describe::stays_a_draft(language),
        );
        preview.fact(language.pick("What changes", "Was sich ändert"), changed.join(", "));
        describe::contents(&mut preview, language, &draft.after);
        match &attachment {
            Some(attachment) => attachment.show(&mut preview, language),
            None => describe::receipt(&mut preview, sevdesk, &old),
        }
        preview.warnings.extend(warnings.into_iter().chain(about_head(language, new)));
        let mut footprint = describe::footprint(new);
        footprint.days.extend(old.day);
        footprint.amount = Some(describe::amount(new).abs().max(old.sums.gross.abs()));
        footprint.unhashed_warning = about_twin(language, &known, new);
        footprint.attachment_hash = attachment.as_ref().map(|attachment| attachment.sha256.clone());
        Ok(PreparedChange { preview, footprint, plan: VoucherUpdatePlan { draft, attachment } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &VoucherUpdatePlan) -> Result<()> {
        save(sevdesk, &plan.draft, plan.attachment.as_ref()).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        VoucherUpdatePlan { draft, attachment }: &VoucherUpdatePlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let saved =
            FullDocument::load(sevdesk, sevdesk.document(DocumentKind::Voucher, draft.after.document.id).await?)
                .await?;
        let has_moved = |before: &FullDocument| {
            !differing(before, &saved).is_empty() || before.document.sums != saved.document.sums
        };
        // One file looks like another from here, so there sevDesk's word must do.
        let has_landed =
            draft.before.as_ref().is_some_and(has_moved) || (attachment.is_some() && !confirmed.is_empty());
        Ok(has_landed.then(|| landed(&draft.after, &saved)))
    }
}
