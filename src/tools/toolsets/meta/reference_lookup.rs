//! The fixed lists whose entries other tools take as arguments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::books::{TaxRule, text};
use crate::error::Result;
use crate::sevdesk::{Listing, NamedList};
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::values::Line;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    kind: Kind,
    query: Option<Line>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    TaxRules,
    BookingAccounts,
    Units,
    Countries,
    Categories,
    PaymentMethods,
    CostCentres,
    Users,
}

pub async fn run(context: Context, args: Args) -> Result<Page<Value>> {
    let books = context.sevdesk().await?;
    let listing = match args.kind {
        Kind::TaxRules => whole(TaxRule::all().map(tax_rule).collect()),
        Kind::BookingAccounts => whole(books.booking_accounts().await?),
        Kind::Units => rows(books.units().await?),
        Kind::Countries => rows(books.countries().await?),
        Kind::Categories => rows(books.named(NamedList::Categories).await?),
        Kind::PaymentMethods => rows(books.named(NamedList::PaymentMethods).await?),
        Kind::CostCentres => rows(books.named(NamedList::CostCentres).await?),
        Kind::Users => rows(books.users().await?),
    };
    let texts_match = |row: &Value, query: &Line| {
        text::matches(&query.0, row.as_object().into_iter().flatten().map(|(_, value)| value.as_str()))
    };
    let Listing { rows, gaps } = listing.retain(|row| args.query.as_ref().is_none_or(|query| texts_match(row, query)));
    Ok(args.paging.page(rows, gaps))
}

fn tax_rule(rule: TaxRule) -> Value {
    json!({"id": rule, "name": rule.english(), "germanName": rule.german(), "side": rule.side(), "rates": rule.rates()})
}

fn whole(all: Vec<impl Serialize>) -> Listing<Value> {
    rows(Listing { rows: all, gaps: Vec::new() })
}

fn rows(listing: Listing<impl Serialize>) -> Listing<Value> {
    listing.map(|row| json!(row))
}
