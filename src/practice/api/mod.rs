//! The HTTP face: authentication, routing and the reply envelope.

mod banking;
mod body;
mod disputed_replies;
mod document_lists;
mod drafts;
mod exports;
mod factories;
mod heads;
mod lists;
mod master_data;
mod paging;
mod query;
mod receipts;
mod records;
mod vouchers;
mod writes;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE, HOST};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Company;
use super::books::kind::Kind;
use super::books::{Books, Id, transactions};
use super::error::{Refusal, Result};
use body::Fields;
use query::Query;

pub const BASE_PATH: &str = "/api/v1";
/// Room for a file of 20 MiB and the form around it.
pub const LARGEST_BODY: usize = 21 * 1024 * 1024;

pub struct Request<'a> {
    pub method: &'a Method,
    pub uri: &'a Uri,
    /// The name and port under which the caller reached us.
    pub host: &'a str,
    pub body: &'a [u8],
}

pub enum Reply {
    Json(StatusCode, Value),
    Pdf(Vec<u8>),
}

impl Reply {
    fn objects(objects: impl Into<Value>) -> Self {
        Self::Json(StatusCode::OK, json!({ "objects": objects.into() }))
    }

    fn created(object: Value) -> Self {
        Self::Json(StatusCode::CREATED, json!({ "objects": object }))
    }
}

pub async fn handle(
    State(company): State<Company>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if let Some(name) = uri.path().strip_prefix(exports::STORAGE_PATH).filter(|_| method == Method::GET) {
        return exports::download(&company.books(), name, &headers);
    }
    let is_upload = method == Method::POST && uri.path().strip_prefix(BASE_PATH) == Some(receipts::UPLOAD_PATH);
    let host = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or("127.0.0.1");
    let reply = match authenticate(&headers) {
        Err(_) if !company.api.unauthorized_has_error_envelope => {
            Ok(Reply::Json(StatusCode::UNAUTHORIZED, json!({ "status": 401, "message": "Authentication required" })))
        }
        Err(refusal) => Err(refusal),
        Ok(()) if is_upload => {
            receipts::file_part(&headers, body).await.and_then(|file| receipts::upload(&mut company.books(), &file))
        }
        Ok(()) => answer(&mut company.books(), &Request { method: &method, uri: &uri, host, body: &body }),
    };
    let json = |status, body: Value| (status, [(CONTENT_TYPE, "application/json")], body.to_string()).into_response();
    match reply {
        Ok(Reply::Json(status, body)) => json(status, body),
        Ok(Reply::Pdf(bytes)) => ([(CONTENT_TYPE, "application/pdf")], bytes).into_response(),
        Err(refusal) => {
            json(StatusCode::from_u16(refusal.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), refusal.body())
        }
    }
}

fn authenticate(headers: &HeaderMap) -> Result<()> {
    match headers.get(AUTHORIZATION).map(|value| value.as_bytes()) {
        Some(token) if token.len() == 32 && token.iter().all(u8::is_ascii_hexdigit) => Ok(()),
        _ => Err(Refusal::new(401, "Authentication required")),
    }
}

pub fn answer(books: &mut Books, request: &Request) -> Result<Reply> {
    let Request { method, uri, .. } = *request;
    let unknown_route = || Refusal::new(400, format!("No route for {method} {}", uri.path()));
    let path = uri.path().strip_prefix(BASE_PATH).and_then(|path| path.strip_prefix('/')).ok_or_else(unknown_route)?;
    let path: Vec<_> = path.trim_end_matches('/').split('/').collect();
    let query = Query::parse(uri.query().unwrap_or_default());
    let is_get_by_id = method == Method::GET && matches!(*path, [_, id] if id.parse::<Id>().is_ok());
    let reply = route(books, request, &path, &query).and_then(|reply| reply.ok_or_else(unknown_route));
    disputed_replies::reshape(&books.api, is_get_by_id, reply)
}

