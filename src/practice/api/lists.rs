//! The lists of everything but documents and their positions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use serde_json::Value;

use super::document_lists;
use super::paging::Paging;
use super::query::{Filter, Query, has_substring};
use super::reply::Reply;
use crate::practice::database::Database;
use crate::practice::database::bank::{Assignment, BOOKED, Transaction};
use crate::practice::database::kind::Kind;
use crate::practice::database::master_data::{Address, CommunicationWay, Contact, Part};
use crate::practice::database::tags::{TagRelation, is_same_tag_name};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::reference::chart::ACCOUNTS;
use crate::practice::reference::tax_rules::{Side, TAX_RULES};
use crate::practice::reference::{
    ACCOUNTING_TYPES, CATEGORIES, COMMUNICATION_WAY_KEYS, COUNTRIES, PAYMENT_METHODS, UNITS,
};
use crate::practice::wire::{Wire, bank, master_data, reference, settings, taxes};

pub fn list(database: &Database, model: &str, query: &Query) -> Result<Option<Reply>> {
    if let Some(kind) = Kind::of_model(model) {
        return document_lists::documents(database, kind, query).map(Some);
    }
    if let Some(kind) = Kind::of_position_model(model) {
        return document_lists::positions(database, kind, query).map(Some);
    }
    let reply = match model {
        "Contact" => contacts(database, query)?,
        "ContactAddress" => {
            let filter =
                Filter::<Address>::new(query).refers_to("contact", "Contact", |address| Some(address.contact))?;
            oldest_first(&database.addresses, &filter, query, master_data::address)
        }
        "CommunicationWay" => {
            let filter = Filter::<CommunicationWay>::new(query)
                .refers_to("contact", "Contact", |way| Some(way.contact))?
                .equals("type", |way| Some(&way.medium))
                .flag("main", |way| way.is_main);
            oldest_first(&database.communication_ways, &filter, query, master_data::communication_way)
        }
        "Part" => {
            let filter = Filter::<Part>::new(query)
                .equals("partNumber", |part| Some(&part.number))
                .contains("name", |part| Some(&part.name));
            oldest_first(&database.parts, &filter, query, master_data::part)
        }
        "CostCentre" => oldest_first(&database.cost_centres, &Filter::new(query), query, master_data::cost_centre),
        "CheckAccount" => oldest_first(&database.check_accounts, &Filter::new(query), query, bank::check_account),
        "Asset" => oldest_first(&database.assets, &Filter::new(query), query, |id, entry| {
            taxes::asset(id, entry, database.now().day())
        }),
        "VatReport" => oldest_first(&database.vat_returns, &Filter::new(query), query, taxes::vat_report),
        "Tag" => {
            let filter = Filter::<String>::new(query).lowercase("name", |name, wanted| is_same_tag_name(name, wanted));
            oldest_first(&database.tags, &filter, query, |id, name| master_data::tag(id, name, database))
        }
        "TagRelation" => {
            let filter = Filter::<TagRelation>::new(query)
                .refers_to("tag", "Tag", |relation| Some(relation.tag))?
                .if_given(document_lists::named_document(query, "object")?, |relation, named| {
                    relation.document == *named
                });
            oldest_first(&database.tag_relations, &filter, query, master_data::tag_relation)
        }
        "CheckAccountTransaction" => transactions(database, query)?,
        "CheckAccountTransactionLog" => transaction_log(database, query)?,
        _ => {
            let Some(mut rows) = fixed_rows(database, model) else {
                return Ok(None);
            };
            if let ("Category", Some(object_type)) = (model, query.text("objectType")) {
                rows.retain(|row| row["objectType"] == object_type);
            }
            if matches!(model, "AccountingContact" | "ContactCustomField")
                && let Some(id) = query.reference("contact", "Contact")?
            {
                rows.retain(|row| row["contact"]["id"] == id.wire());
            }
            Paging::new(query).in_order(rows, |row| row)
        }
    };
    Ok(Some(reply))
}

/// Returns the rows of the short lists to which nothing can be added.
pub fn fixed_rows(database: &Database, model: &str) -> Option<Vec<Value>> {
    Some(match model {
        "SevClient" => vec![master_data::client(database)],
        "SevUser" => vec![master_data::user(database)],
        "SevSequence" => database.sequences.iter().map(|(id, row)| master_data::sequence(*id, row, database)).collect(),
        "Unity" => UNITS.iter().map(reference::unit).collect(),
        "StaticCountry" => COUNTRIES.iter().map(reference::country).collect(),
        "Category" => CATEGORIES.iter().map(reference::category).collect(),
        "CommunicationWayKey" => COMMUNICATION_WAY_KEYS.iter().map(reference::communication_way_key).collect(),
        "PaymentMethod" => PAYMENT_METHODS.iter().map(reference::payment_method).collect(),
        "TaxRule" => TAX_RULES.iter().map(reference::tax_rule).collect(),
        "AccountDatev" => {
            let listed = ACCOUNTS.iter().filter(|account| account.is_listed);
            listed.map(|account| reference::account(account, database.guesses.chart)).collect()
        }
        "AccountingType" => ACCOUNTING_TYPES.iter().map(reference::accounting_type).collect(),
        _ => return settings::rows(database, model),
    })
}

