//! `sevdesk_csv_export`: saves records as a table for a spreadsheet.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::report::{Report, ReportArgs};
use super::sources::JournalSources;
use crate::books::chart::ChartAccount;
use crate::books::reports::journal::{JournalView, Posting, SalesDetail};
use crate::books::reports::turnover::{self, CountedDocument};
use crate::books::reports::{Flow, Remarks};
use crate::books::{Document, DocumentKind, Money, Period, Sums, TaxRule};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::files::SavedFile;
use crate::files::spreadsheet::{self, Cell};
use crate::language::Language;
use crate::personal::PersonalText;
use crate::sevdesk::DocumentQuery;
use crate::tools::framework::arguments::group;
use crate::tools::framework::context::Context;
use crate::tools::toolsets::documents::naming;

/// The column headings in English and in German. The first one must not start with `ID`, or Excel takes the file for
/// another format.
const DOCUMENT_COLUMNS: [&str; 2] = [
    "Number;Date;Type;Status;Contact;Tax rule;Net EUR;VAT EUR;Gross EUR;Due;Foreign currency;Foreign gross;sevDesk id",
    "Nummer;Datum;Art;Status;Kontakt;Steuerregel;Netto EUR;USt. EUR;Brutto EUR;Fällig;Fremdwährung;Brutto in \
     Fremdwährung;sevDesk-ID",
];

const OPEN_COLUMN: [&str; 2] = ["Open EUR", "Offen EUR"];

const ACCOUNT_COLUMNS: [&str; 2] = ["Account;Account name", "Konto;Kontobezeichnung"];

const POSTING_COLUMNS: [&str; 2] = [
    "Date;Account;Account name;Debit EUR;Credit EUR;Tax rule;Tax rate;Number;Contact;sevDesk id",
    "Datum;Konto;Kontobezeichnung;Soll EUR;Haben EUR;Steuerregel;Steuersatz;Nummer;Kontakt;sevDesk-ID",
];

const TRANSACTION_COLUMNS: [&str; 2] = [
    "Date;Account;Name;IBAN;Purpose;Amount;Currency;Status;sevDesk id",
    "Datum;Konto;Name;IBAN;Verwendungszweck;Betrag;Währung;Status;sevDesk-ID",
];

#[rustfmt::skip]
const GERMAN_STATUSES: [(&str, &str); 15] = [
    ("draft", "Entwurf"), ("open", "offen"), ("partly_paid", "teilweise bezahlt"), ("paid", "bezahlt"),
    ("cancelled", "storniert"), ("inactive", "inaktiv"), ("sent", "versendet"), ("rejected", "abgelehnt"),
    ("accepted", "angenommen"), ("partly_invoiced", "teilweise berechnet"), ("invoiced", "berechnet"),
    ("unassigned", "offen"), ("partly_assigned", "teilweise zugeordnet"), ("private", "privat"), ("booked", "gebucht"),
];

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    of: CsvSubject,
    #[serde(flatten, deserialize_with = "group")]
    report: ReportArgs,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum CsvSubject {
    Revenue,
    Expenses,
    Invoices,
    CreditNotes,
    Orders,
    Vouchers,
    Transactions,
    Postings,
}

#[derive(Serialize)]
pub struct CsvExport {
    #[serde(flatten)]
    saved: SavedFile,
    rows: usize,
}

type Rows = Vec<Vec<Cell>>;

