//! Reads what sales are checked against: a document's language, earlier reminders, and the sales of whole years.

use std::time::Duration;

use futures_util::future::try_join_all;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::documents::DocumentQuery;
use crate::books::sales::e_invoice_duty::{self, FirmSize};
use crate::books::sales::one_stop_shop::DistanceSales;
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Period, PrintLanguage};
use crate::error::{Error, Result};
use crate::sevdesk::client::Reader;
use crate::sevdesk::listing::{List, Listing, PAGE_SIZE};
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;

/// The turnover of a past year hardly changes, and only decides a warning, so not every draft reads that year again.
const FIRM_SIZE_KEPT_FOR: Duration = Duration::from_secs(30 * 60);
/// This many rows take a few seconds. A draft must not wait longer for a warning.
const MAX_ROWS_FOR_A_DRAFT: usize = 4000;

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

    /// It fails if the books are too large to read, unless their newest invoices show that sales are taxed abroad.
    pub async fn distance_sales(&self, day: Day) -> Result<DistanceSales> {
        let period = DistanceSales::period(day);
        let (mut invoices, credit_notes, countries) = tokio::try_join!(
            self.sales_within(DocumentKind::Invoice, period),
            self.sales_within(DocumentKind::CreditNote, period),
            self.countries()
        )?;
        self.link_related(&mut invoices).await?;
        let mut gaps = Vec::new();
        let documents = [invoices.collect_gaps(&mut gaps), credit_notes.collect_gaps(&mut gaps)].concat();
        let sales = DistanceSales::of(&documents, &countries.require_complete()?, day);
        if gaps.is_empty() || sales.is_taxed_abroad(Money::ZERO) {
            return Ok(sales);
        }
        Err(Error::validation(format!(
            "The sales to consumers in other EU states could not be summed. {} Give the id of the tax rule.",
            gaps.join(" ")
        )))
    }

    /// How the turnover stands to the limit above which a firm must issue e-invoices first.
    pub async fn firm_size(&self) -> Result<FirmSize> {
        let mut remembered = self.remembered_firm_size().lock().await;
        if let Some((_, size)) = remembered.filter(|(read_at, _)| read_at.elapsed() < FIRM_SIZE_KEPT_FOR) {
            return Ok(size);
        }
        let (uncached, year, mut gaps) = (self.without_cache(), e_invoice_duty::deciding_year(), Vec::new());
        let kinds = [DocumentKind::Invoice, DocumentKind::CreditNote, DocumentKind::Voucher];
        let lists = try_join_all(kinds.map(|kind| uncached.sales_within(kind, year))).await?;
        let sales: Vec<Document> = lists.into_iter().flat_map(|list| list.collect_gaps(&mut gaps)).collect();
        let size = e_invoice_duty::firm_size(e_invoice_duty::turnover(&sales), gaps.is_empty());
        Ok(remembered.insert((Instant::now(), size)).1)
    }

    /// Reads documents as their own rows describe them. Of a list that is too long it gives one page, and a gap.
    async fn sales_within(&self, kind: DocumentKind, period: Period) -> Result<Listing<Document>> {
        let only_revenue = (kind == DocumentKind::Voucher).then_some('D');
        let list = List::documents(kind).filtered(|request| request.optional_param("creditDebit", only_revenue));
        let list = list.within(period);
        let mut listed = self.page_of(&list, 0, PAGE_SIZE).await?;
        if listed.total.is_some_and(|total| total > MAX_ROWS_FOR_A_DRAFT) {
            listed.gaps.push(format!("There are more than {MAX_ROWS_FOR_A_DRAFT} documents to read."));
        } else if !listed.is_whole {
            listed = self.whole_list(&list, listed.total).await?;
        }
        let query = DocumentQuery { period, ..DocumentQuery::default() };
        let is_sale = |row: &Document| query.matches(row) && row.r#type != DocumentType::Expense;
        Ok(listed.into_listing().map(|row| row.document.expand()).retain(is_sale))
    }
}
