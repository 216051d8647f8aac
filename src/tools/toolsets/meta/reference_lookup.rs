//! `sevdesk_reference_lookup`: the fixed lists whose entries other tools take as arguments.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::books::{Country, TaxRule};
use crate::error::Result;
use crate::sevdesk::{Listing, NamedList};
use crate::tools::framework::context::Context;
use crate::tools::framework::paging::{Page, Paging};
use crate::tools::framework::query::Query;
use crate::tools::framework::values::SingleLine;

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    kind: ReferenceList,
    query: Option<SingleLine>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ReferenceList {
    TaxRules,
    BookingAccounts,
    Units,
    Countries,
    Categories,
    PaymentMethods,
    CostCentres,
    Tags,
    Users,
}

pub async fn run(context: Context, args: Args) -> Result<Page<Value>> {
    let sevdesk = context.sevdesk().await?;
    let mut query = context.optional_query(&args.query);
    let listing = match args.kind {
        ReferenceList::TaxRules => complete_listing(TaxRule::all().map(tax_rule).collect()),
        ReferenceList::BookingAccounts => complete_listing(sevdesk.booking_accounts().await?),
        ReferenceList::Units => as_json(sevdesk.units().await?),
        ReferenceList::Countries => {
            let mut countries = sevdesk.countries().await?;
            // A name such as USA is in none of the row's texts.
            let called = query.as_ref().map(|query| Country::all_called(&countries.rows, query.words()));
            let called: Vec<_> = called.into_iter().flatten().map(|country| country.id).collect();
            if let Some(query) = query.take() {
                countries =
                    countries.retain(|country| called.contains(&country.id) || texts_match(&json!(country), &query));
            }
            as_json(countries)
        }
        ReferenceList::Categories => as_json(sevdesk.named_list(NamedList::Categories).await?),
        ReferenceList::PaymentMethods => as_json(sevdesk.named_list(NamedList::PaymentMethods).await?),
        ReferenceList::CostCentres => as_json(sevdesk.named_list(NamedList::CostCentres).await?),
        ReferenceList::Tags => as_json(sevdesk.tags().await?),
        ReferenceList::Users => as_json(sevdesk.users().await?),
    };
    let Listing { rows, gaps } = listing.retain(|row| query.as_ref().is_none_or(|query| texts_match(row, query)));
    Ok(args.paging.page(rows, gaps))
}

fn texts_match(row: &Value, query: &Query) -> bool {
    query.matches(&Vec::from_iter(row.as_object().into_iter().flatten().map(|(_, value)| value.as_str())))
}

fn tax_rule(rule: TaxRule) -> Value {
    json!({"id": rule, "name": rule.english(), "germanName": rule.german(), "side": rule.side(), "rates": rule.rates()})
}

fn complete_listing(all: Vec<impl Serialize>) -> Listing<Value> {
    as_json(Listing { rows: all, gaps: Vec::new() })
}

fn as_json(listing: Listing<impl Serialize>) -> Listing<Value> {
    listing.map(|row| json!(row))
}
