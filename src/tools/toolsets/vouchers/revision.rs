//! Works out what a voucher becomes when the given fields change and no others. Changing a draft and correcting a
//! finished voucher share this.

use schemars::JsonSchema;
use serde::Deserialize;

use super::accounts::assign_accounts;
use super::fields::{VoucherFields, VoucherPositionArgs};
use super::saving::differing_fields;
use super::used_accounts;
use crate::books::voucher::VoucherDraft;
use crate::books::voucher::booking::{AccountChoice, PositionInput, RuleChoice};
use crate::books::voucher::known::KnownVouchers;
use crate::books::voucher::own_number;
use crate::books::{Company, Currency, Document, DocumentId, FullDocument, Money, Position, Status};
use crate::error::{Error, Result};
use crate::guard::{Footprint, Preview};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::framework::arguments::group;
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::receipt::attachment::{ReceiptAccess, ReceiptAttachment};
use crate::tools::toolsets::documents::voucher_checks::drafts::{about_asset_account, about_iban, draft_warnings};
use crate::tools::toolsets::documents::voucher_checks::duplicates::about_duplicate;
use crate::tools::toolsets::documents::{footprint, previews, receipt};

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    pub id: DocumentId,
    /// Replaces all
    #[schemars(length(max = 100))]
    positions: Option<Vec<VoucherPositionArgs>>,
    #[serde(flatten, deserialize_with = "group")]
    pub fields: VoucherFields,
}

pub struct Revision {
    pub draft: VoucherDraft,
    pub attachment: Option<ReceiptAttachment>,
    before: FullDocument,
    known: KnownVouchers,
    warnings: Vec<String>,
}

impl Args {
    /// Returns the entries for the new positions, or `None` if the positions stay as they are.
    fn position_inputs(
        &self,
        before: &FullDocument,
        after: &Document,
        currency: Currency,
    ) -> Result<Option<Vec<PositionInput>>> {
        let (old, fields) = (&before.document, &self.fields);
        if let Some(positions) = &self.positions {
            let mut position_inputs = fields.position_inputs(positions, currency)?;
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
            // The positions of a foreign voucher are sent only if they are replaced, and the terms stand in one.
            || (old.foreign.is_some() && old.skonto != after.skonto)
            || (old.tax_rule, old.r#type) != (after.tax_rule, after.r#type);
        let input = |position: &Position| PositionInput {
            name: position.name.clone(),
            gross: Money::round(before.sums_in_own_currency(position).gross.decimal()),
            rate: position.tax_rate,
            account: AccountChoice::of(SingleLine::text(&fields.account), position.account.as_ref()),
        };
        Ok(is_rebooked.then(|| before.positions.iter().map(input).collect()))
    }
}

impl Revision {
    pub async fn of(
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &ReceiptAccess,
        before: &FullDocument,
        args: &Args,
    ) -> Result<Self> {
        let (old, fields) = (&before.document, &args.fields);
        let attachment = receipts.attachment(language, fields.file.as_ref()).await?;
        let currency = fields.currency(old)?;
        let exchange_rate = fields.exchange_rate.map(|rate| rate.0).or_else(|| old.exchange_rate_from(currency));
        let mut draft = VoucherDraft {
            before: Some(before.clone()),
            after: before.clone(),
            exchange_rate,
            replaces_positions: false,
        };
        fields.apply(sevdesk, &mut draft.after.document).await?;
        if own_number::is_self_made(old) && attachment.is_none() && draft.after.document.number != old.number {
            return Err(Error::validation(
                "This voucher's `number` marks its receipt as self-made. It changes only with the real one, as `file`.",
            ));
        }
        draft.after.document.has_file |= attachment.is_some();
        let (known, mut warnings) = (sevdesk.vouchers_like(&draft.after.document).await?, Vec::new());
        if let Some(mut inputs) = args.position_inputs(before, &draft.after.document, currency)? {
            let mut rule = old.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Kept);
            // Only a change that the user approves may move a voucher to an account that the guidance does not offer.
            for input in inputs.iter_mut().filter(|_| old.status != Status::Draft) {
                let AccountChoice::Typed(typed) = &input.account else { continue };
                if let Some(used) = used_accounts::find(sevdesk, company, &known, &old.party, None, typed).await? {
                    warnings.extend(used.account.is_asset.then(|| about_asset_account(language)));
                    (input.account, rule) = (AccountChoice::Kept(used.account), RuleChoice::Kept(used.rule));
                }
            }
            let (voucher, rule) = (&mut draft.after.document, fields.tax_rule.map_or(rule, RuleChoice::Given));
            let assignment = assign_accounts(sevdesk, language, company, &known, voucher, rule, &inputs).await?;
            warnings.extend(assignment.warning);
            draft.set_positions(currency, assignment.positions);
        }
        warnings.extend(draft_warnings(language, &draft.after, company.chart()));
        warnings.extend(about_iban(sevdesk, language, &draft.after.document).await?);
        Ok(Self { draft, attachment, before: before.clone(), known, warnings })
    }

    /// Adds what changes and the voucher as it will be. Fails if nothing changes.
    pub async fn show(&self, preview: &mut Preview, sevdesk: &Reader, language: Language) -> Result<()> {
        let (old, new) = (&self.before.document, &self.draft.after.document);
        let differing = differing_fields(&self.before, &self.draft.after).into_iter();
        let mut changed: Vec<&str> = differing.map(|(english, german)| language.pick(english, german)).collect();
        if new.foreign.is_some() && new.sums != old.sums {
            changed.push(language.pick("amount in euros", "Betrag in Euro"));
        }
        if self.attachment.is_some() && old.has_file {
            changed.push(language.pick("file", "Datei"));
            preview.warnings.push(say!(
                language,
                "This replaces the file that the voucher has.",
                "Die bisherige Datei des Belegs wird ersetzt."
            ));
        }
        if changed.is_empty() {
            return Err(Error::validation(
                "The voucher is like this already, so nothing was saved. Name what should change.",
            ));
        }
        preview.fact(language.pick("What changes", "Was sich ändert"), changed.join(", "));
        let mut shown = previews::of_contents(language, &self.draft.after);
        match &self.attachment {
            Some(attachment) => attachment.show(&mut shown, language),
            None => drop(receipt::show_stored(&mut shown, sevdesk, language, old).await?),
        }
        previews::add_main_document(preview, new, shown);
        preview.warnings_about_others.0.extend(about_duplicate(language, &self.known, new));
        preview.warnings.extend_from_slice(&self.warnings);
        Ok(())
    }

    pub fn footprint(&self) -> Footprint {
        let (old, new) = (&self.before.document, &self.draft.after.document);
        let mut footprint = footprint::of_document(new);
        footprint.days.extend(old.day);
        footprint.amount = [footprint::relevant_amount(new), old.sums.gross]
            .map(Money::abs)
            .into_iter()
            .max_by_key(|amount| amount.at_most_in_euros());
        footprint.attachment_hash = self.attachment.as_ref().map(|attachment| attachment.sha256.clone());
        footprint
    }
}
