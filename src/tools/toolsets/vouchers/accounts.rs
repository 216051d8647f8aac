//! Fetches what `books` needs to choose a voucher's tax rule and booking accounts, and words the outcome.

use crate::books::voucher::booking::{AccountAssigner, PositionInput, RuleChoice};
use crate::books::voucher::known::KnownVouchers;
use crate::books::{Company, Document, FullDocument, Position};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::naming;
use crate::tools::toolsets::documents::voucher_checks::account_refusal;
use crate::tools::toolsets::documents::voucher_checks::drafts::about_general_account;

pub struct AccountAssignment {
    pub positions: Vec<Position>,
    /// The name of the supplier's earlier voucher, from which defaults come.
    pub previous_voucher: Option<String>,
    pub warning: Option<String>,
}

/// Sets the voucher's tax rule, and returns its positions.
pub async fn assign_accounts(
    sevdesk: &Reader,
    language: Language,
    company: &Company,
    known: &KnownVouchers,
    voucher: &mut Document,
    rule: RuleChoice,
    position_inputs: &[PositionInput],
) -> Result<AccountAssignment> {
    let previous_voucher = match known.latest_from_same_supplier(voucher) {
        Some(latest) => Some(FullDocument::load(&sevdesk.for_reference_data(), latest.clone()).await?),
        None => None,
    };
    let accounts = sevdesk.booking_accounts().await?;
    let assigner = AccountAssigner::of(company, &accounts, previous_voucher.as_ref());
    let assigned = assigner.assign(voucher.r#type, rule, position_inputs);
    let assigned = assigned.map_err(|refusal| Error::validation(account_refusal::explanation(&refusal, company)))?;
    voucher.tax_rule = Some(assigned.rule);
    Ok(AccountAssignment {
        positions: assigned.positions,
        previous_voucher: previous_voucher
            .map(|previous_voucher| naming::for_user(language, &previous_voucher.document)),
        warning: assigned.uses_general_account.then(|| about_general_account(language)),
    })
}
