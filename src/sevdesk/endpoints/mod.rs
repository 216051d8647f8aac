//! Every request that we may send, with the lowest tier that it needs.
//!
//! Whatever is not listed is refused, down to single parameters and body keys: some GETs
//! finalize documents, and sevDesk drops a misspelled key without a word.

#[cfg(test)]
mod departures;
#[cfg(test)]
mod spec;
mod writes;

use std::sync::LazyLock;

use reqwest::Method;
use serde_json::Value;

use super::request::Request;
use crate::tier::Tier;

pub struct Endpoint {
    pub method: Method,
    /// `{id}` stands for digits.
    pub path: String,
    pub tier: Tier,
    pub params: Vec<String>,
    /// Dotted paths. A reference (`id` and `objectName`) counts as one value.
    pub body_keys: Vec<String>,
    /// Parameters and body keys that must hold exactly this value, or the request does more.
    pub pinned: Vec<(String, String)>,
}

impl Endpoint {
    fn new(tier: Tier, method: Method, path: &str) -> Self {
        Self { method, path: path.to_owned(), tier, params: Vec::new(), body_keys: Vec::new(), pinned: Vec::new() }
    }

    fn read(path: &str) -> Self {
        Self::new(Tier::Read, Method::GET, path)
    }

    fn list(path: &str) -> Self {
        Self::read(path).params("limit offset countAll embed")
    }

    fn params(mut self, names: &str) -> Self {
        self.params.extend(names.split_whitespace().map(str::to_owned));
        self
    }

    fn filter_by(self, reference: &str) -> Self {
        self.params(&format!("{reference}[id] {reference}[objectName]"))
    }

    fn body(mut self, prefix: &str, keys: &str) -> Self {
        self.body_keys.extend(keys.split_whitespace().map(|key| format!("{prefix}{key}")));
        self
    }

    fn pin(mut self, key: &str, value: &str) -> Self {
        self.pinned.push((key.to_owned(), value.to_owned()));
        self
    }

    pub(super) fn admits(&self, request: &Request) -> bool {
        let mut fields = Vec::new();
        if let Some(body) = &request.body {
            flatten("", body, &mut fields);
        }
        let holds = |(key, pinned): &(String, String)| {
            let mut values = request.query.iter().chain(&fields).filter(|(name, _)| name == key).peekable();
            values.peek().is_some() && values.all(|(_, value)| value == pinned)
        };
        self.method == request.method
            && path_matches(&self.path, &request.path)
            && request.query.iter().all(|(name, _)| self.params.contains(name))
            && fields.iter().all(|(key, _)| self.body_keys.contains(key))
            && self.pinned.iter().all(holds)
    }
}

pub(super) fn path_matches(pattern: &str, path: &str) -> bool {
    let segment_matches = |(expected, actual): (&str, &str)| match expected {
        "{id}" => !actual.is_empty() && actual.bytes().all(|byte| byte.is_ascii_digit()),
        _ => expected == actual,
    };
    pattern.split('/').count() == path.split('/').count()
        && pattern.split('/').zip(path.split('/')).all(segment_matches)
}

fn flatten(key: &str, value: &Value, fields: &mut Vec<(String, String)>) {
    match value {
        Value::Object(map)
            if key.is_empty() || !(map.len() == 2 && map.contains_key("id") && map.contains_key("objectName")) =>
        {
            for (name, inner) in map {
                flatten(format!("{key}.{name}").trim_start_matches('.'), inner, fields);
            }
        }
        Value::Array(items) => items.iter().for_each(|item| flatten(key, item, fields)),
        _ => fields.push((key.to_owned(), value.to_string())),
    }
}

/// `None` for a request that the table does not know.
pub(super) fn required_tier(request: &Request) -> Option<Tier> {
    all().iter().filter(|endpoint| endpoint.admits(request)).map(|endpoint| endpoint.tier).min()
}

pub fn all() -> &'static [Endpoint] {
    static TABLE: LazyLock<Vec<Endpoint>> =
        LazyLock::new(|| [reads(), files(), raw_reads(), writes::all()].into_iter().flatten().collect());
    &TABLE
}

fn files() -> Vec<Endpoint> {
    let pdf = |path| Endpoint::read(path).params("preventSendBy").pin("preventSendBy", "true");
    vec![
        pdf("/Invoice/{id}/getPdf"),
        pdf("/CreditNote/{id}/getPdf"),
        pdf("/Order/{id}/getPdf"),
        Endpoint::read("/Invoice/{id}/getXml"),
        Endpoint::read("/Document/{id}/download"),
    ]
}

