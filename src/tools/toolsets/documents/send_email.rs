//! E-mailing a document through sevDesk.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::view::{Contents, Summary};
use super::{describe, finalize, warnings};
use crate::books::einvoice::{self, Attachment};
use crate::books::{ChannelKind, Document, DocumentId, DocumentKind, DocumentType, RecordRef, SentVia, Status};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{Change, Footprint, Landed, Prepared, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Email, Reader, Writer};
use crate::tools::framework::values::{EmailAddress, Line, LongText};

pub struct SendEmail(pub DocumentKind);

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    to: EmailAddress,
    subject: Line,
    /// Plain text
    text: LongText,
    #[serde(default)]
    #[schemars(length(max = 10))]
    cc: Vec<EmailAddress>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    bcc: Vec<EmailAddress>,
    /// An e-invoice's bare XML, in place of the PDF that embeds it
    xml: Option<bool>,
}

#[derive(Hash)]
pub struct Plan {
    contents: Contents,
    email: Email,
}

#[async_trait]
impl Change for SendEmail {
    type Args = Args;
    type Plan = Plan;
    type Record = Summary;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, books: &Reader, language: Language, args: &Args) -> Result<Prepared<Plan>> {
        let contents = Contents::load(books, books.document(self.0, args.id).await?).await?;
        let document = &contents.document;
        if document.r#type == DocumentType::Template {
            return Err(Error::validation("This is a recurring template, not a document that can be sent."));
        }
        let finalizes = document.status == Status::Draft;
        if finalizes {
            finalize::check_ready(books, &contents).await?;
        }
        let attachment = attachment(books, document, args.xml == Some(true)).await?;
        let plain = |addresses: &[EmailAddress]| addresses.iter().map(|address| address.0.clone()).collect();
        let email = Email {
            to: args.to.0.clone(),
            cc: plain(&args.cc),
            bcc: plain(&args.bcc),
            subject: args.subject.0.clone(),
            text: args.text.0.clone(),
            as_xml: attachment == Attachment::XRechnung,
        };
        let recipients: Vec<String> = [&email.to].into_iter().chain(&email.cc).chain(&email.bcc).cloned().collect();

        let mut preview = preview(language, &contents, &email, attachment);
        if finalizes {
            preview.warnings.extend(warnings::about_draft(books, language, &contents).await?);
        }
        preview.warnings.extend(warnings::about_reminder(books, language, document).await?);
        let known = known_addresses(books, document).await?;
        let strangers: Vec<&str> =
            recipients.iter().map(String::as_str).filter(|address| !known.contains(&address.to_lowercase())).collect();
        if !strangers.is_empty() {
            // An address is checked to be one plain word, so it cannot forge a sentence.
            let strangers = strangers.join(", ");
            preview.warnings.push(say!(
                language,
                "Not among this contact's e-mail addresses: {strangers}",
                "Nicht bei diesem Kontakt hinterlegt: {strangers}"
            ));
        }
        let mut footprint = Footprint {
            relies_on: recipients.iter().filter(|address| known.contains(&address.to_lowercase())).cloned().collect(),
            recipients,
            finalizes,
            effect: Some(digest(&(document.reference(), &email))),
            ..describe::footprint(document)
        };
        if !finalizes {
            footprint.days.clear();
        }
        Ok(Prepared { preview, footprint, plan: Plan { contents, email } })
    }

    async fn execute(&self, books: &Writer, plan: &Plan) -> Result<()> {
        books.send_email(&plan.contents.document, &plan.email).await
    }

    async fn read_back(&self, books: &Reader, plan: &Plan, confirmed: &[RecordRef]) -> Result<Option<Landed<Summary>>> {
        let before = &plan.contents.document;
        let now = books.document(self.0, before.id).await?;
        // The only trace of an e-mail is the document's mark of when and how it was sent. Orders lack the how.
        let by_email = now.sent_via.map_or(self.0 == DocumentKind::Order, |via| via == SentVia::Email);
        let newly_marked = by_email && (now.sent_at, now.sent_via) != (before.sent_at, before.sent_via);
        let warnings = Vec::from_iter(describe::changed_totals(before, &now));
        Ok((newly_marked || !confirmed.is_empty()).then(|| Landed {
            record: Summary::of(&now),
            affected: vec![now.reference()],
            warnings,
        }))
    }
}

