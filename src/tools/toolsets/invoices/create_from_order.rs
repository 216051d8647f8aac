//! `sevdesk_invoice_create_from_order`: drafts a full, partial, advance or final invoice from an order.

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::orders::{self, BilledAmount, Billing, BillingRefusal, BillingScope};
use crate::books::{Day, Document, DocumentId, DocumentKind, DocumentType, Money};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, DocumentQuery, Reader};
use crate::tools::framework::values::Number;
use crate::tools::toolsets::documents::derived_draft::{DerivedDraft, DerivedDraftKind, load_source_order};
use crate::tools::toolsets::documents::{dates, naming, refusals};

pub struct InvoiceFromOrder;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    order_id: DocumentId,
    /// Default full; final bills what the others left
    r#type: Option<InvoiceType>,
    /// Of the order, for advance or partial
    percent: Option<Number>,
    /// Gross, in place of percent
    amount: Option<Money>,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum InvoiceType {
    Full,
    Advance,
    Partial,
    Final,
}

impl Args {
    fn extent(&self) -> Result<BillingScope, &'static str> {
        let share = match (self.percent, self.amount) {
            (Some(Number(percent)), None) if percent <= Decimal::ONE_HUNDRED => Some(BilledAmount::Percent(percent)),
            (None, amount) => amount.map(BilledAmount::Gross),
            _ => return Err("give either `percent`, up to 100, or `amount`."),
        };
        match (self.r#type.unwrap_or(InvoiceType::Full), share) {
            (InvoiceType::Full, None) => Ok(BillingScope::Full),
            (InvoiceType::Final, None) => Ok(BillingScope::Final),
            (InvoiceType::Advance, Some(share)) => Ok(BillingScope::Advance(share)),
            (InvoiceType::Partial, Some(share)) => Ok(BillingScope::Partial(share)),
            (_, Some(_)) => Err("`percent` and `amount` are for the types advance and partial."),
            (_, None) => Err("give `percent` or `amount`."),
        }
    }
}

fn explanation(refusal: BillingRefusal) -> String {
    match refusal {
        BillingRefusal::ForeignCurrency => "sevDesk bills an order in a foreign currency only in full.".into(),
        BillingRefusal::ClosedBy(closing) => format!(
            "the {} bills it already. If that one was credited, write its replacement with \
             sevdesk_invoice_create_draft.",
            naming::for_model(closing)
        ),
        BillingRefusal::PartlyBilled { billed } => {
            format!("{billed} EUR of it is billed already. Use the type final for the rest.")
        }
        BillingRefusal::NoAdvance => "no advance or partial invoice precedes it. Use the type full.".into(),
        BillingRefusal::AdvanceIsDraft => {
            "an earlier invoice for it is still a draft. Finalize or delete that first.".into()
        }
        BillingRefusal::Day(fault) => format!("sevDesk dates the new invoice today. {}", dates::explanation(fault)),
        BillingRefusal::ShareOutOfRange { left } => {
            format!("the share must be above zero and at most the {left} EUR that is not billed yet.")
        }
        BillingRefusal::RuleAllowsNoAdvances => refusals::RULE_ALLOWS_NO_ADVANCES.into(),
    }
}

#[async_trait]
impl DerivedDraftKind for InvoiceFromOrder {
    type Args = Args;

    async fn describe_draft(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<DerivedDraft> {
        let source = load_source_order(sevdesk, args.order_id).await?;
        let order = &source.document;
        let refuse = |problem: &str| {
            Error::validation(format!("The {} cannot be invoiced like this: {problem}", naming::for_model(order)))
        };
        let extent = args.extent().map_err(refuse)?;
        let invoices = sevdesk.made_from(order, DocumentKind::Invoice, None).await?;
        let Billing { r#type, gross, billed_before } = orders::plan_billing(order, &invoices, extent, Day::today())
            .map_err(|refusal| refuse(&explanation(refusal)))?;
        let derivation = match r#type {
            DocumentType::Advance => Derivation::Advance { gross },
            DocumentType::Partial => Derivation::Partial { gross },
            _ => Derivation::Invoice,
        };

        let (likely_duplicate, duplicate_search_has_gaps) = billed_from_related_order(sevdesk, order).await?;
        let mut facts = Vec::new();
        if !billed_before.is_zero() {
            facts.push((language.pick("Billed before", "Bereits berechnet"), language.money(billed_before)));
        }
        Ok(DerivedDraft {
            amount: gross,
            likely_duplicate,
            duplicate_search_has_gaps,
            facts,
            ..DerivedDraft::for_whole_source(source, derivation, r#type)
        })
    }
}

/// Returns a sentence that names the invoice, if there is one, and whether the search for it missed rows.
async fn billed_from_related_order(sevdesk: &Reader, order: &Document) -> Result<(Option<String>, bool)> {
    let of_contact = DocumentQuery { contact: order.party.id, ..DocumentQuery::default() };
    let (all_orders, invoices) = tokio::try_join!(
        sevdesk.documents(DocumentKind::Order, &of_contact),
        sevdesk.documents(DocumentKind::Invoice, &of_contact)
    )?;
    let sentence = orders::billed_from_related_order(order, &all_orders.rows, &invoices.rows).map(|duplicate| {
        format!(
            "The {} bills the same job, from another of its orders. Make all invoices of a job from the same one.",
            naming::for_model(duplicate)
        )
    });
    Ok((sentence, !all_orders.gaps.is_empty() || !invoices.gaps.is_empty()))
}