fn oldest_first<T>(
    table: &BTreeMap<Id, T>,
    filter: &Filter<T>,
    query: &Query,
    render: impl Fn(Id, &T) -> Value,
) -> Reply {
    let rows = table.iter().filter(|(_, row)| filter.matches(row));
    Paging::new(query).in_order(rows, |(id, row)| render(*id, row))
}

fn contacts(database: &Database, query: &Query) -> Result<Reply> {
    let filter = Filter::<Contact>::new(query)
        .only_if(!query.flag("depth"), |contact| contact.name.is_some())
        .lowercase("name", |contact, name| has_substring(Some(&contact.display_name()), name))
        .equals("customerNumber", |contact| contact.customer_number.as_deref())
        .refers_to("category", "Category", |contact| Some(contact.category))?
        .refers_to("parent", "Contact", |contact| contact.parent)?
        .instant("updateAfter", |contact, bound| contact.updated >= bound);
    let place = Filter::<Address>::new(query)
        .lowercase("city", |address, city| {
            address.city.as_ref().is_some_and(|name| name.to_lowercase().starts_with(city))
        })
        .equals("zip", |address| address.zip.as_deref())
        .refers_to("country", "StaticCountry", |address| Some(address.country))?;
    let residents: Option<BTreeSet<Id>> = place.is_set().then(|| {
        database.addresses.values().filter(|address| place.matches(address)).map(|address| address.contact).collect()
    });
    let rows = database
        .contacts
        .iter()
        .filter(|(id, contact)| filter.matches(contact) && residents.as_ref().is_none_or(|ids| ids.contains(id)));
    let page = Paging::new(query);
    Ok(page.sorted(
        rows,
        |&(id, contact)| (Reverse(&contact.customer_number), page.tie_breaker(*id)),
        |(id, contact)| master_data::contact(*id, contact),
    ))
}

fn transactions(database: &Database, query: &Query) -> Result<Reply> {
    let filter = Filter::<Transaction>::new(query)
        .refers_to("checkAccount", "CheckAccount", |row| Some(row.movement.account))?
        .value("status", |row, status: &u16| row.status == *status)
        .flag("isBooked", |row| row.status == BOOKED)
        .instant_or_day("startDate", |row, bound| row.movement.entry_date >= bound)
        .instant_or_day("endDate", |row, bound| row.movement.entry_date <= bound)
        // The two names mean the opposite of what a bank statement calls credit and debit.
        .flag("onlyCredit", |row| row.movement.amount < Decimal::ZERO)
        .flag("onlyDebit", |row| row.movement.amount > Decimal::ZERO)
        .contains("paymtPurpose", |row| row.movement.purpose.as_deref())
        .contains("payeePayerName", |row| row.movement.counterparty.as_deref());
    Ok(Paging::new(query).sorted(
        database.undeleted_transactions().filter(|(_, row)| filter.matches(row)),
        |(id, row)| Reverse((row.movement.value_date, **id)),
        |(id, row)| bank::transaction(*id, row),
    ))
}

fn transaction_log(database: &Database, query: &Query) -> Result<Reply> {
    let filter = Filter::<Assignment>::new(query)
        .refers_to("checkAccountTransaction", "CheckAccountTransaction", |entry| Some(entry.transaction))?
        .instant("startDate", |entry, bound| entry.booking_date >= bound);
    Ok(Paging::new(query).sorted(
        database.assignments.iter().filter(|(_, entry)| filter.matches(entry)),
        |(id, entry)| (entry.booking_date, **id),
        |(id, entry)| bank::assignment(*id, entry),
    ))
}

/// The guidance lists the booking accounts that a voucher may use. It ignores `limit` and `offset`, so a client that
/// pages until it gets an empty page never stops.
pub fn guidance(database: &Database, selection: &str, query: &Query) -> Result<Option<Reply>> {
    let mut rows = Vec::new();
    let small_business = database.small_business.then_some(database.guesses.small_business_guidance);
    for account in ACCOUNTS {
        let Some(number) = account.number(database.guesses.chart) else { continue };
        let rules = account.offered_rules(small_business);
        let selected = match selection {
            "forAllAccounts" => true,
            "forRevenue" => account.is_for(Side::Revenue),
            "forExpense" => account.is_for(Side::Expense),
            "forAccountNumber" => query.parsed("accountNumber") == Some(number),
            "forTaxRule" => rules.iter().any(|rule| query.text("taxRule") == Some(rule.code)),
            _ => return Ok(None),
        };
        if selected && !rules.is_empty() {
            rows.push(reference::guidance(account, number, &rules));
        }
    }
    if rows.is_empty() {
        return Err(Refusal::invalid("No account matches the request"));
    }
    Ok(Some(Reply::objects(rows)))
}