async fn attachment(books: &Reader, document: &Document, wants_xml: bool) -> Result<Attachment> {
    // Asking makes sevDesk answer with an error, and it blocks tokens that cause many. So we ask only where it matters.
    let is_e_invoice = if !document.is_claim() {
        false
    } else if wants_xml {
        books.is_e_invoice(document).await?
    } else {
        // The PDF is sent either way, so a question that fails costs only a detail of the preview.
        document.buyer_reference.is_some() && books.is_e_invoice(document).await.unwrap_or(false)
    };
    einvoice::attachment(is_e_invoice, wants_xml).ok_or_else(|| {
        Error::validation(format!(
            "sevDesk has no XML for the {}, as only an e-invoice has one. Leave out `xml` to send the PDF.",
            describe::called(document)
        ))
    })
}

async fn known_addresses(books: &Reader, document: &Document) -> Result<Vec<String>> {
    let Some(contact) = document.party.id else { return Ok(Vec::new()) };
    let emails = books.channels(contact).await?.retain(|channel| channel.kind == ChannelKind::Email);
    Ok(emails.map(|channel| channel.value.trim().to_lowercase()).rows)
}

fn preview(language: Language, contents: &Contents, email: &Email, attachment: Attachment) -> Preview {
    let document = &contents.document;
    let (noun, name) = (describe::noun(language, document.r#type), describe::name(language, document));
    let forecloses =
        say!(language, "A sent e-mail cannot be called back.", "Eine gesendete E-Mail lässt sich nicht zurückholen.");
    let mut preview = if document.status == Status::Draft {
        let topic = say!(language, "Finalize and e-mail {noun}", "{noun} fertigstellen und senden");
        let action =
            say!(language, "Finalize {name} and send it by e-mail.", "{name} fertigstellen und per E-Mail senden.");
        Preview::new(topic, action, forecloses).also_forecloses(finalize::binding_from_now(language, document.kind))
    } else {
        Preview::new(
            say!(language, "E-mail {noun}", "{noun} senden"),
            say!(language, "Send {name} by e-mail.", "{name} per E-Mail senden."),
            forecloses,
        )
    };
    preview.irreversible = true;
    let lines = |addresses: &[String]| (!addresses.is_empty()).then(|| addresses.join("\n"));
    preview.fact(language.pick("To", "An"), &email.to);
    preview.optional_fact(language.pick("Copy (cc)", "Kopie (Cc)"), lines(&email.cc));
    preview.optional_fact(language.pick("Blind copy (bcc)", "Blindkopie (Bcc)"), lines(&email.bcc));
    preview.fact(language.pick("E-mail subject", "Betreff der E-Mail"), &email.subject);
    preview.fact(language.pick("E-mail text", "Text der E-Mail"), &email.text);
    let attached = match attachment {
        Attachment::Pdf => "PDF",
        Attachment::Zugferd => language.pick("PDF with embedded XML (ZUGFeRD)", "PDF mit eingebettetem XML (ZUGFeRD)"),
        Attachment::XRechnung => language.pick("XRechnung (XML), without a PDF", "XRechnung (XML), ohne PDF"),
    };
    preview.fact(language.pick("Attachment", "Anhang"), attached);
    describe::contents(&mut preview, language, contents);
    if document.cancelled_by.is_some() {
        preview.warnings.push(say!(language, "This invoice has been cancelled.", "Diese Rechnung wurde storniert."));
    }
    preview
}
