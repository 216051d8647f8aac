//! Reads what sales are checked against: a document's language, earlier reminders, and the sales of whole years.

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::documents::DocumentQuery;
use crate::books::sales::e_invoice_duty;
use crate::books::sales::one_stop_shop::DistanceSales;
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Period, PrintLanguage};
use crate::error::Result;
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::Listing;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;

/// The turnover of a past year hardly changes, and only decides a warning, so not every draft reads that year again.
const TURNOVER_KEPT_FOR: Duration = Duration::from_secs(30 * 60);

impl Reader {
    /// No GET shows the language. This POST renders the document, and changes nothing.
    pub async fn print_language(&self, document: &Document) -> Result<PrintLanguage> {
        let path = format!("/{}/{}/render", document.kind.object_name(), document.id);
        let reply = self.get(&Request::new(Method::POST, path).body(json!({"forceReload": false}))).await?;
        let rendered = reply.objects::<Value>()?;
        let mut parameters = rendered["parameters"].as_array().into_iter().flatten();
        let value = parameters.find(|parameter| parameter["key"] == "language").map(|language| &language["value"]);
        value.and_then(|value| value.as_str()?.parse().ok()).ok_or_else(|| unreadable_reply("it names no language"))
    }

    /// The reminders as their own rows describe them, which is without what is open on their invoices.
    pub async fn reminders_since(&self, day: Option<Day>) -> Result<Listing<Document>> {
        let period = Period { from: day, to: None };
        let query = DocumentQuery { period, r#type: Some(DocumentType::Reminder), ..DocumentQuery::default() };
        Ok(self.read_document_rows(DocumentKind::Invoice, &query).await?.retain(|row| query.matches(row)))
    }

    pub async fn distance_sales(&self, day: Day) -> Result<DistanceSales> {
        let query = DocumentQuery { period: DistanceSales::period(day), ..DocumentQuery::default() };
        let (invoices, credit_notes, countries) = tokio::try_join!(
            self.documents(DocumentKind::Invoice, &query),
            self.read_document_rows(DocumentKind::CreditNote, &query),
            self.countries()
        )?;
        let mut documents = [invoices.require_complete()?, credit_notes.require_complete()?].concat();
        documents.retain(|document| query.matches(document));
        Ok(DistanceSales::of(&documents, &countries.require_complete()?, day))
    }

    /// The turnover of the year that decides who must issue e-invoices first.
    pub async fn turnover_of_deciding_year(&self) -> Result<Money> {
        let mut remembered = self.remembered_turnover().lock().await;
        if let Some((_, turnover)) = remembered.filter(|(read_at, _)| read_at.elapsed() < TURNOVER_KEPT_FOR) {
            return Ok(turnover);
        }
        let read = async |kind, r#type| {
            let query = DocumentQuery { period: e_invoice_duty::deciding_year(), r#type, ..DocumentQuery::default() };
            let listing = self.without_cache().read_document_rows(kind, &query).await?;
            Ok(e_invoice_duty::turnover(&listing.retain(|row| query.matches(row)).require_complete()?))
        };
        let sums: Result<_> = tokio::try_join!(
            read(DocumentKind::Invoice, None),
            read(DocumentKind::CreditNote, None),
            read(DocumentKind::Voucher, Some(DocumentType::Revenue))
        );
        let (invoices, credit_notes, vouchers) = sums?;
        Ok(remembered.insert((Instant::now(), invoices + credit_notes + vouchers)).1)
    }
}
