//! Taking a document one step back: from paid to open, or from open to draft.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::Summary;
use super::{book_payment, describe, related};
use crate::books::sales::lifecycle::{self, ResetRefusal};
use crate::books::{Document, DocumentId, DocumentKind, Payment, RecordRef, Status};
use crate::error::Result;
use crate::guard::{Change, Footprint, Landed, Prepared, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Reset(pub DocumentKind);

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    to: Target,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Open,
    Draft,
}

#[derive(Hash)]
pub struct Plan {
    pub document: Document,
    to: Status,
    pub payments: Vec<Payment>,
}

fn explanation(document: &Document, refusal: ResetRefusal) -> String {
    const PAYMENTS_FIRST: &str = "Its payments must be taken back first, with `to` set to open.";
    let correction = describe::way_to_correct(document);
    match refusal {
        ResetRefusal::NoClaim => "Reminders and templates cannot be reset.".to_owned(),
        ResetRefusal::ForeignCurrency => {
            "It is in a foreign currency, which sevDesk may convert anew at today's rate. The user should do this in sevDesk.".to_owned()
        }
        ResetRefusal::NoPayments => "It has no payments to take back.".to_owned(),
        ResetRefusal::Enshrined => format!("It is enshrined, so it can never be a draft again. {correction}"),
        ResetRefusal::HasPayments if document.kind == DocumentKind::Invoice => format!("{PAYMENTS_FIRST} {correction}"),
        ResetRefusal::HasPayments => PAYMENTS_FIRST.to_owned(),
        ResetRefusal::NotOpen => correction,
        ResetRefusal::CreditedBy(credit) => {
            format!("The {} refers to it, so it cannot be reset.", describe::called(credit))
        }
    }
}

async fn payments_to_undo(books: &Reader, document: &Document) -> Result<Vec<Payment>> {
    let payments =
        books.payments(None).await?.retain(|payment| payment.document == Some((document.kind, document.id))).whole()?;
    for id in payments.iter().filter_map(|payment| payment.transaction_id) {
        if books.transaction(id).await?.enshrined {
            return Err(describe::refusal(
                document,
                &format!(
                    "Its payment (transaction {id}) is enshrined and stays. {}",
                    describe::way_to_correct(document)
                ),
            ));
        }
    }
    Ok(payments)
}

impl Plan {
    pub async fn of(books: &Reader, document: Document, to: Target) -> Result<Self> {
        let credits = related::credit_notes(books, &document).await?;
        let verdict = match to {
            Target::Open => lifecycle::check_reset_to_open(&document, &credits),
            Target::Draft => lifecycle::check_reset_to_draft(&document, &credits),
        };
        verdict.map_err(|refusal| describe::refusal(&document, &explanation(&document, refusal)))?;
        if to == Target::Draft {
            related::check_not_deducted(books, &document).await?;
        }
        Ok(match to {
            Target::Open => Plan { payments: payments_to_undo(books, &document).await?, to: Status::Open, document },
            Target::Draft => Plan { payments: Vec::new(), to: Status::Draft, document },
        })
    }
}

pub fn unpaid_from_now(language: Language) -> String {
    say!(
        language,
        "A reset document counts as unpaid. Its bank transactions become unassigned, entries on an offline account are deleted, and a cash register gets a counter-entry dated today.",
        "Ein zurückgesetztes Dokument gilt als unbezahlt. Bankumsätze sind wieder ohne Zuordnung, Buchungen auf einem Offline-Konto werden gelöscht, und die Kasse erhält eine Gegenbuchung von heute.",
    )
}

fn preview(language: Language, plan: &Plan) -> Preview {
    let name = describe::name(language, &plan.document);
    let mut preview = if plan.to == Status::Open {
        Preview::new(
            say!(language, "Take payments back", "Zahlungen zurücknehmen"),
            say!(language, "Take back all payments on {name}.", "Alle Zahlungen auf {name} zurücknehmen."),
            unpaid_from_now(language),
        )
    } else {
        Preview::new(
            say!(language, "Turn back into a draft", "Zum Entwurf zurücksetzen"),
            say!(language, "Turn {name} back into a draft.", "{name} zum Entwurf zurücksetzen."),
            say!(
                language,
                "As a draft, a document counts in no figure until it is finalized again. A copy that the customer has stays valid for tax.",
                "Als Entwurf zählt ein Dokument in keiner Auswertung, bis es wieder fertiggestellt ist. Ein Exemplar, das der Kunde schon hat, bleibt steuerlich wirksam.",
            ),
        )
    };
    preview.irreversible = plan.to == Status::Open;
    for payment in &plan.payments {
        let day = payment.date.map(|day| format!(", {}", language.day(day))).unwrap_or_default();
        preview.fact(
            language.pick("Payment taken back", "Zurückgenommene Zahlung"),
            format!("{}{day}", language.euros(payment.amount.abs())),
        );
    }
    describe::head(&mut preview, language, &plan.document);
    preview
}

#[async_trait]
impl Change for Reset {
    type Args = Args;
    type Plan = Plan;
    type Record = Summary;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let plan = Plan::of(books, books.document(self.0, args.id).await?, args.to).await?;

        let mut footprint = Footprint { records: touched(&plan), ..describe::footprint(&plan.document) };
        if !plan.payments.is_empty() {
            footprint.days = plan.payments.iter().filter_map(|payment| payment.date).collect();
        }
        let mut preview = preview(language, &plan);
        preview.warnings.extend(book_payment::about_leftover_fee(books, language, &plan.document).await?);
        Ok(Prepared { preview, footprint, plan })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.reset(&plan.document, plan.to).await
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, _: &[RecordRef]) -> Result<Option<Landed<Summary>>> {
        let now = books.document(self.0, plan.document.id).await?;
        let warnings = Vec::from_iter(describe::changed_totals(&plan.document, &now));
        Ok((now.status == plan.to).then(|| Landed { record: Summary::of(&now), affected: touched(plan), warnings }))
    }
}

fn touched(plan: &Plan) -> Vec<RecordRef> {
    let transactions: std::collections::BTreeSet<_> =
        plan.payments.iter().filter_map(|payment| payment.transaction_id).collect();
    [plan.document.reference()]
        .into_iter()
        .chain(transactions.into_iter().map(|id| RecordRef::new("CheckAccountTransaction", id)))
        .collect()
}
