//! The lists of everything but documents and their positions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rust_decimal::Decimal;
use serde_json::Value;

use super::paging::Page;
use super::query::{Filter, Query, has_substring};
use super::{Reply, document_lists};
use crate::practice::books::bank::{Assignment, BOOKED, Transaction};
use crate::practice::books::kind::Kind;
use crate::practice::books::master_data::{Address, CommunicationWay, Contact, Part, TagRelation};
use crate::practice::books::{Books, Id};
use crate::practice::error::{Refusal, Result};
use crate::practice::reference::accounts::ACCOUNTS;
use crate::practice::reference::tax_rules::{Side, TAX_RULES};
use crate::practice::reference::{
    ACCOUNTING_TYPES, CATEGORIES, COMMUNICATION_WAY_KEYS, COUNTRIES, PAYMENT_METHODS, UNITS,
};
use crate::practice::wire::{Wire, bank, master_data, reference, settings, taxes};

pub fn list(books: &Books, model: &str, query: &Query) -> Result<Option<Reply>> {
    if let Some(kind) = Kind::of_model(model) {
        return document_lists::documents(books, kind, query).map(Some);
    }
    if let Some(kind) = Kind::of_position_model(model) {
        return document_lists::positions(books, kind, query).map(Some);
    }
    let reply = match model {
        "Contact" => contacts(books, query)?,
        "ContactAddress" => {
            let filter = Filter::<Address>::new(query).refers("contact", "Contact", |address| Some(address.contact))?;
            by_age(&books.addresses, &filter, query, master_data::address)
        }
        "CommunicationWay" => {
            let filter = Filter::<CommunicationWay>::new(query)
                .refers("contact", "Contact", |way| Some(way.contact))?
                .equals("type", |way| Some(&way.medium))
                .flag("main", |way| way.main);
            by_age(&books.communication_ways, &filter, query, master_data::communication_way)
        }
        "Part" => {
            let filter = Filter::<Part>::new(query)
                .equals("partNumber", |part| Some(&part.number))
                .contains("name", |part| Some(&part.name));
            by_age(&books.parts, &filter, query, master_data::part)
        }
        "CostCentre" => by_age(&books.cost_centres, &Filter::new(query), query, master_data::cost_centre),
        "CheckAccount" => by_age(&books.check_accounts, &Filter::new(query), query, bank::check_account),
        "Asset" => {
            by_age(&books.assets, &Filter::new(query), query, |id, entry| taxes::asset(id, entry, books.now().day()))
        }
        "VatReport" => by_age(&books.vat_returns, &Filter::new(query), query, taxes::vat_report),
        "Tag" => {
            let filter = Filter::<String>::new(query).lowercase("name", |name, wanted| name.to_lowercase() == wanted);
            by_age(&books.tags, &filter, query, |id, name| master_data::tag(id, name, books))
        }
        "TagRelation" => {
            let filter = Filter::<TagRelation>::new(query)
                .refers("tag", "Tag", |relation| Some(relation.tag))?
                .value("object[id]", |relation, id: &Id| relation.document.1 == *id);
            by_age(&books.tag_relations, &filter, query, master_data::tag_relation)
        }
        "CheckAccountTransaction" => transactions(books, query)?,
        "CheckAccountTransactionLog" => transaction_log(books, query)?,
        _ => {
            let Some(mut rows) = fixed_rows(books, model) else {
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
            Page::new(query).in_order(rows, |row| row)
        }
    };
    Ok(Some(reply))
}

/// The short lists to which nothing can be added.
pub fn fixed_rows(books: &Books, model: &str) -> Option<Vec<Value>> {
    Some(match model {
        "SevClient" => vec![master_data::client(books)],
        "SevUser" => vec![master_data::user(books)],
        "SevSequence" => books.sequences.iter().map(|(id, row)| master_data::sequence(*id, row, books)).collect(),
        "Unity" => UNITS.iter().map(reference::unit).collect(),
        "StaticCountry" => COUNTRIES.iter().map(reference::country).collect(),
        "Category" => CATEGORIES.iter().map(reference::category).collect(),
        "CommunicationWayKey" => COMMUNICATION_WAY_KEYS.iter().map(reference::communication_way_key).collect(),
        "PaymentMethod" => PAYMENT_METHODS.iter().map(reference::payment_method).collect(),
        "TaxRule" => TAX_RULES.iter().map(reference::tax_rule).collect(),
        "AccountDatev" => {
            let listed = ACCOUNTS.iter().filter(|account| account.listed);
            listed.map(|account| reference::account(account, books.guesses.chart)).collect()
        }
        "AccountingType" => ACCOUNTING_TYPES.iter().map(reference::accounting_type).collect(),
        _ => return settings::rows(books, model),
    })
}

fn by_age<T>(table: &BTreeMap<Id, T>, filter: &Filter<T>, query: &Query, render: impl Fn(Id, &T) -> Value) -> Reply {
    let rows = table.iter().filter(|(_, row)| filter.admits(row));
    Page::new(query).in_order(rows, |(id, row)| render(*id, row))
}

fn contacts(books: &Books, query: &Query) -> Result<Reply> {
    let filter = Filter::<Contact>::new(query)
        .only_if(!query.flag("depth"), |contact| contact.name.is_some())
        .lowercase("name", |contact, name| has_substring(Some(&contact.display_name()), name))
        .equals("customerNumber", |contact| contact.customer_number.as_deref())
        .refers("category", "Category", |contact| Some(contact.category))?
        .refers("parent", "Contact", |contact| contact.parent)?
        .instant("updateAfter", |contact, bound| contact.updated >= bound);
    let place = Filter::<Address>::new(query)
        .lowercase("city", |address, city| {
            address.city.as_ref().is_some_and(|name| name.to_lowercase().starts_with(city))
        })
        .equals("zip", |address| address.zip.as_deref())
        .refers("country", "StaticCountry", |address| Some(address.country))?;
    let residents: Option<BTreeSet<Id>> = place.is_set().then(|| {
        books.addresses.values().filter(|address| place.admits(address)).map(|address| address.contact).collect()
    });
    let rows = books
        .contacts
        .iter()
        .filter(|(id, contact)| filter.admits(contact) && residents.as_ref().is_none_or(|ids| ids.contains(id)));
    let page = Page::new(query);
    Ok(page.sorted(
        rows,
        |&(id, contact)| (Reverse(&contact.customer_number), page.tie_breaker(*id)),
        |(id, contact)| master_data::contact(*id, contact),
    ))
}

fn transactions(books: &Books, query: &Query) -> Result<Reply> {
    let filter = Filter::<Transaction>::new(query)
        .refers("checkAccount", "CheckAccount", |row| Some(row.movement.account))?
        .value("status", |row, status: &u16| row.status == *status)
        .flag("isBooked", |row| row.status == BOOKED)
        .instant_or_day("startDate", |row, bound| row.movement.entry_date >= bound)
        .instant_or_day("endDate", |row, bound| row.movement.entry_date <= bound)
        // The two names mean the opposite of what a bank statement calls credit and debit.
        .flag("onlyCredit", |row| row.movement.amount < Decimal::ZERO)
        .flag("onlyDebit", |row| row.movement.amount > Decimal::ZERO)
        .contains("paymtPurpose", |row| row.movement.purpose.as_deref())
        .contains("payeePayerName", |row| row.movement.counterparty.as_deref());
    Ok(Page::new(query).sorted(
        books.live_transactions().filter(|(_, row)| filter.admits(row)),
        |(id, row)| Reverse((row.movement.value_date, **id)),
        |(id, row)| bank::transaction(*id, row),
    ))
}

fn transaction_log(books: &Books, query: &Query) -> Result<Reply> {
    let filter = Filter::<Assignment>::new(query)
        .refers("checkAccountTransaction", "CheckAccountTransaction", |entry| Some(entry.transaction))?
        .instant("startDate", |entry, bound| entry.booking_date >= bound);
    Ok(Page::new(query).sorted(
        books.assignments.iter().filter(|(_, entry)| filter.admits(entry)),
        |(id, entry)| (entry.booking_date, **id),
        |(id, entry)| bank::assignment(*id, entry),
    ))
}

/// Ignores `limit` and `offset`, so waiting for an empty page never ends.
pub fn guidance(books: &Books, selection: &str, query: &Query) -> Result<Option<Reply>> {
    let mut rows = Vec::new();
    let small_business = books.small_business.then_some(books.guesses.small_business_guidance);
    for account in ACCOUNTS {
        let Some(number) = account.number(books.guesses.chart) else { continue };
        let rules = account.offered_rules(small_business);
        let selected = match selection {
            "forAllAccounts" => true,
            "forRevenue" => account.serves(Side::Revenue),
            "forExpense" => account.serves(Side::Expense),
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