/// Answers `None` for an unknown route.
fn route(books: &mut Books, request: &Request, path: &[&str], query: &Query) -> Result<Option<Reply>> {
    let Request { method, body, .. } = *request;
    if books.api.refuses_large_limits {
        paging::check_limit(query)?;
    }
    if let Some(reply) = exports::answer(books, request, path, query)? {
        return Ok(Some(reply));
    }
    let may_change = matches!(*path, [.., "getPdf"] | ["Invoice" | "CreditNote" | "Order", "Factory", _]);
    let mut reply = if method == Method::GET && !may_change {
        read(books, path, query)?
    } else {
        books.clock.tick();
        write(books, method, path, query, Fields(&body::parse(body)?))?
    };
    if let (Some(Reply::Json(_, body)), Some(names)) = (&mut reply, query.text("embed")) {
        records::embed(books, &mut body["objects"], names);
    }
    Ok(reply)
}

/// Answers `None` for an unknown route. The shared borrow keeps these routes from changing anything.
fn read(books: &Books, path: &[&str], query: &Query) -> Result<Option<Reply>> {
    let reply = match *path {
        ["Tools", "bookkeepingSystemVersion"] => Reply::objects(json!({ "version": "2.0" })),
        ["SevSequence", "Factory", "getByType"] => records::sequence(books, query)?,
        ["Contact", "Factory", "getNextCustomerNumber"] => Reply::objects(books.next_customer_number()),
        ["Invoice", id, "getXml"] => records::e_invoice(books, parse_id("Invoice", id)?)?,
        ["ReceiptGuidance", selection] => return lists::guidance(books, selection, query),
        ["CheckAccount", id, "getBalanceAtDate"] => records::balance(books, parse_id("CheckAccount", id)?, query)?,
        ["Part", id, "getStock"] => records::stock(books, parse_id("Part", id)?)?,
        ["Order", id, "getRelatedObjects"] => document_lists::related(books, parse_id("Order", id)?, query)?,
        ["Document", id, "download"] => receipts::download(books, parse_id("Document", id)?)?,
        ["Voucher", id, "downloadDocument"] => receipts::download_by_voucher(books, parse_id("Voucher", id)?)?,
        [model, id, "getDiscounts"] => match Kind::of_model(model) {
            Some(kind) if kind.traits().outgoing => {
                document_lists::discounts(books.document(kind, parse_id(model, id)?)?, query)
            }
            _ => return Ok(None),
        },
        [model, id] => {
            return Ok(records::by_id(books, model, parse_id(model, id)?)?.map(|record| Reply::objects(vec![record])));
        }
        [model] => return lists::list(books, model, query),
        _ => return Ok(None),
    };
    Ok(Some(reply))
}

/// Everything that can change the books, which includes fetching a PDF or a number.
fn write(books: &mut Books, method: &Method, path: &[&str], query: &Query, body: Fields) -> Result<Option<Reply>> {
    let Some((model, rest)) = path.split_first() else {
        return Ok(None);
    };
    match (Kind::of_model(model), rest) {
        (Some(kind), ["Factory", action]) => factories::run(books, kind, method, action, query, body),
        (None, ["Factory", "fileImportAccount"]) if *model == "CheckAccount" && method == Method::POST => {
            banking::create_import_account(books, body).map(Some)
        }
        (None, _) if *model == transactions::MODEL => banking::on_transaction(books, method, rest, body),
        (_, ["Factory", ..]) => Ok(None),
        (Some(kind), [id, action @ ..]) => {
            writes::on_document(books, (kind, parse_id(model, id)?), method, action, query, body)
        }
        (None, []) => master_data::write(books, method, model, None, body),
        (None, [id]) => master_data::write(books, method, model, Some(parse_id(model, id)?), body),
        _ => Ok(None),
    }
}

fn parse_id(model: &str, text: &str) -> Result<Id> {
    text.parse().map_err(|_| Refusal::not_found(model, text))
}
