//! A full, partial, advance or final invoice from an order.

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Intent, Recipe, live_order, made_from};
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, Money, Status, TaxRule};
use crate::error::{Error, Result};
use crate::language::Language;
use crate::sevdesk::{Derivation, DocumentQuery, Reader};
use crate::tools::documents::describe;
use crate::tools::values::Number;

pub struct InvoiceOrder;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    order_id: DocumentId,
    /// Default full; final bills what the others left
    r#type: Option<Extent>,
    /// Of the order, for advance or partial
    percent: Option<Number>,
    /// Gross, in place of percent
    amount: Option<Money>,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Extent {
    Full,
    Advance,
    Partial,
    Final,
}

fn counts(invoice: &&Document) -> bool {
    invoice.status != Status::Cancelled
}

#[async_trait]
impl Recipe for InvoiceOrder {
    type Args = Args;

    async fn intend(&self, books: &Reader, language: Language, args: &Args) -> Result<Intent> {
        let source = live_order(books, args.order_id).await?;
        let order = &source.document;
        let refuse = |problem: &str| {
            Error::validation(format!("The {} cannot be invoiced like this: {problem}", describe::called(order)))
        };
        if order.foreign.is_some() {
            return Err(refuse("it is in a foreign currency. The user should do this in sevDesk."));
        }
        let all = made_from(books, order, DocumentKind::Invoice, None).await?;
        let earlier: Vec<&Document> = all.iter().filter(counts).collect();
        if let Some(closing) =
            earlier.iter().find(|invoice| matches!(invoice.r#type, DocumentType::Invoice | DocumentType::Final))
        {
            return Err(refuse(&format!(
                "the {} bills it already. If that one was credited, write its replacement with sevdesk_invoice_create_draft.",
                describe::called(closing)
            )));
        }
        let billed: Money = earlier.iter().map(|invoice| invoice.sums.gross).sum();
        let rest = order.sums.gross - billed;

        let extent = args.r#type.unwrap_or(Extent::Full);
        let share = match (args.percent, args.amount) {
            (Some(Number(percent)), None) if percent <= Decimal::ONE_HUNDRED => Some(order.sums.gross.percent(percent)),
            (None, amount) => amount,
            _ => return Err(refuse("give either `percent`, up to 100, or `amount`.")),
        };
        let (derivation, r#type, amount) = match (extent, share) {
            (Extent::Full | Extent::Final, Some(_)) => {
                return Err(refuse("`percent` and `amount` are for the types advance and partial."));
            }
            (Extent::Full, None) if !earlier.is_empty() => {
                return Err(refuse(&format!("{billed} EUR of it is billed already. Use the type final for the rest.")));
            }
            (Extent::Full, None) => (Derivation::Invoice, DocumentType::Invoice, rest),
            (Extent::Final, None) if earlier.is_empty() => {
                return Err(refuse("no advance or partial invoice precedes it. Use the type full."));
            }
            (Extent::Final, None) if earlier.iter().any(|invoice| invoice.status == Status::Draft) => {
                return Err(refuse("an earlier invoice for it is still a draft. Finalize or delete that first."));
            }
            (Extent::Final, None) => (Derivation::Invoice, DocumentType::Final, rest),
            (_, None) => return Err(refuse("give `percent` or `amount`.")),
            (_, Some(gross)) if gross <= Money::ZERO || gross > rest => {
                return Err(refuse(&format!(
                    "the share must be above zero and at most the {rest} EUR that is not billed yet."
                )));
            }
            _ if !order.tax_rule.is_some_and(TaxRule::allows_advances) => {
                return Err(refuse("sevDesk allows advance and partial invoices only under the tax rules 1 and 11."));
            }
            (Extent::Advance, Some(gross)) => (Derivation::Advance { gross }, DocumentType::Advance, gross),
            (Extent::Partial, Some(gross)) => (Derivation::Partial { gross }, DocumentType::Partial, gross),
        };

        let likely_duplicate = billed_through_a_relative(books, order).await?;
        let facts = Vec::from_iter(
            (!billed.is_zero()).then(|| (language.pick("Billed before", "Bereits berechnet"), language.euros(billed))),
        );
        Ok(Intent { amount, likely_duplicate, facts, ..Intent::copy(source, derivation, r#type) })
    }
}

/// An offer, its confirmation and its delivery note are one job, which sevDesk would bill thrice.
async fn billed_through_a_relative(books: &Reader, order: &Document) -> Result<Option<String>> {
    let of_contact = DocumentQuery { contact: order.party.id, ..DocumentQuery::default() };
    let (orders, invoices) = tokio::try_join!(
        books.documents(DocumentKind::Order, &of_contact),
        books.documents(DocumentKind::Invoice, &of_contact)
    )?;
    let parent = |id: &DocumentId| {
        orders
            .rows
            .iter()
            .find(|other| other.id == *id)?
            .origin
            .filter(|(kind, _)| *kind == DocumentKind::Order)
            .map(|(_, id)| id)
    };
    let first_of_chain = |id| std::iter::successors(Some(id), parent).take(10).last();
    let bills_the_job = |invoice: &&Document| matches!(invoice.origin, Some((DocumentKind::Order, id)) if id != order.id && first_of_chain(id) == first_of_chain(order.id));
    let twin = invoices.rows.iter().filter(counts).find(bills_the_job);
    Ok(twin.map(|twin| {
        format!(
            "The {} bills the same job, from another of its orders. Make all invoices of a job from the same one.",
            describe::called(twin)
        )
    }))
}
