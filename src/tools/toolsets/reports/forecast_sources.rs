//! Reads what the forecast needs, for `sevdesk_cash_position` and `sevdesk_overview`.

use std::collections::HashMap;

use super::skonto_offers;
use super::sources::JournalSources;
use super::vat_basis::filed_returns;
use crate::books::aging::{self, ProbablePayments};
use crate::books::forecast::{self, BankHistory, Forecast, ForecastInputs, ProbablePayment};
use crate::books::paying::SkontoOffer;
use crate::books::reports::journal::{JournalView, SalesDetail};
use crate::books::reports::vat::{Basis, FiledReturn};
use crate::books::reports::{DocumentKey, Ledger, Remarks};
use crate::books::taxes_due::deadlines::{self, Deadline};
use crate::books::taxes_due::outstanding::{self, OutstandingVat};
use crate::books::taxes_due::schedule::VatSchedule;
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Period};
use crate::copy::CopyReader;
use crate::error::Result;
use crate::sevdesk::DocumentQuery;
use crate::tools::toolsets::banking::matches::{Matches, own_company};

pub struct ForecastSources {
    pub matches: Matches,
    pub probably_paid: ProbablePayments,
    pub skonto_offers: HashMap<DocumentKey, SkontoOffer>,
    pub taxes: Taxes,
    pub outstanding_vat: Vec<OutstandingVat>,
    ledger: Ledger,
    templates: Vec<Document>,
    bank: BankHistory,
    today: Day,
}

pub struct Taxes {
    pub schedule: Option<VatSchedule>,
    arisen_vat: Vec<OutstandingVat>,
    /// Those of the VAT returns are not among them. It is empty unless the deadlines were asked for.
    pub deadlines: Vec<Deadline>,
}

/// The deadlines take the sales of an earlier quarter than the forecast does.
#[derive(Clone, Copy, PartialEq)]
pub enum TaxDetail {
    Vat,
    VatAndDeadlines,
}

impl ForecastSources {
    pub async fn read(books: &CopyReader, today: Day, detail: TaxDetail, remarks: &mut Remarks) -> Result<Self> {
        let since = |day| Period { from: Some(day), to: None };
        let (mut bank_gaps, view) = (Vec::new(), JournalView::Documents(None, SalesDetail::Totals));
        let templates = DocumentQuery { r#type: Some(DocumentType::Template), ..DocumentQuery::default() };
        let (records, bank, templates, returns, company, own_company) = tokio::try_join!(
            Box::pin(books.journal_records(view, since(forecast::first_day_of_documents(today)))),
            Box::pin(books.bank(since(forecast::first_day_of_transactions(today)), &mut bank_gaps)),
            Box::pin(books.sevdesk().documents(DocumentKind::Invoice, &templates)),
            filed_returns(books),
            books.sevdesk().company(),
            own_company(books.sevdesk()),
        )?;
        remarks.gaps.extend(records.gaps.into_iter().chain(bank_gaps));
        let templates = templates.collect_gaps(&mut remarks.gaps);
        if returns.is_none() {
            remarks.gaps.push("The filed VAT returns could not be read, so the VAT's days are guessed.".to_owned());
        }
        let returns = returns.map(|returns| returns.collect_gaps(&mut remarks.gaps)).unwrap_or_default();
        let bank = BankHistory::of(&bank, &own_company, today);

        // The open documents are among those that were just read, so they are asked for only now.
        let mut of_open_items = Remarks::default();
        let open_items = async {
            let matches = Matches::read(books, &mut of_open_items.gaps).await?;
            let paid = aging::probable_payments(&matches.transactions, &matches.candidates, &matches.outcomes);
            let open: Vec<&Document> = matches.candidates.iter().map(|candidate| &candidate.document).collect();
            Ok((skonto_offers::read(books, &open, &paid, today, &mut of_open_items).await?, paid, matches))
        };
        let ((skonto_offers, probably_paid, matches), taxes) = tokio::try_join!(
            Box::pin(open_items),
            Box::pin(Taxes::read(books, today, detail, company.small_business, &returns, &bank, remarks)),
        )?;
        remarks.gaps.extend(of_open_items.gaps);
        remarks.notes.extend(of_open_items.notes);
        let mut unbooked_vat = Vec::new();
        if taxes.schedule.is_some_and(|schedule| schedule.basis == Basis::Cash) {
            let payments = ProbablePayment::all(&matches.transactions, &matches.outcomes, &matches.candidates);
            unbooked_vat.extend(payments.iter().map(|payment| payment.vat(&matches.candidates)));
        }
        let outstanding_vat = outstanding::unpaid(&taxes.arisen_vat, &unbooked_vat, &bank.vat_payments);
        Ok(Self {
            outstanding_vat,
            matches,
            probably_paid,
            skonto_offers,
            taxes,
            ledger: records.ledger,
            templates,
            bank,
            today,
        })
    }

    pub fn forecast(&self, balance: Money) -> Forecast {
        Forecast::of(ForecastInputs {
            today: self.today,
            balance,
            open: &self.matches.candidates,
            unassigned: &self.matches.transactions,
            matches: &self.matches.outcomes,
            skonto_offers: &self.skonto_offers,
            documents: self.ledger.documents(),
            templates: &self.templates,
            bank: &self.bank,
            vat_schedule: self.taxes.schedule,
            outstanding_vat: &self.outstanding_vat,
        })
    }
}

impl Taxes {
    async fn read(
        books: &CopyReader,
        today: Day,
        detail: TaxDetail,
        small_business: bool,
        returns: &[FiledReturn],
        bank: &BankHistory,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let (payments, last_day) = (&bank.vat_payments, forecast::last_day(today));
        let deadlines = |journal: &_| match detail {
            TaxDetail::Vat => Vec::new(),
            TaxDetail::VatAndDeadlines => deadlines::of_other_duties(today, last_day, small_business, journal),
        };
        let Some(schedule) = VatSchedule::of(small_business, returns, payments, today) else {
            return Ok(Self { schedule: None, arisen_vat: Vec::new(), deadlines: deadlines(&Default::default()) });
        };
        let periods = outstanding::periods(schedule, today, last_day);
        let first_days = periods.iter().map(|period| period.first_day);
        let of_sales = (detail == TaxDetail::VatAndDeadlines).then(|| deadlines::first_day_of_sales(today));
        let days = Period { from: first_days.chain(of_sales).min(), to: periods.last().map(|last| last.last_day()) };

        // The return's own notes are for somebody who files it, so only its gaps are passed on.
        let (view, mut of_return) = (JournalView::Vat(schedule.basis), Remarks::default());
        let sources = JournalSources::read(books, view, days).await?;
        let journal = sources.journal(books, view, days, &mut of_return).await?;
        remarks.gaps.extend(of_return.gaps);
        let arisen_vat = outstanding::arisen(schedule, &periods, &journal, returns);
        Ok(Self { schedule: Some(schedule), arisen_vat, deadlines: deadlines(&journal) })
    }
}
