//! `sevdesk_account_info`: whose books these are and what is switched on. It repeats the rules from the server's
//! instructions, which some hosts drop.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::instructions::{bad_settings, permissions_text, tiers_on_and_off};
use super::{doctor, self_test};
use crate::books::reports::vat;
use crate::books::{Company, Day};
use crate::error::Result;
use crate::guard::restrictions::RestrictionFile;
use crate::settings::definitions::DRY_RUN;
use crate::settings::{ApprovalMethod, Toolset};
use crate::sevdesk::Reader;
use crate::tier::Tier;
use crate::tools::framework::context::Context;

const SELF_TEST_NOTE: &str = "Only `selfTest` is free of names and amounts, and can be sent to the maintainers. The \
                              rest of this result names the company.";

/// This tool is the first call of most conversations, so it does not wait long for the filed VAT returns.
const MAX_WAIT_FOR_RETURNS: Duration = Duration::from_secs(5);

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    diagnose: Option<bool>,
    self_test: Option<bool>,
}

pub async fn run(context: Context, args: Args) -> Result<Value> {
    let (settings, permissions, guard) = (&context.services.settings, &context.permissions, &context.services.guard);
    let diagnosis = async {
        if args.diagnose != Some(true) {
            return None;
        }
        Some(json!({"build": doctor::build_description(), "checks": doctor::diagnose(&context.services).await}))
    };
    let runs_self_test = args.self_test == Some(true) && settings.problems.is_empty();
    let mut sevdesk = if settings.problems.is_empty() { context.sevdesk().await } else { Err(bad_settings(settings)) };
    if runs_self_test {
        sevdesk = sevdesk.map(|sevdesk| self_test::with_self_test_limit(&sevdesk));
    }
    let (account, diagnosis) = tokio::join!(account(sevdesk.clone()), diagnosis);
    let self_test = if runs_self_test { Some(self_test::run(sevdesk, context.deadline).await) } else { None };
    let (company, system, vat, error) = match account {
        Ok((company, system, vat)) => (Some(company), Some(system), Some(vat), None),
        Err(error) => (None, None, None, Some(error)),
    };
    let (tiers_on, tiers_off) = tiers_on_and_off(permissions);
    let (toolsets_on, toolsets_off): (Vec<_>, Vec<_>) =
        Toolset::ALL.into_iter().partition(|toolset| settings.toolsets.contains(toolset));
    let names = |toolsets: Vec<Toolset>| toolsets.into_iter().map(Toolset::name).collect::<Vec<_>>();
    // A hosted server's paths and restrictions files also concern its other users, so they are not shown whole.
    let is_hosted = settings.remote.is_some();
    let restrictions = guard.restrictions().into_iter().map(|RestrictionFile { path, scope, rules }| {
        let file = (!is_hosted).then(|| path.display().to_string());
        let (rules, cause) = match rules {
            Ok(rules) if is_hosted => (Some(rules.for_account(company.as_ref().map(|company| company.id))), None),
            Ok(rules) => (Some(rules), None),
            Err(_) if is_hosted => (None, Some("The operator must repair it.".to_owned())),
            Err(cause) => (None, Some(cause)),
        };
        json!({"file": file, "scope": scope, "rules": rules, "blocksAllWrites": cause})
    });
    let log_name = |path: &std::path::Path| if is_hosted { "on".to_owned() } else { path.display().to_string() };
    let is_asked_for = |tier: &Tier| {
        permissions.approval_method() != ApprovalMethod::Off
            && permissions.includes(*tier)
            && permissions.asks_for(*tier)
    };
    Ok(json!({
        "error": error,
        "problems": (!settings.problems.is_empty()).then_some(&settings.problems),
        "notices": (!settings.notices.is_empty()).then_some(&settings.notices),
        "diagnosis": diagnosis,
        "selfTestNote": self_test.is_some().then_some(SELF_TEST_NOTE),
        "selfTest": self_test,
        "support": settings.support,
        "company": company,
        "bookkeepingSystem": system,
        "vat": vat,
        "today": Day::today(),
        "tiers": {"on": tiers_on, "off": tiers_off},
        "toolsets": {"on": names(toolsets_on), "off": names(toolsets_off)},
        "restrictions": restrictions.collect::<Vec<_>>(),
        "withhold": context.withheld,
        "dryRun": settings.is_on(&DRY_RUN),
        "confirmation": {
            "mode": permissions.approval_method(),
            "canAsk": permissions.can_ask(),
            "asksFor": Tier::ALL.into_iter().filter(is_asked_for).collect::<Vec<_>>(),
        },
        "secondToken": settings.commit_token_label.is_some(),
        "auditLog": guard.audit_log_path().map_or_else(|| "off".to_owned(), log_name),
        "rules": permissions_text(settings, permissions, context.withheld),
        "version": env!("CARGO_PKG_VERSION"),
    }))
}

async fn account(sevdesk: Result<Reader>) -> Result<(Company, String, Value)> {
    let sevdesk = sevdesk?;
    tokio::try_join!(sevdesk.company(), sevdesk.system_version(), async { Ok(vat_basis(&sevdesk).await) })
}

/// Finds out whether VAT is due on invoicing or on payment. sevDesk shows that only in filed returns. All of them must
/// be readable, because one that is missing may be the newest.
async fn vat_basis(sevdesk: &Reader) -> Value {
    let returns =
        tokio::time::timeout(MAX_WAIT_FOR_RETURNS, async { sevdesk.filed_returns().await?.require_complete() }).await;
    let Ok(Ok(returns)) = returns else {
        return json!({"note": "The filed VAT returns could not be read, so the basis is not known."});
    };
    match vat::newest_return(&returns) {
        Some(newest) => json!({"basis": newest.basis, "period": newest.period_name, "filedOn": newest.filed_on()}),
        None => json!({"note": "No VAT return was filed through sevDesk, so the basis is not known."}),
    }
}
