//! Leads each request to the function that answers it.

use axum::http::Method;
use serde_json::json;

use super::body::{self, Fields};
use super::query::Query;
use super::reply::Reply;
use super::request::{BASE_PATH, Request, parse_id};
use super::{
    banking, disputed_replies, document_actions, document_lists, exports, factories, labels, lists, master_data,
    paging, receipts, records,
};
use crate::practice::database::kind::Kind;
use crate::practice::database::{Database, transactions};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;

pub fn answer(database: &mut Database, request: &Request) -> Result<Reply> {
    let Request { method, uri, .. } = *request;
    let unknown_route = || Refusal::new(400, format!("No route for {method} {}", uri.path()));
    let path = uri.path().strip_prefix(BASE_PATH).and_then(|path| path.strip_prefix('/')).ok_or_else(unknown_route)?;
    let path: Vec<_> = path.trim_end_matches('/').split('/').collect();
    let query = Query::parse(uri.query().unwrap_or_default());
    let is_get_by_id = method == Method::GET && matches!(*path, [_, id] if id.parse::<Id>().is_ok());
    database.make_due_invoices();
    let reply = route(database, request, &path, &query).and_then(|reply| reply.ok_or_else(unknown_route));
    disputed_replies::reshape(&database.api, is_get_by_id, reply)
}

/// Returns `None` for an unknown route.
fn route(database: &mut Database, request: &Request, path: &[&str], query: &Query) -> Result<Option<Reply>> {
    let Request { method, body, .. } = *request;
    if database.api.refuses_large_limits {
        paging::check_limit(query)?;
    }
    if let Some(reply) = exports::answer(database, request, path, query)? {
        return Ok(Some(reply));
    }
    let may_change = matches!(*path, [.., "getPdf"] | ["Invoice" | "CreditNote" | "Order", "Factory", _]);
    let mut reply = if method == Method::GET && !may_change {
        read(database, path, query)?
    } else {
        database.clock.tick();
        write(database, method, path, query, Fields(&body::parse(body)?))?
    };
    if let (Some(Reply::Json(_, body)), Some(names)) = (&mut reply, query.text("embed")) {
        records::embed(database, &mut body["objects"], names);
    }
    Ok(reply)
}

/// Returns `None` for an unknown route. The shared borrow keeps these routes from changing anything.
fn read(database: &Database, path: &[&str], query: &Query) -> Result<Option<Reply>> {
    let reply = match *path {
        ["Tools", "bookkeepingSystemVersion"] => Reply::objects(json!({ "version": "2.0" })),
        ["SevSequence", "Factory", "getByType"] => records::sequence(database, query)?,
        ["Contact", "Factory", "getNextCustomerNumber"] => Reply::objects(database.next_customer_number()),
        ["Invoice", id, "getXml"] => records::e_invoice(database, parse_id("Invoice", id)?)?,
        ["ReceiptGuidance", selection] => return lists::guidance(database, selection, query),
        ["CheckAccount", id, "getBalanceAtDate"] => records::balance(database, parse_id("CheckAccount", id)?, query)?,
        ["Part", id, "getStock"] => records::stock(database, parse_id("Part", id)?)?,
        ["Order", id, "getRelatedObjects"] => document_lists::related(database, parse_id("Order", id)?, query)?,
        ["Document", id, "download"] => receipts::download(database, parse_id("Document", id)?)?,
        ["Voucher", id, "downloadDocument"] => receipts::download_by_voucher(database, parse_id("Voucher", id)?)?,
        [model, id, "getDiscounts"] => match Kind::of_model(model) {
            Some(kind) if kind.spec().is_outgoing => {
                document_lists::discounts(database.document(kind, parse_id(model, id)?)?, query)
            }
            _ => return Ok(None),
        },
        [model, id] => {
            return Ok(
                records::by_id(database, model, parse_id(model, id)?)?.map(|record| Reply::objects(vec![record]))
            );
        }
        [model] => return lists::list(database, model, query),
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

/// Serves every route that can change the database, which includes fetching a PDF or a number.
fn write(
    database: &mut Database,
    method: &Method,
    path: &[&str],
    query: &Query,
    body: Fields,
) -> Result<Option<Reply>> {
    let Some((model, rest)) = path.split_first() else {
        return Ok(None);
    };
    match (Kind::of_model(model), rest) {
        (Some(kind), ["Factory", action]) => factories::run(database, kind, method, action, query, body),
        (None, ["Factory", "fileImportAccount"]) if *model == "CheckAccount" && method == Method::POST => {
            banking::create_import_account(database, body).map(Some)
        }
        (None, _) if *model == transactions::MODEL => banking::on_transaction(database, method, rest, body),
        (None, _) if matches!(*model, "Tag" | "TagRelation" | "CostCentre") => {
            labels::write(database, method, path, body)
        }
        (_, ["Factory", ..]) => Ok(None),
        (Some(kind), [id, action @ ..]) => {
            document_actions::on_document(database, (kind, parse_id(model, id)?), method, action, query, body)
        }
        (None, []) => master_data::write(database, method, model, None, body),
        (None, [id]) => master_data::write(database, method, model, Some(parse_id(model, id)?), body),
        _ => Ok(None),
    }
}