pub async fn run(context: Context, Args { of, report }: Args) -> Result<Report<CsvExport>> {
    let (period, services) = (report.period.resolve()?, context.services.clone());
    let ends = [period.from.map(|day| format!("from {day}")), period.to.map(|day| format!("to {day}"))];
    let title = format!("{} {}", serialized_name(of), ends.into_iter().flatten().collect::<Vec<_>>().join(" "));
    let work = |books: Arc<CopyReader>| async move {
        let (mut remarks, language) = (Remarks::default(), services.settings.language);
        let table = Table { books: &books, period, language };
        let rows = match of {
            CsvSubject::Revenue => table.counted_document_rows(Flow::Revenue, &mut remarks).await?,
            CsvSubject::Expenses => table.counted_document_rows(Flow::Expense, &mut remarks).await?,
            CsvSubject::Invoices => table.document_rows(DocumentKind::Invoice, &mut remarks).await?,
            CsvSubject::CreditNotes => table.document_rows(DocumentKind::CreditNote, &mut remarks).await?,
            CsvSubject::Orders => table.document_rows(DocumentKind::Order, &mut remarks).await?,
            CsvSubject::Vouchers => table.document_rows(DocumentKind::Voucher, &mut remarks).await?,
            CsvSubject::Transactions => table.transactions(&mut remarks).await?,
            CsvSubject::Postings => table.postings(&mut remarks).await?,
        };
        let columns: &[_] = match of {
            CsvSubject::Revenue | CsvSubject::Expenses => &[DOCUMENT_COLUMNS, ACCOUNT_COLUMNS],
            CsvSubject::Transactions => &[TRANSACTION_COLUMNS],
            CsvSubject::Postings => &[POSTING_COLUMNS],
            _ => &[DOCUMENT_COLUMNS, OPEN_COLUMN],
        };
        let header: Vec<&str> =
            columns.iter().flat_map(|[english, german]| language.pick(english, german).split(';')).collect();
        let content = spreadsheet::csv(&header, &rows)
            .map_err(|_| Error::internal("The table could not be written. Please report it."))?;
        // The file may be passed on without this result's notes, so its name must say that it is incomplete.
        let title = if remarks.gaps.is_empty() { title } else { format!("INCOMPLETE {title}") };
        Ok((CsvExport { saved: services.save(&title, "csv", content).await?, rows: rows.len() }, remarks))
    };
    context.report(report.refresh, work).await
}

fn serialized_name(choice: impl Serialize) -> String {
    json!(choice).as_str().unwrap_or_default().to_owned()
}

/// The file is for the owner, so nothing is withheld from it.
fn personal_cell(text: &Option<PersonalText>) -> Cell {
    Cell::Text(text.as_ref().map(|text| text.reveal().to_owned()))
}

struct Table<'a> {
    books: &'a CopyReader,
    period: Period,
    language: Language,
}

