//! `sevdesk_voucher_update_draft`: changes the given fields of a voucher draft, and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::accounts::assign_accounts;
use super::attachment::{ReceiptAccess, ReceiptAttachment};
use super::fields::{VoucherFields, VoucherPositionArgs};
use super::saving::{applied_change, differing_fields, save};
use crate::books::voucher::VoucherDraft;
use crate::books::voucher::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, FullDocument, Position, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::company::writable_company;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::voucher_checks::drafts::draft_warnings;
use crate::tools::toolsets::documents::voucher_checks::duplicates::about_duplicate;
use crate::tools::toolsets::documents::{advice, footprint, naming, previews, receipt, refusals};

pub struct UpdateVoucher {
    pub receipts: ReceiptAccess,
}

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
        _ => format!("Only a draft can be edited. {}", advice::how_to_correct(voucher)),
    };
    Err(refusals::wrong_status(voucher, &advice))
}

impl Args {
    /// Returns the entries for the new positions, or `None` if the positions stay as they are.
    fn position_inputs(
        &self,
        before: &FullDocument,
        after: &Document,
        currency: &str,
    ) -> Result<Option<Vec<PositionInput>>> {
        let (old, fields) = (&before.document, &self.fields);
        if let Some(positions) = &self.positions {
            let mut position_inputs = fields.position_inputs(positions)?;
            // If all old positions were on one account, new positions that name none stay on it.
            for input in position_inputs.iter_mut().filter(|input| input.account == AccountChoice::Unspecified) {
                input.account = AccountChoice::of(None, before.only_account());
            }
            return Ok(Some(position_inputs));
        }
        if currency != old.currency() {
            return Err(Error::validation(
                "Changing `currency` would change what every amount means. Give all `positions` with it.",
            ));
        }
        let is_rebooked = fields.account.is_some()
            || fields.exchange_rate.is_some()
            || (old.tax_rule, old.r#type) != (after.tax_rule, after.r#type);
        let input = |position: &Position| PositionInput {
            name: position.name.clone(),
            gross: before.gross_in_own_currency(position),
            rate: position.tax_rate,
            account: AccountChoice::of(SingleLine::text(&fields.account), position.account.as_ref()),
        };
        Ok(is_rebooked.then(|| before.positions.iter().map(input).collect()))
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
        let attachment = self.receipts.attachment(language, args.fields.file.as_ref()).await?;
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
        let (known, mut warnings) = (sevdesk.vouchers_like(&draft.after.document).await?, Vec::new());
        if let Some(position_inputs) = args.position_inputs(&before, &draft.after.document, &currency)? {
            let kept = old.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Kept);
            let rule = args.fields.tax_rule.map_or(kept, RuleChoice::Given);
            let assignment =
                assign_accounts(sevdesk, language, &company, &known, &mut draft.after.document, rule, &position_inputs)
                    .await?;
            warnings.extend(assignment.warning);
            draft.set_positions(&currency, assignment.positions);
        }

        let new = &draft.after.document;
        let mut changed: Vec<&str> = differing_fields(&before, &draft.after)
            .into_iter()
            .map(|(english, german)| language.pick(english, german))
            .collect();
        if new.foreign.is_some() && new.sums != old.sums {
            changed.push(language.pick("amount in euros", "Betrag in Euro"));
        }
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
        let name = naming::for_user(language, &old);
        let mut preview = Preview::new(
            say!(language, "Change draft", "Entwurf ändern"),
            say!(language, "Change {name}.", "{name} ändern."),
            previews::stays_a_draft(language),
        );
        preview.fact(language.pick("What changes", "Was sich ändert"), changed.join(", "));
        let mut shown = previews::of_contents(language, &draft.after);
        match &attachment {
            Some(attachment) => attachment.show(&mut shown, language),
            None => drop(receipt::show_stored(&mut shown, sevdesk, language, &old).await?),
        }
        previews::add_main_document(&mut preview, new, shown);
        preview.warnings_about_others.0.extend(about_duplicate(language, &known, new));
        preview.warnings.extend(warnings.into_iter().chain(draft_warnings(language, new)));
        let mut footprint = footprint::of_document(new);
        footprint.days.extend(old.day);
        footprint.amount = Some(footprint::relevant_amount(new).abs().max(old.sums.gross.abs()));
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
        let has_changed = |before: &FullDocument| {
            !differing_fields(before, &saved).is_empty() || before.document.sums != saved.document.sums
        };
        // Reading back cannot tell a new file from the old one, so for that change we rely on sevDesk's confirmation.
        let is_applied =
            draft.before.as_ref().is_some_and(has_changed) || (attachment.is_some() && !confirmed.is_empty());
        Ok(is_applied.then(|| applied_change(&draft.after, &saved)))
    }
}
