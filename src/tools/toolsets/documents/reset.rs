//! The `…_reset` tools, which take a document one step back: from paid to open, or from open to draft.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::book_payment::fee;
use super::view::DocumentSummary;
use super::{advice, footprint, naming, previews, read_back, refusals, related};
use crate::books::paying::offset;
use crate::books::sales::lifecycle::{self, ResetRefusal};
use crate::books::{Document, DocumentId, DocumentKind, Payment, RecordRef, Status};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};

pub struct Reset {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    to: ResetTarget,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ResetTarget {
    Open,
    Draft,
}

#[derive(Hash)]
pub struct ResetPlan {
    pub document: Document,
    to: Status,
    pub payments: Vec<Payment>,
}

fn explanation(document: &Document, refusal: ResetRefusal) -> String {
    const PAYMENTS_FIRST: &str = "Its payments must be taken back first, with `to` set to open.";
    let correction = advice::how_to_correct(document);
    match refusal {
        ResetRefusal::NoClaim => "Reminders and templates cannot be reset.".to_owned(),
        ResetRefusal::ForeignCurrency => {
            "It is in a foreign currency, which sevDesk may convert anew at today's rate. \
             The user should do this in sevDesk."
                .to_owned()
        }
        ResetRefusal::NoPayments => "It has no payments to take back.".to_owned(),
        ResetRefusal::Enshrined => format!("It is enshrined, so it can never be a draft again. {correction}"),
        ResetRefusal::HasPayments if document.kind == DocumentKind::Invoice => format!("{PAYMENTS_FIRST} {correction}"),
        ResetRefusal::HasPayments => PAYMENTS_FIRST.to_owned(),
        ResetRefusal::NotOpen => correction,
        ResetRefusal::CreditedBy(credit) => {
            format!("The {} refers to it, so it cannot be reset.", naming::for_model(credit))
        }
    }
}

async fn payments_to_undo(sevdesk: &Reader, document: &Document) -> Result<Vec<Payment>> {
    let mut payments = sevdesk.payments(None).await?.require_complete()?;
    if document.kind == DocumentKind::CreditNote && !offset::booked_amount(document, &payments).is_zero() {
        return Err(refusals::wrong_status(
            document,
            "It was offset against its invoice. Taking back only its half would leave money on the account that never \
             came. The user can take back the payments of both documents in sevDesk.",
        ));
    }
    payments.retain(|payment| payment.document == Some(document.key()));
    for id in payments.iter().filter_map(|payment| payment.transaction_id) {
        if sevdesk.transaction(id).await?.enshrined {
            return Err(refusals::wrong_status(
                document,
                &format!("Its payment (transaction {id}) is enshrined and stays. {}", advice::how_to_correct(document)),
            ));
        }
    }
    Ok(payments)
}

impl ResetPlan {
    pub async fn of(sevdesk: &Reader, document: Document, to: ResetTarget) -> Result<Self> {
        let credits = related::credit_notes(sevdesk, &document).await?;
        let outcome = match to {
            ResetTarget::Open => lifecycle::check_reset_to_open(&document, &credits),
            ResetTarget::Draft => lifecycle::check_reset_to_draft(&document, &credits),
        };
        outcome.map_err(|refusal| refusals::wrong_status(&document, &explanation(&document, refusal)))?;
        if to == ResetTarget::Draft {
            related::check_not_deducted(sevdesk, &document).await?;
        }
        Ok(match to {
            ResetTarget::Open => {
                ResetPlan { payments: payments_to_undo(sevdesk, &document).await?, to: Status::Open, document }
            }
            ResetTarget::Draft => ResetPlan { payments: Vec::new(), to: Status::Draft, document },
        })
    }
}

pub fn consequence_of_resetting(language: Language) -> String {
    say!(
        language,
        "A reset document counts as unpaid. Its bank transactions become unassigned, entries on an offline account are \
         deleted, and a cash register gets a counter-entry dated today.",
        "Ein zurückgesetztes Dokument gilt als unbezahlt. Bankumsätze sind wieder ohne Zuordnung, Buchungen auf einem \
         Offline-Konto werden gelöscht, und die Kasse erhält eine Gegenbuchung von heute.",
    )
}

fn preview(language: Language, plan: &ResetPlan) -> Preview {
    let name = naming::for_user(language, &plan.document);
    let mut preview = if plan.to == Status::Open {
        Preview::new(
            say!(language, "Take payments back", "Zahlungen zurücknehmen"),
            say!(language, "Take back all payments on {name}.", "Alle Zahlungen auf {name} zurücknehmen."),
            consequence_of_resetting(language),
        )
    } else {
        Preview::new(
            say!(language, "Turn back into a draft", "Zum Entwurf zurücksetzen"),
            say!(language, "Turn {name} back into a draft.", "{name} zum Entwurf zurücksetzen."),
            say!(
                language,
                "As a draft, a document counts in no figure until it is finalized again. A copy that the customer has \
                 stays valid for tax.",
                "Als Entwurf zählt ein Dokument in keiner Auswertung, bis es wieder fertiggestellt ist. Ein Exemplar, \
                 das der Kunde schon hat, bleibt steuerlich wirksam.",
            ),
        )
    };
    preview.irreversible = plan.to == Status::Open;
    for payment in &plan.payments {
        let day = payment.date.map(|day| format!(", {}", language.day(day))).unwrap_or_default();
        preview.fact(
            language.pick("Payment taken back", "Zurückgenommene Zahlung"),
            format!("{}{day}", language.money(payment.amount.abs())),
        );
    }
    previews::add_main_document(&mut preview, &plan.document, previews::of_head(language, &plan.document));
    preview
}

#[async_trait]
impl Change for Reset {
    type Args = Args;
    type Plan = ResetPlan;
    type Record = DocumentSummary;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<ResetPlan>> {
        let plan = ResetPlan::of(sevdesk, sevdesk.document(self.kind, args.id).await?, args.to).await?;

        let mut footprint = Footprint { records: affected_records(&plan), ..footprint::of_document(&plan.document) };
        if !plan.payments.is_empty() {
            footprint.days = plan.payments.iter().filter_map(|payment| payment.date).collect();
        }
        footprint.unpaid.push(plan.document.reference());
        let mut preview = preview(language, &plan);
        preview.warnings.extend(fee::about_leftover_fee(sevdesk, language, &plan.document).await?);
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &ResetPlan) -> Result<()> {
        sevdesk.reset(&plan.document, plan.to).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &ResetPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentSummary>>> {
        let now = sevdesk.document(self.kind, plan.document.id).await?;
        let warnings = Vec::from_iter(read_back::about_changed_totals(&plan.document, &now));
        Ok((now.status == plan.to).then(|| AppliedChange {
            record: DocumentSummary::of(&now),
            affected: affected_records(plan),
            warnings,
        }))
    }
}

fn affected_records(plan: &ResetPlan) -> Vec<RecordRef> {
    let transactions: std::collections::BTreeSet<_> =
        plan.payments.iter().filter_map(|payment| payment.transaction_id).collect();
    [plan.document.reference()]
        .into_iter()
        .chain(transactions.into_iter().map(|id| RecordRef::new("CheckAccountTransaction", id)))
        .collect()
}