/// Only raw reads send these.
fn raw_reads() -> Vec<Endpoint> {
    vec![
        Endpoint::list("/AccountingContact").filter_by("contact"),
        Endpoint::list("/ContactCustomField"),
        Endpoint::list("/ContactCustomFieldSetting"),
        Endpoint::list("/PrivateTransactionRule"),
        Endpoint::list("/Tag").params("name"),
        Endpoint::list("/TagRelation"),
        Endpoint::list("/TaxRule"),
        Endpoint::list("/TextTemplate"),
        Endpoint::read("/Order/{id}/getRelatedObjects").params("includeItself sortByType embed"),
        Endpoint::read("/Part/{id}/getStock"),
        Endpoint::read("/ReceiptGuidance/forAccountNumber").params("accountNumber"),
        Endpoint::read("/ReceiptGuidance/forTaxRule").params("taxRule"),
    ]
}

fn reads() -> Vec<Endpoint> {
    let documents = |path| Endpoint::list(path).params("status startDate endDate updateAfter").filter_by("contact");
    let mut table = vec![
        Endpoint::read("/Tools/bookkeepingSystemVersion"),
        Endpoint::read("/ReceiptGuidance/forAllAccounts"),
        Endpoint::read("/AccountingType/{id}"),
        Endpoint::list("/Asset"),
        Endpoint::list("/TaxSet"),
        Endpoint::list("/VatReport"),
        Endpoint::list("/Category").params("objectType"),
        Endpoint::list("/Contact").params("depth customerNumber updateAfter"),
        Endpoint::list("/ContactAddress").filter_by("contact"),
        Endpoint::list("/CommunicationWay").filter_by("contact"),
        documents("/Invoice").params("invoiceType invoiceNumber").filter_by("origin"),
        documents("/CreditNote").params("creditNoteNumber").filter_by("origin"),
        documents("/Order").params("orderNumber"),
        documents("/Voucher").params("creditDebit descriptionLike"),
        Endpoint::list("/InvoicePos").filter_by("invoice"),
        Endpoint::list("/CreditNotePos").filter_by("creditNote"),
        Endpoint::list("/OrderPos").filter_by("order"),
        Endpoint::list("/VoucherPos").filter_by("voucher"),
        Endpoint::read("/CheckAccount/{id}/getBalanceAtDate").params("date"),
        Endpoint::list("/CheckAccountTransaction")
            .params("status startDate endDate paymtPurpose payeePayerName")
            .filter_by("checkAccount"),
        Endpoint::list("/CheckAccountTransactionLog").filter_by("checkAccountTransaction"),
    ];
    for name in
        ["SevClient", "SevUser", "Unity", "StaticCountry", "PaymentMethod", "CostCentre", "CheckAccount", "Part"]
    {
        table.push(Endpoint::list(&format!("/{name}")));
    }
    for name in
        ["Contact", "Invoice", "CreditNote", "Order", "Voucher", "CheckAccount", "CheckAccountTransaction", "Part"]
    {
        table.push(Endpoint::read(&format!("/{name}/{{id}}")).params("embed"));
    }
    for name in ["Invoice", "CreditNote", "Order"] {
        table.push(Endpoint::list(&format!("/{name}/{{id}}/getDiscounts")));
    }
    table
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn save_invoice(head: Value) -> Request {
        Request::new(Method::POST, "/Invoice/Factory/saveInvoice").body(json!({ "invoice": head }))
    }

    #[test]
    fn known_requests_have_their_lowest_tier() {
        assert_eq!(required_tier(&Request::get("/Invoice/12").param("embed", "contact")), Some(Tier::Read));
        assert_eq!(required_tier(&save_invoice(json!({"status": 100}))), Some(Tier::Write));
        assert_eq!(required_tier(&Request::new(Method::DELETE, "/Invoice/12")), Some(Tier::Commit));
        assert_eq!(required_tier(&Request::new(Method::POST, "/Invoice/12/sendViaEmail")), Some(Tier::External));
    }

    #[test]
    fn side_effects_and_strangers_are_unknown() {
        for request in [
            Request::get("/Invoice/12/getPdf"),
            Request::get("/CreditNote/12/sendByWithRender"),
            Request::get("/Export/datevCSV").param("enshrine", true),
            Request::get("/Invoice/12/../12/getPdf"),
            Request::get("/Invoice/"),
            Request::get("/Invoice").param("staus", 200),
            save_invoice(json!({"status": 200})),
            save_invoice(json!({"header": "no status"})),
            save_invoice(json!({"status": 100, "enshrined": "2026-01-01"})),
        ] {
            assert_eq!(required_tier(&request), None, "{request:?}");
        }
    }
}
