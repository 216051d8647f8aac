//! `sevdesk_finding_accept`: records the owner's word that a finding of the month-end check has a good reason.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::books::reports::check::{CheckKind, FindingId, RecordState, Subject};
use crate::books::{FullDocument, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, GuardView, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::documents::book_payment::preview::describe_transaction;
use crate::tools::toolsets::documents::previews;

pub struct AcceptFinding(pub GuardView);

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    /// The finding's
    id: String,
    /// The user's; it goes into the audit log
    reason: Option<SingleLine>,
}

/// The page words the finding itself, so that the model's account of it counts for nothing.
fn wording(language: Language, check: CheckKind) -> &'static str {
    let (english, german) = match check {
        CheckKind::Draft => ("a draft that counts in no report", "ein Entwurf, der in keiner Auswertung zählt"),
        CheckKind::PaymentWithoutDocument => ("a transaction that belongs to no document", "ein Umsatz ohne Beleg"),
        CheckKind::Duplicate => ("documents that seem to be entered twice", "Dokumente, die doppelt erfasst scheinen"),
        CheckKind::MissingSubscription => ("a month without the usual bill", "ein Monat ohne die übliche Rechnung"),
        CheckKind::NumberGap => ("a gap in the invoice numbers", "eine Lücke in den Rechnungsnummern"),
        CheckKind::TaxRule => ("a tax rule that does not seem to fit", "eine Steuerregel, die nicht zu passen scheint"),
        CheckKind::VoucherWithoutFile => ("a voucher without a receipt file", "ein Beleg ohne Belegdatei"),
        CheckKind::AssetAsCost => (
            "a purchase above 800 € net that is written off at once",
            "ein Kauf über 800 € netto, der sofort abgeschrieben wird",
        ),
        CheckKind::NegativeCash => ("a cash register below zero", "ein Kassenbestand unter null"),
        CheckKind::MealDetails => {
            ("a business meal without occasion and guests", "eine Bewirtung ohne Anlass und Teilnehmer")
        }
        CheckKind::InvalidVatId => ("a contact with an invalid VAT id", "ein Kontakt mit ungültiger USt-IdNr."),
        CheckKind::SelfMadeReceipt => ("a self-made receipt", "ein Eigenbeleg"),
    };
    language.pick(english, german)
}

/// Reads the record, shows it, and returns its state. The first record gives the step its party and its amount.
async fn show(preview: &mut Preview, sevdesk: &Reader, language: Language, subject: Subject) -> Result<RecordState> {
    let is_first = preview.amount.is_none();
    Ok(match subject {
        Subject::Document(kind, id) => {
            let contents = FullDocument::read(sevdesk, kind, id).await?;
            let shown = previews::of_contents(language, &contents);
            if is_first {
                previews::add_main_document(preview, &contents.document, shown);
            } else {
                preview.add_document(shown);
            }
            RecordState::of_document(&contents.document)
        }
        Subject::Transaction(id) => {
            let transaction = sevdesk.transaction(id).await?;
            preview.set_parties_and_amount(&transaction.name, Some(transaction.amount));
            describe_transaction(preview, language, &transaction);
            preview.fact(language.pick("Date", "Datum"), language.day(transaction.date));
            RecordState::of_transaction(&transaction)
        }
        Subject::Account(id) => {
            let account = sevdesk.bank_account(id).await?;
            preview.set_bank_account(language.pick("Account", "Konto"), &account.name);
            RecordState::of_account(&account)
        }
    })
}

#[async_trait]
impl Change for AcceptFinding {
    type Args = Args;
    type Plan = FindingId;
    type Record = Value;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<FindingId>> {
        let id: FindingId = args
            .id
            .parse()
            .map_err(|()| Error::validation("`id` is not the id of a finding. sevdesk_books_check gives each one."))?;
        if self.0.accepted_findings(sevdesk.cached_company().await?.id)?.contains(&id.to_string()) {
            return Err(Error::validation("This finding is accepted already."));
        }
        let what = wording(language, id.check);
        let mut preview = Preview::new(
            say!(language, "Accept a finding", "Hinweis akzeptieren"),
            say!(language, "Accept as right: {what}.", "Als richtig akzeptieren: {what}."),
            say!(
                language,
                "An accepted finding stays listed, but no longer keeps the month from being ready. It lapses if its \
                 records change. Accepting it changes nothing in sevDesk.",
                "Ein akzeptierter Hinweis bleibt aufgelistet, hält den Monatsabschluss aber nicht mehr auf. Ändern \
                 sich seine Datensätze, gilt er wieder als offen. Das Akzeptieren ändert in sevDesk nichts."
            ),
        );
        let detail = (!id.detail.is_empty()).then(|| id.detail.replace('_', ", "));
        preview.optional_fact(language.pick("It concerns", "Betrifft"), detail);
        preview.optional_fact(
            language.pick("Reason, written by Claude", "Grund, von Claude verfasst"),
            SingleLine::text(&args.reason),
        );
        let mut states = Vec::new();
        for subject in &id.subjects {
            states.push(show(&mut preview, sevdesk, language, *subject).await?);
        }
        if !id.is_still_about(&states) {
            return Err(Error::validation("The records of this finding have changed. Run sevdesk_books_check again."));
        }
        let footprint = Footprint { accepts: Some(id.to_string()), ..Footprint::default() };
        Ok(PreparedChange { preview, footprint, plan: id })
    }

    /// sevDesk is sent nothing. The guard keeps the acceptance.
    async fn execute(&self, _: &Writer, _: &FindingId) -> Result<()> {
        Ok(())
    }

    async fn read_back(&self, _: &Reader, id: &FindingId, _: &[RecordRef]) -> Result<Option<AppliedChange<Value>>> {
        let (record, affected) = (json!({"id": id, "status": "accepted"}), vec![RecordRef::new("Finding", id)]);
        Ok(Some(AppliedChange { record, affected, warnings: Vec::new() }))
    }
}
