//! Sends requests to a practice company without a socket, and builds their bodies.

use axum::extract::State;
use axum::http::Method;
use jiff::civil::{Date, date};
use serde_json::{Value, json};

use crate::practice::api::handler::handle;
use crate::practice::api::reply::Reply;
use crate::practice::api::request::Request;
use crate::practice::api::routes::answer;
use crate::practice::database::kind::Kind;
use crate::practice::id::USER_ID;
use crate::practice::{Company, Options};

pub const TODAY: Date = date(2026, 3, 18);
pub const HOST: &str = "127.0.0.1:8765";
pub const TOKEN: (&str, &str) = ("authorization", "0123456789abcdef0123456789abcdef");
pub const NO_BODY: &Value = &Value::Null;
pub const FROM_ORDER: &str = "/Invoice/Factory/createInvoiceFromOrder";

pub fn options(today: Date) -> Options {
    Options { today, ..Options::today() }
}

pub fn company_with_history() -> Company {
    Company::new(&options(TODAY))
}

pub fn empty_company() -> Company {
    Company::empty(&options(TODAY))
}

/// Returns the usual company and then the contrary one, both without history.
pub fn both_companies() -> [Company; 2] {
    [false, true].map(|contrary| Company::empty(&Options { contrary, ..options(TODAY) }))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

/// Returns the text of a PDF. WinAnsi is read as Latin-1, so the euro sign is U+0080.
pub fn printed_text(pdf: &str) -> String {
    let strings = pdf.split(" Td <").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    strings.flat_map(|digits| hex::decode(digits).expect("hex").into_iter().chain([b'\n'])).map(char::from).collect()
}

pub fn sums(document: &Value) -> [&str; 3] {
    ["sumNet", "sumTax", "sumGross"].map(|key| text(&document[key]))
}

pub fn path_of(record: &Value) -> String {
    format!("/{}/{}", text(&record["objectName"]), text(&record["id"]))
}

pub fn reference_to(path: &str) -> Value {
    let (model, id) = path[1..].split_once('/').expect("a model and an id");
    reference(model, id)
}

pub fn reference(model: &str, id: impl ToString) -> Value {
    json!({ "id": id.to_string(), "objectName": model })
}

pub fn position(quantity: &str, price: &str, tax_rate: u8) -> Value {
    json!({
        "objectName": "InvoicePos", "mapAll": true, "name": "Arbeit", "unity": reference("Unity", 1),
        "quantity": quantity, "price": price, "taxRate": tax_rate,
    })
}

pub fn form(field: &str, content: &[u8]) -> Vec<u8> {
    let start = format!("--edge\r\nContent-Disposition: form-data; name=\"{field}\"; filename=\"Beleg.pdf\"\r\n\r\n");
    [start.as_bytes(), content, b"\r\n--edge--\r\n"].concat()
}

/// Returns the body that saves a stored document again and changes nothing.
pub fn update_of(path: &str) -> Value {
    let mut head = reference_to(path);
    head["mapAll"] = true.into();
    let kind = Kind::of_model(text(&head["objectName"])).expect("a document");
    json!({ kind.spec().key: head })
}

/// Returns the body of an open expense of 119 euros gross, on the account with this id.
pub fn voucher_on(account: u32, rule: u8, tax_rate: u8) -> Value {
    let mut body = voucher_body(100);
    body["voucher"]["taxRule"] = reference("TaxRule", rule);
    body["voucherPosSave"][0]["accountDatev"] = reference("AccountDatev", account);
    body["voucherPosSave"][0]["taxRate"] = tax_rate.into();
    body
}

/// Returns the body of an expense of 119 euros.
pub fn voucher_body(status: u16) -> Value {
    json!({
        "voucher": {
            "objectName": "Voucher", "mapAll": true, "voucherDate": "10.03.2026", "status": status,
            "supplierName": "Laden", "description": "B-1", "creditDebit": "C", "voucherType": "VOU",
            "taxRule": reference("TaxRule", 9), "currency": "EUR",
        },
        "voucherPosSave": [{
            "objectName": "VoucherPos", "mapAll": true, "accountDatev": reference("AccountDatev", 4266),
            "taxRate": 19, "net": false, "sumGross": 119, "sumNet": 1,
        }],
    })
}

/// Returns the route that saves this body, and the kind of its document.
pub fn saving_route(body: &Value) -> (String, Kind) {
    let kind = Kind::ALL.into_iter().find(|kind| body.get(kind.spec().key).is_some()).expect("a head");
    (format!("/{0}/Factory/save{0}", kind.model()), kind)
}

impl Company {
    pub(super) fn call(&self, method: Method, path: &str, body: &Value) -> (u16, Value) {
        let uri = format!("/api/v1{path}").parse().expect("a valid address");
        let body = body.to_string();
        let request = Request { method: &method, uri: &uri, host: HOST, body: body.as_bytes() };
        match answer(&mut self.database(), &request) {
            Ok(Reply::Json(status, body)) => (status.as_u16(), body),
            Ok(Reply::Pdf(bytes)) => (200, String::from_utf8(bytes).expect("ASCII").into()),
            Err(refusal) => (refusal.status, refusal.body()),
        }
    }

    /// Sends a request through the whole handler, for requests or replies that are not JSON.
    pub(super) fn raw(&self, method: Method, uri: &str, headers: &[(&str, &str)], body: Vec<u8>) -> (u16, Vec<u8>) {
        let headers = headers.iter().map(|(name, value)| (name.parse().expect(name), value.parse().expect(value)));
        let exchange = async {
            let uri = uri.parse().expect(uri);
            let response = handle(State(self.clone()), method, uri, headers.collect(), body.into()).await;
            let status = response.status().as_u16();
            (status, axum::body::to_bytes(response.into_body(), usize::MAX).await.expect("a body").to_vec())
        };
        tokio::runtime::Builder::new_current_thread().build().expect("a runtime").block_on(exchange)
    }

    pub(super) fn upload(&self, field: &str, content: &[u8]) -> (u16, Value) {
        let headers = [TOKEN, ("content-type", "multipart/form-data; boundary=edge")];
        let (status, reply) =
            self.raw(Method::POST, "/api/v1/Voucher/Factory/uploadTempFile", &headers, form(field, content));
        (status, serde_json::from_slice(&reply).expect("JSON"))
    }

    pub(super) fn accepted(&self, method: Method, path: &str, body: &Value) -> Value {
        let (_, reply) = self.call(method, path, body);
        assert!(reply.get("error").is_none(), "{path}: {reply}");
        reply
    }

    /// Asserts that the request is refused and changes nothing. Returns the status and the error code.
    pub(super) fn refused(&self, method: Method, path: &str, body: &Value) -> (u16, Option<u64>) {
        let before = self.fingerprint();
        let (status, reply) = self.call(method, path, body);
        assert!(reply["error"].is_object(), "{path}: {reply}");
        assert_eq!(self.fingerprint(), before, "{path} changed the database");
        (status, reply["error"]["code"].as_u64())
    }

    pub(super) fn get(&self, path: &str) -> Value {
        self.accepted(Method::GET, path, &Value::Null)
    }

    pub(super) fn rows(&self, path: &str) -> Vec<Value> {
        self.get(path)["objects"].as_array().expect("a list").clone()
    }

    pub(super) fn first(&self, path: &str) -> Value {
        self.get(path)["objects"][0].clone()
    }

    pub(super) fn count(&self, path_with_query: &str) -> u64 {
        self.get(&format!("{path_with_query}&countAll=true&limit=1"))["total"].as_u64().expect("a total")
    }

    /// Returns the body of an invoice over 119 euros.
    pub(super) fn invoice_body(&self) -> Value {
        json!({
            "invoice": {
                "objectName": "Invoice", "mapAll": true, "invoiceDate": "10.03.2026", "status": 100,
                "contact": reference("Contact", text(&self.first("/Contact")["id"])),
                "contactPerson": reference("SevUser", USER_ID), "invoiceType": "RE", "showNet": true,
                "taxRule": reference("TaxRule", 1), "currency": "EUR", "timeToPay": 14,
                "addressCountry": reference("StaticCountry", 1),
            },
            "invoicePosSave": [position("1", "100", 19)],
        })
    }

    /// Returns the invoice's body, turned into that of another kind.
    pub(super) fn sale_body(&self, kind: Kind, mut positions: Vec<Value>) -> Value {
        let spec = kind.spec();
        let mut head = self.invoice_body()["invoice"].take();
        head["objectName"] = spec.model.into();
        head[spec.date_key] = "10.03.2026".into();
        head["deliveryDate"] = "09.03.2026".into();
        head["orderNumber"] = "AN-7".into();
        positions.iter_mut().for_each(|position| position["objectName"] = spec.position_model.into());
        json!({ spec.key: head, format!("{}PosSave", spec.key): positions })
    }

    /// Returns the body of a credit note that lowers the invoice by this net price at 19 %.
    pub(super) fn credit_body(&self, invoice: &str, price: &str) -> Value {
        let mut body = self.sale_body(Kind::CreditNote, vec![position("1", price, 19)]);
        body["creditNote"]["bookingCategory"] = "UNDERACHIEVEMENT".into();
        body["creditNote"]["refSrcInvoice"] = reference_to(invoice);
        body
    }

    /// Tries to save a document, and returns the HTTP status.
    pub(super) fn try_save(&self, body: &Value) -> u16 {
        self.call(Method::POST, &saving_route(body).0, body).0
    }

    /// Saves an order of 400 euros net and 464 gross, and returns its path.
    pub(super) fn offer(&self) -> String {
        self.save(&self.sale_body(Kind::Order, vec![position("1", "300", 19), position("1", "100", 7)]))
    }

    /// Bills a quarter of the order in advance, and returns the finished invoice.
    pub(super) fn advance(&self, order: &str) -> String {
        let billing = json!({ "order": reference_to(order), "partialType": "AR", "type": "percentage", "amount": 25 });
        let advance = path_of(&self.web_app().post(FROM_ORDER, &billing));
        self.finish(&advance);
        advance
    }

    /// Adds a line to the statement of the online account, and returns its path.
    pub(super) fn import(&self, amount: i64) -> String {
        let line = json!({
            "checkAccount": self.account("online"), "amount": amount, "valueDate": "2026-03-12T12:00:00+01:00",
        });
        path_of(&self.post("/CheckAccountTransaction", &line))
    }

    /// Returns the body of a partial booking from a line of the statement.
    pub(super) fn payment_from(&self, transaction: &str, amount: i64) -> Value {
        let mut payment = self.payment(amount, "N");
        payment["checkAccount"] = self.account("online");
        payment["checkAccountTransaction"] = reference_to(transaction);
        payment
    }

    pub(super) fn post(&self, path: &str, body: &Value) -> Value {
        self.accepted(Method::POST, path, body)["objects"].take()
    }

    pub(super) fn put(&self, path: &str, body: &Value) -> Value {
        self.accepted(Method::PUT, path, body)["objects"].take()
    }

    pub(super) fn finish(&self, path: &str) -> Value {
        self.put(&format!("{path}/sendBy"), &json!({ "sendType": "VPDF" }))
    }

    /// Returns the path of the new document.
    pub(super) fn save(&self, body: &Value) -> String {
        let (route, kind) = saving_route(body);
        path_of(&self.post(&route, body)[kind.spec().key])
    }

    pub(super) fn refused_to_save(&self, body: &Value) -> (u16, Option<u64>) {
        self.refused(Method::POST, &saving_route(body).0, body)
    }

    pub(super) fn open_invoice(&self) -> String {
        self.open_invoice_with("currency", "EUR")
    }

    pub(super) fn open_invoice_with(&self, key: &str, value: &str) -> String {
        let mut body = self.invoice_body();
        body["invoice"][key] = value.into();
        let path = self.save(&body);
        self.finish(&path);
        path
    }

    pub(super) fn account(&self, account_type: &str) -> Value {
        let accounts = self.rows("/CheckAccount");
        let account = accounts.iter().find(|row| row["type"] == account_type).expect("an account");
        reference("CheckAccount", text(&account["id"]))
    }

    pub(super) fn payment(&self, amount: i64, booking_type: &str) -> Value {
        json!({ "amount": amount, "date": "12.03.2026", "type": booking_type, "checkAccount": self.account("offline") })
    }
}