impl Table<'_> {
    /// Returns the documents that `sevdesk_records_summarize` adds up.
    async fn counted_document_rows(&self, flow: Flow, remarks: &mut Remarks) -> Result<Rows> {
        let view = JournalView::Documents(Some(flow), SalesDetail::Accounts);
        let sources = JournalSources::read(self.books, view, self.period).await?;
        let journal = sources.journal(self.books, view, self.period, remarks).await?;
        let (documents, _) = turnover::counted_documents(&journal, |_| true);
        if documents.iter().any(|document| document.by_account().len() > 1) {
            remarks
                .add_general_note("Some documents are on several accounts. For a row an account, export `postings`.");
        }
        let row = |counted: &CountedDocument| {
            let mut row = self.document_row(counted.origin.document, counted.sums());
            row.extend(self.accounts(counted.by_account().into_iter().map(|(account, _)| account)));
            row
        };
        Ok(documents.iter().map(row).collect())
    }

    /// Returns the postings of documents by their date, which is what `sevdesk_postings_list` shows by default.
    async fn postings(&self, remarks: &mut Remarks) -> Result<Rows> {
        let view = JournalView::Documents(None, SalesDetail::Accounts);
        let sources = JournalSources::read(self.books, view, self.period).await?;
        let journal = sources.journal(self.books, view, self.period, remarks).await?;
        let mut postings: Vec<_> = journal.postings().iter().collect();
        postings.sort_by_key(|posting| posting.day);
        let row = |posting: &Posting| {
            let [number, name] = self.accounts([posting.account.as_ref()].into_iter());
            let side = |amount: Money| Cell::Amount((amount > Money::ZERO).then_some(amount));
            vec![
                Cell::Day(Some(posting.day)),
                number,
                name,
                side(posting.amount),
                side(-posting.amount),
                self.rule_cell(posting.origin().and_then(|origin| origin.rule)),
                Cell::Amount(posting.rate().map(Money::round)),
                Cell::Text(posting.record.number().map(str::to_owned)),
                personal_cell(&posting.record.name()),
                Cell::text(posting.record.reference().id),
            ]
        };
        Ok(postings.into_iter().map(row).collect())
    }

    /// Returns the accounts' numbers in one cell, and their names in another.
    fn accounts<'a>(&self, accounts: impl Iterator<Item = &'a ChartAccount> + Clone) -> [Cell; 2] {
        let numbers = accounts.clone().filter_map(|account| account.number).map(|number| number.to_string());
        let names = accounts.map(|account| account.name_with_derived_mark(self.language.pick("derived", "abgeleitet")));
        [numbers.collect::<Vec<_>>(), names.collect()].map(|texts| Cell::text(texts.join(" | ")))
    }

    fn rule_cell(&self, rule: Option<TaxRule>) -> Cell {
        Cell::Text(rule.map(|rule| self.language.pick(rule.english(), rule.german()).to_owned()))
    }

    async fn document_rows(&self, kind: DocumentKind, remarks: &mut Remarks) -> Result<Rows> {
        let query = DocumentQuery { period: self.period, ..DocumentQuery::default() };
        let mut documents = self.books.documents(kind, &query).await?.collect_gaps(&mut remarks.gaps);
        documents.sort_by_key(|document| document.day);
        remarks.add_general_note(
            "Drafts are among the rows. For rows that add up to a report's total, export `revenue` or `expenses`.",
        );
        let with_open = |document: &Document| {
            self.document_row(document, document.sums)
                .into_iter()
                .chain([Cell::Amount(Some(document.open_amount()))])
                .collect()
        };
        Ok(documents.iter().map(with_open).collect())
    }

    fn status(&self, status: impl Serialize) -> String {
        let english = serialized_name(status);
        let german =
            GERMAN_STATUSES.iter().find(|(known, _)| *known == english).map_or("unbekannt", |(_, german)| german);
        self.language.pick(&english.replace('_', " "), german).to_owned()
    }

    fn document_row(&self, document: &Document, sums: Sums) -> Vec<Cell> {
        let foreign = document.foreign.as_ref();
        vec![
            Cell::Text(document.number.clone()),
            Cell::Day(document.day),
            Cell::text(naming::noun(self.language, document.r#type)),
            Cell::text(self.status(document.status)),
            Cell::Text(document.party.name.clone()),
            self.rule_cell(document.tax_rule),
            Cell::Amount(Some(sums.net)),
            Cell::Amount(Some(sums.tax)),
            Cell::Amount(Some(sums.gross)),
            Cell::Day(document.due),
            Cell::Text(foreign.map(|foreign| foreign.currency.to_string())),
            Cell::Amount(foreign.map(|foreign| foreign.sums.gross.scaled(sums.gross, document.sums.gross))),
            Cell::text(document.id.to_string()),
        ]
    }

    async fn transactions(&self, remarks: &mut Remarks) -> Result<Rows> {
        let (transactions, accounts) =
            tokio::try_join!(self.books.transactions(self.period, None), self.books.sevdesk().bank_accounts())?;
        let (mut transactions, accounts) =
            (transactions.collect_gaps(&mut remarks.gaps), accounts.collect_gaps(&mut remarks.gaps));
        transactions.sort_by_key(|transaction| transaction.date);
        let rows = transactions.into_iter().map(|transaction| {
            let account = accounts.iter().find(|account| account.id == transaction.check_account_id);
            vec![
                Cell::Day(Some(transaction.date)),
                Cell::Text(account.map(|account| account.name.clone())),
                personal_cell(&transaction.name),
                personal_cell(&transaction.iban),
                personal_cell(&transaction.purpose),
                Cell::Amount(Some(transaction.amount)),
                Cell::Text(account.map(|account| account.currency.clone())),
                Cell::text(self.status(transaction.status)),
                Cell::text(transaction.id.to_string()),
            ]
        });
        Ok(rows.collect())
    }
}
