//! `sevdesk_voucher_create_draft`: takes the figures of a new voucher from the arguments.

use std::hash::Hash;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::{VoucherFields, VoucherPositionArgs};
use super::new_draft::{VoucherInput, VoucherSource, blank_voucher};
use crate::books::Company;
use crate::books::voucher::booking::RuleChoice;
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAccess;
use crate::tools::toolsets::documents::voucher_checks::drafts::about_iban;

pub struct FromArguments;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    /// One for each rate or account
    #[schemars(length(max = 100))]
    positions: Vec<VoucherPositionArgs>,
    #[serde(flatten, deserialize_with = "group")]
    fields: VoucherFields,
}

#[async_trait]
impl VoucherSource for FromArguments {
    type Args = Args;

    async fn read(
        &self,
        sevdesk: &Reader,
        language: Language,
        _: &Company,
        receipts: &ReceiptAccess,
        Args { positions, fields }: &Args,
    ) -> Result<VoucherInput> {
        let mut voucher = blank_voucher(None);
        fields.apply(sevdesk, &mut voucher).await?;
        if voucher.day.is_none() || voucher.party.name.is_none() {
            return Err(Error::validation(
                "A voucher needs the `date` on the receipt, and `contactId` or `supplierName`.",
            ));
        }
        Ok(VoucherInput {
            rule: fields.tax_rule.map_or(RuleChoice::Unspecified, RuleChoice::Given),
            position_inputs: fields.position_inputs(positions, fields.currency(&voucher)?)?,
            currency: fields.currency(&voucher)?,
            exchange_rate: fields.exchange_rate.map(|rate| rate.0),
            attachment: receipts.attachment(language, fields.file.as_ref()).await?,
            warnings: Vec::from_iter(about_iban(sevdesk, language, &voucher).await?),
            voucher,
            trusted_ibans: Vec::new(),
        })
    }
}
