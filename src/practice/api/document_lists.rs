//! The lists of documents, positions and discounts, whose filters are as surprising as sevDesk's.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::paging::Paging;
use super::query::{Filter, Query, has_substring};
use super::reply::Reply;
use crate::practice::database::Database;
use crate::practice::database::document::{Document, Position};
use crate::practice::database::kind::{Kind, PARTLY_SETTLED, SETTLED};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;
use crate::practice::wire;

type DocumentFilter<'a> = Filter<'a, Document>;

pub fn documents(database: &Database, kind: Kind, query: &Query) -> Result<Reply> {
    let common = common_filter(database, kind, query)?;
    let filter = match kind {
        Kind::Invoice => invoice_filter(common, database, query),
        Kind::CreditNote => credit_note_filter(common),
        Kind::Order => common,
        Kind::Voucher => voucher_filter(common, database),
    };
    let page = Paging::new(query);
    let sort_key = |document: &&Document| {
        let newest = if kind == Kind::Voucher { document.head.date } else { document.created };
        Reverse((newest, page.tie_breaker(document.id)))
    };
    let rows = database.documents(kind).values().filter(|document| filter.matches(document));
    Ok(page.sorted(rows, sort_key, wire::documents::document))
}

fn common_filter<'a>(database: &Database, kind: Kind, query: &'a Query) -> Result<DocumentFilter<'a>> {
    let spec = kind.spec();
    let includes_end = match kind {
        Kind::Invoice | Kind::CreditNote => true,
        Kind::Order => database.api.order_end_date_is_inclusive,
        Kind::Voucher => false,
    };
    let mut filter = DocumentFilter::new(query)
        .value("status", |row, status: &u16| row.status == *status)
        .equals(spec.type_key, |row| Some(&row.head.document_type))
        .refers_to("contact", "Contact", |row| row.head.contact)?
        .instant("startDate", |row, bound| row.head.date >= bound)
        .instant("endDate", move |row, bound| row.head.date < bound || (includes_end && row.head.date == bound))
        .instant("updateAfter", |row, bound| row.updated >= bound);
    // A document must have every tag that is asked for.
    for index in 0.. {
        let Some(tag) = query.reference(&format!("tags[{index}]"), "Tag")? else { break };
        let relations = database.tag_relations.values().filter(|relation| relation.tag == tag);
        let tagged: BTreeSet<_> = relations.map(|relation| relation.document.1).collect();
        filter = filter.only_if(true, move |row| tagged.contains(&row.id));
    }
    if kind != Kind::Order {
        filter = filter.refers_to("costCentre", "CostCentre", |row| row.head.cost_centre)?;
    }
    if spec.is_outgoing {
        filter = filter
            .lowercase(spec.number_key, |row, wanted| {
                row.head.number.as_ref().is_some_and(|number| number.to_lowercase() == wanted)
            })
            .if_given(named_document(query, "origin")?, |row, origin| row.head.origin == Some(*origin));
    }
    Ok(filter)
}

pub fn named_document(query: &Query, key: &str) -> Result<Option<(Kind, Id)>> {
    let Some(model) = query.text(&format!("{key}[objectName]")) else {
        return Ok(None);
    };
    let kind = Kind::of_model(model).ok_or_else(|| Refusal::unknown_class(model))?;
    Ok(query.reference(key, model)?.map(|id| (kind, id)))
}

fn invoice_filter<'a>(filter: DocumentFilter<'a>, database: &'a Database, query: &Query) -> DocumentFilter<'a> {
    let only_reminders = query.text("showMa") == Some("all");
    let only_templates = query.text("showWkr") == Some("all");
    let type_chosen = only_reminders || only_templates || query.text("invoiceType").is_some();
    let today = Moment::midnight(database.now().day());
    filter
        .only_if(!type_chosen, |row| !matches!(row.head.document_type.as_str(), "MA" | "WKR"))
        .only_if(only_reminders, |row| row.head.document_type == "MA")
        .only_if(only_templates, |row| row.head.document_type == "WKR")
        .equals("customerInternalNote", |row| row.head.internal_note.as_deref())
        .flag("partiallyPaid", |row| row.status == PARTLY_SETTLED)
        // Paid invoices count as delinquent too.
        .flag("delinquent", move |row| !row.is_draft() && row.due().is_some_and(|due| due < today))
        .only_if(query.text("day").is_some(), |_| false)
        .value("invoiceNumberGreater", |row, bound: &String| row.head.number.as_ref() > Some(bound))
        .lowercase("fulltextSearch", |row, wanted| {
            let head = &row.head;
            let contact = head.contact.and_then(|id| database.contacts.get(&id)).map(|contact| contact.display_name());
            [&head.number, &head.header, &head.internal_note, &head.address.name, &contact]
                .into_iter()
                .any(|text| has_substring(text.as_deref(), wanted))
        })
}

fn credit_note_filter(filter: DocumentFilter<'_>) -> DocumentFilter<'_> {
    filter
        .flag("onlyEnshrined", |row| row.enshrined.is_some())
        .value("startAmount", |row, bound: &Decimal| row.totals.euros.net >= *bound)
        .value("endAmount", |row, bound: &Decimal| row.totals.euros.net <= *bound)
}

fn voucher_filter<'a>(filter: DocumentFilter<'a>, database: &Database) -> DocumentFilter<'a> {
    let today = Moment::midnight(database.now().day());
    filter
        .equals("creditDebit", |row| Some(wire::documents::credit_debit(&row.head)))
        .contains("descriptionLike", |row| row.head.number.as_deref())
        .contains("supplierName", |row| {
            let voucher = &row.head.voucher;
            voucher.supplier_name.as_deref().or(voucher.supplier_name_at_save.as_deref())
        })
        .instant("startPayDate", |row, bound| row.pay_date.is_some_and(|paid| paid >= bound))
        .instant("endPayDate", |row, bound| row.pay_date.is_some_and(|paid| paid <= bound))
        .flag("hasDocument", |row| row.head.voucher.receipt.is_some())
        .flag("noRv", |row| !row.head.is_template())
        .flag("delinquent", move |row| {
            !row.is_draft() && row.status != SETTLED && row.due().is_some_and(|due| due < today)
        })
}

pub fn positions(database: &Database, kind: Kind, query: &Query) -> Result<Reply> {
    let spec = kind.spec();
    let parents = match query.reference(spec.key, spec.model)? {
        Some(id) => database.documents(kind).range(id..=id),
        None if database.api.lists_positions_without_parent => database.documents(kind).range(..),
        None => return Err(Refusal::new(400, format!("The parameter '{}' is required", spec.key))),
    };
    let filter = Filter::<Position>::new(query).refers_to("part", "Part", |position| position.line.part)?;
    let rows = parents
        .flat_map(|(_, document)| document.positions.iter().map(move |position| (document, position)))
        .filter(|(_, position)| filter.matches(position));
    let page = Paging::new(query);
    Ok(page.sorted(
        rows,
        |(document, position)| (document.created, position.line.position_number(), page.tie_breaker(position.id)),
        |(document, position)| wire::positions::position(document, position),
    ))
}

/// Lists the document that an order came from, and those that came from it.
pub fn related(database: &Database, id: Id, query: &Query) -> Result<Reply> {
    let order = database.document(Kind::Order, id)?;
    let mut rows = Vec::new();
    rows.extend(order.head.origin.and_then(|(kind, origin)| database.documents(kind).get(&origin)));
    if query.flag("includeItself") {
        rows.push(order);
    }
    rows.extend(database.derived(Kind::Order, order).chain(database.derived(Kind::Invoice, order)));
    if !query.flag("sortByType") {
        rows.sort_by_key(|document| document.id);
    }
    Ok(Reply::objects(rows.into_iter().map(wire::documents::document).collect::<Vec<_>>()))
}

pub fn discounts(document: &Document, query: &Query) -> Reply {
    Paging::new(query)
        .in_order(&document.discounts, |(id, discount)| wire::documents::discount(*id, discount, document))
}
